//! Chooses the instructions for a function that has been flattened.

use romancer_assembler::typed::{Part, Symbol, Value};
use romancer_hardware::Cpu;

use super::instructions::{
    ACCUMULATOR, Action, Line, Mode, Operand, Size, Token, half_of, index_of, is_operand,
    unextended,
};
use crate::code::Step;
use crate::ir::{
    Binary, Expr, FunctionId, ME, Operation, Origin, Place, Program, Shape, Stmt, Test, Unary,
    Width,
};
use crate::known::Known;
use crate::machine::{Flow, Instruction as _};
use crate::storage::{self, Records};
use crate::{declare, names};

/// Places in [`Known::holds`]: the accumulator, the place that it was last stored in, and the index.
const WORKED_OUT: usize = 0;
const STORED: usize = 1;
const INDEX: usize = 2;

struct Selector<'a> {
    program: &'a Program,
    id: FunctionId,
    is_predicate: &'a [bool],
    known: Known<Expr>,
    lines: Vec<Line>,
    origin: Origin,
}

pub fn select(program: &Program, id: FunctionId, is_predicate: &[bool]) -> Vec<Line> {
    let body = program.functions[id].statements();
    let (known, origin) = (Known::new(body), Origin::default());
    let mut selector = Selector { program, id, is_predicate, known, lines: Vec::new(), origin };
    for (at, stmt) in body.iter().enumerate() {
        selector.origin = Origin(stmt.origin().0.or(selector.origin.0));
        selector.statement(stmt, body.get(at + 1));
        selector.known.follow(stmt);
    }
    selector.lines
}

fn number(number: u16) -> Operand {
    let mode = if number < 256 { Mode::Number } else { Mode::Constant };
    Operand(mode, Value::number(number.into()))
}

/// One spelling for all that are the same in the accumulator.
fn plain(value: &Expr) -> Expr {
    match value.value() {
        Some(number) if value.width == Width::Byte => Expr::constant(Width::Word, number),
        _ => unextended(value).clone(),
    }
}

fn is_zero(value: &Expr) -> bool {
    value.value() == Some(0) && value.width != Width::Actor
}

impl Selector<'_> {
    fn write(&mut self, step: Step<Token>) {
        self.lines.push(Line { step, origin: self.origin });
    }

    fn push(&mut self, action: Action, operand: Operand) {
        self.write(Step::Do(Token::new(action, operand)));
    }

    fn go(&mut self, flow: Flow<Token>) {
        self.write(Step::Do(Token::always(flow)));
    }

    fn holds(&self, value: &Expr) -> bool {
        let value = plain(value);
        value.kind == Operation::Result
            || [WORKED_OUT, STORED].into_iter().any(|slot| self.known.is(slot, &value))
    }

    fn now_holds(&mut self, value: &Expr) {
        if !self.holds(value) {
            (self.known.holds[WORKED_OUT], self.known.holds[STORED]) = (Some(plain(value)), None);
        }
    }

    fn statement(&mut self, stmt: &Stmt, next: Option<&Stmt>) {
        match stmt {
            Stmt::Set(place, value) => self.set(place, value),
            Stmt::Pass(value) => self.evaluate(value),
            Stmt::Call(callee, _) => self.call(*callee, next),
            Stmt::Label(label) => self.write(Step::Label(names::label(*label))),
            Stmt::Jump(label) => self.go(Flow::Jump(None, names::label(*label))),
            Stmt::Branch(test, left, right, label) => {
                let branch = self.branch(*test, left, right);
                self.go(Flow::Jump(Some(branch), names::label(*label)));
            }
            Stmt::Dispatch(choice, labels) => {
                // Functions may be joined, and this has to differ from their other tables.
                let table = Symbol::Local(names::TABLE, (self.id << 16 | self.lines.len()) as u32);
                self.set_index(choice);
                self.push(Action::Go, Operand(Mode::Element(Size::Word), table.into()));
                self.write(Step::Label(table));
                labels
                    .iter()
                    .for_each(|&label| self.write(Step::Entry(names::label(label).into())));
            }
            Stmt::Return(value) => {
                value.iter().for_each(|value| self.evaluate(value));
                self.go(Flow::Return(None));
            }
            Stmt::Yield(_) | Stmt::When(..) => unreachable!("minds have been inverted"),
        }
    }

    fn call(&mut self, id: FunctionId, next: Option<&Stmt>) {
        let (callee, name) = (&self.program.functions[id], names::function(self.program, id));
        // Something outside waits at a landmark's first instruction.
        if callee.is_tokens && !self.program.landmarks.contains(&id) {
            return self.go(Flow::Call(None, Symbol::Name(name)));
        }
        let is_wanted =
            next.into_iter().flat_map(Stmt::expressions).any(|it| it.kind == Operation::Result);
        let action = match callee.result.filter(|_| is_wanted) {
            Some(_) if self.is_predicate[id] => Action::CallForFlag,
            Some(Width::Byte) => Action::CallForByte,
            _ => Action::CallOut,
        };
        self.push(action, Operand(Mode::Constant, name.into()));
    }

    fn set(&mut self, place: &Place, value: &Expr) {
        let old = Expr::load(value.width, place.clone());
        let is_increase = matches!(&value.kind,
            Operation::Binary(Binary::Add, start, more) if **start == old && more.value() == Some(1));
        if let Some((index, _)) = index_of(self.program, place)
            && !is_operand(self.program, index)
        {
            self.set_index(index);
        }
        let action = match () {
            _ if place.var == ME => Action::Become,
            _ if self.holds(value) => Action::Store,
            _ if is_zero(value) => Action::Clear,
            _ if is_increase => Action::Increase,
            _ => Action::Store,
        };
        if action == Action::Become {
            self.apply(action, value);
        } else {
            if action == Action::Store {
                self.evaluate(value);
            }
            let operand = self.place(place, None);
            self.push(action, operand);
            self.now_holds(value);
        }
        let is_held = self.holds(value);
        self.known.forget(|held| held.reads(place.var));
        if is_held && !place.index.as_ref().is_some_and(|index| index.reads(place.var)) {
            let free = if self.known.holds[WORKED_OUT].is_none() { WORKED_OUT } else { STORED };
            self.known.holds[free] = Some(old);
        }
    }

    /// Gives the branch itself, once all that comes before it has been written.
    fn branch(&mut self, test: Test, left: &Expr, right: &Expr) -> Token {
        let is_equal = test == Test::Equal;
        let commutes = is_equal || test == Test::NotEqual;
        let either = |equal, not_equal| if is_equal { equal } else { not_equal };
        match &left.kind {
            Operation::Binary(Binary::And, one, other)
                if commutes && is_zero(right) && left.width == Width::Byte && !self.holds(left) =>
            {
                Token::new(either(Action::IfNone, Action::IfAny), self.pair(true, one, other))
            }
            _ if commutes && is_zero(right) => {
                let operand = self.alone(left);
                self.now_holds(left);
                Token::new(either(Action::IfZero, Action::IfNotZero), operand)
            }
            _ => {
                let action = match test {
                    Test::Below => Action::IfBelow,
                    Test::NotBelow => Action::IfNotBelow,
                    _ => either(Action::IfEqual, Action::IfNotEqual),
                };
                Token::new(action, self.pair(commutes, left, right))
            }
        }
    }

    /// The operand for an action that takes nothing else.
    fn alone(&mut self, value: &Expr) -> Operand {
        if is_operand(self.program, value) && !self.holds(value) {
            return self.operand(value);
        }
        self.evaluate(value);
        ACCUMULATOR
    }

    fn apply(&mut self, action: Action, value: &Expr) {
        let operand = self.alone(value);
        self.push(action, operand);
    }

    /// Puts one in the accumulator, and gives the operand for the other.
    fn pair(&mut self, commutes: bool, left: &Expr, right: &Expr) -> Operand {
        let is_swapped =
            commutes && self.holds(right) && !self.holds(left) && is_operand(self.program, left);
        let (left, right) = if is_swapped { (right, left) } else { (left, right) };
        self.evaluate(left);
        self.operand(right)
    }

    fn evaluate(&mut self, value: &Expr) {
        let value = unextended(value);
        if self.holds(value) {
            return;
        }
        let by_width = |byte, word| if value.width == Width::Byte { byte } else { word };
        match &value.kind {
            Operation::Unary(operator, inner) if half_of(self.program, value).is_none() => {
                self.unary(*operator, inner)
            }
            Operation::Binary(operator, left, right) => {
                let action = match operator {
                    Binary::Add => by_width(Action::AddByte, Action::AddWord),
                    Binary::Subtract => by_width(Action::SubtractByte, Action::SubtractWord),
                    Binary::And => Action::And,
                    Binary::Or => Action::Or,
                    Binary::Xor => Action::Xor,
                    Binary::Join => Action::Join,
                };
                let operand = self.pair(operator.commutes(), left, right);
                self.push(action, operand);
            }
            _ => {
                let operand = self.operand(value);
                self.push(Action::Load, operand);
            }
        }
        (self.known.holds[WORKED_OUT], self.known.holds[STORED]) = (Some(plain(value)), None);
    }

    fn unary(&mut self, operator: Unary, inner: &Expr) {
        let (records, is_byte) = (Records::of(self.program), inner.width == Width::Byte);
        let low = (Action::And, number(255));
        let shift = |action, count: u8| (action, number(count.into()));
        let steps = match operator {
            Unary::ZeroExtend | Unary::SignExtend => vec![],
            Unary::Low => vec![low],
            Unary::High => vec![shift(Action::Right, 8)],
            Unary::ShiftLeft(count) if is_byte => vec![shift(Action::LeftByte, count)],
            Unary::ShiftLeft(count) => vec![shift(Action::LeftWord, count)],
            Unary::ShiftRight(count) => vec![shift(Action::Right, count)],
            Unary::ShiftRightSigned(count) if is_byte => vec![shift(Action::Right, count), low],
            Unary::ShiftRightSigned(count) => vec![shift(Action::RightSigned, count)],
            Unary::NextActor => vec![(Action::AddWord, number(records.size))],
            Unary::NextShortActor => vec![(Action::AddWord, number(records.short_size))],
            Unary::ActorAt if records.short_ones > 0 => {
                self.set_index(unextended(inner));
                self.push(
                    Action::Load,
                    Operand(Mode::Element(Size::Word), names::ACTOR_LIST.into()),
                );
                return;
            }
            Unary::ActorAt => vec![
                (Action::Multiply, number(records.size)),
                (Action::AddWord, Operand(Mode::Constant, names::ACTORS.into())),
            ],
        };
        if is_byte && matches!(operator, Unary::SignExtend | Unary::ShiftRightSigned(_)) {
            self.apply(Action::Extend, inner);
        } else {
            self.evaluate(inner);
        }
        steps.into_iter().for_each(|(action, operand)| self.push(action, operand));
    }

    fn set_index(&mut self, index: &Expr) {
        if !self.known.is(INDEX, &plain(index)) {
            self.apply(Action::Index, index);
            self.known.holds[INDEX] = Some(plain(index));
        }
    }

    fn operand(&mut self, value: &Expr) -> Operand {
        let value = unextended(value);
        match (&value.kind, half_of(self.program, value)) {
            (_, Some((place, half))) => self.place(place, Some(half)),
            (Operation::Load(place), _) => self.place(place, None),
            (&Operation::Const(actor), _) if value.width == Width::Actor => {
                Operand(Mode::Constant, declare::record(Records::of(self.program), actor, None))
            }
            _ => number(value.value().expect("it has been flattened")),
        }
    }

    /// The whole of it, or the byte that is so far into it.
    fn place(&mut self, place: &Place, half: Option<i32>) -> Operand {
        let (var, name) = (&self.program.vars[place.var], names::var(place.var));
        let size = if half.is_some() { Size::Byte } else { Size::of(var.width) };
        let bytes = storage::size(var.width, Cpu::Z80) as i32;
        let start = Value::from(name).plus(half.unwrap_or(0));
        let (index, fixed) =
            (index_of(self.program, place), place.index.as_ref().and_then(|it| it.value()));
        index.into_iter().for_each(|(index, _)| self.set_index(index));
        let is_field = matches!(var.shape, Shape::Field(_));
        match (index, fixed) {
            _ if place.var == ME => Operand(Mode::Me, Value::number(0)),
            (_, Some(actor)) if is_field => {
                let address = declare::record(Records::of(self.program), actor, Some(name));
                Operand(Mode::Far(size), address.plus(half.unwrap_or(0)))
            }
            _ if is_field => {
                let mode = if index.is_some() { Mode::Theirs(size) } else { Mode::Mine(size) };
                Operand(mode, start.plus(storage::bias(self.program)))
            }
            _ if var.is_packed => {
                place.index.iter().filter(|_| index.is_none()).for_each(|it| self.set_index(it));
                Operand(Mode::Packed(size), start)
            }
            (Some((_, more)), _) => {
                let is_inside = usize::from(more) < self.program.length(place.var);
                let address = start.plus(i32::from(more) * bytes);
                Operand(
                    Mode::Element(size),
                    if is_inside { address } else { address.part(Part::Wrapped) },
                )
            }
            _ => Operand(Mode::Far(size), start.plus(i32::from(fixed.unwrap_or(0)) * bytes)),
        }
    }
}

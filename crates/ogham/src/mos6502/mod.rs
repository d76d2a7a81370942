//! The 6502 back end: statements.
//!
//! Everything goes through A a byte at a time. X indexes `me`'s fields and Y everything else. An
//! array of words is its low bytes and then its high bytes. A result is in A, or in
//! `ogham_result` if it is a word. A routine in assembly may change any register.
//!
//! A *pure* function is one that reaches no assembly. X is `me` all through it, and the flags match
//! any result that it leaves in A.

mod conditions;
mod expressions;
mod reset;
mod stores;

use romancer_assembler::typed::mos6502::{
    Condition, Implied::*, Instruction, Instruction::*, Mnemonic, Mnemonic::*, Operand,
};
use romancer_assembler::typed::{Name, Object, Part, Statement, Symbol, Value};
use romancer_base::{Key, Memo};
use romancer_hardware::Cpu;

use crate::code::{Line, Output, Routine, Step};
use crate::declare::declare;
use crate::ir::{
    Expr, Function, Label, ME, MOST_REMEMBERED, Operation, Origin, Program, Speed, Stmt, Width,
};
use crate::known::Known;
use crate::paging::Paging;
use crate::storage::Locals;
use crate::{flow, names, shrink};

/// Places in [`Known::holds`].
const A: usize = 0;
const X: usize = 1;
const Y: usize = 2;
const ZERO_FLAG: usize = 3;

/// A byte that one instruction can reach, once an index register has been loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Byte {
    Immediate(u8),
    At { name: Name, offset: usize, index: Option<Box<Byte>> },
}

impl Byte {
    fn at(name: Name, offset: usize) -> Self {
        Self::At { name, offset, index: None }
    }

    fn me() -> Self {
        Self::at(names::var(ME), 0)
    }

    fn result() -> [Self; 2] {
        [0, 1].map(|offset| Self::at(names::RESULT, offset))
    }

    fn mentions(&self, other: Name) -> bool {
        matches!(self, Self::At { name, index, .. } if *name == other || index.as_ref().is_some_and(|index| index.mentions(other)))
    }

    fn index(&self) -> Option<&Self> {
        if let Self::At { index, .. } = self { index.as_deref() } else { None }
    }

    /// Whether it needs no index register but X.
    fn leaves_y(&self) -> bool {
        self.index().is_none_or(|index| *index == Self::me())
    }
}

struct Generator<'a> {
    program: &'a Program,
    known: Known<Byte>,
    /// For each function, whether it is pure, and whether it or anything that it calls uses `me`.
    is_pure: Vec<bool>,
    uses_me: Vec<bool>,
    /// Whether the last statement was a call to a pure function.
    flags_match_result: bool,
    /// The scratch bytes that the current statement has taken, and the most that any has.
    scratch: usize,
    most_scratch: usize,
    /// Those of the current function.
    lines: Vec<Line<Instruction>>,
    origin: Origin,
}

/// An instruction that shifts A.
const fn shift(mnemonic: Mnemonic) -> Instruction {
    With(mnemonic, Operand::Accumulator)
}

const fn with_number(mnemonic: Mnemonic, number: u8) -> Instruction {
    With(mnemonic, Operand::Immediate(Value::number(number as i32)))
}

/// The address so many bytes after a name.
fn after(name: Name, offset: usize) -> Value {
    Value::from(name).plus(offset as i32)
}

pub fn generate(program: &Program) -> Object {
    let (paging, mut out) = (Paging::of(program), Output::new(program, Cpu::Mos6502));
    let (mut locals, mut routines) = (Locals::new(program, Cpu::Mos6502, |_| false), Vec::new());
    declare(&mut out, &paging, &locals, &[]);
    let (mut is_pure, mut uses_me) =
        (vec![false; program.functions.len()], vec![false; program.functions.len()]);
    for id in flow::used_callers_first(program).into_iter().rev() {
        let function = &program.functions[id];
        is_pure[id] = function.body.is_some() && function.callees().all(|callee| is_pure[callee]);
        uses_me[id] = function.callees().any(|callee| uses_me[callee])
            || function.statements().iter().flat_map(Stmt::mentions).any(|var| var == ME);
    }
    let mut generator = Generator {
        program,
        is_pure,
        uses_me,
        flags_match_result: false,
        known: Known::new(&[]),
        scratch: 0,
        most_scratch: 4,
        lines: Vec::new(),
        origin: Origin::default(),
    };
    for (id, function) in program.functions.iter().enumerate() {
        if function.is_used && function.body.is_some() {
            generator.function(function, generator.is_pure[id]);
            let lines = shrunk(program, function.speed, std::mem::take(&mut generator.lines));
            routines.push(Routine::of(program, &paging, id, lines));
        }
    }
    // A listing is clearer with the names by which assembly knows its arguments.
    let assembly = program.functions.iter().filter(|function| function.body.is_none());
    let arguments = Vec::from_iter(assembly.flat_map(|function| &function.parameters));
    locals.offsets.retain(|(var, _)| !arguments.contains(&var));
    shrink::place_locals(&locals, &mut routines);
    shrink::share_and_write(
        &mut out,
        Routine::reset(program, &paging, reset::steps()),
        routines,
        Vec::new(),
    );
    out.push(Statement::Section { group: "zero_page".into(), in_page: false });
    let scratch = (names::SCRATCH, generator.most_scratch);
    for (name, bytes) in [(names::POINTER, 2), (names::RESULT, 2), scratch] {
        out.label(name);
        out.push(Statement::Space(bytes));
    }
    out.finish()
}

/// A function's code, with fewer jumps and no ending twice.
fn shrunk(
    program: &Program,
    speed: Speed,
    mut lines: Vec<Line<Instruction>>,
) -> Vec<Line<Instruction>> {
    static SHRUNK: Memo<Vec<Line<Instruction>>> = Memo::new(MOST_REMEMBERED);
    let speeds = lines.iter().filter_map(|line| program.speed_at(line.origin));
    let speeds = Vec::from_iter(speeds.map(|it| it as u8));
    let key = Key::of((&lines, speeds, speed as u8, program.is_small));
    let known = SHRUNK.get(key, || {
        shrink::straighten(&mut lines);
        shrink::merge_tails(program, speed, &mut lines);
        shrink::reorder(&mut lines);
        lines
    });
    known.to_vec()
}

impl Generator<'_> {
    /// Writes an instruction, and forgets whatever it may change.
    fn op(&mut self, instruction: Instruction) {
        let (register, changes_flags) = match instruction {
            With(Ldx, _) | Bare(Tax | Inx) => (Some(X), true),
            With(Ldy, _) | Bare(Tay | Iny) => (Some(Y), true),
            With(Cmp | Inc | Dec, _) => (None, true),
            With(Sta | Stx | Sty, _) => (None, false),
            With(..) | Bare(Txa | Tya) => (Some(A), true),
            _ => (None, false),
        };
        for slot in register.into_iter().chain(changes_flags.then_some(ZERO_FLAG)) {
            self.known.holds[slot] = None;
        }
        self.write(Step::Do(instruction));
    }

    fn ops(&mut self, instructions: &[Instruction]) {
        instructions.iter().for_each(|&instruction| self.op(instruction));
    }

    fn write(&mut self, step: Step<Instruction>) {
        self.lines.push(Line { step, origin: self.origin });
    }

    /// Writes a few instructions, and a branch over them.
    fn unless(&mut self, condition: Condition, skipped: impl FnOnce(&mut Self)) {
        let over = Symbol::Local(names::OVER, self.lines.len() as u32);
        self.op(Branch(condition, over));
        skipped(self);
        self.write(Step::Label(over));
    }

    /// Loads any index register, which leaves A and the carry alone, and writes the instruction.
    fn apply(&mut self, mnemonic: Mnemonic, byte: &Byte) {
        let (name, address, index) = match byte {
            Byte::Immediate(value) => return self.op(with_number(mnemonic, *value)),
            Byte::At { name, offset, index } => (*name, after(*name, *offset), index),
        };
        let operand = match index {
            None => Operand::At(address),
            Some(index) if byte.leaves_y() => {
                self.load_index(X, index);
                Operand::AtX(address)
            }
            Some(index) => {
                self.load_index(Y, index);
                Operand::AtY(address)
            }
        };
        self.op(With(mnemonic, operand));
        if matches!(mnemonic, Sta | Inc | Dec | Asl | Lsr | Rol | Ror) {
            self.known.forget(|held| held.mentions(name));
        }
    }

    fn load_index(&mut self, register: usize, index: &Byte) {
        let (load, transfer) = if register == X { (Ldx, Tax) } else { (Ldy, Tay) };
        if !self.known.is(register, index) {
            if self.known.is(A, index) {
                self.op(Bare(transfer))
            } else {
                self.apply(load, index)
            }
            self.known.holds[register] = Some(index.clone());
        }
    }

    fn load(&mut self, byte: &Byte) {
        if !self.known.is(A, byte) {
            match [(X, Txa), (Y, Tya)].into_iter().find(|it| self.known.is(it.0, byte)) {
                Some((_, transfer)) => self.op(Bare(transfer)),
                None => self.apply(Lda, byte),
            }
            self.known.holds[A] = Some(byte.clone());
            self.known.holds[ZERO_FLAG] = Some(byte.clone());
        }
    }

    fn store(&mut self, byte: &Byte) {
        let constant =
            self.known.holds[A].clone().filter(|held| matches!(held, Byte::Immediate(_)));
        self.apply(Sta, byte);
        let moves_itself =
            matches!(byte, Byte::At { name, index: Some(index), .. } if index.mentions(*name));
        self.known.holds[A] = constant.or((!moves_itself).then(|| byte.clone()));
    }

    fn function(&mut self, function: &Function, is_pure: bool) {
        let body = function.statements();
        (self.known, self.flags_match_result) = (Known::new(body), false);
        let is_tail_call = |at: usize| {
            matches!(
                body[at..],
                [
                    Stmt::Call(..),
                    Stmt::Return(None | Some(Expr { kind: Operation::Result, .. })),
                    ..
                ]
            )
        };
        for (at, stmt) in body.iter().enumerate() {
            self.scratch = 0;
            let is_still_me = at
                .checked_sub(1)
                .and_then(|at| body[at].callee())
                .is_some_and(|it| self.is_pure[it] && self.uses_me[it]);
            if is_pure || is_still_me {
                self.known.holds[X] = Some(Byte::me());
            }
            self.origin = stmt.origin();
            match stmt {
                Stmt::Set(place, value) if place.var == ME => self.set_me(value),
                Stmt::Set(place, value) => self.set(place, value),
                Stmt::Pass(value) => self.hand_over(value),
                Stmt::Call(callee, _) => {
                    if self.is_pure[*callee] && self.uses_me[*callee] {
                        self.load_index(X, &Byte::me());
                    }
                    let jump = if is_tail_call(at) { Jmp } else { Jsr };
                    self.op(jump(Symbol::Name(names::function(self.program, *callee))));
                }
                Stmt::Label(label) => self.write(Step::Label(names::label(*label))),
                Stmt::Jump(label) => self.op(Jmp(names::label(*label))),
                Stmt::Branch(test, left, right, label) => self.branch(*test, left, right, *label),
                Stmt::Dispatch(choice, labels) => self.dispatch(choice, labels, at),
                Stmt::Return(_) if at > 0 && is_tail_call(at - 1) => {}
                Stmt::Return(value) => {
                    match value {
                        Some(value) if is_pure && value.width != Width::Word => {
                            self.byte_with_flags(value)
                        }
                        _ => value.iter().for_each(|value| self.hand_over(value)),
                    }
                    self.op(Rts);
                }
                Stmt::Yield(_) | Stmt::When(..) => unreachable!("minds have been inverted"),
            }
            self.known.follow(stmt);
            self.flags_match_result = stmt.callee().is_some_and(|callee| self.is_pure[callee]);
        }
    }

    /// Puts a result, or a last argument, where it is expected.
    fn hand_over(&mut self, value: &Expr) {
        if value.width == Width::Word {
            self.word_into(&Byte::result(), value)
        } else {
            self.byte(value)
        }
    }

    fn dispatch(&mut self, choice: &Expr, labels: &[Label], number: usize) {
        self.byte(choice);
        let tables = [(names::LOW_TABLE, Part::Low), (names::HIGH_TABLE, Part::High)];
        let tables = tables.map(|(stem, half)| (Symbol::Local(stem, number as u32), half));
        let [low, high] = tables.map(|(table, _)| With(Lda, Operand::AtY(table.into())));
        // `rts` goes to one past the address on the stack.
        self.ops(&[Bare(Tay), high, Bare(Pha), low, Bare(Pha), Rts]);
        for (table, half) in tables {
            self.write(Step::Label(table));
            for &label in labels {
                self.write(Step::Entry(Value::from(names::label(label)).plus(-1).part(half)));
            }
        }
    }
}

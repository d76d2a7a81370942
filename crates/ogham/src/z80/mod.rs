//! The Z80 back end: statements.
//!
//! Bytes are worked out in A and words in HL, with DE and the stack as scratch. IX is `me`, IY
//! is any other actor, and locals have whatever of B, C, D, E and IY is free, or worth pushing round a call. A
//! result is in A or HL, or only in a flag if its callers do nothing but test it. A routine in
//! assembly may change any register but IX.
//!
//! The generator here makes plain code for each statement, and `function` then improves it.

mod addresses;
mod choices;
mod conditions;
mod contents;
mod effects;
mod expressions;
mod finish;
mod function;
mod liveness;
mod lookups;
mod peephole;
mod picking;
mod registers;
mod reset;
mod reuse;
mod spills;
mod stores;

use romancer_assembler::typed::z80::{
    Arithmetic::*, Condition, Instruction, Instruction::*, Operand, Operand::*,
};
use romancer_assembler::typed::{Object, Symbol, Value};
use romancer_hardware::Cpu;
use rustc_hash::FxHashSet;

use crate::code::{self, Output, Step};
use crate::declare::declare;
use crate::ir::{Expr, FunctionId, Label, Origin, Program, Stmt, Test, Unary, Width};
use crate::known::Known;
use crate::machine::Instruction as _;
use crate::paging::Paging;
use crate::storage::Locals;
use crate::tokens::{self, Tokens};
use crate::{flow, names, shrink, squeeze};
use effects::Registers;
use liveness::Callee;
use registers::{Homes, PAIRS};

type Line = code::Line<Instruction>;
type Routine = code::Routine<Instruction>;

/// Places in [`Known::holds`].
const IN_A: usize = 0;
const IN_HL: usize = 1;
const IN_IY: usize = 2;
const ZERO_FLAG: usize = 3;

struct Generator<'a> {
    program: &'a Program,
    homes: &'a Homes,
    callees: &'a [Callee],
    /// The [`Callee::answer`] of this function, and of any that has just been called.
    answer: Option<Condition>,
    answered: Option<Condition>,
    known: Known<Expr>,
    lines: Vec<Line>,
    origin: Origin,
    /// For each statement so far, which of the locals' registers it takes for itself.
    borrowed: Vec<Registers>,
}

pub fn generate_squeezed(mut program: Program, interpreted: Option<&[&str]>) -> Object {
    squeeze::squeeze(&mut program);
    interpreted.into_iter().for_each(|it| tokens::choose(&mut program, it));
    picking::declare(&mut program);
    generate(&program)
}

pub fn generate(program: &Program) -> Object {
    let assembly = Callee { reads: 0, clobbers: effects::ALL & !effects::IX, answer: None };
    let mut callees = vec![assembly; program.functions.len()];
    program.function("ogham_reset").into_iter().for_each(|id| callees[id].clobbers = effects::ALL);
    let (paging, is_predicate) = (Paging::of(program), function::predicates(program));
    let mut routines = picking::routines(program, &paging, &mut callees);
    let mut tokens = Tokens::of(program, &paging, &is_predicate);
    let called_by_tokens =
        tokens::functions(program).flat_map(|id| program.functions[id].callees());
    let called_by_tokens = FxHashSet::from_iter(called_by_tokens);
    let mut in_memory = FxHashSet::default();
    for id in flow::used_callers_first(program).into_iter().rev() {
        let function = &program.functions[id];
        in_memory.extend(function.parameters.iter().map(|&var| names::var(var)));
        if function.is_tokens {
            let reads = match function.argument() {
                Some(Width::Byte) => effects::A,
                Some(_) => effects::HL,
                None => 0,
            };
            callees[id] = Callee { reads, clobbers: effects::ALL, answer: None };
        } else if function.body.is_some() {
            let answers = function::answers(is_predicate[id], called_by_tokens.contains(&id));
            let (lines, callee) = function::compile(program, id, answers, &callees);
            in_memory.extend(lines.iter().filter_map(|line| match line.step {
                Step::Do(mut instruction) => instruction.value_mut()?.name(),
                _ => None,
            }));
            routines.push(Routine::of(program, &paging, id, lines));
            callees[id] = callee;
        }
    }
    routines.sort_by_key(|routine| routine.span);
    let mut out = Output::new(program, Cpu::Z80);
    let is_elsewhere = |var| !in_memory.contains(&names::var(var)) || tokens.locals.contains(&var);
    let mut locals = Locals::new(program, Cpu::Z80, is_elsewhere);
    let near = tokens.place(program, &mut locals);
    declare(&mut out, &paging, &locals, &near);
    let stand_ins = tokens.write(&mut out);
    shrink::place_locals(&locals, &mut routines);
    routines.iter_mut().for_each(|routine| finish::finish(&mut routine.lines));
    lookups::arrange(program, &mut routines);
    shrink::share_and_write(
        &mut out,
        Routine::reset(program, &paging, reset::steps(program)),
        routines,
        stand_ins,
    );
    out.finish()
}

impl<'a> Generator<'a> {
    /// Gives a function's code, and which of the locals' registers each statement takes for itself.
    fn run(
        program: &'a Program,
        id: FunctionId,
        homes: &'a Homes,
        callees: &'a [Callee],
        answer: Option<Condition>,
    ) -> (Vec<Line>, Vec<Registers>) {
        let body = program.functions[id].statements();
        let mut generator = Self {
            program,
            homes,
            callees,
            answer,
            answered: None,
            known: Known::new(body),
            lines: Vec::new(),
            origin: Origin::default(),
            borrowed: Vec::new(),
        };
        body.iter().enumerate().for_each(|(at, stmt)| generator.statement(at, stmt));
        (generator.lines, generator.borrowed)
    }

    /// Writes an instruction, and forgets whatever it may change.
    fn op(&mut self, instruction: Instruction) {
        self.forget_registers(effects::effects(instruction).1);
        if matches!(instruction, Ld(De, _) | AddPair(_, De) | SbcHl(De) | Pop(De) | ExDeHl) {
            self.borrow(effects::DE);
        }
        if !matches!(instruction, Ld(..) | Jq(..) | Ret(_) | Push(_) | ExDeHl) {
            self.known.holds[ZERO_FLAG] = None;
        }
        self.write(Step::Do(instruction));
    }

    fn ops(&mut self, instructions: &[Instruction]) {
        instructions.iter().for_each(|&instruction| self.op(instruction));
    }

    fn forget_registers(&mut self, changed: Registers) {
        for (slot, registers) in [(IN_A, effects::A), (IN_HL, effects::HL), (IN_IY, effects::IY)] {
            self.known.holds[slot].take_if(|_| changed & registers != 0);
        }
    }

    fn borrow(&mut self, registers: Registers) {
        self.borrowed.last_mut().into_iter().for_each(|borrowed| *borrowed |= registers);
    }

    fn write(&mut self, step: Step<Instruction>) {
        self.lines.push(Line { step, origin: self.origin });
    }

    fn statement(&mut self, at: usize, stmt: &Stmt) {
        self.origin = Origin(stmt.origin().0.or(self.origin.0));
        let callee = stmt.callee().map(|callee| self.callees[callee]);
        self.borrowed.push(callee.map_or(0, |callee| callee.clobbers));
        match stmt {
            Stmt::Set(place, value) => self.set(place, value),
            Stmt::Pass(value) => self.evaluate(value),
            Stmt::Call(callee, _) => {
                let saved = self.homes.saved.get(&at).copied().unwrap_or(0);
                let pairs =
                    PAIRS.iter().map(|it| it.0).filter(|&it| effects::named(it) & saved != 0);
                pairs.clone().for_each(|pair| self.op(Push(pair)));
                self.op(Call(None, Symbol::Name(names::function(self.program, *callee))));
                pairs.rev().for_each(|pair| self.op(Pop(pair)));
            }
            Stmt::Label(label) => self.write(Step::Label(names::label(*label))),
            Stmt::Jump(label) => self.op(Jq(None, names::label(*label))),
            Stmt::Branch(test, left, right, label) => {
                let condition = self.condition(*test, left, right);
                self.op(Jq(Some(condition), names::label(*label)));
            }
            Stmt::Dispatch(choice, labels) => self.dispatch(choice, labels, at),
            Stmt::Return(Some(value)) if let Some(answer) = self.answer => {
                self.answer_with(answer, value, at)
            }
            Stmt::Return(value) => {
                value.iter().for_each(|value| self.evaluate(value));
                self.op(Ret(None));
            }
            Stmt::Yield(_) | Stmt::When(..) => unreachable!("minds have been inverted"),
        }
        self.answered = callee.and_then(|callee| callee.answer);
        self.known.follow(stmt);
    }

    /// Returns with the condition `answer` holding, unless the value is 0.
    fn answer_with(&mut self, answer: Condition, value: &Expr, at: usize) {
        let leave = |condition| {
            let set = match condition {
                Condition::Zero => Alu(Xor, A),
                Condition::NotZero => Alu(Or, Operand::number(1)),
                Condition::Carry => Scf,
                _ => Alu(Or, A),
            };
            [set, Ret(None)]
        };
        if let Some(constant) = value.value() {
            return self.ops(&leave(if constant == 0 { answer.opposite() } else { answer }));
        }
        let holds = self.condition(Test::NotEqual, value, &Expr::constant(value.width, 0));
        let over = Symbol::Local(names::OVER, at as u32);
        self.op(Jq(Some(holds), over));
        self.ops(&leave(answer.opposite()));
        self.write(Step::Label(over));
        self.ops(&leave(answer));
    }

    fn dispatch(&mut self, choice: &Expr, labels: &[Label], number: usize) {
        self.word(&choice.clone().unary(Unary::ZeroExtend));
        let table = Symbol::Local(names::TABLE, number as u32);
        self.ops(&[AddPair(Hl, Hl), Ld(De, Immediate(table.into())), AddPair(Hl, De)]);
        self.ops(&[Ld(A, AtHl), Inc(Hl), Ld(H, AtHl), Ld(L, A), JpHl]);
        self.write(Step::Label(table));
        for &label in labels {
            self.write(Step::Entry(Value::from(names::label(label))));
        }
    }
}

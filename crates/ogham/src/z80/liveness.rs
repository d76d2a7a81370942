//! Which registers, flags and locals may still be read, at each point in a function's code.

use romancer_assembler::typed::z80::{
    Arithmetic::Or, Condition, Instruction, Instruction::*, Operand::*,
};
use romancer_assembler::typed::{Name, Symbol, Value};
use romancer_hardware::Cpu;
use rustc_hash::FxHashMap;

use super::Line;
use super::effects::{self, Registers};
use crate::code::{Step, label_places};
use crate::ir::{FunctionId, Program, VarId};
use crate::machine::{Flow, Instruction as _};
use crate::{flow, names, storage};

/// [`Registers`], and above them a bit for each byte of the function's locals.
pub type Set = u128;

/// What its callers need to know of a function.
#[derive(Clone, Copy, Hash)]
pub struct Callee {
    pub reads: Registers,
    pub clobbers: Registers,
    /// If its result is only in the flags: the condition that stands for anything but 0.
    pub answer: Option<Condition>,
}

/// What the passes over one function's code need to know.
pub struct Context<'a> {
    pub program: &'a Program,
    pub callees: &'a [Callee],
    /// Where the function leaves its result.
    pub result: Registers,
    /// The first bit of each of its own locals, as far as the bits go.
    locals: FxHashMap<Name, u32>,
}

impl<'a> Context<'a> {
    pub fn new(
        program: &'a Program,
        callees: &'a [Callee],
        id: FunctionId,
        is_in_memory: impl Fn(VarId) -> bool,
    ) -> Self {
        let mut next = Registers::BITS;
        let own = flow::own_locals(program, id).into_iter().filter(|&var| is_in_memory(var));
        let locals = own.map_while(|var| {
            let first = next;
            next += storage::size(program.vars[var].width, Cpu::Z80) as u32;
            (next <= Set::BITS).then_some((names::var(var), first))
        });
        Self { program, callees, result: 0, locals: locals.collect() }
    }

    pub fn callee(&self, name: Symbol) -> Option<Callee> {
        let Symbol::Name(name) = name else { return None };
        Some(self.callees[names::function_of(self.program, name)?])
    }

    /// The bits of so many bytes at an address, if that is one of the function's own locals.
    pub fn local(&self, address: Value, bytes: u32) -> Option<Set> {
        let first = self.locals.get(&address.name()?)?;
        Some(((1 << bytes) - 1) << (first + address.offset as u32))
    }

    /// What it reads, what it is sure to write, and whether that is all that it does.
    pub fn effects(&self, instruction: Instruction) -> (Set, Set, bool) {
        let (mut reads, mut writes) = effects::effects(instruction);
        match instruction.flow() {
            Flow::Call(condition, to) if let Some(callee) = self.callee(to) => {
                reads |= callee.reads;
                writes |= if condition.is_none() { callee.clobbers } else { 0 };
            }
            Flow::Jump(_, to) if let Some(callee) = self.callee(to) => {
                reads |= callee.reads | self.result & !callee.clobbers
            }
            Flow::Return(_) => reads |= self.result,
            _ => {}
        }
        let bytes = match instruction {
            Ld(one, other) if one.is_pair() || other.is_pair() => 2,
            _ => 1,
        };
        let local = { instruction }.value_mut().and_then(|address| self.local(*address, bytes));
        let is_store = effects::stored(instruction).is_some();
        let is_plain = instruction.flow() == Flow::Straight
            && instruction.pushed() == 0
            && writes & effects::IX == 0
            && (!is_store || local.is_some());
        let local = local.unwrap_or(0);
        let fetched = if let Ld(At(_), _) = instruction { 0 } else { local };
        (Set::from(reads) | fetched, Set::from(writes) | if is_store { local } else { 0 }, is_plain)
    }
}

pub struct Liveness {
    /// Before each line.
    pub before: Vec<Set>,
    pub after: Vec<Set>,
    /// Whether each does nothing that matters.
    pub is_dead: Vec<bool>,
}

impl Liveness {
    pub fn of(context: &Context<'_>, lines: &[Line]) -> Self {
        let places = label_places(lines);
        let place = |label: Option<Symbol>| places.get(&label?).copied();
        let entries = lines.iter().filter_map(|line| match line.step {
            Step::Entry(entry) => place(entry.symbol),
            _ => None,
        });
        let entries = Vec::from_iter(entries);
        let steps = Vec::from_iter(lines.iter().map(|line| match line.step {
            Step::Do(it) => (context.effects(it), it.flow(), place(it.label())),
            _ => ((0, 0, false), Flow::Straight, None),
        }));
        let mut live = Self {
            before: vec![0; lines.len() + 1],
            after: vec![0; lines.len()],
            is_dead: vec![false; lines.len()],
        };
        let goes_back = (0..).zip(&steps).any(|(at, step)| step.2.is_some_and(|to| to < at));
        loop {
            let mut changed = false;
            for (at, &((mut reads, writes, is_plain), flow, label)) in
                steps.iter().enumerate().rev()
            {
                let elsewhere = match flow {
                    Flow::Computed => entries.iter().fold(0, |all, &to| all | live.before[to]),
                    Flow::Jump(..) => label.map_or(0, |to| live.before[to]),
                    _ => 0,
                };
                let after = elsewhere | if flow.stops() { 0 } else { live.before[at + 1] };
                if after & Set::from(effects::ZERO) == 0
                    && matches!(lines[at].step, Step::Do(Alu(Or, A)))
                {
                    // It only clears the carry.
                    reads = 0;
                }
                let is_dead = is_plain && writes & after == 0;
                let before = if is_dead { after } else { after & !writes | reads };
                (live.after[at], live.is_dead[at]) = (after, is_dead);
                changed |= std::mem::replace(&mut live.before[at], before) != before;
            }
            if !changed || !goes_back && entries.is_empty() {
                return live;
            }
        }
    }
}

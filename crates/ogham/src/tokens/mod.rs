//! Turns code that seldom runs into tokens, which `asm/spectrum/tokens.asm` interprets. They take
//! two thirds of the bytes of the Z80's own code, and about ten times as long.
//!
//! `rarity` finds that code, and `regions` makes whole functions of it. `flatten` and `select` turn
//! those into `instructions`, `slots` gives their locals addresses, and after `shrinking`, `write` spells
//! them with the program's own `dictionary`.

mod dictionary;
mod flatten;
mod instructions;
mod rarity;
mod regions;
mod select;
mod shrinking;
mod slots;
mod write;

use std::collections::BTreeSet;

use romancer_assembler::typed::z80::{Instruction as Z80, Operand::Iy};
use romancer_assembler::typed::{Name, Symbol};

use crate::code::{Line, Output, Routine, Step};
use crate::ir::{Function, FunctionId, Program, Speed, VarId};
use crate::paging::Paging;
use crate::storage::Locals;
use crate::{flow, names};
use instructions::{Action, Token};

/// About the weight of the statements whose tokens just pay for the interpreter and its dictionary.
const LEAST_WEIGHT: usize = 2300;
/// The most words that the interpreter has on the stack, besides those under a call.
const OWN_WORDS: usize = 5;

/// Whether tokens would save more than the interpreter takes. `also` names more that is `seldom`.
pub fn is_worth_interpreting(program: &Program, also: &[&str]) -> bool {
    let rare = rarity::statements(program, also);
    let bodies = program.functions.iter().map(Function::statements).zip(rare);
    let statements = bodies.flat_map(|(body, rare)| body.iter().zip(rare).filter(|it| it.1));
    statements.map(|(stmt, _)| stmt.weight()).sum::<usize>() >= LEAST_WEIGHT
}

/// Marks the functions that are to be tokens, after making more of them.
pub fn choose(program: &mut Program, also: &[&str]) {
    let rare = rarity::statements(program, also);
    regions::separate(program, rare);
    flatten::flatten(program);
}

pub struct Tokens {
    routines: Vec<Routine<Token>>,
    /// Their parameters and locals, which are not in the processor's frames.
    pub locals: BTreeSet<VarId>,
}

impl Tokens {
    pub fn of(program: &Program, paging: &Paging, is_predicate: &[bool]) -> Self {
        let routine = |id| Routine {
            speed: Speed::Cold,
            ..Routine::of(program, paging, id, select::select(program, id, is_predicate))
        };
        Self {
            routines: functions(program).map(routine).collect(),
            locals: functions(program).flat_map(|id| flow::own_locals(program, id)).collect(),
        }
    }

    /// Adds their locals to those of the processor's code. Gives the other variables that have to
    /// share a page with all of those.
    pub fn place(&mut self, program: &Program, locals: &mut Locals) -> Vec<VarId> {
        slots::allocate(program, &mut self.routines, locals);
        slots::bring_near(program, &mut self.routines, locals)
    }

    /// Gives routines that take as much of the stack as these will.
    pub fn write(mut self, out: &mut Output<'_>) -> Vec<Routine<Z80>> {
        if self.routines.is_empty() {
            return Vec::new();
        }
        let entered = entered(out.program);
        shrinking::shrink(out, &mut self.routines, &entered);
        let stand_ins = self.routines.iter().map(stand_in).collect();
        write::write(out, self.routines, &entered);
        stand_ins
    }
}

/// The functions that the processor calls.
fn entered(program: &Program) -> BTreeSet<Name> {
    let compiled = program.functions.iter().filter(|it| it.is_used && !it.is_tokens);
    let called = compiled.flat_map(Function::callees).chain(program.function("main"));
    called.chain(program.landmarks.iter().copied()).map(|id| names::function(program, id)).collect()
}

fn stand_in(routine: &Routine<Token>) -> Routine<Z80> {
    let push = |words| std::iter::repeat_n(Z80::Push(Iy), words);
    let mut steps = Vec::new();
    for token in instructions::tokens(std::slice::from_ref(routine)) {
        let Some(callee) = token.callee().map(Symbol::Name) else { continue };
        let words = match token.action {
            Action::Go | Action::GoOut => 0,
            Action::Call => 1,
            _ => 2,
        };
        steps.extend(push(words).chain([Z80::Call(None, callee)]));
        steps.extend(std::iter::repeat_n(Z80::Pop(Iy), words));
    }
    let lines = steps.into_iter().chain(push(OWN_WORDS)).map(Step::Do).map(Line::from).collect();
    let Routine { name, span, speed, residence, .. } = *routine;
    Routine { name, span, speed, residence, lines }
}

pub fn functions(program: &Program) -> impl Iterator<Item = FunctionId> {
    (0..program.functions.len()).filter(|&id| program.functions[id].is_tokens)
}

//! Passes that make the machine code of either processor smaller.
//!
//! `jumps` and `tails` work within a routine, and `outline` and `chain` across the program. Those
//! that cost time ask `heat` whether the bytes are worth it.

mod chain;
mod heat;
mod jumps;
mod outline;
mod tails;

pub use jumps::straighten;
pub use outline::outline;

use romancer_assembler::typed::{Statement, Value};
use rustc_hash::FxHashMap;

use crate::code::{Line, Output, Routine, Step};
use crate::ir::{Program, Speed};
use crate::machine::{Instruction, Native};
use crate::storage::Locals;
use crate::{names, stack};

/// Makes one of each ending that several paths through a function have.
pub fn merge_tails<I: Instruction>(program: &Program, speed: Speed, lines: &mut Vec<Line<I>>) {
    loop {
        let prices = heat::prices(program, speed, lines);
        if !tails::merge(lines, &prices) {
            return;
        }
        straighten(lines);
    }
}

/// Puts a function's pieces in an order that needs fewer jumps.
pub fn reorder<I: Instruction>(lines: &mut Vec<Line<I>>) {
    chain::blocks(lines);
    straighten(lines);
}

/// Writes each local as its address, so that the same code in two functions reads the same.
pub fn place_locals<I: Instruction>(locals: &Locals, routines: &mut [Routine<I>]) {
    let offsets = locals.offsets.iter().map(|&(var, offset)| (names::var(var), offset as i32));
    let offsets: FxHashMap<_, _> = offsets.collect();
    for line in routines.iter_mut().flat_map(|routine| &mut routine.lines) {
        if let Step::Do(instruction) = &mut line.step
            && let Some(value) = instruction.value_mut()
            && let Some(offset) = value.name().and_then(|name| offsets.get(&name))
        {
            *value = Value::from(names::LOCALS).plus(offset + value.offset);
        }
    }
}

/// Shares what the routines repeat, and writes them out after `reset`, which stays as it is.
/// `stand_ins` are for functions that are written elsewhere, and only count towards the stack.
pub fn share_and_write<I: Native>(
    out: &mut Output<'_>,
    reset: Routine<I>,
    mut routines: Vec<Routine<I>>,
    stand_ins: Vec<Routine<I>>,
) {
    outline(out.program, (&mut out.names, names::SHARED), &mut routines);
    routines.insert(0, reset);
    let own = routines.len();
    routines.extend(stand_ins);
    out.push(Statement::Equate(names::STACK, Value::number(stack::deepest(&routines))));
    routines.truncate(own);
    chain::routines(routines).into_iter().for_each(|section| out.routines(section));
}

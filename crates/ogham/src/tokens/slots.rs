//! Gives locals their addresses. The fewer of those there are, the more often an instruction is one
//! that the dictionary has.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use romancer_assembler::typed::{Part, Value};
use romancer_hardware::Cpu;
use rustc_hash::FxHashMap;

use super::instructions::{Action, Line, Mode, Operand, Routine, Token, tokens, tokens_mut};
use crate::code::{Step, label_places};
use crate::ir::{FunctionId, Program, Shape, VarId};
use crate::machine::{Flow, Instruction as _};
use crate::storage::{self, Locals};
use crate::{flow, names};

const PAGE: usize = 256;

type Vars = BTreeSet<VarId>;
type Bytes = BTreeSet<usize>;

/// The variable that an instruction names, if it is at a fixed address.
fn named(program: &Program, token: Token) -> Option<VarId> {
    let Operand(Mode::Far(_), address) = token.operand else { return None };
    names::var_of(program, address.name()?)
}

fn local(program: &Program, token: Token) -> Option<VarId> {
    named(program, token).filter(|&var| program.vars[var].shape == Shape::Local)
}

fn written(program: &Program, token: Token) -> Option<VarId> {
    let stores = matches!(token.action, Action::Store | Action::Clear | Action::Increase);
    local(program, token).filter(|_| stores)
}

fn callee(program: &Program, token: Token) -> Option<FunctionId> {
    names::function_of(program, token.callee()?)
}

/// The locals that may be read after each line. A call reads its callee's parameters.
fn live_after(program: &Program, lines: &[Line]) -> Vec<Vars> {
    let labels = label_places(lines);
    let (mut before, mut after) =
        (vec![Vars::new(); lines.len() + 1], vec![Vars::new(); lines.len()]);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (at, line) in lines.iter().enumerate().rev() {
            // A jump through a table is taken to go on through each of its entries.
            let (goes_on, target) = match line.step {
                Step::Do(it) => (it.flow() == Flow::Computed || !it.flow().stops(), it.target),
                Step::Entry(entry) => (true, entry.symbol),
                Step::Label(_) => (true, None),
            };
            let nexts = goes_on.then_some(at + 1).into_iter().chain(target.map(|it| labels[&it]));
            after[at] = nexts.flat_map(|next| &before[next]).copied().collect();
            let mut live = after[at].clone();
            if let Step::Do(it) = line.step {
                match local(program, it) {
                    Some(var) if matches!(it.action, Action::Store | Action::Clear) => {
                        _ = live.remove(&var)
                    }
                    read => live.extend(read),
                }
                live.extend(
                    callee(program, it).iter().flat_map(|&id| &program.functions[id].parameters),
                );
            }
            changed |= live != before[at];
            before[at] = live;
        }
    }
    after
}

/// Drops each store that the accumulator has made needless, and puts the remaining locals after
/// those that are already placed.
pub fn allocate(program: &Program, routines: &mut [Routine], locals: &mut Locals) {
    let mut bodies: FxHashMap<_, _> =
        routines.iter_mut().map(|it| (it.name, &mut it.lines)).collect();
    let (mut slots, mut spoilt) = (BTreeMap::new(), vec![Bytes::new(); program.functions.len()]);
    for id in flow::used_callers_first(program).into_iter().rev() {
        let theirs = program.functions[id].callees().flat_map(|callee| &spoilt[callee]);
        spoilt[id] = theirs.copied().collect();
        let Some(lines) = bodies.get_mut(&names::function(program, id)) else { continue };
        let mut live = live_after(program, lines).into_iter();
        lines.retain(|line| {
            let live = live.next().unwrap_or_default();
            let Step::Do(it @ Token { action: Action::Store, .. }) = line.step else {
                return true;
            };
            local(program, it).is_none_or(|var| live.contains(&var))
        });
        let own = colour(program, id, lines, &spoilt, &mut slots);
        spoilt[id].extend(own);
    }
    let first = locals.bytes;
    locals.bytes += spoilt.iter().filter_map(Bytes::last).max().map_or(0, |last| last + 1);
    locals.offsets.extend(slots.into_iter().map(|(var, slot)| (var, first + slot)));
}

/// Gives each of a function's locals the lowest bytes that are safe, and gives all of those.
fn colour(
    program: &Program,
    id: FunctionId,
    lines: &[Line],
    spoilt: &[Bytes],
    slots: &mut BTreeMap<VarId, usize>,
) -> Bytes {
    let own = Vars::from_iter(flow::own_locals(program, id));
    let parameters = &program.functions[id].parameters;
    let mut uses = BTreeMap::from_iter(parameters.iter().map(|&var| (var, 1)));
    let mut rivals = FxHashMap::<VarId, Vars>::default();
    let mut barred = FxHashMap::<VarId, Bytes>::default();
    parameters.iter().for_each(|&var| rivals.entry(var).or_default().extend(parameters));
    for (line, live) in lines.iter().zip(live_after(program, lines)) {
        let Step::Do(it) = line.step else { continue };
        let mentioned = local(program, it).filter(|var| own.contains(var));
        mentioned.into_iter().for_each(|var| *uses.entry(var).or_default() += 1);
        for var in live {
            barred
                .entry(var)
                .or_default()
                .extend(callee(program, it).iter().flat_map(|&id| &spoilt[id]));
            if let Some(set) = written(program, it) {
                rivals.entry(var).or_default().insert(set);
                rivals.entry(set).or_default().insert(var);
            }
        }
    }
    let bytes = |var: VarId, slot: usize| slot..slot + storage::bytes(program, var, Cpu::Z80);
    let (mut order, mut all) = (Vec::from_iter(uses), Bytes::new());
    order.sort_by_key(|&(_, uses)| Reverse(uses));
    for (var, _) in order {
        let mut taken = barred.remove(&var).unwrap_or_default();
        let rivals = rivals.remove(&var).unwrap_or_default().into_iter();
        taken.extend(rivals.filter_map(|it| Some(bytes(it, *slots.get(&it)?))).flatten());
        let is_free = |&slot: &usize| bytes(var, slot).all(|byte| !taken.contains(&byte));
        let slot = (0..).find(is_free).expect("only so many are taken");
        slots.insert(var, slot);
        all.extend(bytes(var, slot));
    }
    all
}

/// Chooses the globals that fill the locals' page, and makes the instructions that name either short.
pub fn bring_near(program: &Program, routines: &mut [Routine], locals: &Locals) -> Vec<VarId> {
    let mut uses = BTreeMap::<VarId, usize>::new();
    for var in tokens(routines).filter_map(|it| named(program, it)) {
        *uses.entry(var).or_default() += 1;
    }
    let mut near = Vec::from_iter(uses.keys().copied());
    near.retain(|&var| program.vars[var].shape == Shape::Global);
    near.sort_by_key(|var| Reverse(uses[var]));
    let mut bytes = locals.bytes;
    near.retain(|&var| {
        bytes += storage::bytes(program, var, Cpu::Z80);
        bytes <= PAGE
    });
    let offsets: FxHashMap<_, _> = locals.offsets.iter().copied().collect();
    for token in tokens_mut(routines) {
        let (Some(var), Operand(Mode::Far(size), mut address)) =
            (named(program, *token), token.operand)
        else {
            continue;
        };
        if let Some(&offset) = offsets.get(&var) {
            address = Value::from(names::LOCALS).plus(offset as i32 + address.offset);
        }
        // With nothing near, the locals are not kept to one page.
        let is_near = near.contains(&var) || offsets.contains_key(&var) && !near.is_empty();
        token.operand = match is_near {
            true => Operand(Mode::Near(size), address.part(Part::Low)),
            false => Operand(Mode::Far(size), address),
        };
    }
    near
}

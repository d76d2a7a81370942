//! What follows what: in a function's statements, and among functions.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::ir::{FunctionId, Label, Program, Shape, Stmt, VarId};

pub fn label_positions(body: &[Stmt]) -> FxHashMap<Label, usize> {
    let labels = body.iter().enumerate();
    labels
        .filter_map(
            |(at, stmt)| if let Stmt::Label(label) = stmt { Some((*label, at)) } else { None },
        )
        .collect()
}

/// For each statement, those that can run next. The body's length stands for its end.
fn successors(body: &[Stmt]) -> Vec<Vec<usize>> {
    let positions = label_positions(body);
    let next = |(at, stmt): (usize, &Stmt)| {
        let targets = stmt.targets().iter().map(|label| positions[label]);
        targets.chain(stmt.falls_through().then_some(at + 1)).collect()
    };
    body.iter().enumerate().map(next).collect()
}

/// Whether each statement can run, and lastly whether the end of the body can be reached.
pub fn reachable(body: &[Stmt]) -> Vec<bool> {
    let successors = successors(body);
    let mut reached = vec![false; body.len() + 1];
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut reached[at], true) {
            pending.extend(successors.get(at).into_iter().flatten());
        }
    }
    reached
}

/// For each statement, the locals whose values may be read after it.
pub fn live_after(program: &Program, body: &[Stmt]) -> Vec<BTreeSet<VarId>> {
    let successors = successors(body);
    let is_local = |var: &VarId| program.vars[*var].shape == Shape::Local;
    let reads: Vec<Vec<_>> =
        body.iter().map(|stmt| stmt.reads().into_iter().filter(is_local).collect()).collect();
    let mut after = vec![BTreeSet::new(); body.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for at in (0..body.len()).rev() {
            let mut live = BTreeSet::new();
            for &next in successors[at].iter().filter(|&&next| next < body.len()) {
                live.extend(after[next].iter().filter(|&&var| Some(var) != body[next].writes()));
                live.extend(&reads[next]);
            }
            changed |= live.len() != after[at].len();
            after[at] = live;
        }
    }
    after
}

/// The functions that the roots reach, each before all that it calls; or one that calls itself.
pub fn callers_first(
    program: &Program,
    roots: impl IntoIterator<Item = FunctionId>,
) -> Result<Vec<FunctionId>, FunctionId> {
    let (mut entered, mut left) =
        (vec![false; program.functions.len()], vec![false; program.functions.len()]);
    let mut order = Vec::new();
    let mut pending: Vec<_> = roots.into_iter().map(|root| (root, false)).collect();
    while let Some((function, is_leaving)) = pending.pop() {
        if is_leaving {
            left[function] = true;
            order.push(function);
        } else if !std::mem::replace(&mut entered[function], true) {
            pending.push((function, true));
            pending.extend(program.functions[function].callees().map(|callee| (callee, false)));
        } else if !left[function] {
            return Err(function);
        }
    }
    order.reverse();
    Ok(order)
}

/// Where each function's share of some storage starts, if no caller's may overlap its callee's.
pub fn overlay(
    program: &Program,
    callers_first: &[FunctionId],
    size: impl Fn(FunctionId) -> usize,
) -> Vec<usize> {
    let mut starts = vec![0; program.functions.len()];
    for &caller in callers_first {
        let end = starts[caller] + size(caller);
        for callee in program.functions[caller].callees() {
            starts[callee] = starts[callee].max(end);
        }
    }
    starts
}

/// Whether each function yields or can be interrupted, itself or in something that it calls.
pub fn yielders(program: &Program, callers_first: &[FunctionId]) -> Vec<bool> {
    let mut yields = vec![false; program.functions.len()];
    for &id in callers_first.iter().rev() {
        let function = &program.functions[id];
        yields[id] = function
            .statements()
            .iter()
            .any(|stmt| matches!(stmt, Stmt::Yield(_) | Stmt::When(..)))
            || function.callees().any(|callee| yields[callee]);
    }
    yields
}

/// A function's parameters and then its other locals, without those of the functions it calls.
pub fn own_locals(program: &Program, function: FunctionId) -> Vec<VarId> {
    let function = &program.functions[function];
    let mut seen: BTreeSet<_> = function
        .callees()
        .flat_map(|callee| program.functions[callee].parameters.clone())
        .collect();
    let mentioned = function
        .parameters
        .iter()
        .copied()
        .chain(function.statements().iter().flat_map(Stmt::mentions));
    mentioned.filter(|&var| program.vars[var].shape == Shape::Local && seen.insert(var)).collect()
}

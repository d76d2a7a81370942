//! What follows what: in a function's statements, and among functions.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::ir::{FunctionId, Label, Program, Shape, Stmt, VarId};

pub fn label_positions(body: &[Stmt]) -> FxHashMap<Label, usize> {
    let labels = body.iter().enumerate();
    labels
        .filter_map(
            |(at, stmt)| if let Stmt::Label(label) = stmt { Some((*label, at)) } else { None },
        )
        .collect()
}

/// The first statement from here on that is not a label.
pub fn first_action(body: &[Stmt], from: usize) -> Option<usize> {
    (from..body.len()).find(|&at| !matches!(body[at], Stmt::Label(_)))
}

/// For each statement, those that can run next. The body's length stands for its end.
pub fn successors(body: &[Stmt]) -> Vec<Vec<usize>> {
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

/// How many jumps back go over each statement.
pub fn loop_depths(body: &[Stmt]) -> Vec<u32> {
    let (positions, mut depths) = (label_positions(body), vec![0; body.len()]);
    for (at, stmt) in body.iter().enumerate().filter(|(_, it)| !matches!(it, Stmt::Dispatch(..))) {
        for top in stmt.targets().iter().map(|label| positions[label]).filter(|&top| top <= at) {
            depths[top..=at].iter_mut().for_each(|depth| *depth += 1);
        }
    }
    depths
}

/// The locals whose values may be read after each statement.
pub struct Liveness {
    numbers: FxHashMap<VarId, usize>,
    vars: Vec<VarId>,
    after: Vec<FixedBitSet>,
}

impl Liveness {
    pub fn of(program: &Program, body: &[Stmt]) -> Self {
        let (mut numbers, mut vars) = (FxHashMap::default(), Vec::new());
        let mut number = |var: VarId| {
            let number = *numbers.entry(var).or_insert(vars.len());
            vars.extend((number == vars.len()).then_some(var));
            number
        };
        let is_local = |var: &VarId| program.vars[*var].shape == Shape::Local;
        let mut effects = |stmt: &Stmt| {
            let reads = Vec::from_iter(stmt.reads().into_iter().filter(is_local).map(&mut number));
            (reads, stmt.writes().filter(is_local).map(&mut number))
        };
        let effects = Vec::from_iter(body.iter().map(&mut effects));
        let (successors, none) = (successors(body), FixedBitSet::with_capacity(vars.len()));
        let (mut before, mut after) =
            (vec![none.clone(); body.len() + 1], vec![none.clone(); body.len()]);
        let (mut live, mut changed) = (none, true);
        while std::mem::take(&mut changed) {
            for (at, (reads, write)) in effects.iter().enumerate().rev() {
                successors[at].iter().for_each(|&next| after[at].union_with(&before[next]));
                live.clone_from(&after[at]);
                write.iter().for_each(|&var| live.remove(var));
                reads.iter().for_each(|&var| live.insert(var));
                changed |= live != before[at];
                before[at].clone_from(&live);
            }
        }
        Self { numbers, vars, after }
    }

    pub fn is_live_after(&self, at: usize, var: VarId) -> bool {
        self.numbers.get(&var).is_some_and(|&number| self.after[at].contains(number))
    }

    /// With whatever else the statement reads.
    pub fn before(&self, body: &[Stmt], at: usize) -> impl Iterator<Item = VarId> {
        let written = body[at].writes();
        self.after(at).filter(move |&var| written != Some(var)).chain(body[at].reads())
    }

    pub fn after(&self, at: usize) -> impl Iterator<Item = VarId> {
        self.after[at].ones().map(|number| self.vars[number])
    }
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

/// The same for all that `tidy` found to be used.
pub fn used_callers_first(program: &Program) -> Vec<FunctionId> {
    let used = (0..program.functions.len()).filter(|&id| program.functions[id].is_used);
    callers_first(program, used).unwrap_or_default()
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

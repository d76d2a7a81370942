//! Chooses the locals that live in B and C.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::ogham::flow;
use crate::ogham::ir::{FunctionId, Program, Stmt, VarId, Width};

/// Calls keep neither register, so a local that outlives one stays in memory.
pub fn allocate(program: &Program, id: FunctionId, homes: &mut FxHashMap<VarId, &'static str>) {
    let function = &program.functions[id];
    let body = function.statements();
    let live = flow::live_after(program, body);
    let positions = flow::label_positions(body);
    let mut weights = vec![1_usize; body.len()];
    for (at, stmt) in body.iter().enumerate() {
        for top in stmt.targets().iter().map(|label| positions[label]).filter(|&top| top <= at) {
            weights[top..=at].iter_mut().for_each(|weight| *weight = (*weight * 4).min(256));
        }
    }
    let mut candidates = flow::own_locals(program, id).split_off(function.parameters.len());
    candidates.retain(|var| {
        let outlives_call = body
            .iter()
            .zip(&live)
            .any(|(stmt, live)| matches!(stmt, Stmt::Call(..)) && live.contains(var));
        !outlives_call && program.vars[*var].width != Width::Actor
    });
    candidates.sort_by_cached_key(|var| {
        let uses = body
            .iter()
            .zip(&weights)
            .map(|(stmt, weight)| weight * stmt.mentions().filter(|other| other == var).count());
        Reverse(uses.sum::<usize>())
    });
    for var in candidates {
        let mut taken = String::new();
        for (stmt, live) in body.iter().zip(&live) {
            let is_involved = live.contains(&var) || stmt.writes() == Some(var);
            let neighbours = live.iter().copied().chain(stmt.writes()).filter(|_| is_involved);
            taken.extend(neighbours.filter_map(|other| homes.get(&other).copied()));
        }
        let choices: &[&str] =
            if program.vars[var].width == Width::Byte { &["b", "c"] } else { &["bc"] };
        homes.extend(
            choices
                .iter()
                .find(|choice| !choice.chars().any(|half| taken.contains(half)))
                .map(|choice| (var, *choice)),
        );
    }
}

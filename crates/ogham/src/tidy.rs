//! Makes each function smaller and quicker, and finds what the program uses.

use fixedbitset::FixedBitSet;
use romancer_base::{Key, Memo};
use rustc_hash::FxHashSet;

use crate::flow::{self, Liveness};
use crate::inline::inline_calls;
use crate::ir::{
    Expr, GAME, ME, MOST_REMEMBERED, Operation, Place, Program, Setting, Shape, Stmt, VarId,
};
use crate::possible::drop_the_impossible;
use crate::propagate::{Context, propagate};

/// Each round of propagation follows one more copy of a copy.
const MOST_ROUNDS: usize = 5;

pub fn tidy(program: &mut Program) {
    let main = program.function("main");
    keep_for_effects(program, main);
    drop_the_impossible(program, main);
    let mut changes = vec![None; program.functions.len()];
    // What cannot run goes first, so that the calls in it are not counted.
    let mut pending = Vec::from_iter(main);
    let mut calls = vec![0; program.functions.len()];
    while let Some(id) = pending.pop() {
        program.functions[id].body.iter_mut().for_each(straighten);
        for callee in program.functions[id].callees() {
            calls[callee] += 1;
            pending.extend((calls[callee] == 1).then_some(callee));
        }
    }
    for id in flow::callers_first(program, main).unwrap_or_default().into_iter().rev() {
        if program.functions[id].body.is_some() {
            program.functions[id].body = Some(inline_calls(program, id, &calls));
            simplify(program, id, &changes);
            changes[id] = changed_by(program, id, &changes);
        }
    }
    pass_in_registers(program);
    for id in flow::callers_first(program, main).unwrap_or_default() {
        simplify(program, id, &changes);
    }
    mark_used(program, main);
}

/// Again, and knowing nothing of what its callees change.
pub fn simplify_alone(program: &mut Program, id: usize) {
    simplify(program, id, &vec![None; program.functions.len()]);
}

fn simplify(program: &mut Program, id: usize, changes: &[Option<FixedBitSet>]) {
    static SIMPLIFIED: Memo<(Option<Vec<Stmt>>, usize)> = Memo::new(MOST_REMEMBERED);
    let theirs = Vec::from_iter(program.functions[id].callees().map(|callee| &changes[callee]));
    let key = Key::of((Setting(program, id), program.labels, theirs));
    let known = SIMPLIFIED.get(key, || {
        simplify_afresh(program, id, changes);
        (program.functions[id].body.take(), program.labels)
    });
    (program.functions[id].body, program.labels) = (*known).clone();
}

fn simplify_afresh(program: &mut Program, id: usize, changes: &[Option<FixedBitSet>]) {
    let callees = Vec::from_iter(program.functions[id].callees());
    let parameters = callees.into_iter().flat_map(|callee| &program.functions[callee].parameters);
    let parameters: FxHashSet<VarId> = parameters.copied().collect();
    let Some(mut body) = program.functions[id].body.take() else { return };
    for _ in 0..MOST_ROUNDS {
        let mut labelled = Vec::new();
        for stmt in &body {
            labelled.push(stmt.clone());
            labelled.extend(matches!(stmt, Stmt::Branch(..)).then(|| Stmt::Label(program.label())));
        }
        let is_private =
            |var: VarId| program.vars[var].shape == Shape::Local && !parameters.contains(&var);
        let mut new = propagate(&Context { program, is_private: &is_private, changes }, &labelled);
        loop {
            let before = new.len();
            straighten(&mut new);
            forward_results(program, &mut new, is_private);
            if new.len() == before {
                break;
            }
        }
        if std::mem::replace(&mut body, new) == body {
            break;
        }
    }
    program.functions[id].body = Some(body);
}

/// Absent if it reaches any assembly.
fn changed_by(
    program: &Program,
    id: usize,
    changes: &[Option<FixedBitSet>],
) -> Option<FixedBitSet> {
    let function = &program.functions[id];
    let mut changed = FixedBitSet::from_iter(function.statements().iter().filter_map(Stmt::writes));
    for callee in function.callees() {
        changed.union_with(changes[callee].as_ref()?);
    }
    Some(changed)
}

/// Makes each compiled function's last parameter an ordinary local, set as the function starts.
fn pass_in_registers(program: &mut Program) {
    let mut passed = FxHashSet::default();
    for function in &mut program.functions {
        if let (Some(body), Some(&last)) = (&mut function.body, function.parameters.last()) {
            function.parameters.pop();
            passed.insert(last);
            let width = program.vars[last].width;
            body.insert(0, Stmt::Set(Place::of(last), Expr::new(width, Operation::Result)));
        }
    }
    for body in program.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
        let own = body
            .first()
            .filter(|first| matches!(first, Stmt::Set(_, value) if value.kind == Operation::Result))
            .and_then(Stmt::writes);
        for stmt in body {
            if let Stmt::Set(place, value) = stmt
                && passed.contains(&place.var)
                && own != Some(place.var)
            {
                *stmt = Stmt::Pass(value.clone());
            }
        }
    }
}

fn straighten(body: &mut Vec<Stmt>) {
    let positions = flow::label_positions(body);
    for at in 0..body.len() {
        let (Stmt::Jump(label) | Stmt::Branch(.., label)) = body[at] else { continue };
        match (
            flow::first_action(body, positions[&label]).map(|next| body[next].clone()),
            &mut body[at],
        ) {
            (Some(Stmt::Jump(further)), Stmt::Jump(label) | Stmt::Branch(.., label)) => {
                *label = further
            }
            (Some(Stmt::Return(value)), jump @ Stmt::Jump(_))
                if value.as_ref().is_none_or(|value| value.weight() == 1) =>
            {
                *jump = Stmt::Return(value)
            }
            _ => {}
        }
    }
    let mut reached = flow::reachable(body).into_iter();
    body.retain(|_| reached.next() == Some(true));
    let mut at = 0;
    while at < body.len() {
        let lands_at = |label, next: usize| {
            body[next..]
                .iter()
                .take_while(|stmt| matches!(stmt, Stmt::Label(_)))
                .any(|stmt| *stmt == Stmt::Label(label))
        };
        match (&body[at], body.get(at + 1)) {
            (&(Stmt::Jump(label) | Stmt::Branch(.., label)), _) if lands_at(label, at + 1) => {
                _ = body.remove(at)
            }
            (Stmt::Branch(test, left, right, over), Some(&Stmt::Jump(target)))
                if lands_at(*over, at + 2) =>
            {
                body[at] = Stmt::Branch(test.opposite(), left.clone(), right.clone(), target);
                body.remove(at + 1);
            }
            _ => at += 1,
        }
    }
    let targets: FxHashSet<_> = body.iter().flat_map(Stmt::targets).copied().collect();
    body.retain(|stmt| !matches!(stmt, Stmt::Label(label) if !targets.contains(label)));
}

/// Drops a store that nothing reads, and one that only the very next statement reads whole.
fn forward_results(program: &Program, body: &mut Vec<Stmt>, is_private: impl Fn(VarId) -> bool) {
    let live = Liveness::of(program, body);
    for at in (0..body.len()).rev() {
        let Stmt::Set(Place { var, index: None }, value) = &body[at] else { continue };
        let (var, value) = (*var, value.clone());
        if !is_private(var) {
            continue;
        }
        if live.is_live_after(at, var) && value.place() != Some(&Place::of(var)) {
            let is_last_use = !live.is_live_after(at + 1, var)
                && body[at + 1].reads().iter().filter(|&&read| read == var).count() == 1;
            // A call's result is in registers, which working out anything else would disturb.
            let is_plain = |other: &Expr| {
                value.kind != Operation::Result
                    || other.value().is_some()
                    || other.place() == Some(&Place::of(ME))
            };
            let user = match &mut body[at + 1] {
                Stmt::Set(place, user) if place.index.as_deref().is_none_or(is_plain) => user,
                Stmt::Branch(_, user, right, _) if is_plain(right) && value.value().is_none() => {
                    user
                }
                Stmt::Pass(user) | Stmt::Return(Some(user)) => user,
                _ => continue,
            };
            if !is_last_use || user.place() != Some(&Place::of(var)) {
                continue;
            }
            *user = value;
        }
        // Kept as a label that nothing aims at, so that `live` still lines up.
        body[at] = Stmt::Label(usize::MAX);
    }
    body.retain(|stmt| *stmt != Stmt::Label(usize::MAX));
}

/// A game's assembly may read any `var` that its minds use, even in code that turns out never to run.
fn keep_for_effects(program: &mut Program, main: Option<usize>) {
    let reached = flow::callers_first(program, main).unwrap_or_default();
    let has_effects = program.effects().next().is_some();
    for id in reached.into_iter().filter(|_| has_effects) {
        for id in program.functions[id].statements().iter().flat_map(Stmt::mentions) {
            let var = &mut program.vars[id];
            var.is_used |= var.name.starts_with(GAME) && var.shape != Shape::Local;
        }
    }
}

pub fn mark_used(program: &mut Program, root: Option<usize>) {
    for id in flow::callers_first(program, root).unwrap_or_default() {
        let function = &mut program.functions[id];
        function.is_used = true;
        let mentioned = function.statements().iter().flat_map(Stmt::mentions);
        for var in mentioned.chain(function.parameters.iter().copied()) {
            program.vars[var].is_used = true;
        }
    }
}

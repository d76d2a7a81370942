//! Removes what cannot run or is never read, and straightens jumps.

use rustc_hash::FxHashSet;

use super::flow;
use super::ir::{Binary, Expr, Kind, ME, Place, Program, Shape, Stmt, Test, Unary, VarId, Width};

pub fn tidy(program: &mut Program) {
    pass_in_registers(program);
    let parameters: FxHashSet<VarId> =
        program.functions.iter().flat_map(|function| function.parameters.clone()).collect();
    let main = program.function("main");
    for id in flow::callers_first(program, main).unwrap_or_default() {
        let Some(mut body) = program.functions[id].body.take() else { continue };
        let is_private =
            |var: VarId| program.vars[var].shape == Shape::Local && !parameters.contains(&var);
        loop {
            let before = body.len();
            straighten(&mut body);
            forward_values(program, &mut body, is_private);
            if body.len() == before {
                break;
            }
        }
        program.functions[id].body = Some(body);
    }
    mark_used(program, main);
    let start = program.function("ogham_start");
    let body = point_at_first_actor(program);
    program.functions[start.expect("the prelude has it")].body = Some(body);
    mark_used(program, start);
}

/// Makes each compiled function's last parameter an ordinary local, set as the function starts.
fn pass_in_registers(program: &mut Program) {
    let mut passed = FxHashSet::default();
    for function in &mut program.functions {
        if let (Some(body), Some(&last)) = (&mut function.body, function.parameters.last()) {
            function.parameters.pop();
            passed.insert(last);
            let width = program.vars[last].width;
            body.insert(0, Stmt::Set(Place::of(last), Expr::new(width, Kind::Result)));
        }
    }
    for body in program.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
        let own = body
            .first()
            .filter(|first| matches!(first, Stmt::Set(_, value) if value.kind == Kind::Result))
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
    let first_real =
        |body: &[Stmt], at: usize| (at..body.len()).find(|&at| !matches!(body[at], Stmt::Label(_)));
    for at in 0..body.len() {
        let (Stmt::Jump(label) | Stmt::Branch(.., label)) = body[at] else { continue };
        match (first_real(body, positions[&label]).map(|next| body[next].clone()), &mut body[at]) {
            (Some(Stmt::Jump(further)), Stmt::Jump(label) | Stmt::Branch(.., label)) => {
                *label = further
            }
            (Some(Stmt::Return(None)), jump @ Stmt::Jump(_)) => *jump = Stmt::Return(None),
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
fn forward_values(program: &Program, body: &mut Vec<Stmt>, is_private: impl Fn(VarId) -> bool) {
    let live = flow::live_after(program, body);
    for at in (0..body.len()).rev() {
        let Stmt::Set(Place { var, index: None }, value) = &body[at] else { continue };
        let (var, value) = (*var, value.clone());
        if !is_private(var) {
            continue;
        }
        if live[at].contains(&var) {
            let is_last_use = !live[at + 1].contains(&var)
                && body[at + 1].reads().iter().filter(|&&read| read == var).count() == 1;
            // A call's result is in registers, which working out anything else would disturb.
            let is_plain = |other: &Expr| {
                value.kind != Kind::Result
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

fn mark_used(program: &mut Program, root: Option<usize>) {
    for id in flow::callers_first(program, root).unwrap_or_default() {
        let function = &mut program.functions[id];
        function.is_used = true;
        let mentioned = function.statements().iter().flat_map(Stmt::mentions);
        for var in mentioned.chain(function.parameters.iter().copied()) {
            program.vars[var].is_used = true;
        }
    }
}

/// Cleared memory is no actor at all on the Z80, so each `actor` is set to the first.
fn point_at_first_actor(program: &mut Program) -> Vec<Stmt> {
    let mut body = Vec::new();
    let first = Expr::constant(Width::Actor, 0);
    for id in 0..program.vars.len() {
        let var = &program.vars[id];
        let is_field = matches!(var.shape, Shape::Field(_));
        match var.shape {
            _ if var.width != Width::Actor || !var.is_used => {}
            Shape::Global => body.push(Stmt::Set(Place::of(id), first.clone())),
            Shape::Array(_) | Shape::Field(_) => {
                let width = if program.length(id) > 255 { Width::Word } else { Width::Byte };
                let (counter, again) = (program.temporary(width), program.label());
                let (count, number) =
                    (program.load(counter), |value: usize| Expr::constant(width, value as u16));
                let index =
                    if is_field { count.clone().unary(Unary::ActorAt) } else { count.clone() };
                body.extend([
                    Stmt::Set(Place::of(counter), number(0)),
                    Stmt::Label(again),
                    Stmt::Set(Place::indexed(id, index), first.clone()),
                    Stmt::Set(Place::of(counter), count.clone().binary(Binary::Add, number(1))),
                    Stmt::Branch(Test::NotEqual, count, number(program.length(id)), again),
                ]);
            }
            Shape::Local | Shape::Table(_) => {}
        }
    }
    body.push(Stmt::Return(None));
    body
}

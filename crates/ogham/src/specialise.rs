//! Takes out calls to routines that do nothing on one machine, with all that was done only for them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{self, Liveness};
use crate::ir::{Expr, FunctionId, Operation, Place, Program, Shape, Speed, Stmt, VarId};
use crate::tidy;

/// Every variable keeps its place, so the program can still be read as the original is. It has no banks.
pub fn specialise(program: &mut Program, idle: &[(&str, u16)]) {
    let idle = idle.iter().filter_map(|&(name, result)| Some((program.function(name)?, result)));
    let idle: FxHashMap<FunctionId, u16> = idle.collect();
    // Those that change nothing but locals. They are taken to end.
    let mut pure = FxHashSet::default();
    for id in flow::used_callers_first(program).into_iter().rev() {
        let function = &mut program.functions[id];
        function.speed = match function.speed {
            Speed::Paged => Speed::Normal,
            Speed::Annexed => Speed::Cold,
            speed => speed,
        };
        if function.body.is_none() {
            continue;
        }
        while drop_calls(program, id, (&idle, &pure)) || drop_idle_loop(program, id) {
            tidy::simplify_alone(program, id);
        }
        let function = &program.functions[id];
        let is_pure = |stmt: &Stmt| match stmt {
            Stmt::Set(place, _) => program.vars[place.var].shape == Shape::Local,
            Stmt::Call(callee, _) => pure.contains(callee),
            _ => true,
        };
        if function.statements().iter().all(is_pure) && !program.landmarks.contains(&id) {
            pure.insert(id);
        }
    }
    program.functions.iter_mut().for_each(|function| function.is_used = false);
    let tables = program.vars.iter_mut().filter(|var| matches!(var.shape, Shape::Table(_)));
    tables.filter(|var| !var.name.starts_with(crate::ir::GAME)).for_each(|var| var.is_used = false);
    tidy::mark_used(program, program.function("main"));
}

/// Drops each call to an idle routine, and each to a pure one whose result is not used. Says whether
/// there was any.
fn drop_calls(
    program: &mut Program,
    id: FunctionId,
    (idle, pure): (&FxHashMap<FunctionId, u16>, &FxHashSet<FunctionId>),
) -> bool {
    let (old, mut body, mut result) = (program.functions[id].statements(), Vec::new(), None);
    let is_result = |value: &Expr| value.kind == Operation::Result;
    for (at, mut stmt) in old.iter().cloned().enumerate() {
        if let Stmt::Set(_, value)
        | Stmt::Pass(value)
        | Stmt::Branch(_, value, ..)
        | Stmt::Return(Some(value)) = &mut stmt
            && let Some(number) = result.filter(|_| is_result(value))
        {
            *value = Expr { origin: value.origin, ..Expr::constant(value.width, number) };
        }
        let is_unused = || !old.get(at + 1).into_iter().flat_map(Stmt::expressions).any(is_result);
        let is_dropped =
            |callee: &FunctionId| idle.contains_key(callee) || pure.contains(callee) && is_unused();
        result = stmt.callee().and_then(|callee| idle.get(&callee).copied());
        let Some(callee) = stmt.callee().filter(is_dropped) else {
            body.push(stmt);
            continue;
        };
        body.pop_if(|last| matches!(last, Stmt::Pass(_)));
        let parameters = &program.functions[callee].parameters;
        while body
            .pop_if(|last| last.writes().is_some_and(|var| parameters.contains(&var)))
            .is_some()
        {}
    }
    let has_dropped = body.len() < old.len();
    program.functions[id].body = Some(body);
    has_dropped
}

/// Whether it changes nothing but these locals.
fn is_private(stmt: &Stmt, own: &[VarId]) -> bool {
    match stmt {
        Stmt::Set(Place { var, .. }, _) => own.contains(var),
        Stmt::Call(..) | Stmt::Pass(_) | Stmt::Dispatch(..) => false,
        _ => true,
    }
}

/// Drops a loop that has one way out and leaves nothing that is read, if there is one. It is taken to end.
fn drop_idle_loop(program: &mut Program, id: FunctionId) -> bool {
    let (body, own) = (program.functions[id].statements(), flow::own_locals(program, id));
    let (positions, successors) = (flow::label_positions(body), flow::successors(body));
    let live = Liveness::of(program, body);
    let ends =
        body.iter().enumerate().flat_map(|(at, it)| it.targets().iter().map(move |to| (at, to)));
    let loops = ends.map(|(end, label)| positions[label]..end + 1).filter(|it| !it.is_empty());
    let mut idle = loops.filter_map(|range| {
        let nexts =
            successors[range.clone()].iter().flatten().filter(|&next| !range.contains(next));
        let mut exits = nexts.map(|&next| flow::first_action(body, next));
        let exit = exits.next()??;
        let is_read = |var| live.before(body, exit).any(|it| it == var);
        let is_idle = |stmt: &Stmt| {
            is_private(stmt, &own)
                && !matches!(stmt, Stmt::Return(_))
                && !stmt.writes().is_some_and(is_read)
        };
        let is_idle = exits.all(|it| it == Some(exit)) && body[range.clone()].iter().all(is_idle);
        is_idle.then_some((range, exit))
    });
    let Some((range, exit)) = idle.next() else { return false };
    let onward = program.label();
    let body = program.functions[id].body.get_or_insert_default();
    let actions = body[range].iter_mut().filter(|stmt| !matches!(stmt, Stmt::Label(_)));
    actions.for_each(|stmt| *stmt = Stmt::Jump(onward));
    body.insert(exit, Stmt::Label(onward));
    true
}

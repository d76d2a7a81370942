//! Puts a function's statements in place of a call to it, where that saves both time and bytes.

use rustc_hash::FxHashMap;

use crate::flow;
use crate::ir::{Expr, Function, FunctionId, Operation, Place, Program, Speed, Stmt};

/// The most [`weight`] that is moved. Much more would make routines too long to fill gaps in memory.
const HEAVIEST: usize = 90;
/// Nothing more is put into a function that has grown to so many statements.
const LONGEST: usize = 4000;
/// The weight of a call, and of handing over one argument or result.
const CALL: usize = 2;
const HANDING_OVER: usize = 2;

fn weight(function: &Function) -> usize {
    let expressions = function.statements().iter().flat_map(Stmt::expressions);
    let actions = function
        .statements()
        .iter()
        .filter(|stmt| !matches!(stmt, Stmt::Label(_) | Stmt::Return(_)));
    expressions.map(Expr::weight).sum::<usize>() + actions.count()
}

/// `calls` has how many calls to each function there are in the program.
fn is_worthwhile(
    program: &Program,
    caller: FunctionId,
    (callee, is_in_loop): (FunctionId, bool),
    calls: &[usize],
) -> bool {
    let (caller, function) = (&program.functions[caller], &program.functions[callee]);
    // One that changes the bank has to stay where it is put, as does one with a bank of its own.
    let is_paged = |id: FunctionId| program.functions[id].speed.has_bank();
    // A mind that never yields is found by its being inside `resume_mind`.
    if function.body.is_none()
        || function.name == "resume_mind"
        || function.speed == Speed::Cold && caller.speed != Speed::Cold
        || program.landmarks.contains(&callee)
        || is_paged(callee)
        || function.callees().any(is_paged)
    {
        return false;
    }
    let handed_over = function.parameters.len() + usize::from(function.result.is_some());
    match weight(function) {
        weight if weight <= CALL + HANDING_OVER * handed_over => true,
        // The loop's registers would be saved round each of its calls, and not round just one.
        _ if caller.speed == Speed::Cold && is_in_loop && function.callees().count() > 1 => false,
        weight => calls[callee] == 1 && weight <= HEAVIEST,
    }
}

/// Gives the function's new body. It must not have been tidied, and its callees must have been.
pub fn inline_calls(program: &mut Program, id: FunctionId, calls: &[usize]) -> Vec<Stmt> {
    let mut body = Vec::new();
    let statements = program.functions[id].statements().to_vec();
    let depths = flow::loop_depths(&statements);
    let mut statements = statements.into_iter().zip(depths).peekable();
    while let Some((stmt, depth)) = statements.next() {
        let callee = stmt.callee().filter(|_| body.len() < LONGEST);
        match callee.filter(|&callee| is_worthwhile(program, id, (callee, depth > 0), calls)) {
            None => body.push(stmt),
            Some(callee) => {
                let result = expand(program, callee, &mut body);
                if let (Some((Stmt::Set(_, value), _)), Some(result)) =
                    (statements.peek_mut(), result)
                    && value.kind == Operation::Result
                {
                    value.kind = result.kind;
                }
            }
        }
    }
    body
}

/// The body ends with the setting of the callee's parameters. Gives what then holds its result.
fn expand(program: &mut Program, callee: FunctionId, body: &mut Vec<Stmt>) -> Option<Expr> {
    let function = program.functions[callee].clone();
    let locals = flow::own_locals(program, callee).into_iter();
    let locals: FxHashMap<_, _> =
        locals.map(|var| (var, program.temporary(program.vars[var].width))).collect();
    let rename =
        |place: &mut Place| place.var = locals.get(&place.var).copied().unwrap_or(place.var);
    let arguments = body.len() - function.parameters.len();
    body[arguments..].iter_mut().for_each(|argument| argument.move_places(&rename));
    let (result, end) = (function.result.map(|width| program.temporary(width)), program.label());
    let mut labels = FxHashMap::default();
    for mut stmt in function.body.unwrap_or_default() {
        stmt.move_places(&rename);
        for label in stmt.labels_mut() {
            *label = *labels.entry(*label).or_insert_with(|| program.label());
        }
        match stmt {
            Stmt::Return(value) => {
                body.extend(result.zip(value).map(|(var, value)| Stmt::Set(Place::of(var), value)));
                body.push(Stmt::Jump(end));
            }
            other => body.push(other),
        }
    }
    body.push(Stmt::Label(end));
    result.map(|var| program.load(var))
}

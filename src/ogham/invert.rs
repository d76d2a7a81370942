//! Turns minds inside out. Every function that can yield becomes part of `resume_mind`, and each
//! place to carry on from gets a number, so an actor's state is the same on every machine.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::flow;
use super::ir::{
    Expr, FunctionId, Kind, Label, MIND_STAGE, Place, Program, Shape, Stmt, VarId, Width,
};
use crate::diagnostic::Diagnostic;

const MAX_STAGES: usize = 256;
/// The Z80 reaches a field by a one-byte offset.
const MAX_ACTOR_BYTES: usize = 128;

/// How a function that yields is entered and left.
struct Linkage {
    entry: Label,
    exit: Label,
    /// Which of `callers` to go back to.
    caller: VarId,
    callers: Vec<Label>,
    result: Option<VarId>,
}

fn byte(value: usize) -> Expr {
    Expr::constant(Width::Byte, value as u16)
}

pub fn invert(program: &mut Program, minds: &[FunctionId]) -> Result<(), Vec<Diagnostic>> {
    let order =
        flow::callers_first(program, minds.iter().copied()).expect("recursion has been refused");
    let yields = flow::yielders(program, &order);
    let merged: Vec<_> = order.into_iter().filter(|id| yields[*id] || minds.contains(id)).collect();
    let mut linkages = FxHashMap::default();
    let mut locals = FxHashMap::default();
    for &id in &merged {
        let result = program.functions[id].result.map(|width| program.temporary(width));
        let (entry, exit, caller) =
            (program.label(), program.label(), program.temporary(Width::Byte));
        linkages.insert(id, Linkage { entry, exit, caller, callers: Vec::new(), result });
        locals.insert(id, [flow::own_locals(program, id), vec![caller]].concat());
    }
    let idle = program.label();
    let mut stages: Vec<_> =
        [idle].into_iter().chain(minds.iter().map(|mind| linkages[mind].entry)).collect();
    let mut body =
        vec![Stmt::Dispatch(Expr::load(Width::Byte, Place::my(MIND_STAGE)), stages.clone())];
    for &id in &merged {
        splice(program, id, &mut linkages, &mut body);
        let Linkage { caller, callers, .. } = &linkages[&id];
        body.push(match (minds.iter().position(|&mind| mind == id), &callers[..]) {
            // A mind that ends starts again on the next tick.
            (Some(number), _) => Stmt::Set(Place::my(MIND_STAGE), byte(number + 1)),
            (None, [only]) => Stmt::Jump(*only),
            (None, _) => Stmt::Dispatch(program.load(*caller), callers.clone()),
        });
        body.push(Stmt::Return(None));
    }
    body.extend([Stmt::Label(idle), Stmt::Return(None)]);

    let live = flow::live_after(program, &body);
    let kept = body
        .iter()
        .zip(live)
        .filter(|(stmt, _)| **stmt == Stmt::Yield)
        .flat_map(|(_, live)| live)
        .collect();
    let homes = give_fields(program, &merged, &locals, &kept);
    let mut inverted = Vec::new();
    for mut stmt in body {
        stmt.move_places(&|place| {
            if let Some(&field) = homes.get(&place.var) {
                *place = Place::my(field);
            }
        });
        if stmt == Stmt::Yield {
            let label = program.label();
            inverted.extend([
                Stmt::Set(Place::my(MIND_STAGE), byte(stages.len())),
                Stmt::Return(None),
                Stmt::Label(label),
            ]);
            stages.push(label);
        } else {
            inverted.push(stmt);
        }
    }
    let most_callers = linkages.values().map(|linkage| linkage.callers.len()).max();
    check_size(program, minds, stages.len().max(most_callers.unwrap_or(0)))?;
    if let Stmt::Dispatch(_, labels) = &mut inverted[0] {
        *labels = stages;
    }
    for id in merged {
        (program.functions[id].body, program.functions[id].parameters) = (None, Vec::new());
    }
    let [resume, start] = ["resume_mind", "start_mind"]
        .map(|name| program.function(name).expect("the prelude has it"));
    program.functions[resume].body = Some(inverted);
    program.functions[start].body = Some(starter(program, start));
    Ok(())
}

/// Appends a function's statements, with jumps in place of its returns and yielding calls.
fn splice(
    program: &mut Program,
    id: FunctionId,
    linkages: &mut FxHashMap<FunctionId, Linkage>,
    body: &mut Vec<Stmt>,
) {
    let Linkage { entry, exit, result, .. } = linkages[&id];
    body.push(Stmt::Label(entry));
    let mut last_result = None;
    for mut stmt in program.functions[id].statements().to_vec() {
        if let (Stmt::Set(_, value), Some(var)) = (&mut stmt, last_result.take())
            && value.kind == Kind::Result
        {
            *value = program.load(var);
        }
        match stmt {
            Stmt::Call(callee) if let Some(linkage) = linkages.get_mut(&callee) => {
                let back = program.label();
                let note_caller = Stmt::Set(Place::of(linkage.caller), byte(linkage.callers.len()));
                body.extend([note_caller, Stmt::Jump(linkage.entry), Stmt::Label(back)]);
                linkage.callers.push(back);
                last_result = linkage.result;
            }
            Stmt::Return(value) => {
                body.extend(result.zip(value).map(|(var, value)| Stmt::Set(Place::of(var), value)));
                body.push(Stmt::Jump(exit));
            }
            other => body.push(other),
        }
    }
    body.push(Stmt::Label(exit));
}

/// Finds a field for each local that must outlive a yield. An actor is in only one chain of
/// calls at a time, so different chains share them.
fn give_fields(
    program: &mut Program,
    merged: &[FunctionId],
    locals: &FxHashMap<FunctionId, Vec<VarId>>,
    kept: &BTreeSet<VarId>,
) -> FxHashMap<VarId, VarId> {
    let mut homes = FxHashMap::default();
    for (width, kind) in [(Width::Byte, "byte"), (Width::Word, "word"), (Width::Actor, "actor")] {
        let widths: Vec<_> = program.vars.iter().map(|var| var.width).collect();
        let needing = |id: FunctionId| {
            locals[&id].iter().filter(|&&var| kept.contains(&var) && widths[var] == width)
        };
        let starts = flow::overlay(program, merged, |id| needing(id).count());
        let mut fields = Vec::new();
        for &id in merged {
            for (index, &var) in (starts[id]..).zip(needing(id)) {
                while fields.len() <= index {
                    fields.push(program.add_var(
                        format!("actor_mind_{kind}_{}", fields.len()),
                        width,
                        Shape::Field(false),
                    ));
                }
                homes.insert(var, fields[index]);
            }
        }
    }
    homes
}

fn starter(program: &Program, start: FunctionId) -> Vec<Stmt> {
    let number = program.load(program.functions[start].parameters[0]);
    let fields = program.vars.iter().enumerate().filter(|(_, var)| var.shape == Shape::Field(true));
    let clears = fields.map(|(id, var)| Stmt::Set(Place::my(id), Expr::constant(var.width, 0)));
    clears.chain([Stmt::Set(Place::my(MIND_STAGE), number), Stmt::Return(None)]).collect()
}

fn check_size(
    program: &Program,
    minds: &[FunctionId],
    stages: usize,
) -> Result<(), Vec<Diagnostic>> {
    let fields = program.vars.iter().filter(|var| matches!(var.shape, Shape::Field(_)));
    let bytes: usize = fields.map(|var| if var.width == Width::Byte { 1 } else { 2 }).sum();
    let message = if stages > MAX_STAGES {
        format!(
            "the limit is {MAX_STAGES} places for minds to carry on from, and there are {stages}"
        )
    } else if bytes > MAX_ACTOR_BYTES {
        format!(
            "the limit is {MAX_ACTOR_BYTES} bytes of fields and of locals that outlive a `yield`, and there are {bytes}"
        )
    } else {
        return Ok(());
    };
    let mut error = Diagnostic::error(message);
    error.labels.extend(minds.last().map(|&mind| (program.functions[mind].span, String::new())));
    Err(vec![error])
}

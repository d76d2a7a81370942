//! What work on one function can depend on, as the key for a memo of that work.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::{Function, FunctionId, Program, Stmt, Var};

/// More than the functions of the largest game, for each way of compiling it.
pub const MOST_REMEMBERED: usize = 4000;

/// A function's body, with all that it names. The values in tables are no part of it, and most
/// edits to a game change only those.
pub struct Setting<'a>(pub &'a Program, pub FunctionId);

impl Hash for Setting<'_> {
    // Every field is named, so that a new one cannot be overlooked.
    fn hash<H: Hasher>(&self, key: &mut H) {
        let Self(program, id) = *self;
        let Program {
            actors,
            first_object,
            is_small,
            is_hurried,
            vars,
            functions,
            landmarks,
            origins: _,
            is_split: _,
            labels: _,
            mind_calls: _,
            own_minds: _,
        } = program;
        let body = functions[id].statements();
        (
            id,
            body,
            actors,
            first_object,
            is_small,
            is_hurried,
            vars.len(),
            functions.len(),
            landmarks,
        )
            .hash(key);
        let describe = |id: usize, key: &mut H| {
            let Var { width, shape, speed, is_packed, name: _, is_used: _, host: _, home: _ } =
                &vars[id];
            (width, discriminant(shape), *speed as u8, is_packed, program.length(id)).hash(key);
        };
        for id in [id].into_iter().chain(body.iter().filter_map(Stmt::callee)) {
            let Function {
                parameters,
                result,
                speed,
                body,
                name: _,
                span: _,
                is_seldom: _,
                is_tokens: _,
                is_used: _,
            } = &functions[id];
            (parameters, result, *speed as u8, body.is_some()).hash(key);
            parameters.iter().for_each(|&var| describe(var, key));
        }
        for stmt in body {
            program.speed_at(stmt.origin()).map(|speed| speed as u8).hash(key);
            stmt.writes().into_iter().for_each(|var| describe(var, key));
            stmt.expressions().for_each(|it| it.visit(&mut |place| describe(place.var, key)));
        }
    }
}

//! The interpreter has one accumulator, one index and no stack of values. This gives a local to each
//! part of an expression that would need more.

use super::functions;
use super::instructions::{is_operand, uses_index};
use crate::ir::{Expr, Operation, Place, Program, Stmt, Test};

struct Flattener<'a> {
    program: &'a mut Program,
    body: Vec<Stmt>,
}

pub fn flatten(program: &mut Program) {
    for id in Vec::from_iter(functions(program)) {
        let statements = program.functions[id].statements().to_vec();
        let mut flattener = Flattener { program, body: Vec::new() };
        statements.into_iter().for_each(|stmt| flattener.statement(stmt));
        program.functions[id].body = Some(flattener.body);
    }
}

impl Flattener<'_> {
    fn statement(&mut self, mut stmt: Stmt) {
        match &mut stmt {
            Stmt::Set(place, value) => {
                self.expression(value);
                if let Some(index) = &mut place.index {
                    self.expression(index);
                    if !is_operand(self.program, index) {
                        self.set_aside_before_index(value);
                    }
                }
            }
            Stmt::Branch(test, left, right, _) => {
                // A call's result is in the accumulator, which the right would take.
                if left.kind == Operation::Result && !is_operand(self.program, right) {
                    self.set_aside(left);
                }
                self.pair(left, right, matches!(test, Test::Equal | Test::NotEqual));
            }
            Stmt::Pass(value) | Stmt::Dispatch(value, _) | Stmt::Return(Some(value)) => {
                self.expression(value)
            }
            _ => {}
        }
        self.body.push(stmt);
    }

    /// The index is worked out first, and has to outlast that of the value.
    fn set_aside_before_index(&mut self, value: &mut Expr) {
        if value.kind == Operation::Result || uses_index(self.program, value) {
            self.set_aside(value);
        }
    }

    fn expression(&mut self, value: &mut Expr) {
        match &mut value.kind {
            Operation::Load(Place { index: Some(inner), .. }) | Operation::Unary(_, inner) => {
                self.expression(inner)
            }
            Operation::Binary(operator, left, right) => self.pair(left, right, operator.commutes()),
            _ => {}
        }
    }

    /// Leaves an operand on the right.
    fn pair(&mut self, left: &mut Expr, right: &mut Expr, commutes: bool) {
        self.expression(left);
        self.expression(right);
        if commutes && !is_operand(self.program, right) {
            std::mem::swap(left, right);
        }
        if !is_operand(self.program, right) {
            self.set_aside(right);
        }
    }

    fn set_aside(&mut self, value: &mut Expr) {
        let local = self.program.used_temporary(value.width);
        let load = Expr { origin: value.origin, ..self.program.load(local) };
        self.body.push(Stmt::Set(Place::of(local), std::mem::replace(value, load)));
    }
}

//! Conditions, which become jumps.

use super::types::{Type, Value};
use super::{Checked, Checker};
use crate::ast::{self, ExprKind, Operator};
use crate::ir::{Binary, Expr, Label, Stmt, Test, Width};

impl Checker {
    /// Jumps to `target` if the condition is `when`.
    pub fn branch(&mut self, condition: &ast::Expr, when: bool, target: Label) -> Checked<()> {
        match &condition.kind {
            ExprKind::Not(inner) => self.branch(inner, !when, target)?,
            ExprKind::Binary(operator @ (Operator::Both | Operator::Either), sides) => {
                let decisive = *operator == Operator::Either;
                let past = self.program.label();
                self.branch(&sides[0], decisive, if decisive == when { target } else { past })?;
                self.branch(&sides[1], when, target)?;
                self.emit(Stmt::Label(past));
            }
            ExprKind::If(parts) => {
                let [otherwise, past] = [(); 2].map(|()| self.program.label());
                self.branch(&parts[0], false, otherwise)?;
                self.branch(&parts[1], when, target)?;
                self.code.extend([Stmt::Jump(past), Stmt::Label(otherwise)]);
                self.branch(&parts[2], when, target)?;
                self.emit(Stmt::Label(past));
            }
            ExprKind::Binary(operator, sides) if operator.is_test() => {
                let is_ordering = !matches!(operator, Operator::Equal | Operator::NotEqual);
                let mut read = |side: &ast::Expr| match self.value(side)? {
                    value @ Value { ty: Type::Enum(_), .. } => Ok(value),
                    value if is_ordering => self.require_number(value, side.span),
                    value => Ok(value),
                };
                let (left, right) = (read(&sides[0])?, read(&sides[1])?);
                let (left, right) = self.unify(left, right, condition.span)?;
                self.compare(*operator, left, right, when, target);
            }
            _ => {
                let value = self.typed(condition, Type::Bool)?;
                self.test(
                    if when { Test::NotEqual } else { Test::Equal },
                    value,
                    Expr::constant(Width::Byte, 0),
                    target,
                );
            }
        }
        Ok(())
    }

    /// The two values have one type.
    pub fn compare(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        when: bool,
        target: Label,
    ) {
        let is_signed = left.ty.is_signed();
        let (test, mut left, mut right) = match operator {
            Operator::Equal => (Test::Equal, left.expr, right.expr),
            Operator::NotEqual => (Test::NotEqual, left.expr, right.expr),
            Operator::Less => (Test::Below, left.expr, right.expr),
            Operator::GreaterOrEqual => (Test::NotBelow, left.expr, right.expr),
            Operator::Greater => (Test::Below, right.expr, left.expr),
            _ => (Test::NotBelow, right.expr, left.expr),
        };
        let mut test = if when { test } else { test.opposite() };
        if is_signed && matches!(test, Test::Below | Test::NotBelow) {
            let sign = Expr::constant(left.width, left.width.mask() / 2 + 1);
            if right.value() == Some(0) {
                (test, right) = (test.opposite(), sign);
            } else {
                // Flipping the sign bits puts signed numbers in unsigned order.
                (left, right) =
                    (left.binary(Binary::Xor, sign.clone()), right.binary(Binary::Xor, sign));
            }
        }
        self.test(test, left, right, target);
    }

    fn test(&mut self, test: Test, left: Expr, right: Expr, target: Label) {
        self.code.extend(Stmt::branch(test, left, right, target));
    }

    /// A condition as a value.
    pub fn truth(&mut self, condition: &ast::Expr) -> Checked<Value> {
        let (start, end) = (self.code.len(), self.program.label());
        let var = self.store(Value::constant(Type::Bool, 0).expr);
        self.branch(condition, false, end)?;
        // Constants need to be able to use `<`, `&&` and the rest.
        let tests = &self.code[start + 1..];
        if tests.iter().all(|stmt| matches!(stmt, Stmt::Jump(_) | Stmt::Label(_))) {
            let mut body = self.code.split_off(start);
            body.extend([Stmt::Return(None), Stmt::Label(end)]);
            return Ok(Value::constant(
                Type::Bool,
                (!crate::flow::reachable(&body)[body.len()]).into(),
            ));
        }
        self.set(var, Value::constant(Type::Bool, 1).expr);
        self.emit(Stmt::Label(end));
        Ok(Value { ty: Type::Bool, expr: self.program.load(var) })
    }
}

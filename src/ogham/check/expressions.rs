//! Expressions. Their calls and choices are emitted as statements, and a pure tree is left.

use super::types::{Type, Value};
use super::{Checked, Checker, Meaning, error};
use crate::diagnostic::{Diagnostic, Span};
use crate::ogham::Layer;
use crate::ogham::ast::{self, ExprKind, Name, Operator};
use crate::ogham::ir::{
    Binary, Expr, FunctionId, Kind, Origin, Place, Shape, Stmt, Unary, VarId, Width,
};

impl Checker {
    pub fn typed(&mut self, expression: &ast::Expr, ty: Type) -> Checked<Expr> {
        let value = self.value(expression)?;
        self.coerce(value, ty, expression.span)
    }

    pub fn number(&mut self, expression: &ast::Expr) -> Checked<Value> {
        let value = self.value(expression)?;
        self.require_number(value, expression.span)
    }

    pub fn value(&mut self, expression: &ast::Expr) -> Checked<Value> {
        let span = expression.span;
        match &expression.kind {
            ExprKind::Number(value) => Ok(Value::number(*value)),
            ExprKind::Bool(value) => Ok(Value::constant(Type::Bool, (*value).into())),
            ExprKind::Name(name) if let Some(Meaning::Const(value)) = self.lookup(&name.text) => {
                Ok(value)
            }
            ExprKind::Member(owner, member) if let Some(id) = self.enum_named(owner) => {
                self.member(id, member)
            }
            ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(..) => {
                let (place, ty, _) = self.place(expression)?;
                Ok(
                    match (
                        &self.program.vars[place.var].shape,
                        place.index.as_ref().and_then(|index| index.value()),
                    ) {
                        (Shape::Table(values), Some(index)) => {
                            Value::constant(ty, values[usize::from(index)].into())
                        }
                        _ => Value { ty, expr: Expr::load(ty.width(), place) },
                    },
                )
            }
            ExprKind::Call(name, arguments) => match self.call(name, arguments, span)? {
                Some(value) => Ok(value),
                None => error(span, format!("`{}` gives no value", name.text)),
            },
            ExprKind::Negate(inner) => {
                let value = self.number(inner)?;
                if matches!(value.ty, Type::U8 | Type::U16) {
                    return error(
                        span,
                        format!(
                            "{} cannot be negative: convert it with `as`",
                            self.describe(value.ty)
                        ),
                    );
                }
                self.arithmetic(Operator::Subtract, Value::number(0), value, span)
            }
            ExprKind::Not(inner) => {
                let Value { ty, expr } = self.value(inner)?;
                let bits = match ty {
                    Type::Bool => 1,
                    Type::U8 | Type::I8 | Type::U16 | Type::I16 => 0xFFFF,
                    _ => {
                        return error(
                            span,
                            format!(
                                "`!` needs a `bool` or a typed number, not {}",
                                self.describe(ty)
                            ),
                        );
                    }
                };
                Ok(Value { ty, expr: expr.binary(Binary::Xor, Expr::constant(ty.width(), bits)) })
            }
            ExprKind::Cast(inner, ty) => {
                let (value, ty) = (self.value(inner)?, self.named_type(ty)?);
                let is_trusted_enum = matches!(ty, Type::Enum(_)) && self.layer == Layer::Engine;
                if value.ty == Type::Actor || !(ty.range().is_some() || is_trusted_enum) {
                    return error(
                        span,
                        format!(
                            "{} cannot be converted to {}",
                            self.describe(value.ty),
                            self.describe(ty)
                        ),
                    );
                }
                Ok(value.cast(ty))
            }
            ExprKind::Binary(operator, _) if operator.is_test() => self.truth(expression),
            ExprKind::Binary(operator, sides) => {
                let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
                self.arithmetic(*operator, left, right, span)
            }
            ExprKind::If(parts) => self.either(parts, span),
        }
    }

    fn enum_named(&self, expression: &ast::Expr) -> Option<usize> {
        match &expression.kind {
            ExprKind::Name(name) if let Some(Meaning::Enum(id)) = self.lookup(&name.text) => {
                Some(id)
            }
            _ => None,
        }
    }

    fn member(&self, id: usize, member: &Name) -> Checked<Value> {
        let (name, members) = &self.enums[id];
        let number = members.iter().position(|known| *known == member.text).ok_or_else(|| {
            let error = Diagnostic::error(format!("`{name}` has no member `{}`", member.text));
            error.at(member.span, "").suggest(&member.text, members.iter().map(String::as_str))
        })?;
        Ok(Value::constant(Type::Enum(id), number as i64))
    }

    /// Where a value is kept, its type, and whether it may be changed.
    pub fn place(&mut self, expression: &ast::Expr) -> Checked<(Place, Type, bool)> {
        let (meaning, index) = match &expression.kind {
            ExprKind::Name(name) => (self.resolve("", name, "variable or constant")?, None),
            ExprKind::Member(actor, name) => {
                (self.resolve(".", name, "field")?, Some(self.typed(actor, Type::Actor)?))
            }
            ExprKind::Index(name, index) => {
                let Meaning::Array { var, ty, is_mutable } = self.resolve("", name, "array")?
                else {
                    return error(name.span, format!("`{}` is not an array", name.text));
                };
                return Ok((Place::indexed(var, self.index(var, index)?), ty, is_mutable));
            }
            _ => (Meaning::Broken, None),
        };
        match meaning {
            Meaning::Var { var, ty, is_mutable } => {
                Ok((Place { var, index: index.map(Box::new) }, ty, is_mutable))
            }
            Meaning::Array { .. } => error(expression.span, "an array needs an index, in [ ]"),
            Meaning::Function { .. } => error(expression.span, "a function is called with ( )"),
            _ => error(expression.span, "this is not a variable"),
        }
    }

    fn index(&mut self, array: VarId, index: &ast::Expr) -> Checked<Expr> {
        let last = self.program.length(array) as i64 - 1;
        let value = self.number(index)?;
        let ty = if value.ty == Type::U8 { Type::U8 } else { Type::U16 };
        let mut value = Value { expr: self.coerce(value, ty, index.span)?, ty };
        match value.expr.value() {
            Some(constant) if i64::from(constant) > last => {
                return error(index.span, format!("the index must be 0 to {last}, not {constant}"));
            }
            // Otherwise a mind could write anywhere, and so change an object's state.
            None if self.layer != Layer::Engine => {
                value = self.extreme(Operator::Less, value, Value::number(last), index.span)?
            }
            _ => {}
        }
        Ok(if last < 256 { value.cast(Type::U8).expr } else { value.expr })
    }

    fn either(
        &mut self,
        [condition, then, otherwise]: &[ast::Expr; 3],
        span: Span,
    ) -> Checked<Value> {
        let (second, end) = (self.program.label(), self.program.label());
        self.branch(condition, false, second)?;
        let (then, join) = (self.value(then)?, self.code.len());
        let otherwise = self.value(otherwise)?;
        let (then, otherwise) = self.unify(then, otherwise, span)?;
        let var = self.store(otherwise.expr);
        self.code.splice(
            join..join,
            [Stmt::Set(Place::of(var), then.expr), Stmt::Jump(end), Stmt::Label(second)],
        );
        self.emit(Stmt::Label(end));
        Ok(Value { ty: then.ty, expr: self.program.load(var) })
    }

    pub fn call(
        &mut self,
        name: &Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Option<Value>> {
        if self.lookup(&name.text).is_none()
            && let Some(value) = self.built_in(&name.text, arguments, span)?
        {
            return Ok(Some(value));
        }
        let found = self.resolve("", name, "function");
        let mind = || self.lookup(&format!(":{}", name.text.to_lowercase()));
        let Meaning::Function { id, parameters, result } =
            found.or_else(|error| mind().ok_or(error))?
        else {
            return error(name.span, format!("`{}` is not a function", name.text));
        };
        if parameters.len() != arguments.len() {
            return wrong_count(&name.text, parameters.len(), arguments.len(), span);
        }
        let values = arguments
            .iter()
            .zip(parameters)
            .map(|(argument, ty)| self.typed(argument, ty))
            .collect::<Checked<_>>()?;
        Ok(self.emit_call(id, values, result))
    }

    pub fn emit_call(
        &mut self,
        id: FunctionId,
        arguments: Vec<Expr>,
        result: Option<Type>,
    ) -> Option<Value> {
        for (parameter, argument) in
            self.program.functions[id].parameters.clone().into_iter().zip(arguments)
        {
            self.set(parameter, argument);
        }
        self.emit(Stmt::Call(id, Origin::default()));
        let ty = result?;
        let var = self.store(Expr::new(ty.width(), Kind::Result));
        Some(Value { ty, expr: self.program.load(var) })
    }

    fn built_in(
        &mut self,
        name: &str,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Option<Value>> {
        let (ty, expr) = match (name, arguments) {
            ("lo" | "hi", [whole]) => {
                let half = if name == "lo" { Unary::Low } else { Unary::High };
                (Type::U8, self.number(whole)?.cast(Type::U16).expr.unary(half))
            }
            ("word", [high, low]) => (
                Type::U16,
                self.typed(high, Type::U8)?.binary(Binary::Join, self.typed(low, Type::U8)?),
            ),
            ("actor", [number]) if self.layer == Layer::Engine => {
                (Type::Actor, self.typed(number, Type::U8)?.unary(Unary::ActorAt))
            }
            ("abs", [value]) => return self.number(value).map(|value| Some(self.magnitude(value))),
            ("min" | "max", [left, right]) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                return self
                    .extreme(
                        if name == "min" { Operator::Less } else { Operator::Greater },
                        left,
                        right,
                        span,
                    )
                    .map(Some);
            }
            ("len", [array]) => {
                if let ExprKind::Name(name) = &array.kind
                    && let Meaning::Array { var, .. } = self.resolve("", name, "array")?
                {
                    return Ok(Some(Value::number(self.program.length(var) as i64)));
                }
                return error(array.span, "expected the name of an array");
            }
            ("lo" | "hi" | "abs" | "len", _) => return wrong_count(name, 1, arguments.len(), span),
            ("word" | "min" | "max", _) => return wrong_count(name, 2, arguments.len(), span),
            _ => return Ok(None),
        };
        Ok(Some(Value { ty, expr }))
    }

    /// The answer is unsigned, so that every value has one.
    fn magnitude(&mut self, value: Value) -> Value {
        match value.ty {
            Type::Number(number) => Value::number(number.abs()),
            signed @ (Type::I8 | Type::I16) => {
                let (var, end) = (self.store(value.expr), self.program.label());
                let (expr, zero) = (self.program.load(var), Value::constant(signed, 0));
                self.compare(
                    Operator::Less,
                    Value { ty: signed, expr: expr.clone() },
                    zero.clone(),
                    false,
                    end,
                );
                self.set(var, zero.expr.binary(Binary::Subtract, expr.clone()));
                self.emit(Stmt::Label(end));
                Value { ty: if expr.width == Width::Byte { Type::U8 } else { Type::U16 }, expr }
            }
            _ => value,
        }
    }

    /// The lesser of two values, or the greater.
    fn extreme(&mut self, wins: Operator, left: Value, right: Value, span: Span) -> Checked<Value> {
        if let (Type::Number(left), Type::Number(right)) = (left.ty, right.ty) {
            return Ok(Value::number(if wins == Operator::Less {
                left.min(right)
            } else {
                left.max(right)
            }));
        }
        let (left, right) = self.unify(left, right, span)?;
        let right = self.settle(right);
        let (var, end) = (self.store(left.expr), self.program.label());
        let best = Value { ty: left.ty, expr: self.program.load(var) };
        self.compare(wins, best.clone(), right.clone(), true, end);
        self.set(var, right.expr);
        self.emit(Stmt::Label(end));
        Ok(best)
    }
}

fn wrong_count<T>(name: &str, wanted: usize, given: usize, span: Span) -> Checked<T> {
    error(
        span,
        format!(
            "`{name}` takes {wanted} argument{}, not {given}",
            if wanted == 1 { "" } else { "s" }
        ),
    )
}

//! Statements.

use romancer_base::Span;
use rustc_hash::FxHashSet;

use super::types::{Type, Value};
use super::{Checked, Checker, Loop, Meaning, error};
use crate::ast::{self, Block, ExprKind, Name, Operator, Statement};
use crate::ir::{Binary, Expr, Label, ME, Origin, Place, Source, Stmt, Test, Unary, Width};
use crate::options::Layer;

impl Checker {
    /// Says whether it was free of errors.
    pub fn block(&mut self, block: &Block) -> bool {
        let (scope, armed) = (self.locals.len(), self.armed.len());
        let mut is_sound = true;
        for statement in block {
            if self.has_given_up {
                break;
            }
            let (start, outcome) = (self.code.len(), self.statement(statement));
            if self.report(outcome).is_none() {
                // What it left may jump to labels that it never placed.
                self.code.truncate(start);
                is_sound = false;
                if let Statement::Let { name, .. } = statement {
                    self.locals.push((name.text.clone(), Meaning::Broken));
                }
            }
            let origin = Origin(Some(self.program.origins.len() as u32));
            self.program.origins.push(Source { span: statement.span(), author: self.function });
            self.code[start..].iter_mut().for_each(|stmt| stmt.attribute(origin));
            self.check_limits(statement.span());
        }
        self.disarm(armed);
        self.armed.truncate(armed);
        self.locals.truncate(scope);
        is_sound
    }

    fn statement(&mut self, statement: &Statement) -> Checked<()> {
        match statement {
            Statement::Let { name, is_mutable, ty, value } => {
                let (span, value) = (value.span, self.value(value)?);
                let ty = match ty {
                    Some(ty) => self.named_type(ty)?,
                    None => self.common_type(value.ty, value.ty, span)?,
                };
                let var = self.store(self.coerce(value, ty, span)?);
                self.locals
                    .push((name.text.clone(), Meaning::Var { var, ty, is_mutable: *is_mutable }));
            }
            Statement::Assign(target, operator, value) => self.assign(target, *operator, value)?,
            Statement::Expr(ast::Expr { kind: ExprKind::Call(name, arguments), span }) => {
                _ = self.call(name, arguments, *span)?
            }
            Statement::Expr(ast::Expr { kind: ExprKind::Name(name), span })
                if name.text == "restart" =>
            {
                self.restart(*span)?
            }
            Statement::When(condition, handler) => self.when(condition, handler),
            Statement::Expr(other) => return error(other.span, "this value is not used"),
            Statement::If(condition, then, otherwise) => {
                let (skip, end) = (self.program.label(), self.program.label());
                self.branch_or_report(condition, false, skip);
                self.block(then);
                self.code.extend([Stmt::Jump(end), Stmt::Label(skip)]);
                self.block(otherwise);
                self.emit(Stmt::Label(end));
            }
            Statement::While(span, condition, body) => {
                self.while_loop(*span, condition.as_ref(), body)
            }
            Statement::For { name, over_actors, from, to, body } => {
                let (first, end) = (self.number(from)?, self.number(to)?);
                let range = self.unify(first, end, to.span)?;
                if *over_actors {
                    self.actor_loop(name, range, body)?;
                } else {
                    self.counting_loop(name, range, body);
                }
            }
            Statement::Match(subject, arms) => self.choose(subject, arms)?,
            Statement::Break(span) | Statement::Continue(span) => {
                let Some(&Loop { next, exit, armed }) = self.loops.last() else {
                    return error(*span, "this is not inside a loop");
                };
                self.disarm(armed);
                let is_break = matches!(statement, Statement::Break(_));
                self.emit(Stmt::Jump(if is_break { exit } else { next }));
            }
            Statement::Return(
                _,
                Some(test @ ast::Expr { kind: ExprKind::Binary(operator, _), .. }),
            ) if self.result == Some(Type::Bool) && operator.is_test() => {
                let fails = self.program.label();
                self.branch(test, false, fails)?;
                let answer = |value| Stmt::Return(Some(Value::constant(Type::Bool, value).expr));
                self.code.extend([answer(1), Stmt::Label(fails), answer(0)]);
            }
            Statement::Return(_, Some(ast::Expr { kind: ExprKind::If(parts), .. }))
                if let Some(ty) = self.result =>
            {
                let second = self.program.label();
                self.branch(&parts[0], false, second)?;
                let then = self.typed(&parts[1], ty)?;
                self.code.extend([Stmt::Return(Some(then)), Stmt::Label(second)]);
                let otherwise = self.typed(&parts[2], ty)?;
                self.emit(Stmt::Return(Some(otherwise)));
            }
            Statement::Return(span, value) => {
                let value = match (value, self.result) {
                    (None, None) => None,
                    (Some(value), Some(ty)) => Some(self.typed(value, ty)?),
                    (Some(value), None) => {
                        return error(value.span, "nothing is returned from here");
                    }
                    (None, Some(ty)) => {
                        return error(*span, format!("this must return {}", self.describe(ty)));
                    }
                };
                self.emit(Stmt::Return(value));
            }
            Statement::Yield(_) => self.emit(Stmt::Yield(Origin::default())),
        }
        Ok(())
    }

    /// Reports a bad condition here, so that the blocks that go with it are still checked.
    pub fn branch_or_report(&mut self, condition: &ast::Expr, when: bool, target: Label) {
        let (start, outcome) = (self.code.len(), self.branch(condition, when, target));
        if self.report(outcome).is_none() {
            self.code.truncate(start);
        }
    }

    fn assign(
        &mut self,
        target: &ast::Expr,
        operator: Option<Operator>,
        source: &ast::Expr,
    ) -> Checked<()> {
        let (place, ty, is_mutable) = self.place(target)?;
        if !is_mutable {
            return error(
                target.span,
                "this cannot be changed: only a `var`, a parameter or a `field` of your own can",
            );
        }
        let mut value = self.value(source)?;
        if let Some(operator) = operator {
            let old = Value { ty, expr: Expr::load(ty.width(), place.clone()) };
            value = self.arithmetic(operator, old, value, source.span)?;
        }
        let value = self.coerce(value, ty, source.span)?;
        self.emit(Stmt::Set(place, value));
        Ok(())
    }

    /// Places the loop's top and the label for `continue`, and gives the top.
    fn loop_body(&mut self, body: &Block, exit: Label) -> Label {
        let (top, next) = (self.program.label(), self.program.label());
        self.emit(Stmt::Label(top));
        self.loops.push(Loop { next, exit, armed: self.armed.len() });
        self.block(body);
        self.loops.pop();
        self.emit(Stmt::Label(next));
        top
    }

    fn while_loop(&mut self, span: Span, condition: Option<&ast::Expr>, body: &Block) {
        let (test, exit) = (self.program.label(), self.program.label());
        let (start, faults) = (self.code.len(), self.errors.len());
        self.emit(Stmt::Label(test));
        if let Some(condition) = condition {
            self.branch_or_report(condition, false, exit);
        }
        self.loop_body(body, exit);
        let inside = &self.code[start..];
        let can_leave = inside.iter().any(|stmt| {
            matches!(stmt, Stmt::Yield(_) | Stmt::Return(_)) || stmt.targets().contains(&exit)
        });
        if !can_leave && self.layer != Layer::Engine && faults == self.errors.len() {
            self.endless_loops.push((span, self.owner.clone(), self.callees_since(start)));
        }
        self.code.extend([Stmt::Jump(test), Stmt::Label(exit)]);
    }

    fn counting_loop(&mut self, name: &Name, range: (Value, Value), body: &Block) {
        // A byte can do the counting, if that is enough.
        let fits = |it: &Value| {
            it.expr.extended_byte().is_some() || it.expr.value().is_some_and(|it| it < 256)
        };
        let (seen_as, exit) = (range.0.ty, self.program.label());
        let is_narrowed = seen_as.width() == Width::Word && fits(&range.0) && fits(&range.1);
        let ty = if is_narrowed { Type::U8 } else { seen_as };
        let (first, mut end) = (range.0.cast(ty), range.1.cast(ty));
        if end.expr.value().is_none() {
            let copy = self.store(end.expr);
            end.expr = self.program.load(copy);
        }
        let var = self.store(first.expr.clone());
        let counter = self.program.load(var);
        let first =
            if first.expr.value().is_some() { first } else { Value { ty, expr: counter.clone() } };
        let is_once =
            end.expr.clone().binary(Binary::Subtract, first.expr.clone()).value() == Some(1);
        self.compare(Operator::Less, first, end.clone(), false, exit);
        let seen = if is_narrowed { self.program.temporary(Width::Word) } else { var };
        self.locals
            .push((name.text.clone(), Meaning::Var { var: seen, ty: seen_as, is_mutable: false }));
        let start = self.code.len();
        let top = self.loop_body(body, exit);
        self.locals.pop();
        let number = |value| Expr::constant(ty.width(), value);
        // Counting down is quicker, if nothing would see it.
        let (step, last) = if self.code[start..].iter().any(|stmt| stmt.reads().contains(&seen)) {
            let widen = Stmt::Set(Place::of(seen), counter.clone().unary(Unary::ZeroExtend));
            self.code.splice(start + 1..start + 1, is_narrowed.then_some(widen));
            (Binary::Add, end.expr)
        } else {
            let count = end.expr.binary(Binary::Subtract, counter.clone());
            self.code.insert(start, Stmt::Set(Place::of(var), count));
            (Binary::Subtract, number(0))
        };
        self.set(var, counter.clone().binary(step, number(1)));
        self.code.extend((!is_once).then_some(Stmt::Branch(Test::NotEqual, counter, last, top)));
        self.code.push(Stmt::Label(exit));
    }

    /// Counts down beside the actor, as comparing actors is slow on the Z80.
    fn actor_loop(
        &mut self,
        name: &Name,
        (first, end): (Value, Value),
        body: &Block,
    ) -> Checked<()> {
        if self.layer != Layer::Engine || first.ty != Type::U8 {
            return error(
                name.span,
                "only the engine can go through the actors, by their `u8` numbers",
            );
        }
        let (first, end, exit) = (self.settle(first), self.settle(end), self.program.label());
        self.compare(Operator::Less, first.clone(), end.clone(), false, exit);
        let count = end.expr.binary(Binary::Subtract, first.expr.clone());
        let (is_once, left) = (count.value() == Some(1), self.store(count));
        let var = if name.text == "me" { ME } else { self.program.temporary(Type::Actor.width()) };
        // No loop goes on from the other actors to the objects.
        let is_of_objects = first.expr.value().unwrap_or(0) >= self.program.first_object.into();
        let next = if is_of_objects { Unary::NextActor } else { Unary::NextShortActor };
        self.set(var, first.expr.unary(Unary::ActorAt));
        self.locals
            .push((name.text.clone(), Meaning::Var { var, ty: Type::Actor, is_mutable: false }));
        let top = self.loop_body(body, exit);
        self.locals.pop();
        let byte = |value| Value::constant(Type::U8, value).expr;
        self.set(var, self.program.load(var).unary(next));
        if !is_once {
            self.set(left, self.program.load(left).binary(Binary::Subtract, byte(1)));
            self.emit(Stmt::Branch(Test::NotEqual, self.program.load(left), byte(0), top));
        }
        self.emit(Stmt::Label(exit));
        Ok(())
    }

    fn choose(&mut self, subject: &ast::Expr, arms: &[(Vec<ast::Expr>, Block)]) -> Checked<()> {
        let value = self.value(subject)?;
        let ty = self.common_type(value.ty, value.ty, subject.span)?;
        let value = self.settle(value.cast(ty));
        let labels: Vec<_> = arms.iter().map(|_| self.program.label()).collect();
        let (end, mut seen) = (self.program.label(), FxHashSet::default());
        for ((patterns, _), &label) in arms.iter().zip(&labels) {
            for pattern in patterns {
                let constant = self.constant(pattern, Some(ty))?;
                if !seen.insert(constant.expr.value()) {
                    return error(pattern.span, "this value already has an arm");
                }
                self.compare(Operator::Equal, value.clone(), constant, true, label);
            }
        }
        let is_covered = matches!(ty, Type::Enum(id) if self.enums[id].1.len() == seen.len());
        let default = arms.iter().position(|(patterns, _)| patterns.is_empty());
        self.emit(Stmt::Jump(
            default
                .map(|arm| labels[arm])
                .or(labels.last().copied().filter(|_| is_covered))
                .unwrap_or(end),
        ));
        for ((_, body), label) in arms.iter().zip(labels) {
            self.emit(Stmt::Label(label));
            self.block(body);
            self.emit(Stmt::Jump(end));
        }
        self.emit(Stmt::Label(end));
        Ok(())
    }
}

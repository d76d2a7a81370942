//! Finds which values each variable can ever have, and drops the code for those that it cannot.
//!
//! The engine is written for every game, but is compiled with the tables of one. If no spell in them
//! heals, the test for healing goes, and so does whatever only that led to.

use std::ops::Deref;

use rustc_hash::FxHashSet;

use crate::flow;
use crate::ir::{Expr, FunctionId, Label, Operation, Program, Shape, Stmt, Test};

/// More values than this are not told apart.
const MOST_VALUES: usize = 12;
/// Nor are those of something that has gained values so many times, as it is probably counting.
const MOST_GAINS: u8 = 6;
/// A program that has not settled after so many passes is left as it is.
const MOST_PASSES: usize = 60;

/// Absent if it could be anything.
type Values = Option<Few>;

/// In order. One is made for every part of every expression, so it keeps off the heap.
#[derive(Clone, Copy, Default)]
struct Few {
    values: [u16; MOST_VALUES],
    count: usize,
}

impl Few {
    fn only(value: u16) -> Self {
        Self { values: [value; _], count: 1 }
    }
}

impl Deref for Few {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        &self.values[..self.count]
    }
}

fn few(values: impl IntoIterator<Item = u16>) -> Values {
    let mut few = Few::default();
    for value in values {
        if let Err(at) = few.binary_search(&value) {
            let later = few.values.get_mut(at..=few.count)?;
            later.rotate_right(1);
            (later[0], few.count) = (value, few.count + 1);
        }
    }
    Some(few)
}

#[derive(Clone)]
struct Holder {
    values: Values,
    gains: u8,
}

struct Analysis<'a> {
    program: &'a Program,
    /// Each variable, and then each function's result.
    holders: Vec<Holder>,
    is_called: Vec<bool>,
    is_landed_on: FxHashSet<Label>,
    has_changed: bool,
}

impl Analysis<'_> {
    fn gain(&mut self, holder: usize, more: Values) {
        let Holder { values, gains } = &mut self.holders[holder];
        let Some(old) = values else { return };
        if !more.as_ref().is_some_and(|more| more.iter().all(|it| old.contains(it))) {
            *gains += 1;
            let more = more.filter(|_| *gains <= MOST_GAINS);
            *values = more.and_then(|more| few(old.iter().chain(&*more).copied()));
            self.has_changed = true;
        }
    }

    /// `called` is the function whose result is at hand.
    fn values(&self, expression: &Expr, called: Option<FunctionId>) -> Values {
        let mask = expression.width.mask();
        match &expression.kind {
            Operation::Const(value) => Some(Few::only(*value)),
            Operation::Result => self.holders[self.program.vars.len() + called?].values,
            Operation::Load(place) => {
                if let Shape::Table(table) = &self.program.vars[place.var].shape
                    && let Some(indexes) = self.values(place.index.as_ref()?, called)
                {
                    return few(indexes
                        .iter()
                        .filter_map(|&it| table.get(usize::from(it)).copied()));
                }
                self.holders[place.var].values
            }
            Operation::Unary(operator, inner) => few(self
                .values(inner, called)?
                .iter()
                .map(|&it| operator.apply(it, inner.width) & mask)),
            Operation::Binary(operator, left, right) => {
                let (left, right) = (self.values(left, called)?, self.values(right, called)?);
                few(left
                    .iter()
                    .flat_map(|&a| right.iter().map(move |&b| operator.apply(a, b) & mask)))
            }
        }
    }

    /// Whether a test can fail, and whether it can hold.
    fn outcomes(&self, test: Test, left: &Expr, right: &Expr) -> [bool; 2] {
        let Some(left) = self.values(left, None) else { return [true; 2] };
        let Some(right) = self.values(right, None) else { return [true; 2] };
        [false, true]
            .map(|way| left.iter().any(|&a| right.iter().any(|&b| test.holds(a, b) == way)))
    }

    fn walk(&mut self, id: FunctionId) {
        let (mut is_reached, mut called) = (true, None);
        for stmt in self.program.functions[id].statements() {
            if let Stmt::Label(label) = stmt {
                is_reached |= self.is_landed_on.contains(label);
            }
            if !is_reached {
                continue;
            }
            let mut ways = [stmt.falls_through(), true];
            match stmt {
                Stmt::Set(place, value) if self.holders[place.var].values.is_some() => {
                    self.gain(place.var, self.values(value, called))
                }
                Stmt::Return(Some(value)) => {
                    self.gain(self.program.vars.len() + id, self.values(value, called))
                }
                Stmt::Call(callee, _) => {
                    self.has_changed |= !std::mem::replace(&mut self.is_called[*callee], true)
                }
                Stmt::Branch(test, left, right, _) => ways = self.outcomes(*test, left, right),
                _ => {}
            }
            for &label in stmt.targets().iter().filter(|_| ways[1]) {
                self.has_changed |= self.is_landed_on.insert(label);
            }
            (is_reached, called) = (ways[0], stmt.callee());
        }
    }

    fn simplified(&self, stmt: &Stmt) -> Option<Stmt> {
        if let Stmt::Branch(test, left, right, label) = stmt {
            match self.outcomes(*test, left, right) {
                [true, false] => return None,
                [false, true] => return Some(Stmt::Jump(*label)),
                _ => {}
            }
        }
        stmt.rebuilt(&|load| match self.values(&load, None).as_deref() {
            Some(&[only]) => Expr::constant(load.width, only),
            _ => load,
        })
    }
}

pub fn drop_the_impossible(program: &mut Program, main: Option<FunctionId>) {
    let vars = program.vars.iter().map(|var| match &var.shape {
        Shape::Table(values) => few(values.iter().copied()),
        Shape::Local => Some(Few::default()),
        // Assembly and the studio can reach these.
        Shape::Global | Shape::Array(_) => None,
        Shape::Field(_) => Some(Few::only(0)),
    });
    let results =
        program.functions.iter().map(|function| function.body.as_ref().map(|_| Few::default()));
    let mut analysis = Analysis {
        program,
        holders: vars.chain(results).map(|values| Holder { values, gains: 0 }).collect(),
        is_called: (0..program.functions.len()).map(|id| Some(id) == main).collect(),
        is_landed_on: FxHashSet::default(),
        has_changed: true,
    };
    let mut order = flow::callers_first(program, main).unwrap_or_default();
    for _ in 0..MOST_PASSES {
        analysis.has_changed = false;
        for &id in &order {
            if analysis.is_called[id] {
                analysis.walk(id);
            }
        }
        // Arguments go one way, and results the other.
        order.reverse();
        if !analysis.has_changed {
            let simplified = |id: FunctionId| {
                let body =
                    program.functions[id].body.as_ref().filter(|_| analysis.is_called[id])?;
                Some((id, body.iter().filter_map(|stmt| analysis.simplified(stmt)).collect()))
            };
            let bodies: Vec<_> = order.into_iter().filter_map(simplified).collect();
            return bodies
                .into_iter()
                .for_each(|(id, body)| program.functions[id].body = Some(body));
        }
    }
}

//! The one intermediate form: flat statements over pure, unsigned expression trees.
//!
//! Every variable has a fixed home. A caller sets its callee's parameters and then calls.

mod code;
mod setting;
mod walk;

use romancer_base::Span;

pub(crate) use code::{Binary, Expr, Label, Operation, Origin, Place, Stmt, Test, Unary, Watch};
pub(crate) use setting::{MOST_REMEMBERED, Setting};

pub type VarId = usize;
pub type FunctionId = usize;

/// The prelude declares these first.
pub const ME: VarId = 0;
pub(crate) const MIND_STAGE: VarId = 1;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Its code and tables have a bank apart from the assembly that it calls.
    pub(crate) is_split: bool,
    /// Bytes matter more than time.
    pub(crate) is_small: bool,
    /// They do so only in cold code, though it is small.
    pub(crate) is_hurried: bool,
    pub actors: u8,
    /// The engine's `FIRST_OBJECT`. Actors before it have no `cold field`.
    pub(crate) first_object: u8,
    pub vars: Vec<Var>,
    pub functions: Vec<Function>,
    pub(crate) labels: usize,
    /// See [`Options::landmarks`](crate::Options::landmarks).
    pub(crate) landmarks: Vec<FunctionId>,
    /// For each mind that was asked for, the engine's functions that it calls from outside.
    pub mind_calls: Vec<Vec<FunctionId>>,
    /// For each, whether it is the game's own, even if it has a stock mind's name.
    pub own_minds: Vec<bool>,
    /// One for each [`Origin`].
    pub(crate) origins: Vec<Source>,
}

/// Where a statement is, and the function that it was written in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub span: Span,
    pub author: FunctionId,
}

/// What a game's own names start with in assembly.
pub const GAME: &str = "game__";
/// What the name of a game's own `extern fn` starts with.
pub const EFFECT: &str = "effect__";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Byte,
    Word,
    /// An address on the Z80, and a number on the 6502.
    Actor,
}

#[derive(Clone, Debug)]
pub struct Var {
    /// As assembly knows it.
    pub name: String,
    pub width: Width,
    pub shape: Shape,
    pub(crate) speed: Speed,
    /// It is a table whose shape holds bytes that stand for its values.
    pub(crate) is_packed: bool,
    /// Whether anything that `main` reaches mentions it.
    pub is_used: bool,
    /// The field that it is declared to be `in`.
    pub(crate) host: Option<VarId>,
    /// The field that has taken its place, and so has its values.
    pub home: Option<VarId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Local,
    Global,
    Array(usize),
    Table(Vec<u16>),
    /// With whether it belongs to a mind, and so is cleared when one starts.
    Field(bool),
}

/// How much a thing's speed matters, and so which memory it gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Speed {
    Fast,
    Normal,
    Cold,
    /// A function that is called with another bank of memory in place.
    Paged,
    /// The same, but a split program has a further bank for these.
    Annexed,
}

impl Speed {
    pub(crate) fn has_bank(self) -> bool {
        matches!(self, Self::Paged | Self::Annexed)
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<VarId>,
    pub(crate) result: Option<Width>,
    /// Absent if it is written in assembly.
    pub(crate) body: Option<Vec<Stmt>>,
    pub(crate) speed: Speed,
    pub(crate) is_seldom: bool,
    /// It is interpreted, in place of being compiled to the processor's code.
    pub(crate) is_tokens: bool,
    pub is_used: bool,
}

impl Width {
    pub(crate) fn mask(self) -> u16 {
        if self == Self::Word { 0xFFFF } else { 0xFF }
    }
}

impl Function {
    /// Whether it has code of its own, and is not written in assembly.
    pub fn is_compiled(&self) -> bool {
        self.body.is_some()
    }

    pub(crate) fn statements(&self) -> &[Stmt] {
        self.body.as_deref().unwrap_or_default()
    }

    /// The width of what it is handed as a call's result would be, if it uses that.
    pub(crate) fn argument(&self) -> Option<Width> {
        let mut first = self.statements().first().into_iter().flat_map(Stmt::expressions);
        first.find(|value| value.kind == Operation::Result).map(|value| value.width)
    }

    pub(crate) fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.statements().iter().filter_map(Stmt::callee)
    }
}

impl Program {
    pub(crate) fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    pub(crate) fn add_var(&mut self, name: String, width: Width, shape: Shape) -> VarId {
        let (speed, is_packed, is_used) = (Speed::Normal, false, false);
        self.vars.push(Var {
            name,
            width,
            shape,
            speed,
            is_packed,
            is_used,
            host: None,
            home: None,
        });
        self.vars.len() - 1
    }

    /// A local with no name of its own.
    pub(crate) fn temporary(&mut self, width: Width) -> VarId {
        self.add_var(format!("local_{}", self.vars.len()), width, Shape::Local)
    }

    /// The same, once what is used has been marked.
    pub(crate) fn used_temporary(&mut self, width: Width) -> VarId {
        let var = self.temporary(width);
        self.vars[var].is_used = true;
        var
    }

    /// That of the function that some code was written in, if that is known.
    pub(crate) fn speed_at(&self, origin: Origin) -> Option<Speed> {
        Some(self.functions[self.origins[origin.0? as usize].author].speed)
    }

    pub(crate) fn load(&self, var: VarId) -> Expr {
        Expr::load(self.vars[var].width, Place::of(var))
    }

    pub fn function(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().position(|function| function.name == name)
    }

    /// The function in whose text a statement was written. Its code may have gone into another.
    pub fn author(&self, statement: Span) -> Option<&Function> {
        let before =
            |it: &&Function| it.span.file == statement.file && it.span.start <= statement.start;
        self.functions.iter().rev().filter(before).max_by_key(|function| function.span.start)
    }

    /// A game's own routines in assembly, by the names that it gave them.
    pub fn effects(&self) -> impl Iterator<Item = (&str, &Function)> {
        self.functions.iter().filter_map(|it| Some((it.name.strip_prefix(EFFECT)?, it)))
    }

    pub fn var(&self, name: &str) -> Option<VarId> {
        self.vars.iter().position(|var| var.name == name)
    }

    /// About the bytes of its code and tables, on either processor.
    pub fn rough_size(&self) -> usize {
        let functions = self.functions.iter().filter(|function| function.is_used);
        let tables = self.vars.iter().filter(|var| var.is_used).map(|var| match &var.shape {
            Shape::Table(values) => values.len(),
            _ => 0,
        });
        functions.map(|function| 4 * function.statements().len()).chain(tables).sum()
    }

    /// How many values a variable holds.
    pub fn length(&self, var: VarId) -> usize {
        match &self.vars[var].shape {
            Shape::Local | Shape::Global => 1,
            Shape::Array(length) => *length,
            Shape::Table(values) => values.len(),
            Shape::Field(_) => self.actors.into(),
        }
    }
}

//! What a function's body is made of.

use super::{FunctionId, ME, VarId, Width};

pub type Label = usize;

/// The statement in the source that some code was made for, if any.
#[derive(Clone, Copy, Debug, Default, Eq, Hash)]
#[expect(
    clippy::derived_hash_with_manual_eq,
    reason = "only a memo hashes it, and must tell them apart"
)]
pub struct Origin(pub Option<u32>);

impl PartialEq for Origin {
    /// The same code is the same, wherever it was written.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stmt {
    Set(Place, Expr),
    /// Hands the next statement's callee its last argument, which it reads as [`Operation::Result`].
    Pass(Expr),
    /// Its value is [`Operation::Result`] in the next statement only.
    Call(FunctionId, Origin),
    Label(Label),
    Jump(Label),
    Branch(Test, Expr, Expr, Label),
    /// Goes to the label that a byte picks.
    Dispatch(Expr, Vec<Label>),
    Return(Option<Expr>),
    /// These two are gone once minds have been inverted.
    Yield(Origin),
    /// With which of its function's `when`s it is. A lower number is more urgent.
    When(usize, Watch),
}

/// A moment in the life of a `when`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    /// From now on, the test at this label is made before the mind carries on.
    Arm(Label),
    /// The same after a `restart`, but the first test is on the next tick.
    Rearm,
    Disarm,
    /// The test has failed.
    Pass,
    /// It has held, and the handler begins.
    Fire,
    /// The handler has ended, and what it interrupted goes on.
    Resume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Equal,
    NotEqual,
    Below,
    NotBelow,
}

/// A variable, with the index of an array's element or the actor whose field it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub var: VarId,
    pub index: Option<Box<Expr>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub width: Width,
    pub kind: Operation,
    /// Only that of a statement's main expression means anything.
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Const(u16),
    Load(Place),
    /// Only ever the whole value that is set or returned, or the left side of a branch.
    Result,
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    ZeroExtend,
    SignExtend,
    Low,
    High,
    /// Each count is at least 1 and less than the width.
    ShiftLeft(u8),
    ShiftRight(u8),
    ShiftRightSigned(u8),
    ActorAt,
    NextActor,
    /// The same, among those before the first object.
    NextShortActor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    /// A high byte and a low byte.
    Join,
}

impl Test {
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Below => Self::NotBelow,
            Self::NotBelow => Self::Below,
        }
    }

    pub fn holds(self, left: u16, right: u16) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Below => left < right,
            Self::NotBelow => left >= right,
        }
    }
}

impl Place {
    pub fn of(var: VarId) -> Self {
        Self { var, index: None }
    }

    pub fn indexed(var: VarId, index: Expr) -> Self {
        Self { var, index: Some(Box::new(index)) }
    }

    pub fn my(field: VarId) -> Self {
        Self::indexed(field, Expr::load(Width::Actor, Self::of(ME)))
    }
}

impl Expr {
    pub fn new(width: Width, kind: Operation) -> Self {
        Self { width, kind, origin: Origin::default() }
    }

    pub fn constant(width: Width, value: u16) -> Self {
        Self::new(width, Operation::Const(value & width.mask()))
    }

    pub fn load(width: Width, place: Place) -> Self {
        Self::new(width, Operation::Load(place))
    }

    pub fn value(&self) -> Option<u16> {
        if let Operation::Const(value) = self.kind { Some(value) } else { None }
    }

    pub fn place(&self) -> Option<&Place> {
        if let Operation::Load(place) = &self.kind { Some(place) } else { None }
    }

    /// The byte that this is, with zeros above it.
    pub fn extended_byte(&self) -> Option<&Self> {
        if let Operation::Unary(Unary::ZeroExtend, byte) = &self.kind { Some(byte) } else { None }
    }
}

//! A module as it was written.

use romancer_base::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Item {
    pub name: Name,
    pub is_public: bool,
    /// Where it says `seldom`, if it does.
    pub seldom: Option<Span>,
    /// `fast`, `cold`, `paged`, `annexed` or `extern`.
    pub qualifier: Option<Name>,
    pub kind: ItemKind,
}

#[derive(Debug)]
pub enum ItemKind {
    Const(Option<Name>, Expr),
    Table(Name, Vec<Expr>),
    Enum(Vec<Name>),
    Var(Name),
    Array(Name, Expr),
    /// Its type, and any field that it is `in`.
    Field(Name, Option<Name>),
    Function {
        parameters: Vec<(Name, Name)>,
        result: Option<Name>,
        body: Option<Block>,
    },
    Mind(Block),
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub enum Statement {
    Let {
        name: Name,
        is_mutable: bool,
        ty: Option<Name>,
        value: Expr,
    },
    /// With the operator of a compound assignment.
    Assign(Expr, Option<Operator>, Expr),
    Expr(Expr),
    If(Expr, Block, Block),
    /// With no condition for `loop`.
    While(Span, Option<Expr>, Block),
    For {
        name: Name,
        over_actors: bool,
        from: Expr,
        to: Expr,
        body: Block,
    },
    /// An arm with no patterns is `_`.
    Match(Expr, Vec<(Vec<Expr>, Block)>),
    Break(Span),
    Continue(Span),
    Return(Span, Option<Expr>),
    Yield(Span),
    /// What is watched for, and what is then done.
    When(Expr, Block),
}

impl Statement {
    /// Somewhere on its first line.
    pub fn span(&self) -> Span {
        match self {
            Self::Let { name, .. } | Self::For { name, .. } => name.span,
            Self::Assign(first, ..)
            | Self::Expr(first)
            | Self::If(first, ..)
            | Self::Match(first, _)
            | Self::When(first, _) => first.span,
            Self::While(span, ..)
            | Self::Break(span)
            | Self::Continue(span)
            | Self::Return(span, _)
            | Self::Yield(span) => *span,
        }
    }
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(i64),
    Bool(bool),
    Name(Name),
    /// An actor's field, or an enum's member.
    Member(Box<Expr>, Name),
    Index(Name, Box<Expr>),
    Call(Name, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Cast(Box<Expr>, Name),
    Binary(Operator, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Either,
    Both,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Or,
    Xor,
    And,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    const COMPARISON: u8 = 3;

    /// The operator and how tightly it binds, as in Rust.
    pub fn parse(text: &str) -> Option<(Self, u8)> {
        Some(match text {
            "||" => (Self::Either, 1),
            "&&" => (Self::Both, 2),
            "==" => (Self::Equal, Self::COMPARISON),
            "!=" => (Self::NotEqual, Self::COMPARISON),
            "<" => (Self::Less, Self::COMPARISON),
            "<=" => (Self::LessOrEqual, Self::COMPARISON),
            ">" => (Self::Greater, Self::COMPARISON),
            ">=" => (Self::GreaterOrEqual, Self::COMPARISON),
            "|" => (Self::Or, 4),
            "^" => (Self::Xor, 5),
            "&" => (Self::And, 6),
            "<<" => (Self::ShiftLeft, 7),
            ">>" => (Self::ShiftRight, 7),
            "+" => (Self::Add, 8),
            "-" => (Self::Subtract, 8),
            "*" => (Self::Multiply, 9),
            "/" => (Self::Divide, 9),
            "%" => (Self::Remainder, 9),
            _ => return None,
        })
    }

    /// Whether it gives a `bool`.
    pub fn is_test(self) -> bool {
        self as u8 <= Self::GreaterOrEqual as u8
    }
}

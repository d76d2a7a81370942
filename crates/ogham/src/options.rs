//! What the compiler is told about a program, besides its text.

use romancer_base::Span;

/// A module sees its own layer's names, and the `pub` names of the layers before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Engine,
    Stock,
    Game,
}

pub struct Options<'a> {
    /// How many actors there are, each with one of every `field`.
    pub actors: u8,
    /// The minds to include, and where each is asked for. `start_mind(1)` starts the first.
    pub minds: &'a [(String, Span)],
    /// Functions that keep code of their own, as something outside wants their addresses.
    pub landmarks: &'a [&'a str],
}

/// How a program is made small.
#[derive(Clone, Default)]
pub struct Thrift {
    /// Routines in assembly that need not be called, each with what it would give.
    pub idle: &'static [(&'static str, u16)],
    /// If there are to be tokens, the functions that count as `seldom` besides those that say so.
    pub interpreted: Option<Vec<&'static str>>,
    /// Code that is not cold is shared no more than in a program that is not small.
    pub is_hurried: bool,
    /// Tables are made smaller still, and slower.
    pub splits_trends: bool,
}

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

//! Counters, conditions, commands, talk and endings, as an author writes them.

use romancer_base::Span;

use crate::ids::{
    CounterId, EndingId, EventId, GraphicId, LineId, List, NodeId, ObjectId, RegionId, RoomId,
    SpellId, StateId, TuneId,
};
use crate::sum::Sum;
use crate::words::{Form, SPARE_DIGIT, Text, marked_counter};

#[derive(Clone, Debug, Default)]
pub struct Story {
    pub counters: List<CounterId, Counter>,
    pub nodes: List<NodeId, Node>,
    pub lines: List<LineId, (Form, Text)>,
    pub endings: List<EndingId, Ending>,
}

#[derive(Clone, Debug)]
pub struct Counter {
    pub name: String,
    pub span: Span,
    pub kind: CounterKind,
    pub max: u8,
    pub start: u8,
    /// The sprite beside its number on the panel.
    pub show: Option<GraphicId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CounterKind {
    Number,
    /// 0 is false and 1 is true.
    Flag,
    /// What `visited` or `once` needs. No author names it.
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Compare(Sum<CounterId>, Comparison, Sum<CounterId>),
    Is(ObjectId, StateId),
    Carrying(ObjectId),
    Knows(SpellId),
    In(RoomId),
    /// In any room that was created for it.
    Within(RegionId),
    Not(Box<Self>),
    /// True if it is empty.
    All(Vec<Self>),
    /// False if it is empty.
    Any(Vec<Self>),
}

impl Condition {
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn is_set(counter: CounterId) -> Self {
        Self::Compare(Sum::of(counter), Comparison::Unequal, Sum::constant(0))
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// One thing in a `do`, or a command in Yarn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// It stops at 0 and at the counter's `max`.
    Set(CounterId, Sum<CounterId>),
    Give(ObjectId),
    /// To a place across and in depth.
    Go(RoomId, (i32, i32)),
    Talk(NodeId),
    End(EndingId),
    Emit(EventId),
    /// An object, or else the player.
    Walk(Option<ObjectId>, (i32, i32)),
    /// In ticks.
    Wait(u16),
    /// An index into `Sounds::effects`.
    Sound(usize),
}

#[derive(Clone, Debug)]
pub struct Node {
    /// In lower case.
    pub name: String,
    pub span: Span,
    pub body: Vec<Statement>,
    /// It counts each time that the node is left, if anything asks.
    pub visits: Option<CounterId>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub act: Act,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Act {
    Speak(Speech),
    /// The player picks among those whose conditions hold.
    Ask(Vec<(LineId, Branch)>),
    /// The first whose condition holds is taken.
    If(Vec<Branch>),
    Do(Command),
    Jump(NodeId),
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speech {
    pub speaker: Option<LineId>,
    pub line: LineId,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub condition: Condition,
    pub body: Vec<Statement>,
    pub span: Span,
}

impl Statement {
    pub fn branches(&self) -> Vec<&Branch> {
        match &self.act {
            Act::Ask(options) => options.iter().map(|option| &option.1).collect(),
            Act::If(branches) => branches.iter().collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub name: String,
    pub span: Span,
    pub text: Text,
    pub is_win: bool,
    /// An index into `Pictures::banners`.
    pub picture: Option<usize>,
    pub tune: Option<TuneId>,
}

/// How a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// By the flag `win`.
    Won,
    Ending(EndingId),
}

impl Outcome {
    /// From 1, so that 0 can mean that the game goes on.
    pub fn number(self) -> usize {
        match self {
            Self::Won => 1,
            Self::Ending(ending) => 2 + ending.0,
        }
    }

    pub fn numbered(number: usize) -> Option<Self> {
        match number {
            0 => None,
            1 => Some(Self::Won),
            _ => Some(Self::Ending(EndingId(number - 2))),
        }
    }
}

impl Story {
    /// With each counter that it shows named as Yarn names it.
    pub fn as_written(&self, line: LineId) -> String {
        let letters = self.lines[line].1.words.chars().filter(|letter| *letter != SPARE_DIGIT);
        let named = |counter: CounterId| format!("{{${}}}", self.counters[counter].name);
        letters.map(|letter| marked_counter(letter).map_or(letter.into(), named)).collect()
    }

    pub fn is_win(&self, outcome: Outcome) -> bool {
        match outcome {
            Outcome::Won => true,
            Outcome::Ending(ending) => self.endings[ending].is_win,
        }
    }
}

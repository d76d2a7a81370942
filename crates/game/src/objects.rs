//! Objects, their states, and the ways from one state to the next.

use romancer_base::Span;

use crate::duties::Stop;
use crate::ids::{
    DoorId, EventId, GraphicId, List, MindId, ObjectId, RoomId, SpellId, StateId, TextId,
};
use crate::map::Position;
use crate::story::{Command, Condition};

#[derive(Clone, Debug)]
pub struct Object {
    pub name: String,
    pub span: Span,
    /// Never empty. The object starts in the first.
    pub states: List<StateId, State>,
    /// For a door's object, the room that declares the door.
    pub room: RoomId,
    /// For a door's object, the middle of the doorway in that room.
    pub at: Position,
    /// The index in `Game::doors` of the door that it stands in.
    pub door: Option<DoorId>,
    /// Where it patrols, before it comes back to where it was placed.
    pub path: Vec<Stop>,
    /// It is a solid feature, which has no name in the tables and cannot be used.
    pub is_scenery: bool,
    /// Some `give` names it.
    pub is_given: bool,
    /// The name in the table whose rows it has, if it is a copy.
    pub like: Option<String>,
    /// A region chooses its place.
    pub is_in_region: bool,
}

impl Object {
    /// A gift can be in the state that it starts in, so that it need not be free to take.
    pub fn can_be_held(&self, state: StateId) -> bool {
        self.states[state].flags.take || self.is_given && state == StateId::FIRST
    }

    pub fn is_ever_portable(&self) -> bool {
        self.is_given || self.states.iter().any(|state| state.flags.take)
    }
}

#[derive(Clone, Debug)]
pub struct State {
    pub name: String,
    pub span: Span,
    pub graphic: Option<GraphicId>,
    pub text: Option<TextId>,
    pub mind: Option<MindId>,
    pub event: Option<EventId>,
    pub flags: Flags,
    pub traits: Traits,
    /// The author means it to be possible to lose by it.
    pub is_dead_end: bool,
    /// Some scene walks its object across the floor.
    pub is_walked: bool,
    /// The state's own trigger, if it has one, and then its `or` rows.
    pub exits: Vec<Exit>,
}

impl State {
    pub fn bare(name: &str, span: Span) -> Self {
        Self {
            name: name.into(),
            span,
            graphic: None,
            text: None,
            mind: None,
            event: None,
            flags: Flags::default(),
            traits: Traits::default(),
            is_dead_end: false,
            is_walked: false,
            exits: Vec::new(),
        }
    }

    /// Whether an object in this state is gone for good, and so takes no space in its room.
    pub fn is_inert(&self) -> bool {
        self.graphic.is_none()
            && self.event.is_none()
            && self.exits.is_empty()
            && self.flags == Flags::default()
            && !self.traits.last()
    }

    pub fn has_clock(&self) -> bool {
        self.exits.iter().any(|exit| matches!(exit.trigger, Trigger::After(_)))
    }

    pub fn listens_for(&self, event: Option<EventId>) -> bool {
        self.exits.iter().any(|exit| Some(exit.trigger) == event.map(Trigger::Event))
    }
}

/// What a state has to do with danger, magic, set pieces and the score. Most have nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    pub harm: u8,
    pub strength: u8,
    pub shoots: Option<SpellId>,
    pub light: bool,
    pub stack: bool,
    pub teaches: Option<SpellId>,
    pub heals: u8,
    pub score: u16,
    pub mass: u8,
    pub cart: bool,
    pub chained: bool,
    /// Of the guardian that it is a part of, or is the core of.
    pub core: Option<ObjectId>,
    pub generates: u8,
    pub shields: u8,
}

impl Traits {
    pub fn is_foe(&self) -> bool {
        self.harm > 0 || self.strength > 0 || self.shoots.is_some()
    }

    /// Whether any of them matters after the step into the state.
    pub fn last(&self) -> bool {
        let is_joined = self.mass > 0 || self.chained || self.core.is_some();
        self.is_foe() || self.light || self.stack || is_joined
    }
}

/// One way out of a state.
#[derive(Clone, Debug)]
pub struct Exit {
    pub trigger: Trigger,
    pub next: StateId,
    /// An `or` row's own text, which replaces the destination's.
    pub text: Option<TextId>,
    pub condition: Option<Written<Condition>>,
    pub commands: Vec<Written<Command>>,
    pub span: Span,
}

impl Exit {
    pub fn new(trigger: Trigger, next: StateId, span: Span) -> Self {
        Self { trigger, next, text: None, condition: None, commands: Vec::new(), span }
    }
}

/// Something with the words that its author used for it.
#[derive(Clone, Debug)]
pub struct Written<T> {
    pub meaning: T,
    pub words: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Event(EventId),
    /// So many live ticks.
    After(u16),
    /// Any live tick, for a row that has only an `if`.
    Always,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub take: bool,
    pub push: bool,
    pub gravity: bool,
    pub solid: bool,
    pub roomwide: bool,
    pub worldwide: bool,
    pub win: bool,
}

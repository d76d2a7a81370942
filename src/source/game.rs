//! A checked game. Every index in it is valid, and every name is in lower case.

use super::creatures::{Creature, Faculty, Movement, Side};
use super::duties::{Squad, Stop};
use super::font::Font;
use super::graphic::Graphic;
use super::land::Land;
use super::parts::{Parts, Wits};
use super::phrases::Phrases;
use super::pictures::Pictures;
use super::sounds::Sounds;
use super::spells::Spell;
use crate::diagnostic::Span;

pub type RoomId = usize;
pub type ObjectId = usize;
/// An index into one object's states.
pub type StateId = usize;
pub type GraphicId = usize;
pub type EventId = usize;
pub type TextId = usize;
pub type SpellId = usize;
pub type TuneId = usize;
/// An index into [`Game::movements`].
pub type MindId = usize;

/// The width of one section of a room, in pixels.
pub const SECTION_WIDTH: i32 = 32;
pub const TEXTURE_SIZE: (usize, usize) = (32, 12);
/// The y of the front wall. The back wall is at 0.
pub const FRONT_Y: i32 = 47;
/// The greatest height above the floor at which a thing can be placed.
pub const MAX_HEIGHT: i32 = 79;
/// A doorway's width in the back or front wall.
pub const DOORWAY_WIDTH: i32 = 32;
/// A doorway's depth in a side wall.
pub const DOORWAY_DEPTH: i32 = 16;

/// The player's own events, which open [`Game::events`].
pub const TOUCH: EventId = 0;
pub const PRESENCE: EventId = 1;
pub const USE: EventId = 2;
/// What an object alone hears when a missile hits it, and when its strength is gone.
pub const STRUCK: &str = "@struck";
pub const SLAIN: &str = "@slain";
/// And when a squad has done its job there.
pub const VISITED: &str = "@visited";
/// And when it has been coupled to another cart.
pub const COUPLED: &str = "@coupled";
pub const OWN_EVENTS: [&str; 4] = [STRUCK, SLAIN, VISITED, COUPLED];

/// Of one link of a chain, in pixels.
pub const LINK_LENGTH: i32 = 8;

#[derive(Clone, Debug)]
pub struct Game {
    pub title: Text,
    /// The title before any translation, by which a save knows its game.
    pub original_title: String,
    pub reach: u8,
    pub player: Player,
    /// In table order, and then the solid features.
    pub objects: Vec<Object>,
    /// In file order.
    pub rooms: Vec<Room>,
    /// Each door once, as it was written.
    pub doors: Vec<Door>,
    /// Only the graphics that the tables name, whether the game's own or stock.
    pub graphics: Vec<Graphic>,
    pub events: Vec<String>,
    /// Each distinct text once.
    pub texts: Vec<Text>,
    pub spells: Vec<Spell>,
    pub movements: Vec<Movement>,
    pub squads: Vec<Squad>,
    /// From the lowest score up.
    pub ranks: Vec<Rank>,
    pub phrases: Phrases,
    pub font: Font,
    pub sounds: Sounds,
    pub pictures: Pictures,
    pub options: Options,
    pub parts: Parts,
    pub wits: Wits,
    /// What a missile or a dying wizard turns into, and the wizard while he is unseen.
    pub burst: Option<GraphicId>,
    pub shimmer: Option<GraphicId>,
    /// A chain's link and its free end.
    pub chain_art: Option<[GraphicId; 2]>,
    /// How many every chain has.
    pub links: u8,
    /// Those that are fixed to walls.
    pub chains: Vec<Chain>,
    /// Absent unless some door is a landing.
    pub land: Option<Land>,
}

impl Game {
    pub fn states(&self) -> impl Iterator<Item = &State> + Clone {
        self.objects.iter().flat_map(|object| &object.states)
    }

    /// By being carried, or on its own feet.
    pub fn can_leave_room(&self, object: ObjectId) -> bool {
        self.objects[object].is_ever_portable() || self.ever_has(object, Faculty::Doors)
    }

    /// Those that the table names, without the solid features.
    pub fn named_objects(&self) -> &[Object] {
        &self.objects[..self.objects.partition_point(|object| !object.is_scenery)]
    }

    /// Absent if it does not think.
    pub fn creature(&self, state: &State) -> Option<&Creature> {
        self.movements[state.mind?].creature.as_ref()
    }

    /// Of its footprint.
    pub fn half_width(&self, state: &State) -> i32 {
        state.graphic.map_or(8, |graphic| self.graphics[graphic].width as i32 / 2)
    }

    pub fn is_friend(&self, state: &State) -> bool {
        self.creature(state).is_some_and(|creature| creature.side == Side::Friendly)
    }

    pub fn has(&self, state: &State, faculty: Faculty) -> bool {
        self.creature(state).is_some_and(|creature| creature.has(faculty))
    }

    pub fn ever_has(&self, object: ObjectId, faculty: Faculty) -> bool {
        self.objects[object].states.iter().any(|state| self.has(state, faculty))
    }

    pub fn travellers(&self) -> impl Iterator<Item = ObjectId> {
        (0..self.objects.len()).filter(|&object| self.ever_has(object, Faculty::Doors))
    }

    /// Those that he can know. The rest are only creatures'.
    pub fn wizards_spells(&self) -> impl Iterator<Item = &Spell> + Clone {
        self.spells.iter().filter(|spell| spell.can_be_known)
    }

    /// For each room.
    pub fn doorways(&self) -> Vec<Vec<Doorway<'_>>> {
        doorways(self.rooms.len(), &self.doors)
    }

    pub fn doorways_of(&self, room: RoomId) -> Vec<Doorway<'_>> {
        self.doorways().swap_remove(room)
    }

    /// Each door that is a landing, with its place on the land.
    pub fn landings(&self) -> impl Iterator<Item = (usize, [u8; 2])> + Clone {
        self.doors.iter().enumerate().filter_map(|(id, door)| Some((id, door.landing?)))
    }

    /// Whether something other than itself can move it across the floor.
    pub fn is_shifted(&self, state: &State) -> bool {
        state.flags.push || self.is_load(state) || state.traits.core.is_some()
    }

    pub fn is_load(&self, state: &State) -> bool {
        self.parts.tether && state.traits.mass > 0
    }

    pub fn event_named(&self, name: &str) -> Option<EventId> {
        self.events.iter().position(|event| event == name)
    }
}

/// What `game.toml` turns on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub pause: bool,
    pub save: bool,
    pub choose_controls: bool,
    /// The most objects in a room, besides those carried or in doors.
    pub crowd: usize,
    /// Absent if the build chooses.
    pub needs_128k: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Rank {
    pub score: u16,
    pub name: Text,
}

/// Words for the scroll. Runs of white space have become one space, or one `\n`.
#[derive(Clone, Debug)]
pub struct Text {
    pub words: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct MindName {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub graphic: GraphicId,
    pub room: RoomId,
    pub at: Position,
    pub carry: u8,
    pub energy: u8,
    /// The ticks that it takes to regain one unit of energy, or 0 if he never does.
    pub recovery: u8,
}

/// The middle of a thing's base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub x: i32,
    pub y: i32,
    pub height: i32,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub name: String,
    pub span: Span,
    /// Never empty. The object starts in the first.
    pub states: Vec<State>,
    /// For a door's object, the room that declares the door.
    pub room: RoomId,
    /// For a door's object, the middle of the doorway in that room.
    pub at: Position,
    /// The index in [`Game::doors`] of the door that it stands in.
    pub door: Option<usize>,
    /// Where it patrols, before it comes back to where it was placed.
    pub path: Vec<Stop>,
    /// It is a solid feature, which has no name in the tables and cannot be used.
    pub is_scenery: bool,
}

impl Object {
    pub fn is_ever_portable(&self) -> bool {
        self.states.iter().any(|state| state.flags.take)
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
    /// The state's own trigger, if it has one, and then its `or` rows.
    pub exits: Vec<Exit>,
}

impl State {
    pub(super) fn bare(name: &str, span: Span) -> Self {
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
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Event(EventId),
    After(u8),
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

#[derive(Clone, Debug)]
pub struct Room {
    pub name: String,
    pub span: Span,
    pub sections: u8,
    pub colour: Colour,
    /// What the back wall is patched with, in place of bricks.
    pub texture: Option<GraphicId>,
    pub features: Vec<Feature>,
    pub dark: bool,
    pub tune: Option<TuneId>,
}

impl Room {
    /// The back wall's width, in pixels.
    pub fn width(&self) -> i32 {
        SECTION_WIDTH * i32::from(self.sections)
    }

    pub fn middle(&self) -> Position {
        Position { x: self.width() / 2, y: (FRONT_Y + 1) / 2, height: 0 }
    }

    /// The middle of the doorway that is `along` a wall.
    pub fn doorway(&self, wall: Wall, along: i32) -> Position {
        let (x, y) = match wall {
            Wall::Left => (-along, along),
            Wall::Right => (self.width() + along, along),
            Wall::Back => (along, 0),
            Wall::Front => (along, FRONT_Y),
        };
        Position { x, y, height: 0 }
    }
}

/// Numbered as the Spectrum numbers its inks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Blue = 1,
    Red,
    Magenta,
    Green,
    Cyan,
    Yellow,
    White,
}

impl Colour {
    pub const ALL: [Self; 7] =
        [Self::Blue, Self::Red, Self::Magenta, Self::Green, Self::Cyan, Self::Yellow, Self::White];
}

#[derive(Clone, Debug)]
pub struct Chain {
    pub room: RoomId,
    /// Its fixed end.
    pub at: Position,
    pub holds: Option<ObjectId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub graphic: GraphicId,
    pub at: Position,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Wall {
    Left,
    Right,
    Back,
    Front,
}

impl Wall {
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Back => Self::Front,
            Self::Front => Self::Back,
        }
    }

    pub fn is_side(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

/// A door from `wall` of the room `from` to the opposite wall of the room `to`.
#[derive(Clone, Debug)]
pub struct Door {
    pub from: RoomId,
    pub to: RoomId,
    pub wall: Wall,
    pub at: i32,
    pub arrive: i32,
    pub oneway: bool,
    pub object: Option<ObjectId>,
    pub tunnel: Option<Tunnel>,
    pub warp: bool,
    /// It leads out over the land, from this place. Then it has no far side, and `to` is `from`.
    pub landing: Option<[u8; 2]>,
    /// Whether they can go through it.
    pub creatures: bool,
    pub is_dead_end: bool,
    pub span: Span,
}

impl Door {
    /// The room, the wall and the middle of each of its doorways, with its own room's first.
    pub fn sides(&self, rooms: &[Room]) -> impl Iterator<Item = (RoomId, Wall, Position)> + use<> {
        let sides = [(self.from, self.wall, self.at), (self.to, self.wall.opposite(), self.arrive)];
        let sides = sides.map(|(room, wall, along)| (room, wall, rooms[room].doorway(wall, along)));
        sides.into_iter().take(2 - usize::from(self.landing.is_some()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tunnel {
    pub ticks: u16,
    pub colour: Colour,
    /// The thing to dodge: far off, nearer, and at hand.
    pub hazard: Option<[GraphicId; 3]>,
    pub harm: u8,
    /// The ticks from one hazard to the next.
    pub every: u8,
}

/// One side of a door.
#[derive(Clone, Copy, Debug)]
pub struct Doorway<'a> {
    pub door: &'a Door,
    pub wall: Wall,
    pub along: i32,
    /// Absent on the far side of a one-way door.
    pub leads_to: Option<RoomId>,
}

/// Each room's doorways. The far side of a one-way door is one only if an object stands there.
pub fn doorways(rooms: usize, doors: &[Door]) -> Vec<Vec<Doorway<'_>>> {
    let mut sides = vec![Vec::new(); rooms];
    for door in doors {
        sides[door.from].push(Doorway {
            door,
            wall: door.wall,
            along: door.at,
            leads_to: Some(door.to),
        });
        if door.landing.is_none() && (!door.oneway || door.object.is_some()) {
            let leads_to = (!door.oneway).then_some(door.from);
            sides[door.to].push(Doorway {
                door,
                wall: door.wall.opposite(),
                along: door.arrive,
                leads_to,
            });
        }
    }
    sides
}

//! A checked game. Every index in it is valid, and every name is in lower case.

use std::ops::Range;

use bitvec::prelude::{BitVec, Msb0};

use crate::diagnostic::Span;

pub type RoomId = usize;
pub type ObjectId = usize;
/// An index into one object's states.
pub type StateId = usize;
pub type GraphicId = usize;
pub type EventId = usize;
pub type TextId = usize;
/// An index into the minds that the table names.
pub type MindId = usize;

/// The width of one section of a room, in pixels.
pub const SECTION_WIDTH: i32 = 32;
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

#[derive(Clone, Debug)]
pub struct Game {
    pub title: Text,
    pub reach: u8,
    pub player: Player,
    /// In table order.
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
    /// The state's own trigger, if it has one, and then its `or` rows.
    pub exits: Vec<Exit>,
}

impl State {
    /// Whether an object in this state is gone for good, and so takes no space in its room.
    pub fn is_inert(&self) -> bool {
        self.graphic.is_none()
            && self.event.is_none()
            && self.exits.is_empty()
            && self.flags == Flags::default()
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
    pub features: Vec<Feature>,
}

impl Room {
    /// The back wall's width, in pixels.
    pub fn width(&self) -> i32 {
        SECTION_WIDTH * i32::from(self.sections)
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
    pub span: Span,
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
        if !door.oneway || door.object.is_some() {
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

#[derive(Clone, Debug)]
pub struct Graphic {
    pub name: String,
    pub span: Span,
    /// A multiple of 8.
    pub width: usize,
    pub height: usize,
    /// Never empty, in sheet order, with mirrors already made.
    pub frames: Vec<Frame>,
}

/// One bit a pixel, in rows from the top, each from the left.
pub type Plane = BitVec<u8, Msb0>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The compass point that the frame is named for: 0 is north, and they go clockwise to 7.
    pub facing: Option<u8>,
    pub ink: Plane,
    /// What is opaque, which includes all the ink.
    pub mask: Plane,
    /// The ink that takes the second colour.
    pub shade: Plane,
}

impl Graphic {
    /// The frames that play in order: one run, or one for each of the eight facings. A frame with
    /// no compass name continues the run above it, and a facing with no run takes the nearest.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let mut starts: Vec<_> =
            (0..).zip(&self.frames).filter_map(|(at, frame)| Some((at, frame.facing?))).collect();
        if starts.len() < 2 {
            return std::iter::once(0..self.frames.len()).collect();
        }
        starts[0].0 = 0;
        let run_for = |facing: u8| {
            // Halfway between two, it shows the one that is more sideways, and then its face.
            let distance = |other: u8| {
                (
                    facing.abs_diff(other).min(8 - facing.abs_diff(other)),
                    other % 4 != 2,
                    other.abs_diff(4),
                )
            };
            let nearest = (0..starts.len()).min_by_key(|&run| distance(starts[run].1)).unwrap_or(0);
            starts[nearest].0..starts.get(nearest + 1).map_or(self.frames.len(), |next| next.0)
        };
        (0..8).map(run_for).collect()
    }
}

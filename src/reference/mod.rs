//! The rules and the picture in plain, slow Rust, to check the ROMs against.
//!
//! It is told where things moved to and what the panel offered, as those are matters of feel. It
//! checks that they were possible, and works out everything else from the game's own tables.

mod motion;
mod nes;
mod rules;
mod scroll;
mod spectrum;
mod view;

pub use nes::NesPainter;
pub use rules::{Adventure, Thing};
pub use spectrum::paint_spectrum;
pub use view::{View, Viewer};

use crate::source::{ObjectId, Position, RoomId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Take = 1,
    Use,
    Drop,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    pub at: Position,
    /// 0 is north, and they go clockwise.
    pub facing: u8,
}

/// What the reference is told about a tick.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    pub room: RoomId,
    pub went_through_door: bool,
    pub wizard: Body,
    /// Every object, whether or not it is live.
    pub objects: Vec<Body>,
    pub camera: i32,
    /// What `fire` will do on the next tick.
    pub offer: Option<(Verb, ObjectId)>,
}

//! Regions, which the ROM creates from recipes.
//!
//! A game with regions has two forms. As it is *stored*, its rooms are the written ones, then one
//! that stands for each region, and then the shells. As it is *played*, with some seed, they are the
//! written ones and then every chamber.

use std::ops::Range;

use romancer_base::Span;

use crate::ids::{DoorId, GraphicId, List, ObjectId, RegionId, RoomId};
use crate::map::{FRONT_Y, Feature, Position};

/// A furnishing has a shell for each choice of one or more walls to have doors in.
pub const SHELLS_IN_A_FURNISHING: usize = 15;
/// With the change of room itself, the pause is then under a second.
const MOST_FRAMES: usize = 21;
/// The squares across a region's grid.
pub const GRID_COLUMNS: u8 = 16;
/// How far along a chamber's side wall its doorway is.
pub const SIDE_DOORWAY: i32 = (FRONT_Y + 1) / 2;
/// Furniture that is no deeper than this is clear of a doorway in the front wall.
pub const FAR_FROM_FRONT: i32 = 24;
/// It is on the floor of any chamber.
pub const ANY_FLOOR: Position = Position { x: 64, y: SIDE_DOORWAY, height: 0 };

#[derive(Clone, Debug, Default)]
pub struct Regions {
    pub recipes: List<RegionId, Recipe>,
    pub decors: Vec<Decor>,
    /// The stored objects that take turns in many regions. They come last but for solid features.
    pub shared: Range<usize>,
    /// How many doors the shells have, after the written ones.
    pub shell_doors: usize,
    /// Whether a new game may take each seed. There is only one unless some recipe has `any`.
    pub seeds: Vec<bool>,
    /// The one that it is played with, from 0.
    pub seed: usize,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub name: String,
    pub span: Span,
    /// The room that stands for it, or its first chamber.
    pub room: RoomId,
    pub chambers: usize,
    pub seed: u16,
    /// The game's seed is mixed with its own.
    pub varies: bool,
    /// The chance in 256 of a door between two neighbours that need none.
    pub loops: u8,
    pub decor: usize,
    /// How long the generator takes, once there is a seed.
    pub frames: usize,
    /// Each written door that leads into it, with the chamber that it comes to.
    pub gates: Vec<(DoorId, usize)>,
    /// In order of role. The nth key is found before the nth lock.
    pub contents: Vec<(Content, ObjectId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Lock,
    Key,
    /// One of the author's own objects, which lies beyond every lock.
    Prize,
    Thing,
    Creature,
}

/// The shells of all the regions that look alike.
#[derive(Clone, Debug)]
pub struct Decor {
    pub first_shell: RoomId,
    pub furnishings: usize,
    /// What the ROM furnishes its chambers with. It chooses each one's x. With none, a chamber has
    /// its shell's features.
    pub furniture: Vec<Feature>,
    /// Those of everything that starts in such a region.
    pub sprites: Vec<GraphicId>,
}

impl Regions {
    pub fn exist(&self) -> bool {
        !self.recipes.is_empty()
    }

    pub fn have_furniture(&self) -> bool {
        self.decors.iter().any(|decor| !decor.furniture.is_empty())
    }

    /// Whether one new game can differ from the next.
    pub fn vary(&self) -> bool {
        self.seeds.len() > 1
    }

    /// The first region that has an object in its recipe.
    pub fn home_of(&self, object: ObjectId) -> Option<&Recipe> {
        self.recipes.iter().find(|it| it.contents.iter().any(|content| content.1 == object))
    }
}

impl Recipe {
    /// A layout that often boxes itself in takes long.
    pub fn is_slow(&self) -> bool {
        self.frames > MOST_FRAMES
    }

    pub fn those(&self, role: Content) -> impl Iterator<Item = ObjectId> + Clone {
        self.contents.iter().filter(move |it| it.0 == role).map(|it| it.1)
    }

    /// The chambers before each lock. Those that are left over come after the last.
    pub fn zone_size(&self) -> usize {
        self.chambers / (self.those(Content::Lock).count() + 1)
    }
}

//! Rooms, what stands in them, and the doors between them.

use image::RgbaImage;
use romancer_base::Span;

use crate::ids::{DoorId, GraphicId, List, ObjectId, RegionId, RoomId, Slice, ThemeId, TuneId};
use crate::words::Text;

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
/// Of one link of a chain, in pixels.
pub const LINK_LENGTH: i32 = 8;

/// The middle of a thing's base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub x: i32,
    pub y: i32,
    pub height: i32,
}

#[derive(Clone, Debug)]
pub struct Room {
    pub name: String,
    pub span: Span,
    pub sections: u8,
    pub theme: ThemeId,
    /// Of its wall. It is the theme's, unless it `is_tinted` with a `colour` of its own.
    pub colour: Colour,
    pub is_tinted: bool,
    pub backdrop: Option<Backdrop>,
    /// What the back wall is patched with, in place of the theme's first patches.
    pub texture: Option<GraphicId>,
    pub features: Vec<Feature>,
    pub dark: bool,
    /// Its camera jumps a screen at a time, and does not scroll.
    pub flips: bool,
    pub tune: Option<TuneId>,
    /// Its `name`, which the panel shows while it has nothing else to.
    pub label: Option<Text>,
    /// Shown on first entering.
    pub text: Option<Text>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Written,
    /// It stands for a whole region, and has its name, its text and its doors.
    Region(RegionId),
    /// A stage for any chamber that has its doorways, with the number of its decor. If the ROM
    /// chooses the furniture, its features are not drawn, and only keep some of its wall clear.
    Shell(usize),
    Chamber(Chamber),
}

/// A room that the ROM has created.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chamber {
    pub region: RegionId,
    /// In the game as it is stored.
    pub shell: RoomId,
    /// Its column and its row.
    pub square: [u8; 2],
}

impl Origin {
    /// The one that it stands for, or is in.
    pub fn region(self) -> Option<RegionId> {
        match self {
            Self::Region(region) | Self::Chamber(Chamber { region, .. }) => Some(region),
            Self::Written | Self::Shell(_) => None,
        }
    }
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
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Back, Self::Front];

    /// Its place in a set of walls.
    pub fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The way to the square beyond it, on a map.
    pub fn step(self) -> [i8; 2] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]][self as usize]
    }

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
    /// With nothing special about it, and its rooms and places still to be given.
    pub fn plain(wall: Wall, span: Span) -> Self {
        Self {
            from: RoomId(0),
            to: RoomId(0),
            wall,
            at: 0,
            arrive: 0,
            oneway: false,
            object: None,
            tunnel: None,
            warp: false,
            landing: None,
            creatures: true,
            is_dead_end: false,
            span,
        }
    }

    /// The room, the wall and the middle of each of its doorways, with its own room's first.
    pub fn sides(
        &self,
        rooms: &Slice<RoomId, Room>,
    ) -> impl Iterator<Item = (RoomId, Wall, Position)> + use<> {
        let sides = [(self.from, self.wall, self.at), (self.to, self.wall.opposite(), self.arrive)];
        let sides = sides.map(|(room, wall, along)| (room, wall, rooms[room].doorway(wall, along)));
        sides.into_iter().take(2 - usize::from(self.landing.is_some()))
    }

    /// Each with its room. The far side of a one-way door is one only if an object stands there.
    pub fn doorways(&self) -> impl Iterator<Item = (RoomId, Doorway<'_>)> {
        let side = |wall, along, leads_to| Doorway { door: self, wall, along, leads_to };
        let near = (self.from, side(self.wall, self.at, Some(self.to)));
        let far = side(self.wall.opposite(), self.arrive, (!self.oneway).then_some(self.from));
        let has_far = self.landing.is_none() && (!self.oneway || self.object.is_some());
        [near].into_iter().chain(has_far.then_some((self.to, far)))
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

/// Each room's doorways.
pub fn doorways(rooms: usize, doors: &Slice<DoorId, Door>) -> List<RoomId, Vec<Doorway<'_>>> {
    let mut sides = List::from(vec![Vec::new(); rooms]);
    doors.iter().flat_map(Door::doorways).for_each(|(room, side)| sides[room].push(side));
    sides
}

/// A painting behind a room.
#[derive(Clone, Debug)]
pub struct Backdrop {
    pub span: Span,
    /// As large as the whole stage, and clear where the author's picture is not.
    pub image: RgbaImage,
    /// The Spectrum's paper and ink for each row of cells that it has anything in.
    pub rows: Vec<Option<[u8; 2]>>,
}

//! What a room's walls, sky, floor and doorways look like.

use crate::graphic::Graphic;
use crate::map::Colour;

/// A piece of a theme's art that both machines show. Those at a side are the left-hand ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    CeilingLine,
    FloorLine,
    FrontLine,
    Corner,
    CeilingEdge,
    FloorEdge,
    Arch,
    SideArch,
    Steps,
}

impl Part {
    pub const NAMED: [(&str, Self); 9] = [
        ("ceiling_line", Self::CeilingLine),
        ("floor_line", Self::FloorLine),
        ("front_line", Self::FrontLine),
        ("corner", Self::Corner),
        ("ceiling_edge", Self::CeilingEdge),
        ("floor_edge", Self::FloorEdge),
        ("arch", Self::Arch),
        ("side_arch", Self::SideArch),
        ("steps", Self::Steps),
    ];
}

/// The sky, the wall or the floor. Whatever it lacks is as the wall has it.
#[derive(Clone, Debug, Default)]
pub struct Band {
    /// What the NES fills it with: these side by side, over and over.
    pub fill: Vec<Graphic>,
    /// The NES's numbers for what is clear in those, for their shade and for their ink.
    pub nes: Option<[u8; 3]>,
    /// The Spectrum's ink, and its paper if that is not black.
    pub spectrum: Option<(Colour, Option<Colour>)>,
}

/// Sprites that are strewn along a room, wherever nothing else is.
#[derive(Clone, Debug)]
pub struct Patches {
    /// They take turns, and so do the lines that their tops can be on.
    pub sprites: Vec<Graphic>,
    pub lines: Vec<i32>,
    /// The sections from one to the next.
    pub every: i32,
    pub is_on_nes: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Theme {
    pub name: String,
    /// It has no side walls, so its bands run the whole width.
    pub is_outdoors: bool,
    /// The lines at which the wall and the floor begin.
    pub horizons: [i32; 2],
    /// The sky, the wall and the floor.
    pub bands: [Band; 3],
    /// By [`Part`].
    pub parts: [Option<Graphic>; Part::NAMED.len()],
    /// How far in from the wall's end the middle of a corner is.
    pub corner_shift: i32,
    pub patches: Vec<Patches>,
}

impl Theme {
    pub const WALL: usize = 1;
    pub const FLOOR: usize = 2;

    pub fn part(&self, part: Part) -> Option<&Graphic> {
        self.parts[part as usize].as_ref()
    }

    /// Which band a line of the window is in.
    pub fn band_at(&self, line: i32) -> usize {
        self.horizons.iter().filter(|&&start| line >= start).count()
    }
}

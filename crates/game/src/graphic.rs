//! A sprite, with its frames and how they play.

use std::ops::Range;

use bitvec::prelude::{BitVec, Msb0};
use romancer_base::Span;

/// How long a frame is shown, unless its sprite says.
pub const TICKS_PER_FRAME: u8 = 4;

/// A sprite's dark colour on the NES, unless it has one of its own.
pub const NES_BLACK: u8 = 0x0F;

pub const COMPASS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

#[derive(Clone, Debug)]
pub struct Graphic {
    pub name: String,
    pub span: Span,
    /// A multiple of 8.
    pub width: usize,
    pub height: usize,
    /// Never empty, in sheet order, with mirrors already made.
    pub frames: Vec<Frame>,
    /// One for each frame.
    pub frame_titles: Vec<Title>,
    /// Absent if it loops in step with everything else.
    pub animation: Option<Animation>,
    /// Its ink, its shade and its dark colour on the NES, in that machine's numbers.
    pub colours: Option<[u8; 3]>,
    /// It comes with the program, so the author did not choose its colours.
    pub is_stock: bool,
}

/// What a `frame` line says.
#[derive(Clone, Debug, Default)]
pub struct Title {
    /// It may be empty.
    pub name: String,
    pub mirrors: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Animation {
    /// How long each frame is shown.
    pub ticks: u8,
    pub play: Play,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    Loop,
    /// It stays on its last frame.
    Once,
    /// It goes on only while the thing moves.
    Moving,
    /// The same, but it has frames for other times too. See [`Gait`].
    Walking,
}

/// What a walking sprite is doing when it is not walking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Stand,
    Act,
    Hurt,
}

/// The frames of a walking sprite that faces one way.
pub struct Gait {
    pub steps: Vec<usize>,
    /// By [`Gesture`].
    pub gestures: [usize; 3],
}

impl Gesture {
    /// That which a frame is named for, as `stand`, `hurt2` and `west_act` are.
    fn of(frame: &Title) -> Option<Self> {
        let name = frame.name.to_lowercase();
        name.split(|letter: char| !letter.is_alphabetic()).find_map(|word| match word {
            "stand" | "idle" => Some(Self::Stand),
            "act" | "attack" => Some(Self::Act),
            "hurt" => Some(Self::Hurt),
            _ => None,
        })
    }
}

/// One bit a pixel, in rows from the top, each from the left.
pub type Plane = BitVec<u8, Msb0>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The compass point that the frame is named for: 0 is north, and they go clockwise to 7.
    pub facing: Option<u8>,
    /// The character that the frame is named for, in a font.
    pub character: Option<char>,
    pub ink: Plane,
    /// What is opaque, which includes all the ink.
    pub mask: Plane,
    /// The ink that takes the second colour.
    pub shade: Plane,
    /// The shade that a NES sprite shows in its dark colour, as it does the pixels with no ink.
    pub dark: Plane,
}

impl Frame {
    /// `width` is needed only for the default mask.
    pub fn new(ink: Plane, mask: Option<Plane>, shade: Option<Plane>, width: usize) -> Self {
        Self {
            facing: None,
            character: None,
            mask: mask.map_or_else(|| outline(&ink, width), |mask| mask | &ink),
            shade: shade.map_or_else(|| Plane::repeat(false, ink.len()), |shade| shade & &ink),
            dark: Plane::repeat(false, ink.len()),
            ink,
        }
    }

    pub fn with_dark(self, dark: Plane) -> Self {
        let dark = dark & &self.ink;
        Self { shade: self.shade | &dark, dark, ..self }
    }

    pub fn has_default_mask(&self, width: usize) -> bool {
        self.mask == outline(&self.ink, width)
    }

    pub fn mirrored(&self, width: usize) -> Self {
        self.map(|plane| plane.chunks(width).flat_map(|row| row.iter().by_vals().rev()).collect())
    }

    /// With each plane changed in the same way.
    pub fn map(&self, change: impl Fn(&Plane) -> Plane) -> Self {
        Self {
            ink: change(&self.ink),
            mask: change(&self.mask),
            shade: change(&self.shade),
            dark: change(&self.dark),
            ..*self
        }
    }
}

impl Graphic {
    /// What stands in for a sprite with a fault.
    pub fn blank(name: String, span: Span) -> Self {
        Self {
            name,
            span,
            width: 8,
            height: 1,
            frames: vec![Frame::new(Plane::repeat(false, 8), None, None, 8)],
            frame_titles: vec![Title::default()],
            animation: None,
            colours: None,
            is_stock: false,
        }
    }

    /// Each frame comes with its title, which says what it is for. There must be some.
    pub fn draw(&mut self, (width, height): (usize, usize), frames: Vec<(Title, Frame)>) {
        let named = frames.into_iter().map(|(title, frame)| {
            let facing =
                COMPASS.iter().position(|point| *point == title.name).map(|point| point as u8);
            let frame = Frame { facing, character: character(&title.name), ..frame };
            (title, frame)
        });
        (self.frame_titles, self.frames) = named.unzip();
        (self.width, self.height) = (width, height);
    }

    pub fn is_font(&self) -> bool {
        (self.width, self.height) == (8, 8)
            && self.frames.iter().all(|frame| frame.character.is_some())
    }

    /// Its first frame, as it looks from `scale` times as far away.
    pub fn distant(&self, scale: usize) -> Self {
        let (columns, height) = (self.width / scale, self.height.div_ceil(scale));
        let width = columns.next_multiple_of(8);
        let shrink = |plane: &Plane| {
            let pixel = |at: usize| {
                let (x, y) = ((at % width).wrapping_sub((width - columns) / 2), at / width);
                let block = (0..scale * scale).filter(|_| x < columns).filter_map(|n| {
                    plane.get((y * scale + n / scale) * self.width + x * scale + n % scale)
                });
                3 * block.filter(|bit| **bit).count() >= scale * scale
            };
            (0..width * height).map(pixel).collect()
        };
        let frames = vec![self.frames[0].map(shrink)];
        let (name, frame_titles) = (format!("{}/{scale}", self.name), vec![Title::default()]);
        Self { name, width, height, frames, frame_titles, ..*self }
    }

    pub fn walks(&self) -> bool {
        self.animation.is_some_and(|animation| animation.play == Play::Walking)
    }

    /// For one of its [runs](Self::runs). It stands in its first frame unless one is named for
    /// that, and any other gesture that it lacks is standing.
    pub fn gait(&self, run: Range<usize>) -> Gait {
        let named =
            |gesture| run.clone().filter(move |&it| Gesture::of(&self.frame_titles[it]) == gesture);
        let stand = named(Some(Gesture::Stand)).next().unwrap_or(run.start);
        let mut steps = Vec::from_iter(named(None));
        steps.extend(steps.is_empty().then_some(stand));
        let [act, hurt] =
            [Gesture::Act, Gesture::Hurt].map(|it| named(Some(it)).next().unwrap_or(stand));
        Gait { steps, gestures: [stand, act, hurt] }
    }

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

/// The character itself, or its number as in `u003b`.
fn character(name: &str) -> Option<char> {
    match name.chars().collect::<Vec<_>>()[..] {
        [only] => Some(only),
        ['u', _, _, _, _, ..] => char::from_u32(u32::from_str_radix(&name[1..], 16).ok()?),
        _ => None,
    }
}

/// The default mask: the shape with its holes filled, grown by a pixel.
fn outline(ink: &Plane, width: usize) -> Plane {
    let (width, height) = (width as i32, (ink.len() / width) as i32);
    let index = |(x, y): (i32, i32)| {
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
    };
    let places = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let mut filled = vec![true; ink.len()];
    let mut outside: Vec<_> =
        places().filter(|&(x, y)| x == 0 || y == 0 || x == width - 1 || y == height - 1).collect();
    while let Some((x, y)) = outside.pop() {
        if let Some(at) = index((x, y)).filter(|&at| filled[at] && !ink[at]) {
            filled[at] = false;
            outside.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
    let near_filled = |(x, y): (i32, i32)| {
        (0..9).filter_map(|n| index((x + n % 3 - 1, y + n / 3 - 1))).any(|at| filled[at])
    };
    places().map(near_filled).collect()
}

//! A sprite, with its frames and how they play.

use std::ops::Range;

use bitvec::prelude::{BitVec, Msb0};

use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Graphic {
    pub name: String,
    pub span: Span,
    /// A multiple of 8.
    pub width: usize,
    pub height: usize,
    /// Never empty, in sheet order, with mirrors already made.
    pub frames: Vec<Frame>,
    /// Absent if it loops in step with everything else.
    pub animation: Option<Animation>,
    /// Its ink and its shade on the NES, in that machine's numbers.
    pub colours: Option<[u8; 2]>,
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
}

impl Frame {
    /// With each plane changed in the same way.
    pub fn map(&self, change: impl Fn(&Plane) -> Plane) -> Self {
        Self {
            ink: change(&self.ink),
            mask: change(&self.mask),
            shade: change(&self.shade),
            ..*self
        }
    }
}

impl Graphic {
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
        Self { name: format!("{}/{scale}", self.name), width, height, frames, ..*self }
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

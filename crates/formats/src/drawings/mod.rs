//! Art from paint programs and tile editors, as plain pixels, and the sprites that are cut from it.

#[cfg(feature = "imports")]
mod aseprite;
mod chr;
mod cutting;
mod key_colour;
mod png_file;
mod screen;
mod store;
mod timeline;
mod tones;
mod tracing;

use std::cell::OnceCell;

use image::{Rgb, RgbaImage};
use romancer_game::limits::{ANIMATION_FRAMES, IMAGE_SIDE};

use crate::files::has_ending;

pub use cutting::Cut;
pub use png_file::{LAYOUT_HEADING, LAYOUT_KEYWORD, layout};
pub use store::Drawings;
pub use tones::{DARK, SHADE};
pub use tracing::Tracing;

#[derive(Default)]
pub struct Drawing {
    /// There is at least one, and all have the same size.
    pub frames: Vec<RgbaImage>,
    /// For each frame, in milliseconds. Empty if the file does not say.
    durations: Vec<u32>,
    tags: Vec<Tag>,
    /// A Spectrum's memory, if that is what the file is.
    pub screen: Option<Vec<u8>>,
    /// How many tiles of the NES's it has, if that is what the file is.
    tiles: Option<u32>,
    /// In an indexed file. By the NES's custom, it is the background.
    first_of_palette: Option<Rgb<u8>>,
    is_opaque: OnceCell<bool>,
}

struct Tag {
    name: String,
    /// In the order in which they play. Never empty.
    frames: Vec<usize>,
}

impl Drawing {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, String> {
        match () {
            () if has_ending(name, ".scr") => screen::decode(bytes),
            () if has_ending(name, ".chr") => chr::decode(bytes),
            () if has_ending(name, ".png") => png_file::decode(bytes),
            #[cfg(feature = "imports")]
            () => aseprite::decode(bytes),
            #[cfg(not(feature = "imports"))]
            () => Err(crate::files::NO_IMPORTS.into()),
        }
    }

    fn is_opaque(&self) -> bool {
        let mut pixels = self.frames.iter().flat_map(|frame| frame.as_raw().as_chunks::<4>().0);
        *self.is_opaque.get_or_init(|| pixels.all(|pixel| pixel[3] >= tones::HALF_OPAQUE))
    }

    fn pixels(&self) -> usize {
        self.frames.len() * self.frames[0].len() / 4
    }
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    match (1..=IMAGE_SIDE).contains(&width) && (1..=IMAGE_SIDE).contains(&height) {
        true => Ok(()),
        false => Err(format!("it is {width}x{height}, and the limit is {IMAGE_SIDE}x{IMAGE_SIDE}")),
    }
}

fn check_length(frames: usize) -> Result<(), String> {
    match frames <= ANIMATION_FRAMES {
        true => Ok(()),
        false => Err(format!("it has {frames} frames, and the limit is {ANIMATION_FRAMES}")),
    }
}

//! The NES, on an MMC3 board with CHR-RAM.

mod background;
pub mod colours;
mod doors;
pub mod palettes;
mod panel;
mod pictures;
mod sound;
mod sprites;

pub use background::{TUNNEL_GRAIN, is_back_wall, painted_doors};

use super::assembly::{EngineFiles, Listing, explain};
use super::{Compiled, Rom, Target, saves};
use crate::cpu::Cpu;
use crate::diagnostic::{Diagnostic, Sources};
use crate::ogham;
use crate::stage::Bitmap;
use crate::stage::Pixel;

/// The lines of the screen at which the window and the panel start.
pub const WINDOW_TOP: i32 = 24;
pub const PANEL_TOP: i32 = 176;

const FILES: [&str; 12] = [
    "memory", "start", "controls", "light", "vblank", "stage", "doors", "panel", "sprites", "oam",
    "sound", "battery",
];
const BANK: usize = 0x2000;
const FIXED_BANKS: usize = 4;
const MOST_BANKS: usize = 64;

type Tile = [u8; 16];

/// The 8x8 at a place in a bitmap, given the colour number of each kind of pixel.
fn tile(bitmap: &Bitmap, left: i32, top: i32, colour: impl Fn(Pixel) -> u8) -> Tile {
    std::array::from_fn(|at| {
        bitmap.byte(left, top + at as i32 % 8, |pixel| colour(pixel) >> (at / 8) & 1 != 0)
    })
}

pub(super) fn link(
    compiled: &Compiled,
    files: EngineFiles<'_>,
    sources: &mut Sources,
) -> Result<Rom, Vec<Diagnostic>> {
    let game = &compiled.game;
    let frames = 10 + game.doors.len() / 500 + super::tables::most_live(game) / 12;
    let mut listing = Listing::new(compiled, frames);
    listing.constants([("WINDOW_TOP", WINDOW_TOP), ("PANEL_TOP", PANEL_TOP)]);
    listing.constant("SAVE_BYTES", saves::longest(game));
    colours::write(&mut listing);
    sound::write(compiled, &mut listing);
    let pages = listing.text_pages(compiled, "art");
    listing.directory("fixed", "text_pages", &pages);
    let mut errors = Vec::new();
    let (first_stage_tile, icon_bytes) = panel::write(compiled, &mut listing);
    let art = icon_bytes
        + compiled.words.symbols.len()
        + pictures::write(game, &mut listing)
        + background::write(compiled, first_stage_tile, &mut listing, &mut errors)
        + sprites::write(compiled, &mut listing, &mut errors);
    if !errors.is_empty() {
        return Err(errors);
    }
    let rules = ogham::generate(&compiled.engine, Cpu::Mos6502);
    let minds_banks = usize::from(game.wits.brains);
    let mut banks =
        (FIXED_BANKS + minds_banks + art.div_ceil(BANK)).next_power_of_two().min(MOST_BANKS);
    loop {
        let mut listing = listing.clone();
        listing.constant("BANKS", banks);
        match listing.link(Target::Nes, &FILES, &rules, files, sources) {
            Ok(program) => {
                let kinds: [(_, &[_]); 3] = [
                    ("program ROM", &["home", "fixed", "minds"][..2 + minds_banks]),
                    ("art ROM", &["art"]),
                    ("RAM", &["zero_page", "internal", "cartridge_ram"]),
                ];
                let memory = kinds
                    .map(|(name, regions)| (name, program.usage(regions)))
                    .map(|(name, (used, size))| (name, used, size));
                return Ok(Rom {
                    target: Target::Nes,
                    program,
                    memory: memory.into(),
                    loading_screen: None,
                });
            }
            // The art may not pack as tightly as its total suggests.
            Err(failure)
                if banks < MOST_BANKS
                    && failure.unplaced.iter().any(|(name, _)| name.starts_with("art_")) =>
            {
                banks *= 2
            }
            Err(failure) => return Err(explain(failure, Target::Nes)),
        }
    }
}

/// An iNES file: mapper 4, with a battery.
pub fn image(rom: &Rom) -> Vec<u8> {
    let banks = usize::from(rom.program.address("BANKS").expect("it was linked with this"));
    let mut image = vec![0xFF; 16 + banks * BANK];
    image[..16].fill(0);
    image[..7].copy_from_slice(&[b'N', b'E', b'S', 0x1A, (banks / 2) as u8, 0, 0x43]);
    for chunk in rom.program.chunks.iter().filter(|chunk| !chunk.bytes.is_empty()) {
        let start = 16 + usize::from(chunk.bank) * BANK + usize::from(chunk.address - 0x8000);
        image[start..][..chunk.bytes.len()].copy_from_slice(&chunk.bytes);
    }
    image
}

//! The 48K Spectrum.

mod containers;
mod images;
mod panel;
mod stages;

pub use containers::{cartridge, loaded_bytes, snapshot, tape};

use super::assembly::{EngineFiles, Listing, explain};
use super::{Compiled, Rom, Target};
use crate::cpu::Cpu;
use crate::diagnostic::{Diagnostic, Sources};
use crate::ogham;
use images::Images;

/// Just above the BASIC loader and its stack.
pub const LOAD_ADDRESS: u16 = 0x5E00;
const FILES: [&str; 8] = ["memory", "start", "shift", "stage", "picture", "queue", "blit", "panel"];
const REGIONS: [&str; 5] = ["basic", "slow", "gaps", "quick", "top"];
/// All but the screen and its attributes.
const RAM: usize = 0x10000 - 0x5B00;
/// About what the smallest game leaves free.
const MOST_SPARE: usize = 16_000;

pub(super) fn link(
    compiled: &Compiled,
    files: EngineFiles<'_>,
    sources: &mut Sources,
) -> Result<Rom, Vec<Diagnostic>> {
    let game = &compiled.game;
    let frames = 7 + game.doors.len() / 300 + super::tables::most_live(game) / 12;
    let mut listing = Listing::new(game, frames);
    listing.constant("LOAD_ADDRESS", LOAD_ADDRESS);
    let rules = ogham::generate(&compiled.engine, Cpu::Z80);

    // Spare memory holds shifted copies of sprites, which draw in half the time. Some of it is in
    // pieces too small to use, so the only sure way to find how much is to try.
    let (mut allowance, mut thrift) = (MOST_SPARE, 0);
    loop {
        let (mut listing, mut images) = (listing.clone(), Images::default());
        images.write_poses(&compiled.cast, &mut listing);
        stages::write(compiled, thrift, &mut images, &mut listing);
        panel::write(compiled, &mut images, &mut listing);
        let spent = images.write(allowance, &mut listing);
        let failure = match listing.link(Target::Spectrum, &FILES, &rules, files, sources) {
            Ok(program) => {
                let (used, size) = program.usage(&REGIONS);
                let memory = vec![("RAM", RAM - (size - used) - spent, RAM)];
                return Ok(Rom { target: Target::Spectrum, program, memory });
            }
            Err(failure) => failure,
        };
        match failure.unplaced_bytes() {
            short @ 1.. if spent > 0 => allowance = spent.saturating_sub(short.max(256)),
            1.. if thrift < stages::THRIFT.len() => (allowance, thrift) = (0, thrift + 1),
            _ => return Err(explain(failure, Target::Spectrum)),
        }
    }
}

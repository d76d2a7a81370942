//! The Spectrum: a 48K if the game fits one, and otherwise a 128K.

mod containers;
mod far;
mod images;
pub mod light;
mod loader;
mod panel;
mod pictures;
mod sound;
mod stages;

pub use containers::{cartridge, far_banks, loaded_bytes, snapshot, tape};

use super::assembly::{EngineFiles, Listing, explain};
use super::{Compiled, Rom, Target};
use crate::assembler::{Failure, Program};
use crate::cpu::Cpu;
use crate::diagnostic::{Diagnostic, Sources};
use crate::ogham;
use far::Far;
use images::Images;

const FILES: [&str; 14] = [
    "memory", "start", "sound", "controls", "shift", "stage", "picture", "queue", "blit", "panel",
    "light", "far", "unpack", "tape",
];
const REGIONS: [&str; 7] = ["basic", "slow", "gaps", "quick", "near", "high", "top"];
/// All but the screen and its attributes.
const RAM: usize = 0x10000 - 0x5B00;
/// About what the smallest game leaves free.
const MOST_SPARE: usize = 16_000;
/// More than drawing all the scenery as sprites can save.
const HOPELESS: usize = 8000;

pub fn is_128k(rom: &Rom) -> bool {
    rom.program.address("IS_128K") == Some(1)
}

/// Whether some of its scenery is drawn as sprites, for want of memory.
pub fn is_cramped(rom: &Rom) -> bool {
    rom.program.address("THRIFT") > Some(0)
}

/// Just above the BASIC loader and its stack.
fn above_loader(is_128k: bool) -> u16 {
    if is_128k { 0x6000 } else { 0x5E00 }
}

pub fn load_address(rom: &Rom) -> u16 {
    above_loader(is_128k(rom))
}

struct Linker<'a> {
    compiled: &'a Compiled,
    rules: String,
    /// The data that is the same in every attempt.
    data: Listing,
    files: EngineFiles<'a>,
}

pub(super) fn link(
    compiled: &Compiled,
    files: EngineFiles<'_>,
    sources: &mut Sources,
) -> Result<Rom, Vec<Diagnostic>> {
    let (game, mut data) = (&compiled.game, Listing::default());
    sound::write(compiled, &mut data);
    light::write(&mut data);
    pictures::write(game, &mut data);
    data.section("tables", "tape_name");
    data.bytes(containers::header(containers::CODE, &game.original_title, [0, 0x8000, 0x8000]));
    let linker =
        Linker { compiled, rules: ogham::generate(&compiled.engine, Cpu::Z80), data, files };
    let linked = match game.options.needs_128k {
        Some(is_128k) => linker.fit(is_128k, sources),
        None => linker.fit(false, sources).or_else(|_| linker.fit(true, sources)),
    };
    let (program, spent) = linked.map_err(|failure| explain(failure, Target::Spectrum))?;
    let ((used, size), (far_used, far_size)) =
        (program.usage(&REGIONS), program.usage(&["banks", "minds"]));
    let mut memory = vec![("RAM", RAM - (size - used) - spent, RAM)];
    memory.extend((far_size > 0).then_some(("128K banks", far_used, far_size)));
    Ok(Rom {
        target: Target::Spectrum,
        program,
        memory,
        loading_screen: pictures::loading_screen(game),
    })
}

impl Linker<'_> {
    /// Spare memory holds shifted copies of sprites, which draw in half the time. Some of it is in
    /// pieces too small to use, so the only sure way to find how much is to try. Gives what they took.
    fn fit(&self, is_128k: bool, sources: &mut Sources) -> Result<(Program, usize), Failure> {
        let (mut allowance, mut thrift) = (MOST_SPARE, 0);
        loop {
            let (listing, spent) = self.listing(is_128k, allowance, thrift);
            let failure =
                match listing.link(Target::Spectrum, &FILES, &self.rules, self.files, sources) {
                    Ok(program) => return Ok((program, spent)),
                    Err(failure) => failure,
                };
            match failure.unplaced_bytes() {
                short @ 1.. if spent > 0 => allowance = spent.saturating_sub(short.max(256)),
                1..HOPELESS if thrift < stages::THRIFT.len() => {
                    (allowance, thrift) = (0, thrift + 1)
                }
                _ => return Err(failure),
            }
        }
    }

    fn listing(&self, is_128k: bool, allowance: usize, thrift: usize) -> (Listing, usize) {
        let (compiled, game) = (self.compiled, &self.compiled.game);
        let (mut data, mut images) = (self.data.clone(), Images::default());
        let mut far = is_128k.then(|| Far::new(compiled, allowance));
        images.write_poses(
            &compiled.cast,
            |look| far.as_ref().is_some_and(|far| far.has_look(look)),
            &mut data,
        );
        stages::write(compiled, thrift, &mut images, far.as_mut(), &mut data);
        panel::write(compiled, &mut images, is_128k, &mut data);
        let spent = images.write(allowance, &mut data);
        let pages = data.text_pages(compiled, "bulk");
        data.section("tables", "text_pages");
        data.words(
            pages
                .iter()
                .map(|page| if is_128k { format!("{page},bank({page})") } else { page.clone() }),
        );
        let fetching = far.map_or(0, |far| far.write(compiled, &mut data));
        let frames = 7 + game.doors.len() / 300 + super::tables::most_live(game) / 12 + fetching;
        let mut listing = Listing::new(compiled, frames);
        listing.constants([
            ("LOAD_ADDRESS", above_loader(is_128k)),
            ("IS_128K", is_128k.into()),
            ("IS_TIGHT", (spent == 0).into()),
            ("THRIFT", thrift as u16),
        ]);
        listing.append(&data);
        (listing, spent)
    }
}

//! The Spectrum: a 48K if the game fits one, and otherwise a 128K.

mod buffer;
mod by_stage;
mod claims;
mod columns;
mod containers;
mod doorways;
mod far;
mod fitting;
mod fixtures;
mod furniture;
mod images;
mod light;
mod linker;
mod lists;
mod loader;
mod masks;
mod pace;
mod packing;
mod panel;
mod pictures;
mod places;
mod runs;
mod shelves;
mod slices;
mod sound;
mod splitting;
mod stages;
mod streams;
mod thinning;
mod tints;
mod turning;
mod vistas;

pub use containers::{cartridge, far_banks, loaded_bytes, snapshot, tape};
pub use furniture::view_bytes;
pub use loader::{MainBlock, main_block};
pub use pace::{Cure, SlowRoom, slow_rooms};
pub use thinning::LeftOut;

use romancer_base::{Sources, Stock};
use romancer_hardware::Target;

use crate::assembly::Listing;
use crate::memory::{Accountant, MemoryKind, Purpose, Refusal};
use crate::{Compiled, Rom, Symbol};
use fitting::Scrolling;
use linker::{Attempt, Builds, Linker};

const REGIONS: [&str; 7] = ["basic", "slow", "gaps", "quick", "near", "high", "top"];
/// All but the screen and its attributes.
const RAM: usize = 0x10000 - 0x5B00;
/// The most that the code and tables for four views add to a cartridge.
const VIEWS_CODE: usize = 1500;
/// About the most that packing a cartridge slowly saves.
const SLOW_PACKING_GAIN: usize = 200;

pub fn is_128k(rom: &Rom) -> bool {
    rom.value(Symbol::Is128k) == 1
}

/// How far a game has been squeezed to fit a 48K. Each step has those before it, and is slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Squeeze {
    SmallCode,
    Tokens,
    LeanRenderer,
    PackedSprites,
    MoreTokens,
}

pub fn squeeze(rom: &Rom) -> Option<Squeeze> {
    let steps = [
        (Symbol::IsLeast, Squeeze::MoreTokens),
        (Symbol::IsPacked, Squeeze::PackedSprites),
        (Symbol::IsLean, Squeeze::LeanRenderer),
        (Symbol::HasTokens, Squeeze::Tokens),
        (Symbol::IsSmall, Squeeze::SmallCode),
    ];
    steps.into_iter().find(|step| rom.value(step.0) == 1).map(|step| step.1)
}

/// Just above the BASIC loader and its stack.
fn above_loader(is_128k: bool) -> u16 {
    if is_128k { 0x6000 } else { 0x5E00 }
}

pub fn load_address(rom: &Rom) -> u16 {
    above_loader(is_128k(rom))
}

pub(super) fn link(
    compiled: &Compiled,
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    let builds = Builds::default();
    let mut link = |compiled: &Compiled| {
        link_by(Linker::fit_best, (compiled, &builds), usize::MAX, (stock, sources))
    };
    let whole = link(compiled)?;
    Ok(thinning::thin(compiled, whole, |thinner| link(thinner).ok()))
}

/// Whether or not it needs that, and with at most so many bytes for speed.
pub fn link_squeezed(
    compiled: &Compiled,
    (squeeze, most_spare): (Squeeze, usize),
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    let fit = |it: &mut Linker<'_>, sources: &mut Sources| it.fit(squeeze.layout(), sources);
    link_by(fit, (compiled, &Builds::default()), most_spare, (stock, sources)).map(|it| it.0)
}

/// As [`cartridge`], but a game that is only a little too large makes do with one view of
/// scenery, and no shifted copies.
pub fn fit_cartridge(
    compiled: &Compiled,
    rom: &Rom,
    stock: &Stock,
    sources: &mut Sources,
) -> Result<(Vec<u8>, usize), usize> {
    cartridge(rom, stock).or_else(|needed| {
        if is_128k(rom) || needed > 0x4000 + VIEWS_CODE {
            return Err(needed);
        }
        let spare = link_by(Linker::fit_best, (compiled, &Builds::default()), 0, (stock, sources));
        let (spare, _) = spare.map_err(|_| needed)?;
        cartridge(&spare, stock).or_else(|needed| match needed - 0x4000 {
            ..=SLOW_PACKING_GAIN => containers::pack_cartridge(&spare, stock, false),
            _ => Err(needed),
        })
    })
}

fn link_by<'a>(
    fit: impl FnOnce(&mut Linker<'a>, &mut Sources) -> Attempt,
    (compiled, builds): (&'a Compiled, &'a Builds),
    most_spare: usize,
    (stock, sources): (&'a Stock, &mut Sources),
) -> Result<(Rom, Scrolling), Refusal> {
    let has_spare_crowd = compiled.has_spare_crowd();
    let compiled = compiled.stored();
    let (game, mut data) = (&compiled.game, Listing::default());
    data.topics.begin(Purpose::Sounds, "pitches");
    sound::write(compiled, &mut data)?;
    data.topics.begin(Purpose::Engine, "colours");
    light::write(&mut data);
    tints::write(compiled, &mut data);
    pictures::write(game, &mut data);
    data.topics.begin(Purpose::Engine, "settings");
    data.section("tables", "tape_name");
    data.bytes(containers::header(containers::CODE, &game.original_title, [0, 0x8000, 0x8000]));
    let mut linker = Linker::new(compiled, builds, data, most_spare, stock);
    linker.has_spare_crowd = has_spare_crowd;
    let attempt = fit(&mut linker, sources);
    let (scrolling, (linked, topics)) = (linker.scrolling(&attempt), attempt);
    let regions = linked.as_ref().unwrap_or_else(|failure| &failure.placed).regions.iter();
    let linkable: usize = regions.filter(|it| REGIONS.contains(&&*it.name)).map(|it| it.size).sum();
    let kinds = [
        MemoryKind("RAM", &REGIONS, RAM - linkable),
        MemoryKind("128K banks", &["banks", "minds", "rules", "annex"], 0),
    ];
    let accountant = Accountant { compiled, topics: &topics, kinds: &kinds, sources };
    let program = linked.map_err(|failure| accountant.explain(failure, Target::Spectrum))?;
    let rom = Rom {
        target: Target::Spectrum,
        memory: accountant.accounts(&program, &[]),
        program,
        loading_screen: pictures::loading_screen(game),
        left_out: Vec::new(),
    };
    Ok((rom, scrolling))
}

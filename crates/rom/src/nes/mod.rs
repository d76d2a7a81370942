//! The NES, on an MMC3 board with CHR-RAM.

mod attributes;
mod background;
mod colours;
pub mod crowding;
mod doors;
mod furniture;
mod large;
mod packing;
pub(crate) mod palettes;
mod panel;
mod pictures;
mod sound;
mod sprites;
mod vistas;

pub(crate) use panel::stage_tiles;

use romancer_base::{Sources, Stock};
use romancer_game::{List, RoomId};
use romancer_hardware::{Cpu, Target};
use romancer_stage::{Bitmap, Pixel};

use crate::assembly::{self, Listing};
use crate::memory::{Accountant, MemoryKind, Purpose, Refusal};
use crate::{Compiled, Rom, Symbol};

pub(crate) use background::backgrounds;
use large::Battery;

/// The lines of the screen at which the window and the panel start.
pub const WINDOW_TOP: i32 = 24;
const PANEL_TOP: i32 = 176;

const FILES: [&str; 14] = [
    "memory",
    "start",
    "controls",
    "light",
    "vblank",
    "stage",
    "attributes",
    "doors",
    "furniture",
    "panel",
    "sprites",
    "oam",
    "sound",
    "battery",
];
const BANK: usize = 0x2000;
const FIXED_BANKS: usize = 4;
/// For the set pieces and saves, and for more of the assembly.
const ANNEX_BANKS: usize = 3;
const MOST_BANKS: usize = 64;
pub const MOST_BYTES: usize = MOST_BANKS * BANK;

type Tile = [u8; 16];

/// The 8x8 at a place in a bitmap, given the colour number of each kind of pixel.
fn tile(bitmap: &Bitmap, left: i32, top: i32, colour: impl Fn(Pixel) -> u8) -> Tile {
    let mut planes = [0_u64; 2];
    let kinds = [Pixel::Clear, Pixel::Black, Pixel::Shade, Pixel::Ink];
    for (kind, places) in kinds.into_iter().zip(bitmap.cell(left, top)) {
        planes[0] |= places * u64::from(colour(kind) & 1);
        planes[1] |= places * u64::from(colour(kind) >> 1 & 1);
    }
    (u128::from(planes[0]) << 64 | u128::from(planes[1])).to_be_bytes()
}

/// The same, for a bitmap whose pixels stand for a background palette's colours.
fn painted_tile(bitmap: &Bitmap, left: i32, top: i32) -> Tile {
    tile(bitmap, left, top, |pixel| [1, 0, 2, 3][pixel as usize])
}

/// How many tiles each room can have for its scenery: those that the panel leaves, and any that it
/// can borrow from its sprites, less those of its furniture.
pub(super) fn room_tiles(compiled: &Compiled) -> List<RoomId, usize> {
    let scratch = &mut Listing::default();
    let (first_tile, _) = panel::write(compiled, scratch);
    let (_, spare) = sprites::write(compiled, scratch, &mut Vec::new());
    let tiles = |(room, spare)| {
        background::most_tiles(first_tile, spare) - compiled.furniture.tiles(&compiled.game, room)
    };
    compiled.game.rooms.keys().zip(spare).map(tiles).collect()
}

pub(super) fn link(
    compiled: &Compiled,
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    let game = &compiled.game;
    let is_painted = game.rooms.iter().any(|room| {
        room.backdrop.is_some()
            || game.themes[room.theme].bands.iter().any(|it| !it.fill.is_empty())
    });
    let frames = 10
        + 2 * usize::from(is_painted)
        + game.written_doors().len() / 500
        + crate::slots::most_live(game) / 20;
    let mut listing = Listing::new(compiled, frames);
    listing.constants([("WINDOW_TOP", WINDOW_TOP), ("PANEL_TOP", PANEL_TOP)]);
    listing.topics.begin(Purpose::Engine, "colours");
    colours::write(compiled.panel.colours, &mut listing);
    listing.topics.begin(Purpose::Sounds, "pitches");
    sound::write(compiled, &mut listing)?;
    let pages = listing.text_pages(compiled, "art");
    listing.directory("fixed", "text_pages", &pages);
    let mut errors = Vec::new();
    listing.topics.begin(Purpose::Texts, "font and panel");
    let (_, icon_bytes) = panel::write(compiled, &mut listing);
    let (sprite_bytes, _) = sprites::write(compiled, &mut listing, &mut errors);
    let art = icon_bytes
        + compiled.words.symbols.len()
        + furniture::write(compiled, &mut listing)
        + pictures::write(compiled, &mut listing)
        + if game.parts.vistas() { vistas::write(compiled, &mut listing) } else { 0 }
        + backgrounds(compiled).write(&mut listing, &mut errors)
        + sprite_bytes;
    if !errors.is_empty() {
        return Err(errors.into());
    }
    let mut fit = |is_split, is_last_try, battery: Battery| {
        let mut listing = listing.clone();
        listing.is_last_try = is_last_try;
        listing.constant("SAVE_BYTES", battery.save_bytes);
        listing.constant("MAY_LEND", u8::from(battery.may_lend));
        fit(compiled, &listing, (art, is_split), stock, sources)
    };
    let over = |no: &Refusal| -> usize {
        no.memory.iter().map(|it| it.used().saturating_sub(it.size)).sum()
    };
    if compiled.may_need_splitting()
        && let Some(rom) = large::fit(game, |battery| fit(true, false, battery).ok())
    {
        return Ok(rom);
    }
    match fit(false, false, Battery::choices(game)[2]) {
        // Splitting gains memory in all, but loses some of what no bank hides.
        Err(whole) if over(&whole) > 0 => {
            // A game that lacks RAM had no earlier build, and so has no longer saves.
            let lacks_ram = whole.memory.last().is_some_and(|ram| ram.used() > ram.size);
            let mut fit_either = |battery| {
                fit(true, true, battery).or_else(|split| {
                    fit(false, true, battery)
                        .map_err(|whole| std::cmp::min_by_key(whole, split, over))
                })
            };
            let [tight, short, roomy] = Battery::choices(game);
            match fit_either(if lacks_ram { short } else { roomy }) {
                Err(_) if lacks_ram && tight != short => fit_either(tight),
                linked => linked,
            }
        }
        linked => linked,
    }
}

/// Links it on the smallest cartridge that holds so many bytes of art.
fn fit(
    compiled: &Compiled,
    listing: &Listing,
    (art, is_split): (usize, bool),
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    let build = if is_split { assembly::Build::Split } else { assembly::Build::Whole };
    let rules = assembly::rules(compiled, Cpu::Mos6502, build);
    let has_paging = crate::tables::has_paging(&compiled.game);
    // The art comes first, and may not pack as tightly as its total suggests.
    let has_space = FIXED_BANKS + 3 + ANNEX_BANKS + art.div_ceil(BANK) + 2 <= MOST_BANKS;
    let has_annex = is_split && has_space && (has_paging || compiled.game.parts.vistas());
    let more_banks =
        if is_split { 3 + ANNEX_BANKS * usize::from(has_annex) } else { has_paging.into() };
    let mut banks =
        (FIXED_BANKS + more_banks + art.div_ceil(BANK)).next_power_of_two().min(MOST_BANKS);
    let mut program_rom = vec!["home", "fixed", "rules", "more_rules", "annex", "more_home"];
    program_rom.extend((more_banks > 0).then_some("minds"));
    let kinds = [
        MemoryKind("program ROM", &program_rom, 0),
        MemoryKind("art ROM", &["art"], 0),
        MemoryKind("RAM", &["zero_page", "stack_page", "internal", "cartridge_ram"], 0),
    ];
    loop {
        let mut listing = listing.clone();
        listing.constants([
            ("BANKS", banks),
            ("IS_SPLIT", is_split.into()),
            ("HAS_ANNEX", has_annex.into()),
        ]);
        let linked = listing.link((compiled, Target::Nes), &FILES, &rules, stock, sources);
        let accountant = Accountant { compiled, topics: &listing.topics, kinds: &kinds, sources };
        match linked {
            Ok(program) => {
                let memory = accountant.accounts(&program, &[]);
                return Ok(Rom {
                    target: Target::Nes,
                    program,
                    memory,
                    loading_screen: None,
                    left_out: Vec::new(),
                });
            }
            // The art may not pack as tightly as its total suggests.
            Err(failure)
                if banks < MOST_BANKS
                    && (failure.unplaced.iter())
                        .any(|section| failure.placed.regions[section.region].name == "art") =>
            {
                banks *= 2
            }
            Err(failure) => return Err(accountant.explain(failure, Target::Nes)),
        }
    }
}

fn banks(rom: &Rom) -> usize {
    rom.value(Symbol::Banks).into()
}

/// Those before it hold only art.
pub fn first_code_bank(rom: &Rom) -> u8 {
    rom.value(Symbol::ArtBanks) as u8
}

/// From the start of the program ROM.
pub fn rom_offset(bank: u8, address: u16) -> usize {
    usize::from(bank) * BANK + usize::from(address - 0x8000)
}

/// An iNES file: mapper 4, with a battery.
pub fn image(rom: &Rom) -> Vec<u8> {
    let banks = banks(rom);
    let mut image = vec![0xFF; 16 + banks * BANK];
    image[..16].fill(0);
    image[..7].copy_from_slice(&[b'N', b'E', b'S', 0x1A, (banks / 2) as u8, 0, 0x43]);
    for chunk in rom.program.chunks.iter().filter(|chunk| !chunk.bytes.is_empty()) {
        let start = 16 + rom_offset(chunk.bank, chunk.address);
        image[start..][..chunk.bytes.len()].copy_from_slice(&chunk.bytes);
    }
    image
}

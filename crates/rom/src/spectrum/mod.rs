//! The Spectrum: a 48K if the game fits one, and otherwise a 128K.

mod buffer;
mod claims;
mod containers;
mod far;
mod images;
mod light;
mod loader;
mod pace;
mod panel;
mod pictures;
mod runs;
mod slices;
mod sound;
mod stages;
mod tints;

pub use containers::{cartridge, far_banks, loaded_bytes, snapshot, tape};
pub use loader::{MainBlock, main_block};
pub use pace::{Cure, SlowRoom, slow_rooms};

use romancer_assembler::{Failure, Placed, Program};
use romancer_base::{Sources, Stock};
use romancer_game::Game;
use romancer_hardware::{Cpu, Target};

use crate::assembly::{self, Listing};
use crate::memory::{Accountant, MemoryKind, Purpose, Refusal, Topics};
use crate::{Compiled, Rom, Symbol, vista};
use far::{Far, Packer};
use images::Images;
use runs::{Needs, Plan};

const FILES: [&str; 24] = [
    "memory", "start", "sound", "controls", "shift", "clock", "strips", "views", "runs", "stage",
    "picture", "queue", "blit", "boxes", "horizons", "show", "stream", "scenery", "panel", "light",
    "far", "unpack", "tape", "tints",
];
const REGIONS: [&str; 7] = ["basic", "slow", "gaps", "quick", "near", "high", "top"];
/// All but the screen and its attributes.
const RAM: usize = 0x10000 - 0x5B00;
/// About what the smallest game leaves free.
const MOST_SPARE: usize = 15_000;
/// The most that the code and tables for four views add to a cartridge.
const VIEWS_CODE: usize = 1000;
/// About the most that packing a cartridge slowly saves.
const SLOW_PACKING_GAIN: usize = 200;
/// What setting up any stage takes, in T-states.
const STAGE_TIME: usize = 160_000;
/// The least that is given up between two tries at fitting.
const STEP: usize = 256;
/// The most by which what is left without a place can overstate what is lacking.
const LARGEST_GAPS: usize = 6000;

/// Each shade of a vista, as it is on even lines.
const DITHERS: [u8; 4] = [0, 0x88, 0xAA, 0xEE];
const VISTA: vista::Form = vista::Form {
    in_scans: DITHERS,
    in_markers: DITHERS,
    first_row: 0x80,
    near: "pinned_tables",
    far: "bulk",
    is_all_far: true,
};

pub fn is_128k(rom: &Rom) -> bool {
    rom.value(Symbol::Is128k) == 1
}

/// Just above the BASIC loader and its stack.
fn above_loader(is_128k: bool) -> u16 {
    if is_128k { 0x6000 } else { 0x5E00 }
}

pub fn load_address(rom: &Rom) -> u16 {
    above_loader(is_128k(rom))
}

/// The frames that are allowed for setting up an empty room, from the T-states that each part of that
/// was measured to take. The frame in which the ROM then waits for the beam is to spare.
fn stage_frames(game: &Game, fetching: usize) -> usize {
    (STAGE_TIME + 300 * (game.doors.len() + game.objects.len()) + fetching).div_ceil(69_888)
}

struct Linker<'a> {
    compiled: &'a Compiled,
    is_split: bool,
    rules: assembly::Rules,
    /// The data that is the same in every attempt.
    data: Listing,
    scenery: Needs,
    /// Each look's place in the queue for shifted copies.
    claims: Vec<usize>,
    most_spare: usize,
    packer: Packer,
    stock: &'a Stock,
}

pub(super) fn link(
    compiled: &Compiled,
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    link_sparing(compiled, usize::MAX, stock, sources)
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
        let spare = link_sparing(compiled, 0, stock, sources).map_err(|_| needed)?;
        cartridge(&spare, stock).or_else(|needed| match needed - 0x4000 {
            ..=SLOW_PACKING_GAIN => containers::pack_cartridge(&spare, stock, false),
            _ => Err(needed),
        })
    })
}

fn link_sparing(
    compiled: &Compiled,
    most_spare: usize,
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    let (game, mut data) = (&compiled.game, Listing::default());
    data.topics.begin(Purpose::Sounds, "pitches");
    sound::write(compiled, &mut data)?;
    data.topics.begin(Purpose::Engine, "colours");
    light::write(&mut data);
    tints::write(compiled, &mut data);
    pictures::write(game, &mut data);
    if game.parts.vistas() {
        let (portraits, _) = vista::write(compiled, &VISTA, &mut data);
        data.section("tables", "portraits");
        portraits.iter().for_each(|it| data.line(format_args!(" dw {it}\n db bank({it})")));
    }
    data.topics.begin(Purpose::Engine, "settings");
    data.section("tables", "tape_name");
    data.bytes(containers::header(containers::CODE, &game.original_title, [0, 0x8000, 0x8000]));
    let rules = |is_split| assembly::rules(compiled, Cpu::Z80, is_split);
    let scenery = Needs::of(compiled);
    let claims = claims::places(compiled, &scenery);
    let mut linker = Linker {
        compiled,
        is_split: false,
        rules: rules(false),
        data,
        scenery,
        claims,
        most_spare,
        packer: Packer::default(),
        stock,
    };
    let (mut linked, mut topics) = (Err(Failure::default()), Topics::default());
    let is_short = |linked: &Result<_, Failure>| {
        linked.as_ref().is_err_and(|failure| failure.unplaced_bytes() > 0)
    };
    if game.options.needs_128k != Some(true) {
        let resort =
            if game.options.needs_128k.is_none() { Resort::Uncached } else { Resort::Last };
        (linked, topics) = linker.fit(false, resort, sources);
    }
    if linked.is_err() && game.options.needs_128k != Some(false) {
        (linked, topics) = linker.fit(true, Resort::Cached, sources);
        if is_short(&linked) {
            let whole = std::mem::replace(&mut linker.rules, rules(true));
            (linker.is_split, linker.scenery.is_art_packed) = (true, true);
            (linked, topics) = linker.fit(true, Resort::Last, sources);
            // The rules' bank may be wanted for something else.
            if is_short(&linked) {
                (linker.is_split, linker.scenery.is_art_packed) = (false, false);
                linker.rules = whole;
                if let (Ok(program), its_topics) = linker.fit(true, Resort::Uncached, sources) {
                    (linked, topics) = (Ok(program), its_topics);
                }
            }
        }
    }
    let regions = linked.as_ref().unwrap_or_else(|failure| &failure.placed).regions.iter();
    let linkable: usize = regions.filter(|it| REGIONS.contains(&&*it.name)).map(|it| it.size).sum();
    let kinds = [
        MemoryKind("RAM", &REGIONS, RAM - linkable),
        MemoryKind("128K banks", &["banks", "minds", "rules"], 0),
    ];
    let accountant = Accountant { compiled, topics: &topics, kinds: &kinds, sources };
    let program = linked.map_err(|failure| accountant.explain(failure, Target::Spectrum))?;
    Ok(Rom {
        target: Target::Spectrum,
        memory: accountant.accounts(&program, &[]),
        program,
        loading_screen: pictures::loading_screen(game),
    })
}

/// How far a layout may go to fit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Resort {
    /// Every room's scenery must be cached.
    Cached,
    Uncached,
    /// As that, and the author will be told what is lacking.
    Last,
}

/// What a try at fitting spends memory on.
struct Outlay<'a> {
    is_128k: bool,
    /// On shifted copies of sprites.
    allowance: usize,
    plan: Plan<'a>,
    has_far_views: bool,
    /// The first stays in main memory, even if the others are far.
    has_near_view: bool,
    buffer: usize,
}

impl Linker<'_> {
    /// Spare memory holds further views of scenery, and then shifted copies of sprites, which draw
    /// in half the time. Some of it is in pieces too small to use, so the only sure way to find how
    /// much is to try.
    fn fit(
        &self,
        is_128k: bool,
        resort: Resort,
        sources: &mut Sources,
    ) -> (Result<Program, Failure>, Topics) {
        let [roomy, usual, least] = buffer::sizes(self.compiled, self.scenery.listed_bytes);
        let (allowance, plan) =
            (MOST_SPARE.min(self.most_spare), self.scenery.plan(self.most_spare));
        let mut outlay = Outlay {
            is_128k,
            allowance,
            plan,
            has_far_views: is_128k,
            has_near_view: false,
            buffer: roomy,
        };
        let whose = (self.compiled, Target::Spectrum);
        loop {
            let (mut listing, spent) = self.listing(&outlay);
            let (rings, is_far) = (outlay.plan.spare_bytes(), outlay.has_far_views);
            let can_cut_views = rings > 0 && !is_far;
            listing.is_last_try =
                resort == Resort::Last && spent == 0 && !can_cut_views && outlay.buffer == least;
            let linked = listing.link(whose, &FILES, &self.rules, self.stock, sources);
            let Err(Failure { unplaced, placed, .. }) = &linked else {
                return (linked, listing.topics);
            };
            let is_banked = |it: &&Placed| !REGIONS.contains(&&*placed.regions[it.region].name);
            let in_banks: usize = unplaced.iter().filter(is_banked).map(|it| it.size).sum();
            let in_ram = unplaced.iter().map(|it| it.size).sum::<usize>() - in_banks;
            let short = (in_ram + in_banks).max(STEP);
            // On a 128K, a sprite that loses its shifted copies also goes far.
            let most_saved = 2 * spent + rings + outlay.buffer - least + LARGEST_GAPS;
            if unplaced.is_empty() || (in_ram > most_saved && resort != Resort::Last) {
                return (linked, listing.topics);
            } else if in_ram > 0 && spent > 0 && (in_ram >= STEP || outlay.buffer == usual) {
                outlay.allowance = spent.saturating_sub(in_ram.max(STEP));
            } else if is_far && resort != Resort::Cached && in_banks > 0 {
                if std::mem::replace(&mut outlay.has_near_view, true) {
                    outlay.plan = self.scenery.plan(rings.saturating_sub(in_banks));
                    outlay.has_far_views = outlay.plan.spare_bytes() > 0;
                }
            } else if spent > 0 {
                outlay.allowance = spent.saturating_sub(short);
            } else if outlay.buffer > usual {
                (outlay.allowance, outlay.buffer) = (outlay.buffer - usual, usual);
            } else if can_cut_views && resort != Resort::Cached {
                outlay.plan = self.scenery.plan(rings.saturating_sub(STEP.max(short / 4)));
                outlay.allowance = rings - outlay.plan.spare_bytes();
            } else if outlay.buffer > least && resort != Resort::Cached {
                outlay.buffer = least;
            } else {
                return (linked, listing.topics);
            }
        }
    }

    fn listing(&self, outlay: &Outlay<'_>) -> (Listing, usize) {
        let Outlay { is_128k, allowance, ref plan, has_far_views, has_near_view, buffer } = *outlay;
        let (compiled, game) = (self.compiled, &self.compiled.game);
        let (mut data, mut images) = (self.data.clone(), Images::default());
        let mut far = is_128k.then(|| Far::new(compiled, &self.claims, allowance));
        images.write_poses(
            &compiled.sprite_set,
            &self.claims,
            |look| far.as_ref().is_some_and(|far| far.has_look(look)),
            &mut data,
        );
        plan.write(has_near_view, &mut data);
        stages::write(compiled, &self.scenery.slices, far.as_mut(), &mut data);
        panel::write(compiled, &mut images, is_128k, &mut data);
        let spent = images.write(allowance, &mut data);
        let pages = data.text_pages(compiled, "bulk");
        data.section("tables", "text_pages");
        data.words(
            pages
                .iter()
                .map(|page| if is_128k { format!("{page},bank({page})") } else { page.clone() }),
        );
        let packer = self.is_split.then_some(&self.packer);
        let fetched = far.map_or(0, |far| far.write(compiled, packer, &mut data));
        let mut listing =
            Listing::new(compiled, stage_frames(game, fetched) + plan.shared_frames());
        listing.constants([
            ("LOAD_ADDRESS", above_loader(is_128k)),
            ("IS_128K", is_128k.into()),
            ("IS_SPLIT", self.is_split.into()),
            ("HAS_FAR_VIEWS", has_far_views.into()),
            ("BUFFER_BYTES", buffer as u16),
            ("IS_TIGHT", (spent == 0).into()),
            ("OBJECTS_A_FRAME", if is_128k || game.mind_parts.brains { 4 } else { 6 }),
        ]);
        listing.append(&data);
        (listing, spent)
    }
}

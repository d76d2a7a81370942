//! The Spectrum: a 48K if the game fits one, and otherwise a 128K.

mod buffer;
mod claims;
mod columns;
mod containers;
mod far;
mod fitting;
mod fixtures;
mod images;
mod light;
mod loader;
mod pace;
mod packing;
mod panel;
mod pictures;
mod places;
mod runs;
mod slices;
mod sound;
mod stages;
mod tints;

pub use containers::{cartridge, far_banks, loaded_bytes, snapshot, tape};
pub use loader::{MainBlock, main_block};
pub use pace::{Cure, SlowRoom, slow_rooms};

use std::cell::OnceCell;

use romancer_assembler::{Failure, Program};
use romancer_base::{Sources, Stock};
use romancer_game::Game;
use romancer_hardware::{Cpu, Target};

use crate::assembly::{self, Build, Listing};
use crate::memory::{Accountant, MemoryKind, Purpose, Refusal, Topics};
use crate::{Compiled, Rom, Symbol, vista};
use far::Far;
use fitting::{Layout, Outlay, Renderer, Resort, Shortage};
use images::Images;
use runs::Needs;

const FILES: [&str; 25] = [
    "memory", "start", "sound", "controls", "shift", "clock", "strips", "fixtures", "views",
    "runs", "stage", "picture", "queue", "blit", "boxes", "horizons", "show", "stream", "scenery",
    "panel", "light", "far", "unpack", "tape", "tints",
];
const REGIONS: [&str; 7] = ["basic", "slow", "gaps", "quick", "near", "high", "top"];
/// All but the screen and its attributes.
const RAM: usize = 0x10000 - 0x5B00;
/// The most that the code and tables for four views add to a cartridge.
const VIEWS_CODE: usize = 1500;
/// About the most that packing a cartridge slowly saves.
const SLOW_PACKING_GAIN: usize = 200;
/// A game that misses a 48K by no more than this is squeezed into one, whether or not it asks.
const NEAR_MISS: usize = 1000;
/// What setting up any stage takes, in T-states.
const STAGE_TIME: usize = 160_000;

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

/// How far a game has been squeezed to fit a 48K. Each step has those before it, and is slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Squeeze {
    SmallCode,
    LeanRenderer,
    PackedSprites,
}

pub fn squeeze(rom: &Rom) -> Option<Squeeze> {
    let steps = [
        (Symbol::IsPacked, Squeeze::PackedSprites),
        (Symbol::IsLean, Squeeze::LeanRenderer),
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

/// The frames that are allowed for setting up an empty room, from the T-states that each part of that
/// was measured to take. The frame in which the ROM then waits for the beam is to spare.
fn stage_frames(game: &Game, fetching: usize) -> usize {
    (STAGE_TIME + 300 * (game.written_doors().len() + game.objects.len()) + fetching)
        .div_ceil(69_888)
}

struct Linker<'a> {
    compiled: &'a Compiled,
    /// For each `Build`, made when it is first wanted.
    rules: [OnceCell<assembly::Rules>; 3],
    /// The data that is the same in every attempt.
    data: Listing,
    scenery: Needs,
    /// Each look's place in the queue for shifted copies.
    claims: Vec<usize>,
    most_spare: usize,
    stock: &'a Stock,
}

pub(super) fn link(
    compiled: &Compiled,
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    link_by(Linker::fit_best, compiled, usize::MAX, (stock, sources))
}

/// Whether or not it needs that, and with at most so many bytes for speed.
pub fn link_squeezed(
    compiled: &Compiled,
    (squeeze, most_spare): (Squeeze, usize),
    stock: &Stock,
    sources: &mut Sources,
) -> Result<Rom, Refusal> {
    let layout = fitting::SQUEEZES[squeeze as usize].0;
    link_by(|it, sources| it.fit(layout, sources), compiled, most_spare, (stock, sources))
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
        let spare = link_by(Linker::fit_best, compiled, 0, (stock, sources)).map_err(|_| needed)?;
        cartridge(&spare, stock).or_else(|needed| match needed - 0x4000 {
            ..=SLOW_PACKING_GAIN => containers::pack_cartridge(&spare, stock, false),
            _ => Err(needed),
        })
    })
}

fn link_by<'a>(
    fit: impl FnOnce(&mut Linker<'a>, &mut Sources) -> Attempt,
    compiled: &'a Compiled,
    most_spare: usize,
    (stock, sources): (&'a Stock, &mut Sources),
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
    let scenery = Needs::of(compiled);
    let claims = claims::places(compiled, &scenery);
    let rules = Default::default();
    let mut linker = Linker { compiled, rules, data, scenery, claims, most_spare, stock };
    let (linked, topics) = fit(&mut linker, sources);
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

/// A program or why there is none, and what its tables are for.
type Attempt = (Result<Program, Failure>, Topics);

impl Linker<'_> {
    /// Gives the first layout that fits, or else the failure that the author is to be told of.
    fn fit_best(&mut self, sources: &mut Sources) -> Attempt {
        let needs_128k = self.compiled.game.options.needs_128k;
        let tries_48k = needs_128k.map_or_else(|| self.data_fits_48k(), |needs| !needs);
        let on_48k = tries_48k.then(|| self.fit_48k(sources));
        if let Some(attempt) = on_48k.filter(|it| it.0.is_ok() || needs_128k.is_some()) {
            return attempt;
        }
        let (mut attempt, mut is_told) = ((Err(Failure::default()), Topics::default()), false);
        for layout in fitting::BANKED {
            let (linked, topics) = self.fit(layout, sources);
            if linked.as_ref().err().is_none_or(|it| !is_told && it.unplaced.is_empty()) {
                return (linked, topics);
            } else if !is_told {
                (attempt, is_told) = ((linked, topics), layout.resort == Resort::Last);
            }
        }
        attempt
    }

    /// If not even that does, there is no need to link it to find out.
    fn data_fits_48k(&self) -> bool {
        let buffers = buffer::sizes(self.compiled, false);
        let (listing, _) = self.listing(&Outlay::new(fitting::PLAIN, &self.scenery, buffers, 0));
        listing.listed_bytes <= RAM
    }

    /// A slower layout is taken if it has more views of the scenery. But unless the author has asked
    /// for a 48K, a game that would need much squeezing is better on a 128K.
    fn fit_48k(&mut self, sources: &mut Sources) -> Attempt {
        let mut best = self.fit(fitting::PLAIN, sources);
        let is_wanted = self.compiled.game.options.needs_128k.is_some();
        let is_settled = match &best.0 {
            Ok(_) => self.most_spare == 0,
            Err(failure) if failure.unplaced.is_empty() => true,
            Err(failure) => !is_wanted && failure.unplaced_bytes() > NEAR_MISS,
        };
        let mut views = self.fewest_views(&best);
        for (layout, most_views) in fitting::SQUEEZES.into_iter().filter(|_| !is_settled) {
            if views < most_views {
                let attempt = self.fit(layout, sources);
                let now = self.fewest_views(&attempt);
                if now > views || views == 0 {
                    (best, views) = (attempt, now);
                }
            }
        }
        best
    }

    /// Those of any room that scrolls, in the last attempt. It has none if it does not fit, and
    /// one more if it has all that it could want.
    fn fewest_views(&self, (linked, _): &Attempt) -> usize {
        let Ok(program) = linked else { return 0 };
        let spare = program.address(Symbol::SceneryBytes.name()).unwrap_or(0);
        let plan = self.scenery.plan(spare.into());
        let scrolling = self.scenery.stages.iter().filter(|need| need.can_scroll);
        let views = scrolling.map(|need| plan.views(need)).min().unwrap_or(4);
        // It would skip as many pictures as a quicker renderer does with two.
        let is_wasted =
            self.scenery.is_lean && pace::is_lean_too_slow(&self.compiled.game, &self.scenery);
        let is_whole = views == 4 && (plan.has_fixtures || !self.scenery.can_fix());
        if is_wasted { views.min(2) } else { views + usize::from(is_whole) }
    }

    fn fit(&mut self, layout: Layout, sources: &mut Sources) -> Attempt {
        self.scenery.is_art_packed = layout.build == Build::Split;
        self.scenery.is_lean = layout.renderer != Renderer::Quick;
        let buffers = buffer::sizes(self.compiled, self.scenery.is_lean);
        let mut outlay = Outlay::new(layout, &self.scenery, buffers, self.most_spare);
        let rules = self.rules[layout.build as usize]
            .get_or_init(|| assembly::rules(self.compiled, Cpu::Z80, layout.build));
        let files = FILES.map(|name| {
            if layout.renderer == Renderer::Packed && name == "blit" { "columns" } else { name }
        });
        let whose = (self.compiled, Target::Spectrum);
        loop {
            let (mut listing, copies) = self.listing(&outlay);
            listing.is_last_try = outlay.is_last(copies);
            let linked = listing.link(whose, &files, rules, self.stock, sources);
            let short = linked.as_ref().err().filter(|failure| !failure.unplaced.is_empty());
            if !short.is_some_and(|failure| outlay.save(&Shortage::of(failure, copies))) {
                return (linked, listing.topics);
            }
        }
    }

    /// Also gives what shifted copies take.
    fn listing(&self, outlay: &Outlay<'_>) -> (Listing, usize) {
        let Outlay { allowance, ref plan, has_far_views, has_near_view, buffer, .. } = *outlay;
        let Layout { is_128k, build, renderer, .. } = outlay.layout;
        let is_packed = renderer == Renderer::Packed;
        let allowance = if renderer == Renderer::Quick { allowance } else { 0 };
        let (is_split, is_small) = (build == Build::Split, build == Build::Small);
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
        stages::write(compiled, &self.scenery.slices, far.as_mut(), is_small, &mut data);
        panel::write(compiled, &mut images, is_128k, &mut data);
        let spent = if is_packed {
            images.write_packed(&mut data)
        } else {
            images.write(allowance, &mut data)
        };
        let pages = data.text_pages(compiled, "bulk");
        data.section("tables", "text_pages");
        data.words(
            pages
                .iter()
                .map(|page| if is_128k { format!("{page},bank({page})") } else { page.clone() }),
        );
        let fetched = far.map_or(0, |far| far.write(compiled, is_split, &mut data));
        let mut listing = Listing::new(
            compiled,
            stage_frames(game, fetched) + plan.shared_frames() + usize::from(is_small),
        );
        listing.constants([
            ("LOAD_ADDRESS", above_loader(is_128k)),
            ("IS_128K", is_128k.into()),
            ("IS_SPLIT", is_split.into()),
            ("IS_SMALL", is_small.into()),
            ("IS_PACKED", is_packed.into()),
            ("HAS_FAR_VIEWS", has_far_views.into()),
            ("BUFFER_BYTES", buffer as u16),
            ("IS_TIGHT", (spent == 0).into()),
            (
                "OBJECTS_A_FRAME",
                if is_small {
                    3
                } else if is_128k || game.mind_parts.brains {
                    4
                } else {
                    6
                },
            ),
        ]);
        listing.append(&data);
        (listing, spent)
    }
}

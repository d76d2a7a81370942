//! Links a game in one layout after another, and keeps the best that fits.

use std::cell::OnceCell;

use romancer_assembler::{Failure, Program};
use romancer_base::{Sources, Stock};
use romancer_game::Game;
use romancer_hardware::{Cpu, Target};

use super::far::Far;
use super::fitting::{self, Layout, Outlay, Renderer, Resort, Scrolling, Shortage};
use super::images::{self, Images};
use super::runs::{FRAME, Needs};
use super::vistas::Borrowed;
use super::{
    RAM, Squeeze, above_loader, buffer, claims, panel, places, splitting, stages, turning, vistas,
};
use crate::assembly::{self, Build, Listing};
use crate::memory::Topics;
use crate::sprite_set::own_look;
use crate::{Compiled, Symbol, slots, thrift};

const FILES: [&str; 33] = [
    "memory",
    "start",
    "sound",
    "controls",
    "shift",
    "clock",
    "strips",
    "fixtures",
    "views",
    "runs",
    "stage",
    "doorways",
    "picture",
    "queue",
    "turning",
    "blit",
    "boxes",
    "horizons",
    "show",
    "stream",
    "scenery",
    "panel",
    "light",
    "far",
    "shelves",
    "streams",
    "masks",
    "lists",
    "unpack",
    "tape",
    "tints",
    "furniture",
    "veil",
];
/// A game that misses a 48K by no more than this is squeezed into one, whether or not it asks.
const NEAR_MISS: usize = 1000;
/// What setting up any stage takes, in T-states.
const STAGE_TIME: usize = 160_000;
const TOKENS_TIME: usize = 60_000;
const HORIZONS_TIME: usize = 6000;

/// A game is not sent to a 128K for the sake of its furniture or its veil, which take about so much.
fn near_miss(game: &Game) -> usize {
    let has_flips = game.rooms.iter().any(|room| room.flips);
    NEAR_MISS + 1200 * usize::from(game.regions.have_furniture()) + 250 * usize::from(has_flips)
}

/// The T-states that setting up an empty room takes, from what each part of that was measured to.
/// The frame in which the ROM then waits for the beam is to spare.
fn stage_time(game: &Game, build: Build) -> usize {
    let [for_door, for_object] = match build {
        _ if build.has_tokens() && thrift::interprets_surveys(game) => [2500, 2500],
        _ if build.is_least() => [400, 300],
        _ => [300, 300],
    };
    let for_tokens = if build.has_tokens() { TOKENS_TIME } else { 0 };
    STAGE_TIME
        + HORIZONS_TIME * usize::from(game.themes.len() > 1)
        + for_tokens
        + for_door * game.written_doors().len()
        + for_object * game.objects.len()
}

/// A game's rules for each `Build`, made when they are first wanted.
pub type Builds = [OnceCell<assembly::Rules>; Build::COUNT];

pub struct Linker<'a> {
    compiled: &'a Compiled,
    rules: &'a Builds,
    /// The data that is the same in every attempt.
    data: Listing,
    scenery: Needs,
    /// Each look's place in the queue for shifted copies.
    claims: Vec<usize>,
    most_spare: usize,
    /// If it does not fit, its `crowd` will be lowered, which is better than interpreting minds.
    pub has_spare_crowd: bool,
    stock: &'a Stock,
}

/// A program or why there is none, and what its tables are for.
pub type Attempt = (Result<Program, Failure>, Topics);

impl<'a> Linker<'a> {
    pub fn new(
        compiled: &'a Compiled,
        rules: &'a Builds,
        data: Listing,
        most_spare: usize,
        stock: &'a Stock,
    ) -> Self {
        let scenery = Needs::of(compiled, compiled.may_need_splitting());
        let claims = claims::places(compiled, &scenery);
        Self { compiled, rules, data, scenery, claims, most_spare, has_spare_crowd: false, stock }
    }

    /// Gives the first layout that fits, or else the failure that the author is to be told of.
    pub fn fit_best(&mut self, sources: &mut Sources) -> Attempt {
        let needs_128k = self.compiled.game.options.needs_128k;
        // Rules that are too large for a 128K's main memory are too large for a 48K's.
        let [_, split, _] = fitting::BANKED;
        let tries_split = needs_128k != Some(false) && self.compiled.may_need_splitting();
        let split = tries_split.then(|| self.fit(split, sources));
        if let Some(attempt) = split.filter(|it| splitting::was_needed(&it.0, sources)) {
            return attempt;
        }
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
            Err(failure) => !is_wanted && failure.unplaced_bytes() > near_miss(&self.compiled.game),
        };
        let mut so_far = self.scrolling(&best);
        for squeeze in Squeeze::ALL.into_iter().filter(|_| !is_settled) {
            if so_far < squeeze.aim() {
                let attempt = self.fit(squeeze.layout(), sources);
                let now = self.scrolling(&attempt);
                if now > so_far || so_far == Scrolling::NotAtAll {
                    (best, so_far) = (attempt, now);
                }
            }
        }
        let has_minds = self.compiled.game.mind_parts.brains;
        if so_far == Scrolling::NotAtAll && !is_settled && has_minds && !self.has_spare_crowd {
            return self
                .fit(Layout { build: Build::Barest, ..Squeeze::MoreTokens.layout() }, sources);
        }
        best
    }

    pub fn scrolling(&mut self, (linked, _): &Attempt) -> Scrolling {
        let Ok(program) = linked else { return Scrolling::NotAtAll };
        let spare = program.address(Symbol::SceneryBytes.name()).unwrap_or(0);
        self.scenery.is_lean = program.address(Symbol::IsLean.name()) == Some(1);
        Scrolling::of(&self.compiled.game, &self.scenery, spare.into())
    }

    pub fn fit(&mut self, mut layout: Layout, sources: &mut Sources) -> Attempt {
        let pays = |it: Vec<_>| romancer_ogham::is_worth_interpreting(&self.compiled.engine, &it);
        if !layout.build.thrift(&self.compiled.game).interpreted.is_none_or(pays) {
            layout.build = Build::Small;
        }
        if self.scenery.is_art_packed != (layout.build == Build::Split) {
            self.scenery = Needs::of(self.compiled, layout.build == Build::Split);
            self.claims = claims::places(self.compiled, &self.scenery);
        }
        self.scenery.is_lean = layout.renderer != Renderer::Quick;
        let buffers = buffer::sizes(self.compiled, self.scenery.is_lean);
        let mut outlay = Outlay::new(layout, &self.scenery, buffers, self.most_spare);
        outlay.mirror_images = turning::most_saved(self.compiled);
        let rules = self.rules[layout.build as usize]
            .get_or_init(|| assembly::rules(self.compiled, Cpu::Z80, layout.build));
        let files = FILES.map(|name| {
            if layout.renderer == Renderer::Packed && name == "blit" { "columns" } else { name }
        });
        let files = [&files[..], layout.build.has_tokens().then_some("tokens").as_slice()].concat();
        let whose = (self.compiled, Target::Spectrum);
        let mut held_back = outlay.hold_back();
        loop {
            let (mut listing, copies) = self.listing(&outlay);
            listing.is_last_try = outlay.is_last(copies);
            listing.is_squeezed = layout.build.is_small();
            let linked = listing.link(whose, &files, rules, self.stock, sources);
            let short = linked.as_ref().err().filter(|failure| !failure.unplaced.is_empty());
            let wanted = held_back.take().zip(linked.as_ref().ok());
            if !wanted.is_some_and(|(wanted, program)| outlay.spend(wanted, program))
                && !short.is_some_and(|failure| outlay.save_enough(Shortage::of(failure, copies)))
            {
                return (linked, listing.topics);
            }
        }
    }

    /// Also gives what shifted copies take.
    fn listing(&self, outlay: &Outlay<'_>) -> (Listing, usize) {
        let Outlay { allowance, ref plan, has_far_views, has_near_view, buffer, .. } = *outlay;
        let Layout { is_128k, build, renderer, .. } = outlay.layout;
        let is_packed = renderer == Renderer::Packed;
        let (is_split, is_small) = (build == Build::Split, build.is_small());
        let (compiled, game) = (self.compiled, &self.compiled.game);
        let (mut data, mut images) = (self.data.clone(), Images::default());
        let mut far = is_128k
            .then(|| Far::new(compiled, &self.claims, allowance, is_split.then_some(buffer)));
        let turning = turning::write(compiled, outlay.turning, &mut data);
        let own = own_look(game.player.graphic);
        images.write_poses(
            &compiled.sprite_set,
            &self.claims,
            |look| far.as_ref().is_some_and(|far| far.has_look(look)),
            |look, frame| turning.get(&frame).filter(|_| look == own).cloned(),
            &mut data,
        );
        let borrowed = vistas::write(compiled, far.as_mut(), is_split && has_far_views, &mut data);
        // The land needs the far views' memory in any case.
        let is_lent = matches!(borrowed, Borrowed::FarViews { .. });
        plan.write(has_near_view && !is_lent, borrowed, &mut data);
        stages::write(compiled, &self.scenery.slices, far.as_mut(), outlay, &mut data);
        panel::write(compiled, &mut images, (far.as_ref(), build.has_tokens()), &mut data);
        let spent = if is_packed {
            images.write_packed(&mut data);
            0
        } else {
            // The shadow's copies are tiny, and it is drawn in every picture.
            let shadow = &compiled.sprite_set.looks[compiled.sprite_set.shadow()].frames;
            let is_spared = build.has_tokens() && renderer == Renderer::Quick;
            let spared = shadow.first().filter(|_| is_spared).map_or(0, images::copies_size);
            images.write(allowance + spared, &mut data).saturating_sub(spared)
        };
        let pages = data.text_pages(compiled, "bulk");
        data.section("tables", "text_pages");
        data.words(
            pages
                .iter()
                .map(|page| if is_128k { format!("{page},bank({page})") } else { page.clone() }),
        );
        let time = stage_time(game, build);
        let time = far.map_or(time, |far| far.write(compiled, time, &mut data));
        let unpacking = if is_small { places::time(compiled, build) } else { 0 };
        let frames = (time + plan.shared_time() + unpacking).div_ceil(FRAME);
        let mut listing = Listing::new(compiled, frames);
        let objects_a_frame = match build {
            _ if build.is_least() => 1,
            _ if is_small => 3,
            _ if is_128k || game.mind_parts.brains => 4,
            _ => 6,
        };
        listing.constants([
            ("LOAD_ADDRESS", above_loader(is_128k)),
            ("IS_128K", is_128k.into()),
            ("IS_SPLIT", is_split.into()),
            ("IS_SMALL", is_small.into()),
            ("HAS_TOKENS", build.has_tokens().into()),
            ("IS_LEAST", build.is_least().into()),
            ("IS_PACKED", is_packed.into()),
            ("HAS_FAR_VIEWS", has_far_views.into()),
            ("HAS_VEIL", outlay.has_veil.into()),
            ("BUFFER_BYTES", buffer as u16),
            ("IS_TIGHT", (spent == 0).into()),
            ("OBJECTS_A_FRAME", objects_a_frame),
            ("SLOT_COUNT", slots::actors(game) as u16),
        ]);
        listing.append(&data);
        (listing, spent)
    }
}

//! The layouts that are tried, and what is given up in each until the game fits.

use romancer_assembler::{Failure, Placed, Program};
use romancer_game::Game;

use super::runs::{Needs, Plan};
use super::turning::Turning;
use super::{REGIONS, Squeeze, VIEWS_CODE, pace};
use crate::assembly::Build;

/// About what the smallest game leaves free.
const MOST_SPARE: usize = 15_000;
/// The least that is given up between two tries at fitting.
const STEP: usize = 256;
/// The most by which what is left without a place can overstate what is lacking.
const LARGEST_GAPS: usize = 6000;
/// The most that a saving frees beyond what it is counted as, in the code that goes with it.
const WINDFALL: usize = 300;

#[derive(Clone, Copy)]
pub struct Layout {
    pub is_128k: bool,
    /// If the rules are split, far pictures are packed. If they are small, so are the lists of scenery.
    pub build: Build,
    pub renderer: Renderer,
    pub resort: Resort,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Renderer {
    Quick,
    /// It has no tables, no unrolled loops and no shifted copies.
    Lean,
    /// As that, and sprites are unpacked as they are drawn.
    Packed,
}

/// How far a layout may go to fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resort {
    /// Every room's scenery must be cached.
    Cached,
    Uncached,
    /// As that, and the author will be told what is lacking.
    Last,
}

pub const PLAIN: Layout = Layout {
    is_128k: false,
    build: Build::Whole,
    renderer: Renderer::Quick,
    resort: Resort::Uncached,
};
const SMALL: Layout = Layout { build: Build::Small, ..PLAIN };
const TOKENS: Layout = Layout { build: Build::Tokens, ..PLAIN };
const LEAN: Layout = Layout { renderer: Renderer::Lean, ..TOKENS };
const PACKED: Layout = Layout { renderer: Renderer::Packed, ..TOKENS };
const LEAST: Layout = Layout { build: Build::Least, resort: Resort::Last, ..PACKED };

/// How well a game's worst room scrolls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scrolling {
    /// The game does not fit.
    NotAtAll,
    OneView,
    Stepped,
    /// But for so many stages.
    TwoViews {
        with_four: usize,
    },
    FourViews,
    /// With any fixtures that it could have.
    AtItsBest,
}

impl Scrolling {
    /// With so many bytes for further views.
    pub fn of(game: &Game, scenery: &Needs, spare: usize) -> Self {
        let plan = scenery.plan(spare);
        let stages = scenery.stages.iter().filter(|need| need.can_scroll);
        // It would skip as many pictures as a quicker renderer does with two.
        let is_wasted = || scenery.is_lean && pace::is_lean_too_slow(game, scenery);
        let views = Vec::from_iter(stages.map(|need| plan.views(need)));
        match views.iter().min().unwrap_or(&4) {
            1 if plan.is_stepped => Self::Stepped,
            1 => Self::OneView,
            _ if is_wasted() => Self::TwoViews { with_four: 0 },
            2 => Self::TwoViews { with_four: views.iter().filter(|&&it| it == 4).count() },
            _ if plan.has_fixtures || !scenery.can_fix() => Self::AtItsBest,
            _ => Self::FourViews,
        }
    }
}

impl Squeeze {
    pub(super) const ALL: [Self; 5] =
        [Self::SmallCode, Self::Tokens, Self::LeanRenderer, Self::PackedSprites, Self::MoreTokens];

    pub(super) fn layout(self) -> Layout {
        match self {
            Self::SmallCode => SMALL,
            Self::Tokens => TOKENS,
            Self::LeanRenderer => LEAN,
            Self::PackedSprites => PACKED,
            Self::MoreTokens => LEAST,
        }
    }

    /// It is not worth its cost to a game that scrolls this well without.
    pub(super) fn aim(self) -> Scrolling {
        match self {
            Self::SmallCode | Self::Tokens => Scrolling::AtItsBest,
            Self::LeanRenderer => Scrolling::FourViews,
            Self::PackedSprites => Scrolling::TwoViews { with_four: 0 },
            Self::MoreTokens => Scrolling::Stepped,
        }
    }
}

/// Those for a 128K, from the best.
pub const BANKED: [Layout; 3] = [
    Layout { is_128k: true, resort: Resort::Cached, ..PLAIN },
    Layout { is_128k: true, build: Build::Split, resort: Resort::Last, ..PLAIN },
    // The rules' bank may be wanted for something else.
    Layout { is_128k: true, ..PLAIN },
];

/// What a try at fitting spends memory on. Spare memory holds further views of scenery, and then
/// shifted copies of sprites, which draw in half the time. Some of it is in pieces too small to use,
/// so the only sure way to find how much there is, is to try.
pub struct Outlay<'a> {
    pub layout: Layout,
    /// On shifted copies of sprites.
    pub allowance: usize,
    pub plan: Plan<'a>,
    pub has_far_views: bool,
    /// The first stays in main memory, even if the others are far.
    pub has_near_view: bool,
    /// Without it, a flip of the camera can tear.
    pub has_veil: bool,
    pub buffer: usize,
    pub turning: Turning,
    /// The most that turning saves.
    pub mirror_images: usize,
    usual_buffer: usize,
    bare_buffer: usize,
    least_buffer: usize,
    scenery: &'a Needs,
}

/// How a try failed, in bytes.
pub struct Shortage {
    /// What had no place.
    in_ram: usize,
    in_banks: usize,
    /// What was left of main memory, in pieces that none of that fitted.
    gaps: usize,
    /// What shifted copies took.
    copies: usize,
}

fn is_ram(program: &Program, region: usize) -> bool {
    REGIONS.contains(&&*program.regions[region].name)
}

/// The bytes of main memory that no section has.
pub fn free_ram(program: &Program) -> usize {
    let regions = (0..program.regions.len()).filter(|&region| is_ram(program, region));
    let used = program.sections.iter().filter(|it| is_ram(program, it.region)).map(|it| it.size);
    regions.map(|region| program.regions[region].size).sum::<usize>().saturating_sub(used.sum())
}

/// The most of main memory that dropping so many bytes of shifted copies frees. On a 128K, a sprite
/// that loses them also goes far. It is under half their size.
pub fn freed_with(copies: usize) -> usize {
    copies + copies / 2
}

impl Shortage {
    pub fn of(Failure { unplaced, placed, .. }: &Failure, copies: usize) -> Self {
        let bytes = |in_ram: bool| -> usize {
            let is_there = |section: &&Placed| is_ram(placed, section.region) == in_ram;
            unplaced.iter().filter(is_there).map(|it| it.size).sum()
        };
        Self { in_ram: bytes(true), in_banks: bytes(false), gaps: free_ram(placed), copies }
    }

    fn step(&self) -> usize {
        (self.in_ram + self.in_banks).max(STEP)
    }
}

impl<'a> Outlay<'a> {
    /// The ways to save memory, from the one that is missed least. Each says whether it did anything.
    const SAVINGS: [fn(&mut Self, &Shortage) -> bool; 12] = [
        Self::drop_copies_for_ram,
        Self::cut_far_views,
        Self::drop_copies,
        Self::use_usual_buffer,
        Self::drop_fixtures,
        Self::use_lean_buffer,
        |outlay, _| outlay.turn_player(Turning::Aslant),
        Self::use_bare_buffer,
        |outlay, _| outlay.turn_player(Turning::Always),
        Self::cut_near_views,
        Self::use_least_buffer,
        Self::drop_veil,
    ];

    /// All that is wanted, up to `most_spare` bytes for each of copies and views.
    pub fn new(layout: Layout, scenery: &'a Needs, buffers: [usize; 4], most_spare: usize) -> Self {
        let [buffer, usual_buffer, bare_buffer, least_buffer] = buffers;
        let mut outlay = Self {
            layout,
            allowance: 0,
            plan: scenery.plan(most_spare),
            has_far_views: layout.is_128k,
            has_near_view: false,
            has_veil: scenery.has_flips,
            buffer,
            turning: Turning::Never,
            mirror_images: 0,
            usual_buffer,
            bare_buffer,
            least_buffer,
            scenery,
        };
        outlay.allow(MOST_SPARE.min(most_spare));
        outlay
    }

    /// A split game seldom has room for all that is wanted, so its first try finds out what there is.
    /// Gives the whole outlay, for `spend`.
    pub fn hold_back(&mut self) -> Option<[usize; 2]> {
        (self.layout.build == Build::Split).then(|| {
            let buffer = std::mem::replace(&mut self.buffer, self.usual_buffer);
            [std::mem::take(&mut self.allowance), buffer]
        })
    }

    /// Asks for as much of that as a program left room for, and says whether that is any.
    pub fn spend(&mut self, [allowance, buffer]: [usize; 2], program: &Program) -> bool {
        let high = program.regions.iter().position(|it| it.name == "high");
        let used = program.sections.iter().filter(|it| Some(it.region) == high).map(|it| it.size);
        let high = high.map_or(0, |it| program.regions[it].size) - used.sum::<usize>();
        let (pinned, more) = (free_ram(program) - high, buffer.saturating_sub(self.buffer));
        let more = if more + STEP <= pinned { more } else { 0 };
        self.buffer += more;
        // A sprite that has copies is at hand too.
        self.allowance = allowance.min((high + pinned - more).saturating_sub(STEP) * 2 / 3);
        more > 0 || self.allowance >= STEP
    }

    /// Only the quick renderer has shifted copies.
    fn allow(&mut self, bytes: usize) {
        self.allowance = if self.layout.renderer == Renderer::Quick { bytes } else { 0 };
    }

    /// Gives something up, unless there is nothing left that could make the game fit. On a 48K it goes
    /// on for as long as another try would be sure to fail.
    pub fn save_enough(&mut self, tried: Shortage) -> bool {
        let (cost, had_views) = (self.cost(tried.copies), self.plan.most_views());
        let can_save = self.save(&tried);
        while can_save && !self.layout.is_128k && self.plan.most_views() == had_views {
            let copies = self.allowance;
            let in_ram = (tried.in_ram + self.cost(copies)).saturating_sub(cost + tried.gaps);
            if in_ram <= WINDFALL || !self.save(&Shortage { in_ram, copies, ..tried }) {
                break;
            }
        }
        can_save
    }

    /// The bytes that could be given up. Turning is taken to save all that it could.
    fn cost(&self, copies: usize) -> usize {
        let mirror_images = if self.turning == Turning::Never { self.mirror_images } else { 0 };
        copies + self.buffer + self.plan.spare_bytes() + mirror_images
    }

    fn save(&mut self, shortage: &Shortage) -> bool {
        if self.layout.resort != Resort::Last && self.is_hopeless(shortage) {
            return false;
        } else if self.lacks_pinned_memory(shortage) {
            self.buffer = self.usual_buffer;
            self.cut_far_views(shortage);
            return true;
        }
        Self::SAVINGS.iter().any(|saving| saving(self, shortage))
    }

    /// Whether the author is to be told what is lacking, if this does not fit.
    pub fn is_last(&self, copies: usize) -> bool {
        self.layout.resort == Resort::Last
            && copies == 0
            && !self.has_near_views()
            && self.buffer == self.least_buffer
            && !self.has_veil
    }

    fn is_hopeless(&self, shortage: &Shortage) -> bool {
        let rest = match self.layout.resort {
            Resort::Cached => self.buffer - self.usual_buffer + shortage.gaps + VIEWS_CODE,
            _ => {
                self.buffer.saturating_sub(self.least_buffer)
                    + self.plan.spare_bytes()
                    + LARGEST_GAPS
            }
        };
        shortage.in_ram > freed_with(shortage.copies) + rest
    }

    /// A little that no bank may hide has no place, though there is room elsewhere. Dropping copies
    /// would only make more room there, and the buffer is what is in its way.
    fn lacks_pinned_memory(&self, shortage: &Shortage) -> bool {
        let gain = self.buffer.saturating_sub(self.usual_buffer);
        let is_little = (1..=gain).contains(&shortage.in_ram);
        self.layout.is_128k && is_little && shortage.gaps > shortage.in_ram + STEP
    }

    fn may_skip_pictures(&self) -> bool {
        self.layout.resort != Resort::Cached
    }

    fn has_near_views(&self) -> bool {
        self.plan.spare_bytes() > 0 && !self.has_far_views
    }

    fn drop_copies_for_ram(&mut self, &Shortage { in_ram, copies, .. }: &Shortage) -> bool {
        let applies =
            in_ram > 0 && copies > 0 && (in_ram >= STEP || self.buffer == self.usual_buffer);
        if applies {
            self.allowance = copies.saturating_sub(in_ram.max(STEP));
        }
        applies
    }

    fn cut_far_views(&mut self, shortage: &Shortage) -> bool {
        // What a split game has no place for in the other banks can go where those are.
        let has_luxuries =
            self.layout.build == Build::Split && (shortage.copies > 0 || self.plan.has_fixtures);
        let applies = self.has_far_views
            && self.may_skip_pictures()
            && shortage.in_banks > 0
            && !has_luxuries;
        if applies && std::mem::replace(&mut self.has_near_view, true) {
            let spare = self.plan.spare_bytes().saturating_sub(shortage.in_banks);
            self.plan = self.scenery.plan(spare);
            self.has_far_views = self.plan.spare_bytes() > 0;
        }
        applies
    }

    fn drop_copies(&mut self, shortage: &Shortage) -> bool {
        let applies = shortage.copies > 0;
        if applies {
            self.allowance = shortage.copies.saturating_sub(shortage.step());
        }
        applies
    }

    fn use_usual_buffer(&mut self, _: &Shortage) -> bool {
        let applies = self.buffer > self.usual_buffer;
        if applies {
            self.allow(self.buffer - self.usual_buffer);
            self.buffer = self.usual_buffer;
        }
        applies
    }

    fn drop_fixtures(&mut self, _: &Shortage) -> bool {
        self.layout.build == Build::Split && std::mem::take(&mut self.plan.has_fixtures)
    }

    fn cut_near_views(&mut self, shortage: &Shortage) -> bool {
        let applies = self.has_near_views() && self.may_skip_pictures();
        if applies {
            if self.is_nearly_lean() {
                (self.turning, self.buffer) = (Turning::Never, self.usual_buffer);
            }
            let before = self.plan.spare_bytes();
            self.plan = self.scenery.plan(before.saturating_sub(STEP.max(shortage.step() / 4)));
            self.allow(before - self.plan.spare_bytes());
        }
        applies
    }

    /// The next steps are worth it only to keep the quick renderer, once tokens have not been enough.
    fn is_nearly_lean(&self) -> bool {
        self.layout.build.has_tokens()
            && self.layout.renderer == Renderer::Quick
            && self.has_near_views()
    }

    fn use_bare_buffer(&mut self, _: &Shortage) -> bool {
        let applies = self.is_nearly_lean() && self.buffer > self.bare_buffer;
        if applies {
            self.allow(STEP / 2);
            self.buffer = self.bare_buffer;
        }
        applies
    }

    fn turn_player(&mut self, turning: Turning) -> bool {
        let applies = self.is_nearly_lean() && self.turning < turning;
        if applies {
            self.turning = turning;
        }
        applies
    }

    fn drop_veil(&mut self, _: &Shortage) -> bool {
        self.layout.resort == Resort::Last && std::mem::take(&mut self.has_veil)
    }

    fn use_lean_buffer(&mut self, shortage: &Shortage) -> bool {
        self.layout.renderer != Renderer::Quick && self.use_least_buffer(shortage)
    }

    fn use_least_buffer(&mut self, _: &Shortage) -> bool {
        let applies = self.buffer > self.least_buffer && self.may_skip_pictures();
        if applies {
            self.buffer = self.least_buffer;
        }
        applies
    }
}

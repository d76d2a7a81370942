//! The memory and the time that the views of scenery need. `asm/spectrum/views.asm` describes them.

use std::collections::BTreeSet;
use std::ops::Range;

use romancer_stage::{BAND_LINE, Piece, WINDOW_HEIGHT, WINDOW_WIDTH, banner};

use super::fixtures::{self, Fixture};
use super::furniture::{self, Burden};
use super::slices::{self, Slices};
use super::vistas::Borrowed;
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

pub const BANDS: [Range<i32>; 2] = [0..BAND_LINE, BAND_LINE..WINDOW_HEIGHT];
const COLUMNS: usize = WINDOW_WIDTH as usize / 8;
const TABLE: usize = 256;
const VIEW_HEADER: usize = 22;
pub const RUN_HEADER: usize = 4;
const LINK: usize = 6;
const RING_UNIT: usize = 16;
pub const FRAME: usize = 69_888;
/// The most frames that `view_plans` can hold.
const MOST_FRAMES: usize = 15;
/// What a change of room can spend on views and objects together, and on views.
const SET_UP_FRAMES: usize = 13;
const VIEW_FRAMES: usize = 11;
/// What unpacking a room's art takes from those.
const UNPACKING_FRAMES: usize = 5;

/// About the bytes in the box of a sprite of 16x16.
const SMALL_BOX: usize = 80;

/// About what the code for each takes.
const FIXTURES_CODE: usize = 700;
const SPLITS_CODE: usize = 24;
const STEPPING_CODE: usize = 190;

/// What the runs at one x have in them.
#[derive(Clone, Copy, Default)]
pub struct Column {
    /// Of each band's record.
    pub bytes: [usize; 2],
    slices: usize,
    /// The lines of those, and of the ones that are reflections.
    drawn: usize,
    reflected: usize,
}

impl Column {
    /// The most T-states that it takes to make, once its pieces have been found.
    pub fn time(&self, is_lean: bool) -> usize {
        let (for_column, for_line) = if is_lean { (3800, 84) } else { (3100, 44) };
        let runs = self.bytes.iter().filter(|&&it| it > 0).map(|bytes| 750 + 23 * bytes);
        let reflecting = if is_lean { 125 * self.reflected } else { 0 };
        for_column + reflecting + runs.sum::<usize>() + 1100 * self.slices + for_line * self.drawn
    }
}

/// What one stage needs.
pub struct Need {
    pub can_scroll: bool,
    /// For each even x, with four views.
    pub columns: Vec<Column>,
    pub fixtures: Vec<Fixture>,
    /// The size of each band's ring, with one view, two, four, and four that have the fixtures.
    pub rings: [[usize; 2]; 4],
    /// Those of a stepped view, which has only the columns that are on whole bytes.
    pub stepped_rings: [usize; 2],
    /// The most T-states that a view takes to make, with shift tables and without.
    making: [usize; 2],
    /// And one column.
    slowest: [usize; 2],
    /// Those that it starts with.
    objects: usize,
}

pub struct Needs {
    /// The banner's is the last.
    pub stages: Vec<Need>,
    pub slices: Slices,
    /// The renderer is the smallest that there is, and gives every stage that scrolls as many views.
    pub is_lean: bool,
    pub is_art_packed: bool,
    pub has_flips: bool,
}

/// How many views each stage has.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    needs: &'a Needs,
    /// A stage that scrolls has two, or four, if each takes no more than so many bytes.
    most_for_two: usize,
    most_for_four: usize,
    pub has_fixtures: bool,
    /// Every stage has one view, which scrolls by whole columns.
    pub is_stepped: bool,
}

struct Shape {
    /// The size of every upper ring, unless each stage has its own.
    upper: Option<usize>,
    /// That of the view for each shift, if any stage has it.
    sizes: [Option<usize>; 4],
    bytes: usize,
}

/// A slice or a fixture, on the stage.
#[derive(Clone)]
pub struct Mark {
    pub xs: Range<i32>,
    pub lines: Range<i32>,
    /// The time that each line takes, against one that is lit.
    halves: usize,
    is_reflection: bool,
}

/// A run takes in any mark that is within `reach` pixels of its own.
pub fn columns<'a>(
    width: i32,
    marks: impl IntoIterator<Item = &'a Mark>,
    reach: i32,
) -> Vec<Column> {
    let mut columns = vec![(Column::default(), [(WINDOW_HEIGHT, 0); 2]); width as usize / 2];
    for Mark { xs, lines, halves, is_reflection } in marks {
        for x in ((xs.start - 6 - reach).max(0)..(xs.end + reach).min(width)).step_by(2) {
            let (column, runs) = &mut columns[x as usize / 2];
            column.slices += 1;
            column.drawn += lines.len() * halves / 2;
            column.reflected += lines.len() * usize::from(*is_reflection);
            for ((band, run), bytes) in BANDS.into_iter().zip(runs).zip(&mut column.bytes) {
                let (top, bottom) = (band.start.max(lines.start), band.end.min(lines.end));
                if top < bottom {
                    *run = (run.0.min(top & !1), run.1.max((bottom + 1) & !1));
                    *bytes = RUN_HEADER + (run.1 - run.0) as usize;
                }
            }
        }
    }
    columns.into_iter().map(|it| it.0).collect()
}

/// The most that so many columns side by side add up to, at every `step`th x.
fn fullest(columns: &[Column], step: usize, span: usize, size: impl Fn(&Column) -> usize) -> usize {
    let sizes = Vec::from_iter(columns.iter().map(size));
    let windows = sizes.windows(4 * span - 3).step_by(step);
    windows.map(|it| it.iter().step_by(4).sum()).max().unwrap_or(0)
}

pub fn marks(pieces: &[Piece], slices: &Slices) -> Vec<Mark> {
    let marks = pieces.iter().flat_map(|piece| {
        slices.get(piece.art).iter().map(|slice| Mark {
            xs: piece.x + slice.xs.start..piece.x + slice.xs.end,
            lines: piece.line + slice.lines.start..piece.line + slice.lines.end,
            halves: 2 + usize::from(slice.is_black),
            is_reflection: slice.is_reflection,
        })
    });
    marks.collect()
}

fn rings(columns: &[Column], step: usize, slides: bool) -> [usize; 2] {
    [0, 1].map(|band| {
        let most = |span| fullest(columns, step, span, |it| it.bytes[band]);
        // A link and a record's length can be lost at the seam.
        most(COLUMNS) + LINK + if slides { most(1) + LINK } else { 0 }
    })
}

/// If the stage has its own place between them.
fn ring_bytes([upper, lower]: [usize; 2]) -> usize {
    upper.next_multiple_of(RING_UNIT) + lower
}

/// A stage's `making` and `slowest`, given the time to search its pieces.
fn times(columns: &[Column], step: usize, search: usize) -> [[usize; 2]; 2] {
    [COLUMNS, 1].map(|span| {
        [false, true].map(|is_lean| fullest(columns, step, span, |it| search + it.time(is_lean)))
    })
}

impl Need {
    fn of(
        (width, can_scroll): (i32, bool),
        pieces: &[Piece],
        slices: &Slices,
        fixtures: Vec<Fixture>,
    ) -> Self {
        let (marks, step) = (marks(pieces, slices), if can_scroll { 1 } else { 4 });
        let [own, wide] = [0, 2].map(|reach| columns(width, &marks, reach));
        let four = rings(&wide, step, true);
        let rings = [rings(&own, step, false), rings(&own, step, true), four, four];
        let stepped_rings =
            [0, 1].map(|band| fullest(&own, 4, COLUMNS, |it| it.bytes[band]) + LINK);
        let [making, slowest] = times(&wide, step, 40 * pieces.len());
        let mut need = Self {
            can_scroll,
            columns: wide,
            fixtures: Vec::new(),
            rings,
            stepped_rings,
            making,
            slowest,
            objects: 0,
        };
        need.fix(fixtures, &marks, pieces.len());
        need
    }

    fn with_fixtures(&self, fixtures: &[Fixture], marks: &[Mark]) -> Vec<Column> {
        let mark = |it: &Fixture| Mark {
            xs: it.xs.clone(),
            lines: it.lines.clone(),
            halves: 6,
            is_reflection: false,
        };
        let fixed = Vec::from_iter(fixtures.iter().map(mark));
        columns(2 * self.columns.len() as i32, marks.iter().chain(&fixed), 2)
    }

    /// Gives them to a stage that scrolls.
    fn fix(&mut self, fixtures: Vec<Fixture>, marks: &[Mark], pieces: usize) {
        if !fixtures.is_empty() {
            let full = self.with_fixtures(&fixtures, marks);
            [self.making, self.slowest] = times(&full, 1, 40 * pieces + 100 * fixtures.len());
            (self.rings[3], self.fixtures) = (rings(&full, 1, true), fixtures);
        }
    }

    /// Adds each that leaves the rings within so many bytes. A small one must also add less to them
    /// than its box would take to show.
    fn fix_further(&mut self, wanted: Vec<Fixture>, marks: &[Mark], pieces: usize, most: usize) {
        let (mut fixtures, mut bytes) = (self.fixtures.clone(), ring_bytes(self.rings[3]));
        for fixture in wanted {
            if fixture.can_join(&fixtures) {
                let limit = if fixture.is_dear() { most } else { most.min(bytes + SMALL_BOX) };
                fixtures.push(fixture);
                match ring_bytes(rings(&self.with_fixtures(&fixtures, marks), 1, true)) {
                    more if more <= limit => bytes = more,
                    _ => _ = fixtures.pop(),
                }
            }
        }
        self.fix(fixtures, marks, pieces);
    }

    /// Allows for the worst that a shell could be furnished with.
    fn bear(&mut self, burden: Burden) {
        let add = |rings: &mut [usize; 2], more: [usize; 2]| {
            *rings = [0, 1].map(|band| rings[band] + more[band]);
        };
        for (views, rings) in self.rings.iter_mut().enumerate() {
            add(rings, burden.rings[views.min(2)]);
        }
        add(&mut self.stepped_rings, burden.stepped_rings);
        for renderer in 0..2 {
            self.making[renderer] += burden.making[renderer];
            self.slowest[renderer] = self.slowest[renderer].max(burden.slowest[renderer]);
        }
        self.columns = burden.usual;
    }

    fn bytes(&self, views: usize) -> usize {
        self.rings[views / 2].iter().sum()
    }
}

impl Needs {
    pub fn of(compiled: &Compiled, is_split: bool) -> Self {
        let (game, banner) = (&compiled.game, banner::scenery(&compiled.game));
        let stages = Vec::from_iter(compiled.scenery.iter().chain([&banner]));
        let showrooms = furniture::showrooms(compiled);
        let slices = Slices::of(game, &[&stages[..], &Vec::from_iter(&showrooms)].concat());
        let flips = game.rooms.iter().map(|room| room.flips).chain([true]);
        let (mut wishes, mut further) =
            (fixtures::of_rooms(compiled, is_split).into_iter(), Vec::new());
        let stages = stages.into_iter().zip(flips).map(|(scenery, flips)| {
            let can_scroll = scenery.width() > WINDOW_WIDTH && !flips;
            let wishes = wishes.next().filter(|_| can_scroll).unwrap_or_default();
            let pieces = slices::pieces(game, scenery);
            let mut need = Need::of((scenery.width(), can_scroll), &pieces, &slices, wishes.usual);
            further.push((wishes.further, pieces));
            if let Some(burden) = Burden::of(compiled, (scenery, can_scroll), &slices) {
                need.bear(burden);
            }
            need
        });
        let mut stages = Vec::from_iter(stages);
        // A stage has as many further fixtures as fit in the views that the fullest needs anyway.
        let most = stages.iter().filter(|it| it.can_scroll).map(|it| ring_bytes(it.rings[3])).max();
        let further = stages.iter_mut().zip(further).filter(|(_, further)| !further.0.is_empty());
        for (need, (further, pieces)) in further {
            need.fix_further(further, &marks(&pieces, &slices), pieces.len(), most.unwrap_or(0));
        }
        game.objects.iter().for_each(|it| stages[it.room.0].objects += 1);
        let has_flips = game.rooms.iter().any(|room| room.flips);
        Self { stages, slices, has_flips, is_lean: false, is_art_packed: is_split }
    }

    pub fn can_fix(&self) -> bool {
        !self.is_lean && self.stages.iter().any(|it| !it.fixtures.is_empty())
    }

    /// The best that takes no more than so many spare bytes. Every room gets two views before any
    /// gets four, and the plainest come first. Fixtures come last.
    pub fn plan(&self, spare: usize) -> Plan<'_> {
        let sizes = |views| {
            let sizes =
                self.stages.iter().filter(|it| it.can_scroll).map(move |it| it.bytes(views));
            BTreeSet::from_iter(sizes)
        };
        let plan = |most_for_two, most_for_four| Plan {
            needs: self,
            most_for_two,
            most_for_four,
            has_fixtures: false,
            is_stepped: false,
        };
        let fixed =
            self.can_fix().then(|| Plan { has_fixtures: true, ..plan(usize::MAX, usize::MAX) });
        let choices = if self.is_lean { 1 } else { usize::MAX };
        let fours = sizes(4).into_iter().rev().take(choices).map(|most| plan(usize::MAX, most));
        let twos = sizes(2).into_iter().rev().take(choices).map(|most| plan(most, 0));
        let scrolls = self.stages.iter().any(|it| it.can_scroll);
        let stepped = scrolls.then(|| Plan { is_stepped: true, ..plan(0, 0) });
        let mut plans = fixed.into_iter().chain(fours).chain(twos).chain(stepped);
        plans.find(|it| it.spare_bytes() <= spare).unwrap_or(plan(0, 0))
    }
}

impl Plan<'_> {
    pub fn views(&self, need: &Need) -> usize {
        if self.is_uniform() {
            return if self.most_for_two > 0 { 2 } else { 1 };
        }
        let choices = [(4, self.most_for_four), (2, self.most_for_two)].into_iter();
        let mut choices =
            choices.filter(|&(views, most)| need.can_scroll && need.bytes(views) <= most);
        choices.next().map_or(1, |it| it.0)
    }

    pub fn is_lean(&self) -> bool {
        self.needs.is_lean
    }

    /// Whether one byte of `view_plans` serves every stage.
    fn is_uniform(&self) -> bool {
        self.needs.is_lean && self.most_for_four == 0
    }

    pub fn fixtures<'a>(&self, need: &'a Need) -> &'a [Fixture] {
        if self.has_fixtures { &need.fixtures } else { &[] }
    }

    fn rings(&self, need: &Need) -> [usize; 2] {
        if self.is_stepped {
            return need.stepped_rings;
        }
        need.rings[self.views(need) / 2 + usize::from(!self.fixtures(need).is_empty())]
    }

    /// The views are divided between their rings at one place, or at each stage's own if that saves
    /// more than the table of those takes.
    fn shape(&self) -> Shape {
        let stages = &self.needs.stages;
        let shape = |upper: Option<usize>| {
            let mut sizes = [None; 4];
            for need in stages {
                let [own, lower] = self.rings(need);
                let size =
                    TABLE + VIEW_HEADER + upper.unwrap_or(own.next_multiple_of(RING_UNIT)) + lower;
                let views = sizes.iter_mut().step_by(4 / self.views(need));
                views.for_each(|most| *most = Some(size).max(*most));
            }
            let table = if upper.is_some() { 0 } else { SPLITS_CODE + stages.len() };
            Shape { upper, bytes: table + sizes.iter().flatten().sum::<usize>(), sizes }
        };
        let shared = shape(stages.iter().map(|it| self.rings(it)[0]).max());
        let own = (self.most_views() > 1).then(|| shape(None));
        own.filter(|it| it.bytes < shared.bytes).unwrap_or(shared)
    }

    fn bytes(&self) -> usize {
        let fixtures: usize = self.needs.stages.iter().map(|it| self.fixtures(it).len()).sum();
        self.shape().bytes
            + FIXTURES_CODE * usize::from(self.has_fixtures)
            + STEPPING_CODE * usize::from(self.is_stepped)
            + Fixture::BYTES * fixtures
    }

    /// What it takes beyond the least that one view for every stage can.
    pub fn spare_bytes(&self) -> usize {
        let lone = Self { most_for_two: 0, most_for_four: 0, has_fixtures: false, ..*self };
        let [plain, stepped] = [false, true].map(|is_stepped| Self { is_stepped, ..lone }.bytes());
        self.bytes() - plain.min(stepped)
    }

    /// How many more bytes would give a stage four views.
    pub fn lacks(&self, need: &Need) -> usize {
        Self { most_for_two: usize::MAX, most_for_four: need.bytes(4), is_stepped: false, ..*self }
            .bytes()
            .saturating_sub(self.bytes())
    }

    pub fn most_views(&self) -> usize {
        self.needs.stages.iter().map(|it| self.views(it)).max().unwrap_or(1)
    }

    fn making(&self, need: &Need) -> usize {
        let making = need.making[usize::from(self.needs.is_lean)];
        // These wait for the first picture, so they need not allow for the very worst.
        if self.needs.is_art_packed { making * 7 / 8 } else { making }
    }

    /// Views that wait for the first picture are not made while the last is still being shown. Unpacking
    /// fills that time anyway.
    fn waiting_frames(&self, need: &Need) -> usize {
        usize::from(!self.fixtures(need).is_empty() && !self.needs.is_art_packed)
    }

    /// How many of a stage's views are made as it opens. Of four, the rest are made in spare time.
    fn first_views(&self, need: &Need) -> usize {
        let frames = VIEW_FRAMES.min(SET_UP_FRAMES.saturating_sub(need.objects.div_ceil(4)));
        let frames =
            frames.saturating_sub(UNPACKING_FRAMES * usize::from(self.needs.is_art_packed));
        let frames = frames.saturating_sub(self.waiting_frames(need));
        (frames * FRAME / self.making(need)).clamp(1, self.views(need))
    }

    fn frames(&self, need: &Need, first_views: usize) -> usize {
        let making = (first_views * self.making(need)).div_ceil(FRAME);
        (making + self.waiting_frames(need)).min(MOST_FRAMES)
    }

    /// Its byte of `view_plans`.
    fn entry(&self, need: &Need, first_views: usize) -> usize {
        let step = 4 / self.views(need);
        16 * self.frames(need, first_views) + 4 * step * (first_views - 1) + 4 - step
    }

    /// The T-states to allow in every change of stage, if the stages are not told apart.
    pub fn shared_time(&self) -> usize {
        let time = self.needs.stages.iter().map(|it| self.making(it)).max();
        time.filter(|_| self.most_views() == 1).unwrap_or(0)
    }

    /// A vista has `borrowed` bytes from the start of the first view.
    pub fn write(&self, has_near_view: bool, borrowed: Borrowed, listing: &mut Listing) {
        let (borrowed, [least, most]) = match borrowed {
            Borrowed::FirstView(bytes) => (bytes, [0; 2]),
            Borrowed::FarViews { least, most } => (0, [least, most]),
        };
        let (stages, shape) = (&self.needs.stages, self.shape());
        let sliding = stages.iter().filter(|it| self.views(it) == 4);
        let slowest = sliding.map(|it| it.slowest[usize::from(self.needs.is_lean)]).max();
        listing.constants([
            ("SLOWEST_COLUMN", slowest.unwrap_or(0).min(FRAME)),
            ("HAS_SPLITS", shape.upper.is_none().into()),
            ("UPPER_END", TABLE + VIEW_HEADER + shape.upper.unwrap_or(0) - LINK),
            ("RING_UNIT", RING_UNIT),
            ("BORROWED_BYTES", borrowed),
            ("BAND_LINE", BAND_LINE as usize),
            ("VIEW_HEADER", VIEW_HEADER),
            ("RUN_HEADER", RUN_HEADER),
            ("LINK_BYTES", LINK),
            ("LIGHTS", slices::LIGHTS as usize),
            ("IS_REFLECTION", slices::IS_REFLECTION as usize),
            ("IS_LAST_SLICE", slices::IS_LAST_SLICE as usize),
            ("IS_LEAN", self.needs.is_lean.into()),
            ("MOST_VIEWS", self.most_views()),
            ("HAS_TWO_VIEWS", stages.iter().any(|it| self.views(it) == 2).into()),
            ("IS_STEPPED", self.is_stepped.into()),
            ("SCENERY_BYTES", self.spare_bytes()),
        ]);
        let (mut entries, mut lent) = (Vec::new(), 0_usize);
        for (view, size) in shape.sizes.into_iter().enumerate() {
            let Some(size) = size else {
                entries.push(" ds 4,0".to_owned());
                continue;
            };
            let name = format!("view_of_scenery_{view}");
            let (is_near, start) = (view == 0 && has_near_view, lent.next_multiple_of(TABLE));
            if !is_near && start < least && start + size <= most {
                listing.line(format_args!("{name} = land_rays+{start}"));
                entries.push(format!(" db hi({name}),bank(land_rays)\n dw {name}+{}", size - LINK));
                lent = start + size;
                continue;
            }
            let purpose = if view == 0 { Purpose::Rooms } else { Purpose::Spare };
            listing.topics.begin(purpose, "the scenery in view, in the fullest room");
            let memory = if is_near { "quick | slow" } else { "views" };
            listing.section(&format!("{memory}, align 256"), &name);
            listing.line(format_args!(" ds {size}"));
            if view == 0 && borrowed > 0 {
                listing.line(" lists_after_view");
            }
            entries.push(format!(" db hi({name}),bank({name})\n dw {name}+{}", size - LINK));
        }
        listing.constant("FAR_VIEWS_BYTES", lent.max(least));
        entries.truncate(if self.most_views() == 1 { 1 } else { 4 });
        listing.topics.begin(Purpose::Rooms, "places of scenery");
        listing.section("tables", "views");
        listing.line(entries.join("\n"));
        listing.topics.begin(Purpose::Spare, "scenery");
        fixtures::write(&Vec::from_iter(stages.iter().map(|it| self.fixtures(it))), listing);
        listing.section("tables", "upper_rings");
        listing.bytes(stages.iter().map(|it| self.rings(it)[0].div_ceil(RING_UNIT)));
        listing.section("tables", "view_plans");
        if self.is_uniform() {
            let first_views = stages.iter().map(|it| self.first_views(it)).min().unwrap_or(1);
            listing.bytes(stages.iter().map(|it| self.entry(it, first_views)).max());
        } else {
            listing.bytes(stages.iter().map(|it| self.entry(it, self.first_views(it))));
        }
    }
}

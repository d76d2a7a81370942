//! The memory and the time that the views of scenery need. `asm/spectrum/views.asm` describes them.

use std::collections::BTreeSet;
use std::ops::Range;

use romancer_stage::{BAND_LINE, Piece, Scenery, WINDOW_HEIGHT, WINDOW_WIDTH, banner};

use super::slices::{self, Slices};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

const BANDS: [Range<i32>; 2] = [0..BAND_LINE, BAND_LINE..WINDOW_HEIGHT];
const COLUMNS: usize = WINDOW_WIDTH as usize / 8;
const TABLE: usize = 256;
const VIEW_HEADER: usize = 22;
const RECORD_HEADER: usize = 6;
const LINK: usize = 8;
const FRAME: usize = 69_888;
/// The most frames that `view_plans` can hold.
const MOST_FRAMES: usize = 15;
/// What a change of room can spend on views and objects together, and on views.
const SET_UP_FRAMES: usize = 13;
const VIEW_FRAMES: usize = 11;
/// What unpacking a room's art takes from those.
const UNPACKING_FRAMES: usize = 5;

/// What the runs at one x have in them.
#[derive(Clone, Copy, Default)]
pub struct Column {
    /// Of each band's record.
    pub bytes: [usize; 2],
    slices: usize,
    /// The lines of those.
    drawn: usize,
}

/// What one stage needs.
pub struct Need {
    pub can_scroll: bool,
    /// For each even x, with fewer than four views and with four.
    pub columns: [Vec<Column>; 2],
    /// The size of each band's ring, with one view, two and four.
    rings: [[usize; 2]; 3],
    /// The most T-states that a view takes to make, with shift tables and without.
    making: [usize; 2],
    /// Those that it starts with.
    objects: usize,
}

pub struct Needs {
    /// The banner's is the last.
    pub stages: Vec<Need>,
    pub slices: Slices,
    /// The renderer is the smallest that there is, and has two views for all stages or for none.
    pub is_lean: bool,
    pub is_art_packed: bool,
}

/// How many views each stage has.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    needs: &'a Needs,
    /// A stage that scrolls has two, or four, if each takes no more than so many bytes.
    most_for_two: usize,
    most_for_four: usize,
}

/// A run takes in any slice that is within `reach` pixels of its own.
fn columns(width: i32, pieces: &[Piece], slices: &Slices, reach: i32) -> Vec<Column> {
    let mut columns = vec![(Column::default(), [(WINDOW_HEIGHT, 0); 2]); width as usize / 2];
    for (piece, slice) in
        pieces.iter().flat_map(|it| slices.get(it.art).iter().map(move |s| (it, s)))
    {
        let (left, right) = (piece.x + slice.xs.start - 6, piece.x + slice.xs.end - 2);
        let (top, bottom) = (piece.line + slice.lines.start, piece.line + slice.lines.end);
        for x in ((left - reach).max(0)..=(right + reach).min(width - 2)).step_by(2) {
            let (column, runs) = &mut columns[x as usize / 2];
            column.slices += 1;
            column.drawn += slice.lines.len() * (2 + usize::from(slice.is_black)) / 2;
            for ((band, run), bytes) in BANDS.into_iter().zip(runs).zip(&mut column.bytes) {
                let (top, bottom) = (band.start.max(top), band.end.min(bottom));
                if top < bottom {
                    *run = (run.0.min(top & !1), run.1.max((bottom + 1) & !1));
                    *bytes = RECORD_HEADER + (run.1 - run.0) as usize;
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

impl Need {
    fn of(scenery: &Scenery, flips: bool, pieces: &[Piece], slices: &Slices) -> Self {
        let (width, can_scroll) = (scenery.width(), scenery.width() > WINDOW_WIDTH && !flips);
        let columns = [0, 2].map(|reach| columns(width, pieces, slices, reach));
        let step = if can_scroll { 1 } else { 4 };
        let rings = [(0, false), (0, true), (1, true)].map(|(reach, slides)| {
            [0, 1].map(|band| {
                let most = |span| fullest(&columns[reach], step, span, |it| it.bytes[band]);
                // A link and a record's length can be lost at the seam.
                most(COLUMNS) + LINK + if slides { most(1) + LINK } else { 0 }
            })
        });
        let making = [(3100, 44), (3800, 84)].map(|(for_column, for_line)| {
            let time = fullest(&columns[1], step, COLUMNS, |it| {
                let runs = it.bytes.iter().filter(|&&it| it > 0).map(|bytes| 750 + 23 * bytes);
                for_column + runs.sum::<usize>() + 1100 * it.slices + for_line * it.drawn
            });
            time + 3000 + 40 * COLUMNS * pieces.len()
        });
        Self { can_scroll, columns, rings, making, objects: 0 }
    }

    fn rings(&self, views: usize) -> [usize; 2] {
        self.rings[views / 2]
    }

    fn bytes(&self, views: usize) -> usize {
        self.rings(views).iter().sum()
    }
}

impl Needs {
    pub fn of(compiled: &Compiled) -> Self {
        let (game, banner) = (&compiled.game, banner::scenery(&compiled.game));
        let stages = Vec::from_iter(compiled.scenery.iter().chain([&banner]));
        let slices = Slices::of(game, &stages);
        let flips = game.rooms.iter().map(|room| room.flips).chain([true]);
        let stages = stages.into_iter().zip(flips).map(|(scenery, flips)| {
            Need::of(scenery, flips, &slices::pieces(game, scenery), &slices)
        });
        let mut stages = Vec::from_iter(stages);
        game.objects.iter().for_each(|it| stages[it.room.0].objects += 1);
        Self { stages, slices, is_lean: false, is_art_packed: false }
    }

    /// The best that takes no more than so many spare bytes. Every room gets two views before any
    /// gets four, and the plainest come first.
    pub fn plan(&self, spare: usize) -> Plan<'_> {
        let sizes = |views| {
            let sizes =
                self.stages.iter().filter(|it| it.can_scroll).map(move |it| it.bytes(views));
            BTreeSet::from_iter(sizes)
        };
        let plan = |most_for_two, most_for_four| Plan { needs: self, most_for_two, most_for_four };
        if self.is_lean {
            let twos = Some(plan(usize::MAX, 0)).filter(|_| !sizes(2).is_empty());
            return twos.filter(|it| it.spare_bytes() <= spare).unwrap_or(plan(0, 0));
        }
        let fours = sizes(4).into_iter().rev().map(|most| plan(usize::MAX, most));
        let twos = sizes(2).into_iter().rev().map(|most| plan(most, 0));
        fours.chain(twos).find(|it| it.spare_bytes() <= spare).unwrap_or(plan(0, 0))
    }
}

impl Plan<'_> {
    pub fn views(&self, need: &Need) -> usize {
        if self.needs.is_lean {
            return if self.most_for_two > 0 { 2 } else { 1 };
        }
        let choices = [(4, self.most_for_four), (2, self.most_for_two)].into_iter();
        let mut choices =
            choices.filter(|&(views, most)| need.can_scroll && need.bytes(views) <= most);
        choices.next().map_or(1, |it| it.0)
    }

    /// Those of the view for each shift, if any stage has it.
    fn rings(&self) -> [Option<[usize; 2]>; 4] {
        let mut rings = [None; 4];
        for need in &self.needs.stages {
            let views = self.views(need);
            for ring in rings.iter_mut().step_by(4 / views) {
                let (most, own) = (ring.unwrap_or([0; 2]), need.rings(views));
                *ring = Some([0, 1].map(|band| most[band].max(own[band])));
            }
        }
        rings
    }

    fn bytes(&self) -> usize {
        self.rings().into_iter().flatten().map(|it| TABLE + VIEW_HEADER + it[0] + it[1]).sum()
    }

    /// What it takes beyond one view for every stage.
    pub fn spare_bytes(&self) -> usize {
        self.bytes() - Self { most_for_two: 0, most_for_four: 0, ..*self }.bytes()
    }

    /// How many more bytes would give a stage four views.
    pub fn lacks(&self, need: &Need) -> usize {
        Self { most_for_two: usize::MAX, most_for_four: need.bytes(4), ..*self }.bytes()
            - self.bytes()
    }

    fn most_views(&self) -> usize {
        self.rings().iter().flatten().count()
    }

    fn making(&self, need: &Need) -> usize {
        need.making[usize::from(self.needs.is_lean)]
    }

    /// How many of a stage's views are made as it opens. Of four, the rest are made in spare time.
    fn first_views(&self, need: &Need) -> usize {
        let frames = VIEW_FRAMES.min(SET_UP_FRAMES.saturating_sub(need.objects.div_ceil(4)));
        let frames =
            frames.saturating_sub(UNPACKING_FRAMES * usize::from(self.needs.is_art_packed));
        (frames * FRAME / self.making(need)).clamp(1, self.views(need))
    }

    fn frames(&self, need: &Need, first_views: usize) -> usize {
        (first_views * self.making(need)).div_ceil(FRAME).min(MOST_FRAMES)
    }

    /// Its byte of `view_plans`.
    fn entry(&self, need: &Need, first_views: usize) -> usize {
        let step = 4 / self.views(need);
        16 * self.frames(need, first_views) + 4 * step * (first_views - 1) + 4 - step
    }

    /// What to allow in every change of stage, if the stages are not told apart.
    pub fn shared_frames(&self) -> usize {
        let frames = self.needs.stages.iter().map(|it| self.frames(it, 1)).max();
        frames.filter(|_| self.most_views() == 1).unwrap_or(0)
    }

    pub fn write(&self, has_near_view: bool, listing: &mut Listing) {
        let stages = &self.needs.stages;
        listing.constants([
            ("BAND_LINE", BAND_LINE as usize),
            ("VIEW_HEADER", VIEW_HEADER),
            ("RECORD_HEADER", RECORD_HEADER),
            ("LINK_BYTES", LINK),
            ("LIGHTS", slices::LIGHTS as usize),
            ("IS_LAST_SLICE", slices::IS_LAST_SLICE as usize),
            ("IS_LEAN", self.needs.is_lean.into()),
            ("MOST_VIEWS", self.most_views()),
            ("HAS_TWO_VIEWS", stages.iter().any(|it| self.views(it) == 2).into()),
            ("SCENERY_BYTES", self.spare_bytes()),
        ]);
        let mut entries = Vec::new();
        for (view, rings) in self.rings().into_iter().enumerate() {
            let Some([upper, lower]) = rings else {
                entries.push(" ds 6,0".to_owned());
                continue;
            };
            let (name, middle) = (format!("view_of_scenery_{view}"), TABLE + VIEW_HEADER + upper);
            let purpose = if view == 0 { Purpose::Rooms } else { Purpose::Spare };
            listing.topics.begin(purpose, "the scenery in view, in the fullest room");
            let memory = if view == 0 && has_near_view { "quick | slow" } else { "views" };
            listing.section(&format!("{memory}, align 256"), &name);
            listing.line(format_args!(" ds {}", middle + lower));
            let [upper, lower] = [middle - LINK, middle + lower - LINK];
            entries.push(format!(" db hi({name}),bank({name})\n dw {name}+{upper},{name}+{lower}"));
        }
        entries.truncate(if self.most_views() == 1 { 1 } else { 4 });
        listing.topics.begin(Purpose::Rooms, "places of scenery");
        listing.section("tables", "views");
        listing.line(entries.join("\n"));
        listing.topics.begin(Purpose::Spare, "scenery");
        listing.section("tables", "view_plans");
        if self.needs.is_lean {
            let first_views = stages.iter().map(|it| self.first_views(it)).min().unwrap_or(1);
            listing.bytes(stages.iter().map(|it| self.entry(it, first_views)).max());
        } else {
            listing.bytes(stages.iter().map(|it| self.entry(it, self.first_views(it))));
        }
    }
}

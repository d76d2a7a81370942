//! Each floor, cut into cells. All the pixels of a cell are in reach of the same things and under
//! the same footprints, so it matters only which cell something is in.

use std::ops::Range;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::{Door, DoorId, FRONT_Y, Game, List, ObjectId, RoomId, Slice, Spot, State};
use rustc_hash::FxHashMap;

use super::areas::Layouts;
use super::cutting::{Cut, Run, cut, rectangle};
use super::shoving::{SHOVES, Yard};

/// Further than any floor goes.
const BEYOND: i32 = 1 << 16;

pub type CellId = usize;
/// A cell, or [`Floors::home`].
pub type Site = usize;
pub type Sites = FixedBitSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Way {
    pub from: CellId,
    pub to: CellId,
    pub door: Option<DoorId>,
    /// The door at which a flight from that one lands.
    pub landing: Option<DoorId>,
    pub is_sure: bool,
    /// Nothing has its home in the way.
    pub is_clear: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub room: RoomId,
    /// Each footprint over it: the object, and half its width.
    pub footprints: Vec<(ObjectId, i32)>,
    /// Nobody can get between it and the back or front wall, to push something away.
    pub lane: Option<i32>,
    /// Each thing that can be pushed from here to the middle of the room, if that ever matters.
    pub free: Vec<ObjectId>,
    pub exits: Vec<Way>,
    pub entries: Vec<Way>,
    /// Those of its room that it is in.
    pub(super) marks: Rc<[usize]>,
    runs: Rc<[Run]>,
}

impl Cell {
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.runs.iter().flat_map(|(y, run)| run.clone().map(move |x| (x, *y)))
    }
}

/// A push from one cell to the next.
#[derive(Clone, Default)]
pub struct Crossing {
    pub is_sure: bool,
    /// Where the player could be.
    pub stands: Vec<CellId>,
}

/// Where a thing that has to be pushed can be pushed.
#[derive(Clone, Default)]
pub struct Pushes {
    pub between: FxHashMap<(CellId, CellId), Crossing>,
    /// From its home: where the player stands, where it comes to, and whether that is sure.
    pub first: Vec<(CellId, CellId, bool)>,
}

#[derive(Clone, Default)]
pub struct Floors {
    pub cells: Vec<Cell>,
    /// Stands for the very pixel on which a thing began.
    pub home: Site,
    pub rooms: List<RoomId, Range<CellId>>,
    /// The cells in reach of each object's home.
    pub zones: List<ObjectId, Sites>,
    /// The cell of each object's home. A door's has one in each room.
    pub homes: List<ObjectId, Vec<CellId>>,
    /// Absent if it is never pushed, or could as well be taken.
    pub pushes: List<ObjectId, Option<Pushes>>,
    pub(super) marks: List<RoomId, Vec<Mark>>,
    pub(super) layouts: Layouts,
    cuts: List<RoomId, Rc<Cut>>,
    reach: i32,
}

/// Where an object begins, in each room that it is in.
pub fn home_spots(game: &Game, object: ObjectId) -> Vec<(RoomId, Spot)> {
    let object = &game.objects[object];
    match object.door {
        Some(door) => {
            game.doors[door].sides(&game.rooms).map(|(room, _, at)| (room, (at.x, at.y))).collect()
        }
        None => vec![(object.room, (object.at.x, object.at.y))],
    }
}

/// A part of a floor that cells are cut by.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Zone(ObjectId),
    Footprint(ObjectId, i32),
    Lane(ObjectId, i32),
    /// It can be pushed from here to something else, as it cannot from elsewhere.
    Basin(ObjectId),
    /// The same, for the middle of the room, and so for most things that can be moved too.
    Free(ObjectId),
}

fn zone(game: &Game, spot: Spot) -> Vec<Run> {
    rectangle(spot, (game.reach.into(), game.reach.into()))
}

fn regions(
    game: &Game,
    partners: &Slice<ObjectId, Vec<ObjectId>>,
    extras: &[ObjectId],
) -> List<RoomId, Vec<(Mark, Vec<Run>)>> {
    let mut regions = List::from(vec![Vec::new(); game.rooms.len()]);
    for (id, object) in game.objects.iter_enumerated() {
        let takes_part =
            |state: &State| state.event.is_some() || !state.exits.is_empty() || state.flags.take;
        let solids = object.states.iter().filter(|state| state.flags.solid);
        let mut halves: Vec<_> = solids.map(|state| game.half_width(state)).collect();
        halves.sort_unstable();
        halves.dedup();
        for (room, spot) in home_spots(game, id) {
            if extras.binary_search(&id).is_ok() {
                regions[room].push((Mark::Zone(id), rectangle((0, 0), (BEYOND, BEYOND))));
            } else if object.states.iter().any(takes_part) || !partners[id].is_empty() {
                regions[room].push((Mark::Zone(id), zone(game, spot)));
            }
            for &half in halves.iter().filter(|_| object.door.is_none()) {
                let extent = (half + PLAYER_HALF_WIDTH - 1, FOOTPRINT_DEPTH - 1);
                regions[room].push((Mark::Footprint(id, half), rectangle(spot, extent)));
            }
        }
    }
    regions
}

fn sure_shoves(game: &Game, object: ObjectId) -> usize {
    Yard::sure_kinds(game.objects[object].states.iter().any(|it| it.flags.solid))
}

/// For each thing that has to be pushed, each room that it may be in.
fn yards(game: &Game, is_fixed: impl Fn(ObjectId) -> bool) -> Vec<(ObjectId, RoomId, Yard)> {
    let solids = |room: RoomId| {
        let objects = game.objects.iter_enumerated();
        let fixed =
            objects.filter(|(id, it)| it.room == room && it.door.is_none() && is_fixed(*id));
        let lasting = fixed.filter(|(_, it)| it.states.iter().all(|state| state.flags.solid));
        let footprints = lasting.filter_map(|(_, it)| {
            Some(((it.at.x, it.at.y), it.states.iter().map(|it| game.half_width(it)).min()?))
        });
        footprints.collect()
    };
    let mut yards = Vec::new();
    for (id, object) in game.objects.iter_enumerated() {
        let heavy = object.states.iter().filter(|state| state.flags.push && !state.flags.take);
        let Some(half) = heavy.map(|state| game.half_width(state)).min() else { continue };
        let rooms = game.rooms.keys().filter(|&it| it == object.room || game.can_leave_room(id));
        yards.extend(rooms.map(|it| (id, it, Yard::new(game.rooms[it].width(), half, solids(it)))));
    }
    yards
}

impl Floors {
    /// `partners` are those that it may matter for each object to be near.
    pub fn new(
        game: &Game,
        partners: &Slice<ObjectId, Vec<ObjectId>>,
        is_fixed: impl Fn(ObjectId) -> bool,
        extras: &[ObjectId],
    ) -> Self {
        let mut floors = Self { reach: game.reach.into(), ..Self::default() };
        let (mut regions, yards) = (regions(game, partners, extras), yards(game, &is_fixed));
        for (object, room, yard) in &yards {
            let lane = |wall| {
                (Mark::Lane(*object, wall), rectangle((0, wall), (BEYOND, FOOTPRINT_DEPTH - 1)))
            };
            regions[*room].extend([0, FRONT_Y].map(lane));
            let sure = sure_shoves(game, *object);
            if !partners[*object].iter().all(|&it| is_fixed(it)) {
                let middle = rectangle((game.rooms[*room].width() / 2, 0), (0, BEYOND));
                regions[*room].push((Mark::Free(*object), yard.basin(&middle, sure)));
            }
            let homes = partners[*object].iter().flat_map(|&it| home_spots(game, it));
            for (_, spot) in homes.filter(|home| home.0 == *room) {
                let basin = |kinds| (Mark::Basin(*object), yard.basin(&zone(game, spot), kinds));
                regions[*room].extend([sure, SHOVES.len()].map(basin));
            }
        }
        let mut zones = List::from(vec![Vec::new(); game.objects.len()]);
        // In a large game, most floors are cut alike.
        let mut cuts = FxHashMap::default();
        for (room, regions) in regions.iter_enumerated() {
            let shapes = Vec::from_iter(regions.iter().map(|it| &it.1[..]));
            let entry = cuts.entry((game.rooms[room].width(), shapes));
            let cut = entry.or_insert_with_key(|(width, shapes)| Rc::new(cut(*width, shapes)));
            floors.add_room(room, cut, regions, &mut zones);
        }
        floors.home = floors.cells.len();
        floors.zones = zones.into_iter().map(|cells| floors.sites(cells)).collect();
        let homes = |object| home_spots(game, object).into_iter();
        floors.homes = game
            .objects
            .keys()
            .map(|object| homes(object).map(|(room, spot)| floors.cell_at(room, spot)).collect())
            .collect();
        floors.pushes = vec![None; game.objects.len()].into();
        for (object, room, yard) in &yards {
            floors.add_pushes(game, *object, *room, yard);
        }
        floors.link_doors(game);
        floors
    }

    fn add_pushes(&mut self, game: &Game, object: ObjectId, room: RoomId, yard: &Yard) {
        let mut pushes = self.pushes[object].take().unwrap_or_default();
        let sure = sure_shoves(game, object);
        let (cell, home) = (|spot| self.cell_at(room, spot), home_spots(game, object)[0]);
        for (from, shove) in
            yard.spots().flat_map(|it| (0..SHOVES.len()).map(move |shove| (it, shove)))
        {
            let cells = yard.shoved(from, shove).map(|to| (cell(from), cell(to)));
            if let Some(cells) = cells.filter(|it| it.0 != it.1) {
                let Crossing { is_sure, stands } = pushes.between.entry(cells).or_default();
                *is_sure |= shove < sure;
                for stand in yard.stands(from, shove).map(cell) {
                    stands.extend((!stands.contains(&stand)).then_some(stand));
                }
            }
        }
        for shove in
            (0..SHOVES.len()).filter(|&it| room == home.0 && yard.shoved(home.1, it).is_some())
        {
            let is_clear = |&it: &CellId| self.cells[it].footprints.iter().all(|it| it.0 != object);
            let onward = std::iter::successors(Some(home.1), |&at| yard.shoved(at, shove));
            let straight = onward.map(cell).find(is_clear).map(|to| (to, shove < sure));
            // After a nudge, the player may or may not be able to get round to another side.
            for (to, is_sure) in straight.into_iter().chain([(cell(home.1), false)]) {
                pushes.first.extend(yard.stands(home.1, shove).map(|it| (cell(it), to, is_sure)));
            }
        }
        pushes.first.sort_unstable();
        pushes.first.dedup();
        self.pushes[object] = Some(pushes);
    }

    pub fn doubt(&mut self, way: &Way) {
        let doubt = |ways: &mut [Way]| ways.iter_mut().for_each(|it| it.is_sure &= it != way);
        doubt(&mut self.cells[way.from].exits);
        doubt(&mut self.cells[way.to].entries);
        self.layouts = Layouts::default();
    }

    fn link_doors(&mut self, game: &Game) {
        let cells = |door: &Door| {
            Vec::from_iter(
                door.sides(&game.rooms).map(|(room, _, at)| self.cell_at(room, (at.x, at.y))),
            )
        };
        let ends = List::<DoorId, _>::from_iter(game.doors.iter().map(cells));
        for (index, door) in game.doors.iter_enumerated() {
            let way = |from, to, landing: Option<DoorId>| {
                let is_clear =
                    door.object.or(landing.and_then(|it| game.doors[it].object)).is_none();
                Way { from, to, door: Some(index), landing, is_sure: true, is_clear }
            };
            if let [near, far] = ends[index][..] {
                let ways = [way(near, far, None), way(far, near, None)].into_iter();
                ways.take(2 - usize::from(door.oneway)).for_each(|way| self.link(way));
                continue;
            }
            for (other, _) in game.landings().filter(|landing| landing.0 != index) {
                self.link(way(ends[index][0], ends[other][0], Some(other)));
            }
        }
    }

    fn link(&mut self, way: Way) {
        self.cells[way.from].exits.push(way);
        self.cells[way.to].entries.push(way);
    }

    fn add_room(
        &mut self,
        room: RoomId,
        cut: &Rc<Cut>,
        regions: &[(Mark, Vec<Run>)],
        zones: &mut Slice<ObjectId, Vec<CellId>>,
    ) {
        let first = self.cells.len();
        for piece in &cut.pieces {
            let mut cell = Cell { room, runs: piece.runs.clone(), ..Cell::default() };
            for &region in piece.regions.iter() {
                match regions[region].0 {
                    Mark::Zone(object) => zones[object].push(self.cells.len()),
                    Mark::Footprint(object, half) => cell.footprints.push((object, half)),
                    Mark::Lane(_, wall) => cell.lane = Some(wall),
                    Mark::Free(object) => cell.free.push(object),
                    Mark::Basin(_) => {}
                }
            }
            self.cells.push(Cell { marks: piece.regions.clone(), ..cell });
        }
        for &(one, other, is_sure) in &cut.joins {
            for (from, to) in [(one, other), (other, one)].map(|it| (first + it.0, first + it.1)) {
                let is_clear = self.cells[to].footprints.is_empty();
                self.link(Way { from, to, door: None, landing: None, is_sure, is_clear });
            }
        }
        self.rooms.push(first..self.cells.len());
        self.cuts.push(Rc::clone(cut));
        self.marks.push(regions.iter().map(|it| it.0).collect());
    }

    pub fn sites(&self, members: impl IntoIterator<Item = Site>) -> Sites {
        let mut sites = Sites::with_capacity(self.home + 1);
        members.into_iter().for_each(|site| sites.insert(site));
        sites
    }

    /// Every cell of these rooms.
    pub fn whole(&self, rooms: impl IntoIterator<Item = RoomId>) -> Sites {
        self.sites(rooms.into_iter().flat_map(|room| self.rooms[room].clone()))
    }

    pub fn has_part_of(&self, cells: &Sites, room: RoomId) -> bool {
        cells.contains_any_in_range(self.rooms[room].clone())
    }

    pub fn ways(&self) -> impl Iterator<Item = &Way> {
        self.cells.iter().flat_map(|cell| &cell.exits)
    }

    /// The cell of a site, if that may be this object's home.
    pub fn cell_of(&self, object: ObjectId, site: Site) -> CellId {
        if site == self.home { self.homes[object][0] } else { site }
    }

    pub fn rooms_in(&self, cells: &Sites) -> Vec<RoomId> {
        let mut rooms: Vec<_> =
            cells.ones().take_while(|&it| it != self.home).map(|it| self.cells[it].room).collect();
        rooms.dedup();
        rooms
    }

    pub fn try_cell_at(&self, room: RoomId, spot: Spot) -> Option<CellId> {
        Some(self.rooms[room].start + self.cuts[room].piece_at(spot)?)
    }

    /// The cell of the nearest spot on the floor.
    pub fn cell_at(&self, room: RoomId, (x, y): Spot) -> CellId {
        let y = y.clamp(0, FRONT_Y);
        let spot = (x.clamp(-y, self.cuts[room].width + y), y);
        self.try_cell_at(room, spot).unwrap_or(self.rooms[room].start)
    }

    pub fn home_in(&self, object: ObjectId, room: RoomId) -> Option<CellId> {
        self.homes[object].iter().copied().rfind(|&cell| self.cells[cell].room == room)
    }

    /// The cells that have some pixel in reach of one of this cell's.
    pub(super) fn close_to(&self, cell: CellId) -> impl Iterator<Item = CellId> {
        let is_close = move |(y, run): &Run, (other_y, other): &Run| {
            (y - other_y).abs() <= self.reach
                && (run.start - other.end).max(other.start - run.end) < self.reach
        };
        self.rooms[self.cells[cell].room].clone().filter(move |&other| {
            let mut runs = self.cells[cell].runs.iter();
            runs.any(|a| self.cells[other].runs.iter().any(|b| is_close(a, b)))
        })
    }

    /// Every cell that can be come to from `start`, or with `backwards` that leads to it. The
    /// nearest come first.
    pub fn spread(
        &self,
        start: CellId,
        backwards: bool,
        mut is_open: impl FnMut(&Way) -> bool,
    ) -> Vec<CellId> {
        let (mut reached, mut cells, mut done) = (self.sites([start]), vec![start], 0);
        while let Some(cell) = cells.get(done).map(|&cell| &self.cells[cell]) {
            for way in if backwards { &cell.entries } else { &cell.exits } {
                let next = if backwards { way.from } else { way.to };
                if !reached[next] && is_open(way) {
                    reached.insert(next);
                    cells.push(next);
                }
            }
            done += 1;
        }
        cells
    }

    pub fn flood(&self, start: CellId, backwards: bool, is_open: impl Fn(&Way) -> bool) -> Sites {
        self.sites(self.spread(start, backwards, is_open))
    }

    pub fn leads(&self, start: CellId, goal: CellId, is_open: impl Fn(&Way) -> bool) -> bool {
        let mut is_found = start == goal;
        self.spread(start, false, |way| {
            let goes_on = !is_found && is_open(way);
            is_found |= goes_on && way.to == goal;
            goes_on
        });
        is_found
    }

    /// The cells that can be come to from `start`, and come back from.
    pub fn round_trips(&self, start: CellId, is_open: impl Fn(&Way) -> bool) -> Sites {
        let outward = self.flood(start, false, &is_open);
        self.flood(start, true, |way| outward[way.from] && is_open(way))
    }
}

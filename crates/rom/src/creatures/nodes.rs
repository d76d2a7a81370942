//! Scans a room's floor into large rectangles, in the form that `lib/creatures/nodes.og` describes.
//! Nothing solid is inside one, so a creature can go straight across it to any that it opens onto.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use romancer_base::intern;
use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::{FRONT_Y, Faculty, Game, Position, RoomId};
use romancer_stage::ROOM_LEFT;

use super::sight::{Fixture, fixtures, is_fixture};
use crate::module::Module;

/// The pixels across a cell. A cell is one deep.
pub const CELL: i32 = 4;
const MOST_NODES: usize = 16;
/// In cells. A searcher can see all of such a node from its middle.
const WIDEST_NODE: i32 = 24;
const MOST_HIDING_PLACES: usize = 3;
/// How tall a thing must be to hide behind, and how deep the place behind it is.
const COVER: i32 = 16;
const NODE_BYTES: usize = 5;
const IS_LAST_NEIGHBOUR: u8 = 128;

type Cell = (i32, i32);

/// Both ends are inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub left: i32,
    pub right: i32,
    pub back: i32,
    pub front: i32,
}

fn cell_of(at: Position) -> Cell {
    ((ROOM_LEFT + at.x) / CELL, at.y)
}

impl Patch {
    fn cells(self) -> impl Iterator<Item = Cell> {
        (self.back..=self.front).flat_map(move |y| (self.left..=self.right).map(move |x| (x, y)))
    }

    fn width(self) -> i32 {
        self.right - self.left + 1
    }

    fn opens_onto(self, other: Self) -> bool {
        let across = self.left.max(other.left) - self.right.min(other.right);
        let in_depth = self.back.max(other.back) - self.front.min(other.front);
        (across == 1 && in_depth <= 0) || (in_depth == 1 && across <= 0)
    }

    fn bytes(self) -> [u8; 4] {
        [self.left, self.right, self.back, self.front].map(|edge| edge as u8)
    }

    /// The cells in which no middle of a creature can be, for this being there.
    fn shut_by(solid: Fixture) -> Self {
        let (x, span) = (ROOM_LEFT + solid.at.x, solid.half_width + PLAYER_HALF_WIDTH);
        Self {
            left: (x - span + CELL).div_euclid(CELL),
            right: (x + span - CELL) / CELL,
            back: solid.at.y - (FOOTPRINT_DEPTH - 1),
            front: solid.at.y + (FOOTPRINT_DEPTH - 1),
        }
    }
}

/// The cells that are still free. The corners behind the sloping walls count as floor, unless what
/// is beside them is taken.
#[derive(Clone)]
struct Floor {
    whole: Patch,
    is_free: Vec<bool>,
}

impl Floor {
    fn new(width: i32, solids: &[Fixture]) -> Self {
        let edges = |y: i32| [-y, width + y].map(|x| cell_of(Position { x, y, height: 0 }).0);
        let [left, right] = edges(FRONT_Y);
        let whole = Patch { left, right, back: 0, front: FRONT_Y };
        let shut: Vec<_> = solids.iter().map(|solid| Patch::shut_by(*solid)).collect();
        let is_free = whole.cells().map(|(x, y)| {
            let x = x.clamp(edges(y)[0], edges(y)[1]);
            !shut
                .iter()
                .any(|it| (it.left..=it.right).contains(&x) && (it.back..=it.front).contains(&y))
        });
        Self { whole, is_free: is_free.collect() }
    }

    fn index(&self, (x, y): Cell) -> Option<usize> {
        let Patch { left, right, .. } = self.whole;
        ((left..=right).contains(&x) && (0..=FRONT_Y).contains(&y))
            .then(|| (y * self.whole.width() + x - left) as usize)
    }

    fn has(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.is_free[index])
    }

    fn take(&mut self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| std::mem::take(&mut self.is_free[index]))
    }

    fn without(&self, patch: Patch) -> Self {
        let mut rest = self.clone();
        patch.cells().for_each(|cell| _ = rest.take(cell));
        rest
    }

    /// How many parts it is in, with no way between them.
    fn parts(mut self) -> usize {
        let mut count = 0;
        for start in self.whole.cells() {
            count += usize::from(self.has(start));
            let mut pending = vec![start];
            while let Some((x, y)) = pending.pop() {
                if self.take((x, y)) {
                    pending.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
                }
            }
        }
        count
    }

    /// Every rectangle that could not be made wider or reach further back.
    fn rectangles(&self) -> Vec<Patch> {
        let (mut found, mut depths) = (Vec::new(), vec![0; self.whole.width() as usize + 1]);
        for front in 0..=FRONT_Y {
            let mut open: Vec<(i32, i32)> = Vec::new();
            for (x, depth) in (self.whole.left..).zip(&mut depths) {
                *depth = if self.has((x, front)) { *depth + 1 } else { 0 };
                let mut start = x;
                while let Some((left, deep)) = open.pop_if(|last| last.1 > *depth) {
                    found.push(Patch { left, right: x - 1, back: front + 1 - deep, front });
                    start = left;
                }
                if open.last().map_or(0, |last| last.1) < *depth {
                    open.push((start, *depth));
                }
            }
        }
        found
    }
}

pub struct Layout {
    pub hiding_places: Vec<Patch>,
    pub nodes: Vec<Patch>,
}

impl Layout {
    pub fn of(game: &Game, id: RoomId) -> Self {
        let (room, mut solids) = (&game.rooms[id], fixtures(game, id));
        let mut floor = Floor::new(room.width(), &solids);
        let sides = game.doorways_of(id);
        let doors: Vec<_> =
            sides.iter().map(|side| cell_of(room.doorway(side.wall, side.along))).collect();
        let mut hiding_places = Vec::new();
        solids.sort_by_key(|solid| Reverse(solid.height));
        for solid in solids.into_iter().filter(|solid| solid.height >= COVER) {
            let shut = Patch::shut_by(solid);
            // A strip behind it that is too narrow to walk along is part of it.
            let back = Some(shut.back - COVER).filter(|back| *back >= FOOTPRINT_DEPTH).unwrap_or(0);
            let place = Patch { back, front: shut.back - 1, ..shut };
            if hiding_places.len() < MOST_HIDING_PLACES
                && place.front >= 0
                && place.cells().all(|cell| floor.has(cell) && !doors.contains(&cell))
                && floor.without(place).parts() == floor.clone().parts()
            {
                floor = floor.without(place);
                hiding_places.push(place);
            }
        }
        Self { hiding_places, nodes: sliced(cover(floor)) }
    }

    /// One that has none lists itself.
    fn neighbours(&self, of: usize) -> Vec<u8> {
        let others = (0..).zip(&self.nodes).filter(|(_, node)| node.opens_onto(self.nodes[of]));
        let mut numbers = Vec::from_iter(others.map(|(number, _)| number));
        let last = numbers.pop().unwrap_or(of as u8);
        [numbers, vec![last | IS_LAST_NEIGHBOUR]].concat()
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = vec![self.nodes.len() as u8, self.hiding_places.len() as u8];
        bytes.extend(self.hiding_places.iter().flat_map(|place| place.bytes()));
        let mut neighbours = Vec::new();
        for (number, node) in self.nodes.iter().enumerate() {
            bytes.extend(node.bytes());
            bytes.push((NODE_BYTES * self.nodes.len() + neighbours.len()) as u8);
            neighbours.extend(self.neighbours(number));
        }
        [bytes, neighbours].concat()
    }
}

/// Those with the whole depth come first, as they need the fewest steps. Then the largest, but
/// those that join on before those that do not, in case nodes run out.
fn cover(mut floor: Floor) -> Vec<Patch> {
    let mut nodes: Vec<Patch> = Vec::new();
    while nodes.len() < MOST_NODES {
        let worth = |patch: &Patch| {
            let joins = nodes.iter().any(|node| node.opens_onto(*patch));
            let depth = patch.front - patch.back + 1;
            (depth > FRONT_Y && patch.width() > 1, joins, patch.width() * depth)
        };
        let Some(best) = floor.rectangles().into_iter().max_by_key(worth) else { break };
        floor = floor.without(best);
        nodes.push(best);
    }
    nodes
}

fn sliced(whole: Vec<Patch>) -> Vec<Patch> {
    let mut slices: Vec<_> = whole.into_iter().map(|patch| (patch, 1)).collect();
    for _ in slices.len()..MOST_NODES {
        let too_wide =
            slices.iter_mut().filter(|(patch, count)| patch.width() > WIDEST_NODE * count);
        too_wide
            .max_by_key(|(patch, count)| patch.width() / count)
            .into_iter()
            .for_each(|it| it.1 += 1);
    }
    let nodes = slices.into_iter().flat_map(|(patch, count)| {
        let edge = move |slice| patch.left + patch.width() * slice / count;
        (0..count).map(move |slice| Patch {
            left: edge(slice),
            right: edge(slice + 1) - 1,
            ..patch
        })
    });
    nodes.collect()
}

pub fn are_needed(game: &Game) -> bool {
    let has = |faculty| super::any_has(game, faculty);
    has(Faculty::Search)
        || ((has(Faculty::Routes) || has(Faculty::Sight)) && game.objects.iter().any(is_fixture))
}

/// Rooms that are alike share a layout, and one that no creature can be in has an empty one.
pub(super) fn write(game: &Game, module: &mut Module) {
    let mut haunts = BTreeSet::new();
    for id in super::duties::thinkers(game).into_iter().filter(|_| are_needed(game)) {
        let object = &game.objects[id];
        match object.is_ever_portable() || game.regions.exist() {
            true => haunts.extend(game.rooms.keys()),
            false if game.ever_has(id, Faculty::Doors) => {
                haunts.extend(super::ways::range(game, object.room).into_keys())
            }
            false => haunts.extend([object.room]),
        }
    }
    let mut layouts = vec![vec![0, 0]];
    let numbers = game.rooms.keys().map(|room| {
        let bytes =
            if haunts.contains(&room) { Layout::of(game, room).bytes() } else { vec![0, 0] };
        intern(&mut layouts, bytes, |bytes| bytes)
    });
    module.table("ROOM_LAYOUT", "u8", numbers);
    let starts = super::starts(layouts.iter().map(Vec::len)).into_iter().take(layouts.len());
    module.table("LAYOUT_START", "u16", starts.map(|start| start.min(0xFFFF)));
    module.constant("MOST_NODES", layouts.iter().fold(1, |most, layout| layout[0].max(most)));
    module.table("LAYOUTS", "u8", layouts.concat());
}

//! The cheapest way across a floor, and the controls that follow it in spite of inertia.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use romancer_game::feel::{TOP_SPEED_ACROSS, TOP_SPEED_IN_DEPTH};
use romancer_game::{FRONT_Y, Wall};
use romancer_hardware::Buttons;
use romancer_stage::{ROOM_LEFT, WIDEST_STAGE};

pub use romancer_game::Spot;

const BLOCKED: u32 = u32::MAX;
const CELLS: usize = (WIDEST_STAGE * (FRONT_Y + 1)) as usize;

/// The spots up to so far from a middle, across and in depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub middle: Spot,
    pub across: i32,
    pub in_depth: i32,
}

impl Patch {
    pub fn square(middle: Spot, radius: i32) -> Self {
        Self { middle, across: radius, in_depth: radius }
    }

    pub fn contains(&self, (x, y): Spot) -> bool {
        (x - self.middle.0).abs() <= self.across && (y - self.middle.1).abs() <= self.in_depth
    }

    fn spots(self) -> impl Iterator<Item = Spot> {
        let (x, y) = self.middle;
        let rows = (y - self.in_depth).max(0)..=(y + self.in_depth).min(FRONT_Y);
        rows.flat_map(move |y| {
            ((x - self.across).max(-ROOM_LEFT)
                ..=(x + self.across).min(WIDEST_STAGE - ROOM_LEFT - 1))
                .map(move |x| (x, y))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Floor {
    pub width: i32,
    pub solids: Vec<Patch>,
    /// With what each spot inside costs.
    pub avoided: Vec<(Patch, u32)>,
    /// Where pressing against a wall would lead into a doorway.
    pub doorways: Vec<(Wall, Patch)>,
    pub goal: Patch,
    /// The player walks, and so does not slide on it.
    pub grips: bool,
}

pub struct Route {
    pub floor: Floor,
    tolls: Vec<u32>,
    /// What it costs to reach the goal from each spot.
    remaining: Vec<u32>,
}

fn cell((x, y): Spot) -> Option<usize> {
    ((0..=FRONT_Y).contains(&y) && (0..WIDEST_STAGE).contains(&(x + ROOM_LEFT)))
        .then(|| (y * WIDEST_STAGE + x + ROOM_LEFT) as usize)
}

fn spot(cell: usize) -> Spot {
    (cell as i32 % WIDEST_STAGE - ROOM_LEFT, cell as i32 / WIDEST_STAGE)
}

/// Across and then down the screen, each -1, 0 or 1. Standing still comes first.
pub fn ways() -> impl Iterator<Item = (i32, i32)> {
    [0, -1, 1].into_iter().flat_map(|across| [0, -1, 1].map(|down| (across, down)))
}

pub fn pointing((across, down): (i32, i32)) -> Buttons {
    let pick = |way: i32, less, more| [less, Buttons::NONE, more][(way + 1) as usize];
    pick(across, Buttons::LEFT, Buttons::RIGHT) | pick(down, Buttons::UP, Buttons::DOWN)
}

impl Route {
    /// If the goal cannot be reached from `start`, the route ends as near to it as can be.
    pub fn new(floor: Floor, start: Spot) -> Self {
        let is_floor = |(x, y): Spot| (-y..=floor.width + y).contains(&x);
        let mut tolls: Vec<_> =
            (0..CELLS).map(|cell| if is_floor(spot(cell)) { 0 } else { BLOCKED }).collect();
        for (patch, toll) in
            floor.avoided.iter().copied().chain(floor.solids.iter().map(|solid| (*solid, BLOCKED)))
        {
            patch
                .spots()
                .filter_map(cell)
                .for_each(|cell| tolls[cell] = tolls[cell].saturating_add(toll));
        }
        let mut route = Self { floor, tolls, remaining: Vec::new() };
        route.remaining = route.spread(route.floor.goal.spots());
        if route.cost_from(start) == BLOCKED {
            let (reachable, (x, y)) = (route.spread([start]), route.floor.goal.middle);
            let distance =
                |&(a, b): &Spot| ((a - x).abs().max((b - y).abs()), (a - x).abs() + (b - y).abs());
            let spots = || (0..CELLS).filter(|&cell| reachable[cell] != BLOCKED).map(spot);
            let nearest = spots().map(|spot| distance(&spot)).min();
            route.remaining = route.spread(spots().filter(|spot| Some(distance(spot)) == nearest));
        }
        route
    }

    /// Dijkstra's algorithm. A pixel in depth takes twice as long as one across.
    fn spread(&self, from: impl IntoIterator<Item = Spot>) -> Vec<u32> {
        let mut costs = vec![BLOCKED; CELLS];
        let mut queue = BinaryHeap::new();
        let mut offer = |queue: &mut BinaryHeap<_>, at: usize, cost: u32| {
            if cost < costs[at] && self.tolls[at] != BLOCKED {
                costs[at] = cost;
                queue.push(Reverse(u64::from(cost) << 32 | at as u64));
            }
        };
        from.into_iter().filter_map(cell).for_each(|at| offer(&mut queue, at, 0));
        // A spot that has been offered twice is passed on twice, and the second time to no effect.
        while let Some(Reverse(cheapest)) = queue.pop() {
            let (cost, at) = ((cheapest >> 32) as u32, cheapest as u32 as usize);
            let (x, y) = spot(at);
            for (next, time) in [((x - 1, y), 1), ((x + 1, y), 1), ((x, y - 1), 2), ((x, y + 1), 2)]
            {
                if let Some(next) = cell(next) {
                    offer(&mut queue, next, cost + time + self.tolls[at]);
                }
            }
        }
        costs
    }

    pub fn cost_from(&self, spot: Spot) -> u32 {
        cell(spot).map_or(BLOCKED, |cell| self.remaining[cell])
    }

    pub fn is_lost_at(&self, spot: Spot) -> bool {
        self.cost_from(spot) == BLOCKED
    }

    /// The controls after which he would coast to the best place.
    pub fn controls(&self, at: Spot, speed: (i32, i32)) -> Buttons {
        let ways = ways().filter(|&way| !self.enters_doorway(at, way));
        pointing(ways.min_by_key(|&way| self.coast(at, speed, way)).unwrap_or_default())
    }

    fn enters_doorway(&self, (x, y): Spot, (across, in_depth): (i32, i32)) -> bool {
        self.floor.doorways.iter().filter(|(_, patch)| patch.contains((x, y))).any(|(wall, _)| {
            match wall {
                Wall::Left => across < 0 && x == -y,
                Wall::Right => across > 0 && x == self.floor.width + y,
                Wall::Back => in_depth < 0 && y == 0,
                Wall::Front => in_depth > 0 && y == FRONT_Y,
            }
        })
    }

    /// Foresees one tick of a direction and then of none, as `lib/wizard.og` moves him. Gives the
    /// tolls on the way and the cost that is left.
    fn coast(
        &self,
        mut at: Spot,
        (mut across, mut in_depth): (i32, i32),
        mut way: (i32, i32),
    ) -> u32 {
        let accelerated =
            |speed: i32, way: i32, top: i32| match self.floor.grips && speed * way <= 0 {
                true => way,
                false => speed + (way * top - speed).signum(),
            };
        let mut paid = 0;
        let mut go = |at: &mut Spot, to: Spot| {
            let toll = cell(to).map(|cell| self.tolls[cell]).filter(|&toll| toll != BLOCKED);
            toll.inspect(|toll| (*at, paid) = (to, paid + toll)).is_some()
        };
        loop {
            in_depth = accelerated(in_depth, way.1, TOP_SPEED_IN_DEPTH);
            let y = at.1 + in_depth.signum();
            let slid = (at.0.clamp(-y, self.floor.width + y), y);
            if in_depth != 0 && !go(&mut at, slid) {
                in_depth = 0;
            }
            across = accelerated(across, way.0, TOP_SPEED_ACROSS);
            for _ in 0..(across.abs() + 1) / 2 {
                let next = (at.0 + across.signum(), at.1);
                if across != 0 && !go(&mut at, next) {
                    across = 0;
                }
            }
            way = (0, 0);
            if (across, in_depth) == way {
                return self.cost_from(at).saturating_add(paid);
            }
        }
    }
}

//! What the player must have got past, to be somewhere.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use romancer_game::ObjectId;

use crate::future::Future;
use crate::model::{CellId, Model, Situation};

/// For each cell that can be come to, the barriers that are on every way there.
pub struct Passes(Vec<Option<FixedBitSet>>);

impl Passes {
    pub fn new(model: &Model<'_>, now: &Situation, future: &Future<'_>) -> Self {
        let mut passed = vec![None; model.floors.home];
        let mut pending = VecDeque::from_iter(future.arrivals.iter().copied().chain([now.at]));
        pending
            .iter()
            .for_each(|&cell| passed[cell] = Some(FixedBitSet::with_capacity(now.things.len())));
        while let Some(cell) = pending.pop_front() {
            for way in model.floors.cells[cell].exits.iter().filter(|way| future.can_pass(way)) {
                let mut barriers: FixedBitSet = passed[cell].clone().unwrap_or_default();
                barriers.extend(model.blockers(now, way).map(|it| it.0));
                passed[way.to].iter().for_each(|known| barriers.intersect_with(known));
                if passed[way.to].as_ref() != Some(&barriers) {
                    passed[way.to] = Some(barriers);
                    pending.push_back(way.to);
                }
            }
        }
        Self(passed)
    }

    pub fn is_behind(&self, cell: CellId, barrier: ObjectId) -> bool {
        self.0[cell].as_ref().is_some_and(|passed| passed[barrier.0])
    }
}

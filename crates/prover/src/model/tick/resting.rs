//! Whether anything is still going on.

use rustc_hash::FxHashSet;

use super::{BRIEF, Change, Happenings};
use crate::model::{Model, PLAYER, Situation, Trail, Who};

/// Anything that goes on for longer is taken to go on for ever.
const LONGEST_CYCLE: usize = 2000;

impl Model<'_> {
    /// When nothing is going on the player has all the time in the world, to part things too.
    pub fn come_to_rest(&self, now: &mut Situation) {
        if !self.is_still(now) {
            return;
        }
        let is_fixed = |who: Who| who != PLAYER && !self.rule(now, who).is_mobile();
        let matters = |&(one, other): &(Who, Who)| {
            self.would_react(now, one, other) || (is_fixed(one) && is_fixed(other))
        };
        now.pairs = now.pairs.iter().copied().filter(matters).collect();
        now.take_time();
        now.races.rest();
    }

    pub fn is_still(&self, now: &Situation) -> bool {
        now.is_over()
            || (now.echoes.is_empty() && self.changes(now, &Happenings::default()).is_empty())
    }

    /// Whether all that is going on is the first few ticks of some long clocks. Then there is nothing
    /// to be gained or lost by moving before they are over.
    pub fn is_only_counting(&self, now: &Situation) -> bool {
        let changes = self.changes(now, &Happenings::default());
        let is_counting = |&(object, clock, step): &Change| {
            step.is_none()
                && (1..=BRIEF).contains(&clock)
                && self.rule(now, object).timer > Some(BRIEF.into())
        };
        now.echoes.is_empty() && !changes.is_empty() && changes.iter().all(is_counting)
    }

    /// Whether waiting would only bring it round again, so that the player can pick the moment.
    pub fn is_calm(&self, now: &Situation) -> bool {
        if self.is_still(now) {
            return true;
        }
        if self.is_only_counting(now) {
            return false;
        }
        let (mut later, mut seen) = (now.clone(), FxHashSet::default());
        for _ in 0..LONGEST_CYCLE {
            let changes = self.changes(&later, &Happenings::default());
            self.change(&mut later, &changes);
            let steps: Vec<_> =
                changes.iter().filter_map(|it| it.2.filter(|it| it.has_commands)).collect();
            if !steps.is_empty() {
                // Of the ways that a conversation can go, the player may take one that does nothing.
                let mut outcomes = self.command(Trail::new(later.clone()), &steps);
                if outcomes.iter().all(|it| it.now != later) {
                    let Some(only) = outcomes.pop().filter(|_| outcomes.is_empty()) else {
                        return false;
                    };
                    later = only.now;
                }
            }
            if later == *now {
                return true;
            } else if changes.is_empty()
                || later.is_over()
                || !seen.insert((later.things.clone(), later.counters.clone()))
            {
                return false;
            }
        }
        true
    }
}

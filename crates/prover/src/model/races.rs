//! The order of long clocks. The player is taken to be as quick or as slow as need be, so how long
//! each has left is not known. What is known is how much longer one can have left than another.

use romancer_game::ObjectId;

use super::tick::BRIEF;
use super::{Model, PLAYER, Situation, Who};

/// Stands for a clock with no time left, so that a lead over it is a time.
const NOW: Who = PLAYER;
/// For so many ticks after a clock has run out, it is still known what the time is.
const MEMORY: u8 = 2 * BRIEF;
/// A clock that comes round more often than this while another runs is not kept in step with it.
const MOST_LAPS: i32 = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Races {
    /// Two clocks, and the most by which the first has more ticks left than the second. It is sorted.
    leads: Vec<(Who, Who, i32)>,
    /// The ticks since a clock ran out, while any lead is over [`NOW`].
    age: u8,
}

impl Races {
    fn lead(&self, one: Who, other: Who) -> Option<i32> {
        self.leads.iter().find(|it| (it.0, it.1) == (one, other)).map(|it| it.2)
    }

    fn limit(&mut self, one: Who, other: Who, most: i32) {
        match self.leads.binary_search_by_key(&(one, other), |it| (it.0, it.1)) {
            Ok(index) => self.leads[index].2 = most.min(self.leads[index].2),
            Err(index) => self.leads.insert(index, (one, other, most)),
        }
    }

    pub fn forget(&mut self, who: Who) {
        self.leads.retain(|it| it.0 != who && it.1 != who);
    }

    /// Any amount of time goes by.
    pub fn rest(&mut self) {
        self.forget(NOW);
        self.age = 0;
    }

    /// What is known of each pair would be lost if the second ran without the first.
    pub fn pairs(&self) -> impl Iterator<Item = (ObjectId, ObjectId)> {
        self.leads.iter().map(|it| (it.0, it.1)).filter(|it| it.0 != NOW && it.1 != NOW)
    }

    /// It is known to run out on this very tick.
    pub fn is_due(&self, object: ObjectId) -> bool {
        self.lead(object, NOW).is_some_and(|left| left <= 1)
    }
}

impl Model<'_> {
    /// How long its long clock is, from the one before if it has several. Absent if none is left.
    fn lap(&self, now: &Situation, object: ObjectId) -> Option<i32> {
        let (timers, done) = (&self.rule(now, object).long_timers, now.things[object].laps());
        Some(i32::from(*timers.get(done)? - done.checked_sub(1).map_or(0, |it| timers[it])))
    }

    /// The situation must have been split.
    pub fn running_clocks(&self, now: &Situation) -> impl Iterator<Item = ObjectId> {
        self.nearby(now).filter(move |&it| {
            self.lap(now, it).is_some()
                && (self.rule(now, it).state.flags.worldwide || self.may_be_live(now, it))
        })
    }

    /// The least and the most ticks that it can have left.
    fn left(&self, now: &Situation, object: ObjectId) -> (i32, i32) {
        let clock = now.things[object].clock;
        let most =
            self.lap(now, object).unwrap_or(0) - if clock <= BRIEF { clock.into() } else { 0 };
        let least = if clock < BRIEF {
            most
        } else {
            now.races.lead(NOW, object).map_or(1, |it| 1.max(-it))
        };
        (least, now.races.lead(object, NOW).map_or(most, |it| it.min(most)))
    }

    fn lead(&self, now: &Situation, one: ObjectId, other: ObjectId) -> i32 {
        let most = self.left(now, one).1 - self.left(now, other).0;
        now.races.lead(one, other).map_or(most, |it| it.min(most))
    }

    pub fn are_related(&self, one: ObjectId, other: ObjectId) -> bool {
        self.partners[one].iter().chain(&self.readers[one]).any(|it| {
            *it == other || self.partners[other].contains(it) || self.readers[other].contains(it)
        })
    }

    /// Clocks that go round for ever, and have nothing to do with each other, are left in any order.
    fn keeps_order(&self, now: &Situation, one: ObjectId, other: ObjectId) -> bool {
        let recurs = |it: ObjectId| self.rule(now, it).recurs;
        let is_quick = |it, slow| {
            recurs(it) && self.lap(now, it).map(|it| it * MOST_LAPS) < self.lap(now, slow)
        };
        (self.are_related(one, other) || !recurs(one) || !recurs(other))
            && !is_quick(one, other)
            && !is_quick(other, one)
    }

    pub fn is_surely_sooner(&self, now: &Situation, one: ObjectId, other: ObjectId) -> bool {
        self.lead(now, one, other) < 0
    }

    /// Whether these can run out on the next tick, and no others.
    pub fn can_run_out(&self, now: &Situation, objects: &[ObjectId]) -> bool {
        objects.iter().all(|&one| {
            let mut others =
                self.running_clocks(now).filter(|&it| it != one && self.keeps_order(now, one, it));
            self.left(now, one).0 <= 1
                && others
                    .all(|other| self.lead(now, other, one) >= i32::from(!objects.contains(&other)))
        })
    }

    /// That tells the time by the others.
    pub(super) fn run_out(&self, now: &mut Situation, objects: &[ObjectId]) {
        let mut races = Races { age: 0, ..now.races.clone() };
        for &one in objects {
            races.limit(one, NOW, 1);
            let others = self.running_clocks(now).filter(|it| !objects.contains(it));
            for other in others.filter(|&it| self.keeps_order(now, one, it)) {
                races.limit(other, NOW, 1 + self.lead(now, other, one));
                races.limit(NOW, other, self.lead(now, one, other) - 1);
            }
        }
        now.races = races;
    }

    /// After each tick, once the clocks that have started again have been forgotten.
    pub(super) fn keep_time(&self, now: &mut Situation) {
        let running: Vec<_> = self.running_clocks(now).collect();
        let Races { leads, age } = &mut now.races;
        leads.retain(|it| it.0 == NOW || running.contains(&it.0) || !running.contains(&it.1));
        for (one, other, most) in leads.iter_mut().filter(|it| it.0 == NOW || it.1 == NOW) {
            *most += i32::from(running.contains(other)) - i32::from(running.contains(one));
        }
        *age += 1;
        if *age > MEMORY || leads.iter().all(|it| it.0 != NOW && it.1 != NOW) {
            now.races.rest();
        }
        for &fresh in &running {
            for &other in running.iter().filter(|&&it| it != fresh) {
                if now.things[fresh].clock < BRIEF {
                    for (one, other) in [(fresh, other), (other, fresh)] {
                        self.note_lead(now, one, other, self.lead(now, one, other));
                    }
                }
            }
        }
    }

    /// Unless it says no more than their lengths do.
    fn note_lead(&self, now: &mut Situation, one: ObjectId, other: ObjectId, most: i32) {
        let longest = self.lap(now, one).unwrap_or(0) - i32::from(BRIEF);
        if most < longest - 1 && self.keeps_order(now, one, other) {
            now.races.limit(one, other, most);
        }
    }

    /// For a game in progress, where each has run for so many ticks.
    pub fn set_clocks(&self, now: &mut Situation, ticks: impl Fn(ObjectId) -> u16) {
        let running: Vec<_> = self.running_clocks(now).collect();
        let left = |now: &Situation, it: ObjectId| {
            i32::from(self.rule(now, it).long_timers[now.things[it].laps()]) - i32::from(ticks(it))
        };
        for &one in &running {
            for &other in running.iter().filter(|&&it| it != one) {
                self.note_lead(now, one, other, left(now, one) - left(now, other));
            }
        }
    }
}

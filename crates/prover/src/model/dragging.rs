//! Things that slip from the hands as soon as they are taken, and can then be taken again. The
//! player can move one a little at a time, and step over a line or through a door as it is taken.

use romancer_game::ObjectId;

use super::{Area, Choice, Model, Move, Place, Situation, Trail, Way};

/// The ticks within which all has to be as it was.
const LONGEST_ROUND: usize = 24;

impl Model<'_> {
    fn slips(&self, now: &Situation, take: &Choice, object: ObjectId) -> bool {
        let is_as_before = |later: &Situation| {
            later.place(object) != Place::Hand
                && now.objects().all(|it| now.state(it) == later.state(it))
                && (&now.counters, &now.spells) == (&later.counters, &later.spells)
                && self.room(now) == self.room(later)
        };
        let taken = self.play(Trail::new(now.clone()), take).into_iter().next();
        let next = |trail: &Trail| {
            (!self.is_still(&trail.now)).then(|| self.wait(trail.clone()).into_iter().next())?
        };
        let mut later = std::iter::successors(taken, next).take(LONGEST_ROUND);
        later.find(|it| is_as_before(&it.now)).is_some_and(|it| self.is_calm(&it.now))
    }

    /// Nobody goes through a door on the tick that `fire` is pressed, so this takes two.
    pub(super) fn drag_through(&self, trail: Trail, take: Choice, walk: Move) -> Vec<Trail> {
        let go_on = |trail: Trail| {
            let mut exits = self.area(&trail.now, trail.now.at).exits.clone().into_iter();
            match exits
                .any(|way| Move::Walk(way.to, way.door) == walk && self.is_open(&trail.now, &way))
                && !trail.now.is_over()
            {
                true => self.play(trail, &Choice::new(walk.clone(), true)),
                false => vec![trail],
            }
        };
        self.play(trail, &take).into_iter().flat_map(go_on).collect()
    }

    /// `ways` are the open ones out of the player's area, and `out` has each take already.
    pub(super) fn add_drags(
        &self,
        now: &Situation,
        here: &Area,
        ways: &[Way],
        out: &mut Vec<Choice>,
    ) {
        let slippery = out.iter().filter_map(|take| {
            let Move::Take(object) = take.action else { return None };
            let can_slip = self.rule(now, object).recurs
                && self.rules[object].iter().any(|it| !it.can_be_held);
            let is_at_hand = take.servant.is_none() && take.pin == Some((object, here.first));
            (can_slip && is_at_hand && self.slips(now, take, object)).then_some(object)
        });
        for object in Vec::from_iter(slippery) {
            let is_plain = |way: &&Way| way.is_sure && way.landing.is_none();
            let drag = |way: &Way| {
                Choice::new(Move::Drag(object, way.to, way.door), true).pinning(object, here.first)
            };
            out.extend(ways.iter().filter(is_plain).map(drag));
        }
    }
}

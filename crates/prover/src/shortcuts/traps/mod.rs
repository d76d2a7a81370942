//! Ways from which the player might not be able to come back. Taking a harmless step at once would hide a
//! dead end if they could go one of those ways without it, and need it afterwards.

mod finding;
mod lamps;
mod returning;

use std::cell::OnceCell;

use romancer_game::plot::{Effect, Variable};
use romancer_game::{List, ObjectId, RoomId};

use super::classes::Class;
use super::harmless::Harmless;
use super::passes::Passes;
use crate::future::{Future, Milestone};
use crate::model::{CellId, Cue, Model, Sites, Way};

#[derive(Clone, Copy)]
enum Entrance {
    Way(Way),
    /// A command puts the player here.
    Arrival(CellId),
    /// The player may be in it already.
    Anywhere,
}

struct Trap {
    entrance: Entrance,
    /// All that the player could still come to.
    beyond: Sites,
    /// The player can come back from it, but perhaps not return for something left there.
    only_keeps_things: bool,
}

pub struct Traps<'a> {
    model: &'a Model<'a>,
    class: &'a Class,
    future: &'a Future<'a>,
    harmless: &'a Harmless<'a>,
    traps: Vec<Trap>,
    /// Where merely passing may come to do harm, though it does none now.
    armed: Sites,
    ferries: Vec<(ObjectId, CellId)>,
    passes: OnceCell<Passes>,
    is_safe_to_leave: List<ObjectId, OnceCell<bool>>,
}

impl<'a> Traps<'a> {
    pub fn none(
        model: &'a Model<'a>,
        class: &'a Class,
        future: &'a Future<'a>,
        harmless: &'a Harmless<'a>,
    ) -> Self {
        let is_safe_to_leave = vec![OnceCell::new(); class.now.things.len()].into();
        Self {
            model,
            class,
            future,
            harmless,
            traps: Vec::new(),
            armed: model.floors.sites([]),
            ferries: Vec::new(),
            passes: OnceCell::new(),
            is_safe_to_leave,
        }
    }

    pub fn all(mut self) -> Self {
        (self.armed, self.ferries) = (self.find_armed(), self.find_ferries());
        self.traps = self.find();
        self
    }

    /// Whether the player could be lost by one of these ways or arrivals, or lose things by an arrival.
    pub fn has_any(
        &self,
        way: impl Fn(&Way) -> bool,
        arrival: impl Fn(CellId) -> bool,
        has_things: bool,
    ) -> bool {
        self.traps.iter().any(|trap| match trap.entrance {
            Entrance::Way(it) => !trap.only_keeps_things && way(&it),
            Entrance::Arrival(cell) => (has_things || !trap.only_keeps_things) && arrival(cell),
            Entrance::Anywhere => !trap.only_keeps_things,
        })
    }

    /// Nor will there ever be any. Where a command has sent the player, it may not send them again.
    pub fn is_empty(&self) -> bool {
        self.traps.is_empty() && self.armed.is_clear() && self.future.arrivals.is_empty()
    }

    fn passes(&self) -> &Passes {
        self.passes.get_or_init(|| Passes::new(self.model, &self.class.now, self.future))
    }

    fn can_be_met(&self, object: ObjectId, cells: &Sites) -> bool {
        let (model, mut states) = (self.model, self.future.states(object));
        let is_there = |room: RoomId| model.floors.has_part_of(cells, room);
        model.game.objects[object].is_given
            || states.any(|state| model.rules[object][state].is_mobile())
            || model.rooms_of(&self.class.now, object).into_iter().any(is_there)
    }

    /// Whether its steps need light, or something that could be carried off in this future.
    fn needs_things(&self, object: ObjectId, future: &Future<'_>) -> bool {
        let model = self.model;
        let needs_light = model.game.rooms[model.game.objects[object].room].dark
            && self.harmless.steps[object].iter().any(|it| it.cue == Cue::Use);
        let asked_for = model.movers.iter().filter(|&&it| model.searchers[it].contains(&object));
        let mut things = model.partners[object].iter().chain([&object]).chain(asked_for);
        needs_light || things.any(|&it| future.can_be_carried(it))
    }

    /// Whether it could make a difference, to one who is in the trap, how far this object has got.
    fn matters(&self, object: ObjectId, trap: &Trap) -> bool {
        let (model, mut watchers) = (self.model, self.harmless.watchers[object].iter());
        if trap.only_keeps_things {
            return self.needs_things(object, self.future);
        }
        watchers.any(|&it| self.can_be_met(it, &trap.beyond))
            || self.harmless.steps[object].iter().any(|step| {
                let [old, new] = [step.from, step.next].map(|state| &model.rules[object][state]);
                let counts_here = new.solid != old.solid || (new.is_mobile() && !old.is_mobile());
                let counts_anywhere = new.state.flags.win
                    || new.state.traits.teaches.is_some()
                    || new.is_lamp
                    || self
                        .harmless
                        .readings
                        .commands(*step)
                        .any(|it| !matches!(it, Effect::Set(Variable::Counter(_), _)));
                counts_anywhere || (counts_here && self.can_be_met(object, &trap.beyond))
            })
    }

    fn is_safe_to_leave(&self, object: ObjectId) -> bool {
        *self.is_safe_to_leave[object].get_or_init(|| {
            let steps = self.harmless.steps[object].iter();
            let Some(last) = steps.rev().find(|step| !self.harmless.is_idle(**step)) else {
                return true;
            };
            let mut traps = self.traps.iter().filter(|trap| self.matters(object, trap)).peekable();
            traps.peek().is_none() || {
                let without = Future::without(
                    self.model,
                    &self.class.now,
                    Milestone::Step(object, last.from),
                );
                traps.all(|trap| match trap.entrance {
                    _ if trap.only_keeps_things && !self.needs_things(object, &without) => true,
                    Entrance::Way(way) => !without.can_pass(&way),
                    Entrance::Arrival(cell) => !without.arrivals.contains(&cell),
                    Entrance::Anywhere => false,
                })
            }
        })
    }

    /// Whether it is steady and out of harm's way, and the test holds for all that it sets off.
    fn is_steady_and(&self, object: ObjectId, test: impl Fn(ObjectId) -> bool) -> bool {
        let (mut affected, mut next) = (vec![object], 0);
        while let Some(&object) = affected.get(next).filter(|_| self.harmless.is_steady[object]) {
            for other in &self.harmless.affected[object] {
                affected.extend((!affected.contains(other)).then_some(other));
            }
            next += 1;
        }
        let is_exposed =
            |it: ObjectId| self.model.floors.homes[it].iter().any(|&cell| self.armed[cell]);
        self.harmless.is_steady[object]
            && affected.into_iter().all(|it| !is_exposed(it) && test(it))
    }

    /// Whether leaving this object's steps for later could never be what loses the game.
    pub fn can_wait(&self, object: ObjectId) -> bool {
        self.is_steady_and(object, |it| self.is_safe_to_leave(it))
    }

    /// The same, for the quicker reason that no trap has any bearing on it.
    pub fn is_clear_of(&self, object: ObjectId) -> bool {
        let mut homes = self.model.floors.zones[object].ones();
        (self.future.arrivals.is_empty() || homes.any(|it| self.class.domain[it]))
            && self
                .is_steady_and(object, |it| self.traps.iter().all(|trap| !self.matters(it, trap)))
    }
}

//! Finds the objects whose steps can be taken at once, without trying any other order.

mod story;

use romancer_game::plot::Variable;
use romancer_game::{EventId, List, ObjectId, Side, Slice, SpellId, SpellKind, StateId};

use super::readings::{Readings, Welcome};
use super::relevance::{forget, may_be_crowded, may_strand_a_gift};
use crate::future::Future;
use crate::model::{Cue, Model, Place, Rule, Scope, Situation, Transition, may, onward};

pub struct Harmless<'a> {
    model: &'a Model<'a>,
    now: &'a Situation,
    future: &'a Future<'a>,
    pub readings: Readings<'a>,
    /// Each object's possible steps.
    pub steps: List<ObjectId, Vec<Transition>>,
    /// Those that listen for an event which each object starts or stops emitting.
    pub affected: List<ObjectId, Vec<ObjectId>>,
    /// Those with which each object's steps let the player do more.
    pub watchers: List<ObjectId, Vec<ObjectId>>,
    /// It has one way to go, and going it loses nothing. So it never spoils a win.
    pub is_benign: List<ObjectId, bool>,
    /// Nor can the means of going it be used up. So it hides no dead end, if there is a way back to it.
    pub is_steady: List<ObjectId, bool>,
}

/// Whether entering this state fills up a spell that matters, which may be better left for later.
fn refills(model: &Model<'_>, now: &Situation, rule: &Rule<'_>) -> bool {
    let is_scarce = |spell: SpellId| model.game.spells[spell].uses.is_some() && now.minds(spell);
    rule.state.traits.teaches.is_some_and(is_scarce)
}

/// It will never change again, and it does not matter where in its room it is.
fn is_placeless(rule: &Rule<'_>) -> bool {
    rule.exits.is_empty()
        && rule.event.is_none_or(|(_, scope)| scope >= Scope::Room)
        && rule.solid.is_none()
        && !rule.is_mobile()
        && !rule.state.traits.cart
}

impl<'a> Harmless<'a> {
    pub fn new(model: &'a Model<'a>, now: &'a Situation, future: &'a Future<'a>) -> Self {
        let objects = now.things.keys();
        let mut steps = List::from(vec![Vec::new(); objects.len()]);
        let readings = Readings::new(model, now, future);
        // A spell that is not used up is no better for being taught again.
        let is_reminder = |step: &Transition| {
            let rule = &model.rules[step.object][step.from];
            step.next == step.from
                && rule.exits.len() == 1
                && !step.has_commands
                && !refills(model, now, rule)
        };
        let possible =
            future.steps().filter(|step| !readings.is_empty(*step) && !is_reminder(step));
        possible.for_each(|step| steps[step.object].push(step));
        let mut all = Self {
            model,
            now,
            future,
            readings,
            steps,
            affected: List::new(),
            watchers: List::new(),
            is_benign: List::new(),
            is_steady: List::new(),
        };
        all.affected = objects.clone().map(|object| all.audience(object)).collect();
        all.watchers =
            objects.clone().map(|object| all.readers(object, Welcome::Always).collect()).collect();
        let mut is_benign: List<ObjectId, _> =
            objects.clone().map(|object| all.only_gains(object)).collect();
        prune(&mut is_benign, &all.affected);
        let (mut is_steady, mut needs) = (is_benign.clone(), all.affected.clone());
        // Waiting for one clock may mean that another runs out first.
        let is_timed = |it: ObjectId| {
            all.steps[it].iter().any(|step| !all.rule(it, step.from).long_timers.is_empty())
        };
        let is_pressed = objects.clone().any(|it| is_timed(it) && !is_benign[it]);
        // What has been used up can no longer fill a room, or the hands.
        let is_bulk_needed =
            may_be_crowded(model, future) || (model.is_refined && may_strand_a_gift(model, future));
        for object in objects {
            let is_lost = |it: &Transition| {
                all.rule(object, it.from).is_portable() && !all.rule(object, it.next).is_portable()
            };
            is_steady[object] &= !(is_bulk_needed && all.steps[object].iter().any(is_lost));
            is_steady[object] &= all.can_wait(object) && !(is_pressed && is_timed(object));
            needs[object].extend(
                all.steps[object].iter().flat_map(|step| all.sources(*step)).map(|it| it.0),
            );
            let read =
                all.steps[object].iter().flat_map(|&step| model.written(step).guard.variables());
            needs[object].extend(read.filter_map(|it| match it {
                Variable::State(other) | Variable::Place(other) => Some(other),
                _ => None,
            }));
        }
        prune(&mut is_steady, &needs);
        Self { is_benign, is_steady, ..all }
    }

    fn rule(&self, object: ObjectId, state: StateId) -> &Rule<'a> {
        &self.model.rules[object][state]
    }

    /// Neither it nor the means of its steps can be lost, if they are left for later.
    fn can_wait(&self, object: ObjectId) -> bool {
        let can_be_lost = |rule: &Rule<'_>| {
            rule.travels
                || rule.is_wayward
                || rule.state.is_walked
                || (rule.state.flags.push && !rule.is_portable())
        };
        !self.future.states(object).any(|state| can_be_lost(self.rule(object, state)))
            && self.steps[object]
                .iter()
                .all(|&step| self.is_endless(step.cue) && self.stays_allowed(step))
    }

    /// The possible steps that hear this object's event.
    fn listeners(&self, object: ObjectId, event: EventId) -> impl Iterator<Item = Transition> {
        let steps = self.model.partners[object].iter().flat_map(|&other| &self.steps[other]);
        steps.copied().filter(move |step| step.cue == Cue::Event(event))
    }

    /// The possible states that emit what this step hears.
    fn sources(&self, step: Transition) -> impl Iterator<Item = (ObjectId, StateId)> {
        let others = self.model.partners[step.object].iter();
        let states =
            others.flat_map(|&other| self.future.states(other).map(move |state| (other, state)));
        states.filter(move |&(other, state)| {
            self.rule(other, state).event.is_some_and(|it| Cue::Event(it.0) == step.cue)
        })
    }

    fn audience(&self, object: ObjectId) -> Vec<ObjectId> {
        let events = self.steps[object]
            .iter()
            .map(|step| [step.from, step.next].map(|it| self.rule(object, it).event));
        let changing = events.filter(|[old, new]| old != new).flatten().flatten();
        let listeners = changing.flat_map(|(event, _)| self.listeners(object, event));
        listeners.map(|step| step.object).chain(self.readers(object, Welcome::IfBenign)).collect()
    }

    /// This state, and all that can follow it.
    fn onward(&self, object: ObjectId, state: StateId) -> Vec<StateId> {
        onward(state, self.steps[object].iter().map(|it| (it.from, it.next)))
    }

    /// From this state on, it might as well not be there.
    fn is_finished(&self, object: ObjectId, state: StateId) -> bool {
        let onward = self.onward(object, state);
        let mut later = self.steps[object].iter().filter(|step| onward.contains(&step.from));
        later.all(|&step| self.is_unremarked(step))
            && onward.into_iter().map(|state| self.rule(object, state)).all(|rule| {
                let is_heard = rule
                    .event
                    .is_some_and(|(event, _)| self.listeners(object, event).next().is_some());
                !is_heard
                    && rule.solid.is_none()
                    && !rule.state.flags.win
                    && rule.state.traits.teaches.is_none()
                    && !rule.is_lamp
                    && rule.state.traits.core.is_none()
                    && !rule.state.traits.cart
            })
    }

    /// It gains nothing, so it does not matter if it is never taken.
    pub fn is_idle(&self, step: Transition) -> bool {
        let from = self.rule(step.object, step.from);
        from.solid.is_none()
            && from.shields().is_none()
            && self.is_unremarked(step)
            && self.is_finished(step.object, step.next)
    }

    fn spells_for(&self, cue: Cue) -> impl Iterator<Item = SpellId> {
        self.now.spells.keys().filter(move |&id| {
            let spell = &self.model.game.spells[id];
            let strikes = spell.kind == SpellKind::Missile
                && spell.can_be_known
                && [Cue::Struck, Cue::Slain].contains(&cue);
            strikes || spell.event.map(Cue::Event) == Some(cue)
        })
    }

    fn is_endless(&self, cue: Cue) -> bool {
        let can_run_out =
            |spell: SpellId| !self.future.has_spell(spell) || !self.model.is_endless(spell);
        let is_for_creatures =
            cue == Cue::Visited || (cue == Cue::Slain && self.spells_for(cue).next().is_none());
        !is_for_creatures && !self.is_echoed(cue) && !self.spells_for(cue).any(can_run_out)
    }

    /// Whether the talk emits it.
    fn is_echoed(&self, cue: Cue) -> bool {
        matches!(cue, Cue::Event(event) if self.future.has_echo(event))
    }

    /// Whether `loser` can be taken only once `need` has been, or on the same tick.
    fn follows(&self, loser: Transition, need: Transition) -> bool {
        let is_past = |state| !self.onward(need.object, state).contains(&need.from);
        let scope = |object, state| self.rule(object, state).event.map(|it| it.1);
        let is_handshake = |state| {
            let mut steps = self.steps[need.object].iter().filter(|step| step.from == state);
            state == need.from
                && steps.all(|step| is_past(step.next))
                && scope(need.object, state) < Some(Scope::World)
                && scope(need.object, state) <= scope(loser.object, loser.from)
        };
        let is_allowed_in = |state: StateId| {
            let value = |it| (it == Variable::State(need.object)).then_some(state.0 as i32);
            may((&self.model.written(loser).guard, true), value)
        };
        self.future.states(need.object).all(|state| is_past(state) || !is_allowed_in(state))
            || (matches!(loser.cue, Cue::Event(_))
                && !self.is_echoed(loser.cue)
                && self.spells_for(loser.cue).next().is_none()
                && self.sources(loser).all(|(source, state)| {
                    source == need.object && (is_past(state) || is_handshake(state))
                }))
    }

    pub fn loses_nothing(&self, step: Transition) -> bool {
        let (old, new) = (self.rule(step.object, step.from), self.rule(step.object, step.next));
        let mobility = |rule: &Rule<'_>| {
            [
                rule.is_portable(),
                rule.state.flags.push,
                rule.is_load,
                rule.roams && !rule.is_wayward,
                rule.roams,
                rule.travels,
            ]
        };
        let can_still_move =
            mobility(old).into_iter().zip(mobility(new)).all(|(old, new)| old <= new);
        let stays_in_room = !old.travels && !old.is_portable() && is_placeless(new);
        // It stops being known to the pixel, and might then be passed without a touch.
        let comes_loose = (new.roams || new.is_shiftable()) && !(old.roams || old.is_shiftable());
        let is_still_heard = |(event, _)| {
            self.listeners(step.object, event).all(|it| self.is_idle(it) || self.follows(step, it))
        };
        (new.solid.is_none() || new.solid == old.solid)
            && (can_still_move || stays_in_room || self.is_finished(step.object, step.next))
            && !(comes_loose && old.event.is_some() && old.event == new.event)
            && (new.is_lamp || !old.is_lamp)
            && !refills(self.model, self.now, new)
            && (old.event == new.event || old.event.is_none_or(is_still_heard))
    }

    fn only_gains(&self, object: ObjectId) -> bool {
        let (steps, squads) = (&self.steps[object], &self.model.game.squads);
        let is_actor = |state| {
            let rule = self.rule(object, state);
            rule.shoots.is_some()
                || rule.state.traits.core.is_some()
                || (rule.state.traits.cart && self.has_couplings())
                || rule.state.is_dead_end
                || rule.fights_for.is_some_and(|side| self.can_slay(side))
        };
        let has_one_way = |step: &Transition| {
            steps.iter().all(|other| other.from != step.from || other.next == step.next)
                && !self.onward(object, step.next).contains(&step.from)
        };
        steps.is_empty()
            || (!self.future.states(object).any(is_actor)
                && !squads.iter().flat_map(|squad| &squad.members).any(|member| member.0 == object)
                && steps.iter().all(|step| {
                    has_one_way(step) && self.loses_nothing(*step) && self.is_welcome(*step)
                }))
    }

    fn has_couplings(&self) -> bool {
        self.steps.iter().flatten().any(|step| step.cue == Cue::Coupled)
    }

    /// A foe's only victims are friends that have some strength to lose.
    fn can_slay(&self, side: Side) -> bool {
        let game = self.model.game;
        side == Side::Friendly
            || game.states().any(|it| game.is_friend(it) && it.traits.strength > 0)
    }
}

/// The objects for whose sake a game's steps have to be tried in every order.
pub fn culprits(model: &Model<'_>) -> Vec<ObjectId> {
    let start = model.start();
    let now = forget(model, &start, &Future::of(model, &start));
    let future = Future::of(model, &now);
    let all = Harmless::new(model, &now, &future);
    now.things
        .keys()
        .filter(|&object| now.place(object) != Place::Forgotten)
        .filter(|&object| !all.can_wait(object) || !all.only_gains(object))
        .collect()
}

/// Strikes out whatever needs something that has been struck out.
fn prune(is_kept: &mut Slice<ObjectId, bool>, needs: &Slice<ObjectId, Vec<ObjectId>>) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for object in is_kept.keys() {
            if is_kept[object] && needs[object].iter().any(|&other| !is_kept[other]) {
                (is_kept[object], has_changed) = (false, true);
            }
        }
    }
}

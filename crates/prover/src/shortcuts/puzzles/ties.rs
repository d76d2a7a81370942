//! What each object reads and writes, and so which belong to the same puzzle.

use romancer_game::plot::{Effect, Variable};
use romancer_game::{CounterId, EventId, ObjectId, SpellId, SpellKind};

use super::Puzzle;
use crate::model::{
    Cue, Fact, Rule, Scope, Transition, changed_by, increase, moves_player, nodes_started,
};
use crate::shortcuts::Class;

#[derive(Default)]
pub struct Dealings {
    pub reads: Vec<Fact>,
    pub writes: Vec<Fact>,
    /// The counters that it only adds to, and harmlessly.
    pub earns: Vec<CounterId>,
    /// Those that it reads without being used.
    watches: Vec<CounterId>,
}

impl Dealings {
    pub fn add(&mut self, other: Self) {
        self.reads.extend(other.reads);
        self.writes.extend(other.writes);
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.reads.contains(&fact) || self.writes.contains(&fact)
    }
}

fn spell(id: SpellId) -> Fact {
    Fact::Plot(Variable::Knows(id))
}

impl<'a> Puzzle<'a> {
    /// A member may go on stepping as the milestone is reached, so all of its future counts.
    fn rules(&self, object: ObjectId, is_member: bool) -> impl Iterator<Item = &Rule<'a>> + Clone {
        let future = if is_member { self.setting.future } else { &self.before };
        future.states(object).map(move |it| &self.setting.model.rules[object][it])
    }

    /// The steps that it could take before the milestone, or would if only that had been reached.
    pub(super) fn rows(
        &self,
        object: ObjectId,
        is_member: bool,
    ) -> impl Iterator<Item = Transition> + Clone {
        let is_in = move |it: &Transition| self.before.states(object).any(|state| state == it.from);
        self.setting.harmless.steps[object].iter().copied().filter(move |it| is_member || is_in(it))
    }

    /// Those that it could take before the milestone.
    pub(super) fn steps(&self, object: ObjectId) -> impl Iterator<Item = Transition> + Clone {
        self.rows(object, false).filter(|&it| !self.before.stuck.contains(&it))
    }

    /// Casting it changes what can be done next.
    fn is_volatile(&self, id: SpellId) -> bool {
        let (model, own) = (self.setting.model, &self.setting.model.game.spells[id]);
        let is_brief =
            own.kind == SpellKind::Light && (!model.is_endless(id) || model.is_heard[id]);
        own.uses.is_some() || own.kind == SpellKind::Unseen || is_brief
    }

    /// One that can be carried, and will never go out.
    pub(super) fn lasting_lamp(&self, class: &Class) -> Option<ObjectId> {
        class.now.objects().find(|&it| {
            class.range(it).is_some()
                && self.setting.future.is_lasting_lamp(it, class.now.state(it))
        })
    }

    fn add_reads(&self, object: ObjectId, is_member: bool, all: &mut Dealings) {
        let (model, now) = (self.setting.model, &self.setting.class.now);
        let (game, rows) = (model.game, self.rows(object, is_member));
        let readings = self.setting.harmless.readings.all.iter().filter(|it| it.reader == object);
        let is_accosting = rows
            .clone()
            .any(|it| it.cue != Cue::Use && nodes_started(model.written(it)).count() > 0);
        for reading in
            readings.filter(|it| it.step.is_none_or(|it| rows.clone().any(|row| row == it)))
        {
            for variable in reading.literal.0.variables() {
                all.reads.push(if let Variable::Uses(it) = variable {
                    spell(it)
                } else {
                    Fact::Plot(variable)
                });
                if let Variable::Counter(counter) = variable
                    && reading.step.map_or(is_accosting, |it| it.cue != Cue::Use)
                {
                    all.watches.push(counter);
                }
            }
        }
        let needs_light = self.has_darkness()
            && (game.objects[object].is_ever_portable()
                || (game.objects[object].door.is_none()
                    && game.rooms[game.objects[object].room].dark));
        let bears_on_it = |&id: &SpellId| {
            rows.clone().any(|it| model.bears_on(id, it.cue))
                || match game.spells[id].kind {
                    SpellKind::Light => needs_light && (is_member || self.is_volatile(id)),
                    kind => is_member && [SpellKind::Servant, SpellKind::Tether].contains(&kind),
                }
        };
        all.reads.extend(now.spells.keys().filter(bears_on_it).map(spell));
        all.reads.extend((needs_light && is_member).then_some(Fact::Light));
        all.reads.extend(rows.filter_map(|it| match it.cue {
            Cue::Event(event) => Some(Fact::Event(event)),
            Cue::Slain => Some(Fact::Fight(object)),
            Cue::Coupled => Some(Fact::Carts),
            _ => None,
        }));
        // Whoever a spell bears on may have it cast.
        let is_cast = |&id: &SpellId| {
            self.is_volatile(id)
                && (self.before.has_spell(id) || now.spells[id].is_some())
                && all.reads.contains(&spell(id))
        };
        let cast = Vec::from_iter(now.spells.keys().filter(is_cast).map(spell));
        all.writes.extend(cast);
    }

    fn add_commands(&self, step: Transition, is_member: bool, all: &mut Dealings) {
        let (model, now) = (self.setting.model, &self.setting.class.now);
        let taught = model.rules[step.object][step.next].state.traits.teaches;
        let is_news =
            |&it: &SpellId| now.minds(it) && (now.spells[it].is_none() || self.is_volatile(it));
        all.writes.extend(taught.filter(is_news).map(spell));
        for effect in model.effects_of(step) {
            match *effect {
                Effect::Set(own @ Variable::Counter(it), ref sum) if now.counters[it].is_some() => {
                    let is_earned = increase(own, sum).is_some_and(|it| it > 0)
                        && self.setting.harmless.is_benign[step.object];
                    if is_earned && !is_member {
                        all.earns.push(it);
                    } else {
                        all.writes.push(Fact::Plot(own));
                    }
                    for other in sum.variables().filter(|&it| it != own) {
                        all.reads.push(Fact::Plot(other));
                        all.watches.extend(if let Variable::Counter(it) = other {
                            Some(it)
                        } else {
                            None
                        });
                    }
                }
                // An ending leaves nothing to be tied to, and the outskirts see to where the player goes.
                Effect::Set(Variable::Counter(_) | Variable::Outcome, _) => {}
                _ => all.writes.extend(changed_by(effect).filter(|_| !moves_player(effect))),
            }
        }
    }

    pub(super) fn dealings(&self, object: ObjectId, is_member: bool) -> Dealings {
        let (model, class) = (self.setting.model, self.setting.class);
        let [state, place] = [Variable::State, Variable::Place].map(|it| Fact::Plot(it(object)));
        let mut all = Dealings { reads: vec![state, place], ..Dealings::default() };
        let steps = match is_member {
            true => Vec::from_iter(self.rows(object, true)),
            false => Vec::from_iter(self.steps(object)),
        };
        if !is_member && steps.is_empty() && !self.before.can_be_live(object) {
            return all;
        }
        self.add_reads(object, is_member, &mut all);
        steps.iter().for_each(|&step| self.add_commands(step, is_member, &mut all));
        let (changes, moves) =
            (steps.iter().any(|it| it.next != it.from), model.movers.contains(&object));
        all.writes.extend(changes.then_some(state).into_iter().chain(moves.then_some(place)));
        for rule in self.rules(object, is_member) {
            // What never changes belongs to each puzzle that hears it, and joins none of them up.
            let counts =
                |it: &(EventId, Scope)| changes || moves || (!is_member && it.1 != Scope::World);
            let shot = rule.shoots.and_then(|it| model.game.spells[it].event);
            let events = rule.event.filter(counts).map(|it| it.0).into_iter().chain(shot);
            all.writes.extend(events.map(Fact::Event).chain(rule.shields().map(Fact::Fight)));
            all.writes.extend(rule.state.traits.cart.then_some(Fact::Carts));
            if rule.is_lamp
                && (changes || moves)
                && self.lasting_lamp(class).is_none_or(|it| it == object)
            {
                all.writes.push(Fact::Light);
            }
        }
        if self.rules(object, is_member).any(|it| it.fights_for.is_some()) {
            let falls = |step: &&Transition| {
                let mut states = self.setting.future.states(object);
                step.cue == Cue::Slain
                    && states.any(|it| model.can_fell(it, object, step.from, step.object))
            };
            let steps = self.setting.harmless.steps.iter().flatten();
            all.writes.extend(steps.filter(falls).map(|it| Fact::Fight(it.object)));
        }
        all
    }

    /// One cast reaches both, or the other's bulk could come to be in the member's way, or one's
    /// clock has to run out before the other's.
    fn are_neighbours(&self, member: ObjectId, other: ObjectId) -> bool {
        let (model, now) = (self.setting.model, &self.setting.class.now);
        let can_meet = || {
            let rooms = model.rooms_of(now, member);
            [member, other].iter().any(|&it| model.game.can_leave_room(it))
                || model.rooms_of(now, other).iter().any(|it| rooms.contains(it))
        };
        let mut casts = self.rows(member, true).map(|it| it.cue).filter(|&it| model.is_cast(it));
        let is_in_the_way = || {
            self.rules(member, true).any(|it| (it.roams || it.is_shiftable()) && !it.is_portable())
                && model.game.objects[other].door.is_none()
                && model.is_ever_solid(other)
                && (self.before.can_be_moved(other) || self.steps(other).next().is_some())
        };
        let clocks =
            |it, is_member| self.rules(it, is_member).filter(|it| !it.long_timers.is_empty());
        let are_racing = clocks(member, true).any(|own| {
            clocks(other, false).any(|it| {
                !own.recurs
                    || !it.recurs
                    || model.are_related(member, other)
                    || model.are_related(other, member)
            })
        });
        are_racing
            || ((casts.any(|cue| self.rows(other, false).any(|it| it.cue == cue))
                || is_in_the_way())
                && can_meet())
    }

    pub(super) fn are_tied(&self, member: ObjectId, own: &Dealings, other: ObjectId) -> bool {
        let Some(its) = &self.others[other] else { return false };
        let is_shared = |it: &Fact| matches!(it, Fact::Plot(_)) && own.writes.contains(it);
        own.writes.iter().any(|it| its.reads.contains(it))
            || its.writes.iter().any(|it| own.reads.contains(it) || is_shared(it))
            || its.earns.iter().any(|it| own.watches.contains(it))
            || ((self.before.can_be_live(other) || self.steps(other).next().is_some())
                && self.are_neighbours(member, other))
    }
}

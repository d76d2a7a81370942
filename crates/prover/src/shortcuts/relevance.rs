//! Forgets what can no longer affect the outcome, so that situations which differ only in that are one.

use romancer_game::plot::{Effect, Rule as Written, Variable};
use romancer_game::{CounterId, List, ObjectId, SpellId, SpellKind, Squad, StateId};
use rustc_hash::FxHashMap;

use crate::future::Future;
use crate::model::{
    BRIEF, Cue, Fact, Model, Place, Rule, Scope, Situation, Space, Thing, Transition, changed_by,
    nodes_started,
};

struct Needs {
    objects: List<ObjectId, bool>,
    counters: List<CounterId, bool>,
    /// Those that some guard asks after.
    spells: List<SpellId, bool>,
    /// The objects' possible steps, by what sets each off.
    steps: FxHashMap<Cue, Vec<Transition>>,
}

impl Needs {
    fn hears(&self, cue: Cue) -> bool {
        self.steps.contains_key(&cue)
    }

    fn hearing(&self, cue: Cue) -> impl Iterator<Item = &Transition> {
        self.steps.get(&cue).into_iter().flatten()
    }

    fn is_significant(&self, effect: &Effect) -> bool {
        changed_by(effect).is_some_and(|fact| match fact {
            Fact::Plot(Variable::Counter(counter)) => self.counters[counter],
            Fact::Plot(Variable::State(it) | Variable::Place(it)) => self.objects[it],
            Fact::Event(event) => self.hears(Cue::Event(event)),
            _ => true,
        })
    }

    fn add(&mut self, variables: impl IntoIterator<Item = Variable>) {
        for variable in variables {
            match variable {
                Variable::State(object) | Variable::Place(object) => self.objects[object] = true,
                Variable::Counter(counter) => self.counters[counter] = true,
                Variable::Knows(spell) | Variable::Uses(spell) => self.spells[spell] = true,
                Variable::Room | Variable::Outcome => {}
            }
        }
    }

    /// What goes into the sums that matter.
    fn add_sums(&mut self, rule: &Written) {
        for effect in rule.all_effects() {
            if let (Effect::Set(_, sum), true) = (effect, self.is_significant(effect)) {
                self.add(sum.variables());
            }
        }
    }

    /// Those whose commands matter, and what decides how their talk goes.
    fn add_story(&mut self, model: &Model<'_>, commanding: &[Transition]) {
        let plot = &model.game.plot;
        let slice = model.slice(|effect| self.is_significant(effect));
        let entries = |step| nodes_started(model.written(step)).map(|node| plot.entries[node]);
        for &step in commanding {
            let rule = model.written(step);
            self.objects[step.object] |= rule.commands.iter().any(|it| self.is_significant(it))
                || entries(step).any(|it| slice.matters[it]);
            self.add_sums(rule);
        }
        for point in
            model.points_in(commanding.iter().flat_map(|&it| nodes_started(model.written(it))))
        {
            self.add(slice.deciding(point).flat_map(|it| it.1.guard.variables()));
            plot.talk[point].iter().for_each(|rule| self.add_sums(rule));
        }
    }

    fn size(&self) -> usize {
        let all = self.objects.iter().chain(&self.counters).chain(&self.spells);
        all.filter(|&&it| it).count() + self.steps.values().map(Vec::len).sum::<usize>()
    }

    fn has_work_for(&self, squad: &Squad) -> bool {
        self.hearing(Cue::Visited)
            .any(|step| squad.jobs.iter().any(|job| job.object == Some(step.object)))
    }
}

fn is_spell_needed(model: &Model<'_>, needs: &Needs, id: SpellId) -> bool {
    let spell = &model.game.spells[id];
    needs.spells[id]
        || spell.is_dead_end
        || needs.steps.keys().any(|&cue| model.bears_on(id, cue))
        || match spell.kind {
            SpellKind::Light => model.game.rooms.iter().any(|room| room.dark),
            kind => [SpellKind::Servant, SpellKind::Tether].contains(&kind),
        }
}

fn is_needed(
    model: &Model<'_>,
    future: &Future<'_>,
    needs: &Needs,
    object: ObjectId,
    state: StateId,
) -> bool {
    let rule = &model.rules[object][state];
    let hears = |cue| needs.hears(cue);
    let shot = rule.shoots.and_then(|spell| model.game.spells[spell].event);
    let mut members = model
        .game
        .squads
        .iter()
        .filter(|it| needs.has_work_for(it))
        .flat_map(|squad| &squad.members);
    let is_heard = |(event, scope)| {
        needs
            .hearing(Cue::Event(event))
            .any(|it| scope == Scope::World || future.can_meet(object, it.object))
    };
    rule.is_lamp
        || rule.event.is_some_and(is_heard)
        || shot.is_some_and(|event| hears(Cue::Event(event)))
        || needs.hearing(Cue::Slain).any(|it| model.can_fell(state, object, it.from, it.object))
        || needs.hearing(Cue::Slain).any(|it| rule.shields() == Some(it.object))
        || (rule.state.traits.cart && hears(Cue::Coupled))
        || members.any(|member| member.0 == object)
}

/// A door that the player can always open, and get through before it shuts.
fn swings(model: &Model<'_>, future: &Future<'_>, object: ObjectId) -> bool {
    let rules = &model.rules[object];
    let is_obedient = |rule: &Rule<'_>| {
        let opens = |exit: &Transition| {
            let is_by_hand =
                exit.cue == Cue::Touch || (exit.cue == Cue::Use && rule.state.graphic.is_some());
            is_by_hand && !exit.is_guarded && rules[exit.next].solid.is_none()
        };
        let waits = |exit: &Transition| {
            matches!(exit.cue, Cue::Use)
                || matches!(exit.cue, Cue::After(ticks) if ticks > BRIEF.into())
        };
        if rule.solid.is_some() {
            !rule.exits.is_empty() && rule.exits.iter().all(opens)
        } else {
            rule.exits.iter().all(waits)
        }
    };
    // A landing cannot be opened from the air.
    model.game.objects[object].door.is_some_and(|door| model.game.doors[door].landing.is_none())
        && future.states(object).all(|state| is_obedient(&rules[state]))
        && future.steps().any(|it| it.object == object && rules[it.next].solid.is_some())
}

pub fn may_be_crowded(model: &Model<'_>, future: &Future<'_>) -> bool {
    model.spaces.iter_enumerated().any(|it| *it.1 == Space::Tight && future.has_room(it.0))
}

/// Whether a gift could fall from full hands, and not simply be picked up.
pub fn may_strand_a_gift(model: &Model<'_>, future: &Future<'_>) -> bool {
    let game = model.game;
    let strands = |step: Transition| {
        let rule = model.written(step);
        let mut effects = model.talk_of(rule).chain([rule]).flat_map(Written::all_effects);
        let is_left = game.rooms[game.objects[step.object].room].dark
            || effects.clone().any(|it| matches!(it, Effect::Go(..)));
        effects.any(|it| matches!(*it, Effect::Give(gift) if is_left || !model.rules[gift].raw[0].is_portable()))
    };
    future.steps().filter(|it| it.has_commands).any(strands)
}

fn needs(model: &Model<'_>, now: &Situation, future: &Future<'_>) -> Needs {
    let (game, mut pending) = (model.game, Vec::from_iter(future.steps()));
    let commanding: Vec<_> = pending.iter().copied().filter(|it| it.has_commands).collect();
    let rules =
        |object: ObjectId| future.states(object).map(move |state| &model.rules[object][state]);
    let can_open = |object: ObjectId| {
        let solid = model.rule(now, object).solid;
        let can_move = |rule: &Rule<'_>| {
            rule.is_mobile() || rule.state.is_walked || game.objects[object].is_given
        };
        now.place(object) == model.home
            && rules(object).any(|rule| rule.solid != solid || (solid.is_some() && can_move(rule)))
            && !swings(model, future, object)
    };
    // Then things that are otherwise of no account can fill a room, or the hands.
    let has_clutter = may_be_crowded(model, future) || may_strand_a_gift(model, future);
    let is_clutter = |object: ObjectId| {
        let is_counted = model.spaces[game.objects[object].room] == Space::Tight;
        has_clutter && (game.can_leave_room(object) || (is_counted && rules(object).count() > 1))
    };
    let is_dark = model.endless(now, SpellKind::Light).is_none()
        && game.rooms.iter_enumerated().any(|(id, room)| room.dark && future.has_room(id));
    let can_block = |object: ObjectId| {
        let can_be_left = |rule: &Rule<'_>| rule.state.is_walked || (is_dark && rule.is_portable());
        now.is_blocking(object)
            || rules(object).any(|rule| rule.solid.is_some() && can_be_left(rule))
    };
    let mut needs = Needs {
        objects: now
            .things
            .keys()
            .map(|it| can_open(it) || is_clutter(it) || can_block(it))
            .collect(),
        counters: vec![false; now.counters.len()].into(),
        spells: vec![false; now.spells.len()].into(),
        steps: FxHashMap::default(),
    };
    loop {
        let before = needs.size();
        for step in &pending {
            let state = model.rules[step.object][step.next].state;
            let teaches = state.traits.teaches.is_some_and(|it| is_spell_needed(model, &needs, it));
            needs.objects[step.object] |= state.flags.win || state.is_dead_end || teaches;
        }
        for step in Vec::from_iter(pending.extract_if(.., |step| needs.objects[step.object])) {
            needs.steps.entry(step.cue).or_default().push(step);
            needs.add(model.written(step).guard.variables());
        }
        for object in now.objects() {
            needs.objects[object] = needs.objects[object]
                || future.states(object).any(|it| is_needed(model, future, &needs, object, it));
        }
        if !commanding.is_empty() {
            needs.add_story(model, &commanding);
        }
        if needs.size() == before {
            return needs;
        }
    }
}

/// `future` is that of `now`.
pub fn forget(model: &Model<'_>, now: &Situation, future: &Future<'_>) -> Situation {
    let (needs, mut less) = (needs(model, now, future), now.clone());
    for object in now.objects().filter(|&object| !needs.objects[object]) {
        let solid = model
            .rule(now, object)
            .solid
            .filter(|_| now.place(object) == model.home && !swings(model, future, object));
        let alike = model.rules[object].position(|rule| solid.is_some() && rule.solid == solid);
        less.things[object] = Thing {
            is_wall: alike.is_some(),
            ..Thing::new(alike.unwrap_or_default(), Place::Forgotten)
        };
        less.part(object);
        less.races.forget(object);
    }
    for counter in now.counters.keys().filter(|&it| !needs.counters[it]) {
        less.counters[counter] = None;
    }
    for spell in now.spells.keys().filter(|&spell| !is_spell_needed(model, &needs, spell)) {
        less.spells[spell] = None;
        less.forgotten_spells |= 1 << spell.0;
    }
    less.is_unseen &= needs.hears(Cue::Presence);
    for (done, squad) in
        less.jobs.iter_mut().zip(&model.game.squads).filter(|it| !needs.has_work_for(it.1))
    {
        *done = squad.jobs.len() as u8;
    }
    model.come_to_rest(&mut less);
    less
}

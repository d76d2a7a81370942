//! Every guard that could still matter, and whether it does any harm for it to change.

use romancer_game::plot::{Effect, Guard, Rule, Variable};
use romancer_game::{CounterId, ObjectId, PointId, Sum};
use rustc_hash::FxHashSet;

use crate::future::{Deed, Future};
use crate::model::{
    Cue, Fact, Literal, Model, Situation, Slice, Stop, Transition, changed_by, increase, is_answer,
    is_free_answer, literals, may, next_point, nodes_started,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Welcome {
    /// It only lets the player do more, or takes away a way of doing nothing.
    Always,
    /// It may make the reader step.
    IfBenign,
    Never,
}

pub struct Reading<'a> {
    pub literal: Literal<'a>,
    pub reader: ObjectId,
    /// Absent if it is in the talk.
    pub step: Option<Transition>,
    /// For its coming to be as it has to be, and for its ceasing to be.
    pub gain: Welcome,
    pub loss: Welcome,
}

pub struct Readings<'a> {
    model: &'a Model<'a>,
    now: &'a Situation,
    future: &'a Future<'a>,
    slice: Slice<'a>,
    pub all: Vec<Reading<'a>>,
    /// All that could still be done to counters.
    writes: Vec<(CounterId, &'a Sum<Variable>)>,
}

/// Whether it does anything that has not been forgotten.
fn is_significant(model: &Model<'_>, now: &Situation, effect: &Effect) -> bool {
    changed_by(effect).is_some_and(|fact| match fact {
        Fact::Plot(variable) => model.value(now, variable).is_some(),
        Fact::Event(event) => model.is_listened_for(now, event),
        _ => true,
    })
}

fn if_only(is_welcome: bool) -> Welcome {
    if is_welcome { Welcome::Always } else { Welcome::Never }
}

impl<'a> Readings<'a> {
    pub fn new(model: &'a Model<'a>, now: &'a Situation, future: &'a Future<'a>) -> Self {
        let plot = &model.game.plot;
        let effects = future.feats.iter().flat_map(|feat| match feat.deed {
            Deed::Step(step) => &model.written(step).commands,
            Deed::Say(point, index) => &plot.talk[point][index].effects,
        });
        let writes = effects.filter_map(|effect| match effect {
            Effect::Set(Variable::Counter(counter), sum) => Some((*counter, sum)),
            _ => None,
        });
        let slice = model.slice(|effect| is_significant(model, now, effect));
        let mut readings =
            Self { model, now, future, slice, all: Vec::new(), writes: writes.collect() };
        for step in future.steps() {
            readings.add_step(step);
            for point in readings.points_of(step) {
                readings.add_point(step.object, point);
            }
        }
        readings
    }

    pub fn may_never_end(&self) -> bool {
        self.slice
            .can_end
            .iter_enumerated()
            .any(|(point, &can_end)| !can_end && self.future.has_point(point))
    }

    fn points_of(&self, step: Transition) -> Vec<PointId> {
        let entries = &self.model.game.plot.entries;
        let nodes =
            nodes_started(self.model.written(step)).filter(|&it| self.slice.matters[entries[it]]);
        self.model.points_in(nodes)
    }

    /// Those that do anything that has not been forgotten.
    pub fn commands(&self, step: Transition) -> impl Iterator<Item = &'a Effect> {
        self.model.written(step).commands.iter().filter(|effect| match effect {
            Effect::Start(node) => self.slice.matters[self.model.game.plot.entries[*node]],
            _ => is_significant(self.model, self.now, effect),
        })
    }

    fn does_nothing(&self, step: Transition) -> bool {
        let rule = &self.model.rules[step.object][step.from];
        let teaches = rule.state.traits.teaches.filter(|&it| self.now.minds(it));
        step.next == step.from
            && teaches.is_none_or(|it| {
                self.model.game.spells[it].uses.is_none() && self.now.spells[it].is_some()
            })
            && (rule.timer.is_none() || rule.exits.len() == 1)
            && self.commands(step).next().is_none()
    }

    /// Whether no row below it could have done anything instead.
    fn hides_nothing(&self, step: Transition) -> bool {
        let later = self.model.rules[step.object][step.from]
            .exits
            .iter()
            .filter(|it| it.index > step.index);
        later
            .filter(|it| step.cue != Cue::Use || it.cue == Cue::Use)
            .all(|&it| self.does_nothing(it))
    }

    /// It might as well not be there.
    pub fn is_empty(&self, step: Transition) -> bool {
        self.does_nothing(step) && self.hides_nothing(step)
    }

    fn add(
        &mut self,
        guard: &'a Guard,
        reader: ObjectId,
        step: Option<Transition>,
        [gain, loss]: [Welcome; 2],
    ) {
        let literals = literals((guard, true)).into_iter();
        self.all.extend(literals.map(|literal| Reading { literal, reader, step, gain, loss }));
    }

    fn add_step(&mut self, step: Transition) {
        if step.is_guarded && !self.is_empty(step) {
            let is_chosen = step.cue == Cue::Use;
            let gain = if is_chosen && self.hides_nothing(step) {
                Welcome::Always
            } else {
                Welcome::IfBenign
            };
            let loss = if_only(is_chosen && self.does_nothing(step));
            self.add(&self.model.written(step).guard, step.object, Some(step), [gain, loss]);
        }
    }

    fn add_point(&mut self, reader: ObjectId, point: PointId) {
        let rules = &self.model.game.plot.talk[point];
        for (index, rule) in Vec::from_iter(self.slice.deciding(point)) {
            let own = self.slice.stop_after(rule);
            let others =
                if is_answer(rule) { &rules[rules.len() - 1..] } else { &rules[index + 1..] };
            let others = others.iter().map(|it| self.slice.stop_after(it));
            let is_as_good = |new: Stop, old: Stop| {
                new == old || new.is_some_and(|it| self.slice.is_offered(it, old))
            };
            let gain =
                rules.iter().any(is_free_answer) || others.clone().all(|it| is_as_good(own, it));
            let loss = !is_answer(rule) && others.clone().all(|it| is_as_good(it, own));
            self.add(&rule.guard, reader, None, [gain, loss].map(if_only));
        }
    }

    /// Each way in which a rise in the counter could change a literal: true for a gain.
    pub fn on_rising(&self, (test, wanted): Literal<'_>, counter: CounterId) -> &'static [bool] {
        let (own, (low, high)) =
            (Variable::Counter(counter), self.future.extent(counter).unwrap_or_default());
        let is_truer = match test {
            Guard::NotNegative(sum) => sum.terms.iter().find(|it| it.1 == own).map(|it| it.0 > 0),
            Guard::Is(it, _) if *it != own => None,
            Guard::Is(_, value) if *value >= high.min(self.model.game.most(own)) => Some(true),
            Guard::Is(_, value) if *value <= low.max(0) => Some(false),
            _ => return &[false, true],
        };
        is_truer.map_or(&[], |it| if it == wanted { &[true] } else { &[false] })
    }

    /// Each way in which the counter could still move: true for up.
    pub fn directions(&self, counter: CounterId) -> impl Iterator<Item = bool> {
        let (value, (low, high)) =
            (self.now.counters[counter], self.future.extent(counter).unwrap_or_default());
        let value = value.map_or(0, i32::from);
        let is_ever_set =
            self.writes_to(counter).any(|sum| increase(Variable::Counter(counter), sum).is_none());
        let is_unruly =
            is_ever_set && self.writes_to(counter).any(|sum| !self.is_the_only_write(counter, sum));
        [(low < value, false), (high > value, true)]
            .into_iter()
            .filter(move |it| it.0 || is_unruly)
            .map(|it| it.1)
    }

    fn writes_to(&self, counter: CounterId) -> impl Iterator<Item = &'a Sum<Variable>> {
        self.writes.iter().filter(move |it| it.0 == counter).map(|it| it.1)
    }

    fn is_the_only_write(&self, counter: CounterId, sum: &Sum<Variable>) -> bool {
        sum.terms.is_empty() && self.writes_to(counter).all(|it| it == sum)
    }

    /// Whether it comes to the same whenever this is done, as far as the counter's value goes.
    pub fn commutes(&self, counter: CounterId, sum: &Sum<Variable>) -> bool {
        let own = Variable::Counter(counter);
        let is_copied =
            self.writes.iter().any(|it| it.0 != counter && it.1.variables().any(|it| it == own));
        let amounts: Option<Vec<_>> = self.writes_to(counter).map(|it| increase(own, it)).collect();
        let is_exact = || {
            self.future.extent(counter).is_some_and(|it| it.1 <= self.model.game.most(own))
                && !self.is_overdrawn(counter)
        };
        !is_copied
            && match amounts {
                None => self.is_the_only_write(counter, sum),
                Some(all) if all.iter().all(|it| it.signum() == sum.constant.signum()) => true,
                Some(_) => sum.constant > 0 && is_exact(),
            }
    }

    /// Whether more can be taken from a counter than a guard has made sure of.
    fn is_overdrawn(&self, counter: CounterId) -> bool {
        let (game, own) = (self.model.game, Variable::Counter(counter));
        let least = |guard: Literal<'_>| {
            (0..=game.most(own))
                .find(|&value| may(guard, |it| (it == own).then_some(value)))
                .unwrap_or(0)
        };
        let left = |had: i32, rule: &Rule| {
            rule.all_effects().try_fold(had.max(least((&rule.guard, true))), |had, effect| {
                match effect {
                    Effect::Set(it, sum) if *it == own => {
                        Some(had + sum.constant.min(0)).filter(|&it| it >= 0)
                    }
                    _ => Some(had),
                }
            })
        };
        let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
        for rule in
            self.future.steps().filter(|it| it.has_commands).map(|it| self.model.written(it))
        {
            let spends =
                |it: &Effect| matches!(it, Effect::Set(it, sum) if *it == own && sum.constant < 0);
            if rule.commands.iter().any(|it| spends(it) || matches!(it, Effect::Start(_))) {
                let Some(had) = left(0, rule) else { return true };
                pending.extend(nodes_started(rule).map(|node| (game.plot.entries[node], had)));
            }
        }
        while let Some((point, mut had)) = pending.pop() {
            for rule in game.plot.talk[point].iter().filter(|_| self.slice.matters[point]) {
                let Some(after) = left(had, rule) else { return true };
                let next = next_point(&game.plot, rule).map(|next| (next, after));
                pending.extend(next.filter(|&it| seen.insert(it)));
                had = if is_answer(rule) { had } else { had.max(least((&rule.guard, false))) };
            }
        }
        false
    }
}

//! What counters, guards, commands and talk add to what is possible.

use romancer_game::plot::{Effect, Guard, Variable};
use romancer_game::{CounterId, EventId, PointId, RoomId, SpellId, StateId, Sum};

use super::{Deed, Future, Milestone, Why};
use crate::model::{
    Literal, Place, Transition, changed_by, increase, is_answer, leads_to, next_point, outcome,
    satisfy,
};

/// Far beyond any counter's `max`.
const UNBOUNDED: i32 = 1 << 16;

/// How far down and how far up a counter can get, if nothing stopped it.
pub struct Extent {
    /// By each feat in turn. Both are empty if it is forgotten.
    ends: [Vec<(i32, Why)>; 2],
    /// All that can be taken from it, and all that can be added.
    sums: [i32; 2],
}

impl Extent {
    pub fn new(value: Option<u8>) -> Self {
        let start = || Vec::from_iter(value.map(|it| (it.into(), Why::default())));
        Self { ends: [start(), start()], sums: [0; 2] }
    }

    fn end(&self, is_up: bool) -> Option<(i32, Why)> {
        self.ends[usize::from(is_up)].last().copied()
    }
}

impl Future<'_> {
    /// The least and the most that a counter could come to, if nothing stopped it.
    pub fn extent(&self, counter: CounterId) -> Option<(i32, i32)> {
        Some((self.counters[counter].end(false)?.0, self.counters[counter].end(true)?.0))
    }

    pub fn has_echo(&self, event: EventId) -> bool {
        self.echoes.iter().any(|it| it.0 == event)
    }

    pub fn has_point(&self, point: PointId) -> bool {
        self.points[point].is_some()
    }

    /// Why a counter can get so far in one direction that the test passes.
    fn why_counted(
        &self,
        counter: CounterId,
        is_up: bool,
        test: impl Fn(i32) -> bool,
    ) -> Option<(i32, Why)> {
        let most = self.model.game.most(Variable::Counter(counter));
        let stages = self.counters[counter].ends[usize::from(is_up)].iter();
        stages.map(|&(value, why)| (value.clamp(0, most), why)).find(|it| test(it.0))
    }

    /// Why the sum can be at least 0, or else below it.
    fn why_sum(&self, sum: &Sum<Variable>, wanted: bool) -> Option<Why> {
        let terms = sum.terms.iter().map(|&(factor, variable)| match variable {
            Variable::Counter(counter) => Some((factor, counter, (factor > 0) == wanted)),
            _ => None,
        });
        let terms: Vec<_> = terms.collect::<Option<_>>()?;
        if let [(factor, counter, is_up)] = terms[..] {
            return Some(
                self.why_counted(counter, is_up, |it| (sum.constant + factor * it >= 0) == wanted)?
                    .1,
            );
        }
        let (total, why) = terms.iter().try_fold(
            (sum.constant, Why::default()),
            |all, &(factor, counter, is_up)| {
                let (value, why) = self.counters[counter].end(is_up)?;
                let value = value.clamp(0, self.model.game.most(Variable::Counter(counter)));
                Some((all.0 + factor * value, self.both(all.1, why)))
            },
        )?;
        ((total >= 0) == wanted).then_some(why)
    }

    fn why_known(&self, spell: SpellId) -> Option<Why> {
        self.now.spells[spell].map(|_| Why::default()).or(self.spells[spell])
    }

    pub fn why_literal(&self, (test, wanted): Literal<'_>) -> Option<Why> {
        let &Guard::Is(variable, value) = test else {
            return if let Guard::NotNegative(sum) = test {
                self.why_sum(sum, wanted)
            } else {
                None
            };
        };
        let given = Some(Why::default());
        match variable {
            Variable::State(object) => {
                self.why_in(object, |it| (it == StateId(value as usize)) == wanted)
            }
            Variable::Place(object) if wanted => self.carried[object],
            Variable::Room if wanted => self.rooms[RoomId(value as usize)],
            Variable::Knows(spell) if wanted => self.why_known(spell),
            Variable::Knows(spell) => given.filter(|_| self.now.spells[spell].is_none()),
            Variable::Counter(counter) if wanted => {
                let (low, high) = (
                    self.why_counted(counter, false, |it| it <= value)?,
                    self.why_counted(counter, true, |it| it >= value)?,
                );
                Some(self.both(low.1, high.1))
            }
            Variable::Counter(counter) => [false, true]
                .into_iter()
                .find_map(|up| Some(self.why_counted(counter, up, |it| it != value)?.1)),
            _ => given,
        }
    }

    pub fn why_guard(&self, guard: Literal<'_>) -> Option<Why> {
        satisfy(guard, &|it| self.why_literal(it), &|one, other| self.both(one, other))
    }

    /// In talk, what has been forgotten could be anything.
    fn why_said(&self, point: PointId, index: usize) -> Option<Why> {
        let rules = &self.model.game.plot.talk[point];
        let literal = |it: Literal<'_>| {
            let is_forgotten =
                || it.0.variables().into_iter().any(|it| self.model.value(self.now, it).is_none());
            self.why_literal(it).or_else(|| is_forgotten().then(Why::default))
        };
        let earlier = rules[..index]
            .iter()
            .filter(|_| !is_answer(&rules[index]))
            .map(|it| (&it.guard, false));
        earlier.chain([(&rules[index].guard, true)]).try_fold(self.points[point]?, |all, guard| {
            Some(self.both(all, satisfy(guard, &literal, &|one, other| self.both(one, other))?))
        })
    }

    fn stretch(
        &mut self,
        counter: CounterId,
        is_up: bool,
        to: impl Fn(i32) -> i32,
        why: Why,
        is_added: bool,
    ) {
        let Some((old, earlier)) = self.counters[counter].end(is_up) else { return };
        let new = to(old).clamp(-UNBOUNDED, UNBOUNDED);
        if new != old && (new > old) == is_up {
            let why = if is_added { self.both(earlier, why) } else { why };
            self.counters[counter].ends[usize::from(is_up)].push((new, why));
        }
    }

    /// `times` is how often it can happen.
    fn count(&mut self, counter: CounterId, sum: &Sum<Variable>, times: i32, why: Why) {
        let game = self.model.game;
        match increase(Variable::Counter(counter), sum) {
            Some(amount) => {
                let amount = amount.saturating_mul(times).clamp(-UNBOUNDED, UNBOUNDED);
                let total = &mut self.counters[counter].sums[usize::from(amount > 0)];
                *total = total.saturating_add(amount);
                self.stretch(counter, amount > 0, |it| it + amount, why, true);
            }
            None => {
                // What has been added so far could as well be added after this.
                let ([less, more], range) =
                    (self.counters[counter].sums, sum.range(|it| game.most(it)));
                self.stretch(counter, false, |_| range.start().saturating_add(less), why, false);
                self.stretch(
                    counter,
                    true,
                    |_| more.saturating_add(0.max(*range.end())),
                    why,
                    false,
                );
            }
        }
    }

    fn obey(&mut self, effect: &Effect, times: impl Fn() -> i32, why: Why) {
        let model = self.model;
        let is_known = |it| self.now.place(it) != Place::Forgotten;
        match *effect {
            Effect::Set(Variable::Counter(counter), ref sum) => {
                self.count(counter, sum, times(), why)
            }
            Effect::Set(Variable::Outcome, _) => {
                self.outcomes.extend(outcome(effect));
                self.win = self.win.or(model.is_win(effect).then_some(why));
            }
            Effect::Give(object) if self.held == Milestone::Gift(object) => {}
            Effect::Give(object) if is_known(object) => _ = self.carried[object].get_or_insert(why),
            Effect::Walk(Some(object), _) if is_known(object) => {
                _ = self.loose[object].get_or_insert(why)
            }
            Effect::Walk(None, spot) => self.strolls.push((spot, why)),
            Effect::Go(room, spot) => {
                self.arrivals.push(model.floors.cell_at(room, spot));
                self.spread(model.floors.cell_at(room, spot), why);
            }
            Effect::Emit(event) => self.echoes.push((event, why)),
            Effect::Start(node) => self.reach(model.game.plot.entries[node], why),
            _ => {}
        }
    }

    fn reach(&mut self, point: PointId, why: Why) {
        if self.points[point].is_none() {
            self.points[point] = Some(why);
            self.unsaid
                .extend((0..self.model.game.plot.talk[point].len()).map(|index| (point, index)));
        }
    }

    pub(super) fn command(&mut self, step: Transition, why: Why) {
        let game = self.model.game;
        let times =
            || if leads_to(game, step.object, step.next, step.from) { UNBOUNDED } else { 1 };
        self.model.written(step).commands.iter().for_each(|effect| self.obey(effect, times, why));
    }

    pub(super) fn talk(&mut self) -> bool {
        let (model, mut has_changed, mut index) = (self.model, false, 0);
        while let Some(&(point, number)) = self.unsaid.get(index) {
            let Some(mut why) = self.why_said(point, number) else {
                index += 1;
                continue;
            };
            self.unsaid.remove(index);
            let rule = &model.game.plot.talk[point][number];
            if rule.effects.iter().any(|it| changed_by(it).is_some()) {
                why = self.add_feat(Deed::Say(point, number), why, None);
            }
            rule.effects.iter().for_each(|effect| {
                self.obey(effect, || model.most_passes(point).unwrap_or(UNBOUNDED), why)
            });
            next_point(&model.game.plot, rule).into_iter().for_each(|next| self.reach(next, why));
            has_changed = true;
        }
        for (spot, why) in self.strolls.clone() {
            for room in self.rooms.keys() {
                if let Some(there) =
                    self.rooms[room].filter(|_| !self.has_cell(model.floors.cell_at(room, spot)))
                {
                    has_changed |=
                        self.spread(model.floors.cell_at(room, spot), self.both(there, why));
                }
            }
        }
        has_changed
    }
}

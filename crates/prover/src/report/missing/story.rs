//! Why a guard cannot hold, and why a command is never made.

use romancer_game::plot::{Effect, Guard, Variable};
use romancer_game::{CounterId, CounterKind, PointId, StateId};

use super::Inquiry;
use crate::model::{
    Literal, Transition, increase, is_answer, literals, next_point, nodes_started, points_from,
};
use crate::report::words::{Line, name, node};

impl Inquiry<'_> {
    /// Follows up one rule that would do it, and cannot be taken. Says whether there is one.
    pub(super) fn why_not_done(&mut self, is_wanted: &dyn Fn(&Effect) -> bool) -> bool {
        let (model, plot) = (self.model, &self.model.game.plot);
        let is_done_from = |start: Option<PointId>| {
            let points =
                points_from(plot, start).into_iter().filter(|&it| !self.future.has_point(it));
            points.flat_map(|it| &plot.talk[it]).flat_map(|it| &it.effects).any(is_wanted)
        };
        let unsaid = self
            .future
            .unsaid
            .iter()
            .copied()
            .find(|&(point, index)| is_done_from(next_point(plot, &plot.talk[point][index])));
        let would_do = |step: &Transition| {
            let rule = model.written(*step);
            !self.future.steps().any(|it| it == *step)
                && (rule.commands.iter().any(is_wanted)
                    || nodes_started(rule).any(|it| is_done_from(Some(plot.entries[it]))))
        };
        let steps = self
            .now
            .objects()
            .flat_map(|it| &model.rules[it])
            .flat_map(|it| &it.exits)
            .copied()
            .filter(would_do);
        // One that has been taken already says nothing of what is missing.
        let step = steps.min_by_key(|it| {
            (!self.future.stuck.contains(it), it.next == self.now.state(it.object))
        });
        match (unsaid, step) {
            (Some((point, index)), _) => self.why_unsaid(point, index),
            (_, Some(step)) if self.future.stuck.contains(&step) => self.why_stuck(step),
            (_, Some(step)) => self.why_not(step.object, &|state| state == step.from),
            _ => return false,
        }
        true
    }

    fn why_unsaid(&mut self, point: PointId, index: usize) {
        if !self.asked_points.insert(point) {
            return;
        }
        let rules = &self.model.game.plot.talk[point];
        let (rule, node) = (&rules[index], node(self.model, point));
        let words = match is_answer(rule) {
            true => format!("The answer \"{}\" in `{node}` is not offered", rule.label),
            false => format!("A branch of an `if` in `{node}` cannot be taken"),
        };
        self.lines.push(Line { words, span: Some(rule.span) });
        let earlier =
            rules[..index].iter().filter(|_| !is_answer(rule)).map(|it| (&it.guard, false));
        let guard = [(&rule.guard, true)]
            .into_iter()
            .chain(earlier)
            .find(|&it| self.future.why_guard(it).is_none());
        if let Some(guard) = guard {
            self.why_false(guard);
        }
    }

    fn why_short(&mut self, counter: CounterId) {
        let (own, game) = (Variable::Counter(counter), self.model.game);
        let (Some(value), Some((low, high))) =
            (self.now.counters[counter], self.future.extent(counter))
        else {
            return;
        };
        let (it, low, high) = (&game.story.counters[counter], low.max(0), high.min(game.most(own)));
        let words = match it.kind {
            CounterKind::Number if low == high => {
                format!("`{}` is {value}, and nothing can change that", it.name)
            }
            CounterKind::Number => {
                format!("`{}` is {value}, and can only be from {low} to {high}", it.name)
            }
            _ => format!("`{}` stays {}", it.name, value > 0),
        };
        self.lines.push(Line { words, span: Some(it.span) });
        let is_within_reach = |inquiry: &Self| {
            let mut steps =
                inquiry.future.stuck.iter().flat_map(|&it| &inquiry.model.written(it).writes);
            it.kind != CounterKind::Number || steps.any(|it| *it == own)
        };
        if is_within_reach(self) {
            self.why_not_done(&|effect| matches!(effect, Effect::Set(it, sum) if *it == own && increase(own, sum).is_none_or(|it| it > 0)));
        }
    }

    pub(super) fn why_false(&mut self, guard: Literal<'_>) {
        let Some((test, wanted)) =
            literals(guard).into_iter().find(|&it| self.future.why_literal(it).is_none())
        else {
            return;
        };
        let (model, value) =
            (self.model, if let Guard::Is(_, value) = *test { value as usize } else { 0 });
        match test.variables().first().copied() {
            Some(Variable::State(object)) => {
                self.why_not(object, &|state| (state == StateId(value)) == wanted)
            }
            Some(Variable::Counter(counter)) => self.why_short(counter),
            Some(Variable::Knows(spell)) if wanted => {
                self.why_no_spell(|it| it == spell, "such spell")
            }
            Some(Variable::Knows(spell)) => {
                self.say(format!("`{}` is known already", model.game.spells[spell].name))
            }
            Some(Variable::Place(object)) => {
                let is_portable = |state: StateId| model.rules[object][state].is_portable();
                if self.now.place(object) != model.home
                    && !self.future.states(object).any(is_portable)
                    && self.future.can_be_touched(object)
                {
                    let state = model.rule(self.now, object).state;
                    let words = format!(
                        "{} has been put down, and cannot be taken while it is `{}`",
                        name(model, object),
                        state.name
                    );
                    return self.lines.push(Line { words, span: Some(state.span) });
                }
                self.say(format!("{} cannot be had", name(model, object)));
                let can_be_portable = self.future.states(object).any(is_portable);
                match can_be_portable {
                    _ if self.why_not_done(&|it| *it == Effect::Give(object)) => {}
                    true if self.future.can_be_touched(object) => {}
                    true => self.why_far(object),
                    false => self.why_not(object, &is_portable),
                }
            }
            _ => self.say(format!("No way leads to `{}`", model.game.rooms.raw[value].name)),
        }
    }
}

//! A conversation. Nothing else happens meanwhile, so all of it is part of one tick.

use std::collections::VecDeque;

use romancer_game::plot::{Effect, Next, Plot, Rule, Variable, When};
use romancer_game::{List, NodeId, PointId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::guards::may;
use super::{Model, Note, Situation, Trail, Transition, closure, leads_to};

/// The most ways in which one conversation may stand. Beyond it, the proof is out of memory.
const MOST_STAGES: usize = 50_000;

pub fn is_answer(rule: &Rule) -> bool {
    matches!(rule.when, When::Answer(..))
}

/// Absent if the node ends with this rule.
pub fn next_point(plot: &Plot, rule: &Rule) -> Option<PointId> {
    match rule.effects.last()? {
        Effect::Then(Next::Point(point)) => Some(*point),
        Effect::Then(Next::Node(node)) => Some(plot.entries[*node]),
        _ => None,
    }
}

/// Every point that may come after these, with themselves.
pub fn points_from(plot: &Plot, starts: impl IntoIterator<Item = PointId>) -> Vec<PointId> {
    let (mut pending, mut seen, mut points) =
        (Vec::from_iter(starts), FxHashSet::default(), Vec::new());
    while let Some(point) = pending.pop() {
        if seen.insert(point) {
            points.push(point);
            pending.extend(plot.talk[point].iter().filter_map(|rule| next_point(plot, rule)));
        }
    }
    points
}

pub fn nodes_started(rule: &Rule) -> impl Iterator<Item = NodeId> {
    rule.commands
        .iter()
        .filter_map(|it| if let Effect::Start(node) = it { Some(*node) } else { None })
}

impl<'a> Model<'a> {
    /// Every point that these nodes may come to.
    pub fn points_in(&self, nodes: impl Iterator<Item = NodeId>) -> Vec<PointId> {
        let plot = &self.game.plot;
        let onward = |node: NodeId| {
            self.onward[node].get_or_init(|| points_from(plot, [plot.entries[node]]))
        };
        let mut is_seen = List::from(vec![false; plot.talk.len()]);
        nodes
            .flat_map(onward)
            .copied()
            .filter(|&it| !std::mem::replace(&mut is_seen[it], true))
            .collect()
    }

    /// Every rule of the talk that a step may lead to.
    pub fn talk_of(&self, step: &Rule) -> impl Iterator<Item = &'a Rule> + Clone + use<'a> {
        let talk = &self.game.plot.talk;
        self.points_in(nodes_started(step)).into_iter().flat_map(move |point| &talk[point])
    }

    /// Whether a step ends the game, however the talk that it starts goes.
    pub fn is_sure_to_end(&self, step: Transition) -> bool {
        let (plot, rule) = (&self.game.plot, self.written(step));
        let ends = |effects: &[Effect]| {
            effects.iter().any(|it| matches!(it, Effect::Set(Variable::Outcome, _)))
        };
        ends(&rule.commands)
            || nodes_started(rule).next().is_some_and(|node| {
                let (mut open, mut sure) = (self.points_in([node].into_iter()), Vec::new());
                let leads_on = |rule: &Rule, sure: &[PointId]| {
                    ends(&rule.effects)
                        || next_point(plot, rule).is_some_and(|it| sure.contains(&it))
                };
                while let Some(index) =
                    open.iter().rposition(|&it| plot.talk[it].iter().all(|it| leads_on(it, &sure)))
                {
                    sure.push(open.remove(index));
                }
                sure.contains(&plot.entries[node])
            })
    }

    /// The most times that the talk can pass this point, if there is a limit.
    pub fn most_passes(&self, point: PointId) -> Option<i32> {
        *self.passes[point].get_or_init(|| {
            let plot = &self.game.plot;
            let leads_here = |start| points_from(plot, [start]).contains(&point);
            let mut onward = plot.talk[point].iter().filter_map(|it| next_point(plot, it));
            let steps = self.rules.iter().flatten().flat_map(|rule| &rule.exits);
            let mut starts = steps.flat_map(|step| {
                let nodes =
                    nodes_started(self.written(*step)).filter(|&it| leads_here(plot.entries[it]));
                nodes.map(move |_| step)
            });
            let count = |count, it: &Transition| {
                (!leads_to(self.game, it.object, it.next, it.from)).then_some(count + 1)
            };
            starts.try_fold(0, count).filter(|_| !onward.any(leads_here))
        })
    }

    /// The rules that can be taken at a point. A guard reads what has been forgotten only if it
    /// makes no difference which way it goes, so any one way will do.
    pub fn ways_on(&self, now: &Situation, point: PointId) -> Vec<usize> {
        let rules = &self.game.plot.talk[point];
        let can =
            |index: usize, wanted| may((&rules[index].guard, wanted), |it| self.value(now, it));
        let answers: Vec<_> =
            (0..rules.len()).filter(|&it| is_answer(&rules[it]) && !can(it, false)).collect();
        match answers.is_empty() {
            true => {
                Vec::from_iter((0..rules.len()).find(|&it| !is_answer(&rules[it]) && can(it, true)))
            }
            false => answers,
        }
    }

    /// Each way in which the talk can end, by the fewest steps, as it runs from each of these points
    /// in turn. If it can come to where it never ends, the game is lost there.
    pub fn converse(&self, trail: Trail, starts: &[PointId]) -> Vec<Trail> {
        let plot = &self.game.plot;
        // Each stage has those that lead to it. The first stands for the end.
        let (mut earlier, mut numbers) = (vec![Vec::new()], FxHashMap::default());
        let (mut pending, mut stages) =
            (VecDeque::from([(trail, 0, Some(starts[0]), 0)]), Vec::new());
        let mut ends: Vec<Trail> = Vec::new();
        while let Some((trail, turn, point, from)) = pending.pop_front() {
            let (turn, point) =
                point.map_or((turn + 1, starts.get(turn + 1).copied()), |it| (turn, Some(it)));
            let key = (trail.now.clone(), point.map(|it| (turn, it)));
            let known = numbers.get(&key).copied();
            let number = known.unwrap_or(if point.is_some() { earlier.len() } else { 0 });
            earlier.resize(earlier.len().max(number + 1), Vec::new());
            earlier[number].push(from);
            if known.is_some() {
                continue;
            }
            numbers.insert(key, number);
            if numbers.len() > MOST_STAGES {
                self.is_overwhelmed.set(true);
                return ends;
            }
            let Some(point) = point else {
                ends.push(trail);
                continue;
            };
            for index in self.ways_on(&trail.now, point) {
                let (rule, mut trail) = (&plot.talk[point][index], trail.clone());
                trail.notes.extend(is_answer(rule).then_some(Note::Answered(point, index)));
                let is_last = rule.effects.last() == Some(&Effect::Then(Next::StopAll));
                let (turn, next) =
                    (if is_last { starts.len() } else { turn }, next_point(plot, rule));
                pending.extend(
                    self.obey_all(trail, rule.effects.iter())
                        .into_iter()
                        .map(|it| (it, turn, next, number)),
                );
            }
            stages.push(trail);
        }
        let can_end = closure(earlier.len(), [0], |it| earlier[it].iter().copied());
        let endless = stages.into_iter().zip(1..).find(|it| !can_end[it.1]);
        ends.extend(endless.map(|(mut trail, _)| {
            (trail.now.is_won, trail.now.is_lost) = (false, true);
            trail.notes.push(Note::Endless);
            trail
        }));
        ends.iter_mut()
            .for_each(|it| it.notes.push(Note::Talked(it.now.counters.raw.clone().into())));
        ends
    }
}

//! Answers questions. A plan leaves out all chatter, so each answer is found from how things really are.

use romancer_game::plot::When;
use romancer_game::{LineId, PointId};

use super::writer::ScriptWriter;
use crate::itinerary::Errand;
use crate::model::{Note, PLAYER, Situation, Trail, nodes_started, points_from};

/// In one conversation.
const MOST_ANSWERS: usize = 2000;

impl ScriptWriter<'_, '_> {
    pub fn expect_talk(&mut self, errand: &Errand) {
        // Talk that is no part of the plan has to leave the counters as they were.
        let unchanged = Note::Talked(errand.class.now.counters.raw.clone().into());
        self.planned = [unchanged].into_iter().chain(errand.link.notes.iter().cloned()).collect();
    }

    /// Two points can offer the same answers, so those that the plan or the room has come first.
    fn point_asked(&self, now: &Situation) -> Option<PointId> {
        let (model, plot) = (self.model, &self.model.game.plot);
        let shown = |point: PointId| -> Vec<LineId> {
            let rules = model.ways_on(now, point).into_iter().map(|it| plot.talk[point][it].when);
            rules
                .filter_map(|it| if let When::Answer(_, line) = it { Some(line) } else { None })
                .collect()
        };
        let answered = self
            .planned
            .iter()
            .filter_map(|it| if let Note::Answered(point, _) = it { Some(*point) } else { None });
        let here =
            model.live(now).flat_map(|it| &model.rules[it]).flat_map(|it| &it.exits).copied();
        let steps = self.planned.iter().filter_map(Note::step).chain(here);
        let near = steps.flat_map(|it| {
            points_from(plot, nodes_started(model.written(it)).map(|it| plot.entries[it]))
        });
        answered.chain(near).chain(plot.talk.keys()).find(|&it| shown(it) == self.moment.answers)
    }

    /// The more, the nearer a way for the talk to go is to the plan.
    fn merit(&self, outcome: &Trail) -> impl Ord + use<> {
        let is_minded = |note: &&Note| match **note {
            Note::Given(it) | Note::Moved(it, _) => it == PLAYER || self.minded[it],
            _ => note.is_commanded(),
        };
        let (meant, others): (Vec<_>, Vec<_>) =
            outcome.notes.iter().filter(is_minded).partition(|it| self.planned.contains(it));
        let has_counters = self.planned.iter().rposition(|note| {
            let Note::Talked(counters) = note else { return false };
            counters
                .iter()
                .zip(&outcome.now.counters)
                .all(|(planned, real)| planned.is_none() || planned == real)
        });
        let is_quiet = others.iter().all(|it| matches!(it, Note::Emitted(_)));
        (is_quiet, has_counters, meant.len(), std::cmp::Reverse(others.len()))
    }

    pub fn answer(&mut self) -> Result<(), String> {
        for _ in 0..MOST_ANSWERS {
            if self.moment.answers.is_empty() {
                return Ok(());
            }
            let (model, now) = (self.model, self.now());
            let point =
                self.point_asked(&now).ok_or("the answers on offer were none that the plot has")?;
            let outcomes = model.converse(Trail::new(now.clone()), &[point]);
            let notes = outcomes
                .into_iter()
                .rev()
                .max_by_key(|it| self.merit(it))
                .map(|it| it.notes)
                .unwrap_or_default();
            let Some(&Note::Answered(_, index)) = notes.first() else { return Ok(()) };
            let until_the_next = notes[1..].iter().take_while(|it| it.is_commanded());
            for note in until_the_next.chain(&notes[..1]) {
                let done = self.planned.iter().position(|it| it == note);
                done.into_iter().for_each(|it| _ = self.planned.remove(it));
            }
            let number =
                model.ways_on(&now, point).iter().take_while(|&&it| it != index).count() + 1;
            self.write_only(format!("answer {number}"))?;
        }
        Err("the talk did not come to an end".into())
    }
}

//! A search of every situation, with no shortcut. It is what each verdict means, and is there to
//! check the shortcuts against: only the smallest games allow it.

use fixedbitset::FixedBitSet;
use romancer_game::{Game, Moment, ObjectId, Outcome, StateId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Choice, Model, Move, Note, Situation, Trail, closure};
use crate::verdict::{Doubt, Verdict};

struct Stage {
    now: Situation,
    is_calm: bool,
    /// Something that the author has marked has happened, since things were last calm.
    is_intended: bool,
}

pub struct Exhaustive<'a> {
    model: Model<'a>,
    stages: Vec<Stage>,
    /// From, to, and whether a calm player can.
    edges: Vec<(usize, usize, bool)>,
    outcomes: FxHashSet<Outcome>,
}

impl<'a> Exhaustive<'a> {
    /// Of a new game, or of one in progress. It is absent if there are more situations than `most`.
    pub fn new(game: &'a Game, after: Option<&Moment>, most: usize) -> Option<Self> {
        let model = Model::new(game);
        let start = after.map_or_else(|| model.start(), |it| model.observe(it));
        let stage = |now, is_intended| Stage { is_calm: model.is_calm(&now), now, is_intended };
        let (mut stages, mut edges) = (vec![stage(start.clone(), false)], Vec::new());
        let (mut numbers, mut outcomes) =
            (FxHashMap::from_iter([((start, false), 0)]), FxHashSet::default());
        for from in 0..=most {
            let Some(&Stage { ref now, is_calm, is_intended }) = stages.get(from) else {
                return Some(Self { model, stages, edges, outcomes });
            };
            let trail = Trail { is_intended: is_intended && !is_calm, ..Trail::new(now.clone()) };
            let choices = [Choice::new(Move::Wait, true)].into_iter().chain(model.choices(now));
            for choice in choices.filter(|_| !trail.now.is_over()) {
                for Trail { mut now, is_sure, is_intended, notes, .. } in
                    model.play(trail.clone(), &choice)
                {
                    model.blur(&mut now);
                    outcomes.extend(notes.iter().rev().find_map(Note::outcome));
                    let to = *numbers.entry((now, is_intended)).or_insert_with_key(|it| {
                        stages.push(stage(it.0.clone(), is_intended));
                        stages.len() - 1
                    });
                    edges.push((from, to, is_sure && (is_calm || choice.action == Move::Wait)));
                }
            }
        }
        None
    }

    fn spread(
        &self,
        starts: Vec<usize>,
        edges: impl Iterator<Item = (usize, usize)>,
    ) -> FixedBitSet {
        let mut next = vec![Vec::new(); self.stages.len()];
        edges.for_each(|(from, to)| next[from].push(to));
        closure(next.len(), starts, |it| next[it].iter().copied())
    }

    pub fn verdict(&self) -> Verdict {
        let (stages, edges) = (&self.stages, |only_calm: bool| {
            self.edges.iter().filter(move |it| it.2 || !only_calm)
        });
        let won: Vec<_> = (0..stages.len()).filter(|&at| stages[at].now.is_won).collect();
        let [calm_wins, deft_wins] =
            [true, false].map(|it| self.spread(won.clone(), edges(it).map(|it| (it.1, it.0))));
        let is_excused = |at: usize| stages[at].is_calm && stages[at].is_intended && !calm_wins[at];
        let loses = |only_calm, wins: &FixedBitSet| {
            let reached = self.spread(
                vec![0],
                edges(only_calm).filter(|it| !is_excused(it.1)).map(|it| (it.0, it.1)),
            );
            (0..stages.len()).any(|at| reached[at] && stages[at].is_calm && !wins[at])
        };
        match () {
            _ if !deft_wins[0] => Verdict::Unwinnable,
            _ if !calm_wins[0] => Verdict::Unknown(Doubt::Win),
            _ if loses(true, &deft_wins) => Verdict::DeadEnd,
            _ if loses(false, &calm_wins) => Verdict::Unknown(Doubt::Loss),
            _ => Verdict::Safe,
        }
    }

    pub fn reaches(&self, object: ObjectId, state: StateId) -> bool {
        self.stages.iter().any(|it| it.now.state(object) == state)
    }

    pub fn ends_with(&self, outcome: Outcome) -> bool {
        self.outcomes.contains(&outcome)
    }

    /// Whether some situation has the same room, states, counters and things carried.
    pub fn allows(&self, moment: &Moment) -> bool {
        let (model, seen) = (&self.model, self.model.observe(moment));
        self.stages.iter().any(|Stage { now, .. }| {
            (model.room(now), &now.counters) == (model.room(&seen), &seen.counters)
                && now.things.keys().all(|it| now.state(it) == seen.state(it))
                && now.hands().eq(seen.hands())
        })
    }
}

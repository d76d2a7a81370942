//! Levers that both open and shut gates, and gates on clocks, as if each were only ever opened.
//!
//! Twenty of them make a million situations, but an open gate is never worse than a shut one. So
//! what is lost with them latched open is lost. And what is safe with them latched open is safe, if
//! the player can always go back and open each again.

mod finding;

use std::rc::Rc;

use romancer_game::{ObjectId, StateId};
use rustc_hash::FxHashSet;

use super::harmless::Harmless;
use super::passes::Passes;
use super::relevance::forget;
use crate::future::Future;
use crate::model::{CellId, Cue, Model, Sites, Situation, Way, moves_anything};

/// Some gates, and the controls that have no other use than to work them.
#[derive(Clone)]
pub struct Latch {
    pub gates: Vec<ObjectId>,
    /// Each with the one state in which it helps to open them.
    pub controls: Vec<(ObjectId, StateId)>,
    /// The controls that open every gate by themselves.
    pub sufficient: Vec<ObjectId>,
    /// A clock can shut a gate.
    pub is_timed: bool,
    /// The gates hear of the controls only while the player is in the controls' room.
    is_told_locally: bool,
}

impl Latch {
    pub fn members(&self) -> impl Iterator<Item = ObjectId> {
        self.gates.iter().copied().chain(self.controls.iter().map(|it| it.0))
    }
}

/// A model of the game, in which some latches are never undone.
#[derive(Clone)]
pub struct Latched<'a> {
    pub model: Model<'a>,
    pub latches: Vec<Latch>,
    /// If it is safe, so is the game.
    pub keeps_dead_ends: bool,
    /// And it has no doubts that the game has not.
    pub is_exact: bool,
}

fn latch<'a>(exact: &Model<'a>, latches: &[Latch]) -> Model<'a> {
    let mut model = exact.clone();
    for latch in latches {
        for &(control, best) in &latch.controls {
            model.rules[control][best].keep(|_| false);
        }
        for &gate in &latch.gates {
            model.rules[gate]
                .iter_mut()
                .filter(|it| it.solid.is_none())
                .for_each(|it| it.keep(|_| false));
        }
    }
    model
}

/// Works out through which ways the player can be sure to get, with the latches as they really are.
struct Survey<'a> {
    exact: &'a Model<'a>,
    model: &'a Model<'a>,
    start: &'a Situation,
    future: &'a Future<'a>,
    latches: &'a [Latch],
    passes: Passes,
    /// Where passing through may end the game or move someone, and where it may do any harm.
    hazards: [Hazards; 2],
    /// Each gate and way that is not yet known to be one of those.
    open_questions: FxHashSet<(ObjectId, Way)>,
}

/// The cells of rooms that it does harm to enter, and those in reach of what it does harm to touch.
#[derive(Clone)]
struct Hazards {
    rooms: Sites,
    zones: Sites,
}

fn hazards(model: &Model<'_>, start: &Situation, future: &Future<'_>) -> [Hazards; 2] {
    let (floors, now) = (&model.floors, forget(model, start, future));
    let future = Future::of(model, &now);
    let harmless = Harmless::new(model, &now, &future);
    let none = Hazards { rooms: floors.sites([]), zones: floors.sites([]) };
    let mut both = [none.clone(), none];
    for step in harmless.steps.iter().flatten().filter(|it| !harmless.is_benign[it.object]) {
        let is_on_entering = matches!(step.cue, Cue::Presence | Cue::Always)
            || model.is_worldwide(step.object, step.cue);
        let is_grave = |it| model.is_loss(it) || moves_anything(it);
        let is_grave = model.rules[step.object][step.next].state.is_dead_end
            || model.effects_of(*step).any(is_grave);
        for hazards in &mut both[usize::from(!is_grave)..] {
            if is_on_entering {
                hazards.rooms.union_with(&floors.whole(model.rooms_of(start, step.object)));
            } else if step.cue == Cue::Touch {
                hazards.zones.union_with(&floors.zones[step.object]);
            }
        }
    }
    both
}

impl Survey<'_> {
    fn latch_of(&self, gate: ObjectId) -> Option<&Latch> {
        self.latches.iter().find(|it| it.gates.contains(&gate))
    }

    /// Whether a clock can shut the gate while the player is in this cell, or on the way into it.
    fn shuts_by_itself(&self, latch: &Latch, gate: ObjectId, cell: CellId) -> bool {
        let (exact, room) = (self.exact, self.exact.floors.cells[cell].room);
        let has_clock = |it: ObjectId| exact.rules[it].iter().any(|rule| rule.timer.is_some());
        let runs_here =
            |it: ObjectId| !latch.is_told_locally || exact.floors.home_in(it, room).is_some();
        has_clock(gate) || latch.controls.iter().any(|it| has_clock(it.0) && runs_here(it.0))
    }

    /// The player came by this gate, and nothing on this side can have shut it.
    fn is_still_open(&self, latch: &Latch, gate: ObjectId, way: &Way) -> bool {
        let (model, floors) = (self.model, &self.model.floors);
        let is_by_gate = |cell: CellId| {
            floors.cells[cell].exits.iter().any(|it| model.barriers(it).any(|it| it.0 == gate))
        };
        let mut zones = latch.controls.iter().flat_map(|it| floors.zones[it.0].ones());
        self.passes.is_behind(way.from, gate)
            && !self.shuts_by_itself(latch, gate, way.from)
            && zones.all(|cell| {
                !self.passes.is_behind(cell, gate)
                    && (!is_by_gate(cell) || (latch.is_told_locally && way.door.is_some()))
            })
    }

    /// Whether the player can go from here to the control and back, and perhaps has been there.
    /// With no clock that is done only once, and a safe game is still safe after any harm on the way.
    fn can_go_back(&self, latch: &Latch, from: CellId, control: ObjectId, has_been: bool) -> bool {
        let (model, floors) = (self.model, &self.model.floors);
        let zone = || floors.zones[control].ones().filter(|&it| self.future.has_cell(it));
        let stays_open = |way: &Way, barrier: (ObjectId, Option<i32>)| {
            let rules = &model.rules[barrier.0];
            let can_shut = rules
                .iter()
                .any(|rule| rule.exits.iter().any(|it| rules[it.next].solid > rule.solid));
            let is_passed = |cell| self.passes.is_behind(cell, barrier.0);
            !can_shut
                && !self.open_questions.contains(&(barrier.0, *way))
                && (!model.blocks(self.start, barrier)
                    || is_passed(from)
                    || (has_been && zone().all(is_passed)))
        };
        let hazards = &self.hazards[usize::from(latch.is_timed)];
        let trips = floors.round_trips(from, |way| {
            way.is_sure
                && !hazards.zones[way.to]
                && !(way.door.is_some() && hazards.rooms[way.to])
                && way.door.is_none_or(|door| !model.game.doors[door].is_dead_end)
                && model.barriers(way).all(|it| stays_open(way, it))
        });
        !trips.is_disjoint(&floors.zones[control])
    }

    fn is_sure(&self, gate: ObjectId, way: &Way) -> bool {
        self.latch_of(gate).is_some_and(|latch| {
            let starts_shut = self.model.rule(self.start, gate).solid.is_some();
            let is_each_used =
                latch.controls.len() == 1 || (starts_shut && latch.sufficient.is_empty());
            self.is_still_open(latch, gate, way)
                || latch.controls.iter().all(|it| {
                    self.can_go_back(latch, way.from, it.0, is_each_used && latch.gates.len() == 1)
                })
                || latch
                    .sufficient
                    .iter()
                    .any(|&it| self.can_go_back(latch, way.from, it, is_each_used))
        })
    }

    fn settle(&mut self) {
        while let Some(answered) = Some(Vec::from_iter(
            self.open_questions.iter().copied().filter(|it| self.is_sure(it.0, &it.1)),
        )) && !answered.is_empty()
        {
            answered.iter().for_each(|it| _ = self.open_questions.remove(it));
        }
    }
}

impl<'a> Latched<'a> {
    /// The models to try in turn, until one settles the matter. The last is the game itself.
    pub fn series(exact: Model<'a>) -> Vec<Self> {
        let (latches, mut series) = (finding::latches(&exact), Vec::new());
        if !latches.is_empty() {
            let (model, start) = (&latch(&exact, &latches), &exact.start());
            let future = &Future::of(model, start);
            let ways = model.floors.ways().filter(|way| future.can_pass(way));
            let gated = ways.flat_map(|way| model.barriers(way).map(|it| (it.0, *way)));
            let open_questions = gated
                .filter(|it| latches.iter().any(|latch| latch.gates.contains(&it.0)))
                .collect();
            let (passes, hazards) =
                (Passes::new(model, start, future), hazards(model, start, future));
            let mut survey = Survey {
                exact: &exact,
                model,
                start,
                future,
                latches: &latches,
                passes,
                hazards,
                open_questions,
            };
            survey.settle();
            // A door that shuts behind the player can be gone back through only in a race.
            let (races, others): (Vec<_>, Vec<_>) =
                survey.open_questions.iter().partition(|(gate, way)| {
                    way.door.is_some()
                        && survey.passes.is_behind(way.from, *gate)
                        && survey
                            .latch_of(*gate)
                            .is_some_and(|it| survey.shuts_by_itself(it, *gate, way.from))
                });
            let is_sound = |latch: &&Latch| {
                others.iter().all(|it: &(ObjectId, Way)| !latch.gates.contains(&it.0))
            };
            let sound: Vec<_> = latches.iter().filter(is_sound).cloned().collect();
            let stages = [
                (sound.len() < latches.len()).then(|| (latches.clone(), false)),
                Some((sound, true)),
            ];
            for (latches, keeps_dead_ends) in
                stages.into_iter().flatten().filter(|it| !it.0.is_empty())
            {
                let (mut model, mut is_exact) = (latch(&exact, &latches), keeps_dead_ends);
                for (_, way) in races
                    .iter()
                    .filter(|it| latches.iter().any(|latch| latch.gates.contains(&it.0)))
                {
                    Rc::make_mut(&mut model.floors).doubt(way);
                    is_exact = false;
                }
                series.push(Self { model, latches, keeps_dead_ends, is_exact });
            }
        }
        series.push(Self {
            model: exact,
            latches: Vec::new(),
            keeps_dead_ends: true,
            is_exact: true,
        });
        // A larger area is crossed sooner, and hands that are only taken to be full drop a gift. Either
        // can leave a doubt that the game itself does not.
        let refined = |rough: Self| {
            let mut fine = rough.is_exact.then(|| rough.clone());
            fine.iter_mut().for_each(|it| it.model.is_refined = true);
            [Self { is_exact: false, ..rough }].into_iter().chain(fine)
        };
        series.into_iter().flat_map(refined).collect()
    }
}

//! Whether the player can be sure of a way back.

use std::collections::VecDeque;

use romancer_game::plot::Effect;
use romancer_game::{ObjectId, StateId};

use super::Traps;
use crate::model::{CellId, Cue, Scope, Sites, Transition, Way};

impl Traps<'_> {
    /// Each thing that does nothing but send the player somewhere, whenever it is used.
    pub(super) fn find_ferries(&self) -> Vec<(ObjectId, CellId)> {
        let (model, now) = (self.model, &self.class.now);
        let ferry = |object: ObjectId| {
            let (rule, is_lit) =
                (model.rule(now, object), !model.game.rooms[model.game.objects[object].room].dark);
            let [step @ Transition { cue: Cue::Use, is_guarded: false, .. }] = rule.exits[..]
            else {
                return None;
            };
            let [Effect::Go(room, spot)] = model.written(step).commands[..] else { return None };
            (step.next == step.from
                && rule.state.graphic.is_some()
                && is_lit
                && !model.movers.contains(&object))
            .then(|| (object, model.floors.cell_at(room, spot)))
        };
        now.objects().filter_map(ferry).collect()
    }

    pub(super) fn can_shut(&self, object: ObjectId) -> bool {
        let solid = |state: StateId| self.model.rules[object][state].solid;
        self.class.now.place(object) == self.model.home
            && self.harmless.steps[object]
                .iter()
                .any(|step| solid(step.next).is_some() && solid(step.next) != solid(step.from))
    }

    pub(super) fn is_irreversible(&self, way: &Way) -> bool {
        let back = Way { from: way.to, to: way.from, ..*way };
        let can_shut =
            [way, &back].iter().any(|way| self.model.barriers(way).any(|it| self.can_shut(it.0)));
        let mut onward = self.model.floors.cells[way.to].exits.iter();
        let is_one_way = way.door.is_some() && !onward.any(|it| it.to == way.from && it.is_sure);
        // A door may lead into the middle of something solid.
        let lands_inside =
            way.door.is_some() && !self.model.floors.cells[way.to].footprints.is_empty();
        if (way.is_sure && !is_one_way && !can_shut && !lands_inside) || !self.future.can_pass(way)
        {
            return false;
        }
        let is_back = |cell: CellId| cell == way.from || (is_one_way && self.class.domain[cell]);
        let exits = self.model.floors.cells[way.to]
            .exits
            .iter()
            .filter(|it| lands_inside && it.door.is_none());
        let can_step_back_in =
            exits.clone().all(|out| self.always_leads(way.from, out.to, |cell| cell == way.to));
        !can_step_back_in
            || !self.always_leads(way.from, way.to, is_back)
            || ((can_shut || (!way.is_sure && way.door.is_some()))
                && !self.always_leads(way.from, way.from, |cell| cell == way.to))
    }

    /// Whether the player can be sure to get from `start` to a goal, at any time after being at `seen`.
    pub(super) fn always_leads(
        &self,
        seen: CellId,
        start: CellId,
        is_goal: impl Fn(CellId) -> bool,
    ) -> bool {
        let (model, now) = (self.model, &self.class.now);
        let (mut reached, mut pending, mut barred) =
            (model.floors.sites([start]), VecDeque::from([start]), Vec::new());
        loop {
            while let Some(cell) = pending.pop_front() {
                if is_goal(cell) {
                    return true;
                }
                let ferries = self
                    .ferries
                    .iter()
                    .filter(|it| model.floors.zones[it.0][cell] && !self.armed[it.1]);
                pending.extend(ferries.map(|it| it.1).filter(|&cell| !reached.put(cell)));
                for way in model.floors.cells[cell].exits.iter().filter(|way| way.is_sure) {
                    let is_armed = self.armed[way.to] && !self.armed[cell] && !is_goal(way.to);
                    if reached[way.to]
                        || is_armed
                        || model.barriers(way).any(|it| self.can_shut(it.0))
                    {
                        continue;
                    } else if model.is_open(now, way) {
                        reached.insert(way.to);
                        pending.push_back(way.to);
                    } else {
                        barred.push(*way);
                    }
                }
            }

            let will_open = |way: &mut Way| {
                let mut barriers =
                    model.barriers(way).filter(|&barrier| model.blocks(now, barrier));
                model.lodgers(now, way).next().is_none()
                    && barriers.all(|(object, _)| {
                        self.passes().is_behind(seen, object) || self.can_open(object, &reached)
                    })
            };
            let opened: Vec<_> = barred.extract_if(.., will_open).collect();
            pending.extend(opened.iter().map(|way| way.to).filter(|&cell| !reached.put(cell)));
            if pending.is_empty() {
                return false;
            }
        }
    }

    /// Whether a barrier can be got out of the way with only what is in these cells.
    fn can_open(&self, object: ObjectId, cells: &Sites) -> bool {
        let rules = &self.model.rules[object];
        self.can_advance(object, cells, 4, &|state| rules[state].solid.is_none())
    }

    pub(super) fn can_advance(
        &self,
        object: ObjectId,
        cells: &Sites,
        depth: usize,
        is_goal: &dyn Fn(StateId) -> bool,
    ) -> bool {
        let (model, now) = (self.model, &self.class.now);
        let is_at_hand = |it: ObjectId| {
            now.place(it) == model.home && !model.floors.zones[it].is_disjoint(cells)
        };
        let is_sent = |step: &Transition, other: ObjectId| {
            self.can_advance(other, cells, depth - 1, &|state| {
                let rule = &model.rules[other][state];
                let is_beside = || {
                    model.floors.homes[other].iter().any(|&cell| model.floors.zones[object][cell])
                };
                rule.event.is_some_and(|(event, scope)| {
                    let is_in_room = || {
                        scope == Scope::Room
                            && model.rooms_of(now, object).contains(&model.game.objects[other].room)
                    };
                    Cue::Event(event) == step.cue
                        && (scope == Scope::World
                            || rule.is_portable()
                            || is_in_room()
                            || is_beside())
                })
            })
        };
        let can_take = |step: &&Transition| match step.cue {
            _ if step.is_guarded => false,
            Cue::Touch | Cue::Presence | Cue::After(_) | Cue::Always => true,
            Cue::Use => model.rules[object][step.from].state.graphic.is_some(),
            Cue::Event(_) => {
                depth > 0 && model.partners[object].iter().any(|&other| is_sent(step, other))
            }
            _ => false,
        };
        if !self.harmless.is_steady[object] || !is_at_hand(object) {
            return false;
        }
        let mut state = now.state(object);
        while !is_goal(state) {
            let Some(step) =
                self.harmless.steps[object].iter().filter(|it| it.from == state).find(can_take)
            else {
                return false;
            };
            state = step.next;
        }
        true
    }
}

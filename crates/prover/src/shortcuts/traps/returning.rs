//! Whether the player can be sure of a way back.

use std::collections::VecDeque;

use romancer_game::plot::Effect;
use romancer_game::{ObjectId, StateId};

use super::Traps;
use crate::model::{CellId, Cue, Transition, Way};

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
        let is_gone = |barrier: (ObjectId, _)| {
            !self.can_shut(barrier.0)
                && (!model.blocks(now, barrier) || self.passes().is_behind(seen, barrier.0))
        };
        let (mut reached, mut pending) = (model.floors.sites([start]), VecDeque::from([start]));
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
                if !(reached[way.to] || is_armed)
                    && model.barriers(way).all(is_gone)
                    && model.lodgers(now, way).next().is_none()
                {
                    reached.insert(way.to);
                    pending.push_back(way.to);
                }
            }
        }
        false
    }
}

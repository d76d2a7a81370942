//! Dark rooms that keep nothing for good, as the player can always fetch a lamp.

use romancer_game::{ObjectId, StateId};

use super::Traps;
use crate::model::{CellId, Cue, Transition, Way};
use crate::shortcuts::noise::noise;
use crate::shortcuts::relevance::may_be_crowded;

impl Traps<'_> {
    /// It is waiting at home in the light, and can be made a lamp that never goes out.
    fn is_lamp_in_waiting(&self, object: ObjectId) -> bool {
        let (model, own) = (self.model, &self.model.game.objects[object]);
        let is_lasting = |state: StateId| self.future.is_lasting_lamp(object, state);
        let stays = |state: StateId| {
            !model.rules[object][state].is_mobile() && !own.states[state].is_walked
        };
        let needs_nothing = |step: &&Transition| match step.cue {
            _ if step.is_guarded => false,
            Cue::Use => own.states[step.from].graphic.is_some(),
            cue => matches!(cue, Cue::Touch | Cue::Presence | Cue::After(_) | Cue::Always),
        };
        let next = |&state: &StateId| {
            let mut steps = self.harmless.steps[object].iter().filter(|it| it.from == state);
            Some(steps.find(needs_nothing)?.next)
        };
        model.rules[object].iter().any(|it| it.is_lamp)
            && !(own.is_given || model.game.rooms[own.room].dark)
            && model.partners[object].is_empty()
            && model.searchers[object].is_empty()
            && self.future.states(object).all(|it| is_lasting(it) || stays(it))
            && self.harmless.is_steady[object]
            && self.class.now.place(object) == model.home
            && std::iter::successors(Some(self.class.now.state(object)), next).any(is_lasting)
    }

    /// Whether the player can go from here to such a lamp and back, at any time after being here.
    pub(super) fn can_fetch_a_lamp(&self, cell: CellId) -> bool {
        let (model, now, floors) = (self.model, &self.class.now, &self.model.floors);
        let noise = noise(model, now);
        let is_open = |way: &Way| {
            let is_gone =
                |it: (ObjectId, _)| !model.blocks(now, it) || self.passes().is_behind(cell, it.0);
            way.is_sure
                && !(self.armed[way.to] || noise[way.to])
                && way.door.is_none_or(|door| !model.game.doors[door].is_dead_end)
                && model.barriers(way).all(|it| !self.can_shut(it.0) && is_gone(it))
        };
        let mut lamps = now.objects().filter(|&it| self.is_lamp_in_waiting(it)).peekable();
        lamps.peek().is_some()
            && !self.can_be_shut_in_the_dark()
            && now.blocked.is_empty()
            && !may_be_crowded(model, self.future)
            && {
                let trips = floors.round_trips(cell, is_open);
                lamps.any(|it| !trips.is_disjoint(&floors.zones[it]))
            }
    }

    pub(super) fn can_be_shut_in_the_dark(&self) -> bool {
        let can_block =
            |it| self.model.is_ever_solid(it) && self.model.game.objects[it].is_ever_portable();
        self.class.now.objects().any(can_block)
    }

    /// Whether that is so at every way into the dark.
    pub fn has_a_lamp_for_every_way(mut self) -> bool {
        let (model, cells) = (self.model, &self.model.floors.cells);
        let is_dark = |cell: CellId| model.game.rooms[cells[cell].room].dark;
        self.armed = self.find_armed();
        let mut ways = model.floors.ways().filter(|it| is_dark(it.to) && !is_dark(it.from));
        !is_dark(self.class.now.at)
            && !self.future.arrivals.iter().any(|&it| is_dark(it))
            && ways.all(|it| !self.future.can_pass(it) || self.can_fetch_a_lamp(it.from))
    }
}

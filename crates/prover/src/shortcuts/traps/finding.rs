//! Finds the traps: ways with no way back, dark rooms, commands that move the player, and places
//! that may come to do harm.

use romancer_game::plot::{Effect, Variable};
use romancer_game::{SpellId, SpellKind};

use super::{Entrance, Trap, Traps};

use crate::model::{CellId, Cue, Sites, Transition, Way};

impl Traps<'_> {
    pub(super) fn find_armed(&self) -> Sites {
        let (model, now, floors) = (self.model, &self.class.now, &self.model.floors);
        let is_hurtful = |effect: &Effect| match effect {
            Effect::Set(Variable::Outcome, _) => model.is_loss(effect),
            Effect::Set(_, sum) => sum.constant < 0,
            _ => matches!(effect, Effect::Go(..)),
        };
        let mut armed = floors.sites([]);
        for &step in
            self.harmless.steps.iter().flatten().filter(|it| !self.harmless.is_benign[it.object])
        {
            let [old, new] = model.ends(step);
            let is_later = step.is_guarded || step.from != now.state(step.object);
            let is_in_room = (is_later && matches!(step.cue, Cue::Presence | Cue::Always))
                || (new.solid <= old.solid && model.is_worldwide(step.object, step.cue));
            let has_choice = || {
                self.harmless.steps[step.object]
                    .iter()
                    .any(|it| it.from == step.from && it.next != step.next)
            };
            let is_harmful = || {
                new.state.is_dead_end
                    || !self.harmless.loses_nothing(step)
                    || model.effects_of(step).any(is_hurtful)
                    || (has_choice() && !new.can_change())
            };
            if is_in_room && !old.is_mobile() && is_harmful() {
                armed.union_with(&floors.whole(model.rooms_of(now, step.object)));
            } else if is_later && step.cue == Cue::Touch && is_harmful() {
                armed.union_with(&floors.zones[step.object]);
            }
        }
        armed
    }

    /// Whether a scene may shut a doorway, or walk the player to where solids are all round.
    fn may_be_shut_in(&self, step: Transition) -> bool {
        let (model, now, floors) = (self.model, &self.class.now, &self.model.floors);
        let is_enclosed = |cell: CellId| {
            let open = floors.flood(cell, false, |way| {
                way.is_sure && way.door.is_none() && model.barriers(way).next().is_none()
            });
            floors.rooms[floors.cells[cell].room]
                .clone()
                .any(|it| !open[it] && floors.cells[it].footprints.is_empty())
        };
        model.effects_of(step).any(|effect| {
            let Effect::Walk(who, spot) = *effect else { return false };
            model.rooms_of(now, step.object).into_iter().any(|room| match who {
                None => is_enclosed(floors.cell_at(room, spot)),
                Some(it) => {
                    model.is_ever_solid(it) && model.doorways_under(it, room, spot).next().is_some()
                }
            })
        })
    }

    fn anywhere(&self, only_keeps_things: bool) -> Trap {
        let floors = &self.model.floors;
        Trap {
            entrance: Entrance::Anywhere,
            beyond: floors.sites(0..floors.home),
            only_keeps_things,
        }
    }

    fn trap(&self, entrance: Entrance, start: CellId) -> Trap {
        let (model, floors) = (self.model, &self.model.floors);
        let flood = |start| floors.flood(start, false, |it| self.future.can_pass(it));
        let mut beyond = flood(start);
        let can_be_sent_on = self.future.steps().any(|step| {
            step.has_commands
                && self.can_be_met(step.object, &beyond)
                && model.effects_of(step).any(|it| matches!(it, Effect::Go(..)))
        });
        self.future
            .arrivals
            .iter()
            .filter(|_| can_be_sent_on)
            .for_each(|&it| beyond.union_with(&flood(it)));
        Trap { entrance, beyond, only_keeps_things: false }
    }

    pub(super) fn find(&self) -> Vec<Trap> {
        let (model, now, floors) = (self.model, &self.class.now, &self.model.floors);
        let is_lasting_lamp =
            |it| self.class.range(it).is_some() && self.future.is_lasting_lamp(it, now.state(it));
        // The dark keeps only what is dropped in it, unless that can shut a doorway.
        let can_be_shut_in_the_dark = self.can_be_shut_in_the_dark();
        let has_light = model.endless(now, SpellKind::Light).is_some()
            || (now.objects().any(is_lasting_lamp) && !can_be_shut_in_the_dark);
        let is_dark = |cell: CellId| !has_light && model.game.rooms[floors.cells[cell].room].dark;
        let can_strand = |spell: SpellId| {
            model.game.spells[spell].kind == SpellKind::Servant
                && self.future.has_spell(spell)
                && !model.is_endless(spell)
        };
        let is_inside_solid = model.is_covered(now, now.at, None);
        if (is_dark(now.at) && can_be_shut_in_the_dark)
            || is_inside_solid
            || self.harmless.readings.may_never_end()
            || self.future.steps().any(|it| it.has_commands && self.may_be_shut_in(it))
        {
            return vec![self.anywhere(false)];
        }
        let stranded =
            (is_dark(now.at) || now.spells.keys().any(can_strand)).then(|| self.anywhere(true));
        let ways = floors.ways().filter(|way| self.future.has_cell(way.from));
        let is_into_dark =
            |way: &Way| is_dark(way.to) && !is_dark(way.from) && !self.can_fetch_a_lamp(way.from);
        let leads_back =
            |cell| self.always_leads(cell, cell, |it| self.class.domain[it] && !self.armed[it]);
        let is_cut_off =
            |way: &Way| self.armed[way.from] && !self.armed[way.to] && !leads_back(way.to);
        let ways = ways.filter_map(|way| {
            let is_final = self.is_irreversible(way) || is_cut_off(way);
            let only_keeps_things = !is_final && !can_be_shut_in_the_dark;
            ((is_final || is_into_dark(way)) && self.future.can_pass(way))
                .then(|| Trap { only_keeps_things, ..self.trap(Entrance::Way(*way), way.to) })
        });
        let arrivals = self.future.arrivals.iter().filter_map(|&cell| {
            let only_keeps_things = !is_dark(cell) && leads_back(cell);
            let is_harmless =
                only_keeps_things && self.always_leads(now.at, now.at, |it| it == cell);
            (!is_harmless)
                .then(|| Trap { only_keeps_things, ..self.trap(Entrance::Arrival(cell), cell) })
        });
        ways.chain(arrivals).chain(stranded).collect()
    }
}

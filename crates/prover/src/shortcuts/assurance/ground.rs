//! Whether the player can always go back the way that they came, and fetch what they have left.

use std::cell::OnceCell;

use romancer_game::plot::Effect;
use romancer_game::{ObjectId, RoomId, SpellId, SpellKind};

use super::Assurance;
use crate::model::{CellId, Cue, Transition, Way, leads_to, moves_anything};
use crate::shortcuts::passes::Passes;

impl Assurance<'_> {
    /// Whether it may be in the way, with this half width, and not be picked up out of it.
    fn may_bar(&self, (object, half): (ObjectId, Option<i32>), from: CellId) -> bool {
        let (model, now) = (self.model, self.now);
        let can_be_lifted = model.floors.zones[object][from] && half.is_some();
        let bars = |&state: &_| {
            let rule = self.rule(object, state);
            rule.solid.is_some()
                && half.is_none_or(|it| rule.solid == Some(it))
                && !(can_be_lifted && rule.is_portable())
        };
        match now.things[object].is_wall {
            true => model.blocks(now, (object, half)),
            false => {
                model.allows(now.place(object), model.floors.home)
                    && self.states[object].iter().any(bars)
            }
        }
    }

    pub(super) fn is_always_open(&self, way: &Way) -> bool {
        way.is_sure && !self.model.barriers(way).any(|it| self.may_bar(it, way.from))
    }

    /// It never sends anything anywhere, ends the game badly or holds the player in talk.
    fn is_tame(&self, step: Transition) -> bool {
        let model = self.model;
        let is_wild = |effect: &Effect| match *effect {
            Effect::Start(node) => {
                let (points, slice) = (model.points_in([node].into_iter()), model.slice(|_| false));
                let can_nag =
                    step.cue != Cue::Use && leads_to(model.game, step.object, step.next, step.from);
                can_nag || points.into_iter().any(|it| !slice.can_end[it])
            }
            _ => moves_anything(effect) || model.is_loss(effect),
        };
        !model.effects_of(step).any(is_wild)
    }

    /// It could come to be in the way where it was not, and stay there.
    fn may_shut(&self, step: Transition) -> bool {
        let (floors, object) = (&self.model.floors, step.object);
        let [old, new] = [step.from, step.next].map(|it| self.rule(object, it).solid);
        let rooms = floors.homes[object].iter().map(|&it| floors.cells[it].room);
        let cells = rooms.flat_map(|room| floors.rooms[room].clone());
        let mut ways = cells
            .flat_map(|cell| floors.cells[cell].exits.iter().chain(&floors.cells[cell].entries));
        new.is_some()
            && new != old
            && ways.any(|way| {
                way.is_sure
                    && self
                        .model
                        .barriers(way)
                        .any(|it| it.0 == object && self.may_bar(it, way.from))
            })
    }

    /// Whether the cell may be under something that the player could step out of, and not back into.
    fn may_be_covered(&self, cell: CellId, own: Option<ObjectId>) -> bool {
        let floors = &self.model.floors;
        let mut others = floors.cells[cell].footprints.iter().filter(|it| Some(it.0) != own);
        others.any(|&(object, half)| {
            let cells = floors.rooms[floors.cells[cell].room].clone();
            let mut ways = cells.flat_map(|it| &floors.cells[it].exits).filter(|it| it.is_sure);
            let barrier = (object, Some(half));
            self.may_bar(barrier, cell)
                || ways.any(|way| {
                    self.model.barriers(way).any(|it| it == barrier)
                        && self.may_bar(barrier, way.from)
                })
        })
    }

    /// A first push could put it where the player cannot follow.
    fn may_be_pushed_away(&self, object: ObjectId) -> bool {
        let floors = &self.model.floors;
        let home = floors.homes[object][0];
        let is_under = |&it: &CellId| {
            it == home || floors.cells[it].footprints.iter().any(|it| it.0 == object)
        };
        let mut under = floors.rooms[floors.cells[home].room].clone().filter(is_under);
        let mut pushes = floors.pushes[object].iter().flat_map(|it| &it.first);
        let is_solid = self.model.is_ever_solid(object);
        self.states[object].iter().any(|&it| self.rule(object, it).is_shiftable())
            && (under.any(|it| self.may_be_covered(it, Some(object)))
                || pushes.any(|it| !is_solid && self.may_be_covered(it.1, None)))
    }

    pub(super) fn is_all_within_reach(&self) -> bool {
        let (model, now, future, floors) = (self.model, self.now, self.future, &self.model.floors);
        let is_awkward = |room: RoomId| {
            model.is_cramped(room)
                || (model.game.rooms[room].dark && model.endless(now, SpellKind::Light).is_none())
        };
        let reaches_far = |it: SpellId| {
            [SpellKind::Servant, SpellKind::Tether].contains(&model.game.spells[it].kind)
        };
        let is_plain = now.blocked.is_empty()
            && now.hands().all(|it| model.rule(now, it).is_portable())
            && !model.game.rooms.keys().any(|it| future.has_room(it) && is_awkward(it))
            && !now.spells.keys().any(|it| future.has_spell(it) && reaches_far(it))
            && future.steps().all(|it| self.is_tame(it) && !self.may_shut(it))
            && !self.may_be_covered(now.at, None)
            && !model.movers.iter().any(|&it| self.may_be_pushed_away(it));
        let passes = OnceCell::new();
        let can_be_undone = |way: &Way| {
            let is_back = |it: &Way| {
                it.to == way.from && it.door == way.door && it.is_sure && it.landing.is_none()
            };
            // Whatever had to be passed first, or was over either end, has gone by the time that it is taken.
            let is_gone = |barrier: (ObjectId, Option<i32>)| {
                let mut over =
                    [way.from, way.to].into_iter().flat_map(|it| &floors.cells[it].footprints);
                over.any(|it| (it.0, Some(it.1)) == barrier)
                    || model.barriers(way).any(|it| it == barrier)
                    || passes
                        .get_or_init(|| Passes::new(model, now, future))
                        .is_behind(way.from, barrier.0)
            };
            let is_open = |it: &Way| {
                it.is_sure
                    && model
                        .barriers(it)
                        .all(|barrier| !self.may_bar(barrier, it.from) || is_gone(barrier))
            };
            // Nothing shuts, so from where the player is now they can go the same way again.
            !(way.door.is_some() && self.may_be_covered(way.to, None))
                && ((way.is_sure && floors.cells[way.to].exits.iter().any(is_back))
                    || ([way.from, now.at].iter().any(|&it| floors.leads(way.to, it, is_open))
                        && floors.leads(way.from, way.to, is_open)))
        };
        let mut ways = floors.ways().filter(|it| future.can_pass(it));
        is_plain && ways.all(can_be_undone)
    }
}

//! The moves that push and tow. A thing is pushed from beside it, and goes ahead of the player.

use romancer_game::ObjectId;
use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};

use super::{Area, CellId, Choice, Model, Move, PLAYER, Situation, Way};

impl Model<'_> {
    /// Whether it is sure that the thing can be pushed or towed this way, if it may be.
    pub fn can_push_along(&self, now: &Situation, object: ObjectId, way: &Way) -> Option<bool> {
        match &self.floors.pushes[object] {
            _ if way.door.is_some() => None,
            Some(pushes)
                if !self.can_tow(now, object) && !self.area(now, way.from).cells[way.to] =>
            {
                pushes.between.get(&(way.from, way.to)).map(|it| it.is_sure)
            }
            _ => way.is_sure.then_some(true),
        }
    }

    /// Whether the player has it in reach, whichever side it is pushed from.
    pub fn is_shifted_in_reach(&self, now: &Situation, object: ObjectId) -> bool {
        let span = self.game.half_width(self.rule(now, object).state) + PLAYER_HALF_WIDTH;
        !self.can_tow(now, object) && span.max(FOOTPRINT_DEPTH) <= self.game.reach.into()
    }

    /// Whether it can be shifted with no need to come up to it first, and so set something off.
    pub fn is_shifted_quietly(&self, now: &Situation, object: ObjectId) -> bool {
        !self.would_react(now, object, PLAYER) || !self.is_shifted_in_reach(now, object)
    }

    /// The cells round the footprint of a solid thing's home.
    pub fn surrounds(&self, now: &Situation, object: ObjectId) -> Vec<CellId> {
        let (cells, half) = (&self.floors.cells, self.rule(now, object).solid);
        let home = self.floors.homes[object][0];
        let is_under = |cell: CellId| {
            half.map_or(cell == home, |half| cells[cell].footprints.contains(&(object, half)))
        };
        let borders = |cell: &CellId| {
            cells[*cell]
                .exits
                .iter()
                .any(|way| way.door.is_none() && way.is_sure && is_under(way.to))
        };
        let outside = self.floors.rooms[cells[home].room].clone().filter(|&cell| !is_under(cell));
        outside.filter(borders).chain(half.is_none().then_some(home)).collect()
    }

    /// Where it can be moved from its home by a player in this area, and whether that is sure.
    fn first_pushes(&self, now: &Situation, object: ObjectId, here: &Area) -> Vec<(CellId, bool)> {
        let mut pushes: Vec<_> = match &self.floors.pushes[object] {
            Some(pushes) if !self.can_tow(now, object) => {
                pushes.first.iter().filter(|it| here.cells[it.0]).map(|it| (it.1, it.2)).collect()
            }
            _ => {
                let cells = self.surrounds(now, object);
                let is_beside = cells.iter().any(|&it| here.cells[it]);
                cells.into_iter().filter(|_| is_beside).map(|to| (to, true)).collect()
            }
        };
        pushes.retain(|it| !self.is_covered(now, it.0, Some(object)));
        pushes
    }

    pub(super) fn add_pushes(
        &self,
        now: &Situation,
        object: ObjectId,
        here: &Area,
        out: &mut Vec<Choice>,
    ) {
        if !self.can_shift(now, object) || self.game.objects[object].door.is_some() {
            return;
        }
        let (place, areas) = (now.place(object), self.areas(now, self.room(now)));
        let mut push = |from, to, is_sure| {
            let action = Move::Push(object, areas.of(to).first);
            let choice = Choice::new(action, is_sure).pinning(object, from);
            out.extend((!out.contains(&choice)).then_some(choice));
        };
        if place == self.home {
            let pushes = self.first_pushes(now, object, here).into_iter();
            return pushes.for_each(|(to, is_sure)| push(self.floors.home, to, is_sure));
        } else if !now.are_paired(object, PLAYER) && !self.is_shifted_quietly(now, object) {
            return;
        }
        let shoves = self.floors.pushes[object].as_ref().filter(|_| !self.can_tow(now, object));
        for area in areas.all.iter().filter(|it| self.may_be_in(place, it)) {
            // From outside its area, it would have to be lying near the edge.
            let is_here = area.first == here.first;
            let can_stand = |way: &Way| {
                let crossing = shoves.and_then(|it| it.between.get(&(way.from, way.to)));
                is_here || crossing.is_some_and(|it| it.stands.iter().any(|&it| here.cells[it]))
            };
            for way in area.exits.iter().filter(|way| can_stand(way) && self.is_open(now, way)) {
                if let Some(is_sure) = self.can_push_along(now, object, way) {
                    push(area.first, way.to, is_sure && is_here);
                }
            }
        }
        if self.may_be_in(place, here) {
            let mut company = [now.companions(object), self.strangers(now, object)].concat();
            company.retain(|&it| it != PLAYER);
            // What can be carried is more surely brought to it.
            let is_needed = company.iter().any(|&it| !self.rule(now, it).is_portable());
            let is_free = shoves.is_none() || self.floors.cells[here.first].free.contains(&object);
            if !company.is_empty() {
                push(here.first, here.first, is_needed && is_free);
            }
        }
    }
}

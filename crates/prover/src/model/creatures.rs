//! The moves that creatures make.

use romancer_game::{ObjectId, Side, StateId};

use super::{Choice, Model, Move, PLAYER, Place, Situation, Way};

impl Model<'_> {
    /// Whether it is sure that a creature could go this way, if it may.
    pub fn can_stray(&self, now: &Situation, object: ObjectId, way: &Way) -> Option<bool> {
        let (rule, door) = (self.rule(now, object), way.door.map(|door| &self.game.doors[door]));
        (door.is_none_or(|door| rule.travels && door.creatures) && self.is_open(now, way))
            .then(|| way.is_sure && !rule.is_wayward && door.is_none_or(|door| !door.oneway))
    }

    fn add_strays(&self, now: &Situation, object: ObjectId, out: &mut Vec<Choice>) {
        let (floors, rule, place) = (&self.floors, self.rule(now, object), now.place(object));
        let stray =
            |from, to, is_sure| Choice::new(Move::Stray(object, to), is_sure).pinning(object, from);
        if self.allows(place, floors.home) {
            out.push(stray(floors.home, floors.homes[object][0], !rule.is_wayward));
        }
        let sites = self.sites(place);
        for room in
            floors.rooms_in(&sites).into_iter().filter(|&it| rule.travels || it == self.room(now))
        {
            if !rule.travels && sites.contains_all_in_range(floors.rooms[room].clone()) {
                continue;
            }
            let areas = self.areas(now, room);
            for area in areas.all.iter().filter(|it| self.may_be_in(place, it)) {
                for way in area.walks(&areas).iter().filter(|way| !sites[way.to]) {
                    out.extend(
                        self.can_stray(now, object, way).map(|it| stray(area.first, way.to, it)),
                    );
                }
            }
        }
    }

    pub(super) fn add_creatures(&self, now: &Situation, live: &[ObjectId], out: &mut Vec<Choice>) {
        let is_loose = |object: &ObjectId| now.place(*object) != Place::Hand;
        for object in self.nearby(now).filter(|&it| self.rule(now, it).roams).filter(is_loose) {
            if live.contains(&object) || self.rule(now, object).travels {
                self.add_strays(now, object, out);
            }
        }
        for &object in live.iter().filter(|it| is_loose(it)) {
            let rule = self.rule(now, object);
            if rule.roams
                && !(now.companions(object).is_empty() && self.strangers(now, object).is_empty())
            {
                out.push(Choice::new(Move::Stir(object), !rule.is_wayward));
            }
            let others = || live.iter().copied().filter(|&it| it != object).filter(is_loose);
            if rule.shoots.is_some() {
                let is_hostile = rule.fights_for != Some(Side::Friendly) && !now.is_unseen;
                out.extend(is_hostile.then(|| Choice::new(Move::Shoot(object, PLAYER), true)));
                let stops = |it: &ObjectId| {
                    let other = self.rule(now, *it);
                    other.solid.is_some() || other.state.traits.strength > 0
                };
                out.extend(
                    others().filter(stops).map(|it| Choice::new(Move::Shoot(object, it), false)),
                );
            }
            let victims = rule.fights_for.into_iter().flat_map(|_| others());
            for victim in
                victims.filter(|&it| self.can_fell(now.state(object), object, now.state(it), it))
            {
                out.push(Choice::new(Move::Fell(object, victim), self.shielding(now, victim) == 0));
            }
        }
        for (index, squad) in self.game.squads.iter().enumerate() {
            let is_fit = |&(member, _): &(ObjectId, _)| {
                live.contains(&member)
                    && is_loose(&member)
                    && self.game.creature(self.rule(now, member).state).is_some()
            };
            if squad.room == self.room(now)
                && usize::from(now.jobs[index]) < squad.jobs.len()
                && squad.members.iter().any(is_fit)
            {
                out.push(Choice::new(Move::DoJob(index), true));
            }
        }
    }

    /// Whether the one, in its state, would fight the other in its.
    pub fn can_fell(
        &self,
        state: StateId,
        object: ObjectId,
        victim_state: StateId,
        victim: ObjectId,
    ) -> bool {
        let Some(own) = self.rules[object][state].fights_for else { return false };
        let target = self.rules[victim][victim_state].state;
        let side = self.game.creature(target).map_or(Side::Hostile, |creature| creature.side);
        let is_threat = side == Side::Friendly
            || target.mind.is_some()
            || target.traits.harm > 0
            || target.traits.shoots.is_some();
        target.traits.strength > 0 && is_threat && side != own && side != Side::Neutral
    }
}

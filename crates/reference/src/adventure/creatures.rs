//! Checks that what creatures chose to do was possible, and then does it.

use romancer_game::feel::{FOOTPRINT_DEPTH, WORK_RANGE};
use romancer_game::{Faculty, Gesture, ObjectId, Position, RoomId, SpellKind};

use super::Adventure;
use crate::motion::{CreatureActs, Motion, distance};

/// How far two creatures can have moved apart in the tick since one of them acted.
const SLACK: i32 = 8;

impl Adventure<'_> {
    /// In table order, and then those who have come in, as they came.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = ObjectId> + use<> {
        let residents = self.things.keys().filter(|object| !self.newcomers.contains(object));
        [&residents.collect::<Vec<_>>()[..], &self.newcomers].concat().into_iter()
    }

    pub(crate) fn follow_travellers(&mut self, motion: &Motion) -> Result<(), String> {
        for object in self.game.travellers() {
            if !self.game.has(self.state(object), Faculty::Doors) || !self.is_loose(object) {
                continue;
            }
            let has_travelled = motion.rooms[object] != self.things[object].room;
            if has_travelled {
                let name = &self.game.objects[object].name;
                self.travel(object, motion.rooms[object], motion.objects[object].at)
                    .map_err(|how| format!("`{name}` {how}"))?;
            }
            if has_travelled || !self.is_live(object) {
                let thing = &mut self.things[object];
                thing.at = Position { height: thing.at.height, ..motion.objects[object].at };
            }
        }
        Ok(())
    }

    fn travel(&mut self, object: ObjectId, to: RoomId, at: Position) -> Result<(), String> {
        let (game, from, was_live) = (self.game, self.things[object].room, self.is_live(object));
        let far_sides = game.doorways_of(to);
        let sides = self.within_a_step(from).into_iter().flat_map(|room| game.doorways_of(room));
        let has_way = Vec::from_iter(sides).iter().any(|side| {
            let doorway = game.rooms[from].doorway(side.wall, side.along);
            let mut far_side = far_sides.iter().filter(|far| std::ptr::eq(far.door, side.door));
            side.leads_to == Some(to)
                && far_side.any(|far| {
                    distance(game.rooms[to].doorway(far.wall, far.along), at) <= 2 * SLACK
                        || !self.exists(to)
                })
                && side.door.creatures
                && side.door.object.is_none_or(|door| !self.state(door).flags.solid)
                && (!was_live || distance(doorway, self.things[object].at) <= 2 * SLACK)
        });
        if !has_way {
            return Err(format!("went to `{}` by no open door", game.rooms[to].name));
        } else if self.exists(to) && self.crowd(to) >= self.game.options.crowd {
            return Err(format!("went into `{}`, which is full", game.rooms[to].name));
        }
        let thing = &mut self.things[object];
        (thing.room, thing.wounds, thing.reload, thing.power, thing.lull) = (to, 0, 0, 0, 0);
        if was_live {
            self.leavers.push(object);
        } else if to == self.room && !self.leavers.contains(&object) {
            self.newcomers.push(object);
        }
        Ok(())
    }

    /// Gives nothing for an object that is not thinking just now.
    pub(crate) fn acts(&self, object: ObjectId, motion: &Motion) -> Option<CreatureActs> {
        self.game.creature(self.state(object))?;
        let told = motion.acts.iter().find(|acts| acts.0 == object).map(|acts| acts.1);
        told.filter(|_| self.is_loose(object) && !self.is_under(SpellKind::Freeze))
    }

    pub(crate) fn strike_and_mend(
        &mut self,
        object: ObjectId,
        acts: CreatureActs,
    ) -> Result<(), String> {
        if let Some(victim) = acts.strikes {
            let (at, there) = (self.position(object), self.position(victim));
            let span = self.size(object).0 + self.size(victim).0 + SLACK;
            if (at.x - there.x).abs() > span
                || (at.y - there.y).abs() > FOOTPRINT_DEPTH + SLACK
                || !self.is_live(victim)
            {
                let [name, victim] = [object, victim].map(|id| &self.game.objects[id].name);
                return Err(format!("`{name}` struck `{victim}` from too far away"));
            }
            let state = self.state(victim);
            if self.game.creature(state).is_none() && state.traits.strength == 0 {
                let [name, victim] = [object, victim].map(|id| &self.game.objects[id].name);
                return Err(format!("`{name}` struck `{victim}`, which is not alive"));
            }
            self.gestures.push((Some(object), Gesture::Act));
            self.wound(victim, self.state(object).traits.harm);
        }
        let wounds = &mut self.things[object].wounds;
        *wounds = wounds.saturating_sub(acts.mends.into());
        Ok(())
    }

    pub(crate) fn check_visit(&self, motion: &Motion) -> Result<(), String> {
        let Some(object) = motion.visited else { return Ok(()) };
        let is_near = |member: ObjectId| {
            self.is_live(member)
                && distance(self.position(member), self.position(object)) <= WORK_RANGE + SLACK
        };
        let is_possible = self.game.squads.iter().any(|squad| {
            squad.jobs.iter().any(|job| job.object == Some(object))
                && squad.members.iter().any(|member| is_near(member.0))
        });
        let name = &self.game.objects[object].name;
        is_possible
            .then_some(())
            .ok_or_else(|| format!("`{name}` was visited by no squad of its own"))
    }
}

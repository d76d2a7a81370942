//! The model takes a thing that has been moved to be in nobody's way, as it can be moved again.
//! These are the things of which that may not be so.

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::{FRONT_Y, ObjectId, RoomId, SpellKind, Spot, Wall};

use crate::future::Future;
use crate::model::{Cue, Model, Rule, Scope, Situation, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It can move, and then be solid and still for good.
    Sets(ObjectId),
    /// It can be pushed into a doorway of this room, and no further.
    Jams(ObjectId, RoomId),
}

struct Survey<'a> {
    model: &'a Model<'a>,
    future: &'a Future<'a>,
}

pub fn find(model: &Model<'_>, start: &Situation, future: &Future<'_>) -> Option<Obstacle> {
    let survey = Survey { model, future };
    let sets = survey.future.steps().find(|&step| survey.sets(step));
    sets.map(|step| Obstacle::Sets(step.object))
        .or_else(|| start.objects().find_map(|object| survey.jam(object)))
}

impl Survey<'_> {
    fn doorways(&self, room: RoomId) -> Vec<(Wall, Spot)> {
        let game = self.model.game;
        let sides = game.doorways_of(room).into_iter();
        let ways = sides.filter(|side| side.leads_to.is_some());
        ways.map(|side| (side.wall, game.rooms[room].doorway(side.wall, side.along)))
            .map(|(wall, at)| (wall, (at.x, at.y)))
            .collect()
    }

    fn is_ever_mobile(&self, object: ObjectId) -> bool {
        self.future.states(object).any(|state| self.model.rules[object][state].is_mobile())
    }

    /// Each other thing on a room's floor that can be solid, with half its width.
    fn solids(&self, room: RoomId, own: ObjectId) -> impl Iterator<Item = (ObjectId, i32)> {
        let objects = self.model.game.objects.iter_enumerated();
        let others =
            objects.filter(move |(id, it)| *id != own && it.room == room && it.door.is_none());
        others.filter_map(|(id, _)| {
            Some((
                id,
                self.future
                    .states(id)
                    .filter_map(|state| self.model.rules[id][state].solid)
                    .max()?,
            ))
        })
    }

    /// Whether the step can only be taken beside something fixed that is out in the open.
    fn is_in_the_open(&self, step: Transition, half: i32) -> bool {
        let (model, game) = (self.model, self.model.game);
        let Cue::Event(event) = step.cue else { return false };
        let scope = |other: ObjectId| {
            model.rules[other]
                .iter()
                .filter_map(|rule| rule.event.filter(|it| it.0 == event))
                .map(|it| it.1)
                .max()
        };
        let is_clear = |&other: &ObjectId| {
            let (object, reach) = (&game.objects[other], i32::from(game.reach));
            let is_far = |(_, (x, y)): (Wall, Spot)| {
                (x - object.at.x).abs() >= reach + half + PLAYER_HALF_WIDTH
                    || (y - object.at.y).abs() >= reach + FOOTPRINT_DEPTH
            };
            scope(other) == Some(Scope::Local)
                && !self.is_ever_mobile(other)
                && self.doorways(object.room).into_iter().all(is_far)
                && self.solids(object.room, step.object).all(|solid| solid.0 == other)
        };
        !model.is_cast(step.cue)
            && model.partners[step.object]
                .iter()
                .filter(|&&other| scope(other).is_some())
                .all(is_clear)
    }

    fn sets(&self, step: Transition) -> bool {
        let (rules, new) =
            (&self.model.rules[step.object], &self.model.rules[step.object][step.next]);
        let earlier = self.future.steps().take_while(|it| *it != step).chain([step]);
        let has_moved = || {
            earlier
                .clone()
                .filter(|it| it.object == step.object)
                .any(|it| rules[it.from].is_mobile())
        };
        let is_for_good = !new.is_mobile()
            && new.timer.is_none()
            && !new.state.flags.win
            && !new.state.is_dead_end;
        let can_have_moved = || has_moved() || self.model.game.objects[step.object].is_given;
        is_for_good
            && new.solid.is_some_and(|half| can_have_moved() && !self.is_in_the_open(step, half))
    }

    /// In a doorway it can be slid along the wall, unless a corner or another solid is too near.
    fn jam(&self, object: ObjectId) -> Option<Obstacle> {
        let (model, game) = (self.model, self.model.game);
        let rules = || self.future.states(object).map(|state| &model.rules[object][state]);
        // A load can be towed out again, if the player has always had a tether.
        let has_tether = game.spells.iter().any(|it| it.kind == SpellKind::Tether && it.known);
        let is_heavy = |rule: &&Rule<'_>| {
            let can_be_freed = rule.is_portable() || (rule.is_load && has_tether);
            rule.state.flags.push && !can_be_freed && !rule.state.is_dead_end
        };
        let half = rules().filter(is_heavy).filter_map(|rule| rule.solid).max()?;
        let (span, is_portable) =
            (half + PLAYER_HALF_WIDTH, rules().any(|rule| rule.is_portable()));
        let lane = self.future.lane(object);
        let jams = |room: RoomId, (wall, (x, y)): (Wall, Spot)| {
            let is_cornered = match wall.is_side() {
                true => y.min(FRONT_Y - y) < 2 * FOOTPRINT_DEPTH,
                false => (x + y).min(game.rooms[room].width() + y - x) < span + FOOTPRINT_DEPTH,
            };
            let is_in_the_way = |(other, other_half): (ObjectId, i32)| {
                let at = game.objects[other].at;
                self.is_ever_mobile(other)
                    || ((at.x - x).abs() < span + half + other_half
                        && (at.y - y).abs() < 2 * FOOTPRINT_DEPTH)
            };
            lane.is_none_or(|lane| (lane - y).abs() < 2 * FOOTPRINT_DEPTH)
                && (is_cornered || self.solids(room, object).any(is_in_the_way))
        };
        let rooms = game.rooms.keys().filter(|&room| {
            self.future.has_room(room) && (is_portable || room == game.objects[object].room)
        });
        { rooms }
            .find(|&room| self.doorways(room).into_iter().any(|door| jams(room, door)))
            .map(|room| Obstacle::Jams(object, room))
    }
}

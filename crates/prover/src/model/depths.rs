//! The order in which rooms must be visited, where not every way leads back.

use romancer_game::plot::Effect;
use romancer_game::{List, ObjectId, RoomId};

use super::{Model, closure};

impl Model<'_> {
    /// For each room, how many rooms could never be come to from it, even with every gate open. No
    /// move makes that fewer.
    pub(super) fn find_depths(&self) -> List<RoomId, usize> {
        let (floors, rooms) = (&self.floors, self.game.rooms.keys());
        let sendings = |object: ObjectId| {
            let steps = self.rules[object].iter().flat_map(|it| &it.exits);
            Vec::from_iter(steps.flat_map(|&it| self.effects_of(it)).filter_map(|it| match *it {
                Effect::Go(room, _) => Some(room.0),
                _ => None,
            }))
        };
        let sendings = List::<ObjectId, _>::from_iter(self.rules.keys().map(sendings));
        let next = Vec::from_iter(rooms.map(|room| {
            let ways = floors.rooms[room].clone().flat_map(|it| &floors.cells[it].exits);
            let doors = ways.filter(|it| it.door.is_some()).map(|it| floors.cells[it.to].room.0);
            Vec::from_iter(
                doors.chain(self.casts[room].iter().flat_map(|&it| sendings[it].clone())),
            )
        }));
        let mut earlier = vec![Vec::new(); next.len()];
        for (from, next) in next.iter().enumerate() {
            next.iter().for_each(|&to| earlier[to].push(from));
        }
        let mut depths = vec![None; next.len()];
        while let Some(room) = depths.iter().position(Option::is_none) {
            let [onward, back] = [&next, &earlier]
                .map(|ways| closure(ways.len(), [room], |it| ways[it].iter().copied()));
            let depth = onward.count_zeroes(..);
            onward.intersection(&back).for_each(|it| depths[it] = Some(depth));
        }
        depths.into_iter().flatten().collect()
    }
}

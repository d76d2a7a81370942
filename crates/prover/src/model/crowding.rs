//! Rooms that can be too full for a drop.

use romancer_game::{Game, List, ObjectId, RoomId};

use super::{Model, Place, Situation};

/// With more things than this to carry, filling a room with them is left to the player's sense.
const MOST_PORTABLES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// There is space here, or in a room that the player can go to and come back from.
    Ample,
    /// The same, unless the player fills it on purpose and is then shut in.
    Assumed,
    /// It is full of things that never leave.
    Full,
    /// The player may be shut in with it full, so every thing counts.
    Tight,
}

pub fn spaces(game: &Game) -> List<RoomId, Space> {
    let (crowd, carry, doorways) =
        (game.options.crowd, usize::from(game.player.carry), game.doorways());
    let things = || {
        let things = game.objects.iter_enumerated();
        things.filter(|(_, it)| it.door.is_none() && !it.states.raw[0].is_inert())
    };
    let mut by_room = List::<RoomId, _>::from(vec![Vec::new(); game.rooms.len()]);
    things().for_each(|it| by_room[it.1.room].push(it));
    let own = |room: RoomId| by_room[room].iter().copied();
    let portables = things().filter(|(_, it)| it.is_ever_portable()).count();
    let can_shut = |object: ObjectId| {
        let states = &game.objects[object].states;
        let open = states.iter().filter(|state| !state.flags.solid);
        open.flat_map(|state| &state.exits).any(|exit| states[exit.next].flags.solid)
    };
    let space = |room: RoomId| {
        let lasting = own(room).filter(|&(id, it)| {
            !game.can_leave_room(id) && it.states.iter().all(|it| !it.is_inert())
        });
        let brought = portables - own(room).filter(|(_, it)| it.is_ever_portable()).count();
        let is_full = own(room).count() >= crowd;
        let can_fill = own(room).count() + brought >= crowd + carry;
        let is_pit = || game.doors.iter().any(|door| door.oneway && door.to == room);
        let is_cage = doorways[room].iter().any(|side| side.door.object.is_some_and(can_shut));
        let has_way_out = doorways[room].iter().any(|side| {
            let is_free = side.door.object.is_none() && !side.door.oneway;
            is_free && side.leads_to.is_some_and(|to| own(to).count() + carry < crowd)
        });
        match () {
            _ if can_fill && !has_way_out && (is_cage || (is_full && is_pit())) => {
                if is_full || portables <= MOST_PORTABLES { Space::Tight } else { Space::Assumed }
            }
            _ if lasting.count() >= crowd => Space::Full,
            _ => Space::Ample,
        }
    };
    game.rooms.keys().map(space).collect()
}

impl Model<'_> {
    /// Nothing is left in such a room without being counted.
    pub fn is_cramped(&self, room: RoomId) -> bool {
        matches!(self.spaces[room], Space::Full | Space::Tight)
    }

    pub fn has_space(&self, now: &Situation, room: RoomId) -> bool {
        let is_there = |&object: &ObjectId| {
            let is_in_room = match now.place(object) {
                Place::Hand => false,
                Place::Forgotten => self.game.objects[object].room == room,
                _ => self.rooms_of(now, object) == [room],
            };
            is_in_room
                && self.game.objects[object].door.is_none()
                && !self.rule(now, object).state.is_inert()
        };
        match self.spaces[room] {
            Space::Ample | Space::Assumed => true,
            Space::Full => false,
            Space::Tight => now.things.keys().filter(is_there).count() < self.game.options.crowd,
        }
    }
}

//! What `lib/creatures/ways.og` needs to find the next door from one room to another.

use std::collections::{BTreeMap, VecDeque};

use romancer_game::{Door, DoorId, Faculty, Game, List, RoomId};

use crate::module::{Module, numbered};

/// A table of every pair of so many rooms is smaller than the search.
const MOST_TABLED_ROOMS: usize = 18;

/// The rooms that can be reached from one, each with the first door on the shortest way. A
/// creature's door is used if it passes the test, which is told whether that would be backwards.
fn first_doors(
    game: &Game,
    start: RoomId,
    can_use: impl Fn(DoorId, bool) -> bool,
) -> BTreeMap<RoomId, Option<DoorId>> {
    let mut exits = List::from(vec![Vec::new(); game.sites()]);
    for (id, door) in game.written_doors().iter_enumerated().filter(|(_, door)| door.creatures) {
        exits[door.from].extend(can_use(id, false).then_some((door.to, id)));
        exits[door.to].extend(can_use(id, true).then_some((door.from, id)));
    }
    let (mut found, mut pending) = (BTreeMap::new(), VecDeque::from([(start, None)]));
    while let Some((room, first)) = pending.pop_front() {
        found.entry(room).or_insert_with(|| {
            pending.extend(exits[room].iter().map(|&(to, door)| (to, first.or(Some(door)))));
            first
        });
    }
    found
}

/// The rooms that a traveller from this one could get to, and the first door to each.
pub(super) fn range(game: &Game, start: RoomId) -> BTreeMap<RoomId, Option<DoorId>> {
    first_doors(game, start, |door, is_backwards| !(is_backwards && game.doors[door].oneway))
}

/// Whether a door that can shut may have a way round it.
pub(super) fn has_detours(game: &Game) -> bool {
    let can_shut = |door: &Door| {
        let mut states = door.object.into_iter().flat_map(|id| &game.objects[id].states);
        door.creatures && states.any(|state| state.flags.solid)
    };
    let mut gates = game.written_doors().iter_enumerated().filter(|(_, door)| can_shut(door));
    gates.any(|(id, gate)| {
        first_doors(game, gate.from, |other, _| other != id).contains_key(&gate.to)
    })
}

/// Each room has a chain of the doors by which a creature can come into it. A door is in the
/// chain of the room at its end, and unless it is one-way, in that of the room at its start.
pub(super) fn write(game: &Game, module: &mut Module) {
    let (mut first, mut at_start, mut at_end) =
        (List::from(vec![0; game.sites()]), Vec::new(), Vec::new());
    for (id, door) in game.written_doors().iter_enumerated() {
        let is_used = door.creatures && door.from != door.to;
        let mut join = |room: RoomId, is_way_in: bool| match is_way_in {
            true => std::mem::replace(&mut first[room], numbered(Some(id))),
            false => 0,
        };
        at_start.push(join(door.from, is_used && !door.oneway));
        at_end.push(join(door.to, is_used));
    }
    let ty = if game.written_doors().len() < 256 { "u8" } else { "u16" };
    module.table("ROOM_FIRST_DOOR", ty, first);
    module.table("DOOR_NEXT_AT_START", ty, at_start);
    module.table("DOOR_NEXT_AT_END", ty, at_end);
    let travels = super::any_has(game, Faculty::Doors);
    let is_tabled = !travels || game.sites() <= MOST_TABLED_ROOMS && !has_detours(game);
    let from_each =
        game.rooms.keys().take(game.sites()).filter(|_| travels && is_tabled).flat_map(|from| {
            let doors = range(game, from);
            game.rooms
                .keys()
                .take(game.sites())
                .map(move |to| numbered(doors.get(&to).copied().flatten()))
        });
    module.table("NEXT_DOOR", ty, from_each);
    module.constant("ARE_WAYS_TABLED", is_tabled);
    module.constants([("ROOMS", game.sites()), ("ROOM_BIT_BYTES", game.sites().div_ceil(8))]);
}

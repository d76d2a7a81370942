//! What `lib/creatures/ways.og` needs to find the next door from one room to another.

use std::collections::{BTreeMap, VecDeque};

use romancer_game::{Door, DoorId, Faculty, Game, List, RoomId};

use crate::module::{Module, numbered};

/// A table of every pair of so many rooms is smaller than the search.
const MOST_TABLED_ROOMS: usize = 18;
/// What it takes to use the search's queue again as it empties.
const RING_CODE: usize = 8;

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

/// A power of 2 that is at least the rooms that can wait in any search, or else the number of rooms.
/// Those that wait are all at one distance from the goal, or the next.
fn queue_length(game: &Game) -> usize {
    let mut ways_in = List::<RoomId, Vec<RoomId>>::from(vec![Vec::new(); game.sites()]);
    for door in game.written_doors().iter().filter(|door| door.creatures) {
        ways_in[door.to].push(door.from);
        ways_in[door.from].extend((!door.oneway).then_some(door.to));
    }
    let longest = |goal: RoomId| {
        let (mut is_reached, mut level, mut most) = (vec![false; game.sites()], vec![goal], 1);
        is_reached[goal.0] = true;
        while !level.is_empty() {
            let next = level.iter().flat_map(|&room| &ways_in[room]).copied();
            let next =
                Vec::from_iter(next.filter(|it| !std::mem::replace(&mut is_reached[it.0], true)));
            (most, level) = (most.max(level.len() + next.len()), next);
        }
        most
    };
    let length = ways_in.keys().map(longest).fold(1, usize::max).next_power_of_two();
    if length + RING_CODE < game.sites() { length } else { game.sites() }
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
    // Doors that shut could make any rooms as near as each other.
    let is_fixed = !is_tabled && !has_detours(game);
    module.constant("WAY_QUEUE", if is_fixed { queue_length(game) } else { game.sites() });
    module.constants([("ROOMS", game.sites()), ("ROOM_BIT_BYTES", game.sites().div_ceil(8))]);
}

//! The tables of rooms and doors.

use romancer_game::{Colour, DoorId, Game};
use romancer_stage::ROOM_LEFT;

use crate::module::{Module, NO_OBJECT};
use crate::regions;

const IS_ONE_WAY: i32 = 64;
const IS_DARK: i32 = 128;
const BARS_CREATURES: i32 = 128;

pub fn style(colour: Colour, sections: u8) -> i32 {
    (colour as i32) << 4 | i32::from(sections - 1)
}

pub fn write(game: &Game, module: &mut Module) {
    let (doors, ids) = (|| game.written_doors().iter(), || game.written_doors().keys());
    let along = |id: DoorId| {
        let door = &game.doors[id];
        [(door.from, door.at), (door.to, door.arrive)].map(|(room, along)| {
            let on_stage = if door.wall.is_side() { along } else { ROOM_LEFT + along };
            regions::gate_chamber(game, id, room).map_or(on_stage, |chamber| chamber as i32)
        })
    };
    let bits = |id: DoorId| {
        let door = &game.doors[id];
        door.wall as i32
            | (along(id)[0] / 256) << 2
            | (along(id)[1] / 256) << 4
            | (i32::from(door.oneway) * IS_ONE_WAY)
            | (i32::from(game.mind_parts.brains && !door.creatures) * BARS_CREATURES)
    };
    let most_doorways = game.doorways().iter().map(Vec::len).fold(1, usize::max);
    module.constants([
        ("DOORS", doors().len()),
        ("MOST_DOORWAYS", most_doorways),
        ("IS_ONE_WAY", IS_ONE_WAY as usize),
        ("BARS_CREATURES", BARS_CREATURES as usize),
        ("IS_DARK", IS_DARK as usize),
    ]);
    module.table(
        "ROOM_STYLE",
        "u8",
        game.rooms
            .iter()
            .map(|room| style(room.colour, room.sections) | (i32::from(room.dark) * IS_DARK)),
    );
    module.table("SITE_FLIPS", "bool", game.rooms.iter().take(game.sites()).map(|it| it.flips));
    module.table("DOOR_FROM", "u8", doors().map(|door| door.from));
    module.table("DOOR_TO", "u8", doors().map(|door| door.to));
    module.table("DOOR_BITS", "u8", ids().map(bits));
    module.table("DOOR_AT", "u8", ids().map(|door| along(door)[0] & 255));
    module.table("DOOR_ARRIVE", "u8", ids().map(|door| along(door)[1] & 255));
    module.table("DOOR_OBJECT", "u8", doors().map(|door| door.object.unwrap_or(NO_OBJECT)));
}

//! The game's tables and the constants that go with them, written as a module of the engine.

use std::fmt::{Display, Write};

use super::assembly::shared_constants;
use super::cast::Cast;
use super::rows;
use super::words::{self, Alphabet};
use crate::source::{self, Door, Game, Position, Trigger, doorways, limits};
use crate::stage::{self, ROOM_LEFT, banner, panel};

pub const PLAYER_HALF_WIDTH: i32 = 8;
/// The wizard's speeds count up by one a tick. Across, every two of them is a pixel a tick.
pub const TOP_SPEED_ACROSS: i32 = 4;
pub const TOP_SPEED_IN_DEPTH: i32 = 2;

const IS_ONE_WAY: i32 = 64;
const NO_OBJECT: usize = 255;

#[derive(Default)]
pub struct Module {
    pub text: String,
    /// The name and length of the longest table.
    pub longest: (usize, &'static str),
}

impl Module {
    pub fn constant(&mut self, name: &str, value: impl Display) {
        let _ = writeln!(self.text, "const {name} = {value}");
    }

    pub fn constants<'a, T: Display>(&mut self, constants: impl IntoIterator<Item = (&'a str, T)>) {
        constants.into_iter().for_each(|(name, value)| self.constant(name, value));
    }

    /// An empty table gets one element, which the engine never reads.
    pub fn table<T: Display>(
        &mut self,
        name: &'static str,
        ty: &str,
        values: impl IntoIterator<Item = T>,
    ) {
        let _ = write!(self.text, "const {name}: [{ty}] = [");
        let length = values.into_iter().map(|value| write!(self.text, "{value},")).count();
        self.text += if length == 0 { "0]\n" } else { "]\n" };
        self.longest = self.longest.max((length, name));
    }
}

/// The most objects that can be live at once: those of a room, and those that can be brought in.
pub fn most_live(game: &Game) -> usize {
    let is_portable = |object: &source::Object| object.states.iter().any(|state| state.flags.take);
    let portable = game.objects.iter().filter(|object| is_portable(object)).count();
    let mut fixed = vec![0; game.rooms.len()];
    for object in game.objects.iter().filter(|object| object.door.is_none() && !is_portable(object))
    {
        fixed[object.room] += usize::from(!object.states[0].is_inert());
    }
    let room_for = limits::ROOM_OBJECTS.most + usize::from(game.player.carry);
    let rooms = fixed.into_iter().zip(doorways(game.rooms.len(), &game.doors));
    let live = rooms.map(|(fixed, sides)| {
        (fixed + portable).min(room_for)
            + sides.iter().filter(|side| side.door.object.is_some()).count()
    });
    live.max().unwrap_or(0)
}

/// With the wizard and his shadow, and never without a slot for an object.
pub fn actors(game: &Game) -> usize {
    2 + most_live(game).max(1)
}

pub fn write(game: &Game, cast: &Cast, alphabet: &Alphabet) -> Module {
    let mut module = Module::default();
    module.constants(shared_constants(game));
    write_settings(game, &mut module);
    write_objects(game, &mut module);
    write_map(game, &mut module);
    rows::write(game, &mut module);
    cast.write(game, &mut module);
    words::write(game, alphabet, &mut module);
    module
}

fn style(colour: source::Colour, sections: u8) -> i32 {
    (colour as i32) << 4 | i32::from(sections - 1)
}

fn packed_place(at: Position) -> i32 {
    at.y << 10 | (ROOM_LEFT + at.x)
}

fn write_settings(game: &Game, module: &mut Module) {
    let player = &game.player;
    module.constants([
        ("REACH", game.reach.into()),
        ("CARRY", player.carry.into()),
        ("START_ROOM", player.room as i32),
        ("START_PLACE", packed_place(player.at)),
        ("START_HEIGHT", player.at.height),
        ("SECTION_WIDTH", source::SECTION_WIDTH),
        ("FRONT_Y", source::FRONT_Y),
        ("DOORWAY_DEPTH", source::DOORWAY_DEPTH),
        ("PLAYER_HALF_WIDTH", PLAYER_HALF_WIDTH),
        ("TOP_SPEED_ACROSS", TOP_SPEED_ACROSS),
        ("TOP_SPEED_IN_DEPTH", TOP_SPEED_IN_DEPTH),
        ("TICKS_PER_FRAME", stage::TICKS_PER_FRAME.into()),
        ("BANNER_STYLE", style(banner::scenery().colour, banner::scenery().sections)),
        ("BANNER_X", banner::scenery().width() / 2),
        ("BANNER_Y", source::FRONT_Y - 3),
        ("SCROLL_ROW", panel::SCROLL_ROW),
        ("SCROLL_ROWS", panel::SCROLL_ROWS),
        ("VERB_COLUMN", panel::FIRST_ICON_COLUMN),
        ("VERB_ROW", panel::VERB_ROW),
        ("PAUSE_PER_ROW", panel::PAUSE_PER_ROW as i32),
        ("QUEUE_LENGTH", panel::QUEUE_LENGTH as i32),
    ]);
    module.table("HOVER", "u8", stage::HOVER);
}

fn has_clock(state: &source::State) -> bool {
    state.exits.iter().any(|exit| matches!(exit.trigger, Trigger::After(_)))
}

fn write_objects(game: &Game, module: &mut Module) {
    let objects = || game.objects.iter();
    let has_worldwide_clock = |id: &usize| {
        game.objects[*id].states.iter().any(|state| state.flags.worldwide && has_clock(state))
    };
    let clocks: Vec<_> = (0..game.objects.len()).filter(has_worldwide_clock).collect();
    module.constants([
        ("OBJECTS", game.objects.len()),
        ("OBJECT_SPACE", game.objects.len().max(1)),
        ("MOST_ACTORS", actors(game)),
        ("ROOM_CAPACITY", limits::ROOM_OBJECTS.most),
        ("TOUCH", source::TOUCH + 1),
        ("PRESENCE", source::PRESENCE + 1),
        ("USE", source::USE + 1),
        ("WORLDWIDE_CLOCKS", clocks.len()),
        ("NO_OBJECT", NO_OBJECT),
    ]);
    // The engine's code and memory for what a game never uses fold away.
    let states = || objects().flat_map(|object| &object.states);
    module.constants([
        ("HAS_HEIGHTS", game.player.at.height > 0 || objects().any(|object| object.at.height > 0)),
        ("HAS_DOOR_OBJECTS", objects().any(|object| object.door.is_some())),
        ("HAS_PUSHING", states().any(|state| state.flags.push)),
        ("HAS_WIDE_EVENTS", states().any(|state| state.flags.roomwide || state.flags.worldwide)),
        ("HAS_CLOCKS", states().any(has_clock)),
    ]);
    module.table("WORLDWIDE_CLOCK_OBJECT", "u8", clocks);
    module.table("OBJECT_ROOM", "u8", objects().map(|object| object.room));
    module.table("OBJECT_PLACE", "u16", objects().map(|object| packed_place(object.at)));
    module.table("OBJECT_HEIGHT", "u8", objects().map(|object| object.at.height));
}

fn write_map(game: &Game, module: &mut Module) {
    let doors = || game.doors.iter();
    let along = |door: &Door| {
        [door.at, door.arrive]
            .map(|along| if door.wall.is_side() { along } else { ROOM_LEFT + along })
    };
    let bits = |door: &Door| {
        door.wall as i32
            | (along(door)[0] / 256) << 2
            | (along(door)[1] / 256) << 4
            | (i32::from(door.oneway) * IS_ONE_WAY)
    };
    let most_doorways =
        doorways(game.rooms.len(), &game.doors).iter().map(Vec::len).fold(1, usize::max);
    module.constants([
        ("DOORS", game.doors.len()),
        ("MOST_DOORWAYS", most_doorways),
        ("IS_ONE_WAY", IS_ONE_WAY as usize),
    ]);
    module.table(
        "ROOM_STYLE",
        "u8",
        game.rooms.iter().map(|room| style(room.colour, room.sections)),
    );
    module.table("DOOR_FROM", "u8", doors().map(|door| door.from));
    module.table("DOOR_TO", "u8", doors().map(|door| door.to));
    module.table("DOOR_BITS", "u8", doors().map(bits));
    module.table("DOOR_AT", "u8", doors().map(|door| along(door)[0] & 255));
    module.table("DOOR_ARRIVE", "u8", doors().map(|door| along(door)[1] & 255));
    module.table("DOOR_OBJECT", "u8", doors().map(|door| door.object.unwrap_or(NO_OBJECT)));
}

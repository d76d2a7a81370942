//! The tables that put a game's names in order, so that a save does not depend on its build.

use crc::{CRC_16_IBM_3740, CRC_32_ISO_HDLC, Crc};
use romancer_game::{
    Faculty, Game, Object, ObjectId, Recipe, RoomId, SHELLS_IN_A_FURNISHING, Slice, Spell,
    SpellKind, StateId,
};

use crate::module::Module;
use crate::rows::{self, ROW_SIZE};
use crate::story::Values;

#[derive(Clone, Copy)]
enum Mobility {
    Fixed,
    MovesInItsRoom,
    Portable,
    Traveller,
}

/// A journey, a chase, a stop, a memory and a squad's jobs.
const ERRAND_BYTES: usize = 5;
pub const LONGEST_SAVE: usize = 4000;

fn mobility(game: &Game, id: ObjectId) -> Mobility {
    let object = &game.objects[id];
    let states = || object.states.iter();
    if object.is_ever_portable() {
        Mobility::Portable
    } else if game.ever_has(id, Faculty::Doors) {
        Mobility::Traveller
    } else if states().any(|it| game.can_move(it) || it.flags.gravity) {
        Mobility::MovesInItsRoom
    } else {
        Mobility::Fixed
    }
}

fn by_name<Id, T>(items: &Slice<Id, T>, name: fn(&T) -> &str) -> Vec<Id>
where
    Id: Copy + From<usize>,
    usize: From<Id>,
{
    let mut order: Vec<_> = items.keys().collect();
    order.sort_by_key(|&index| name(&items[index]));
    order
}

/// It never has the top bit, and so is never the end of the list.
pub fn spell_sum(spell: &Spell) -> u16 {
    Crc::<u16>::new(&CRC_16_IBM_3740).checksum(spell.name.as_bytes()) & 0x7FFF
}

/// All but the solid features, and those that regions share.
fn saved_objects(game: &Game) -> &Slice<ObjectId, Object> {
    &game.objects[..ObjectId(game.named_objects().len() - game.regions.shared.len())]
}

fn saved_rooms(game: &Game) -> Vec<RoomId> {
    by_name(&game.rooms[..RoomId(game.sites())], |room| &room.name)
}

/// All that decides what a region is like, and what the bits that are kept of it mean.
fn describe(recipe: &Recipe, game: &Game) -> String {
    let Recipe { name, chambers, seed, varies, loops, .. } = recipe;
    let (decor, map) = (&game.regions.decors[recipe.decor], game.options.map);
    let mut words = format!("\n{name} {chambers} {seed} {varies} {loops} {map}");
    let shells = game.rooms.iter().skip(decor.first_shell.0);
    let widths = shells.take(decor.furnishings * SHELLS_IN_A_FURNISHING).map(|it| it.sections);
    words.extend(widths.map(|sections| format!(" {sections}")));
    for &(door, chamber) in &recipe.gates {
        let door = &game.doors[door];
        let wall = if door.from == recipe.room { door.wall } else { door.wall.opposite() };
        words += &format!(" {chamber}:{}", wall as u8);
    }
    let first_rows = rows::first_rows(game);
    for &(role, id) in &recipe.contents {
        let (object, rows) = (&game.objects[id], &first_rows[id]);
        words += &format!(" {}:{}", role as u8, object.name);
        let states = object.states.iter().zip(rows).filter(|_| game.regions.shared.contains(&id.0));
        words.extend(states.map(|(state, row)| format!(" {}:{}", state.name, row - rows.raw[0])));
    }
    words
}

/// The checksum by which a save knows its game.
pub fn save_identity(game: &Game) -> u32 {
    let mut names = game.original_title.clone();
    for id in by_name(saved_objects(game), |object| &object.name) {
        let object = &game.objects[id];
        names.extend(["\n", &object.name]);
        for state in by_name(&object.states, |state| &state.name) {
            names.extend([" ", &object.states[state].name]);
        }
    }
    names.push('\n');
    for room in saved_rooms(game) {
        names.extend([" ", &game.rooms[room].name]);
    }
    names.extend(game.regions.recipes.iter().map(|recipe| describe(recipe, game)));
    Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(names.as_bytes())
}

pub(super) fn write(game: &Game, module: &mut Module) {
    let (objects, rooms) = (by_name(saved_objects(game), |object| &object.name), saved_rooms(game));
    let (first_rows, mut saved_rows) = (rows::first_rows(game), Vec::new());
    // Where objects share rows, there are few offsets to tell apart. Points need the row itself.
    let has_offsets = rows::are_shared(game) && !game.parts.score;
    for &id in &objects {
        let object = &game.objects[id];
        let first = if has_offsets { first_rows[id][StateId::FIRST] } else { 0 };
        for state in by_name(&object.states, |state| &state.name) {
            saved_rows.push((first_rows[id][state] - first) * ROW_SIZE);
        }
    }
    module.table("SAVE_IDENTITY", "u8", save_identity(game).to_le_bytes());
    module.table("SAVED_OBJECT", "u8", &objects);
    module.table("SAVED_FREEDOM", "u8", objects.iter().map(|&id| mobility(game, id) as u8));
    module.table("SAVED_ROW", "u16", saved_rows);
    let states = Vec::from_iter(objects.iter().map(|&id| game.objects[id].states.len()));
    module.table(
        "SAVED_STATES",
        if states.iter().all(|&it| it < 256) { "u8" } else { "u16" },
        states,
    );
    module.constant("HAS_SAVED_OFFSETS", has_offsets);
    module.table("SAVED_ROOM", "u8", rooms);
    module.table("SAVED_SPELL", "u16", [0].into_iter().chain(game.spells.iter().map(spell_sum)));
    module.constants([
        ("IS_FIXED", Mobility::Fixed as usize),
        ("IS_PORTABLE", Mobility::Portable as usize),
        ("IS_TRAVELLER", Mobility::Traveller as usize),
        ("LONGEST_SAVE", LONGEST_SAVE),
        ("ERRAND_BYTES", ERRAND_BYTES),
    ]);
}

/// The most bytes that a save of this game can take. See docs/saves.md. An earlier release's could
/// have every value in it.
pub(crate) fn longest(game: &Game) -> usize {
    with_values(game, Values::of(game).count)
}

/// The same, of those that this build writes.
pub(super) fn longest_written(game: &Game) -> usize {
    with_values(game, Values::of(game).most_saved(game))
}

fn with_values(game: &Game, values: usize) -> usize {
    let regions = usize::from(game.regions.exist());
    let objects = saved_objects(game).iter_enumerated().map(|(id, object)| {
        let states = || object.states.iter();
        let has_place = !matches!(mobility(game, id), Mobility::Fixed);
        let counts_ticks = game.plot.steps[id].iter().any(|rules| rows::counts_ticks(rules));
        let thinks = states().any(|state| game.creature(state).is_some());
        2 + (4 + regions) * usize::from(has_place)
            + usize::from(counts_ticks)
            + ERRAND_BYTES * usize::from(thinks)
    });
    let awards = game.states().filter(|state| state.traits.score > 0).count();
    let (header, wizard, hands) = (8, 6, 1 + usize::from(game.player.carry));
    let progress = 2 * (awards + 1) + 4 * game.spells.len() + 2 + 2 * SpellKind::LASTING + 2;
    let lasting = regions * (2 + crate::regions::lasting_bytes(game).max(1));
    header + wizard + lasting + objects.sum::<usize>() + hands + progress + 3 * values + 2
}

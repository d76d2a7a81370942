//! The tables that put a game's names in order, so that a save does not depend on its build.

use crc::{CRC_16_IBM_3740, CRC_32_ISO_HDLC, Crc};
use romancer_game::{Faculty, Game, ObjectId, Slice, Spell, SpellKind};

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

/// The checksum by which a save knows its game.
pub fn save_identity(game: &Game) -> u32 {
    let mut names = game.original_title.clone();
    for id in by_name(game.named_objects(), |object| &object.name) {
        let object = &game.objects[id];
        names.extend(["\n", &object.name]);
        for state in by_name(&object.states, |state| &state.name) {
            names.extend([" ", &object.states[state].name]);
        }
    }
    names.push('\n');
    for room in by_name(&game.rooms, |room| &room.name) {
        names.extend([" ", &game.rooms[room].name]);
    }
    Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(names.as_bytes())
}

pub(super) fn write(game: &Game, module: &mut Module) {
    let (objects, rooms) = (
        by_name(game.named_objects(), |object| &object.name),
        by_name(&game.rooms, |room| &room.name),
    );
    let (first_rows, mut saved_rows) = (rows::first_rows(game), Vec::new());
    let mut first_states = Vec::new();
    for &id in &objects {
        let object = &game.objects[id];
        first_states.push(saved_rows.len());
        for state in by_name(&object.states, |state| &state.name) {
            saved_rows.push(first_rows[id][state] * ROW_SIZE);
        }
    }
    module.table("SAVE_IDENTITY", "u8", save_identity(game).to_le_bytes());
    module.table("SAVED_OBJECT", "u8", &objects);
    module.table("SAVED_FREEDOM", "u8", objects.iter().map(|&id| mobility(game, id) as u8));
    module.table("SAVED_ROW", "u16", saved_rows);
    module.table("SAVED_FIRST_STATE", "u16", first_states);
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
    let objects = game.named_objects().iter_enumerated().map(|(id, object)| {
        let states = || object.states.iter();
        let has_place = !matches!(mobility(game, id), Mobility::Fixed);
        let counts_ticks = game.plot.steps[id].iter().any(|rules| rows::counts_ticks(rules));
        let thinks = states().any(|state| game.creature(state).is_some());
        2 + 4 * usize::from(has_place)
            + usize::from(counts_ticks)
            + ERRAND_BYTES * usize::from(thinks)
    });
    let awards = game.states().filter(|state| state.traits.score > 0).count();
    let (header, wizard, hands) = (8, 6, 1 + usize::from(game.player.carry));
    let progress = 2 * (awards + 1) + 4 * game.spells.len() + 2 + 2 * SpellKind::LASTING + 2;
    header + wizard + objects.sum::<usize>() + hands + progress + 3 * values + 2
}

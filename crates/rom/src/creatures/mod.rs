//! What thinking needs to be worked out at build time, as tables for `lib/creatures`.

mod duties;
mod mind_parts;
pub mod nodes;
mod sight;
mod ways;

pub(super) use mind_parts::{any_think, assess, switches};

use romancer_base::intern;
use romancer_game::{Creature, Faculty, Game, MOODS, ORDERS, Temper};

use crate::module::Module;
use crate::topics::Purpose;

/// In the order of [`Faculty`].
const PARTS: [&str; 8] = [
    "FEELS_FEAR",
    "NEEDS_SIGHT",
    "SEARCHES",
    "TRAVELS",
    "TRACKS",
    "AVOIDS",
    "FINDS_ROUTES",
    "PATROLS",
];
const TURN_TICKS: u8 = 4;

fn any_has(game: &Game, faculty: Faculty) -> bool {
    game.mind_parts.brains && game.states().any(|state| game.has(state, faculty))
}

/// Where each of some lists starts when they are joined, and then where the last ends.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    lengths.fold(vec![0], |mut starts, length| {
        starts.push(starts[starts.len() - 1] + length);
        starts
    })
}

pub(super) fn write(game: &Game, module: &mut Module) {
    module.topics.begin(Purpose::Minds, "ways across rooms, round what is solid");
    nodes::write(game, module);
    module.topics.begin(Purpose::Minds, "ways between rooms");
    ways::write(game, module);
    module.topics.begin(Purpose::Minds, "kinds of creature, paths and squads");
    write_kinds(game, module);
    duties::write(game, module);
    for (number, order) in ORDERS.iter().enumerate() {
        module.constant(&format!("{}_COMMAND", order.to_uppercase()), number);
    }
    module.table(
        "SPELL_ORDER",
        "u8",
        [0].into_iter().chain(game.spells.iter().map(|spell| spell.order)),
    );
}

/// The turns between decisions, and then the descending chances that `temper.og` describes.
fn temper_bytes(temper: Temper) -> Vec<u8> {
    let later =
        |tactic: usize| temper.percentages[tactic + 1..].iter().map(|&share| u32::from(share));
    let chances =
        (0..temper.percentages.len()).map(|tactic| (later(tactic).sum::<u32>() * 255 + 50) / 100);
    let mut bytes = vec![temper.interval.div_ceil(TURN_TICKS)];
    bytes.extend(chances.take_while(|&chance| chance > 0).map(|chance| chance as u8).chain([0]));
    bytes
}

fn write_kinds(game: &Game, module: &mut Module) {
    let kinds =
        || [None].into_iter().chain(game.movements.iter().map(|kind| kind.creature.as_ref()));
    let mut table = |name, value: fn(&Creature) -> u8| {
        module.table(name, "u8", kinds().map(|kind| kind.map_or(0, value)))
    };
    table("KIND_SIDE", |kind| kind.side as u8);
    table("KIND_SPEED", |kind| kind.speed);
    table("KIND_THRUST", |kind| kind.thrust);
    table("KIND_MORALE", |kind| kind.morale);
    table("KIND_FEAR", |kind| kind.fear);
    table("KIND_SIGHT", |kind| kind.sight);
    table("KIND_DISTANCE", |kind| kind.distance);
    table("KIND_PARTS", |kind| {
        (0..).zip(kind.faculties).map(|(bit, has)| u8::from(has) << bit).sum()
    });
    module.constants((0..).zip(PARTS).map(|(bit, name)| (name, 1 << bit)));

    let (mut rows, stride) = (Vec::new(), MOODS.len().next_power_of_two());
    let mut starts = Vec::new();
    for kind in kinds() {
        let end = starts.len() + stride;
        for temper in kind.into_iter().flat_map(|kind| kind.temperament) {
            let row = intern(&mut rows, temper_bytes(temper), |row| row);
            starts.push(rows[..row].iter().map(Vec::len).sum::<usize>());
        }
        starts.resize(end, 0);
    }
    module.table("KIND_TEMPERS", "u16", starts);
    module.table("TEMPERS", "u8", rows.concat());
    module.constant("MOOD_STRIDE", stride);
    module.text += &format!("pub const TURN_TICKS = {TURN_TICKS}\n");
}

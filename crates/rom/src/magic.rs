//! The tables of spells, of states' traits and of tunnels. In each, entry 0 is none.

use crate::sprite_set::own_look;
use romancer_base::intern;
use romancer_game::feel::SHOT_DRAIN;
use romancer_game::{COUPLED, Game, SLAIN, STRUCK, Spell, SpellKind, Traits, Tunnel, limits};
use romancer_stage::tunnel;

use crate::module::{Module, numbered};
use crate::rows::{self, EventNumbers};

/// A door's passage is a tunnel, a landing, or one side of a warp, in that order.
pub const FIRST_LANDING: usize = limits::TUNNELS.most + 1;
pub const FIRST_WARP: usize = FIRST_LANDING + limits::LANDINGS.most;

type Test = fn(&Traits) -> bool;

/// The bits of a state's nature, of which an inert one has none.
const NATURE: [(&str, Test); 8] = [
    ("IS_FOE", Traits::is_foe),
    ("SHOOTS", |traits| traits.shoots.is_some()),
    ("GIVES_LIGHT", |traits| traits.light),
    ("STACKS", |traits| traits.stack),
    ("IS_LOAD", |traits| traits.mass > 0),
    ("IS_CART", |traits| traits.cart),
    ("IS_CHAINED", |traits| traits.chained),
    ("IS_PART", |traits| traits.core.is_some()),
];

pub(super) fn write(game: &Game, module: &mut Module) {
    write_spells(game, module);
    write_traits(game, module);
    write_tunnels(game, module);
}

fn write_spells(game: &Game, module: &mut Module) {
    let events = EventNumbers::new(game);
    let mut table = |name, ty, value: &dyn Fn(&Spell) -> usize| {
        module.table(name, ty, [0].into_iter().chain(game.spells.iter().map(value)))
    };
    table("SPELL_KIND", "u8", &|spell| spell.kind as usize);
    table("SPELL_LOOK", "u8", &|spell| own_look(spell.graphic));
    table("SPELL_TEXT", "u16", &|spell| numbered(spell.text));
    table("SPELL_EVENT", "u8", &|spell| events.of(spell.event));
    table("SPELL_USES", "u8", &|spell| spell.uses.unwrap_or(0).into());
    table("SPELL_COST", "u8", &|spell| spell.cost.into());
    table("SPELL_POWER", "u8", &|spell| spell.power.into());
    table("SPELL_DRAIN", "u8", &|spell| spell.power.saturating_mul(SHOT_DRAIN as u8).into());
    table("SPELL_TICKS", "u16", &|spell| spell.ticks.into());
    let flags = |flag: fn(&Spell) -> bool| [false].into_iter().chain(game.spells.iter().map(flag));
    module.table("SPELL_IS_KNOWN", "bool", flags(|spell| spell.known));
    module.table("SPELL_IS_HIGH", "bool", flags(|spell| spell.high));
    for (name, kind) in SpellKind::NAMED {
        module.constant(&name.to_uppercase(), kind as u8);
    }
    module.constants([
        ("SPELLS", game.spells.len()),
        ("LASTING_KINDS", SpellKind::LASTING),
        ("STRUCK", events.of(game.event_named(STRUCK))),
        ("SLAIN", events.of(game.event_named(SLAIN))),
        ("COUPLED", events.of(game.event_named(COUPLED))),
        ("BURST_LOOK", numbered(game.burst)),
        ("SHIMMER_LOOK", numbered(game.shimmer)),
    ]);
}

fn write_traits(game: &Game, module: &mut Module) {
    // States share an entry, except that each one's score is awarded apart.
    let mut entries = vec![(Traits::default(), 0)];
    let mut by_row = Vec::new();
    let mut states =
        Vec::from_iter(game.states().zip(rows::first_rows(game).into_iter().flatten()));
    states.sort_by_key(|it| it.1);
    for (state, row) in states {
        let entry = (state.traits, if state.traits.score > 0 { row } else { 0 });
        by_row.resize(row, 0);
        by_row.push(intern(&mut entries, entry, |entry| entry));
    }
    if game.travellers().next().is_some() {
        by_row.resize(rows::count(game) + 1, 0);
    }
    module.table("ROW_TRAITS", "u8", by_row);
    let mut table = |name, ty, value: fn(&Traits) -> usize| {
        module.table(name, ty, entries.iter().map(|entry| value(&entry.0)))
    };
    table("TRAIT_HARM", "u8", |traits| traits.harm.into());
    table("TRAIT_STRENGTH", "u8", |traits| traits.strength.into());
    table("TRAIT_SHOOTS", "u8", |traits| numbered(traits.shoots));
    table("TRAIT_TEACHES", "u8", |traits| numbered(traits.teaches));
    table("TRAIT_HEALS", "u8", |traits| traits.heals.into());
    table("TRAIT_SCORE", "u16", |traits| traits.score.into());
    table("TRAIT_MASS", "u8", |traits| traits.mass.into());
    table("TRAIT_CORE", "u8", |traits| traits.core.unwrap_or_default().0);
    table("TRAIT_GENERATES", "u8", |traits| traits.generates.into());
    table("TRAIT_SHIELDS", "u8", |traits| traits.shields.into());
    table("TRAIT_NATURE", "u8", |traits| {
        (0..).zip(NATURE).map(|(bit, (_, test))| usize::from(test(traits)) << bit).sum()
    });
    module.constants((0..).zip(NATURE).map(|(bit, (name, _))| (name, 1 << bit)));
    module.constants([("TRAITS", entries.len()), ("RANKS", game.ranks.len())]);
    module.table("RANK_SCORE", "u16", game.ranks.iter().map(|rank| rank.score));
}

fn write_tunnels(game: &Game, module: &mut Module) {
    let mut tunnels = Vec::new();
    let (mut landings, mut warps) = (FIRST_LANDING.., (FIRST_WARP..).step_by(2));
    let numbers = game.written_doors().iter().map(|door| {
        let tunnel = door.tunnel.map(|tunnel| 1 + intern(&mut tunnels, tunnel, |tunnel| tunnel));
        let landing = door.landing.and_then(|_| landings.next());
        tunnel.or(landing).or_else(|| door.warp.then(|| warps.next())?).unwrap_or(0)
    });
    module.constants([("FIRST_LANDING", FIRST_LANDING), ("FIRST_WARP", FIRST_WARP)]);
    module.table("DOOR_TUNNEL", "u8", numbers);
    let mut table = |name, ty, value: fn(&Tunnel) -> u16| {
        module.table(name, ty, [0].into_iter().chain(tunnels.iter().map(value)))
    };
    table("TUNNEL_TICKS", "u16", |tunnel| tunnel.ticks);
    table("TUNNEL_INK", "u8", |tunnel| tunnel.colour as u16);
    table("TUNNEL_HARM", "u8", |tunnel| tunnel.harm.into());
    table("TUNNEL_EVERY", "u8", |tunnel| tunnel.every.into());
    let hazards = [None].into_iter().chain(tunnels.iter().map(|tunnel| tunnel.hazard));
    // Four to each, which is quick to index.
    module.table(
        "TUNNEL_HAZARD",
        "u8",
        hazards.flat_map(|sizes| [0, 1, 2, 2].map(|size| numbered(sizes.map(|sizes| sizes[size])))),
    );
    module.table("NEARNESS", "u8", tunnel::NEARNESS);
    module.constants([
        ("TUNNEL_MIDDLE", tunnel::MIDDLE),
        ("TUNNEL_HALF_WIDTH", tunnel::HALF_WIDTH),
        ("TUNNEL_HALF_HEIGHT", tunnel::HALF_HEIGHT),
        ("TUNNEL_SPEED", tunnel::SPEED),
        ("HAZARD_LEAD", tunnel::LEAD),
        ("HAZARD_SIZES", 3),
        ("HALF_SIZE_AGE", tunnel::GROWS_AT[0] as i32),
        ("FULL_SIZE_AGE", tunnel::GROWS_AT[1] as i32),
    ]);
}

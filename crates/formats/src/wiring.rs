//! Checks that the parts of a game are joined up.

use std::collections::BTreeSet;

use romancer_base::{Diagnostic, FileId, Sources, Span, nearest};
use romancer_game::{
    BANNER_TUNES, COUPLED, Creature, DOORWAY_DEPTH, DOORWAY_WIDTH, EventId, Game, List, Movement,
    OWN_EVENTS, Object, Origin, RoomId, SLAIN, STRUCK, Side, SpellKind, State, StateId, Story,
    Trigger, USE, doorways, limits,
};

use crate::names::Word;
use crate::rooms::Map;
use crate::tables::Tables;

pub fn check_plot(tables: &Tables, sources: &Sources, report: &mut Vec<Diagnostic>) {
    let states = || {
        tables
            .objects
            .iter()
            .flat_map(|object| object.states.iter().map(move |state| (object, state)))
    };
    let mut emitters: List<EventId, Vec<(&Object, &State)>> =
        vec![Vec::new(); tables.events.len()].into();
    for (object, state) in states() {
        if let Some(event) = state.event {
            emitters[event].push((object, state));
        }
    }
    let is_cast = |event| {
        tables.spoken.contains(&event)
            || tables.spells.iter().any(|spell| spell.event == Some(event))
    };
    for (object, state) in states() {
        for exit in &state.exits {
            let Trigger::Event(event) = exit.trigger else { continue };
            let name = &tables.events[event].0;
            let is_built_in = event <= USE || name.starts_with('@');
            if is_built_in
                || is_cast(event)
                || emitters[event].iter().any(|(other, _)| other.name != object.name)
            {
                continue;
            }
            let stuck = match state.exits.len() {
                1 => format!("the {} would stay in `{}` for ever", object.name, state.name),
                _ => "this way out would never be taken".into(),
            };
            if !emitters[event].is_empty() {
                let message = format!(
                    "only `{}` emits `{name}`, and an object never hears itself",
                    object.name
                );
                report.push(Diagnostic::warning(message).at(exit.span, stuck));
                continue;
            }
            let error = Diagnostic::error(format!("nothing emits the trigger `{name}`"))
                .at(exit.span, stuck);
            let emitted = emitters
                .keys()
                .filter(|&other| other <= USE || is_cast(other) || !emitters[other].is_empty());
            let meant = nearest(name, emitted.map(|other| &*tables.events[other].0));
            let source = tables
                .events
                .position(|event| Some(&*event.0) == meant)
                .and_then(|other| emitters[other].first());
            report.push(error.help(match (meant, source) {
                (Some(meant), Some((object, state))) => {
                    let line = sources.line(state.span);
                    format!(
                        "`{meant}` is emitted by {}, in state `{}` (line {line})",
                        object.name, state.name
                    )
                }
                (Some(meant), None) => format!("`{meant}` is emitted by the player"),
                (None, _) if OWN_EVENTS.iter().any(|own| own[1..] == *name) => {
                    format!("the built-in event is `@{name}`")
                }
                (None, _) => format!("put `{name}` in some state's `event` column"),
            }));
        }
    }
}

/// `story` is absent if `game.toml` could not be read.
pub fn check_win(
    tables: &Tables,
    story: Option<&Story>,
    table: FileId,
    report: &mut Vec<Diagnostic>,
) {
    let has_ending = story.is_some_and(|story| story.endings.iter().any(|ending| ending.is_win));
    if !has_ending && !tables.objects.iter().flat_map(|it| &it.states).any(|state| state.flags.win)
    {
        let warning = Diagnostic::warning("the game cannot be won: no state has the flag `win`");
        report.push(warning.at(Span::new(table, 0..0), ""));
    }
}

fn may_be_friend(movement: &Movement) -> bool {
    let usual = Creature::usual(&movement.mind.name, Default::default());
    movement.creature.as_ref().unwrap_or(&usual).side == Side::Friendly
}

/// Warns of spells, tunes and states that can never do what they are for.
pub fn check_use(game: &Game, report: &mut Vec<Diagnostic>) {
    let mut warn = |span, message: String, help: &str| {
        report.push(Diagnostic::warning(message).at(span, "").help(help))
    };
    for (id, spell) in game.spells.iter_enumerated() {
        if !spell.can_be_known && !game.states().any(|state| state.traits.shoots == Some(id)) {
            let help = "name it in some state's `teaches` column, or give it the flag `known`";
            warn(spell.span, format!("nothing teaches `{}`", spell.name), help);
        }
        if spell.kind == SpellKind::Command && !game.movements.iter().any(may_be_friend) {
            let help = "use the mind `companion`, or make some kind `friendly` in creatures.csv";
            warn(spell.span, format!("no creature will obey `{}`", spell.name), help);
        }
        if spell.can_be_known && spell.cost >= game.player.energy {
            let message = format!(
                "`{}` costs {}, and the wizard has only {}",
                spell.name, spell.cost, game.player.energy
            );
            warn(spell.span, message, "a spell must leave him some energy");
        }
    }
    let has_light = game.states().any(|state| state.traits.light)
        || game.wizards_spells().any(|spell| spell.kind == SpellKind::Light);
    if let Some(room) = game.rooms.iter().find(|room| room.dark && !has_light) {
        let help = "give some state the flag `light`, or let the wizard learn a `light` spell";
        warn(room.span, format!("nothing can light `{}`", room.name), help);
    }
    let usual = game.sounds.tune_named("play");
    for (id, tune) in game.sounds.tunes.iter_enumerated() {
        if !BANNER_TUNES.contains(&&*tune.name)
            && game.rooms.iter().all(|room| room.tune.or(usual) != Some(id))
            && game.story.endings.iter().all(|ending| ending.tune != Some(id))
        {
            let help = match usual == Some(id) {
                true => "every room has a `tune` of its own",
                false => "name it `title`, `ending` or `play`, or make it some room's `tune`",
            };
            warn(tune.span, format!("nothing plays `{}`", tune.name), help);
        }
    }
    let [struck, slain] = [STRUCK, SLAIN].map(|name| game.event_named(name));
    for object in &game.objects {
        let (first, name) = (&object.states[StateId::FIRST], &object.name);
        let is_entered = object
            .states
            .iter()
            .flat_map(|state| &state.exits)
            .any(|exit| exit.next == StateId::FIRST);
        if (first.traits.teaches.is_some() || first.traits.heals > 0) && !is_entered {
            let help =
                "`teaches` and `heals` act on the step into a state, so put them a row lower";
            warn(
                first.span,
                format!("`{name}` starts in `{}`, and never steps into it", first.name),
                help,
            );
        }
        for state in &object.states {
            if state.listens_for(game.event_named(COUPLED)) && !state.traits.cart {
                let message = format!("`{name}` cannot be coupled while it is `{}`", state.name);
                warn(state.span, message, "give this state the flag `cart`");
            }
            if state.listens_for(slain) && state.traits.strength == 0 {
                warn(
                    state.span,
                    format!("`{name}` cannot be slain while it is `{}`", state.name),
                    "give this state a `strength`",
                );
            } else if (state.traits.strength > 0 || state.listens_for(struck))
                && !game.parts.missiles
                && !game.movements.iter().any(may_be_friend)
            {
                warn(
                    state.span,
                    format!("the wizard has nothing to strike `{name}` with"),
                    "let him learn a `missile` from spells.csv",
                );
            }
        }
    }
}

pub fn check_doorways(map: &Map, report: &mut Vec<Diagnostic>) {
    let mut reported = BTreeSet::new();
    for (room, sides) in map.rooms.iter().zip(doorways(map.rooms.len(), &map.doors)) {
        if room.origin != Origin::Written {
            continue;
        } else if let Some(error) =
            limits::ROOM_DOORS.check(sides.iter().map(|side| side.door.span))
        {
            report.push(error);
            continue;
        }
        for (index, side) in sides.iter().enumerate() {
            let size = if side.wall.is_side() { DOORWAY_DEPTH } else { DOORWAY_WIDTH };
            let mut earlier = sides[..index].iter();
            let Some(other) = earlier
                .find(|other| other.wall == side.wall && (other.along - side.along).abs() < size)
            else {
                continue;
            };
            // Two doors between the same rooms may overlap in both.
            if !reported.insert([side.door.span, other.door.span]) {
                continue;
            }
            let error = Diagnostic::error(format!("two doorways overlap in `{}`", room.name));
            let error = error.at(side.door.span, format!("this one is at {}", side.along));
            let error = error.at(other.door.span, format!("this one is at {}", other.along));
            let is_repeat = (side.door.from, side.door.to) == (other.door.to, other.door.from);
            report.push(error.help(match is_repeat {
                true => "a door is written once, in either room, and makes both sides".into(),
                false => format!("use `at` or `arrive` to put their middles at least {size} apart"),
            }));
        }
    }
}

/// `sent_to` has the name in each `go`.
pub fn check_routes(map: &Map, start: RoomId, sent_to: &[Word], report: &mut Vec<Diagnostic>) {
    let sides = doorways(map.rooms.len(), &map.doors);
    let mut reached = List::from(vec![false; map.rooms.len()]);
    let mut pending = Vec::from_iter(sent_to.iter().filter_map(|name| map.find(name).ok()));
    pending.push(start);
    while let Some(room) = pending.pop() {
        if !std::mem::replace(&mut reached[room], true) {
            pending.extend(sides[room].iter().filter_map(|side| side.leads_to));
            if sides[room].iter().any(|side| side.door.landing.is_some()) {
                pending
                    .extend(map.doors.iter().filter_map(|door| door.landing.and(Some(door.from))));
            }
        }
    }
    for (room, _) in map.rooms.iter().zip(reached).filter(|(_, reached)| !reached) {
        let message = format!("no door leads to `{}` from where the player starts", room.name);
        report.push(Diagnostic::warning(message).at(room.span, ""));
    }
}

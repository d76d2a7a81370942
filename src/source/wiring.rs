//! Checks that the parts of a game are joined up.

use std::collections::BTreeSet;

use super::game::{DOORWAY_DEPTH, DOORWAY_WIDTH, Object, RoomId, State, Trigger, USE, doorways};
use super::limits;
use super::objects::Plot;
use super::rooms::Map;
use crate::diagnostic::{Diagnostic, FileId, Sources, Span, nearest};

pub fn check_plot(plot: &Plot, table: FileId, sources: &Sources, report: &mut Vec<Diagnostic>) {
    let states = || {
        plot.objects
            .iter()
            .flat_map(|object| object.states.iter().map(move |state| (object, state)))
    };
    let mut emitters: Vec<Vec<(&Object, &State)>> = vec![Vec::new(); plot.events.len()];
    for (object, state) in states() {
        if let Some(event) = state.event {
            emitters[event].push((object, state));
        }
    }
    for (object, state) in states() {
        for exit in &state.exits {
            let Trigger::Event(event) = exit.trigger else { continue };
            let name = &plot.events[event].0;
            if event <= USE || emitters[event].iter().any(|(other, _)| other.name != object.name) {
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
            let emitted =
                (0..emitters.len()).filter(|&other| other <= USE || !emitters[other].is_empty());
            let meant = nearest(name, emitted.map(|other| &*plot.events[other].0));
            let source = plot
                .events
                .iter()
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
                (None, _) => format!("put `{name}` in some state's `event` column"),
            }));
        }
    }
    if !states().any(|(_, state)| state.flags.win) {
        let warning = Diagnostic::warning("the game cannot be won: no state has the flag `win`");
        report.push(warning.at(Span::new(table, 0..0), ""));
    }
}

pub fn check_doorways(map: &Map, report: &mut Vec<Diagnostic>) {
    let mut reported = BTreeSet::new();
    for (room, sides) in map.rooms.iter().zip(doorways(map.rooms.len(), &map.doors)) {
        if let Some(error) = limits::ROOM_DOORS.check(sides.iter().map(|side| side.door.span)) {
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

pub fn check_routes(map: &Map, start: RoomId, report: &mut Vec<Diagnostic>) {
    let sides = doorways(map.rooms.len(), &map.doors);
    let mut reached = vec![false; map.rooms.len()];
    let mut pending = vec![start];
    while let Some(room) = pending.pop() {
        if !std::mem::replace(&mut reached[room], true) {
            pending.extend(sides[room].iter().filter_map(|side| side.leads_to));
        }
    }
    for (room, _) in map.rooms.iter().zip(reached).filter(|(_, reached)| !reached) {
        let message = format!("no door leads to `{}` from where the player starts", room.name);
        report.push(Diagnostic::warning(message).at(room.span, ""));
    }
}

//! Chooses the chamber that each door into a region comes to.

use std::collections::VecDeque;

use romancer_base::Diagnostic;
use romancer_game::{DoorId, Game, List, Recipe, RoomId, limits};

/// For each room, the door by which it is first reached from the start.
pub fn entrances(game: &Game) -> List<RoomId, Option<DoorId>> {
    let mut found = List::from(vec![None; game.rooms.len()]);
    let mut is_reached = List::from(vec![false; game.rooms.len()]);
    for start in [game.player.room].into_iter().chain(game.rooms.keys()) {
        let mut pending = VecDeque::from([(start, None)]);
        while let Some((room, by)) = pending.pop_front() {
            if std::mem::replace(&mut is_reached[room], true) {
                continue;
            }
            found[room] = by;
            for (id, door) in game.doors.iter_enumerated() {
                pending.extend((door.from == room).then_some((door.to, Some(id))));
                pending.extend((door.to == room && !door.oneway).then_some((door.from, Some(id))));
            }
        }
    }
    found
}

/// The entrance comes to the first chamber, the other ways out are spread over the last zone, and
/// the rooms inside over the whole region.
pub fn assign(
    recipe: &mut Recipe,
    game: &Game,
    (entrance, inner): (Option<DoorId>, &[DoorId]),
    report: &mut Vec<Diagnostic>,
) {
    let touches = |id: &DoorId| [game.doors[*id].from, game.doors[*id].to].contains(&recipe.room);
    let mut doors = Vec::from_iter(game.doors.keys().filter(touches));
    let spans = Vec::from_iter(doors.iter().map(|&id| game.doors[id].span));
    doors.sort_by_key(|id| (Some(*id) != entrance, inner.contains(id)));
    let most = recipe.zone_size() / 2 + 1;
    if doors.is_empty() {
        let error = Diagnostic::error(format!("no door leads to the region `{}`", recipe.name));
        let help = format!("give some room a door with `to = \"{}\"`", recipe.name);
        return report.push(error.at(recipe.span, "").help(help));
    } else if let Some(error) = limits::GATES.check(spans.iter().copied()) {
        return report.push(error);
    } else if let Some(&extra) = spans.get(most) {
        let message = format!("`{}` has space for only {most} doors and rooms inside", recipe.name);
        let help = "give it more `rooms`, or fewer `locks`";
        return report.push(Diagnostic::error(message).at(extra, "").help(help));
    }
    let (within, exits): (Vec<_>, Vec<_>) = doors[1..].iter().partition(|id| inner.contains(id));
    let spacing = recipe.zone_size() / exits.len().max(1);
    recipe.gates = vec![(doors[0], 0)];
    recipe.gates.extend(exits.into_iter().zip((0..recipe.chambers).rev().step_by(spacing)));
    let is_free = |chamber: &usize| recipe.gates.iter().all(|gate| gate.1 != *chamber);
    let free = Vec::from_iter((0..recipe.chambers).filter(is_free));
    let parts = within.len() + 1;
    recipe.gates.extend(within.into_iter().zip((1..).map(|part| free[free.len() * part / parts])));
}

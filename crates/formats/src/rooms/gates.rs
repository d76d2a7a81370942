//! The doors of regions.

use romancer_base::Diagnostic;
use romancer_game::{DOORWAY_WIDTH, Door, Origin, RoomId, SIDE_DOORWAY, Wall};

use super::Map;
use crate::names::OrReport;
use crate::toml_tree::Table;

/// Refuses what a door cannot have if it leads into or out of a region.
pub fn check_door(
    entry: &Table<'_>,
    [from, to]: [RoomId; 2],
    map: &Map,
    report: &mut Vec<Diagnostic>,
) {
    let [leaves, enters] = [from, to].map(|room| map.rooms[room].origin != Origin::Written);
    let places = [("at", leaves), ("arrive", enters)].map(|(key, is_barred)| {
        (key, is_barred, "the region chooses where the doorway is, on its own side")
    });
    let passages = ["oneway", "tunnel", "warp", "landing"]
        .map(|key| (key, leaves || enters, "put a written room between, and give its door that"));
    for (key, _, help) in places.into_iter().chain(passages).filter(|it| it.1) {
        let message = format!("a region's door has no `{key}`");
        report
            .extend(entry.get(key).map(|it| Diagnostic::error(message).at(it.span, "").help(help)));
    }
    if leaves && from == to && entry.get("landing").is_none() {
        report
            .push(Diagnostic::error("a region's door cannot lead back into it").at(entry.span, ""));
    }
}

/// Gives each room that lies inside a region a door to it, in a wall that has none.
pub fn join_inner_rooms(map: &mut Map, report: &mut Vec<Diagnostic>) {
    for region in map.regions.keys() {
        for word in map.regions[region].inside.clone() {
            let Some(to) = map.find_written(&word).or_report(report) else { continue };
            let is_bare = |wall: &Wall| {
                let mut sides = map.doors.iter().flat_map(|door| door.sides(&map.rooms));
                !sides.any(|side| (side.0, side.1) == (to, *wall))
            };
            let walls = [Wall::Left, Wall::Right, Wall::Front, Wall::Back];
            let Some(wall) = walls.into_iter().find(is_bare) else {
                let error = word.error(format!("`{}` has a door in every wall", word.lower()));
                report.push(error.help("write its door to the region yourself, under `doors`"));
                continue;
            };
            let middle = map.rooms[to].width() / 2;
            let door = map.doors.push_and_get_key(Door {
                from: map.regions[region].room,
                to,
                at: DOORWAY_WIDTH / 2,
                arrive: if wall.is_side() { SIDE_DOORWAY } else { middle },
                ..Door::plain(wall.opposite(), word.span)
            });
            map.regions[region].inner_doors.push(door);
        }
    }
}

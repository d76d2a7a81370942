//! The paths and squads of `rooms.toml`.

use romancer_base::Diagnostic;
use romancer_game::{
    FORMATIONS, Object, ObjectId, Position, Room, RoomId, Site, Slice, Squad, Stop, limits,
};

use super::{Map, read_position};
use crate::names::{OrReport, Word};
use crate::toml_tree::{Table, Value};

/// A squad whose objects have not yet been looked up.
pub struct Roster {
    room: RoomId,
    members: Vec<Word>,
    formation: usize,
    /// Each is a place, or else an object's name.
    jobs: Vec<Result<Position, Word>>,
    sick_bay: Option<Result<Position, Word>>,
}

pub(super) fn list<'a>(
    table: &Table<'a>,
    key: &str,
    report: &mut Vec<Diagnostic>,
) -> Vec<Value<'a>> {
    table.get(key).and_then(|value| value.list().or_report(report)).unwrap_or_default()
}

/// A room's name says where the places after it are. With none after it, it is its middle.
pub fn path(
    entry: &Table<'_>,
    mut room: RoomId,
    map: &Map,
    report: &mut Vec<Diagnostic>,
) -> Vec<Stop> {
    let (items, mut stops) = (list(entry, "path", report), Vec::new());
    for (index, item) in items.iter().enumerate() {
        let at = match item.word() {
            Err(_) if item.list().is_err() => {
                let error =
                    Diagnostic::error("a stop is a place, or a room's name").at(item.span, "");
                report.push(error.help("a path is such as `[[10, 10], \"cellar\", [90, 30]]`"));
                break;
            }
            Err(_) => read_position(*item, Some(&map.rooms[room]), report),
            Ok(word) => {
                let Some(named) = map.find_written(&word).or_report(report) else { break };
                room = named;
                let is_alone = items.get(index + 1).is_none_or(|next| next.word().is_ok());
                is_alone.then(|| map.rooms[room].middle())
            }
        };
        stops.extend(at.map(|at| Stop { room, at, span: item.span }));
    }
    report.extend(limits::STOPS.check(stops.iter().map(|stop| stop.span)));
    stops
}

pub fn rosters(
    table: &Table<'_>,
    id: RoomId,
    room: &Room,
    report: &mut Vec<Diagnostic>,
) -> Vec<Roster> {
    let entries = table.tables("squads", &["members", "formation", "jobs", "heal"], report);
    let rosters = entries.iter().map(|entry| {
        entry.need("members", report);
        let (members, jobs) = (list(entry, "members", report), list(entry, "jobs", report));
        report.extend(limits::MEMBERS.check(members.iter().map(|member| member.span)));
        report.extend(limits::JOBS.check(jobs.iter().map(|job| job.span)));
        let mut site = |value: Value<'_>| match value.word() {
            Ok(name) => Some(Err(name)),
            Err(_) => read_position(value, Some(room), report).map(Ok),
        };
        let jobs = jobs.into_iter().filter_map(&mut site).collect();
        let sick_bay = entry.get("heal").and_then(site);
        let formation = entry.word("formation", report);
        Roster {
            room: id,
            formation: formation
                .and_then(|word| word.find("formation", FORMATIONS).or_report(report))
                .unwrap_or(0),
            members: members.iter().filter_map(|member| member.word().or_report(report)).collect(),
            jobs,
            sick_bay,
        }
    });
    rosters.collect()
}

/// For objects that have been given their places.
pub fn squads(
    map: &Map,
    objects: &Slice<ObjectId, Object>,
    report: &mut Vec<Diagnostic>,
) -> Vec<Squad> {
    let mut squads: Vec<Squad> = Vec::new();
    for roster in &map.rosters {
        let find = |word: &Word| {
            let id = word.id("object", objects, |object| &object.name)?;
            let (name, room) = (&objects[id].name, &map.rooms[roster.room].name);
            match objects[id].room == roster.room {
                true => Ok(id),
                false => {
                    Err(word.error(format!("`{name}` is not in `{room}`, where this squad is")))
                }
            }
        };
        let mut site = |site: &Result<Position, Word>| match site {
            Ok(at) => Some(Site { at: *at, object: None }),
            Err(word) => {
                find(word).or_report(report).map(|id| Site { at: objects[id].at, object: Some(id) })
            }
        };
        let jobs = roster.jobs.iter().filter_map(&mut site).collect();
        let sick_bay = roster.sick_bay.as_ref().and_then(site);
        let mut members = Vec::new();
        for word in &roster.members {
            let Some(id) = find(word).or_report(report) else { continue };
            let mut enlisted = squads.iter().flat_map(|squad| &squad.members).chain(&members);
            match enlisted.find(|member| member.0 == id) {
                None => members.push((id, word.span)),
                Some(first) => report.push(
                    word.error(format!("`{}` is already in a squad", objects[id].name))
                        .at(first.1, "here"),
                ),
            }
        }
        squads.push(Squad {
            room: roster.room,
            members,
            formation: roster.formation,
            jobs,
            sick_bay,
        });
    }
    squads
}

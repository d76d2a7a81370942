//! The tables of the objects that think, with their paths and squads.

use romancer_game::{FORMATIONS, Faculty, Game, ObjectId, Squad, VISITED, limits};

use super::sight::{self, is_fixture};
use super::starts;
use crate::module::{Module, NO_OBJECT, packed_place};
use crate::rows::EventNumbers;

const IS_FIXTURE: usize = 255;
const IS_THOUGHTLESS: usize = 254;
const IS_DOOR: usize = 253;

/// How far behind the leader each member keeps, and how far to one side, in each of
/// [`FORMATIONS`]. The last is the ring round a worker.
const STATIONS: [[(i32, i32); limits::MEMBERS.most]; FORMATIONS.len() + 1] = [
    [(0, 0), (20, -10), (20, 10), (40, -18), (40, 18), (40, 0), (60, -10), (60, 10)],
    [(0, 0), (0, -10), (0, 10), (0, -20), (0, 20), (20, 0), (20, -10), (20, 10)],
    [(0, 0), (18, 0), (36, 0), (54, 0), (72, 0), (90, 0), (108, 0), (126, 0)],
    [(28, 12), (-28, 12), (28, -12), (-28, -12), (0, 18), (0, -18), (48, 0), (-48, 0)],
];

/// With the travellers first.
pub(super) fn thinkers(game: &Game) -> Vec<ObjectId> {
    let thinks =
        |id: &ObjectId| game.objects[*id].states.iter().any(|state| game.creature(state).is_some());
    let mut thinkers: Vec<_> = game.objects.keys().filter(thinks).collect();
    thinkers.sort_by_key(|&id| !game.ever_has(id, Faculty::Doors));
    thinkers
}

pub(super) fn write(game: &Game, module: &mut Module) {
    let thinkers = if game.mind_parts.brains { thinkers(game) } else { Vec::new() };
    let numbers = game.objects.iter_enumerated().map(|(id, object)| {
        let otherwise = match object.door {
            Some(_) => IS_DOOR,
            None if is_fixture(object) => IS_FIXTURE,
            None => IS_THOUGHTLESS,
        };
        thinkers.iter().position(|&thinker| thinker == id).unwrap_or(otherwise)
    });
    module.table("OBJECT_THINKER", "u8", numbers);
    module.table("THINKER_OBJECT", "u8", &thinkers);
    module.constants([
        ("THINKERS", thinkers.len()),
        ("THINKER_SPACE", thinkers.len().max(1)),
        ("TRAVELLERS", game.travellers().count()),
        ("IS_FIXTURE", IS_FIXTURE),
        ("IS_DOOR", IS_DOOR),
        ("VISITED", EventNumbers::new(game).of(game.event_named(VISITED))),
    ]);
    let objects = || thinkers.iter().map(|&id| &game.objects[id]);
    let stops = || {
        thinkers.iter().zip(objects()).flat_map(|(&id, object)| {
            let path = object.path.iter().map(|stop| (stop.room, stop.at));
            [(game.starting_site(id), object.at)].into_iter().chain(path)
        })
    };
    module.table(
        "THINKER_FIRST_STOP",
        "u16",
        starts(objects().map(|object| 1 + object.path.len())),
    );
    module.table("STOP_ROOM", "u8", stops().map(|stop| stop.0));
    module.table("STOP_PLACE", "u16", stops().map(|stop| packed_place(stop.1)));
    let glances = stops().map(|(room, at)| sight::glances(game, room, at));
    let nibbles = |ways: [u16; 4]| ways.into_iter().rev().fold(0, |all, way| all << 4 | way);
    module.table("STOP_GLANCES", "u16", glances.map(nibbles));
    write_squads(game, &thinkers, module);
}

fn write_squads(game: &Game, thinkers: &[ObjectId], module: &mut Module) {
    let squads: Vec<_> = game.squads.iter().filter(|squad| !squad.members.is_empty()).collect();
    let enlistment = |id: &ObjectId| {
        let rank = |squad: &Squad| squad.members.iter().position(|member| member.0 == *id);
        (1..)
            .zip(&squads)
            .find_map(|(number, squad)| Some((number, rank(squad)?)))
            .unwrap_or((0, 0))
    };
    module.table("THINKER_SQUAD", "u8", thinkers.iter().map(|id| enlistment(id).0));
    module.table("THINKER_RANK", "u8", thinkers.iter().map(|id| enlistment(id).1));
    let mut table = |name, ty, value: fn(&Squad) -> usize| {
        module.table(name, ty, [0].into_iter().chain(squads.iter().map(|squad| value(squad))))
    };
    table("SQUAD_ROOM", "u8", |squad| squad.room.0);
    table("SQUAD_FORMATION", "u8", |squad| squad.formation * limits::MEMBERS.most);
    table("SQUAD_SICK_BAY", "u16", |squad| {
        squad.sick_bay.map_or(0, |site| packed_place(site.at) as usize)
    });
    let lengths = [0].into_iter().chain(squads.iter().map(|squad| squad.jobs.len()));
    module.table("SQUAD_FIRST_JOB", "u16", starts(lengths));
    let jobs = || squads.iter().flat_map(|squad| &squad.jobs);
    module.table("JOB_PLACE", "u16", jobs().map(|job| packed_place(job.at)));
    module.table("JOB_OBJECT", "u8", jobs().map(|job| job.object.unwrap_or(NO_OBJECT)));
    let mut states = jobs().filter_map(|job| job.object).flat_map(|id| &game.objects[id].states);
    module.constant("JOBS_CAN_MOVE", states.any(|state| game.can_move(state)));
    module.table("STATION_BEHIND", "i8", STATIONS.as_flattened().iter().map(|station| station.0));
    module.table("STATION_ASIDE", "i8", STATIONS.as_flattened().iter().map(|station| station.1));
    module.constants([
        ("SQUADS", squads.len()),
        ("MOST_MEMBERS", limits::MEMBERS.most),
        ("RING", FORMATIONS.len() * limits::MEMBERS.most),
    ]);
}

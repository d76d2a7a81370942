//! Regions that the ROM creates, and the player's map.

mod delve;
pub mod furniture;
mod journeys;
mod layouts;
mod playing;
mod tools;

use std::collections::VecDeque;

use romancer_formats::Files;
use romancer_game::{Game, List, ObjectId, RoomId};
use romancer_play::Rig;

use crate::fixture::{self, Built};

const OBJECTS: &str = "object,state,graphic,movement,event,trigger,flags
cup,full,ball,,,touch,
,drunk,ball,,,,win
";
const LOCK_AND_KEY: &str = "gate,shut,gate,,,unlock,solid
,open,,,unlocked,,
key,whole,ball,,unlock,unlocked,take
,spent,,,,,
";
const COIN: &str = "coin,lying,ball,,,touch,\n,taken,,,,,\n";

/// `settings` go at the top of game.toml.
fn game(settings: &str, rows: &[&str], rooms: &str) -> Files {
    let rows = rows.concat();
    let mut files =
        fixture::files(&format!("== objects.csv\n{OBJECTS}{rows}== rooms.toml\n{rooms}"));
    fixture::edit(&mut files, "game.toml", |text| format!("{settings}\n{text}"));
    files
}

fn room(game: &Game, name: &str) -> RoomId {
    game.rooms.position(|room| room.name == name).unwrap_or_else(|| panic!("no room {name}"))
}

fn object(game: &Game, name: &str) -> ObjectId {
    game.objects.position(|object| object.name == name).unwrap_or_else(|| panic!("no {name}"))
}

/// For each room that can be reached past the doors' objects that are open, the room before it.
fn spread(
    game: &Game,
    from: RoomId,
    is_open: impl Fn(ObjectId) -> bool,
) -> List<RoomId, Option<RoomId>> {
    let (sides, mut before) = (game.doorways(), List::from(vec![None; game.rooms.len()]));
    let mut pending = VecDeque::from([(from, from)]);
    while let Some((near, last)) = pending.pop_front() {
        if before[near].is_none() {
            before[near] = Some(last);
            let open = sides[near].iter().filter(|side| side.door.object.is_none_or(&is_open));
            pending.extend(open.filter_map(|side| Some((side.leads_to?, near))));
        }
    }
    before
}

/// The rooms on the shortest way, without the first.
fn route(game: &Game, from: RoomId, to: RoomId) -> Vec<RoomId> {
    let before = spread(game, from, |_| true);
    let back = std::iter::successors(Some(to), |&room| before[room]);
    let mut rooms = Vec::from_iter(back.take_while(|&room| room != from));
    rooms.reverse();
    rooms
}

struct Explorer<'a> {
    built: &'a Built,
    rig: Rig<'a>,
}

impl<'a> Explorer<'a> {
    fn in_lockstep(built: &'a Built) -> Self {
        Self {
            built,
            rig: Rig::start(&built.compiled, &built.roms).unwrap().in_lockstep().unwrap(),
        }
    }

    fn on_both_machines(built: &'a Built) -> Self {
        Self { built, rig: Rig::start(&built.compiled, &built.roms).unwrap() }
    }

    fn game(&self) -> &'a Game {
        &self.built.compiled.game
    }

    /// Unlike a whole script, this can be followed by more.
    #[track_caller]
    fn perform(&mut self, steps: &str) {
        for step in self.built.parse(steps) {
            romancer_play::perform(&mut self.rig, &step.action)
                .unwrap_or_else(|no| panic!("{steps}: {no}"));
        }
    }

    #[track_caller]
    fn walk_to(&mut self, to: RoomId) {
        for next in route(self.game(), self.rig.world.motion.room, to) {
            self.perform(&format!("enter {}", self.game().rooms[next].name));
        }
    }

    fn whereabouts(&self, name: &str) -> RoomId {
        self.rig.world.motion.rooms[object(self.game(), name)]
    }

    /// Goes to an object's room, and does something to it.
    #[track_caller]
    fn seek(&mut self, verb: &str, name: &str) {
        self.walk_to(self.whereabouts(name));
        self.perform(&format!("{verb} {name}"));
    }

    /// The name of the one that exists in the ROM.
    fn region(&self) -> &'a str {
        let site = self.rig.variable("region").unwrap()[0];
        &self.built.compiled.stored().game.rooms[RoomId(site.into())].name
    }
}

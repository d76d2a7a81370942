//! Games of Avalon's kind: a maze of furnished rooms, with locks, spells, tunnels and five kinds of
//! creature that think.

use std::fmt::Write;

use fastrand::Rng;
use romancer_formats::Files;

use crate::fixture;
use crate::kit::hall::{HUNG, SPELLS, STANDING, THINGS};

const COLUMNS: usize = 20;
const KINDS: [(&str, &str); 5] = [
    ("goblin", "fighter"),
    ("guard", "guard"),
    ("hound", "tracker"),
    ("wraith", "fighter"),
    ("imp", "fighter"),
];
const WORDS: [&str; 16] = [
    "cold", "crypt", "iron", "stair", "behind", "the", "lady", "sleeps", "north", "seek", "silver",
    "water", "broken", "king", "under", "torch",
];

/// Each room, lock and creature depends only on the seed and its own number. So a game with fewer
/// of any is the same game with some things taken out.
#[derive(Clone, Copy, Debug)]
pub struct Realm {
    pub seed: u64,
    pub rooms: usize,
    pub locks: usize,
    pub creatures: usize,
    pub spectrum: usize,
}

impl Realm {
    pub fn avalon(seed: u64) -> Self {
        Self { seed, rooms: 200, locks: 30, creatures: 40, spectrum: 48 }
    }

    fn rng(self, kind: u64, number: usize) -> Rng {
        Rng::with_seed(self.seed << 20 | kind << 16 | number as u64)
    }

    /// Lock `n` is on the way into room `6n + 3`, and its key is in the room before.
    fn rows(self) -> String {
        let mut rows = String::from("prize,waiting,crown,,,,touch,,,\n,won,,,,,,win,,\n");
        for lock in 0..self.locks {
            let rng = &mut self.rng(0, lock);
            let mut text = || Vec::from_iter((0..6).map(|_| WORDS[rng.usize(..16)])).join(" ");
            let (gate, key) = (["gate_oak", "gate_bars"][lock % 2], THINGS[lock % THINGS.len()]);
            let _ = writeln!(rows, "lock{lock},shut,{gate},{},,,turn{lock},solid,,", text());
            let _ = writeln!(rows, ",open,gate_open,{},,,,,,", text());
            let _ = writeln!(rows, "key{lock},lying,{key},{},,turn{lock},,take,,", text());
        }
        for foe in 0..self.creatures {
            let _ = writeln!(rows, "foe{foe},angry,{0},,{0}_kind,,,,4,20", KINDS[foe % 5].0);
        }
        rows
    }

    /// The room before a room, and the wall of it that leads on.
    fn way_in(self, room: usize) -> (usize, &'static str) {
        let is_from_beside =
            room < COLUMNS || !room.is_multiple_of(COLUMNS) && self.rng(1, room).bool();
        if is_from_beside { (room - 1, "right") } else { (room - COLUMNS, "back") }
    }

    fn lock_at(self, room: usize) -> Option<usize> {
        Some(room / 6).filter(|&it| room % 6 == 3 && it < self.locks)
    }

    /// To the prize, which is in the last room.
    pub fn walkthrough(self) -> String {
        let rooms = std::iter::successors(Some(self.rooms - 1), |&it| {
            Some(self.way_in(it).0).filter(|&it| it > 0)
        });
        let steps = rooms.map(|room| match self.lock_at(room) {
            Some(lock) => format!("take key{lock}\nenter r{room}\ndrop key{lock}\n"),
            None => format!("enter r{room}\n"),
        });
        String::from_iter(Vec::from_iter(steps).into_iter().rev()) + "go prize\nexpect won"
    }

    fn room(self, room: usize) -> String {
        let rng = &mut self.rng(2, room);
        let sections = rng.usize(8..=14);
        let places = (0..sections / 2).filter(|place| place.abs_diff(sections / 4) > 0);
        let features = places.map(|place| match (20 + 64 * place, rng.usize(..HUNG.len())) {
            (x, art) if place % 2 == 0 => {
                format!("{{ graphic = '{}', at = [{x}, 0, 24] }}", HUNG[art])
            }
            (x, art) => format!("{{ graphic = '{}', at = [{x}, 2] }}", STANDING[art]),
        });
        let features = Vec::from_iter(features).join(", ");
        let (mut doors, mut objects) = (Vec::new(), Vec::new());
        for next in (room + 1..self.rooms).filter(|&next| self.way_in(next).0 == room) {
            let more = match self.lock_at(next) {
                Some(lock) => {
                    objects.push(format!("{{ name = 'key{lock}', at = [60, 20] }}"));
                    format!(", object = 'lock{lock}'")
                }
                None => format!(", tunnel = {}", next % 50 == 7),
            };
            doors.push(format!("{{ wall = '{}', to = 'r{next}'{more} }}", self.way_in(next).1));
        }
        let foe = Some(room / 5).filter(|&foe| room % 5 == 4 && foe < self.creatures);
        objects.extend(foe.map(|foe| format!("{{ name = 'foe{foe}', at = [200, 30] }}")));
        objects
            .extend((room + 1 == self.rooms).then(|| "{ name = 'prize', at = [100, 20] }".into()));
        format!(
            "[r{room}]\nsections = {sections}\nfeatures = [{features}]\ndoors = [{}]\nobjects = [{}]\n",
            doors.join(", "),
            objects.join(", ")
        )
    }

    /// There must be rooms enough for the locks and the creatures.
    pub fn files(self) -> Files {
        let kinds = KINDS.iter().take(self.creatures);
        fixture::files(&format!(
            "== game.toml\nformat = 1\ntitle = 'Realm'\nsave = true\nspectrum = {}
player = {{ sprite = 'wizard', room = 'r0', at = [40, 30], carry = 3, energy = 255, recovery = 1 }}
== objects.csv\nobject,state,graphic,text,movement,event,trigger,flags,harm,strength
{}== creatures.csv\nkind,mind\n{}{SPELLS}== rooms.toml\n{}",
            self.spectrum,
            self.rows(),
            String::from_iter(kinds.map(|(name, mind)| format!("{name}_kind,{mind}\n"))),
            String::from_iter((0..self.rooms).map(|room| self.room(room))),
        ))
    }
}

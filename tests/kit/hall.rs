//! Furnished rooms, as authors make them: wide, with a feature every 32 pixels.

use std::fmt::Write;

use fastrand::Rng;
use romancer_formats::Files;

use crate::fixture;

pub const HUNG: [&str; 10] = [
    "antlers",
    "banner",
    "chains",
    "cobweb",
    "fish_carving",
    "lantern",
    "round_shield",
    "shelf",
    "skull_niche",
    "tool_rack",
];
pub const STANDING: [&str; 10] = [
    "barrel",
    "bone_pile",
    "crates",
    "fern",
    "menhir",
    "ore_heap",
    "small_crystals",
    "stalagmites",
    "toadstools",
    "urns",
];
pub const THINGS: [&str; 8] = ["blade", "cup", "bone", "torc", "gem", "horn", "skull", "iron_key"];
const HUNTERS: [&str; 4] = ["goblin", "wraith", "imp", "guard"];
const SECTIONS: usize = 14;

pub const SPELLS: &str = "== spells.csv
spell,kind,event,uses,cost,power,ticks,flags
flame,missile,fire,,,10,,known
mend,heal,,5,,50,,known
servant,servant,,,,,,known
frost,freeze,,,10,,125,known
veil,unseen,,,10,,150,known
== sounds.toml
[effects]
'@hurt' = 'g3 d3 a2'
";

/// A hall of 14 sections with four doors, four things and some hunters, and a script that scrolls
/// it from end to end.
#[derive(Clone, Copy, Debug)]
pub struct Hall {
    pub seed: u64,
    pub hunters: usize,
    /// At least 5. The others are furnished too, and lead on from its doors.
    pub rooms: usize,
    /// It has spells, sound and saved games, and is for the 128K. Otherwise it is for the 48K.
    pub has_magic: bool,
    /// How many times the script crosses it.
    pub crossings: usize,
}

/// They hang and stand by turns, clear of the doors in the back wall.
fn features(rng: &mut Rng, sections: usize, doors: &[usize]) -> String {
    let places = (0..sections - 1).map(|section| (section, 20 + 32 * section));
    let free = places.filter(|(_, x)| doors.iter().all(|door| door.abs_diff(*x) > 24));
    let features = free.map(|(section, x)| match section % 2 {
        0 => format!("{{ graphic = '{}', at = [{x}, 0, 24] }}", HUNG[rng.usize(..HUNG.len())]),
        _ => format!("{{ graphic = '{}', at = [{x}, 2] }}", STANDING[rng.usize(..STANDING.len())]),
    });
    format!("features = [{}]", Vec::from_iter(features).join(", "))
}

impl Hall {
    pub fn new(seed: u64, hunters: usize) -> Self {
        Self { seed, hunters, rooms: 5, has_magic: false, crossings: 2 }
    }

    pub fn files(self) -> Files {
        let rng = &mut Rng::with_seed(self.seed);
        let (mut rows, mut places) = (String::new(), Vec::new());
        for (number, thing) in rng.choose_multiple(THINGS, 4).into_iter().enumerate() {
            let _ = writeln!(rows, "{thing},lying,{thing},,,take,,");
            let (x, y) = (60 + 100 * number + rng.usize(..20), rng.usize(8..20));
            places.push(format!("{{ name = '{thing}', at = [{x}, {y}] }}"));
        }
        for number in 0..self.hunters {
            let _ = writeln!(rows, "foe{number},angry,{},hunter,,,1,", HUNTERS[number % 4]);
            let (x, y) = (20 + 24 * number, 8 + 7 * (number % 4));
            places.push(format!("{{ name = 'foe{number}', at = [{x}, {y}] }}"));
        }
        let backs = [32 * rng.usize(3..6), 32 * rng.usize(8..11)];
        let mut rooms = format!(
            "[hall]\nsections = {SECTIONS}\n{}\nobjects = [{}]
doors = [{{ wall = 'back', at = {}, to = 'room1' }}, {{ wall = 'back', at = {}, to = 'room2' }},
  {{ wall = 'left', at = 12, to = 'room3' }}, {{ wall = 'right', at = 12, to = 'room4' }}]\n",
            features(rng, SECTIONS, &backs),
            places.join(", "),
            backs[0],
            backs[1],
        );
        for room in 1..self.rooms {
            let sections = if room < 5 { 8 } else { rng.usize(8..=SECTIONS) };
            let _ = writeln!(rooms, "[room{room}]\nsections = {sections}");
            if self.rooms > 5 {
                let _ = writeln!(rooms, "{}", features(rng, sections, &[]));
            }
            if room == 1 {
                rooms += "objects = [{ name = 'prize', at = [60, 20] }]\n";
            } else if room >= 4 && room + 1 < self.rooms {
                let _ = writeln!(rooms, "doors = [{{ wall = 'right', to = 'room{}' }}]", room + 1);
            }
        }
        let script = (0..self.crossings).map(|it| ["go 400 36\n", "go 48 36\n"][it % 2]);
        fixture::files(&format!(
            "== game.toml\nformat = 1\ntitle = 'Hall'\nsave = {}
spectrum = {}
player = {{ sprite = 'wizard', room = 'hall', at = [40, 30], energy = 255, recovery = 1 }}
== objects.csv\nobject,state,graphic,movement,trigger,flags,harm,strength
prize,waiting,crown,,touch,,,\n,won,,,,win,,\n{rows}
== creatures.csv\nkind,mind,temperament,speed,thrust,sight,distance
hunter,fighter,fierce,10,6,255,48
{}== rooms.toml\n{rooms}== play\n{}expect room hall",
            self.has_magic,
            if self.has_magic { 128 } else { 48 },
            if self.has_magic { SPELLS } else { "" },
            String::from_iter(script),
        ))
    }
}

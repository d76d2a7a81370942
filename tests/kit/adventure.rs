//! Large adventures for the prover: a tree of rooms with short cuts, and locks of several kinds whose
//! keys lie anywhere on the near side.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    None,
    /// A door that he can go through, without the key that he needs to get back.
    OneWay,
    /// A key that the hammer breaks.
    Fragile,
    /// A key that a second lock can swallow.
    Decoy,
}

impl Trap {
    pub const ALL: [Self; 4] = [Self::None, Self::OneWay, Self::Fragile, Self::Decoy];
}

const WALLS: [&str; 4] = ["left", "right", "back", "front"];
const SPOTS: [(i32, i32); 6] = [(40, 24), (216, 24), (84, 22), (172, 26), (128, 24), (4, 36)];

struct Plan {
    rng: Rng,
    table: String,
    objects: Vec<Vec<String>>,
    doors: Vec<Vec<String>>,
    /// Which walls of each room have a door.
    walls: Vec<[bool; 4]>,
    count: usize,
}

impl Plan {
    /// In one of the rooms before `limit`. Each row is `state,graphic,event,trigger,next,flags`.
    fn place(&mut self, name: &str, limit: usize, rows: &[&str]) {
        let rooms = (0..limit).filter(|&room| self.objects[room].len() < SPOTS.len());
        let room = self.rng.choice(rooms.collect::<Vec<_>>()).expect("some room has space");
        self.place_in(name, room, rows);
    }

    fn place_in(&mut self, name: &str, room: usize, rows: &[&str]) {
        let (x, y) = SPOTS[self.objects[room].len()];
        self.objects[room].push(format!("{{ name = '{name}', at = [{x}, {y}] }}"));
        self.define(name, rows);
    }

    fn define(&mut self, name: &str, rows: &[&str]) {
        rows.iter().for_each(|row| _ = writeln!(self.table, "{name},{row}"));
        self.count += 1;
    }

    /// Says whether the rooms had walls to spare.
    fn join(&mut self, from: usize, to: usize, keys: &str) -> bool {
        let free = (0..4).filter(|&wall| !self.walls[from][wall] && !self.walls[to][wall ^ 1]);
        let Some(wall) = self.rng.choice(free.collect::<Vec<_>>()) else { return false };
        (self.walls[from][wall], self.walls[to][wall ^ 1]) = (true, true);
        self.doors[from].push(format!("{{ wall = '{}', to = 'room{to}'{keys} }}", WALLS[wall]));
        true
    }

    /// The door of a room, and the means of opening it.
    fn lock(&mut self, number: usize, room: usize, trap: Trap) {
        let (key, emits) = (format!("key{number}"), format!("whole,ball,unlock{number}"));
        let door =
            [&format!("shut,gate,,unlock{number},,solid")[..], &format!("open,,opened{number},,,")];
        self.define(&format!("door{number}"), &door);
        let spent = format!("{emits},opened{number},spent,take");
        match (trap, number % 5) {
            (Trap::Fragile, _) => {
                self.place(&key, room, &[&spent, "or,,,force,spent,", "spent,,,,,"])
            }
            (Trap::Decoy, _) => {
                self.place(&key, room, &[&spent, "or,,,gulp,spent,", "spent,,,,,"]);
                self.place(
                    "chest",
                    room,
                    &[&format!("shut,box,,unlock{number},,"), "open,box,gulp,,,"],
                );
            }
            (_, 0 | 1) => self.place(&key, room, &[&spent, "spent,,,,,"]),
            (_, 2) => self.place(&key, room, &[&format!("{emits},,,take")]),
            (_, 3) => self.place(
                &key,
                room,
                &["up,box,,use,,", &format!("down,box,unlock{number},,,worldwide")],
            ),
            _ => self.place(&key, room, &["urn,box,,force,,", &spent, "spent,,,,,"]),
        }
    }
}

/// Each file's name and text. It has 0.72 objects and 0.24 locks for each room.
pub fn adventure(rooms: usize, trap: Trap, seed: u64) -> [(&'static str, String); 4] {
    let mut plan = Plan {
        rng: Rng::with_seed(seed),
        table: "object,state,graphic,event,trigger,next,flags\n".into(),
        objects: vec![Vec::new(); rooms],
        doors: vec![Vec::new(); rooms],
        walls: vec![[false; 4]; rooms],
        count: 0,
    };
    let (locks, last) = (rooms * 24 / 100, rooms - 1);
    let mut locked: Vec<_> = (4..last - 1).collect();
    plan.rng.shuffle(&mut locked);
    locked = [&[last], &locked[..locks - 1]].concat();
    plan.place_in("hammer", 1, &["sound,ball,force,,,take"]);
    let mut parents = vec![0];
    for room in 1..rooms {
        let number = locked.iter().position(|&it| it == room);
        let keys = number.map_or(String::new(), |number| format!(", object = 'door{number}'"));
        let is_pit = trap == Trap::OneWay && room == last - 1;
        let keys = if is_pit { ", oneway = true".into() } else { keys };
        let mut parent =
            if room == last { last - 1 } else { plan.rng.usize(room.saturating_sub(12)..room) };
        while !plan.join(parent, room, &keys) {
            parent = plan.rng.usize(..room);
        }
        parents.push(parent);
        let own_trap = if number == Some(0) { trap } else { Trap::None };
        number.into_iter().for_each(|number| plan.lock(number, room.min(last - 1), own_trap));
    }
    // One-way short cuts lead back towards the start.
    for _ in 0..rooms / 25 {
        let from = plan.rng.usize(8..last - 1);
        let to = parents[parents[parents[from]]];
        plan.join(from, to, ", oneway = true");
    }
    // The crown needs a gem from behind each of many locks, and they can be had in any order.
    let gems: Vec<_> =
        locked[1..].iter().copied().filter(|&room| room < last - 1).step_by(2).collect();
    let mut crown = Vec::new();
    for (number, &room) in gems.iter().enumerate() {
        let name = format!("gem{number}");
        let room = if plan.objects[room].len() < SPOTS.len() { room } else { 0 };
        plan.place_in(&name, room, &["lying,ball,,touch,,", &format!("found,,{name},,,worldwide")]);
        crown.push(format!("lacking{number},box,,{name},,"));
    }
    crown.extend(["ready,box,,use,,".into(), "worn,box,,,,win".into()]);
    plan.place_in("crown", last, &crown.iter().map(String::as_str).collect::<Vec<_>>());
    while plan.count < rooms * 72 / 100 {
        let kinds = [
            &["old,ball,,,,take"][..],
            &["off,box,,use,,", "on,box,,after 40,off,"],
            &["unread,ball,,touch,,", "read,ball,,,,"],
        ];
        plan.place(&format!("curio{}", plan.count), last, kinds[plan.count % kinds.len()]);
    }
    let room = |room: usize| {
        format!(
            "[room{room}]\nobjects = [{}]\ndoors = [{}]\n",
            plan.objects[room].join(", "),
            plan.doors[room].join(", ")
        )
    };
    let shape = |name, width: usize| {
        format!("sprite {name} {}x8\n{}\n", 8 * width, "7E ".repeat(8 * width))
    };
    [
        ("game.toml", "format = 1\ntitle = 'Locks'\nplayer = { sprite = 'wizard', room = 'room0', at = [128, 44] }\n".into()),
        ("rooms.toml", (0..rooms).map(room).collect()),
        ("objects.csv", plan.table),
        ("gfx/shapes.hex", shape("ball", 1) + &shape("box", 2) + &shape("gate", 4)),
    ]
}

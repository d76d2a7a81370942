//! Ordinary games: a tree of rooms, some of whose doors are each shut by one of the usual puzzles.
//!
//! Every puzzle's means lie before its door, and none can be spoilt. The win needs only some of
//! the doors, so the other puzzles are optional.

use std::fmt::Write;

use fastrand::Rng;

/// In each text, `#` stands for the number of the room that the door leads to.
#[derive(Clone, Copy)]
pub struct Puzzle {
    pub name: &'static str,
    /// Each object's rows. The first is the door. One that begins with `+` goes in the same room as
    /// the one before, with `^` by the door, with `~` in a dark room off it, and with `!` out of the game.
    objects: &'static [&'static str],
    coins: usize,
    counter: &'static str,
    spell: &'static str,
    talk: &'static str,
}

const fn puzzle(name: &'static str, objects: &'static [&'static str]) -> Puzzle {
    Puzzle { name, objects, coins: 0, counter: "", spell: "", talk: "" }
}

const COLUMNS: &str =
    "object,state,graphic,event,trigger,next,if,do,flags,movement,strength,teaches";
const LOCK: &str = "door#,shut,gate,,unlock#,,,,solid\n,open,,unlocked#";

pub const PUZZLES: [Puzzle; 19] = [
    puzzle("key", &[LOCK, "key#,loose,ball,unlock#,unlocked#,,,,take\n,spent"]),
    puzzle(
        "rod",
        &[
            LOCK,
            "stick#,bare,ball,,twine#,,,,take\n,rod,ball,unlock#,,,,,take",
            "twine#,loose,ball,twine#,unlock#,,,,take\n,tied",
        ],
    ),
    Puzzle {
        coins: 3,
        ..puzzle("toll", &["door#,shut,gate,,use,,gold >= 3,gold -= 3,solid\n,open"])
    },
    Puzzle {
        coins: 2,
        talk: "<<declare $paid# = false>>\nImp: Buy?\n-> The key. <<once if $gold >= 2>>\n    <<set $gold -= 2>>\n    <<set $paid# to true>>\n    <<give key#>>\n-> No.",
        ..puzzle(
            "shop",
            &[
                LOCK,
                "imp#,selling,box,,use,,,talk Talk#",
                "+key#,for_sale,ball,,,,paid#\n,bought,ball,unlock#,,,,,take",
            ],
        )
    },
    Puzzle {
        coins: 2,
        talk: "<<declare $sold# = false>>\nImp: Buy?\n-> A pass. <<if $gold >= 2 and not $sold#>>\n    <<set $gold -= 2>>\n    <<set $sold# to true>>\n    <<give pass#>>\n    <<jump Talk#>>\n-> No.",
        ..puzzle(
            "pass",
            &[
                "door#,shut,gate,,use,,carrying pass#,,solid\n,open",
                "imp#,selling,box,,use,,,talk Talk#",
                "!pass#,own,ball,,,,,,take",
            ],
        )
    },
    Puzzle {
        counter: "struck# = { max = 3 }",
        ..puzzle(
            "gongs",
            &[
                "door#,shut,gate,,,,struck# = 3,,solid\n,open",
                "low#,still,box,,use,still,struck# != 1,struck# += 1",
                "+high#,still,box,,use,still,struck# = 1,struck# += 1\n,or,,,use,still,,struck# = 0",
            ],
        )
    },
    Puzzle {
        counter: "pulls# = { max = 3 }",
        ..puzzle(
            "levers",
            &[
                "door#,shut,gate,,use,,pulls# = 3,,solid\n,open",
                "left#,up,box,,use,down,pulls# = 0,pulls# += 1\n,down,box,,,up,pulls# = 0",
                "+right#,up,box,,use,down,pulls# = 1,pulls# += 1\n,or,,,use,up,,pulls# = 0\n,down,box,,,up,pulls# = 0",
                "+middle#,up,box,,use,down,pulls# = 2,pulls# += 1\n,or,,,use,up,,pulls# = 0\n,down,box",
            ],
        )
    },
    puzzle(
        "bells",
        &[
            "door#,shut,gate,,ding#,,,,solid\n,half,gate,,dong#,open,,,solid\n,or,,,dang#,shut\n,open",
            "^ding#,still,box,,use\n,rung,box,ding#,after 2,still,,,roomwide",
            "+dong#,still,box,,use\n,rung,box,dong#,after 2,still,,,roomwide",
            "+dang#,still,box,,use\n,rung,box,dang#,after 2,still,,,roomwide",
        ],
    ),
    puzzle(
        "flask",
        &[
            "door#,shut,gate,,wet#,,,,solid\n,open",
            "flask#,empty,ball,,water#,,,,take\n,full,ball,wet#,use,empty,,,take",
            "well#,deep,box,water#",
        ],
    ),
    Puzzle {
        talk: "<<declare $asked# = false>>\n<<declare $trusted# = false>>\nElder: Hello.\n-> Help? <<if not $asked#>>\n    <<set $asked# to true>>\n    <<jump Talk#>>\n-> Your ring. <<if $asked# and carrying(\"ring#\")>>\n    <<set $trusted# to true>>\n-> Bye.",
        ..puzzle(
            "quest",
            &[
                "door#,shut,gate,,use,,trusted#,,solid\n,open",
                "elder#,idle,box,,use,,,talk Talk#",
                "ring#,lost,ball,,,,trusted#,,take\n,given",
            ],
        )
    },
    Puzzle {
        counter: "right# = { max = 2 }",
        talk: "Sphinx: Well?\n-> Time. <<if $right# == 0>>\n    <<set $right# to 1>>\n-> Man. <<if $right# == 1>>\n    <<set $right# to 2>>\n-> Fish.\n    <<set $right# to 0>>",
        ..puzzle(
            "riddle",
            &["door#,shut,gate,,,,right# = 2,,solid\n,open", "sphinx#,idle,box,,use,,,talk Talk#"],
        )
    },
    puzzle("foe", &[LOCK, "foe#,alive,box,,,,,,,chase,20\n,dead,ball,unlock#,,,,,take"]),
    Puzzle {
        spell: "thaw#,room,unlock#,3",
        ..puzzle("spell", &[LOCK, "book#,shut,box,,use\n,read,box,,use,read,,,,,,thaw#"])
    },
    puzzle(
        "dark",
        &[
            LOCK,
            "lamp#,out,ball,,use\n,lit,ball,,,,,,take light",
            "~key#,loose,ball,unlock#,,,,,take",
        ],
    ),
    puzzle(
        "toggle",
        &[
            "door#,shut,gate,,raise#,,,,solid\n,open,,,lower#,shut",
            "lever#,up,box,lower#,use,,,,worldwide\n,down,box,raise#,use,up,,,worldwide",
        ],
    ),
    puzzle(
        "timed",
        &[
            "door#,shut,gate,,raise#,,,,solid\n,open,,,lower#,shut",
            "^lever#,up,box,lower#,use,,,,roomwide\n,down,box,raise#,after 400,up,,,roomwide",
        ],
    ),
    puzzle(
        "dials",
        &[
            "door#,shut,gate,,,,sun# is two and moon# is three,,solid\n,open",
            "sun#,one,box,,use\n,two,box,,use\n,three,box,,use,one",
            "moon#,one,box,,use\n,two,box,,use\n,three,box,,use,one",
        ],
    ),
    puzzle(
        "torch",
        &[
            LOCK,
            "torch#,out,ball,,flame#,,,,take\n,lit,ball,unlock#,after 3000,out,,,take",
            "hearth#,hot,box,flame#",
        ],
    ),
    puzzle(
        "cat",
        &[
            "door#,shut,gate,,,,child# is glad,,solid\n,open",
            "child#,sad,box,,purr#,,,gold += 1\n,glad,box,home#,,,,,roomwide",
            "cat#,stray,ball,purr#,home#,,,,take,wander\n,home,ball",
        ],
    ),
];

const WALLS: [&str; 4] = ["left", "right", "back", "front"];
const SPOTS: [(i32, i32); 5] = [(40, 24), (216, 24), (84, 22), (172, 26), (128, 24)];

#[derive(Clone, Default)]
struct Room {
    objects: Vec<String>,
    doors: Vec<String>,
    walls: [bool; 4],
    parent: Option<usize>,
    is_dark: bool,
}

struct Plan {
    rng: Rng,
    rooms: Vec<Room>,
    table: String,
    /// What only a `give` brings into the game.
    stock: Vec<String>,
}

impl Plan {
    /// A lit room, with space for so many things and with a wall to spare.
    fn roomy(&mut self, things: usize) -> Option<usize> {
        let is_fit = |it: &Room| {
            !it.is_dark && it.objects.len() + things <= SPOTS.len() && it.walls.contains(&false)
        };
        let fit = Vec::from_iter((0..self.rooms.len()).filter(|&it| is_fit(&self.rooms[it])));
        self.rng.choice(fit)
    }

    fn add_room(&mut self, parent: usize, keys: &str) -> usize {
        let free = Vec::from_iter((0..4).filter(|&it| !self.rooms[parent].walls[it]));
        let (wall, room) = (self.rng.choice(free).expect("a wall is free"), self.rooms.len());
        self.rooms[parent].walls[wall] = true;
        self.rooms[parent]
            .doors
            .push(format!("{{ wall = '{}', to = 'r{room}'{keys} }}", WALLS[wall]));
        self.rooms.push(Room { parent: Some(parent), ..Room::default() });
        self.rooms[room].walls[wall ^ 1] = true;
        room
    }

    fn annex(&mut self) -> usize {
        let parent = self.roomy(0).expect("the newest room has walls to spare");
        self.add_room(parent, "")
    }

    fn room_for(&mut self, things: usize) -> usize {
        self.roomy(things).unwrap_or_else(|| self.annex())
    }

    fn define(&mut self, rows: &str) -> String {
        writeln!(self.table, "{rows}").unwrap();
        rows.split(',').next().unwrap().into()
    }

    fn place(&mut self, room: usize, rows: &str) {
        let (name, (x, y)) = (self.define(rows), SPOTS[self.rooms[room].objects.len()]);
        self.rooms[room].objects.push(format!("{{ name = '{name}', at = [{x}, {y}] }}"));
    }

    /// Gives the room behind its door.
    fn add(&mut self, puzzle: &Puzzle, number: &str) -> usize {
        let (mut room, mut by_door) = (0, None);
        for (index, rows) in puzzle.objects.iter().enumerate().skip(1) {
            let company = puzzle.objects[index + 1..].iter().take_while(|it| it.starts_with('+'));
            let own = rows.trim_start_matches(['+', '^', '~', '!']).replace('#', number);
            if rows.starts_with('!') {
                let name = self.define(&own);
                self.stock.push(name);
                continue;
            } else if rows.starts_with('~') {
                room = self.add_room(room, "");
                self.rooms[room].is_dark = true;
            } else if !rows.starts_with('+') {
                room = self.room_for(1 + company.count() + puzzle.coins);
            }
            by_door = by_door.or(rows.starts_with('^').then_some(room));
            self.place(room, &own);
        }
        let till = if puzzle.objects.len() > 1 { room } else { self.room_for(puzzle.coins) };
        // They lie on the way to where they are spent, so no purchase can starve another.
        for coin in 0..puzzle.coins {
            let way = std::iter::successors(Some(till), |&it| self.rooms[it].parent);
            let way = Vec::from_iter(way.filter(|&it| self.rooms[it].objects.len() < SPOTS.len()));
            let room = self.rng.choice(way).expect("the last room has space");
            self.place(room, &format!("coin{number}_{coin},lying,ball,,touch,,,gold += 1\n,taken"));
        }
        let door = self.define(&puzzle.objects[0].replace('#', number));
        let by_door = by_door.or((puzzle.objects.len() == 1).then_some(till));
        let parent = by_door.unwrap_or_else(|| self.room_for(0));
        self.add_room(parent, &format!(", object = '{door}'"))
    }
}

/// So many puzzles, of any kinds.
pub fn mixed(count: usize, seed: u64) -> Vec<Puzzle> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| PUZZLES[rng.usize(..PUZZLES.len())]).collect()
}

/// It is safe, unless it has a pit: a one-way door, with the prize beyond it.
pub fn game(puzzles: &[Puzzle], has_pit: bool, seed: u64) -> String {
    let (rng, table) = (Rng::with_seed(seed), format!("{COLUMNS}\n"));
    let mut plan = Plan { rng, rooms: vec![Room::default()], table, stock: Vec::new() };
    let (mut counters, mut spells, mut talk) = (String::new(), String::new(), String::new());
    let mut runes = Vec::new();
    for (index, puzzle) in puzzles.iter().enumerate() {
        plan.annex();
        let (number, room) = (index.to_string(), plan.add(puzzle, &index.to_string()));
        if index + 1 == puzzles.len() || plan.rng.bool() {
            plan.place(room, &format!("rune{index},dull,box,,use\n,lit,box"));
            runes.push(format!("rune{index} is lit"));
        }
        writeln!(counters, "{}", puzzle.counter.replace('#', &number)).unwrap();
        writeln!(spells, "{}", puzzle.spell.replace('#', &number)).unwrap();
        if !puzzle.talk.is_empty() {
            let node = format!("title: Talk#\n---\n{}\n===\n", puzzle.talk);
            talk += &node.replace('#', &number);
        }
    }
    let parent = plan.room_for(0);
    let last = plan.add_room(parent, if has_pit { ", oneway = true" } else { "" });
    plan.place(
        last,
        &format!("prize,waiting,box,,use,,{}\n,won,box,,,,,,win", runes.join(" and ")),
    );
    let stock = plan.stock.iter().enumerate();
    let objects = stock.map(|(at, name)| format!("{{ name = '{name}', at = [{}, 24] }}", 20 * at));
    plan.rooms.push(Room { objects: objects.collect(), ..Room::default() });
    let rooms = plan.rooms.iter().enumerate().map(|(number, it)| {
        let (objects, doors) = (it.objects.join(", "), it.doors.join(", "));
        format!("[r{number}]\ndark = {}\nobjects = [{objects}]\ndoors = [{doors}]\n", it.is_dark)
    });
    format!(
        "== game.toml\nformat = 1\ntitle = 'Jam {seed}'\nplayer = {{ sprite = 'wizard', room = 'r0', at = [128, 44], carry = 3 }}
[counters]\ngold = {{ max = 99 }}\n{counters}== spells.csv\nspell,kind,event,uses,flags\ndart,missile,,,known\n{spells}== objects.csv\n{}== rooms.toml\n{}{}",
        plan.table,
        String::from_iter(rooms),
        if talk.is_empty() { talk } else { format!("== talk/all.yarn\n{talk}") }
    )
}

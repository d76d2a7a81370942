//! Ordinary games of a few puzzles, with some slips that tie those together or spoil them.

use fastrand::Rng;

use crate::kit::jam;

const EVENT: usize = 3;
const TRIGGER: usize = 4;
const FLAGS: usize = 8;

type Row = Vec<String>;

fn events(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| row[EVENT].clone()).filter(|it| !it.is_empty()).collect()
}

fn any_trigger(rng: &mut Rng, rows: &[Row]) -> String {
    let usual = ["use", "use", "touch", "presence", "after 3", "after 200"].map(String::from);
    rng.choice([&usual[..], &events(rows)].concat()).unwrap()
}

fn spoil_a_row(rng: &mut Rng, rows: &mut Vec<Row>) {
    let states = (0..rows.len()).filter(|&it| rows[it][1] != "or" && rows[it][0] != "prize");
    let (at, trigger) = (rng.choice(Vec::from_iter(states)).unwrap(), any_trigger(rng, rows));
    let first = (0..=at).rfind(|&it| !rows[it][0].is_empty()).unwrap();
    let own = rows[first..].iter().enumerate().take_while(|it| it.0 == 0 || it.1[0].is_empty());
    let next = rng.choice(Vec::from_iter(own.map(|it| it.1[1].clone()).filter(|it| it != "or")));
    let has_trigger = !rows[at][TRIGGER].is_empty();
    match rng.u8(..6) {
        0 if has_trigger => rows[at][TRIGGER] = trigger,
        1 if rows[at][EVENT].is_empty() => {
            rows[at][EVENT] = rng.choice(events(rows)).unwrap_or_default()
        }
        2 => {
            let flag = ["roomwide", "roomwide", "worldwide", "dead_end"][rng.usize(..4)];
            if !rows[at][FLAGS].contains(flag) {
                rows[at][FLAGS] += &format!(" {flag}");
            }
        }
        _ if has_trigger => {
            let cells = ["", "or", "", "", &trigger, &next.unwrap(), "", "", "", "", "", ""];
            rows.insert(at + 1, cells.map(String::from).into());
        }
        _ if rows[at][TRIGGER + 2].is_empty() => {
            (rows[at][TRIGGER], rows[at][TRIGGER + 1]) = (trigger, next.unwrap());
        }
        _ => {}
    }
}

fn spoil_the_map(rng: &mut Rng, map: &mut String, rows: &mut Vec<Row>, slip: usize) {
    // The last room is outside the game.
    let count = map.matches("\ndark").count() - 1;
    let from = rng.usize(..count);
    let (to, start) =
        ((from + rng.usize(1..count)) % count, map.find(&format!("[r{from}]")).unwrap());
    if rng.u8(..5) == 0 {
        let lit = map[start..].replacen("dark = false", "dark = true", 1);
        return map.replace_range(start.., &lit);
    }
    let mut keys = format!(
        "wall = 'back', at = {0}, arrive = {0}, oneway = {1}",
        [16, 240, 56, 200][slip],
        rng.u8(..3) == 0
    );
    if rng.bool() {
        let trigger = any_trigger(rng, rows);
        let gate = format!("extra{slip},shut,gate,,{trigger},,,,solid,,,\n,open,,,,,,,,,,");
        rows.extend(gate.lines().map(|row| Vec::from_iter(row.split(',').map(String::from))));
        keys += &format!(", object = 'extra{slip}'");
    }
    let doors = start + map[start..].find("doors = [").unwrap() + "doors = [".len();
    map.insert_str(doors, &format!("{{ {keys}, to = 'r{to}' }}, "));
}

pub fn game(puzzles: usize, seed: u64) -> String {
    let rng = &mut Rng::with_seed(!seed);
    let text = jam::game(&jam::mixed(puzzles, seed), rng.u8(..12) == 0, seed);
    let (head, rest) = text.split_at(text.find("teaches\n").unwrap() + "teaches\n".len());
    let (table, map) = rest.split_at(rest.find("== rooms.toml").unwrap());
    let cells = |row: &str| {
        row.split(',').chain(["", ""].into_iter().cycle()).take(12).map(String::from).collect()
    };
    let (mut rows, mut map) = (Vec::from_iter(table.lines().map(cells)), map.to_owned());
    for slip in 0..rng.usize(1..=4) {
        match rng.u8(..3) {
            0 => spoil_the_map(rng, &mut map, &mut rows, slip),
            _ => spoil_a_row(rng, &mut rows),
        }
    }
    let head = head.replace("carry = 3", &format!("carry = {}", rng.u8(1..=2)));
    let head = head.replace("max = 99", ["max = 99", "max = 99", "max = 3"][rng.usize(..3)]);
    format!("{head}{}{map}", String::from_iter(rows.iter().map(|row| row.join(",") + "\n")))
}

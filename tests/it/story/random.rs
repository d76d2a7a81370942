//! Random stories, put into random games and played with random controls.

use std::fmt::Write;

use fastrand::Rng;
use romancer_formats::Files;

use crate::fixture::{self, build, edit, try_build};
use crate::games_random::{EVENTS, WAYS, random_game, sometimes};
use crate::support::seeds;

const NODES: usize = 3;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// As the tables write it, or else as Yarn does.
fn condition(rng: &mut Rng, is_yarn: bool, depth: usize) -> String {
    let (counter, sign) = (pick(rng, &["a", "b"]), pick(rng, &["==", "!=", "<", "<=", ">", ">="]));
    let (number, gift) = (rng.u8(..5), pick(rng, &["lamp", "rope"]));
    let forms = match rng.u8(..if depth == 0 { 6 } else { 9 }) {
        0 => [format!("{counter} {sign} {number}"), format!("${counter} {sign} {number}")],
        1 => [format!("a {sign} b"), format!("2 * $a - {number} {sign} $b")],
        2 => ["lit".into(), pick(rng, &["$lit", "visited(\"node1\")"]).into()],
        3 => [format!("carrying {gift}"), format!("carrying(\"{gift}\")")],
        4 => ["thing3 is state0".into(), "state(\"thing3\") == \"state0\"".into()],
        5 => ["in yard".into(), "room() == \"yard\"".into()],
        6 => return format!("(not ({}))", condition(rng, is_yarn, depth - 1)),
        _ => {
            let [one, other] = [(); 2].map(|()| condition(rng, is_yarn, depth - 1));
            return format!("({one} {} {other})", pick(rng, &["and", "or"]));
        }
    };
    forms[usize::from(is_yarn)].clone()
}

fn command(rng: &mut Rng, is_yarn: bool) -> String {
    let (counter, sign) = (pick(rng, &["a", "b"]), pick(rng, &["+=", "+=", "-=", "="]));
    let (spot, set) =
        (format!("{} {}", rng.u8(..128), rng.u8(..48)), if is_yarn { "set $" } else { "" });
    match rng.u8(..if is_yarn { 12 } else { 7 }) {
        0..3 => format!("{set}{counter} {sign} {}", rng.choice([1, 2, 60]).unwrap()),
        3 => format!("{set}lit = {}", rng.bool()),
        4 | 5 => format!("give {}", pick(rng, &["lamp", "rope"])),
        6 => format!("go {} {spot}", pick(rng, &["hall", "yard"])),
        7 => format!("emit {}", pick(rng, &EVENTS)),
        8 | 9 => format!("walk {} {spot}", pick(rng, &["player", "sage_1", "rope"])),
        10 => "wait 0.2".into(),
        _ => format!("set $lit to {}", condition(rng, true, 1)),
    }
}

fn block(rng: &mut Rng, node: usize, depth: usize) -> String {
    let (mut text, indent) = (String::new(), "  ".repeat(depth));
    let words = |rng: &mut Rng, most| {
        String::from_iter(
            (0..rng.usize(1..most)).map(|_| pick(rng, &["so ", "{$a} ", "{$b} ", "abracadabra "])),
        )
    };
    for _ in 0..rng.usize(1..4) {
        let _ = match rng.u8(..if depth < 2 { 9 } else { 6 }) {
            0 | 1 => writeln!(text, "{indent}{}{}", pick(rng, &["", "Sage: "]), words(rng, 14)),
            2..5 => writeln!(text, "{indent}<<{}>>", command(rng, true)),
            5 if node + 1 < NODES => writeln!(text, "{indent}<<jump node{}>>", node + 1),
            5 => writeln!(text, "{indent}<<{}>>", pick(rng, &["stop", "stop", "stop", "end lost"])),
            6 => {
                let ([one, other], test) =
                    ([(); 2].map(|()| block(rng, node, depth + 1)), condition(rng, true, 2));
                writeln!(
                    text,
                    "{indent}<<if {test}>>\n{one}{indent}<<else>>\n{other}{indent}<<endif>>"
                )
            }
            _ => (0..rng.usize(1..5)).try_for_each(|_| {
                let test = sometimes(rng, 3, |rng| {
                    format!("<<{}if {}>>", pick(rng, &["", "once "]), condition(rng, true, 1))
                });
                let body = sometimes(rng, 2, |rng| block(rng, node, depth + 1));
                write!(text, "{indent}-> {}{test}\n{body}", words(rng, 4))
            }),
        };
    }
    text
}

fn story(seed: u64) -> Files {
    let (mut files, rng) = (random_game(seed), &mut Rng::with_seed(seed));
    edit(&mut files, "game.toml", |text| {
        format!(
            "save = true\n{}\n[counters]\na = {{ max = 4, show = 'art1' }}\nb = {{ start = 2 }}\n[endings.lost]\ntext = 'Lost.'\nwin = false",
            text.replace("reach = 1\n", "reach = 16\n")
        )
    });
    let commands = |rng: &mut Rng| {
        let talk = sometimes(rng, 4, |rng| format!("talk node{}", rng.usize(..NODES)));
        format!("{}; {talk}", command(rng, false))
    };
    edit(&mut files, "objects.csv", |text| {
        let mut table = String::new();
        for (number, row) in text.lines().filter(|row| !row.is_empty()).enumerate() {
            let mut cells = Vec::from_iter(row.split(',').map(String::from));
            let test = sometimes(rng, 3, |rng| condition(rng, false, 2));
            // A `do` on every tick would leave no time to play.
            let is_rare =
                cells[6] == "use" || cells[6].len() == "after 10".len() && cells[6] != "presence";
            if cells[6].is_empty() && !test.is_empty() {
                cells[7] = "state0".into();
            }
            let commands = if is_rare && rng.bool() { commands(rng) } else { String::new() };
            cells.extend(if number == 0 { ["if".into(), "do".into()] } else { [test, commands] });
            table += &(cells.join(",") + "\n");
        }
        format!(
            "{table}lamp,sold,art1,,,,,,,carrying lamp,\n,owned,art2,,,,after 300,sold,take,,lit = true
rope,coiled,art3,A rope.,,,,,take gravity,,\nsage,idle,art1,,,,after {},,,,talk node0\n",
            rng.u8(20..60)
        )
    });
    edit(&mut files, "rooms.toml", |text| {
        let text = text.replace("[yard]\n", "[yard]\ntext = 'A yard, with nothing much in it.'\n");
        let named =
            if rng.bool() { text.replace("[hall]\n", "[hall]\nname = 'The hall'\n") } else { text };
        let placed = [
            ("hall", "like = 'sage'"),
            ("yard", "like = 'sage'"),
            ("yard", "name = 'lamp'"),
            ("hall", "name = 'rope'"),
        ];
        placed.iter().fold(named, |all, (room, name)| {
            format!("{all}[[{room}.objects]]\n{name}\nat = [{}, 20]\n", rng.u8(..128))
        })
    });
    let nodes =
        (0..NODES).map(|node| format!("title: node{node}\n---\n{}===\n", block(rng, node, 0)));
    files.0.insert("talk/all.yarn".into(), String::from_iter(nodes).into());
    let mut script = "reading off\n".to_owned();
    for _ in 0..120 {
        let (way, deed) = (
            pick(rng, &WAYS),
            pick(rng, &["fire", "fire", "fire", "fire", "fire", "select", "start"]),
        );
        writeln!(script, "hold {way} {}\nhold {deed} 1", rng.u8(1..8)).unwrap();
    }
    files.0.insert("play".into(), script.into());
    files
}

/// A random ending stops the script early, which is no fault.
fn fault(built: &fixture::Built) -> Option<String> {
    built.try_lockstep().err().map(|it| it.message).filter(|it| !it.starts_with("the game has "))
}

#[test]
#[ignore = "slow"]
fn both_roms_the_interpreter_and_the_reference_agree_on_random_stories() {
    let faults = seeds(8).filter_map(|seed| Some((seed, fault(&build(&story(seed)))?)));
    assert_eq!(Vec::from_iter(faults), []);
}

#[test]
#[ignore = "slow"]
fn faults_put_into_the_story_are_caught() {
    for (file, right, wrong) in [
        ("lib/scripts.og", "{ total = operand }", "{}"),
        ("lib/story.og", "carried != CARRY && can_be_held()", "false"),
        ("lib/talk.og", "answer_at[answer]\n", "answer_at[0]\n"),
        ("lib/talk.og", "(speaker != 0) as u8", "0"),
    ] {
        let engine = fixture::faulty(file, right, wrong);
        let is_caught = |seed| fault(&try_build(&story(seed), &engine).0.unwrap()).is_some();
        assert!((0..24).any(is_caught), "`{wrong}` in {file}");
    }
}

//! Random small games under random controls, and faults put into the engine on purpose.

use std::fmt::Write;

use fastrand::Rng;
use romancer_formats::Files;

use crate::fixture::{self, build, try_build};
use crate::support::seeds;

const GRAPHICS: usize = 4;
pub const EVENTS: [&str; 3] = ["red", "green", "blue"];
pub const WAYS: [&str; 9] =
    ["up", "down", "left", "right", "up+left", "up+right", "down+left", "down+right", "left+right"];

fn sheet(rng: &mut Rng) -> String {
    let mut sheet = String::new();
    for number in 0..GRAPHICS {
        let (width, height) = if number == 0 {
            (rng.usize(1..=6), rng.usize(1..=64))
        } else {
            (rng.usize(1..=2), rng.usize(1..=20))
        };
        writeln!(sheet, "sprite art{number} {}x{height}", 8 * width).unwrap();
        let names: [&[&str]; 4] =
            [&["a"], &["a", "b", "c"], &["east", "west"], &["north", "step", "southeast"]];
        for name in if number == 0 { names[0] } else { rng.choice(names).unwrap() } {
            writeln!(sheet, "frame {name}").unwrap();
            for plane in ["", "mask", "shade"] {
                if plane.is_empty() || rng.bool() {
                    writeln!(sheet, "{plane}").unwrap();
                    (0..width * height)
                        .for_each(|_| write!(sheet, "${:02X} ", rng.u8(..) & rng.u8(..)).unwrap());
                    sheet.push('\n');
                }
            }
        }
    }
    sheet
}

pub fn sometimes(rng: &mut Rng, one_in: u8, make: impl FnOnce(&mut Rng) -> String) -> String {
    if rng.u8(..one_in) == 0 { make(rng) } else { String::new() }
}

fn table(rng: &mut Rng, objects: usize) -> String {
    let mut table = "object,state,graphic,text,movement,event,trigger,next,flags\n".to_owned();
    let text = |rng: &mut Rng| {
        sometimes(rng, 2, |rng| {
            (0..rng.usize(1..16)).map(|_| "abracadabra "[rng.usize(..11)..].to_owned()).collect()
        })
    };
    for object in 0..objects {
        let states = rng.usize(1..5);
        let exit = |rng: &mut Rng| {
            let clock = format!("after {}", rng.u8(1..50));
            let trigger = rng
                .choice([
                    EVENTS[0], EVENTS[1], EVENTS[2], "touch", "use", "presence", &clock, &clock,
                ])
                .unwrap();
            format!("{trigger},state{}", rng.usize(..states))
        };
        for state in 0..states {
            let graphic = if rng.u8(..5) == 0 {
                String::new()
            } else {
                format!("art{}", rng.usize(..GRAPHICS))
            };
            let mind =
                sometimes(rng, 3, |rng| rng.choice(["wander", "chase", "flee"]).unwrap().into());
            // The first three objects make sure that everything is emitted.
            let event = if state == 0 && object < 3 {
                EVENTS[object % 3].into()
            } else {
                sometimes(rng, 2, |rng| EVENTS[rng.usize(..3)].into())
            };
            let chances = [
                ("take", 2),
                ("push", 5),
                ("gravity", 3),
                ("solid", 5),
                ("roomwide", 5),
                ("worldwide", 5),
                ("win", 120),
            ];
            let flags: String = chances
                .iter()
                .map(|(flag, one_in)| sometimes(rng, *one_in, |_| format!("{flag} ")))
                .collect();
            let own = if rng.u8(..5) == 0 { ",".into() } else { exit(rng) };
            writeln!(
                table,
                "thing{object},state{state},{graphic},{},{mind},{event},{own},{flags}",
                text(rng)
            )
            .unwrap();
            while rng.u8(..3) == 0 {
                writeln!(table, ",or,,{},,,{},", text(rng), exit(rng)).unwrap();
            }
        }
    }
    table
}

fn place(rng: &mut Rng, sections: i32) -> String {
    let y = rng.i32(0..48);
    format!(
        "[{}, {y}, {}]",
        rng.i32(-y..=32 * sections + y),
        if rng.bool() { 0 } else { rng.u8(..80) }
    )
}

/// Two rooms, joined through each of their walls.
fn map(rng: &mut Rng, objects: usize) -> String {
    let sections = [rng.i32(4..7), rng.i32(4..=16)];
    let mut unplaced: Vec<_> = (0..objects).collect();
    rng.shuffle(&mut unplaced);
    let mut map = String::new();
    for (room, name) in ["hall", "yard"].into_iter().enumerate() {
        let colour =
            rng.choice(["blue", "red", "magenta", "green", "cyan", "yellow", "white"]).unwrap();
        writeln!(map, "[{name}]\nsections = {}\ncolour = '{colour}'", sections[room]).unwrap();
        for _ in 0..rng.u8(..3) {
            writeln!(
                map,
                "[[{name}.features]]\ngraphic = 'art{}'\nat = {}",
                rng.usize(1..GRAPHICS),
                place(rng, sections[room])
            )
            .unwrap();
        }
        for wall in if room == 0 { &["left", "right", "back", "front"][..] } else { &[] } {
            let [at, arrive] = sections.map(|sections| {
                if ["back", "front"].contains(wall) {
                    rng.i32(16..=32 * sections - 16)
                } else {
                    rng.i32(8..=40)
                }
            });
            writeln!(map, "[[hall.doors]]\nwall = '{wall}'\nto = 'yard'\nat = {at}\narrive = {arrive}\noneway = {}", rng.u8(..6) == 0).unwrap();
            map += &sometimes(rng, 4, |_| format!("object = 'thing{}'\n", unplaced.pop().unwrap()));
        }
        for object in unplaced.split_off(if room == 0 { unplaced.len() / 3 } else { 0 }) {
            writeln!(
                map,
                "[[{name}.objects]]\nname = 'thing{object}'\nat = {}",
                place(rng, sections[room].min(6))
            )
            .unwrap();
        }
    }
    map
}

pub fn random_game(seed: u64) -> Files {
    let rng = &mut Rng::with_seed(seed);
    let objects = rng.usize(5..12);
    let mut script = String::new();
    for _ in 0..25 {
        let way = rng.choice(WAYS).unwrap();
        let deed = rng.choice(["fire", "fire", "select", "start"]).unwrap();
        writeln!(script, "hold {way} {}\nhold {way}+{deed} 1", rng.u8(1..30)).unwrap();
    }
    fixture::files(&format!(
        "== game.toml\nformat = 1\ntitle = 'Seed {seed}'\nreach = {}\nplayer = {{ sprite = '{}', room = 'hall', at = {}, carry = {} }}
== gfx/art.hex\n{}\n== objects.csv\n{}\n== rooms.toml\n{}\n== play\n{script}",
        rng.choice([1, 16, 16, 40, 255]).unwrap(),
        rng.choice(["wizard", "wizard", "art1"]).unwrap(),
        place(rng, 4),
        rng.u8(1..=8),
        sheet(rng),
        table(rng, objects),
        map(rng, objects),
    ))
}

/// A random win ends the script early, which is no fault.
pub fn fault(built: &fixture::Built) -> Option<String> {
    built
        .try_lockstep()
        .err()
        .map(|error| error.message)
        .filter(|message| !message.starts_with("the game has been won"))
}

#[test]
#[ignore = "slow"]
fn both_roms_the_interpreter_and_the_reference_agree() {
    // It has a side door of an odd width, with no memory left for its shifted copies.
    let rare = 183;
    for seed in seeds(24).chain([rare]) {
        assert_eq!(fault(&build(&random_game(seed))), None, "seed {seed}");
    }
}

#[test]
#[ignore = "slow"]
fn faults_put_into_the_engine_are_caught() {
    for (file, right, wrong, symptom) in [
        ("asm/spectrum/blit.asm", "xor  d", "or   d", "the Spectrum's picture differs"),
        (
            "asm/spectrum/queue.asm",
            "widen b, nc",
            "ld (hl),b\n inc l",
            "the Spectrum's picture differs",
        ),
        ("asm/nes/oam.asm", "LINE_LIMIT  = 8", "LINE_LIMIT  = 9", "the NES's picture differs"),
        (
            "asm/nes/vblank.asm",
            "lda  half_camera,x",
            "lda  next_camera,x",
            "the NES's picture differs",
        ),
        ("lib/view.og", "me.slot > other.slot", "false", "picture differs"),
        ("lib/plot.og", "{ clock >= trigger }", "{ clock > trigger }", "the reference"),
        ("lib/plot.og", " && other != me", "", "the reference"),
        ("asm/nes/controls.asm", "db   FIRE, SELECT", "db   SELECT, FIRE", "on the NES"),
    ] {
        let engine = fixture::faulty(file, right, wrong);
        let caught =
            (0..24).find_map(|seed| fault(&try_build(&random_game(seed), &engine).0.unwrap()));
        assert!(
            caught.as_ref().is_some_and(|message| message.contains(symptom)),
            "`{wrong}` in {file} gave {caught:?}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn steering_either_arrives_or_gives_a_reason() {
    let reasons = [
        "has been won",
        "cannot",
        "is in `",
        "is shut",
        "blocks the way",
        "no door leads",
        "already carried",
        "hands are full",
    ];
    for seed in seeds(12) {
        let (rng, mut files) = (&mut Rng::with_seed(seed), random_game(seed));
        let mut script = format!("go {} {}\n", rng.i32(-60..220), rng.i32(-5..55));
        script += &format!(
            "{} thing{}\nenter yard\nenter hall\n",
            rng.choice(["go", "take", "use"]).unwrap(),
            rng.u8(..5)
        );
        files.0.insert("play".into(), script.into());
        let unexplained = fault(&build(&files))
            .filter(|fault| !reasons.iter().any(|reason| fault.contains(reason)));
        assert_eq!(unexplained, None, "seed {seed}");
    }
}

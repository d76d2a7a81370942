//! Games at and beyond the limits.

use std::fmt::Write;

use fastrand::Rng;
use romancer::source::Files;
use romancer::target::{Target, stock_files};

use crate::fixture::{self, build, try_build};

struct Size {
    rooms: usize,
    objects: usize,
    states: usize,
    graphics: usize,
    texts: usize,
}

const WORDS: &str = "the a of old cold stone door key lamp wizard opens creaks glows falls beneath beyond whispers silver \
    ancient broken raven mirror dust ember shadow winding stair bell tolls softly never again and with from";

/// A chain of rooms. Each object steps on `touch` or `use`, and the last one wins.
fn generated(Size { rooms, objects, states, graphics, texts }: Size) -> Files {
    let rng = &mut Rng::with_seed(1);
    let mut sheet = String::new();
    for number in 0..graphics {
        let (width, height) = if graphics > 100 {
            (8, 2)
        } else {
            (16, [16, 12, 16, 16, 24, 16, 16, 16][number % 8])
        };
        writeln!(sheet, "sprite art{number} {width}x{height}").unwrap();
        (0..width / 8 * height).for_each(|_| writeln!(sheet, "${:02X}", rng.u8(..)).unwrap());
    }
    let words: Vec<_> = WORDS.split_whitespace().collect();
    let mut table = "object,state,graphic,text,movement,event,trigger,flags\n".to_owned();
    let mut row = 0;
    for object in 0..objects {
        let count = states / objects + usize::from(object < states % objects);
        for state in 0..count {
            let length = if texts > 100 { 1 } else { 8 };
            let sentence: Vec<_> = (0..length).map(|_| *rng.choice(&words).unwrap()).collect();
            let text =
                if row < texts { format!("{row} {}.", sentence.join(" ")) } else { String::new() };
            let (trigger, last) = (["touch", "use"][state.min(1)], state + 1 == count);
            let flags = if last && object + 1 == objects {
                "win"
            } else {
                ["take", "solid", "gravity"][object % 3]
            };
            let mind = if object % 9 == 0 { "wander" } else { "" };
            let (graphic, event, trigger) =
                (row % graphics, object % 250, if last { "" } else { trigger });
            writeln!(table, "thing{object},state{state},art{graphic},{text},{mind},event{event},{trigger},{flags}").unwrap();
            row += 1;
        }
    }
    let (mut map, mut script) = (String::new(), String::new());
    for room in 0..rooms {
        let colour = ["blue", "red", "magenta", "green", "cyan", "yellow", "white"][room % 7];
        writeln!(map, "[room{room}]\nsections = {}\ncolour = '{colour}'", 4 + room % 13).unwrap();
        for object in (0..objects).filter(|object| (object + 1) * rooms / objects == room + 1) {
            writeln!(
                map,
                "[[room{room}.objects]]\nname = 'thing{object}'\nat = [{}, 20]",
                rng.u8(..128)
            )
            .unwrap();
        }
        if room + 1 < rooms {
            let way = if room % 20 == 19 {
                "'left'".into()
            } else {
                format!(
                    "'back'\nat = {}\narrive = {}",
                    16 + 8 * rng.u8(..12),
                    16 + 8 * rng.u8(..12)
                )
            };
            writeln!(map, "[[room{room}.doors]]\nto = 'room{}'\nwall = {way}", room + 1).unwrap();
            writeln!(script, "enter room{0}\nexpect room room{0}", room + 1).unwrap();
        }
    }
    let settings = "format = 1\ntitle = 'Large'\nplayer = { sprite = 'wizard', room = 'room0', at = [64, 40] }";
    let last = objects - 1;
    fixture::files(&format!(
        "== game.toml\n{settings}\n== gfx/art.hex\n{sheet}== objects.csv\n{table}== rooms.toml\n{map}== play\n{script}go thing{last}\nexpect won"
    ))
}

#[test]
fn a_game_of_250_rooms_fits_the_48k_and_is_won_on_both_machines() {
    let built =
        build(&generated(Size { rooms: 250, objects: 180, states: 400, graphics: 40, texts: 100 }));
    let game = &built.compiled.game;
    let states: usize = game.objects.iter().map(|object| object.states.len()).sum();
    assert_eq!(
        [game.rooms.len(), game.objects.len(), states, game.graphics.len(), game.texts.len()],
        [250, 180, 400, 41, 100]
    );
    let rig = built.lockstep();
    assert!(rig.world.won);
    for (rom, session) in built.roms.iter().zip(&rig.sessions) {
        println!(
            "{}: {:?} {:?} in {} ticks",
            rom.target,
            rom.memory[0].used(),
            session.timing,
            rig.ticks()
        );
        // With no memory to spare the Spectrum shifts every sprite as it draws it.
        let allowed = if rom.target == Target::Nes { 0 } else { rig.ticks() / 50 };
        assert!(session.timing.late_ticks <= allowed, "{}", rom.target);
    }
}

#[test]
fn each_limit_can_be_reached() {
    let small = || Size { rooms: 10, objects: 10, states: 20, graphics: 4, texts: 4 };
    for size in [
        Size { rooms: 255, objects: 255, states: 510, ..small() },
        Size { states: 1024, ..small() },
        Size { rooms: 127, objects: 127, states: 254, graphics: 254, ..small() },
        Size { states: 500, texts: 500, ..small() },
    ] {
        let mut files = generated(size);
        files.0.insert("play".into(), "use thing0\nuse thing0\nenter room1\nwait 30".into());
        assert_ne!(build(&files).lockstep().world.states[0], 0);
    }
}

#[test]
fn a_game_beyond_a_limit_is_refused_with_the_limit_named() {
    let small = || Size { rooms: 10, objects: 10, states: 20, graphics: 4, texts: 4 };
    for (size, message) in [
        (Size { rooms: 256, ..small() }, "the limit is 255 rooms, and there are 256"),
        (
            Size { rooms: 255, objects: 256, states: 512, ..small() },
            "the limit is 255 objects, and there are 256",
        ),
        (Size { states: 2049, ..small() }, "the limit is 2048 rows, and there are 2049"),
        (
            Size { states: 300, graphics: 255, ..small() },
            "the limit is 255 graphics, and there are 256",
        ),
        (
            Size { states: 1001, texts: 1001, ..small() },
            "the limit is 1000 texts, and there are 1001",
        ),
        (
            Size { rooms: 255, objects: 255, states: 2040, graphics: 100, texts: 100 },
            "too large for the Spectrum's memory",
        ),
        (
            Size { states: 1000, graphics: 100, ..small() },
            "sprite tiles of 8x16, and the limit is 128",
        ),
    ] {
        let (built, messages) = try_build(&generated(size), &stock_files);
        assert!(built.is_none() && messages.contains(message), "{message}:\n{messages}");
    }
}

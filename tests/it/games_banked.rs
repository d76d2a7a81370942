//! A game that outgrows the 48K and the NES's fixed banks.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use romancer::stock;
use romancer_emulator::Model;
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_play::{Rig, load_spectrum, play, power_on};
use romancer_rom::spectrum;

use crate::fixture::{self, Built, build, edit, try_build};
use crate::outside_emulators::{NESTOPIA, Replay, Setup};
use crate::support::{frames_of, seeds};

const ROOMS: usize = 53;
/// The hall has a door to each wing, so that one can be toured alone.
const WING: usize = 6;

/// Each room has a feature, two statues and a text of its own, all too random to pack.
fn gallery() -> Files {
    let rng = &mut Rng::with_seed(1);
    let wings = (0..ROOMS).step_by(WING).map(|room| {
        format!("{{ wall = 'back', at = {}, to = 'room{room}', arrive = 64 }}, ", 32 + 8 * room)
    });
    let mut map = format!("[hall]\nsections = 16\ndoors = [{}]\n", String::from_iter(wings));
    let mut sheet = String::new();
    let mut table = "object,state,graphic,text,trigger,flags\n".to_owned();
    for room in 0..ROOMS {
        for (name, width, height) in [("mural", 48, 54), ("left", 32, 40), ("right", 32, 40)] {
            let mut plane = || {
                (0..width / 8 * height).map(|_| format!("${:02X} ", rng.u8(..))).collect::<String>()
            };
            writeln!(sheet, "sprite {name}{room} {width}x{height}\n{}\nmask\n{}", plane(), plane())
                .unwrap();
        }
        let text: String =
            (0..239).map(|at| if at % 20 == 19 { ' ' } else { rng.alphanumeric() }).collect();
        writeln!(table, "left{room},unread,left{room},,presence,\n,read,left{room},{text},,\nright{room},still,right{room},,,").unwrap();
        writeln!(
            map,
            "[room{room}]\nsections = 4\nfeatures = [{{ graphic = 'mural{room}', at = [104, 0, 24] }}]
objects = [{{ name = 'left{room}', at = [16, 30] }}, {{ name = 'right{room}', at = [112, 30] }}]"
        )
        .unwrap();
        if (room + 1) % WING != 0 && room + 1 < ROOMS {
            writeln!(map, "doors = [{{ wall = 'back', to = 'room{}' }}]", room + 1).unwrap();
        }
    }
    let settings = "format = 1\ntitle = 'Gallery'\nplayer = { sprite = 'wizard', room = 'hall', at = [224, 8] }";
    fixture::files(&format!(
        "== game.toml\n{settings}\n== gfx/art.hex\n{sheet}== objects.csv\n{table}== rooms.toml\n{map}"
    ))
}

/// A frame in which each page of each text stands finished, with its room.
fn page_frames(built: &Built, target: Target, recording: &str, wing: &[usize]) -> Vec<usize> {
    let (mut machine, mut frames, mut rooms) =
        (power_on(&built.roms[target as usize]), Vec::new(), BTreeSet::new());
    let [pause, room] = ["pause", "room"].map(|name| built.address(target, name));
    let (mut is_wanted, mut before) = (false, machine.picture());
    for (number, buttons) in (1..).zip(frames_of(recording)) {
        machine.set_buttons(buttons);
        machine.run_frame();
        is_wanted |= number > 150 && machine.peek(pause) == 75;
        // A door blanks the room, and on the Spectrum it does so in front of the beam.
        let picture = machine.picture();
        let has_room = picture.pixels[..120 * 256].iter().any(|&pixel| pixel != picture.pixels[0]);
        let is_steady = std::mem::replace(&mut before, picture) == before || target == Target::Nes;
        if is_wanted && machine.peek(pause) <= 70 && has_room && is_steady {
            is_wanted = false;
            frames.push(number);
            rooms.insert(machine.peek(room));
        }
    }
    assert_eq!((frames.len(), rooms.len()), (3 * wing.len(), wing.len()));
    frames
}

#[test]
#[ignore = "slow"]
fn sixty_k_of_art_and_text_is_all_shown_on_a_128k_and_the_nes() {
    let built = build(&gallery());
    assert!(spectrum::is_128k(&built.roms[0]));
    let is_art_or_text = |name: &str| {
        name.starts_with("art_text")
            || name.strip_prefix("far_").is_some_and(|rest| rest.parse::<u16>().is_ok())
    };
    let sections =
        built.roms[0].program.sections.iter().filter(|section| is_art_or_text(&section.name));
    let bytes: usize = sections.map(|section| section.size).sum();
    println!(
        "{bytes} bytes of art and text: {:?} {:?}",
        built.roms[0].memory[1].used(),
        built.roms[1].memory[1].used()
    );
    assert!(bytes >= 60 * 1024);
    for (number, wing) in (0..).zip(Vec::from_iter(0..ROOMS).chunks(WING)) {
        let tour = wing.iter().map(|room| format!("enter room{room}\nwait 250\n"));
        let mut rig = Rig::start(&built.compiled, &built.roms).and_then(Rig::in_lockstep).unwrap();
        built.play(&mut rig, &(String::from_iter(tour) + "wait 120")).unwrap();
        for setup in [NESTOPIA, Setup("fuse", "tap", "")] {
            let target = setup.target();
            let session = &rig.sessions[target as usize];
            assert_eq!(session.timing.late_ticks, 0, "{:?}", rig.outcome.late_rooms);
            let recording = session.recording();
            let shots = page_frames(&built, target, &recording, wing);
            // Each wing takes many seconds outside, so only more seeds bring in those between.
            if number % (ROOMS / WING) != 0 && seeds(1).count() == 1 {
                continue;
            }
            // The hall is room 0.
            let end = [("won", 0), ("room", wing[wing.len() - 1] as u8 + 1)];
            let rom = &built.roms[target as usize];
            Replay { rom, recording: &recording, shots: &shots, end: &end }.check(setup);
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_game_can_ask_for_either_spectrum() {
    let mut files = fixture::spells();
    edit(&mut files, "game.toml", |settings| format!("spectrum = 128\n{settings}"));
    let built = build(&files);
    assert!(
        spectrum::is_128k(&built.roms[0]) && spectrum::cartridge(&built.roms[0], stock()).is_err()
    );
    let mut rig = built
        .rig_on(Target::Spectrum, Box::new(load_spectrum(&built.roms[0], Model::Plus3)))
        .in_lockstep()
        .unwrap();
    play(&mut rig, &built.steps).unwrap();
    assert!(rig.world.won);

    let mut files = gallery();
    edit(&mut files, "game.toml", |settings| format!("spectrum = 48\n{settings}"));
    assert!(try_build(&files, stock()).1.contains("too large for the Spectrum's memory"));
}

pub fn nearly_a_cartridge() -> Files {
    let (rng, mut table) = (&mut Rng::with_seed(1), String::new());
    for state in 0..38 {
        let words = (0..20).map(|_| String::from_iter((0..9).map(|_| rng.alphabetic())));
        let (name, text) = (if state == 0 { "sign" } else { "" }, Vec::from_iter(words).join(" "));
        _ = writeln!(table, "{name},s{state},ball,use,{text},");
    }
    fixture::files(&format!(
        "== objects.csv\nobject,state,graphic,trigger,text,flags\n{table},end,,,,win
== rooms.toml\n[hall]\nsections = 8\nobjects = [{{ name = 'sign', at = [0, 0] }}]"
    ))
}

#[test]
#[ignore = "slow"]
fn a_game_that_nearly_fits_a_cartridge_does_without_what_is_spare() {
    let Built { compiled, roms, mut sources, .. } = build(&nearly_a_cartridge());
    assert!(spectrum::cartridge(&roms[0], stock()).is_err());
    let fitted = spectrum::fit_cartridge(&compiled, &roms[0], stock(), &mut sources);
    assert_eq!(fitted.map(|(image, _)| image.len()), Ok(0x4000));
}

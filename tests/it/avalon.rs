//! Games of Avalon's size, on a 48K.

use romancer::stock;
use romancer_base::Sources;
use romancer_formats::{Files, script};
use romancer_hardware::Target;
use romancer_rom::Compiled;
use romancer_rom::spectrum::{self, Squeeze};

use crate::command_line::romancer;
use crate::fixture::{self, Built, edit};
use crate::kit::hall::Hall;
use crate::outside_emulators::{Replay, Setup};
use crate::realm::Realm;
use crate::support::{frames_of, seeds};

/// As the commands do, which lower `crowd` if they must.
fn build(files: &Files) -> Built {
    let mut sources = Sources::default();
    let mut compiled = fixture::compile(files, &mut sources);
    let link = |it: &Compiled, sources: &mut Sources| {
        Target::ALL.map(|target| it.link(target, stock(), sources)).into()
    };
    let roms: Vec<Result<_, _>> = compiled.link_or_make_do(
        link,
        |it| it.as_ref().err(),
        (stock(), &mut sources),
        &mut vec![],
    );
    let roms = roms.into_iter().map(|rom| rom.unwrap()).collect();
    let play = files.open("play", &mut sources);
    let steps = play.map(|file| script::parse(file, &sources, &compiled.game).unwrap());
    Built { compiled, roms, steps: steps.unwrap_or_default(), sources }
}

fn with_script(realm: Realm, script: String) -> Files {
    let mut files = realm.files();
    edit(&mut files, "play", |_| script.clone());
    files
}

#[test]
#[ignore = "slow"]
fn they_are_won_with_no_late_tick_and_most_pictures_shown() {
    // At the end of the second, several creatures have followed the player into one room.
    for seed in seeds(2) {
        let realm = Realm::avalon(seed);
        let built = build(&with_script(realm, realm.walkthrough()));
        let (rig, ram) = (built.lockstep(), &built.roms[0].memory[0]);
        let (timing, ticks) = (rig.sessions[0].timing, rig.ticks());
        println!("seed {seed}: {} bytes free, {ticks} ticks, {timing:?}", ram.size - ram.used());
        assert!(!spectrum::is_128k(&built.roms[0]));
        assert_eq!([timing.late_ticks, timing.late_set_ups], [0, 0], "seed {seed}");
        assert!(2 * timing.skipped_pictures <= ticks && timing.door_frames <= 20, "{timing:?}");
    }
}

#[test]
#[ignore = "each takes a minute"]
fn avalon_is_won_from_the_tape() {
    for seed in seeds(1) {
        let realm = Realm::avalon(seed);
        let built = build(&with_script(realm, realm.walkthrough()));
        let (rom, recording) = (&built.roms[0], &built.record(Target::Spectrum));
        let shots = &Vec::from_iter((100..frames_of(recording).len()).step_by(500));
        Replay { rom, recording, shots, end: &[("won", 1)] }.check(Setup("fuse", "tap", ""));
    }
}

/// Its creatures share rows, and the code that saves it is interpreted.
#[test]
#[ignore = "slow"]
fn the_most_squeezed_game_can_be_played_saved_and_loaded() {
    let script =
        "enter r1\nenter r2\ntake key0\nenter r3\ncast flame\nenter r4\nwait 60\ncast frost
save\nenter r3\ndrop key0\nload\nexpect room r4\nexpect state lock0 open\nwait 20";
    let realm = Realm { rooms: 120, locks: 15, creatures: 20, ..Realm::avalon(1) };
    let mut built = build(&with_script(realm, script.into()));
    let how = (Squeeze::MoreTokens, 250);
    built.roms[0] =
        spectrum::link_squeezed(&built.compiled, how, stock(), &mut built.sources).unwrap();
    for name in ["IS_LEAST", "FINDS_DOORWAYS", "HAS_REFLECTIONS"] {
        assert_eq!(built.address(Target::Spectrum, name), 1, "{name}");
    }
    let timing = built.lockstep().sessions[0].timing;
    assert_eq!([timing.late_ticks, timing.late_set_ups], [0, 0]);
}

#[test]
#[ignore = "slow"]
fn every_command_lowers_the_crowd_of_a_game_that_would_not_fit() {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Realm::avalon(0).files());
    let ram = &build(&files).roms[0].memory[0];
    fixture::add_ballast(&mut files, ram.size - ram.used() + 1400);
    fixture::save(&files, folder.path());
    let crowds = ["size . --target spectrum", "check ."].map(|command| {
        let (status, _, errors) = romancer(folder.path(), command);
        assert_eq!(status, 0, "{errors}");
        errors.split('`').find(|it| it.starts_with("crowd = ")).expect(&errors).to_owned()
    });
    assert_eq!(crowds[0], crowds[1]);

    // One that the author chose is kept.
    edit(&mut files, "game.toml", |text| format!("crowd = 23\n{text}"));
    fixture::save(&files, folder.path());
    assert!(romancer(folder.path(), "size . --target spectrum").2.contains("bytes over"));
}

#[test]
#[ignore = "slow"]
fn minds_are_interpreted_only_when_nothing_else_is_left() {
    let realm = Realm::avalon(0);
    let mut files = with_script(realm, realm.walkthrough());
    edit(&mut files, "game.toml", |text| format!("crowd = 15\n{text}"));
    let minds = |built: &Built| {
        let mut items = built.roms[0].memory[0].items.iter();
        items.find(|it| it.name == "all that can yield").unwrap().bytes
    };
    let roomy = build(&files);
    let ram = &roomy.roms[0].memory[0];
    fixture::add_ballast(&mut files, ram.size - ram.used() + 400);
    let tight = build(&files);
    assert!(minds(&tight) < minds(&roomy) * 9 / 10, "{} of {}", minds(&tight), minds(&roomy));
    tight.lockstep();
}

#[test]
#[ignore = "slow"]
fn choosing_and_taking_in_a_full_room_keep_time_though_they_are_interpreted() {
    let mut files = crate::lean::for_48k(Hall { has_magic: true, ..Hall::new(0, 1) }.files());
    let rows = String::from_iter((0..16).map(|it| format!("pebble{it},lying,cup,,,take,,\n")));
    let places =
        (0..16).map(|it| format!("{{ name = 'pebble{it}', at = [{}, 44] }}, ", 40 + 24 * it));
    let places = format!("objects = [{}", String::from_iter(places));
    edit(&mut files, "objects.csv", |table| format!("{}\n{rows}", table.trim_end()));
    edit(&mut files, "rooms.toml", |rooms| rooms.replacen("objects = [", &places, 1));
    let script = "take pebble0\n".to_owned() + &"hold select 1\nwait 1\n".repeat(8);
    edit(&mut files, "play", |_| script.clone());
    let mut built = build(&files);
    let how = (Squeeze::Tokens, usize::MAX);
    built.roms[0] =
        spectrum::link_squeezed(&built.compiled, how, stock(), &mut built.sources).unwrap();
    assert_eq!(built.address(Target::Spectrum, "HAS_TOKENS"), 1);
    assert_eq!(built.lockstep().sessions[0].timing.late_ticks, 0);
}

//! Furnished rooms, which must scroll at full speed, and must keep time when they cannot.

use std::collections::BTreeSet;

use fastrand::Rng;
use romancer::stock;
use romancer_base::Sources;
use romancer_emulator::Model;
use romancer_formats::Files;
use romancer_hardware::{Buttons, Target};
use romancer_play::{Rig, Session, Timing, load_spectrum, play};
use romancer_rom::spectrum::{self, Cure};
use romancer_stage::Art;

use crate::command_line::romancer;
use crate::fixture::{self, Built, build};
use crate::kit::costs::timing;
use crate::kit::hall::Hall;
use crate::lean::for_48k;
use crate::support::seeds;

/// Gives the ticks too. Every picture is checked against the reference's.
fn play_on(built: &Built, model: Model) -> (Timing, usize) {
    let rom = &built.roms[0];
    let session =
        Session::start(&built.compiled, rom, Box::new(load_spectrum(rom, model))).unwrap();
    let mut rig =
        Rig::with_sessions(&built.compiled, vec![session]).and_then(Rig::in_lockstep).unwrap();
    assert_eq!(play(&mut rig, &built.steps), Ok(()), "{model:?}");
    (rig.sessions[0].timing, rig.ticks())
}

fn models(built: &Built) -> &'static [Model] {
    &[Model::K48, Model::K128, Model::Plus3][usize::from(spectrum::is_128k(&built.roms[0]))..]
}

/// As many hunters as every model can show with no picture skipped.
const HUNTERS: usize = 4;

/// 200 such rooms are more than the NES's art ROM holds.
fn build_for_spectrum(files: &Files) -> Built {
    let mut sources = Sources::default();
    let compiled = fixture::compile(files, &mut sources);
    let roms = vec![compiled.link(Target::Spectrum, stock(), &mut sources).unwrap()];
    let built = Built { compiled, roms, steps: Vec::new(), sources };
    Built { steps: built.parse(str::from_utf8(&files.0["play"]).unwrap()), ..built }
}

fn skips_nothing(files: &Files, name: &str) {
    let built = build_for_spectrum(files);
    for &model in models(&built) {
        let (timing, _) = play_on(&built, model);
        assert_eq!([timing.late_ticks, timing.skipped_pictures], [0, 0], "{name}, {model:?}");
    }
}

fn scrolls_at_full_speed(hall: Hall) {
    skips_nothing(&hall.files(), &format!("{hall:?}"));
}

#[test]
#[ignore = "slow"]
fn a_hall_in_any_theme_scrolls_at_full_speed() {
    for (seed, theme) in (0..).zip(crate::themes::STOCK) {
        // The village leaves a 48K the least to spare.
        let mut files = Hall { has_magic: seed % 2 == 0, ..Hall::new(seed, HUNTERS) }.files();
        fixture::edit(&mut files, "game.toml", |text| format!("theme = '{theme}'\n{text}"));
        skips_nothing(&files, theme);
    }
}

#[test]
#[ignore = "slow"]
fn a_hall_scrolls_at_full_speed_among_200_others() {
    scrolls_at_full_speed(Hall { has_magic: true, rooms: 200, ..Hall::new(1, HUNTERS) });
}

#[test]
#[ignore = "slow"]
fn ten_halls_scroll_at_full_speed() {
    for seed in 0..10 {
        scrolls_at_full_speed(Hall { has_magic: seed % 2 == 0, ..Hall::new(seed, HUNTERS) });
    }
}

#[test]
#[ignore = "slow"]
fn halls_with_spells_and_saves_scroll_at_full_speed_on_a_48k() {
    for seed in seeds(3) {
        let built = build_for_spectrum(&for_48k(
            Hall { has_magic: true, ..Hall::new(seed, HUNTERS) }.files(),
        ));
        let (timing, ticks) = play_on(&built, Model::K48);
        println!("seed {seed}: {ticks} ticks, {timing:?}");
        assert_eq!([timing.late_ticks, timing.skipped_pictures], [0, 0], "seed {seed}");
    }
}

#[test]
#[ignore = "slow"]
fn so_do_those_in_any_theme_with_fewer_patches_if_need_be() {
    let mut thinned = 0;
    for (seed, theme) in seeds(5).zip(crate::themes::STOCK.into_iter().cycle()) {
        let mut files = for_48k(Hall { has_magic: true, ..Hall::new(seed, HUNTERS) }.files());
        fixture::edit(&mut files, "game.toml", |text| format!("theme = '{theme}'\n{text}"));
        let built = build_for_spectrum(&files);
        let (timing, _) = play_on(&built, Model::K48);
        assert_eq!([timing.late_ticks, timing.skipped_pictures], [0, 0], "{theme}, seed {seed}");
        assert!(spectrum::slow_rooms(&built.compiled, &built.roms[0]).is_empty(), "{theme}");
        thinned += usize::from(!built.roms[0].left_out.is_empty());
    }
    assert!(thinned > 0);
}

#[test]
#[ignore = "slow"]
fn patches_are_left_out_only_by_a_48k_that_is_short_of_memory_and_it_says_so() {
    let mut files = Hall { has_magic: true, ..Hall::new(3, HUNTERS) }.files();
    fixture::edit(&mut files, "game.toml", |text| format!("theme = 'village'\n{text}"));
    fixture::edit(&mut files, "play", |_| "enter room3\nhold left 90".into());
    assert!(build_for_spectrum(&files).roms[0].left_out.is_empty());

    let files = for_48k(files);
    let built = build(&files);
    let left_out = &built.roms[0].left_out;
    assert!(left_out.iter().all(|(_, piece)| matches!(piece.art, Art::Patch(..))));
    assert!(left_out.iter().any(|(room, _)| built.compiled.game.rooms[*room].name == "room3"));
    built.lockstep();
    let folder = tempfile::tempdir().unwrap();
    fixture::save(&files, folder.path());
    let (_, said, _) = romancer(folder.path(), "build . --target spectrum");
    assert!(said.contains("fewer of the theme's patches in `room1`"), "{said}");
}

/// Every picture is checked, as the player faces each way from each other way.
#[test]
#[ignore = "slow"]
fn a_player_whose_images_are_turned_round_looks_the_same() {
    let built = build_for_spectrum(&turning());
    assert!(built.address(Target::Spectrum, "TURNING_BYTES") > 500);
    let (timing, _) = play_on(&built, Model::K48);
    assert_eq!([timing.late_ticks, timing.late_set_ups], [0, 0]);
}

/// A hall that is so short of memory that all the player's mirror images have gone.
pub fn turning() -> Files {
    let mut files = for_48k(Hall { has_magic: true, ..Hall::new(0, HUNTERS) }.files());
    let ways = ["right", "left", "up+right", "up+left", "down+right", "down+left", "up"];
    let turns =
        ways.iter().flat_map(|one| ways.map(|other| format!("hold {one} 1\nhold {other} 1\n")));
    let script = String::from_iter(turns) + "enter room1\nenter hall\nwait 2";
    fixture::edit(&mut files, "play", |_| script.clone());
    let weighted = (0..20).map(|count| {
        let (mut files, ballast) =
            (files.clone(), format!(" section code, keep\n ds {},1", 100 * count));
        files.0.insert("asm/spectrum/ballast.asm".into(), ballast.into());
        files
    });
    let mut weighted = weighted.skip(3);
    weighted
        .find(|it| build_for_spectrum(it).address(Target::Spectrum, "TURNING_BYTES") > 500)
        .unwrap()
}

/// Things are taken, dropped and walked round, in view and beside it, while the camera moves and rests.
#[test]
#[ignore = "slow"]
fn things_that_scroll_with_the_scenery_can_still_be_handled() {
    for (seed, hunters) in [(0, 2), (1, 8)] {
        let mut files = Hall { has_magic: seed == 1, ..Hall::new(seed, hunters) }.files();
        let (rng, mut script) = (&mut Rng::with_seed(seed), String::new());
        let game = fixture::compile(&files, &mut Sources::default()).game;
        let things = game.objects.iter().filter(|it| it.is_ever_portable());
        for (number, thing) in things.enumerate() {
            let (name, x) = (&thing.name, thing.at.x);
            script += &format!("go {} 2\ngo {} 24\ntake {name}\n", x + 30, x - 20);
            script += &format!("hold {} 50\n", ["right", "left"][number % 2]);
            script += &format!("wait {}\ndrop {name}\n", rng.usize(1..9));
            if number == 1 {
                script += "enter room1\nenter hall\n";
            }
        }
        fixture::edit(&mut files, "play", |_| script + "go 48 12");
        let built = build_for_spectrum(&files);
        assert_eq!(built.address(Target::Spectrum, "HAS_FIXTURES"), 1);
        let (timing, _) = play_on(&built, *models(&built).last().unwrap());
        assert_eq!([timing.late_ticks, timing.late_set_ups], [0, 0], "{hunters} hunters");
    }
}

/// Plays the script, and leaves it every so often to wander. Gives the ticks, the pictures skipped and
/// the late ticks, of the script and then of the wandering.
fn wander_from_script(files: &Files) -> [[usize; 3]; 2] {
    const EVERY: usize = 400;
    let (built, rng) = (build_for_spectrum(files), &mut Rng::with_seed(1));
    let mut rig = Rig::start(&built.compiled, &built.roms).unwrap();
    let mut session = rig.sessions[0].duplicate();
    play(&mut rig, &built.steps).unwrap();
    let mut wandered = [0; 3];
    for controls in rig.controls.chunks_exact(EVERY) {
        let (mut wanderer, mut held) = (session.duplicate(), Buttons::NONE);
        for _ in 0..EVERY / 2 {
            if rng.usize(..15) == 0 {
                let across = [Buttons::LEFT, Buttons::RIGHT][rng.usize(..2)];
                let other = [Buttons::NONE, Buttons::UP, Buttons::DOWN, Buttons::FIRE];
                held = Buttons((across.0 * u8::from(rng.usize(..4) > 0)) | other[rng.usize(..4)].0);
            }
            if wanderer.variable("won") == Some(vec![0]) {
                wanderer.tick(held).unwrap();
                wandered[0] += 1;
            }
        }
        wandered[1] += wanderer.timing.skipped_pictures - session.timing.skipped_pictures;
        wandered[2] += wanderer.timing.late_ticks - session.timing.late_ticks;
        controls.iter().for_each(|&buttons| _ = session.tick(buttons).unwrap());
    }
    let timing = rig.sessions[0].timing;
    // Entering a region also lays it out.
    let most_frames = if built.address(Target::Spectrum, "HAS_REGIONS") == 1 { 35 } else { 20 };
    assert!(timing.door_frames <= most_frames && timing.late_set_ups == 0, "{timing:?}");
    [[rig.ticks(), timing.skipped_pictures, timing.late_ticks], wandered]
}

#[test]
#[ignore = "slow"]
fn random_play_of_each_example_is_never_late_and_tor_skips_under_one_picture_in_a_hundred() {
    let games = [
        ("mouse", fixture::mouse()),
        ("spells", fixture::spells()),
        ("ferry", fixture::ferry()),
        ("minds", fixture::minds()),
        ("wonders", fixture::wonders()),
        ("delve", fixture::delve()),
        ("tor", fixture::tor()),
    ];
    for (name, files) in games {
        for [ticks, skipped, late] in wander_from_script(&files) {
            println!("{name}: {skipped} of {ticks} skipped");
            assert!(late == 0 && (name != "tor" || 100 * skipped < ticks), "{name}: {late} late");
        }
    }
}

#[test]
#[ignore = "slow"]
fn eight_hunters_skip_pictures_and_the_game_keeps_time() {
    let plain = Hall::new(1, 8);
    let magic = Hall { has_magic: true, ..plain }.files();
    let games = [("48K", plain.files()), ("squeezed", for_48k(magic.clone())), ("128K", magic)];
    for (name, files) in games {
        let built = build(&files);
        let models = if name == "128K" { models(&built) } else { &[Model::K48] };
        for &model in models {
            let (timing, ticks) = play_on(&built, model);
            println!("{name}, {model:?}: {} of {ticks} skipped", timing.skipped_pictures);
            assert_eq!(timing.late_ticks, 0, "{name}, {model:?}");
            assert!((1..=ticks / 2).contains(&timing.skipped_pictures), "{name}: {timing:?}");
        }
        let nes = timing(&built, Target::Nes);
        assert_eq!([nes.late_ticks, nes.skipped_pictures], [0, 0]);
    }
}

#[test]
#[ignore = "slow"]
fn with_memory_for_only_two_views_a_hall_keeps_time() {
    let files = Hall::new(2, 3).files();
    let memory = &build_for_spectrum(&files).roms[0].memory[0];
    let fills = (memory.size - memory.used() - 1000) / 50;
    let filled =
        format!(" rept {fills}\n section cold_vars, keep\n ds 50\n endr\n routine end_picture");
    let engine = fixture::faulty("asm/spectrum/picture.asm", "routine end_picture", &filled);
    let built = fixture::try_build(&files, &engine).0.unwrap();
    assert_eq!(built.address(Target::Spectrum, "MOST_VIEWS"), 2);
    let (timing, ticks) = play_on(&built, Model::K48);
    assert!(timing.late_ticks == 0 && timing.skipped_pictures <= ticks / 2, "{timing:?}");

    // Wherever the camera stops and starts, the window is never more than a tick behind.
    let mut rig = Rig::start(&built.compiled, &built.roms[..1]).and_then(Rig::in_lockstep).unwrap();
    (0..30).for_each(|_| rig.tick(Buttons::RIGHT).unwrap());
    let mut stops = BTreeSet::new();
    for steps in 5..13 {
        for tick in 0..steps + 8 {
            rig.tick(if tick < steps { Buttons::RIGHT } else { Buttons::NONE }).unwrap();
            assert!(rig.sessions[0].picture_age() <= 1, "tick {tick} of {steps}");
        }
        stops.insert(rig.world.motion.camera % 4);
    }
    assert_eq!(stops.len(), 2);
}

#[test]
#[ignore = "slow"]
fn a_busy_recording_replays_on_every_model() {
    let built = build(&Hall::new(2, 8).files());
    let recordings = models(&built).iter().map(|&model| {
        let machine = Box::new(load_spectrum(&built.roms[0], model));
        let mut rig = built.rig_on(Target::Spectrum, machine);
        play(&mut rig, &built.steps).unwrap();
        let timing = rig.sessions[0].timing;
        assert!(timing.skipped_pictures > 0 && timing.late_ticks == 0, "{model:?}: {timing:?}");
        rig.sessions[0].recording()
    });
    let recordings: Vec<_> = recordings.collect();
    assert_eq!(recordings.len(), 3);
    recordings.iter().for_each(|it| assert_eq!(*it, recordings[0]));
}

#[test]
#[ignore = "slow"]
fn the_build_names_the_rooms_that_will_skip_pictures() {
    let slow_rooms = |hunters| {
        let built = build(&Hall { has_magic: true, ..Hall::new(1, hunters) }.files());
        spectrum::slow_rooms(&built.compiled, &built.roms[0])
    };
    assert!(slow_rooms(2).is_empty());
    let [hall] = &slow_rooms(6)[..] else { panic!("only the hall is busy") };
    assert!(hall.room.0 == 0 && hall.around.is_some() && matches!(hall.cure, Cure::Objects(_)));
}

#[test]
#[ignore = "slow"]
fn a_nes_room_borrows_tiles_that_its_sprites_do_not_need() {
    let mut files = Hall { has_magic: true, crossings: 1, ..Hall::new(1, 2) }.files();
    fixture::edit(&mut files, "play", |script| format!("{script}enter room4\nenter hall\nwait 2"));
    let built = build(&files);
    assert_eq!(built.address(Target::Nes, "BORROWS_TILES"), 1);
    built.lockstep();
}

#[test]
fn a_wide_player_is_counted_among_the_sprites_at_any_depth() {
    let said = fixture::messages(&fixture::files(&format!(
        "== game.toml\nformat = 1\ntitle = 'Barge'\nplayer = {{ sprite = 'barge', room = 'hall', at = [60, 44] }}
== gfx/barge.hex\nsprite barge 48x8\n{}
== objects.csv\nobject,state,graphic,trigger,flags\none,plain,box,use,\n,used,box,,win\ntwo,plain,box,,
== rooms.toml\n[hall]\nobjects = [{{ name = 'one', at = [130, 4] }}, {{ name = 'two', at = [160, 4] }}]",
        "FF ".repeat(6 * 8)
    )));
    assert!(said.contains("`hall` has 10 sprites on one line"), "{said}");
}

#[test]
#[ignore = "slow"]
fn a_door_in_the_front_wall_does_not_hide_the_player() {
    let lit_above_the_door = |door: &str| {
        let built = build(&fixture::files(&format!(
            "== objects.csv\nobject,state,graphic,trigger,flags\ndoor,shut,{door},use,solid\n,open,,,win
== rooms.toml\n[hall]\nsections = 4\ndoors = [{{ wall = 'front', at = 32, to = 'den', object = 'door' }}]
[den]\n== play\nhold down 40\nwait 1\nshot behind\nwait 1"
        )));
        let shots = built.lockstep().outcome.shots;
        let lines = 96..119;
        shots[0].2.pixels[256 * lines.start..256 * lines.end].to_vec()
    };
    let unhidden = lit_above_the_door("");
    assert!(unhidden == lit_above_the_door("gate_oak"));
}

#[test]
#[ignore = "slow"]
fn creatures_that_have_caught_the_player_stand_round() {
    for movement in ["chase", "hunter"] {
        let rows = (0..4).map(|it| format!("foe{it},angry,box,{movement},1\n"));
        let places =
            (0..4).map(|it| format!("{{ name = 'foe{it}', at = [{}, 24] }},", 90 + 8 * it));
        let built = build(&fixture::files(&format!(
            "== game.toml\nformat = 1\ntitle = 'Ring'
player = {{ sprite = 'wizard', room = 'hall', at = [40, 24], energy = 255 }}
== objects.csv\nobject,state,graphic,movement,harm\n{}
== creatures.csv\nkind,mind,temperament,sight\nhunter,fighter,fierce,255
== rooms.toml\n[hall]\nsections = 4\nobjects = [{}]\n== play\nwait 150",
            String::from_iter(rows),
            String::from_iter(places)
        )));
        let rig = built.lockstep();
        let places = Vec::from_iter(rig.world.motion.objects.iter().map(|it| it.at));
        for (number, one) in places.iter().enumerate() {
            let is_clear = |other: &romancer_game::Position| {
                (one.x - other.x).abs() >= 8 || (one.y - other.y).abs() >= 8
            };
            assert!(places[..number].iter().all(is_clear), "{movement}: {places:?}");
            assert!(movement != "chase" || (one.x - 40).abs() <= 16, "{places:?}");
        }
    }
}

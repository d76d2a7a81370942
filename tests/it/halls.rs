//! Furnished rooms, which must scroll at full speed, and must keep time when they cannot.

use romancer::stock;
use romancer_base::Sources;
use romancer_emulator::Model;
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_play::{Rig, Session, Timing, load_spectrum, play};
use romancer_rom::spectrum::{self, Cure};

use crate::fixture::{self, Built, build};
use crate::kit::costs::timing;
use crate::kit::hall::Hall;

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
const HUNTERS: usize = 3;

/// 200 such rooms are more than the NES's art ROM holds.
fn build_for_spectrum(files: &Files) -> Built {
    let mut sources = Sources::default();
    let compiled = fixture::compile(files, &mut sources);
    let roms = vec![compiled.link(Target::Spectrum, stock(), &mut sources).unwrap()];
    let built = Built { compiled, roms, steps: Vec::new(), sources };
    Built { steps: built.parse(str::from_utf8(&files.0["play"]).unwrap()), ..built }
}

fn scrolls_at_full_speed(hall: Hall) {
    let built = build_for_spectrum(&hall.files());
    for &model in models(&built) {
        let (timing, _) = play_on(&built, model);
        assert_eq!([timing.late_ticks, timing.skipped_pictures], [0, 0], "{hall:?}, {model:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_hall_scrolls_at_full_speed() {
    scrolls_at_full_speed(Hall::new(1, HUNTERS));
    scrolls_at_full_speed(Hall { has_magic: true, ..Hall::new(1, HUNTERS) });
}

#[test]
#[ignore = "slow"]
fn a_hall_in_any_theme_skips_under_one_picture_in_a_hundred() {
    for theme in crate::themes::STOCK {
        let mut files = Hall::new(1, HUNTERS).files();
        fixture::edit(&mut files, "game.toml", |text| format!("theme = '{theme}'\n{text}"));
        let built = build_for_spectrum(&files);
        for &model in models(&built) {
            let (timing, ticks) = play_on(&built, model);
            let is_smooth = timing.late_ticks == 0 && 100 * timing.skipped_pictures < ticks;
            assert!(is_smooth, "{theme}, {model:?}: {timing:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_hall_scrolls_at_full_speed_among_200_others() {
    scrolls_at_full_speed(Hall { has_magic: true, rooms: 200, ..Hall::new(1, HUNTERS) });
}

#[test]
#[ignore = "slow"]
fn ten_halls_with_four_hunters_keep_time() {
    for seed in 0..10 {
        let built =
            build_for_spectrum(&Hall { has_magic: seed % 2 == 0, ..Hall::new(seed, 4) }.files());
        for &model in models(&built) {
            let (timing, ticks) = play_on(&built, model);
            println!("seed {seed}, {model:?}: {} of {ticks} skipped", timing.skipped_pictures);
            assert_eq!(timing.late_ticks, 0, "seed {seed}, {model:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn eight_hunters_skip_pictures_and_the_game_keeps_time() {
    let built = build(&Hall { has_magic: true, ..Hall::new(1, 8) }.files());
    for &model in models(&built) {
        let (timing, ticks) = play_on(&built, model);
        assert_eq!(timing.late_ticks, 0, "{model:?}");
        assert!((1..=ticks / 2).contains(&timing.skipped_pictures), "{model:?}: {timing:?}");
    }
    let nes = timing(&built, Target::Nes);
    assert_eq!([nes.late_ticks, nes.skipped_pictures], [0, 0]);
}

#[test]
#[ignore = "slow"]
fn with_memory_for_only_two_views_a_hall_keeps_time() {
    let files = Hall::new(2, 4).files();
    let memory = &build_for_spectrum(&files).roms[0].memory[0];
    let fills = (memory.size - memory.used() - 3000) / 50;
    let filled =
        format!(" rept {fills}\n section cold_vars, keep\n ds 50\n endr\n routine end_picture");
    let engine = fixture::faulty("asm/spectrum/picture.asm", "routine end_picture", &filled);
    let built = fixture::try_build(&files, &engine).0.unwrap();
    assert_eq!(built.address(Target::Spectrum, "MOST_VIEWS"), 2);
    let (timing, ticks) = play_on(&built, Model::K48);
    assert!(timing.late_ticks == 0 && timing.skipped_pictures <= ticks / 2, "{timing:?}");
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

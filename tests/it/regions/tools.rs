//! The commands, on games that have regions.

use std::fs;

use romancer_base::Sources;
use romancer_game::Game;
use romancer_hardware::Target;
use romancer_play::Rig;
use serde_json::Value;

use super::{COIN, LOCK_AND_KEY, game, object, spread};
use crate::command_line::romancer;
use crate::fixture::{self, compile};

/// The cup is a thing, and so may lie behind a lock that nothing opens.
fn chancy() -> romancer_formats::Files {
    let rooms = "[hall]\ndoors = [{ wall = 'left', to = 'caves' }]
[caves]\nrooms = 12\nseed = 'any'\nfurnishings = 1\nthings = { cup = 1 }
locks = [{ door = 'wall', key = 'pebble' }]";
    game("seeds = 12", &["wall,sheer,gate,,,,solid\npebble,grey,ball,,,,\n"], rooms)
}

#[test]
#[ignore = "slow"]
fn the_build_leaves_out_the_seeds_that_cannot_be_won() {
    let (folder, files) = (tempfile::tempdir().unwrap(), chancy());
    fixture::save(&files, folder.path());
    let compiled = compile(&files, &mut Sources::default());
    let can_be_won = Vec::from_iter((0..12).map(|seed| {
        let game = compiled.game_with_seed(seed);
        spread(&game, game.player.room, |_| false)[game.objects[object(&game, "caves_cup_1")].room]
            .is_some()
    }));
    assert!(can_be_won.contains(&true) && can_be_won.contains(&false), "{can_be_won:?}");

    let (status, out, _) = romancer(folder.path(), "prove . --json");
    let verdicts = can_be_won.iter().map(|&wins| if wins { "safe" } else { "unwinnable" });
    let json: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &json["seeds"]), (0, &Value::from_iter(verdicts)));

    let (status, out, errors) = romancer(folder.path(), "build . --target nes --out out");
    assert!(
        status == 0 && out.contains("The build leaves out") && errors.contains("with seed"),
        "{out}{errors}"
    );
    let (mut sources, mut report) = (Sources::default(), Vec::new());
    let mut draft =
        romancer_formats::load(&files, None, romancer::stock(), &mut sources, &mut report);
    draft.game.regions.seeds.clone_from(&can_be_won);
    let vetted =
        romancer_rom::compile(draft, romancer::stock(), &mut sources, &mut report).unwrap();
    let roms = [vetted.link(Target::Nes, romancer::stock(), &mut sources).ok().unwrap()];
    let written = crate::command_line::contents(&folder.path().join("out"));
    let image = written.iter().find(|file| file.0.ends_with(".nes")).unwrap();
    assert!(image.1 == romancer_rom::nes::image(&roms[0]));
    for wanted in 0..12 {
        let compiled = vetted.with_seed(Some(wanted));
        let taken = Rig::start(&compiled, &roms).unwrap().variable("world").unwrap()[0];
        assert_eq!(Some(taken.into()), (wanted..).map(|it| it % 12).find(|&it| can_be_won[it]));
    }
}

/// The lamp is the only way to win, and it lights only in the region that it is told to.
#[test]
fn a_proof_knows_which_region_the_player_is_in() {
    for (region, verdict) in [("open", "safe"), ("walled", "unwinnable")] {
        let (folder, text) = (tempfile::tempdir().unwrap(), format!(
            "== objects.csv\nobject,state,graphic,if,flags\nlamp,dim,ball,in {region},take\n,lit,ball,,win
wall,sheer,gate,,solid\n== rooms.toml\n[hall]\nobjects = [{{ name = 'lamp', at = [60, 24] }}]
doors = [{{ wall = 'left', to = 'open' }}, {{ wall = 'back', to = 'walled', object = 'wall' }}]
[open]\nrooms = 6\n[walled]\nrooms = 6"
        ));
        fixture::save(&fixture::files(&text), folder.path());
        let (_, out, errors) = romancer(folder.path(), "prove . --json");
        assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["verdict"], verdict, "{errors}");
    }
}

#[test]
fn the_map_of_a_proof_keeps_each_region_in_its_own_shape() {
    let rooms = "[hall]\nobjects = [{ name = 'cup', at = [9, 9] }]
doors = [{ wall = 'left', to = 'west' }, { wall = 'back', to = 'north' }]
[west]\nrooms = 64\n[north]\nrooms = 64";
    let folder = tempfile::tempdir().unwrap();
    fixture::save(&game("", &[], rooms), folder.path());
    assert_eq!(romancer(folder.path(), "prove . --map map.svg").0, 0);
    let map = fs::read_to_string(folder.path().join("map.svg")).unwrap();
    let inner =
        Vec::from_iter(map.lines().filter(|it| it.starts_with("<path") && !it.contains("hall")));
    // Only a way that has to go round other rooms has a colour.
    assert!(inner.len() >= 126 && inner.iter().all(|it| !it.contains("stroke:")), "{map}");
}

/// Whatever the order of the tables.
fn describe(game: &Game) -> Vec<String> {
    let name = |room| &game.rooms[room as romancer_game::RoomId].name;
    let rooms = game.rooms.iter().map(|room| {
        let features = room.features.iter().map(|it| (&game.graphics[it.graphic].name, it.at));
        let label = room.label.as_ref().map(|it| &it.words);
        format!(
            "{} {} {:?} {label:?} {:?}",
            room.name,
            room.sections,
            room.colour,
            Vec::from_iter(features)
        )
    });
    let doors = game.doors.iter().map(|it| {
        let gate = it.object.map(|id| &game.objects[id].name);
        format!(
            "{} {} {:?} {gate:?}",
            name(it.from),
            name(it.to),
            (it.wall, it.at, it.arrive, it.oneway)
        )
    });
    let objects =
        game.objects.iter().map(|it| format!("{} {} {:?}", it.name, name(it.room), it.at));
    let mut lines = Vec::from_iter(rooms.chain(doors).chain(objects));
    lines.sort();
    lines
}

#[test]
#[ignore = "slow"]
fn a_region_is_written_out_as_the_rooms_that_it_would_have_had() {
    let rooms = "# Kept.\n[hall]\n[[hall.doors]]\nwall = 'left'\nto = 'shed'\n[[hall.doors]]\nwall = 'back'\nTo = 'Caves'
[shed]\n[shrine]\n[Caves]\nrooms = 20\nseed = 'any'\nname = 'The \"Caves\"'\ncolour = 'red'\ninside = ['shrine']
features = ['barrel', { graphic = 'torch', height = 30 }]\nthings = { coin = 4 }\nobjects = ['cup']
locks = [{ door = 'gate', key = 'key', count = 2 }]\ndoors = [{ wall = 'left', to = 'mines' }]
[mines]\nrooms = 6\nthings = { coin = 2 }";
    let (folder, mut files) =
        (tempfile::tempdir().unwrap(), game("", &[LOCK_AND_KEY, COIN], rooms));
    fixture::save(&files, folder.path());
    let before = describe(&compile(&files, &mut Sources::default()).with_seed(Some(8)).game);
    assert_eq!(romancer(folder.path(), "region . caves --seed 9 -o new.txt").0, 0);
    let written = fs::read_to_string(folder.path().join("new.txt")).unwrap();
    assert!(written.starts_with("# Kept.") && written.contains("[caves_20]"), "{written}");
    assert!(written.matches("barrel").count() > 10, "{written}");
    files.0.insert("rooms.toml".into(), written.into());
    assert_eq!(describe(&compile(&files, &mut Sources::default()).game), before);
    for (arguments, complaint) in [
        ("region . cave -o new.txt", "did you mean `caves`?"),
        ("region . caves --seed 257 -o new.txt", "--seed must be 1 to 256"),
        ("region . caves -o rooms.toml", "rooms.toml"),
    ] {
        let (status, _, errors) = romancer(folder.path(), arguments);
        assert!(status == 2 && errors.contains(complaint), "{arguments}: {errors}");
    }
}

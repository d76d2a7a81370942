//! Regions on the ROMs.

use std::cmp::Reverse;
use std::sync::LazyLock;

use romancer_formats::Files;
use romancer_hardware::{Buttons, Target};
use romancer_play::{Bookmark, Rig, Session, power_on};

use super::{COIN, Explorer, LOCK_AND_KEY, game, object, room};
use crate::fixture::{Built, build};
use crate::split::build_split;
use crate::support::seeds;

static REGIONS: LazyLock<Built> = LazyLock::new(|| build(&two_regions()));

fn two_regions() -> Files {
    let rooms = "[hall]\nsections = 4\ndoors = [{ wall = 'right', to = 'north' }]
[north]\nrooms = 12\nseed = 'any'\nsections = 4\nname = 'North'\ntext = 'Brr.'\nthings = { coin = 11 }
features = ['barrel', 'urns']\nfurnishings = 1\ndoors = [{ wall = 'back', to = 'south' }]
[south]\nrooms = 12\nsections = [4, 5]\ncolour = 'red'\nthings = { coin = 9 }\nobjects = ['cup']
furnishings = 1\nlocks = [{ door = 'gate', key = 'key' }]";
    game("save = true\nmap = true", &[LOCK_AND_KEY, COIN], rooms)
}

/// In the layout of the largest games, where each call into assembly costs most.
#[test]
#[ignore = "slow"]
fn what_the_player_changes_lasts_and_is_saved() {
    let mut built = build_split(&two_regions());
    built.compiled = built.compiled.with_seed(Some(18)).into_owned();
    let mut explorer = Explorer::in_lockstep(&built);
    let game = explorer.game();
    let coin_in = |name| {
        let coin = game.objects.iter().find(|it| it.room == room(game, name)).unwrap();
        coin.name.clone()
    };
    let (first, second) = (coin_in("north_12"), coin_in("north_11"));
    explorer.seek("go", &first);
    explorer.perform("map\nhold left 1\nhold down 1\nwait 5");
    explorer.seek("take", "south_key_1");
    assert_eq!(explorer.region(), "south");
    explorer.walk_to(room(game, "north_12"));
    explorer.perform(&format!("drop south_key_1\nexpect state {first} taken\nenter south_1\nsave"));
    explorer.seek("go", &second);
    explorer
        .perform(&format!("expect state {second} taken\nload\nexpect state {second} lying\nmap"));
    assert_eq!(explorer.whereabouts("south_key_1"), room(game, "north_12"));
    explorer.seek("take", "south_key_1");
    explorer.perform(&format!("expect state {first} taken"));
    explorer.seek("go", "cup");
    explorer.perform("expect state south_gate_1 open\nexpect won");
    assert!(explorer.rig.sessions.iter().all(|session| session.timing.late_set_ups == 0));
}

#[test]
fn a_new_game_takes_its_seed_from_the_moment_that_it_is_started() {
    let built = &*REGIONS;
    for rom in &built.roms {
        let worlds = [5, 6, 40].map(|wait| {
            let mut session = Session::at_title(&built.compiled, rom, power_on(rom)).unwrap();
            (0..wait).for_each(|_| assert!(!session.idle(Buttons::NONE, None).unwrap()));
            while !session.idle(Buttons::START, None).unwrap() {}
            session.variable("world").unwrap()[0]
        });
        assert_eq!([worlds[1] - worlds[0], worlds[2] - worlds[0]], [2, 70]);
        // As the studio has it.
        let mut session = Session::at_title(&built.compiled, rom, power_on(rom)).unwrap();
        let mut presses = [Buttons::NONE, Buttons::START].into_iter().cycle();
        while !session.idle(presses.next().unwrap(), Some(99)).unwrap() {}
        assert_eq!(session.variable("world").unwrap(), [99]);
    }
}

#[test]
#[ignore = "slow"]
fn the_studio_carries_a_game_on_in_the_middle_of_a_region() {
    let built = &*REGIONS;
    let mut explorer = Explorer::on_both_machines(built);
    explorer.seek("go", "north_coin_3");
    explorer.seek("take", "south_key_1");
    explorer.walk_to(room(explorer.game(), "north_12"));
    explorer.perform("drop south_key_1\nenter south_1");
    let (before, rom) = (&explorer.rig.world, &built.roms[0]);
    let mut session = Session::at_title(&built.compiled, rom, power_on(rom)).unwrap();
    let mark = Bookmark::of(explorer.game(), before);
    Bookmark::resume(Some(&mark), &mut session, &built.compiled, rom).unwrap();
    let (after, key) =
        (session.world(&built.compiled).unwrap(), object(explorer.game(), "south_key_1"));
    assert_eq!((after.motion.room, &after.states), (before.motion.room, &before.states));
    assert_eq!(after.motion.rooms, before.motion.rooms);
    assert_eq!(after.motion.objects[key].at, before.motion.objects[key].at);
}

/// The most rooms, locks, contents and doors that a recipe can have, and a traveller to need tables.
#[test]
#[ignore = "slow"]
fn the_largest_region_is_created_in_under_a_second() {
    let rooms = "[hall]\nsections = 4\ndoors = [{ wall = 'left', to = 'maze' }]\n[a]\n[b]\n[c]\n[d]\n[e]
[maze]\nrooms = 64\nseed = 'any'\nfurnishings = 1\nobjects = ['cup']\ninside = ['a', 'b', 'c', 'd', 'e']
locks = [{ door = 'gate', key = 'key', count = 5 }]\nthings = { coin = 57 }\ncreatures = { hound = 1, bat = 62 }";
    let creatures = "hound,awake,ball,tracker,,,\nbat,awake,ball,wander,,,\n";
    let built = build(&game("crowd = 4", &[LOCK_AND_KEY, COIN, creatures], rooms));
    let mut longest = [0; 2];
    let recipe = |seed| built.compiled.game_with_seed(seed).regions.recipes.raw[0].clone();
    let mut offered = Vec::from_iter((0..256).filter(|&seed| !recipe(seed).is_slow()));
    assert!(offered.len() > 192, "only {} seeds are quick enough", offered.len());
    offered.sort_by_cached_key(|&seed| Reverse(recipe(seed).frames));
    // The slowest, and then some of every speed.
    for seed in seeds(8).map(|turn| offered[turn as usize * 29 % offered.len()]) {
        let compiled = built.compiled.with_seed(Some(seed));
        let mut rig = Rig::start(&compiled, &built.roms).unwrap();
        built.play(&mut rig, "enter maze_1").unwrap();
        for (session, longest) in rig.sessions.iter().zip(&mut longest) {
            assert_eq!((session.timing.late_set_ups, session.timing.late_ticks), (0, 0), "{seed}");
            *longest = session.timing.door_frames.max(*longest);
        }
    }
    println!("{} seeds are offered, and take up to {longest:?} frames", offered.len());
    assert!(longest[0] < 50 && longest[1] < 60, "{longest:?}");
}

#[test]
#[ignore = "slow"]
fn a_game_pays_only_for_what_it_has() {
    let rooms = "[hall]\nobjects = [{ name = 'cup', at = [99, 9] }]";
    let [plain, mapped] =
        ["save = true", "map = true"].map(|settings| build(&game(settings, &[], rooms)));
    let has = |built: &Built, name| {
        Target::ALL.map(|target| built.roms[target as usize].program.address(name).is_some())
    };
    for name in ["allow_frame", "region", "lasting", "object_chamber", "world"] {
        assert_eq!([has(&plain, name), has(&mapped, name)], [[false; 2]; 2], "{name}");
        assert_eq!(has(&REGIONS, name), [true; 2], "{name}");
    }
    assert_eq!([has(&plain, "is_mapping"), has(&mapped, "is_mapping")], [[false; 2], [true; 2]]);
}

#[test]
#[ignore = "slow"]
fn a_map_of_written_rooms_fills_in_and_hides_secret_doors() {
    let rooms = "[hall]\nsections = 4\nobjects = [{ name = 'cup', at = [99, 40] }]
doors = [{ wall = 'left', to = 'den' }, { wall = 'back', to = 'attic', object = 'panel' }]
[den]\nsections = 4\ndoors = [{ wall = 'front', to = 'pit' }]\n[attic]\n[pit]";
    let files = game("map = true\nsave = true", &["panel,shut,,,,,solid\n"], rooms);
    let built = build(&files);
    let mut explorer = Explorer::in_lockstep(&built);
    // How many rooms are in the player's row, which is moved to be the last that is drawn.
    let row = |explorer: &mut Explorer<'_>, steps: &str| {
        explorer.perform(&format!("{steps}\nmap\nhold up 1\nwait 1\nhold up 1\nwait 5"));
        let glyphs = explorer.rig.variable("map_line").unwrap();
        let blank = glyphs[0];
        glyphs.into_iter().filter(|&glyph| glyph != blank).count()
    };
    assert_eq!(row(&mut explorer, "wait 1"), 1);
    assert_eq!(row(&mut explorer, "enter den\nsave"), 2);
    assert_eq!(row(&mut explorer, "enter pit"), 1);
    assert_eq!(row(&mut explorer, "load"), 2);
    let marks = romancer_stage::chart::of_sites(explorer.game());
    assert_eq!(Vec::from_iter(marks.iter().map(|mark| mark.walls)), [1, 2 | 8, 0, 4]);
}

/// Themes, darkness, a gate between regions, a tunnel nearby, and a 128K's banks.
#[test]
#[ignore = "slow"]
fn regions_go_with_the_rest_of_the_engine() {
    let rooms = "[hall]\nsections = 4\ndoors = [{ wall = 'left', to = 'porch', tunnel = { ticks = 25 } }]
[porch]\nsections = 4\ndoors = [{ wall = 'left', to = 'wood', object = 'stile' }]
[wood]\nrooms = 6\ntheme = 'forest'\nsections = [4, 6]\nfurnishings = 1\nobjects = ['lamp']
features = ['toadstools', { graphic = 'fern', depth = 30 }]\nthings = { rock = 2 }\ncreatures = { imp = 2 }
doors = [{ wall = 'front', to = 'pit', object = 'hatch' }]
[pit]\nrooms = 6\ntheme = 'cave'\ndark = true\nsections = 4\nfurnishings = 1\nobjects = ['cup']";
    let rows = "stile,shut,gate_oak,,,touch,solid\n,open,gate_open,,,,
hatch,shut,gate_bars,,,touch,solid\n,open,,,,,\nlamp,lit,glow_jar,,,,take light
rock,grey,pillar,,,,solid\nimp,awake,imp,fighter,,,\n";
    let built = build(&game("spectrum = 128\nsave = true\nmap = true", &[rows], rooms));
    let mut explorer = Explorer::in_lockstep(&built);
    explorer.seek("take", "lamp");
    explorer.walk_to(room(explorer.game(), "pit_1"));
    explorer.perform("save\nmap\nenter wood_6\nload");
    explorer.seek("go", "cup");
    explorer.perform("expect won");
    for session in &explorer.rig.sessions {
        assert_eq!((session.timing.late_ticks, session.timing.late_set_ups), (0, 0));
    }
}

//! Sight, searches, hiding and the rhythm of an idle guard.

use romancer_game::RoomId;

use super::{Scene, game};
use crate::fixture::{Built, build};

#[test]
#[ignore = "slow"]
fn a_creature_sees_only_ahead_and_not_through_solids() {
    for (way, pillar, without, sees) in [
        ("West", (200, 24), "", true),
        ("East", (200, 24), "", false),
        ("North", (200, 24), "", false),
        ("West", (80, 24), "", false),
        ("West", (80, 34), "", true),
        ("East", (80, 24), "sight", true),
    ] {
        let built = build(&game(
            (32, 24),
            &format!(
                "== creatures.csv\nkind,mind,without\neye,staring,{without}
== minds/m.og\nmind staring {{ face_for(Facing.{way}, 100) }}
== objects.csv\nobject,state,graphic,movement\nit,here,box,eye
== rooms.toml\n[hall]\nobjects = [{{ name = 'it', at = [130, 24] }}]
features = [{{ graphic = 'pillar', at = [{}, {}], solid = true }}]",
                pillar.0, pillar.1
            ),
        ));
        let mut scene = Scene::new(&built);
        scene.wait(30);
        assert_eq!(scene.field("it", "sees") == 1, sees, "{way} {pillar:?} {without}");
    }
}

/// The alarm is raised in the middle of a hall of pillars, by guards who can see only so far.
fn hall(searchers: usize, wizard: (i32, i32), sight: u8) -> Built {
    let (rows, places): (String, String) = (0..searchers)
        .map(|n| {
            (
                format!("g{n},here,box,searcher,1\n"),
                format!("{{ name = 'g{n}', at = [{}, 44] }},", 200 + 20 * n),
            )
        })
        .unzip();
    build(&game(wizard, &format!(
        "== creatures.csv\nkind,mind,sight\nsearcher,searching,{sight}
== minds/m.og
var is_raised: bool
var sightings: u8
mind searching {{
    when sees_wizard() {{ sightings = 1 }}
    if !is_raised {{ raise_alarm(place(224, 40)) }}
    is_raised = true
    search()
    loop {{ pause(99) }}
}}
== objects.csv\nobject,state,graphic,movement,harm\n{rows}
== rooms.toml\n[hall]\nsections = 14\nobjects = [{places}]
features = [{{ graphic = 'pillar', at = [120, 24], solid = true }}, {{ graphic = 'pillar', at = [330, 30], solid = true }}]"
    )))
}

fn time_to_search(scene: &mut Scene) -> usize {
    scene.until(20, |scene| scene.variable("is_alarm_raised") == [1]);
    scene.until(3000, |scene| scene.variable("is_alarm_raised") == [0])
}

#[test]
#[ignore = "slow"]
fn four_searchers_cover_a_room_in_at_most_half_the_time_of_one() {
    let [one, four] = [1, 4].map(|searchers| {
        let built = hall(searchers, (0, 0), 0);
        let mut scene = Scene::new(&built);
        let ticks = time_to_search(&mut scene);
        let nodes =
            romancer_rom::creatures::nodes::Layout::of(&built.compiled.game, RoomId(0)).nodes.len();
        assert!(nodes >= 6 && scene.variable("is_searched")[..nodes].iter().all(|node| *node == 1));
        ticks
    });
    println!("one takes {one} ticks, and four take {four}");
    assert!(2 * four <= one);
}

#[test]
#[ignore = "slow"]
fn each_searcher_is_sent_to_a_different_node() {
    let built = hall(4, (0, 0), 0);
    Scene::new(&built).until(1000, |scene| {
        let mut nodes =
            Vec::from_iter((0..4).map(|n| scene.field(&format!("g{n}"), "search_node")));
        nodes.retain(|node| *node != 255);
        nodes.sort_unstable();
        assert!(nodes.array_windows().all(|[a, b]| a != b), "{nodes:?}");
        scene.rig.ticks() > 20 && nodes.is_empty()
    });
}

#[test]
#[ignore = "slow"]
fn a_search_misses_a_wizard_behind_a_pillar_and_finds_one_anywhere_else() {
    for (wizard, is_found) in [
        ((120, 14), false),
        ((330, 20), false),
        ((60, 14), true),
        ((440, 2), true),
        ((120, 40), true),
    ] {
        let built = hall(4, wizard, 160);
        let mut scene = Scene::new(&built);
        scene.wait(20);
        scene.until(1000, |scene| {
            scene.variable("is_alarm_raised") == [0] || scene.variable("game__sightings") == [1]
        });
        assert_eq!(scene.variable("game__sightings") == [1], is_found, "{wizard:?}");
        assert!(is_found || scene.rig.world.progress.energy == 100);
    }
}

#[test]
#[ignore = "slow"]
fn a_search_goes_first_the_way_that_he_was_moving() {
    let first_way = |button: &str| {
        let built = build(&game(
            (256, 4),
            "== spells.csv\nspell,kind,ticks,flags\nveil,unseen,900,known
== minds/m.og\nmind watching {\nface_for(Facing.North, 48)\nsearch()\n}
== objects.csv\nobject,state,graphic,movement\nit,here,box,watching
== rooms.toml\n[hall]\nsections = 16\nobjects = [{ name = 'it', at = [256, 44] }]",
        ));
        let mut scene = Scene::new(&built);
        scene.play(&format!("hold {button} 18\nhold {button}+fire 1"));
        scene.until(400, |scene| (scene.at("it").0 - 256).abs() > 80);
        (scene.at("it").0 - 256).signum()
    };
    assert_eq!([first_way("left"), first_way("right")], [-1, 1]);
}

#[test]
#[ignore = "slow"]
fn an_idle_guard_looks_into_the_room_and_at_the_door_in_a_steady_rhythm() {
    let built = build(&game(
        (250, 24),
        "== creatures.csv\nkind,mind,sight\nsentry,guard,0
== objects.csv\nobject,state,graphic,movement\nit,here,box,sentry
== rooms.toml\n[hall]\nobjects = [{ name = 'it', at = [16, 12] }]
doors = [{ wall = 'back', at = 16, to = 'yard' }]\n[yard]",
    ));
    let mut scene = Scene::new(&built);
    let facings: Vec<_> = (0..600)
        .map(|_| {
            scene.wait(1);
            scene.facing("it")
        })
        .collect();
    let period = (100..150).find(|period| facings[100..400] == facings[100 + period..400 + period]);
    assert!(period.is_some(), "{facings:?}");
    let share = |way: u8| facings.iter().filter(|facing| **facing == way).count();
    let (north, east, west) = (share(0), share(2), share(6));
    assert!(east > 220 && north > 90 && west < 60, "{north} {east} {west}");
}

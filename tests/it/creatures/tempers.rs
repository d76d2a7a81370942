//! Tactics, temperaments, moods and fear.

use super::{Scene, game};
use crate::fixture::build;

const PEACEFUL: u16 = 0;
const BOLD: u16 = 1;
const STEADY: u16 = 2;
const WARY: u16 = 3;
const AFRAID: u16 = 4;
const PANIC: u16 = 5;

/// Rows and places for creatures named c0, c1 and so on, in a line down from the back wall.
fn crowd(count: usize, row: &str, x: i32) -> (String, String) {
    (0..count)
        .map(|n| {
            (
                format!("c{n},{row}\n"),
                format!("{{ name = 'c{n}', at = [{x}, {}] }},", 2 + 44 * n / count),
            )
        })
        .unzip()
}

#[test]
#[ignore = "slow"]
fn thousands_of_decisions_follow_the_chances_and_the_interval() {
    let chances = [30, 20, 15, 12, 10, 7, 0, 5, 1];
    let (rows, places) = crowd(12, "here,counted,gravity", 200);
    let built = build(&game((32, 24), &format!(
        "== temperaments.csv\ntemperament,interval,rush,advance,hold,dodge,retire,bolt,roam,stop,again
odd,4,{}\nslow,40,100
== creatures.csv\nkind,mind,temperament\ncounted,counting,odd\nsteadfast,timing,slow
== minds/count.og
var picks: [u16; 9]
var slow_picks: u16
mind counting {{
    let tactic = pick_tactic()
    picks[tactic as u8] += 1
    act(tactic, decision_interval())
}}
mind timing {{
    slow_picks += 1
    decide()
}}
== objects.csv\nobject,state,movement,flags\n{rows}plodder,here,steadfast,gravity
== rooms.toml\n[hall]\nobjects = [{places} {{ name = 'plodder', at = [0, 0] }}]",
        chances.map(|chance| chance.to_string()).join(",")
    )));
    let mut scene = Scene::new(&built);
    scene.wait(1600);
    let picks = scene.variable("game__picks");
    let total: u16 = picks.iter().sum();
    println!("{total} decisions: {picks:?}");
    // Each starts on its own tick.
    assert!((12 * 399..=12 * 400).contains(&total));
    assert_eq!(scene.variable("game__slow_picks"), [40]);
    for (&count, chance) in picks.iter().zip(chances) {
        let (share, chance) = (f64::from(count) / f64::from(total), f64::from(chance) / 100.0);
        let deviation = (chance * (1.0 - chance) / f64::from(total)).sqrt();
        assert!((share - chance).abs() <= 4.0 * deviation, "{picks:?}");
    }
}

#[test]
#[ignore = "slow"]
fn each_of_the_nine_tactics_does_what_it_says() {
    // From 100 pixels to his right, for 40 ticks.
    let moved = |tactics: &str| {
        let acts: String =
            tactics.split(' ').map(|name| format!("act(Tactic.{name}, 40)\n")).collect();
        let built = build(&game(
            (32, 24),
            &format!(
            "== creatures.csv\nkind,mind,speed,thrust,distance,without\nactor,acting,8,8,60,sight
== minds/act.og\nmind acting {{\npause(12)\n{acts}loop {{ pause(200) }}\n}}
== objects.csv\nobject,state,graphic,movement\nit,here,box,actor
== rooms.toml\n[hall]\nsections = 12\nobjects = [{{ name = 'it', at = [132, 24] }}]"
        ),
        ));
        let mut scene = Scene::new(&built);
        scene.wait(110);
        let (x, y) = scene.at("it");
        (x - 132, (y - 24).abs(), scene.facing("it"))
    };
    const WEST: u8 = 6;
    const EAST: u8 = 2;
    assert!(matches!(moved("Rush"), (-80..=-70, ..)));
    assert!(matches!(moved("Advance"), (-40, _, WEST)));
    assert_eq!(moved("Hold"), (-40, 14, WEST));
    assert_eq!(moved("Dodge"), (0, 16, WEST));
    assert_eq!(moved("Retire"), (40, 0, WEST));
    assert_eq!(moved("Bolt"), (80, 0, EAST));
    assert!(matches!(moved("Stop"), (0, 0, _)));
    assert_eq!(moved("Bolt Again"), (160, 0, EAST));
    let (once, twice) = (moved("Roam"), moved("Roam Roam"));
    assert!((once.0, once.1) != (0, 0) && (once.0, once.1) != (twice.0, twice.1));
}

#[test]
#[ignore = "slow"]
fn strength_morale_and_friendliness_choose_the_mood() {
    for (count, morale, friendliness, mood) in [
        (1, 50, "hostile", WARY),
        (2, 50, "hostile", STEADY),
        (3, 50, "hostile", BOLD),
        (1, 90, "hostile", BOLD),
        (3, 10, "hostile", WARY),
        (3, 50, "neutral", PEACEFUL),
        (1, 50, "friendly", PEACEFUL),
    ] {
        let (rows, places) = crowd(count, "here,box,kind,20", 140);
        let built = build(&game((32, 24), &format!(
            "== creatures.csv\nkind,mind,morale,friendliness\nkind,fighter,{morale},{friendliness}
== objects.csv\nobject,state,graphic,movement,strength\n{rows}== rooms.toml\n[hall]\nobjects = [{places}]"
        )));
        let mut scene = Scene::new(&built);
        scene.wait(30);
        assert_eq!(scene.field("c0", "mood"), mood, "{count} {friendliness} with {morale}");
    }
}

fn slaughterhouse(without: &str) -> crate::fixture::Built {
    let (rows, places) = crowd(4, "here,ball,,10", 60);
    build(&game(
        (20, 24),
        &format!(
        "== spells.csv\nspell,kind,event,flags\nflame,missile,,known\nthunder,room,boom,known high
== creatures.csv\nkind,mind,without\nwitness,fighter,{without}
== objects.csv\nobject,state,graphic,movement,strength\n{rows}witness,here,box,witness,
== rooms.toml\n[hall]\nsections = 12\nobjects = [{places} {{ name = 'witness', at = [300, 24] }}]"
    ),
    ))
}

#[test]
#[ignore = "slow"]
fn a_slaughter_brings_retreat_and_then_panic_and_then_calm() {
    let built = slaughterhouse("");
    let mut scene = Scene::new(&built);
    let moods = ["c0", "c1", "c2", "c3"].map(|victim| {
        scene.play(&format!("fight {victim} flame"));
        scene.field("witness", "mood")
    });
    assert!(moods[0] < AFRAID && moods.contains(&AFRAID) && moods[3] == PANIC, "{moods:?}");
    let gap = |scene: &Scene| (scene.at("witness").0 - scene.rig.world.motion.wizard.at.x).abs();
    scene.until(300, |scene| gap(scene) > 250);
    let panic = scene.until(600, |scene| scene.field("witness", "mood") == AFRAID);
    let calm = scene.until(600, |scene| scene.field("witness", "mood") < AFRAID);
    println!("{moods:?}; {panic} more ticks of panic, and then {calm} of retreat");
    scene.until(600, |scene| scene.variable("room_fear") == [0]);
}

#[test]
#[ignore = "slow"]
fn high_magic_frightens_any_kind_that_is_not_without_fear() {
    for (without, is_afraid) in [("", true), ("fear", false)] {
        let built = slaughterhouse(without);
        let mut scene = Scene::new(&built);
        scene.play("cast thunder\nwait 8");
        assert_eq!(scene.field("witness", "mood") >= AFRAID, is_afraid);
    }
}

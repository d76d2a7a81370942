//! Formations and missions.

use super::{Scene, game};
use crate::fixture::{Built, build};

const MEMBERS: [&str; 3] = ["chief", "second", "third"];
const HOMES: [(i32, i32); 3] = [(20, 24), (0, 10), (0, 38)];

/// Each member may have a trigger on which it dies.
fn squad(formation: &str, ends: [&str; 3]) -> Built {
    let rows: String = (MEMBERS.iter().zip(ends))
        .map(|(name, end)| format!("{name},here,box,trooper,{end},50\n,dead\n"))
        .collect();
    build(&game((100, 0), &format!(
        "== spells.csv\nspell,kind,flags\nflame,missile,known
== creatures.csv\nkind,mind,friendliness,sight\ntrooper,soldier,neutral,0
== objects.csv\nobject,state,graphic,movement,trigger,strength\n{rows}\
well,new,ball,,@visited\n,seen,ball\nshrine,new,ball,,@visited\n,seen,ball
== rooms.toml\n[hall]
objects = [{{ name = 'chief', at = [20, 24] }}, {{ name = 'second', at = [0, 10] }}, {{ name = 'third', at = [0, 38] }},
  {{ name = 'well', at = [240, 24] }}, {{ name = 'shrine', at = [60, 30] }}]
squads = [{{ members = {MEMBERS:?}, formation = '{formation}', jobs = ['well', 'shrine'], heal = [250, 44] }}]"
    )))
}

fn worker(scene: &Scene) -> Option<&'static str> {
    let slot = usize::from(scene.variable("squad_worker")[1]);
    MEMBERS.into_iter().find(|name| scene.slot(name) == slot)
}

#[test]
#[ignore = "slow"]
fn followers_hold_formation_and_face_the_leaders_way_on_arrival() {
    for (formation, stations) in [
        ("wedge", [(172, 14), (172, 34)]),
        ("line", [(192, 14), (192, 34)]),
        ("file", [(174, 24), (156, 24)]),
    ] {
        let built = squad(formation, [""; 3]);
        let mut scene = Scene::new(&built);
        scene.until(300, |scene| scene.at("chief").0 > 120);
        assert!(MEMBERS.iter().all(|name| scene.at(name).0 > 65), "{formation}");
        scene.until(300, |scene| scene.at("chief") == (192, 24));
        scene.wait(32);
        assert_eq!([scene.at("second"), scene.at("third")], stations, "{formation}");
        assert_eq!(MEMBERS.map(|name| scene.facing(name)), [2; 3], "{formation}");
    }
}

#[test]
#[ignore = "slow"]
fn one_does_the_job_while_the_next_leads_and_the_rest_stand_round_him() {
    let built = squad("wedge", [""; 3]);
    let mut scene = Scene::new(&built);
    scene.until(500, |scene| worker(scene) == Some("chief"));
    scene.wait(64);
    assert_eq!(usize::from(scene.variable("squad_leader")[1]), scene.slot("second"));
    let sides = ["second", "third"].map(|name| (scene.at(name).0 - scene.at("chief").0).signum());
    assert_eq!((sides, scene.state("well")), ([-1, 1], "new"));
    scene.until(50, |scene| scene.state("well") == "seen");
}

#[test]
#[ignore = "slow"]
fn a_squad_finishes_after_losing_its_leader_and_then_parks() {
    // On the march, and at work.
    for ends in [["after 100", "", ""], ["after 255", "after 200", ""]] {
        let built = squad("wedge", ends);
        let mut scene = Scene::new(&built);
        let ticks = scene.until(1200, |scene| scene.state("shrine") == "seen");
        println!("{ends:?}: {ticks} ticks");
        assert_eq!((scene.state("chief"), scene.state("well")), ("dead", "seen"));
        scene.until(400, |scene| scene.at("third") == HOMES[2]);
        scene.wait(200);
        assert_eq!(scene.at("third"), HOMES[2]);
    }
}

#[test]
#[ignore = "slow"]
fn a_job_passes_to_another_when_its_worker_is_slain() {
    let built = squad("file", [""; 3]);
    let mut scene = Scene::new(&built);
    scene.play("go 250 24\nfight chief flame");
    scene.until(1500, |scene| scene.state("shrine") == "seen");
    assert_eq!(scene.state("chief"), "dead");
}

#[test]
#[ignore = "slow"]
fn afterwards_the_wounded_go_off_to_heal() {
    let built = squad("wedge", [""; 3]);
    let mut scene = Scene::new(&built);
    scene.rig = scene.rig.in_lockstep().unwrap();
    scene.play("go 100 34\ncast flame third");
    let wounded = MEMBERS.into_iter().position(|name| scene.field(name, "wounds") == 10).unwrap();
    let name = MEMBERS[wounded];
    scene.until(1500, |scene| scene.at(name) == (250, 44));
    assert_eq!((scene.state("shrine"), scene.field(name, "wounds")), ("seen", 10));
    scene.until(600, |scene| MEMBERS.map(|name| scene.at(name)) == HOMES);
    assert_eq!(scene.field(name, "wounds"), 0);
}

#[test]
#[ignore = "slow"]
fn a_job_that_cannot_be_reached_is_tried_again_until_it_can() {
    let wall: String =
        (0..4).map(|n| format!("{{ name = 'bar{n}', at = [150, {}] }},", 4 + 13 * n)).collect();
    let bars: String = (0..4).map(|n| format!("bar{n},shut,box,,raised,solid\n,open\n")).collect();
    let built = build(&game((20, 0), &format!(
        "== creatures.csv\nkind,mind,friendliness,sight\ntrooper,soldier,neutral,0
== objects.csv\nobject,state,graphic,movement,trigger,flags,event\nchief,here,box,trooper
well,new,ball,,@visited\n,seen,ball\nlever,up,ball,,use\n,down,ball,,,roomwide,raised\n{bars}\
== rooms.toml\n[hall]\nobjects = [{{ name = 'chief', at = [60, 24] }}, {{ name = 'well', at = [240, 24] }},
  {{ name = 'lever', at = [0, 0] }}, {wall}]\nsquads = [{{ members = ['chief'], jobs = ['well'] }}]"
    )));
    let mut scene = Scene::new(&built);
    scene.wait(900);
    assert_eq!(scene.state("well"), "new");
    scene.play("use lever");
    scene.until(900, |scene| scene.state("well") == "seen");
}

//! Arrival, avoidance and the order queue.

use fastrand::Rng;

use super::{Scene, game};
use crate::fixture::{Built, build};
use crate::support::seeds;

#[test]
#[ignore = "slow"]
fn a_body_gathers_speed_and_stops_on_the_spot_with_no_overshoot() {
    for seed in seeds(3) {
        let rng = &mut Rng::with_seed(seed);
        let mut text = "== creatures.csv\nkind,mind,speed,thrust,without\n".to_owned();
        let (mut rows, mut places, mut minds, mut walks) =
            (String::new(), String::new(), String::new(), Vec::new());
        for n in 0..10 {
            let [from, to] = [(); 2].map(|()| rng.i32(0..48)).map(|y| (rng.i32(-y..=160 + y), y));
            let (speed, thrust) = (rng.i32(2..=12), rng.i32(1..=12));
            text += &format!("k{n},m{n},{speed},{thrust},avoidance\n");
            minds += &format!("mind m{n} {{ walk_to(place{to:?}) }}\n");
            rows += &format!("c{n},here,k{n},gravity\n");
            places += &format!("{{ name = 'c{n}', at = [{}, {}] }},", from.0, from.1);
            walks.push((format!("c{n}"), to, speed, thrust, vec![from]));
        }
        let built = build(&game(
            (32, 24),
            &format!(
                "{text}== minds/m.og\n{minds}== objects.csv\nobject,state,movement,flags\n{rows}== rooms.toml\n[hall]\nsections = 5\nobjects = [{places}]"
            ),
        ));
        let mut scene = Scene::new(&built);
        for _ in 0..600 {
            scene.wait(1);
            walks.iter_mut().for_each(|walk| walk.4.push(scene.at(&walk.0)));
        }
        for (name, goal, speed, thrust, trail) in walks {
            let gaps = |at: &(i32, i32)| ((goal.0 - at.0).abs(), (goal.1 - at.1).abs());
            for [before, after] in trail.array_windows() {
                let (was, is) = (gaps(before), gaps(after));
                assert!(
                    is.0 <= was.0 && is.1 <= was.1,
                    "seed {seed}: {name} went from {before:?} to {after:?}"
                );
                assert!((after.0 - before.0).abs() == was.0 - is.0, "seed {seed}: {name} overshot");
            }
            assert_eq!(trail[trail.len() - 50..], [goal; 50], "seed {seed}: {name}");
            let start = trail.iter().rposition(|at| *at == trail[0]).unwrap_or(0).min(500);
            let strides: Vec<_> =
                trail.windows(5).map(|turn| (turn[4].0 - turn[0].0).abs()).collect();
            assert!(strides.iter().all(|stride| *stride <= speed + 1), "seed {seed}: {name}");
            assert!(strides[start.saturating_sub(3)] <= thrust + 1, "seed {seed}: {name}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn creatures_find_their_way_through_random_pillars_without_touching_one() {
    for seed in seeds(6) {
        let rng = &mut Rng::with_seed(seed);
        // Each wall has one gap. The crate could be moved, and so is in no scan.
        let (mut features, mut solids) = (String::new(), Vec::new());
        for x in [70, 150] {
            let gap = rng.i32(4..44);
            for y in (gap + 13..55).step_by(14).chain((-7..=gap - 13).rev().step_by(14)) {
                solids.push((x, y.clamp(0, 47)));
                features += &format!(
                    "{{ graphic = 'box', at = [{x}, {}], solid = true }},",
                    y.clamp(0, 47)
                );
            }
        }
        let (loose, [from, to]) = ((220, rng.i32(0..48)), [(); 2].map(|()| rng.i32(0..48)));
        solids.push(loose);
        let built = build(&game((-20, 40), &format!(
            "== minds/m.og\nmind walker {{ walk_to(place(280, {to})); walk_to(place(10, {from})); loop {{ pause(99) }} }}
== objects.csv\nobject,state,graphic,movement,flags\nit,here,box,walker\ncrate,here,box,,solid push
== rooms.toml\n[hall]\nsections = 9\nfeatures = [{features}]
objects = [{{ name = 'it', at = [10, {from}] }}, {{ name = 'crate', at = [220, {}] }}]", loose.1
        )));

        let mut scene = Scene::new(&built);
        for goal in [(280, to), (10, from)] {
            let ticks = scene.until(500, |scene| {
                let (x, y) = scene.at("it");
                let is_inside =
                    |solid: &(i32, i32)| (solid.0 - x).abs() < 12 && (solid.1 - y).abs() < 6;
                assert!(!solids.iter().any(is_inside), "seed {seed}: at {x} {y}");
                (x, y) == goal
            });
            println!("seed {seed}: {ticks} ticks");
        }
    }
}

fn pair(first: &str, second: &str) -> Built {
    build(&game((0, 0), &format!(
        "== creatures.csv\nkind,mind,friendliness\nfirst,first,neutral\n== minds/m.og\nmind first {{\n{first}\nloop {{ next_turn() }}\n}}\nmind second {{\n{second}\nloop {{ next_turn() }}\n}}
== objects.csv\nobject,state,graphic,movement\nfirst,here,box,first\nsecond,here,box,second
== rooms.toml\n[hall]\nobjects = [{{ name = 'first', at = [60, 24] }}, {{ name = 'second', at = [200, 24] }}]"
    )))
}

#[test]
fn two_that_meet_head_on_steer_round_each_other() {
    let built = pair("walk_to(place(240, 24))", "walk_to(place(20, 24))");
    Scene::new(&built).until(200, |scene| {
        let (first, second) = (scene.at("first"), scene.at("second"));
        assert!(
            (first.0 - second.0).abs() >= 12 || (first.1 - second.1).abs() >= 7,
            "{first:?} {second:?}"
        );
        (first, second) == ((240, 24), (20, 24))
    });
}

#[test]
#[ignore = "slow"]
fn an_order_deletes_those_that_it_clashes_with_and_a_delayed_turn_waits() {
    let (north, east) = (0, 2);
    for (orders, midway, end) in [
        ("order_move(place(150, 24)); order_turn_after(Facing.North)", east, ((150, 24), north)),
        ("order_move(place(150, 24)); order_turn(Facing.North)", north, ((60, 24), north)),
        ("order_turn_after(Facing.North); order_move(place(150, 24))", east, ((150, 24), east)),
        ("order_move(place(0, 24)); order_guard(place(150, 24))", east, ((150, 24), east)),
        ("order_guard(place(150, 24)); order_turn(Facing.North)", east, ((150, 24), east)),
        ("order_guard(place(0, 24)); order_attack_place(place(150, 24))", east, ((0, 24), 6)),
        ("order_move(place(150, 24)); order_stop()", 4, ((60, 24), 4)),
    ] {
        let built = pair(orders, "");
        let mut scene = Scene::new(&built);
        scene.wait(30);
        assert_eq!(scene.facing("first"), midway, "{orders}");
        scene.wait(220);
        assert_eq!((scene.at("first"), scene.facing("first")), end, "{orders}");
    }
}

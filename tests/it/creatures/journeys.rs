//! The way from room to room, and those who take it.

use std::fmt::Write;

use fastrand::Rng;

use super::{Scene, game};
use crate::fixture::{self, build, try_build};
use crate::support::seeds;

struct Door {
    from: usize,
    to: usize,
    is_one_way: bool,
    /// Absent if it has no object.
    is_shut: Option<bool>,
}

fn room(number: usize) -> String {
    if number == 0 { "hall".into() } else { format!("r{number}") }
}

/// A tree with some more doors. Gives them in the game's order, with their objects and the map.
fn random_map(
    rng: &mut Rng,
    rooms: usize,
    has_gates: bool,
    hall: &str,
) -> (Vec<Door>, String, String) {
    let tree = (1..rooms).map(|to| (to - rng.usize(1..=to.min(4)), to)).collect::<Vec<_>>();
    let more = (0..rooms / 4).map(|_| (rng.usize(..rooms), rng.usize(..rooms))).collect::<Vec<_>>();
    let mut doors: Vec<_> = (tree.into_iter().chain(more).filter(|(from, to)| from != to))
        .map(|(from, to)| Door {
            from,
            to,
            is_one_way: rng.u8(..8) == 0,
            is_shut: (has_gates && rng.u8(..3) == 0).then(|| rng.bool()),
        })
        .collect();
    doors.sort_by_key(|door| door.from);
    let (mut rows, mut map, mut used) = (String::new(), String::new(), vec![[0; 2]; rooms]);
    for number in 0..rooms {
        writeln!(map, "[{}]\nsections = 8\n{}", room(number), if number == 0 { hall } else { "" })
            .unwrap();
        for (id, door) in doors.iter().enumerate().filter(|(_, door)| door.from == number) {
            let [at, arrive] = [(door.from, 0), (door.to, 1)].map(|(room, wall)| {
                used[room][wall] += 32;
                used[room][wall] - 16
            });
            writeln!(
                map,
                "[[{}.doors]]\nwall = 'back'\nto = '{}'\nat = {at}\narrive = {arrive}\noneway = {}",
                room(number),
                room(door.to),
                door.is_one_way
            )
            .unwrap();
            if let Some(is_shut) = door.is_shut {
                writeln!(map, "object = 'gate{id}'").unwrap();
                let [first, second] = if is_shut { ["solid", ""] } else { ["", "solid"] };
                writeln!(rows, "gate{id},first,,use,{first}\n,second,,,{second}").unwrap();
            }
        }
    }
    (doors, rows, map)
}

fn far_side(door: &Door, from: usize) -> Option<usize> {
    let is_open = door.is_shut != Some(true);
    (is_open && door.from == from)
        .then_some(door.to)
        .or((is_open && door.to == from && !door.is_one_way).then_some(door.from))
}

fn can_reach(doors: &[Door], from: usize, to: usize) -> bool {
    let (mut seen, mut at) = (vec![from], 0);
    while let Some(&here) = seen.get(at) {
        for next in doors.iter().filter_map(|door| far_side(door, here)) {
            seen.extend((!seen.contains(&next)).then_some(next));
        }
        at += 1;
    }
    seen.contains(&to)
}

#[test]
#[ignore = "slow"]
fn next_steps_reach_the_goal_for_every_pair_of_rooms_in_random_maps() {
    // The mind is let in on the engine's own answers.
    let engine =
        fixture::altered(|_, text| Some(text.replace("fn next_door(", "pub fn next_door(")));
    let (mut searches, mut pairs) = (0, 0);
    for seed in seeds(6) {
        let (rng, has_gates) = (&mut Rng::with_seed(seed), seed % 3 != 0);
        let rooms = if has_gates { 14 } else { 30 };
        let (doors, rows, map) =
            random_map(rng, rooms, has_gates, "objects = [{ name = 'it', at = [9, 9] }]");
        let files = game(
            (32, 24),
            &format!(
                "== minds/m.og
var steps: [u8; {rooms} * {rooms}]
var is_done: bool
mind asking {{
    pursue()
    for to in 0..{rooms} {{
        for from in 0..{rooms} {{
            while from != to && next_door(from, to) == 0xFFFF {{ yield }}
            if from != to {{ steps[to as u16 * {rooms} + from] = lo(next_door(from, to)) }}
            yield
        }}
    }}
    loop {{ is_done = true; yield }}
}}
== objects.csv\nobject,state,movement,trigger,flags\nit,here,asking,,gravity\n{rows}== rooms.toml\n{map}"
            ),
        );
        let (built, messages) = try_build(&files, &engine);
        let built = built.unwrap_or_else(|| panic!("{messages}"));
        let mut scene = Scene::new(&built);
        scene.until(5000, |scene| scene.variable("game__is_done") == [1]);
        searches += usize::from(scene.rig.variable("way_door").is_some());
        let steps = scene.variable("game__steps");
        for (from, to) in (0..rooms).flat_map(|from| (0..rooms).map(move |to| (from, to))) {
            let next = |&at: &usize| {
                far_side(&doors[usize::from(steps[to * rooms + at]).checked_sub(1)?], at)
            };
            let arrives =
                std::iter::successors(Some(from), next).take(rooms + 1).any(|at| at == to);
            assert_eq!(arrives, can_reach(&doors, from, to), "seed {seed}: from {from} to {to}");
            pairs += 1;
        }
    }
    println!("{pairs} pairs");
    assert!(searches >= 2);
}

#[test]
#[ignore = "slow"]
fn travellers_arrive_wherever_there_is_an_open_way() {
    // In this one a traveller waits for ever at a shut door, and must not hold up the others.
    let rare = 7;
    for seed in seeds(2).chain([rare]) {
        let rng = &mut Rng::with_seed(seed);
        let goals = [(); 4].map(|()| rng.usize(1..9));
        let places: String =
            (0..4).map(|n| format!("{{ name = 't{n}', at = [{}, 9] }},", 40 * n)).collect();
        let (doors, mut rows, map) = random_map(rng, 9, true, &format!("objects = [{places}]"));
        let mut minds = String::new();
        for (n, goal) in goals.iter().enumerate() {
            writeln!(minds, "mind m{n} {{ travel_to(Room.R{goal}) }}").unwrap();
            writeln!(rows, "t{n},here,m{n},,gravity").unwrap();
        }
        let built = build(&game(
            (32, 40),
            &format!(
                "== minds/m.og\n{minds}== objects.csv\nobject,state,movement,trigger,flags\n{rows}== rooms.toml\n{map}"
            ),
        ));
        let mut scene = Scene::new(&built);
        let is_as_it_should_be = |scene: &Scene, n: usize| {
            (scene.room(&format!("t{n}")) == room(goals[n])) == can_reach(&doors, 0, goals[n])
        };
        scene.wait(500);
        let ticks = scene.until(2500, |scene| (0..4).all(|n| is_as_it_should_be(scene, n)));
        println!("seed {seed}: {} ticks", 500 + ticks);
    }
}

const THREE_ROOMS: &str = "[yard]\nsections = 4\ndoors = [{ wall = 'back', to = 'field' }]
[field]\nsections = 4\ndoors = [{ wall = 'back', to = 'wood' }]\n[wood]\nsections = 4";

#[test]
#[ignore = "slow"]
fn a_journey_that_is_interrupted_still_arrives() {
    let built = build(&game(
        (120, 44),
        &format!(
            "== spells.csv\nspell,kind,event,flags\nthunder,room,boom,known high
== creatures.csv\nkind,mind,friendliness\ncourier,errand,neutral
== minds/m.og
var frights: u8
mind errand {{
    when is_afraid() {{
        frights += 1
        run_away()
    }}
    if this_room() == Room.HALL {{ walk_to(place(200, 10)) }}
    travel_to(Room.WOOD)
}}
== objects.csv\nobject,state,graphic,movement\nit,here,box,courier
== rooms.toml\n[hall]\nobjects = [{{ name = 'it', at = [20, 10] }}]
doors = [{{ wall = 'back', at = 16, to = 'yard' }}]\n{THREE_ROOMS}"
        ),
    ));
    let mut scene = Scene::new(&built);
    scene.until(100, |scene| scene.at("it").0 > 60);
    scene.play("cast thunder");
    scene.until(200, |scene| scene.at("it").0 < 20);
    // It takes up the very walk that it had left, and is frightened again on the next.
    scene.until(600, |scene| scene.at("it") == (200, 10));
    scene.until(100, |scene| scene.at("it").0 < 170);
    scene.play("cast thunder");
    scene.until(1500, |scene| scene.room("it") == "wood");
    assert_eq!(scene.variable("game__frights"), [2]);
}

#[test]
#[ignore = "slow"]
fn a_fighter_follows_through_one_door_and_a_tracker_through_several() {
    for (mind, without, furthest) in
        [("guard", "doors", "hall"), ("guard", "", "yard"), ("tracker", "", "wood")]
    {
        let built = build(&game(
            (64, 10),
            &format!(
                "== spells.csv\nspell,kind,ticks,flags\nveil,unseen,3000,known
== creatures.csv\nkind,mind,temperament,speed,without\nhunter,{mind},fierce,4,{without}
== objects.csv\nobject,state,graphic,movement\nit,here,box,hunter
== rooms.toml\n[hall]\nsections = 4\nobjects = [{{ name = 'it', at = [160, 40] }}]
doors = [{{ wall = 'back', to = 'yard' }}]\n{THREE_ROOMS}"
            ),
        ));
        let mut scene = Scene::new(&built);
        scene.play("wait 20\nenter yard");
        if mind == "tracker" {
            scene.play("enter field\nenter wood");
        }
        scene.until(600, |scene| scene.room("it") == furthest);
        scene.wait(100);
        assert_eq!(scene.room("it"), furthest);
        if furthest == "yard" {
            scene.play("cast veil");
            scene.until(1500, |scene| scene.room("it") == "hall");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_tracker_follows_footprints_until_they_fade() {
    for (delay, follows) in [(40, true), (250, false)] {
        let built = build(&game((20, 40), &format!(
            "== creatures.csv\nkind,mind,sight,speed\nhound,tracker,0,10
== objects.csv\nobject,state,graphic,movement,trigger\nit,asleep,box,,after {delay}\n,waking,box,,after 60\n,awake,box,hound
== rooms.toml\n[hall]\nobjects = [{{ name = 'it', at = [20, 44] }}]"
        )));
        let mut scene = Scene::new(&built);
        scene.play("hold up 40\nhold right 100");
        let mut furthest_back = 44;
        for _ in 0..300 {
            scene.wait(1);
            furthest_back =
                furthest_back.min(if scene.at("it").0 < 80 { scene.at("it").1 } else { 44 });
        }
        assert_eq!((scene.at("it").0 > 200, furthest_back < 8), (follows, follows));
    }
}

#[test]
#[ignore = "slow"]
fn a_patrol_goes_on_through_other_rooms_and_is_saved_with_the_game() {
    let mut files = game((128, 44), &format!(
        "== creatures.csv\nkind,mind,friendliness,speed\nwatch,counting,neutral,12
== minds/m.og\nmind counting {{\nremember(remembered() + 1)\npatrol()\n}}
== objects.csv\nobject,state,graphic,movement\nit,here,box,watch
== rooms.toml\n[hall]\nsections = 4\nobjects = [{{ name = 'it', at = [20, 10], path = [[100, 20], 'field', [10, 30]] }}]
doors = [{{ wall = 'back', to = 'yard' }}]\n{THREE_ROOMS}"
    ));
    fixture::edit(&mut files, "game.toml", |settings| format!("save = true\n{settings}"));
    let built = build(&files);
    let mut scene = Scene::new(&built);
    scene.rig = scene.rig.in_lockstep().unwrap();
    scene.until(300, |scene| scene.at("it") == (100, 20));
    scene.until(300, |scene| scene.room("it") == "yard");
    let kept =
        |scene: &Scene| ["journey", "stop_number", "memories"].map(|name| scene.variable(name)[0]);
    assert_eq!(kept(&scene), [3, 2, 3]);
    scene.play("save");
    scene.until(300, |scene| scene.room("it") == "field" && scene.at("it") == (10, 30));
    scene.until(600, |scene| scene.room("it") == "hall" && scene.at("it") == (20, 10));
    scene.play("load");
    assert!(kept(&scene) == [3, 2, 3] && scene.room("it") != "hall");
}

#[test]
#[ignore = "slow"]
fn nobody_travels_into_a_full_room() {
    let (rows, places): (String, String) = (0..24)
        .map(|n| {
            (format!("junk{n},here,,take\n"), format!("{{ name = 'junk{n}', at = [60, 40] }},"))
        })
        .unzip();
    let built = build(&game(
        (64, 10),
        &format!(
            "== minds/m.og\nmind going {{ travel_to(Room.YARD) }}
== objects.csv\nobject,state,movement,flags\n{rows}it,here,going,gravity
== rooms.toml\n[hall]\nsections = 4\nobjects = [{{ name = 'it', at = [20, 10] }}]
doors = [{{ wall = 'back', to = 'yard' }}]\n[yard]\nsections = 4\nobjects = [{places}]"
        ),
    ));
    let mut scene = Scene::new(&built);
    scene.rig = scene.rig.in_lockstep().unwrap();
    scene.play("wait 150\nenter yard\nwait 150");
    assert_eq!(scene.room("it"), "hall");
    scene.play("take junk0");
    scene.until(100, |scene| scene.room("it") == "yard");
}

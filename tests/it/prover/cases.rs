//! The games in `tests/proofs`, each of whose names begins with its verdict, and the large ones.

use romancer::stock;
use romancer_formats::Files;
use romancer_game::{EndingId, ObjectId, RoomId, StateId};
use romancer_play::Rig;
use romancer_prover::{Doubt, Limit, Prover, Verdict, map};

use super::{ample, load, replay};
use crate::fixture::{self, Built, build};
use crate::kit::adventure::{Trap, adventure};
use crate::kit::jam;
use crate::kit::maze::Maze;
use crate::support::{cases, name, root, seeds};

fn generated(files: [(&str, String); 4]) -> Files {
    Files(files.into_iter().map(|(name, text)| (name.into(), text.into())).collect())
}

fn large(rooms: usize, trap: Trap) -> Files {
    generated(adventure(rooms, trap, 1))
}

fn case(name: &str) -> Files {
    fixture::files(
        &std::fs::read_to_string(root().join(format!("tests/proofs/{name}.game"))).unwrap(),
    )
}

/// Plays whatever scripts its verdict calls for.
fn prove_and_play(built: &Built) -> (Verdict, String) {
    let prover = Prover::new(&built.compiled.game);
    let mut proof = prover.prove(ample());
    if [Verdict::Safe, Verdict::DeadEnd].contains(&proof.verdict) {
        let win = proof.play_win(|| Rig::start(&built.compiled, &built.roms), ample()).unwrap();
        assert!(replay(built, &win).world.won);
    }
    if let Some(dead_end) =
        proof.play_dead_end(|| Rig::start(&built.compiled, &built.roms), ample())
    {
        assert!(!replay(built, &dead_end).world.won);
    }
    (
        proof.verdict,
        proof
            .complaint()
            .map_or(proof.assumptions.join("\n"), |it| it.render(&built.sources, false)),
    )
}

#[test]
#[ignore = "slow"]
fn each_case_gets_its_verdict_its_message_and_scripts_that_play() {
    let mut messages = String::new();
    for path in cases("tests/proofs", "") {
        println!("{}", name(&path));
        let (verdict, message) = prove_and_play(&build(&case(name(&path))));
        assert!(name(&path).starts_with(verdict.name()), "{}: {verdict:?}\n{message}", name(&path));
        messages
            .extend((!message.is_empty()).then(|| format!("== {}\n{message}\n\n", name(&path))));
    }
    insta::with_settings!({ prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("messages", messages);
    });
}

#[test]
#[ignore = "slow"]
fn tor_is_safe() {
    let (game, _) = load(&fixture::tor());
    let prover = Prover::new(&game);
    let proof = prover.prove(ample().with_work(300_000));
    let veils = Vec::from_iter(proof.assumptions.iter().filter(|it| it.contains("`veil`")));
    assert_eq!(proof.verdict, Verdict::Safe);
    assert_eq!(veils, ["`veil` lasts long enough to get past `watcher` in `watch_door`"]);
}

#[test]
#[ignore = "slow"]
fn every_short_game_is_safe_and_its_walkthrough_wins() {
    for game in cases("roms", "").into_iter().filter(|game| name(game) != "tor") {
        let (verdict, message) = prove_and_play(&build(&Files::read(&game).unwrap()));
        assert_eq!(verdict, Verdict::Safe, "{}: {message}", game.display());
    }
}

#[test]
#[ignore = "slow"]
fn games_of_250_rooms_are_decided_with_and_without_a_trap() {
    for trap in Trap::ALL {
        let (game, _) = load(&large(250, trap));
        let locks = game.doors.iter().filter(|door| door.object.is_some()).count();
        assert_eq!((game.rooms.len(), game.objects.len(), locks), (250, 180, 60));
        let prover = Prover::new(&game);
        let proof = prover.prove(ample());
        let fatal = &proof.steps.last().unwrap().words;
        let (verdict, words) = match trap {
            Trap::None => (Verdict::Safe, "`crown` becomes `worn`"),
            Trap::OneWay => (Verdict::DeadEnd, "the door to `room248`"),
            Trap::Fragile | Trap::Decoy => (Verdict::DeadEnd, "`key0` becomes `spent`"),
        };
        assert!(
            proof.verdict == verdict && fatal.contains(words),
            "{trap:?}: {:?} {fatal}",
            proof.verdict
        );
    }
}

#[test]
#[ignore = "slow"]
fn parts_that_have_nothing_to_do_with_each_other_are_not_multiplied() {
    for (maze, has_trap) in Maze::ALL.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (game, _) = load(&generated(maze.files(has_trap, 1)));
        let verdict = Prover::new(&game).prove(ample().with_work(1_000_000)).verdict;
        assert_eq!(verdict, if has_trap { Verdict::DeadEnd } else { Verdict::Safe }, "{maze:?}");
    }
}

#[test]
#[ignore = "slow"]
fn puzzles_of_one_kind_are_not_multiplied() {
    for puzzle in jam::PUZZLES {
        let (game, _) = load(&fixture::files(&jam::game(&[puzzle; 5], false, 1)));
        let verdict = Prover::new(&game).prove(ample().with_work(100_000)).verdict;
        assert_eq!(verdict, Verdict::Safe, "{}", puzzle.name);
    }
}

#[test]
#[ignore = "slow"]
fn ordinary_games_of_ten_puzzles_are_decided_with_and_without_a_pit() {
    for seed in seeds(12) {
        let has_pit = seed % 4 == 3;
        let (game, _) = load(&fixture::files(&jam::game(&jam::mixed(10, seed), has_pit, seed)));
        let verdict = Prover::new(&game).prove(ample().with_work(1_000_000)).verdict;
        assert_eq!(verdict, if has_pit { Verdict::DeadEnd } else { Verdict::Safe }, "{seed}");
    }
}

#[test]
#[ignore = "slow"]
fn a_game_of_the_usual_puzzles_is_played_to_its_win_and_its_dead_end() {
    let is_chosen = |it: &jam::Puzzle| ["gongs", "flask", "pass"].contains(&it.name);
    let puzzles = Vec::from_iter(jam::PUZZLES.into_iter().filter(is_chosen));
    let built = build(&fixture::files(&jam::game(&puzzles, true, 1)));
    assert_eq!(prove_and_play(&built).0, Verdict::DeadEnd);
}

#[test]
#[ignore = "slow"]
fn tolls_that_need_not_be_paid_do_not_multiply_tor() {
    let mut files = fixture::second_tor();
    for room in ["gem_pocket", "hoard", "treasury"] {
        let door = format!("to = \"{room}\"");
        fixture::edit(&mut files, "rooms.toml", |text| {
            text.replace(&door, &format!("{door}, object = \"{room}_toll\""))
        });
        fixture::edit(&mut files, "objects.csv", |text| {
            format!(
                "{text}{room}_toll,shut,gate_oak,,,,use,,pennies >= 2,pennies -= 2,solid\n,open\n"
            )
        });
    }
    assert_eq!(
        Prover::new(&load(&files).0).prove(ample().with_work(200_000)).verdict,
        Verdict::Safe
    );
}

#[test]
#[ignore = "slow"]
fn a_door_of_tor_that_is_made_one_way_is_soon_blamed() {
    for (room, verdict) in [("well_foot", Verdict::DeadEnd), ("tool_store", Verdict::Unwinnable)] {
        let (mut files, door) = (fixture::second_tor(), format!("to = \"{room}\""));
        fixture::edit(&mut files, "rooms.toml", |text| {
            text.replacen(&door, &format!("{door}, oneway = true"), 1)
        });
        let (game, sources) = load(&files);
        let prover = Prover::new(&game);
        let proof = prover.prove(ample().with_work(200_000));
        let complaint = proof.complaint().unwrap().render(&sources, false);
        assert!(
            proof.verdict == verdict && complaint.contains(&format!("door to `{room}`")),
            "{complaint}"
        );
    }
}

#[test]
fn doors_that_swing_shut_are_not_multiplied() {
    let (mut table, mut map) = (String::new(), String::new());
    for n in 0..12 {
        table += &format!("door{n},shut,gate,touch,,solid\n,open,,after 100,shut\n");
        map +=
            &format!("doors = [{{ wall = 'right', to = 'r{n}', object = 'door{n}' }}]\n[r{n}]\n");
    }
    let (game, _) = load(&fixture::files(&format!(
        "== objects.csv\nobject,state,graphic,trigger,next,flags\n{table}cup,full,ball,use\n,drunk,ball,,,win
== rooms.toml\n[hall]\n{map}objects = [{{ name = 'cup', at = [90, 9] }}]"
    )));
    assert_eq!(Prover::new(&game).prove(ample().with_work(2_000)).verdict, Verdict::Safe);
}

#[test]
fn a_light_that_may_be_too_short_is_named() {
    let (game, _) = load(&fixture::files(
        "== spells.csv\nspell,kind,ticks,flags\nglow,light,1,known
== objects.csv\nobject,state,graphic,trigger,flags\ncup,full,ball,use\n,drunk,ball,,win
== rooms.toml\n[hall]\ndark = true\nobjects = [{ name = 'cup', at = [90, 9] }]",
    ));
    let assumptions = Prover::new(&game).prove(ample()).assumptions;
    assert_eq!(assumptions, ["the light of `glow` lasts long enough to find `cup` in `hall`"]);
}

#[test]
fn a_veil_is_named_only_for_what_the_win_has_to_pass_unseen() {
    let (game, _) = load(&fixture::files(
        "== spells.csv\nspell,kind,ticks,flags\nveil,unseen,150,known
== objects.csv\nobject,state,graphic,event,trigger,next,flags
eye,awake,gate,,presence,awake,solid\n,or,,,after 50,asleep\n,asleep
host,idle,ball,,presence,glad\n,or,,,use,glad\n,glad,ball,cheer,use,idle,worldwide
key,whole,ball,unlock,,,take\ngate,shut,gate,,unlock,,solid\n,open
cup,empty,ball,,cheer\n,full,ball,,use\n,drunk,ball,,,,win
== rooms.toml\n[hall]\ndoors = [{ wall = 'back', to = 'store', object = 'eye' }]
[store]\nobjects = [{ name = 'key', at = [90, 30] }, { name = 'host', at = [9, 30] }]
doors = [{ wall = 'back', to = 'vault', object = 'gate' }]
[vault]\nobjects = [{ name = 'cup', at = [90, 9] }]",
    ));
    let assumptions = Prover::new(&game).prove(ample()).assumptions;
    assert_eq!(assumptions, ["`veil` lasts long enough to get past `eye` in `hall`"]);
}

#[test]
fn a_clock_is_named_if_it_would_lose_the_game_and_a_fight_only_if_the_win_needs_it() {
    let (game, _) = load(&fixture::files(
        "== spells.csv\nspell,kind,power,flags\nbolt,missile,9,known
== objects.csv\nobject,state,graphic,event,trigger,next,flags,strength
bomb,lit,ball,,after 500\n,blown,ball,bang,,,worldwide dead_end
rat,alive,ball,,@slain,,,5\n,slain,,squeak,,,roomwide\nhatch,shut,gate,,squeak,,solid\n,open
cup,full,ball,,bang,broken\n,or,,,drop,drunk\n,broken\n,drunk,ball,,,,win
tap,shut,ball,,use\n,open,ball,drop,use,shut,roomwide
== rooms.toml\n[hall]\ndoors = [{ wall = 'back', to = 'store', object = 'hatch' }]
objects = [{ name = 'bomb', at = [9, 9] }, { name = 'rat', at = [64, 24] }, { name = 'cup', at = [90, 9] }, { name = 'tap', at = [120, 40] }]
[store]",
    ));
    let assumptions = Prover::new(&game).prove(ample()).assumptions;
    assert_eq!(assumptions, ["the clock of `bomb` in `hall` leaves time enough"]);
}

#[test]
fn an_ending_that_no_play_reaches_is_listed_and_the_chart_has_the_talk() {
    let mut files = case("safe_a_losing_ending_is_meant");
    let endings = |files: &Files| Prover::new(&load(files).0).unreachable(ample()).endings;
    assert_eq!(endings(&files), []);
    assert!(
        Prover::new(&load(&files).0).chart().contains("class=\"step\" data-name=\"give crown\"")
    );
    fixture::edit(&mut files, "talk/king.yarn", |text| {
        text.replace("king!", "king! <<if $gold >= 2>>")
    });
    assert_eq!(endings(&files), [EndingId(1)]);
}

#[test]
#[ignore = "slow"]
fn a_generated_game_of_25_rooms_is_played_to_its_win_and_its_dead_end() {
    assert_eq!(prove_and_play(&build(&large(25, Trap::Fragile))).0, Verdict::DeadEnd);
}

#[test]
fn a_proof_that_runs_out_of_something_says_which() {
    let (game, _) = load(&large(25, Trap::None));
    let prover = Prover::new(&game);
    let [no_time, no_memory] = [(0, usize::MAX), (1000, 2000)].map(|(seconds, bytes)| {
        romancer_prover::Budget::new(std::time::Duration::from_secs(seconds), bytes)
    });
    for (budget, limit) in [(no_time, Limit::Time), (no_memory, Limit::Memory)] {
        assert_eq!(prover.prove(budget).verdict, Verdict::Unknown(Doubt::Limit(limit)));
    }
}

#[test]
#[ignore = "slow"]
fn a_rom_that_does_not_follow_the_model_is_reported() {
    let deaf = fixture::faulty(
        "lib/wizard.og",
        "if offset == 0 { go_through(doorway) }",
        "if offset == 99 { go_through(doorway) }",
    );
    for (engine, is_faulty) in [(&deaf, true), (stock(), false)] {
        let built =
            fixture::try_build(&case("safe_a_one_way_door_with_a_way_back"), engine).0.unwrap();
        let prover = Prover::new(&built.compiled.game);
        let played = prover
            .prove(ample())
            .play_win(|| Rig::start(&built.compiled, &built.roms), ample())
            .unwrap();
        assert_eq!(
            played.fault.is_some_and(|fault| fault.contains("`enter pit` failed")),
            is_faulty
        );
    }
}

#[test]
fn what_no_play_reaches_is_listed() {
    let (game, _) = load(&fixture::files(
        "== objects.csv\nobject,state,graphic,text,trigger,next,flags
sign,new,,Never seen.,presence,read\n,or,,Too late.,touch,torn\n,read,,Seen.\n,torn,ball,Torn.
door,shut,gate,Shut.,,,solid\nghost,pale,ball,Boo.\ncup,full,ball,,use\n,drunk,ball,,,,win
== rooms.toml\n[hall]\nobjects = [{ name = 'sign', at = [200, 9] }, { name = 'cup', at = [90, 9] }]
doors = [{ wall = 'back', to = 'crypt', object = 'door' }]\n[crypt]\nobjects = [{ name = 'ghost', at = [9, 9] }]",
    ));
    let listed = Prover::new(&game).unreachable(ample());
    let texts: Vec<_> = listed.texts.iter().map(|&text| &*game.texts[text].words).collect();
    assert_eq!(
        (&listed.rooms[..], &listed.objects[..], &listed.states[..]),
        (&[RoomId(1)][..], &[ObjectId(2)][..], &[(ObjectId(0), StateId(2))][..])
    );
    assert_eq!(
        (texts, listed.is_complete),
        (vec!["Never seen.", "Torn.", "Too late.", "Boo."], true)
    );
}

/// Each box's left, top, right and bottom.
fn boxes(svg: &str) -> Vec<[f64; 4]> {
    let rects = svg.split("<rect x=").skip(1).map(|rect| {
        Vec::from_iter(
            rect.split('"').skip(1).step_by(2).take(4).map(|it| it.parse::<f64>().unwrap()),
        )
    });
    rects.map(|it| [it[0], it[1], it[0] + it[2], it[1] + it[3]]).collect()
}

#[test]
fn nothing_overlaps_in_the_chart_or_the_map_of_250_rooms_and_a_title_stays_text() {
    let mut files = large(250, Trap::None);
    fixture::edit(&mut files, "game.toml", |text| text.replace("Locks", "<Locks> & keys"));
    let (game, _) = load(&files);
    let prover = Prover::new(&game);
    for svg in [prover.chart(), map(&game, &prover.unreachable(ample()))] {
        let boxes = boxes(&svg);
        assert!(
            boxes.len() > 180 && svg.contains("&lt;Locks&gt; &amp; keys") && svg.contains("door59")
        );
        for (index, a) in boxes.iter().enumerate() {
            assert!(
                a[0] >= 0.0
                    && boxes[..index]
                        .iter()
                        .all(|b| a[0] >= b[2] || b[0] >= a[2] || a[1] >= b[3] || b[1] >= a[3]),
                "{a:?}"
            );
        }
    }
}

#[test]
fn the_chart_has_the_way_to_what_only_the_servant_can_reach() {
    let (game, _) = load(&case("safe_the_servant_fetches_from_behind_posts"));
    let chart = Prover::new(&game).chart();
    assert!(chart.contains("class=\"step\" data-name=\"door → open\""), "{chart}");
}

#[test]
#[ignore = "slow"]
fn the_map_names_each_room_as_the_studio_does_whatever_its_heading_adds() {
    for (files, note) in [(fixture::wonders(), " (landing)"), (fixture::spells(), " (dark)")] {
        let (game, _) = load(&files);
        let map = map(&game, &Prover::new(&game).unreachable(ample()));
        assert!(map.contains(note), "{note}");
        for room in &game.rooms {
            assert!(map.contains(&format!("data-name=\"{}\"", room.name)), "{}", room.name);
        }
    }
}

#[test]
fn the_chart_puts_a_door_between_its_rooms() {
    let chart = Prover::new(&load(&case("safe_a_door_that_swings_shut")).0).chart();
    assert!(chart.contains("between hall and store"), "{chart}");
}

/// With this seed, one puzzle would take over two million steps, and come to nothing.
#[test]
#[ignore = "slow"]
fn a_puzzle_that_is_too_dear_is_given_up() {
    let game = load(&generated(adventure(250, Trap::Fragile, 2))).0;
    assert_eq!(Prover::new(&game).prove(ample().with_work(600_000)).verdict, Verdict::DeadEnd);
}

/// In each, shops share their money, and a lamp has yet to be found.
#[test]
#[ignore = "slow"]
fn a_lamp_that_can_be_fetched_does_not_tie_twenty_puzzles_together() {
    for seed in [7, 12] {
        let (game, _) = load(&fixture::files(&jam::game(&jam::mixed(20, seed), false, seed)));
        assert_eq!(Prover::new(&game).prove(ample().with_work(200_000)).verdict, Verdict::Safe);
    }
}

#[test]
fn a_pause_lets_fire_be_pressed_on_two_ticks_running() {
    let mut files = case("unwinnable_fire_cannot_be_pressed_on_two_ticks_running");
    fixture::edit(&mut files, "game.toml", |text| format!("pause = true\n{text}"));
    assert_eq!(Prover::new(&load(&files).0).prove(ample()).verdict, Verdict::Unknown(Doubt::Win));
}

#[test]
#[ignore = "slow"]
fn the_seeds_of_the_delve_need_no_search() {
    let compiled = fixture::compile(&fixture::delve(), &mut Default::default());
    for seed in 0..16 {
        assert!(super::random::is_plainly_safe(&compiled.game_with_seed(seed)), "{seed}");
    }
}

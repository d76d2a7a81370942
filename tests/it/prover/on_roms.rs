//! Random games, against the ROMs themselves.

use fastrand::Rng;
use romancer_game::{Moment, ObjectId, Playthrough};
use romancer_hardware::Buttons;
use romancer_play::Rig;
use romancer_prover::{Exhaustive, Prover, Verdict};

use super::random::{MOST_SITUATIONS, puzzle};
use super::{ample, load, machinery, replay, stories};
use crate::fixture::{self, Built, build};
use crate::kit::wild;
use crate::support::seeds;

/// A proof assumes that races can be won, so here they can be.
fn unhurried_machinery(seed: u64) -> String {
    let clocks =
        [("after 90", "after 690"), ("after 150", "after 750"), ("after 200", "after 800")];
    clocks.iter().fold(machinery::game(seed), |text, (short, long)| text.replace(short, long))
}

fn check_scripts(games: u64, generate: fn(u64) -> String) {
    let (mut wins, mut dead_ends, mut detours) = (0, 0, 0);
    for seed in seeds(games) {
        let text = generate(seed);
        let (game, _) = load(&fixture::files(&text));
        let prover = Prover::new(&game);
        let mut proof = prover.prove(ample().with_work(500_000));
        if ![Verdict::Safe, Verdict::DeadEnd].contains(&proof.verdict) {
            continue;
        }
        let built = build(&fixture::files(&text));
        let win = proof.play_win(|| Rig::start(&built.compiled, &built.roms), ample()).unwrap();
        let dead_end = proof.play_dead_end(|| Rig::start(&built.compiled, &built.roms), ample());
        println!("{text}");
        assert!(replay(&built, &win).world.won);
        (wins, detours) = (wins + 1, detours + win.detours.len());
        if let Some(dead_end) = dead_end {
            let end = replay(&built, &dead_end).moment();
            let onward = Exhaustive::new(&game, Some(&end), 10 * MOST_SITUATIONS)
                .filter(|_| end.answers.is_empty());
            assert!(
                onward.is_none_or(|it| it.verdict() == Verdict::Unwinnable),
                "{}",
                dead_end.script
            );
            dead_ends += 1;
        }
    }
    println!("{wins} wins, with {detours} detours, and {dead_ends} dead ends");
    assert!(wins >= games / 4 && dead_ends >= 1 && detours as u64 <= wins / 4);
}

#[test]
#[ignore = "slow"]
fn the_scripts_for_random_puzzles_win_and_come_to_their_dead_ends_on_both_roms() {
    check_scripts(32, puzzle);
}

#[test]
#[ignore = "slow"]
fn the_scripts_for_random_machinery_and_stories_do_too() {
    check_scripts(16, unhurried_machinery);
    check_scripts(24, stories::game);
}

/// In each, something is pushed that hears a touch, or lies by the front wall or behind a solid.
#[test]
#[ignore = "slow"]
fn the_scripts_for_random_rows_push_as_the_roms_do() {
    const SEEDS: [u64; 6] = [10_001, 10_003, 10_028, 10_155, 10_211, 11_274];
    check_scripts(6, |index| wild::game(SEEDS[index as usize % SEEDS.len()]));
}

/// In these, two things have to meet within reach of a third, or a push changes as it is made.
#[test]
#[ignore = "slow"]
fn the_scripts_for_random_rows_allow_for_what_changes_on_every_tick() {
    const SEEDS: [u64; 8] = [10_000, 10_114, 10_140, 10_149, 10_306, 30_589, 30_649, 30_687];
    check_scripts(8, |index| wild::game(SEEDS[index as usize % SEEDS.len()]));
}

/// Plays at random on one machine, and shows `watch` each tick. It stops between conversations.
fn roam(built: &Built, seed: u64, ticks: usize, mut watch: impl FnMut(&Moment)) -> Rig<'_> {
    let (rng, rom) = (&mut Rng::with_seed(seed), &built.roms[seed as usize % 2..][..1]);
    let (mut rig, game) = (Rig::start(&built.compiled, rom).unwrap(), &built.compiled.game);
    let (mut held, mut target) = (Buttons::NONE, (0, 0));
    for tick in 0..ticks {
        let moment = rig.moment();
        if moment.outcome.is_some() {
            break;
        }
        // The player makes for something now and then, as aimless play finds little.
        if tick % 70 == 0 {
            let (room, doors) = (moment.player.room, game.doorways_of(moment.player.room));
            let things =
                game.objects.keys().filter(|&it: &ObjectId| moment.objects[it].room == room);
            let doors = doors.iter().map(|it| game.rooms[room].doorway(it.wall, it.along));
            let beyond = doors.map(|at| {
                (at.x + (at.x - 64).signum() * i32::from(at.y % 47 > 0), at.y + (at.y / 47) * 3 - 1)
            });
            target = rng
                .choice(Vec::from_iter(things.map(|it| moment.objects[it].spot).chain(beyond)))
                .unwrap_or(target);
        }
        let towards =
            |gap: i32, less, more| [less, Buttons::NONE, more][(gap.signum() + 1) as usize];
        let (x, y) = moment.player.spot;
        let aimed = towards(target.0 - x, Buttons::LEFT, Buttons::RIGHT)
            | towards(target.1 - y, Buttons::UP, Buttons::DOWN);
        let directions = Buttons::LEFT | Buttons::RIGHT | Buttons::UP | Buttons::DOWN;
        if rng.u8(..4) == 0 {
            held = if rng.u8(..5) == 0 { Buttons(rng.u8(..) & directions.0) } else { aimed };
        }
        let pressed = [Buttons::FIRE, Buttons::SELECT].get(rng.usize(..14)).copied();
        rig.tick(held | pressed.unwrap_or(Buttons::NONE)).unwrap();
        watch(&rig.moment());
    }
    rig
}

#[test]
#[ignore = "slow"]
fn random_controls_reach_no_plot_state_that_the_model_excludes() {
    let mut changes = 0;
    for seed in seeds(10) {
        let text = puzzle(seed);
        let built = build(&fixture::files(&text));
        let Some(whole) = Exhaustive::new(&built.compiled.game, None, MOST_SITUATIONS) else {
            continue;
        };
        let mut seen = Vec::new();
        roam(&built, seed, 1500, |moment| {
            let plot = (moment.player.room, moment.states.clone(), moment.hands.clone());
            if !seen.contains(&plot) {
                assert!(whole.allows(moment), "{moment:?}:\n{text}");
                seen.push(plot);
            }
        });
        changes += seen.len();
    }
    println!("{changes} plot states");
    assert!(changes > 2 * seeds(10).count());
}

#[test]
#[ignore = "slow"]
fn after_random_play_a_safe_game_can_still_be_won_and_an_unwinnable_one_has_not_been() {
    let (mut rescued, mut held_out) = (0, 0);
    for seed in seeds(60) {
        let text =
            [puzzle, super::generator::clutter, unhurried_machinery][seed as usize % 3](seed);
        let (game, _) = load(&fixture::files(&text));
        let prover = Prover::new(&game);
        let verdict = prover.prove(ample().with_work(500_000)).verdict;
        if ![Verdict::Safe, Verdict::Unwinnable].contains(&verdict) {
            continue;
        }
        let built = build(&fixture::files(&text));
        let moment = roam(&built, seed, 900, |_| {}).moment();
        if verdict == Verdict::Unwinnable {
            assert!(!moment.is_won, "{text}");
            held_out += 1;
        } else if !moment.is_won {
            let mut proof = prover.prove_after(&moment, ample());
            assert_eq!(proof.verdict, Verdict::Safe, "{moment:?}\n{text}");
            let win = proof.play_win(|| Ok(roam(&built, seed, 900, |_| {})), ample()).unwrap();
            assert!(
                win.played.is_some_and(|it| it.world.won),
                "{:?}\n{moment:?}\n{}{text}",
                win.fault,
                win.script
            );
            rescued += 1;
        }
    }
    println!("{rescued} won after random play, and {held_out} not won by it");
    assert!(rescued >= 8 && held_out >= 8);
}

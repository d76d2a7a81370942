//! Random games, against a plain search.

use std::collections::BTreeMap;

use romancer_game::Outcome;
use romancer_prover::{Doubt, Exhaustive, Prover, Verdict};

use super::generator::{self, Mix};
use super::{ample, load, machinery, spoilt, stories};
use crate::fixture;
use crate::kit::wild;
use crate::support::seeds;

/// Beyond this a plain search takes too long, and the game is passed over.
pub const MOST_SITUATIONS: usize = 30_000;

pub fn puzzle(seed: u64) -> String {
    let mix =
        Mix { has_spells: seed % 4 == 1, has_creatures: seed % 3 == 1, has_knacks: seed % 5 < 2 };
    generator::game(seed, mix)
}

fn check_what_is_unreachable(text: &str, game: &romancer_game::Game, whole: &Exhaustive<'_>) {
    let listed = Prover::new(game).unreachable(ample());
    let is_right = |is_listed: bool, is_reached: bool| {
        is_listed != is_reached || !(is_listed || listed.is_complete)
    };
    for (id, object) in game.objects.iter_enumerated().filter(|it| !listed.objects.contains(&it.0))
    {
        for state in object.states.keys().filter(|&it| object.states[it].name != "dead") {
            assert!(
                is_right(listed.states.contains(&(id, state)), whole.reaches(id, state)),
                "{id} {state}:\n{text}"
            );
        }
    }
    for ending in game.story.endings.keys() {
        let is_listed = listed.endings.contains(&ending);
        assert!(
            !is_listed || !whole.ends_with(Outcome::Ending(ending)),
            "ending {ending}:\n{text}"
        );
    }
}

/// It is shown with no search.
pub fn is_plainly_safe(game: &romancer_game::Game) -> bool {
    Prover::verdict(game, ample().with_work(0)) == Verdict::Safe
}

fn check_verdicts(games: u64, generate: fn(u64) -> String) {
    let (mut counts, mut wrong) = (BTreeMap::new(), Vec::new());
    for seed in seeds(games) {
        let text = generate(seed);
        let (game, sources) = load(&fixture::files(&text));
        let Some(whole) = Exhaustive::new(&game, None, MOST_SITUATIONS) else {
            *counts.entry("too large").or_insert(0) += 1;
            continue;
        };
        let prover = Prover::new(&game);
        let proof = prover.prove(ample());
        let verdict = match proof.verdict {
            // That is a doubt about the model, and no finding in it.
            Verdict::Unknown(Doubt::Obstacle(_)) => Verdict::Safe,
            verdict => verdict,
        };
        let complaint = proof.complaint().map(|it| it.render(&sources, false)).unwrap_or_default();
        if verdict != whole.verdict() {
            wrong.push(format!("{verdict:?}, and not {:?}:\n{text}{complaint}\n", whole.verdict()));
        }
        *counts.entry(verdict.name()).or_insert(0) += 1;
        assert!(verdict == Verdict::Safe || !is_plainly_safe(&game), "{text}");
        if seed % 5 == 0 {
            check_what_is_unreachable(&text, &game, &whole);
        }
    }
    println!("{counts:?}");
    assert!(wrong.is_empty(), "{}", wrong.concat());
    let total = seeds(games).count();
    assert!(["safe", "dead_end", "unwinnable"].iter().all(|verdict| counts[verdict] > total / 12));
    assert!(counts.get("too large").is_none_or(|&count| count < total / 8));
}

#[test]
#[ignore = "slow"]
fn the_verdict_on_random_puzzles_is_that_of_a_plain_search() {
    check_verdicts(200, puzzle);
}

#[test]
#[ignore = "slow"]
fn the_verdict_on_random_levers_gates_and_clocks_is_that_of_a_plain_search() {
    check_verdicts(100, machinery::game);
}

#[test]
#[ignore = "slow"]
fn the_verdict_on_random_counters_and_talk_is_that_of_a_plain_search() {
    check_verdicts(200, stories::game);
}

#[test]
#[ignore = "slow"]
fn the_verdict_on_the_usual_puzzles_with_slips_in_them_is_that_of_a_plain_search() {
    check_verdicts(60, |seed| spoilt::game(1 + usize::from(seed % 4 == 0), seed));
}

#[test]
#[ignore = "slow"]
fn games_with_random_rows_are_decided_and_as_a_plain_search_decides_them() {
    let (mut unknown, mut compared) = (Vec::new(), 0);
    for seed in seeds(100) {
        let text = wild::game(seed);
        let (game, _) = load(&fixture::files(&text));
        let verdict = Prover::new(&game).prove(ample().with_work(3_000_000)).verdict;
        assert!(verdict == Verdict::Safe || !is_plainly_safe(&game), "{text}");
        if let Verdict::Unknown(_) = verdict {
            unknown.push(seed);
        } else if let Some(whole) = Exhaustive::new(&game, None, MOST_SITUATIONS / 20) {
            assert_eq!(verdict, whole.verdict(), "{text}");
            compared += 1;
        }
    }
    println!("{compared} compared, and {unknown:?} unknown");
    assert!(compared > seeds(100).count() / 3 && unknown.len() <= seeds(100).count() / 40);
}

/// As a new column would be lowered: the rows say nothing of it, and only the plot has it.
#[test]
#[ignore = "slow"]
fn a_rule_that_only_the_plot_has_is_proved_as_if_it_had_been_written() {
    let mut changed = 0;
    for seed in seeds(40) {
        let (text, pull) = (stories::game(seed), "lever,up,ball,,use,,,,");
        let paying = text.replace(pull, "lever,up,ball,,use,,,gold -= 1,");
        let [mut game, written] = [&text, &paying].map(|it| load(&fixture::files(it)).0);
        let verdict = |game: &romancer_game::Game| Prover::new(game).prove(ample()).verdict;
        let before = verdict(&game);
        game.plot = written.plot.clone();
        assert_eq!(verdict(&game), verdict(&written), "{paying}");
        assert!(verdict(&game) == Verdict::Safe || !is_plainly_safe(&game), "{paying}");
        changed += usize::from(verdict(&game) != before);
    }
    assert!(changed > 0);
}

/// Each has too many places for its things for a search of them all.
#[test]
#[ignore = "slow"]
fn a_few_things_that_set_each_other_off_are_decided_wherever_they_are() {
    let safe = [254, 275, 577, 661, 799, 1156].map(|it| (it, Verdict::Safe));
    for (seed, verdict) in safe.into_iter().chain([(1706, Verdict::DeadEnd)]) {
        let (game, _) = load(&fixture::files(&wild::game(seed)));
        assert_eq!(Prover::new(&game).prove(ample().with_work(200_000)).verdict, verdict, "{seed}");
    }
}

#[test]
fn what_falls_as_it_is_taken_is_not_assured_of_getting_through_a_door() {
    let (game, _) = load(&fixture::files(&wild::game(168)));
    assert_eq!(Prover::verdict(&game, ample()), Verdict::Unwinnable);
}

//! The prover's time and memory.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use romancer_base::Sources;
use romancer_formats::Files;

use crate::kit::adventure::{Trap, adventure};
use crate::kit::maze::Maze;
use crate::kit::{jam, wild};
use crate::measure::{ROMANCER, Run, run, saved};
use crate::{fixture, planner, support};

const SEEDS: u64 = 5;
const ORDINARY_GAMES: u64 = 20;
/// The prover was not tuned on these seeds.
const RANDOM_GAMES: std::ops::Range<u64> = 20_000..22_000;
/// Of those, the first so many have their scripts played.
const PLAYED_GAMES: usize = 400;
const SECONDS: f64 = 2.0;

fn gathered(files: [(&str, String); 4]) -> Files {
    Files(files.into_iter().map(|(name, text)| (name.into(), text.into())).collect())
}

pub fn files(rooms: usize, trap: Trap, seed: u64) -> Files {
    gathered(adventure(rooms, trap, seed))
}

/// The CPU seconds of the processes that `work` runs, or where the system does not say, all that passed.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let spent = || {
        let status = std::fs::read_to_string("/proc/self/stat").ok()?;
        let hundredths = status.rsplit(')').next()?.split_whitespace().skip(13).take(2);
        hundredths.map(|it| it.parse::<f64>().ok()).sum::<Option<f64>>()
    };
    let (before, began, result) = (spent(), Instant::now(), work());
    (result, spent().zip(before).map_or(began.elapsed().as_secs_f64(), |it| (it.0 - it.1) / 100.0))
}

fn prove(game: &Path) -> Run {
    let (proof, seconds) = timed(|| run("prove", game));
    Run { seconds, ..proof }
}

fn random_games() {
    let proofs = Vec::from_iter(RANDOM_GAMES.map(|seed| {
        let game = saved("random", &fixture::files(&wild::game(seed)));
        let (proof, seconds) = timed(|| run("prove --seconds 4", &game));
        Run { seconds, ..proof }
    }));
    let count = proofs.len();
    let slow = proofs.iter().filter(|it| it.seconds > SECONDS).count();
    let doubtful = proofs
        .iter()
        .filter(|it| it.seconds <= SECONDS && it.last_line.starts_with("unknown"))
        .count();
    println!(
        "Of {count} games with random rows, {slow} took over {SECONDS} s, and {doubtful} more were `unknown`"
    );
}

fn walkthroughs() {
    let (mut played, mut failed) = (0, Vec::new());
    for seed in RANDOM_GAMES.take(PLAYED_GAMES) {
        let game = saved("random", &fixture::files(&wild::game(seed)));
        let script = game.join("way.play");
        let mut command = Command::new(ROMANCER);
        command.args(["prove", "--seconds", "4", "--walkthrough"]).args([&script, &game]);
        command.output().unwrap();
        let has_failed =
            ["way.failed", "way.dead_end.failed"].iter().any(|it| game.join(it).exists());
        played += usize::from(script.exists() || has_failed);
        failed.extend(has_failed.then_some(seed));
    }
    println!("Of {played} of them that can be won, `--walkthrough` failed to play {failed:?}");
}

/// Makes each two-way door of `roms/tor` one-way in turn.
fn one_way_doors() {
    let tor = fixture::tor();
    let map = std::str::from_utf8(&tor.0["rooms.toml"]).unwrap();
    let is_two_way = |&at: &usize| {
        let door = map[map[..at].rfind("{ wall").unwrap()..].split('}').next().unwrap();
        !door.contains("oneway")
    };
    let doors = map.match_indices(" to = \"").map(|it| it.0).filter(is_two_way);
    let mut proofs = Vec::from_iter(doors.map(|at| {
        let mut files = fixture::tor();
        fixture::edit(&mut files, "rooms.toml", |it| {
            format!("{} oneway = true,{}", &it[..at], &it[at..])
        });
        let game = saved("one_way", &files);
        let (proof, seconds) = timed(|| run("prove --seconds 6", &game));
        Run { seconds, ..proof }
    }));
    let count = proofs.len();
    proofs.retain(|it| !it.last_line.starts_with("unknown"));
    proofs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    println!(
        "With one of {count} doors of `roms/tor` made one-way, {} are decided: half in {:.2} s, and all in {:.2} s",
        proofs.len(),
        proofs[proofs.len() / 2].seconds,
        proofs[proofs.len() - 1].seconds
    );
}

fn ordinary_games() {
    println!("`romancer prove` on {ORDINARY_GAMES} games of the usual puzzles");
    println!("puzzles  median  slowest  over {SECONDS} s");
    for count in [5, 10, 20] {
        let time = |seed| {
            let puzzles = jam::mixed(count, seed);
            let game = jam::game(&puzzles, false, seed);
            let proof = prove(&saved("ordinary", &fixture::files(&game)));
            let is_right = ["safe", "unknown"].iter().any(|it| proof.last_line.starts_with(it));
            let names = Vec::from_iter(puzzles.iter().map(|it| it.name));
            assert!(is_right, "seed {seed}, with {names:?}: {}", proof.last_line);
            proof.seconds
        };
        let mut times = Vec::from_iter((0..ORDINARY_GAMES).map(time));
        times.sort_by(f64::total_cmp);
        let slow = times.iter().filter(|&&it| it > SECONDS).count();
        println!(
            "{count:7}  {:6.2}  {:7.2}  {slow:8}",
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}

fn beside_a_planner() {
    println!("`romancer prove`, and a planner that only finds a win (set ROMANCER_PLANNER)");
    println!("game           verdict   seconds     MB  planner");
    for (maze, has_trap) in Maze::ALL.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let files = gathered(maze.files(has_trap, 1));
        let name = format!("{maze:?}{}", if has_trap { "_trap" } else { "" }).to_lowercase();
        let (proof, verdict) =
            (prove(&saved(&name, &files)), if has_trap { "dead_end" } else { "safe" });
        assert!(proof.last_line.starts_with(verdict), "{name}: {}", proof.last_line);
        let game = fixture::compile(&files, &mut Sources::default()).game;
        let (has_run, seconds) =
            timed(|| planner::plan(&game, &support::root().join("target/bench/plans").join(&name)));
        let planned = has_run.map_or("skipped".into(), |()| format!("{seconds:7.2}"));
        println!(
            "{name:13}  {verdict:8}  {:7.2}  {:5.0}  {planned}",
            proof.seconds, proof.megabytes
        );
    }
    let jam = std::fs::read_to_string(
        support::root().join("tests/proofs/safe_a_jam_game_of_13_rooms.game"),
    )
    .unwrap();
    for game in support::cases("roms", "").into_iter().chain([saved("jam", &fixture::files(&jam))])
    {
        let (proof, name) = (prove(&game), support::name(&game));
        // A game with seeds gets a summary of them all.
        let is_safe = ["safe", "With "].iter().any(|it| proof.last_line.starts_with(it));
        assert!(is_safe, "{name}: {}", proof.last_line);
        println!("{name:13}  safe      {:7.2}  {:5.0}", proof.seconds, proof.megabytes);
    }
}

pub fn bench() {
    beside_a_planner();
    println!();
    println!("`romancer prove`, the worst of {SEEDS} generated games");
    println!("rooms  trap     verdict   seconds     MB");
    for (rooms, trap) in [25, 250].into_iter().flat_map(|rooms| Trap::ALL.map(|trap| (rooms, trap)))
    {
        let verdict = if trap == Trap::None { "safe" } else { "dead_end" };
        let (kind, mut seconds, mut megabytes) =
            (format!("{trap:?}").to_lowercase(), 0.0, f64::NAN);
        for seed in 0..SEEDS {
            let game = saved(&format!("{rooms}_{kind}_{seed}"), &files(rooms, trap, seed));
            let proof = prove(&game);
            assert!(proof.last_line.starts_with(verdict), "{game:?}: {}", proof.last_line);
            (seconds, megabytes) = (proof.seconds.max(seconds), proof.megabytes.max(megabytes));
        }
        println!("{rooms:5}  {kind:7}  {verdict:8}  {seconds:7.2}  {megabytes:5.0}");
    }
    println!();
    ordinary_games();
    println!();
    one_way_doors();
    random_games();
    walkthroughs();
}

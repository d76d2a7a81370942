//! Proves each seed of a game whose regions take any.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, ensure};
use romancer_base::{Diagnostic, Severity};
use romancer_game::Game;
use romancer_prover::{Budget, Prover, Verdict, listed};
use romancer_rom::Compiled;

/// If none of so many is safe, the fault is in the game and not in its luck.
const PATIENCE: usize = 32;
/// The same, if the proof cannot decide them, which takes long.
const SAMPLE: usize = 4;
/// It is safe, but some region would keep the player waiting.
const SLOW: &str = "slow";
const MOST_NAMED: usize = 12;

/// What `--seed` says, counted from 0.
pub fn chosen(number: Option<usize>, compiled: &Compiled) -> Result<Option<usize>> {
    let count = compiled.game.regions.seeds.len().max(1);
    ensure!(number.is_none_or(|it| (1..=count).contains(&it)), "--seed must be 1 to {count}");
    Ok(number.map(|number| number - 1))
}

pub struct Trial {
    /// For each seed that was tried, from the first: its proof's verdict, or [`SLOW`].
    pub verdicts: Vec<&'static str>,
    /// What is wrong with the first that is not safe.
    complaint: Option<Diagnostic>,
}

impl Trial {
    /// Each proof gets a budget of its own.
    pub fn of(compiled: &Compiled, budget: impl Fn(&Game) -> Budget<'static> + Sync) -> Self {
        let prove = |seeds: std::ops::Range<usize>| {
            let next = AtomicUsize::new(seeds.start);
            let work = || {
                let own = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                Vec::from_iter(own.take_while(|&seed| seed < seeds.end).map(|seed| {
                    let game = compiled.game_with_seed(seed);
                    let verdict = Prover::verdict(&game, budget(&game));
                    let is_slow = game.regions.recipes.iter().any(|it| it.varies && it.is_slow());
                    (seed, verdict, is_slow)
                }))
            };
            thread::scope(|scope| {
                let count = thread::available_parallelism().map_or(1, usize::from).min(SAMPLE);
                let workers = Vec::from_iter((0..count).map(|_| scope.spawn(work)));
                let done = workers.into_iter().map(|worker| worker.join());
                Vec::from_iter(
                    done.flat_map(|it| it.unwrap_or_else(|no| std::panic::resume_unwind(no))),
                )
            })
        };
        let count = compiled.game.regions.seeds.len();
        let mut found = prove(0..count.min(SAMPLE));
        if found.iter().any(|it| !matches!(it.1, Verdict::Unknown(_))) {
            found.extend(prove(found.len()..count.min(PATIENCE)));
        }
        if found.iter().any(|it| it.1 == Verdict::Safe) {
            found.extend(prove(found.len()..count));
        }
        found.sort_by_key(|it| it.0);
        let verdicts = found
            .iter()
            .map(|it| if it.1 == Verdict::Safe && it.2 { SLOW } else { it.1.name() })
            .collect();
        let complaint = found.iter().find(|it| it.1 != Verdict::Safe).and_then(|&(seed, ..)| {
            let game = compiled.game_with_seed(seed);
            let complaint = Prover::new(&game).prove(budget(&game)).complaint();
            Some(complaint?.help(format!("this is with seed {}", seed + 1)))
        });
        Self { verdicts, complaint }
    }

    /// Which seeds a new game may take, unless none is known to be safe.
    pub fn offered(&self) -> Option<Vec<bool>> {
        let safe = Vec::from_iter(self.verdicts.iter().map(|it| *it == Verdict::Safe.name()));
        safe.contains(&true).then_some(safe)
    }

    /// It is only a warning if the fault can be left out with its seed.
    pub fn complaint(&self, severity: Severity) -> Option<Diagnostic> {
        let severity = if self.offered().is_some() { Severity::Warning } else { severity };
        self.complaint.clone().map(|it| Diagnostic { severity, ..it })
    }

    pub fn summary(&self) -> String {
        let count = self.verdicts.len();
        let failed = (1..).zip(&self.verdicts).filter(|it| *it.1 != Verdict::Safe.name());
        let mut failed = Vec::from_iter(failed.map(|(seed, _): (usize, _)| seed.to_string()));
        let safe = count - failed.len();
        if safe == 0 {
            return format!(
                "None of the first {count} seeds could be proved safe, so none is left out."
            );
        } else if safe == count {
            return format!(
                "With each of its {count} seeds, the game can be won, and has no dead end."
            );
        } else if failed.len() > MOST_NAMED {
            failed.truncate(MOST_NAMED);
            failed.push(format!("{} more", count - safe - MOST_NAMED));
        }
        let why = match self.verdicts.iter().filter(|it| **it == SLOW).count() {
            0 => String::new(),
            slow => format!(" Of those, {slow} would only have made too long a pause."),
        };
        format!(
            "With {safe} of its {count} seeds, the game can be won, and has no dead end. The build leaves out {}.{why}",
            listed(failed)
        )
    }
}

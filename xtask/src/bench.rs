//! `cargo xtask bench`: the prover's time and memory. Each proof is a process of its own.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::adventure::{Trap, adventure};

const SEEDS: u64 = 5;
const PEAK: &str = "VmHWM:";

/// Runs `romancer prove`, and then prints the most memory that it had, where the system says.
pub fn prove_measured(game: &Path) -> ExitCode {
    let status = romancer::cli::main(["romancer".into(), "prove".into(), game.into()]);
    let memory = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!("{}", memory.lines().find(|line| line.starts_with(PEAK)).unwrap_or(PEAK));
    status
}

/// Gives the seconds, and any kilobytes.
fn measure(game: &Path, verdict: &str) -> Result<(f64, Option<u64>)> {
    let began = Instant::now();
    let output = Command::new(std::env::current_exe()?).arg("prove-measured").arg(game).output()?;
    let (seconds, out) = (began.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout));
    let (said, memory) = out.split_once(PEAK).context("the proof did not finish")?;
    let is_right = said.lines().last().is_some_and(|line| line.starts_with(verdict));
    ensure!(
        is_right,
        "{} is not `{verdict}`:\n{said}{}",
        game.display(),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((seconds, memory.split_whitespace().next().and_then(|size| size.parse().ok())))
}

pub fn bench(root: &Path) -> Result<ExitCode> {
    println!(
        "`romancer prove`, the worst of {SEEDS} generated games\nrooms  trap     verdict   seconds     MB"
    );
    for (rooms, trap) in [25, 250].into_iter().flat_map(|rooms| Trap::ALL.map(|trap| (rooms, trap)))
    {
        let (verdict, mut worst) =
            (if trap == Trap::None { "safe" } else { "dead_end" }, (0.0_f64, None));
        let kind = format!("{trap:?}").to_lowercase();
        for seed in 0..SEEDS {
            let game = root.join(format!("target/bench/{rooms}_{kind}_{seed}"));
            std::fs::create_dir_all(game.join("gfx"))?;
            adventure(rooms, trap, seed)
                .iter()
                .try_for_each(|(name, text)| std::fs::write(game.join(name), text))?;
            let (seconds, kilobytes) = measure(&game, verdict)?;
            worst = (worst.0.max(seconds), worst.1.max(kilobytes));
        }
        let megabytes = worst.1.map_or("?".into(), |size: u64| size.div_ceil(1024).to_string());
        println!("{rooms:5}  {kind:7}  {verdict:8}  {:7.2}  {megabytes:>5}", worst.0);
    }
    Ok(ExitCode::SUCCESS)
}

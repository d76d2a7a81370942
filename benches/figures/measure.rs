//! The command as a process of its own, with its time and peak memory.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use romancer_formats::Files;

use crate::{fixture, support};

pub const ROMANCER: &str = env!("CARGO_BIN_EXE_romancer");
pub const AS_CHILD: &str = "--child";
const PEAK: &str = "VmHWM:";

/// Writes a game where a command can read it.
pub fn saved(name: &str, files: &Files) -> PathBuf {
    let folder = support::root().join("target/bench").join(name);
    // An earlier game of that name may have had other files.
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    fixture::save(files, &folder);
    folder
}

/// Runs `romancer`, and then prints the most memory that it had, where the system says.
pub fn child(command: &[String]) -> ExitCode {
    let status =
        romancer::main(["romancer".into()].into_iter().chain(command.iter().map(Into::into)));
    let memory = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!("{}", memory.lines().find(|line| line.starts_with(PEAK)).unwrap_or(PEAK));
    status
}

pub struct Run {
    pub seconds: f64,
    /// Not a number where the system does not say.
    pub megabytes: f64,
    pub last_line: String,
}

/// One of `romancer`'s commands, as a process of its own.
pub fn run(command: &str, game: &Path) -> Run {
    let (mut child, began) = (Command::new(std::env::current_exe().unwrap()), Instant::now());
    let output = child.arg(AS_CHILD).args(command.split(' ')).arg(game).output().unwrap();
    let (seconds, out) = (began.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout));
    let (said, memory) = out.split_once(PEAK).expect("it finishes");
    let kilobytes = memory.split_whitespace().next().and_then(|size| size.parse().ok());
    Run {
        seconds,
        megabytes: kilobytes.unwrap_or(f64::NAN) / 1024.0,
        last_line: said.trim().lines().last().unwrap_or_default().into(),
    }
}

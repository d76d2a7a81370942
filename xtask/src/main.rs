//! The project's tasks, run as `cargo xtask TASK`.

mod book;
mod dist;
mod fuzzing;
mod packages;
#[path = "../../fuzz/src/samples.rs"]
mod samples;
mod wasm;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use romancer_formats::Files;

/// As `.ci/run` runs them.
const ALL_TESTS: &str = "test --profile long --workspace --exclude romancer-fuzz --exclude xtask -- --include-ignored --skip tor_is_won --skip delve_is_won_outside";

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build ROM images into each game's `out` folder
    BuildRom {
        /// A game's folder, or its name in `roms` [default: all of `roms`]
        game: Option<PathBuf>,
    },
    /// Replace the golden frames and snapshots. Look at what changed before committing it
    Bless,
    /// Measure every figure in docs/performance.md, beside its peers
    Bench {
        /// Some of: machines, compilers, assemblers, builds, emulators, proofs, studio [default: all]
        parts: Vec<String>,
    },
    /// Fuzz the parsers, with cargo-fuzz
    Fuzz {
        /// The names of some fuzz targets [default: all]
        targets: Vec<String>,
        /// For each one
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
    /// Rebuild web/emulator.wasm, after a change to the emulator
    Wasm {
        /// Only say whether it is up to date, which needs no compiler for WebAssembly
        #[arg(long)]
        check: bool,
        /// A rustc that has the wasm32-unknown-unknown target, if the usual one has not
        #[arg(long, value_name = "PATH", conflicts_with = "check")]
        rustc: Option<PathBuf>,
    },
    /// Write an archive of the program for this platform, to `out`
    Dist {
        /// One of Cargo's profiles; `dev` is quick, for trying this out
        #[arg(long, default_value = "dist")]
        profile: String,
    },
    /// Write the manual as a book, to `out/book`, with mdBook
    Book,
    /// Check the formatting, run clippy, and run the tests
    Ci,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::BuildRom { game } => build_rom(game),
        Task::Bless => bless(),
        Task::Bench { parts } => bench(parts),
        Task::Fuzz { targets, seconds } => fuzzing::fuzz(&targets, seconds),
        Task::Wasm { check: true, .. } => wasm::check(),
        Task::Wasm { rustc, .. } => wasm::build(rustc.as_deref()),
        Task::Dist { profile } => dist::dist(&profile),
        Task::Book => book::book(),
        Task::Ci => ci(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the project")
}

/// The games in one of the project's folders, by the shortest path to each.
fn games_in(folder: &str) -> Result<Vec<PathBuf>> {
    let (folder, here) = (root().join(folder), std::env::current_dir()?);
    let mut games = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            games.push(path.strip_prefix(&here).unwrap_or(&path).to_owned());
        }
    }
    games.sort();
    Ok(games)
}

/// Runs a command on every game, and gives the first status that is not success.
fn romancer(arguments: &[&str], games: Vec<PathBuf>) -> ExitCode {
    let statuses = games.into_iter().map(|game| {
        // Our own copy of the program lacks those readers, so as to compile sooner.
        if Files::read(&game).is_ok_and(|files| files.has_imports()) {
            return whole_romancer(arguments, &game);
        }
        let words = ["romancer"].iter().chain(arguments).map(OsString::from);
        romancer::main(words.chain([game.into()]))
    });
    statuses.fold(
        ExitCode::SUCCESS,
        |first, next| if first == ExitCode::SUCCESS { next } else { first },
    )
}

fn whole_romancer(arguments: &[&str], game: &Path) -> ExitCode {
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--manifest-path"]).arg(root().join("Cargo.toml"));
    let status = command.arg("--").args(arguments).arg(game).status();
    let status = status.inspect_err(|error| eprintln!("error: cannot run cargo: {error}"));
    ExitCode::from(status.ok().and_then(|it| it.code()?.try_into().ok()).unwrap_or(2))
}

fn cargo(arguments: &str, settings: &[(&str, &str)]) -> Result<ExitCode> {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).envs(settings.iter().copied()).current_dir(root());
    let status = command.status().with_context(|| format!("cannot run cargo {arguments}"))?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn build_rom(game: Option<PathBuf>) -> Result<ExitCode> {
    let games = match game {
        None => games_in("roms")?,
        Some(name) if !name.exists() && root().join("roms").join(&name).exists() => {
            vec![root().join("roms").join(name)]
        }
        Some(path) => vec![path],
    };
    Ok(romancer(&["build"], games))
}

fn bless() -> Result<ExitCode> {
    match romancer(
        &["test", "--bless"],
        [games_in("roms")?, games_in("tests/scenes")?, vec![root().join("starter")]].concat(),
    ) {
        ExitCode::SUCCESS => {
            cargo(ALL_TESTS, &[("INSTA_UPDATE", "always"), ("ROMANCER_BLESS", "1")])
        }
        failure => Ok(failure),
    }
}

/// The emulators' peers are in a package of their own, as they take long to compile.
fn bench(mut parts: Vec<String>) -> Result<ExitCode> {
    let wants_all = parts.is_empty();
    let wants_emulators = parts.extract_if(.., |part| part == "emulators").count() > 0;
    if wants_all || !parts.is_empty() {
        let figures = format!("bench -q --bench figures -- {}", parts.join(" "));
        if cargo(figures.trim_end(), &[])? != ExitCode::SUCCESS {
            return Ok(ExitCode::FAILURE);
        }
    }
    if wants_all || wants_emulators {
        return cargo("bench -q --package romancer-peers", &[]);
    }
    Ok(ExitCode::SUCCESS)
}

fn ci() -> Result<ExitCode> {
    for arguments in
        ["fmt --all --check", "clippy --workspace --all-targets --locked -- -D warnings", ALL_TESTS]
    {
        if cargo(arguments, &[])? != ExitCode::SUCCESS {
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

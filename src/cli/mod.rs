//! The `romancer` command. Only this part prints, or writes files.

mod asm;
mod build;
mod console;
mod output;
mod project;
mod prove;
mod run;
mod test;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::cpu::Cpu;
use console::Console;

/// Turns tables and hex sheets into arcade adventures for the ZX Spectrum and the NES.
#[derive(Parser)]
#[command(
    name = "romancer",
    version,
    after_help = "Exit status: 0 for success, 1 when the game is at fault, 2 for a wrong call."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a game's ROM images and symbols
    Build(build::Arguments),
    /// Play a script on the ROM, in the bundled emulator
    Run(run::Arguments),
    /// Play every script on both machines, in lockstep with the reference
    Test {
        /// The game's folder
        game: PathBuf,
        /// Replace the golden frames of each script that otherwise passes
        #[arg(long)]
        bless: bool,
        /// Test this translation, whose golden frames are in tests/golden/NAME
        #[arg(long, value_name = "NAME")]
        language: Option<String>,
    },
    /// Prove that a game can be won, and cannot be lost by accident
    Prove(prove::Arguments),
    /// Assemble a file to a flat binary
    Asm {
        file: PathBuf,
        #[arg(long, ignore_case = true)]
        cpu: Cpu,
        /// The binary to write
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        /// Also write each line with its address and bytes
        #[arg(long, value_name = "FILE")]
        listing: Option<PathBuf>,
    },
}

/// How a command ended, if it was called properly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Passed,
    /// The game is at fault, and that has been reported.
    Failed,
}

/// Runs a command line, whose first word is the program's name.
pub fn main(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let mut console = Console::default();
    let outcome = match Arguments::parse_from(words).command {
        Command::Build(arguments) => build::build(&arguments, &mut console),
        Command::Run(arguments) => run::run(&arguments, &mut console),
        Command::Prove(arguments) => prove::prove(&arguments, &mut console),
        Command::Test { game, bless, language } => {
            test::test(&game, language.as_deref(), bless, &mut console)
        }
        Command::Asm { file, cpu, output, listing } => {
            asm::asm(&file, cpu, output, listing, &mut console)
        }
    };
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Err(error) => {
            console.report(&[crate::diagnostic::Diagnostic::error(format!("{error:#}"))]);
            ExitCode::from(2)
        }
    }
}

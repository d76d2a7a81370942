//! The `romancer` command. Only this part prints, or writes files.

mod asm;
mod build;
mod check;
mod choices;
mod console;
#[cfg(feature = "studio")]
mod examples;
mod gfx;
mod new;
mod output;
mod pace;
#[cfg(feature = "studio")]
mod play;
mod profile;
mod project;
mod prove;
#[cfg(feature = "studio")]
mod region;
mod run;
mod seeds;
mod size;
mod sound;
mod test;
mod web;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::Console;

/// Turns tables and hex sheets into arcade adventures for the ZX Spectrum and the NES.
#[derive(Parser)]
#[command(
    name = "romancer",
    version,
    after_help = "Examples:
  romancer new my_game      start from a small game that works
  romancer play my_game     see it running as you edit it
  romancer build my_game    make its images, in my_game/out
  romancer help run         more about one command

Exit status: 0 for success, 1 when the game is at fault, 2 for a wrong call."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a game: a small one with comments, a script and golden frames
    #[command(after_help = "Example:\n  romancer new my_game")]
    New {
        /// A new or an empty folder, whose name becomes the title
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Open a game in the studio, which rebuilds it whenever a file is saved
    #[command(
        after_help = "Examples:\n  romancer play my_game\n  romancer play my_game --port 8000 --no-open"
    )]
    #[cfg(feature = "studio")]
    Play(play::Arguments),
    /// Report a game's errors and warnings, and write nothing
    #[command(after_help = "Examples:\n  romancer check my_game\n  romancer check my_game --json")]
    Check(check::Arguments),
    /// Write a game's ROM images, symbols and listings
    #[command(after_help = "Examples:
  romancer build my_game
  romancer build my_game --web
  romancer build my_game --target nes --out release")]
    Build(build::Arguments),
    /// Play a script on the ROM, in the bundled emulator
    #[command(after_help = "Examples:
  romancer run my_game --target nes --script my_game/tests/walkthrough.play --shots shots
  romancer run my_game --target spectrum --script my_game/tests/walkthrough.play --gif play.gif --scale 2")]
    Run(run::Arguments),
    /// Play every script on both machines, in lockstep with the reference
    #[command(after_help = "Examples:\n  romancer test my_game\n  romancer test my_game --bless")]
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
    #[command(after_help = "Examples:
  romancer prove my_game
  romancer prove my_game --walkthrough win.play --map map.svg")]
    Prove(prove::Arguments),
    /// Write a region out as ordinary rooms, in a new rooms.toml
    #[command(after_help = "Examples:
  romancer region my_game caves -o new_rooms.toml
  romancer region my_game caves --seed 17 -o new_rooms.toml")]
    #[cfg(feature = "studio")]
    Region(region::Arguments),
    /// Show where every byte of a game goes, on each machine
    #[command(
        after_help = "Examples:\n  romancer size my_game\n  romancer size my_game --target spectrum --all"
    )]
    Size(size::Arguments),
    /// Show where the cycles go while a script is played, and its worst ticks
    #[command(after_help = "Examples:
  romancer profile my_game --script my_game/tests/walkthrough.play
  romancer profile my_game --script my_game/tests/walkthrough.play --target spectrum --top 40")]
    Profile(profile::Arguments),
    /// Convert sprites between hex sheets and PNG, or draw a contact sheet
    #[command(after_help = "Examples:
  romancer gfx my_game/gfx/things.hex -o things.png
  romancer gfx things.png -o things.hex
  romancer gfx walk.png --size 16x24 -o walk.hex
  romancer gfx my_game --contact sprites.png")]
    Gfx(gfx::Arguments),
    /// Play a tune or an effect in the bundled emulator, and save it as a WAV file
    #[command(after_help = "Examples:
  romancer sound my_game
  romancer sound my_game title -o title.wav
  romancer sound my_game @take --target nes -o take.wav")]
    Sound(sound::Arguments),
    /// Print a shell's completions for this command
    #[command(after_help = "Examples:
  source <(romancer completions bash)
  romancer completions fish > ~/.config/fish/completions/romancer.fish")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Assemble a file to a flat binary
    #[command(after_help = "Examples:
  romancer asm demo.asm --cpu z80 -o demo.bin --listing demo.lst
  romancer asm main.s sound.s --dialect ca65 --config nrom.cfg -o demo.nes")]
    Asm(asm::Arguments),
}

/// How a command ended, if it was called properly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Passed,
    /// The game is at fault, and that has been reported.
    Failed,
}

impl Verdict {
    fn passed_if(has_passed: bool) -> Self {
        if has_passed { Self::Passed } else { Self::Failed }
    }
}

/// Runs a command line, whose first word is the program's name.
pub fn main(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let mut console = Console::default();
    let outcome = match Arguments::parse_from(words).command {
        Command::New { folder } => new::new(&folder, &mut console),
        #[cfg(feature = "studio")]
        Command::Play(arguments) => play::play(arguments, &console),
        Command::Check(arguments) => check::check(&arguments, &mut console),
        #[cfg(feature = "studio")]
        Command::Region(arguments) => region::region(&arguments, &mut console),
        Command::Size(arguments) => size::size(&arguments, &mut console),
        Command::Profile(arguments) => profile::profile(&arguments, &mut console),
        Command::Gfx(arguments) => gfx::gfx(&arguments, &mut console),
        Command::Sound(arguments) => sound::sound(&arguments, &mut console),
        Command::Completions { shell } => {
            // It would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "romancer", &mut script);
            console.say(String::from_utf8_lossy(&script).trim_end());
            Ok(Verdict::Passed)
        }
        Command::Build(arguments) => build::build(&arguments, &mut console),
        Command::Run(arguments) => run::run(&arguments, &mut console),
        Command::Prove(arguments) => prove::prove(&arguments, &mut console),
        Command::Test { game, bless, language } => {
            test::test(&game, language.as_deref(), bless, &mut console)
        }
        Command::Asm(arguments) => asm::asm(&arguments, &mut console),
    };
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Err(error) => {
            console.is_quiet = false;
            console.report(&[romancer_base::Diagnostic::error(format!("{error:#}"))]);
            ExitCode::from(2)
        }
    }
}

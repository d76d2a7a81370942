//! Plays a recording in an outside emulator and in ours, through `tests/emulators/run-in-emulator`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use romancer::stock;
use romancer_emulator::{Machine, Model};
use romancer_hardware::{Picture, Target};
use romancer_play::{load_spectrum, power_on};
use romancer_rom::{Rom, nes, spectrum};

use crate::support::{frames_of, root, skip};

/// The tool's exit status when a package that it needs is not installed.
const MISSING: i32 = 3;

/// An emulator, the ending of the image to give it, and any more options for the tool.
#[derive(Clone, Copy, Debug)]
pub struct Setup(pub &'static str, pub &'static str, pub &'static str);

pub const NESTOPIA: Setup = Setup("nestopia", "nes", "");
pub const FCEUX: Setup = Setup("fceux", "nes", "");

impl Setup {
    pub fn target(self) -> Target {
        if self.1 == "nes" { Target::Nes } else { Target::Spectrum }
    }

    fn image(self, rom: &Rom) -> Vec<u8> {
        match self.1 {
            "nes" => nes::image(rom),
            "z80" => spectrum::snapshot(rom),
            "tap" => spectrum::tape(rom, "game"),
            _ => spectrum::cartridge(rom, stock()).unwrap().0,
        }
    }

    fn is_128k(self, rom: &Rom) -> bool {
        self.target() == Target::Spectrum && (self.2.contains("128") || spectrum::is_128k(rom))
    }

    /// The beam meets a change of room at another line on each model.
    pub fn ours(self, rom: &Rom) -> Box<dyn Machine> {
        if self.is_128k(rom) { Box::new(load_spectrum(rom, Model::K128)) } else { power_on(rom) }
    }
}

pub struct Replay<'a> {
    pub rom: &'a Rom,
    pub recording: &'a str,
    /// The frames whose pictures must be as in our own emulator, in order.
    pub shots: &'a [usize],
    /// Variables, and what they must hold at the end.
    pub end: &'a [(&'a str, u8)],
}

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// It names what to install.
    Missing(String),
    Tool(String),
    Picture {
        frame: usize,
        x: u32,
        y: u32,
    },
    Variable {
        name: String,
        value: u8,
    },
}

impl Replay<'_> {
    pub fn check(&self, setup: Setup) {
        self.check_in(tempfile::tempdir().unwrap().path(), setup);
    }

    /// The folder has any files that the setup's options name.
    pub fn check_in(&self, folder: &Path, setup: Setup) {
        match self.run(setup, setup.ours(self.rom), folder) {
            Err(Failure::Missing(what)) => skip(&what),
            outcome => assert_eq!(outcome, Ok(()), "{setup:?}"),
        }
    }

    /// The sound of the whole recording, and its rate. It is absent if a package is.
    pub fn listen(&self, setup: Setup) -> Option<(Vec<i16>, u32)> {
        let folder = tempfile::tempdir().unwrap();
        let mut command = self.command(setup, frames_of(self.recording).len(), folder.path());
        let output = command.args(["--wav", "sound.wav"]).output();
        let Some(output) = output.ok().filter(|it| it.status.code() != Some(MISSING)) else {
            skip(setup.0);
            return None;
        };
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let wav = hound::WavReader::open(folder.path().join("sound.wav")).unwrap();
        let rate = wav.spec().sample_rate;
        Some((wav.into_samples().map(Result::unwrap).collect(), rate))
    }

    /// There is one attempt, and it stops at the first wrong picture.
    pub fn run(
        &self,
        setup: Setup,
        mut ours: Box<dyn Machine>,
        folder: &Path,
    ) -> Result<(), Failure> {
        let frames = frames_of(self.recording);
        let mut tool = (self.command(setup, frames.len(), folder).spawn())
            .map_err(|error| Failure::Missing(format!("/usr/bin/python3: {error}")))?;
        let (mut frames, mut compared) = ((1..).zip(frames), Vec::new());
        // Dropping the reader ends the tool, at its next picture.
        let pictures = BufReader::new(tool.stdout.take().unwrap()).lines().try_for_each(|line| {
            let shot = line.unwrap().parse().unwrap();
            for (number, buttons) in frames.by_ref() {
                ours.set_buttons(buttons);
                ours.run_frame();
                if number == shot {
                    break;
                }
            }
            compared.push(shot);
            compare(shot, ours.picture(), folder)
        });
        let output = tool.wait_with_output().unwrap();
        pictures?;
        let complaint = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        match output.status.code() {
            Some(0) => assert_eq!(compared, self.shots),
            Some(MISSING) => return Err(Failure::Missing(complaint)),
            _ => return Err(Failure::Tool(complaint)),
        }
        let ram = std::fs::read(folder.join("ram")).unwrap();
        self.end.iter().try_for_each(|&(name, wanted)| {
            let value = ram[offset_in(&ram, self.rom.program.address(name).unwrap().into())];
            if value == wanted {
                Ok(())
            } else {
                Err(Failure::Variable { name: name.into(), value })
            }
        })
    }

    fn command(&self, setup: Setup, frames: usize, folder: &Path) -> Command {
        let Setup(emulator, ending, options) = setup;
        std::fs::write(folder.join(format!("game.{ending}")), setup.image(self.rom)).unwrap();
        std::fs::write(folder.join("input"), self.recording).unwrap();
        let machine = if setup.is_128k(self.rom) { "--machine 128" } else { "" };
        let arguments = format!(
            "game.{ending} --emulator {emulator} --frames {frames} --input input --ram ram \
             {machine} {options}"
        );
        let mut command = Command::new(root().join("tests/emulators/run-in-emulator"));
        command.args(arguments.split_whitespace());
        command.args(self.shots.iter().map(|shot| format!("--shot={shot}:{shot}.png")));
        command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// The tool saves the NES's 2K, the 48K from $4000 up, or the 128K's eight banks.
fn offset_in(ram: &[u8], address: usize) -> usize {
    match ram.len() {
        0x800 => address,
        0xC000 => address - 0x4000,
        _ => [0, 5, 2, 0][address / 0x4000] * 0x4000 + address % 0x4000,
    }
}

/// Palettes differ, so each of our colours only has to be one colour of theirs, and no other's.
fn compare(frame: usize, ours: Picture, folder: &Path) -> Result<(), Failure> {
    let theirs = image::open(folder.join(format!("{frame}.png"))).unwrap().to_rgb8();
    assert_eq!(theirs.pixels().len(), ours.pixels.len());
    let (mut colours, mut numbers) = (BTreeMap::new(), BTreeMap::new());
    for ((x, y, colour), number) in theirs.enumerate_pixels().zip(ours.pixels) {
        let matched = (
            *colours.entry(number).or_insert(colour.0),
            *numbers.entry(colour.0).or_insert(number),
        );
        if matched != (colour.0, number) {
            return Err(Failure::Picture { frame, x, y });
        }
    }
    Ok(())
}

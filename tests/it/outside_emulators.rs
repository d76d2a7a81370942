//! Recordings in Nestopia and Fuse, if `run-in-emulator` is beside the checkout.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use romancer::emulator::{Model, Picture};
use romancer::target::{Rom, Target, nes, spectrum};
use romancer::verify::{load_spectrum, power_on};

use crate::fixture::{self, Built, build};
use crate::support::{frames_of, note_skipped, root, skip};

/// Palettes differ, so each of our colours only has to be one colour of theirs, and no other's.
fn compare_shot(target: Target, ours: Picture, theirs: &Path) {
    let (name, theirs) = (theirs.display(), image::open(theirs).unwrap().to_rgb8());
    let (left, top) = if target == Target::Spectrum { (32, 24) } else { (0, 0) };
    let (mut colours, mut numbers) = (BTreeMap::new(), BTreeMap::new());
    for (at, number) in (0..).zip(ours.pixels) {
        let colour = theirs.get_pixel(left + at % 256, top + at / 256).0;
        let matched =
            (*colours.entry(number).or_insert(colour), *numbers.entry(colour).or_insert(number));
        assert_eq!(matched, (colour, number), "{target} at ({}, {}) of {name}", at % 256, at / 256);
    }
}

/// Plays a recording on the image of this kind, checks that some of its frames are as in our own
/// emulator, and gives the variables `won` and `room`. It gives nothing if it had to be skipped.
pub fn replay(
    rom: &Rom,
    ending: &str,
    options: &str,
    recording: &str,
    shots: &[usize],
) -> Option<[u8; 2]> {
    let (tool, folder) =
        (root().join("../shared/tools/run-in-emulator"), tempfile::tempdir().unwrap());
    if !tool.exists() {
        note_skipped("../shared/tools/run-in-emulator");
        return None;
    }
    let image = match ending {
        "nes" => nes::image(rom),
        "z80" => spectrum::snapshot(rom),
        "tap" => spectrum::tape(rom, "game"),
        _ => spectrum::cartridge(rom).unwrap().0,
    };
    std::fs::write(folder.path().join(format!("game.{ending}")), image).unwrap();
    std::fs::write(folder.path().join("input"), recording).unwrap();
    let frames = frames_of(recording);
    let arguments =
        format!("game.{ending} --frames {} --input input --ram ram {options}", frames.len());
    let mut command = Command::new(&tool);
    command
        .args(arguments.split_whitespace())
        .args(shots.iter().map(|shot| format!("--shot={shot}:{shot}.png")));
    let output = command.current_dir(&folder).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    if complaint.contains("apt-get") {
        skip(complaint.trim());
        return None;
    }
    assert!(output.status.success(), "{arguments}: {complaint}");
    // The beam meets a change of room at another line on each model.
    let mut ours = match options.contains("128") {
        true => Box::new(load_spectrum(rom, Model::K128)),
        false => power_on(rom),
    };
    for (number, buttons) in (1..=*shots.iter().max().unwrap()).zip(frames) {
        ours.set_buttons(buttons);
        ours.run_frame();
        if shots.contains(&number) {
            compare_shot(rom.target, ours.picture(), &folder.path().join(format!("{number}.png")));
        }
    }
    let ram = std::fs::read(folder.path().join("ram")).unwrap();
    Some(["won", "room"].map(|name| {
        let address = usize::from(rom.program.address(name).unwrap());
        match ram.len() {
            0x800 => ram[address],
            0xC000 => ram[address - 0x4000],
            _ => ram[[0, 5, 2, 0][address / 0x4000] * 0x4000 + address % 0x4000],
        }
    }))
}

fn wins_in_the_vault(built: &Built, images: &[(&str, &str)], shots: &[usize]) {
    let recordings = Target::ALL.map(|target| built.record(target));
    let vault =
        built.compiled.game.rooms.iter().position(|room| room.name == "vault").unwrap() as u8;
    for (ending, options) in images {
        let target = if *ending == "nes" { Target::Nes } else { Target::Spectrum } as usize;
        let Some(end) = replay(&built.roms[target], ending, options, &recordings[target], shots)
        else {
            return;
        };
        assert_eq!(end, [1, vault], "{ending} {options}");
    }
}

#[test]
fn mouse_is_won_in_nestopia_and_fuse() {
    let images = [
        ("nes", ""),
        ("z80", "--controls kempston"),
        ("tap", "--machine 48 --controls keys"),
        ("tap", "--machine 128"),
        ("rom", "--machine 48"),
        ("rom", "--machine 128 --controls keys"),
    ];
    // While scrolling, with a sprite in the NES's last column.
    wins_in_the_vault(&build(&fixture::mouse()), &images, &[1632]);
}

#[test]
fn spells_is_won_in_nestopia_and_fuse() {
    let images = [("nes", ""), ("z80", ""), ("tap", "--machine 48"), ("tap", "--machine 128")];
    let shots = Vec::from_iter((110..3400).step_by(120));
    wins_in_the_vault(&build(&fixture::spells()), &images, &shots);
}

//! The recorded walkthrough in Nestopia and Fuse, if `run-in-emulator` is beside the checkout.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use romancer::target::{Rom, Target, nes, spectrum};
use romancer::verify::power_on;

use crate::fixture::{self, build};
use crate::support::{frames_of, note_skipped, root, skip};

/// While scrolling, with a sprite in the NES's last column.
const SHOT: usize = 1632;

/// Palettes differ, so each of our colours only has to be one colour of theirs, and no other's.
fn compare_shot(rom: &Rom, recording: &str, theirs: &Path) {
    let mut ours = power_on(rom);
    for buttons in frames_of(recording).into_iter().take(SHOT) {
        ours.set_buttons(buttons);
        ours.run_frame();
    }
    let theirs = image::open(theirs).unwrap().to_rgb8();
    let (left, top) = if rom.target == Target::Spectrum { (32, 24) } else { (0, 0) };
    let (mut colours, mut numbers) = (BTreeMap::new(), BTreeMap::new());
    for (at, number) in (0..).zip(ours.picture().pixels) {
        let colour = theirs.get_pixel(left + at % 256, top + at / 256).0;
        let matched =
            (*colours.entry(number).or_insert(colour), *numbers.entry(colour).or_insert(number));
        assert_eq!(matched, (colour, number), "{} at ({}, {})", rom.target, at % 256, at / 256);
    }
}

#[test]
fn the_recording_wins_in_nestopia_and_fuse() {
    let tool = root().join("../shared/tools/run-in-emulator");
    if !tool.exists() {
        return note_skipped("../shared/tools/run-in-emulator");
    }
    let (built, folder) = (build(&fixture::mouse()), tempfile::tempdir().unwrap());
    let [zx, famicom] = &built.roms[..] else { unreachable!() };
    let (tape, cartridge) = (spectrum::tape(zx, "mouse"), spectrum::cartridge(zx).unwrap().0);
    let recordings = Target::ALL.map(|target| built.record(target));
    let vault =
        built.compiled.game.rooms.iter().position(|room| room.name == "vault").unwrap() as u8;
    for (rom, name, image, options) in [
        (famicom, "mouse.nes", &nes::image(famicom), ""),
        (zx, "mouse.z80", &spectrum::snapshot(zx), "--controls kempston"),
        (zx, "mouse.tap", &tape, "--machine 48 --controls keys"),
        (zx, "mouse.tap", &tape, "--machine 128"),
        (zx, "mouse.rom", &cartridge, "--machine 48"),
        (zx, "mouse.rom", &cartridge, "--machine 128 --controls keys"),
    ] {
        let recording = &recordings[rom.target as usize];
        std::fs::write(folder.path().join(name), image).unwrap();
        std::fs::write(folder.path().join("input"), recording).unwrap();
        let arguments = format!(
            "{name} --frames {} --input input --ram ram --shot {SHOT}:shot.png {options}",
            frames_of(recording).len()
        );
        let output = Command::new(&tool)
            .args(arguments.split_whitespace())
            .current_dir(&folder)
            .output()
            .unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        if complaint.contains("apt-get") {
            return skip(complaint.trim());
        }
        assert!(output.status.success(), "{arguments}: {complaint}");
        compare_shot(rom, recording, &folder.path().join("shot.png"));
        let ram = std::fs::read(folder.path().join("ram")).unwrap();
        let read = |name| {
            let address = usize::from(rom.program.address(name).unwrap());
            match ram.len() {
                0x800 => ram[address],
                0xC000 => ram[address - 0x4000],
                _ => ram[[0, 5, 2, 0][address / 0x4000] * 0x4000 + address % 0x4000],
            }
        };
        assert_eq!(["won", "room"].map(read), [1, vault], "{arguments}");
    }
}

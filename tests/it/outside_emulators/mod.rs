//! Our games in Nestopia, FCEUX, Fuse and MAME.

mod envelopes;
mod replay;

use romancer_formats::Files;
use romancer_hardware::Target;

use crate::fixture::{self, build};
use crate::real_hardware::over_the_motor_timer;
use crate::support::skip;
use replay::{FCEUX, Failure};
pub use replay::{NESTOPIA, Replay, Setup};

/// Each game is played in all four emulators, with a picture compared in every so many frames.
fn wins_in(room: &str, files: &Files, spectrums: &[Setup], shots: impl IntoIterator<Item = usize>) {
    let (built, shots) = (build(files), Vec::from_iter(shots));
    let recordings = Target::ALL.map(|target| built.record(target));
    let room = built.compiled.game.rooms.position(|it| it.name == room).unwrap().0 as u8;
    for &setup in [NESTOPIA, FCEUX].iter().chain(spectrums) {
        let (rom, recording) =
            (&built.roms[setup.target() as usize], &recordings[setup.target() as usize]);
        Replay { rom, recording, shots: &shots, end: &[("won", 1), ("room", room)] }.check(setup);
    }
}

#[test]
#[ignore = "slow"]
fn mouse_is_won_outside() {
    let spectrums = [
        Setup("fuse", "z80", "--controls kempston"),
        Setup("fuse", "tap", "--controls keys"),
        Setup("fuse", "rom", "--machine 128 --controls keys"),
        Setup("mame", "rom", ""),
        Setup("mame", "tap", "--machine 128"),
    ];
    // In 1632 the room scrolls, with a sprite in the NES's last column.
    wins_in("vault", &fixture::mouse(), &spectrums, (232..2700).step_by(200));
}

#[test]
#[ignore = "slow"]
fn spells_is_won_outside() {
    let spectrums = [Setup("fuse", "tap", "--machine 128"), Setup("mame", "z80", "")];
    wins_in("vault", &fixture::spells(), &spectrums, (110..3400).step_by(120));
}

#[test]
#[ignore = "slow"]
fn minds_is_won_outside() {
    let spectrums = [Setup("fuse", "tap", "--machine 128"), Setup("mame", "z80", "")];
    wins_in("haunt", &fixture::minds(), &spectrums, (300..6000).step_by(300));
}

#[test]
#[ignore = "slow"]
fn wonders_is_won_outside() {
    let spectrums = [Setup("fuse", "tap", "--machine 128"), Setup("mame", "z80", "")];
    wins_in("sanctum", &fixture::wonders(), &spectrums, (200..2300).step_by(100));
}

#[test]
#[ignore = "its 45,000 frames take minutes"]
fn tor_is_won_outside() {
    let spectrums = [Setup("fuse", "tap", ""), Setup("mame", "z80", "")];
    wins_in("kings_chamber", &fixture::tor(), &spectrums, (1000..=42_000).step_by(1000));
}

#[test]
#[ignore = "slow"]
fn basic_starts_a_tape_that_has_the_plus_3s_repair() {
    let rom = &over_the_motor_timer().roms[0];
    let replay = Replay { rom, recording: "120 -\n2 fire\n100 -", shots: &[100, 220], end: &[] };
    replay.check(Setup("fuse", "tap", ""));
}

#[test]
#[ignore = "slow"]
fn one_wrong_pixel_ends_the_run_in_each_emulator() {
    let with = |pixels| fixture::with_sprite(&format!("sprite art 8x4\nFF 81 {pixels} FF"));
    let (right, wrong) = (build(&with("81")), build(&with("83")));
    for setup in [NESTOPIA, FCEUX, Setup("fuse", "z80", ""), Setup("mame", "z80", "")] {
        let (target, folder) = (setup.target() as usize, tempfile::tempdir().unwrap());
        // The title, and then the room with the sprite.
        let (recording, shots) =
            ("120 -\n2 fire\n9000 -", Vec::from_iter((100..=9000).step_by(100)));
        let replay = Replay { rom: &wrong.roms[target], recording, shots: &shots, end: &[] };
        match replay.run(setup, setup.ours(&right.roms[target]), folder.path()) {
            Err(Failure::Missing(what)) => skip(&what),
            Err(Failure::Picture { frame: 200, .. }) => {
                assert!(!folder.path().join("9000.png").exists(), "{setup:?} went on")
            }
            outcome => panic!("{setup:?}: {outcome:?}"),
        }
    }
}

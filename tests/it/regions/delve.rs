//! The example that has a thousand rooms.

use romancer_hardware::Target;
use romancer_rom::spectrum;

use crate::command_line::{contents, passes_its_tests, romancer};
use crate::fixture::{self, build};
use crate::kit::costs::timing;
use crate::outside_emulators::{NESTOPIA, Replay, Setup};
use crate::support::{frames_of, root};

#[test]
#[ignore = "slow"]
fn its_tour_passes_with_its_golden_frames() {
    let (folder, files) = (tempfile::tempdir().unwrap(), fixture::delve());
    let built = build(&files);
    assert!(built.compiled.game.rooms.len() >= 1000 && !spectrum::is_128k(&built.roms[0]));
    for target in Target::ALL {
        let timing = timing(&built, target);
        assert_eq!((timing.late_ticks, timing.late_set_ups), (0, 0), "{target}");
        assert!(timing.door_frames <= 35 && timing.skipped_pictures < 60, "{timing:?}");
    }
    fixture::save(&files, folder.path());
    std::fs::create_dir_all(folder.path().join("tests/golden")).unwrap();
    for (name, bytes) in contents(&root().join("roms/delve/tests/golden")) {
        std::fs::write(folder.path().join("tests/golden").join(name), bytes).unwrap();
    }
    passes_its_tests(folder.path());
}

#[test]
#[ignore = "its 256 proofs take most of a minute"]
fn delve_is_won_with_any_seed() {
    let (status, out, _) = romancer(root(), "prove roms/delve");
    assert!(status == 0 && out.contains("each of its 256 seeds"), "{out}");
}

#[test]
#[ignore = "its 80,000 frames take minutes"]
fn delve_is_won_outside() {
    for script in ["walkthrough.play", "seed_77.play", "seed_200.play"] {
        let built = build(&fixture::folder("roms/delve", script));
        for (target, setup) in
            [(Target::Spectrum, Setup("fuse", "tap", "")), (Target::Nes, NESTOPIA)]
        {
            let (rom, recording) = (&built.roms[target as usize], &built.record(target));
            let shots = &Vec::from_iter((100..frames_of(recording).len()).step_by(1000));
            Replay { rom, recording, shots, end: &[("won", 1)] }.check(setup);
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_delve_that_was_released_still_fits_a_48k() {
    let (status, out, errors) = romancer(root(), "size tests/released/delve --target spectrum");
    assert!(status == 0 && out.contains("Spectrum 48K"), "{out}{errors}");
}

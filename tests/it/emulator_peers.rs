//! Every frame of the walkthrough, against emulators that we did not write, and against plain steps.

use romancer::emulator::{Machine, Model, Spectrum};
use romancer::target::{Target, nes, spectrum};
use romancer::verify::power_on;

use crate::fixture::{self, build};
use crate::kit::emulators::{Rustzx, Tetanes};
use crate::support::frames_of;

/// Until the title is up, the machines differ in how they start and in what memory holds.
const BOOT_FRAMES: usize = 100;

#[test]
fn every_frame_matches_tetanes() {
    for files in [fixture::mouse(), fixture::scrolling()] {
        let built = build(&files);
        let (mut ours, mut theirs) =
            (power_on(&built.roms[1]), Tetanes::new(&nes::image(&built.roms[1])));
        for (number, buttons) in frames_of(&built.record(Target::Nes)).into_iter().enumerate() {
            ours.set_buttons(buttons);
            ours.run_frame();
            let pixels = theirs.frame(buttons).iter().zip(ours.picture().pixels).enumerate();
            // Tetanes 0.17 leaves sprites out of the last column. Nestopia's picture checks that.
            let mut pixels = pixels.filter(|(at, _)| at % 256 != 255);
            assert!(
                number < BOOT_FRAMES
                    || pixels.all(|(_, (theirs, ours))| *theirs == u16::from(ours)),
                "frame {number}"
            );
        }
    }
}

#[test]
fn every_frame_matches_rustzx() {
    for (files, model) in [(fixture::mouse(), Model::K48), (fixture::scrolling(), Model::K128)] {
        let built = build(&files);
        let (rom, _) = spectrum::cartridge(&built.roms[0]).unwrap();
        let (mut ours, mut theirs) =
            (Spectrum::with_cartridge(model, &rom), Rustzx::new(model, &rom));
        for (number, buttons) in frames_of(&built.record(Target::Spectrum)).into_iter().enumerate()
        {
            ours.set_buttons(buttons);
            ours.run_frame();
            let is_same = theirs.frame(buttons) == ours.picture().pixels;
            assert!(number < BOOT_FRAMES || is_same, "frame {number}");
        }
    }
}

#[test]
fn running_ends_as_stepping_does() {
    let built = build(&fixture::mouse());
    for rom in &built.roms {
        let [mut running, mut stepping] = [(); 2].map(|()| power_on(rom));
        for buttons in frames_of(&built.record(rom.target)).into_iter().take(400) {
            let [ran, stepped] =
                [(&mut running, true), (&mut stepping, false)].map(|(it, runs)| {
                    it.set_buttons(buttons);
                    match runs {
                        true => it.run_frame(),
                        false => while it.step().is_none() {},
                    }
                    (it.cycles(), it.program_counter(), it.registers(), it.picture())
                });
            assert!(ran == stepped, "{} at {}", rom.target, ran.0);
        }
    }
}

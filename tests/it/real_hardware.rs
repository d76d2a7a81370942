//! What real machines need, and most emulators forgive. Each engine fault must fail in ours.

use romancer_emulator::{Machine, Model, Nes, PadPort, Spectrum, Television};
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_play::{load_spectrum, play, power_on};
use romancer_rom::{nes, spectrum};

use crate::fixture::{self, Built, build, faulty, try_build};
use crate::support::frames_of;

fn with_fault(files: &Files, (file, right, wrong): (&str, &str, &str)) -> Built {
    let (built, messages) = try_build(files, &faulty(file, right, wrong));
    built.unwrap_or_else(|| panic!("{messages}"))
}

#[test]
#[ignore = "slow"]
fn the_nes_engine_fails_if_it_lets_oam_decay_or_leaves_the_palette_badly() {
    let recording = frames_of(&build(&fixture::wonders()).record(Target::Nes));
    for (fault, complaint) in [
        (("asm/nes/vblank.asm", "and  is_screen_on", ""), "decayed"),
        (("asm/nes/vblank.asm", "cpx  #32", "cpx  #20"), "palette"),
        (("asm/nes/start.asm", "ldy  #16", "ldy  #1"), "palette"),
    ] {
        let mut machine = power_on(&with_fault(&fixture::wonders(), fault).roms[1]);
        let found = recording.iter().find_map(|&buttons| {
            machine.set_buttons(buttons);
            machine.run_frame();
            machine.fault().map(str::to_owned)
        });
        assert!(found.as_ref().is_some_and(|it| it.contains(complaint)), "{fault:?}: {found:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_pad_in_a_famicoms_expansion_port_wins_the_game() {
    let built = build(&fixture::mouse());
    let mut machine = Nes::new(&nes::image(&built.roms[1]), Television::Ntsc).unwrap();
    machine.plug_in(PadPort::Expansion);
    let mut rig = built.rig_on(Target::Nes, Box::new(machine));
    assert_eq!(play(&mut rig, &built.steps), Ok(()));
    assert!(rig.world.won);
}

/// A 128K game with a byte of its own at $E600 in bank 7.
pub fn over_the_motor_timer() -> Built {
    let mut files = fixture::mouse();
    fixture::edit(&mut files, "game.toml", |settings| format!("spectrum = 128\n{settings}"));
    let top = "        section top\nstack:";
    let byte = format!(
        " region bank_7, $E000, $EFFF, bank 7\n section bank_7, at $E600, keep\n db 200\n{top}"
    );
    with_fault(&files, ("asm/spectrum/memory.asm", top, &byte))
}

#[test]
fn a_tape_puts_back_the_byte_that_a_plus_3_counts_down() {
    let rom = &over_the_motor_timer().roms[0];
    let mut repaired = load_spectrum(rom, Model::Plus3);
    let (bytes, entry) = spectrum::loaded_bytes(rom);
    let mut left = Spectrum::with_program(Model::Plus3, spectrum::load_address(rom), &bytes, entry);
    spectrum::far_banks(rom).iter().for_each(|(bank, bytes)| left.fill_bank(*bank, bytes));
    for _ in 0..100 {
        repaired.run_frame();
        left.run_frame();
    }
    assert_eq!(repaired.fault(), None);
    assert!(left.fault().is_some_and(|fault| fault.contains("$E600")));
    assert!(repaired.picture() == left.picture(), "the title is as it would have been");
}

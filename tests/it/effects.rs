//! A game's own assembly.

use romancer_hardware::Target;
use romancer_play::Rig;

use crate::fixture::{self, build, edit};

#[test]
fn a_mind_calls_the_games_routine_with_its_argument() {
    let built = build(&fixture::imports());
    let mut rig = Rig::start(&built.compiled, &built.roms).unwrap();
    rig.tick(romancer_hardware::Buttons::NONE).unwrap();
    let mut seen = [Vec::new(), Vec::new()];
    for _ in 0..60 {
        rig.tick(romancer_hardware::Buttons::RIGHT).unwrap();
        for (target, session) in Target::ALL.into_iter().zip(&rig.sessions) {
            seen[target as usize]
                .push(session.machine.peek(built.address(target, "game__last_colour")));
        }
        if rig.world.won {
            break;
        }
    }
    for mut colours in seen {
        colours.dedup();
        assert!(colours.ends_with(&[7, 6, 5, 4, 3, 2, 1, 0]), "{colours:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_routine_may_use_any_register_and_name_and_change_the_picture() {
    let mut files = fixture::imports();
    // It thinks, so that its mind runs with another bank in place.
    edit(&mut files, "game.toml", |text| format!("spectrum = 128\n{text}"));
    edit(&mut files, "objects.csv", |text| text.replace("wander", "fighter"));
    edit(&mut files, "asm/spectrum/effects.asm", |_| {
        " macro signal\n ld ($5800),a\n endm\nflash: ld ix,0\n ld iy,0\n ld bc,0\n jp main\n routine main\nstart: ld a,$FF\n signal\n ret".into()
    });
    edit(&mut files, "asm/nes/effects.asm", |_| {
        "flash: ldx #255\n ldy #255\n: stx source\n inx\n beq :-\n rts\n section zero_page\nsource: ds 1".into()
    });
    let built = build(&files);
    let rig = built.lockstep();
    assert!(rig.world.won && !rig.has_judged_pictures());
    let (_, _, lit) = rig.outcome.shots.iter().rfind(|shot| shot.1 == Target::Spectrum).unwrap();
    assert_eq!(lit.pixels[0], 15);
}

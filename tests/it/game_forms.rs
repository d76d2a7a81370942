//! What a game's files mean, and that different ways of writing one thing give the same ROM.

use romancer_game::RoomId;
use romancer_rom::Rom;
use romancer_stage::Art;

use crate::fixture::{self, build, image, with_sprite};

#[test]
#[ignore = "slow"]
fn bytes_can_be_written_in_any_of_the_usual_ways() {
    let plain = image(&with_sprite("sprite art 16x2\nDB 3C\nDE FB"));
    for rows in [
        "db3c defb",
        "DB,3C\nDEFB",
        "DEFB $DB,0x3C ; a comment\n  .byte &DE, 0FBh",
        "db 0DBh,3Ch\ndb $DEFB",
        "frame only\n##.##.##..####..\n##.####.#####.##",
    ] {
        assert!(image(&with_sprite(&format!("SPRITE Art 16 x 2\n{rows}"))) == plain, "{rows}");
    }
    assert!(image(&with_sprite("sprite art 16x2\nDB 3C\nDE FA")) != plain);
}

#[test]
fn the_default_mask_is_the_filled_shape_grown_by_a_pixel() {
    let ring = "sprite art 8x7\n00 00 7C 44 44 44 7C";
    assert!(
        image(&with_sprite(ring))
            == image(&with_sprite(&format!("{ring}\nmask\n00 FE FE FE FE FE FE")))
    );
}

#[test]
fn a_missing_facing_takes_the_nearest() {
    let built = build(&with_sprite(
        "sprite art 8x1\nframe north\n01\nframe east\n02\nframe stride\n03\nframe west mirrors east",
    ));
    let graphic =
        built.compiled.game.graphics.iter().find(|graphic| graphic.name == "art").unwrap();
    assert_eq!(graphic.runs(), [0..1, 1..3, 1..3, 1..3, 1..3, 3..4, 3..4, 3..4]);
    assert_eq!(graphic.frames[3].ink.as_raw_slice(), [0x40]);
}

#[test]
fn even_a_wall_full_of_doors_gets_some_texture() {
    let doors = [16, 48, 80, 112]
        .map(|at| format!("{{ wall = 'back', at = {at}, to = 'hall', arrive = {at} }}"));
    let built = build(&fixture::files(&format!(
        "== objects.csv\nobject,state\n== rooms.toml\n[hall]\nsections = 4\ndoors = [{}]",
        doors.join(",")
    )));
    assert!(
        built.compiled.scenery[RoomId(0)]
            .pieces
            .iter()
            .any(|piece| matches!(piece.art, Art::Patch(..)))
    );
}

#[test]
#[ignore = "slow"]
fn a_game_pays_for_no_part_that_it_does_not_use() {
    let (mouse, spells) = (build(&fixture::mouse()), build(&fixture::spells()));
    let parts = [
        "cast",
        "hurt",
        "move_servant",
        "fly_tunnel",
        "run_menu",
        "play_sound",
        "save_game",
        "award",
        "put_picture",
    ];
    for (plain, full) in mouse.roms.iter().zip(&spells.roms) {
        for part in parts {
            // A function may have been inlined.
            let has = |built: &fixture::Built, rom: &Rom| {
                let origins = rom.program.lines.iter().filter_map(|line| line.origin);
                let mut authors = origins.filter_map(|span| built.compiled.engine.author(span));
                authors.any(|function| function.name == part)
                    || rom.program.sections.iter().any(|section| section.name == part)
            };
            let found = (has(&mouse, plain), has(&spells, full));
            assert_eq!(found, (false, true), "{part} on the {}", plain.target);
        }
    }
    // What it took before any of them was written.
    assert!(mouse.roms[0].memory[0].used() <= 28_129 && mouse.roms[1].memory[0].used() <= 11_607);
}

//! The title and the ending: their letters, their pictures, and the choice of controls.

use image::{Rgb, RgbImage};
use romancer_emulator::{Controller, Machine, Model, Spectrum};
use romancer_hardware::{Buttons, Picture, Target};
use romancer_play::{golden, load_spectrum, power_on};
use romancer_rom::spectrum;

use crate::fixture::{self, build, edit};
use crate::support::{frames_of, root};

pub fn check_golden(picture: &Picture, name: &str) {
    check_image(&golden::image_of(picture), &root().join("tests/golden").join(name));
}

/// `cargo xtask bless` sets `ROMANCER_BLESS`.
pub fn check_image(actual: &RgbImage, path: &std::path::Path) {
    if std::env::var_os("ROMANCER_BLESS").is_some() {
        std::fs::write(path, golden::encode(actual)).unwrap();
    }
    let expected = golden::decode(&std::fs::read(path).unwrap()).unwrap();
    if expected != *actual {
        let evidence = path.with_extension("mismatch.png");
        golden::side_by_side(&expected, actual).save(&evidence).unwrap();
        panic!("see {}", evidence.display());
    }
}

#[test]
#[ignore = "slow"]
fn the_title_leads_to_the_game_and_the_ending_back_to_the_title() {
    let (mouse, spells) = (build(&fixture::mouse()), build(&fixture::spells()));
    for (built, game, rom) in [(&mouse, ""), (&spells, "spells.")]
        .into_iter()
        .flat_map(|(built, game)| built.roms.iter().map(move |rom| (built, game, rom)))
    {
        let (mut machine, name) = (power_on(rom), format!("{game}{}", rom.target.name()));
        let (frames, won) =
            (frames_of(&built.record(rom.target)), rom.program.address("won").unwrap());
        for _ in 0..2 {
            for (number, &buttons) in frames.iter().chain(&[Buttons::NONE; 700]).enumerate() {
                machine.set_buttons(buttons);
                machine.run_frame();
                if number == 100 {
                    check_golden(&machine.picture(), &format!("title.{name}.png"));
                    assert_eq!(machine.peek(won), 0);
                }
            }
            check_golden(&machine.picture(), &format!("ending.{name}.png"));
            assert_eq!((machine.peek(won), machine.fault()), (1, None));
            machine.set_buttons(Buttons::START);
            machine.run_frame();
        }
    }
}

fn hold(machine: &mut dyn Machine, recording: &str) {
    for buttons in frames_of(recording) {
        machine.set_buttons(buttons);
        machine.run_frame();
    }
}

/// The share of a title picture's pixels that each machine shows in the nearest of some colours.
fn fidelity(picture: &RgbImage, colours: &[Rgb<u8>]) -> [usize; 2] {
    let mut files = fixture::mouse();
    edit(&mut files, "game.toml", |settings| {
        format!("pictures = {{ title = 'title.png' }}\n{settings}")
    });
    files.0.insert("title.png".into(), golden::encode(picture));
    let built = build(&files);
    Target::ALL.map(|target| {
        let mut machine = power_on(&built.roms[target as usize]);
        hold(&mut *machine, "120 -");
        let (shown, top) =
            (golden::image_of(&machine.picture()), if target == Target::Nes { 24 } else { 0 });
        let nearest = |Rgb(seen): Rgb<u8>| {
            colours.iter().min_by_key(|Rgb(guns)| {
                guns.iter().zip(seen).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
            })
        };
        // The NES hides its first column.
        let visible = picture.enumerate_pixels().filter(|(x, ..)| *x >= 8);
        let right =
            visible.filter(|(x, y, pixel)| nearest(*shown.get_pixel(*x, y + top)) == Some(pixel));
        assert_eq!(machine.fault(), None);
        100 * right.count() / (248 * 144)
    })
}

#[test]
#[ignore = "slow"]
fn a_picture_within_a_machines_means_is_exact_and_any_other_is_close() {
    let colours = [[0, 0, 0], [255, 255, 255], [215, 0, 0], [0, 215, 0], [0, 0, 215]].map(Rgb);
    let stripes =
        RgbImage::from_fn(256, 144, |x, y| colours[((x + y) % 3 / 2 * (1 + x / 64)) as usize]);
    assert_eq!(fidelity(&stripes, &colours), [100, 100]);
    // Every cell is different, which is more tiles than the NES has.
    let rings =
        RgbImage::from_fn(256, 144, |x, y| colours[((x * x + 3 * y * y) / 700 % 2) as usize]);
    let [spectrum, nes] = fidelity(&rings, &colours);
    assert!(spectrum == 100 && (90..100).contains(&nes), "{spectrum} {nes}");
}

#[test]
fn the_player_can_choose_the_controls() {
    let mut files = fixture::mouse();
    edit(&mut files, "game.toml", |settings| format!("choose_controls = true\n{settings}"));
    let built = build(&files);
    let held = |machine: &mut dyn Machine, target, buttons: Buttons| {
        hold(machine, &format!("6 {buttons}"));
        Buttons(machine.peek(built.address(target, "held")))
    };

    // A cursor joystick's keys would mean other things as a Sinclair one's. Left is tried twice.
    let mut zx = load_spectrum(&built.roms[0], Model::K48);
    hold(&mut zx, "120 -\n2 up");
    zx.plug_in(Controller::Cursor);
    for key in ["right", "left", "left", "down", "up", "fire", "select", "start"] {
        hold(&mut zx, &format!("30 -\n2 {key}"));
    }
    hold(&mut zx, "60 -");
    for (_, button) in Buttons::NAMED {
        assert_eq!(held(&mut zx, Target::Spectrum, button), button);
    }

    let mut famicom = power_on(&built.roms[1]);
    hold(&mut *famicom, "120 -\n2 up\n40 -\n2 select\n60 -");
    let pressed = [Buttons::FIRE, Buttons::SELECT, Buttons::LEFT]
        .map(|button| held(&mut *famicom, Target::Nes, button));
    assert_eq!(pressed, [Buttons::SELECT, Buttons::FIRE, Buttons::LEFT]);
}

#[test]
fn the_tape_has_a_loading_screen_before_the_program() {
    let picture = RgbImage::from_fn(256, 192, |x, y| {
        Rgb([[0, 0, 0], [215, 0, 215]][((x + y) % 5 / 4) as usize])
    });
    let mut files = fixture::mouse();
    edit(&mut files, "game.toml", |settings| {
        format!("pictures = {{ loading = 'tape.png' }}\n{settings}")
    });
    files.0.insert("tape.png".into(), golden::encode(&picture));
    let (tape, mut blocks) = (spectrum::tape(&build(&files).roms[0], "mouse"), Vec::new());
    let mut rest = &tape[..];
    while let [low, high, after @ ..] = rest {
        let block;
        (block, rest) = after.split_at(u16::from_le_bytes([*low, *high]).into());
        blocks.push(&block[1..block.len() - 1]);
    }
    assert_eq!((blocks.len(), &blocks[2][11..15]), (6, &[0x00, 0x1B, 0x00, 0x40][..]));
    const HALT: u8 = 0x76;
    let mut machine =
        Spectrum::with_program(Model::K48, 0x4000, &[blocks[3], &[HALT]].concat(), 0x5B00);
    machine.run_frame();
    assert!(golden::image_of(&machine.picture()) == picture);
}

#[test]
fn a_tape_is_named_in_letters_that_the_spectrum_has() {
    let built = build(&fixture::mouse());
    for (name, shown) in
        [("Mon café", "Mon cafe  "), ("Игра", "Adventure "), ("a very long name", "a very lon")]
    {
        assert_eq!(&spectrum::tape(&built.roms[0], name)[4..14], shown.as_bytes());
    }
}

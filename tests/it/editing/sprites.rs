//! Drawing on a hex sheet, and bringing in files.

use romancer_edit::{Drawing, Edit, Playback, sprites};
use romancer_formats::Files;

use super::{only, text, try_edit};
use crate::support::root;

const SHEET: &str = "gfx/own.hex";

fn drawn(sheet: &str, change: impl FnOnce(&mut Drawing)) -> String {
    let files = only(SHEET, sheet);
    let mut sprite = sprites(&files).remove(0);
    change(&mut sprite.drawing);
    let edited = try_edit(&files, Edit::Draw { name: sprite.name, drawing: sprite.drawing });
    text(&edited.unwrap(), SHEET).into()
}

#[test]
fn a_changed_row_is_spelt_as_it_was_and_no_other_line_changes() {
    for (before, after) in [
        ("..####.. ; top\n...##...", "..####.. ; top\n#..##..."),
        ("3C 18 ; both", "3C 98 ; both"),
        ("3c18", "3c98"),
        ("gem: DEFB $3C,$18", "gem: DEFB $3C,$98"),
        ("  .byte %00111100\n  .byte %00011000", "  .byte %00111100\n  .byte %10011000"),
        ("10 DATA 60,24", "10 DATA 60,152"),
        ("db 03Ch, 18h", "db 03Ch, 98h"),
        // A bare 152 would be read as hex, so the frame is written again.
        ("3C\n0 ; low", "..####..\n#.......\n; low"),
    ] {
        let sheet = |rows| {
            format!("; Gems\nsprite gem 8x2 ; small\nticks 8\n{rows}\n\n; Next\nsprite b 8x1\n01\n")
        };
        let edited = drawn(&sheet(before), |it| it.frames[0].pixels.replace_range(8..9, "3"));
        assert_eq!(edited, sheet(after));
    }
}

#[test]
fn frames_planes_and_styles_come_and_go() {
    let sheet = "sprite a 8x1\nplay once ; why\nframe east\n0F ; one\nframe next ; two\nF0\n";
    let check =
        |change: fn(&mut Drawing), expected: &str| assert_eq!(drawn(sheet, change), expected);
    check(
        |it| it.frames.swap(0, 1),
        "sprite a 8x1\nplay once ; why\nframe next ; two\nF0\nframe east\n0F ; one\n",
    );
    check(
        |it| _ = it.frames.remove(0),
        "sprite a 8x1\nplay once ; why\nframe next ; two\nF0\n; one\n",
    );
    check(
        |it| (it.animation, it.colours) = (Some((9, Playback::Moving)), Some([0x2A, 0x1A, 0x0F])),
        &sheet.replace("play once", "ticks 9\ncolours green\nplay moving"),
    );
    check(
        |it| (it.frames[1].pixels, it.frames[1].has_own_mask) = ("32411100".into(), true),
        &sheet.replace("F0", "E0\nmask\n######..\nshade\n.##.....\ndark\n..#....."),
    );
    check(
        |it| (it.frames[1].name, it.frames[1].mirrors) = ("west".into(), Some("east".into())),
        &sheet.replace("next ; two\nF0", "west mirrors east ; two"),
    );
}

#[test]
fn a_drawing_is_brought_in_whole_or_cut_into_frames_and_is_never_drawn_on() {
    let png = |width, height| {
        let pixel = |x: u32, y: u32| {
            image::Rgba([255, 255, 255, 255 * u8::from((x + y).is_multiple_of(3))])
        };
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbaImage::from_fn(width, height, pixel)
            .write_to(&mut bytes, image::ImageFormat::Png)
            .unwrap();
        bytes.into_inner()
    };
    let import = |bytes, size| {
        try_edit(&Files::default(), Edit::Import { file: "urn.png".into(), bytes, size })
    };
    assert!(import(png(64, 16), None).unwrap_err().contains("48"));
    for (bytes, size, frames) in [(png(16, 16), None, 1), (png(64, 16), Some((16, 16)), 4)] {
        let files = import(bytes.clone(), size).unwrap();
        let sprite = sprites(&files).remove(0);
        assert_eq!((&files.0["gfx/urn.png"], sprite.drawing.frames.len()), (&bytes, frames));
        let draw = Edit::Draw { name: sprite.name, drawing: sprite.drawing };
        assert!(try_edit(&files, draw).unwrap_err().contains("comes from a drawing"));
    }
}

#[test]
fn drawing_a_sprite_as_it_is_changes_nothing() {
    for sheet in ["gfx/wizard.hex", "gfx/creatures.hex", "starter/gfx/things.hex"] {
        let files = only(SHEET, std::fs::read(root().join(sheet)).unwrap());
        for sprite in sprites(&files) {
            let draw = Edit::Draw { name: sprite.name, drawing: sprite.drawing };
            assert_eq!(text(&try_edit(&files, draw).unwrap(), SHEET), text(&files, SHEET));
        }
    }
}

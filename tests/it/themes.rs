//! Rooms' looks: themes, backdrops, the author's own panel, and sprites that walk.

use std::collections::BTreeSet;

use image::{Rgb, RgbImage, RgbaImage, imageops};
use romancer_formats::Files;
use romancer_hardware::{Buttons, Palette, Picture, Target};
use romancer_play::{Rig, golden};

use crate::fixture::{self, build, edit, messages};
use crate::support::root;
use crate::title::check_image;

pub const STOCK: [&str; 5] = ["castle", "cave", "forest", "village", "shore"];
const PRIZE: &str = "== objects.csv\nobject,state,graphic,trigger,flags,harm
prize,lying,ball,use,take light,\n,found,,,win,\nthorn,sharp,box,,,1";

/// A room with a prize and a thorn at its front, and these keys.
fn room(keys: &str, more: &str) -> Files {
    fixture::files(&format!(
        "{PRIZE}\n== rooms.toml\n[hall]\n{keys}
objects = [{{ name = 'prize', at = [100, 46] }}, {{ name = 'thorn', at = [0, 46] }}]
== play\nwait 2\nshot first\nhold right 30\nwait 1\n{more}"
    ))
}

/// The Spectrum's and the NES's, each checked against the reference's on the way.
fn first_shots(files: &Files) -> [RgbImage; 2] {
    let shots = build(files).lockstep().outcome.shots;
    Target::ALL.map(|target| {
        golden::image_of(&shots.iter().find(|it| it.0 == "first" && it.1 == target).unwrap().2)
    })
}

fn add_png(files: &mut Files, name: &str, image: &RgbImage) {
    files.0.insert(name.into(), golden::encode(image));
}

/// Those of some lines of the window or the panel.
fn colours(image: &RgbImage, target: Target, lines: std::ops::Range<u32>) -> BTreeSet<[u8; 3]> {
    let rows = image.rows().skip((window_top(target) + lines.start) as usize).take(lines.len());
    rows.flatten().map(|pixel| pixel.0).collect()
}

fn window_top(target: Target) -> u32 {
    [0, 24][target as usize]
}

#[test]
#[ignore = "slow"]
fn the_manuals_gallery_is_what_the_roms_show() {
    let files = fixture::folder("tests/scenes/themes", "tour.play");
    assert_eq!(messages(&files), "");
    let shots = build(&files).lockstep().outcome.shots;
    for theme in STOCK {
        let mut both = RgbImage::new(2 * 256, 208);
        for (_, target, picture) in shots.iter().filter(|shot| shot.0 == theme) {
            let (left, top) = (256 * *target as i64, 4 - i64::from(window_top(*target)));
            imageops::replace(&mut both, &golden::image_of(picture), left, top);
        }
        let large = imageops::resize(&both, 2 * both.width(), 2 * both.height(), imageops::Nearest);
        check_image(&large, &root().join(format!("docs/themes/{theme}.png")));
    }
}

/// Each has every kind of doorway, and is crossed from end to end.
#[test]
#[ignore = "slow"]
fn every_kind_of_room_is_drawn_rightly_in_every_theme() {
    let kinds = ["sections = 16", "sections = 4", "camera = 'flip'", "dark = true"];
    for (number, theme) in STOCK.into_iter().enumerate() {
        let doors = ["left", "back", "right", "front"].map(|wall| {
            format!("{{ wall = '{wall}', to = 'den', tunnel = {} }}", wall == "back" && number == 1)
        });
        let files = fixture::files(&format!(
            "{PRIZE}\n== rooms.toml\n[hall]\ntheme = '{theme}'\n{}\ndoors = [{}]
features = [{{ graphic = 'barrel', at = [20, 4] }}, {{ graphic = 'fern', at = [100, 20] }}]
objects = [{{ name = 'prize', at = [100, 46] }}, {{ name = 'thorn', at = [0, 46] }}]
[den]\ntheme = '{}'\n{}\n== play\nenter den\nhold left 40\nenter hall\nhold right 60\nwait 1",
            kinds[number % 4],
            doors.join(", "),
            STOCK[(number + 1) % 5],
            kinds[(number + 1) % 4],
        ));
        assert_eq!(messages(&files), "", "{theme}");
        build(&files).lockstep();
    }
}

#[test]
#[ignore = "slow"]
fn a_game_pays_only_for_the_themes_that_it_uses() {
    let plain = room("", "");
    let mut unused = plain.clone();
    edit(&mut unused, "themes.toml", |_| "[moor]\nlike = 'forest'".into());
    assert!(fixture::image(&plain) == fixture::image(&unused));
}

#[test]
#[ignore = "slow"]
fn a_theme_changes_what_it_names_and_leaves_out_what_is_false() {
    let mut files = room("theme = 'void'", "");
    let parts =
        ["ceiling_line", "corner", "ceiling_edge", "patches"].map(|it| format!("{it} = false\n"));
    let own = "spectrum = { sky = 'white on blue' }\nnes = { sky = '21 16 30' }\nsky = 'shore_sky'";
    edit(&mut files, "themes.toml", |_| format!("[void]\n{}{own}", parts.concat()));
    let [spectrum, nes] = first_shots(&files);
    assert_eq!(colours(&spectrum, Target::Spectrum, 0..24), [[0, 0, 255]].into());
    assert!(colours(&nes, Target::Nes, 0..24).contains(&Palette::Nes.rgb(0x21)));
    assert_eq!(colours(&spectrum, Target::Spectrum, 24..56), [[0; 3]].into());
    assert_eq!(colours(&nes, Target::Nes, 24..56), [[0; 3], Palette::Nes.rgb(0x0C)].into());
}

#[test]
#[ignore = "slow"]
fn a_feature_has_its_own_colour_where_the_machine_can_show_it() {
    let shots = |sections: u8| {
        let keys = format!(
            "sections = {sections}\nfeatures = [{{ graphic = 'jewel', at = [72, 0, 24] }}]"
        );
        first_shots(&room(
            &keys,
            &format!("== gfx/jewel.hex\nsprite jewel 16x16\ncolours red\n{}", "FF ".repeat(32)),
        ))
    };
    let reds = [[255, 0, 0], Palette::Nes.rgb(0x16)];
    for (sections, expected) in [(4, [true, true]), (8, [false, true])] {
        let shots = shots(sections);
        let has_red = Target::ALL
            .map(|it| colours(&shots[it as usize], it, 24..80).contains(&reds[it as usize]));
        assert_eq!(has_red, expected, "{sections} sections");
    }
}

#[test]
#[ignore = "slow"]
fn a_games_own_shadow_and_corner_are_shown() {
    let usual = first_shots(&room("", ""));
    for (name, size) in [("shadow", (16, 4)), ("corner", (8, 64))] {
        let mut files = room("", "");
        let art = RgbaImage::from_fn(size.0, size.1, |x, y| {
            [255, 255, 255, 255 * u8::from(x > y % 4)].into()
        });
        let mut png = std::io::Cursor::new(Vec::new());
        art.write_to(&mut png, image::ImageFormat::Png).unwrap();
        files.0.insert(format!("gfx/{name}.png"), png.into_inner());
        let own = first_shots(&files);
        assert!(own[0] != usual[0] && own[1] != usual[1], "{name}");
    }
}

#[test]
#[ignore = "slow"]
fn a_backdrop_is_fitted_to_each_machine_and_what_is_lost_is_told() {
    let with = |paint: &dyn Fn(u32, u32) -> [u8; 3]| {
        let mut files = room("backdrop = 'hills.png'", "");
        add_png(&mut files, "hills.png", &RgbImage::from_fn(256, 88, |x, y| Rgb(paint(x, y))));
        files
    };
    let green = Palette::Nes.rgb(0x2A);
    let hills = with(&|x, y| if y > 40 + x % 32 { green } else { [0; 3] });
    assert_eq!(messages(&hills), "");
    let [spectrum, nes] = first_shots(&hills);
    assert!(colours(&spectrum, Target::Spectrum, 48..56).contains(&[0, 255, 0]));
    assert!(colours(&nes, Target::Nes, 48..56).contains(&green));

    let noise = with(&|x, y| [x * y * 7, x * x + y * 31, y * y * 5 + x * 13].map(|it| it as u8));
    let said = messages(&noise);
    for loss in ["needs more than its", "on the NES, ", "on the Spectrum, "] {
        assert!(said.contains(loss), "{said}");
    }
    first_shots(&noise);

    let mut narrow = room("backdrop = 'hills.png'", "");
    add_png(&mut narrow, "hills.png", &RgbImage::new(200, 88));
    assert!(messages(&narrow).contains("make it 256 wide for the back wall, or 384 for the whole"));
}

#[test]
#[ignore = "slow"]
fn a_panel_comes_from_a_picture_and_its_texts_can_be_read() {
    for paper in [[255, 255, 255], [0, 0, 0], [0, 0, 215]] {
        let mut files = room("name = 'The Hall'", "");
        edit(&mut files, "game.toml", |text| format!("{text}pictures = {{ panel = 'panel.png' }}"));
        let frame = |x: u32, y: u32| if y < 4 && x % 8 < 4 { [215, 0, 0] } else { paper };
        add_png(&mut files, "panel.png", &RgbImage::from_fn(256, 48, |x, y| Rgb(frame(x, y))));
        edit(&mut files, "play", |script| format!("wait 6\n{script}"));
        for (target, shot) in Target::ALL.into_iter().zip(first_shots(&files)) {
            let top = [144, 152][target as usize];
            let is_red = |rgb: &[u8; 3]| rgb[0] > 150 && rgb[1] < 70 && rgb[2] < 70;
            assert!(colours(&shot, target, top..top + 4).iter().any(is_red), "{target:?}");
            let name = imageops::crop_imm(&shot, 16, window_top(target) + top + 8, 152, 32);
            let lights = BTreeSet::from_iter(imageops::grayscale(&*name).into_raw());
            assert!(
                lights.last().unwrap() - lights.first().unwrap() > 128,
                "{target:?}, {paper:?}"
            );
        }
    }
}

/// The top line of what is lit in the middle of the window, and how many pixels are.
fn figure(picture: &Picture) -> Option<(usize, usize)> {
    let lines = picture.pixels.chunks(256).enumerate().take(140).skip(92);
    let lit = lines
        .map(|(line, pixels)| (line, pixels[72..184].iter().filter(|&&it| it % 8 != 0).count()));
    let lit = Vec::from_iter(lit.filter(|it| it.1 > 0));
    Some((lit.first()?.0, lit.iter().map(|it| it.1).sum()))
}

/// Each frame has a different number of pixels, and there is no shadow to add to them.
#[test]
#[ignore = "slow"]
fn a_player_who_walks_stands_still_steps_acts_and_is_hurt() {
    let frames = [("stand", "01"), ("step", "03"), ("stride", "07"), ("act", "0F"), ("hurt", "1F")];
    let sheet =
        frames.map(|(name, row)| format!("frame {name}\n{}\n", format!("{row} ").repeat(8)));
    let built = build(&fixture::files(&format!(
        "== game.toml\nformat = 1\ntitle = 'Test'
player = {{ sprite = 'walker', walks = true, room = 'hall', at = [20, 24] }}
== gfx/walker.hex\nsprite walker 8x8\n{}
== objects.csv\nobject,state,graphic,text,trigger,flags,harm\ntoy,lying,ball,,,take,
thorn,sharp,,,,,1\nprize,lying,,,touch,,\n,found,,,,win,
== rooms.toml\n[hall]\nsections = 4\nobjects = [{{ name = 'thorn', at = [100, 24] }},
  {{ name = 'toy', at = [20, 24] }}, {{ name = 'prize', at = [0, 0] }}]",
        sheet.concat()
    )));
    let mut rig = Rig::start(&built.compiled, &built.roms).and_then(Rig::in_lockstep).unwrap();
    rig.tick(Buttons::NONE).unwrap();
    let mut seen = |buttons: Buttons, ticks: usize| {
        let figures = (0..ticks).map(|_| {
            rig.tick(buttons).unwrap();
            figure(&rig.sessions[0].machine.picture())
        });
        let figures = BTreeSet::from_iter(figures.skip(2).flatten());
        assert!(
            figures.iter().all(|it| it.0 == figures.first().unwrap().0),
            "it bobs: {figures:?}"
        );
        Vec::from_iter(figures.iter().map(|it| frames[it.1 / 8 - 1].0))
    };
    assert_eq!(seen(Buttons::FIRE, 5), ["act"]);
    assert_eq!(seen(Buttons::NONE, 40), ["stand"]);
    assert_eq!(seen(Buttons::RIGHT, 14), ["step", "stride"]);
    assert_eq!(seen(Buttons::NONE, 12).first(), Some(&"stand"));
    assert!(seen(Buttons::RIGHT, 40).contains(&"hurt"));
}

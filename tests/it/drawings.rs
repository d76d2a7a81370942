//! Art from paint programs gives the same ROM as the same art in hex.

use png::{BitDepth, ColorType};
use romancer_base::Sources;
use romancer_formats::Files;
use romancer_formats::export::{self, Sprite, own_sprites};
use romancer_rom::spectrum;

use crate::fixture::{self, build, edit, image, messages, with_sprite};
use crate::support::cases;

/// Clear, black, shade and ink. The hole in the middle is not in the default mask.
const PIXELS: [[u8; 8]; 3] =
    [[0, 1, 3, 3, 2, 1, 0, 0], [1, 3, 0, 0, 2, 2, 1, 0], [0, 0, 3, 2, 0, 0, 0, 1]];
const HEX: &str = "38 4C 30\nmask\n7C CE 31\nshade\n08 0C 10";
const MIRROR: &str = "1C 32 0C\nmask\n3E 73 8C\nshade\n10 30 08";
/// The clear colour is a bright one, and the black is not quite black.
const COLOURS: [[u8; 4]; 4] =
    [[255, 0, 255, 0], [20, 12, 28, 255], [40, 90, 200, 255], [250, 230, 90, 255]];

fn png(
    colour: ColorType,
    depth: BitDepth,
    rows: &[Vec<u8>],
    sample: impl Fn(u8) -> Vec<u16>,
) -> Vec<u8> {
    let (mut file, bits) = (Vec::new(), depth as usize);
    let mut encoder = png::Encoder::new(&mut file, rows[0].len() as u32, rows.len() as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        // Back to front, so that nothing can be read from an index itself.
        let used = COLOURS.iter().rev();
        encoder.set_palette(Vec::from_iter(used.clone().flat_map(|it| it[..3].to_vec())));
        encoder.set_trns(Vec::from_iter(used.map(|it| it[3])));
    } else if colour == ColorType::Rgb {
        encoder.set_trns(Vec::from_iter(sample(0).into_iter().flat_map(u16::to_be_bytes)));
    }
    let pack = |row: &Vec<u8>| {
        let samples = row.iter().flat_map(|&pixel| sample(pixel));
        let bits = Vec::from_iter(
            samples.flat_map(|it| (0..bits).rev().map(move |bit| (it >> bit & 1) as u8)),
        );
        Vec::from_iter(
            bits.chunks(8).map(|byte| (0..).zip(byte).map(|(at, bit)| bit << (7 - at)).sum::<u8>()),
        )
    };
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&Vec::from_iter(rows.iter().flat_map(pack)))
        .unwrap();
    file
}

fn rgba(rows: &[Vec<u8>]) -> Vec<u8> {
    let colour = |pixel: u8| COLOURS.get(usize::from(pixel)).copied().unwrap_or([200, 0, 0, 255]);
    png(ColorType::Rgba, BitDepth::Eight, rows, |pixel| colour(pixel).map(u16::from).into())
}

fn rows() -> Vec<Vec<u8>> {
    PIXELS.map(Vec::from).into()
}

fn mirrored_rows() -> Vec<Vec<u8>> {
    rows().into_iter().map(|row| row.into_iter().rev().collect()).collect()
}

fn with_drawing(sheet: &str, name: &str, bytes: Vec<u8>) -> Files {
    let mut files = with_sprite(sheet);
    files.0.insert(format!("gfx/{name}"), bytes);
    files
}

fn keyed_in(frames: &str) -> Vec<u8> {
    image(&with_sprite(&format!("sprite art 8x3\n{frames}")))
}

#[test]
#[ignore = "slow"]
fn a_png_of_any_depth_is_a_sprite_with_its_mask_from_alpha_alone() {
    use BitDepth::*;
    use ColorType::*;
    let expected = keyed_in(HEX);
    let depths = [Two, Four, Eight].map(|depth| (Indexed, depth));
    let direct = [Rgb, Rgba, GrayscaleAlpha].map(|colour| [(colour, Eight), (colour, Sixteen)]);
    for (colour, depth) in depths.into_iter().chain(direct.concat()) {
        let sample = |pixel: u8| {
            let guns = COLOURS[usize::from(pixel)]
                .map(|gun| u16::from(gun) * if depth == Sixteen { 257 } else { 1 });
            match colour {
                Indexed => vec![3 - u16::from(pixel)],
                GrayscaleAlpha => vec![guns[1], guns[3]],
                _ => guns[..colour.samples()].into(),
            }
        };
        let files = with_drawing("", "Art.PNG", png(colour, depth, &rows(), sample));
        assert!(image(&files) == expected, "{colour:?} {depth:?}");
    }
    // With no alpha, black is opaque.
    let one_bit = png(Grayscale, One, &rows(), |pixel| vec![(pixel >= 2).into()]);
    assert!(
        build(&with_drawing("", "art.png", one_bit)).image()
            == keyed_in("38 4C 30\nmask\nFF FF FF")
    );
}

#[test]
#[ignore = "slow"]
fn a_sheet_cuts_a_png_into_frames() {
    let side_by_side = |(left, right): (Vec<u8>, Vec<u8>)| [left, right].concat();
    let mut grid = Vec::from_iter(rows().into_iter().zip(mirrored_rows()).map(side_by_side));
    grid.extend(rows().into_iter().zip(vec![vec![0; 8]; 3]).map(side_by_side));
    for (sheet, frames) in [
        ("8x3 from my art.png", format!("frame\n{HEX}\nframe\n{MIRROR}\nframe\n{HEX}")),
        ("8x3 from \"My Art.png\" at 8 0", MIRROR.into()),
        (
            "8x3 from my art.png\nframe north\nframe south",
            format!("frame north\n{HEX}\nframe south\n{MIRROR}"),
        ),
        (
            "8x3 from my art.png at 0 3\nticks 9\nframe east\nframe west mirrors east",
            format!("ticks 9\nframe east\n{HEX}\nframe west\n{MIRROR}"),
        ),
        // A width that is not a multiple of 8 is centred.
        ("4x3 from my art.png at 2 0", "38 0C 30\nmask\n3C 0C 30\nshade\n08 0C 10".into()),
    ] {
        let files = with_drawing(&format!("sprite art {sheet}"), "my art.png", rgba(&grid));
        assert!(image(&files) == keyed_in(&frames), "{sheet}");
    }
}

pub fn record(start: u16, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 6).to_le_bytes()[..], &start.to_le_bytes(), body].concat()
}

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Four frames: the art, its mirror, a link to the first, and the mirror. All have a hidden layer
/// over them, and a layer in a hidden group.
fn aseprite(depth: u16, tags: &[(&str, u16, u16, u8)]) -> Vec<u8> {
    let layer = |flags, kind, level| {
        record(0x2004, &[words(&[flags, kind, level, 0, 0, 0, 255, 0, 0])].concat())
    };
    let pixel = |pixel: &u8| match (depth, COLOURS[usize::from(*pixel)]) {
        (8, _) => vec![*pixel],
        (16, colour) => vec![colour[1], colour[3]],
        (_, colour) => colour.into(),
    };
    let cel = |layer: u16, kind: u8, rest: Vec<u8>| {
        record(0x2005, &[words(&[layer, 0, 0]), vec![255, kind, 0], vec![0; 7], rest].concat())
    };
    let drawn = |layer, rows: Vec<Vec<u8>>| {
        cel(layer, 0, [words(&[8, 3]), rows.concat().iter().flat_map(pixel).collect()].concat())
    };
    let palette = COLOURS.map(|[red, green, blue, _]| [0, 0, red, green, blue, 255]).concat();
    let tag_bytes = tags.iter().map(|&(name, from, to, direction)| {
        [words(&[from, to]), vec![direction], vec![0; 12], words(&[name.len() as u16]), name.into()]
            .concat()
    });
    let opening = [
        record(0x2019, &[words(&[4, 0, 0, 0, 3, 0, 0, 0, 0, 0]), palette].concat()),
        [layer(1, 0, 0), layer(0, 0, 0), layer(0, 1, 0), layer(1, 0, 1)].concat(),
        record(
            0x2018,
            &[words(&[tags.len() as u16, 0, 0, 0, 0]), tag_bytes.flatten().collect()].concat(),
        ),
        drawn(0, rows()),
    ];
    let hidden = [1, 3].map(|layer| drawn(layer, vec![vec![3; 8]; 3])).concat();
    let frames = [
        opening.concat(),
        drawn(0, mirrored_rows()),
        cel(0, 1, words(&[0])),
        drawn(0, mirrored_rows()),
    ];
    let frames = frames.map(|chunks| record(0xF1FA, &[&[0; 10], &chunks[..], &hidden].concat()));
    let mut header = words(&[0, 0, 0xA5E0, 4, 8, 3, depth, 1]);
    header.resize(128, 0);
    [header, frames.concat()].concat()
}

#[test]
#[ignore = "slow"]
fn an_aseprite_files_tags_name_its_frames() {
    let frames = |titles: &[(&str, &str)]| {
        keyed_in(&String::from_iter(
            titles.iter().map(|(name, rows)| format!("frame {name}\n{rows}\n")),
        ))
    };
    let facing = frames(&[("east", HEX), ("", MIRROR), ("west", MIRROR), ("", HEX)]);
    let tags = [("Walk", 0, 3, 0), ("East", 0, 1, 0), ("west", 2, 3, 1)];
    for depth in [8, 16, 32] {
        assert!(
            image(&with_drawing("", "art.aseprite", aseprite(depth, &tags))) == facing,
            "{depth}"
        );
    }
    let overlapping =
        aseprite(32, &[("all", 0, 3, 0), ("east", 1, 1, 0), ("west", 2, 2, 0), ("east", 3, 3, 0)]);
    let expected = frames(&[("", HEX), ("east", MIRROR), ("", MIRROR), ("west", HEX)]);
    assert!(build(&with_drawing("", "art.ase", overlapping)).image() == expected);
    let to_and_fro = with_drawing(
        "sprite art from all.ase tag to_and_fro",
        "all.ase",
        aseprite(32, &[("To and fro", 1, 3, 2)]),
    );
    assert!(image(&to_and_fro) == frames(&[("", MIRROR), ("", HEX), ("", MIRROR), ("", HEX)]));
}

#[test]
#[ignore = "slow"]
fn a_spectrum_screen_is_a_picture_or_holds_sprites() {
    let mut screen = vec![0; 6912];
    // The cell at column 1 of row 9, in bright yellow on blue; and one that flashes.
    [screen[2081], screen[2337], screen[2593]] = [0x38, 0x4C, 0x30];
    (screen[6144 + 9 * 32 + 1], screen[6144]) = (0x4E, 0x80);
    let cut = with_drawing("sprite art 8x3 from a.scr at 8 72", "a.scr", screen.clone());
    assert!(image(&cut) == keyed_in("38 4C 30"));

    let pictured = |key: &str, name: &str, bytes: Vec<u8>| {
        let mut files = with_sprite("sprite art 8x1\nFF");
        edit(&mut files, "game.toml", |text| format!("{text}[pictures]\n{key} = '{name}'"));
        files.0.insert(name.into(), bytes);
        files
    };
    let same = image::RgbImage::from_fn(256, 144, |x, y| match (x, y) {
        (8..16, 72..75) if PIXELS[y as usize - 72][x as usize - 8] >= 2 => [255, 255, 0].into(),
        (8..16, 72..80) => [0, 0, 255].into(),
        _ => [0; 3].into(),
    });
    let as_png = pictured("title", "a.png", romancer_play::golden::encode(&same));
    assert!(image(&pictured("title", "a.scr", screen.clone())) == image(&as_png));
    let with_header = [&b"PLUS3DOS"[..], &[0; 120], &screen].concat();
    let tape = spectrum::tape(&build(&pictured("loading", "a.scr", with_header)).roms[0], "game");
    assert!(tape.windows(6912).any(|block| block == screen));
}

#[test]
#[ignore = "slow"]
fn a_drawing_with_a_fault_says_what_and_where() {
    let (mut stray, plain) = (rows(), rgba(&rows()));
    stray[2][5] = 4;
    let mut huge = plain.clone();
    huge[16..24].copy_from_slice(&[0, 1, 0, 0, 0, 1, 0, 0]);
    let sum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&huge[12..29]);
    huge[29..33].copy_from_slice(&sum.to_be_bytes());
    let animation = aseprite(32, &[("east", 0, 1, 0)]);
    let said = [
        ("", "art.png", rgba(&stray)),
        ("", "art.png", rgba(&[vec![3; 64]])),
        ("", "art.png", rgba(&[vec![1; 8]])),
        ("", "art.png", huge),
        ("", "art.png", b"\xFF\xD8\xFF\xE0\0\x10JFIF".into()),
        ("", "art.png", plain[..50].into()),
        ("", "art.aseprite", animation[..200].into()),
        ("", "art.scr", vec![0; 7000]),
        ("", "arts.png", plain.clone()),
        ("sprite art 8x1\nFF", "art.png", plain.clone()),
        ("sprite art 8x2 from a.png", "a.png", plain.clone()),
        ("sprite art 8x3 from a.png\nframe one\nframe two", "a.png", plain.clone()),
        ("sprite e 8x3 form sheet.png\nsprite f 8x1\nframe esat\n0\nsprite art from sheat.png\nsprite b from\nsprite c from sheet.png att 1 2\nsprite d from sheet.png\ntick 2", "sheet.png", plain),
        ("sprite art from a.ase tag eats", "a.ase", animation),
    ]
    .map(|(sheet, name, bytes)| messages(&with_drawing(sheet, name, bytes)));
    insta::assert_snapshot!(said.join("----\n"));
}

fn sprites(name: &str, bytes: Vec<u8>) -> Vec<Sprite> {
    let (files, mut sources, mut report) =
        (Files([(name.into(), bytes)].into()), Sources::default(), Vec::new());
    let graphics = own_sprites(&files, &mut sources, &mut report);
    assert_eq!(report, []);
    Sprite::with_comments(graphics, &sources)
}

#[test]
#[ignore = "slow"]
fn every_sheet_in_the_project_comes_back_from_a_png_with_nothing_lost() {
    let folders = ["gfx", "gfx/stage", "starter/gfx", "roms/mouse/gfx", "roms/spells/gfx"];
    let paths = folders.into_iter().flat_map(|folder| cases(folder, ""));
    let sheets = paths.filter(|path| path.extension() == Some("hex".as_ref()));
    let odd = b"; all shade\nsprite a 40x1\nplay once\nticks 4\ncolours 05 3A\n0000000001 ; end\nshade\n0000000001\nframe b\nFF00000000";
    for bytes in sheets.map(|path| std::fs::read(path).unwrap()).chain([odd.into()]) {
        let before = sprites("gfx/a.hex", bytes.clone());
        let text = export::hex_sheet(&sprites("gfx/b.png", export::png_sheet(&before).unwrap()));
        let facts = |sprites: &[Sprite]| {
            let each = sprites.iter().map(|Sprite { graphic: it, .. }| {
                format!("{:?}", (&it.name, it.width, &it.frame_titles, it.animation, it.colours))
            });
            (
                Vec::from_iter(each),
                Vec::from_iter(sprites.iter().map(|it| it.graphic.frames.clone())),
            )
        };
        assert!(facts(&sprites("gfx/c.hex", text.clone().into())) == facts(&before), "{text}");
        let original = String::from_utf8(bytes).unwrap();
        let comments = original.lines().filter_map(|line| Some(line[line.find(';')?..].trim_end()));
        comments.for_each(|comment| assert!(text.contains(comment), "{comment}"));
    }
    let mut files = fixture::mouse();
    let sheet = files.0.remove("gfx/things.hex").unwrap();
    files
        .0
        .insert("gfx/things.png".into(), export::png_sheet(&sprites("gfx/a.hex", sheet)).unwrap());
    assert!(image(&files) == image(&fixture::mouse()));
}

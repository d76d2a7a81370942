//! Sprites written out again: as a hex sheet, as a PNG that can be read back, and as a contact sheet.

mod contact;
mod text;

use std::ops::Range;

use image::{Pixel as _, Rgba, RgbaImage};
use romancer_game::Graphic;
use romancer_game::limits::IMAGE_SIDE;
use romancer_stage::{Bitmap, Pixel};

use crate::drawings::{self, DARK, LAYOUT_HEADING, LAYOUT_KEYWORD, SHADE};

pub use crate::art::{THIS_FILE, naming, own_sprites};
pub use crate::sheet::{PLANES, STYLES, style_lines};
pub use contact::contact_sheet;
pub use text::{Sprite, hex_sheet};

/// It holds a whole number of frames of every width but 40.
const WIDTH: usize = 384;

/// Where each sprite's first frame goes, and the height of them all. Frames lie side by side, and a
/// sprite that needs more than one row starts at the left.
fn arrange(sprites: &[Sprite]) -> (Vec<(usize, usize)>, usize) {
    let (mut right, mut band): (_, Range<usize>) = (0, 0..0);
    let places = sprites.iter().map(|sprite| {
        let (Graphic { width, height, .. }, count) =
            (&sprite.graphic, sprite.drawn_frames().count());
        if right + count * width > WIDTH {
            (right, band.start) = (0, band.end);
        }
        band.end = band.end.max(band.start + count.div_ceil(WIDTH / width) * height);
        right += count * width;
        (right - count * width, band.start)
    });
    (places.collect(), band.end)
}

/// A sheet that takes these sprites from the PNG that [`png_sheet`] makes of them.
pub fn layout(sprites: &[Sprite]) -> String {
    let placed = sprites.iter().zip(arrange(sprites).0);
    let texts =
        placed.map(|(sprite, (x, y))| sprite.text(Some(&format!("{THIS_FILE} at {x} {y}"))));
    format!("{LAYOUT_HEADING}\n{}", Vec::from_iter(texts).join("\n"))
}

/// Whether a PNG carries the names of its sprites.
pub fn has_layout(png: &[u8]) -> bool {
    drawings::layout(png).is_some()
}

pub fn png_sheet(sprites: &[Sprite]) -> Result<Vec<u8>, String> {
    let (places, height) = arrange(sprites);
    if height > IMAGE_SIDE as usize {
        return Err(format!("the PNG would be {height} high, and the limit is {IMAGE_SIDE}"));
    }
    let mut canvas = Bitmap::blank(WIDTH as i32, height as i32);
    let mut on_nes = canvas.clone();
    for (sprite, (left, top)) in sprites.iter().zip(places) {
        let Graphic { width, height, .. } = sprite.graphic;
        for (n, frame) in sprite.drawn_frames().enumerate() {
            let (x, y) = (left + n % (WIDTH / width) * width, top + n / (WIDTH / width) * height);
            canvas.draw(&Bitmap::of(&sprite.graphic, frame), x as i32, y as i32);
            on_nes.draw(&Bitmap::nes_sprite(&sprite.graphic, frame), x as i32, y as i32);
        }
    }
    let image = RgbaImage::from_fn(WIDTH as u32, height as u32, |x, y| {
        match canvas.get(x as i32, y as i32) {
            Pixel::Clear => Rgba([0; 4]),
            Pixel::Black => Rgba([0, 0, 0, 255]),
            Pixel::Shade if on_nes.get(x as i32, y as i32) == Pixel::Black => DARK.to_rgba(),
            Pixel::Shade => SHADE.to_rgba(),
            Pixel::Ink => Rgba([255; 4]),
        }
    });
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder
        .add_itxt_chunk(LAYOUT_KEYWORD.into(), layout(sprites))
        .and_then(|()| encoder.write_header()?.write_image_data(&image));
    written.map(|()| file).map_err(|error| error.to_string())
}

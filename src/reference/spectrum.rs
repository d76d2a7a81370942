//! A view as the Spectrum shows it.

use super::View;
use crate::emulator::{Palette, Picture};
use crate::source::Colour;
use crate::stage::{Bitmap, WINDOW_HEIGHT, WINDOW_WIDTH, panel};

const BRIGHT: u8 = 8;

/// `stage` is the room's scenery, with everything at an even x.
pub fn paint_spectrum(view: &View, stage: &Bitmap, colour: Colour) -> Picture {
    let mut screen = Bitmap::blank(WINDOW_WIDTH, WINDOW_HEIGHT + 8 * panel::ROWS);
    screen.draw(stage, -view.camera, 0);
    for sprite in &view.sprites {
        screen.draw(&sprite.bitmap, sprite.left & !1, sprite.top);
    }
    screen.draw(&panel::frame(), 0, WINDOW_HEIGHT);
    screen.draw(&view.lettering, 0, WINDOW_HEIGHT);
    let pixel = |at: i32| {
        let (x, y) = (at % screen.width, at / screen.width);
        let [paper, ink] = match (x / 8, y - WINDOW_HEIGHT) {
            (_, ..0) => [0, BRIGHT + colour as u8],
            (column, line) if panel::is_paper(column, line / 8) => [Colour::Yellow as u8, 0],
            (panel::FIRST_ICON_COLUMN.., _) => [0, BRIGHT + Colour::White as u8],
            _ => [0, Colour::Yellow as u8],
        };
        if screen.get(x, y).is_lit() { ink } else { paper }
    };
    Picture {
        palette: Palette::Spectrum,
        pixels: (0..screen.width * screen.height).map(pixel).collect(),
    }
}

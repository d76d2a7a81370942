//! A view as the Spectrum shows it.

use romancer_game::{Colour, Game};
use romancer_hardware::{Palette, Picture};
use romancer_stage::tints::Tint;
use romancer_stage::{Bitmap, PanelArt, Pixel, WINDOW_HEIGHT, WINDOW_WIDTH, panel, tunnel, vista};

use crate::view::View;

const BRIGHT: u8 = 8;
/// Each shade of a vista, as it is on even lines.
const DITHERS: [u8; 4] = [0, 0x88, 0xAA, 0xEE];

/// There is only one black.
fn paper_and_ink(attribute: u8) -> [u8; 2] {
    [attribute >> 3 & 7, attribute & 7]
        .map(|it| if it == 0 { 0 } else { it | attribute >> 3 & BRIGHT })
}

/// `stage` is the room's scenery, with everything at an even x.
pub fn paint_spectrum(
    view: &View,
    (stage, tints): (&Bitmap, &[Tint]),
    panel: &PanelArt,
    game: &Game,
) -> Picture {
    let mut screen = Bitmap::blank(WINDOW_WIDTH, WINDOW_HEIGHT + 8 * panel::ROWS);
    if let Some((_, frame)) = &view.vista {
        let pixel = |x: i32, y: i32| {
            let dither = DITHERS[usize::from(vista::shade_at(frame, x, y))] >> (y % 2);
            if dither << (x % 4) & 0x80 == 0 { Pixel::Clear } else { Pixel::Ink }
        };
        screen.draw(&Bitmap::new(WINDOW_WIDTH, WINDOW_HEIGHT, pixel), 0, 0);
    } else if view.tunnel.is_none() {
        screen.draw(stage, -view.camera, 0);
    }
    for sprite in &view.sprites {
        screen.draw(&sprite.bitmap, sprite.left & !1, sprite.top);
    }
    for (cell, (lines, _)) in (0..).zip(&panel.cells).filter(|it| it.1.0 != [0; 8]) {
        screen.draw(&Bitmap::glyph(*lines, 1, 1), cell % 32 * 8, WINDOW_HEIGHT + cell / 32 * 8);
    }
    screen.draw(&view.lettering, 0, WINDOW_HEIGHT);
    let ink = view.vista.as_ref().map_or(game.rooms[view.room].colour, |vista| vista.0);
    let colours = |column: i32, row: i32| match (row - WINDOW_HEIGHT / 8, view.tunnel) {
        (..0, Some((colour, phase))) => {
            let (wall, white) = (colour as u8, Colour::White as u8);
            let end = [0, BRIGHT + white];
            let lights: [_; tunnel::PHASES] = [[BRIGHT + wall, BRIGHT + white], [wall, white], end];
            let band = tunnel::band(8 * column, 8 * row, 8);
            band.map_or(end, |band| lights[(band + phase) % tunnel::PHASES])
        }
        (..0, None) if view.is_dark => [0, Colour::Blue as u8],
        (..0, None) => {
            let covers = |it: &&Tint| it.columns.contains(&column) && it.rows.contains(&row);
            let tint = tints.iter().filter(|_| view.vista.is_none()).rfind(covers);
            tint.map_or([0, BRIGHT + ink as u8], |tint| paper_and_ink(tint.attribute))
        }
        (row, _) => paper_and_ink(panel.cells[(32 * row + column) as usize].1),
    };
    let cells: Vec<_> = (0..32 * screen.height / 8).map(|at| colours(at % 32, at / 32)).collect();
    let mut pixels = Vec::with_capacity(64 * cells.len());
    for y in 0..screen.height {
        for (eight, cell) in
            screen.line(y).as_chunks::<8>().0.iter().zip(&cells[y as usize / 8 * 32..])
        {
            pixels.extend(eight.map(|pixel| cell[usize::from(pixel.is_lit())]));
        }
    }
    Picture { palette: Palette::Spectrum, pixels }
}

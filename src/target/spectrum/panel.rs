//! The glyphs, icons and banners that `asm/spectrum/panel.asm` draws.

use super::images::{Images, Use};
use crate::stage::{Pixel, banner, panel};
use crate::target::Compiled;
use crate::target::assembly::Listing;

const YELLOW_ON_BLACK: u8 = 0x06;
const BLACK_ON_YELLOW: u8 = 0x30;
const BRIGHT_WHITE_ON_BLACK: u8 = 0x47;

pub fn write(compiled: &Compiled, images: &mut Images, listing: &mut Listing) {
    let (frame, mut glyphs) = (panel::frame(), compiled.alphabet.glyphs());
    let places = (0..panel::ROWS).flat_map(|row| (0..32).map(move |column| (column, row)));
    let cells = places.map(|(column, row)| {
        let glyph = std::array::from_fn(|line| {
            frame.byte(8 * column, 8 * row + line as i32, Pixel::is_lit)
        });
        if !glyphs.contains(&glyph) {
            glyphs.push(glyph);
        }
        let attribute = match column {
            _ if panel::is_paper(column, row) => BLACK_ON_YELLOW,
            panel::FIRST_ICON_COLUMN.. => BRIGHT_WHITE_ON_BLACK,
            _ => YELLOW_ON_BLACK,
        };
        [attribute, glyphs.iter().take_while(|known| **known != glyph).count() as u8]
    });
    let cells: Vec<_> = cells.collect();
    listing.section("tables", "panel_runs");
    listing.bytes(
        cells.chunk_by(|a, b| a == b).flat_map(|run| [run.len() as u8, run[0][0], run[0][1]]),
    );
    listing.section("tables", "glyphs");
    listing.bytes(glyphs.concat());
    listing.section("tables", "icon_cells");
    listing.bytes(
        panel::icon_cells(compiled.game.player.carry)
            .into_iter()
            .map(|(column, row)| 32 * row + column),
    );
    listing.section("tables", "icons");
    listing.words(compiled.cast.icons.iter().map(|icon| images.add(icon, Use::Icon)));
    for (number, banner) in banner::title_and_ending(&compiled.game).into_iter().enumerate() {
        listing.section("tables", format_args!("banner_{number}"));
        listing.bytes([banner.across, banner.down]);
        for (letter, column, row) in banner.letters {
            listing.line(format_args!(
                " dw {}\n db {}",
                32 * row + column,
                compiled.alphabet.number(letter)
            ));
        }
        listing.words([-1]);
    }
}

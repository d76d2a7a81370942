//! The glyphs, icons and banners that `asm/spectrum/panel.asm` draws.

use romancer_base::intern;
use romancer_stage::{banner, panel};

use super::far::Far;
use super::images::{Images, Use};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

/// What BASIC has until the tape has loaded. A small game's variables do not fill it.
const BASICS_BYTES: usize = 768;

/// Short of memory, they are loaded with the start-up code, which copies them to where BASIC was.
fn write_glyphs(glyphs: &[u8], is_short: bool, listing: &mut Listing) {
    let are_moved = is_short && glyphs.len() <= BASICS_BYTES;
    listing.constant("MOVED_GLYPH_BYTES", if are_moved { glyphs.len() } else { 0 });
    if are_moved {
        listing.section("cold_vars", "glyphs");
        listing.line(" ds MOVED_GLYPH_BYTES");
        listing.section("start_up", "loaded_glyphs");
    } else {
        listing.section("tables", "glyphs");
    }
    listing.bytes(glyphs);
}

pub fn write(
    compiled: &Compiled,
    images: &mut Images,
    (far, is_short): (Option<&Far>, bool),
    listing: &mut Listing,
) {
    let mut glyphs = compiled.words.glyphs.clone();
    let cells =
        compiled.panel.cells.iter().map(|&(glyph, attribute)| {
            [attribute, intern(&mut glyphs, glyph, |glyph| glyph) as u8]
        });
    let cells: Vec<_> = cells.collect();
    listing.topics.begin(Purpose::Texts, "font and panel");
    listing.section("tables", "panel_runs");
    listing.bytes(
        cells.chunk_by(|a, b| a == b).flat_map(|run| [run.len() as u8, run[0][0], run[0][1]]),
    );
    write_glyphs(&glyphs.concat(), is_short, listing);
    listing.section("tables", "icon_cells");
    listing.bytes(
        panel::icon_cells(&compiled.game).into_iter().map(|(column, row)| 32 * row + column),
    );
    listing.topics.begin(Purpose::Sprites, "icons");
    if let Some(far) = far {
        far.write_icons(compiled, images, listing);
    } else {
        listing.section("tables", "icons");
        listing
            .words(compiled.sprite_set.icons.iter().map(|it| images.add("icons", it, Use::Icon)));
    }
    listing.topics.begin(Purpose::Texts, "font and panel");
    for (number, banner) in banner::title_and_ending(&compiled.game).into_iter().enumerate() {
        listing.section("tables", format_args!("banner_{number}"));
        listing.bytes([banner.across, banner.down]);
        for (letter, column, row) in banner.letters {
            listing.line(format_args!(
                " dw {}\n db {}",
                32 * row + column,
                compiled.words.number(letter)
            ));
        }
        listing.words([-1]);
    }
}

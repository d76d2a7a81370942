//! The glyphs, icons and banners that `asm/spectrum/panel.asm` draws.

use romancer_base::intern;
use romancer_stage::{banner, panel};

use super::images::{self, Images, Use};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

pub fn write(compiled: &Compiled, images: &mut Images, is_128k: bool, listing: &mut Listing) {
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
    listing.section("tables", "glyphs");
    listing.bytes(glyphs.concat());
    listing.section("tables", "icon_cells");
    listing.bytes(
        panel::icon_cells(&compiled.game).into_iter().map(|(column, row)| 32 * row + column),
    );
    let mut far_icons = Vec::new();
    listing.topics.begin(Purpose::Sprites, "icons");
    listing.section("tables", "icons");
    listing.words(compiled.sprite_set.icons.iter().map(|icon| match is_128k {
        true => format!("far_icon_{}", intern(&mut far_icons, icon, |icon| icon)),
        false => images.add("icons", icon, Use::Icon),
    }));
    listing.section("bulk", "far_icons");
    for (number, icon) in far_icons.into_iter().enumerate() {
        listing.line(format_args!("far_icon_{number}:"));
        listing.bytes(images::bytes(icon, Use::Icon));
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

//! The panel's tiles, which come first in the background's pattern table: its frame, the glyphs,
//! and four for each icon.

use romancer_base::intern;
use romancer_game::Game;
use romancer_stage::{Bitmap, PanelArt, panel};

use super::{BANK, Tile, painted_tile};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::words::Words;

const ICON_BYTES: usize = 64;

/// A part of a letter or an icon, on the paper.
fn written(art: &PanelArt, bitmap: &Bitmap, left: i32, top: i32) -> Tile {
    painted_tile(&Bitmap::new(8, 8, |x, y| art.pen(bitmap.get(left + x, top + y))), 0, 0)
}

/// All but the icons' tiles, which of them is the paper, and the one in each cell of the frame.
fn cut_up(art: &PanelArt, words: &Words) -> (Vec<Tile>, usize, Vec<usize>) {
    let lettered = |rows| written(art, &Bitmap::glyph(rows, 1, 1), 0, 0);
    let mut tiles: Vec<Tile> = vec![[0; 16]];
    let paper = intern(&mut tiles, lettered([0; 8]), |tile| tile);
    let cells =
        (0..32 * panel::ROWS).map(|cell| painted_tile(&art.bitmap, cell % 32 * 8, cell / 32 * 8));
    let map = Vec::from_iter(cells.map(|cell| intern(&mut tiles, cell, |tile| tile)));
    tiles.extend(words.glyphs.iter().copied().map(lettered));
    (tiles, paper, map)
}

/// How many tiles the panel leaves for a stage.
pub(crate) fn stage_tiles(game: &Game, art: &PanelArt, words: &Words) -> usize {
    let first_icon = cut_up(art, words).0.len().next_multiple_of(4);
    256_usize.saturating_sub(first_icon + 4 * panel::icon_cells(game).len())
}

/// Gives the first tile that is left for stages, and the bytes of art.
pub fn write(compiled: &Compiled, listing: &mut Listing) -> (usize, usize) {
    let art = &compiled.panel;
    let (tiles, paper, mut map) = cut_up(art, &compiled.words);
    let first_glyph = tiles.len() - compiled.words.glyphs.len();
    let first_icon = tiles.len().next_multiple_of(4);
    let cells = panel::icon_cells(&compiled.game);
    for (icon, (column, row)) in cells.iter().enumerate() {
        for quarter in 0..4 {
            map[(32 * (row + quarter / 2) + column + quarter % 2) as usize] =
                first_icon + 4 * icon + quarter as usize;
        }
    }
    let first_stage_tile = first_icon + 4 * cells.len();
    let (parts, verb) = (compiled.game.parts, panel::verbs(&compiled.game)[0].len());
    let on_scroll = if parts.menu || parts.talk {
        panel::SCROLL_COLUMNS as usize
    } else {
        panel::LETTERS_PER_TICK
    };
    let counts = panel::counts(&compiled.game).unwrap_or_default().into_iter();
    let count = counts.map(|it| 1 + it.digits as usize).fold(0, usize::max);
    listing.constants([
        ("PANEL_CELLS_PER_TICK", on_scroll + verb + count + usize::from(parts.energy)),
        ("PAPER_TILE", paper),
        ("PAPER_LOW_PLANE", tiles[paper][0].into()),
        ("PAPER_HIGH_PLANE", tiles[paper][8].into()),
        ("FIRST_GLYPH_TILE", first_glyph),
        ("PANEL_TILES", tiles.len()),
        ("FIRST_ICON_TILE", first_icon),
        ("FIRST_STAGE_TILE", first_stage_tile),
    ]);
    listing.section("start_up", "art_panel");
    listing.bytes(tiles.concat());
    listing.section("tables", "panel_map");
    listing.bytes(map);
    (
        first_stage_tile,
        size_of_val(&tiles[..]) + write_icons(art, &compiled.sprite_set.icons, listing),
    )
}

fn write_icons(art: &PanelArt, icons: &[Bitmap], listing: &mut Listing) -> usize {
    listing.topics.begin(Purpose::Sprites, "icons");
    let banks = icons.chunks(BANK / ICON_BYTES).enumerate();
    for (number, icons) in banks.clone() {
        listing.section("art, align 256", format_args!("art_icons_{number}"));
        for icon in icons {
            listing.bytes(
                [(0, 0), (8, 0), (0, 8), (8, 8)]
                    .into_iter()
                    .flat_map(|(x, y)| written(art, icon, x, y - (16 - icon.height) / 2)),
            );
        }
    }
    for (table, function) in [("icon_pages", "hi"), ("icon_banks", "bank")] {
        listing.section("fixed", table);
        listing.bytes(banks.clone().map(|(number, _)| format!("{function}(art_icons_{number})")));
    }
    icons.len() * ICON_BYTES
}

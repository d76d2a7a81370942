//! The tables for the land and for warps.
//!
//! | Table | Has |
//! |---|---|
//! | `land_cells` | for each cell: whether it is in shadow, 5 bits of height, and 2 of tile |
//! | `land_textures`, `land_means` | a page, and a shade, for each tile and then its shadow |
//! | `land_rows` | for each four steps a page, with the row for each height plus the eye's drop |
//! | `land_rays` | for each angle, in two pages: the address of its offsets across |

use romancer_stage::land::{CELLS, Cell, HIGHEST, HIGHEST_EYE, Relief, STEPS, row};
use romancer_stage::vista::{HEIGHT, WIDTH};
use romancer_stage::warp::Portrait;
use romancer_stage::{Bitmap, Pixel};

use super::{Tile, tile};
use crate::Compiled;
use crate::listing::Listing;
use crate::topics::Purpose;
use crate::vista::{self, land, warp};

/// The memory for what is at hand while a vista is drawn.
const NEAR: &str = "scanning";

/// Gives the bytes of art.
pub fn write(compiled: &Compiled, listing: &mut Listing) -> usize {
    let ground = compiled.relief.as_ref().map_or(0, |relief| write_land(relief, listing));
    let warps = write_warps(&compiled.portraits, listing);
    listing.section("art", "art_vista");
    for number in 0..=u8::MAX {
        let shade = |x: i32, y: i32| number >> (6 - y / 4 * 4 - x / 4 * 2) & 3;
        let kinds = [Pixel::Clear, Pixel::Black, Pixel::Shade, Pixel::Ink];
        let cell = Bitmap::new(8, 8, |x, y| kinds[usize::from(shade(x, y))]);
        listing.bytes(tile(&cell, 0, 0, |pixel| pixel as u8));
    }
    ground + warps + 256 * size_of::<Tile>()
}

fn write_land(relief: &Relief, listing: &mut Listing) -> usize {
    vista::write_markers(relief, [0, 0x55, 0xAA, 0xFF], NEAR, listing);
    listing.topics.begin(Purpose::Rooms, "the land");
    land::write_constants(listing);
    listing.constant("HEIGHT_BITS", HIGHEST << 2);
    listing.section("art, align 256", "land_cells");
    let cell = |Cell { height, texture }| (texture as u8).rotate_right(1) | height << 2;
    listing.bytes(land::cells(relief).map(cell));
    listing.line("land_rows:");
    listing.bytes((0..STEPS * 64).map(|at| {
        let depth = i32::from(HIGHEST_EYE) - at as i32 % 256 / 4;
        row(at / 256 * 4 + at % 4, depth).clamp(0, HEIGHT as i32)
    }));
    listing.line("land_textures:");
    listing.bytes(relief.textures.iter().flatten());
    listing.line("land_means:");
    listing.bytes((0..relief.textures.len()).map(|texture| relief.mean(texture)));

    let ([pages, low_bits, texture_rows], rays) = (land::lines(), land::rays());
    listing.section(&format!("{NEAR}, align 256"), "land_lines");
    listing.bytes(pages.iter().map(|page| format!("hi(land_cells)+{page}")));
    listing.bytes([low_bits, texture_rows].concat());
    listing.line("land_rays:");
    for part in ["lo", "hi"] {
        listing.bytes(rays.starts.iter().map(|start| format!("{part}(land_offsets+{start})")));
    }
    listing.line("land_offsets:");
    listing.bytes(rays.offsets);
    CELLS * CELLS + STEPS * 64 + 257 * relief.textures.len()
}

fn write_warps(portraits: &[Portrait], listing: &mut Listing) -> usize {
    listing.topics.begin(Purpose::Rooms, "warps");
    listing.section(NEAR, "stretch_tables");
    listing.bytes(warp::stretches().flatten().flatten());
    let labels = Vec::from_iter((0..portraits.len()).map(|it| format!("art_portrait_{it}")));
    for (portrait, label) in portraits.iter().zip(&labels) {
        listing.section(&format!("art, align {HEIGHT}"), label);
        listing.bytes(warp::pixels(portrait, [0, 1, 2, 3]));
    }
    listing.directory(NEAR, "portraits", &labels);
    portraits.len() * WIDTH * HEIGHT / 2
}

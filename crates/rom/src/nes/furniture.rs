//! The regions' furniture, in the form that `asm/nes/furniture.asm` describes.

use romancer_base::intern;
use romancer_stage::BLOCK;
use romancer_stage::painting::Stamp;

use super::attributes::{self, NAMETABLE_COLUMNS};
use super::background::map_columns;
use super::{Tile, painted_tile};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

const NO_MORE_ATTRIBUTES: u8 = 0xFF;

/// It is the same wherever the wall's pattern is.
#[derive(PartialEq)]
struct Picture {
    tiles: Vec<Tile>,
    /// Each one's offset in the map, and its tile.
    cells: Vec<(i32, usize)>,
}

fn picture(stamp: &Stamp, block: usize, columns: i32) -> Picture {
    let mut tiles = Vec::new();
    let cells = stamp.cells.iter().map(|(x, y, cell)| {
        let offset = y / 8 * columns + (x - BLOCK * block as i32) / 8;
        (offset, intern(&mut tiles, painted_tile(cell, 0, 0), |it| it))
    });
    Picture { cells: cells.collect(), tiles }
}

/// Three bytes for each attribute that it changes.
fn recolouring(stamp: &Stamp, columns: i32) -> Vec<u8> {
    // Each block that it leaves alone differs between these two.
    let [low, high] = [0, 3].map(|other| {
        attributes::of_stage(columns > NAMETABLE_COLUMNS, |x, y| {
            stamp.palette_at(x, y).unwrap_or(other)
        })
    });
    let [unset, set] =
        [0, 3].map(|it| attributes::of_stage(columns > NAMETABLE_COLUMNS, |_, _| it));
    let changed = (0..low.len()).filter(|&at| low[at] ^ high[at] != unset[at] ^ set[at]);
    changed.flat_map(|at| [at as u8, low[at] ^ high[at], low[at]]).collect()
}

/// Gives the bytes of art.
pub(super) fn write(compiled: &Compiled, listing: &mut Listing) -> usize {
    let (kinds, columns) = (&compiled.furniture.kinds, map_columns(compiled));
    if kinds.is_empty() {
        return 0;
    }
    let (mut pictures, mut bytes) = (Vec::new(), 0);
    listing.topics.begin(Purpose::Rooms, "furniture for regions");
    let labels = Vec::from_iter((0..kinds.len()).map(|number| format!("art_stamps_{number}")));
    listing.directory("fixed", "stamps", &labels);
    for (kind, label) in kinds.iter().zip(labels) {
        listing.section("art", &label);
        // Nothing starts in the first block.
        listing.words((0..=kind.stamps.len()).map(|block| format!("{label}_{}", block.max(1))));
        for (block, stamp) in (1..).zip(&kind.stamps) {
            let number = intern(&mut pictures, picture(stamp, block, columns), |it| it);
            let (name, attributes) =
                (format!("art_furniture_{number}"), recolouring(stamp, columns));
            listing.line(format_args!("{label}_{block}:\n db bank({name})\n dw {name}"));
            bytes += attributes.len() + 8;
            listing.bytes(attributes.into_iter().chain([NO_MORE_ATTRIBUTES]));
        }
    }
    for (number, Picture { tiles, cells }) in pictures.iter().enumerate() {
        listing.section("art", format_args!("art_furniture_{number}"));
        listing.bytes([tiles.len(), cells.len()]);
        for (offset, tile) in cells {
            listing.line(format_args!(" dw map+{offset}\n db {tile}"));
        }
        listing.bytes(tiles.concat());
        bytes += 2 + 3 * cells.len() + size_of_val(&tiles[..]);
    }
    bytes
}

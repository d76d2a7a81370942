//! The tables for the land and for warps, which `asm/spectrum/land.asm` and `warp.asm` describe.

use bitvec::prelude::*;
use romancer_stage::land::{CELLS, Cell, HIGHEST_EYE, HORIZON, Relief, STEPS, scale};
use romancer_stage::vista::{HEIGHT, WIDTH};
use romancer_stage::warp::Portrait;

use super::packing;
use crate::Compiled;
use crate::listing::Listing;
use crate::topics::Purpose;
use crate::vista::{self, land, warp};

/// Each shade, as it is on even lines.
const DITHERS: [u8; 4] = [0, 0x88, 0xAA, 0xEE];
const PORTRAIT_BYTES: usize = WIDTH * HEIGHT / 2;
/// A 1 for each distance, and a 0 for each pixel that the furthest is fetched from.
const STRETCH_BYTES: usize = 2 * (WIDTH + HEIGHT) / 8;

/// Gives how much is unpacked over the first view of the scenery, which a vista has no use for.
pub fn write(compiled: &Compiled, is_128k: bool, listing: &mut Listing) -> usize {
    let ground = compiled.relief.as_ref().map_or(0, |it| write_land(it, is_128k, listing));
    let warps = match &compiled.portraits[..] {
        [] => 0,
        portraits => write_warps(portraits, is_128k, listing),
    };
    if is_128k { 0 } else { ground.max(warps) }
}

fn write_land(relief: &Relief, is_128k: bool, listing: &mut Listing) -> usize {
    let shade = |shade: u8| DITHERS[usize::from(shade)];
    vista::write_markers(relief, DITHERS, "tables", listing);
    listing.topics.begin(Purpose::Rooms, "the land");
    land::write_constants(listing);
    listing.constants([("LAND_HORIZON", HORIZON), ("LOWEST_DEPTH", i32::from(HIGHEST_EYE) - 63)]);
    listing.section("tables", "land_scales");
    listing.bytes((0..STEPS).map(scale));

    let (rays, means) = (land::rays(), (0..relief.textures.len()).map(|it| shade(relief.mean(it))));
    let starts = Vec::from_iter(rays.starts.iter().map(|it| CELLS * CELLS + means.len() + it));
    let pages = starts.iter().map(|start| (start / 256) as u8);
    let textures = relief.textures.iter().step_by(if is_128k { 1 } else { 2 });
    let texels = textures.flatten().copied().map(shade);
    let tables = Vec::from_iter(pages.chain(land::lines().concat()).chain(texels));
    listing.section("bulk, align 256", "land_rays");
    listing.bytes(starts.iter().map(|start| start % 256));
    listing.line("land_cells:");
    listing
        .bytes(land::cells(relief).map(|Cell { height, texture }| (texture as u8) << 5 | height));
    listing.line("land_means:");
    listing.bytes(means.chain(rays.offsets));
    listing.line("packed_land_tables:");
    listing.bytes(&packing::pack(&tables).output);
    if is_128k {
        listing.line(format_args!(" align 256\nland_tables: ds {},0", tables.len()));
    }
    tables.len()
}

fn write_warps(portraits: &[Portrait], is_128k: bool, listing: &mut Listing) -> usize {
    listing.topics.begin(Purpose::Rooms, "warps");
    listing.constant("STRETCH_BYTES", STRETCH_BYTES);
    listing.section("tables", "packed_stretches");
    for stage in warp::stretches() {
        let mut bits = BitVec::<u8, Msb0>::new();
        for distances in stage {
            for (before, distance) in [0].iter().chain(&distances).zip(&distances) {
                bits.extend((*before..*distance).map(|_| false).chain([true]));
            }
        }
        bits.resize(8 * STRETCH_BYTES, false);
        listing.bytes(bits.into_vec());
    }
    let labels = Vec::from_iter((0..portraits.len()).map(|it| format!("art_portrait_{it}")));
    for (portrait, label) in portraits.iter().zip(&labels) {
        let pixels = warp::pixels(portrait, DITHERS);
        listing
            .section(&if is_128k { format!("bulk, align {HEIGHT}") } else { "bulk".into() }, label);
        listing.bytes(if is_128k { pixels } else { packing::pack(&pixels).output.clone() });
    }
    listing.section("tables", "portraits");
    labels.iter().for_each(|it| listing.line(format_args!(" dw {it}\n db bank({it})")));
    2 * PORTRAIT_BYTES
}

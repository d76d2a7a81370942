//! The tables for the land and for warps, which `asm/spectrum/land.asm` and `warp.asm` describe.

use bitvec::prelude::*;
use romancer_stage::land::{CELLS, Cell, HIGHEST_EYE, HORIZON, Relief, STEPS, scale};
use romancer_stage::vista::{HEIGHT, WIDTH};
use romancer_stage::warp::Portrait;

use super::far::Far;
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
const BANK: usize = 0x4000;

/// What a vista unpacks over the views of the scenery, which it has no use for.
#[derive(Clone, Copy)]
pub enum Borrowed {
    FirstView(usize),
    /// At `land_rays`, which is as long as `FAR_VIEWS_BYTES` says: from `least` up to `most`.
    FarViews {
        least: usize,
        most: usize,
    },
}

/// Only a split game that has far views `lends` them.
pub fn write(
    compiled: &Compiled,
    far: Option<&mut Far>,
    lends: bool,
    listing: &mut Listing,
) -> Borrowed {
    let is_128k = far.is_some();
    let warps = match &compiled.portraits[..] {
        [] => 0,
        portraits => write_warps(portraits, far, listing),
    };
    match compiled.relief.as_ref().map(|it| write_land(it, (is_128k, lends), listing)) {
        Some(far @ Borrowed::FarViews { .. }) => far,
        _ if is_128k => Borrowed::FirstView(0),
        Some(Borrowed::FirstView(ground)) => Borrowed::FirstView(ground.max(warps)),
        None => Borrowed::FirstView(warps),
    }
}

fn write_land(relief: &Relief, (is_128k, lends): (bool, bool), listing: &mut Listing) -> Borrowed {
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
    let lows = Vec::from_iter(starts.iter().map(|&start| start as u8));
    let cells = land::cells(relief).map(|Cell { height, texture }| (texture as u8) << 5 | height);
    let mut ground = Vec::from_iter(lows.into_iter().chain(cells).chain(means).chain(rays.offsets));
    listing.section("bulk, align 256", "land_rays");
    listing.line(format_args!(
        "land_cells = land_rays+256\nland_means = land_cells+{}",
        CELLS * CELLS
    ));
    if lends {
        ground.resize(ground.len().next_multiple_of(256), 0);
        listing.line(format_args!("land_tables = land_rays+{}", ground.len()));
        ground.extend(tables);
        let packed = &packing::pack(&ground).output;
        listing.line(" ds FAR_VIEWS_BYTES,0\npacked_land_tables:");
        listing.bytes(packed);
        return Borrowed::FarViews { least: ground.len(), most: BANK - packed.len() };
    }
    listing.bytes(ground);
    listing.line("packed_land_tables:");
    listing.bytes(&packing::pack(&tables).output);
    if is_128k {
        listing.line(format_args!(" align 256\nland_tables: ds {},0", tables.len()));
    }
    Borrowed::FirstView(tables.len())
}

fn write_warps(portraits: &[Portrait], far: Option<&mut Far>, listing: &mut Listing) -> usize {
    let is_128k = far.is_some();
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
    if let Some(far) = far.filter(|it| it.is_packed) {
        far.portraits = portraits.iter().map(|it| warp::pixels(it, DITHERS)).collect();
        return 0;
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

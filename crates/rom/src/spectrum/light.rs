//! The attributes that make a tunnel's walls.

use romancer_game::Colour;
use romancer_stage::{WINDOW_HEIGHT, WINDOW_WIDTH, tunnel};

use crate::assembly::Listing;

const BRIGHT: u8 = 0x40;
const WHITE: u8 = Colour::White as u8;
/// White on black.
pub const TUNNEL_END: u8 = BRIGHT | WHITE;

pub fn tunnel(colour: Colour) -> [u8; tunnel::PHASES] {
    let wall = (colour as u8) << 3 | WHITE;
    [BRIGHT | wall, wall, TUNNEL_END]
}

pub(super) fn write(listing: &mut Listing) {
    listing.constant("TUNNEL_END", TUNNEL_END);
    listing.section("tables", "tunnel_colours");
    listing.bytes(Colour::ALL[..3].iter().flat_map(|&colour| tunnel(colour).repeat(2)));
    listing.section("tables", "tunnel_bands");
    for y in (0..WINDOW_HEIGHT).step_by(8) {
        let band = |x| tunnel::band(x, y, 8).unwrap_or(tunnel::PHASES);
        let bands = Vec::from_iter((0..WINDOW_WIDTH / 2).step_by(8).map(band));
        listing.bytes(bands.chunk_by(PartialEq::eq).map(|run| 4 * run.len() + run[0]));
    }
    listing.bytes([0]);
}

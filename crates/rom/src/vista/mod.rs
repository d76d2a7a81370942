//! What both machines need for a coarse picture.

pub mod land;
pub mod warp;

use romancer_base::intern;
use romancer_game::Game;
use romancer_stage::land::Relief;
use romancer_stage::vista::{HEIGHT, TICKS, TOP, WIDTH};

use crate::listing::Listing;
use crate::topics::Purpose;

/// No shade is this byte, on either machine.
const CLEAR_SHADE: u8 = 1;

/// The files of assembly that a game needs, besides those that all do.
pub fn files(game: &Game) -> impl Iterator<Item = &'static str> {
    let parts = game.parts;
    let files = [("vista", parts.vistas()), ("land", parts.land), ("warp", parts.warps)];
    files.into_iter().filter_map(|(name, is_needed)| is_needed.then_some(name))
}

pub fn constants() -> [(&'static str, i32); 6] {
    [
        ("VISTA_WIDTH", WIDTH as i32),
        ("VISTA_HEIGHT", HEIGHT as i32),
        ("VISTA_TOP", TOP),
        ("VISTA_TICKS", TICKS as i32),
        ("CLEAR_SHADE", CLEAR_SHADE.into()),
        ("DARK_STAGE", romancer_stage::warp::DARK_STAGE as i32),
    ]
}

/// `shades` has the byte for each shade.
pub fn write_markers(relief: &Relief, shades: [u8; 4], place: &str, listing: &mut Listing) {
    listing.topics.begin(Purpose::Sprites, "fliers and beacons");
    listing.section(place, "marker_images");
    let mut markers = Vec::new();
    let numbers = relief.markers.iter().map(|marker| intern(&mut markers, marker, |it| it));
    listing.words(numbers.map(|number| format!("marker_{number}")));
    for (number, marker) in markers.into_iter().enumerate() {
        let shade = |it: &Option<u8>| it.map_or(CLEAR_SHADE, |it| shades[usize::from(it)]);
        listing.line(format_args!("marker_{number}: db {},{}", marker.len(), marker[0].len()));
        listing.bytes(marker.iter().flatten().map(shade));
    }
}

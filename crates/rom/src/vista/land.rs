//! What the rules know of the land, and the tables for sight lines that both machines have.

use romancer_game::{Game, LAND_SIZE};
use romancer_stage::land::*;

use crate::listing::Listing;
use crate::module::{Module, NO_OBJECT, packed_place};

pub fn write_rules(game: &Game, relief: Option<&Relief>, module: &mut Module) {
    let landings = || game.landings().map(|(door, at)| (&game.doors[door], at));
    let fliers = || game.land.iter().flat_map(|land| &land.fliers);
    let markers = || relief.iter().flat_map(|relief| &relief.markers);
    module.constants([
        ("LANDINGS", landings().count() as i32),
        ("FLIERS", fliers().count() as i32),
        ("LAND_INK", game.land.as_ref().map_or(0, |land| land.colour as i32)),
        ("HIGHEST_EYE", HIGHEST_EYE.into()),
        ("HORIZON", HORIZON),
        ("FIRST_SHRINK", SHRINKS_AT[0] as i32),
        ("SECOND_SHRINK", SHRINKS_AT[1] as i32),
        ("LANDING_RANGE", LANDING_RANGE),
        ("FLIER_RANGE", FLIER_RANGE),
    ]);
    let doorways = landings().flat_map(|(door, _)| door.sides(&game.rooms));
    let heights = landings().filter_map(|(_, at)| Some(relief?.cell(at).height));
    module.table("LANDING_PLACE", "u16", doorways.map(|side| packed_place(side.2)));
    module.table("LANDING_ROOM", "u8", landings().map(|it| it.0.from));
    module.table("LANDING_OBJECT", "u8", landings().map(|it| it.0.object.unwrap_or(NO_OBJECT)));
    module.table("LANDING_HEADING", "u8", landings().map(|it| heading_from(it.0.wall)));
    module.table("LANDING_HEIGHT", "u8", heights);
    module.table("LANDING_X", "u8", landings().map(|it| it.1[0]));
    module.table("LANDING_Y", "u8", landings().map(|it| it.1[1]));
    module.table("FLIER_X", "u8", fliers().map(|flier| flier.at[0]));
    module.table("FLIER_Y", "u8", fliers().map(|flier| flier.at[1]));
    module.table("FLIER_HARM", "u8", fliers().map(|flier| flier.harm));
    module.table("MARKER_WIDTH", "u8", markers().map(Vec::len));
    module.table("MARKER_HEIGHT", "u8", markers().map(|marker| marker[0].len()));
    module.table("STEP_DISTANCE", "u8", (0..STEPS).map(distance));
    module.table("STEP_SCALE", "u8", (0..STEPS).map(scale));
    let squares = || (0..=u8::MAX).step_by(CONTOUR);
    let squares = squares().flat_map(|y| squares().map(move |x| [x, y]));
    module.table("CONTOURS", "u8", squares.filter_map(|at| Some(relief?.contour(at))));
}

pub fn write_constants(listing: &mut Listing) {
    listing.constants([
        ("LAND_CELL", CELL),
        ("LAND_STEPS", STEPS),
        ("SHARED_STEPS", SHARED_STEPS),
        ("TEXTURED_STEPS", TEXTURED_STEPS),
    ]);
}

/// In the order that `lines` finds them in.
pub fn cells(relief: &Relief) -> impl Iterator<Item = Cell> {
    let place = |at: usize| [at & 0xFC, at / 256 * 16 + at % 4 * CELL].map(|it| it as u8);
    (0..CELLS * CELLS).map(move |at| relief.cell(place(at)))
}

/// For each y: the page of its cells, the low bits of their addresses, and its row of a texture.
pub fn lines() -> [Vec<u8>; 3] {
    let parts: [fn(i32) -> i32; 3] = [|y| y / 16, |y| y / CELL as i32 % 4, |y| y % 16 * 16];
    parts.map(|part| (0..LAND_SIZE).map(|y| part(y) as u8).collect())
}

/// The exponential table, dealt out so that a sight line's offsets come one after another.
pub struct Rays {
    /// For each angle, where its offsets across are.
    pub starts: Vec<usize>,
    pub offsets: Vec<u8>,
}

pub fn rays() -> Rays {
    let lowest = (0..=u8::MAX).filter_map(first_index).fold(0, i32::min).div_euclid(STRIDE);
    let run = STEPS as i32 - lowest;
    let start = |angle: u8| match first_index(angle) {
        None => 2 * STRIDE * run,
        Some(index) => {
            let hand = index.rem_euclid(STRIDE) + STRIDE * i32::from(angle / 128);
            hand * run + index.div_euclid(STRIDE) - lowest
        }
    };
    let hands = [1, -1].into_iter().flat_map(|sign| (0..STRIDE).map(move |phase| (sign, phase)));
    let offsets = hands.flat_map(|(sign, phase)| {
        (lowest..STEPS as i32).map(move |step| (sign * exponential(STRIDE * step + phase)) as u8)
    });
    Rays {
        starts: (0..=u8::MAX).map(|angle| start(angle) as usize).collect(),
        offsets: offsets.chain([0; STEPS]).collect(),
    }
}

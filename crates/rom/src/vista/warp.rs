//! What the rules know of warps, and what both machines draw them from.

use romancer_stage::vista::{HEIGHT, WIDTH};
use romancer_stage::warp::{DARK_STAGE, Portrait, TICKS, stretch};

use crate::module::Module;

pub fn write_rules(portraits: &[Portrait], module: &mut Module) {
    module.constant("WARP_TICKS", TICKS);
    module.table("PORTRAIT_INK", "u8", portraits.iter().map(|it| it.colour as u8));
    module.table("PORTRAIT_COLUMN", "u8", portraits.iter().map(|it| it.middle[0]));
    module.table("PORTRAIT_ROW", "u8", portraits.iter().map(|it| it.middle[1]));
}

/// For each stage: how far from the middle each column is fetched from, and the same for rows.
pub fn stretches() -> impl Iterator<Item = [Vec<usize>; 2]> {
    let along = |stage, size| (0..size).map(|distance| stretch(stage, size, distance)).collect();
    (0..=DARK_STAGE).map(move |stage| [WIDTH, HEIGHT].map(|size| along(stage, size)))
}

/// A byte for each row of each pair of columns, with the left one's shade in its high half.
pub fn pixels(portrait: &Portrait, shades: [u8; 4]) -> Vec<u8> {
    let half = |shade: u8| shades[usize::from(shade)] & 15;
    let pairs =
        portrait.frame.as_chunks().0.iter().flat_map(|[left, right]| left.iter().zip(right));
    pairs.map(|(&left, &right)| half(left) << 4 | half(right)).collect()
}

//! Which palette each block of the screen has, in the form that `asm/nes/attributes.asm` describes.

use romancer_stage::WINDOW_HEIGHT;
use romancer_stage::painting::PANEL_PALETTE;

use super::{PANEL_TOP, WINDOW_TOP};

/// Those that the window is in, of 32 lines each.
const ROWS: i32 = 6;
/// The columns that are beyond the two nametables, and so share places with the first.
const SHARED_COLUMNS: [i32; 8] = [0, 1, 2, 3, 16, 17, 18, 19];
/// The tiles across the two.
pub const NAMETABLE_COLUMNS: i32 = 64;

/// The bytes for some columns of 32 pixels, given the palette at each place in the window's lines.
pub fn table(columns: &[i32], palette: impl Fn(i32, i32) -> usize) -> Vec<u8> {
    let block = |x: i32, top: i32| match top - WINDOW_TOP {
        _ if top >= PANEL_TOP => PANEL_PALETTE,
        line => palette(x, line.clamp(0, WINDOW_HEIGHT - 1)),
    };
    let byte = |column: i32, row: i32| {
        let quarters =
            (0..4).map(|it| block(32 * column + it % 2 * 16, 32 * row + it / 2 * 16) << (2 * it));
        quarters.sum::<usize>() as u8
    };
    (0..ROWS)
        .flat_map(|row| columns.iter().map(move |&column| (column, row)))
        .map(|(x, y)| byte(x, y))
        .collect()
}

/// Each nametable's, and then those of the shared columns if any stage is so wide.
pub fn of_stage(is_any_wide: bool, palette: impl Fn(i32, i32) -> usize) -> Vec<u8> {
    let own = Vec::from_iter(0..16);
    let groups = own.chunks(8).chain(is_any_wide.then_some(&SHARED_COLUMNS[..]));
    groups.flat_map(|columns| table(columns, &palette)).collect()
}

//! A split game's lists of scenery, in the form that `asm/spectrum/lists.asm` describes.

use crate::assembly::Listing;

/// A byte from this up is not a line.
const PREFIX: u8 = 0xC0;
const END: u8 = 0xFF;
/// Added to a line, as the blank top of a piece may be above the window.
const LINE_BIAS: i32 = 48;
/// The bit of a placement's x that says that it is from the right.
const IS_FROM_RIGHT: i32 = 14;

/// In T-states: finding a list, each byte of the longest, and each piece.
const OPENING: usize = 1500;
const COPYING: usize = 50;
const PIECE: usize = 300;

/// From the number of each piece's art among the scenery's, its x with its flags, and its line.
pub fn bytes(pieces: impl IntoIterator<Item = (usize, i32, i32)>) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::new(), PREFIX);
    for (art, x, line) in pieces {
        let flags = (x >> 1 & 1) << 5 | (x >> IS_FROM_RIGHT & 1) << 4;
        let prefix = PREFIX | flags as u8 | (art >> 8) as u8;
        bytes.extend((std::mem::replace(&mut last, prefix) != prefix).then_some(prefix));
        bytes.extend([(line + LINE_BIAS) as u8, art as u8, (x >> 2) as u8]);
    }
    bytes.push(END);
    bytes
}

/// The T-states that it takes to read one.
pub fn time(list: &[u8], longest: usize) -> usize {
    OPENING + COPYING * longest + PIECE * list.len() / 3
}

pub fn write_constants(longest: usize, listing: &mut Listing) {
    listing.constants([
        ("LIST_PREFIX", PREFIX.into()),
        ("LINE_BIAS", LINE_BIAS as usize),
        ("LONGEST_LIST", longest),
    ]);
}

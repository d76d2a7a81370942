//! Where a split game's far pictures are, in the form that `asm/spectrum/shelves.asm` describes.

use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::topics::Topic;

const ENTRIES_ON_A_SHELF: usize = 8;
/// In place of a length that needs two bytes.
const LONG: u8 = 255;
/// Shares from this up are counted in eights.
const MOST_EXACT: usize = 48;
const MOST_CODE: usize = 63;

pub struct Entry<'a> {
    pub owner: Topic,
    pub kind: usize,
    /// Of a frame, as `shares` gives them.
    pub shares: usize,
    /// Empty for what is always at hand.
    pub bytes: &'a [u8],
}

/// The nearest that an entry can say. It is no fewer, unless that is too many.
pub fn shares(wanted: usize) -> usize {
    let most = MOST_EXACT + 8 * (MOST_CODE - MOST_EXACT);
    if wanted <= MOST_EXACT { wanted } else { wanted.next_multiple_of(8).min(most) }
}

impl Entry<'_> {
    fn header(&self) -> Vec<u8> {
        let code = self.shares.min(MOST_EXACT) + self.shares.saturating_sub(MOST_EXACT) / 8;
        let (length, about) = (self.bytes.len() + 1, (self.kind << 6 | code) as u8);
        match u8::try_from(length) {
            Ok(1) => vec![0],
            Ok(length) if length != LONG => vec![length, about],
            _ => vec![LONG, length as u8, (length >> 8) as u8, about],
        }
    }
}

pub fn write(entries: &[Entry<'_>], listing: &mut Listing) {
    listing.constants([("ENTRIES_ON_A_SHELF", ENTRIES_ON_A_SHELF), ("MOST_EXACT", MOST_EXACT)]);
    let mut index = Vec::new();
    for (number, shelf) in entries.chunks(ENTRIES_ON_A_SHELF).enumerate() {
        let label = format!("far_shelf_{number}");
        listing.section("far", &label);
        let mut shares = Vec::new();
        for entry in shelf {
            let header = entry.header();
            shares.push(((Purpose::Engine, "settings".into()), header.len()));
            shares.push((entry.owner.clone(), entry.bytes.len()));
            listing.bytes(header.iter().chain(entry.bytes));
        }
        index.push(format!(" db bank({label})\n dw {label}"));
        listing.topics.shares.insert(label, shares);
    }
    listing.topics.begin(Purpose::Engine, "settings");
    listing.section("tables", "far_shelves");
    listing.line(index.join("\n"));
}

//! Packed images, in the form that `asm/spectrum/columns.asm` describes.

use romancer_stage::{Bitmap, Pixel};
use rustc_hash::FxHashMap;

use crate::assembly::Listing;

/// Those that have been written, by their bytes.
#[derive(Default)]
pub struct Columns(FxHashMap<Vec<u8>, usize>);

/// An icon needs no mask.
fn pack(bitmap: &Bitmap, left: i32, has_mask: bool) -> Vec<u8> {
    let (mut bytes, mut below, mut flags_at) = (Vec::new(), [0; 2], 0);
    for (count, y) in (0..bitmap.height).rev().enumerate() {
        if count % 4 == 0 {
            flags_at = bytes.len();
            bytes.push(0);
        }
        let mask = bitmap.byte(left, y, |pixel| has_mask && pixel != Pixel::Clear);
        for (plane, byte) in [mask, bitmap.byte(left, y, Pixel::is_lit)].into_iter().enumerate() {
            if std::mem::replace(&mut below[plane], byte) != byte {
                bytes[flags_at] |= 0x80 >> (2 * (count % 4) + plane);
                bytes.push(byte);
            }
        }
    }
    bytes
}

impl Columns {
    /// Writes an image that is whole columns wide, and then any of its columns that are new.
    pub fn write(&mut self, bitmap: &Bitmap, has_mask: bool, listing: &mut Listing) {
        let (mirrored, mut mirror_bits) = (bitmap.mirrored(), 0);
        let (mut labels, mut new) = (Vec::new(), Vec::new());
        for column in 0..bitmap.width / 8 {
            let own = pack(bitmap, 8 * column, has_mask);
            let reflection = pack(&mirrored, bitmap.width - 8 * (column + 1), has_mask);
            let is_mirrored = !self.0.contains_key(&own) && self.0.contains_key(&reflection);
            mirror_bits |= i32::from(is_mirrored) << column;
            let (bytes, count) = (if is_mirrored { reflection } else { own }, self.0.len());
            let number = *self.0.entry(bytes.clone()).or_insert(count);
            new.extend((number == count).then_some((number, bytes)));
            labels.push(format!("packed_column_{number}"));
        }
        listing.bytes([bitmap.width, bitmap.height, mirror_bits]);
        listing.words(labels);
        for (number, bytes) in new {
            listing.section("tables", format_args!("packed_column_{number}"));
            listing.bytes(bytes);
        }
    }
}

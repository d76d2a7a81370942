//! Each stage's colours, in the form that `asm/spectrum/tints.asm` describes.

use romancer_base::intern;
use romancer_stage::banner;
use romancer_stage::tints::{self, Tint};

use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

fn bytes(tint: &Tint) -> [i32; 4] {
    let (cell, height) = (32 * tint.rows.start + tint.columns.start, tint.rows.len() as i32);
    [cell & 255, height << 2 | cell >> 8, tint.columns.len() as i32, tint.attribute.into()]
}

pub fn write(compiled: &Compiled, listing: &mut Listing) {
    let on_banner = tints::bands(&compiled.game, &banner::scenery(&compiled.game));
    let (stages, mut lists) = (compiled.tints.iter().chain([&on_banner]), Vec::new());
    let numbers = Vec::from_iter(stages.map(|tints| intern(&mut lists, tints, |it| it)));
    listing.constant("HAS_TINTS", u8::from(lists.iter().any(|list| !list.is_empty())));
    listing.topics.begin(Purpose::Rooms, "colours");
    listing.section("tables", "stage_tints");
    listing.bytes(numbers);
    listing.section("tables", "tints");
    for list in lists {
        listing.bytes([list.len() as i32].into_iter().chain(list.iter().flat_map(bytes)));
    }
}

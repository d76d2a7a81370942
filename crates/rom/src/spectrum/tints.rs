//! Each stage's colours, in the form that `asm/spectrum/tints.asm` describes.

use romancer_base::intern;
use romancer_stage::banner;
use romancer_stage::tints::{self, Tint};

use super::by_stage;
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

pub fn bytes(tint: &Tint) -> [i32; 4] {
    let (cell, height) = (32 * tint.rows.start + tint.columns.start, tint.rows.len() as i32);
    [cell & 255, height << 2 | cell >> 8, tint.columns.len() as i32, tint.attribute.into()]
}

/// For each kind of furniture, as it would be in a wall's first block. Empty if none has one.
pub fn of_furniture(compiled: &Compiled) -> Vec<Option<Tint>> {
    let (game, catalogue) = (&compiled.game, &compiled.furniture);
    let tints = game.regions.decors.iter().zip(&catalogue.decors).flat_map(|(decor, kinds)| {
        // Its first shell is a dead end, and so is as narrow as any.
        let shell = &compiled.scenery[decor.first_shell];
        catalogue.kinds[kinds.clone()].iter().map(|it| tints::of_furniture(game, shell, &it.piece))
    });
    Some(Vec::from_iter(tints)).filter(|all| all.iter().any(Option::is_some)).unwrap_or_default()
}

pub fn write(compiled: &Compiled, listing: &mut Listing) {
    let on_banner = tints::bands(&compiled.game, &banner::scenery(&compiled.game));
    let (stages, mut lists) = (compiled.tints.iter().chain([&on_banner]), Vec::new());
    let numbers = Vec::from_iter(stages.map(|tints| intern(&mut lists, tints, |it| it)));
    let on_furniture = !of_furniture(compiled).is_empty();
    listing.constants([
        ("HAS_TINTS", u8::from(on_furniture || lists.iter().any(|list| !list.is_empty()))),
        ("HAS_FURNITURE_TINTS", on_furniture.into()),
    ]);
    listing.topics.begin(Purpose::Rooms, "colours");
    by_stage::write(&compiled.game, ("stage_tints", "TINTS_ARE_RUNS"), &numbers, listing);
    listing.section("tables", "tints");
    for list in lists {
        listing.bytes([list.len() as i32].into_iter().chain(list.iter().flat_map(bytes)));
    }
}

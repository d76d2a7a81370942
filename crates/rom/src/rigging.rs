//! The tables for chains, and for the angles that flight uses too.

use crate::sprite_set::own_look;
use romancer_game::{Game, LINK_LENGTH};
use romancer_stage::angles::{self, RADIUS};

use crate::module::{Module, NO_OBJECT, packed_place};

/// How far the first of so many links can turn from the line to the anchor, with this much slack,
/// and leave the rest able to reach. That of a last pair has to be exact, and any other safe.
fn bend_limit(links: i32, slack: i32) -> u8 {
    let [link, rest, gap] = [RADIUS, (links - 1) * RADIUS, links * RADIUS - slack].map(f64::from);
    let cosine = (link.powi(2) + gap.powi(2) - rest.powi(2)) / (2.0 * link * gap);
    let angle = angles::from_radians(cosine.clamp(-1.0, 1.0).acos());
    (if links == 2 { angle.round() } else { angle.floor() }).min(127.0) as u8
}

pub(super) fn write(game: &Game, module: &mut Module) {
    let [link, hook] = game.chain_art.map_or([0; 2], |art| art.map(own_look));
    module.constants([
        ("LINKS", game.links.into()),
        ("LINK_LENGTH", LINK_LENGTH as usize),
        ("LINK_LOOK", link),
        ("HOOK_LOOK", hook),
        ("WALL_CHAINS", game.chains.len()),
    ]);
    let chains = || game.chains.iter();
    module.table("CHAIN_ROOM", "u8", chains().map(|chain| chain.room));
    module.table("CHAIN_PLACE", "u16", chains().map(|chain| packed_place(chain.at)));
    module.table("CHAIN_HEIGHT", "u8", chains().map(|chain| chain.at.height));
    module.table("CHAIN_OBJECT", "u8", chains().map(|chain| chain.holds.unwrap_or(NO_OBJECT)));
    let limits = |links| (0..2 * RADIUS).map(move |slack| bend_limit(links, slack));
    module.table("BEND_LIMIT", "u8", (2..=game.links.into()).flat_map(limits));
    module.table("SINE", "i8", (0..=u8::MAX).map(angles::sine));
    let slopes = || (0..=u8::MAX).map(angles::slope);
    module.table("SLOPE_ANGLE", "u8", slopes().map(|it| it.0).take_while(|&it| it > 0));
    module.table("LOGARITHM", "u8", (0..=u8::MAX).map(angles::logarithm));
    module.table("ANTILOGARITHM", "u8", (0..=u8::MAX).map(angles::antilogarithm));
    module.table("SLOPE_EXCESS", "u8", slopes().map(|it| it.1).take_while(|&it| it < u8::MAX));
}

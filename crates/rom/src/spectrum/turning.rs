//! The player's frames that can be kept as one, in the form that `asm/spectrum/turning.asm` describes.

use romancer_stage::Bitmap;
use rustc_hash::FxHashMap;

use super::images::{self, Use};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::sprite_set::own_look;

/// About what the code takes.
const CODE: usize = 100;
const FACINGS: usize = 8;
/// A player who faces either of these is the likeliest to turn round while the room scrolls.
const ACROSS: [usize; 2] = [2, 6];

/// Turning one round may cost a picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turning {
    Never,
    Aslant,
    Always,
}

pub fn most_saved(compiled: &Compiled) -> usize {
    let frames = &compiled.sprite_set.looks[own_look(compiled.game.player.graphic)].frames;
    frames.iter().map(|frame| (frame.width / 8 * frame.height) as usize + 1).sum()
}

/// Writes them, and gives the address of each frame that is among them. With none, it is not worth it.
pub fn write(
    compiled: &Compiled,
    turning: Turning,
    listing: &mut Listing,
) -> FxHashMap<usize, String> {
    let (game, own) = (&compiled.game, own_look(compiled.game.player.graphic));
    let look = &compiled.sprite_set.looks[own];
    let is_across = |frame| {
        look.poses
            .iter()
            .enumerate()
            .any(|(pose, &it)| it == frame && ACROSS.contains(&(pose % FACINGS)))
    };
    let is_worn_by_another = game.states().any(|state| state.graphic == Some(game.player.graphic))
        || compiled.sprite_set.of_magic(game).contains(&own);
    let may_turn = |&(number, frame): &(usize, &Bitmap)| match turning {
        _ if is_worn_by_another || frame.width % 8 != 0 || !look.poses.contains(&number) => false,
        Turning::Never => false,
        Turning::Aslant => !is_across(number),
        Turning::Always => true,
    };
    let frames = Vec::from_iter(look.frames.iter().enumerate().filter(may_turn));
    let (mut addresses, mut bytes) = (FxHashMap::default(), Vec::new());
    for (at, &(number, frame)) in frames.iter().enumerate() {
        let mirrored = frame.mirrored();
        let twin =
            frames[at + 1..].iter().find(|it| *it.1 == mirrored && !addresses.contains_key(&it.0));
        if let Some(&(twin, _)) = twin.filter(|_| !addresses.contains_key(&number)) {
            bytes.extend([0, 0]);
            let address = |way: usize| format!("turning_images+{}", bytes.len() + way);
            addresses.extend([(number, address(0)), (twin, address(1))]);
            bytes.extend(images::bytes(frame, Use::Sprite(0)));
        }
    }
    if bytes.len() <= CODE {
        (addresses, bytes) = Default::default();
    }
    listing.constant("TURNING_BYTES", bytes.len());
    listing.topics.begin(Purpose::Sprites, &look.name);
    listing.section("tables, align 2", "turning_images");
    listing.bytes(bytes);
    addresses
}

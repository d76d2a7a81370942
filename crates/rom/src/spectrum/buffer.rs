//! How large the buffer should be. A picture whose boxes do not fit is shown in parts, and so tears.

use romancer_stage::{WINDOW_HEIGHT, WINDOW_WIDTH};

use crate::{Compiled, saves};

const PAGE: usize = 256;
/// About as much as can be shown between two passings of the beam.
const USUAL: usize = 8 * PAGE;
/// The player, a door and three or four creatures. A lean renderer could not keep up with more.
const LEAN: usize = 5 * PAGE;
/// What start-up needs.
const LEAST: usize = 4 * PAGE;
/// The land's tables of rows take these pages, and the next.
const FOR_LAND: usize = 5 * PAGE;
/// A box never ends on the buffer's last byte.
const MOST: usize = (WINDOW_WIDTH / 8 * WINDOW_HEIGHT) as usize + PAGE;

/// Enough for the fullest room's sprites and their trails, with half as much again for what is
/// between them.
fn wanted(compiled: &Compiled) -> usize {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    let area = |look: usize| {
        let frame = sprite_set.looks[look].frames.first();
        frame.map_or(0, |it| ((it.width / 8 + 2) * (it.height + 6)) as usize)
    };
    let mut rooms = vec![sprite_set.roaming(game).into_iter().map(area).sum(); game.rooms.len()];
    for (id, object) in game.objects.iter_enumerated() {
        let largest = sprite_set.looks_of(game, id, None).into_iter().map(area).max();
        rooms[object.room.0] += largest.unwrap_or(0);
    }
    rooms.into_iter().max().unwrap_or(0usize) * 3 / 2
}

/// With memory to spare, with little, with so little that views would have to go, and with none. Each holds a saved game.
pub fn sizes(compiled: &Compiled, is_lean: bool) -> [usize; 4] {
    let (game, wanted) = (&compiled.game, wanted(compiled));
    let least = if game.parts.land { FOR_LAND } else { LEAST };
    let least = least.max(if game.options.save { saves::longest(game) } else { 0 });
    let last = wanted.min(if is_lean { LEAN } else { USUAL });
    [wanted.clamp(USUAL, MOST), USUAL, last.min(wanted * 2 / 3), last]
        .map(|size| size.max(least).next_multiple_of(PAGE))
}

//! Leaves out some of the themes' patches, if a 48K then has the memory to skip fewer pictures.

use std::borrow::Cow;

use romancer_game::RoomId;
use romancer_stage::Piece;

use super::fitting::Scrolling;
use super::runs::Needs;
use crate::{Compiled, Rom};

/// The bytes of scenery that the rooms are brought down to, in turn.
const WEIGHTS: [i32; 3] = [1400, 1200, 1000];
/// About what a link could still find, in the buffer and in the art of the patches that have gone.
const HOPE: usize = 1000;

pub type LeftOut = [(RoomId, Piece)];

impl Compiled {
    pub fn without(&self, left_out: &LeftOut) -> Cow<'_, Self> {
        let mut thinner = Cow::Borrowed(self);
        for (room, patch) in left_out {
            thinner.to_mut().scenery[*room].pieces.retain(|piece| piece != patch);
        }
        thinner
    }
}

/// Gives the ROM that scrolls best, and of those the one with the most patches.
pub fn thin(
    compiled: &Compiled,
    (mut best, mut so_far): (Rom, Scrolling),
    mut link: impl FnMut(&Compiled) -> Option<(Rom, Scrolling)>,
) -> Rom {
    let game = &compiled.game;
    if super::is_128k(&best) || so_far <= Scrolling::Stepped || game.regions.exist() {
        return best;
    }
    let (spare, mut tried) = (best.memory[0].size - best.memory[0].used() + HOPE, 0);
    for most in WEIGHTS {
        if so_far == Scrolling::AtItsBest {
            break;
        }
        let rooms = compiled.scenery.iter_enumerated();
        let left_out = Vec::from_iter(rooms.flat_map(|(room, scenery)| {
            scenery.patches_beyond(game, most).into_iter().map(move |patch| (room, patch))
        }));
        let thinner = compiled.without(&left_out);
        if std::mem::replace(&mut tried, left_out.len()) != left_out.len()
            && Scrolling::of(game, &Needs::of(&thinner, false), spare) > so_far
            && let Some((rom, now)) = link(&thinner).filter(|it| it.1 > so_far)
        {
            (best, so_far) = (Rom { left_out, ..rom }, now);
        }
    }
    best
}

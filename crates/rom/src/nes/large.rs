//! Saves linking a game whole, when it is plain that it could not fit so.

use std::sync::atomic::{AtomicBool, Ordering};

use romancer_game::Game;

use super::{BANK, FIXED_BANKS};
use crate::{Rom, saves};

/// The most program that a whole game can have, and well over what splitting adds to it.
const TOO_LARGE_WHOLE: usize = (FIXED_BANKS + 1) * BANK + 4000;
const SAVES_IN_BATTERY: usize = 2;

/// `link_split` is given the bytes for a save. Those are the most that any build has written, if
/// there is room. It gives nothing if the game does not fit, or might also fit whole.
pub fn fit(game: &Game, mut link_split: impl FnMut(usize) -> Option<Rom>) -> Option<Rom> {
    // The studio builds nearly the same game again and again. This only decides what is tried first.
    static HAD_ROOM: AtomicBool = AtomicBool::new(false);
    let mut link = |bytes| link_split(bytes).filter(|rom| rom.memory[0].used() > TOO_LARGE_WHOLE);
    let longest = saves::longest(game);
    let shortest = if game.options.save { saves::longest_written(game) } else { longest };
    if HAD_ROOM.load(Ordering::Relaxed)
        && let Some(rom) = link(longest)
    {
        return Some(rom);
    }
    let rom = link(shortest)?;
    let (ram, more) = (rom.memory.last()?, SAVES_IN_BATTERY * (longest - shortest));
    let longer = (more > 0 && ram.used() + more <= ram.size).then(|| link(longest)).flatten();
    HAD_ROOM.store(longer.is_some(), Ordering::Relaxed);
    longer.or(Some(rom))
}

//! Saves linking a game whole, when it is plain that it could not fit so.

use std::sync::atomic::{AtomicBool, Ordering};

use romancer_game::Game;

use super::{BANK, FIXED_BANKS};
use crate::{Rom, saves};

/// The most program that a whole game can have, and well over what splitting adds to it.
const TOO_LARGE_WHOLE: usize = (FIXED_BANKS + 1) * BANK + 4000;
const SAVES_IN_BATTERY: usize = 2;

/// How the saves use the cartridge's RAM.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Battery {
    pub save_bytes: usize,
    /// The second slot is wanted only while the game is being saved.
    pub may_lend: bool,
}

impl Battery {
    /// From the one that takes the least RAM. The last has the most bytes that any build has written.
    pub fn choices(game: &Game) -> [Self; 3] {
        let (longest, saves) = (saves::longest(game), game.options.save);
        let shortest = if saves { saves::longest_written(game) } else { longest };
        [(shortest, saves), (shortest, false), (longest, false)]
            .map(|(save_bytes, may_lend)| Self { save_bytes, may_lend })
    }
}

/// `link_split` is given the best battery that there is room for. It gives nothing if the game does
/// not fit, or might also fit whole.
pub fn fit(game: &Game, mut link_split: impl FnMut(Battery) -> Option<Rom>) -> Option<Rom> {
    // The studio builds nearly the same game again and again. This only decides what is tried first.
    static HAD_ROOM: AtomicBool = AtomicBool::new(false);
    let mut link = |it| link_split(it).filter(|rom| rom.memory[0].used() > TOO_LARGE_WHOLE);
    let [tight, short, roomy] = Battery::choices(game);
    if HAD_ROOM.load(Ordering::Relaxed)
        && let Some(rom) = link(roomy)
    {
        return Some(rom);
    }
    let rom = link(tight)?;
    let (ram, lent) = (rom.memory.last()?, usize::from(rom.program.address("LENT_BYTES")?));
    let more = |it: &Battery| lent + SAVES_IN_BATTERY * (it.save_bytes - tight.save_bytes);
    let better = [roomy, short].into_iter().filter(|it| *it != tight);
    let mut better = better.filter(|it| ram.used() + more(it) <= ram.size);
    let better = better.find_map(|battery| Some((battery, link(battery)?)));
    HAD_ROOM.store(better.as_ref().is_some_and(|it| it.0 == roomy), Ordering::Relaxed);
    Some(better.map_or(rom, |it| it.1))
}

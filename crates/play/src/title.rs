//! The presses that choose a seed at the title.

use romancer_hardware::Buttons;
use romancer_rom::{Compiled, WORLDS_IN_A_JUMP};

/// There are none unless one new game can differ from the next.
pub fn presses_for_seed(compiled: &Compiled) -> Vec<Buttons> {
    if !compiled.game.regions.vary() {
        return Vec::new();
    }
    let (jumps, steps) = (compiled.seed() / WORLDS_IN_A_JUMP, compiled.seed() % WORLDS_IN_A_JUMP);
    [vec![Buttons::RIGHT; 1 + steps], vec![Buttons::DOWN; jumps]].concat()
}

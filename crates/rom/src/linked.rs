//! A game, linked for one machine.

use romancer_assembler::Program;
use romancer_game::RoomId;
use romancer_hardware::Target;
use romancer_stage::Piece;

use crate::memory::Account;

pub struct Rom {
    pub target: Target,
    pub program: Program,
    pub memory: Vec<Account>,
    /// The Spectrum's screen while its tape loads.
    pub loading_screen: Option<Vec<u8>>,
    /// The themes' patches that a 48K has no memory to scroll.
    pub left_out: Vec<(RoomId, Piece)>,
}

//! What the readers hand to the compiler.

use romancer_base::FileId;

use crate::creatures::{MindName, Temperament};
use crate::game::Game;

/// All that could be read of a game. What its minds need is known only once they are compiled.
#[derive(Clone)]
pub struct Draft {
    /// After an error this is an empty game, so that the minds can still be compiled, and their
    /// faults reported in the same run.
    pub game: Game,
    pub has_errors: bool,
    /// Those that the table names.
    pub minds: Vec<MindName>,
    pub room_names: Vec<String>,
    /// For a mind that thinks, and has no row in `creatures.csv`.
    pub plain: Temperament,
    /// The game's own Ogham and assembly.
    pub mind_files: Vec<FileId>,
    pub assembly_files: Vec<FileId>,
    /// Those that it has been translated into.
    pub languages: Vec<String>,
}

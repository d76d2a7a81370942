//! A game whose rules have been compiled, and that is ready to be linked for either machine.

use romancer_base::FileId;
use romancer_game::{Game, List, NodeId, RoomId};
use romancer_stage::Scenery;
use romancer_stage::land::Relief;
use romancer_stage::warp::Portrait;

use crate::music::Music;
use crate::sprite_set::SpriteSet;
use crate::story::Values;
use crate::topics::Topics;
use crate::words::Words;

/// All of a game that does not depend on the machine.
pub struct Compiled {
    pub game: Game,
    pub engine: romancer_ogham::Program,
    pub scenery: List<RoomId, Scenery>,
    pub relief: Option<Relief>,
    /// Both sides of each warp.
    pub portraits: Vec<Portrait>,
    pub values: Values,
    /// The number of the first line of talk, among the texts.
    pub first_line: usize,
    /// What `script_at` is as each node starts.
    pub node_starts: List<NodeId, usize>,
    /// Those that the game can be built in, besides its own.
    pub languages: Vec<String>,
    pub(super) sprite_set: SpriteSet,
    pub(super) words: Words,
    pub(super) music: Music,
    pub(super) topics: Topics,
    /// The game's own files, for each of `Target::ALL`.
    pub(super) own_assembly: [Vec<FileId>; 2],
}

impl Compiled {
    /// What the ROM's `text_symbol` reads.
    pub fn packed_text(&self) -> &[u8] {
        &self.words.symbols
    }
}

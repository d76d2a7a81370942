//! A game whose rules have been compiled, and that is ready to be linked for either machine.

mod worlds;

use std::sync::{Arc, OnceLock};

use romancer_base::FileId;
use romancer_game::{Draft, Game, List, NodeId, RoomId};
use romancer_stage::furniture::Catalogue;
use romancer_stage::land::Relief;
use romancer_stage::painting::Painting;
use romancer_stage::tints::Tint;
use romancer_stage::warp::Portrait;
use romancer_stage::{PanelArt, Scenery};

use crate::backgrounds::Backgrounds;
use crate::music::Music;
use crate::sprite_set::SpriteSet;
use crate::story::Values;
use crate::topics::Topics;
use crate::words::Words;
use worlds::World;

pub use worlds::StoredObject;
pub(crate) use worlds::first_world;

/// By `Program::rough_size`, about where a game stops fitting either machine whole.
const LARGE_RULES: usize = 36_000;

/// All of a game that does not depend on the machine.
#[derive(Clone)]
pub struct Compiled {
    /// If it has regions, this and its scenery are as they are with one seed. See [`Self::stored`].
    pub game: Game,
    pub engine: romancer_ogham::Program,
    pub scenery: List<RoomId, Scenery>,
    /// The Spectrum's colours for each room.
    pub tints: List<RoomId, Vec<Tint>>,
    pub panel: PanelArt,
    /// How many tiles the NES has for each room's scenery.
    pub(super) room_tiles: List<RoomId, usize>,
    /// Made when they are first wanted.
    pub(super) backgrounds: OnceLock<Arc<Backgrounds>>,
    /// What the ROM can furnish the regions with.
    pub(super) furniture: Arc<Catalogue>,
    /// What it was compiled from, if it may have to make do with less.
    pub(super) draft: Option<Arc<Draft>>,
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
    pub(super) world: Option<World>,
    pub(super) sprite_set: SpriteSet,
    pub(super) words: Words,
    pub(super) music: Music,
    pub(super) topics: Topics,
    /// The game's own files, for each of `Target::ALL`.
    pub(super) own_assembly: [Vec<FileId>; 2],
}

impl Compiled {
    /// A room as the NES shows it.
    pub fn painting(&self, room: RoomId) -> Painting {
        let (stored, stage) = (self.stored(), worlds::stage(&self.game, room));
        let scenery = (&stored.scenery[stage], None);
        let mut painting =
            Painting::new(&stored.game, scenery, self.panel.colours, self.room_tiles[room]);
        let (shell, pieces) = (&stored.game.rooms[stage], self.scenery[room].pieces.iter());
        pieces.filter_map(|it| self.furniture.stamp(shell, it)).for_each(|it| painting.apply(it));
        painting
    }

    /// A guess, which only decides the order in which layouts are tried.
    pub(crate) fn may_need_splitting(&self) -> bool {
        self.engine.rough_size() > LARGE_RULES
    }

    /// What the ROM's `text_symbol` reads.
    pub fn packed_text(&self) -> &[u8] {
        &self.words.symbols
    }
}

//! What a game looks like, apart from how a machine stores it: where the scenery goes, what colours
//! it takes, and how words are broken into lines. The targets pack it, and the reference draws it.

pub mod angles;
pub mod banner;
mod bitmap;
pub mod chart;
pub mod fitting;
pub mod furniture;
pub mod land;
mod merging;
pub mod painting;
pub mod panel;
mod panel_art;
mod scenery;
pub mod tints;
pub mod tunnel;
pub mod vista;
pub mod warp;

pub use bitmap::{Bitmap, Pixel};
pub use merging::merge_cells;
pub use panel_art::PanelArt;
pub use scenery::{Art, BAND_LINE, Horizon, Piece, Scenery, backdrop, horizons, shell};

use romancer_game::{Game, SECTION_WIDTH};

pub const WINDOW_WIDTH: i32 = 256;
pub const WINDOW_HEIGHT: i32 = 144;
/// A stage is a room with this much more at each side. A stage's x is a room's x plus this.
pub const ROOM_LEFT: i32 = 64;
pub const WIDEST_STAGE: i32 = 16 * SECTION_WIDTH + 2 * ROOM_LEFT;

/// The NES has one palette in each square of this size.
pub const BLOCK: i32 = 16;
/// The window starts half-way down a block.
const BLOCK_OFFSET: i32 = 8;

pub const CEILING_LINE: i32 = 24;
/// The line just under something that stands against the back wall.
pub const FLOOR_LINE: i32 = 88;
pub const FRONT_LINE: i32 = 142;
/// How much of a door in the front wall is shown. Any more would hide the player.
pub const FRONT_WALL_HEIGHT: i32 = 16;

/// How far above the floor the player floats, as time goes by.
pub fn hover(game: &Game) -> [u8; 8] {
    if game.player.walks { [0; 8] } else { [5, 5, 6, 7, 7, 7, 6, 5] }
}

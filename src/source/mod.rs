//! Files in, a checked [`Game`] or diagnostics out.

mod art;
mod cells;
mod files;
mod game;
pub mod limits;
mod load;
mod names;
mod objects;
mod rooms;
pub mod script;
mod settings;
mod sheet;
mod texts;
mod toml_tree;
mod wiring;

pub use art::{font, stage_graphic};
pub use files::{Files, read_file};
pub use game::*;
pub use load::{Loaded, load};

//! A game's files in, a checked game or diagnostics out. Start at [`load`].
//!
//! It knows nothing of how any machine stores or draws a game.

mod art;
mod colours;
mod copies;
mod creatures;
mod drawings;
pub mod export;
mod files;
mod land;
mod load;
mod names;
mod objects;
pub mod outline;
mod phrases;
mod pictures;
mod placing;
pub mod portable;
mod regions;
mod rigging;
mod rooms;
pub mod script;
mod settings;
mod sheet;
mod sounds;
mod spells;
mod story;
pub mod strays;
mod table;
mod tables;
mod temperaments;
mod texts;
mod themes;
mod toml_tree;
mod translations;
mod walking;
mod wiring;
mod workbook;

pub use files::{Files, has_ending, is_drawing, read_file};
pub use load::load;
pub use themes::theme_names;

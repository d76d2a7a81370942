//! Edits to a game, written back into its author's files.
//!
//! [`apply`] works out what some [`Edit`]s come to, touching only the lines that it must. A
//! [`Folder`] writes that whole or not at all, and can undo it.

mod applying;
mod edits;
mod folder;
mod refusal;
mod renaming;
mod sheet;
mod table;
mod text;
mod tree;
mod writing_out;

pub use applying::apply;
pub use edits::{Cel, Drawing, Edit, Key, Kind, Playback};
pub use folder::{Change, Folder};
pub use refusal::{Refusal, changed_outside};
pub use sheet::{Sprite, sprites};
pub use writing_out::write_out;

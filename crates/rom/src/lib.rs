//! A checked game to each machine's images.
//!
//! [`Compiled`] is the part that both share: the tables and the compiled rules. `spectrum` and
//! `nes` add their own art and assembly, and link.

mod assembly;
mod backgrounds;
mod compiled;
mod constants;
pub mod creatures;
mod effects;
mod engine;
mod furniture;
mod linked;
mod listing;
mod losses;
mod magic;
mod making_do;
mod map;
pub mod memory;
mod module;
mod music;
pub mod nes;
mod regions;
mod rigging;
pub mod rows;
mod saves;
mod slots;
pub mod spectrum;
mod sprite_set;
mod story;
mod survey;
mod symbols;
mod tables;
mod thrift;
mod topics;
mod vista;
mod words;

pub use assembly::Beacon;
pub use compiled::{Compiled, StoredObject};
pub use engine::compile;
pub use linked::Rom;
pub use magic::{FIRST_LANDING, FIRST_WARP};
pub use module::packed_place;
pub use regions::WORLDS_IN_A_JUMP;
pub use saves::save_identity;
pub use slots::Slots;
pub use story::Values;
pub use symbols::Symbol;
pub use words::map_item;

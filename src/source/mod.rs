//! Files in, a checked [`Game`] or diagnostics out.

mod game;

pub use game::*;

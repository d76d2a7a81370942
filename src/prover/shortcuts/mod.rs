//! The three reasons for which a search need not visit every situation. None changes a verdict.

mod classes;
mod commotion;
mod harmless;
mod noise;
mod relevance;
mod sparks;
mod traps;

pub use classes::{Class, loosen};
pub use commotion::commotion;
pub use harmless::{Harmless, culprits};
pub use relevance::forget;
pub use sparks::{Spark, Sparks};
pub use traps::Traps;

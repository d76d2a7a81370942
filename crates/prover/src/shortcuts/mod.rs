//! The reasons for which a search need not visit every situation. None changes a verdict.

mod aftermath;
mod assurance;
mod classes;
mod departure;
mod departures;
mod harmless;
mod latches;
mod noise;
mod passes;
mod puzzles;
mod readings;
mod relevance;
mod traps;

pub use aftermath::{aftermath, aftermath_of};
pub use assurance::{MOST_MEMBERS, is_assured};
pub use classes::{Class, loosen};
pub use departure::Departure;
pub use departures::Departures;
pub use harmless::{Harmless, culprits};
pub use latches::{Latch, Latched};
pub use puzzles::{Outskirts, Puzzle, Setting};
pub use relevance::forget;
pub use traps::Traps;

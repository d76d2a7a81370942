//! Plays scripts on the ROMs, by the controls alone, and checks what they do.

pub mod golden;
mod judge;
mod play;
mod rig;
mod route;
mod session;
mod steering;
mod world;

pub use play::play;
pub use rig::{Outcome, Rig};
pub use session::{Session, Timing, power_on};
pub use world::World;

//! Plays scripts on the ROMs, by the controls alone, and checks what they do. Only `bookmark`,
//! which is for the studio, writes to a machine's memory.

mod audition;
mod bookmark;
mod film;
pub mod golden;
mod interpreted;
mod lockstep;
mod numbering;
mod pilot;
mod placing;
mod playthrough;
mod power;
mod profile;
mod rig;
mod session;
mod title;
mod variables;
mod world;

pub use audition::{Cut, Hardware, audition};
pub use bookmark::Bookmark;
pub use film::Film;
pub use pilot::{perform, play};
pub use power::{load_spectrum, power_on};
pub use profile::{Costs, Profile};
pub use rig::{Outcome, Rig};
pub use session::{IDLE_FRAMES, Session, Timing};
pub use variables::{Memory, Variable};
pub use world::World;

//! How creatures behave, as measured on both ROMs.

mod bodies;
mod journeys;
mod organic;
mod searching;
mod squads;
mod tempers;

use crate::scene::{Scene, game};

//! The prover.

mod cases;
mod generator;
mod machinery;
mod on_roms;
mod random;
mod spoilt;
mod stories;

use std::time::Duration;

use romancer_base::{Sources, render_all};
use romancer_formats::Files;
use romancer_game::Game;
use romancer_play::Rig;
use romancer_prover::{Budget, Walkthrough};

use crate::fixture::Built;

/// With no deadline, so that a slow computer gets the same answers.
pub fn ample() -> Budget<'static> {
    Budget::new(Duration::MAX, 1 << 30).with_work(20_000_000)
}

/// Plays its script afresh, on both machines.
pub fn replay<'a>(built: &'a Built, walkthrough: &Walkthrough<Rig<'_>>) -> Rig<'a> {
    assert_eq!(walkthrough.fault, None, "{}", walkthrough.script);
    let mut rig = Rig::start(&built.compiled, &built.roms).unwrap();
    assert_eq!(built.play(&mut rig, &walkthrough.script), Ok(()), "{}", walkthrough.script);
    rig
}

pub fn load(files: &Files) -> (Game, Sources) {
    let (mut sources, mut report) = (Sources::default(), Vec::new());
    let draft = romancer_formats::load(files, None, romancer::stock(), &mut sources, &mut report);
    assert!(!draft.has_errors, "{}", render_all(&report, &sources, false));
    (draft.game, sources)
}

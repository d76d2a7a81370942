//! The prover.

mod cases;
mod generator;
mod plain;
mod random;

use std::time::Duration;

use romancer::diagnostic::{Sources, render_all};
use romancer::prover::{Budget, Walkthrough};
use romancer::source::{self, Files, Game};
use romancer::verify::Rig;

use crate::fixture::Built;

/// With no deadline, so that a slow computer gets the same answers.
pub fn ample() -> Budget<'static> {
    Budget::new(Duration::MAX, 1 << 30).with_work(20_000_000)
}

/// Plays its script afresh, on both machines.
pub fn replay<'a>(built: &'a Built, walkthrough: &Walkthrough) -> Rig<'a> {
    assert_eq!(walkthrough.fault, None, "{}", walkthrough.script);
    let mut rig = Rig::start(&built.compiled, &built.roms).unwrap();
    assert_eq!(built.play(&mut rig, &walkthrough.script), Ok(()), "{}", walkthrough.script);
    rig
}

pub fn load(files: &Files) -> (Game, Sources) {
    let (mut sources, mut report) = (Sources::default(), Vec::new());
    match source::load(files, None, &mut sources, &mut report).game {
        Some(game) => (game, sources),
        None => panic!("{}", render_all(&report, &sources, false)),
    }
}

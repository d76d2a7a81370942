//! Effects and tunes, as notes.

use romancer_base::Span;

use crate::ids::{EventId, List, TuneId};
use crate::score::{Hit, Score, Voice};

/// What the engine does that can have an effect.
pub const CUES: [&str; 13] = [
    "@take", "@use", "@drop", "@door", "@refuse", "@choose", "@learn", "@cast", "@shoot",
    "@struck", "@slain", "@hurt", "@die",
];
pub const BANNER_TUNES: [&str; 2] = ["title", "ending"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Event(EventId),
    Cue(&'static str),
}

#[derive(Clone, Debug)]
pub struct Tune {
    pub name: String,
    pub span: Span,
    /// As they are written, which a tune from a MIDI file is not.
    pub voices: Vec<Voice>,
    pub score: Score,
    /// Lines that say what became of each part of its MIDI file.
    pub fitting: Vec<String>,
}

impl Tune {
    pub fn silent(name: String, span: Span) -> Self {
        Self { name, span, voices: Vec::new(), score: Score::default(), fitting: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sounds {
    pub effects: Vec<(Cause, Hit)>,
    pub tunes: List<TuneId, Tune>,
    /// Some of them need more than plain notes, so the larger driver plays them all.
    pub has_instruments: bool,
}

impl Sounds {
    pub fn tune_named(&self, name: &str) -> Option<TuneId> {
        self.tunes.position(|tune| tune.name == name)
    }
}

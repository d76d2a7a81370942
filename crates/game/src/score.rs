//! A tune as notes in real time, and the instruments that play them.

use std::time::Duration;

/// The step of all sound. It is a tick of the game, at 50 frames a second.
pub const SOUND_TICK: Duration = Duration::from_millis(40);
pub const FULL_VOLUME: u8 = 15;
pub const VOICES: usize = 3;
pub const NOISES: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pitch {
    Rest,
    /// In MIDI's numbers: middle C is 60.
    Tone(u8),
    /// From 0, which is the deepest.
    Noise(u8),
}

/// Each note, and its length in ticks.
pub type Voice = Vec<(Pitch, usize)>;

/// What an instrument does for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InstrumentStep {
    /// In proportion to the wave's height, up to [`FULL_VOLUME`].
    pub volume: u8,
    /// From 0 to 3, for a pulse that is high for 1, 2, 4 or 6 eighths of its wave.
    pub duty: u8,
    /// Above the note.
    pub semitones: u8,
    /// From -2 to 2, in 64ths of the frequency.
    pub bend: i8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instrument {
    pub steps: Vec<InstrumentStep>,
    /// The step that follows the last.
    pub loop_start: usize,
}

impl Instrument {
    /// Which step it is on, so many ticks into a note.
    pub fn place(&self, tick: usize) -> usize {
        match tick.checked_sub(self.loop_start) {
            Some(beyond) => self.loop_start + beyond % (self.steps.len() - self.loop_start),
            None => tick,
        }
    }

    pub fn step(&self, tick: usize) -> InstrumentStep {
        self.steps[self.place(tick)]
    }
}

/// An effect or a drum. Its instrument runs once, across all of its notes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub notes: Voice,
    pub instrument: Instrument,
}

impl Hit {
    pub fn ticks(&self) -> usize {
        self.notes.iter().map(|note| note.1).sum()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub start: Duration,
    pub end: Duration,
    pub pitch: Pitch,
    /// An index into [`Score::instruments`].
    pub instrument: usize,
    /// What the instrument's [`FULL_VOLUME`] becomes.
    pub volume: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Beat {
    pub start: Duration,
    /// An index into [`Score::drums`].
    pub drum: usize,
    pub volume: u8,
}

/// A voice's notes are in order, never overlap, and each last at least [`SOUND_TICK`]. The beats
/// are at least that far apart.
#[derive(Clone, Debug, Default)]
pub struct Score {
    pub voices: [Vec<Note>; VOICES],
    pub beats: Vec<Beat>,
    pub instruments: Vec<Instrument>,
    pub drums: Vec<Hit>,
    pub length: Duration,
    /// Where it goes on from when it comes to its end.
    pub loop_start: Duration,
}

//! What a chip does on each tick of a note, a drum or an effect.

use romancer_game::{FULL_VOLUME, Hit, Instrument, InstrumentStep, Pitch};

use super::separated;

/// A step, with the pitch that its `semitones` are above. Without one, that is the voice's note.
pub type Frame = (InstrumentStep, Option<Pitch>);

#[derive(PartialEq, Eq)]
pub struct Envelope {
    pub frames: Vec<Frame>,
    pub loop_start: usize,
}

/// Each one that the game's tunes need, once. The first is silence.
pub struct Envelopes(pub Vec<Envelope>);

pub const SILENCE: usize = 0;
const SILENT: Frame =
    (InstrumentStep { volume: 0, duty: 0, semitones: 0, bend: 0 }, Some(Pitch::Rest));

impl Envelopes {
    pub fn new() -> Self {
        Self(vec![Envelope { frames: vec![SILENT], loop_start: 0 }])
    }

    pub fn of_note(&mut self, instrument: &Instrument, pitch: Pitch, volume: u8) -> usize {
        let steps = instrument.steps.iter().map(|&step| (on(pitch, softer(step, volume)), None));
        self.add(Envelope { frames: steps.collect(), loop_start: instrument.loop_start })
    }

    pub fn of_drum(&mut self, drum: &Hit, volume: u8) -> usize {
        let frames = frames(drum).map(|(step, pitch)| (softer(step, volume), pitch));
        let frames = Vec::from_iter(frames.chain([SILENT]));
        self.add(Envelope { loop_start: frames.len() - 1, frames })
    }

    fn add(&mut self, envelope: Envelope) -> usize {
        self.0.iter().position(|known| *known == envelope).unwrap_or_else(|| {
            self.0.push(envelope);
            self.0.len() - 1
        })
    }
}

/// One for each of its ticks.
pub fn frames(hit: &Hit) -> impl Iterator<Item = Frame> {
    let pitches =
        separated(&hit.notes).flat_map(|(pitch, ticks)| std::iter::repeat_n(pitch, ticks));
    pitches.enumerate().map(|(tick, pitch)| match hit.instrument.step(tick) {
        step if step.volume == 0 || pitch == Pitch::Rest => SILENT,
        step => (on(pitch, step), Some(pitch)),
    })
}

fn softer(step: InstrumentStep, volume: u8) -> InstrumentStep {
    let scaled = (step.volume * volume + FULL_VOLUME / 2) / FULL_VOLUME;
    InstrumentStep { volume: scaled.max(step.volume.min(1)), ..step }
}

/// A noise has no arpeggio or vibrato.
fn on(pitch: Pitch, step: InstrumentStep) -> InstrumentStep {
    match pitch {
        Pitch::Tone(_) => step,
        _ => InstrumentStep { semitones: 0, bend: 0, ..step },
    }
}

//! Tunes and effects. Plain ones are tables for `lib/sound.og`. If any has an instrument, they are
//! all packed for the drivers in `music.asm`, by [`Music::write_data`].

mod data;
mod envelopes;
mod packing;
mod repeats;
mod timeline;

use std::collections::BTreeSet;

use romancer_game::{BANNER_TUNES, CUES, Cause, Game, Instrument, Pitch, VOICES, Voice};

pub use data::Driver;
pub use packing::Clock;

use crate::module::{Module, numbered};
use crate::rows::EventNumbers;

const END_OF_NOTES: usize = 255;
/// The octave from middle C, in hundredths of a hertz.
const OCTAVE: [u64; 12] =
    [26163, 27718, 29366, 31113, 32963, 34923, 36999, 39200, 41530, 44000, 46616, 49388];

/// The pitches in use, in the order of their notes' numbers: a rest, the tones, and the noises.
#[derive(Clone)]
pub struct Music(pub Vec<Pitch>);

/// The effects, and then each voice of each tune.
fn lines(game: &Game) -> impl Iterator<Item = &Voice> {
    let tunes = game.sounds.tunes.iter().flat_map(|tune| &tune.voices);
    let effects = game.sounds.effects.iter().map(|effect| &effect.1.notes);
    effects.chain(tunes).filter(|_| !game.sounds.has_instruments)
}

/// Without a break, two notes of one pitch would be one.
fn separated(line: &Voice) -> impl Iterator<Item = (Pitch, usize)> {
    line.iter().enumerate().flat_map(|(at, &(pitch, ticks))| {
        let is_repeated = pitch != Pitch::Rest && line.get(at + 1).is_some_and(|it| it.0 == pitch);
        let gap = usize::from(ticks > 1 && is_repeated);
        [(pitch, ticks - gap), (Pitch::Rest, gap)].into_iter().filter(|note| note.1 > 0)
    })
}

/// An arpeggio adds to the note's number, so every tone on its way up needs one.
fn reach(pitch: Pitch, instrument: &Instrument) -> impl Iterator<Item = Pitch> + use<> {
    let highest = instrument.steps.iter().map(|step| step.semitones).max().unwrap_or(0);
    (0..=highest)
        .map(move |up| if let Pitch::Tone(tone) = pitch { Pitch::Tone(tone + up) } else { pitch })
}

/// How many times a clock ticks in one wave of a tone.
pub fn period(tone: u8, clock: u64) -> u64 {
    let frequency = OCTAVE[usize::from(tone % 12)] << (tone / 12);
    (((100 * clock) << 5) + frequency / 2) / frequency
}

impl Music {
    pub fn new(game: &Game) -> Self {
        let scores = || game.sounds.tunes.iter().map(|tune| &tune.score);
        let effects = game.sounds.effects.iter().map(|effect| &effect.1);
        let hits = effects.chain(scores().flat_map(|score| &score.drums));
        let hit_notes = hits.flat_map(|hit| hit.notes.iter().map(|note| (note.0, &hit.instrument)));
        let notes = scores().flat_map(|score| {
            score.voices.iter().flatten().map(|it| (it.pitch, &score.instruments[it.instrument]))
        });
        let pitches =
            notes.chain(hit_notes).flat_map(|(pitch, instrument)| reach(pitch, instrument));
        Self(BTreeSet::from_iter(pitches.chain([Pitch::Rest])).into_iter().collect())
    }

    fn number(&self, pitch: Pitch) -> usize {
        self.0.partition_point(|known| *known < pitch)
    }

    pub fn first_noise(&self) -> usize {
        self.number(Pitch::Noise(0))
    }

    fn notes(&self, line: &Voice) -> impl Iterator<Item = usize> {
        let notes = separated(line).flat_map(move |(pitch, ticks)| {
            (0..ticks)
                .step_by(255)
                .flat_map(move |start| [self.number(pitch), (ticks - start).min(255)])
        });
        notes.chain([END_OF_NOTES])
    }

    pub(super) fn write(&self, game: &Game, module: &mut Module) {
        let (mut notes, mut starts) = (Vec::new(), vec![0]);
        for line in lines(game) {
            starts.push(notes.len().min(0xFFFF));
            notes.extend(self.notes(line));
        }
        module.table("NOTES", "u8", notes);
        module.table("LINE_START", "u16", starts);
        module.constant("END_OF_NOTES", END_OF_NOTES);

        let (sounds, events) = (&game.sounds, EventNumbers::new(game));
        let mut by_event = vec![0; events.count()];
        for (line, (cause, _)) in (1..).zip(&sounds.effects) {
            if let Cause::Event(event) = cause {
                by_event[events.of(Some(*event))] = line;
            }
        }
        module.table("EVENT_EFFECT", "u8", by_event);
        module.constant("NO_EFFECT", sounds.effects.len() + 1);
        for cue in CUES {
            let line = sounds.effects.iter().position(|effect| effect.0 == Cause::Cue(cue));
            module.constant(&format!("CUE_{}", cue[1..].to_uppercase()), numbered(line));
        }

        // Four to each tune, which is quick to index.
        let (mut tune_lines, mut next) = (vec![0; VOICES + 1], sounds.effects.len() + 1);
        for voices in sounds.tunes.iter().map(|tune| tune.voices.len()) {
            tune_lines
                .extend((0..=VOICES).map(|voice| if voice < voices { next + voice } else { 0 }));
            next += voices;
        }
        module.table("TUNE_LINES", "u8", tune_lines);

        module.table(
            "BANNER_TUNE",
            "u8",
            BANNER_TUNES.map(|name| numbered(sounds.tune_named(name))),
        );
        module.table(
            "ROOM_TUNE",
            "u8",
            game.rooms
                .iter()
                .take(game.sites())
                .map(|room| numbered(room.tune.or(sounds.tune_named("play")))),
        );
    }
}

//! What each of a driver's channels is told to do, and when.

use std::time::Duration;

use romancer_game::{Note, Pitch, SOUND_TICK, Score, VOICES};

use super::envelopes::{Envelopes, SILENCE};

/// The voice that drums take, on a chip that has no channel for them.
const DRUMMER: usize = 1;
/// The NES's triangle, which has no volume.
const FLAT_VOICE: usize = 2;
/// A smaller change of volume does not make a second note of the same pitch heard as one.
const AUDIBLE_CHANGE: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Goes on with what it is doing.
    Hold,
    /// Goes to a frame of an envelope.
    Play { envelope: usize, frame: usize },
}

pub const REST: Action = Action::Play { envelope: SILENCE, frame: 0 };

#[derive(Clone, Copy)]
pub struct Cue {
    pub at: Duration,
    pub action: Action,
    /// Without one, the channel keeps its note.
    pub note: Option<Pitch>,
}

/// Cues that are at least a tick apart, as a channel takes only one in a tick.
pub struct Passage {
    pub cues: Vec<Cue>,
    pub end: Duration,
}

/// For each channel, what it plays once and then what it repeats.
pub fn passages(
    score: &Score,
    has_drum_channel: bool,
    envelopes: &mut Envelopes,
) -> Vec<[Passage; 2]> {
    let mut channels = Vec::from_iter((0..VOICES).map(|voice| notes(score, voice, envelopes)));
    let drums = score.beats.iter().map(|beat| {
        let (drum, at) = (&score.drums[beat.drum], beat.start);
        let action = Action::Play { envelope: envelopes.of_drum(drum, beat.volume), frame: 0 };
        (Cue { at, action, note: None }, at + SOUND_TICK * drum.ticks() as u32)
    });
    let drums = Vec::from_iter(drums);
    if has_drum_channel {
        channels
            .push([rest(Duration::ZERO)].into_iter().chain(drums.iter().map(|it| it.0)).collect());
    } else {
        channels[DRUMMER] = interrupted(&channels[DRUMMER], &drums, envelopes);
    }
    channels.into_iter().map(|cues| divide(cues, score)).collect()
}

fn rest(at: Duration) -> Cue {
    Cue { at, action: REST, note: None }
}

fn ticks(time: Duration) -> usize {
    time.div_duration_f64(SOUND_TICK).round() as usize
}

fn notes(score: &Score, voice: usize, envelopes: &mut Envelopes) -> Vec<Cue> {
    let (notes, mut cues) = (&score.voices[voice], vec![rest(Duration::ZERO)]);
    for (index, note) in notes.iter().enumerate() {
        let instrument = &score.instruments[note.instrument];
        let envelope = envelopes.of_note(instrument, note.pitch, note.volume);
        let action = Action::Play { envelope, frame: 0 };
        let would_merge = |next: &&Note| {
            let last = instrument.step(ticks(next.start - note.start) - 1).volume;
            next.pitch == note.pitch
                && next.start >= note.start + 2 * SOUND_TICK
                && (voice == FLAT_VOICE
                    || last.abs_diff(instrument.step(0).volume) < AUDIBLE_CHANGE)
        };
        let gap = notes.get(index + 1).filter(would_merge).map(|next| next.start - SOUND_TICK);
        let end = gap.map_or(note.end, |gap| gap.min(note.end));
        cues.extend([Cue { at: note.start, action, note: Some(note.pitch) }, rest(end)]);
    }
    cues
}

/// A voice that gives way to each drum until that ends, and then goes on from where it would be.
fn interrupted(voice: &[Cue], drums: &[(Cue, Duration)], envelopes: &Envelopes) -> Vec<Cue> {
    let (mut cues, mut done) = (Vec::new(), 0);
    for (index, &(drum, end)) in drums.iter().enumerate() {
        cues.extend(voice[done..].iter().take_while(|cue| cue.at < drum.at));
        cues.push(drum);
        done = voice.partition_point(|cue| cue.at <= end);
        let Cue { at, action, note } = voice[done - 1];
        let is_free = drums.get(index + 1).is_none_or(|next| next.0.at > end);
        if let (Action::Play { envelope, .. }, Some(_), true) = (action, note, is_free) {
            let frame = ticks(end - at).min(envelopes.0[envelope].loop_start);
            cues.push(Cue { at: end, action: Action::Play { envelope, frame }, note });
        }
        // The next drum cuts this one short, and may itself end sooner.
        if !is_free {
            done = voice.partition_point(|cue| cue.at < drums[index + 1].0.at);
        }
    }
    cues.extend(&voice[done..]);
    cues
}

fn divide(all: Vec<Cue>, score: &Score) -> [Passage; 2] {
    // Of two that are too close, the later matters: the earlier is a short rest, or about to be
    // drowned by a drum.
    let mut cues = vec![rest(score.length)];
    for cue in all.into_iter().rev() {
        if cue.at + SOUND_TICK <= cues[cues.len() - 1].at {
            cues.push(cue);
        }
    }
    cues.reverse();
    cues[0].at = Duration::ZERO;
    let mut repeated = cues.split_off(cues.partition_point(|cue| cue.at < score.loop_start));
    let start = repeated[0].at;
    // Silence need not keep time with the other channels.
    let is_silent = repeated.iter().all(|cue| cue.action == REST);
    let end = start + if is_silent { SOUND_TICK * 25 } else { score.length - score.loop_start };
    repeated.retain(|cue| cue.at + SOUND_TICK <= end);
    [Passage { cues, end: start }, Passage { cues: repeated, end }].map(|mut passage| {
        let mut held = None;
        for cue in passage.cues.iter_mut().filter(|cue| cue.note.is_some()) {
            let is_resumed = matches!(cue.action, Action::Play { frame: 1.., .. });
            if std::mem::replace(&mut held, cue.note) == cue.note && is_resumed {
                cue.note = None;
            }
        }
        passage
    })
}

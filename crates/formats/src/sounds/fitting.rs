//! Fits any number of parts into three voices.
//!
//! Each voice first takes one line of one part: the top of the melody, the bottom of the bass, and
//! the top of the harmony. The notes that are left then go wherever a voice is silent.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use romancer_game::{SOUND_TICK, VOICES};

use super::general_midi::{DRUM_CHANNEL, is_bass};
use super::midi::{MidiNote, Part};

const MELODY: usize = 0;
const HARMONY: usize = 1;
const BASS: usize = 2;
/// The lowest key of each voice, as the NES's pulses stop an octave above its triangle.
const LOWEST: [u8; VOICES] = [36, 36, 24];
const HIGHEST: u8 = 107;
/// Notes that overlap by no more than this are one smooth line.
const LEGATO: Duration = Duration::from_millis(60);

/// A note of the file, in a voice.
#[derive(Clone, Copy)]
pub struct Placed {
    pub part: usize,
    pub note: MidiNote,
    /// It may be cut short by the next.
    pub end: Duration,
    is_filler: bool,
}

#[derive(Default)]
pub struct Fit {
    /// By their starts.
    pub voices: [BTreeMap<Duration, Placed>; VOICES],
    /// The part and the start of each note that found no voice, and that no voice plays anyway.
    pub dropped: Vec<(usize, Duration)>,
}

/// The key, moved by octaves into the voice's range.
pub fn playable(key: u8, voice: usize) -> u8 {
    let raised = key + LOWEST[voice].saturating_sub(key).next_multiple_of(12);
    raised - raised.saturating_sub(HIGHEST).next_multiple_of(12)
}

/// The parts that have notes and not drums, from the likeliest to be the melody.
pub fn ranked(parts: &[Part], length: Duration) -> Vec<usize> {
    let prominence = |part: &Part| {
        let chords = Vec::from_iter(part.notes.chunk_by(|a, b| a.start == b.start));
        let sounding: Duration =
            chords.iter().map(|it| it[0].end.saturating_sub(it[0].start)).sum();
        let is_named = ["melody", "lead", "vocal"].iter().any(|word| has_word(part, word));
        mean_key(part)
            + 12.0 * chords.len() as f32 / part.notes.len() as f32
            + 18.0 * (2.0 * sounding.div_duration_f32(length)).min(1.0)
            + 18.0 * (chords.len() as f32 / length.as_secs_f32()).min(1.0)
            + 100.0 * f32::from(is_named)
    };
    let mut ranked =
        Vec::from_iter((0..parts.len()).filter(|&it| parts[it].channel != DRUM_CHANNEL));
    ranked.sort_by_cached_key(|&part| Reverse((prominence(&parts[part]) * 100.0) as i32));
    ranked
}

/// Which part leads each voice. One that is alone leads both the melody and the bass.
pub fn choose(parts: &[Part], ranked: &[usize]) -> [Option<usize>; VOICES] {
    let Some((&melody, rest)) = ranked.split_first() else { return [None; VOICES] };
    let most_notes = rest.iter().map(|&part| parts[part].notes.len()).max().unwrap_or(0);
    let bass = rest.iter().copied().min_by_key(|&part| {
        let part = &parts[part];
        let is_named = has_word(part, "bass") || is_bass(part.notes[0].program);
        (part.notes.len() * 16 < most_notes, !is_named, mean_key(part) as i32)
    });
    let harmony = rest.iter().copied().find(|&part| Some(part) != bass);
    [Some(melody), harmony, bass.or(Some(melody))]
}

fn has_word(part: &Part, word: &str) -> bool {
    part.name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|it| it == word)
}

fn mean_key(part: &Part) -> f32 {
    part.notes.iter().map(|note| f32::from(note.key)).sum::<f32>() / part.notes.len() as f32
}

/// Only the `ranked` parts are played, and the earlier of those get the voices that are free.
pub fn fit(parts: &[Part], leaders: [Option<usize>; VOICES], ranked: &[usize]) -> Fit {
    let all = ranked.iter().flat_map(|&part| {
        parts[part].notes.iter().map(move |&note| Placed {
            part,
            note,
            end: note.end.max(note.start + SOUND_TICK),
            is_filler: false,
        })
    });
    let (mut fit, mut left) = (Fit::default(), Vec::from_iter(all));
    for voice in [MELODY, BASS, HARMONY] {
        let Some(part) = leaders[voice] else { continue };
        let is_shared = leaders.iter().filter(|leader| **leader == Some(part)).count() > 1;
        let is_offered = |it: &Placed| {
            it.part == part
                && !fit.has_unison(&it.note)
                && !(is_shared && it.note.key < LOWEST[voice])
        };
        let mut offered: Vec<_>;
        (offered, left) = left.into_iter().partition(is_offered);
        offered.sort_by_key(|it| it.note.start);
        fit.take_line(voice, offered, is_shared, &mut left);
    }
    let ranks = BTreeMap::from_iter(ranked.iter().zip(0..));
    left.sort_by_key(|it| (it.note.start, ranks[&it.part], Reverse(it.note.key)));
    left.into_iter().for_each(|placed| fit.fill(Placed { is_filler: true, ..placed }));
    fit
}

impl Fit {
    /// Takes the outermost line, and leaves the rest. If the part `is_shared` with another voice, a
    /// note is left for that one sooner than be cut short.
    fn take_line(
        &mut self,
        voice: usize,
        offered: Vec<Placed>,
        is_shared: bool,
        left: &mut Vec<Placed>,
    ) {
        let mut line: Vec<Placed> = Vec::new();
        for new in offered {
            if let Some(last) = line.last_mut() {
                let is_outer = (new.note.key < last.note.key) == (voice == BASS);
                let is_rival = new.note.start < last.note.start + SOUND_TICK
                    || last.end > new.note.start + LEGATO
                        && (is_shared || !is_outer && last.end >= new.end);
                if is_rival {
                    left.push(if is_outer { std::mem::replace(last, new) } else { new });
                    continue;
                }
                last.end = last.end.min(new.note.start);
            }
            line.push(new);
        }
        self.voices[voice].extend(line.into_iter().map(|placed| (placed.note.start, placed)));
    }

    fn has_unison(&self, note: &MidiNote) -> bool {
        self.voices
            .iter()
            .filter_map(|voice| voice.get(&note.start))
            .any(|it| it.note.key == note.key)
    }

    fn fill(&mut self, new: Placed) {
        let MidiNote { start, key, .. } = new.note;
        if self.has_unison(&new.note) {
            return;
        }
        let offers = [HARMONY, MELODY, BASS].into_iter().filter_map(|voice| {
            let before = self.voices[voice].range(..=start).next_back().map(|it| it.1);
            let after = self.voices[voice].range(start..).next().map(|it| *it.0);
            let end = after.map_or(new.end, |next| next.min(new.end));
            let cuts = before.is_some_and(|it| it.end > start + LEGATO);
            let may_cut = before
                .is_none_or(|it| it.note.start + SOUND_TICK <= start && (it.is_filler || !cuts));
            (may_cut && end >= start + SOUND_TICK).then_some((voice, cuts, end))
        });
        let best =
            offers.min_by_key(|&(voice, cuts, end)| (cuts, key < LOWEST[voice], Reverse(end)));
        let Some((voice, _, end)) = best else { return self.dropped.push((new.part, start)) };
        if let Some((_, before)) = self.voices[voice].range_mut(..start).next_back() {
            before.end = before.end.min(start);
        }
        self.voices[voice].insert(start, Placed { end, ..new });
    }
}

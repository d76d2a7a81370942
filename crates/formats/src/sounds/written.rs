//! A tune that is written as lines of notes.

use std::time::Duration;

use romancer_base::{Diagnostic, Span};
use romancer_game::{Beat, FULL_VOLUME, Note, Pitch, SOUND_TICK, Tune, VOICES, limits};

use super::instruments::common_multiple;
use super::notes;
use super::orchestra::Orchestra;
use crate::names::{OrReport, Word};
use crate::toml_tree::Value;

/// For a voice that is given no instrument.
const PLAIN: &str = "plain";

pub fn read(
    value: Value<'_>,
    orchestra: &mut Orchestra,
    tune: &mut Tune,
    report: &mut Vec<Diagnostic>,
) -> Option<()> {
    let table = value.table(&["step", "voices", "instruments", "drums", "midi"], report)?;
    let step = table.number_or("step", 1..=50, 4, report) as usize;
    let instruments = orchestra.chosen(&table, report);
    let drums = table.get("drums").and_then(|line| {
        orchestra.is_needed = true;
        let drum = |word: &Word| (word.text != "-").then(|| orchestra.drums.find(word)).transpose();
        Some((line.span, notes::line(line, step, drum, report)?))
    });
    let listed = table.need("voices", report)?;
    let lines = listed.list().or_report(report)?;
    if !(1..=VOICES).contains(&lines.len()) {
        let message = format!("a tune has 1 to {VOICES} voices, not {}", lines.len());
        report.push(Diagnostic::error(message).at(listed.span, ""));
    }
    let voices = lines.iter().filter_map(|&it| Some((it.span, notes::voice(it, step, report)?)));
    let voices = Vec::from_iter(voices);
    let lengths = voices.iter().map(|(span, voice)| (*span, ticks(voice) / step));
    let lengths = lengths.chain(drums.iter().map(|(span, line)| (*span, ticks(line) / step)));
    let length = step * steps_in_all(&Vec::from_iter(lengths), report)?;
    tune.voices = voices.into_iter().map(|(_, voice)| voice).collect();

    let score = &mut tune.score;
    score.length = SOUND_TICK * length as u32;
    for (at, (line, notes)) in tune.voices.iter().zip(&mut score.voices).enumerate() {
        let name = instruments.get(at).map_or(PLAIN, String::as_str);
        let instrument = orchestra.instruments.enlist(name, &mut score.instruments);
        let sounded = timed(line, length).filter(|note| *note.0 != Pitch::Rest);
        notes.extend(sounded.map(|(&pitch, [start, end])| Note {
            start,
            end,
            pitch,
            instrument,
            volume: FULL_VOLUME,
        }));
    }
    for (name, [start, _]) in drums.iter().flat_map(|(_, line)| timed(line, length)) {
        let drum = name.as_ref().map(|name| orchestra.drums.enlist(name, &mut score.drums));
        score.beats.extend(drum.map(|drum| Beat { start, drum, volume: FULL_VOLUME }));
    }
    Some(())
}

fn ticks<T>(line: &[(T, usize)]) -> usize {
    line.iter().map(|note| note.1).sum()
}

/// Until the lines all start together again, or else until the longest ends if that is too long.
fn steps_in_all(lengths: &[(Span, usize)], report: &mut Vec<Diagnostic>) -> Option<usize> {
    let longest = lengths.iter().map(|line| line.1).max()?;
    for (span, steps) in lengths.iter().filter(|line| longest % line.1 != 0) {
        let message = format!("this voice has {steps} steps, and the longest has {longest}");
        let help = "each voice repeats by itself, so this one will drift out of time";
        report.push(Diagnostic::warning(message).at(*span, "").help(help));
    }
    let together = lengths.iter().map(|line| line.1).fold(1, common_multiple);
    Some(if together <= limits::SOUND_STEPS.most { together } else { longest })
}

/// When each note starts and ends, with the line repeating for so many ticks.
fn timed<T>(line: &[(T, usize)], length: usize) -> impl Iterator<Item = (&T, [Duration; 2])> {
    line.iter().cycle().scan(0, move |now, (note, ticks)| {
        let start = std::mem::replace(now, length.min(*now + ticks));
        (start < length).then(|| (note, [start, *now].map(|tick| SOUND_TICK * tick as u32)))
    })
}

//! What became of a MIDI file's notes, in words.

use std::time::Duration;

use romancer_base::Diagnostic;
use romancer_game::{SOUND_TICK, VOICES};

use super::fitting::{self, Fit, playable};
use super::general_midi::DRUM_CHANNEL;
use super::midi::Part;
use crate::names::Word;

const LONGEST_NAME: usize = 24;

/// `chosen` is what `parts` would have to say, to give the same.
pub fn warning(
    path: &Word,
    fit: &Fit,
    chosen: impl Iterator<Item = Option<usize>>,
) -> Option<Diagnostic> {
    let message = format!(
        "`{}` needs more than {VOICES} voices, or is too fast: {} dropped, the first at {}",
        path.text,
        counted(fit.dropped.len(), "note is", "notes are"),
        clock(fit.dropped.first()?.1),
    );
    let items = chosen.map(|part| part.map_or("\"-\"".into(), |part| (part + 1).to_string()));
    let list = Vec::from_iter(items).join(", ");
    let warning = Diagnostic::warning(message).at(path.span, "");
    let warning = warning.help("`romancer sound` shows what became of each part");
    Some(warning.help(format!("add `parts = [{list}]` to accept this, or choose others there")))
}

/// A line for each part.
pub fn describe(parts: &[Part], played: &[usize], fit: &Fit) -> Vec<String> {
    #[derive(Clone, Default)]
    struct Tally {
        in_voices: [usize; VOICES],
        shortened: usize,
        moved: usize,
        dropped: Vec<Duration>,
    }
    let mut tallies = vec![Tally::default(); parts.len()];
    for (voice, placed) in fit.voices.iter().enumerate() {
        for fitting::Placed { part, note, end, .. } in placed.values() {
            let tally = &mut tallies[*part];
            tally.in_voices[voice] += 1;
            tally.shortened += usize::from(*end + 2 * SOUND_TICK < note.end);
            tally.moved += usize::from(playable(note.key, voice) != note.key);
        }
    }
    fit.dropped.iter().for_each(|&(part, start)| tallies[part].dropped.push(start));
    let lines = parts.iter().zip(tallies).enumerate().map(|(number, (part, tally))| {
        let is_drums = part.channel == DRUM_CHANNEL;
        let rest = part.notes.len() - tally.in_voices.iter().sum::<usize>() - tally.dropped.len();
        let first = tally.dropped.first().copied().map(clock).unwrap_or_default();
        let fate = match () {
            () if !played.contains(&number) => "left out",
            () if is_drums => "as drums",
            () => "in unison with another voice",
        };
        let voices =
            (1..).zip(tally.in_voices).map(|(at, count)| (count, format!("in voice {at}")));
        let counts = voices.chain([
            (rest, fate.into()),
            (tally.dropped.len(), format!("dropped (the first at {first})")),
            (tally.shortened, "cut short".into()),
            (tally.moved, "moved by octaves".into()),
        ]);
        let ignored = [(part.has_bends, "no pitch bends"), (part.has_pedal, "no pedal")];
        let facts = counts.filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}"));
        let facts = facts.chain(ignored.iter().filter(|it| it.0).map(|it| it.1.into()));
        let name = String::from_iter(part.name.chars().take(LONGEST_NAME));
        format!(
            "part {}{}, channel {}, {}: {}",
            number + 1,
            if name.is_empty() { name } else { format!(" \"{name}\"") },
            part.channel + 1,
            counted(part.notes.len(), "note", "notes"),
            Vec::from_iter(facts).join(", ")
        )
    });
    lines.collect()
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn clock(time: Duration) -> String {
    format!("{}:{:02}.{}", time.as_secs() / 60, time.as_secs() % 60, time.subsec_millis() / 100)
}

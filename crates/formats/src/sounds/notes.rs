//! A line of notes, such as `c4 e4*2 - x1`.

use romancer_base::Diagnostic;
use romancer_game::{NOISES, Pitch, Voice, limits};

use crate::names::{OrReport, Word, is_flood};
use crate::toml_tree::Value;

const OCTAVES: std::ops::RangeInclusive<i32> = 2..=7;

pub fn voice(value: Value<'_>, step: usize, report: &mut Vec<Diagnostic>) -> Option<Voice> {
    line(value, step, pitch, report)
}

/// What each word means, and for how many ticks.
pub fn line<T>(
    value: Value<'_>,
    step: usize,
    mut meaning: impl FnMut(&Word) -> Result<T, Diagnostic>,
    report: &mut Vec<Diagnostic>,
) -> Option<Vec<(T, usize)>> {
    let (line, faults) = (value.verbatim().or_report(report)?, report.len());
    let mut notes: Vec<(T, usize)> = Vec::new();
    for word in line.split(|c| c.is_whitespace() || c == '|') {
        if report.len() > faults && is_flood(report) {
            break;
        }
        let parts = word.split(|c| c == '*');
        let steps = match &parts[..] {
            [_] if !word.text.contains('*') => Ok(1),
            [_, count] => count.number("a note's length", 1..=255),
            _ => Err(word.error("a length is written as in `c4*2`")),
        };
        let Some(steps) = steps.or_report(report) else { continue };
        match (&*parts[0].text, notes.last_mut()) {
            (".", Some(last)) => last.1 += steps as usize * step,
            (".", None) if report.len() > faults => {}
            (".", None) => report.push(word.error("there is no note before this to hold")),
            _ => notes
                .extend(meaning(&parts[0]).or_report(report).map(|it| (it, steps as usize * step))),
        }
    }
    if notes.is_empty() && report.len() == faults {
        report.push(Diagnostic::error("there are no notes here").at(value.span, ""));
    }
    let steps = notes.iter().map(|note| note.1).sum::<usize>() / step;
    report.extend(limits::SOUND_STEPS.check_count(steps, value.span));
    (report.len() == faults).then_some(notes)
}

pub fn pitch(word: &Word) -> Result<Pitch, Diagnostic> {
    let parsed = match *word.lower().as_bytes() {
        [b'-'] => Some(Pitch::Rest),
        [b'x', digit] => digit.checked_sub(b'1').filter(|noise| *noise < NOISES).map(Pitch::Noise),
        [letter @ b'a'..=b'g', ref accidental @ .., digit] => {
            let natural = [9, 11, 0, 2, 4, 5, 7][usize::from(letter - b'a')];
            let change = [&b"b"[..], b"", b"#"].iter().position(|known| *known == accidental);
            let octave =
                Some(i32::from(digit) - i32::from(b'0')).filter(|octave| OCTAVES.contains(octave));
            change.zip(octave).map(|(change, octave)| {
                Pitch::Tone((12 * (octave + 1) + natural + change as i32 - 1) as u8)
            })
        }
        _ => None,
    };
    parsed.ok_or_else(|| {
        word.error(format!("`{}` is not a note", word.text.escape_debug())).help(
            "notes go from `c2` to `b7`, as in `f#4` or `bb3`; `x1` to `x4` are noises, `-` is a rest and `.` holds",
        )
    })
}

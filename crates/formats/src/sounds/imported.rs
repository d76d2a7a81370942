//! A tune that names a MIDI file.

use std::time::Duration;

use romancer_base::Diagnostic;
use romancer_game::{Beat, Note, Pitch, SOUND_TICK, Score, Tune};

use super::fitting::{self, Fit, playable};
use super::general_midi::{self, DRUM_CHANNEL, DRUMS};
use super::losses;
use super::midi::{self, MidiNote, Part};
use super::orchestra::Orchestra;
use crate::files::Files;
use crate::names::OrReport;
use crate::toml_tree::Value;

/// The volumes that notes are played at. Each costs a copy of the instrument.
const VOLUMES: [u8; 3] = [15, 11, 7];
/// How much better another of them must suit a note, for its voice to change to that.
const RELUCTANCE: f32 = 1.5;

pub fn read(
    value: Value<'_>,
    files: &Files,
    orchestra: &mut Orchestra,
    tune: &mut Tune,
    report: &mut Vec<Diagnostic>,
) -> Option<()> {
    orchestra.is_needed = true;
    let table = value.table(&["midi", "parts", "instruments", "drums"], report)?;
    let instruments = orchestra.chosen(&table, report);
    let has_drums = table.get("drums").is_none() || table.flag("drums", report);
    let path = table.need_word("midi", report)?;
    let bytes = files.0.get(&path.text).ok_or_else(|| {
        path.error(format!("the game has no file `{}`", path.text.escape_debug()))
            .help("give the path of a .mid from the game's folder, with `/` between folders")
    });
    let song = bytes.and_then(|bytes| midi::read(&path, bytes)).or_report(report)?;
    let parts = &song.parts;
    let mut ranked = fitting::ranked(parts, song.length);
    let leaders = match table.get("parts") {
        Some(listed) => {
            let chosen = chosen_parts(listed, parts).or_report(report)?;
            ranked.retain(|&part| chosen.contains(&Some(part)));
            std::array::from_fn(|voice| chosen.get(voice).copied().flatten())
        }
        None => fitting::choose(parts, &ranked),
    };
    let mut fit = fitting::fit(parts, leaders, &ranked);
    if table.get("parts").is_none() {
        let others = ranked.iter().map(|&part| Some(part)).filter(|part| !leaders.contains(part));
        report.extend(losses::warning(&path, &fit, leaders.into_iter().chain(others)));
    }

    let score = &mut tune.score;
    add_notes(&fit, &instruments, orchestra, score);
    let is_drums = |&part: &usize| has_drums && parts[part].channel == DRUM_CHANNEL;
    let drummers = Vec::from_iter((0..parts.len()).filter(is_drums));
    fit.dropped.extend(add_beats(parts, &drummers, orchestra, score));
    let starts = score.voices.iter().flatten().map(|note| note.start);
    let last = starts.chain(score.beats.iter().map(|beat| beat.start)).max().unwrap_or_default();
    score.length = song.length.max(last + SOUND_TICK);
    score.voices.iter_mut().flatten().for_each(|note| note.end = note.end.min(score.length));
    if song.loop_start + SOUND_TICK <= score.length {
        score.loop_start = song.loop_start;
    }
    tune.fitting = losses::describe(parts, &[ranked, drummers].concat(), &fit);
    Some(())
}

/// What `parts` says, by the numbers or the names that the report gives.
fn chosen_parts(listed: Value<'_>, parts: &[Part]) -> Result<Vec<Option<usize>>, Diagnostic> {
    let names = Vec::from_iter(parts.iter().map(|part| part.name.to_lowercase()));
    let chosen = listed.list()?.into_iter().map(|item| {
        let part = match item.word() {
            Ok(word) if word.text == "-" => return Ok(None),
            Ok(word) => {
                let part = word.find("part", names.iter().map(String::as_str))?;
                if names[part + 1..].contains(&names[part]) {
                    let help = "give its number, which `romancer sound` shows";
                    return Err(word.error("more than one part has this name").help(help));
                }
                part
            }
            Err(_) => item.number("a part's number", 1..=parts.len() as i32)? as usize - 1,
        };
        if parts[part].channel == DRUM_CHANNEL {
            let error = Diagnostic::error("this part is the drums, which need no voice");
            return Err(error.at(item.span, "").help("`drums = false` leaves them out"));
        }
        Ok(Some(part))
    });
    chosen.collect()
}

/// Gives each note in turn the nearest of [`VOLUMES`], and ignores small wavers.
#[derive(Clone, Copy)]
struct Dynamics {
    loudest: f32,
    last: Option<u8>,
}

impl Dynamics {
    fn among<'a>(notes: impl Iterator<Item = &'a MidiNote>) -> Self {
        Self { loudest: notes.map(|it| it.loudness).fold(f32::MIN_POSITIVE, f32::max), last: None }
    }

    fn volume(&mut self, note: &MidiNote) -> u8 {
        let wanted = note.loudness / self.loudest * f32::from(VOLUMES[0]);
        let fault = |&volume: &u8| {
            (f32::from(volume) - wanted).abs() - RELUCTANCE * f32::from(self.last == Some(volume))
        };
        let best = VOLUMES.into_iter().min_by(|one, other| fault(one).total_cmp(&fault(other)));
        *self.last.insert(best.expect("there are some"))
    }
}

fn add_notes(fit: &Fit, chosen: &[String], orchestra: &mut Orchestra, score: &mut Score) {
    let dynamics = Dynamics::among(fit.voices.iter().flat_map(|it| it.values()).map(|it| &it.note));
    for (voice, placed) in fit.voices.iter().enumerate() {
        let mut dynamics = dynamics;
        for fitting::Placed { note, end, .. } in placed.values() {
            let name = chosen.get(voice).map_or(general_midi::instrument(note.program), |it| it);
            score.voices[voice].push(Note {
                start: note.start,
                end: *end,
                pitch: Pitch::Tone(playable(note.key, voice)),
                instrument: orchestra.instruments.enlist(name, &mut score.instruments),
                volume: dynamics.volume(note),
            });
        }
    }
}

/// Gives the part and the start of each stroke that another hides.
fn add_beats(
    parts: &[Part],
    drummers: &[usize],
    orchestra: &mut Orchestra,
    score: &mut Score,
) -> Vec<(usize, Duration)> {
    let strokes =
        drummers.iter().flat_map(|&part| parts[part].notes.iter().map(move |it| (part, it)));
    let (mut strokes, mut hidden) = (Vec::from_iter(strokes), Vec::new());
    strokes.sort_by_key(|(_, note)| note.start);
    let mut dynamics = [Dynamics::among(strokes.iter().map(|stroke| stroke.1)); DRUMS.len()];
    let mut rest = &mut strokes[..];
    while let Some(start) = rest.first().map(|(_, note)| note.start) {
        let together;
        (together, rest) =
            rest.split_at_mut(rest.partition_point(|it| it.1.start < start + SOUND_TICK));
        together.sort_by_key(|(_, note)| general_midi::drum(note.key));
        let (note, kind) = (together[0].1, general_midi::drum(together[0].1.key));
        let drum = orchestra.drums.enlist(DRUMS[kind], &mut score.drums);
        score.beats.push(Beat { start, drum, volume: dynamics[kind].volume(note) });
        hidden.extend(together[1..].iter().map(|(part, note)| (*part, note.start)));
    }
    hidden
}

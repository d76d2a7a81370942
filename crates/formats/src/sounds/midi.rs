//! A MIDI file, as parts whose notes are in real time.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use midly::{Format, MetaMessage, MidiMessage, Timing, TrackEventKind};
use romancer_base::{Diagnostic, decode};
use romancer_game::limits;

use crate::names::Word;

/// A RIFF or a MacBinary wrapping comes before the header, and is no longer than this.
const LONGEST_WRAPPING: usize = 256;
/// Times are kept in so many parts of the file's own pulse, so that any beat divides by 24.
const FINENESS: u64 = 24;
/// A note that is this near to a line of the beat's grid is moved onto it. Phrases that were played
/// by hand can then be found to repeat.
const MOST_SNAP: Duration = Duration::from_millis(10);
const VOLUME: u8 = 7;
const EXPRESSION: u8 = 11;
const PEDAL: u8 = 64;

#[derive(Clone, Copy)]
pub struct MidiNote {
    pub start: Duration,
    pub end: Duration,
    pub key: u8,
    pub program: u8,
    /// Its velocity, with the channel's volume and expression. At most 1.
    pub loudness: f32,
}

/// What one track plays on one channel.
#[derive(Default)]
pub struct Part {
    /// The track's. It may be empty.
    pub name: String,
    pub channel: u8,
    /// In order of their starts.
    pub notes: Vec<MidiNote>,
    pub has_bends: bool,
    pub has_pedal: bool,
}

pub struct Song {
    pub parts: Vec<Part>,
    pub length: Duration,
    pub loop_start: Duration,
}

struct Message<'a> {
    at: u64,
    track: usize,
    kind: TrackEventKind<'a>,
}

/// Turns places in the file into times.
struct TempoMap {
    /// From each place on: the time then, and the nanoseconds in a beat.
    tempos: Vec<(u64, Duration, u64)>,
    beat: u64,
}

pub fn read(path: &Word, bytes: &[u8]) -> Result<Song, Diagnostic> {
    let (timing, messages) = messages(path, bytes)?;
    let map = TempoMap::new(timing, &messages);
    let last = messages.last().map_or(0, |message| message.at);
    let seconds = map.time(last).as_secs().try_into().unwrap_or(usize::MAX);
    limits::TUNE_SECONDS.check_count(seconds, path.span).map_or(Ok(()), Err)?;
    let parts = parts(&messages, &map);
    let notes = parts.iter().map(|part| part.notes.len()).sum();
    limits::MIDI_NOTES.check_count(notes, path.span).map_or(Ok(()), Err)?;
    if notes == 0 {
        return Err(path.error(format!("`{}` has no notes", path.text)));
    }
    let loop_start = messages.iter().find_map(|message| match message.kind {
        TrackEventKind::Meta(MetaMessage::Marker(text)) => {
            let letters = decode(text).to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
            ["loop", "loopstart"].contains(&&*letters).then(|| map.snapped(message.at))
        }
        _ => None,
    });
    let length = map.time(end(&messages, &map));
    Ok(Song { parts, length, loop_start: loop_start.unwrap_or_default() })
}

/// Those of all the tracks, in order of time.
fn messages<'a>(path: &Word, bytes: &'a [u8]) -> Result<(Timing, Vec<Message<'a>>), Diagnostic> {
    let name = &path.text;
    let damaged = |why: String| {
        path.error(format!("`{name}` is damaged: {why}")).help("export it again as a MIDI file")
    };
    let start = bytes.windows(4).take(LONGEST_WRAPPING).position(|mark| mark == b"MThd");
    let file = &bytes[start.ok_or_else(|| {
        let help = "export it from your sequencer or tracker as a standard MIDI file";
        path.error(format!("`{name}` is not a MIDI file")).help(help)
    })?..];
    // The library overflows as it negates this rate of frames.
    let parsed = (file.get(12) != Some(&0x80)).then(|| midly::parse(file).ok()).flatten();
    let (header, mut tracks) = parsed
        .filter(|(header, _)| match header.timing {
            Timing::Metrical(pulses) => pulses > 0,
            Timing::Timecode(_, pulses) => pulses > 0,
        })
        .ok_or_else(|| damaged("its header is cut short, or makes no sense".into()))?;
    let count = tracks.size_hint().0;
    if header.format == Format::Sequential && count > 1 {
        let message = format!("`{name}` is of format 2, whose tracks are separate tunes");
        return Err(path.error(message).help("export it as format 0 or 1"));
    }
    let mut messages = Vec::new();
    for track in 1..=count {
        let mut events = tracks
            .next()
            .and_then(Result::ok)
            .ok_or_else(|| damaged(format!("it ends before track {track} of {count} does")))?;
        let (mut at, end) = (0, bytes.len() - tracks.unread().len());
        loop {
            let (byte, status) = (end - events.unread().len(), events.running_status());
            let Some(event) = events.next() else { break };
            let fault = |what| damaged(format!("track {track} has {what} at byte {byte}"));
            let event = event.map_err(|_| fault("a message that makes no sense"))?;
            // Some programs go on with the running status after a message that should end it.
            *events.running_status_mut() = events.running_status().or(status);
            at += FINENESS * u64::from(event.delta.as_int());
            messages.push(Message { at, track, kind: event.kind });
            match event.kind {
                TrackEventKind::Meta(MetaMessage::EndOfTrack) => break,
                TrackEventKind::Meta(MetaMessage::Tempo(beat)) if beat == 0 => {
                    return Err(fault("a tempo of 0"));
                }
                _ => {}
            }
        }
        limits::MIDI_MESSAGES.check_count(messages.len(), path.span).map_or(Ok(()), Err)?;
    }
    messages.sort_by_key(|message| message.at);
    Ok((header.timing, messages))
}

impl TempoMap {
    fn new(timing: Timing, messages: &[Message<'_>]) -> Self {
        let (pulses, first_beat) = match timing {
            Timing::Metrical(pulses) => (u64::from(pulses.as_int()), 500_000_000),
            // A frame stands in for the beat, and there is no tempo.
            Timing::Timecode(rate, pulses) => {
                (pulses.into(), (1e9 / f64::from(rate.as_f32())) as u64)
            }
        };
        let mut map =
            Self { tempos: vec![(0, Duration::ZERO, first_beat)], beat: FINENESS * pulses };
        for message in messages.iter().filter(|_| matches!(timing, Timing::Metrical(_))) {
            if let TrackEventKind::Meta(MetaMessage::Tempo(beat)) = message.kind {
                map.tempos.push((
                    message.at,
                    map.time(message.at),
                    1000 * u64::from(beat.as_int()),
                ));
            }
        }
        map
    }

    fn time(&self, at: u64) -> Duration {
        let (from, time, beat) = self.tempos[self.tempos.partition_point(|it| it.0 <= at) - 1];
        let since = u128::from(at - from) * u128::from(beat) / u128::from(self.beat);
        time.saturating_add(Duration::from_nanos(since.try_into().unwrap_or(u64::MAX)))
    }

    fn snapped(&self, at: u64) -> Duration {
        let exact = self.time(at);
        let lines = [self.beat / 4, self.beat / 24].map(|grid| (at + grid / 2) / grid * grid);
        let mut times = lines.into_iter().map(|line| self.time(line));
        times.find(|time| time.abs_diff(exact) <= MOST_SNAP).unwrap_or(exact)
    }
}

/// A file often ends with its last note, short of the bar's end. So it is filled out to that, or
/// to the beat's if the file does not say what a bar is.
fn end(messages: &[Message<'_>], map: &TempoMap) -> u64 {
    let metre = messages.iter().rev().find_map(|message| match message.kind {
        TrackEventKind::Meta(MetaMessage::TimeSignature(beats @ 1.., power @ ..=5, ..)) => {
            Some((message.at, (4 * map.beat * u64::from(beats)) >> power))
        }
        _ => None,
    });
    let (from, bar) = metre.unwrap_or((0, map.beat));
    let last = messages.last().map_or(0, |message| message.at);
    // A last note may also run a little over.
    from + (last - from).saturating_sub(map.beat / 8).next_multiple_of(bar)
}

fn parts(messages: &[Message<'_>], map: &TempoMap) -> Vec<Part> {
    let mut parts = BTreeMap::<(usize, u8), Part>::new();
    let (mut names, mut held) = (BTreeMap::new(), BTreeMap::<_, VecDeque<usize>>::new());
    // A track's own choice of program comes before any that another has made for the channel.
    let (mut own_programs, mut programs) = (BTreeMap::new(), [0; 16]);
    let (mut volumes, mut expressions) = ([100; 16], [127; 16]);
    let last = map.snapped(messages.last().map_or(0, |message| message.at));
    for &Message { at, track, kind } in messages {
        if let TrackEventKind::Meta(MetaMessage::TrackName(name)) = kind {
            names.entry(track).or_insert_with(|| decode(name).replace(char::is_control, ""));
        }
        let TrackEventKind::Midi { channel, message } = kind else { continue };
        let (id, channel) = ((track, channel.as_int()), usize::from(channel.as_int()));
        let part = parts.entry(id).or_default();
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                let (start, held) = (map.snapped(at), held.entry((id, key)).or_default());
                // One that is still held is struck again.
                held.back().inspect(|&&earlier| part.notes[earlier].end = start);
                held.push_back(part.notes.len());
                let levels = [vel.as_int(), volumes[channel], expressions[channel]];
                part.notes.push(MidiNote {
                    start,
                    end: last,
                    key: key.as_int(),
                    program: own_programs.get(&id).copied().unwrap_or(programs[channel]),
                    loudness: levels.map(|level| f32::from(level) / 127.0).iter().product(),
                });
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                if let Some(note) = held.get_mut(&(id, key)).and_then(VecDeque::pop_front) {
                    part.notes[note].end = part.notes[note].end.min(map.snapped(at));
                }
            }
            MidiMessage::ProgramChange { program } => {
                programs[channel] = program.as_int();
                own_programs.insert(id, program.as_int());
            }
            MidiMessage::Controller { controller, value } => match controller.as_int() {
                VOLUME => volumes[channel] = value.as_int(),
                EXPRESSION => expressions[channel] = value.as_int(),
                PEDAL => part.has_pedal |= value >= 64,
                _ => {}
            },
            MidiMessage::PitchBend { bend } => part.has_bends |= bend.as_int() != 0,
            _ => {}
        }
    }
    let played = parts.into_iter().filter(|(_, part)| !part.notes.is_empty());
    let named = played.map(|((track, channel), mut part)| {
        part.notes.sort_by_key(|note| note.start);
        Part { name: names.get(&track).map_or("", |name| name.trim()).into(), channel, ..part }
    });
    named.collect()
}

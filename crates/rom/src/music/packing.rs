//! A tune's cues, as codes that each stand for a style: an action, and the time until the next.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use romancer_game::Pitch;

use super::Music;
use super::envelopes::Envelopes;
use super::repeats::Patterns;
use super::timeline::{Action, Passage, REST};

/// The codes below this would be where the tune's header is.
pub const FIRST_CODE: usize = 3;
pub const STYLE_BYTES: usize = 4;
/// Codes that have a note count up from [`FIRST_CODE`], and the others down from -1.
const MOST_STYLES: [usize; 2] = [128, 128 - FIRST_CODE];
/// In ticks. Any more, and one more tick, must fit 15 bits.
const LONGEST: u64 = 32;

/// How a machine counts time: a tick at 50 frames a second is so many units.
#[derive(Clone, Copy)]
pub struct Clock {
    pub tick: Duration,
    pub units: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    pub action: Action,
    pub units: u64,
}

pub struct Packed {
    /// Those that have no note, and those that have one.
    pub styles: [Vec<Style>; 2],
    /// Two orders to each channel: what it plays once, and what it repeats.
    pub patterns: Patterns,
}

/// A tune that was played by hand has too many different lengths for each to have a style.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    /// Equal lengths stay equal, until their errors add up to a few milliseconds.
    Exact,
    /// Everything starts within a quarter of a tick of its time.
    HalfTicks,
    /// The same, but nearly all the time goes in holds, and a note that a drum has cut into goes
    /// on from the end of its envelope.
    FewestStyles,
}

impl Packed {
    /// The smallest form that has few enough styles.
    pub fn new(
        channels: &[[Passage; 2]],
        clock: Clock,
        (music, envelopes): (&Music, &Envelopes),
    ) -> Option<Self> {
        let pack = |precision| {
            let passages = channels.iter().flatten();
            Self::of(passages.map(|it| styled(it, clock, precision, envelopes)).collect(), music)
        };
        let fine = [Precision::Exact, Precision::HalfTicks].into_iter().filter_map(pack);
        fine.min_by_key(Self::bytes).or_else(|| pack(Precision::FewestStyles))
    }

    fn of(sequences: Vec<Vec<(Style, Option<Pitch>)>>, music: &Music) -> Option<Self> {
        let styles = [false, true].map(|has_note| {
            let events = sequences.iter().flatten().filter(|it| it.1.is_some() == has_note);
            Vec::from_iter(BTreeSet::from_iter(events.map(|it| it.0)))
        });
        if styles.iter().zip(MOST_STYLES).any(|(styles, most)| styles.len() > most) {
            return None;
        }
        let bare = styles[0].iter().rev().zip((0..=u8::MAX).rev()).map(|it| ((*it.0, false), it.1));
        let noted = styles[1].iter().zip(FIRST_CODE as u8..).map(|it| ((*it.0, true), it.1));
        let codes = BTreeMap::from_iter(bare.chain(noted));
        let bytes = |&(style, note): &(Style, Option<Pitch>)| {
            let number = note.map(|pitch| music.number(pitch) as u8);
            [codes[&(style, note.is_some())]].into_iter().chain(number)
        };
        // No pattern starts with a hold. A tick has time for a new pattern or for vibrato, not both.
        let events = sequences.iter().map(|sequence| {
            let cues = sequence.chunk_by(|_, next| next.0.action == Action::Hold);
            cues.map(|cue| cue.iter().flat_map(bytes).collect()).collect()
        });
        Some(Self { patterns: Patterns::find(events.collect()), styles })
    }

    pub fn bytes(&self) -> usize {
        let styles = FIRST_CODE + self.styles[0].len() + self.styles[1].len();
        // Each channel's orders end in a mark and an address, which are as long as a style.
        STYLE_BYTES * (styles + self.patterns.orders.len() / 2) + self.patterns.bytes()
    }
}

fn styled(
    passage: &Passage,
    clock: Clock,
    precision: Precision,
    envelopes: &Envelopes,
) -> Vec<(Style, Option<Pitch>)> {
    let (tick, half) = (clock.units, clock.units / 2);
    let units = |time: Duration| (time.div_duration_f64(clock.tick) * tick as f64).round() as u64;
    let (mut events, mut now) = (Vec::new(), 0);
    for (index, cue) in passage.cues.iter().enumerate() {
        let next = passage.cues.get(index + 1).map(|next| next.at);
        let due = units(next.unwrap_or(passage.end) - passage.cues[0].at) - now;
        // The last makes the whole exact, so that the channels never drift apart.
        let mut left = next.map_or(due, |next| match precision {
            Precision::Exact => {
                Some(units(next - cue.at)).filter(|it| it.abs_diff(due) < tick / 8).unwrap_or(due)
            }
            _ => (due + half / 2) / half * half,
        });
        now += left;
        let (mut action, mut note) = (cue.action, cue.note);
        let mut most = match precision {
            Precision::Exact => LONGEST,
            Precision::HalfTicks => 8,
            Precision::FewestStyles => 1,
        };
        if let Action::Play { envelope, frame: frame @ 1.. } = &mut action
            && precision == Precision::FewestStyles
        {
            *frame = envelopes.0[*envelope].loop_start;
        }
        while left > 0 {
            let units = if left >= (most + 1) * tick { most * tick } else { left };
            events.push((Style { action, units }, note.take()));
            (action, left, most) =
                (if action == REST { REST } else { Action::Hold }, left - units, LONGEST);
        }
    }
    events
}

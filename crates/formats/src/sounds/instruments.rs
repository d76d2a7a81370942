//! An instrument's envelopes, which are merged into one list of steps.

use romancer_base::Diagnostic;
use romancer_game::{FULL_VOLUME, Instrument, InstrumentStep, limits};

use crate::names::OrReport;
use crate::toml_tree::{Table, Value};

pub const KEYS: [&str; 4] = ["volume", "duty", "arpeggio", "vibrato"];
/// In per cent.
const DUTIES: [i32; 4] = [12, 25, 50, 75];
const SQUARE: i32 = 2;

/// A value for each tick: first those that come once, and then those that repeat.
struct Envelope {
    opening: Vec<i32>,
    cycle: Vec<i32>,
}

impl Envelope {
    fn steady(value: i32) -> Self {
        Self { opening: Vec::new(), cycle: vec![value] }
    }

    fn at(&self, tick: usize) -> i32 {
        match tick.checked_sub(self.opening.len()) {
            Some(beyond) => self.cycle[beyond % self.cycle.len()],
            None => self.opening[tick],
        }
    }
}

/// What repeats, if a list does not end in a list of its own.
enum Repeat {
    Last,
    All,
}

/// A square wave at full volume.
pub fn steady() -> Instrument {
    let step = InstrumentStep { volume: FULL_VOLUME, duty: SQUARE as u8, semitones: 0, bend: 0 };
    Instrument { steps: vec![step], loop_start: 0 }
}

pub fn read(table: &Table<'_>, report: &mut Vec<Diagnostic>) -> Option<Instrument> {
    let mut list = |key, repeat, usual, number: fn(Value<'_>) -> _| match table.get(key) {
        Some(value) => envelope(value, repeat, number).or_report(report),
        None => Some(Envelope::steady(usual)),
    };
    let volume = list("volume", Repeat::Last, FULL_VOLUME.into(), |value| {
        value.number("a volume", 0..=FULL_VOLUME.into())
    });
    let duty = list("duty", Repeat::Last, SQUARE, duty);
    let arpeggio =
        list("arpeggio", Repeat::All, 0, |value| value.number("a step of an arpeggio", 0..=24));
    let vibrato = table.get("vibrato").map_or(Some(Envelope::steady(0)), |it| vibrato(it, report));
    let all = [volume?, duty?, arpeggio?, vibrato?];

    let loop_start = all.iter().map(|it| it.opening.len()).max()?;
    let ticks = loop_start + all.iter().map(|it| it.cycle.len()).fold(1, common_multiple);
    if let Some(error) = limits::INSTRUMENT_TICKS.check_count(ticks, table.span) {
        report.push(error.help("that is how long its lists take to come round together"));
        return None;
    }
    let step = |tick| {
        let [volume, duty, semitones, bend] = all.each_ref().map(|it| it.at(tick));
        InstrumentStep {
            volume: volume as u8,
            duty: duty as u8,
            semitones: semitones as u8,
            bend: bend as i8,
        }
    };
    Some(Instrument { steps: (0..ticks).map(step).collect(), loop_start })
}

/// The least one.
pub fn common_multiple(one: usize, other: usize) -> usize {
    let (mut divisor, mut rest) = (one, other);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (one / divisor).saturating_mul(other)
}

fn envelope(
    value: Value<'_>,
    repeat: Repeat,
    number: fn(Value<'_>) -> Result<i32, Diagnostic>,
) -> Result<Envelope, Diagnostic> {
    if !value.is_list() {
        return number(value).map(Envelope::steady);
    }
    let mut opening = value.list()?;
    let cycle = match (opening.pop_if(|last| last.is_list()), repeat) {
        (Some(cycle), _) => cycle.list()?,
        (None, Repeat::Last) => Vec::from_iter(opening.pop()),
        (None, Repeat::All) => std::mem::take(&mut opening),
    };
    if cycle.is_empty() {
        return Err(Diagnostic::error("there is an empty list here").at(value.span, ""));
    }
    let numbers = |values: Vec<_>| values.into_iter().map(number).collect::<Result<_, _>>();
    Ok(Envelope { opening: numbers(opening)?, cycle: numbers(cycle)? })
}

fn duty(value: Value<'_>) -> Result<i32, Diagnostic> {
    let percent = value.number("", 0..=100).ok();
    let found = DUTIES.iter().position(|duty| Some(*duty) == percent);
    let error = || Diagnostic::error("a duty must be 12, 25, 50 or 75").at(value.span, "");
    found.map(|duty| duty as i32).ok_or_else(error)
}

fn vibrato(value: Value<'_>, report: &mut Vec<Diagnostic>) -> Option<Envelope> {
    let table = value.table(&["depth", "delay"], report)?;
    let depth = table.number_or("depth", 1..=2, 1, report);
    let delay = table.number_or("delay", 0..=50, 0, report);
    Some(Envelope { opening: vec![0; delay as usize], cycle: vec![0, depth, 0, -depth] })
}

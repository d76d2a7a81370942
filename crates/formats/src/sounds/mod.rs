//! `sounds.toml`: effects, tunes, and the instruments and drums that play them.

mod fitting;
mod general_midi;
mod imported;
mod instruments;
mod losses;
mod midi;
mod notes;
mod orchestra;
mod written;

use romancer_base::{Diagnostic, Sources, Span, Stock};
use romancer_game::{CUES, Cause, EventId, Sounds, Tune, USE, limits};

use crate::files::Files;
use crate::names::{OrReport, Word, defined_twice};
use crate::toml_tree::{self, Value};
use orchestra::Orchestra;

const STOCK: &str = "lib/sounds.toml";

/// `events` is absent if the tables could not be read.
pub fn read(
    root: Value<'_>,
    events: Option<&[(String, Span)]>,
    (files, stock): (&Files, &Stock),
    report: &mut Vec<Diagnostic>,
) -> Option<Sounds> {
    let table = root.table(&["effects", "tunes", "instruments", "drums"], report)?;
    let [effects, tunes] = ["effects", "tunes"].map(|key| table.entries_of(key, report));
    // Each is at least one sound, and a vast file need not be read to know that.
    let keys = effects.iter().chain(&tunes).map(|(key, _)| key.span);
    limits::SOUNDS.check(keys).map_or(Ok(()), Err).or_report(report)?;
    let faults = report.len();
    let mut orchestra = stock_orchestra(stock);
    orchestra.add_own(&table, report)?;
    let (mut sounds, mut spans) = (Sounds::default(), Vec::new());
    for (key, value) in effects {
        let cause = cause(&key, events, report);
        if sounds.effects.iter().any(|effect| Some(effect.0) == cause) {
            report.push(key.error(format!("`{}` is given twice", key.lower())));
        }
        sounds.effects.extend(cause.zip(orchestra.effect(value, report)));
        spans.push(key.span);
    }
    for (key, value) in tunes {
        let name = key.name(report);
        if let Some(first) = sounds.tune_named(&name) {
            report.push(defined_twice("tune", &name, key.span, sounds.tunes[first].span));
        }
        let mut tune = Tune::silent(name, key.span);
        let entries = value.entries().unwrap_or_default();
        match entries.iter().any(|entry| entry.0.lower() == "midi") {
            true => imported::read(value, files, &mut orchestra, &mut tune, report),
            false => written::read(value, &mut orchestra, &mut tune, report),
        };
        spans.extend(std::iter::repeat_n(key.span, tune.voices.len().max(1)));
        sounds.tunes.push(tune);
    }
    report.extend(limits::SOUNDS.check(spans));
    if !report[faults..].iter().any(Diagnostic::is_error) {
        report.extend(orchestra.idle());
    }
    sounds.has_instruments = orchestra.is_needed;
    for tune in sounds.tunes.iter().filter(|_| sounds.has_instruments) {
        report.extend(
            limits::TUNE_SECONDS.check_count(tune.score.length.as_secs() as usize, tune.span),
        );
    }
    Some(sounds)
}

fn stock_orchestra(stock: &Stock) -> Orchestra {
    let (file, mut faults) = (stock.open(STOCK, &mut Sources::default()), Vec::new());
    let root = toml_tree::parse(stock.text(STOCK), file, &mut faults);
    let orchestra = root.and_then(|root| Orchestra::stock(Value::new(&root, file), &mut faults));
    orchestra.filter(|_| faults.is_empty()).unwrap_or_else(|| panic!("{STOCK}: {faults:?}"))
}

fn cause(
    key: &Word,
    events: Option<&[(String, Span)]>,
    report: &mut Vec<Diagnostic>,
) -> Option<Cause> {
    let events =
        events?.iter().enumerate().skip(USE.0 + 1).filter(|(_, event)| !event.0.starts_with('@'));
    let causes = events.map(|(id, event)| (&*event.0, Cause::Event(EventId(id))));
    let causes: Vec<_> = causes.chain(CUES.map(|cue| (cue, Cause::Cue(cue)))).collect();
    let with_cues = |error: Diagnostic| match key.text.starts_with('@') && error.help.is_empty() {
        true => error.help(format!("the engine's own are {}", CUES.join(", "))),
        false => error,
    };
    key.choose("event", &causes).map_err(with_cues).or_report(report)
}

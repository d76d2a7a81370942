//! The instruments, drums and effects that can be named: the stock ones, and a game's own.

use std::collections::BTreeMap;

use romancer_base::{Diagnostic, Span, nearest};
use romancer_game::{Hit, Instrument, VOICES, limits};

use super::{instruments, notes};
use crate::names::{OrReport, Word, defined_twice};
use crate::toml_tree::{Table, Value};

/// Things of one kind, by name.
pub struct Section<T> {
    what: &'static str,
    known: BTreeMap<String, T>,
    /// Those of the game's own that nothing has named yet.
    idle: BTreeMap<String, Span>,
}

pub struct Orchestra {
    pub instruments: Section<Instrument>,
    pub drums: Section<Hit>,
    effects: Section<Hit>,
    /// Whether anything has needed more than plain notes.
    pub is_needed: bool,
}

impl<T: Clone + PartialEq> Section<T> {
    fn new(what: &'static str) -> Self {
        Self { what, known: BTreeMap::new(), idle: BTreeMap::new() }
    }

    /// One that is bad still gets its name, so that its uses cause no more errors.
    fn add(
        &mut self,
        entries: Vec<(Word, Value<'_>)>,
        read: fn(Value<'_>, &mut Vec<Diagnostic>) -> Option<T>,
        report: &mut Vec<Diagnostic>,
    ) {
        for (key, value) in entries {
            let name = key.name(report);
            if let Some(first) = self.idle.insert(name.clone(), key.span) {
                report.push(defined_twice(self.what, &name, key.span, first));
            }
            let thing = read(value, report).or_else(|| self.known.values().next().cloned());
            self.known.extend(thing.map(|thing| (name, thing)));
        }
    }

    pub fn find(&self, word: &Word) -> Result<String, Diagnostic> {
        word.find(self.what, self.known.keys().map(String::as_str)).map(|_| word.lower())
    }

    /// Gives the place of a known one in a tune's list, to which it is added if it is new.
    pub fn enlist(&mut self, name: &str, list: &mut Vec<T>) -> usize {
        self.idle.remove(name);
        let thing = &self.known[name];
        list.iter().position(|listed| listed == thing).unwrap_or_else(|| {
            list.push(thing.clone());
            list.len() - 1
        })
    }

    fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.idle.iter().map(|(name, span)| {
            Diagnostic::warning(format!("no tune uses the {} `{name}`", self.what)).at(*span, "")
        })
    }
}

impl Orchestra {
    pub fn stock(root: Value<'_>, report: &mut Vec<Diagnostic>) -> Option<Self> {
        let table = root.table(&["instruments", "drums", "effects"], report)?;
        let mut stock = Self {
            instruments: Section::new("instrument"),
            drums: Section::new("drum"),
            effects: Section::new("effect"),
            is_needed: false,
        };
        stock.add_own(&table, report)?;
        stock.effects.add(table.entries_of("effects", report), hit, report);
        stock.instruments.idle.clear();
        stock.drums.idle.clear();
        Some(Self { is_needed: false, ..stock })
    }

    pub fn add_own(&mut self, table: &Table<'_>, report: &mut Vec<Diagnostic>) -> Option<()> {
        let [instruments, drums] = ["instruments", "drums"].map(|it| table.entries_of(it, report));
        let keys = instruments.iter().chain(&drums).map(|(key, _)| key.span);
        limits::INSTRUMENTS.check(keys).map_or(Ok(()), Err).or_report(report)?;
        self.is_needed |= !instruments.is_empty();
        self.instruments.add(instruments, instrument, report);
        self.drums.add(drums, drum, report);
        Some(())
    }

    /// Notes, a table with notes and envelopes, or the name of a stock effect.
    pub fn effect(&mut self, value: Value<'_>, report: &mut Vec<Diagnostic>) -> Option<Hit> {
        let word = value.word().ok();
        let stock = word.as_ref().and_then(|word| self.effects.known.get(&word.lower()));
        self.is_needed |= word.is_none() || stock.is_some();
        let names = self.effects.known.keys().map(String::as_str);
        let is_slip =
            |word: &Word| notes::pitch(word).is_err() && nearest(&word.text, names).is_some();
        match stock {
            Some(stock) => Some(stock.clone()),
            None => match word.filter(is_slip) {
                Some(word) => self.effects.find(&word).or_report(report).and(None),
                None => hit(value, report),
            },
        }
    }

    /// The names that a tune's `instruments` gives its first voices.
    pub fn chosen(&mut self, table: &Table<'_>, report: &mut Vec<Diagnostic>) -> Vec<String> {
        let Some(listed) = table.get("instruments") else { return Vec::new() };
        self.is_needed = true;
        let names = listed.list().or_report(report).unwrap_or_default();
        if names.len() > VOICES {
            let message =
                format!("a tune has {VOICES} voices, and here are {} instruments", names.len());
            report.push(Diagnostic::error(message).at(listed.span, ""));
        }
        let find = |name: &Value<'_>| self.instruments.find(&name.word()?);
        names.iter().take(VOICES).filter_map(|name| find(name).or_report(report)).collect()
    }

    pub fn idle(&self) -> impl Iterator<Item = Diagnostic> {
        self.instruments.warnings().chain(self.drums.warnings())
    }
}

fn instrument(value: Value<'_>, report: &mut Vec<Diagnostic>) -> Option<Instrument> {
    instruments::read(&value.table(&instruments::KEYS, report)?, report)
}

fn hit(value: Value<'_>, report: &mut Vec<Diagnostic>) -> Option<Hit> {
    if value.entries().is_err() {
        return Some(Hit {
            notes: notes::voice(value, 1, report)?,
            instrument: instruments::steady(),
        });
    }
    let table = value.table(&[&["notes"][..], &instruments::KEYS].concat(), report)?;
    let notes = table.need("notes", report).and_then(|notes| notes::voice(notes, 1, report));
    let instrument = instruments::read(&table, report);
    Some(Hit { notes: notes?, instrument: instrument? })
}

fn drum(value: Value<'_>, report: &mut Vec<Diagnostic>) -> Option<Hit> {
    let drum = hit(value, report)?;
    let excess = limits::INSTRUMENT_TICKS.check_count(drum.ticks(), value.span);
    excess.map_or(Ok(drum), Err).or_report(report)
}

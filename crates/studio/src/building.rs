//! Builds the game, each time that its files change.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};

use romancer_base::{Diagnostic, Sources};
use romancer_formats::outline::{self, Outline};
use romancer_formats::{Files, load};
use romancer_play::{Session, power_on};
use romancer_rom::{Compiled, Rom};

use crate::messages::{self, Label, Severity};
use crate::settings::Settings;
use crate::threads::side_by_side;

const MOST_MESSAGES: usize = 100;

pub struct Build {
    pub compiled: Compiled,
    pub roms: Vec<Rom>,
    pub sources: Sources,
    /// Each ROM at its title, or why it did not get there. The machine that is linked first has
    /// time to spare for this.
    titles: Mutex<Vec<Result<Session, String>>>,
}

impl Build {
    /// A machine for each ROM.
    pub fn at_titles(&self) -> Result<Vec<Session>, String> {
        let titles = self.titles.lock().unwrap_or_else(PoisonError::into_inner);
        titles
            .iter()
            .map(|title| title.as_ref().map(Session::duplicate).map_err(String::clone))
            .collect()
    }

    pub fn has_roms_of(&self, other: &Self) -> bool {
        fn chunks(build: &Build) -> impl Iterator<Item = (u8, u16, &[u8])> {
            let chunks = build.roms.iter().flat_map(|rom| &rom.program.chunks);
            chunks.map(|chunk| (chunk.bank, chunk.address, &*chunk.bytes))
        }
        chunks(self).eq(chunks(other))
    }
}

/// The files, unless they cannot be read, and what has been found wrong already.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub files: Option<Files>,
    pub report: Vec<Diagnostic>,
}

pub struct Outcome {
    /// Absent if there are errors.
    pub build: Option<Arc<Build>>,
    pub messages: Vec<messages::Diagnostic>,
    /// How many others there were.
    pub more: usize,
}

/// A draft that has been overtaken by another is passed over, but is counted.
pub fn serve(settings: &Settings, drafts: &Receiver<Draft>, tell: impl Fn(usize, Outcome)) {
    while let Ok(first) = drafts.recv() {
        let (count, last) = (2..).zip(drafts.try_iter()).last().unwrap_or((1, first));
        tell(count, build(settings, last));
    }
}

fn build(settings: &Settings, Draft { files, mut report }: Draft) -> Outcome {
    let (mut sources, language) = (Sources::default(), settings.language.as_deref());
    let mut compiled = files.as_ref().and_then(|files| {
        let draft = load(files, language, settings.stock, &mut sources, &mut report);
        romancer_rom::compile(draft, settings.stock, &mut sources, &mut report)
    });
    let link_each = |compiled: &Compiled, sources: &mut Sources| {
        side_by_side(&settings.targets, |&target| {
            let mut sources = sources.clone();
            let rom = compiled.link(target, settings.stock, &mut sources);
            let title = rom.as_ref().ok().map(|rom| run_to_title(compiled, rom));
            (rom, sources, title)
        })
    };
    let linked = compiled.as_mut().map_or_else(Vec::new, |compiled| {
        let texts = (settings.stock, &mut sources);
        compiled.link_or_make_do(link_each, |it| it.0.as_ref().err(), texts, &mut report)
    });
    let mut faults = Vec::from_iter(report.iter().map(|fault| (fault, &sources)));
    for (rom, sources, _) in &linked {
        let own = rom.as_ref().map_or_else(|no| &no.diagnostics, |rom| &rom.program.warnings);
        faults.extend(own.iter().map(|fault| (fault, sources)));
    }
    faults.sort_by_key(|(fault, _)| !fault.is_error());
    let tables = files.iter().filter(|_| !faults.is_empty()).flat_map(|files| {
        outline::TABLES
            .iter()
            .filter_map(|(name, _)| Some((*name, outline::table(files, name).ok()??)))
    });
    let tables = Vec::from_iter(tables);
    let messages = faults.iter().take(MOST_MESSAGES).map(|it| describe(it.0, it.1, &tables));
    let (messages, more) = (messages.collect(), faults.len().saturating_sub(MOST_MESSAGES));
    let machines = linked.into_iter().map(|(rom, _, title)| rom.ok().zip(title));
    let machines: Option<(Vec<_>, Vec<_>)> = machines.collect();
    let build = compiled.zip(machines).map(|(compiled, (roms, titles))| {
        Arc::new(Build { compiled, roms, sources, titles: Mutex::new(titles) })
    });
    Outcome { build, messages, more }
}

fn run_to_title(compiled: &Compiled, rom: &Rom) -> Result<Session, String> {
    let mut machine = power_on(rom);
    machine.record_sound();
    Session::at_title(compiled, rom, machine)
}

fn describe(
    diagnostic: &Diagnostic,
    sources: &Sources,
    tables: &[(&'static str, Outline)],
) -> messages::Diagnostic {
    let mut labels = diagnostic.labels.iter().map(|(span, label)| {
        let [start, end] = [span.start, span.end].map(|at| sources.position(span.file, at));
        Label {
            file: Some(sources.name(span.file).into()),
            line: Some(start.0),
            column: Some(start.1),
            end_line: Some(end.0),
            end_column: Some(end.1),
            label: (!label.is_empty()).then(|| label.clone()),
        }
    });
    let cell = diagnostic.labels.first().and_then(|(span, _)| {
        let (name, table) = tables.iter().find(|table| table.1.text == sources.text(span.file))?;
        let row = table.rows.iter().rposition(|row| row[0].bytes.start <= span.start)?;
        let column = table.rows[row].iter().rposition(|cell| cell.bytes.start <= span.start)?;
        Some((*name, row, column))
    });
    messages::Diagnostic {
        severity: if diagnostic.is_error() { Severity::Error } else { Severity::Warning },
        message: diagnostic.message.clone(),
        help: diagnostic.help.clone(),
        place: labels.next().unwrap_or_default(),
        related: labels.collect(),
        cell,
        rendered: diagnostic.render(sources, false),
    }
}

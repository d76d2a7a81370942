//! Skips reading files that an earlier link in this process began with.

use std::sync::{Arc, Mutex, PoisonError};

use romancer_base::{FileId, Key, Memo};
use rustc_hash::FxHashMap;

use super::Parser;
use super::addresses::Progress;
use super::doubts::Doubts;
use super::macros::Macro;
use super::symbols::Symbols;
use crate::reading::{Conditionals, Cursor, NameId, Report};
use crate::unit::Unit;

/// More than the links that a large game takes, for both processors.
const MOST_REMEMBERED: usize = 12;

/// All that a parser carries from one file to the next.
#[derive(Clone)]
struct State {
    unit: Unit,
    input: Cursor,
    report: Report,
    section: usize,
    groups: FxHashMap<NameId, Vec<usize>>,
    symbols: Symbols,
    doubts: Doubts,
    progress: Progress,
    conditionals: Conditionals,
    macros: FxHashMap<NameId, Arc<Macro>>,
    expansions: u32,
    held: usize,
}

impl Parser<'_, '_> {
    /// As `read_source` for each, in a parser that has read nothing.
    pub fn read_first_sources(&mut self, ids: &[FileId]) {
        // Absent if they include other files, which the key says nothing of.
        static STATES: Memo<Option<Mutex<State>>> = Memo::new(MOST_REMEMBERED);
        let texts = Vec::from_iter(ids.iter().map(|&file| self.files.sources.text(file)));
        let key = Key::of((ids, texts, self.syntax, self.files.data.filter(|it| ids.contains(it))));
        let mut is_read = false;
        let known = STATES.get(key, || {
            ids.iter().for_each(|&file| self.read_source(file));
            is_read = true;
            (!self.files.has_included()).then(|| Mutex::new(self.state()))
        });
        match &*known {
            _ if is_read => {}
            Some(state) => {
                self.restore(state.lock().unwrap_or_else(PoisonError::into_inner).clone())
            }
            None => ids.iter().for_each(|&file| self.read_source(file)),
        }
    }

    fn state(&self) -> State {
        State {
            unit: self.unit.clone(),
            input: self.input.clone(),
            report: self.report.clone(),
            section: self.section,
            groups: self.groups.clone(),
            symbols: self.symbols.clone(),
            doubts: self.doubts.clone(),
            progress: self.progress.clone(),
            conditionals: self.conditionals.clone(),
            macros: self.macros.clone(),
            expansions: self.expansions,
            held: self.held,
        }
    }

    // Every field is named, so that a new one cannot be overlooked.
    fn restore(&mut self, state: State) {
        let Self {
            unit,
            input,
            report,
            section,
            groups,
            symbols,
            doubts,
            progress,
            conditionals,
            macros,
            expansions,
            held,
            files: _,
            syntax: _,
            bindings: _,
            lines: _,
            next_line: _,
            file: _,
            stop: _,
            is_testing: _,
            is_unused: _,
            depth: _,
        } = self;
        (*unit, *input, **report) = (state.unit, state.input, state.report);
        (*section, *groups, *symbols) = (state.section, state.groups, state.symbols);
        (*doubts, *progress, *conditionals) = (state.doubts, state.progress, state.conditionals);
        (*macros, *expansions, *held) = (state.macros, state.expansions, state.held);
    }
}

//! Results go to standard output and diagnostics to standard error. A closed pipe is no failure.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdout};

use crate::diagnostic::{Diagnostic, Sources, render_all};

/// More than this would scroll the first, and likeliest, out of sight.
const MOST_SHOWN: usize = 100;

#[derive(Default)]
pub struct Console {
    pub sources: Sources,
    /// A game is read once for each language, and most of its warnings are the same in all.
    warned: RefCell<BTreeSet<String>>,
}

impl Console {
    pub fn say(&self, line: impl Display) {
        let _ = writeln!(stdout(), "{line}");
    }

    pub fn progress(&self, line: impl Display) {
        let _ = writeln!(stderr(), "{line}");
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let colour = stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        // Errors come last, where they are seen, and warnings never crowd them out.
        let (mut errors, mut shown): (Vec<_>, Vec<_>) =
            diagnostics.iter().cloned().partition(Diagnostic::is_error);
        shown.retain(|warning| {
            self.warned.borrow_mut().insert(warning.render(&self.sources, false))
        });
        let total = errors.len() + shown.len();
        errors.truncate(MOST_SHOWN);
        shown.truncate(MOST_SHOWN - errors.len());
        shown.append(&mut errors);
        let _ = write!(stderr(), "{}", render_all(&shown, &self.sources, colour));
        if total > shown.len() {
            let _ = writeln!(stderr(), "and {} more", total - shown.len());
        }
    }
}

//! The messages of one run, and whether it is worth going on.

use romancer_base::{Diagnostic, Span};

use super::limits::{self, Limit};

pub type Parsed<T> = Result<T, Diagnostic>;

pub fn error(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(message).at(span, "")
}

#[derive(Clone, Default)]
pub struct Report {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// What ca65's `.out` says.
    pub printed: Vec<String>,
    pub is_abandoned: bool,
    tokens: usize,
}

impl Report {
    /// Of errors, of warnings, and of printed lines.
    pub const MOST: usize = 200;

    pub fn add(&mut self, message: Diagnostic) {
        let list = if message.is_error() { &mut self.errors } else { &mut self.warnings };
        if list.len() < Self::MOST && list.last() != Some(&message) {
            list.push(message);
        }
        self.is_abandoned |= self.errors.len() == Self::MOST;
    }

    pub fn warn(&mut self, message: impl Into<String>, span: Span) {
        self.add(Diagnostic::warning(message).at(span, ""));
    }

    pub fn print(&mut self, line: String) {
        if self.printed.len() < Self::MOST {
            self.printed.push(line);
        }
    }

    /// Passing a limit ends the run, as every line after it would pass it too.
    pub fn within(&mut self, limit: Limit, count: usize, span: Span) -> Parsed<()> {
        self.is_abandoned |= count > limit.most;
        limit.check(count, span)
    }

    pub fn count_tokens(&mut self, count: usize, span: Span) -> Parsed<()> {
        self.tokens += count;
        self.within(limits::TOKENS, self.tokens, span)
    }

    /// Says that a symbol is not defined, and offers a near one unless that would take long.
    pub fn undefined(&mut self, name: &str, span: Span, known: &[&str]) {
        if !self.is_abandoned {
            let known = known.iter().take(20_000).copied().filter(|_| name.len() < 100);
            self.add(error(format!("`{name}` is not defined"), span).suggest(name, known));
        }
    }

    /// The errors so far, if there are any, in the order of their places.
    pub fn check(&mut self) -> Result<(), Vec<Diagnostic>> {
        self.errors.sort_by_key(|error| error.labels.first().map(|label| label.0));
        if self.errors.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.errors)) }
    }
}

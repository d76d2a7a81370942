//! The parser's state, and its way through files and bodies, line by line.

use std::sync::Arc;

use romancer_base::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;

use super::addresses::Progress;
use super::doubts::Doubts;
use super::expansion::Binding;
use super::macros::Macro;
use super::symbols::Symbols;
use super::{Syntax, lexer};
use crate::reading::{Conditionals, Cursor, Files, NameId, Parsed, Report, Token, limits};
use crate::unit::{Item, Section, Unit};

/// Why no more of a file or a macro is to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Exitm,
    End,
}

pub struct Parser<'a, 'b> {
    pub unit: Unit,
    pub input: Cursor,
    pub report: &'a mut Report,
    pub section: usize,
    /// Each region's and group's name, and the regions that it stands for.
    pub groups: FxHashMap<NameId, Vec<usize>>,
    pub(super) files: &'a mut Files<'b>,
    pub(super) syntax: Syntax,
    pub(super) symbols: Symbols,
    pub(super) doubts: Doubts,
    pub(super) progress: Progress,
    pub(super) conditionals: Conditionals,
    pub(super) macros: FxHashMap<NameId, Arc<Macro>>,
    /// The arguments of the macro that is being read, and then those of the repeats within it.
    pub(super) bindings: Vec<Binding>,
    pub(super) expansions: u32,
    /// The file or macro body that is being read, and where its next line starts.
    pub(super) lines: Arc<Vec<Token>>,
    pub(super) next_line: usize,
    /// The file that was opened last, of those that are still being read.
    pub(super) file: Arc<Vec<Token>>,
    /// The tokens in open files, macros and arguments.
    pub(super) held: usize,
    pub(super) stop: Option<Stop>,
    /// The expression is that of an `if`.
    pub(super) is_testing: bool,
    /// The expression's value cannot matter.
    pub(super) is_unused: bool,
    pub(super) depth: usize,
}

impl<'a, 'b> Parser<'a, 'b> {
    pub fn new(
        syntax: Syntax,
        start: Span,
        files: &'a mut Files<'b>,
        report: &'a mut Report,
    ) -> Self {
        let sections = vec![Section::new(start, Vec::new())];
        Self {
            unit: Unit { sections, may_overlap: syntax == Syntax::Pasmo, ..Unit::default() },
            input: Cursor::default(),
            report,
            section: 0,
            groups: FxHashMap::default(),
            files,
            syntax,
            symbols: Symbols::default(),
            doubts: Doubts::default(),
            progress: Progress::default(),
            conditionals: Conditionals::default(),
            macros: FxHashMap::default(),
            bindings: Vec::new(),
            expansions: 0,
            lines: Arc::default(),
            next_line: 0,
            file: Arc::default(),
            held: 0,
            stop: None,
            is_testing: false,
            is_unused: false,
            depth: 0,
        }
    }

    /// Reads a file that no other includes. An `end` in it stops only this file.
    pub fn read_source(&mut self, file: FileId) {
        let outcome = self.read_file(file, Span::new(file, 0..0));
        outcome.unwrap_or_else(|fault| self.report.add(fault));
        self.stop = None;
    }

    pub(super) fn read_file(&mut self, file: FileId, from: Span) -> Parsed<()> {
        let tokens = Arc::new(lexer::lex(file, self.files, self.syntax, &mut self.input.names));
        self.hold(tokens.len(), from)?;
        let outer = std::mem::replace(&mut self.file, Arc::clone(&tokens));
        // A macro's parameters mean nothing in a file that it includes.
        let hidden = if self.syntax == Syntax::Pasmo {
            None
        } else {
            Some(std::mem::take(&mut self.bindings))
        };
        let outcome = self.read(&tokens, from);
        self.bindings.extend(hidden.into_iter().flatten());
        self.file = outer;
        self.held -= tokens.len();
        outcome
    }

    pub(super) fn hold(&mut self, tokens: usize, span: Span) -> Parsed<()> {
        self.held += tokens;
        self.report.within(limits::HELD_TOKENS, self.held, span)
    }

    /// Reads whole lines, then carries on from where it was.
    pub(super) fn read(&mut self, lines: &Arc<Vec<Token>>, from: Span) -> Parsed<()> {
        self.report.within(limits::DEPTH, self.depth + 1, from)?;
        self.report.count_tokens(1, from)?;
        let outer_lines = std::mem::replace(&mut self.lines, Arc::clone(lines));
        let outer = (outer_lines, std::mem::take(&mut self.next_line));
        let outer_line = (Arc::clone(&self.input.tokens), self.input.at);
        self.depth += 1;
        while self.next_line < self.lines.len() && self.stop.is_none() && !self.report.is_abandoned
        {
            if let Err(fault) = self.start_line().and_then(|()| self.line()) {
                self.report.add(fault);
            }
        }
        if self.stop == Some(Stop::End) {
            self.doubt_text_after_end();
        }
        self.depth -= 1;
        (self.lines, self.next_line) = outer;
        (self.input.tokens, self.input.at) = outer_line;
        Ok(())
    }

    /// Points the cursor at the next line as it is written.
    pub(super) fn take_line(&mut self) -> Parsed<()> {
        let rest = &self.lines[self.next_line..];
        let length = rest.iter().position(Token::ends_line).map_or(rest.len(), |end| end + 1);
        (self.input.tokens, self.input.at) = (Arc::clone(&self.lines), self.next_line);
        self.next_line += length;
        self.report.count_tokens(length + self.input.names.take_work(), rest[0].span)
    }

    fn start_line(&mut self) -> Parsed<()> {
        self.take_line()?;
        let (unit, span) = (&self.unit, self.input.peek().span);
        let pieces = unit.expressions.len() + unit.symbols.len() + self.progress.items;
        self.report.within(limits::PIECES, pieces + self.input.names.count(), span)?;
        self.substitute()
    }

    pub fn finish(mut self) -> Result<Unit, Vec<Diagnostic>> {
        if !self.report.is_abandoned {
            let unclosed = [self.conditionals.check_closed(), self.symbols.check_closed()];
            unclosed.into_iter().filter_map(Result::err).for_each(|fault| self.report.add(fault));
            self.report_undefined();
            self.report_doubts();
        }
        self.report.check().map(|()| self.unit)
    }

    pub fn push(&mut self, item: Item) {
        self.progress.items += 1;
        self.unit.sections[self.section].items.push(item);
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) {
        let start = self.unit.bytes.len();
        self.unit.bytes.extend_from_slice(bytes);
        let end = self.unit.bytes.len();
        match self.unit.sections[self.section].items.last_mut() {
            Some(Item::Bytes(range)) if range.end == start => range.end = end,
            _ => self.push(Item::Bytes(start..end)),
        }
    }
}

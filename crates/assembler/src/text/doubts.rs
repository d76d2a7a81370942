//! Lines that can be read, but probably do not mean what they are read as.

use std::sync::Arc;

use romancer_base::{Diagnostic, FileId, Severity, Span};
use romancer_hardware::Cpu;
use rustc_hash::FxHashMap;

use super::{Parser, Syntax};
use crate::ca65;
use crate::expression::SymbolId;
use crate::reading::{NameId, Parsed, Token, TokenKind, error, mark, name_of};

#[derive(Clone, Default)]
pub struct Doubts {
    /// Labels that look like statements. One that something names is a label after all.
    labels: Vec<(SymbolId, Span, Suspicion)>,
    is_operand: FxHashMap<(FileId, NameId), bool>,
    segment: Option<String>,
}

#[derive(Clone, Copy)]
enum Suspicion {
    Instruction(Severity),
    Directive(Severity),
    Indented,
}

/// ld65 writes these in this order.
const SEGMENTS: [&str; 6] = ["STARTUP", "LOWCODE", "ONCE", "CODE", "RODATA", "DATA"];

impl Parser<'_, '_> {
    pub(super) fn doubt_label(&mut self, symbol: SymbolId, name: Token, colon: Option<Token>) {
        let (word, is_alone) = (self.input.word(name).unwrap_or_default(), self.input.at_end());
        let is_plain_macro =
            self.macros.get(&name_of(name)).is_some_and(|it| it.parameters.is_empty());
        let severity = |is_sure| if is_sure { Severity::Error } else { Severity::Warning };
        let suspicion = match colon {
            Some(colon) if self.syntax.stands_alone(word) || (is_plain_macro && !is_alone) => {
                let is_apart = colon.span.start > name.span.end;
                let is_sure = is_apart || !(name.in_first_column || is_alone);
                Suspicion::Instruction(severity(is_sure && self.syntax != Syntax::Pasmo))
            }
            None if word.starts_with('.') && (is_alone || ca65::is_directive(word)) => {
                // A local label comes under a full one.
                let is_sure = ca65::is_directive(word) || !self.symbols.has_owner();
                Suspicion::Directive(severity(is_sure && self.syntax.cpu() == Cpu::Mos6502))
            }
            None if !name.in_first_column && (is_alone || self.syntax != Syntax::Pasmo) => {
                Suspicion::Indented
            }
            _ => return,
        };
        self.doubts.labels.push((symbol, name.span, suspicion));
    }

    pub(super) fn report_doubts(&mut self) {
        for (symbol, span, suspicion) in std::mem::take(&mut self.doubts.labels) {
            let (severity, message, help) = match suspicion {
                _ if self.symbols.is_used(symbol) => continue,
                Suspicion::Instruction(severity) => (
                    severity,
                    "the colon makes this a label, and not an instruction",
                    "put each instruction on a line of its own, or give the label another name",
                ),
                Suspicion::Directive(severity) => (
                    severity,
                    "this is no directive here, and nothing uses it as a label",
                    "if it is a label, end it with `:`",
                ),
                Suspicion::Indented => (
                    Severity::Warning,
                    "this is no instruction, and nothing uses it as a label",
                    "if it is a label, end it with `:`",
                ),
            };
            self.report.add(Diagnostic { severity, ..error(message, span).help(help) });
        }
    }

    /// Whether the file has this name where only a symbol could be.
    pub(super) fn is_an_operand(&mut self, name: Token) -> bool {
        let key = (name.span.file, name_of(name));
        if let Some(&known) = self.doubts.is_operand.get(&key) {
            return known;
        }
        let file = Arc::clone(&self.file);
        let comes_before_value = |before: Token| match before.kind {
            TokenKind::Mark(_) => before.kind != mark(b':'),
            _ => self.is_statement(before),
        };
        let found = file.windows(2).any(|it| it[1].kind == name.kind && comes_before_value(it[0]));
        *self.doubts.is_operand.entry(key).or_insert(found)
    }

    pub(super) fn doubt_text_after_end(&mut self) {
        let unread = self.lines[self.next_line..].iter().find(|token| !token.ends_line());
        if let Some(token) = unread.filter(|_| self.syntax != Syntax::Pasmo) {
            self.report.warn("this comes after `end`, so it is not read", token.span);
        }
    }

    /// ca65's `.segment` can be passed over only where the bytes are already in ld65's order.
    pub(super) fn segment(&mut self, span: Span) -> Parsed<()> {
        let name = match self.input.peek().kind {
            TokenKind::Name(name) => self.input.names.text(name).to_ascii_uppercase(),
            _ => self.input.string()?,
        };
        self.input.rest();
        let has_bytes = !self.unit.bytes.is_empty();
        let last = self.doubts.segment.replace(name.clone()).or(has_bytes.then(|| "CODE".into()));
        let rank = |name: &str| SEGMENTS.iter().position(|known| *known == name);
        let is_in_order = match last {
            None => !matches!(&*name, "BSS" | "ZEROPAGE"),
            Some(last) => last == name || rank(&last).zip(rank(&name)).is_some_and(|(a, b)| a < b),
        };
        let fault = error("this segment needs a linker to put it in its place", span);
        if is_in_order { Ok(()) } else { Err(fault.help("`--dialect ca65` links segments")) }
    }
}

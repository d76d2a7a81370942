//! Statements that are not instructions.

use romancer_base::{Diagnostic, Span};

use super::macros::CLOSERS;
use super::parser::Stop;
use super::{Parser, Syntax};
use crate::expression::Expr;
use crate::reading::{NameId, Parsed, TokenKind, error, limits, mark};
use crate::unit::{Item, Operand, Slot};

impl Parser<'_, '_> {
    pub(super) fn directive(&mut self, word: &str, span: Span) -> Parsed<()> {
        match word {
            "org" | "region" if self.symbols.is_guest() => {
                let message =
                    format!("`{word}` cannot be used here, as the build chooses addresses");
                return Err(error(message, span));
            }
            "db" | "defb" | "defm" | "dm" | "byte" | "byt" => self.data(Slot::Byte, span)?,
            "asciiz" => {
                self.data(Slot::Byte, span)?;
                self.push_bytes(&[0]);
            }
            "dw" | "defw" | "word" | "addr" => self.data(Slot::Word, span)?,
            "ds" | "defs" | "res" => {
                let count = self.moving_operand()?;
                let fill = self.input.eat(b',').then(|| self.operand()).transpose()?;
                let fill = fill.map(|fill| Box::new(self.fitted(Slot::Byte, fill)));
                self.push(Item::Line { span, is_code: false });
                self.push(Item::Space { count, fill });
            }
            "org" => {
                let address = self.moving_operand()?;
                self.section = 0;
                self.push(Item::Org(address));
            }
            "align" => {
                let align = self.bounded("an alignment", 1..=0x8000)?;
                let section = &mut self.unit.sections[self.section];
                section.align = section.align.max(align);
                self.push(Item::Align(align));
            }
            "include" | "incbin" => self.include_file(word == "incbin")?,
            "assert" => self.assertion()?,
            "error" => return Err(error(self.message(span)?, span)),
            "warning" => {
                let message = self.message(span)?;
                self.report.add(Diagnostic::warning(message).at(span, ""));
            }
            "macro" => {
                let name = self.input.name("the macro's name")?;
                self.define_macro(name)?;
            }
            "rept" | "repeat" => self.repeat(span)?,
            "irp" => self.repeat_for_each(span)?,
            "exitm" => self.exit_block(span)?,
            "shift" => self.shift(span)?,
            "proc" => {
                let depth = self.symbols.open_scope(span, true);
                self.report.within(limits::DEPTH, depth + 1, span)?;
            }
            "endp" => self.symbols.close_procedure(span)?,
            "local" => loop {
                let name = self.input.name("a name")?;
                self.make_local(name)?;
                if !self.input.eat(b',') {
                    break;
                }
            },
            "region" => self.region(span)?,
            "group" => self.group()?,
            "section" => self.open_section(span)?,
            "routine" => self.routine(span)?,
            "segment" => self.segment(span)?,
            "end" => {
                // A flat binary has nowhere to keep the address that it starts at.
                if !self.input.at_end() {
                    let is_unused = self.syntax != Syntax::Pasmo;
                    self.perhaps_unused(is_unused, |this| Ok(this.operand()?.expression))?;
                }
                self.stop = Some(Stop::End);
                self.conditionals.close_to(0);
            }
            // Other assemblers need these, and they make no difference to a flat binary.
            "setcpu" | "export" | "public" => _ = self.input.rest(),
            "equ" | "defl" => return Err(error(format!("`{word}` needs a name before it"), span)),
            _ if CLOSERS.contains(&word) => {
                return Err(error(format!("`{word}` closes nothing"), span));
            }
            _ => return Err(error(format!("`{word}` cannot come after a label"), span)),
        }
        Ok(())
    }

    /// A count or an address that moves what follows. pasmo has to know it at once.
    fn moving_operand(&mut self) -> Parsed<Operand> {
        let operand = self.operand()?;
        if self.syntax != Syntax::Pasmo {
            return Ok(operand);
        }
        let value = self.value_now(operand.expression).map_err(|fault| fault.at(operand.span))?;
        Ok(Operand { expression: self.node(Expr::Number(value)), ..operand })
    }

    fn data(&mut self, slot: Slot, span: Span) -> Parsed<()> {
        enum Piece {
            Text(Span, NameId),
            Byte(u8),
            Value(Operand),
        }
        if let TokenKind::Bytes(start, count) = self.input.peek().kind {
            let (lists, list) = (std::mem::take(&mut self.input.names.lists), self.input.advance());
            self.push(Item::Line { span, is_code: false });
            let outcome = self.push_many(&lists[start as usize..][..count.into()], list.span);
            self.input.names.lists = lists;
            return outcome;
        }
        // `$` is the start of the line, so nothing is pushed until all has been read.
        let mut pieces = Vec::new();
        loop {
            let (first, after) = (self.input.peek(), self.input.peek_after());
            let is_lone_byte =
                slot == Slot::Byte && (after.ends_line() || after.kind == mark(b','));
            let piece = match first.kind {
                TokenKind::Text(text) if is_lone_byte => Piece::Text(first.span, text),
                TokenKind::Number(value @ 0..256) if is_lone_byte => Piece::Byte(value as u8),
                _ => Piece::Value(self.operand()?),
            };
            self.input.at += usize::from(!matches!(piece, Piece::Value(_)));
            pieces.push(piece);
            self.report.within(limits::PIECES, self.unit.expressions.len() + pieces.len(), span)?;
            if !self.input.eat(b',') {
                break;
            }
        }
        self.push(Item::Line { span, is_code: false });
        for piece in pieces {
            match piece {
                Piece::Text(span, text) => self.push_many(&self.input.names.bytes(text), span)?,
                Piece::Byte(byte) => self.push_bytes(&[byte]),
                Piece::Value(operand) => {
                    let operand = self.fitted(slot, operand);
                    self.push(Item::Value(slot, operand));
                }
            }
        }
        Ok(())
    }

    fn push_many(&mut self, bytes: &[u8], span: Span) -> Parsed<()> {
        self.report.within(limits::OUTPUT, self.unit.bytes.len() + bytes.len(), span)?;
        self.push_bytes(bytes);
        Ok(())
    }

    /// The line as it was typed, from `start` to its last token or to the first blank.
    fn as_typed(&mut self, start: Span, stops_at_blank: bool) -> String {
        let mut end = start.end;
        while !self.input.at_end() {
            let next = self.input.peek().span;
            if next.file != start.file
                || next.start < start.start
                || (stops_at_blank && next.start > end)
            {
                break;
            }
            end = end.max(self.input.advance().span.end);
        }
        self.files.sources.text(start.file)[start.start..end].chars().take(1000).collect()
    }

    /// In quotes or, as pasmo has it, not.
    fn message(&mut self, span: Span) -> Parsed<String> {
        let text = match self.input.at_end() {
            true => "the source says to stop here".into(),
            false => {
                self.input.string().unwrap_or_else(|_| self.as_typed(self.input.peek().span, false))
            }
        };
        self.input.rest();
        self.report.count_tokens(text.len() / 8, span).map(|()| text)
    }

    fn include_file(&mut self, as_bytes: bool) -> Parsed<()> {
        let first = self.input.peek();
        let path = match first.kind {
            TokenKind::Text(_) if self.syntax != Syntax::Pasmo => self.input.string()?,
            TokenKind::EndOfLine => return Err(self.input.expected("a file's name")),
            _ => self.as_typed(first.span, true).trim_matches(['"', '\'']).into(),
        };
        self.input.expect_end()?;
        let found = self.files.find(&path, first.span, self.report)?;
        if as_bytes {
            self.push(Item::Line { span: first.span, is_code: false });
            return self.push_many(&found.1, first.span);
        }
        let file = self.files.open(&found);
        self.read_file(file, first.span)
    }

    fn assertion(&mut self) -> Parsed<()> {
        let test = self.operand()?;
        let mut message = "assertion failed".to_owned();
        if self.input.eat(b',') {
            if self.input.eat_word("error") {
                self.input.expect(b',')?;
            }
            message = self.input.string()?;
        }
        self.report.count_tokens(message.len() / 8, test.span)?;
        self.push(Item::Assert { test, message: message.into() });
        Ok(())
    }
}

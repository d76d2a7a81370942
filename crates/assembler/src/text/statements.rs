//! What a line is: a conditional, a label, a constant, an instruction, a directive or a macro.

use std::sync::Arc;

use romancer_hardware::Cpu;

use super::words::{UNRESERVED, is_reserved_by_pasmo};
use super::{Parser, Syntax};
use crate::reading::{Branch, Parsed, Token, TokenKind, error, mark, name_of};

impl Parser<'_, '_> {
    pub(super) fn directive_of(&self, token: Token) -> Option<&'static str> {
        self.syntax.directive(self.input.word(token)?)
    }

    pub(super) fn line(&mut self) -> Parsed<()> {
        if self.input.at_end() || self.conditional()? {
            return Ok(());
        } else if self.conditionals.is_skipping() {
            return self.skip_block();
        }
        let is_own = self.syntax != Syntax::Pasmo;
        if is_own && self.input.eat(b':') {
            self.place_unnamed_label();
        }
        if is_own && self.input.peek_after().kind == mark(b'=') && self.input.eat(b'*') {
            let span = self.input.advance().span;
            return self.directive("org", span).and_then(|()| self.input.expect_end());
        }
        let mut is_first = true;
        while !self.input.at_end() {
            let first = self.input.name("a label or an instruction")?;
            if !self.definition(first, std::mem::take(&mut is_first))? {
                return self.statement(first).and_then(|()| self.input.expect_end());
            }
        }
        Ok(())
    }

    /// Deals with the line if it is part of an `if`.
    fn conditional(&mut self) -> Parsed<bool> {
        let (first, word) =
            (self.input.peek(), self.directive_of(self.input.peek()).unwrap_or_default());
        let branch = match word {
            _ if self.input.peek_after().kind == mark(b':') => return Ok(false),
            "if" | "ifdef" | "ifndef" => Branch::If,
            "elif" | "elseif" => Branch::ElseIf,
            "else" => Branch::Else,
            "endif" => Branch::End,
            _ => return Ok(false),
        };
        self.input.advance();
        if self.conditionals.is_unreachable(branch) {
            self.report.warn("this comes after an `else`, so it is never taken", first.span);
        }
        if self.conditionals.begin(branch, word, first.span)? {
            self.is_testing = true;
            let test = match word {
                "else" => Ok(true),
                "ifdef" | "ifndef" => self
                    .input
                    .name("a symbol")
                    .map(|name| self.is_defined(name) == (word == "ifdef")),
                _ => self.constant().map(|value| value != 0),
            };
            self.is_testing = false;
            self.conditionals.decide(test?);
        } else if branch != Branch::End {
            return Ok(true);
        }
        self.input.expect_end().map(|()| true)
    }

    /// Deals with `name:`, `name equ` or `name macro`, if that is what the name starts.
    fn definition(&mut self, name: Token, is_first: bool) -> Parsed<bool> {
        let is_pasmo = self.syntax == Syntax::Pasmo;
        if is_pasmo && (!is_first || self.input.word(name).is_some_and(is_reserved_by_pasmo)) {
            return match self.input.peek().kind == mark(b':') {
                true => Err(error(
                    "pasmo takes one label a line, and no reserved word as one",
                    name.span,
                )),
                false => Ok(false),
            };
        }
        let is_reference =
            matches!(self.input.peek_after().kind, TokenKind::Mark([b'+' | b'-', 0]));
        let colon = (!is_reference && self.input.eat(b':')).then(|| self.input.previous());
        let (next, directive) = (self.input.peek(), self.directive_of(self.input.peek()));
        if self.assigns(next) {
            self.input.advance();
            self.equate(name, next.kind != mark(b'=') && directive != Some("equ"))?;
            return self.input.expect_end().map(|()| true);
        } else if directive == Some("macro")
            && (colon.is_none() || is_pasmo || self.names_macro(name))
        {
            self.input.advance();
            return self.define_macro(name).map(|()| true);
        }
        let is_label = colon.is_some() || self.is_bare_label(name, next);
        if is_label && is_pasmo && directive == Some("org") {
            self.input.advance();
            self.directive("org", next.span).and_then(|()| self.input.expect_end())?;
        }
        if is_label {
            let symbol = self.label(name)?;
            self.doubt_label(symbol, name, colon);
        }
        Ok(is_label)
    }

    pub(super) fn assigns(&self, token: Token) -> bool {
        matches!(self.directive_of(token), Some("equ" | "defl"))
            || (token.kind == mark(b'=') && self.syntax != Syntax::Pasmo)
            // `set` is a Z80 instruction too.
            || (self.syntax.cpu() != Cpu::Z80 && matches!(self.input.word(token), Some("set" | ".set")))
    }

    pub(super) fn is_statement(&self, token: Token) -> bool {
        self.input.word(token).is_some_and(|word| {
            self.macros.contains_key(&name_of(token))
                || self.syntax.directive(word).is_some()
                || self.syntax.is_mnemonic(word)
        })
    }

    /// Whether a name with no colon after it is a label.
    pub(super) fn is_bare_label(&mut self, name: Token, next: Token) -> bool {
        if self.syntax == Syntax::Pasmo {
            return !self.is_statement(name);
        } else if !self.is_statement(name) {
            return name.in_first_column || self.is_statement(next);
        }
        name.in_first_column
            && !self.macros.contains_key(&name_of(name))
            && self.directive_of(name).is_some_and(|word| UNRESERVED.contains(&word))
            && (self.is_statement(next) || self.is_an_operand(name))
    }

    fn statement(&mut self, first: Token) -> Parsed<()> {
        if let Some(body) = self.macros.get(&name_of(first)).cloned() {
            return self.expand(&body, first.span);
        }
        let word = Arc::clone(self.input.names.lower(name_of(first)));
        let is_done = match self.syntax.cpu() {
            Cpu::Z80 => self.z80_instruction(&word, first.span)?,
            Cpu::Mos6502 => self.mos6502_instruction(&word, first.span)?,
        };
        if is_done {
            return Ok(());
        } else if let Some(directive) = self.syntax.directive(&word) {
            return self.directive(directive, first.span);
        }
        let fault = error(format!("unknown instruction `{word}`"), first.span);
        Err(fault.suggest(&word, self.syntax.statements()))
    }
}

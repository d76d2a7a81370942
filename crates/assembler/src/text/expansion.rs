//! Using macros and repeats: reading a body again, with arguments in the place of parameters.

use std::sync::Arc;

use romancer_base::Span;

use super::macros::Macro;
use super::parser::Stop;
use super::words::is_reserved_by_pasmo;
use super::{Parser, Syntax, operators};
use crate::reading::{NameId, Parsed, Token, TokenKind, error, limits, mark, name_of};

/// One use of a macro, or one turn of a repeat.
pub struct Binding {
    used: Arc<Macro>,
    arguments: Vec<Vec<Token>>,
    /// How many of them `.shift` has passed over. A repeat's own cannot be.
    shifted: Option<usize>,
    expansion: u32,
}

impl Parser<'_, '_> {
    /// Puts the arguments into the line at the cursor.
    pub(super) fn substitute(&mut self) -> Parsed<()> {
        if self.bindings.is_empty() {
            return Ok(());
        }
        let span = self.input.peek().span;
        let mut line = self.input.rest().to_vec();
        for Binding { used, arguments, shifted, expansion } in &self.bindings {
            let names = used.parameters.len() + used.labels.len();
            self.report.count_tokens(line.len() * (1 + names / 4) / 4, span)?;
            for token in std::mem::take(&mut line) {
                let is_it = |name: &NameId| token.kind == TokenKind::Name(*name);
                if let Some(index) = used.parameters.iter().position(is_it) {
                    let argument =
                        arguments.get(index + shifted.unwrap_or(0)).map_or(&[][..], |it| it);
                    line.extend(argument);
                    self.report.count_tokens(argument.len(), span)?;
                    self.report.within(limits::LINE, line.len(), token.span)?;
                } else if used.labels.iter().any(is_it) {
                    line.push(Token { expansion: *expansion, ..token });
                } else {
                    line.push(token);
                }
            }
        }
        line.push(self.input.peek());
        if line.iter().any(|token| token.kind == TokenKind::Mark(*b"##")) {
            line = self.paste(line)?;
        }
        self.input.start(line);
        Ok(())
    }

    /// `a ## b` makes one name of two.
    fn paste(&mut self, line: Vec<Token>) -> Parsed<Vec<Token>> {
        let mut joined: Vec<Token> = Vec::new();
        for token in line {
            joined.push(token);
            let [.., left, Token { kind: TokenKind::Mark([b'#', b'#']), .. }, right] = joined[..]
            else {
                continue;
            };
            let spelling = |token: Token| match token.kind {
                TokenKind::Name(name) if is_reserved_by_pasmo(self.input.names.lower(name)) => {
                    Ok(self.input.names.text(name).to_ascii_uppercase())
                }
                TokenKind::Name(name) | TokenKind::Text(name) => {
                    Ok(self.input.names.text(name).to_string())
                }
                TokenKind::Number(value) => Ok(format!("{value:04X}")),
                _ => Err(error("`##` joins names and numbers", token.span)),
            };
            let name = spelling(left)? + &spelling(right)?;
            self.report.within(limits::NAME, name.len(), left.span)?;
            self.report.within(limits::TEXT, self.input.names.size(), left.span)?;
            joined.truncate(joined.len() - 3);
            joined.push(Token {
                kind: TokenKind::Name(self.input.names.intern(&name)),
                expansion: 0,
                ..left
            });
        }
        Ok(joined)
    }

    fn arguments(&mut self) -> Vec<Vec<Token>> {
        let mut arguments = Vec::new();
        while !self.input.at_end() {
            let (mut argument, mut depth) = (Vec::new(), 0);
            while !(self.input.at_end() || depth == 0 && self.input.eat(b',')) {
                let token = self.input.advance();
                if self.syntax != Syntax::Pasmo {
                    depth +=
                        i32::from(token.kind == mark(b'(')) - i32::from(token.kind == mark(b')'));
                }
                argument.push(Token { in_first_column: false, ..token });
            }
            arguments.push(argument);
        }
        arguments
    }

    pub(super) fn expand(&mut self, called: &Arc<Macro>, span: Span) -> Parsed<()> {
        let arguments = self.arguments();
        let (wanted, given) = (called.parameters.len(), arguments.len());
        if wanted != given && !called.takes_any_number {
            return Err(error(format!("this macro takes {wanted} arguments, not {given}"), span));
        }
        let outer = std::mem::take(&mut self.bindings);
        let outcome = self.block(span, |this| this.read_with(called, arguments, Some(0), span));
        self.bindings = outer;
        outcome
    }

    /// `rept COUNT[, counter[, FIRST[, STEP]]]`
    pub(super) fn repeat(&mut self, span: Span) -> Parsed<()> {
        // The body is taken even if this line is at fault, or it would be read as code.
        let header =
            self.bounded("a repeat count", 0..=limits::REPEATS.most as i64).and_then(|count| {
                let counter = self
                    .input
                    .eat(b',')
                    .then(|| self.input.name("a name for the counter"))
                    .transpose()?;
                let mut next = |usual| match self.input.eat(b',') {
                    true => self.bounded("this", -0xFFFF..=0xFFFF),
                    false => Ok(usual),
                };
                let (first, step) = (next(0)?, next(1)?);
                self.input.expect_end().map(|()| (count, counter, first, step))
            });
        // pasmo's counter is a local symbol, and not a parameter.
        let is_pasmo = self.syntax == Syntax::Pasmo;
        let parameter = header.as_ref().ok().and_then(|header| header.1).filter(|_| !is_pasmo);
        let body = self.body(span, parameter.map(name_of).into_iter().collect(), false)?;
        let (count, counter, first, step) = header?;
        self.turns(&body, count as usize, span, |this, turn| {
            let value = first + step * turn as i64;
            if let Some(counter) = counter.filter(|_| is_pasmo) {
                this.make_local(counter)?;
                this.set_variable(counter, operators::word(value))?;
            }
            let sign = (value < 0).then_some(mark(b'-'));
            let kinds = sign.into_iter().chain([TokenKind::Number(value.unsigned_abs() as i32)]);
            Ok(kinds.map(|kind| Token::new(kind, span)).collect())
        })
    }

    /// `irp parameter, ARGUMENT, ...`
    pub(super) fn repeat_for_each(&mut self, span: Span) -> Parsed<()> {
        let parameter =
            self.input.name("a parameter").and_then(|it| self.input.expect(b',').map(|()| it));
        let mut arguments = self.arguments();
        let body = self.body(span, parameter.iter().map(|name| name_of(*name)).collect(), false)?;
        parameter?;
        let size = arguments.iter().map(Vec::len).sum::<usize>() + arguments.len();
        self.hold(size, span)?;
        let outcome = self.turns(&body, arguments.len(), span, |_, turn| {
            Ok(std::mem::take(&mut arguments[turn]))
        });
        self.held -= size;
        outcome
    }

    fn turns(
        &mut self,
        body: &Arc<Macro>,
        count: usize,
        span: Span,
        mut argument: impl FnMut(&mut Self, usize) -> Parsed<Vec<Token>>,
    ) -> Parsed<()> {
        let errors = self.report.errors.len();
        let outcome = self.block(span, |this| {
            for turn in 0..count {
                if this.stop.is_some()
                    || this.report.is_abandoned
                    || this.report.errors.len() > errors
                {
                    break;
                }
                let arguments = vec![argument(this, turn)?];
                this.read_with(body, arguments, None, span)?;
            }
            Ok(())
        });
        self.held -= body.body.len();
        outcome
    }

    /// What `exitm` leaves. In pasmo it is also what `local` names last for.
    fn block(&mut self, span: Span, read: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let scopes = (self.syntax == Syntax::Pasmo).then(|| self.symbols.open_scope(span, false));
        let outcome = read(self);
        scopes.into_iter().for_each(|depth| self.symbols.close_to(depth));
        self.stop.take_if(|stop| *stop == Stop::Exitm);
        outcome
    }

    fn read_with(
        &mut self,
        used: &Arc<Macro>,
        arguments: Vec<Vec<Token>>,
        shifted: Option<usize>,
        span: Span,
    ) -> Parsed<()> {
        let size = arguments.iter().map(Vec::len).sum::<usize>() + arguments.len();
        self.hold(size, span)?;
        self.expansions += 1;
        self.bindings.push(Binding {
            used: Arc::clone(used),
            arguments,
            shifted,
            expansion: self.expansions,
        });
        let conditionals = self.conditionals.depth();
        let outcome = self.read(&used.body, span);
        if self.syntax == Syntax::Pasmo || self.stop.is_some() {
            self.conditionals.close_to(conditionals);
        }
        self.bindings.pop();
        self.held -= size;
        outcome
    }

    pub(super) fn exit_block(&mut self, span: Span) -> Parsed<()> {
        self.bindings.first().ok_or_else(|| error("this is in no macro", span))?;
        self.stop = Some(Stop::Exitm);
        Ok(())
    }

    pub(super) fn shift(&mut self, span: Span) -> Parsed<()> {
        let shifted = self.bindings.first_mut().and_then(|binding| binding.shifted.as_mut());
        *shifted.ok_or_else(|| error("this is in no macro", span))? += 1;
        Ok(())
    }
}

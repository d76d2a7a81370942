//! `.define`, whose names are replaced wherever they stand.

use std::sync::Arc;

use super::reader::Reader;
use crate::reading::{Parsed, Token, TokenKind, error, limits, mark, name_of};

pub struct Define {
    parameters: Vec<TokenKind>,
    body: Vec<Token>,
}

impl Reader<'_, '_> {
    pub fn define(&mut self) -> Parsed<()> {
        let name = self.plain_name("a name")?;
        let mut parameters = Vec::new();
        if self.input.eat(b'(') && !self.input.eat(b')') {
            parameters = self.parameters()?;
            self.input.expect(b')')?;
        }
        let define = Define { parameters, body: self.input.rest().into() };
        self.hold(define.body.len(), name.span)?;
        match self.defines.insert((name_of(name), name.expansion), Arc::new(define)) {
            Some(_) => Err(error("this macro is defined twice", name.span)),
            None => Ok(()),
        }
    }

    pub fn undefine(&mut self) -> Parsed<()> {
        let name = self.plain_name("a name")?;
        let define = self.defines.remove(&(name_of(name), name.expansion));
        self.held -=
            define.ok_or_else(|| error("no `.define` has this name", name.span))?.body.len();
        Ok(())
    }

    pub fn replace_defines(&mut self, mut line: Vec<Token>) -> Parsed<Vec<Token>> {
        if self.defines.is_empty() {
            return Ok(line);
        }
        line.reverse();
        let mut replaced: Vec<Token> = Vec::with_capacity(line.len());
        while !line.is_empty() {
            let before = replaced.last().and_then(|last| self.input.word(*last));
            if !matches!(before, Some(".define" | ".undef" | ".undefine")) {
                self.replace_first(&mut line, 0)?;
            }
            replaced.extend(line.pop());
            self.report.within(limits::HELD_TOKENS, replaced.len(), replaced[0].span)?;
        }
        Ok(replaced)
    }

    /// `pending` is the rest of the line, last token first. Afterwards it starts with no such name.
    fn replace_first(&mut self, pending: &mut Vec<Token>, depth: usize) -> Parsed<()> {
        let length = pending.len();
        while let Some(&Token { kind: TokenKind::Name(name), expansion, span, .. }) = pending.last()
            && let Some(define) = self.defines.get(&(name, expansion)).cloned()
        {
            self.report.within(limits::NESTING, depth, span)?;
            let in_first_column = pending.pop().is_some_and(|name| name.in_first_column);
            let mut arguments = Vec::new();
            for index in 0..define.parameters.len() {
                let has_comma = index == 0 || pending.pop_if(|it| it.kind == mark(b',')).is_some();
                arguments.push(self.define_argument(pending, depth + 1)?);
                if !has_comma || arguments[index].is_empty() {
                    let message = format!("this macro takes {} arguments", define.parameters.len());
                    return Err(error(message, span));
                }
            }
            let start = pending.len();
            for token in define.body.iter().rev() {
                match define.parameters.iter().position(|parameter| *parameter == token.kind) {
                    Some(index) => pending.extend(arguments[index].iter().rev()),
                    None => pending.push(Token { span, ..*token }),
                }
                self.report.within(limits::LINE, pending.len().saturating_sub(length), span)?;
            }
            if let Some(first) = pending[start..].last_mut() {
                first.in_first_column = in_first_column;
            }
            let work = (pending.len() - start) * (1 + arguments.len() / 16);
            self.report.count_tokens(1 + work, span)?;
        }
        Ok(())
    }

    fn define_argument(&mut self, pending: &mut Vec<Token>, depth: usize) -> Parsed<Vec<Token>> {
        self.replace_first(pending, depth)?;
        let has_braces = pending.pop_if(|token| token.kind == mark(b'{')).is_some();
        let end = mark(if has_braces { b'}' } else { b',' });
        let mut argument = Vec::new();
        loop {
            self.replace_first(pending, depth)?;
            match pending.pop_if(|token| token.kind != end && !token.ends_line()) {
                Some(token) => argument.push(token),
                None => break,
            }
            self.report.within(limits::LINE, argument.len(), argument[0].span)?;
        }
        if has_braces && pending.pop_if(|token| token.kind == end).is_none() {
            return Err(error("expected `}`", pending[0].span));
        }
        if let Some(first) = argument.first() {
            self.report.count_tokens(argument.len(), first.span)?;
        }
        Ok(argument)
    }
}

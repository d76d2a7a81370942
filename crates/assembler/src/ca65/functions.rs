//! The functions that take or give tokens and strings. They are worked out before a line is read.

use std::sync::Arc;

use romancer_base::Span;

use super::reader::Reader;
use crate::reading::{Parsed, Token, TokenKind, error, limits, mark, name_of};

const FUNCTIONS: [&str; 7] =
    [".concat", ".ident", ".left", ".mid", ".right", ".sprintf", ".string"];

impl Reader<'_, '_> {
    /// From the right, so that no function's arguments still hold another.
    pub fn apply_functions(&mut self) -> Parsed<()> {
        for start in (0..self.input.tokens.len()).rev() {
            let name = self.input.tokens[start];
            let word = self.input.word(name);
            let Some(function) = FUNCTIONS.into_iter().find(|it| Some(*it) == word) else {
                continue;
            };
            self.input.at = start + 1;
            self.input.expect(b'(')?;
            let result = self.token_function(function, name.span)?;
            self.input.expect(b')')?;
            let end = self.input.at;
            self.report
                .count_tokens(result.len() + (self.input.tokens.len() - end) / 16, name.span)?;
            self.report.within(limits::TEXT, self.input.names.size(), name.span)?;
            Arc::make_mut(&mut self.input.tokens).splice(start..end, result);
        }
        self.input.at = 0;
        Ok(())
    }

    fn token_function(&mut self, function: &str, span: Span) -> Parsed<Vec<Token>> {
        let text = match function {
            ".left" | ".mid" | ".right" => return self.part_of_list(function),
            ".ident" => {
                let mut name = self.input.string()?;
                limits::NAME.check(name.len(), span)?;
                let first = name.trim_start_matches(['@', '?', '.']).bytes().next();
                if !first.is_some_and(|first| first.is_ascii_alphanumeric() || first == b'_') {
                    return Err(error(format!("`{name}` cannot be a name"), span));
                } else if self.features.ignores_case {
                    name.make_ascii_uppercase();
                }
                return Ok(vec![Token::new(TokenKind::Name(self.input.names.intern(&name)), span)]);
            }
            ".string" => match self.input.peek() {
                Token { expansion: 1.., span, .. } => {
                    return Err(error("a `.local` name cannot be made into a string", span));
                }
                name @ Token { kind: TokenKind::Name(_), .. } if !self.is_directive(name) => {
                    self.input.advance();
                    self.input.names.bytes(name_of(name))
                }
                _ => self.constant()?.to_string().into(),
            },
            ".concat" => {
                let mut text = self.input.bytes()?;
                while self.input.eat(b',') {
                    text.extend(self.input.bytes()?);
                    self.report.within(limits::STRING, text.len(), span)?;
                }
                text
            }
            _ => self.formatted(span)?,
        };
        self.report.count_tokens(text.len() / 8, span)?;
        Ok(vec![Token::new(TokenKind::Text(self.input.names.intern_bytes(&text)), span)])
    }

    fn part_of_list(&mut self, function: &str) -> Parsed<Vec<Token>> {
        let mut number = || {
            let value = self.constant()?.max(0) as usize;
            self.input.expect(b',').map(|()| value)
        };
        let start = if function == ".mid" { number()? } else { 0 };
        let count = number()?;
        let list = self.token_list(b')')?;
        let start = if function == ".right" { list.len().saturating_sub(count) } else { start };
        Ok(list.into_iter().skip(start).take(count).collect())
    }

    /// The tokens within braces, or else those before `end`.
    pub fn token_list(&mut self, end: u8) -> Parsed<Vec<Token>> {
        let has_braces = self.input.eat(b'{');
        let end = mark(if has_braces { b'}' } else { end });
        let mut list = Vec::new();
        while !self.input.at_end() && self.input.peek().kind != end {
            list.push(self.input.advance());
        }
        if has_braces {
            self.input.expect(b'}')?;
        }
        Ok(list)
    }

    pub fn lists_match(&mut self, is_exact: bool) -> Parsed<bool> {
        let left = self.token_list(b',')?;
        self.input.expect(b',')?;
        let right = self.token_list(b')')?;
        let is_same = |(&a, &b): (&Token, &Token)| match (a.kind, b.kind) {
            (TokenKind::Name(_), TokenKind::Name(_))
                if self.is_reserved(a) || self.is_reserved(b) =>
            {
                self.input.word(a) == self.input.word(b)
            }
            _ if is_exact => a.kind == b.kind && a.expansion == b.expansion,
            (TokenKind::Name(_), TokenKind::Name(_)) => self.is_cheap(a) == self.is_cheap(b),
            (TokenKind::Mark(a), TokenKind::Mark(b)) => a == b,
            (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
        };
        Ok(left.len() == right.len() && left.iter().zip(&right).all(is_same))
    }

    fn formatted(&mut self, span: Span) -> Parsed<Vec<u8>> {
        let mut format = self.input.bytes()?.into_iter().peekable();
        let mut text = Vec::new();
        while let Some(byte) = format.next() {
            if byte != b'%' || format.next_if_eq(&b'%').is_some() {
                text.push(byte);
                continue;
            }
            let is_left = format.next_if_eq(&b'-').is_some();
            let has_zeros = format.next_if_eq(&b'0').is_some();
            let mut width = 0;
            while let Some(digit) = format.next_if(u8::is_ascii_digit).filter(|_| width < 100) {
                width = width * 10 + usize::from(digit - b'0');
            }
            self.input.expect(b',')?;
            let piece: Vec<u8> = match format.next() {
                Some(b's') if width == 0 => self.input.bytes()?,
                Some(b'c') if width == 0 => vec![self.bounded("a character", 1..=255)? as u8],
                Some(b'd' | b'i') => match self.constant()? {
                    value if has_zeros && !is_left => format!("{value:0width$}").into(),
                    value => value.to_string().into(),
                },
                Some(radix @ (b'u' | b'o' | b'x' | b'X')) => {
                    let value = self.bounded("a number with no sign", 0..=u32::MAX.into())?;
                    let width = if has_zeros && !is_left { width } else { 0 };
                    match radix {
                        b'u' => format!("{value:0width$}").into(),
                        b'o' => format!("{value:0width$o}").into(),
                        b'x' => format!("{value:0width$x}").into(),
                        _ => format!("{value:0width$X}").into(),
                    }
                }
                _ => {
                    let help =
                        "it takes %s and %c; and %d, %u, %o, %x and %X, with `-`, `0` and a width";
                    return Err(error("this format is not supported", span).help(help));
                }
            };
            let blanks = vec![b' '; width.saturating_sub(piece.len())];
            text.extend(if is_left { [piece, blanks] } else { [blanks, piece] }.concat());
            self.report.within(limits::STRING, text.len(), span)?;
        }
        Ok(text)
    }
}

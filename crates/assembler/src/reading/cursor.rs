//! Moving through the tokens of a line. Nothing here passes its end.

use std::sync::Arc;

use romancer_base::{Diagnostic, Span};

use super::{Names, Parsed, Token, TokenKind, error, mark};

#[derive(Clone, Default)]
pub struct Cursor {
    pub names: Names,
    /// The line, and perhaps others around it.
    pub tokens: Arc<Vec<Token>>,
    pub at: usize,
}

impl Cursor {
    /// The line must end with [`TokenKind::EndOfLine`].
    pub fn start(&mut self, line: Vec<Token>) {
        (self.tokens, self.at) = (Arc::new(line), 0);
    }

    pub fn peek(&self) -> Token {
        self.tokens[self.at]
    }

    pub fn peek_after(&self) -> Token {
        self.tokens[self.at + usize::from(!self.at_end())]
    }

    pub fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    pub fn at_end(&self) -> bool {
        self.peek().ends_line()
    }

    pub fn advance(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(!self.at_end());
        token
    }

    /// Takes what is left of the line, without its end.
    pub fn rest(&mut self) -> &[Token] {
        let start = self.at;
        while !self.at_end() {
            self.at += 1;
        }
        &self.tokens[start..self.at]
    }

    pub fn eat(&mut self, character: u8) -> bool {
        self.eat_kind(mark(character))
    }

    pub fn eat_pair(&mut self, pair: &[u8; 2]) -> bool {
        self.eat_kind(TokenKind::Mark(*pair))
    }

    fn eat_kind(&mut self, kind: TokenKind) -> bool {
        let found = self.peek().kind == kind;
        self.at += usize::from(found);
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word(self.peek()) == Some(word);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, character: u8) -> Parsed<()> {
        match self.eat(character) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{}`", character as char))),
        }
    }

    pub fn expect_end(&self) -> Parsed<()> {
        match self.at_end() {
            true => Ok(()),
            false => Err(self.expected("the end of the line")),
        }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Token> {
        match self.peek().kind {
            TokenKind::Name(_) => Ok(self.advance()),
            _ => Err(self.expected(what)),
        }
    }

    pub fn bytes(&mut self) -> Parsed<Vec<u8>> {
        let TokenKind::Text(text) = self.peek().kind else {
            return Err(self.expected("text in quotes"));
        };
        self.advance();
        Ok(self.names.bytes(text))
    }

    pub fn string(&mut self) -> Parsed<String> {
        self.bytes().map(|bytes| String::from_utf8_lossy(&bytes).into())
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        match self.peek().kind {
            TokenKind::Invalid(message) => error(&**self.names.text(message), self.peek().span),
            _ => error(format!("expected {what}"), self.peek().span),
        }
    }

    /// A name in lower case.
    pub fn word(&self, token: Token) -> Option<&str> {
        match token.kind {
            TokenKind::Name(name) => Some(self.names.lower(name)),
            _ => None,
        }
    }

    /// An operator as tables have it: a word in lower case, or one or two marks.
    pub fn look_up<T>(&self, table: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        match self.peek().kind {
            TokenKind::Mark([only, 0]) => table(&[only]),
            TokenKind::Mark(pair) => table(&pair),
            TokenKind::Name(name) => table(self.names.lower(name).as_bytes()),
            _ => None,
        }
    }

    /// From `start` to the last token read, unless a macro has mixed two places.
    pub fn span_from(&self, start: Span) -> Span {
        let last = self.previous().span;
        match last.file == start.file && (start.end..start.end + 200).contains(&last.end) {
            true => Span { end: last.end, ..start },
            false => start,
        }
    }

    /// Whether the parenthesis at the cursor closes at the end of the operand.
    pub fn is_wholly_bracketed(&self) -> bool {
        if self.peek().kind != mark(b'(') {
            return false;
        }
        let mut depth = 0;
        for pair in self.tokens[self.at..].windows(2) {
            match pair[0].kind {
                TokenKind::Mark([b'(', 0]) => depth += 1,
                TokenKind::Mark([b')', 0]) => depth -= 1,
                TokenKind::EndOfLine => break,
                _ => {}
            }
            if depth == 0 {
                return pair[1].ends_line() || pair[1].kind == mark(b',');
            }
        }
        true
    }

    /// A 6502's index register, if a comma comes next.
    pub fn index(&mut self, registers: &[&'static str]) -> Parsed<Option<&'static str>> {
        if !self.eat(b',') {
            return Ok(None);
        }
        match registers.iter().find(|register| self.eat_word(register)) {
            Some(register) => Ok(Some(register)),
            None => Err(self.expected(&format!("`{}`", registers.join("` or `")))),
        }
    }
}

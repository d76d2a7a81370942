//! A linker configuration: the memory areas, and the segments that go in each.

use std::sync::Arc;

use romancer_base::{FileId, Sources, Span};
use rustc_hash::FxHashMap;

use super::object::{Object, Operand};
use super::value::{Node, NodeId, Operator};
use crate::reading::{Cursor, Names, Parsed, Token, TokenKind, error, limits, mark, name_of};

pub struct Config {
    pub areas: Vec<Entry>,
    pub segments: Vec<Entry>,
}

/// `NAME: attribute = value, ...;`
pub struct Entry {
    pub name: Arc<str>,
    pub span: Span,
    numbers: FxHashMap<Arc<str>, Operand>,
    /// The attributes whose values are names or strings, as they were written.
    words: FxHashMap<Arc<str>, (Arc<str>, Span)>,
}

impl Entry {
    pub fn number(&self, attribute: &str) -> Option<Operand> {
        self.numbers.get(attribute).copied()
    }

    pub fn word(&self, attribute: &str) -> Option<(&str, Span)> {
        self.words.get(attribute).map(|(word, span)| (&**word, *span))
    }

    pub fn is(&self, attribute: &str, choices: &[&str]) -> bool {
        let is_one = |word: &str| choices.iter().any(|choice| choice.eq_ignore_ascii_case(word));
        self.word(attribute).is_some_and(|(word, _)| is_one(word))
    }

    pub fn is_yes(&self, attribute: &str) -> bool {
        self.is(attribute, &["yes", "true"])
    }
}

enum Takes {
    Number,
    AnyWord,
    OneOf(&'static [&'static str]),
}

fn takes(block: &str, attribute: &str) -> Option<Takes> {
    Some(match (block, attribute) {
        ("memory", "start" | "size" | "fillval" | "bank")
        | ("segments", "start" | "offset" | "align" | "align_load" | "fillval")
        | ("symbols", "value")
        | ("features", "default") => Takes::Number,
        ("memory", "fill" | "define") | ("segments", "define" | "optional") => {
            Takes::OneOf(&["yes", "no", "true", "false"])
        }
        ("memory", "type") => Takes::OneOf(&["ro", "rw"]),
        ("segments", "type") => Takes::OneOf(&["ro", "rw", "bss", "zp"]),
        ("symbols", "type") => Takes::OneOf(&["export", "import", "weak"]),
        ("files", "format") => Takes::OneOf(&["bin", "binary"]),
        // Tables of constructors stay empty, as a source that has one is refused.
        ("features", "type" | "label" | "count" | "segment" | "order" | "import")
        | ("memory", "file")
        | ("segments", "load" | "run")
        | ("symbols", "addrsize") => Takes::AnyWord,
        _ => return None,
    })
}

/// Those of `ld65 -t nes` if the sources have an NES's segments, and otherwise of `ld65 -t none`.
pub fn default_for(object: &Object, sources: &mut Sources) -> FileId {
    let is_nes = |name: &str| matches!(name, "HEADER" | "VECTORS" | "CHARS");
    match object.sections.iter().any(|section| is_nes(&section.segment)) {
        true => sources.add("(default) nes.cfg", include_str!("nes.cfg")),
        false => sources.add("(default) flat.cfg", include_str!("flat.cfg")),
    }
}

pub fn parse(file: FileId, sources: &Sources, object: &mut Object) -> Parsed<Config> {
    let mut input = Cursor::default();
    let tokens = tokens(&sources.text(file), file, &mut input.names)?;
    input.start(tokens);
    let mut parser = Parser { input, object, start_address: 0x200 };
    let mut config = Config { areas: Vec::new(), segments: Vec::new() };
    while !parser.input.at_end() {
        let name = parser.input.name("`MEMORY` or `SEGMENTS`")?;
        let block = Arc::clone(parser.input.names.lower(name_of(name)));
        if !matches!(&*block, "memory" | "segments" | "symbols" | "features" | "files") {
            let message =
                "the parts that are supported are MEMORY, SEGMENTS, SYMBOLS, FEATURES and FILES";
            return Err(error(message, name.span));
        }
        parser.input.expect(b'{')?;
        while !parser.input.eat(b'}') {
            let entry = parser.entry(&block)?;
            let list = match &*block {
                "memory" => &mut config.areas,
                "segments" => &mut config.segments,
                _ => {
                    parser.apply(&entry)?;
                    continue;
                }
            };
            if list.iter().any(|other| other.name == entry.name) {
                return Err(error(format!("`{}` is listed twice", entry.name), entry.span));
            }
            limits::REGIONS.check(list.len() + 1, entry.span)?;
            list.push(entry);
        }
    }
    Ok(config)
}

/// Line ends mean nothing here, so the whole file is given as one line.
fn tokens(text: &str, file: FileId, names: &mut Names) -> Parsed<Vec<Token>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (start, rest) = (at, &text[at + first.len_utf8()..]);
        let until = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        at += first.len_utf8();
        at += match first {
            '#' => until(|next| next == '\n'),
            '"' => until(|next| matches!(next, '"' | '\n')),
            '$' | '%' | '_' | '0'..='9' | 'a'..='z' | 'A'..='Z' => {
                until(|next| !next.is_ascii_alphanumeric() && next != '_')
            }
            _ => 0,
        };
        let (word, span) = (&text[start..at], Span::new(file, start..at));
        let number = |digits, radix| match u32::from_str_radix(digits, radix) {
            Ok(value) => Ok(TokenKind::Number(value as i32)),
            Err(_) => Err(error(format!("`{word}` is not a number of up to 32 bits"), span)),
        };
        let kind = match first {
            _ if first == '#' || first.is_whitespace() => continue,
            '"' if text[at..].starts_with('"') => {
                at += 1;
                TokenKind::Text(names.intern(&word[1..]))
            }
            '"' => return Err(error("this string has no closing \"", span)),
            '$' => number(&word[1..], 16)?,
            '0'..='9' => number(word, 10)?,
            '%' | '_' | 'a'..='z' | 'A'..='Z' => TokenKind::Name(names.intern(word)),
            _ if first.is_ascii_punctuation() => mark(first as u8),
            _ => return Err(error(format!("unexpected character {word:?}"), span)),
        };
        tokens.push(Token::new(kind, span));
        limits::PIECES.check(tokens.len(), span)?;
    }
    tokens.push(Token::new(TokenKind::EndOfLine, Span::new(file, at..at)));
    Ok(tokens)
}

struct Parser<'a> {
    input: Cursor,
    object: &'a mut Object,
    /// What `%S` stands for.
    start_address: i64,
}

impl Parser<'_> {
    fn word(&mut self, what: &str) -> Parsed<(Arc<str>, Span)> {
        let (TokenKind::Name(word) | TokenKind::Text(word)) = self.input.peek().kind else {
            return Err(self.input.expected(what));
        };
        Ok((Arc::clone(self.input.names.text(word)), self.input.advance().span))
    }

    fn entry(&mut self, block: &str) -> Parsed<Entry> {
        let (name, span) = self.word("a name or `}`")?;
        let mut entry =
            Entry { name, span, numbers: FxHashMap::default(), words: FxHashMap::default() };
        self.input.expect(b':')?;
        while !self.input.eat(b';') {
            let name = self.input.name("an attribute or `;`")?;
            let attribute = Arc::clone(self.input.names.lower(name_of(name)));
            self.input.eat(b'=');
            let (key, start) = (Arc::clone(&attribute), self.input.peek().span);
            let takes = takes(block, &attribute).ok_or_else(|| {
                error(
                    format!("`{attribute}` is not an attribute that is supported here"),
                    name.span,
                )
            })?;
            let is_repeated = match takes {
                Takes::Number => {
                    let operand = Operand { node: self.sum(0)?, span: self.input.span_from(start) };
                    entry.numbers.insert(key, operand).is_some()
                }
                _ => entry.words.insert(key, self.word("a value")?).is_some(),
            };
            if is_repeated {
                return Err(error(format!("`{attribute}` is given twice"), name.span));
            } else if let Takes::OneOf(choices) = takes
                && !entry.is(&attribute, choices)
            {
                let message = format!("the values that are supported are {}", choices.join(", "));
                return Err(error(message, start));
            }
            self.input.eat(b',');
        }
        Ok(entry)
    }

    /// For a symbol or a feature.
    fn apply(&mut self, entry: &Entry) -> Parsed<()> {
        if let Some(default) = entry.number("default") {
            let value = self.object.study(default)?.constant();
            self.start_address = value.ok_or_else(|| error("expected a number", default.span))?;
        }
        let symbol = self.object.shared_symbol(&entry.name, entry.span);
        let is_replaced =
            entry.is("type", &["weak"]) && self.object.symbols[symbol].value.is_some();
        match entry.number("value").filter(|_| !is_replaced) {
            Some(value) => {
                self.object.export(&entry.name, self.object.nodes[value.node], entry.span)
            }
            None => Ok(()),
        }
    }

    fn sum(&mut self, depth: usize) -> Parsed<NodeId> {
        let mut left = self.product(depth)?;
        while let TokenKind::Mark([sign @ (b'+' | b'-'), 0]) = self.input.peek().kind {
            self.input.advance();
            let operator = if sign == b'+' { Operator::Add } else { Operator::Subtract };
            let right = self.product(depth)?;
            left = self.object.node(Node::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn product(&mut self, depth: usize) -> Parsed<NodeId> {
        let mut left = self.factor(depth)?;
        while let TokenKind::Mark([sign @ (b'*' | b'/'), 0]) = self.input.peek().kind {
            self.input.advance();
            let operator = if sign == b'*' { Operator::Multiply } else { Operator::Divide };
            let right = self.factor(depth)?;
            left = self.object.node(Node::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn factor(&mut self, depth: usize) -> Parsed<NodeId> {
        let token = self.input.peek();
        limits::NESTING.check(depth, token.span)?;
        if self.input.eat(b'(') {
            let inner = self.sum(depth + 1)?;
            return self.input.expect(b')').map(|()| inner);
        } else if self.input.eat(b'-') {
            let (zero, inner) = (self.object.node(Node::Number(0)), self.factor(depth + 1)?);
            return Ok(self.object.node(Node::Binary(Operator::Subtract, zero, inner)));
        }
        let node = match token.kind {
            TokenKind::Number(value) => Node::Number((value as u32).into()),
            TokenKind::Name(name) => match &**self.input.names.text(name) {
                "%S" => Node::Number(self.start_address),
                name => Node::Symbol(self.object.shared_symbol(name, token.span)),
            },
            _ => return Err(self.input.expected("a value")),
        };
        self.input.advance();
        Ok(self.object.node(node))
    }
}

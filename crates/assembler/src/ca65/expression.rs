//! Reading expressions, with ca65's operators and the functions that give numbers.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::object::Operand;
use super::reader::Reader;
use super::value::{Node, NodeId, Operator, Width};
use crate::reading::{Parsed, Token, TokenKind, error, limits, name_of};

/// An operator's binding strength, and what it does.
fn binary(spelling: &[u8]) -> Option<(u8, Operator)> {
    use Operator::{Other, Test};
    Some(match spelling {
        b"||" | b".or" => (1, Operator::SettledBy(true)),
        b"&&" | b".and" => (2, Operator::SettledBy(false)),
        b".xor" => (2, Test(|a, b| (a != 0) != (b != 0))),
        b"=" => (3, EQUAL),
        b"<>" => (3, Test(|a, b| a != b)),
        b"<" => (3, Test(|a, b| a < b)),
        b">" => (3, Test(|a, b| a > b)),
        b"<=" => (3, Test(|a, b| a <= b)),
        b">=" => (3, Test(|a, b| a >= b)),
        b"+" => (4, Operator::Add),
        b"-" => (4, Operator::Subtract),
        b"|" | b".bitor" => (4, Other(|a, b| Some(a | b))),
        b"*" => (5, Operator::Multiply),
        b"/" => (5, Operator::Divide),
        b".mod" => (5, Other(i64::checked_rem)),
        b"&" | b".bitand" => (5, Other(|a, b| Some(a & b))),
        b"^" | b".bitxor" => (5, Other(|a, b| Some(a ^ b))),
        b"<<" | b".shl" => (5, Operator::ShiftLeft),
        b">>" | b".shr" => (5, Operator::ShiftRight),
        _ => return None,
    })
}

const EQUAL: Operator = Operator::Test(|a, b| a == b);
/// What `.version` gives in the ca65 that this is compared with.
const VERSION: i64 = 0x320;

impl Reader<'_, '_> {
    pub fn operand(&mut self) -> Parsed<Operand> {
        let start = self.input.peek().span;
        let node = self.expression()?;
        Ok(Operand { node, span: self.input.span_from(start) })
    }

    /// An expression whose value is needed at once.
    pub fn constant(&mut self) -> Parsed<i64> {
        let nodes = self.object.nodes.len();
        let operand = self.operand()?;
        let value = self.object.study(operand)?.constant();
        self.object.nodes.truncate(nodes);
        value.ok_or_else(|| {
            let fault =
                error("this must be worked out from what is defined above it", operand.span);
            match self.scopes.is_nested() {
                true => fault.help("within a scope, name a constant from outside it as `::NAME`"),
                false => fault,
            }
        })
    }

    pub fn bounded(&mut self, what: &str, range: RangeInclusive<i64>) -> Parsed<i64> {
        let start = self.input.peek().span;
        match self.constant()? {
            value if range.contains(&value) => Ok(value),
            value => {
                let message =
                    format!("{what} is {} to {}, not {value}", range.start(), range.end());
                Err(error(message, self.input.span_from(start)))
            }
        }
    }

    pub fn with_number(&mut self, operator: Operator, left: NodeId, right: i64) -> NodeId {
        let right = self.object.node(Node::Number(right));
        self.object.node(Node::Binary(operator, left, right))
    }

    fn nested(&mut self, read: fn(&mut Self) -> Parsed<NodeId>) -> Parsed<NodeId> {
        limits::NESTING.check(self.nesting / 2, self.input.peek().span)?;
        self.nesting += 1;
        let node = read(self);
        self.nesting -= 1;
        node
    }

    fn expression(&mut self) -> Parsed<NodeId> {
        self.nested(|this| {
            if this.input.eat(b'!') || this.input.eat_word(".not") {
                let inner = this.expression()?;
                return Ok(this.with_number(EQUAL, inner, 0));
            }
            this.stronger_than(0)
        })
    }

    fn stronger_than(&mut self, weakest: u8) -> Parsed<NodeId> {
        let mut left = self.nested(Self::factor)?;
        while let Some((strength, operator)) =
            self.input.look_up(binary).filter(|it| it.0 > weakest)
        {
            self.input.advance();
            let right = self.stronger_than(strength)?;
            left = self.object.node(Node::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn factor(&mut self) -> Parsed<NodeId> {
        if self.is_at_symbol() {
            let symbol = self.mentioned_symbol()?;
            self.object.symbols[symbol].is_used = true;
            return Ok(self.object.node(Node::Symbol(symbol)));
        }
        let (token, unexpected) = (self.input.peek(), self.input.at);
        self.input.advance();
        let node = match token.kind {
            TokenKind::Number(value) => Node::Number((value as u32).into()),
            TokenKind::Character(byte) => Node::Number(self.charmap[usize::from(byte)].into()),
            TokenKind::Text(text)
                if self.features.loose_char_term && self.input.names.bytes(text).len() == 1 =>
            {
                Node::Number(self.charmap[usize::from(self.input.names.bytes(text)[0])].into())
            }
            TokenKind::Unnamed(distance) => Node::Symbol(self.unnamed_label(distance, token.span)?),
            TokenKind::Mark([b'*', 0]) => self.here(),
            TokenKind::Mark([b'(', 0]) => {
                let inner = self.expression()?;
                return self.input.expect(b')').map(|()| inner);
            }
            TokenKind::Mark([sign @ (b'+' | b'-' | b'~' | b'<' | b'>' | b'^'), 0]) => {
                return self.unary(sign);
            }
            TokenKind::Name(_) if self.input.word(token) == Some(".bitnot") => {
                return self.unary(b'~');
            }
            TokenKind::Name(_) if self.is_directive(token) => self.function(token)?,
            _ => {
                self.input.at = unexpected;
                return Err(self.input.expected("a value"));
            }
        };
        Ok(self.object.node(node))
    }

    fn unary(&mut self, sign: u8) -> Parsed<NodeId> {
        let of = self.nested(Self::factor)?;
        let byte = |shift| Node::Part { bytes: 1, shift, of };
        Ok(match sign {
            b'+' => of,
            b'-' => {
                let zero = self.object.node(Node::Number(0));
                self.object.node(Node::Binary(Operator::Subtract, zero, of))
            }
            b'~' => self.with_number(Operator::Other(|value, _| Some(!value)), of, 0),
            b'<' => self.object.node(byte(0)),
            b'>' => self.object.node(byte(8)),
            _ => self.object.node(byte(16)),
        })
    }

    fn function(&mut self, name: Token) -> Parsed<Node> {
        let word = Arc::clone(self.input.names.lower(name_of(name)));
        match &*word {
            ".asize" | ".isize" => return Ok(Node::Number(8)),
            ".cpu" => return Ok(Node::Number(if self.has_undocumented { 6 } else { 2 })),
            ".version" => return Ok(Node::Number(VERSION)),
            _ if !self.input.eat(b'(') => {
                return Err(error(format!("`{word}` gives no value here"), name.span));
            }
            _ => {}
        }
        let node = match &*word {
            ".lobyte" => Node::Part { bytes: 1, shift: 0, of: self.expression()? },
            ".hibyte" => Node::Part { bytes: 1, shift: 8, of: self.expression()? },
            ".bankbyte" => Node::Part { bytes: 1, shift: 16, of: self.expression()? },
            ".loword" => Node::Part { bytes: 2, shift: 0, of: self.expression()? },
            ".hiword" => Node::Part { bytes: 2, shift: 16, of: self.expression()? },
            ".bank" => Node::Bank(self.expression()?),
            ".min" | ".max" => {
                let left = self.expression()?;
                self.input.expect(b',')?;
                let operator = match &*word {
                    ".min" => Operator::Other(|a, b| Some(a.min(b))),
                    _ => Operator::Other(|a, b| Some(a.max(b))),
                };
                Node::Binary(operator, left, self.expression()?)
            }
            ".sizeof" => Node::Number(self.size_of()?),
            ".addrsize" => {
                let symbol = self.existing_symbol()?;
                let width = symbol.and_then(|symbol| self.object.symbols[symbol].width);
                Node::Number(width.map_or(0, |width| if width == Width::ZeroPage { 1 } else { 2 }))
            }
            ".strlen" => Node::Number(self.input.bytes()?.len() as i64),
            ".strat" => {
                let text = self.input.bytes()?;
                self.input.expect(b',')?;
                let index = self.bounded("an index", 0..=text.len() as i64 - 1)?;
                Node::Number(self.charmap[usize::from(text[index as usize])].into())
            }
            ".tcount" => Node::Number(self.token_list(b')')?.len() as i64),
            ".blank" => Node::Number(self.token_list(b')')?.is_empty().into()),
            ".match" | ".xmatch" => Node::Number(self.lists_match(&*word == ".xmatch")?.into()),
            other => match self.question(&other[1..])? {
                Some(answer) => Node::Number(answer.into()),
                None => return Err(error(format!("`{word}` gives no value here"), name.span)),
            },
        };
        self.input.expect(b')').map(|()| node)
    }

    /// The tests that are both functions and, after `.if`, directives.
    pub fn question(&mut self, word: &str) -> Parsed<Option<bool>> {
        Ok(Some(match word {
            "def" | "defined" => {
                self.existing_symbol()?.is_some_and(|it| self.object.symbols[it].value.is_some())
            }
            "ref" | "referenced" => {
                self.existing_symbol()?.is_some_and(|it| self.object.symbols[it].is_used)
            }
            "const" => {
                let operand = self.operand()?;
                self.object.study(operand)?.constant().is_some()
            }
            "definedmacro" => {
                let name = self.input.name("a macro's name")?;
                self.macros.contains_key(&name_of(name))
            }
            "ismnem" | "ismnemonic" => {
                let name = self.input.name("a mnemonic")?;
                self.is_mnemonic(name)
            }
            _ => return Ok(None),
        }))
    }
}

//! Adds an object's statements to the unit, as reading its text would have.

use std::fmt::Write;

use romancer_base::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;

use super::object::{Object, Statement};
use super::value::{Name, Part, Piece, Spelling, Symbol, Value};
use crate::expression::{Expr, ExprId, SymbolId};
use crate::reading::{Parsed, Token, TokenKind};
use crate::text::Parser;
use crate::unit::{Item, Operand, Section, Slot};

struct Loader<'a, 'b, 'c> {
    parser: &'a mut Parser<'b, 'c>,
    spelling: Spelling<'a>,
    /// The symbol for each of the object's names that has been used.
    used: Vec<Option<SymbolId>>,
    /// The last label that is a name, and the numbered labels that belong to it.
    owner: Option<Name>,
    locals: FxHashMap<Symbol, SymbolId>,
    /// Where a numbered label's name is put together.
    scratch: String,
    /// Of the current statement.
    span: Span,
}

impl Parser<'_, '_> {
    /// `file` has the object's text.
    pub fn load_object(&mut self, file: FileId, object: &Object) {
        let mut loader = Loader {
            parser: self,
            spelling: Spelling { names: &object.names, cpu: object.cpu },
            used: vec![None; object.names.len()],
            owner: None,
            locals: FxHashMap::default(),
            scratch: String::new(),
            span: Span::new(file, 0..0),
        };
        for entry in &object.entries {
            loader.span = Span::new(file, entry.text.clone());
            if let Err(error) = loader.statement(&entry.statement) {
                loader.parser.report.add(error);
            }
        }
    }
}

impl Loader<'_, '_, '_> {
    fn statement(&mut self, statement: &Statement) -> Parsed<()> {
        let span = self.span;
        match statement {
            Statement::Section { group, in_page } => {
                let name = self.parser.input.names.intern(group);
                let regions = self.parser.groups.get(&name).cloned();
                let unknown = || self.error(format!("no region or group is named `{group}`"));
                let section = Section::new(span, regions.ok_or_else(unknown)?);
                self.parser.start(Section { in_page: *in_page, ..section });
            }
            &Statement::Label(Symbol::Name(name)) => {
                self.owner = Some(name);
                self.locals.clear();
                let token = self.token(name);
                self.parser.label(token)?;
            }
            &Statement::Label(label) => {
                let symbol = self.local(label);
                self.parser.label_with(symbol, span)?;
            }
            Statement::Equate(name, value) => {
                let uses = self.parser.unit.sections[self.parser.section].uses.len();
                let (token, expression) = (self.token(*name), self.expression(*value));
                // Naming a label here does not reach it; using the new name does.
                self.parser.unit.sections[self.parser.section].uses.truncate(uses);
                self.parser.define(token, expression)?;
            }
            Statement::Space(count) => {
                let expression = self.parser.node(Expr::Number(*count as i64));
                self.parser.push(Item::Line { span, is_code: false });
                self.parser.push(Item::Space { count: Operand { expression, span }, fill: None });
            }
            Statement::Bytes(values) => self.data(Slot::Byte, values),
            Statement::Words(values) => self.data(Slot::Word, values),
            Statement::Z80(instruction) => self.code(|put| instruction.encode(put))?,
            Statement::Mos6502(instruction) => self.code(|put| instruction.encode(put))?,
        }
        Ok(())
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(message).at(self.span, "")
    }

    fn data(&mut self, slot: Slot, values: &[Value]) {
        self.parser.push(Item::Line { span: self.span, is_code: false });
        values.iter().for_each(|&value| self.piece(Piece::Value(slot, value)));
    }

    fn code(&mut self, encode: impl FnOnce(&mut dyn FnMut(Piece)) -> Option<()>) -> Parsed<()> {
        self.parser.push(Item::Line { span: self.span, is_code: true });
        let outcome = encode(&mut |piece| self.piece(piece));
        outcome.ok_or_else(|| self.error("the processor has no such instruction".into()))
    }

    fn piece(&mut self, piece: Piece) {
        let mut operand = |value| Operand { expression: self.expression(value), span: self.span };
        let item = match piece {
            Piece::Byte(byte) => return self.parser.push_bytes(&[byte]),
            Piece::Value(Slot::Byte, value) if let Some(byte @ 0..256) = value.as_number() => {
                return self.parser.push_bytes(&[byte as u8]);
            }
            Piece::Value(slot, value) => Item::Value(slot, operand(value)),
            Piece::Choice(form, value) => {
                Item::Choice { form, operand: operand(value), long: false }
            }
        };
        self.parser.push(item);
    }

    fn token(&mut self, name: Name) -> Token {
        let id = self.parser.input.names.intern(&self.spelling.names[name.0 as usize]);
        Token::new(TokenKind::Name(id), self.span)
    }

    /// Most of an object's symbols are these, and nothing outside it names them.
    fn local(&mut self, label: Symbol) -> SymbolId {
        *self.locals.entry(label).or_insert_with(|| {
            self.scratch.clear();
            self.scratch += self.owner.map_or("", |owner| &self.spelling.names[owner.0 as usize]);
            let _ = write!(self.scratch, "{}", self.spelling.of(label));
            self.parser.private_symbol(&self.scratch, self.span)
        })
    }

    fn mention(&mut self, symbol: SymbolId) -> ExprId {
        self.parser.unit.sections[self.parser.section].uses.push(symbol);
        self.parser.node(Expr::Symbol(symbol))
    }

    fn symbol(&mut self, symbol: Symbol) -> ExprId {
        let (array, index, size, field) = match symbol {
            Symbol::Element { array, index, size, field } => (array, index, size, field),
            Symbol::Local(..) => {
                let local = self.local(symbol);
                return self.mention(local);
            }
            Symbol::Name(name) if let Some(known) = self.used[name.0 as usize] => {
                return self.mention(known);
            }
            Symbol::Name(name) => {
                let token = self.token(name);
                let found = self.parser.use_symbol(token);
                self.used[name.0 as usize] = Some(found);
                return self.parser.node(Expr::Symbol(found));
            }
        };
        let (index, size) =
            (self.parser.node(Expr::Number(index.into())), self.symbol(Symbol::Name(size)));
        let distance = self.parser.node(Expr::Binary(i64::checked_mul, index, size));
        [array].into_iter().chain(field).fold(distance, |sum, name| {
            let term = self.symbol(Symbol::Name(name));
            self.parser.node(Expr::Binary(i64::checked_add, sum, term))
        })
    }

    fn expression(&mut self, value: Value) -> ExprId {
        let offset = Expr::Number(value.offset.into());
        let sum = match (value.symbol, value.offset) {
            (None, _) => self.parser.node(offset),
            (Some(symbol), 0) => self.symbol(symbol),
            (Some(symbol), _) => {
                let (symbol, offset) = (self.symbol(symbol), self.parser.node(offset));
                self.parser.node(Expr::Binary(i64::checked_add, symbol, offset))
            }
        };
        let part: fn(i64) -> i64 = match value.part {
            Part::Whole => return sum,
            Part::Low => |sum| sum & 0xFF,
            Part::High => |sum| sum >> 8 & 0xFF,
            Part::Wrapped => |sum| sum & 0xFFFF,
        };
        self.parser.node(Expr::Unary(part, sum))
    }
}

//! Adds an object's statements to the unit, as reading its text would have.

use romancer_base::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;

use super::object::{Object, Statement};
use super::value::{Name, Part, Piece, Spelling, Symbol, Value};
use crate::expression::{Expr, ExprId};
use crate::reading::{NameId, Parsed, Token, TokenKind};
use crate::text::Parser;
use crate::unit::{Item, Operand, Section, Slot};

struct Loader<'a, 'b, 'c> {
    parser: &'a mut Parser<'b, 'c>,
    spelling: Spelling<'a>,
    /// The parser's number for each of the object's names that has been met.
    names: Vec<Option<NameId>>,
    /// And for each numbered label.
    locals: FxHashMap<Symbol, NameId>,
    /// Of the current statement.
    span: Span,
}

impl Parser<'_, '_> {
    /// `file` has the object's text.
    pub fn load_object(&mut self, file: FileId, object: &Object) {
        let spelling = Spelling { names: &object.names, cpu: object.cpu };
        let (names, span) = (vec![None; object.names.len()], Span::new(file, 0..0));
        let mut loader =
            Loader { parser: self, spelling, names, locals: FxHashMap::default(), span };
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
            Statement::Label(label) => {
                let token = self.token(*label);
                self.parser.label(token)?;
            }
            Statement::Equate(name, value) => {
                let uses = self.parser.unit.sections[self.parser.section].uses.len();
                let (token, expression) = (self.name(*name), self.expression(*value));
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

    fn name(&mut self, name: Name) -> Token {
        let text = &self.spelling.names[name.0 as usize];
        let id = *self.names[name.0 as usize]
            .get_or_insert_with(|| self.parser.input.names.intern(text));
        self.word(id)
    }

    fn word(&self, id: NameId) -> Token {
        Token { kind: TokenKind::Name(id), span: self.span, in_first_column: false, expansion: 0 }
    }

    fn token(&mut self, label: Symbol) -> Token {
        if let Symbol::Name(name) = label {
            return self.name(name);
        }
        let intern = || self.parser.input.names.intern(&self.spelling.of(label).to_string());
        let id = *self.locals.entry(label).or_insert_with(intern);
        self.word(id)
    }

    fn symbol(&mut self, symbol: Symbol) -> ExprId {
        let Symbol::Element { array, index, size, field } = symbol else {
            let token = self.token(symbol);
            let used = self.parser.use_symbol(token);
            return self.parser.node(Expr::Symbol(used));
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

//! Labels and constants: which symbol a name means, defining it and using it.

use std::sync::Arc;

use romancer_base::Span;
use rustc_hash::FxHashMap;

use super::{Parser, Syntax};
use crate::expression::{Expr, ExprId, Fault, SymbolId};
use crate::reading::{NameId, Parsed, Token, TokenKind, error, limits, name_of};
use crate::unit::{Item, Meaning, Symbol, Unit};

/// The owning label (for a local one), the macro expansion or `local`, and the name.
type Key = (Option<NameId>, u32, NameId);

#[derive(Clone, Default)]
pub struct Symbols {
    ids: FxHashMap<Key, SymbolId>,
    owner: Option<NameId>,
    /// Empty until the guests are read.
    prefix: String,
    unnamed_labels: usize,
    /// By symbol, as far as the last that is.
    used: Vec<bool>,
    /// The names that `local` has declared, with the number that sets each apart.
    locals: FxHashMap<NameId, u32>,
    scopes: Vec<Scope>,
    /// Of the names that had to be put together.
    size: usize,
}

#[derive(Clone)]
struct Scope {
    span: Span,
    is_procedure: bool,
    /// Its local names, and what each was before.
    hidden: FxHashMap<NameId, Option<u32>>,
}

impl Symbols {
    pub fn start_guest(&mut self, prefix: &str) {
        (self.prefix, self.owner) = (prefix.into(), None);
    }

    pub fn is_guest(&self) -> bool {
        !self.prefix.is_empty()
    }

    pub fn has_owner(&self) -> bool {
        self.owner.is_some()
    }

    pub fn is_used(&self, symbol: SymbolId) -> bool {
        self.used.get(symbol) == Some(&true)
    }

    /// Gives the depth to close to.
    pub fn open_scope(&mut self, span: Span, is_procedure: bool) -> usize {
        self.scopes.push(Scope { span, is_procedure, hidden: FxHashMap::default() });
        self.scopes.len() - 1
    }

    pub fn close_to(&mut self, depth: usize) {
        for (name, before) in self.scopes.drain(depth..).rev().flat_map(|scope| scope.hidden) {
            match before {
                Some(before) => self.locals.insert(name, before),
                None => self.locals.remove(&name),
            };
        }
    }

    pub fn close_procedure(&mut self, span: Span) -> Parsed<()> {
        self.scopes
            .last()
            .filter(|it| it.is_procedure)
            .ok_or_else(|| error("`endp` closes nothing", span))?;
        self.close_to(self.scopes.len() - 1);
        Ok(())
    }

    pub fn check_closed(&self) -> Parsed<()> {
        self.scopes.last().map_or(Ok(()), |open| Err(error("this `proc` has no `endp`", open.span)))
    }
}

impl Parser<'_, '_> {
    /// Whether the name belongs to the last full label.
    pub(super) fn is_local(&self, token: Token) -> bool {
        self.syntax != Syntax::Pasmo
            && self.input.word(token).is_some_and(|it| it.starts_with(['.', '@']))
    }

    pub(super) fn make_local(&mut self, name: Token) -> Parsed<()> {
        let Symbols { scopes, locals, .. } = &mut self.symbols;
        let scope =
            scopes.last_mut().ok_or_else(|| error("this is in no `proc` or macro", name.span))?;
        self.expansions += 1;
        scope
            .hidden
            .entry(name_of(name))
            .or_insert_with(|| locals.insert(name_of(name), self.expansions));
        Ok(())
    }

    pub fn label(&mut self, name: Token) -> Parsed<SymbolId> {
        let key = self.key(name);
        if !self.is_local(name) && key.1 == 0 {
            self.symbols.owner = Some(self.qualified(name));
        }
        let symbol = self.symbol(key, name.span);
        self.label_with(symbol, name.span).map(|()| symbol)
    }

    pub fn label_with(&mut self, symbol: SymbolId, span: Span) -> Parsed<()> {
        self.claim(symbol, span).map(|()| self.place_label(symbol))
    }

    /// One that no text can name, so that the caller has to keep its number.
    pub fn private_symbol(&mut self, name: &str, span: Span) -> SymbolId {
        new_symbol(&mut self.unit, name.into(), span)
    }

    fn place_label(&mut self, symbol: SymbolId) {
        self.unit.symbols[symbol].meaning = Meaning::Label { section: self.section, address: None };
        self.push(Item::Label(symbol));
    }

    pub(super) fn equate(&mut self, name: Token, is_variable: bool) -> Parsed<()> {
        let (uses, expressions) =
            (self.unit.sections[self.section].uses.len(), self.unit.expressions.len());
        let expression = self.operand()?.expression;
        // Naming a label here does not reach it; using the new name does.
        self.unit.sections[self.section].uses.truncate(uses);
        let key = self.key(name);
        if self.syntax == Syntax::Pasmo
            && self.value_now(expression) == Err(Fault::NotYet)
            && !is_variable
        {
            self.end_first_pass_value(key, expression, name.span)?;
        }
        if is_variable {
            self.symbols.ids.remove(&key);
        }
        self.define(name, expression)?;
        if self.unit.evaluate(expression).is_ok() {
            self.unit.expressions.truncate(expressions);
        }
        Ok(())
    }

    /// Where a constant is used above its `equ`, pasmo has only the value from its first pass.
    fn end_first_pass_value(&mut self, key: Key, expression: ExprId, span: Span) -> Parsed<()> {
        if self.symbols.ids.contains_key(&key) {
            let value = self.unit.evaluate_with_zeros(expression).unwrap_or(0);
            let symbol = self.fresh_symbol(key, span)?;
            self.unit.symbols[symbol].meaning = Meaning::Constant(value);
            self.symbols.ids.remove(&key);
            let message = format!(
                "pasmo takes this as {value} where it is used above, as it needs a later symbol"
            );
            self.report.warn(message, span);
        }
        Ok(())
    }

    pub(super) fn set_variable(&mut self, name: Token, value: i64) -> Parsed<()> {
        let (key, expression) = (self.key(name), self.node(Expr::Number(value)));
        self.symbols.ids.remove(&key);
        self.define(name, expression)
    }

    pub fn define(&mut self, name: Token, expression: ExprId) -> Parsed<()> {
        let key = self.key(name);
        let symbol = self.fresh_symbol(key, name.span)?;
        let value = self.unit.evaluate(expression);
        self.unit.symbols[symbol].meaning =
            value.map_or(Meaning::Formula(expression), Meaning::Constant);
        Ok(())
    }

    fn fresh_symbol(&mut self, key: Key, span: Span) -> Parsed<SymbolId> {
        let id = self.symbol(key, span);
        self.claim(id, span).map(|()| id)
    }

    /// For a symbol that is about to be defined there.
    fn claim(&mut self, id: SymbolId, span: Span) -> Parsed<()> {
        let symbol = &mut self.unit.symbols[id];
        if symbol.meaning != Meaning::Undefined {
            let fault = error(format!("`{}` is defined twice", symbol.name), span);
            return Err(fault.at(symbol.span, "first defined here"));
        }
        symbol.span = span;
        Ok(())
    }

    fn qualified(&mut self, token: Token) -> NameId {
        if !self.symbols.is_guest() || self.is_local(token) {
            return name_of(token);
        }
        let name = format!("{}{}", self.symbols.prefix, self.input.names.text(name_of(token)));
        self.input.names.intern(&name)
    }

    fn key(&mut self, token: Token) -> Key {
        let name = self.qualified(token);
        let declared = || self.symbols.locals.get(&name_of(token)).copied();
        let expansion = Some(token.expansion).filter(|&it| it != 0).or_else(declared).unwrap_or(0);
        let names = &mut self.input.names;
        if let (Some(dot @ 1..), 0) = (names.text(name).find('.'), expansion) {
            let text = Arc::clone(names.text(name));
            return (Some(names.intern(&text[..dot])), 0, names.intern(&text[dot..]));
        }
        (self.symbols.owner.filter(|_| expansion == 0 && self.is_local(token)), expansion, name)
    }

    fn symbol(&mut self, key: Key, span: Span) -> SymbolId {
        *self.symbols.ids.entry(key).or_insert_with(|| {
            let own = self.input.names.text(key.2);
            let name = match key {
                _ if self.report.is_abandoned => Arc::clone(own),
                (Some(owner), ..) => [&**self.input.names.text(owner), own].concat().into(),
                (None, 0, _) => Arc::clone(own),
                (None, expansion, _) => format!("{own}.{expansion}").into(),
            };
            self.symbols.size += name.len();
            if !self.report.is_abandoned
                && let Err(fault) = self.report.within(limits::TEXT, self.symbols.size, span)
            {
                self.report.add(fault);
            }
            new_symbol(&mut self.unit, name, span)
        })
    }

    pub fn use_symbol(&mut self, token: Token) -> SymbolId {
        let key = self.key(token);
        let symbol = self.symbol(key, token.span);
        self.unit.sections[self.section].uses.push(symbol);
        let used = &mut self.symbols.used;
        used.resize(used.len().max(symbol + 1), false);
        used[symbol] = true;
        symbol
    }

    pub(super) fn is_defined(&mut self, token: Token) -> bool {
        let key = self.key(token);
        let symbol = self.symbols.ids.get(&key);
        symbol.is_some_and(|&symbol| self.unit.symbols[symbol].meaning != Meaning::Undefined)
    }

    /// The address of the current statement, whose items have not been pushed yet.
    pub(super) fn here(&mut self) -> SymbolId {
        let symbol = new_symbol(&mut self.unit, "".into(), self.input.peek().span);
        self.place_label(symbol);
        symbol
    }

    pub(super) fn place_unnamed_label(&mut self) {
        let label = self.unnamed_label(true, 1, self.input.previous().span);
        self.symbols.unnamed_labels += 1;
        self.place_label(label);
    }

    /// The label that `:+`, `:--` and so on mean.
    pub(super) fn unnamed_label(&mut self, forward: bool, distance: usize, span: Span) -> SymbolId {
        let number = match forward {
            true => self.symbols.unnamed_labels + distance,
            false => (self.symbols.unnamed_labels + 1).saturating_sub(distance),
        };
        let name = self.input.names.intern(&format!(":{number}"));
        self.use_symbol(Token::new(TokenKind::Name(name), span))
    }

    pub(super) fn report_undefined(&mut self) {
        let is_missing = |symbol: &&Symbol| symbol.meaning == Meaning::Undefined;
        let (missing, known): (Vec<_>, Vec<_>) = self.unit.symbols.iter().partition(is_missing);
        let known = Vec::from_iter(known.iter().map(|symbol| &*symbol.name));
        missing.iter().for_each(|symbol| self.report.undefined(&symbol.name, symbol.span, &known));
    }
}

fn new_symbol(unit: &mut Unit, name: Arc<str>, span: Span) -> SymbolId {
    let meaning = Meaning::Undefined;
    unit.symbols.push(Symbol { name, span, meaning });
    unit.symbols.len() - 1
}

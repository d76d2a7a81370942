//! The symbols that a scope does not define itself: outer ones, and those of other modules.

use std::sync::Arc;

use crate::ca65::object::SymbolId;
use crate::ca65::reader::Reader;
use crate::ca65::value::{Node, Width};
use crate::reading::{Parsed, error};

impl Reader<'_, '_> {
    /// `.import`, `.export` or `.global`, each with or without `zp`.
    pub fn share(&mut self, word: &str) -> Parsed<()> {
        loop {
            let name = self.plain_name("a symbol")?;
            let id = self.symbol_in(None, name);
            let width = self.width()?.or(word.ends_with("zp").then_some(Width::ZeroPage));
            let symbol = &mut self.object.symbols[id];
            if word.starts_with(".export") {
                symbol.is_export = true;
            } else if symbol.value.is_none() {
                symbol.width = width.or(symbol.width).or(Some(Width::Absolute));
            } else if word.contains("import") {
                return Err(error("this is defined here, and so cannot be imported", name.span));
            }
            symbol.is_global |= word.starts_with(".global");
            symbol.is_import |= word.contains("import");
            if symbol.is_export && (self.input.eat(b'=') || self.input.eat_pair(b":=")) {
                let value = self.operand()?;
                self.define_symbol(id, value, name.span)?;
            }
            if !self.input.eat(b',') {
                return Ok(());
            }
        }
    }

    /// An address size after a colon.
    pub fn width(&mut self) -> Parsed<Option<Width>> {
        if !self.input.eat(b':') {
            return Ok(None);
        }
        let width = match self.input.word(self.input.peek()) {
            Some("zeropage" | "zp" | "direct") => Width::ZeroPage,
            Some("absolute" | "abs" | "near") => Width::Absolute,
            _ => return Err(self.input.expected("`zeropage` or `absolute`")),
        };
        self.input.advance();
        Ok(Some(width))
    }

    /// At the end of a source, a name that its own scope never defined means an outer one.
    pub fn resolve_symbols(&mut self) -> Parsed<()> {
        let (scopes, object) = (&self.scopes, &mut *self.object);
        if scopes.is_nested() {
            let scope = &scopes.all[scopes.current()];
            return Err(error(format!("this has no `{}`", scope.closer), scope.span));
        }
        let mut all = Vec::from_iter(scopes.symbols.iter().map(|(&place, &id)| (id, place)));
        all.sort_unstable();
        let mut missing = Vec::from_iter(scopes.cheap.values().copied());
        for &(id, (scope, key)) in &all {
            let outer = scopes.outwards(scopes.all[scope].parent, |scope| {
                let id = *scopes.symbols.get(&(scope, key))?;
                let it = &object.symbols[id];
                (it.value.is_some() || it.is_import || it.is_global).then_some(id)
            });
            let (name, symbol) = (self.input.names.text(key.0), &object.symbols[id]);
            let (span, is_defined) = (symbol.span, symbol.value.is_some());
            let is_import = !is_defined && (symbol.is_import || symbol.is_global);
            if symbol.is_export || (symbol.is_global && is_defined) {
                object.export(name, Node::Symbol(id), span)?;
            }
            match outer.filter(|_| !object.symbols[id].is_fixed) {
                _ if is_defined || is_import => object.symbols[id].is_import = is_import,
                Some(outer) => {
                    object.symbols[outer].is_used = true;
                    object.symbols[id].value = Some(object.node(Node::Symbol(outer)));
                    object.symbols[id].name = "".into();
                }
                None if scopes.imports_all => object.symbols[id].is_import = true,
                None => missing.push(id),
            }
        }
        for &(id, (_, key)) in &all {
            if object.symbols[id].is_import && object.symbols[id].is_used {
                object.imports.push((id, Arc::clone(self.input.names.text(key.0))));
            }
        }
        let is_missing = |id: &SymbolId| object.symbols[*id].value.is_none();
        let defined = all.iter().filter(|(id, _)| !is_missing(id));
        let known = Vec::from_iter(defined.map(|(_, (_, key))| &**self.input.names.text(key.0)));
        missing.sort_unstable();
        let missing = missing.into_iter().filter(is_missing).map(|id| &object.symbols[id]);
        for symbol in missing.filter(|symbol| symbol.is_used || symbol.is_export) {
            let start = symbol.name.rfind(['@', '?']).or(symbol.name.rfind('.').map(|at| at + 1));
            self.report.undefined(&symbol.name[start.unwrap_or(0)..], symbol.span, &known);
        }
        match scopes.unnamed.values().copied().filter(is_missing).min() {
            Some(id) => {
                Err(error("there are too few `:` labels below this", object.symbols[id].span))
            }
            None => Ok(()),
        }
    }
}

//! What the sources make, before anything has an address.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use romancer_base::Span;
use rustc_hash::FxHashMap;

use super::value::{Node, NodeId, Width};
use crate::reading::{Parsed, error};

pub type SymbolId = usize;
pub type SectionId = usize;

#[derive(Default)]
pub struct Object {
    pub nodes: Vec<Node>,
    pub symbols: Vec<Symbol>,
    pub sections: Vec<Section>,
    pub fixups: Vec<Fixup>,
    pub assertions: Vec<Assertion>,
    /// What sources and the configuration export to each other.
    pub shared: FxHashMap<Arc<str>, SymbolId>,
    /// The symbols that are used and have to come from `shared`.
    pub imports: Vec<(SymbolId, Arc<str>)>,
    /// Of all sections together.
    pub size: usize,
    /// Of the lines that make bytes or change the section.
    pub line_count: usize,
    pub steps: Cell<usize>,
}

pub struct Symbol {
    /// With its scopes, or empty if it has no name.
    pub name: Arc<str>,
    /// Its definition, or its first mention if there is none.
    pub span: Span,
    pub value: Option<NodeId>,
    pub width: Option<Width>,
    /// Until there is a value: the symbol of that name in a scope around this one.
    pub outer: Option<SymbolId>,
    /// What `.sizeof` gives.
    pub size: Option<i64>,
    /// For a label, its section.
    pub section: Option<SectionId>,
    pub is_variable: bool,
    pub is_used: bool,
    pub is_import: bool,
    pub is_export: bool,
    /// It is an export if it is defined, and otherwise an import.
    pub is_global: bool,
    /// It was named with its scope after that had ended, so no outer symbol can stand for it.
    pub is_fixed: bool,
}

/// One source's part of a segment.
pub struct Section {
    pub segment: Arc<str>,
    pub span: Span,
    pub width: Width,
    pub align: i64,
    pub bytes: Vec<u8>,
    /// The bytes that the configuration gives a value to.
    pub gaps: Vec<Range<usize>>,
    pub lines: Vec<Line>,
    pub address: Option<i64>,
    pub bank: Option<i64>,
}

pub struct Line {
    pub offset: usize,
    pub span: Span,
    pub is_code: bool,
    /// Its address, if an `.org` gave it one.
    pub origin: Option<i64>,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub node: NodeId,
    pub span: Span,
}

/// How a value becomes bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// This many bytes, the lowest first.
    Unsigned(usize),
    HighByteFirst,
    Branch,
}

impl Field {
    pub fn size(self) -> usize {
        match self {
            Self::Unsigned(size) => size,
            Self::HighByteFirst => 2,
            Self::Branch => 1,
        }
    }

    pub fn write(self, value: i64, place: &mut [u8], span: Span) -> Parsed<()> {
        let (size, most) = (self.size(), (1 << (8 * self.size())) - 1);
        if self == Self::Branch && i8::try_from(value).is_err() {
            return Err(error(format!("a branch goes -128 to 127 bytes, not {value}"), span));
        } else if self != Self::Branch && !(0..=most).contains(&value) {
            let fault = error(format!("this has to be 0 to {most}, not {value}"), span);
            let help = "`<` takes a value's low byte, and `.feature force_range` cuts every value";
            return Err(fault.help(help));
        }
        place[..size].copy_from_slice(&value.to_le_bytes()[..size]);
        if self == Self::HighByteFirst {
            place.swap(0, 1);
        }
        Ok(())
    }
}

/// A value that has to wait for the linker.
pub struct Fixup {
    pub section: SectionId,
    pub offset: usize,
    pub field: Field,
    pub operand: Operand,
}

pub struct Assertion {
    pub test: Operand,
    pub is_error: bool,
    pub message: Arc<str>,
}

impl Object {
    pub fn new_symbol(&mut self, name: Arc<str>, span: Span) -> SymbolId {
        self.symbols.push(Symbol {
            name,
            span,
            value: None,
            width: None,
            outer: None,
            size: None,
            section: None,
            is_variable: false,
            is_used: false,
            is_import: false,
            is_export: false,
            is_global: false,
            is_fixed: false,
        });
        self.symbols.len() - 1
    }

    pub fn shared_symbol(&mut self, name: &str, span: Span) -> SymbolId {
        self.shared.get(name).copied().unwrap_or_else(|| {
            let symbol = self.new_symbol("".into(), span);
            self.shared.insert(name.into(), symbol);
            symbol
        })
    }

    pub fn export(&mut self, name: &str, value: Node, span: Span) -> Parsed<()> {
        let (value, symbol) = (self.node(value), self.shared_symbol(name, span));
        let symbol = &mut self.symbols[symbol];
        if symbol.value.replace(value).is_some() {
            let fault = error(format!("`{name}` is exported twice"), span);
            return Err(fault.at(symbol.span, "first exported here"));
        }
        symbol.span = span;
        Ok(())
    }

    pub fn pieces(&self) -> usize {
        // A symbol takes the memory of about two of the others.
        let rest = self.fixups.len() + self.assertions.len() + self.line_count;
        self.nodes.len() + 2 * self.symbols.len() + rest
    }
}

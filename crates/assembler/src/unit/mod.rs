//! A parsed program: sections of items whose sizes and values may still depend on addresses.

mod evaluate;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use romancer_base::Span;

use crate::expression::{Expr, ExprId, SymbolId};
use crate::program::{self, Placed, Program};

#[derive(Clone, Default)]
pub struct Unit {
    /// The first holds whatever is outside any `section`, and is placed by `org`.
    pub sections: Vec<Section>,
    pub regions: Vec<Region>,
    pub symbols: Vec<Symbol>,
    pub expressions: Vec<Expr>,
    /// What [`Item::Bytes`] points into.
    pub bytes: Vec<u8>,
    /// A later `org` may go back over earlier bytes, with only a warning.
    pub may_overlap: bool,
    /// As the option of that name.
    pub may_pack_tightly: bool,
    /// The work that evaluation has taken so far.
    pub steps: Cell<usize>,
}

#[derive(Clone)]
pub struct Region {
    pub name: Arc<str>,
    pub addresses: Range<i64>,
    pub bank: i64,
    /// It holds variables only: nothing is loaded there.
    pub reserve: bool,
}

#[derive(Clone)]
pub struct Section {
    pub span: Span,
    pub items: Vec<Item>,
    /// Where it may go, best first.
    pub regions: Vec<usize>,
    pub align: i64,
    pub at: Option<i64>,
    pub keep: bool,
    /// All its addresses must have one high byte.
    pub in_page: bool,
    /// The symbols that it mentions, which it keeps alive.
    pub uses: Vec<SymbolId>,
    pub reached: bool,
    pub size: i64,
    /// The region and address that the layout chose.
    pub place: Option<(usize, i64)>,
}

impl Section {
    pub fn new(span: Span, regions: Vec<usize>) -> Self {
        Self {
            span,
            items: Vec::new(),
            regions,
            align: 1,
            at: None,
            keep: false,
            in_page: false,
            uses: Vec::new(),
            reached: false,
            size: 0,
            place: None,
        }
    }

    /// Those of its regions that could hold it.
    pub fn usable(&self, regions: &[Region]) -> impl Iterator<Item = usize> {
        let is_reserve = self.is_reserve();
        self.regions.iter().copied().filter(move |&at| is_reserve || !regions[at].reserve)
    }

    /// Whether it only reserves space, so that an image need not hold it.
    pub fn is_reserve(&self) -> bool {
        self.items.iter().all(|item| {
            matches!(
                item,
                Item::Label(_)
                    | Item::Assert { .. }
                    | Item::Line { .. }
                    | Item::Space { fill: None, .. }
            )
        })
    }
}

#[derive(Clone)]
pub struct Symbol {
    /// Empty for one that the assembler made.
    pub name: Arc<str>,
    /// Its definition, or its first use if there is none.
    pub span: Span,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Undefined,
    Label { section: usize, address: Option<i64> },
    Constant(i64),
    Formula(ExprId),
}

#[derive(Clone)]
pub enum Item {
    Label(SymbolId),
    Bytes(Range<usize>),
    Value(Slot, Operand),
    /// An instruction that grows if its operand is out of the short form's range.
    Choice {
        form: Form,
        operand: Operand,
        long: bool,
    },
    Space {
        count: Operand,
        /// Few have one, and it would make every item larger.
        fill: Option<Box<Operand>>,
    },
    Align(i64),
    Org(Operand),
    Assert {
        test: Operand,
        message: Arc<str>,
    },
    /// The start of a source line that makes bytes, for the listing.
    Line {
        span: Span,
        is_code: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub expression: ExprId,
    pub span: Span,
}

/// How a value becomes bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Byte,
    ZeroPage,
    Word,
    Displacement,
    Relative,
    /// A bit number, merged into this opcode.
    Bit(u8),
    Restart,
    InterruptMode,
}

impl Slot {
    pub fn size(self) -> i64 {
        if self == Self::Word { 2 } else { 1 }
    }
}

#[derive(Clone, Copy)]
pub enum Form {
    /// A 6502 instruction's zero-page and absolute opcodes.
    Address { short: u8, long: u8 },
    /// A Z80 `jr` and its `jp`.
    Jump { short: u8, long: u8 },
    /// A 6502 branch, or the opposite branch over a `jmp`.
    Branch(u8),
}

impl Form {
    pub fn size(self, long: bool) -> i64 {
        match self {
            _ if !long => 2,
            Self::Branch(_) => 5,
            Self::Address { .. } | Self::Jump { .. } => 3,
        }
    }

    pub fn short_reaches(self, value: i64, address: i64) -> bool {
        match self {
            Self::Address { .. } => (0..256).contains(&value),
            _ => i8::try_from(value.wrapping_sub(address + 2)).is_ok(),
        }
    }
}

impl Unit {
    pub fn placed(&self, section: &Section, (region, address): (usize, i64)) -> Placed {
        Placed {
            name: self.section_name(section),
            span: section.span,
            region,
            address: address as u16,
            size: section.size as usize,
            is_reserve: section.is_reserve(),
        }
    }

    /// A program with its regions and sections, and no bytes as yet.
    pub fn plan(&self) -> Program {
        let regions = self.regions.iter().map(|region| program::Region {
            name: region.name.to_string(),
            size: (region.addresses.end - region.addresses.start) as usize,
        });
        let sections = self.sections.iter().filter_map(|it| Some(self.placed(it, it.place?)));
        Program { regions: regions.collect(), sections: sections.collect(), ..Program::default() }
    }

    /// A section's first label.
    fn section_name(&self, section: &Section) -> String {
        let names = section.items.iter().filter_map(|item| match item {
            Item::Label(symbol) => Some(&*self.symbols[*symbol].name),
            _ => None,
        });
        let name = names.into_iter().find(|name| !name.is_empty());
        name.unwrap_or("(unnamed)").to_owned()
    }
}

//! The assembler's result.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::diagnostic::{Sources, Span};

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Everything that has to be loaded. No two overlap in a bank.
    pub chunks: Vec<Chunk>,
    pub regions: Vec<Region>,
    pub sections: Vec<Placed>,
    /// A local label is named `owner.label`.
    pub symbols: BTreeMap<String, Symbol>,
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Chunk {
    pub bank: u8,
    pub address: u16,
    pub bytes: Vec<u8>,
}

impl Chunk {
    pub fn end(&self) -> usize {
        usize::from(self.address) + self.bytes.len()
    }
}

#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub size: usize,
}

/// A section that was reached, named for its first label.
#[derive(Clone, Debug)]
pub struct Placed {
    pub name: String,
    pub region: usize,
    pub address: u16,
    pub size: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub value: i64,
    pub bank: u8,
    pub is_label: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub chunk: usize,
    pub offset: usize,
    pub span: Span,
}

impl Program {
    pub fn address(&self, name: &str) -> Option<u16> {
        self.symbols.get(name).map(|symbol| symbol.value as u16)
    }

    /// The lowest address loaded, and the bytes from there to the highest with 0 in any gaps.
    /// Each further bank follows in the same way.
    pub fn flat(&self) -> (u16, Vec<u8>) {
        let mut chunks: Vec<_> =
            self.chunks.iter().filter(|chunk| !chunk.bytes.is_empty()).collect();
        chunks.sort_by_key(|chunk| (chunk.bank, chunk.address));
        let mut image = Vec::new();
        for bank in chunks.chunk_by(|a, b| a.bank == b.bank) {
            let start = image.len();
            for chunk in bank {
                image.resize(start + usize::from(chunk.address - bank[0].address), 0);
                image.extend(&chunk.bytes);
            }
        }
        (chunks.first().map_or(0, |chunk| chunk.address), image)
    }

    /// The bytes used, and the bytes that there are, in the regions of these names.
    pub fn usage(&self, names: &[&str]) -> (usize, usize) {
        let counts = |region: &Region| names.contains(&region.name.as_str());
        let sections = self.sections.iter().filter(|section| counts(&self.regions[section.region]));
        let regions = self.regions.iter().filter(|region| counts(region));
        (sections.map(|section| section.size).sum(), regions.map(|region| region.size).sum())
    }

    /// Each line that made bytes, after its address and the first of those bytes.
    pub fn listing(&self, sources: &Sources) -> String {
        let mut listing = String::new();
        for (index, line) in self.lines.iter().enumerate() {
            let chunk = &self.chunks[line.chunk];
            let next = self.lines.get(index + 1).filter(|next| next.chunk == line.chunk);
            let bytes =
                &chunk.bytes[line.offset..next.map_or(chunk.bytes.len(), |next| next.offset)];
            let hex: String = bytes.iter().take(5).map(|byte| format!("{byte:02X} ")).collect();
            let text = sources.text(line.span.file);
            let start = text[..line.span.start].rfind('\n').map_or(0, |newline| newline + 1);
            let source = text[start..].lines().next().unwrap_or_default();
            let address = usize::from(chunk.address) + line.offset;
            let _ = writeln!(listing, "{address:04X}  {hex:15} {source}");
        }
        listing
    }
}

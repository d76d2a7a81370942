//! Segments, and putting bytes in them.

use std::sync::Arc;

use romancer_base::Span;
use rustc_hash::FxHashMap;

use super::object::{Field, Fixup, Line, Object, Operand, Section, SectionId};
use super::reader::Reader;
use super::value::{Node, Width};
use crate::reading::{Parsed, TokenKind, error, limits};

/// These exist even when nothing is put in them, so the linker aligns them and defines their symbols.
const STANDARD: [&str; 5] = ["CODE", "RODATA", "BSS", "DATA", "ZEROPAGE"];
const MOST: i64 = limits::OUTPUT.most as i64;

#[derive(Default)]
pub struct Segments {
    sections: FxHashMap<Arc<str>, SectionId>,
    current: SectionId,
    /// Each change of section, and how long the new one was then.
    changes: Vec<(SectionId, usize)>,
    pub pushed: Vec<SectionId>,
    /// The next address, after an `.org`. It carries on across segments, unless each has its own.
    origins: FxHashMap<Option<SectionId>, i64>,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    position: (SectionId, usize),
    changes: usize,
}

impl Segments {
    pub fn new(object: &mut Object, span: Span) -> Self {
        let mut segments = Self { current: object.sections.len(), ..Self::default() };
        for name in STANDARD {
            let width = if name == "ZEROPAGE" { Width::ZeroPage } else { Width::Absolute };
            segments.section(name, width, span, object);
        }
        segments
    }

    fn section(&mut self, name: &str, width: Width, span: Span, object: &mut Object) -> SectionId {
        *self.sections.entry(name.into()).or_insert_with(|| {
            object.sections.push(Section {
                segment: name.into(),
                span,
                width,
                align: 1,
                bytes: Vec::new(),
                gaps: Vec::new(),
                lines: Vec::new(),
                address: None,
                bank: None,
            });
            object.sections.len() - 1
        })
    }
}

impl Reader<'_, '_> {
    pub fn position(&self) -> (SectionId, usize) {
        (self.segments.current, self.object.sections[self.segments.current].bytes.len())
    }

    fn origin_key(&self) -> Option<SectionId> {
        self.features.org_per_seg.then_some(self.segments.current)
    }

    pub fn origin(&self) -> Option<i64> {
        self.segments.origins.get(&self.origin_key()).copied()
    }

    pub fn org(&mut self) -> Parsed<()> {
        let address = self.bounded("an address", 0..=0xFF_FFFF)?;
        self.segments.origins.insert(self.origin_key(), address);
        Ok(())
    }

    pub fn reloc(&mut self) {
        self.segments.origins.remove(&self.origin_key());
    }

    pub fn segment(&mut self, name: &str, span: Span) -> Parsed<()> {
        let width = self.width()?;
        let id = self.segments.section(name, width.unwrap_or(Width::Absolute), span, self.object);
        self.change_section(id);
        self.report.within(limits::SECTIONS, self.object.sections.len(), span)?;
        match width.is_some_and(|width| width != self.object.sections[id].width) {
            true => Err(error("this segment already has another address size", span)),
            false => Ok(()),
        }
    }

    pub fn pop_segment(&mut self, span: Span) -> Parsed<()> {
        let popped = self.segments.pushed.pop();
        self.change_section(popped.ok_or_else(|| error("this has no `.pushseg`", span))?);
        Ok(())
    }

    fn change_section(&mut self, id: SectionId) {
        self.segments.current = id;
        self.segments.changes.push(self.position());
        self.object.line_count += 1;
    }

    pub fn mark(&self) -> Mark {
        Mark { position: self.position(), changes: self.segments.changes.len() }
    }

    /// What has been added to the mark's section or, if nothing has, to the first that has grown.
    pub fn size_since(&self, mark: Mark) -> usize {
        let added =
            |(id, length): (SectionId, usize)| self.object.sections[id].bytes.len() - length;
        let others = self.segments.changes[mark.changes..].iter().copied();
        match added(mark.position) {
            0 => others.filter(|&other| added(other) > 0).min().map_or(0, added),
            size => size,
        }
    }

    pub fn start_line(&mut self, span: Span, is_code: bool) {
        let ((section, offset), origin) = (self.position(), self.origin());
        self.object.line_count += 1;
        self.object.sections[section].lines.push(Line { offset, span, is_code, origin });
    }

    /// Adds zeros, and gives them to be filled in.
    pub fn grow(&mut self, count: usize, span: Span) -> Parsed<&mut [u8]> {
        self.object.size += count;
        self.report.within(limits::OUTPUT, self.object.size, span)?;
        if let Some(origin) = self.segments.origins.get_mut(&self.origin_key()) {
            *origin += count as i64;
        }
        let (section, start) = self.position();
        let bytes = &mut self.object.sections[section].bytes;
        bytes.resize(start + count, 0);
        Ok(&mut bytes[start..])
    }

    pub fn emit(&mut self, field: Field, mut operand: Operand) -> Parsed<()> {
        if self.features.force_range && field != Field::Branch {
            let part = Node::Part { bytes: field.size() as u8, shift: 0, of: operand.node };
            operand.node = self.object.node(part);
        }
        let ((section, offset), node) = (self.position(), self.object.nodes[operand.node]);
        let place = self.grow(field.size(), operand.span)?;
        match node {
            Node::Number(value) => return field.write(value, place, operand.span),
            _ => self.object.fixups.push(Fixup { section, offset, field, operand }),
        }
        self.report.within(limits::PIECES, self.object.pieces(), operand.span)
    }

    fn emit_string(&mut self) -> Parsed<()> {
        let (span, mut bytes) = (self.input.peek().span, self.input.bytes()?);
        bytes.iter_mut().for_each(|byte| *byte = self.charmap[usize::from(*byte)]);
        self.grow(bytes.len(), span).map(|place| place.copy_from_slice(&bytes))
    }

    /// A list of values. With a shift, only one byte of each is taken, from that bit up.
    fn values(&mut self, field: Field, shift: Option<u8>) -> Parsed<()> {
        loop {
            let is_text = matches!(self.input.peek().kind, TokenKind::Text(_));
            if is_text && field == Field::Unsigned(1) && shift.is_none() {
                self.emit_string()?;
            } else {
                let (nodes, fixups) = (self.object.nodes.len(), self.object.fixups.len());
                let mut operand = self.operand()?;
                if let Some(shift) = shift {
                    operand.node =
                        self.object.node(Node::Part { bytes: 1, shift, of: operand.node });
                }
                self.emit(field, operand)?;
                if self.object.fixups.len() == fixups {
                    self.object.nodes.truncate(nodes);
                }
            }
            if !self.input.eat(b',') {
                return Ok(());
            }
        }
    }

    /// Space that the configuration fills, unless a value follows.
    fn reserve(&mut self, count: i64, span: Span) -> Parsed<()> {
        let fill = self.input.eat(b',').then(|| self.bounded("a byte", 0..=255)).transpose()?;
        let (section, start) = self.position();
        self.grow(count as usize, span)?.fill(fill.unwrap_or(0) as u8);
        if fill.is_none() {
            self.object.sections[section].gaps.push(start..start + count as usize);
        }
        Ok(())
    }

    /// It is the offset in the segment that is aligned, even after an `.org`.
    fn align(&mut self, span: Span) -> Parsed<()> {
        let (align, (id, offset)) = (self.bounded("an alignment", 1..=0x10000)?, self.position());
        let section = &mut self.object.sections[id];
        let (mut divisor, mut rest) = (section.align, align);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let both = Some(section.align / divisor * align).filter(|&both| both <= 0x10000);
        section.align = both.ok_or_else(|| error("this segment's alignments pass 65536", span))?;
        self.reserve((-(offset as i64)).rem_euclid(align), span)
    }

    fn include_bytes(&mut self) -> Parsed<()> {
        let (span, path) = (self.input.peek().span, self.input.string()?);
        let file = self.files.find(&path, span, self.report)?.1;
        let mut bytes = &file[..];
        if self.input.eat(b',') {
            bytes = &bytes[self.bounded("the offset", 0..=bytes.len() as i64)? as usize..];
        }
        if self.input.eat(b',') {
            let size = self.bounded("the size", -1..=bytes.len() as i64)?;
            bytes = &bytes[..size.try_into().unwrap_or(bytes.len())];
        }
        self.grow(bytes.len(), span).map(|place| place.copy_from_slice(bytes))
    }

    /// Says whether the word was a directive that makes bytes.
    pub fn data(&mut self, word: &str, span: Span) -> Parsed<bool> {
        let read: fn(&mut Self, Span) -> Parsed<()> = match word {
            ".byte" | ".byt" => |this, _| this.values(Field::Unsigned(1), None),
            ".word" | ".addr" => |this, _| this.values(Field::Unsigned(2), None),
            ".faraddr" => |this, _| this.values(Field::Unsigned(3), None),
            ".dword" => |this, _| this.values(Field::Unsigned(4), None),
            ".dbyt" => |this, _| this.values(Field::HighByteFirst, None),
            ".lobytes" => |this, _| this.values(Field::Unsigned(1), Some(0)),
            ".hibytes" => |this, _| this.values(Field::Unsigned(1), Some(8)),
            ".bankbytes" => |this, _| this.values(Field::Unsigned(1), Some(16)),
            ".asciiz" => |this, span| {
                this.emit_string()?;
                while this.input.eat(b',') {
                    this.emit_string()?;
                }
                this.grow(1, span).map(drop)
            },
            ".res" => |this, span| {
                let count = this.bounded("a count", 0..=MOST)?;
                this.reserve(count, span)
            },
            ".tag" => |this, span| {
                let size = this.size_of()?;
                let count =
                    if this.input.eat(b',') { this.bounded("a count", 0..=MOST)? } else { 1 };
                this.input.expect_end()?;
                this.reserve(size.saturating_mul(count).clamp(0, MOST + 1), span)
            },
            ".align" => Self::align,
            ".incbin" => |this, _| this.include_bytes(),
            _ => return Ok(false),
        };
        self.start_line(span, false);
        read(self, span).map(|()| true)
    }
}

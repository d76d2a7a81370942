//! Regions, groups of them, and the sections that go in them.

use std::sync::Arc;

use romancer_base::{Diagnostic, FileId, Span};
use rustc_hash::FxHashSet;

use super::Parser;
use crate::reading::{Parsed, error, limits, name_of};
use crate::unit::{Region, Section};

/// A region that is named twice is no use the second time, and groups would double without end.
fn add_new(regions: &mut Vec<usize>, more: &[usize]) {
    let known = FxHashSet::from_iter(regions.iter().copied());
    regions.extend(more.iter().filter(|region| !known.contains(region)));
}

impl Parser<'_, '_> {
    /// See [`crate::Options::guests`].
    pub fn read_guests(&mut self, guests: &[FileId], prefix: &str) {
        self.macros.clear();
        for (name, regions) in std::mem::take(&mut self.groups) {
            if let Some(name) = Arc::clone(self.input.names.text(name)).strip_prefix(prefix) {
                self.groups.insert(self.input.names.intern(name), regions);
            }
        }
        let code = self.groups.get(&self.input.names.intern("code")).cloned().unwrap_or_default();
        for &file in guests {
            self.start(Section::new(Span::new(file, 0..0), code.clone()));
            self.symbols.start_guest(prefix);
            self.read_source(file);
        }
    }

    pub(super) fn group(&mut self) -> Parsed<()> {
        let name = self.input.name("the group's name")?;
        self.input.expect(b',')?;
        let regions = self.regions()?;
        add_new(self.groups.entry(name_of(name)).or_default(), &regions);
        Ok(())
    }

    pub(super) fn routine(&mut self, span: Span) -> Parsed<()> {
        let name = self.input.name("the routine's name")?;
        let code = self.groups.get(&self.input.names.intern("code")).cloned();
        let regions =
            code.ok_or_else(|| error("a routine needs a region or group named `code`", span))?;
        self.start(Section::new(span, regions));
        self.label(name)?;
        self.report.within(limits::SECTIONS, self.unit.sections.len() - 1, span)
    }

    pub(super) fn region(&mut self, span: Span) -> Parsed<()> {
        self.report.within(limits::REGIONS, self.unit.regions.len() + 1, span)?;
        let name = name_of(self.input.name("the region's name")?);
        self.input.expect(b',')?;
        let first = self.bounded("an address", 0..=0xFFFF)?;
        self.input.expect(b',')?;
        let last = self.bounded("the last address", first..=0xFFFF)?;
        let mut region = Region {
            name: Arc::clone(self.input.names.text(name)),
            addresses: first..last + 1,
            bank: 0,
            reserve: false,
        };
        while self.input.eat(b',') {
            if self.input.eat_word("bank") {
                region.bank = self.bounded("a bank", 0..=255)?;
            } else if self.input.eat_word("reserve") {
                region.reserve = true;
            } else {
                return Err(self.input.expected("`bank N` or `reserve`"));
            }
        }
        self.groups.entry(name).or_default().push(self.unit.regions.len());
        self.unit.regions.push(region);
        Ok(())
    }

    fn regions(&mut self) -> Parsed<Vec<usize>> {
        let mut regions = Vec::new();
        loop {
            let name = self.input.name("a region or a group")?;
            let Some(group) = self.groups.get(&name_of(name)) else {
                let text = self.input.names.text(name_of(name));
                let known = self.groups.keys().map(|name| &**self.input.names.text(*name));
                let error = Diagnostic::error(format!("no region or group is named `{text}`"));
                return Err(error.at(name.span, "").suggest(text, known));
            };
            add_new(&mut regions, group);
            self.report.count_tokens(group.len(), name.span)?;
            if !self.input.eat(b'|') {
                return Ok(regions);
            }
        }
    }

    pub(super) fn open_section(&mut self, span: Span) -> Parsed<()> {
        let mut section = Section::new(span, self.regions()?);
        while self.input.eat(b',') {
            if self.input.eat_word("align") {
                section.align = self.bounded("an alignment", 1..=0x8000)?;
            } else if self.input.eat_word("at") {
                section.at = Some(self.bounded("an address", 0..=0xFFFF)?);
            } else if self.input.eat_word("keep") {
                section.keep = true;
            } else if self.input.eat_word("page") {
                section.in_page = true;
            } else {
                return Err(self.input.expected("`align N`, `at ADDRESS`, `keep` or `page`"));
            }
        }
        self.start(section);
        self.report.within(limits::SECTIONS, self.unit.sections.len() - 1, span)
    }

    pub fn start(&mut self, section: Section) {
        self.section = self.unit.sections.len();
        self.unit.sections.push(section);
    }
}

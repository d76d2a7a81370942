//! Places the segments in their memory areas, fills in the values, and writes the binary.

use std::collections::BTreeMap;
use std::sync::Arc;

use romancer_base::Diagnostic;

use super::config::{Config, Entry};
use super::listing;
use super::object::{Object, SectionId};
use super::value::Node;
use crate::program::Program;
use crate::reading::{Parsed, Report, error, limits};

struct Linker<'a> {
    object: &'a mut Object,
    report: &'a mut Report,
    /// Each segment's sections, in the order of their sources.
    segments: BTreeMap<Arc<str>, Vec<SectionId>>,
    /// It has only the filling until the values are known.
    binary: Vec<u8>,
    /// The sections that go in the binary, and where.
    written: Vec<(SectionId, usize)>,
}

pub fn link(
    object: &mut Object,
    config: &Config,
    report: &mut Report,
) -> Result<(Vec<u8>, Program), Vec<Diagnostic>> {
    let mut segments: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, section) in object.sections.iter().enumerate() {
        segments.entry(Arc::clone(&section.segment)).or_default().push(id);
    }
    let mut linker = Linker { object, report, segments, binary: Vec::new(), written: Vec::new() };
    linker.check_segments(config);
    linker.report.check()?;
    linker.connect_imports();
    for area in &config.areas {
        linker.fill_area(area, config).map_err(|fault| vec![fault])?;
    }
    linker.check_imports();
    linker.report.check()?;
    linker.write_values();
    linker.report.check()?;
    let program = listing::program(linker.object, linker.written.iter().map(|written| written.0));
    Ok((linker.binary, program))
}

impl Linker<'_> {
    fn check_segments(&mut self, config: &Config) {
        for segment in &config.segments {
            if segment.word("load").is_none() {
                self.report.add(error("a segment needs a `load`", segment.span));
            }
            for (name, span) in ["load", "run"].into_iter().filter_map(|it| segment.word(it)) {
                let names = config.areas.iter().map(|area| &*area.name);
                if !names.clone().any(|known| known == name) {
                    self.report.add(
                        error(format!("no memory area is named `{name}`"), span)
                            .suggest(name, names),
                    );
                }
            }
        }
        let names = config.segments.iter().map(|segment| &*segment.name);
        for section in &mut self.object.sections {
            let name = &*section.segment;
            if names.clone().any(|known| known == name) {
                continue;
            }
            section.address = Some(0);
            if let Some(line) = section.lines.first().filter(|_| !section.bytes.is_empty()) {
                let span = if section.span.end > 0 { section.span } else { line.span };
                let fault =
                    error(format!("the linker configuration has no segment `{name}`"), span);
                let help = "`--config FILE` gives the configuration that ld65 would be given";
                self.report.add(fault.suggest(name, names.clone()).help(help));
            }
        }
    }

    fn connect_imports(&mut self) {
        for (id, name) in self.object.imports.clone() {
            let shared = self.object.shared_symbol(&name, self.object.symbols[id].span);
            self.object.symbols[id].value = Some(self.object.node(Node::Symbol(shared)));
        }
    }

    fn check_imports(&mut self) {
        let Object { symbols, shared, imports, .. } = &*self.object;
        for (id, name) in imports.iter().filter(|it| symbols[shared[&it.1]].value.is_none()) {
            let fault =
                error(format!("`{name}` is imported, and nothing exports it"), symbols[*id].span);
            self.report.add(fault.help("name all of the program's sources in the one command"));
        }
    }

    fn attribute(&self, entry: &Entry, name: &str) -> Parsed<Option<i64>> {
        let Some(operand) = entry.number(name) else { return Ok(None) };
        let (least, most) = match name {
            "fillval" => (0, 255),
            "align" | "align_load" => (1, 0x10000),
            _ => (0, u32::MAX.into()),
        };
        match self.object.value(operand)? {
            value if (least..=most).contains(&value) => Ok(Some(value)),
            value => {
                Err(error(format!("`{name}` is {least} to {most}, not {value}"), operand.span))
            }
        }
    }

    /// `__NAME_SIZE__` and its like.
    fn define(&mut self, entry: &Entry, what: &str, value: i64) -> Parsed<()> {
        if !entry.is_yes("define") {
            return Ok(());
        }
        self.object.export(&format!("__{}_{what}__", entry.name), Node::Number(value), entry.span)
    }

    fn pad(&mut self, count: i64, fill: i64, entry: &Entry) -> Parsed<()> {
        let size = self.binary.len() + count as usize;
        limits::OUTPUT.check(size, entry.span).map(|()| self.binary.resize(size, fill as u8))
    }

    fn fill_area(&mut self, area: &Entry, config: &Config) -> Parsed<()> {
        let needed = |name| {
            let missing = || error(format!("a memory area needs a `{name}`"), area.span);
            self.attribute(area, name)?.ok_or_else(missing)
        };
        let (start, size) = (needed("start")?, needed("size")?);
        let (fill, bank) =
            (self.attribute(area, "fillval")?.unwrap_or(0), self.attribute(area, "bank")?);
        let (is_filled, first_byte) = (area.is_yes("fill"), self.binary.len());
        let first_written = self.written.len();
        self.define(area, "START", start)?;
        self.define(area, "SIZE", size)?;
        let mut address = start;
        for segment in &config.segments {
            let is_here = |attribute| segment.word(attribute).map(|(name, _)| name == &*area.name);
            let loads = is_here("load") == Some(true);
            let runs = is_here("run").unwrap_or(loads);
            let Some(sections) =
                self.segments.get(&segment.name).filter(|_| loads || runs).cloned()
            else {
                continue;
            };
            let is_written = loads && !segment.is("type", &["bss", "zp"]);
            let placed = self.placement(segment, runs, start, address)?;
            let own_fill = self.attribute(segment, "fillval")?.unwrap_or(fill);
            let (offsets, length) = self.arrange(&sections);
            if placed + length > start + size {
                let (name, excess) = (&segment.name, placed + length - start - size);
                let message =
                    format!("the segment `{name}` overflows `{}` by {excess} bytes", area.name);
                let lines = sections.iter().filter_map(|&id| self.object.sections[id].lines.last());
                let last = lines.map(|line| line.span).next_back();
                return Err(last
                    .into_iter()
                    .fold(error(message, segment.span), |it, last| it.at(last, "it ends here")));
            }
            if is_written || is_filled {
                self.pad(placed - address, fill, segment)?;
                self.pad(length, own_fill, segment)?;
            }
            for (&id, offset) in sections.iter().zip(offsets) {
                if is_written {
                    self.written.push((id, self.binary.len() - (length - offset) as usize));
                }
                if runs {
                    self.place(id, placed + offset, bank, segment);
                }
            }
            if runs {
                self.define(segment, "RUN", placed)?;
                self.define(segment, "SIZE", length)?;
            }
            if loads {
                self.define(segment, "LOAD", placed)?;
            }
            address = placed + length;
        }
        if is_filled {
            self.pad(start + size - address, fill, area)?;
        }
        self.define(area, "LAST", address)?;
        match area.word("file") {
            None | Some(("%O", _)) => return self.define(area, "FILEOFFS", first_byte as i64),
            Some((name, span)) if !name.is_empty() && self.binary.len() > first_byte => {
                let message = "only one file is written, so `file` has to be %O, or \"\" for none";
                return Err(error(message, span));
            }
            Some(_) => {}
        }
        self.binary.truncate(first_byte);
        self.written.truncate(first_written);
        Ok(())
    }

    /// Where a segment starts, in an area that is free from `next`.
    fn placement(&self, segment: &Entry, runs: bool, start: i64, next: i64) -> Parsed<i64> {
        let align = self.attribute(segment, if runs { "align" } else { "align_load" })?;
        let offset = self.attribute(segment, "offset")?.map(|offset| start + offset);
        match self.attribute(segment, "start")?.or(offset).filter(|_| runs) {
            Some(fixed) if fixed < next => {
                let message = format!(
                    "this is to start at ${fixed:04X}, but ${next:04X} is the first free address"
                );
                Err(error(message, segment.span))
            }
            Some(fixed) => Ok(fixed),
            None => Ok(round_up(next, align.unwrap_or(1))),
        }
    }

    /// Each section's offset in its segment, and the segment's size.
    fn arrange(&self, sections: &[SectionId]) -> (Vec<i64>, i64) {
        let mut size = 0;
        let offsets = sections.iter().map(|&id| {
            let offset = round_up(size, self.object.sections[id].align);
            size = offset + self.object.sections[id].bytes.len() as i64;
            offset
        });
        (offsets.collect(), size)
    }

    fn place(&mut self, id: SectionId, address: i64, bank: Option<i64>, segment: &Entry) {
        let section = &mut self.object.sections[id];
        (section.address, section.bank) = (Some(address), bank);
        let (name, align) = (&segment.name, section.align);
        let span = section.lines.first().map_or(section.span, |line| line.span);
        if address % align != 0 {
            let message =
                format!("`{name}` starts at ${address:04X}, so its `.align {align}` does not hold");
            let help = "give the segment an `align` in the linker configuration";
            self.report.add(Diagnostic::warning(message).at(span, "").help(help));
        }
        if segment.is("type", &["bss", "zp"]) && section.bytes.iter().any(|&byte| byte != 0) {
            self.report
                .warn(format!("`{name}` is for variables, so its values are not written"), span);
        }
    }

    fn write_values(&mut self) {
        for fixup in std::mem::take(&mut self.object.fixups) {
            let written = self.object.value(fixup.operand).and_then(|value| {
                let place = &mut self.object.sections[fixup.section].bytes[fixup.offset..];
                fixup.field.write(value, place, fixup.operand.span)
            });
            written.unwrap_or_else(|fault| self.report.add(fault));
        }
        for assertion in std::mem::take(&mut self.object.assertions) {
            let span = assertion.test.span;
            match self.object.value(assertion.test) {
                Ok(0) if assertion.is_error => self.report.add(error(&*assertion.message, span)),
                Ok(0) => self.report.warn(&*assertion.message, span),
                Ok(_) => {}
                Err(fault) => self.report.add(fault),
            }
            if self.report.is_abandoned {
                break;
            }
        }
        for &(id, start) in &self.written {
            let section = &mut self.object.sections[id];
            let place = &mut self.binary[start..][..section.bytes.len()];
            for gap in &section.gaps {
                section.bytes[gap.clone()].copy_from_slice(&place[gap.clone()]);
            }
            place.copy_from_slice(&section.bytes);
        }
    }
}

fn round_up(address: i64, align: i64) -> i64 {
    (address + align - 1) / align * align
}

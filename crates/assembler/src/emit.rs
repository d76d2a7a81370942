//! Writes the bytes of a settled unit, checking that every value fits its place.

use std::ops::RangeInclusive;

use romancer_base::{Diagnostic, Span};

use crate::layout::address_after;
use crate::program::{Chunk, Line, Program, Symbol};
use crate::reading::{Report, limits};
use crate::unit::{Form, Item, Meaning, Operand, Section, Slot, Unit};

const JMP: u8 = 0x4C;
/// The bit of a 6502 branch that says which way its flag must be.
const BRANCH_SENSE: u8 = 0x20;
/// Down to -256, so that `~$C0` is a byte.
const BYTE: RangeInclusive<i64> = -256..=255;

struct Emitter<'a> {
    unit: &'a Unit,
    program: Program,
    /// Where each chunk began in the source.
    origins: Vec<Span>,
    report: &'a mut Report,
    /// Of all the chunks together.
    size: usize,
}

pub fn emit(unit: &Unit, report: &mut Report) -> Result<Program, Vec<Diagnostic>> {
    let mut emitter = Emitter { unit, program: unit.plan(), origins: Vec::new(), report, size: 0 };
    for section in unit.sections.iter().filter(|section| section.reached) {
        emitter.section(section);
    }
    emitter.check_overlaps();
    emitter.list_symbols();
    emitter.report.check().map(|()| emitter.program)
}

impl Emitter<'_> {
    fn section(&mut self, section: &Section) {
        let unit = self.unit;
        let mut address = section.place.map_or(0, |place| place.1);
        let bank = section.place.map_or(0, |place| unit.regions[place.0].bank as u8);
        let is_loaded = section.place.is_none() || !section.is_reserve();
        self.start_chunk(bank, address, section.span);
        let mut line = section.span;
        for item in &section.items {
            if self.report.is_abandoned {
                return;
            }
            let next = address_after(unit, item, address);
            match item {
                Item::Label(_) => {}
                Item::Line { .. } if !is_loaded => {}
                &Item::Line { span, is_code } => {
                    line = span;
                    let (chunk, offset) = (self.origins.len() - 1, self.bytes().len());
                    self.program.lines.push(Line { chunk, offset, span, is_code, origin: None });
                }
                Item::Bytes(range) => self.bytes().extend(&unit.bytes[range.clone()]),
                Item::Value(slot, operand) => self.value(*slot, *operand, next),
                Item::Choice { form, operand, long } => self.choice(*form, *operand, *long, next),
                Item::Space { count, fill } => {
                    line = count.span;
                    self.within(*count, "a count", 0..=0x10000);
                    let fill = fill.as_deref().map_or(0, |&fill| self.within(fill, "a byte", BYTE));
                    if is_loaded {
                        self.bytes().extend((address..next).map(|_| fill as u8));
                    }
                }
                Item::Align(_) => self.bytes().extend((address..next).map(|_| 0)),
                Item::Org(operand) => {
                    self.within(*operand, "an address", 0..=0xFFFF);
                    self.start_chunk(bank, next, operand.span);
                }
                Item::Assert { test, message } => {
                    if self.evaluate(*test) == Some(0) {
                        self.fail(test.span, message.to_string());
                    }
                }
            }
            if next > 0x10000 {
                return self.fail(line, "this runs past $FFFF, the end of memory".into());
            }
            if is_loaded && !matches!(item, Item::Org(_)) {
                self.size += (next - address) as usize;
                let within = self.report.within(limits::OUTPUT, self.size, line);
                within.unwrap_or_else(|fault| self.report.add(fault));
            }
            address = next;
        }
    }

    fn start_chunk(&mut self, bank: u8, address: i64, origin: Span) {
        self.program.chunks.push(Chunk { bank, address: address as u16, bytes: Vec::new() });
        self.origins.push(origin);
    }

    fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.program.chunks[self.origins.len() - 1].bytes
    }

    fn fail(&mut self, span: Span, message: String) {
        self.report.add(Diagnostic::error(message).at(span, ""));
    }

    fn evaluate(&mut self, operand: Operand) -> Option<i64> {
        let value = self.unit.evaluate(operand.expression);
        value.map_err(|fault| self.report.add(fault.at(operand.span))).ok()
    }

    fn within(&mut self, operand: Operand, what: &str, range: RangeInclusive<i64>) -> i64 {
        let value = self.evaluate(operand).unwrap_or(0);
        if range.contains(&value) {
            return value;
        }
        self.fail(
            operand.span,
            format!("{what} is {} to {}, not {value}", range.start(), range.end()),
        );
        0
    }

    fn value(&mut self, slot: Slot, operand: Operand, next: i64) {
        let value = match slot {
            Slot::Byte => self.within(operand, "a byte", BYTE),
            Slot::ZeroPage => self.within(operand, "a zero-page address", 0..=255),
            Slot::Word => self.within(operand, "a word", -65536..=65535),
            Slot::Displacement => self.within(operand, "an index offset", -128..=127),
            Slot::Bit(opcode) => {
                self.within(operand, "a bit number", 0..=7) << 3 | i64::from(opcode)
            }
            Slot::InterruptMode => {
                [0x46, 0x56, 0x5E][self.within(operand, "a mode", 0..=2) as usize]
            }
            Slot::Restart => {
                let address = self.within(operand, "a restart", 0..=0x38);
                if address % 8 != 0 {
                    self.fail(operand.span, format!("a restart is a multiple of 8, not {address}"));
                }
                0xC7 | address
            }
            Slot::Relative => {
                let distance = self.evaluate(operand).unwrap_or(next).wrapping_sub(next);
                if i8::try_from(distance).is_err() {
                    let message = format!("a relative jump goes -128 to 127 bytes, not {distance}");
                    let help = "`jq` on the Z80, and `jeq`, `jne` and so on on the 6502, reach any address";
                    self.report.add(Diagnostic::error(message).at(operand.span, "").help(help));
                }
                distance
            }
        };
        self.bytes().extend(&value.to_le_bytes()[..slot.size() as usize]);
    }

    fn choice(&mut self, form: Form, operand: Operand, is_long: bool, next: i64) {
        let (opcodes, slot): (&[u8], _) = match form {
            Form::Address { long, .. } | Form::Jump { long, .. } if is_long => {
                (&[long], Slot::Word)
            }
            Form::Branch(opcode) if is_long => (&[opcode ^ BRANCH_SENSE, 3, JMP], Slot::Word),
            Form::Address { short, .. } => (&[short], Slot::ZeroPage),
            Form::Jump { short, .. } | Form::Branch(short) => (&[short], Slot::Relative),
        };
        self.bytes().extend(opcodes);
        self.value(slot, operand, next);
    }

    fn check_overlaps(&mut self) {
        let chunks = self.program.chunks.iter().zip(&self.origins);
        let mut chunks: Vec<_> = chunks.filter(|(chunk, _)| !chunk.bytes.is_empty()).collect();
        chunks.sort_by_key(|(chunk, _)| (chunk.bank, chunk.address));
        for [(low, low_origin), (high, high_origin)] in chunks.array_windows() {
            if low.bank == high.bank && low.end() > high.address.into() {
                let message = format!("two pieces of the program both fill ${:04X}", high.address);
                let start =
                    if self.unit.may_overlap { Diagnostic::warning } else { Diagnostic::error };
                self.report.add(
                    start(message).at(**high_origin, "").at(**low_origin, "the other starts here"),
                );
            }
        }
    }

    fn list_symbols(&mut self) {
        let named = self.unit.symbols.iter().enumerate().filter(|it| !it.1.name.is_empty());
        let symbols = named.filter_map(|(id, symbol)| {
            let (value, bank) = (self.unit.value(id).ok()?, self.unit.bank(id) as u8);
            let is_label = matches!(symbol.meaning, Meaning::Label { .. });
            Some((String::from(&*symbol.name), Symbol { value, bank, is_label }))
        });
        self.program.symbols = symbols.collect();
    }
}

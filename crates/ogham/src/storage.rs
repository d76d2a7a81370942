//! Where variables live on each processor, for the back ends and for whoever reads a ROM's memory.

use romancer_hardware::Cpu;

use crate::flow;
use crate::ir::{Program, Shape, VarId, Width};

pub const MOST_IN_PAGE: usize = 128;

pub fn size(width: Width, cpu: Cpu) -> usize {
    match (width, cpu) {
        (Width::Byte, _) | (Width::Actor, Cpu::Mos6502) => 1,
        _ => 2,
    }
}

/// The bytes of all of a variable's values.
pub fn bytes(program: &Program, var: VarId, cpu: Cpu) -> usize {
    size(program.vars[var].width, cpu) * program.length(var)
}

/// The bytes in an actor's record. Only the Z80 has records; the 6502 has an array for each field.
pub fn record_size(program: &Program) -> usize {
    let fields =
        program.vars.iter().filter(|var| var.is_used && matches!(var.shape, Shape::Field(_)));
    fields.map(|var| size(var.width, Cpu::Z80)).sum::<usize>().max(1)
}

/// Whether one byte of their addresses is enough to tell the Z80's actors apart, and from the
/// place after the last, where a loop leaves off.
pub fn records_differ_in_low_byte(program: &Program) -> bool {
    usize::from(program.actors) < 256 >> record_size(program).trailing_zeros().min(8)
}

/// Whether it is an array or a table whose addresses all have one high byte, which the Z80 can
/// index in half the time. Keeping longer ones so would waste memory.
pub fn is_in_page(program: &Program, id: VarId, cpu: Cpu) -> bool {
    let var = &program.vars[id];
    cpu == Cpu::Z80
        && matches!(var.shape, Shape::Array(_) | Shape::Table(_))
        && !var.is_packed
        && bytes(program, id, cpu) <= MOST_IN_PAGE
}

/// The locals that are in memory. There is no recursion, so functions that cannot be active together
/// share theirs.
pub struct Locals {
    pub offsets: Vec<(VarId, usize)>,
    pub bytes: usize,
}

impl Locals {
    pub fn new(program: &Program, cpu: Cpu, is_in_register: impl Fn(VarId) -> bool) -> Self {
        let order = flow::used_callers_first(program);
        let in_memory =
            |id| flow::own_locals(program, id).into_iter().filter(|&var| !is_in_register(var));
        let bytes = |var: VarId| size(program.vars[var].width, cpu);
        let starts = flow::overlay(program, &order, |id| in_memory(id).map(bytes).sum());
        let mut locals = Self { offsets: Vec::new(), bytes: 0 };
        for id in order {
            let mut offset = starts[id];
            for var in in_memory(id) {
                locals.offsets.push((var, offset));
                offset += bytes(var);
            }
            locals.bytes = locals.bytes.max(offset);
        }
        locals
    }
}

/// Where a variable is in a linked program.
#[derive(Clone, Copy, Debug)]
pub struct Datum {
    address: u16,
    length: u16,
    stride: u16,
    /// How far a value's high byte is from its low byte.
    high: Option<u16>,
    /// The first record and a record's size, if the values are records' addresses.
    records: Option<(u16, u16)>,
}

impl Datum {
    pub fn find(
        program: &Program,
        var: VarId,
        cpu: Cpu,
        address_of: impl Fn(&str) -> Option<u16>,
    ) -> Option<Self> {
        let (length, var) = (program.length(var) as u16, &program.vars[var]);
        let (address, bytes) = (address_of(&var.name)?, size(var.width, cpu) as u16);
        if cpu == Cpu::Mos6502 {
            return Some(Self {
                address,
                length,
                stride: 1,
                high: (bytes == 2).then_some(length),
                records: None,
            });
        }
        let records = (address_of("ogham_actors")?, record_size(program) as u16);
        let (address, stride) = if matches!(var.shape, Shape::Field(_)) {
            (records.0.wrapping_add(address), records.1)
        } else {
            (address, bytes)
        };
        Some(Self {
            address,
            length,
            stride,
            high: (bytes == 2).then_some(1),
            records: (var.width == Width::Actor).then_some(records),
        })
    }
}

/// Sets one of a variable's values, which is not an actor.
pub fn write_datum(datum: Datum, index: usize, value: u16, mut poke: impl FnMut(u16, u8)) {
    assert!(index < datum.length.into() && datum.records.is_none());
    let (at, [low, high]) = (datum.address + index as u16 * datum.stride, value.to_le_bytes());
    poke(at, low);
    datum.high.into_iter().for_each(|offset| poke(at + offset, high));
}

/// A variable's values, as the interpreter would give them.
pub fn read_datum(datum: Datum, peek: impl Fn(u16) -> u8) -> Vec<u16> {
    let read = |index: u16| {
        let at = datum.address + index * datum.stride;
        let value = u16::from_le_bytes([peek(at), datum.high.map_or(0, |high| peek(at + high))]);
        datum.records.map_or(value, |(first, size)| value.wrapping_sub(first) / size)
    };
    (0..datum.length).map(read).collect()
}

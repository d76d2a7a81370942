//! Where variables live on each processor, for the back ends and for whoever reads a ROM's memory.

use romancer_hardware::Cpu;

use crate::flow;
use crate::ir::{Program, Shape, Speed, Var, VarId, Width};

pub const MOST_IN_PAGE: usize = 128;
/// About what having two sizes of record adds, besides a list of them all.
const SHORT_RECORDS_CODE: usize = 40;

pub fn size(width: Width, cpu: Cpu) -> usize {
    match (width, cpu) {
        (Width::Byte, _) | (Width::Actor, Cpu::Mos6502) => 1,
        _ => 2,
    }
}

/// The bytes of all of a variable's values.
pub fn bytes(program: &Program, var: VarId, cpu: Cpu) -> usize {
    size(program.vars[var].width, cpu) * count(program, var, cpu)
}

/// How many of a variable's values are stored. A `cold field` may lack the first few.
pub fn count(program: &Program, var: VarId, cpu: Cpu) -> usize {
    let lacking = match cpu {
        _ if !is_cold_field(&program.vars[var]) => 0,
        Cpu::Z80 => Records::of(program).short_ones,
        Cpu::Mos6502 => program.first_object.min(program.actors).into(),
    };
    program.length(var) - usize::from(lacking)
}

pub fn is_cold_field(var: &Var) -> bool {
    matches!(var.shape, Shape::Field(_)) && var.speed == Speed::Cold
}

/// The Z80's records. The first few may be short, as they have no `cold field`.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Records {
    pub short_ones: u16,
    pub short_size: u16,
    pub size: u16,
}

impl Records {
    pub fn of(program: &Program) -> Self {
        let cold = program.vars.iter().filter(|var| var.is_used && is_cold_field(var));
        let cold = cold.map(|var| size(var.width, Cpu::Z80)).sum::<usize>();
        let (size, short_ones) = (record_size(program), program.first_object.min(program.actors));
        let cost = 2 * usize::from(program.actors) + SHORT_RECORDS_CODE;
        match cold * usize::from(short_ones) > cost && cold < size {
            true => Self {
                short_ones: short_ones.into(),
                short_size: (size - cold) as u16,
                size: size as u16,
            },
            false => Self { short_ones: 0, short_size: size as u16, size: size as u16 },
        }
    }

    /// How far an actor's record is from the first.
    pub fn offset(self, actor: u16) -> u16 {
        actor * self.size - actor.min(self.short_ones) * (self.size - self.short_size)
    }

    fn actor_at(self, offset: u16) -> u16 {
        match offset.checked_sub(self.offset(self.short_ones)) {
            Some(beyond) => self.short_ones + beyond / self.size,
            None => offset / self.short_size,
        }
    }
}

/// The bytes in an actor's record. Only the Z80 has records; the 6502 has an array for each field.
pub fn record_size(program: &Program) -> usize {
    let fields =
        program.vars.iter().filter(|var| var.is_used && matches!(var.shape, Shape::Field(_)));
    fields.map(|var| size(var.width, Cpu::Z80)).sum::<usize>().max(1)
}

/// The Z80's offsets are signed, so a long record is known by an address so far inside it.
pub fn bias(program: &Program) -> i32 {
    record_size(program).saturating_sub(128) as i32
}

/// Whether one byte of their addresses is enough to tell the Z80's actors apart, and from the
/// place after the last, where a loop leaves off.
pub fn records_differ_in_low_byte(program: &Program) -> bool {
    let (records, mut is_taken) = (Records::of(program), [false; 256]);
    let mut lows = (0..=program.actors).map(|actor| records.offset(actor.into()) % 256);
    lows.all(|low| !std::mem::replace(&mut is_taken[usize::from(low)], true))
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
    /// The values before this are not stored, and are always 0.
    first: u16,
    spacing: Records,
    /// How far a value's high byte is from its low byte.
    high: Option<u16>,
    /// The first record and their sizes, if the values are records' addresses.
    records: Option<(u16, Records)>,
}

impl Datum {
    pub fn find(
        program: &Program,
        var: VarId,
        cpu: Cpu,
        address_of: impl Fn(&str) -> Option<u16>,
    ) -> Option<Self> {
        let (length, count) = (program.length(var) as u16, count(program, var, cpu) as u16);
        let (var, first) = (&program.vars[var], length - count);
        let even = |size| Records { short_ones: 0, short_size: size, size };
        let (address, bytes) = (address_of(&var.name)?, size(var.width, cpu) as u16);
        if cpu == Cpu::Mos6502 {
            return Some(Self {
                address,
                length,
                first,
                spacing: even(1),
                high: (bytes == 2).then_some(count),
                records: None,
            });
        }
        let records = (address_of("ogham_actors")?, Records::of(program));
        let (address, spacing) = if matches!(var.shape, Shape::Field(_)) {
            (records.0.wrapping_add(address), records.1)
        } else {
            (address, even(bytes))
        };
        Some(Self {
            address,
            length,
            first,
            spacing,
            high: (bytes == 2).then_some(1),
            records: (var.width == Width::Actor).then_some(records),
        })
    }
}

/// Sets one of a variable's values, which is not an actor.
pub fn write_datum(datum: Datum, index: usize, value: u16, mut poke: impl FnMut(u16, u8)) {
    assert!((datum.first..datum.length).contains(&(index as u16)) && datum.records.is_none());
    let (at, [low, high]) =
        (datum.address + datum.spacing.offset(index as u16), value.to_le_bytes());
    poke(at, low);
    datum.high.into_iter().for_each(|offset| poke(at + offset, high));
}

/// A variable's values, as the interpreter would give them.
pub fn read_datum(datum: Datum, peek: impl Fn(u16) -> u8) -> Vec<u16> {
    let read = |index: u16| {
        let at = datum.address + datum.spacing.offset(index);
        let value = u16::from_le_bytes([peek(at), datum.high.map_or(0, |high| peek(at + high))]);
        datum.records.map_or(value, |(first, records)| records.actor_at(value.wrapping_sub(first)))
    };
    (0..datum.length).map(|index| if index < datum.first { 0 } else { read(index) }).collect()
}

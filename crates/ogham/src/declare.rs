//! Declares a program's variables and tables to the linker.

use std::collections::BTreeMap;

use romancer_assembler::typed::{Name, Statement, Symbol, Value};
use romancer_hardware::Cpu;

use crate::code::Output;
use crate::ir::{Program, Shape, Speed, VarId, Width};
use crate::names::{
    self, ACTOR_COUNT, ACTOR_LIST, ACTOR_SIZE, ACTORS, BLOCKS, LOCALS, OBJECTS, RECORDS,
    SHORT_ACTOR_SIZE,
};
use crate::paging::Paging;
use crate::storage::{
    self, Locals, MOST_IN_PAGE, Records, is_cold_field, is_in_page, record_size, size,
};

/// Variables that are placed and cleared together.
#[derive(Default)]
struct Block {
    statements: Vec<Statement>,
    bytes: usize,
}

fn number(number: usize) -> Value {
    Value::number(number as i32)
}

/// The address of an actor's record on the Z80, or of a field in it.
pub fn record(records: Records, actor: u16, field: Option<Name>) -> Value {
    let (array, size) = match records.short_ones {
        0 => (ACTORS, ACTOR_SIZE),
        short_ones if actor < short_ones => (ACTORS, SHORT_ACTOR_SIZE),
        _ => (OBJECTS, ACTOR_SIZE),
    };
    Symbol::Element { array, index: actor, size, field }.into()
}

/// A constant as the processor holds it.
pub fn literal(program: &Program, width: Width, value: u16, cpu: Cpu) -> Value {
    match (width, cpu) {
        (Width::Actor, Cpu::Z80) => record(Records::of(program), value, None),
        _ => number(value.into()),
    }
}

/// Declares every variable and table, and `ogham_blocks`: the size and address of each block that
/// `ogham_reset` clears. Those that are `near` share a page with the locals.
pub fn declare(out: &mut Output<'_>, paging: &Paging, locals: &Locals, near: &[VarId]) {
    let (program, cpu) = (out.program, out.cpu);
    out.push(Statement::Equate(ACTOR_COUNT, number(program.actors.into())));
    out.push(Statement::Equate(ACTOR_SIZE, number(record_size(program))));
    // By name, group, and whether it must be in one page. A cold array is a block of its own, so that
    // it can go in whatever memory is left over.
    let mut blocks: BTreeMap<(&str, String, bool), Vec<Block>> = BTreeMap::new();
    let bias = storage::bias(program);
    let shared_memory = paging.shared();
    let shared = |group| shared_memory.group(group);
    let mut vars = Vec::from_iter(program.vars.iter().enumerate().filter(|(_, var)| var.is_used));
    vars.sort_by_key(|(_, var)| is_cold_field(var));
    let mut field_offset = 0;
    for (id, var) in vars {
        let (name, in_page) = (names::var(id), is_in_page(program, id, cpu));
        let length = storage::bytes(program, id, cpu);
        let (label, group) = match (&var.shape, var.speed) {
            (Shape::Local, _) => continue,
            _ if near.contains(&id) => continue,
            (Shape::Table(values), _) => {
                out.section(paging.var(id).group("tables"), in_page, name);
                table(out, if var.is_packed { Width::Byte } else { var.width }, values);
                continue;
            }
            (Shape::Field(_), _) => ("records", shared("vars")),
            (_, Speed::Fast) => ("fast", shared("fast")),
            (_, Speed::Normal | Speed::Paged | Speed::Annexed) => ("vars", shared("vars")),
            (_, Speed::Cold) => (&*var.name, paging.var(id).group("cold_vars")),
        };
        let alike = blocks.entry((label, group, in_page)).or_default();
        let has_room = |block: &Block| !in_page || block.bytes + length <= MOST_IN_PAGE;
        let number_of_block = alike.iter().position(has_room).unwrap_or(alike.len());
        alike.extend((number_of_block == alike.len()).then(Block::default));
        let block = &mut alike[number_of_block];
        let start = match (&var.shape, cpu) {
            (Shape::Field(_), Cpu::Z80) => {
                let offset = number(field_offset).plus(-bias);
                field_offset += size(var.width, cpu);
                Statement::Equate(name, offset)
            }
            (Shape::Field(_), _) if is_cold_field(var) && program.first_object > 0 => {
                let lacking = program.length(id) - storage::count(program, id, cpu);
                Statement::Equate(
                    name,
                    Value::from(RECORDS).plus(block.bytes as i32 - lacking as i32),
                )
            }
            _ => Statement::Label(Symbol::Name(name)),
        };
        block.statements.extend([start, Statement::Space(length)]);
        block.bytes += length;
    }
    let has_records = blocks.contains_key(&("records", shared("vars"), false));
    let first_actor = if has_records { Value::from(RECORDS).plus(bias) } else { number(0) };
    out.push(Statement::Equate(ACTORS, first_actor));
    if cpu == Cpu::Z80 {
        declare_short_records(out, shared("tables"));
    }
    let mut list = Vec::new();
    for ((label, group, in_page), alike) in blocks {
        for (count, block) in alike.into_iter().enumerate() {
            let suffix = if in_page { format!("_{count}") } else { String::new() };
            let label = out.names.add(format!("ogham_{label}{suffix}"));
            out.section(group.clone(), in_page, label);
            block.statements.into_iter().for_each(|statement| out.push(statement));
            list.push(vec![number(block.bytes.min(0xFFFF)), label.into()]);
        }
    }
    let near_bytes = |&var: &VarId| storage::bytes(program, var, cpu);
    let all_near = number(near.iter().map(near_bytes).sum());
    list.extend(near.first().map(|&first| vec![all_near, names::var(first).into()]));
    out.section(paging.home.group("tables"), false, BLOCKS);
    list.into_iter().chain([vec![number(0)]]).for_each(|words| out.push(Statement::Words(words)));
    declare_locals(out, locals, shared("fast"), !near.is_empty());
    for var in near {
        out.label(names::var(*var));
        out.push(Statement::Space(near_bytes(var)));
    }
}

/// `ogham_objects` is where the first record would be, if none were short.
fn declare_short_records(out: &mut Output<'_>, group: String) {
    let records @ Records { short_ones: 1.., .. } = Records::of(out.program) else { return };
    let saved = records.short_ones * (records.size - records.short_size);
    out.push(Statement::Equate(SHORT_ACTOR_SIZE, number(records.short_size.into())));
    out.push(Statement::Equate(OBJECTS, Value::from(ACTORS).plus(-i32::from(saved))));
    out.section(group, false, ACTOR_LIST);
    let all = (0..=out.program.actors).map(|actor| record(records, actor.into(), None));
    out.push(Statement::Words(all.collect()));
}

fn table(out: &mut Output<'_>, width: Width, values: &[u16]) {
    let (program, cpu) = (out.program, out.cpu);
    let planes: &[fn(u16) -> u16] = match (width, cpu) {
        (Width::Word, Cpu::Mos6502) => &[|value| value & 255, |value| value >> 8],
        _ => &[|value| value],
    };
    let list = if size(width, cpu) > planes.len() { Statement::Words } else { Statement::Bytes };
    for plane in planes {
        for line in values.chunks(32) {
            out.push(list(
                line.iter().map(|&value| literal(program, width, plane(value), cpu)).collect(),
            ));
        }
    }
}

fn declare_locals(out: &mut Output<'_>, locals: &Locals, group: String, in_page: bool) {
    let at = |var: VarId, offset: usize| {
        Statement::Equate(names::var(var), Value::from(LOCALS).plus(offset as i32))
    };
    locals.offsets.iter().for_each(|&(var, offset)| out.push(at(var, offset)));
    // The assembler leaves out a routine that is never called, but still wants its names.
    let uncalled = out.program.functions.iter().filter(|it| it.body.is_none() && !it.is_used);
    uncalled.flat_map(|function| &function.parameters).for_each(|&var| out.push(at(var, 0)));
    out.section(group, in_page, LOCALS);
    out.push(Statement::Space(locals.bytes));
}

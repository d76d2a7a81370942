//! Declares a program's variables and tables to the linker.

use std::collections::BTreeMap;

use romancer_assembler::typed::{Name, Statement, Symbol, Value};
use romancer_hardware::Cpu;

use crate::code::Output;
use crate::ir::{Shape, Speed, VarId, Width};
use crate::names::{self, ACTOR_COUNT, ACTOR_SIZE, ACTORS, BLOCKS, LOCALS, RECORDS};
use crate::paging::Paging;
use crate::storage::{Locals, MOST_IN_PAGE, is_in_page, record_size, size};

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
pub fn record(actor: u16, field: Option<Name>) -> Value {
    Symbol::Element { array: ACTORS, index: actor, size: ACTOR_SIZE, field }.into()
}

/// A constant as the processor holds it.
pub fn literal(width: Width, value: u16, cpu: Cpu) -> Value {
    match (width, cpu) {
        (Width::Actor, Cpu::Z80) => record(value, None),
        _ => number(value.into()),
    }
}

/// Declares every variable and table, and `ogham_blocks`: the size and address of each block that
/// `ogham_reset` clears.
pub fn declare(out: &mut Output<'_>, paging: &Paging, locals: &Locals) {
    let (program, cpu) = (out.program, out.cpu);
    out.push(Statement::Equate(ACTOR_COUNT, number(program.actors.into())));
    out.push(Statement::Equate(ACTOR_SIZE, number(record_size(program))));
    // By name, group, and whether it must be in one page. A cold array is a block of its own, so that
    // it can go in whatever memory is left over.
    let mut blocks: BTreeMap<(&str, String, bool), Vec<Block>> = BTreeMap::new();
    // The Z80's offsets are signed, so a long record is known by an address inside it.
    let bias = record_size(program).saturating_sub(128) as i32;
    let shared_memory = paging.shared();
    let shared = |group| shared_memory.group(group);
    for (id, var) in program.vars.iter().enumerate().filter(|(_, var)| var.is_used) {
        let (name, in_page) = (names::var(id), is_in_page(program, id, cpu));
        let length = size(var.width, cpu) * program.length(id);
        let (label, group) = match (&var.shape, var.speed) {
            (Shape::Local, _) => continue,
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
            (Shape::Field(_), Cpu::Z80) => Statement::Equate(
                name,
                number(block.bytes / usize::from(program.actors)).plus(-bias),
            ),
            _ => Statement::Label(Symbol::Name(name)),
        };
        block.statements.extend([start, Statement::Space(length)]);
        block.bytes += length;
    }
    let has_records = blocks.contains_key(&("records", shared("vars"), false));
    let first_actor = if has_records { Value::from(RECORDS).plus(bias) } else { number(0) };
    out.push(Statement::Equate(ACTORS, first_actor));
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
    out.section(paging.home.group("tables"), false, BLOCKS);
    list.into_iter().chain([vec![number(0)]]).for_each(|words| out.push(Statement::Words(words)));
    declare_locals(out, locals, shared("fast"));
}

fn table(out: &mut Output<'_>, width: Width, values: &[u16]) {
    let cpu = out.cpu;
    let planes: &[fn(u16) -> u16] = match (width, cpu) {
        (Width::Word, Cpu::Mos6502) => &[|value| value & 255, |value| value >> 8],
        _ => &[|value| value],
    };
    let list = if size(width, cpu) > planes.len() { Statement::Words } else { Statement::Bytes };
    for plane in planes {
        for line in values.chunks(32) {
            out.push(list(line.iter().map(|&value| literal(width, plane(value), cpu)).collect()));
        }
    }
}

fn declare_locals(out: &mut Output<'_>, locals: &Locals, group: String) {
    let at = |var: VarId, offset: usize| {
        Statement::Equate(names::var(var), Value::from(LOCALS).plus(offset as i32))
    };
    locals.offsets.iter().for_each(|&(var, offset)| out.push(at(var, offset)));
    // The assembler leaves out a routine that is never called, but still wants its names.
    let uncalled = out.program.functions.iter().filter(|it| it.body.is_none() && !it.is_used);
    uncalled.flat_map(|function| &function.parameters).for_each(|&var| out.push(at(var, 0)));
    out.section(group, false, LOCALS);
    out.push(Statement::Space(locals.bytes));
}

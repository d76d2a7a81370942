//! `ogham_reset` on the Z80.

use romancer_assembler::typed::z80::{
    Arithmetic::Or, Condition::*, Instruction, Instruction::*, Operand, Operand::*,
};
use romancer_assembler::typed::{Part, Symbol, Value};

use crate::code::Step::{self, Do, Label};
use crate::declare::record;
use crate::ir::{ME, Program, Shape, Width};
use crate::names::{self, ACTOR_SIZE, BLOCKS, SHORT_ACTOR_SIZE};
use crate::storage::{Records, is_cold_field};

/// Clears each of `ogham_blocks`. That is no actor at all, so each `actor` is then set to the first.
pub fn steps(program: &Program) -> Vec<Step<Instruction>> {
    let [block, byte, cleared, fill] = [0, 1, 2, 3].map(names::label);
    let fetch = |low, high| [Ld(low, AtHl), Inc(Hl), Ld(high, AtHl), Inc(Hl)].map(Do);
    let is_none_left = [Ld(A, B), Alu(Or, C)].map(Do);
    let records = Records::of(program);
    let first = record(records, 0, None);
    let mut steps = [
        &[Do(Ld(Hl, Immediate(BLOCKS.into()))), Label(block)][..],
        &fetch(C, B),
        &is_none_left,
        &[Do(Jr(Some(Zero), cleared))],
        &fetch(E, D),
        &[Do(ExDeHl), Label(byte)],
        &[Ld(AtHl, Operand::number(0)), Cpi, Jp(Some(ParityEven), byte)].map(Do),
        &[Do(ExDeHl), Do(Jr(None, block)), Label(cleared)],
        &[Ld(Ix, Immediate(first)), Ld(Hl, Immediate(first))].map(Do),
    ]
    .concat();
    let (mut arrays, mut fields, mut short_fields) = (Vec::new(), Vec::new(), Vec::new());
    for (id, var) in program.vars.iter().enumerate() {
        let (name, length) = (names::var(id), program.length(id) as i32);
        match var.shape {
            _ if var.width != Width::Actor || !var.is_used || id == ME => {}
            Shape::Global => steps.push(Do(Ld(At(name.into()), Hl))),
            Shape::Array(_) => arrays.push((name.into(), length)),
            Shape::Field(_) => {
                let short_ones = i32::from(records.short_ones);
                fields.push((record(records, records.short_ones, Some(name)), length - short_ones));
                if short_ones > 0 && !is_cold_field(var) {
                    short_fields.push((record(records, 0, Some(name)), short_ones));
                }
            }
            Shape::Local | Shape::Table(_) => {}
        }
    }
    let is_fill_needed = !arrays.is_empty() || !fields.is_empty();
    let counter = if arrays.iter().all(|&(_, length)| (1..256).contains(&length)) { C } else { Bc };
    // DE is the way from one's high byte to the next one's low byte.
    let [long, short] = [ACTOR_SIZE, SHORT_ACTOR_SIZE].map(|size| Value::from(size).plus(-1));
    for (runs, gap) in [(arrays, Value::number(1)), (fields, long), (short_fields, short)] {
        steps.extend((!runs.is_empty()).then_some(Do(Ld(De, Immediate(gap)))));
        for (start, length) in runs {
            let call = Call(None, fill);
            steps.extend(
                [Ld(Hl, Immediate(start)), Ld(counter, Operand::number(length)), call].map(Do),
            );
        }
    }
    steps.push(Do(Ret(None)));
    steps.extend(filler(fill, first, counter).into_iter().filter(|_| is_fill_needed));
    steps
}

fn filler(fill: Symbol, first: Value, counter: Operand) -> Vec<Step<Instruction>> {
    let [low, high] = [Part::Low, Part::High].map(|half| Ld(AtHl, Immediate(first.part(half))));
    let test = if counter == Bc { &[Ld(A, B), Alu(Or, C)][..] } else { &[] };
    let end = [Jr(Some(NotZero), fill), Ret(None)];
    let body = [&[low, Inc(Hl), high, AddPair(Hl, De), Dec(counter)], test, &end].concat();
    [Label(fill)].into_iter().chain(body.into_iter().map(Do)).collect()
}

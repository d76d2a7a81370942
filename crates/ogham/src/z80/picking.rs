//! Looking in a packed table.
//!
//! It starts with the bits in each element, how far its elements are from that second byte, and a
//! mask. Then come its values, and then the elements, lowest bit first. Each is a value's offset.

use romancer_assembler::typed::Symbol;
use romancer_assembler::typed::z80::{
    Arithmetic::And, Condition::*, Instruction, Instruction::*, Operand, Operand::*,
};

use super::effects::{self, Registers};
use super::liveness::Callee;
use super::{Generator, Line, Routine};
use crate::code::Step::{self, Do, Label};
use crate::ir::{Expr, Function, FunctionId, Program, Speed, VarId, Width};
use crate::paging::Paging;
use crate::{names, tokens};

/// For an index in A, and for one in HL. Each takes the table in DE, and points HL at the value.
const ROUTINES: [(&str, Registers); 2] =
    [("ogham_pick_by_byte", effects::A), ("ogham_pick", effects::HL)];
const CHANGED: Registers = effects::A | effects::DE | effects::HL | effects::FLAGS;

/// Adds them as the program's last functions, so that the passes know what they change.
pub fn declare(program: &mut Program) {
    let Some(span) = program.functions.first().map(|it| it.span) else { return };
    program.functions.extend(ROUTINES.map(|(name, _)| Function {
        name: name.into(),
        span,
        parameters: Vec::new(),
        result: None,
        body: None,
        speed: Speed::Normal,
        is_seldom: false,
        is_tokens: false,
        is_used: false,
    }));
}

fn id(program: &Program, index: Width) -> FunctionId {
    program.functions.len() - ROUTINES.len() + usize::from(index != Width::Byte)
}

/// Gives their code, if the program has a packed table, or an interpreter that could look in one.
pub fn routines(program: &Program, paging: &Paging, callees: &mut [Callee]) -> Vec<Routine> {
    if !program.vars.iter().any(|var| var.is_packed) && tokens::functions(program).next().is_none()
    {
        return Vec::new();
    }
    let ids = [Width::Byte, Width::Word].map(|index| id(program, index));
    let by_word = Symbol::Name(names::function(program, ids[1]));
    let by_byte = [Ld(L, A), Ld(H, Operand::number(0)), Jp(None, by_word)].map(Do).to_vec();
    let routine = |((id, (_, index)), steps): ((FunctionId, (&str, Registers)), Vec<_>)| {
        callees[id] = Callee { reads: index | effects::DE, clobbers: CHANGED, answer: None };
        let lines = steps.into_iter().map(Line::from).collect();
        Routine {
            span: None,
            residence: paging.shared(),
            ..Routine::of(program, paging, id, lines)
        }
    };
    ids.into_iter().zip(ROUTINES).zip([by_byte, steps()]).map(routine).collect()
}

fn steps() -> Vec<Step<Instruction>> {
    let [times, shift, shifted] = [0, 1, 2].map(names::label);
    let divide = [Srl(H), Rr(L)].map(Do);
    [
        &[Push(Bc), ExDeHl, Ld(B, AtHl), Inc(Hl), Push(Hl), Ld(C, AtHl), Push(Hl)].map(Do)[..],
        &[Do(Ld(Hl, Operand::number(0))), Label(times)],
        &[AddPair(Hl, De), Dec(B), Jr(Some(NotZero), times), Ld(A, L)].map(Do),
        &[divide; 3].concat(),
        &[Pop(De), AddPair(Hl, De), AddPair(Hl, Bc), Alu(And, Operand::number(7))].map(Do),
        &[Ld(C, A), Ld(A, AtHl), Inc(Hl), Ld(E, AtHl), Jr(Some(Zero), shifted)].map(Do),
        &[Label(shift)],
        &[Rr(E), Rra, Dec(C), Jr(Some(NotZero), shift)].map(Do),
        &[Label(shifted)],
        &[Pop(Hl), Inc(Hl), Alu(And, AtHl), Inc(Hl), Ld(C, A), AddPair(Hl, Bc)].map(Do),
        &[Pop(Bc), Ret(None)].map(Do),
    ]
    .concat()
}

impl Generator<'_> {
    /// Points HL at an element's value.
    pub fn pick(&mut self, table: VarId, index: &Expr) {
        self.evaluate(index);
        let routine = names::function(self.program, id(self.program, index.width));
        self.ops(&[Ld(De, Immediate(names::var(table).into())), Call(None, Symbol::Name(routine))]);
        self.forget_registers(CHANGED);
    }
}

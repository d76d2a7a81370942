//! The Z80 back end: comparing.

use romancer_assembler::typed::Part;
use romancer_assembler::typed::z80::{
    Arithmetic::*, Condition, Condition::*, Instruction::*, Operand, Operand::*,
};

use super::{Generator, IN_A, IN_HL, ZERO_FLAG};
use crate::ir::{Binary, Expr, Operation, Test, Unary, Width};
use crate::{declare, storage};

impl Generator<'_> {
    /// Compares, and gives the condition under which the test holds.
    pub fn condition(&mut self, test: Test, left: &Expr, right: &Expr) -> Condition {
        let is_equality = matches!(test, Test::Equal | Test::NotEqual);
        let asks_if_zero = right.value() == Some(0) && left.width != Width::Actor && is_equality;
        let home = left.place().and_then(|place| self.whole_home(place));
        match (left.width, right.value()) {
            _ if let Some(answer) = self.answered.filter(|_| left.kind == Operation::Result) => {
                return if test == Test::Equal { answer.opposite() } else { answer };
            }
            (Width::Actor, constant) if storage::records_differ_in_low_byte(self.program) => {
                let low = |actor: &Expr| {
                    Expr::new(Width::Byte, Operation::Unary(Unary::Low, Box::new(actor.clone())))
                };
                if let Some(actor) = constant {
                    self.byte(&low(left));
                    self.op(Alu(
                        Cp,
                        Immediate(
                            declare::record(storage::Records::of(self.program), actor, None)
                                .part(Part::Low),
                        ),
                    ));
                } else {
                    self.combine(Cp, true, &low(left), &low(right));
                }
            }
            (Width::Byte, _) if asks_if_zero => self.test_byte(left),
            (Width::Byte, Some(128))
                if !is_equality && !self.known.is(IN_A, left) && self.is_in_reach(left) =>
            {
                let operand = self.operand(left);
                self.op(Bit(7, operand));
                return if test == Test::Below { Zero } else { NotZero };
            }
            (Width::Byte, _) => self.combine(Cp, is_equality, left, right),
            _ if asks_if_zero && home == Some(Bc) && !self.known.is(IN_HL, left) => {
                self.ops(&[Ld(A, B), Alu(Or, C)]);
            }
            _ if asks_if_zero => {
                self.word(left);
                self.ops(&[Ld(A, H), Alu(Or, L)]);
            }
            (Width::Word, Some(0xFFFF)) if is_equality => {
                self.word(left);
                self.ops(&[Ld(A, H), Alu(And, L), Inc(A)]);
            }
            (Width::Word, Some(byte @ ..256)) if is_equality => {
                self.word(left);
                self.ops(&[Ld(A, L), Alu(Sub, Operand::number(byte.into())), Alu(Or, H)]);
            }
            (Width::Word, Some(limit @ 1..)) if !is_equality => {
                let minus_limit = Expr::constant(Width::Word, limit.wrapping_neg());
                let pair = self.word_pair(left, &minus_limit, true);
                self.op(AddPair(Hl, pair));
                return if test == Test::Below { NoCarry } else { Carry };
            }
            _ => {
                let pair = self.word_pair(left, right, is_equality);
                self.ops(&[Alu(Or, A), SbcHl(pair)]);
            }
        }
        match test {
            Test::Equal => Zero,
            Test::NotEqual => NotZero,
            Test::Below => Carry,
            Test::NotBelow => NoCarry,
        }
    }

    fn test_byte(&mut self, value: &Expr) {
        if let Operation::Binary(Binary::And, bits, mask) = &value.kind
            && let (Some(place), Some(mask)) = (bits.place(), mask.value())
            && mask.is_power_of_two()
            && self.address(place, 0).is_none()
        {
            let operand = if self.known.is(IN_A, bits) { A } else { self.locate(place, 0) };
            return self.op(Bit(mask.ilog2() as u8, operand));
        }
        if !self.known.is(ZERO_FLAG, value) {
            self.byte(value);
        }
        if !self.known.is(ZERO_FLAG, value) {
            self.op(Alu(Or, A));
        }
    }
}

//! The Z80 back end: setting a place.

use romancer_assembler::typed::z80::{Instruction::*, Operand, Operand::*};

use super::expressions::arithmetic;
use super::{Generator, IN_A, IN_HL, IN_IY, ZERO_FLAG, effects};
use crate::ir::{Binary, Expr, ME, Operation, Place, Unary, Width};

impl Generator<'_> {
    pub fn set(&mut self, place: &Place, value: &Expr) {
        let mirrors = match self.whole_home(place) {
            Some(index @ (Ix | Iy)) => self.set_index(index, place, value),
            _ if value.width == Width::Byte => self.set_byte(place, value),
            _ => self.set_word(place, value),
        };
        self.known.forget(|held| held.reads(place.var));
        if !place.index.as_ref().is_some_and(|index| index.reads(place.var)) {
            for register in mirrors {
                self.known.holds[register] = Some(Expr::load(value.width, place.clone()));
            }
        }
    }

    fn store(&mut self, place: &Place, byte: usize, source: Operand) {
        let target = self.locate(place, byte);
        self.op(Ld(target, source));
    }

    fn set_index(&mut self, index: Operand, place: &Place, value: &Expr) -> Vec<usize> {
        match (&value.kind, self.word_source(value)) {
            (Operation::Unary(next @ (Unary::NextActor | Unary::NextShortActor), old), _)
                if old.place() == Some(place) =>
            {
                self.ops(&[Ld(De, self.stride(*next)), AddPair(index, De)]);
            }
            (_, Some(source)) => self.op(Ld(index, source)),
            _ => {
                self.push_word(value);
                self.op(Pop(index));
            }
        }
        if place.var == ME { Vec::new() } else { vec![IN_IY] }
    }

    /// Changes it where it is, if that is quicker. Gives the registers that then mirror the place.
    fn update_byte(
        &mut self,
        place: &Place,
        operator: Binary,
        change: &Expr,
    ) -> Option<Vec<usize>> {
        let instruction = match (operator, change.value().map(|change| change as u8)) {
            (Binary::Add, Some(1)) => Inc(self.locate(place, 0)),
            (Binary::Add, Some(255)) => Dec(self.locate(place, 0)),
            (Binary::Or, Some(bit)) if bit.is_power_of_two() => {
                Set(bit.ilog2() as u8, self.locate(place, 0))
            }
            (Binary::And, Some(bits)) if (!bits).is_power_of_two() => {
                Res((!bits).ilog2() as u8, self.locate(place, 0))
            }
            _ if operator.commutes() && self.is_far(place) && self.is_plain_load(change) => {
                let target = self.locate(place, 0);
                self.byte(change);
                self.ops(&[Alu(arithmetic(operator), target), Ld(target, A)]);
                return Some(vec![IN_A, ZERO_FLAG]);
            }
            _ => return None,
        };
        self.op(instruction);
        Some(if operator == Binary::Add { vec![ZERO_FLAG] } else { Vec::new() })
    }

    fn set_byte(&mut self, place: &Place, value: &Expr) -> Vec<usize> {
        if let Operation::Binary(operator, old, change) = &value.kind
            && old.place() == Some(place)
            && (!self.known.is(IN_A, old) || self.whole_home(place).is_some())
            && let Some(mirrors) = self.update_byte(place, *operator, change)
        {
            return mirrors;
        }
        let address = self.address(place, 0);
        if let (Some(constant), None) = (value.value(), &address) {
            self.store(place, 0, Operand::number(constant.into()));
            return Vec::new();
        }
        if let Some(address) = address {
            self.byte(value);
            self.op(Ld(At(address), A));
        } else if self.is_at_hand(place) {
            self.byte(value);
            self.store(place, 0, A);
        } else if self.is_plain_load(value) {
            let target = self.locate(place, 0);
            self.byte(value);
            self.op(Ld(target, A));
        } else if self.is_near(place) {
            self.byte(value);
            self.borrow(effects::E);
            self.op(Ld(E, A));
            self.store(place, 0, E);
            return Vec::new();
        } else {
            self.byte(value);
            self.op(Push(Af));
            let target = self.locate(place, 0);
            self.op(Pop(Af));
            self.op(Ld(target, A));
        }
        if self.known.is(ZERO_FLAG, value) { vec![IN_A, ZERO_FLAG] } else { vec![IN_A] }
    }

    fn set_word(&mut self, place: &Place, value: &Expr) -> Vec<usize> {
        if let Some(address) = self.address(place, 0) {
            if let Operation::Unary(next @ (Unary::NextActor | Unary::NextShortActor), old) =
                &value.kind
                && self.known.is(IN_IY, old)
                && old.place() == Some(place)
            {
                self.ops(&[Ld(De, self.stride(*next)), AddPair(Iy, De), Ld(At(address), Iy)]);
                return vec![IN_IY];
            }
            if let Some(pair) = value.place().and_then(|from| self.whole_home(from)) {
                self.op(Ld(At(address), pair));
                return Vec::new();
            }
            self.word(value);
            self.op(Ld(At(address), Hl));
            return vec![IN_HL];
        }
        if let Some(pair) = self.whole_home(place) {
            if let Operation::Binary(Binary::Add, old, step) = &value.kind
                && let (true, Some(step @ (1 | 0xFFFF))) =
                    (old.place() == Some(place), step.value())
            {
                self.op(if step == 1 { Inc(pair) } else { Dec(pair) });
                return Vec::new();
            } else if let Some(source) = self.word_source(value) {
                self.op(Ld(pair, source));
                return Vec::new();
            }
        }
        if self.is_at_hand(place) {
            self.word(value);
            self.store(place, 0, L);
            self.store(place, 1, H);
            return vec![IN_HL];
        }
        let low;
        if self.fits_pair(value) && !self.is_field(place) {
            low = self.locate(place, 0);
            self.load_pair(De, value);
        } else if self.is_near(place) {
            self.word(value);
            self.op(ExDeHl);
            low = self.locate(place, 0);
        } else {
            self.push_word(value);
            low = self.locate(place, 0);
            self.op(Pop(De));
        }
        self.op(Ld(low, E));
        let high = self.next_byte(low);
        self.op(Ld(high, D));
        Vec::new()
    }
}

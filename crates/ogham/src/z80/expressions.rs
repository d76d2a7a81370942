//! The Z80 back end: expressions.

use romancer_assembler::typed::z80::{
    Arithmetic, Arithmetic::*, Instruction, Instruction::*, Operand, Operand::*,
};
use romancer_assembler::typed::{Part, Symbol, Value};
use romancer_hardware::Cpu;

use super::addresses::{byte_of, is_next_element};
use super::{Generator, IN_A, IN_HL, ZERO_FLAG, effects};
use crate::ir::{Binary, Expr, Operation, Unary, Width};
use crate::{declare, names, storage};

const RECORD_SIZE: Operand = Immediate(Value {
    symbol: Some(Symbol::Name(names::ACTOR_SIZE)),
    offset: 0,
    part: Part::Whole,
});

fn number(number: impl Into<i32>) -> Operand {
    Operand::number(number.into())
}

fn halves(pair: Operand) -> (Operand, Operand) {
    pair.halves().expect("words are worked out in BC, DE and HL")
}

impl Generator<'_> {
    /// What loads a word in one instruction, if anything does.
    pub fn word_source(&self, value: &Expr) -> Option<Operand> {
        match &value.kind {
            Operation::Const(constant) => {
                Some(Immediate(declare::literal(self.program, value.width, *constant, Cpu::Z80)))
            }
            Operation::Load(place) => self.address(place, 0).map(At),
            _ => None,
        }
    }

    pub fn evaluate(&mut self, value: &Expr) {
        if value.width == Width::Byte { self.byte(value) } else { self.word(value) }
    }

    /// Whether it can be an operand without changing A or DE.
    fn is_simple(&self, value: &Expr) -> bool {
        value.value().is_some()
            || byte_of(value).is_some_and(|(place, _)| {
                self.address(place, 0).is_some() || self.is_at_hand(place)
            })
    }

    pub fn operand(&mut self, value: &Expr) -> Operand {
        match byte_of(value) {
            Some((place, byte)) => self.locate(place, byte),
            None => number(value.value().unwrap_or_default()),
        }
    }

    /// Works out a byte in A.
    pub fn byte(&mut self, value: &Expr) {
        if self.known.is(IN_A, value) {
            return;
        }
        let mut sets_flags = false;
        match &value.kind {
            Operation::Result => return,
            Operation::Const(0) => self.op(Alu(Xor, A)),
            Operation::Const(constant) => self.op(Ld(A, number(*constant))),
            Operation::Unary(half @ (Unary::Low | Unary::High), word)
                if word.place().is_none() || self.known.is(IN_HL, word) =>
            {
                self.word(word);
                self.op(Ld(A, if *half == Unary::Low { L } else { H }));
            }
            _ if let Some((place, byte)) = byte_of(value) => {
                let source = self.locate(place, byte);
                self.op(Ld(A, source));
            }
            Operation::Unary(shift, inner) => {
                self.byte(inner);
                self.shift_byte(*shift);
            }
            Operation::Binary(operator, left, right) => {
                let short = match (left.value(), operator, right.value()) {
                    (_, Binary::Add, Some(1)) => Some((Inc(A), left)),
                    (_, Binary::Add, Some(255)) => Some((Dec(A), left)),
                    (Some(0), Binary::Subtract, _) => Some((Neg, right)),
                    _ => None,
                };
                match short {
                    Some((instruction, side)) => {
                        self.byte(side);
                        self.op(instruction);
                    }
                    None => self.combine(arithmetic(*operator), operator.commutes(), left, right),
                }
                sets_flags = true;
            }
            Operation::Load(_) => unreachable!("a load is the byte of a place"),
        }
        self.known.holds[IN_A] = Some(value.clone());
        if sets_flags {
            self.known.holds[ZERO_FLAG] = Some(value.clone());
        }
    }

    fn shift_byte(&mut self, shift: Unary) {
        let (step, count, mask) = match shift {
            Unary::ShiftLeft(count @ 6..) => (Rrca, 8 - count, Some(0xFF_u8 << count)),
            Unary::ShiftLeft(count) => (Alu(Add, A), count, None),
            Unary::ShiftRight(1) => (Srl(A), 1, None),
            Unary::ShiftRight(count @ 5..) => (Rlca, 8 - count, Some(0xFF >> count)),
            Unary::ShiftRight(count) => (Rrca, count, Some(0xFF >> count)),
            Unary::ShiftRightSigned(count) => (Sra(A), count, None),
            _ => unreachable!("only shifts turn a byte into a byte"),
        };
        (0..count).for_each(|_| self.op(step));
        mask.into_iter().for_each(|mask| self.op(Alu(And, number(mask))));
    }

    fn apply(&mut self, operation: Arithmetic, value: &Expr) {
        let operand = self.operand(value);
        self.op(Alu(operation, operand));
    }

    /// Applies an instruction such as `sub` or `cp` to two bytes.
    pub fn combine(&mut self, operation: Arithmetic, commutes: bool, left: &Expr, right: &Expr) {
        let right_is_awkward = !self.is_simple(right) || self.known.is(IN_A, right);
        if commutes && right_is_awkward && self.is_simple(left) && right.value().is_none() {
            self.byte(right);
            self.apply(operation, left);
        } else if self.is_simple(right) {
            self.byte(left);
            self.apply(operation, right);
        } else if byte_of(right).is_some() && self.is_plain_load(left) {
            let operand = self.operand(right);
            self.byte(left);
            self.op(Alu(operation, operand));
        } else if self.is_simple(left) {
            self.byte(right);
            self.borrow(effects::E);
            self.op(Ld(E, A));
            self.byte(left);
            self.op(Alu(operation, E));
        } else {
            self.byte(right);
            self.op(Push(Af));
            self.byte(left);
            self.op(Pop(De));
            self.op(Alu(operation, D));
        }
    }

    /// Works out a word or an actor in HL.
    pub fn word(&mut self, value: &Expr) {
        if self.known.is(IN_HL, value) {
            return;
        }
        match &value.kind {
            Operation::Result => return,
            _ if self.fits_pair(value) => self.load_pair(Hl, value),
            Operation::Load(place) => {
                let low = self.locate(place, 0);
                self.op(Ld(A, low));
                let high = self.next_byte(low);
                self.ops(&[Ld(H, high), Ld(L, A)]);
            }
            Operation::Unary(extension @ (Unary::ZeroExtend | Unary::SignExtend), byte) => {
                self.byte(byte);
                self.extend(Hl, *extension);
            }
            Operation::Unary(Unary::ActorAt, number) => self.actor_at(number),
            Operation::Unary(Unary::ShiftLeft(7), inner) => {
                self.word(inner);
                self.ops(&[Alu(Xor, A), Srl(H), Rr(L), Rra, Ld(H, L), Ld(L, A)]);
            }
            Operation::Unary(operator, inner) => {
                self.word(inner);
                let (steps, count): (&[Instruction], _) = match *operator {
                    Unary::ShiftLeft(count) => (&[AddPair(Hl, Hl)], count),
                    Unary::ShiftRight(count) => (&[Srl(H), Rr(L)], count),
                    Unary::ShiftRightSigned(count) => (&[Sra(H), Rr(L)], count),
                    _ => (&[Ld(De, self.stride(*operator)), AddPair(Hl, De)], 1),
                };
                (0..count).for_each(|_| self.ops(steps));
            }
            Operation::Binary(Binary::Join, high, low) => self.join(high, low),
            Operation::Binary(operator, left, right) => self.word_binary(*operator, left, right),
            Operation::Const(_) => unreachable!("a constant fits a pair"),
        }
        self.known.holds[IN_HL] = Some(value.clone());
    }

    fn join(&mut self, high: &Expr, low: &Expr) {
        if let (Some(second), Some(first)) = (high.place(), low.place())
            && self.is_far(first)
            && !self.is_field(first)
            && !self.program.vars[first.var].is_packed
            && is_next_element(
                first,
                second,
                storage::is_in_page(self.program, first.var, Cpu::Z80),
            )
        {
            let at = self.locate(first, 0);
            return self.ops(&[Ld(A, at), Inc(Hl), Ld(H, at), Ld(L, A)]);
        }
        self.byte(high);
        if self.is_plain_load(low) {
            self.op(Ld(H, A));
            self.byte(low);
        } else {
            self.op(Push(Af));
            self.byte(low);
            self.op(Pop(Hl));
        }
        self.op(Ld(L, A));
    }

    /// How far it is to the next actor's record.
    pub fn stride(&self, next: Unary) -> Operand {
        let records = storage::Records::of(self.program);
        match next {
            Unary::NextShortActor if records.short_ones > 0 => number(records.short_size),
            _ => RECORD_SIZE,
        }
    }

    fn actor_at(&mut self, number: &Expr) {
        self.word(&number.clone().unary(Unary::ZeroExtend));
        if storage::Records::of(self.program).short_ones > 0 {
            self.ops(&[AddPair(Hl, Hl), Ld(De, Immediate(names::ACTOR_LIST.into()))]);
            return self.ops(&[AddPair(Hl, De), Ld(E, AtHl), Inc(Hl), Ld(D, AtHl), ExDeHl]);
        }
        self.ops(&[Ld(D, H), Ld(E, L)]);
        let size = storage::record_size(self.program);
        for bit in (0..size.ilog2()).rev() {
            self.op(AddPair(Hl, Hl));
            if size >> bit & 1 != 0 {
                self.op(AddPair(Hl, De));
            }
        }
        self.ops(&[Ld(De, Immediate(names::ACTORS.into())), AddPair(Hl, De)]);
    }

    fn word_binary(&mut self, operator: Binary, left: &Expr, right: &Expr) {
        match (operator, right.value()) {
            (Binary::Add, Some(step @ (1..=3 | 0xFFFD..))) => {
                self.word(left);
                (0..(step as i16).abs())
                    .for_each(|_| self.op(if step <= 3 { Inc(Hl) } else { Dec(Hl) }));
            }
            (Binary::Add | Binary::Subtract, _) => {
                let pair = self.word_pair(left, right, operator.commutes());
                if operator == Binary::Add {
                    return self.op(AddPair(Hl, pair));
                }
                self.ops(&[Alu(Or, A), SbcHl(pair)]);
            }
            (Binary::Or | Binary::Xor, _)
                if let (Some((half, byte)), Some(source)) =
                    (only_byte(right), self.word_source(left)) =>
            {
                self.byte(byte);
                if !self.known.is(IN_HL, left) {
                    self.op(Ld(Hl, source));
                }
                self.ops(&[Alu(arithmetic(operator), half), Ld(half, A)]);
            }
            (_, constant) => {
                let (high, low) = halves(match constant {
                    Some(_) => {
                        self.word(left);
                        De
                    }
                    None => self.word_pair(left, right, true),
                });
                let changes_nothing = if operator == Binary::And { 255 } else { 0 };
                for (shift, mine, other) in [(0, L, low), (8, H, high)] {
                    let byte = constant.map(|constant| constant >> shift & 255);
                    if byte != Some(changes_nothing) {
                        let change = Alu(arithmetic(operator), byte.map_or(other, number));
                        self.ops(&[Ld(A, mine), change, Ld(mine, A)]);
                    }
                }
            }
        }
    }

    pub fn push_word(&mut self, value: &Expr) {
        let home = value.place().and_then(|place| self.whole_home(place));
        if home.is_none() {
            self.word(value);
        }
        self.op(Push(home.unwrap_or(Hl)));
    }

    /// Puts the left in HL and the right in the pair that it gives, or either way round if it does
    /// not matter.
    pub fn word_pair(&mut self, left: &Expr, right: &Expr, commutes: bool) -> Operand {
        let is_in_bc = |side: &Expr| side.place().and_then(|it| self.whole_home(it)) == Some(Bc);
        let is_better_swapped = !self.known.is(IN_HL, left)
            && (is_in_bc(left)
                || self.fits_pair(left) && (self.known.is(IN_HL, right) || !self.fits_pair(right)));
        let (left, right) = if commutes && is_better_swapped && !is_in_bc(right) {
            (right, left)
        } else {
            (left, right)
        };
        if is_in_bc(right) {
            self.word(left);
            return Bc;
        }
        if self.fits_pair(right) {
            self.word(left);
            self.load_pair(De, right);
        } else if self.fits_pair(left) {
            self.word(right);
            self.op(ExDeHl);
            self.load_pair(Hl, left);
        } else {
            self.push_word(right);
            self.word(left);
            self.op(Pop(De));
        }
        De
    }

    /// Whether it can be put in HL or DE without changing the other.
    pub fn fits_pair(&self, value: &Expr) -> bool {
        match &value.kind {
            Operation::Unary(Unary::ZeroExtend | Unary::SignExtend, byte) => self.is_simple(byte),
            Operation::Load(place) => self.whole_home(place).is_some() || self.is_simple(value),
            _ => value.value().is_some(),
        }
    }

    pub fn load_pair(&mut self, pair: Operand, value: &Expr) {
        let (high, low) = halves(pair);
        self.borrow(effects::named(pair));
        match &value.kind {
            _ if let Some(source) = self.word_source(value) => self.op(Ld(pair, source)),
            Operation::Load(place) if let Some(index @ (Ix | Iy)) = self.whole_home(place) => {
                self.ops(&[Push(index), Pop(pair)]);
            }
            Operation::Load(place) => {
                for (byte, half) in [low, high].into_iter().enumerate() {
                    let source = self.locate(place, byte);
                    self.op(Ld(half, source));
                }
            }
            Operation::Unary(Unary::ZeroExtend, byte)
                if !self.known.is(IN_A, byte)
                    && byte_of(byte).is_some_and(|(place, _)| self.is_at_hand(place)) =>
            {
                let source = self.operand(byte);
                self.ops(&[Ld(low, source), Ld(high, number(0))]);
            }
            Operation::Unary(extension, byte) => {
                self.byte(byte);
                self.extend(pair, *extension);
            }
            _ => unreachable!("it was checked to fit a pair"),
        }
    }

    fn extend(&mut self, pair: Operand, extension: Unary) {
        let (high, low) = halves(pair);
        self.op(Ld(low, A));
        if extension == Unary::ZeroExtend {
            return self.op(Ld(high, number(0)));
        }
        self.ops(&[Alu(Add, A), Alu(Sbc, A), Ld(high, A)]);
    }
}

/// The one half of a word that may not be 0, with the half of HL that it goes with.
fn only_byte(word: &Expr) -> Option<(Operand, &Expr)> {
    match &word.kind {
        Operation::Binary(Binary::Join, high, low) if low.value() == Some(0) => Some((H, high)),
        _ => Some((L, word.extended_byte()?)),
    }
}

pub fn arithmetic(operator: Binary) -> Arithmetic {
    match operator {
        Binary::Add => Add,
        Binary::Subtract => Sub,
        Binary::And => And,
        Binary::Or => Or,
        Binary::Xor => Xor,
        Binary::Join => unreachable!("joining is not an instruction"),
    }
}

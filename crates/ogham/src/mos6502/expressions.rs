//! The 6502 back end: expressions and addresses.

use romancer_assembler::typed::mos6502::{
    Implied::*, Instruction, Instruction::*, Mnemonic, Mnemonic::*, Operand,
};
use romancer_assembler::typed::{Part, Value};

use romancer_hardware::Cpu;

use super::{A, Byte, Generator, after, shift, with_number};
use crate::ir::{Binary, Expr, Operation, Place, Unary, Width};
use crate::names;
use crate::storage;

const HALVE_SIGNED: [Instruction; 2] = [with_number(Cmp, 128), shift(Ror)];

impl Generator<'_> {
    pub fn take_scratch(&mut self) -> Byte {
        self.scratch += 1;
        self.most_scratch = self.most_scratch.max(self.scratch);
        Byte::at(names::SCRATCH, self.scratch - 1)
    }

    /// Keeps A in a scratch byte.
    pub fn park(&mut self) -> Byte {
        let copy = self.take_scratch();
        self.store(&copy);
        copy
    }

    fn halves(&self, place: &Place, offset: usize, index: Option<Byte>) -> [Byte; 2] {
        let (name, length) =
            (names::var(place.var), storage::count(self.program, place.var, Cpu::Mos6502));
        [0, length].map(|half| Byte::At {
            name,
            offset: offset + half,
            index: index.clone().map(Box::new),
        })
    }

    /// A place's two bytes, if reaching them takes no arithmetic.
    fn direct(&self, place: &Place) -> Option<[Byte; 2]> {
        let Some(index) = &place.index else { return Some(self.halves(place, 0, None)) };
        match index.value() {
            Some(constant) => Some(self.halves(place, constant.into(), None)),
            None if index.width == Width::Word => None,
            // Y cannot be loaded through itself, and a place must not move while it is written.
            None => Some(self.halves(
                place,
                0,
                Some(self.simple(index).filter(|byte| byte.leaves_y() && !index.reads(place.var))?),
            )),
        }
    }

    /// A place's two bytes, unless its index is a word.
    pub fn reach(&mut self, place: &Place) -> Option<[Byte; 2]> {
        self.direct(place).or_else(|| {
            self.byte(place.index.as_ref().filter(|index| index.width != Width::Word)?);
            let index = self.park();
            Some(self.halves(place, 0, Some(index)))
        })
    }

    /// Makes `(ogham_pointer),y` one half of an element whose index is a word.
    pub fn point_at(&mut self, place: &Place, half: usize) {
        let Some(index) = &place.index else { return };
        let (index, offset) = match &index.kind {
            Operation::Binary(Binary::Add, start, more) if let Some(more) = more.value() => {
                (&**start, more)
            }
            _ => (&**index, 0),
        };
        let [low, high] = self.word(index);
        let offset =
            usize::from(offset) + half * storage::count(self.program, place.var, Cpu::Mos6502);
        let base = Value::from(names::var(place.var)).plus(offset as i32);
        let part = |part| Operand::Immediate(base.part(part));
        let point = |byte| With(Sta, Operand::At(after(names::POINTER, byte)));
        self.load(&high);
        self.ops(&[Bare(Clc), With(Adc, part(Part::High)), point(1)]);
        self.ops(&[With(Lda, part(Part::Low)), point(0)]);
        if low.leaves_y() {
            self.apply(Ldy, &low);
        } else {
            self.load(&low);
            self.op(Bare(Tay));
        }
    }

    /// A byte that needs no working out.
    pub fn simple(&self, value: &Expr) -> Option<Byte> {
        let (place, half) = match &value.kind {
            Operation::Const(constant) => return Some(Byte::Immediate(*constant as u8)),
            Operation::Unary(Unary::ActorAt, number) => return self.simple(number),
            Operation::Load(place) => (place, 0),
            Operation::Unary(Unary::Low, word) => (word.place()?, 0),
            Operation::Unary(Unary::High, word) => (word.place()?, 1),
            _ => return None,
        };
        self.direct(place).map(|halves| halves[half].clone())
    }

    /// Whether it is quicker to have this in A, and the other as the operand.
    pub fn is_better_first(&self, value: &Expr, other: &Expr) -> bool {
        self.simple(value)
            .is_none_or(|byte| self.known.is(A, &byte) && self.simple(other).is_some())
    }

    pub fn operand(&mut self, value: &Expr) -> Byte {
        self.simple(value).unwrap_or_else(|| {
            self.byte(value);
            self.park()
        })
    }

    /// Works out a byte or an actor in A. Unless it is simple or a result, the flags match it.
    pub fn byte(&mut self, value: &Expr) {
        match &value.kind {
            _ if let Some(byte) = self.simple(value) => self.load(&byte),
            Operation::Result | Operation::Const(_) => {}
            Operation::Load(place) => self.load_half(place, 0),
            Operation::Unary(half @ (Unary::Low | Unary::High), word) => {
                let half = usize::from(*half == Unary::High);
                match word.place() {
                    Some(place) => self.load_half(place, half),
                    None => {
                        let halves = self.word(word);
                        self.apply(Lda, &halves[half]);
                    }
                }
            }
            Operation::Unary(operator, inner) => {
                self.byte(inner);
                let (steps, count): (&[Instruction], _) = match *operator {
                    Unary::ShiftLeft(count) => (&[shift(Asl)], count),
                    Unary::ShiftRight(count) => (&[shift(Lsr)], count),
                    Unary::ShiftRightSigned(count) => (&HALVE_SIGNED, count),
                    Unary::NextActor | Unary::NextShortActor => {
                        (&[Bare(Clc), with_number(Adc, 1)], 1)
                    }
                    _ => (&[], 0),
                };
                (0..count).for_each(|_| self.ops(steps));
            }
            Operation::Binary(operator, left, right) => {
                let swap = operator.commutes() && self.is_better_first(right, left);
                let (left, right) = if swap { (right, left) } else { (left, right) };
                let right = self.operand(right);
                self.byte(left);
                let mnemonic = self.begin(*operator);
                self.apply(mnemonic, &right);
            }
        }
    }

    fn load_half(&mut self, place: &Place, half: usize) {
        match &place.index {
            Some(index) if index.width != Width::Word => {
                self.byte(index);
                self.op(Bare(Tay));
                let start = after(
                    names::var(place.var),
                    half * storage::count(self.program, place.var, Cpu::Mos6502),
                );
                self.op(With(Lda, Operand::AtY(start)));
            }
            _ => {
                self.point_at(place, half);
                self.op(With(Lda, Operand::IndirectY(names::POINTER.into())));
            }
        }
    }

    /// Prepares the carry, and gives the instruction.
    fn begin(&mut self, operator: Binary) -> Mnemonic {
        let (carry, mnemonic) = match operator {
            Binary::Add => (Some(Clc), Adc),
            Binary::Subtract => (Some(Sec), Sbc),
            Binary::And => (None, And),
            Binary::Or => (None, Ora),
            Binary::Xor => (None, Eor),
            Binary::Join => unreachable!("joining is not an instruction"),
        };
        carry.into_iter().for_each(|it| self.op(Bare(it)));
        mnemonic
    }

    /// A word's low and high bytes, worked out if they need to be.
    pub fn word(&mut self, value: &Expr) -> [Byte; 2] {
        match &value.kind {
            Operation::Const(constant) => constant.to_le_bytes().map(Byte::Immediate),
            Operation::Result => Byte::result(),
            Operation::Load(place) => self.reach(place).unwrap_or_else(|| {
                [0, 1].map(|half| {
                    self.load_half(place, half);
                    self.park()
                })
            }),
            Operation::Unary(Unary::ZeroExtend, byte) => [self.operand(byte), Byte::Immediate(0)],
            Operation::Unary(Unary::SignExtend, byte) => {
                let low = self.operand(byte);
                self.load(&low);
                self.ops(&[
                    shift(Asl),
                    with_number(Lda, 0),
                    with_number(Adc, 255),
                    with_number(Eor, 255),
                ]);
                [low, self.park()]
            }
            Operation::Binary(Binary::Join, high, low) => [self.operand(low), self.operand(high)],
            _ => {
                let halves = [self.take_scratch(), self.take_scratch()];
                self.word_into(&halves, value);
                halves
            }
        }
    }

    pub fn copy(&mut self, target: &[Byte; 2], source: &[Byte; 2]) {
        for (target, source) in
            target.iter().zip(source).filter(|(target, source)| target != source)
        {
            self.load(source);
            self.store(target);
        }
    }

    pub fn word_into(&mut self, target: &[Byte; 2], value: &Expr) {
        match &value.kind {
            Operation::Binary(operator, left, right) if *operator != Binary::Join => {
                let (left, right) = (self.word(left), self.word(right));
                let mnemonic = self.begin(*operator);
                for half in 0..2 {
                    let is_idle = matches!(operator, Binary::Or | Binary::Xor)
                        && right[half] == Byte::Immediate(0);
                    if is_idle && left[half] == target[half] {
                        continue;
                    }
                    self.load(&left[half]);
                    if !is_idle {
                        self.apply(mnemonic, &right[half]);
                    }
                    self.store(&target[half]);
                }
            }
            Operation::Unary(Unary::ShiftLeft(7), inner) => {
                let [low, high] = self.word(inner);
                self.load(&high);
                self.op(shift(Lsr));
                self.load(&low);
                self.op(shift(Ror));
                self.store(&target[1]);
                self.load(&Byte::Immediate(0));
                self.op(shift(Ror));
                self.store(&target[0]);
            }
            Operation::Unary(
                operator @ (Unary::ShiftLeft(count)
                | Unary::ShiftRight(count)
                | Unary::ShiftRightSigned(count)),
                inner,
            ) => {
                // One half stays in A, and the other is shifted in memory.
                let (in_a, steps, other): (usize, &[Instruction], _) = match operator {
                    Unary::ShiftLeft(_) => (0, &[shift(Asl)], Rol),
                    Unary::ShiftRight(_) => (1, &[shift(Lsr)], Ror),
                    _ => (1, &HALVE_SIGNED, Ror),
                };
                let source = self.word(inner);
                let in_memory = if target[0].leaves_y() {
                    target[1 - in_a].clone()
                } else {
                    self.take_scratch()
                };
                if source[1 - in_a] != in_memory {
                    self.load(&source[1 - in_a]);
                    self.store(&in_memory);
                }
                self.load(&source[in_a]);
                for _ in 0..*count {
                    self.ops(steps);
                    self.apply(other, &in_memory);
                }
                self.store(&target[in_a]);
                if in_memory != target[1 - in_a] {
                    self.load(&in_memory);
                    self.store(&target[1 - in_a]);
                }
            }
            _ => {
                let source = self.word(value);
                self.copy(target, &source);
            }
        }
    }
}

//! The 6502 back end: setting a place.

use romancer_assembler::typed::mos6502::{
    Condition::*, Implied::*, Instruction::*, Mnemonic::*, Operand,
};

use super::{Byte, Generator, X, ZERO_FLAG};
use crate::ir::{Binary, Expr, ME, Operation, Place, Unary, Width};
use crate::names;

impl Generator<'_> {
    pub fn set_me(&mut self, value: &Expr) {
        match (&value.kind, self.simple(value)) {
            (Operation::Unary(Unary::NextActor | Unary::NextShortActor, old), _)
                if old.place() == Some(&Place::of(ME)) =>
            {
                self.load_index(X, &Byte::me());
                self.op(Bare(Inx));
            }
            (_, Some(byte)) if byte.index().is_none() => self.load_index(X, &byte),
            _ => {
                self.byte(value);
                self.op(Bare(Tax));
            }
        }
        self.apply(Stx, &Byte::me());
        self.known.forget(|held| held.mentions(names::var(ME)));
        self.known.holds[X] = Some(Byte::me());
    }

    pub fn set(&mut self, place: &Place, value: &Expr) {
        let Some(target) = self.reach(place) else {
            let halves = if value.width == Width::Word {
                self.word(value).to_vec()
            } else {
                vec![self.operand(value)]
            };
            for (half, byte) in halves.iter().enumerate() {
                self.point_at(place, half);
                // Loading through Y would lose the low byte of the address.
                let byte =
                    if byte.leaves_y() { byte.clone() } else { self.spill(byte, place, half) };
                self.load(&byte);
                self.op(With(Sta, Operand::IndirectY(names::POINTER.into())));
                self.known.forget(|held| held.mentions(names::var(place.var)));
            }
            return;
        };
        let step = match &value.kind {
            Operation::Binary(Binary::Add, old, step)
                if old.place() == Some(place) && target[0].leaves_y() =>
            {
                Some(&**step)
            }
            _ => None,
        };
        let small_step = step.and_then(|step| match step.value() {
            Some(constant @ ..256) => Some(Expr::constant(Width::Byte, constant)),
            _ => step.extended_byte().cloned(),
        });
        match (value.width, step.and_then(Expr::value)) {
            (Width::Byte, Some(step @ (1 | 255))) => {
                self.apply(if step == 1 { Inc } else { Dec }, &target[0]);
                self.known.holds[ZERO_FLAG] = Some(target[0].clone());
            }
            (Width::Word, Some(1)) => {
                self.apply(Inc, &target[0]);
                self.unless(NotZero, |this| this.apply(Inc, &target[1]));
            }
            (Width::Word, _) if let Some(step) = small_step => {
                self.byte(&step);
                self.op(Bare(Clc));
                self.apply(Adc, &target[0]);
                self.store(&target[0]);
                self.unless(NoCarry, |this| this.apply(Inc, &target[1]));
            }
            (Width::Word, _) if self.can_overwrite(place, value) => self.word_into(&target, value),
            (Width::Word, _) => {
                let copy = [self.take_scratch(), self.take_scratch()];
                self.word_into(&copy, value);
                self.copy(&target, &copy);
            }
            _ => {
                self.byte(value);
                self.store(&target[0]);
            }
        }
    }

    fn spill(&mut self, byte: &Byte, place: &Place, half: usize) -> Byte {
        self.load(byte);
        let copy = self.park();
        self.point_at(place, half);
        copy
    }

    /// Whether writing the place's low byte first can spoil nothing that is still to be read.
    fn can_overwrite(&self, place: &Place, value: &Expr) -> bool {
        let is_safe = |side: &Expr| !side.reads(place.var) || side.place() == Some(place);
        match &value.kind {
            Operation::Binary(Binary::Join, ..) => !value.reads(place.var),
            Operation::Binary(_, left, right) => is_safe(left) && is_safe(right),
            Operation::Unary(_, inner) => is_safe(inner),
            _ => is_safe(value),
        }
    }
}

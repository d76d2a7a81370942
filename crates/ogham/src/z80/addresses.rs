//! The Z80 back end: reaching a place.

use romancer_assembler::typed::z80::{Arithmetic::Add, Instruction::*, Operand, Operand::*};
use romancer_assembler::typed::{Part, Value};
use romancer_hardware::Cpu;

use super::{Generator, IN_IY};
use crate::ir::{Binary, Expr, ME, Operation, Place, Shape, Unary, Width};
use crate::{declare, names, storage};

/// A byte that is in a place: the whole of it, or one half.
pub fn byte_of(value: &Expr) -> Option<(&Place, usize)> {
    match &value.kind {
        Operation::Load(place) => Some((place, 0)),
        Operation::Unary(Unary::Low, word) => Some((word.place()?, 0)),
        Operation::Unary(Unary::High, word) => Some((word.place()?, 1)),
        _ => None,
    }
}

/// An index without any constant that is added to it, and that constant.
fn split(index: &Expr) -> (&Expr, u16) {
    match &index.kind {
        Operation::Binary(Binary::Add, start, more) if let Some(more) = more.value() => {
            (start, more)
        }
        _ => (index, 0),
    }
}

/// Whether two elements are next to each other. Only outside a page could a byte's index
/// wrap round between them.
pub fn is_next_element(first: &Place, second: &Place, is_in_page: bool) -> bool {
    let (Some(index), Some(next)) = (&first.index, &second.index) else { return false };
    let ((start, offset), (next_start, next_offset)) = (split(index), split(next));
    (first.var, start, offset.wrapping_add(1)) == (second.var, next_start, next_offset)
        && (is_in_page || index.width == Width::Word)
}

impl Generator<'_> {
    pub fn is_field(&self, place: &Place) -> bool {
        matches!(self.program.vars[place.var].shape, Shape::Field(_))
    }

    /// The register or the pair that a variable is in.
    pub fn whole_home(&self, place: &Place) -> Option<Operand> {
        if place.var == ME { Some(Ix) } else { self.homes.of.get(&place.var).copied() }
    }

    /// Whether reaching it takes any working out.
    pub fn is_far(&self, place: &Place) -> bool {
        self.address(place, 0).is_none() && !self.is_at_hand(place)
    }

    /// Whether it is an element that can be reached with no change but to A and HL.
    pub fn is_near(&self, place: &Place) -> bool {
        let is_easy = |index: &Expr| self.is_plain_load(split(index).0);
        storage::is_in_page(self.program, place.var, Cpu::Z80)
            && place.index.as_deref().is_some_and(is_easy)
    }

    /// Whether it is a byte in a register or in a field at hand.
    pub fn is_in_reach(&self, value: &Expr) -> bool {
        byte_of(value)
            .is_some_and(|(place, _)| self.address(place, 0).is_none() && self.is_at_hand(place))
    }

    /// A place's address, if it is fixed.
    pub fn address(&self, place: &Place, byte: usize) -> Option<Value> {
        let name = names::var(place.var);
        let size = storage::size(self.program.vars[place.var].width, Cpu::Z80);
        match place.index.as_ref().map(|index| index.value()) {
            None if self.whole_home(place).is_some() => None,
            None => Some(Value::from(name).plus(byte as i32)),
            Some(None) => None,
            Some(Some(actor)) if self.is_field(place) => Some(
                declare::record(storage::Records::of(self.program), actor, Some(name))
                    .plus(byte as i32),
            ),
            Some(Some(index)) => {
                Some(Value::from(name).plus((usize::from(index) * size + byte) as i32))
            }
        }
    }

    /// Whether it is in a register, or a field that can be reached with no change but to IY.
    pub fn is_at_hand(&self, place: &Place) -> bool {
        match &place.index {
            None => self.whole_home(place).is_some_and(|home| !matches!(home, Ix | Iy)),
            Some(actor) => {
                self.is_field(place) && actor.place().is_some_and(|actor| actor.index.is_none())
            }
        }
    }

    /// Whether it can be put in A with no other change.
    pub fn is_plain_load(&self, value: &Expr) -> bool {
        let is_mine = |place: &Place| {
            place.index.as_ref().is_none_or(|actor| actor.place() == Some(&Place::of(ME)))
        };
        value.value().is_some()
            || byte_of(value)
                .is_some_and(|(place, _)| self.address(place, 0).is_some() || is_mine(place))
    }

    /// An operand for one byte of a place. Only one that is neither fixed nor at hand changes A.
    pub fn locate(&mut self, place: &Place, byte: usize) -> Operand {
        let (var, name) = (&self.program.vars[place.var], Value::from(names::var(place.var)));
        if let Some(address) = self.address(place, byte) {
            return At(address);
        }
        let Some(index) = &place.index else {
            return match self.whole_home(place).expect("it has no address") {
                Ix => IxLow,
                Iy => IyLow,
                home => home.halves().map_or(home, |(high, low)| [low, high][byte]),
            };
        };
        if self.is_field(place) {
            let offset = name.plus(byte as i32);
            if index.place() == Some(&Place::of(ME)) {
                return AtIx(offset);
            }
            self.point_iy(index);
            return AtIy(offset);
        }
        if var.is_packed {
            self.pick(place.var, index);
            (0..byte).for_each(|_| self.op(Inc(Hl)));
            return AtHl;
        }
        let size = storage::size(var.width, Cpu::Z80);
        let is_in_page = storage::is_in_page(self.program, place.var, Cpu::Z80);
        // Within a page the low byte of the address wraps just as a byte index does.
        let (index, offset) =
            if is_in_page || index.width == Width::Word { split(index) } else { (&**index, 0) };
        let start = name.plus((usize::from(offset) * size + byte) as i32);
        // An index that is negative may be put right by an offset beyond the end.
        let is_inside = usize::from(offset) < self.program.length(place.var);
        let whole = if is_inside { start } else { start.part(Part::Wrapped) };
        if is_in_page {
            self.byte(&if size == 2 {
                index.clone().unary(Unary::ShiftLeft(1))
            } else {
                index.clone()
            });
            self.ops(&[Alu(Add, Immediate(start.part(Part::Low))), Ld(L, A)]);
            self.op(Ld(H, Immediate(name.part(Part::High))));
        } else if index.place().and_then(|index| self.whole_home(index)) == Some(Bc) {
            self.op(Ld(Hl, Immediate(whole)));
            (0..size).for_each(|_| self.op(AddPair(Hl, Bc)));
        } else {
            match index.width {
                Width::Byte => self.word(&index.clone().unary(Unary::ZeroExtend)),
                _ => self.word(index),
            }
            (1..size).for_each(|_| self.op(AddPair(Hl, Hl)));
            self.ops(&[Ld(De, Immediate(whole)), AddPair(Hl, De)]);
        }
        AtHl
    }

    /// The operand for a word's high byte, straight after using `low` for its low byte.
    pub fn next_byte(&mut self, low: Operand) -> Operand {
        match low {
            AtIx(offset) => AtIx(offset.plus(1)),
            AtIy(offset) => AtIy(offset.plus(1)),
            C => B,
            _ => {
                self.op(Inc(Hl));
                AtHl
            }
        }
    }

    fn point_iy(&mut self, actor: &Expr) {
        let is_home = actor.place().and_then(|actor| self.whole_home(actor)) == Some(Iy);
        if !is_home && !self.known.is(IN_IY, actor) {
            match self.word_source(actor) {
                Some(source) => self.op(Ld(Iy, source)),
                None => {
                    self.word(actor);
                    self.ops(&[Push(Hl), Pop(Iy)]);
                }
            }
            self.known.holds[IN_IY] = Some(actor.clone());
        }
    }
}

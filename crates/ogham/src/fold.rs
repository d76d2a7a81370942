//! What each operator does, and building expressions with what is known folded away.

use crate::ir::{Binary, Expr, Label, Operation, Place, Stmt, Test, Unary, Width};

impl Unary {
    /// The caller cuts the answer to its width.
    pub fn apply(self, value: u16, from: Width) -> u16 {
        let signed = if from == Width::Word { value as i16 } else { (value as i8).into() };
        match self {
            Self::ZeroExtend | Self::Low | Self::ActorAt => value,
            Self::SignExtend => signed as u16,
            Self::High => value >> 8,
            Self::ShiftLeft(count) => value << count,
            Self::ShiftRight(count) => value >> count,
            Self::ShiftRightSigned(count) => (signed >> count) as u16,
            Self::NextActor | Self::NextShortActor => value + 1,
        }
    }
}

impl Binary {
    pub fn apply(self, left: u16, right: u16) -> u16 {
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Join => left << 8 | right,
        }
    }

    pub fn commutes(self) -> bool {
        !matches!(self, Self::Subtract | Self::Join)
    }
}

impl Stmt {
    /// The cheapest branch that means the same, or nothing if it would never be taken.
    pub fn branch(test: Test, left: Expr, right: Expr, target: Label) -> Option<Self> {
        let (width, is_ordering) = (left.width, matches!(test, Test::Below | Test::NotBelow));
        let constant = |value| Expr::constant(width, value);
        let is_byte = |side: &Expr| {
            side.extended_byte().is_some() || side.value().is_some_and(|value| value < 256)
        };
        let (test, left, right) = match (left.value(), right.value()) {
            (Some(left), Some(right)) => {
                return test.holds(left, right).then_some(Self::Jump(target));
            }
            (Some(_), None) if !is_ordering => (test, right, left),
            (Some(value), None) if value < width.mask() => {
                (test.opposite(), right, constant(value + 1))
            }
            (_, Some(1)) if is_ordering => {
                (if test == Test::Below { Test::Equal } else { Test::NotEqual }, left, constant(0))
            }
            (_, Some(0)) if !is_ordering && let Some(half) = left.only_masked_half() => {
                (test, left.unary(half), Expr::constant(Width::Byte, 0))
            }
            _ if width == Width::Word && is_byte(&left) && is_byte(&right) => {
                (test, left.unary(Unary::Low), right.unary(Unary::Low))
            }
            (_, Some(value))
                if width == Width::Word
                    && is_ordering
                    && value & 255 == 0
                    && left.kind != Operation::Result =>
            {
                (test, left.unary(Unary::High), right.unary(Unary::High))
            }
            _ => return Some(Self::Branch(test, left, right, target)),
        };
        Self::branch(test, left, right, target)
    }

    /// With each of its expressions [rebuilt](Expr::rebuilt). A branch may then go altogether.
    pub fn rebuilt(&self, read: &impl Fn(Expr) -> Expr) -> Option<Self> {
        let mut stmt = match self {
            Self::Set(place, value) => Self::Set(place.rebuilt(read), value.rebuilt(read)),
            Self::Pass(value) => Self::Pass(value.rebuilt(read)),
            Self::Return(Some(value)) => Self::Return(Some(value.rebuilt(read))),
            Self::Dispatch(choice, labels) => Self::Dispatch(choice.rebuilt(read), labels.clone()),
            Self::Branch(test, left, right, label) => {
                Self::branch(*test, left.rebuilt(read), right.rebuilt(read), *label)?
            }
            other => other.clone(),
        };
        stmt.attribute(self.origin());
        Some(stmt)
    }
}

impl Place {
    fn rebuilt(&self, read: &impl Fn(Expr) -> Expr) -> Self {
        Self {
            var: self.var,
            index: self.index.as_ref().map(|index| Box::new(index.rebuilt(read))),
        }
    }
}

impl Expr {
    /// Folded afresh, with each load replaced by what `read` makes of it. It has no origin.
    pub fn rebuilt(&self, read: &impl Fn(Self) -> Self) -> Self {
        let rebuilt = match &self.kind {
            Operation::Const(_) | Operation::Result => self.clone(),
            Operation::Load(place) => read(Self::load(self.width, place.rebuilt(read))),
            Operation::Unary(operator, inner) => inner.rebuilt(read).unary(*operator),
            Operation::Binary(operator, left, right) => {
                left.rebuilt(read).binary(*operator, right.rebuilt(read))
            }
        };
        Self::new(rebuilt.width, rebuilt.kind)
    }

    /// If it is a word that a mask has cut down to one byte, which.
    fn only_masked_half(&self) -> Option<Unary> {
        let Operation::Binary(Binary::And, _, mask) = &self.kind else { return None };
        match mask.value().filter(|_| self.width == Width::Word)?.to_le_bytes() {
            [_, 0] => Some(Unary::Low),
            [0, _] => Some(Unary::High),
            _ => None,
        }
    }

    pub fn unary(self, operator: Unary) -> Self {
        let width = match operator {
            Unary::ZeroExtend | Unary::SignExtend => Width::Word,
            Unary::Low | Unary::High => Width::Byte,
            Unary::ActorAt => Width::Actor,
            _ => self.width,
        };
        match (operator, self.kind) {
            (_, Operation::Const(value)) => {
                Self::constant(width, operator.apply(value, self.width))
            }
            (
                Unary::Low,
                Operation::Unary(Unary::ZeroExtend | Unary::SignExtend, byte)
                | Operation::Binary(Binary::Join, _, byte),
            )
            | (Unary::High, Operation::Binary(Binary::Join, byte, _)) => *byte,
            (Unary::High, Operation::Unary(Unary::ZeroExtend, _)) => Self::constant(width, 0),
            (Unary::Low, Operation::Binary(inner, left, right)) => {
                left.unary(operator).binary(inner, right.unary(operator))
            }
            (
                Unary::High,
                Operation::Binary(inner @ (Binary::And | Binary::Or | Binary::Xor), left, right),
            ) => left.unary(operator).binary(inner, right.unary(operator)),
            (Unary::ShiftRight(count @ 8..), kind) => {
                let high = Self::new(width, kind).unary(Unary::High);
                if count == 8 { high } else { high.unary(Unary::ShiftRight(count - 8)) }
                    .unary(Unary::ZeroExtend)
            }
            (Unary::ShiftLeft(count @ 8..), kind) => {
                let low = Self::new(width, kind).unary(Unary::Low);
                let high = if count == 8 { low } else { low.unary(Unary::ShiftLeft(count - 8)) };
                high.binary(Binary::Join, Self::constant(Width::Byte, 0))
            }
            (_, kind) => {
                Self::new(width, Operation::Unary(operator, Box::new(Self { kind, ..self })))
            }
        }
    }

    pub fn binary(self, operator: Binary, right: Self) -> Self {
        let width = if operator == Binary::Join { Width::Word } else { self.width };
        match (self.value(), operator, right.value()) {
            (Some(left), _, Some(right)) => Self::constant(width, operator.apply(left, right)),
            (Some(_), _, None) if operator.commutes() => right.binary(operator, self),
            (Some(0), Binary::Join, _) => right.unary(Unary::ZeroExtend),
            (_, Binary::And, Some(0)) => right,
            (_, Binary::And, Some(all)) if all == width.mask() => self,
            (_, Binary::Add | Binary::Or | Binary::Xor, Some(0)) => self,
            (_, Binary::Subtract, Some(value)) => {
                self.binary(Binary::Add, Self::constant(width, value.wrapping_neg()))
            }
            (_, _, value) => match (self.kind, value) {
                (Operation::Binary(inner, left, earlier), Some(_))
                    if inner == operator && earlier.value().is_some() =>
                {
                    left.binary(operator, earlier.binary(operator, right))
                }
                (kind, _) => {
                    let left = Box::new(Self { kind, ..self });
                    Self::new(width, Operation::Binary(operator, left, Box::new(right)))
                }
            },
        }
    }
}

//! What each operator does, and building expressions with what is known folded away.

use super::ir::{Binary, Expr, Kind, Unary, Width};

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
            Self::NextActor => value + 1,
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

impl Expr {
    pub fn unary(self, operator: Unary) -> Self {
        let width = match operator {
            Unary::ZeroExtend | Unary::SignExtend => Width::Word,
            Unary::Low | Unary::High => Width::Byte,
            Unary::ActorAt => Width::Actor,
            _ => self.width,
        };
        match (operator, self.kind) {
            (_, Kind::Const(value)) => Self::constant(width, operator.apply(value, self.width)),
            (
                Unary::Low,
                Kind::Unary(Unary::ZeroExtend | Unary::SignExtend, byte)
                | Kind::Binary(Binary::Join, _, byte),
            )
            | (Unary::High, Kind::Binary(Binary::Join, byte, _)) => *byte,
            (Unary::High, Kind::Unary(Unary::ZeroExtend, _)) => Self::constant(width, 0),
            (Unary::Low, Kind::Binary(inner, left, right)) => {
                left.unary(operator).binary(inner, right.unary(operator))
            }
            (
                Unary::High,
                Kind::Binary(inner @ (Binary::And | Binary::Or | Binary::Xor), left, right),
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
            (_, kind) => Self::new(width, Kind::Unary(operator, Box::new(Self { kind, ..self }))),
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
                (Kind::Binary(inner, left, earlier), Some(_))
                    if inner == operator && earlier.value().is_some() =>
                {
                    left.binary(operator, earlier.binary(operator, right))
                }
                (kind, _) => {
                    let left = Box::new(Self { kind, ..self });
                    Self::new(width, Kind::Binary(operator, left, Box::new(right)))
                }
            },
        }
    }
}

//! What the passes that serve both processors need to know of an instruction.

use std::hash::Hash;

use romancer_assembler::typed::{Statement, Symbol, Value, mos6502, z80};

/// Where control goes. A jump to a [`Symbol::Name`] leaves the routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flow<C> {
    Straight,
    Jump(Option<C>, Symbol),
    Call(Option<C>, Symbol),
    Return(Option<C>),
    /// To an entry of a jump table.
    Computed,
}

impl<C: Copy> Flow<C> {
    /// Whether the next instruction is never reached from this one.
    pub fn stops(self) -> bool {
        matches!(self, Self::Jump(None, _) | Self::Return(None) | Self::Computed)
    }

    pub fn condition(self) -> Option<C> {
        match self {
            Self::Jump(condition, _) | Self::Call(condition, _) | Self::Return(condition) => {
                condition
            }
            Self::Straight | Self::Computed => None,
        }
    }

    /// The same under another condition, if it can have one.
    pub fn when(self, condition: Option<C>) -> Option<Self> {
        match self {
            Self::Jump(_, to) => Some(Self::Jump(condition, to)),
            Self::Call(_, to) => Some(Self::Call(condition, to)),
            Self::Return(_) => Some(Self::Return(condition)),
            Self::Straight | Self::Computed => None,
        }
    }
}

pub trait Instruction: Copy + Eq + Hash {
    type Condition: Copy + Eq + Hash;

    /// Its likely size. An error only costs some saving.
    fn bytes(self) -> usize;

    fn flow(self) -> Flow<Self::Condition>;

    /// The instruction that does this, if there is one.
    fn with_flow(flow: Flow<Self::Condition>) -> Option<Self>;

    fn opposite(condition: Self::Condition) -> Self::Condition;

    /// The bytes that it leaves on the stack, or takes off it.
    fn pushed(self) -> i32;

    /// Its constant, or the fixed address that it works on.
    fn value_mut(&mut self) -> Option<&mut Value>;

    fn always(flow: Flow<Self::Condition>) -> Self {
        Self::with_flow(flow).expect("both processors can jump, call and return")
    }

    /// The label in its own routine that it goes to, or whose address it takes.
    fn label(mut self) -> Option<Symbol> {
        let symbol = match self.flow() {
            Flow::Jump(_, to) | Flow::Call(_, to) => to,
            _ => self.value_mut()?.symbol?,
        };
        matches!(symbol, Symbol::Local(..)).then_some(symbol)
    }
}

/// One that a processor runs.
pub trait Native: Instruction {
    fn statement(self) -> Statement;
}

impl Native for z80::Instruction {
    fn statement(self) -> Statement {
        Statement::Z80(self)
    }
}

impl Native for mos6502::Instruction {
    fn statement(self) -> Statement {
        Statement::Mos6502(self)
    }
}

impl Instruction for z80::Instruction {
    type Condition = z80::Condition;

    fn bytes(self) -> usize {
        // What the processor lacks becomes `ld hl` and one more byte.
        self.size().unwrap_or(4)
    }

    fn flow(self) -> Flow<z80::Condition> {
        match self {
            Self::Jq(condition, to) | Self::Jr(condition, to) | Self::Jp(condition, to) => {
                Flow::Jump(condition, to)
            }
            Self::Call(condition, to) => Flow::Call(condition, to),
            Self::Ret(condition) => Flow::Return(condition),
            Self::JpHl => Flow::Computed,
            _ => Flow::Straight,
        }
    }

    fn with_flow(flow: Flow<z80::Condition>) -> Option<Self> {
        match flow {
            Flow::Jump(condition, to @ Symbol::Local(..)) => Some(Self::Jq(condition, to)),
            Flow::Jump(condition, to) => Some(Self::Jp(condition, to)),
            Flow::Call(condition, to) => Some(Self::Call(condition, to)),
            Flow::Return(condition) => Some(Self::Ret(condition)),
            Flow::Straight | Flow::Computed => None,
        }
    }

    fn opposite(condition: z80::Condition) -> z80::Condition {
        condition.opposite()
    }

    fn pushed(self) -> i32 {
        match self {
            Self::Push(_) => 2,
            Self::Pop(_) => -2,
            _ => 0,
        }
    }

    fn value_mut(&mut self) -> Option<&mut Value> {
        use z80::Operand::{At, Immediate};
        match self {
            Self::Ld(At(value), _) | Self::Ld(_, At(value) | Immediate(value)) => Some(value),
            Self::Alu(_, At(value)) | Self::Inc(At(value)) | Self::Dec(At(value)) => Some(value),
            Self::Set(_, At(value)) | Self::Res(_, At(value)) => Some(value),
            _ => None,
        }
    }
}

impl Instruction for mos6502::Instruction {
    type Condition = mos6502::Condition;

    fn bytes(self) -> usize {
        use mos6502::Operand::{At, AtX};
        match self {
            Self::With(_, At(address) | AtX(address)) if !crate::names::is_own(address) => 3,
            _ => self.size().unwrap_or(0),
        }
    }

    fn flow(self) -> Flow<mos6502::Condition> {
        match self {
            Self::Branch(condition, to) | Self::FarBranch(condition, to) => {
                Flow::Jump(Some(condition), to)
            }
            Self::Jmp(to) => Flow::Jump(None, to),
            Self::Jsr(to) => Flow::Call(None, to),
            Self::Rts => Flow::Return(None),
            Self::With(..) | Self::Bare(_) => Flow::Straight,
        }
    }

    fn with_flow(flow: Flow<mos6502::Condition>) -> Option<Self> {
        match flow {
            Flow::Jump(Some(when), to @ Symbol::Local(..)) => Some(Self::FarBranch(when, to)),
            Flow::Jump(None, to) => Some(Self::Jmp(to)),
            Flow::Call(None, to) => Some(Self::Jsr(to)),
            Flow::Return(None) => Some(Self::Rts),
            _ => None,
        }
    }

    fn opposite(condition: mos6502::Condition) -> mos6502::Condition {
        condition.opposite()
    }

    fn pushed(self) -> i32 {
        (self == Self::Bare(mos6502::Implied::Pha)).into()
    }

    fn value_mut(&mut self) -> Option<&mut Value> {
        use mos6502::Operand::{At, AtY};
        if let Self::With(_, At(value) | AtY(value)) = self { Some(value) } else { None }
    }
}

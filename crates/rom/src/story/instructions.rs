//! The instructions that `lib/scripts.og` runs, and their bytes.
//!
//! Each is an opcode and an operand of one byte, or of two if the opcode has its top bit. The
//! arithmetic adds to a total, which the next other instruction uses up.

const WIDE: u8 = 128;

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident = $code:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Op { $($(#[$doc])* $op = $code),* }

        impl Op {
            pub const ALL: &[Self] = &[$(Self::$op),*];
        }
    };
}

ops! {
    // These add. The next opcode after each subtracts.
    Constant = 0,
    Value = 2,
    /// Where an object's state starts in `ROWS`.
    Row = 4,
    Place = 6,
    Room = 8,
    Known = 10,
    // These branch. The next opcode after each does in the other case.
    IfZero = 12,
    IfNegative = 14,
    /// Keeps the total from 0 to the operand.
    Limit = 16,
    Store = 17,
    /// A way out's `if` has held, and its `do` follows.
    Then = 18,
    Give = 19,
    End = 20,
    Start = 21,
    Emit = 22,
    Sound = 23,
    Speaker = 24,
    Say = 25,
    /// The total is its rows. A branch to what it leads to follows, and is passed over.
    Answer = 26,
    Ask = 27,
    Wait = 28,
    // In a node, each of these ends the tick.
    Jump = 29,
    /// The total is the place.
    Walk = 30,
    /// The same.
    Go = 31,
    /// With an operand of 1, the nodes that are waiting never run.
    Stop = 32,
}

pub fn constants() -> impl Iterator<Item = (String, u8)> {
    let ops = Op::ALL.iter().map(|&op| (format!("OP_{}", op.name()), op as u8));
    ops.chain([("WIDE".into(), WIDE)])
}

impl Op {
    pub fn name(self) -> String {
        format!("{self:?}").replace("If", "IF_").to_uppercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

#[derive(Clone, Copy)]
enum Operand {
    Number(usize),
    /// From the end of the instruction.
    Distance(Label),
}

#[derive(Default)]
pub struct Code {
    instructions: Vec<(Op, bool, Operand)>,
    /// The instruction that each stands before.
    labels: Vec<usize>,
}

impl Code {
    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.labels[label.0] = self.instructions.len();
    }

    pub fn push(&mut self, op: Op, operand: usize) {
        self.instructions.push((op, false, Operand::Number(operand)));
    }

    pub fn add(&mut self, op: Op, is_subtracted: bool, operand: usize) {
        self.instructions.push((op, is_subtracted, Operand::Number(operand)));
    }

    pub fn branch(&mut self, op: Op, is_taken_if_so: bool, to: Label) {
        self.instructions.push((op, !is_taken_if_so, Operand::Distance(to)));
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.instructions.iter().map(|instruction| instruction.0)
    }

    /// The bytes, and where in them each of some labels is.
    pub fn bytes(&self, wanted: &[Label]) -> (Vec<u8>, Vec<usize>) {
        let mut starts = Vec::from_iter((0..=self.instructions.len()).map(|index| 2 * index));
        // Widening one instruction may put another's target out of a byte's reach.
        loop {
            let (mut bytes, mut new_starts) = (Vec::new(), vec![0]);
            for (index, &(op, is_other, operand)) in self.instructions.iter().enumerate() {
                let [low, high] = u16::to_le_bytes(match operand {
                    Operand::Number(number) => number as u16,
                    Operand::Distance(to) => {
                        starts[self.labels[to.0]].wrapping_sub(starts[index + 1]) as u16
                    }
                });
                let is_wide = high != 0 || starts[index + 1] - starts[index] > 2;
                bytes.extend([op as u8 | u8::from(is_other) | (u8::from(is_wide) * WIDE), low]);
                bytes.extend(is_wide.then_some(high));
                new_starts.push(bytes.len());
            }
            if new_starts == starts {
                return (bytes, wanted.iter().map(|label| starts[self.labels[label.0]]).collect());
            }
            starts = new_starts;
        }
    }
}

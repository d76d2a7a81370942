//! What the interpreter can do. An instruction is an action, and a mode that finds its operand. Each
//! of those has a label in the interpreter, which is made from its name here.

use romancer_assembler::typed::{Name, Symbol, Value};

use crate::code::{self, Step};
use crate::ir::{Binary, Expr, ME, Operation, Place, Program, Shape, Unary, Width};
use crate::machine::{Flow, Instruction};

/// The accumulator has 16 bits, and a byte in it has zeros above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Action {
    Load,
    /// These two set the index and `me`, and keep the accumulator.
    Index,
    Become,
    Store,
    /// These two also leave the new value in the accumulator.
    Clear,
    Increase,
    AddByte,
    AddWord,
    SubtractByte,
    SubtractWord,
    And,
    Or,
    Xor,
    Join,
    /// Loads a byte with its sign.
    Extend,
    LeftByte,
    LeftWord,
    Right,
    RightSigned,
    Multiply,
    IfEqual,
    IfNotEqual,
    IfBelow,
    IfNotBelow,
    /// These two load their operand.
    IfZero,
    IfNotZero,
    /// Whether it has any of the accumulator's low 8 bits.
    IfNone,
    IfAny,
    Jump,
    /// To the tokens at an address.
    Go,
    Call,
    /// To the processor's code, whose result is a word or nothing, a byte, or the zero flag.
    GoOut,
    CallOut,
    CallForByte,
    CallForFlag,
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    /// These two have no operand.
    Accumulator,
    Me,
    Number,
    Constant,
    /// In the locals' page.
    Near(Size),
    Far(Size),
    /// A field of `me`, or of the actor in the index.
    Mine(Size),
    Theirs(Size),
    Element(Size),
    Packed(Size),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Byte,
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand(pub Mode, pub Value);

pub const ACCUMULATOR: Operand = Operand(Mode::Accumulator, Value::number(0));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub action: Action,
    pub operand: Operand,
    /// Where a branch goes.
    pub target: Option<Symbol>,
    /// A guess, until there is a dictionary.
    pub bytes: usize,
}

pub type Line = code::Line<Token>;
pub type Routine = code::Routine<Token>;

impl Token {
    pub fn new(action: Action, operand: Operand) -> Self {
        Self { action, operand, target: None, bytes: 2 }
    }

    /// The routine that it calls or goes to, whether that is tokens or not.
    pub fn callee(self) -> Option<Name> {
        use Action::*;
        let calls = matches!(self.action, Go | Call | GoOut | CallOut | CallForByte | CallForFlag);
        self.operand.1.name().filter(|_| calls)
    }
}

impl Instruction for Token {
    /// A branch, with no target.
    type Condition = Self;

    fn bytes(self) -> usize {
        self.bytes
    }

    fn flow(self) -> Flow<Self> {
        match (self.action, self.target.or(self.operand.1.symbol)) {
            (Action::Go, _) if self.operand.0 != Mode::Constant => Flow::Computed,
            (Action::Jump | Action::Go, Some(to)) => Flow::Jump(None, to),
            (Action::Call, Some(to)) => Flow::Call(None, to),
            (Action::Return, _) => Flow::Return(None),
            _ => self
                .target
                .map_or(Flow::Straight, |to| Flow::Jump(Some(Self { target: None, ..self }), to)),
        }
    }

    fn with_flow(flow: Flow<Self>) -> Option<Self> {
        let by_address = |action, to: Symbol| Self::new(action, Operand(Mode::Constant, to.into()));
        match flow {
            Flow::Jump(branch, to @ Symbol::Local(..)) => Some(Self {
                target: Some(to),
                ..branch.unwrap_or(Self::new(Action::Jump, ACCUMULATOR))
            }),
            Flow::Jump(None, to) => Some(Self { bytes: 3, ..by_address(Action::Go, to) }),
            Flow::Call(None, to) => Some(Self { bytes: 3, ..by_address(Action::Call, to) }),
            Flow::Return(None) => Some(Self { bytes: 1, ..Self::new(Action::Return, ACCUMULATOR) }),
            _ => None,
        }
    }

    fn opposite(branch: Self) -> Self {
        use Action::*;
        let pairs =
            [[IfEqual, IfNotEqual], [IfBelow, IfNotBelow], [IfZero, IfNotZero], [IfNone, IfAny]];
        let pair = pairs.into_iter().find(|pair| pair.contains(&branch.action));
        let [one, other] = pair.expect("it is a branch");
        Self { action: if branch.action == one { other } else { one }, ..branch }
    }

    fn pushed(self) -> i32 {
        0
    }

    fn value_mut(&mut self) -> Option<&mut Value> {
        Some(&mut self.operand.1)
    }
}

pub fn tokens(routines: &[Routine]) -> impl Iterator<Item = Token> {
    let lines = routines.iter().flat_map(|routine| &routine.lines);
    lines.filter_map(|line| if let Step::Do(token) = line.step { Some(token) } else { None })
}

pub fn tokens_mut(routines: &mut [Routine]) -> impl Iterator<Item = &mut Token> {
    let lines = routines.iter_mut().flat_map(|routine| &mut routine.lines);
    lines.filter_map(|line| if let Step::Do(token) = &mut line.step { Some(token) } else { None })
}

impl Mode {
    /// Whether its operand has 16 bits, and so is in the pool or follows in full.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Constant | Self::Far(_) | Self::Element(_) | Self::Packed(_))
    }

    pub fn has_operand(self) -> bool {
        !matches!(self, Self::Accumulator | Self::Me)
    }
}

impl Size {
    pub fn of(width: Width) -> Self {
        if width == Width::Byte { Self::Byte } else { Self::Word }
    }
}

/// The same number, as the accumulator holds it.
pub fn unextended(value: &Expr) -> &Expr {
    value.extended_byte().unwrap_or(value)
}

pub fn is_me(value: &Expr) -> bool {
    value.place() == Some(&Place::of(ME))
}

/// What the index has to hold to reach a place, if anything, and a number that is added to that.
pub fn index_of<'a>(program: &Program, place: &'a Place) -> Option<(&'a Expr, u16)> {
    let index = place.index.as_deref().filter(|index| index.value().is_none() && !is_me(index))?;
    let var = &program.vars[place.var];
    // A byte's sum could wrap round.
    let may_split = index.width == Width::Word && !var.is_packed;
    Some(match &index.kind {
        Operation::Binary(Binary::Add, start, more)
            if may_split && let Some(more) = more.value() =>
        {
            (unextended(start), more)
        }
        _ => (unextended(index), 0),
    })
}

/// One half of a word that has an address of its own, with how far that is from the word's.
pub fn half_of<'a>(program: &Program, value: &'a Expr) -> Option<(&'a Place, i32)> {
    let Operation::Unary(half @ (Unary::Low | Unary::High), word) = &value.kind else {
        return None;
    };
    let place = word.place()?;
    let var = &program.vars[place.var];
    let is_element = !matches!(var.shape, Shape::Field(_)) && index_of(program, place).is_some();
    (!is_element && !var.is_packed).then_some((place, (*half == Unary::High).into()))
}

/// Whether it can be reached with no change to the accumulator.
pub fn is_operand(program: &Program, value: &Expr) -> bool {
    let value = unextended(value);
    let place = value.place().or(half_of(program, value).map(|half| half.0));
    let is_reached = |place| index_of(program, place).is_none_or(|it| is_operand(program, it.0));
    value.value().is_some() || place.is_some_and(is_reached)
}

pub fn uses_index(program: &Program, value: &Expr) -> bool {
    let mut found = false;
    value.visit(&mut |place| {
        found |= index_of(program, place).is_some() || program.vars[place.var].is_packed
    });
    found
}

//! Machine code as the back ends make it, and gathering that into an object.

use romancer_assembler::typed::{Name, Object, Part, Statement, Symbol, Value};
use romancer_base::Span;
use romancer_hardware::Cpu;
use rustc_hash::FxHashMap;

use crate::ir::{FunctionId, Origin, Program, Speed};
use crate::machine::{Flow, Instruction, Native};
use crate::names::{self, Names};
use crate::paging::{Paging, Residence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<I> {
    Do(I),
    Label(Symbol),
    /// In a jump table: an address, or half of one.
    Entry(Value),
}

impl<I: Instruction> Step<I> {
    pub fn flow(self) -> Flow<I::Condition> {
        if let Self::Do(instruction) = self { instruction.flow() } else { Flow::Straight }
    }

    /// Whether nothing goes on from it to the next line.
    pub fn stops(self) -> bool {
        matches!(self, Self::Entry(_)) || self.flow().stops()
    }

    pub fn bytes(self) -> usize {
        if let Self::Do(instruction) = self { instruction.bytes() } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Line<I> {
    pub step: Step<I>,
    pub origin: Origin,
}

impl<I> From<Step<I>> for Line<I> {
    fn from(step: Step<I>) -> Self {
        Self { step, origin: Origin::default() }
    }
}

/// The line of each label.
pub fn label_places<I>(lines: &[Line<I>]) -> FxHashMap<Symbol, usize> {
    let place = |(at, line): (usize, &Line<I>)| match line.step {
        Step::Label(label) => Some((label, at)),
        _ => None,
    };
    lines.iter().enumerate().filter_map(place).collect()
}

/// How many lines name each label.
pub fn label_uses<I: Instruction>(lines: &[Line<I>]) -> FxHashMap<Symbol, usize> {
    let mut uses = FxHashMap::default();
    let named = lines.iter().filter_map(|line| match line.step {
        Step::Do(instruction) => instruction.label(),
        Step::Entry(entry) => entry.symbol,
        Step::Label(_) => None,
    });
    named.for_each(|label| *uses.entry(label).or_default() += 1);
    uses
}

pub struct Routine<I> {
    pub name: Name,
    /// Absent if the compiler made it up.
    pub span: Option<Span>,
    pub speed: Speed,
    pub residence: Residence,
    pub lines: Vec<Line<I>>,
}

impl<I> Routine<I> {
    pub fn of(program: &Program, paging: &Paging, id: FunctionId, lines: Vec<Line<I>>) -> Self {
        let (name, function) = (names::function(program, id), &program.functions[id]);
        let (span, speed) = (Some(function.span), function.speed);
        Self { name, span, speed, residence: paging.function(id), lines }
    }

    /// `ogham_reset`, which each back end has ready made.
    pub fn reset(
        program: &Program,
        paging: &Paging,
        steps: impl IntoIterator<Item = Step<I>>,
    ) -> Self {
        let lines = steps.into_iter().map(Line::from).collect();
        let name =
            program.function("ogham_reset").map_or(names::RESET, |id| names::function(program, id));
        Self { name, span: None, speed: Speed::Cold, residence: paging.home, lines }
    }
}

pub struct Output<'a> {
    pub program: &'a Program,
    pub cpu: Cpu,
    pub names: Names,
    statements: Vec<(Statement, Option<Span>)>,
}

impl<'a> Output<'a> {
    pub fn new(program: &'a Program, cpu: Cpu) -> Self {
        Self { program, cpu, names: Names::new(program), statements: Vec::new() }
    }

    pub fn push(&mut self, statement: Statement) {
        self.statements.push((statement, None));
    }

    pub fn push_from(&mut self, statement: Statement, source: Option<Span>) {
        self.statements.push((statement, source));
    }

    pub fn label(&mut self, name: Name) {
        self.push(Statement::Label(Symbol::Name(name)));
    }

    pub fn section(&mut self, group: String, in_page: bool, name: Name) {
        self.push(Statement::Section { group, in_page });
        self.label(name);
    }

    /// Writes a section of routines.
    pub fn routines<I: Native>(&mut self, routines: Vec<Routine<I>>) {
        let Some(&Routine { speed, residence, .. }) = routines.last() else { return };
        let group = residence.group(if speed == Speed::Cold { "cold" } else { "code" });
        self.push(Statement::Section { group, in_page: false });
        routines.into_iter().for_each(|routine| self.routine(routine));
    }

    fn routine<I: Native>(&mut self, routine: Routine<I>) {
        self.label(routine.name);
        // Code with no origin belongs to whatever is before it.
        let mut span = routine.span;
        for Line { step, origin } in routine.lines {
            span = origin.0.map(|number| self.program.origins[number as usize].span).or(span);
            let statement = match step {
                Step::Do(instruction) => instruction.statement(),
                Step::Label(label) => Statement::Label(label),
                Step::Entry(whole @ Value { part: Part::Whole, .. }) => {
                    Statement::Words(vec![whole])
                }
                Step::Entry(half) => Statement::Bytes(vec![half]),
            };
            self.statements.push((statement, span));
        }
    }

    pub fn finish(self) -> Object {
        Object::new(self.cpu, self.names.0, self.statements)
    }
}

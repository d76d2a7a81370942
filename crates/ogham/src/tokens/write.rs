//! Writes the tokens of each function, and the dictionary.

use std::collections::BTreeSet;

use romancer_assembler::typed::z80::Instruction as Z80;
use romancer_assembler::typed::{Name, Part, Statement, Symbol, Value};
use rustc_hash::FxHashMap;

use super::dictionary::{Byte, Dictionary, TOKENS};
use super::instructions::{Action, Line, Mode, Operand, Routine, Token, tokens_mut};
use crate::code::{Output, Step};
use crate::ir::Width;
use crate::machine::{Flow, Instruction as _};
use crate::{names, storage};

/// The call that comes before the tokens of a function that the processor calls.
const WAY_IN: i32 = 3;

struct Writer<'a, 'b> {
    out: &'a mut Output<'b>,
    dictionary: Dictionary,
    /// Those of the interpreter's labels that have been named.
    labels: FxHashMap<String, Name>,
}

/// The processor calls those that are `entered`.
pub fn write(out: &mut Output<'_>, mut routines: Vec<Routine>, entered: &BTreeSet<Name>) {
    for token in
        tokens_mut(&mut routines).filter(|it| matches!(it.action, Action::Call | Action::Go))
    {
        if token.callee().is_some_and(|callee| entered.contains(&callee)) {
            token.operand.1.offset += WAY_IN;
        }
    }
    let mut spare_labels = (out.program.labels..).map(names::label);
    let dictionary = loop {
        let dictionary = Dictionary::of(&routines);
        let lengthened =
            routines.iter_mut().map(|it| lengthen(&mut it.lines, &dictionary, &mut spare_labels));
        if lengthened.sum::<usize>() == 0 {
            break dictionary;
        }
    };
    let mut writer = Writer { out, dictionary, labels: FxHashMap::default() };
    routines.iter().for_each(|routine| writer.routine(routine, entered.contains(&routine.name)));
    writer.tables();
}

/// For each line that branches, how far its label is from the end of it.
fn offsets(lines: &[Line], dictionary: &Dictionary) -> Vec<Option<i32>> {
    let (mut end, mut ends, mut labels) = (0, Vec::new(), FxHashMap::default());
    for line in lines {
        match line.step {
            Step::Do(token) => end += dictionary.bytes(token) as i32,
            Step::Entry(_) => end += 2,
            Step::Label(label) => _ = labels.insert(label, end),
        }
        ends.push(end);
    }
    let offset = |(line, end): (&Line, i32)| match line.step {
        Step::Do(token) => Some(labels[&token.target?] - end),
        _ => None,
    };
    lines.iter().zip(ends).map(offset).collect()
}

/// Makes each branch that is out of reach go by an address, and says how many were.
fn lengthen(
    lines: &mut Vec<Line>,
    dictionary: &Dictionary,
    spare_labels: &mut impl Iterator<Item = Symbol>,
) -> usize {
    let (offsets, mut count) = (offsets(lines, dictionary), 0);
    for (line, offset) in std::mem::take(lines).into_iter().zip(offsets) {
        let is_far = offset.is_some_and(|offset| i8::try_from(offset).is_err());
        let (Flow::Jump(branch, label), true) = (line.step.flow(), is_far) else {
            lines.push(line);
            continue;
        };
        let go = Step::Do(Token::new(Action::Go, Operand(Mode::Constant, label.into())));
        let steps = match branch.zip(spare_labels.next()) {
            Some((branch, over)) => {
                let round = Token::always(Flow::Jump(Some(Token::opposite(branch)), over));
                vec![Step::Do(round), go, Step::Label(over)]
            }
            None => vec![go],
        };
        lines.extend(steps.into_iter().map(|step| Line { step, ..line }));
        count += 1;
    }
    count
}

impl Writer<'_, '_> {
    /// The interpreter's label for something, such as `token_add_byte` for `AddByte`.
    fn label(&mut self, thing: &str) -> Name {
        let mut text = String::from("token");
        for letter in thing.chars().filter(char::is_ascii_alphabetic) {
            text.extend(letter.is_ascii_uppercase().then_some('_'));
            text.push(letter.to_ascii_lowercase());
        }
        *self.labels.entry(text).or_insert_with_key(|text| self.out.names.add(text.clone()))
    }

    fn value(&mut self, byte: Byte) -> Value {
        let thing = match byte {
            Byte::Plain(value) => return value,
            Byte::Action(action) => format!("{action:?}"),
            Byte::Mode(mode) => format!("{mode:?}"),
        };
        Value::from(self.label(&thing)).part(Part::Low)
    }

    fn routine(&mut self, routine: &Routine, is_entered: bool) {
        let (program, mut span) = (self.out.program, routine.span);
        self.out.section("cold".into(), false, routine.name);
        if let Some(id) = names::function_of(program, routine.name).filter(|_| is_entered) {
            let takes_byte = program.functions[id].argument() == Some(Width::Byte);
            let way_in = self.label(if takes_byte { "BeginWithByte" } else { "Begin" });
            self.out.push_from(Statement::Z80(Z80::Call(None, Symbol::Name(way_in))), span);
        }
        for (line, offset) in routine.lines.iter().zip(offsets(&routine.lines, &self.dictionary)) {
            span = line.origin.0.map(|origin| program.origins[origin as usize].span).or(span);
            let statement = match line.step {
                Step::Label(label) => Statement::Label(label),
                Step::Entry(entry) => Statement::Words(vec![entry]),
                Step::Do(token) => {
                    let bytes = self.dictionary.spell(token).into_iter().map(|it| self.value(it));
                    Statement::Bytes(
                        bytes.chain(offset.map(|it| Value::number(it & 255))).collect(),
                    )
                }
            };
            self.out.push_from(statement, span);
        }
    }

    /// A form's token has its action and its mode. Any other has its operand and its form's token.
    fn tables(&mut self) {
        let escape = Value::from(self.label("Escape")).part(Part::Low);
        let mut rows = vec![[Value::number(0), escape]];
        for (action, mode) in self.dictionary.forms.clone() {
            rows.push([Byte::Action(action), Byte::Mode(mode)].map(|byte| self.value(byte)));
        }
        self.out.push(Statement::Equate(names::FORMS, Value::number(rows.len() as i32)));
        self.out
            .push(Statement::Equate(names::BIAS, Value::number(storage::bias(self.out.program))));
        for &(form, operand) in &self.dictionary.wholes {
            rows.push([operand, self.dictionary.token_of(form).expect("its form came first")]);
        }
        rows.resize(TOKENS, [Value::number(0); 2]);
        for (column, name) in [names::FIRSTS, names::SECONDS].into_iter().enumerate() {
            self.out.section("code".into(), true, name);
            for rows in rows.chunks(8) {
                self.out.push(Statement::Bytes(rows.iter().map(|row| row[column]).collect()));
            }
        }
        self.out.section("tables".into(), false, names::POOL);
        self.dictionary.pool.iter().for_each(|&word| self.out.push(Statement::Words(vec![word])));
    }
}

//! Yarn's expressions, with Yarn's own order of binding.

use romancer_base::{Diagnostic, Span};
use romancer_game::{Comparison, Condition, CounterId, CounterKind, ObjectId, Sum};

use crate::names::Word;
use crate::story::scope::Scope;
use crate::story::tokens::{Parsed, Tokens};

const ORDERINGS: [(&str, Comparison); 8] = [
    ("<", Comparison::Less),
    ("lt", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("lte", Comparison::AtMost),
    (">", Comparison::Greater),
    ("gt", Comparison::Greater),
    (">=", Comparison::AtLeast),
    ("gte", Comparison::AtLeast),
];
const EQUALITIES: [(&str, bool); 5] =
    [("==", true), ("is", true), ("eq", true), ("!=", false), ("neq", false)];
const JOINS: [(&str, Join); 6] = [
    ("and", Join::And),
    ("&&", Join::And),
    ("or", Join::Or),
    ("||", Join::Or),
    ("xor", Join::Xor),
    ("^", Join::Xor),
];
const FUNCTIONS: [&str; 6] = ["visited", "visited_count", "state", "room", "carrying", "knows"];
/// The ROM adds in 16 bits, and multiplies by adding.
const GREATEST_SUM: i32 = 15_000;
const GREATEST_FACTOR: i32 = 100;
/// Each `xor` doubles what is on its left.
const MOST_TESTS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Join {
    And,
    Or,
    Xor,
}

pub enum Value {
    Number(Sum<CounterId>),
    Truth(Condition),
    Name(Word),
    StateOf(ObjectId),
    Room,
}

/// A value, and where it was written.
pub struct Term(pub Value, pub Span);

impl Term {
    fn expected(&self, what: &str) -> Diagnostic {
        let (found, help) = match self.0 {
            Value::Number(_) => (
                "a number",
                "compare it, as in `$coins > 0`; `not` binds tightly, so bracket what follows it",
            ),
            Value::Truth(_) => {
                ("true or false", "a variable is a number or a flag, and never both")
            }
            _ => ("a name", "a name is only compared, as in `state(\"gate\") == \"open\"`"),
        };
        Diagnostic::error(format!("expected {what}, found {found}")).at(self.1, "").help(help)
    }

    pub fn number(self) -> Parsed<Sum<CounterId>> {
        if let Value::Number(sum) = self.0 { Ok(sum) } else { Err(self.expected("a number")) }
    }

    pub fn truth(self) -> Parsed<Condition> {
        if let Value::Truth(truth) = self.0 {
            Ok(truth)
        } else {
            Err(self.expected("true or false"))
        }
    }

    fn through(&self, last: &Self) -> Span {
        Span { end: last.1.end, ..self.1 }
    }
}

fn tests_in(condition: &Condition) -> usize {
    match condition {
        Condition::Not(inner) => tests_in(inner),
        Condition::All(parts) | Condition::Any(parts) => {
            1 + parts.iter().map(tests_in).sum::<usize>()
        }
        _ => 1,
    }
}

fn join(how: Join, left: Condition, right: Condition, span: Span) -> Parsed<Condition> {
    let joined = match (how, left) {
        (Join::And, Condition::All(parts)) => Condition::All([parts, vec![right]].concat()),
        (Join::Or, Condition::Any(parts)) => Condition::Any([parts, vec![right]].concat()),
        (Join::And, left) => Condition::All(vec![left, right]),
        (Join::Or, left) => Condition::Any(vec![left, right]),
        (Join::Xor, left) if right == Condition::ALWAYS => left.negated(),
        (Join::Xor, left) if right == Condition::Any(Vec::new()) => left,
        (Join::Xor, left) => {
            let both = Condition::All(vec![left.clone(), right.clone()]);
            Condition::All(vec![Condition::Any(vec![left, right]), both.negated()])
        }
    };
    let too_long = || Diagnostic::error(format!("the limit is {MOST_TESTS} tests in a condition"));
    if tests_in(&joined) > MOST_TESTS { Err(too_long().at(span, "")) } else { Ok(joined) }
}

impl Scope<'_> {
    /// Yarn binds `and`, `or` and `xor` alike, which no reader would guess, so a mixture is warned of.
    pub fn expression(
        &mut self,
        tokens: &mut Tokens,
        report: &mut Vec<Diagnostic>,
    ) -> Parsed<Term> {
        let (mut left, mut last) = (self.equality(tokens, report)?, None);
        while let Some(how) = tokens.choose(&JOINS) {
            let right = self.equality(tokens, report)?;
            let span = left.through(&right);
            if last.replace(how) == Some(Join::Or) && how == Join::And {
                let warning = Diagnostic::warning("Yarn reads `a or b and c` as `(a or b) and c`");
                report.push(warning.at(span, "").help("add brackets, to say which is meant"));
            }
            left = Term(Value::Truth(join(how, left.truth()?, right.truth()?, span)?), span);
        }
        Ok(left)
    }

    fn equality(&mut self, tokens: &mut Tokens, report: &mut Vec<Diagnostic>) -> Parsed<Term> {
        let mut left = self.ordering(tokens, report)?;
        while let Some(is_equal) = tokens.choose(&EQUALITIES) {
            let right = self.ordering(tokens, report)?;
            let span = left.through(&right);
            let same = match (left.0, right.0) {
                (Value::StateOf(object), Value::Name(name))
                | (Value::Name(name), Value::StateOf(object)) => {
                    Condition::Is(object, self.state(object, &name)?)
                }
                (Value::Room, Value::Name(name)) | (Value::Name(name), Value::Room) => {
                    self.presence(&name)?
                }
                (Value::Number(sum), other) => {
                    Condition::Compare(sum, Comparison::Equal, Term(other, right.1).number()?)
                }
                (Value::Truth(truth), other) => {
                    join(Join::Xor, truth, Term(other, right.1).truth()?, span)?.negated()
                }
                _ => {
                    let error = Diagnostic::error("these cannot be compared").at(span, "");
                    return Err(error.help("compare `state(…)` or `room()` with a name in quotes"));
                }
            };
            left = Term(Value::Truth(if is_equal { same } else { same.negated() }), span);
        }
        Ok(left)
    }

    fn ordering(&mut self, tokens: &mut Tokens, report: &mut Vec<Diagnostic>) -> Parsed<Term> {
        let left = self.addition(tokens, report)?;
        let Some(sign) = tokens.choose(&ORDERINGS) else { return Ok(left) };
        let right = self.addition(tokens, report)?;
        let span = left.through(&right);
        Ok(Term(Value::Truth(Condition::Compare(left.number()?, sign, right.number()?)), span))
    }

    fn addition(&mut self, tokens: &mut Tokens, report: &mut Vec<Diagnostic>) -> Parsed<Term> {
        let mut left = self.product(tokens, report)?;
        while let Some(sign) = tokens.choose(&[("+", 1), ("-", -1)]) {
            let right = self.product(tokens, report)?;
            let span = left.through(&right);
            left = self.bounded(left.number()?.plus(sign, &right.number()?), span)?;
        }
        Ok(left)
    }

    fn product(&mut self, tokens: &mut Tokens, report: &mut Vec<Diagnostic>) -> Parsed<Term> {
        let mut left = self.operand(tokens, report)?;
        while ["*", "/", "%"].contains(&&*tokens.peek(0)) {
            let (sign, right) = (tokens.next("")?, self.operand(tokens, report)?);
            left = self.multiply(left, &sign, right)?;
        }
        Ok(left)
    }

    pub fn multiply(&self, left: Term, sign: &Word, right: Term) -> Parsed<Term> {
        let span = left.through(&right);
        let mut sides = [left.number()?, right.number()?];
        sides.sort_by_key(|side| side.terms.len());
        if !sign.text.starts_with('*') || !sides[0].terms.is_empty() {
            let error = sign.error("Romancer's Yarn does not divide, or multiply two variables");
            return Err(error.help("counters can be added, subtracted and multiplied by a number"));
        }
        self.bounded(Sum::constant(0).plus(sides[0].constant, &sides[1]), span)
    }

    pub fn bounded(&self, sum: Sum<CounterId>, span: Span) -> Parsed<Term> {
        let (least, most) = sum.range(|it| self.game.story.counters[it].max.into()).into_inner();
        let is_steep = sum.terms.iter().any(|term| term.0.abs() > GREATEST_FACTOR);
        if is_steep || least < -GREATEST_SUM || most > GREATEST_SUM {
            let message = format!(
                "the limit is {GREATEST_SUM} for a sum, and {GREATEST_FACTOR} for a factor"
            );
            return Err(Diagnostic::error(message).at(span, "this could be more"));
        }
        Ok(Term(Value::Number(sum), span))
    }

    fn operand(&mut self, tokens: &mut Tokens, report: &mut Vec<Diagnostic>) -> Parsed<Term> {
        let first = tokens.word(0).cloned().ok_or_else(|| tokens.expected("a value"))?;
        let (name, mut span) = (first.lower(), first.span);
        let value = if tokens.eat(&["("]) {
            let inner = tokens.nested(|tokens| self.expression(tokens, report))?;
            return tokens.need(")").map(|()| inner);
        } else if tokens.eat(&["not", "!", "-"]) {
            let inner = tokens.nested(|tokens| self.operand(tokens, report))?;
            span.end = inner.1.end;
            match &*name {
                "-" => Value::Number(Sum::constant(0).plus(-1, &inner.number()?)),
                _ => Value::Truth(inner.truth()?.negated()),
            }
        } else if let Some(truth) = tokens.choose(&[("true", true), ("false", false)]) {
            Value::Truth(if truth { Condition::ALWAYS } else { Condition::Any(Vec::new()) })
        } else if tokens.is_at_number() {
            Value::Number(Sum::constant(tokens.number()?))
        } else if name.starts_with('"') {
            Value::Name(tokens.name("a name")?)
        } else if name.starts_with('$') {
            match self.yarn_variable(&tokens.next("")?)? {
                (counter, CounterKind::Number) => Value::Number(Sum::of(counter)),
                (flag, _) => Value::Truth(Condition::is_set(flag)),
            }
        } else if tokens.peek(1) == "(" {
            self.call(tokens)?
        } else if self.variable(&first).is_some() {
            return Err(first
                .error("in Yarn, a variable starts with `$`")
                .help(format!("write `${name}`")));
        } else {
            return Err(tokens
                .expected("a value")
                .help("a name goes in quotes, and a variable starts with `$`"));
        };
        Ok(Term(value, span))
    }

    pub fn yarn_variable(&self, word: &Word) -> Parsed<(CounterId, CounterKind)> {
        let help = format!("declare it, as in `<<declare {} = 0>>`, or `= false`", word.text);
        self.variable(word).ok_or_else(|| self.no_variable(word, "variable", &help))
    }

    fn call(&mut self, tokens: &mut Tokens) -> Parsed<Value> {
        let function = FUNCTIONS[tokens.next("")?.find("function", FUNCTIONS)?];
        tokens.need("(")?;
        let mut name = || tokens.name("a name in quotes");
        let value = match function {
            "room" => Value::Room,
            "state" => Value::StateOf(self.object(&name()?)?),
            "carrying" => Value::Truth(Condition::Carrying(self.object(&name()?)?)),
            "knows" => Value::Truth(Condition::Knows(self.spell(&name()?)?)),
            "visited" => Value::Truth(Condition::is_set(self.visits(&name()?, 1)?)),
            _ => Value::Number(Sum::of(self.visits(&name()?, u8::MAX)?)),
        };
        tokens.need(")").map(|()| value)
    }

    fn visits(&mut self, node: &Word, most: u8) -> Parsed<CounterId> {
        let id = self.node(node)?;
        let counter = self.game.story.nodes[id].visits.unwrap_or_else(|| {
            self.add_variable(format!("visited {}", node.lower()), CounterKind::Hidden, node.span)
        });
        self.game.story.nodes[id].visits = Some(counter);
        let max = &mut self.game.story.counters[counter].max;
        *max = most.max(*max);
        Ok(counter)
    }
}

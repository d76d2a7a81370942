//! The `if` and `do` columns. None of their words is reserved, so each is a keyword only where it
//! cannot be a name.

use romancer_game::{Command, Comparison, Condition, CounterId, CounterKind, Sum, Written};

use super::scope::{Scope, bare};
use super::tokens::{Parsed, Tokens};
use crate::names::Word;

const COMPARISONS: [(&str, Comparison); 7] = [
    ("=", Comparison::Equal),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
];
const TESTS: [&str; 4] = ["not", "carrying", "knows", "in"];
const VERBS: [&str; 4] = ["give", "go", "talk", "end"];
const DECLARE: &str = "declare it in game.toml, under [counters]";

fn written<T>(meaning: T, word: &Word) -> Written<T> {
    let words = Vec::from_iter(word.text.split_whitespace()).join(" ");
    Written { meaning, words, span: word.span }
}

pub fn pieces(cell: &Word) -> Vec<Word> {
    let pieces = cell.split(|c| c == ';').into_iter().map(|piece| piece.trimmed());
    pieces.filter(|piece| !piece.text.is_empty()).collect()
}

impl Scope<'_> {
    pub fn if_cell(&self, cell: &Word) -> Parsed<Written<Condition>> {
        let tokens = &mut Tokens::new(cell)?;
        let condition = self.either(tokens)?;
        tokens.finish("`and` or `or`").map(|()| written(condition, cell))
    }

    fn either(&self, tokens: &mut Tokens) -> Parsed<Condition> {
        let mut parts = vec![self.both(tokens)?];
        while tokens.eat(&["or"]) {
            parts.push(self.both(tokens)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Condition::Any(parts) })
    }

    fn both(&self, tokens: &mut Tokens) -> Parsed<Condition> {
        let mut parts = vec![self.test(tokens)?];
        while tokens.eat(&["and"]) {
            parts.push(self.test(tokens)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts) })
    }

    fn test(&self, tokens: &mut Tokens) -> Parsed<Condition> {
        if tokens.eat(&["("]) {
            let inner = tokens.nested(|tokens| self.either(tokens))?;
            return tokens.need(")").map(|()| inner);
        }
        let (first, second) = (tokens.peek(0), tokens.peek(1));
        if COMPARISONS.iter().any(|sign| sign.0 == second) || tokens.is_at_number() {
            let left = self.amount(tokens)?;
            let sign =
                tokens.choose(&COMPARISONS).ok_or_else(|| tokens.expected("a comparison"))?;
            return Ok(Condition::Compare(left, sign, self.amount(tokens)?));
        }
        let word = tokens.name("a condition")?;
        let is_keyword = TESTS.contains(&&*first);
        let has_state = |object| tokens.word(1).is_some_and(|it| self.state(object, it).is_ok());
        if second == "is" && (!is_keyword || self.object(&word).is_ok_and(has_state)) {
            return self.state_test(&word, tokens);
        }
        let is_last = ["", ")", "and", "or"].contains(&&*second);
        match (self.variable(&word), &*first) {
            (Some((flag, CounterKind::Flag)), _) if is_last || !is_keyword => {
                Ok(Condition::is_set(flag))
            }
            (_, "not") => Ok(tokens.nested(|tokens| self.test(tokens))?.negated()),
            (_, "carrying") => Ok(Condition::Carrying(self.object(&tokens.name("an object")?)?)),
            (_, "knows") => Ok(Condition::Knows(self.spell(&tokens.name("a spell")?)?)),
            (_, "in") => self.presence(&tokens.name("a room")?),
            (Some(_), _) => Err(word
                .error(format!("`{first}` is a counter, so it must be compared"))
                .help(format!("write `{first} > 0`, or use `=`, `!=`, `<`, `<=` or `>=`"))),
            _ if self.object(&word).is_ok() => Err(word
                .error(format!("`{first}` is an object, which is not a condition by itself"))
                .help(format!("write `{first} is STATE`, or `carrying {first}`"))),
            _ if !is_last => Err(word
                .error(format!("`{first}` does not start a condition"))
                .suggest(&first, TESTS)),
            _ => Err(self.no_variable(&word, "flag", "set it in some `do`, or declare it in Yarn")),
        }
    }

    /// The next token is `is`.
    fn state_test(&self, word: &Word, tokens: &mut Tokens) -> Parsed<Condition> {
        let object = self.object(word).map_err(|error| match self.variable(word) {
            Some((_, CounterKind::Flag)) => error.help("a flag is tested by its name alone"),
            Some(_) => error.help("a counter is compared with `=`"),
            None => error,
        })?;
        tokens.need("is")?;
        let is_state = |word: &Word| self.state(object, word).is_ok();
        let is_denied = tokens.word(1).is_some_and(is_state) && tokens.eat(&["not"]);
        let test = Condition::Is(object, self.state(object, &tokens.name("a state")?)?);
        Ok(if is_denied { test.negated() } else { test })
    }

    fn counter(&self, word: &Word) -> Parsed<CounterId> {
        let name = word.lower();
        match self.variable(word) {
            Some((counter, CounterKind::Number)) => Ok(counter),
            Some(_) => Err(word.error(format!("`{name}` is a flag, not a counter")).help(format!(
                "test it as `{name}` or `not {name}`, and set it to `true` or `false`"
            ))),
            None if self.object(word).is_ok() => Err(word
                .error(format!("`{name}` is an object, not a counter"))
                .help(format!("test it with `{name} is STATE`; only a trigger changes its state"))),
            None => Err(self.no_variable(word, "counter", DECLARE)),
        }
    }

    fn amount(&self, tokens: &mut Tokens) -> Parsed<Sum<CounterId>> {
        match tokens.is_at_number() {
            true => tokens.number().map(Sum::constant),
            false => self.counter(&tokens.name("a number or a counter")?).map(Sum::of),
        }
    }

    /// Setting a flag is enough to make one.
    pub fn declare_flags(&mut self, cell: &Word) {
        for tokens in pieces(cell).iter().filter_map(|piece| Tokens::new(piece).ok()) {
            let is_flag = tokens.peek(1) == "=" && ["true", "false"].contains(&&*tokens.peek(2));
            if let Some(word) = tokens.word(0).filter(|it| is_flag && self.variable(it).is_none()) {
                self.add_variable(bare(word).lower(), CounterKind::Flag, word.span);
            }
        }
    }

    pub fn do_cell(&mut self, cell: &Word) -> Parsed<Vec<Written<Command>>> {
        let mut commands: Vec<Written<Command>> = Vec::new();
        for piece in pieces(cell) {
            let tokens = &mut Tokens::new(&piece)?;
            let command = self.deed(tokens)?;
            tokens.finish("`;`")?;
            let is_talk = |command: &Command| matches!(command, Command::Talk(_));
            if is_talk(&command) && commands.iter().any(|earlier| is_talk(&earlier.meaning)) {
                return Err(piece
                    .error("a `do` starts only one node")
                    .help("`<<jump>>` to the second from the first"));
            }
            commands.push(written(command, &piece));
        }
        Ok(commands)
    }

    fn deed(&mut self, tokens: &mut Tokens) -> Parsed<Command> {
        let word = tokens.name("a counter, a flag or a command")?;
        if let Some(sign) = tokens.choose(&[("+=", 1), ("-=", -1), ("=", 0)]) {
            if let (Some((flag, CounterKind::Flag)), 0) = (self.variable(&word), sign) {
                let truth = tokens.choose(&[("false", 0), ("true", 1)]);
                let truth = truth.ok_or_else(|| tokens.expected("`true` or `false`"))?;
                return Ok(Command::Set(flag, Sum::constant(truth)));
            }
            let (counter, amount) = (self.counter(&word)?, self.amount(tokens)?);
            let sum = if sign == 0 { amount } else { Sum::of(counter).plus(sign, &amount) };
            return Ok(Command::Set(counter, sum));
        }
        if self.variable(&word).is_some() && !VERBS.contains(&&*word.lower()) {
            return Err(tokens.expected("`+=`, `-=` or `=`"));
        }
        let verb = VERBS[word.find("command", VERBS)?];
        match self.command(verb, tokens)? {
            Some(command) => Ok(command),
            None => self.node(&tokens.name("a node")?).map(Command::Talk),
        }
    }
}

//! The meanings of a program's 256 tokens, and its pool of words.
//!
//! A *form* is an action and a mode. Token 0 is followed by both of those and an operand. The next
//! tokens each stand for a form, and are followed by its operand. The rest stand for a form and its
//! operand too. An operand of 16 bits is its place in the pool, from 1, or 0 and then the word.

use std::cmp::Reverse;
use std::hash::Hash;

use romancer_assembler::typed::{Part, Symbol, Value};
use rustc_hash::FxHashMap;

use super::instructions::{Action, Mode, Operand, Routine, Token, tokens};

pub const TOKENS: usize = 256;
/// A word that is used less is no longer in full.
const LEAST_POOLED: usize = 3;
/// What a token for a form saves at each use.
const FORM_BYTES: usize = 2;

pub type Form = (Action, Mode);

#[derive(Clone, Copy)]
pub enum Byte {
    Plain(Value),
    Action(Action),
    Mode(Mode),
}

pub struct Dictionary {
    pub pool: Vec<Value>,
    /// From token 1 on, and then from the token after those.
    pub forms: Vec<Form>,
    pub wholes: Vec<(Form, Value)>,
}

/// Each of these with its count, the commonest first, and otherwise in the order of their coming.
fn counted<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let (mut places, mut counts) = (FxHashMap::default(), Vec::<(T, usize)>::new());
    for item in items {
        let place = *places.entry(item).or_insert(counts.len());
        counts.extend((place == counts.len()).then_some((item, 0)));
        counts[place].1 += 1;
    }
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

fn number(number: usize) -> Value {
    Value::number(number as i32)
}

impl Dictionary {
    pub fn of(routines: &[Routine]) -> Self {
        let all = || tokens(routines);
        // A label can be named only from within its own function.
        let is_poolable = |Operand(mode, value): &Operand| {
            mode.is_wide() && !matches!(value.symbol, Some(Symbol::Local(..)))
        };
        let words = counted(all().map(|it| it.operand).filter(is_poolable).map(|it| it.1));
        let pool = words.into_iter().filter(|it| it.1 >= LEAST_POOLED).map(|it| it.0);
        let mut dictionary =
            Self { pool: pool.take(TOKENS - 1).collect(), forms: Vec::new(), wholes: Vec::new() };
        let forms = counted(all().map(form)).into_iter();
        let wholes = counted(all().filter_map(|it| Some((form(it), dictionary.operand(it)?))));
        let mut gains = Vec::from_iter(forms.map(|(form, count)| (form, None, FORM_BYTES * count)));
        gains.extend(wholes.into_iter().map(|((form, byte), count)| (form, Some(byte), count)));
        // A form gains more than any whole that needs it.
        gains.sort_by_key(|&(.., gain)| Reverse(gain));
        for (form, operand, _) in gains.into_iter().take(TOKENS - 1) {
            match operand {
                Some(operand) => dictionary.wholes.push((form, operand)),
                None => dictionary.forms.push(form),
            }
        }
        dictionary
    }

    pub fn token_of(&self, form: Form) -> Option<Value> {
        self.forms.iter().position(|&it| it == form).map(|place| number(1 + place))
    }

    /// The one byte of it.
    fn operand(&self, token: Token) -> Option<Value> {
        let Operand(mode, value) = token.operand;
        let pooled = || self.pool.iter().position(|&it| it == value).map_or(0, |place| place + 1);
        mode.has_operand().then(|| if mode.is_wide() { number(pooled()) } else { value })
    }

    pub fn bytes(&self, token: Token) -> usize {
        self.spell(token).len() + usize::from(token.target.is_some())
    }

    /// All but the offset of any branch.
    pub fn spell(&self, token: Token) -> Vec<Byte> {
        let (form @ (action, mode), operand) = (form(token), self.operand(token));
        let whole = self.wholes.iter().position(|&(it, byte)| (it, Some(byte)) == (form, operand));
        let mut bytes = match (whole, self.token_of(form)) {
            (Some(place), _) => vec![Byte::Plain(number(1 + self.forms.len() + place))],
            (_, Some(token)) => vec![Byte::Plain(token)],
            _ => vec![Byte::Plain(number(0)), Byte::Action(action), Byte::Mode(mode)],
        };
        bytes.extend(operand.filter(|_| whole.is_none()).map(Byte::Plain));
        if mode.is_wide() && operand == Some(number(0)) {
            let word = token.operand.1;
            bytes.extend([Part::Low, Part::High].map(|half| Byte::Plain(word.part(half))));
        }
        bytes
    }
}

fn form(token: Token) -> Form {
    (token.action, token.operand.0)
}

//! The ways in which a hex sheet can spell bytes, so that a changed row is spelt as it was.
//!
//! Nothing is parsed. The old bytes are known, and a word's notation is the one that spells them so.

use crate::text::spliced;

#[derive(Clone, Copy)]
enum Digits {
    Squares,
    Hex,
    Binary,
    Decimal,
}

/// With what comes before and after the digits.
const NOTATIONS: [(&str, Digits, &str); 15] = [
    ("", Digits::Squares, ""),
    ("", Digits::Hex, ""),
    ("", Digits::Decimal, ""),
    ("$", Digits::Hex, ""),
    ("#", Digits::Hex, ""),
    ("0x", Digits::Hex, ""),
    ("&", Digits::Hex, ""),
    ("&H", Digits::Hex, ""),
    ("", Digits::Hex, "h"),
    ("0", Digits::Hex, "h"),
    ("%", Digits::Binary, ""),
    ("@", Digits::Binary, ""),
    ("0b", Digits::Binary, ""),
    ("", Digits::Binary, "b"),
    ("", Digits::Binary, ""),
];

impl Digits {
    fn spell(self, bytes: &[u8]) -> String {
        let byte = |byte: &u8| match self {
            Self::Squares => format!("{byte:08b}").replace('0', ".").replace('1', "#"),
            Self::Hex => format!("{byte:02X}"),
            Self::Binary => format!("{byte:08b}"),
            Self::Decimal => byte.to_string(),
        };
        bytes.iter().map(byte).collect()
    }

    /// How many bytes so many digits stand for.
    fn bytes(self, digits: usize) -> usize {
        match self {
            Self::Squares | Self::Binary => digits / 8,
            Self::Hex => digits / 2,
            Self::Decimal => 1,
        }
    }
}

pub fn squares(bytes: &[u8]) -> String {
    Digits::Squares.spell(bytes)
}

/// Respells the words of a line that stand for the start of `old`, and moves both slices past them.
pub fn respelt(code: &str, old: &mut &[u8], new: &mut &[u8]) -> String {
    let mut end = 0;
    let words = code.split_inclusive(|c: char| c.is_whitespace() || c == ',').filter_map(|piece| {
        let word = piece.trim_end_matches(|c: char| c.is_whitespace() || c == ',');
        let start = end;
        end += piece.len();
        let (count, spelling) = NOTATIONS.iter().find_map(|&(prefix, digits, suffix)| {
            let count = digits.bytes(word.len().checked_sub(prefix.len() + suffix.len())?);
            let spell =
                |bytes: &[u8]| Some([prefix, &digits.spell(bytes.get(..count)?), suffix].concat());
            (count > 0 && spell(old)?.eq_ignore_ascii_case(word)).then_some((count, spell(new)?))
        })?;
        let is_changed = old[..count] != new[..count];
        (*old, *new) = (&old[count..], &new[count..]);
        let is_lower =
            code.contains(|c| ('a'..='f').contains(&c)) && !code.contains(char::is_uppercase);
        is_changed.then(|| {
            (start..start + word.len(), if is_lower { spelling.to_lowercase() } else { spelling })
        })
    });
    spliced(code, words)
}

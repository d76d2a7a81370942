//! Text to tokens.

use romancer_base::{FileId, Span};
use romancer_hardware::Cpu;

use super::Syntax;
use super::words::is_reserved_by_pasmo;
use crate::reading::{Files, Names, Token, TokenKind, limits, mark, string_bytes};

const PAIRS: [&[u8; 2]; 10] =
    [b"<<", b">>", b"<=", b">=", b"==", b"!=", b"<>", b"&&", b"||", b"##"];

/// The result ends with [`TokenKind::EndOfLine`], unless it is cut short just past the limit.
pub fn lex(file: FileId, files: &Files<'_>, syntax: Syntax, names: &mut Names) -> Vec<Token> {
    let text = &*files.sources.text(file);
    let (bytes, most) = (text.as_bytes(), limits::HELD_TOKENS.most + 1);
    let (is_pasmo, is_z80) = (syntax == Syntax::Pasmo, syntax.cpu() == Cpu::Z80);
    let in_number = |byte: u8| is_word(byte) || (is_pasmo && byte == b'$');
    let in_name =
        |byte: u8| in_number(byte) || matches!(byte, b'.' | b'?') || (is_pasmo && byte == b'@');
    let mut tokens: Vec<Token> =
        Vec::with_capacity(most.min(text.len() / if files.data == Some(file) { 16 } else { 5 }));
    let (mut at, db) = (0, (files.data == Some(file)).then(|| TokenKind::Name(names.intern("db"))));
    while at <= bytes.len() && tokens.len() < most {
        let start = at;
        let first = bytes.get(at).copied().unwrap_or(b'\n');
        let second = bytes.get(at + 1).copied().unwrap_or(0);
        at += 1;
        if matches!(first, b' ' | b'\t' | b'\r' | 0x0C | 0x1A) {
            continue;
        }
        // In the own syntax, `%` and `&` are operators straight after a value.
        let starts_value = || {
            let tight = start > 0 && (is_word(bytes[start - 1]) || bytes[start - 1] == b')');
            let after_number =
                matches!(tokens.last(), Some(Token { kind: TokenKind::Number(_), .. }));
            is_pasmo || !(tight || after_number)
        };
        let is_number = match first {
            b'0'..=b'9' => true,
            b'$' => second.is_ascii_hexdigit(),
            b'#' => is_z80 && second.is_ascii_hexdigit(),
            b'&' if is_z80 && b"hHoOxX".contains(&second) => {
                starts_value() && number(&text[start..end_of(bytes, at, in_number)]).is_ok()
            }
            b'&' => is_z80 && second.is_ascii_hexdigit() && starts_value(),
            b'%' => matches!(second, b'0' | b'1') && starts_value(),
            _ => false,
        };
        let is_name = first.is_ascii_alphabetic()
            || matches!(first, b'_' | b'.' | b'@')
            || (first == b'?' && in_name(second));
        let kind = match first {
            b';' => {
                at = text[at..].find('\n').map_or(text.len(), |length| at + length);
                continue;
            }
            b'\n' => Ok(TokenKind::EndOfLine),
            b'0'..=b'9'
                if db.is_some_and(|db| tokens.last().is_some_and(|last| last.kind == db))
                    && let Some((list, length)) = byte_list(&bytes[start..], names) =>
            {
                at = start + length;
                Ok(list)
            }
            _ if is_number => {
                at = end_of(bytes, at, in_number);
                let mask = if is_pasmo { 0xFFFF } else { -1 };
                number(&text[start..at]).map(|value| TokenKind::Number(value & mask))
            }
            _ if is_name => {
                at = end_of(bytes, at, in_name);
                if text[start..at].eq_ignore_ascii_case("af") && bytes.get(at) == Some(&b'\'') {
                    at += 1;
                }
                match &text[start..at] {
                    name if name.len() > limits::NAME.most => Err(limits::NAME.message()),
                    name if name.contains('$') => {
                        Ok(TokenKind::Name(names.intern(&without_dollars(name))))
                    }
                    name => Ok(TokenKind::Name(names.intern(name))),
                }
            }
            b'"' | b'\'' => {
                let (string, length) = string(&text[at..], first, is_pasmo, files.is_narrow(file));
                at += length;
                string.map(|string| TokenKind::Text(names.intern_bytes(&string)))
            }
            _ if PAIRS.contains(&&[first, second]) => {
                at += 1;
                Ok(TokenKind::Mark([first, second]))
            }
            _ if first.is_ascii_punctuation() => Ok(mark(first)),
            _ => {
                at = text.ceil_char_boundary(at);
                // Text pasted from a web page brings no-break spaces.
                if text[start..at].trim().is_empty() {
                    continue;
                }
                Err(format!("unexpected character {:?}", &text[start..at]))
            }
        };
        let kind = kind.unwrap_or_else(|message| TokenKind::Invalid(names.intern(&message)));
        let in_first_column = start == 0 || bytes[start - 1] == b'\n';
        // Old editors put a number before each line.
        if !(in_first_column
            && first.is_ascii_digit()
            && is_line_number(&text[start..at], &bytes[at..]))
        {
            tokens.push(Token {
                kind,
                span: Span::new(file, start..at),
                in_first_column,
                expansion: 0,
            });
        }
    }
    tokens
}

/// The rest of a line as one token, and its length, if it has only decimal bytes and commas.
fn byte_list(rest: &[u8], names: &mut Names) -> Option<(TokenKind, usize)> {
    const MOST: usize = u8::MAX as usize;
    let (mut list, mut count, mut value) = ([0; MOST + 1], 0, 0_u32);
    let (mut is_sound, mut was_comma) = (true, true);
    // It has no branch that depends on a number's length, as that could not be predicted.
    for (at, &character) in rest.iter().enumerate() {
        let digit = u32::from(character.wrapping_sub(b'0'));
        let is_comma = character == b',';
        if !(is_comma | (digit < 10)) {
            is_sound &= character == b'\n' && !was_comma;
            let start = names.lists.len().try_into().ok().filter(|_| is_sound)?;
            names.lists.extend_from_slice(&list[..=count]);
            return Some((TokenKind::Bytes(start, (count + 1).try_into().ok()?), at));
        }
        count += usize::from(is_comma);
        value = (10 * value + digit) * u32::from(!is_comma);
        is_sound &= (value < 256) & !(is_comma & was_comma);
        was_comma = is_comma;
        if !is_sound | (count >= MOST) {
            return None;
        }
        list[count] = value as u8;
    }
    None
}

fn end_of(bytes: &[u8], from: usize, test: impl Fn(u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| test(byte)).count()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_line_number(word: &str, rest: &[u8]) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
        && rest.first().is_none_or(u8::is_ascii_whitespace)
}

/// pasmo ignores a `$` in a name, except that it keeps `a$` from being a register.
fn without_dollars(name: &str) -> String {
    let bare = name.replace('$', "");
    if is_reserved_by_pasmo(&bare.to_ascii_lowercase()) { bare + "$" } else { bare }
}

fn number(word: &str) -> Result<i32, String> {
    let last = word.len() - 1;
    let (digits, radix) = match word.as_bytes() {
        [b'&', b'h' | b'H', ..] | [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'&', b'o' | b'O', ..] => (&word[2..], 8),
        [b'&', b'x' | b'X', ..] => (&word[2..], 2),
        [b'$' | b'#' | b'&', ..] => (&word[1..], 16),
        [b'%', ..] => (&word[1..], 2),
        [.., b'h' | b'H'] => (&word[..last], 16),
        [b'0', b'b' | b'B', _, ..] => (&word[2..], 2),
        [.., b'b' | b'B'] => (&word[..last], 2),
        [.., b'o' | b'O' | b'q' | b'Q'] => (&word[..last], 8),
        [.., b'd' | b'D'] => (&word[..last], 10),
        _ => (word, 10),
    };
    let value = match digits.contains('$') {
        true => u32::from_str_radix(&digits.replace('$', ""), radix),
        false => u32::from_str_radix(digits, radix),
    };
    value
        .map(|value| value as i32)
        .map_err(|_| format!("`{word}` is not a number of up to 32 bits"))
}

/// Reads up to the closing quote, and says how many bytes that took. Only `"` has escapes.
fn string(
    rest: &str,
    quote: u8,
    is_pasmo: bool,
    is_narrow: bool,
) -> (Result<Vec<u8>, String>, usize) {
    let (mut read, mut at) = (Vec::new(), 0);
    let is_special = |byte: u8| byte == quote || byte == b'\n' || (byte == b'\\' && quote == b'"');
    loop {
        let end = rest[at..].bytes().position(is_special).map_or(rest.len(), |length| at + length);
        read.extend(string_bytes(&rest[at..end], is_pasmo && is_narrow));
        at = end + 1;
        match &rest.as_bytes()[end..] {
            [] | [b'\n', ..] => {
                return (Err(format!("this string has no closing {}", quote as char)), end);
            }
            [b'\'', b'\'', ..] => {
                read.push(b'\'');
                at += 1;
            }
            [b'\\', after @ ..] => match escape(after, is_pasmo) {
                Some((byte, length)) => {
                    read.push(byte);
                    at += length;
                }
                None if is_pasmo => {}
                None => {
                    let message =
                        r#"the escapes in a string are \n, \r, \t, \a, \0, \xNN, \\ and \""#;
                    return (Err(message.into()), rest.find('\n').unwrap_or(rest.len()));
                }
            },
            _ => return (Ok(read), at),
        }
    }
}

/// The byte that a backslash starts, and how many characters after it say so.
fn escape(after: &[u8], is_pasmo: bool) -> Option<(u8, usize)> {
    let digits = |from: usize, most: usize, radix: u32| {
        let values =
            after[from..].iter().take(most).map_while(|&it| char::from(it).to_digit(radix));
        values.fold((0, from), |(byte, length), digit| {
            ((u32::from(byte) * radix + digit) as u8, length + 1)
        })
    };
    Some(match *after.first()? {
        b'n' => (b'\n', 1),
        b'r' => (b'\r', 1),
        b't' => (b'\t', 1),
        b'a' => (7, 1),
        b'x' => Some(digits(1, 2, 16)).filter(|found| is_pasmo || found.1 > 1)?,
        b'0' if !is_pasmo => (0, 1),
        b'0'..=b'7' => digits(0, 3, 8),
        same @ (b'\\' | b'"' | b'\'') => (same, 1),
        _ => return None,
    })
}

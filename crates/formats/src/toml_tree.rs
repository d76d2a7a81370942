//! TOML values with their places, read so that each mistake is reported and none is ignored.

use std::ops::RangeInclusive;

use romancer_base::{Diagnostic, FileId, Span};
use romancer_game::limits::ITEMS;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::names::{OrReport, Word, is_flood};

const MOST_ERRORS: usize = 200;

/// What a word processor or another language's habits may have done to a line.
fn likely_cause(line: &str) -> Option<&'static str> {
    let has_word = |words: &[&str]| line.split([' ', '=', ',', '}']).any(|it| words.contains(&it));
    Some(match () {
        () if line.contains(['“', '”', '‘', '’']) && !line.contains(['"', '\'']) => {
            "these are curly quotes; type straight ones"
        }
        () if line.contains('\u{A0}') => "this line has a no-break space; type an ordinary one",
        () if has_word(&["True", "TRUE", "False", "FALSE", "yes", "no"]) => {
            "write `true` or `false`, in lower case"
        }
        () if line.contains('\\') => "write `/` between folders, and `\\\\` for a backslash",
        () if line.trim_start().starts_with([';', '/']) => "a comment starts with `#`",
        () => return None,
    })
}

pub fn parse<'a>(
    text: &'a str,
    file: FileId,
    report: &mut Vec<Diagnostic>,
) -> Option<Spanned<DeValue<'a>>> {
    let (table, errors) = DeTable::parse_recoverable(text);
    let mut last_line = None;
    for error in errors.iter().take(MOST_ERRORS) {
        let bytes = error.span().unwrap_or(0..0);
        // One slip can cause several complaints on its line.
        let line = text[..text.floor_char_boundary(bytes.start)].rfind('\n');
        if last_line.replace(line) != Some(line) {
            let mut error = Diagnostic::error(error.message()).at(Span::new(file, bytes), "");
            let rest = &text[line.map_or(0, |end| end + 1)..];
            error
                .help
                .extend(likely_cause(rest.lines().next().unwrap_or_default()).map(String::from));
            report.push(error);
        }
    }
    errors.is_empty().then(|| Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    value: &'a DeValue<'a>,
    pub span: Span,
}

/// A table whose keys have been checked.
pub struct Table<'a> {
    entries: Vec<(String, Value<'a>)>,
    pub span: Span,
    /// A missing key may be one that was mistyped, which has been reported.
    has_strangers: bool,
}

impl<'a> Value<'a> {
    pub fn new(value: &'a Spanned<DeValue<'a>>, file: FileId) -> Self {
        Self { value: value.get_ref(), span: Span::new(file, value.span()) }
    }

    fn expected(self, what: &str) -> Diagnostic {
        let found = match self.value {
            DeValue::String(_) => "text",
            DeValue::Integer(_) => "a whole number",
            DeValue::Float(_) => "a fraction",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        Diagnostic::error(format!("expected {what}, found {found}")).at(self.span, "")
    }

    pub fn word(self) -> Result<Word, Diagnostic> {
        let text = self.value.as_str().ok_or_else(|| self.expected("text in quotes"))?;
        Ok(Word { text: text.trim().to_owned(), span: self.span })
    }

    /// The text with the place of what is inside its quotes, so that each word of it has its own.
    pub fn verbatim(self) -> Result<Word, Diagnostic> {
        let text = self.value.as_str().ok_or_else(|| self.expected("text in quotes"))?.to_owned();
        // Three quotes may be followed by a line break, which is not part of the text.
        let span = match (self.span.end - self.span.start).checked_sub(text.len()) {
            Some(quotes @ (2 | 6 | 7)) => Span {
                start: self.span.start + quotes.div_ceil(2),
                end: self.span.end - quotes / 2,
                ..self.span
            },
            _ => self.span,
        };
        Ok(Word { text, span })
    }

    pub fn flag(self) -> Result<bool, Diagnostic> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn number(self, what: &str, range: RangeInclusive<i32>) -> Result<i32, Diagnostic> {
        let written = self.value.as_integer().ok_or_else(|| self.expected("a whole number"))?;
        let number = i32::from_str_radix(written.as_str(), written.radix()).ok();
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let legal = match (range.start(), range.end()) {
                (only, end) if only == end => only.to_string(),
                (start, end) => format!("{start} to {end}"),
            };
            Diagnostic::error(format!("{what} must be {legal}, not {written}")).at(self.span, "")
        })
    }

    pub fn is_list(self) -> bool {
        self.value.is_array()
    }

    pub fn list(self) -> Result<Vec<Self>, Diagnostic> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list in [ ]"))?;
        ITEMS.check_count(items.len(), self.span).map_or(Ok(()), Err)?;
        Ok(items.iter().map(|item| Self::new(item, self.span.file)).collect())
    }

    /// A table's keys and values, in file order.
    pub fn entries(self) -> Result<Vec<(Word, Self)>, Diagnostic> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        let entries = table.iter().map(|(key, value)| {
            let key = Word {
                text: key.get_ref().to_string(),
                span: Span::new(self.span.file, key.span()),
            };
            (key, Self::new(value, self.span.file))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(key, _)| key.span);
        Ok(entries)
    }

    pub fn table(self, keys: &[&str], report: &mut Vec<Diagnostic>) -> Option<Table<'a>> {
        self.table_under(&[], keys, report)
    }

    /// A key that is added at the end of a file lands in its last table, whatever was meant.
    pub fn table_under(
        self,
        outer_keys: &[&str],
        keys: &[&str],
        report: &mut Vec<Diagnostic>,
    ) -> Option<Table<'a>> {
        let mut table = Table { entries: Vec::new(), span: self.span, has_strangers: false };
        for (key, value) in self.entries().or_report(report)? {
            let found = key.find("key", keys.iter().copied()).map_err(|error| {
                match outer_keys.contains(&&*key.lower()) {
                    true => error.help("it belongs at the top of the file, above any [heading]"),
                    false => error,
                }
            });
            if found.or_report(report).is_none() {
                table.has_strangers = true;
                if is_flood(report) {
                    break;
                }
            } else if table.get(&key.lower()).is_some() {
                report.push(key.error(format!("`{}` is given twice", key.lower())));
            }
            table.entries.push((key.lower(), value));
        }
        Some(table)
    }
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn need(&self, key: &str, report: &mut Vec<Diagnostic>) -> Option<Value<'a>> {
        let found = self.get(key);
        if found.is_none() && !self.has_strangers {
            report.push(Diagnostic::error(format!("`{key}` is missing")).at(self.span, ""));
        }
        found
    }

    pub fn need_word(&self, key: &str, report: &mut Vec<Diagnostic>) -> Option<Word> {
        self.need(key, report)?.word().or_report(report)
    }

    pub fn flag(&self, key: &str, report: &mut Vec<Diagnostic>) -> bool {
        self.get(key).and_then(|value| value.flag().or_report(report)).unwrap_or(false)
    }

    pub fn word(&self, key: &str, report: &mut Vec<Diagnostic>) -> Option<Word> {
        self.get(key)?.word().or_report(report)
    }

    /// A number that has a default, which also stands in for a bad one.
    pub fn number_or(
        &self,
        key: &str,
        range: RangeInclusive<i32>,
        default: i32,
        report: &mut Vec<Diagnostic>,
    ) -> i32 {
        let given = self
            .get(key)
            .and_then(|value| value.number(&format!("`{key}`"), range).or_report(report));
        given.unwrap_or(default)
    }

    /// The keys and values of a table that may be absent.
    pub fn entries_of(&self, key: &str, report: &mut Vec<Diagnostic>) -> Vec<(Word, Value<'a>)> {
        self.get(key).and_then(|value| value.entries().or_report(report)).unwrap_or_default()
    }

    /// The tables in a list that may be absent.
    pub fn tables(&self, key: &str, keys: &[&str], report: &mut Vec<Diagnostic>) -> Vec<Self> {
        let items = self.get(key).and_then(|list| list.list().or_report(report));
        items.into_iter().flatten().filter_map(|item| item.table(keys, report)).collect()
    }
}

//! A table whose columns are found by name.

pub mod cells;
mod mishaps;

use std::ops::RangeInclusive;

use romancer_base::{Diagnostic, FileId, Span, nearest};
use romancer_game::limits;

use crate::names::{OrReport, PLAIN_DIGITS, Word, is_flood, whole};

pub use mishaps::Mishap;

/// How many rows with something in them are searched for the header.
pub const HEADER_WITHIN: usize = 20;
/// A line break in a cell, where a row has to stay on one line. Word processors use it too.
pub const LINE_BREAK: &str = "\u{B}";
const NOTES: &str = "notes";
const LIKE_NOTES: [&str; 5] = ["note", "comment", "comments", "remark", "remarks"];
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub struct Row {
    /// Those that have something in them, each with its column's name.
    cells: Vec<(String, Word)>,
    pub span: Span,
}

impl Row {
    pub fn get(&self, column: &str) -> Option<&Word> {
        self.cells.iter().find(|cell| cell.0 == column).map(|cell| &cell.1)
    }

    pub fn number(
        &self,
        column: &str,
        range: RangeInclusive<i32>,
        report: &mut Vec<Diagnostic>,
    ) -> Option<i32> {
        let cell = self.get(column)?;
        let number = cell.number(&format!("`{column}`"), range).or_report(report)?;
        if let Some(thousands) = cell.thousands() {
            let message = format!("`{}` is read as {number}, and not as {thousands}", cell.text);
            report.push(Diagnostic::warning(message).at(cell.span, "").help(PLAIN_DIGITS));
        }
        Some(number)
    }

    /// A spreadsheet may add the sign.
    pub fn percentage(&self, column: &str, report: &mut Vec<Diagnostic>) -> Option<i32> {
        let cell = self.get(column)?;
        let digits = Word { text: cell.text.trim_end_matches('%').trim_end().into(), ..*cell };
        digits.number(&format!("`{column}`"), 0..=100).or_report(report)
    }

    pub fn flags<const N: usize>(
        &self,
        known: [&str; N],
        report: &mut Vec<Diagnostic>,
    ) -> [bool; N] {
        self.words(("flags", "flag"), known, report)
    }

    /// Which of the known words are in a column, given with what one of them is called.
    pub fn words<const N: usize>(
        &self,
        (column, what): (&str, &str),
        known: [&str; N],
        report: &mut Vec<Diagnostic>,
    ) -> [bool; N] {
        let mut set = [false; N];
        let cell = self.get(column).into_iter();
        for word in cell.flat_map(|cell| cell.split(|c| c.is_whitespace() || c == ',')) {
            if let Some(flag) = word.find(what, known).or_report(report) {
                set[flag] = true;
            } else if is_flood(report) {
                break;
            }
        }
        set
    }
}

pub struct Columns<'a> {
    /// Lastly `notes`, which is ignored.
    pub known: &'a [&'a str],
    /// How many of the first must be there.
    pub needed: usize,
    /// Whether a column may have a name of the author's own.
    pub takes_others: bool,
}

pub struct Table {
    /// The names of the author's own columns.
    pub others: Vec<Word>,
    pub rows: Vec<Row>,
}

/// Gives nothing if the file cannot be read as a table at all.
pub fn read(
    text: &str,
    file: FileId,
    columns: &Columns<'_>,
    report: &mut Vec<Diagnostic>,
) -> Option<Table> {
    let (header_start, separator) = find_header(text, file, columns.known).or_report(report)?;
    let mut rows = cells::read(text, header_start, file, separator).or_report(report)?.into_iter();
    let mut header = rows.next()?;
    let named = header.iter().filter(|cell| !cell.text.is_empty()).map(|cell| cell.span);
    limits::COLUMNS.check(named).map_or(Ok(()), Err).or_report(report)?;
    let names = columns.names(&header, report)?;
    report.extend(row_above(&text[..header_start], file, separator, header.len()));
    let most = if columns.takes_others { limits::TRANSLATIONS } else { limits::ROWS };
    let is_read = |name: &Option<String>| name.as_ref().is_some_and(|name| name != NOTES);
    let filled = rows.as_slice().iter().filter(|cells| {
        cells.iter().zip(&names).any(|(cell, name)| !cell.text.is_empty() && is_read(name))
    });
    most.check(filled.map(|cells| whole(cells))).map_or(Ok(()), Err).or_report(report)?;
    let faults = report.len();
    let rows = rows.map(|mut cells| {
        if is_flood(&report[faults..]) {
            return Row { cells: Vec::new(), span: whole(&cells) };
        }
        report.extend(cut_text(&mut cells, &names, text, separator));
        let mut row = Row { cells: Vec::new(), span: whole(&cells) };
        if let Some(error) = other_separator(&cells, separator, header.len()) {
            report.push(error);
            return row;
        }
        for (at, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !cell.text.is_empty()) {
            let Some(Some(name)) = names.get(at) else {
                let help = format!("put quotes round a text that has a {separator:?} in it");
                report.push(cell.error("this cell has no column name above it").help(help));
                break;
            };
            if name == NOTES {
                continue;
            }
            let fault = mishaps::check(&cell);
            if !fault.as_ref().is_some_and(Diagnostic::is_error) {
                let text = cell.text.replace(LINE_BREAK, "\n");
                row.cells.push((name.clone(), Word { text, ..cell }));
            }
            report.extend(fault);
        }
        row
    });
    let rows = rows.filter(|row| !row.cells.is_empty()).collect();
    header.retain(|cell| !cell.text.is_empty() && !columns.known.contains(&&*cell.lower()));
    Some(Table { others: header, rows })
}

/// What is above the header is taken for a title, unless it has the shape of a row.
fn row_above(text: &str, file: FileId, separator: char, columns: usize) -> Option<Diagnostic> {
    let rows = cells::read(text, 0, file, separator).ok()?;
    let filled = |row: &[Word]| row.iter().filter(|cell| !cell.text.is_empty()).count();
    let row = rows.iter().find(|row| row.len() == columns && filled(row) >= 3)?;
    let warning = Diagnostic::warning("this row is above the header, so it is not read");
    Some(warning.at(whole(row), "").help("sorting a table can move its header"))
}

/// A row that has come from a table with another separator is all in its first cell.
fn other_separator(cells: &[Word], separator: char, columns: usize) -> Option<Diagnostic> {
    let first = &cells[0];
    let is_quoted = first.span.end - first.span.start > first.text.len();
    let others = SEPARATORS.into_iter().filter(|_| cells.len() < columns && !is_quoted);
    let other = others.into_iter().find(|&other| {
        first.text.matches(other).count() > 1 && !first.text.contains(&format!("{other} "))
    })?;
    let message =
        format!("this row has {other:?} between its cells, and the header has {separator:?}");
    Some(Diagnostic::error(message).at(whole(cells), "").help("use the same one in every row"))
}

/// A text with an unquoted separator in it makes its row too long, and moves the later cells.
fn cut_text(
    cells: &mut Vec<Word>,
    names: &[Option<String>],
    text: &str,
    separator: char,
) -> Option<Diagnostic> {
    let at = names.iter().position(|name| name.as_deref() == Some("text"))?;
    let (start, rest) = (cells.get(at)?, cells.get(at + 1)?);
    let is_cut = cells.len() > names.len()
        && !start.text.is_empty()
        && !rest.text.is_empty()
        && !text[start.span.start..].starts_with('"')
        && !text[..start.span.start].ends_with(' ')
        && text[start.span.end..rest.span.start] == format!("{separator} ");
    let span = is_cut.then_some(Span { end: rest.span.end, ..start.span })?;
    let fault = match cells[names.len()..].iter().all(|cell| cell.text.is_empty()) {
        true => {
            Diagnostic::warning("this row is longer than the header, so its text may be cut in two")
        }
        false => {
            // The later cells go back to their columns, so that they cause no more errors.
            cells.drain(at + 1..=at + cells.len() - names.len());
            Diagnostic::error("this text is cut in two, which makes its row longer than the header")
        }
    };
    Some(fault.at(span, "").help(format!("put quotes round a text that has a {separator:?} in it")))
}

/// The header, and with it the separator, is found by its column names: a title may come first.
pub fn find_header(text: &str, file: FileId, known: &[&str]) -> Result<(usize, char), Diagnostic> {
    let score = |line: &str, separator: char| {
        let names =
            line.split(separator).map(|cell| cell.trim().trim_matches('"').trim().to_lowercase());
        known.iter().filter(|column| names.clone().any(|name| name == **column)).count()
    };
    let candidates = text.lines().filter(|line| !line.trim().is_empty()).take(HEADER_WITHIN);
    let candidates = candidates.flat_map(|line| SEPARATORS.map(|separator| (line, separator)));
    let first_with =
        |least| candidates.clone().find(|&(line, separator)| score(line, separator) >= least);
    let (line, separator) = first_with(2).or_else(|| first_with(1)).ok_or_else(|| {
        let first = candidates.clone().next().map_or(0, |(line, _)| line.len());
        Diagnostic::error("the table has no header")
            .at(Span::new(file, 0..first), "")
            .help(format!("start it with the names of its columns, from: {}", known.join(",")))
    })?;
    Ok((line.as_ptr().addr() - text.as_ptr().addr(), separator))
}

impl Columns<'_> {
    /// What each column holds. One that is not understood is reported, then treated as notes.
    fn names(&self, header: &[Word], report: &mut Vec<Diagnostic>) -> Option<Vec<Option<String>>> {
        let (known, faults) = (self.known.iter().copied(), report.len());
        let mut names = Vec::new();
        for cell in header {
            let name = (!cell.text.is_empty()).then(|| {
                if !self.takes_others && LIKE_NOTES.contains(&&*cell.lower()) {
                    return NOTES.into();
                }
                let help = "a column of your own is ignored if it is named `notes`";
                let found = || {
                    cell.find("column", known.clone()).map_err(|error| {
                        match nearest(&cell.text, known.clone()) {
                            Some(_) => error,
                            None => error.help(help),
                        }
                    })
                };
                match self.takes_others || found().or_report(report).is_some() {
                    true => cell.lower(),
                    false => nearest(&cell.text, known.clone()).unwrap_or(NOTES).to_owned(),
                }
            });
            if name.as_ref().is_some_and(|name| name != NOTES) && names.contains(&name) {
                report.push(cell.error(format!("there are two `{}` columns", cell.lower())));
            }
            names.push(name);
        }
        let missing = known
            .take(self.needed)
            .find(|needed| !names.iter().flatten().any(|name| name == needed));
        if let Some(missing) = missing.filter(|_| report.len() == faults) {
            report.push(header[0].error(format!("the table has no `{missing}` column")));
        }
        missing.is_none().then_some(names)
    }
}

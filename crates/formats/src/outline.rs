//! Where a table's cells are, whatever they say, for an editor.

use std::ops::Range;
use std::sync::Arc;

use romancer_base::{Diagnostic, Sources};

use crate::files::Files;
use crate::names::Word;
use crate::workbook::Workbooks;
use crate::{creatures, objects, spells, table, temperaments};

pub use crate::objects::FLAGS;

/// Each with the columns that it can have.
pub const TABLES: [(&str, &[&str]); 4] = [
    ("objects", objects::COLUMNS.known),
    ("spells", spells::COLUMNS.known),
    ("creatures", creatures::COLUMNS.known),
    ("temperaments", temperaments::COLUMNS.known),
];

pub struct Cell {
    pub text: String,
    /// With any quotes.
    pub bytes: Range<usize>,
}

pub struct Outline {
    pub file: String,
    /// If the file is a workbook. Then the text is made from it, and must never be written back.
    pub sheet: Option<String>,
    pub text: Arc<str>,
    pub separator: char,
    pub header: Vec<Cell>,
    /// Those that have something in them.
    pub rows: Vec<Vec<Cell>>,
}

impl Outline {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| cell.text.eq_ignore_ascii_case(name))
    }
}

pub fn columns(name: &str) -> Option<&'static [&'static str]> {
    TABLES.iter().find(|table| table.0 == name).map(|table| table.1)
}

/// Absent if the game has no such table.
pub fn table(files: &Files, name: &str) -> Result<Option<Outline>, Diagnostic> {
    let (csv, mut sources, mut faults) = (format!("{name}.csv"), Sources::default(), Vec::new());
    let file = files.open(&csv, &mut sources);
    let file = file.or_else(|| Workbooks::read(files, &mut faults).open(&csv, &mut sources));
    let Some((file, known)) = file.zip(columns(name)) else {
        return faults.into_iter().find(Diagnostic::is_error).map_or(Ok(None), Err);
    };
    let text = sources.text(file);
    let (start, separator) = table::find_header(&text, file, known)?;
    let rows = table::cells::read(&text, start, file, separator)?;
    let sheet = rows.first().and_then(|header| sources.cell(header[0].span)).map(|it| it.0.into());
    let cell = |word: Word| Cell {
        text: word.text.replace(table::LINE_BREAK, "\n"),
        bytes: word.span.start..word.span.end,
    };
    let mut rows = rows.into_iter().map(|row| row.into_iter().map(cell).collect());
    Ok(Some(Outline {
        file: sources.name(file).into(),
        sheet,
        text,
        separator,
        header: rows.next().unwrap_or_default(),
        rows: rows.collect(),
    }))
}

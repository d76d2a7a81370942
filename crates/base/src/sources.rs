//! The texts that a run has read, and places in them.

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::encoding::text_and_encoding;

/// What the name of a file that came with the program starts with.
pub(crate) const STOCK: &str = "(stock) ";

/// A text held by [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        let Range { start, end } = bytes;
        Self { file, start, end }
    }
}

#[derive(Clone, Debug)]
struct Source {
    name: String,
    text: Arc<str>,
    code_page: Option<&'static str>,
    sheet: Option<String>,
}

/// Every text that a run has read, under the name that messages give it.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Source>,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        self.push(Source { name: name.into(), text: text.into(), code_page: None, sheet: None })
    }

    /// A file as it was saved.
    pub fn add_bytes(&mut self, name: impl Into<String>, bytes: &[u8]) -> FileId {
        let (text, encoding) = text_and_encoding(bytes);
        let code_page = (![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)).then(|| encoding.name());
        self.push(Source { name: name.into(), text: text.into(), code_page, sheet: None })
    }

    /// One sheet of a workbook, written as CSV with exactly one line for each row.
    pub fn add_sheet(&mut self, workbook: &str, sheet: &str, csv: &str) -> FileId {
        let (name, sheet) = (workbook.into(), Some(sheet.into()));
        self.push(Source { name, text: csv.into(), code_page: None, sheet })
    }

    fn push(&mut self, source: Source) -> FileId {
        self.files.push(source);
        FileId(self.files.len() as u32 - 1)
    }

    fn source(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize]
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.source(file).name
    }

    /// Whether it came with the program.
    pub fn is_stock(&self, file: FileId) -> bool {
        self.name(file).starts_with(STOCK)
    }

    /// Shared, so that a reader can hold one text while it adds another.
    pub fn text(&self, file: FileId) -> Arc<str> {
        Arc::clone(&self.source(file).text)
    }

    pub(crate) fn borrowed_text(&self, file: FileId) -> &str {
        &self.source(file).text
    }

    /// What a file that is not in Unicode was taken to be in, which can only be a guess.
    pub fn code_page(&self, file: FileId) -> Option<&'static str> {
        self.source(file).code_page
    }

    /// The line on which a span starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.position(span.file, span.start).0
    }

    /// The line and the character in it, or a sheet's row and column, all counted from 1.
    pub fn position(&self, file: FileId, offset: usize) -> (usize, usize) {
        let Source { text, sheet, .. } = self.source(file);
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        let column = match sheet {
            None => line.chars().count(),
            Some(_) => line.split('"').step_by(2).map(|bare| bare.matches(',').count()).sum(),
        };
        (1 + before.matches('\n').count(), 1 + column)
    }

    /// If a span is in a workbook, its sheet, and its first cell in the form `C5`.
    pub fn cell(&self, span: Span) -> Option<(&str, String)> {
        let sheet = self.source(span.file).sheet.as_deref()?;
        let (row, mut column) = self.position(span.file, span.start);
        let mut cell = row.to_string();
        while column > 0 {
            cell.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
            column = (column - 1) / 26;
        }
        Some((sheet, cell))
    }
}

//! The files that a source names.

use encoding_rs::WINDOWS_1252;
use romancer_base::{FileId, Sources, Span, decode};

use super::{Parsed, Report, error, limits};

/// A file's name, as messages give it, and its bytes.
pub type File = (String, Vec<u8>);

/// Given the including file's name and the path as written, finds a file or says why not.
pub type Include<'a> = &'a dyn Fn(&str, &str) -> Result<File, String>;

pub struct Files<'a> {
    pub sources: &'a mut Sources,
    /// See [`crate::Options::data`].
    pub data: Option<FileId>,
    include: Include<'a>,
    /// Those that were saved with one byte for each character.
    narrow: Vec<FileId>,
    count: usize,
    size: usize,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a mut Sources, include: Include<'a>) -> Self {
        Self { sources, data: None, include, narrow: Vec::new(), count: 0, size: 0 }
    }

    pub fn find(&mut self, path: &str, span: Span, report: &mut Report) -> Parsed<File> {
        self.count += 1;
        report.within(limits::INCLUDES, self.count, span)?;
        let found = (self.include)(self.sources.name(span.file), path);
        let file = found.map_err(|why| error(format!("cannot read `{path}`: {why}"), span))?;
        self.size += file.1.len();
        report.within(limits::INPUT, self.size, span)?;
        Ok(file)
    }

    pub fn open(&mut self, (name, bytes): &File) -> FileId {
        if str::from_utf8(bytes).is_ok() || bytes.contains(&0) {
            return self.sources.add(name, decode(bytes));
        }
        let text = WINDOWS_1252.decode_without_bom_handling(bytes).0;
        let file = self.sources.add(name, decode(text.as_bytes()));
        self.narrow.push(file);
        file
    }

    pub fn has_included(&self) -> bool {
        self.count > 0
    }

    pub fn is_narrow(&self, file: FileId) -> bool {
        self.narrow.binary_search(&file).is_ok()
    }
}

/// Other assemblers copy a string's bytes as they are in the file, whatever its encoding.
pub fn string_bytes(text: &str, is_narrow: bool) -> Vec<u8> {
    if is_narrow { WINDOWS_1252.encode(text).0.into() } else { text.into() }
}

//! Edits, as they are written back into an author's files.

mod disk;
mod lines;
mod random;
mod renaming;
mod sprites;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use romancer::stock;
use romancer_edit::{Edit, apply};
use romancer_formats::Files;

/// Every file under a folder, hidden or not.
fn contents(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| contents(&entry.unwrap().path())).collect(),
        Err(_) => [(path.to_owned(), std::fs::read(path).unwrap())].into(),
    }
}

fn parse(json: &str) -> Edit {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{json}: {error}"))
}

fn try_edit(files: &Files, edit: Edit) -> Result<Files, String> {
    let mut edited = files.clone();
    for change in apply(files, &[edit], stock())? {
        match change.after {
            Some(bytes) => edited.0.insert(change.file, bytes),
            None => edited.0.remove(&change.file),
        };
    }
    Ok(edited)
}

fn only(file: &str, bytes: impl Into<Vec<u8>>) -> Files {
    Files([(file.to_owned(), bytes.into())].into())
}

fn text<'a>(files: &'a Files, file: &str) -> &'a str {
    str::from_utf8(&files.0[file]).unwrap()
}

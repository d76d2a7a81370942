//! What each edit does to the files, in memory.

use std::collections::BTreeSet;

use romancer_base::Stock;
use romancer_formats::{Files, has_ending};
use romancer_game::limits::FILE_BYTES;

use crate::edits::Edit;
use crate::folder::Change;
use crate::refusal::Refusal;
use crate::text::rewrite;
use crate::{renaming, sheet, table, tree};

/// Gives each file that the edits would change.
pub fn apply(files: &Files, edits: &[Edit], stock: &Stock) -> Result<Vec<Change>, Refusal> {
    let mut edited = files.clone();
    edits.iter().try_for_each(|edit| apply_one(&mut edited, edit, stock))?;
    if let Some((file, _)) = edited.0.iter().find(|it| it.1.len() as u64 > FILE_BYTES) {
        return Err(format!("{file} would be larger than the limit of {FILE_BYTES} bytes."));
    }
    let names = BTreeSet::from_iter(files.0.keys().chain(edited.0.keys()));
    let changed = names.into_iter().filter(|&name| files.0.get(name) != edited.0.get(name));
    let change = |file: &String| Change {
        file: file.clone(),
        before: files.0.get(file).cloned(),
        after: edited.0.get(file).cloned(),
    };
    Ok(changed.map(change).collect())
}

fn apply_one(files: &mut Files, edit: &Edit, stock: &Stock) -> Result<(), Refusal> {
    match edit {
        Edit::Set { file, path, value: Some(value) } => tree::set(files, file, path, value),
        Edit::Set { file, path, value: None } => tree::remove(files, file, path),
        Edit::Insert { file, path, value } => tree::insert(files, file, path, value),
        Edit::Cell { table, row, column, text } => table::set(files, table, *row, column, text),
        Edit::AddRow { table, row, cells } => table::add_row(files, table, *row, cells),
        Edit::RemoveRow { table, row } => table::remove_row(files, table, *row),
        Edit::RaiseRow { table, row, to } => table::raise_row(files, table, *row, *to),
        Edit::Talk { file, text } => talk(files, file, text.as_deref()),
        Edit::Draw { name, drawing } => sheet::draw(files, name, drawing),
        Edit::Erase { name } => sheet::erase(files, name),
        Edit::Import { file, bytes, size } => sheet::import(files, file, bytes, *size),
        Edit::Rename { kind, from, to } => renaming::rename(files, kind, from, to, stock),
    }
}

fn talk(files: &mut Files, file: &str, text: Option<&str>) -> Result<(), Refusal> {
    let stem = file.strip_prefix("talk/").and_then(|name| name.strip_suffix(".yarn"));
    let is_known = files.0.contains_key(file) && has_ending(file, ".yarn");
    if !is_known && !stem.is_some_and(romancer_game::is_name) {
        return Err(format!("`{file}` is not a name for a file in talk/."));
    }
    match text {
        Some(text) => rewrite(files, file, |_| Ok(text.replace("\r\n", "\n").replace('\r', "\n"))),
        None => files.0.remove(file).map(drop).ok_or_else(|| format!("There is no {file}.")),
    }
}

//! Cells and rows of a CSV file.

use std::ops::Range;

use romancer_formats::Files;
use romancer_formats::outline::{self, Cell, Outline};

use crate::refusal::Refusal;
use crate::text::{rewrite, spliced};

/// Absent if the game has no such table.
pub fn read(files: &Files, table: &str) -> Result<Option<Outline>, Refusal> {
    outline::table(files, table)
        .map_err(|error| format!("The {table} cannot be edited, as {}.", error.message))
}

/// Replaces some stretches of a table's text.
pub fn splice(
    files: &mut Files,
    outline: &Outline,
    pieces: Vec<(Range<usize>, String)>,
) -> Result<(), Refusal> {
    match outline.sheet {
        _ if pieces.is_empty() => Ok(()),
        Some(_) => {
            Err(format!("{} is a workbook, which only a spreadsheet can change.", outline.file))
        }
        None => rewrite(files, &outline.file, |text| Ok(spliced(text, pieces))),
    }
}

/// As it is written in place of `old`, whose quotes it keeps.
pub fn written(outline: &Outline, old: Range<usize>, text: &str) -> (Range<usize>, String) {
    let text = text.trim().replace("\r\n", "\n").replace('\r', "\n");
    // The reader drops the space, which keeps a spreadsheet from running the text as a formula.
    let is_like_formula =
        text.starts_with(['=', '+', '-']) || text.starts_with('@') && text.contains('(');
    let space = if is_like_formula { " " } else { "" };
    let needs_quotes = is_like_formula || text.contains([outline.separator, '"', '\n']);
    match needs_quotes || outline.text[old.clone()].starts_with('"') {
        true => (old, format!("\"{space}{}\"", text.replace('"', "\"\""))),
        false => (old, text),
    }
}

fn end_of(row: &[Cell]) -> usize {
    row.last().map_or(0, |cell| cell.bytes.end)
}

/// With its line end, if it has one.
fn lines_of(outline: &Outline, row: &[Cell]) -> Range<usize> {
    let (text, end) = (&outline.text, end_of(row));
    let start = text[..row[0].bytes.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[end..].find('\n').map_or(text.len(), |at| end + at + 1)
}

fn no_row(table: &str) -> Refusal {
    format!("The {table} have no such row.")
}

/// Makes the table, and any of the columns, that the game lacks.
fn with_columns(files: &mut Files, table: &str, columns: &[&str]) -> Result<Outline, Refusal> {
    let known = outline::columns(table).ok_or_else(|| format!("There is no table `{table}`."))?;
    let Some(outline) = read(files, table)? else {
        files.0.insert(format!("{table}.csv"), format!("{}\n", known[..2].join(",")).into());
        return with_columns(files, table, columns);
    };
    let Some(column) = columns.iter().find(|name| outline.column(name).is_none()) else {
        return Ok(outline);
    };
    if !known.contains(column) {
        return Err(format!("The {table} have no column `{column}`."));
    }
    let end = end_of(&outline.header);
    splice(files, &outline, vec![(end..end, format!("{}{column}", outline.separator))])?;
    with_columns(files, table, columns)
}

pub fn set(
    files: &mut Files,
    table: &str,
    row: usize,
    column: &str,
    text: &str,
) -> Result<(), Refusal> {
    let is_empty = text.trim().is_empty();
    let outline = with_columns(files, table, &[column][..usize::from(!is_empty)])?;
    let cells = outline.rows.get(row).ok_or_else(|| no_row(table))?;
    let Some(at) = outline.column(column) else { return Ok(()) };
    let piece = match cells.get(at) {
        Some(cell) if cell.text == text.trim() => return Ok(()),
        Some(cell) => written(&outline, cell.bytes.clone(), text),
        None if is_empty => return Ok(()),
        None => {
            let (end, cell) = written(&outline, end_of(cells)..end_of(cells), text);
            (end, outline.separator.to_string().repeat(at + 1 - cells.len()) + &cell)
        }
    };
    splice(files, &outline, vec![piece])
}

pub fn add_row(
    files: &mut Files,
    table: &str,
    row: usize,
    cells: &[(String, String)],
) -> Result<(), Refusal> {
    let cells = Vec::from_iter(cells.iter().filter(|cell| !cell.1.trim().is_empty()));
    if cells.is_empty() {
        return Err("A new row must have something in it.".into());
    }
    let outline = with_columns(files, table, &Vec::from_iter(cells.iter().map(|it| &*it.0)))?;
    let above = [&outline.header].into_iter().chain(&outline.rows).nth(row);
    let end = lines_of(&outline, above.ok_or_else(|| no_row(table))?).end;
    let mut texts = vec![String::new(); outline.header.len()];
    for (column, text) in cells {
        outline.column(column).inspect(|&at| texts[at] = written(&outline, end..end, text).1);
    }
    let line = texts.join(&outline.separator.to_string());
    let line = if outline.text[..end].ends_with('\n') { line + "\n" } else { format!("\n{line}") };
    splice(files, &outline, vec![(end..end, line)])
}

pub fn remove_row(files: &mut Files, table: &str, row: usize) -> Result<(), Refusal> {
    let outline = read(files, table)?.ok_or_else(|| no_row(table))?;
    let lines = lines_of(&outline, outline.rows.get(row).ok_or_else(|| no_row(table))?);
    splice(files, &outline, vec![(lines, String::new())])
}

pub fn raise_row(files: &mut Files, table: &str, row: usize, to: usize) -> Result<(), Refusal> {
    let outline = read(files, table)?.ok_or_else(|| no_row(table))?;
    let Some([first, .., moved]) = outline.rows.get(to..row.saturating_add(1)) else {
        return Err(no_row(table));
    };
    let (start, lines) = (lines_of(&outline, first).start, lines_of(&outline, moved));
    let line = outline.text[lines.clone()].trim_end_matches('\n');
    // It takes the line end before it, as it may have none after.
    let old = lines.start - 1..lines.start + line.len();
    splice(files, &outline, vec![(start..start, format!("{line}\n")), (old, String::new())])
}

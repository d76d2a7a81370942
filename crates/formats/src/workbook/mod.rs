//! Tables kept in `.xlsx` and `.ods` workbooks.
//!
//! Each sheet is written out as CSV, so that one reader serves every kind of table.

mod grid;
mod ods;
#[cfg(feature = "imports")]
mod xlsx;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use romancer_base::{Diagnostic, FileId, Sources};
use romancer_game::limits::WORKBOOK_BYTES;
use zip::ZipArchive;

use crate::files::{Files, OLD_OFFICE, TABLES, WORKBOOKS, ZIP};
use crate::names::OrReport;
use grid::{Budget, Grid};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

struct Sheet {
    workbook: String,
    name: String,
    csv: String,
}

/// The sheets that stand for `.csv` files.
pub struct Workbooks<'a> {
    files: &'a Files,
    /// By the table's name.
    sheets: BTreeMap<&'static str, Sheet>,
}

impl<'a> Workbooks<'a> {
    pub fn read(files: &'a Files, report: &mut Vec<Diagnostic>) -> Self {
        let mut all = Self { files, sheets: BTreeMap::new() };
        for table in TABLES {
            let Some(name) = files.of_table(table.0).filter(|it| !it.ends_with(".csv")) else {
                continue;
            };
            let grids = grids(&files.0[&name]).map_err(|why| {
                Diagnostic::error(format!("cannot read {name}: {why}"))
                    .help(format!("save it again, or save the table as {}.csv", table.0))
            });
            if let Some(grids) = grids.or_report(report) {
                all.add_workbook(&name, table, &grids, report);
            }
        }
        all
    }

    /// The sheet that stands for a file such as `spells.csv`.
    pub fn open(&self, file: &str, sources: &mut Sources) -> Option<FileId> {
        let Sheet { workbook, name, csv } = self.sheets.get(file.strip_suffix(".csv")?)?;
        Some(sources.add_sheet(workbook, name, csv))
    }

    /// `own` is the table that the workbook is named for, with its first column.
    fn add_workbook(
        &mut self,
        workbook: &str,
        own: (&'static str, &'static str),
        grids: &[Grid],
        report: &mut Vec<Diagnostic>,
    ) {
        let named_for = |grid: &Grid| {
            let name = grid.name.trim().to_lowercase();
            TABLES.into_iter().find(|table| table.0 == name.trim_end_matches(".csv"))
        };
        // A cover or a page of notes may come first.
        let has_header = |grid: &Grid| grid.header_row(own.1).is_some();
        let candidates = grids.iter().filter(|it| named_for(it).is_none_or(|table| table == own));
        let chosen =
            candidates.min_by_key(|it| (!has_header(it), named_for(it).is_none(), it.is_hidden));
        let Some(chosen) = chosen else {
            return report.push(Diagnostic::error(format!("{workbook} has no sheet of {}", own.0)));
        };
        for grid in grids {
            let is_chosen = std::ptr::eq(grid, chosen);
            let is_alike = || is_chosen || has_header(grid) && !grid.is_hidden;
            let Some((table, key)) = named_for(grid).or_else(|| is_alike().then_some(own)) else {
                continue;
            };
            let place = |grid: &str, workbook: &str| {
                format!("the sheet `{}` of {workbook}", grid.escape_debug())
            };
            let rival = match self.sheets.get(table) {
                _ if is_chosen => None,
                _ if table == own.0 => Some(place(&chosen.name, workbook)),
                Some(first) => Some(place(&first.name, &first.workbook)),
                None => self.files.of_table(table),
            };
            let place = place(&grid.name, workbook);
            if let Some(rival) = rival {
                let warning = Diagnostic::warning(format!("{place} is not read"));
                report.push(warning.help(format!("the {table} are read from {rival} alone")));
                continue;
            }
            let csv = grid
                .to_csv(key)
                .map_err(|why| Diagnostic::error(format!("cannot read {place}: {why}")));
            let (workbook, name) = (workbook.to_owned(), grid.name.clone());
            self.sheets
                .extend(csv.or_report(report).map(|csv| (table, Sheet { workbook, name, csv })));
        }
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("it is damaged ({error})")
}

/// What is inside decides how it is read, as a file may have been renamed.
fn grids(bytes: &[u8]) -> Result<Vec<Grid>, String> {
    if bytes.starts_with(OLD_OFFICE) {
        return Err("it has a password, or is in Excel's old .xls format".into());
    } else if !bytes.starts_with(ZIP) {
        return Err(format!("it is not an {} workbook", WORKBOOKS.join(" or ")));
    }
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_parts(&mut archive)?;
    let mut budget = Budget::default();
    match archive.index_for_name(ods::CONTENT) {
        Some(_) => ods::read(&mut archive, &mut budget),
        None if archive.index_for_name("encrypted-package").is_some() => {
            Err("it has a password".into())
        }
        #[cfg(feature = "imports")]
        None => xlsx::read(bytes, &mut budget),
        #[cfg(not(feature = "imports"))]
        None => Err(crate::files::NO_IMPORTS.into()),
    }
}

/// Unpacks every part, since the sizes that an archive states may be false, and so also checks
/// their checksums.
fn check_parts(archive: &mut Archive<'_>) -> Result<(), String> {
    let too_large = || format!("the limit is {WORKBOOK_BYTES} bytes once it is unpacked");
    let mut left = WORKBOOK_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        left.checked_sub(part.size()).ok_or_else(too_large)?;
        let size = io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

//! Files that were meant to be part of a game, but have the wrong name or are in the wrong place.

use std::collections::BTreeSet;
use std::path::Path;

use romancer_base::{Diagnostic, nearest};

use crate::files::{FOLDERS, Files, SCRIPTS, TOP_FILES, WORKBOOKS, entries, has_ending};
use crate::portable;

const OTHER_DRAWINGS: [&str; 4] = [".bmp", ".gif", ".jpg", ".jpeg"];
const TEXT_ENDINGS: [&str; 4] = [".hex", ".og", ".play", ".yarn"];

pub fn check(game: &Path, files: &Files) -> Vec<Diagnostic> {
    let homes = FOLDERS.into_iter().chain([SCRIPTS]);
    let paths = paths(game, &Vec::from_iter(homes.clone().map(|home| home.0)));
    let all = BTreeSet::from_iter(paths.iter().chain(files.0.keys()));
    let mut warnings = Vec::from_iter(all.into_iter().filter_map(|path| portable::check(path)));
    for path in paths {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let lower = name.to_lowercase();
        let proper = &*proper_name(&folder.to_lowercase(), &lower);
        if let Some(read) = preferred(&lower, files).filter(|_| folder.is_empty()) {
            let help = "take one of them out of the game's folder, or rename it";
            let message = format!("`{name}` is not read, as there is `{read}`");
            warnings.extend((read != lower).then(|| Diagnostic::warning(message).help(help)));
            continue;
        }
        let fits = |home: &(&str, &[&str])| home.1.iter().any(|ending| has_ending(proper, ending));
        let meant = if TEXT_ENDINGS.iter().any(|ending| proper.ends_with(ending)) {
            // A script can be run from anywhere.
            let home =
                homes.clone().find(fits).filter(|home| *home != SCRIPTS || !folder.is_empty());
            home.map(|home| format!("{}{proper}", home.0))
        } else if folder.starts_with("asm/") && proper.ends_with(".asm") {
            let is_home = homes.clone().any(|home| home.0.eq_ignore_ascii_case(folder));
            Some(if is_home {
                format!("{folder}{proper}")
            } else {
                format!("asm/spectrum/{proper}` or `asm/nes/{proper}")
            })
        } else if let Some(stem) = OTHER_DRAWINGS.iter().find_map(|it| proper.strip_suffix(it)) {
            let meant = format!("gfx/{stem}.png");
            let has_png = files.0.keys().any(|name| name.eq_ignore_ascii_case(&meant));
            (folder.eq_ignore_ascii_case("gfx/") && !has_png).then_some(meant)
        } else {
            top_file(proper).filter(|meant| match meant.split_once('.') {
                Some((table, "csv" | "xlsx" | "ods")) => files.of_table(table).is_none(),
                _ => !files.0.contains_key(meant),
            })
        };
        warnings.extend(meant.filter(|meant| *meant != path.to_lowercase()).map(|meant| {
            Diagnostic::warning(format!("`{}` is not read", path.escape_debug()))
                .help(format!("did you mean `{}`?", meant.escape_debug()))
        }));
    }
    warnings
}

/// If this is a table's workbook, the file that the table is read from.
fn preferred(name: &str, files: &Files) -> Option<String> {
    files.of_table(WORKBOOKS.iter().find_map(|ending| name.strip_suffix(ending))?)
}

/// A file's name, with the ending that its folder expects if it has one that is like that.
fn proper_name(folder: &str, name: &str) -> String {
    // Windows hides the `.txt` that Notepad adds.
    let name = name.strip_suffix(".txt").filter(|rest| rest.contains('.')).unwrap_or(name);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let ending = match (folder, ending) {
        ("tests/", ending) if ending == "txt" || nearest(ending, ["play"]).is_some() => "play",
        ("talk/", ending) if ending == "txt" || nearest(ending, ["yarn"]).is_some() => "yarn",
        ("minds/", "ogham" | "ogh") => "og",
        ("asm/spectrum/" | "asm/nes/", "s" | "z80" | "a65" | "inc") => "asm",
        _ => return name.into(),
    };
    format!("{stem}.{ending}")
}

/// Which of the game's tables a name is a slip for.
fn top_file(name: &str) -> Option<String> {
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "csv"));
    let stems = TOP_FILES.map(|file| file.split('.').next().unwrap_or(file));
    let is_table =
        ["csv", "tsv", "toml", "tml", "xls", "xlsm", "xlsb", "fods", "xlsx", "ods", "numbers"]
            .contains(&ending);
    let meant = nearest(stem, stems).filter(|_| is_table)?;
    let file = TOP_FILES.into_iter().find(|file| file.starts_with(meant))?;
    let workbook = WORKBOOKS.iter().find(|it| name.ends_with(*it) && file.ends_with(".csv"));
    Some(workbook.map_or(file.into(), |ending| format!("{meant}{ending}")))
}

/// The files at the top, in the game's folders, and in any folder that is nearly one of those.
/// A folder inside one of them, such as `gfx/old`, is the author's own business.
fn paths(game: &Path, homes: &[&str]) -> Vec<String> {
    let (mut found, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = pending.pop() {
        for (name, path) in entries(game, &folder).unwrap_or_default() {
            let inner = format!("{folder}{name}/");
            let alike = ["asm/", "art/", "graphics/", "sprites/", "scripts/"].iter().chain(homes);
            if !path.is_dir() {
                found.push(format!("{folder}{name}"));
            } else if folder == "asm/" || nearest(&inner, alike.copied()).is_some() {
                pending.push(inner);
            }
        }
    }
    found.sort();
    found
}

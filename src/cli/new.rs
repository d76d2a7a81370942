//! `romancer new`.

use std::path::Path;

use anyhow::{Result, ensure};
use romancer_base::{Diagnostic, Sources, decode};
use romancer_formats::{Files, load};

use super::console::Console;
use super::{Verdict, output};
use crate::stock;

const TITLE: &str = "\"The Lost Chalice\"";

pub fn new(folder: &Path, console: &mut Console) -> Result<Verdict> {
    ensure!(!folder.is_file(), "{} is a file, and a game is a folder", folder.display());
    let files = for_folder(stock::starter(), folder);
    let files = Vec::from_iter(files.0.into_iter().map(|(name, bytes)| (folder.join(name), bytes)));
    for (path, _) in &files {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} is there already; choose a new or an empty folder",
            path.display()
        );
    }
    output::write_and_say(files, &[], console)?;
    let path = folder.display().to_string();
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "_-./\\:".contains(c));
    let path = if path.starts_with('-') { format!("./{path}") } else { path };
    let path = if is_plain { path } else { format!("'{}'", path.replace('\'', "'\\''")) };
    console.say(format_args!(
        "\nThe plot is in objects.csv. Next:\n  romancer play {path}\n  romancer build {path}\n  romancer test {path}\n  romancer prove {path}"
    ));
    Ok(Verdict::Passed)
}

/// A game as it is to be written into a folder. The starter takes its title from that.
pub fn for_folder(files: Files, folder: &Path) -> Files {
    let real = std::path::absolute(folder).unwrap_or_default();
    let name = real.file_name().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
    let mut files = titled(&files, &name).unwrap_or(files);
    // An author's own list of what to ignore is no reason to refuse.
    if !folder.join(".gitignore").exists() {
        files.0.insert(".gitignore".into(), b"/out\n".into());
    }
    files
}

/// The game under another title, if that can be lettered.
fn titled(files: &Files, name: &str) -> Option<Files> {
    let mut letters = name.trim().chars();
    let title = String::from_iter(letters.next()?.to_uppercase().chain(letters));
    let (mut files, mut report) = (files.clone(), Vec::new());
    let settings = files.0.get_mut("game.toml").filter(|it| decode(it).contains(TITLE))?;
    let quoted = toml::Value::String(title).to_string();
    *settings = decode(settings).replace(TITLE, &quoted).into();
    load(&files, None, stock(), &mut Sources::default(), &mut report);
    (!report.iter().any(Diagnostic::is_error)).then_some(files)
}

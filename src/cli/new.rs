//! `romancer new`.

use std::path::Path;

use anyhow::{Result, ensure};
use romancer_base::Sources;
use romancer_formats::{Files, load};

use super::console::Console;
use super::{Verdict, output};
use crate::stock;

const TITLE: &str = "\"The Lost Chalice\"";

pub fn new(folder: &Path, console: &mut Console) -> Result<Verdict> {
    let mut files = stock::starter();
    let real = std::path::absolute(folder)?;
    let name = real.file_name().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
    files = titled(&files, &name).unwrap_or(files);
    files.0.insert(".gitignore".into(), b"/out\n".into());
    ensure!(!folder.is_file(), "{} is a file, and a game is a folder", folder.display());
    // An author's own list of what to ignore is no reason to refuse.
    files.0.retain(|name, _| name != ".gitignore" || !folder.join(name).exists());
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

/// The game under another title, if that can be lettered.
fn titled(files: &Files, name: &str) -> Option<Files> {
    let mut letters = name.trim().chars();
    let title = String::from_iter(letters.next()?.to_uppercase().chain(letters));
    let (mut files, mut report) = (files.clone(), Vec::new());
    let settings = files.0.get_mut("game.toml")?;
    let quoted = toml::Value::String(title).to_string();
    *settings = String::from_utf8_lossy(settings).replace(TITLE, &quoted).into();
    load(&files, None, stock(), &mut Sources::default(), &mut report);
    report.is_empty().then_some(files)
}

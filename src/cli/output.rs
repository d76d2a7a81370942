//! Writes files whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::console::Console;

/// Of a file that is still being written.
const PREFIX: &str = ".romancer-";
/// One that is older than this was left by a run that was killed.
const LONGEST_WRITE: Duration = Duration::from_secs(60);

pub fn write_and_say(
    files: Vec<(PathBuf, Vec<u8>)>,
    inputs: &[PathBuf],
    console: &Console,
) -> Result<()> {
    let lines = Vec::from_iter(files.iter().map(|(path, _)| format!("wrote {}", path.display())));
    write_all(files, inputs)?;
    lines.into_iter().for_each(|line| console.say(line));
    Ok(())
}

/// Every file is written beside its place before any is moved there. None may be an input.
pub fn write_all(files: Vec<(PathBuf, Vec<u8>)>, inputs: &[PathBuf]) -> Result<()> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut staged = Vec::new();
    for (path, bytes) in files {
        let failed = || format!("cannot write {}", path.display());
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        if inputs.contains(&real) {
            bail!("{}: it is an input", failed());
        }
        if staged.iter().any(|(_, earlier)| *earlier == real) {
            bail!("{}: two things would be written to it", failed());
        }
        // A pipe or a device has to be written to, and not replaced.
        if path.exists() && !path.is_file() {
            std::fs::write(&path, bytes).with_context(failed)?;
        } else {
            staged.push((stage(&real, &bytes).with_context(failed)?, real));
        }
    }
    for (file, path) in staged {
        file.persist(&path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn stage(path: &Path, bytes: &[u8]) -> std::io::Result<tempfile::TempPath> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    sweep(folder);
    // Made as any new file is, and not readable by its owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(PREFIX)
        .make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && age() > Some(LONGEST_WRITE) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

//! Writes files whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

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
    // Made as any new file is, and not readable by its owner alone.
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

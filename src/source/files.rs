//! A game's folder, read into memory. Nothing else in `source` touches the disk.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::limits::FILE_BYTES;
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::encoding::decode;

/// Each file's bytes, under its path from the game's folder.
#[derive(Clone, Debug, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

const FOLDERS: [(&str, &str); 4] =
    [("", ".toml"), ("", ".csv"), ("gfx/", ".hex"), ("minds/", ".og")];

impl Files {
    pub fn read(game: &Path) -> Result<Self, Diagnostic> {
        let mut files = Self::default();
        for (folder, ending) in FOLDERS {
            files.read_folder(game, folder, ending)?;
        }
        Ok(files)
    }

    /// Adds the files of one kind from a folder, which need not exist.
    pub fn read_folder(
        &mut self,
        game: &Path,
        folder: &str,
        ending: &str,
    ) -> Result<(), Diagnostic> {
        let failed = |name: &str, error| {
            Diagnostic::error(format!("cannot read {}: {error}", game.join(name).display()))
        };
        let entries = match std::fs::read_dir(game.join(folder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            entries => entries.map_err(|error| failed(folder, error))?,
        };
        for entry in entries {
            let path = entry.map_err(|error| failed(folder, error))?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let lower = name.to_lowercase();
            // Editors and macOS leave hidden copies beside the real files.
            let is_wanted = match folder {
                "" => ["game.toml", "rooms.toml", "objects.csv"].contains(&&*lower),
                _ => !name.starts_with('.'),
            };
            if is_wanted && lower.ends_with(ending) {
                let name = if folder.is_empty() { lower } else { format!("{folder}{name}") };
                let bytes = read_file(&path).map_err(|error| failed(&name, error))?;
                if self.0.insert(name.clone(), bytes).is_some() {
                    let message = format!(
                        "there are two files named {name}, which differ only in letter case"
                    );
                    return Err(Diagnostic::error(message));
                }
            }
        }
        Ok(())
    }

    pub fn open(&self, name: &str, sources: &mut Sources) -> Option<FileId> {
        self.0.get(name).map(|bytes| sources.add(name, decode(bytes)))
    }

    /// The files in a folder such as `gfx/`, sorted by name.
    pub fn open_all(&self, folder: &str, sources: &mut Sources) -> Vec<FileId> {
        let names = self.0.keys().filter(|name| name.starts_with(folder));
        names.filter_map(|name| self.open(name, sources)).collect()
    }
}

/// Refuses pipes, devices and huge files, any of which could keep the tool waiting.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if metadata.len() > FILE_BYTES {
        let message = format!("the limit is {FILE_BYTES} bytes, and it has {}", metadata.len());
        return Err(io::Error::other(message));
    }
    std::fs::read(path)
}

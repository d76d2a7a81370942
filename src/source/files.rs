//! A game's folder, read into memory. Nothing else in `source` touches the disk.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use super::limits::FILE_BYTES;
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::encoding::decode;

/// Each file's bytes, under its path from the game's folder.
#[derive(Clone, Debug, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

const TOP_FILES: [&str; 8] = [
    "game.toml",
    "rooms.toml",
    "objects.csv",
    "spells.csv",
    "sounds.toml",
    "translations.csv",
    "creatures.csv",
    "temperaments.csv",
];
const FOLDERS: [(&str, &str); 4] =
    [("", ".toml"), ("", ".csv"), ("gfx/", ".hex"), ("minds/", ".og")];

impl Files {
    pub fn read(game: &Path) -> Result<Self, Diagnostic> {
        let mut files = Self::default();
        for (folder, ending) in FOLDERS {
            files.read_folder(game, folder, ending)?;
        }
        for name in files.picture_paths() {
            match read_file(&game.join(&name)) {
                Ok(bytes) => _ = files.0.insert(name, bytes),
                // That is reported where game.toml names it.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(unreadable(game, &name, &error)),
            }
        }
        Ok(files)
    }

    /// The PNG files inside the game's folder that `game.toml` names.
    fn picture_paths(&self) -> Vec<String> {
        let text = self.0.get("game.toml").map(|bytes| decode(bytes)).unwrap_or_default();
        let settings = text.parse::<toml::Table>().unwrap_or_default();
        let tables = settings.iter().filter(|(key, _)| key.eq_ignore_ascii_case("pictures"));
        let paths = tables.filter_map(|(_, value)| value.as_table()).flat_map(toml::Table::values);
        let is_inside = |path: &&str| {
            Path::new(path)
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let paths = paths.filter_map(toml::Value::as_str).map(str::trim).filter(is_inside);
        paths.filter(|path| has_ending(path, ".png")).map(str::to_owned).collect()
    }

    /// Adds the files of one kind from a folder, which need not exist.
    pub fn read_folder(
        &mut self,
        game: &Path,
        folder: &str,
        ending: &str,
    ) -> Result<(), Diagnostic> {
        let failed = |name: &str, error| unreadable(game, name, &error);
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
                "" => TOP_FILES.contains(&&*lower),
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

    /// The files of one kind, sorted by name.
    pub fn open_all(&self, ending: &str, sources: &mut Sources) -> Vec<FileId> {
        let names = self.0.keys().filter(|name| has_ending(name, ending));
        names.filter_map(|name| self.open(name, sources)).collect()
    }
}

fn has_ending(name: &str, ending: &str) -> bool {
    name.to_lowercase().ends_with(ending)
}

fn unreadable(game: &Path, name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read {}: {error}", game.join(name).display()))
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

//! A game's folder, read into memory. Only this and `strays` touch the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use romancer_base::{Diagnostic, FileId, Sources, Span, decode};
use romancer_game::limits::{FILE_BYTES, GAME_BYTES};

/// Each file's bytes, under its path from the game's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

pub(super) const TOP_FILES: [&str; 10] = [
    "game.toml",
    "objects.csv",
    "rooms.toml",
    "temperaments.csv",
    "creatures.csv",
    "spells.csv",
    "sounds.toml",
    "land.toml",
    "themes.toml",
    "translations.csv",
];
/// Each table's name, and the column that it must have.
pub(super) const TABLES: [(&str, &str); 5] = [
    ("objects", "object"),
    ("spells", "spell"),
    ("creatures", "kind"),
    ("temperaments", "temperament"),
    ("translations", "text"),
];
/// What a table can be kept in if it has no `.csv`, in order of preference.
pub(super) const WORKBOOKS: [&str; 2] = [".xlsx", ".ods"];
/// How these kinds of file start.
pub(super) const ZIP: &[u8] = b"PK\x03\x04";
pub(super) const OLD_OFFICE: &[u8] = b"\xD0\xCF\x11\xE0";
#[cfg(not(feature = "imports"))]
pub(crate) const NO_IMPORTS: &str = "this program was compiled without the feature `imports`";
const DRAWINGS: [&str; 5] = [".png", ".aseprite", ".ase", ".scr", ".chr"];
const MIDI: [&str; 5] = [".mid", ".midi", ".smf", ".kar", ".rmi"];
/// Where each other kind of file belongs.
pub(super) const FOLDERS: [(&str, &[&str]); 6] = [
    ("gfx/", &[".hex"]),
    ("gfx/", &DRAWINGS),
    ("minds/", &[".og"]),
    ("talk/", &[".yarn"]),
    ("asm/spectrum/", &[".asm"]),
    ("asm/nes/", &[".asm"]),
];
pub(super) const SCRIPTS: (&str, &[&str]) = ("tests/", &[".play"]);
/// A folder with more than this in it is no part of a game.
const MOST_ENTRIES: usize = 5000;

impl Files {
    /// Whether any may need this crate's feature `imports`.
    pub fn has_imports(&self) -> bool {
        let mut endings = WORKBOOKS.into_iter().chain([".aseprite", ".ase"]);
        endings.any(|ending| self.0.keys().any(|name| has_ending(name, ending)))
    }

    pub fn read(game: &Path) -> Result<Self, Diagnostic> {
        let mut files = Self::default();
        files.read_folder(game, "", |name| TOP_FILES.contains(&&*name.to_lowercase()))?;
        for (table, ending) in TABLES.iter().flat_map(|it| WORKBOOKS.map(|ending| (it.0, ending))) {
            if files.of_table(table).is_none() {
                files.read_folder(game, "", |name| {
                    name.to_lowercase() == [table, ending].concat()
                })?;
            }
        }
        for (folder, endings) in FOLDERS {
            files.read_kind(game, (folder, endings))?;
        }
        let mut total = files.total_bytes();
        for name in [files.picture_paths(), files.midi_paths()].concat() {
            if files.0.contains_key(&name) {
                continue;
            }
            match read_file(&game.join(&name)) {
                Ok(bytes) => {
                    count_bytes(&mut total, &bytes).map_err(|it| unreadable(game, &name, &it))?;
                    files.0.insert(name, bytes);
                }
                // That is reported where it is named.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(unreadable(game, &name, &error)),
            }
        }
        Ok(files)
    }

    fn total_bytes(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    pub fn read_scripts(game: &Path) -> Result<Self, Diagnostic> {
        let mut files = Self::default();
        files.read_kind(game, SCRIPTS).map(|()| files)
    }

    /// The drawings inside the game's folder that `game.toml`, `land.toml` and `rooms.toml` name.
    pub(super) fn picture_paths(&self) -> Vec<String> {
        let [pictures, endings, heights] =
            [("game.toml", "pictures"), ("game.toml", "endings"), ("land.toml", "heights")]
                .map(|(file, key)| self.top_value(file, key));
        let endings =
            endings.iter().filter_map(toml::Value::as_table).flat_map(toml::Table::values);
        let pictures = pictures.iter().chain(endings).filter_map(toml::Value::as_table);
        // It is long, and few games have the key, which could also be written with escapes.
        let text = self.0.get("rooms.toml").map(|bytes| decode(bytes).to_ascii_lowercase());
        let text = text.filter(|it| it.contains("backdrop") || it.contains('\\'));
        let rooms = text.and_then(|_| self.parsed("rooms.toml")).unwrap_or_default();
        let backdrops = rooms.values().filter_map(|room| value_of(room.as_table()?, "backdrop"));
        let paths = pictures.flat_map(toml::Table::values).chain(&heights).chain(backdrops);
        paths_inside(paths).filter(|path| is_drawing(path)).collect()
    }

    /// The same, for the MIDI files that `sounds.toml` names.
    fn midi_paths(&self) -> Vec<String> {
        let tunes = self.top_value("sounds.toml", "tunes");
        let tunes = tunes.iter().filter_map(toml::Value::as_table).flat_map(toml::Table::values);
        let paths = tunes.filter_map(toml::Value::as_table).flat_map(toml::Table::values);
        paths_inside(paths).filter(|path| MIDI.iter().any(|it| has_ending(path, it))).collect()
    }

    fn top_value(&self, file: &str, key: &str) -> Option<toml::Value> {
        value_of(&self.parsed(file)?, key).cloned()
    }

    fn parsed(&self, file: &str) -> Option<toml::Table> {
        decode(self.0.get(file)?).parse().ok()
    }

    fn read_kind(
        &mut self,
        game: &Path,
        (folder, endings): (&str, &[&str]),
    ) -> Result<(), Diagnostic> {
        self.read_folder(game, folder, |name| endings.iter().any(|ending| has_ending(name, ending)))
    }

    /// Adds some files from a folder, which need not exist.
    fn read_folder(
        &mut self,
        game: &Path,
        folder: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<(), Diagnostic> {
        let failed = |name: &str, error| unreadable(game, name, &error);
        let (mut seen, mut total) = (BTreeSet::new(), self.total_bytes());
        for (name, path) in entries(game, folder).map_err(|error| failed(folder, error))? {
            if !is_wanted(&name) {
                continue;
            }
            let name =
                if folder.is_empty() { name.to_lowercase() } else { format!("{folder}{name}") };
            if !seen.insert(name.to_lowercase()) {
                let message =
                    format!("there are two files named {name}, which differ only in letter case");
                return Err(Diagnostic::error(message));
            }
            let bytes = read_file(&path).map_err(|error| failed(&name, error))?;
            count_bytes(&mut total, &bytes).map_err(|error| failed(&name, error))?;
            self.0.insert(name, bytes);
        }
        Ok(())
    }

    pub fn open(&self, name: &str, sources: &mut Sources) -> Option<FileId> {
        self.0.get(name).map(|bytes| sources.add_bytes(name, bytes))
    }

    /// The name of the file that holds a table.
    pub(super) fn of_table(&self, table: &str) -> Option<String> {
        let mut names = [".csv"].iter().chain(&WORKBOOKS).map(|ending| [table, ending].concat());
        names.find(|name| self.0.contains_key(name))
    }

    /// An error for each of the top files that is not plain text at all.
    pub(super) fn check_kinds(&self) -> Vec<Diagnostic> {
        const NOT_TEXT: [(&[u8], &str); 3] = [
            (ZIP, "is a spreadsheet's or a word processor's own file, and not text"),
            (OLD_OFFICE, "is an Excel or Word file, and not text"),
            (b"{\\rtf", "is rich text, and not plain text"),
        ];
        let errors = TOP_FILES.into_iter().filter_map(|name| {
            let bytes = self.0.get(name)?;
            let (_, cause) = NOT_TEXT.iter().find(|(mark, _)| bytes.starts_with(mark))?;
            Some(Diagnostic::error(format!("{name} {cause}")).help(how_to_save(name)))
        });
        errors.collect()
    }

    /// The files of one kind, sorted by name.
    pub fn open_all(&self, ending: &str, sources: &mut Sources) -> Vec<FileId> {
        let names = self.0.keys().filter(|name| has_ending(name, ending));
        names.filter_map(|name| self.open(name, sources)).collect()
    }
}

fn value_of<'a>(table: &'a toml::Table, key: &str) -> Option<&'a toml::Value> {
    table.iter().find(|entry| entry.0.eq_ignore_ascii_case(key)).map(|entry| entry.1)
}

/// Those of the values that are paths inside a game's folder.
fn paths_inside<'a>(values: impl Iterator<Item = &'a toml::Value>) -> impl Iterator<Item = String> {
    let is_inside = |path: &&str| {
        Path::new(path)
            .components()
            .all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
    };
    values.filter_map(toml::Value::as_str).map(str::trim).filter(is_inside).map(str::to_owned)
}

/// What is in one of a game's folders, whatever the letter case of that folder's name. Editors and
/// macOS leave hidden copies beside the real files, and those are left out.
pub(super) fn entries(game: &Path, folder: &str) -> io::Result<Vec<(String, PathBuf)>> {
    let place = match folder.trim_end_matches('/') {
        "" => Some(game.to_owned()),
        path => {
            let (outer, name) = path.rsplit_once('/').unwrap_or(("", path));
            let siblings = entries(game, outer)?.into_iter().rev();
            let mut found = siblings.filter(|entry| entry.0.eq_ignore_ascii_case(name));
            found.find(|entry| entry.1.is_dir()).map(|entry| entry.1)
        }
    };
    let mut found = Vec::new();
    for entry in place.map(std::fs::read_dir).transpose()?.into_iter().flatten() {
        let entry = entry?;
        found.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
        if found.len() > MOST_ENTRIES {
            return Err(io::Error::other(format!("the limit is {MOST_ENTRIES} files in a folder")));
        }
    }
    found.retain(|(name, _)| !name.starts_with('.') && !name.starts_with("~$"));
    found.sort();
    Ok(found)
}

/// An error if an opened file has bytes that its encoding does not allow.
pub(super) fn check_characters(file: FileId, sources: &Sources) -> Result<FileId, Diagnostic> {
    let Some(at) = sources.text(file).find(['\0', char::REPLACEMENT_CHARACTER]) else {
        return Ok(file);
    };
    let name = sources.name(file);
    let message = format!(
        "{name} has bytes that are no character, so it is damaged, in two encodings or in UTF-32"
    );
    Err(Diagnostic::error(message).at(Span::new(file, at..at + 1), "").help(how_to_save(name)))
}

pub(super) fn how_to_save(name: &str) -> String {
    match name.strip_suffix(".csv") {
        Some(table) => format!("save it as CSV in UTF-8, or as {table}.xlsx or {table}.ods"),
        None => "save it as plain text, in UTF-8".into(),
    }
}

pub fn has_ending(name: &str, ending: &str) -> bool {
    name.to_lowercase().ends_with(ending)
}

pub fn is_drawing(name: &str) -> bool {
    DRAWINGS.iter().any(|ending| has_ending(name, ending))
}

fn count_bytes(total: &mut usize, bytes: &[u8]) -> io::Result<()> {
    *total += bytes.len();
    let message = || format!("the limit is {GAME_BYTES} bytes in all of a game's files");
    (*total <= GAME_BYTES).then_some(()).ok_or_else(|| io::Error::other(message()))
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

//! The engine's sources, the stock art, the studio's page and the starter game,
//! embedded so that the binary needs nothing beside it.

use include_dir::{Dir, DirEntry, include_dir};

use crate::source::Files;

static FOLDERS: [(&str, Dir<'_>); 4] = [
    ("asm", include_dir!("$CARGO_MANIFEST_DIR/asm")),
    ("gfx", include_dir!("$CARGO_MANIFEST_DIR/gfx")),
    ("lib", include_dir!("$CARGO_MANIFEST_DIR/lib")),
    ("studio", include_dir!("$CARGO_MANIFEST_DIR/studio")),
];

/// The text of a file such as `asm/nes/start.asm`.
pub fn file(path: &str) -> Option<&'static str> {
    let (top, rest) = path.split_once('/')?;
    let (_, folder) = FOLDERS.iter().find(|(name, _)| *name == top)?;
    folder.get_file(rest)?.contents_utf8()
}

/// The path and text of each file directly inside a folder such as `gfx`, sorted by path.
pub fn files(top: &str) -> Vec<(String, &'static str)> {
    let mut found: Vec<_> = FOLDERS
        .iter()
        .filter(|(name, _)| *name == top)
        .flat_map(|(_, folder)| folder.files())
        .filter_map(|file| {
            let path = format!("{top}/{}", file.path().display());
            Some((path, file.contents_utf8()?))
        })
        .collect();
    found.sort();
    found
}

/// What `romancer new` writes.
pub fn starter() -> Files {
    static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");
    let (mut files, mut pending) = (Files::default(), Vec::from_iter(STARTER.entries()));
    while let Some(entry) = pending.pop() {
        let path = entry.path().to_string_lossy().replace('\\', "/");
        match entry {
            // A checkout has this if the game has been built there.
            DirEntry::Dir(_) if path == "out" => {}
            DirEntry::Dir(folder) => pending.extend(folder.entries()),
            DirEntry::File(file) => _ = files.0.insert(path, file.contents().into()),
        }
    }
    files
}

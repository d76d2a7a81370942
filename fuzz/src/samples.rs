//! The inputs that each parser's fuzzing starts from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub struct Parser {
    pub name: &'static str,
    /// From the project's root. A folder stands for the files in it.
    samples: &'static [&'static str],
}

pub const PARSERS: [Parser; 11] = [
    Parser {
        name: "table",
        samples: &[
            "roms/spells/objects.csv",
            "roms/spells/spells.csv",
            "roms/minds/objects.csv",
            "roms/wonders/objects.csv",
            "roms/minds/creatures.csv",
            "roms/minds/temperaments.csv",
            "tests/scenes/imports/translations.csv",
        ],
    },
    Parser {
        name: "settings",
        samples: &[
            "roms/spells/game.toml",
            "roms/spells/rooms.toml",
            "roms/minds/rooms.toml",
            "roms/wonders/rooms.toml",
            "roms/wonders/land.toml",
        ],
    },
    Parser {
        name: "story",
        samples: &[
            "roms/ferry/talk",
            "roms/ferry/objects.csv",
            "roms/ferry/game.toml",
            "roms/ferry/rooms.toml",
        ],
    },
    Parser { name: "tunes", samples: &["roms/spells/sounds.toml", "roms/minds/sounds.toml"] },
    Parser { name: "midi", samples: &["roms/minds/music"] },
    Parser {
        name: "sheet",
        samples: &["roms/mouse/gfx/things.hex", "tests/scenes/imports/gfx/cuts.hex"],
    },
    Parser {
        name: "drawing",
        samples: &[
            "tests/scenes/imports/gfx/gem.png",
            "tests/scenes/imports/gfx/laid out.png",
            "tests/scenes/imports/gfx/moth.aseprite",
            "tests/scenes/imports/gfx/screen.scr",
        ],
    },
    Parser { name: "script", samples: &["roms/spells/tests/walkthrough.play"] },
    Parser { name: "ogham", samples: &["tests/ogham"] },
    Parser { name: "assembler", samples: &["crates/assembler/tests/cases"] },
    Parser { name: "save", samples: &["tests/saves"] },
];

/// This file is also a module of the tests and of `xtask`, whose packages are elsewhere.
pub fn root() -> &'static Path {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.into_iter().find(|folder| folder.join("roms").exists()).expect("this is a checkout")
}

/// Each parser's samples, by their paths.
pub static SAMPLES: LazyLock<BTreeMap<&str, Vec<String>>> = LazyLock::new(|| {
    let expand = |path: &&str| match root().join(path).read_dir() {
        Ok(entries) => {
            let names = entries.flatten().map(|entry| PathBuf::from(entry.file_name()));
            let mut paths = Vec::from_iter(names.map(|name| format!("{path}/{}", name.display())));
            paths.sort();
            paths
        }
        Err(_) => vec![path.to_string()],
    };
    let each = |parser: &Parser| (parser.name, parser.samples.iter().flat_map(expand).collect());
    PARSERS.iter().map(each).collect()
});

impl Parser {
    /// Inputs to start from.
    pub fn corpus(&self) -> Vec<Vec<u8>> {
        let read = |path: &String| std::fs::read(root().join(path)).expect("it is in the project");
        let samples = (0..).zip(&SAMPLES[self.name]);
        samples.map(|(number, path)| [vec![number], read(path)].concat()).collect()
    }
}

//! The games that the studio offers to start an empty folder from.

use std::path::Path;

use romancer_formats::Files;
use romancer_studio::Example;

use super::new;
use crate::stock;

/// Each file of the short games in `roms/`: its game, its path there, and its bytes.
const FILES: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
/// Each with what it shows, and the golden frame that is its cover.
const GAMES: [(&str, &str, &str); 5] = [
    ("mouse", "A chain of puzzles, with creatures that react.", "mouse"),
    ("ferry", "Conversations, a shop, scenes and several endings.", "shop"),
    ("spells", "Spells, fights, a tunnel, tunes and saved games.", "guardroom"),
    ("minds", "Creatures that gang up, search, track and take fright.", "squad"),
    ("wonders", "Chains, carts, a guardian, a warp and flight.", "guardian"),
];
const BLANK: [(&str, &str); 3] = [
    (
        "game.toml",
        "format = 1\ntitle = \"The Lost Chalice\"\n\n[player]\nsprite = \"wizard\"\nroom = \"hall\"\nat = [48, 30]\n",
    ),
    ("objects.csv", "object,state,graphic,text,movement,event,trigger,next,if,do,flags\n"),
    ("rooms.toml", "[hall]\nsections = 6\n"),
];

pub fn examples(folder: &Path) -> Vec<Example> {
    let example = |name, about, files, shot: &str| Example {
        name,
        about,
        cover: format!("tests/golden/{shot}.nes.png"),
        files: new::for_folder(files, folder),
    };
    let blank = Files(BLANK.map(|(file, text)| (file.into(), text.into())).into());
    let games = GAMES.map(|(name, about, shot)| {
        let files = FILES.iter().filter(|file| file.0 == name);
        example(name, about, Files(files.map(|it| (it.1.into(), it.2.into())).collect()), shot)
    });
    let own = [
        example("starter", "Two rooms, a key, a gate and a prize.", stock::starter(), "hall"),
        example("blank", "One empty room.", blank, ""),
    ];
    own.into_iter().chain(games).collect()
}

//! Reads a game and compiles the engine's rules for it.

use super::assembly::EngineFiles;
use super::cast::{Cast, Role};
use super::tables;
use super::words::Alphabet;
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::ogham::{self, Layer, Options};
use crate::source::{self, Files, Game, GraphicId, Loaded};
use crate::stage::Scenery;

const MODULES: [&str; 12] = [
    "machine", "rooms", "actors", "plot", "motion", "wizard", "hands", "panel", "scroll", "view",
    "senses", "main",
];
/// No machine has more than this in one piece.
const LONGEST_TABLE: usize = 0x6000;

/// All of a game that does not depend on the machine.
pub struct Compiled {
    pub game: Game,
    pub engine: ogham::Program,
    pub scenery: Vec<Scenery>,
    pub(super) cast: Cast,
    pub(super) alphabet: Alphabet,
}

impl Compiled {
    /// What a graphic is mainly for, when it stands upright.
    pub fn role(&self, graphic: GraphicId) -> Role {
        self.cast.looks[graphic + 1].role
    }
}

/// Adds every warning and error to the report, and gives nothing if there is an error.
pub fn compile(
    files: &Files,
    engine_files: EngineFiles<'_>,
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Option<Compiled> {
    let Loaded { game, minds, mind_files } = source::load(files, sources, report);
    let is_sound = game.is_some();
    // After an error the minds are compiled with a stand-in, so that their faults are reported too.
    let game = game.or_else(|| stand_in(sources))?;
    let (cast, alphabet) = (Cast::new(&game), Alphabet::new(&game));
    let module = tables::write(&game, &cast, &alphabet);
    if let (bytes @ LONGEST_TABLE.., name) = module.longest {
        let message =
            format!("the table `{name}` takes {bytes} bytes, and the limit is {LONGEST_TABLE}");
        report.push(Diagnostic::error(message).help("shorten the game's texts, or use fewer"));
        return None;
    }
    let mut modules = vec![(sources.add("(generated) tables.og", module.text), Layer::Engine)];
    let mut add =
        |path: String, layer| modules.push((stock_module(&path, engine_files, sources), layer));
    MODULES.iter().for_each(|name| add(format!("lib/{name}.og"), Layer::Engine));
    add("lib/minds/stock.og".into(), Layer::Stock);
    modules.extend(mind_files.into_iter().map(|file| (file, Layer::Game)));
    let minds: Vec<_> = minds.into_iter().map(|mind| (mind.name, mind.span)).collect();
    let options = Options { actors: tables::actors(&game) as u8, minds: &minds };
    let engine =
        ogham::compile(sources, &modules, &options).map_err(|errors| report.extend(errors)).ok()?;
    is_sound.then(|| Compiled { scenery: Scenery::of_rooms(&game), game, engine, cast, alphabet })
}

fn stock_module(path: &str, files: EngineFiles<'_>, sources: &mut Sources) -> FileId {
    sources.add(format!("(stock) {path}"), files(path))
}

fn stand_in(sources: &mut Sources) -> Option<Game> {
    let files = [
        (
            "game.toml",
            "format = 1\ntitle = ''\nplayer = { sprite = 'wizard', room = 'room', at = [0, 0] }",
        ),
        ("objects.csv", "object,state"),
        ("rooms.toml", "[room]"),
    ];
    let files = Files(files.map(|(name, text)| (name.to_owned(), text.into())).into());
    source::load(&files, sources, &mut Vec::new()).game
}

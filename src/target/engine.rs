//! Reads a game and compiles the engine's rules for it.

use super::assembly::EngineFiles;
use super::cast::Cast;
use super::memory::Topics;
use super::music::Music;
use super::words::{MOST_SYMBOLS, Words};
use super::{Target, creatures, nes, saves, slots, tables};
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::ogham::{self, Layer, Options};
use crate::source::{self, Files, Game, Loaded, Phrase, is_name};
use crate::stage::land::Relief;
use crate::stage::warp::{self, Portrait};
use crate::stage::{Scenery, banner, panel};

const MODULES: [&str; 31] = [
    "machine",
    "rooms",
    "actors",
    "animation",
    "plot",
    "rewards",
    "motion",
    "stacks",
    "angles",
    "chains",
    "carts",
    "guardians",
    "wizard",
    "hands",
    "servant",
    "spells",
    "missiles",
    "danger",
    "tunnels",
    "vistas",
    "land",
    "pieces",
    "panel",
    "scroll",
    "menu",
    "sound",
    "saves",
    "view",
    "senses",
    "title",
    "main",
];
const CREATURE_MODULES: [&str; 16] = [
    "places",
    "life",
    "body",
    "conduct",
    "orders",
    "commands",
    "temper",
    "sight",
    "nodes",
    "search",
    "footprints",
    "patrols",
    "travel",
    "ways",
    "crossing",
    "squads",
];
const STOCK_MODULES: [&str; 3] = ["stock", "skills", "creatures"];
/// No machine has more than this in one piece.
const LONGEST_TABLE: usize = 0x6000;

/// All of a game that does not depend on the machine.
pub struct Compiled {
    pub game: Game,
    pub engine: ogham::Program,
    pub scenery: Vec<Scenery>,
    pub relief: Option<Relief>,
    /// Both sides of each warp.
    pub portraits: Vec<Portrait>,
    /// Those that the game can be built in, besides its own.
    pub languages: Vec<String>,
    pub(super) cast: Cast,
    pub(super) words: Words,
    pub(super) music: Music,
    pub(super) topics: Topics,
    /// The game's own files, for each of [`Target::ALL`].
    pub(super) own_assembly: [Vec<FileId>; 2],
}

impl Compiled {
    /// What the ROM's `text_symbol` reads.
    pub fn packed_text(&self) -> &[u8] {
        &self.words.symbols
    }
}

/// Adds every warning and error to the report, and gives nothing if there is an error.
pub fn compile(
    files: &Files,
    language: Option<&str>,
    engine_files: EngineFiles<'_>,
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Option<Compiled> {
    let Loaded { game, minds, mind_files, languages, room_names, plain } =
        source::load(files, language, sources, report);
    let is_sound = game.is_some();
    // After an error the minds are compiled with a stand-in, so that their faults are reported too.
    let mut game = game.or_else(|| stand_in(sources))?;
    let (cast, words, music) = (Cast::new(&game), Words::new(&game), Music::new(&game));
    if words.symbols.len() > MOST_SYMBOLS {
        let message = format!(
            "the texts pack into {} bytes, and the limit is {MOST_SYMBOLS}",
            words.symbols.len()
        );
        let longest = game.texts.iter().max_by_key(|text| text.words.len()).unwrap_or(&game.title);
        report.push(Diagnostic::error(message).at(longest.span, "this is the longest"));
        return None;
    }
    check_banners(&game, report);
    check_spell_sums(&game, report);
    nes::palettes::check(&game, &cast, report);
    let mut modules = library(engine_files, sources);
    modules.insert(0, (sources.add("(generated) rooms.og", room_enum(&room_names)), Layer::Engine));
    modules.extend(mind_files.into_iter().map(|file| (file, Layer::Game)));
    let minds: Vec<_> = minds.into_iter().map(|mind| (mind.name, mind.span)).collect();
    let scenery = Scenery::of_rooms(&game);
    let portraits = warp::portraits(&game, &scenery);
    let relief = game.land.as_ref().map(|land| Relief::new(&game, land));
    let mut compile = |game: &Game| {
        let module = tables::write(game, &cast, &words, &music, (relief.as_ref(), &portraits));
        if let (bytes @ LONGEST_TABLE.., name) = module.longest {
            let message =
                format!("the table `{name}` takes {bytes} bytes, and the limit is {LONGEST_TABLE}");
            return Err(vec![Diagnostic::error(message).help("use fewer rows, or shorter tunes")]);
        }
        let tables = (sources.add("(generated) tables.og", module.text), Layer::Engine);
        let options = Options { actors: slots::actors(game) as u8, minds: &minds };
        let engine = ogham::compile(sources, &[&[tables], &modules[..]].concat(), &options)?;
        Ok((engine, module.topics))
    };
    let (mut engine, mut topics) = compile(&game).map_err(|errors| report.extend(errors)).ok()?;
    if !is_sound {
        return None;
    }
    creatures::assess(&mut game, &engine, plain, report);
    if report.iter().any(Diagnostic::is_error) {
        return None;
    } else if game.wits.brains {
        (engine, topics) = compile(&game).map_err(|errors| report.extend(errors)).ok()?;
    }
    let own_assembly = Target::ALL.map(|target| {
        let names =
            files.0.keys().filter(|name| name.starts_with(&format!("asm/{}/", target.name())));
        names.filter_map(|name| files.open(name, sources)).collect()
    });
    let compiled = Compiled {
        scenery,
        relief,
        portraits,
        game,
        engine,
        languages,
        cast,
        words,
        music,
        topics,
        own_assembly,
    };
    nes::crowding::check(&compiled, report);
    Some(compiled)
}

fn library(files: EngineFiles<'_>, sources: &mut Sources) -> Vec<(FileId, Layer)> {
    let folders: [(_, &[_], _); 3] = [
        ("lib", &MODULES, Layer::Engine),
        ("lib/creatures", &CREATURE_MODULES, Layer::Engine),
        ("lib/minds", &STOCK_MODULES, Layer::Stock),
    ];
    let paths = folders.into_iter().flat_map(|(folder, names, layer)| {
        names.iter().map(move |name| (format!("{folder}/{name}.og"), layer))
    });
    paths
        .map(|(path, layer)| (sources.add(format!("(stock) {path}"), files(&path)), layer))
        .collect()
}

/// In capitals, no name is a keyword. Any that is not a name has been reported.
fn room_enum(rooms: &[String]) -> String {
    let names =
        rooms.iter().enumerate().filter(|(at, name)| is_name(name) && !rooms[..*at].contains(name));
    let names: Vec<_> = names.map(|(_, name)| name.to_uppercase()).collect();
    format!("pub enum Room {{ {} }}", names.join(", "))
}

/// Under the title and the ending there is no turning the page.
fn check_banners(game: &Game, report: &mut Vec<Diagnostic>) {
    use Phrase::*;
    let [spectrum, nes] = banner::instructions(game);
    let used = |brief: Phrase, full| if brief.is_in(game) { brief } else { full };
    for (words, phrase, rows) in [
        (&spectrum, used(SpectrumBrief, SpectrumControls), panel::SCROLL_ROWS),
        (&nes, used(NesBrief, NesControls), panel::SCROLL_ROWS),
        (&game.phrases[Won].words, Won, panel::SCROLL_ROWS - i32::from(game.parts.score)),
    ] {
        let lines = panel::wrap(words, panel::SCROLL_COLUMNS);
        if lines.len() > rows as usize {
            let message =
                format!("the scroll has {rows} lines here, and this needs {}", lines.len());
            report.push(
                Diagnostic::error(message)
                    .at(game.phrases[phrase].span, "")
                    .help(format!("the lines would be: {}", lines.join(" / "))),
            );
        }
    }
}

fn check_spell_sums(game: &Game, report: &mut Vec<Diagnostic>) {
    for (count, spell) in game.spells.iter().enumerate().filter(|_| game.options.save) {
        if let Some(twin) = game.spells[..count]
            .iter()
            .find(|other| saves::spell_sum(other) == saves::spell_sum(spell))
        {
            let message = format!("a save could not tell `{}` from `{}`", spell.name, twin.name);
            report.push(Diagnostic::error(message).at(spell.span, "").help("rename one of them"));
        }
    }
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
    source::load(&files, None, sources, &mut Vec::new()).game
}

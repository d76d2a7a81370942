//! Compiles the engine's rules for a game.

use std::sync::Arc;

use romancer_base::{Diagnostic, FileId, Key, Memo, Sources, Span, Stock};
use romancer_game::{Draft, Game, LineId, List, Phrase, is_name, limits};
use romancer_hardware::Target;
use romancer_ogham::{Layer, Options, Program};
use romancer_stage::furniture::Catalogue;
use romancer_stage::land::Relief;
use romancer_stage::warp;
use romancer_stage::{PanelArt, Scenery, banner, panel, tints};

use crate::compiled::{Compiled, first_world};
use crate::linked::Rom;
use crate::memory::Refusal;
use crate::module::Module;
use crate::music::Music;
use crate::sprite_set::SpriteSet;
use crate::story::{self, Scripts, Values};
use crate::survey::Surveyor;
use crate::topics::Topics;
use crate::words::{MOST_SYMBOLS, TextNumbers, Words};
use crate::{Symbol, creatures, losses, nes, rows, saves, slots, spectrum, tables};

const MODULES: [&str; 40] = [
    "machine",
    "rooms",
    "regions/layout",
    "regions/furniture",
    "regions/chambers",
    "regions/worlds",
    "actors",
    "animation",
    "walking",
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
    "scripts",
    "story",
    "talk",
    "menu",
    "map",
    "sound",
    "saves",
    "view",
    "senses",
    "title",
    "main",
];
const CREATURE_MODULES: [&str; 17] = [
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
    "steps",
    "crossing",
    "squads",
];
const STOCK_MODULES: [&str; 3] = ["stock", "skills", "creatures"];
/// No machine has more than this in one piece.
const LONGEST_TABLE: usize = 0x6000;

/// Adds every warning and error to the report, and gives nothing if there is an error.
pub fn compile(
    draft: Draft,
    stock: &Stock,
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Option<Compiled> {
    let may_make_do =
        draft.game.regions.have_furniture() || draft.game.options.needs_128k == Some(false);
    let whole = may_make_do.then(|| Arc::new(draft.clone()));
    let Draft {
        mut game,
        has_errors,
        minds,
        room_names,
        plain,
        mind_files,
        assembly_files,
        languages,
    } = draft;
    if let Some(error) = check_sizes(&game) {
        report.push(error);
        return None;
    }
    let ((sprite_set, music, scripts, words), (scenery, portraits, relief)) = at_once(
        || {
            let scripts = Scripts::new(&game);
            let words = Words::new(&game, &scripts.far);
            (SpriteSet::new(&game), Music::new(&game), scripts, words)
        },
        || {
            let scenery = Scenery::of_rooms(&game);
            let portraits = warp::portraits(&game, &scenery);
            (scenery, portraits, game.land.as_ref().map(|land| Relief::new(&game, land)))
        },
    );
    story::check(&game, report);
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
    nes::palettes::check(&game, &sprite_set, report);
    let mut modules = library(stock, sources);
    modules.insert(0, (sources.add("(generated) rooms.og", room_enum(&room_names)), Layer::Engine));
    modules.extend(mind_files.into_iter().map(|file| (file, Layer::Game)));
    let minds: Vec<_> = minds.into_iter().map(|mind| (mind.name, mind.span)).collect();
    let panel = PanelArt::of(&game);
    let tiles = nes::stage_tiles(&game, &panel, &words);
    let furniture = Arc::new(Catalogue::of(&game, &scenery, panel.colours, tiles));
    let mut rules = Rules { modules, minds, sources };
    let tables = |game: &Game| {
        let (sounds, vistas) = ((&music, &scripts), (relief.as_ref(), &portraits[..]));
        let module = tables::write(game, &sprite_set, &words, sounds, vistas, &furniture);
        Tables { module, actors: slots::actors(game) as u8 }
    };
    // A game that thinks is compiled twice, and the first time is only to see what its minds call.
    let first = match !has_errors && creatures::any_think(&game) {
        true => rules.check_minds(&game, tables),
        false => rules.compile(tables(&game), romancer_ogham::compile).map(Arc::new),
    };
    let first = first.map_err(|errors| report.extend(errors)).ok().filter(|_| !has_errors)?;
    creatures::assess(&mut game, &first.0, plain, report);
    if report.iter().any(Diagnostic::is_error) {
        return None;
    }
    let again = game.mind_parts.brains.then(|| tables(&game));
    let (engine, topics) =
        if again.is_some() { Default::default() } else { Arc::unwrap_or_clone(first) };
    let own_assembly = Target::ALL.map(|target| {
        let folder = format!("asm/{}/", target.name());
        let files = assembly_files.iter().copied();
        files.filter(|&file| rules.sources.name(file).starts_with(&folder)).collect()
    });
    let mut compiled = Compiled {
        tints: tints::of_rooms(&game, &scenery),
        panel,
        furniture,
        draft: whole,
        room_tiles: List::new(),
        backgrounds: Default::default(),
        scenery,
        relief,
        portraits,
        values: Values::of(&game),
        first_line: TextNumbers::of(&game).line(LineId(0)),
        node_starts: scripts.nodes.iter().map(|start| words.first_node + start).collect(),
        game,
        engine,
        languages,
        world: None,
        sprite_set,
        words,
        music,
        topics,
        own_assembly,
    };
    if let Some(error) = losses::check_panel(&compiled) {
        report.push(error);
        return None;
    }
    let (again, warnings) = at_once(
        || again.map(|tables| rules.compile(tables, romancer_ogham::compile)),
        || fit_pictures(&mut compiled),
    );
    if let Some(again) = again {
        (compiled.engine, compiled.topics) = again.map_err(|errors| report.extend(errors)).ok()?;
    }
    report.extend(warnings);
    if !compiled.game.regions.exist() {
        return Some(compiled);
    }
    let surveyor = Surveyor::new((&compiled.game, &compiled.furniture), stock, sources);
    Some(first_world(compiled, surveyor.map_err(|errors| report.extend(errors)).ok()?, report))
}

/// What the rules are compiled from, besides a game's tables.
struct Rules<'a> {
    modules: Vec<(FileId, Layer)>,
    minds: Vec<(String, Span)>,
    sources: &'a mut Sources,
}

/// What the rules are told of a game.
struct Tables {
    module: Module,
    actors: u8,
}

type Engine = (Program, Topics);
type Compiler =
    fn(&mut Sources, &[(FileId, Layer)], &Options<'_>) -> Result<Program, Vec<Diagnostic>>;

impl Rules<'_> {
    fn compile(
        &mut self,
        Tables { module, actors }: Tables,
        compiler: Compiler,
    ) -> Result<Engine, Vec<Diagnostic>> {
        if let (bytes @ LONGEST_TABLE.., name) = module.longest {
            let message =
                format!("the table `{name}` takes {bytes} bytes, and the limit is {LONGEST_TABLE}");
            return Err(vec![Diagnostic::error(message).help("use fewer rows, or shorter tunes")]);
        }
        let first = (self.sources.add("(generated) tables.og", module.text), Layer::Engine);
        let modules = [&[first], &self.modules[..]].concat();
        let landmarks = &[Symbol::BeginPlay, Symbol::CentreCamera].map(Symbol::name);
        let options = Options { actors, minds: &self.minds, landmarks };
        Ok((compiler(self.sources, &modules, &options)?, module.topics))
    }

    /// Minds see nothing of the tables, so what they call is the same after most edits.
    fn check_minds(
        &mut self,
        game: &Game,
        tables: impl Fn(&Game) -> Tables,
    ) -> Result<Arc<Engine>, Vec<Diagnostic>> {
        static CHECKED: Memo<Option<Arc<Engine>>> = Memo::new(2);
        let texts = self.modules.iter().map(|it| (self.sources.text(it.0), it.1 as u8));
        let minds = Vec::from_iter(self.minds.iter().map(|mind| &mind.0));
        let key = Key::of((Vec::from_iter(texts), minds, slots::actors(game)));
        let mut check = || self.compile(tables(game), romancer_ogham::check_minds).map(Arc::new);
        // An error is not kept, as it has a place in this build's sources.
        let mut afresh = None;
        let known = CHECKED.get(key, || afresh.insert(check()).as_ref().ok().cloned());
        afresh.unwrap_or_else(|| (*known).clone().map_or_else(check, Ok))
    }
}

/// Gives the warnings. This needs no rules, so it can be done while they are compiled.
fn fit_pictures(compiled: &mut Compiled) -> Vec<Diagnostic> {
    compiled.room_tiles = nes::room_tiles(compiled);
    let mut warnings = Vec::new();
    losses::check(compiled, &mut warnings);
    nes::crowding::check(compiled, &mut warnings);
    warnings
}

/// Does the second in another thread.
fn at_once<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

impl Compiled {
    pub fn link(
        &self,
        target: Target,
        stock: &Stock,
        sources: &mut Sources,
    ) -> Result<Rom, Refusal> {
        match target {
            Target::Spectrum => spectrum::link(self.stored(), stock, sources),
            Target::Nes => nes::link(self.stored(), stock, sources),
        }
    }
}

fn library(stock: &Stock, sources: &mut Sources) -> Vec<(FileId, Layer)> {
    let folders: [(_, &[_], _); 3] = [
        ("lib", &MODULES, Layer::Engine),
        ("lib/creatures", &CREATURE_MODULES, Layer::Engine),
        ("lib/minds", &STOCK_MODULES, Layer::Stock),
    ];
    let paths = folders.into_iter().flat_map(|(folder, names, layer)| {
        names.iter().map(move |name| (format!("{folder}/{name}.og"), layer))
    });
    paths.map(|(path, layer)| (stock.open(&path, sources), layer)).collect()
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
    let used = |brief: Phrase, full| if game.can_show(brief) { brief } else { full };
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

fn check_sizes(game: &Game) -> Option<Diagnostic> {
    let last = game.named_objects().last().map_or(game.title.span, |object| object.span);
    let help = "a state whose first way out has an `if`, a `do` or a text takes a row more";
    let too_many = limits::ROWS.check_count(rows::count(game), last).map(|error| error.help(help));
    let (bytes, most) = (saves::longest(game), saves::LONGEST_SAVE);
    too_many.or((game.options.save && bytes > most).then(|| {
        Diagnostic::error(format!("a save could take {bytes} bytes, and the limit is {most}"))
            .help("use fewer flags, or fewer objects that move")
    }))
}

fn check_spell_sums(game: &Game, report: &mut Vec<Diagnostic>) {
    for (count, spell) in game.spells.iter_enumerated().filter(|_| game.options.save) {
        if let Some(twin) = game.spells[..count]
            .iter()
            .find(|other| saves::spell_sum(other) == saves::spell_sum(spell))
        {
            let message = format!("a save could not tell `{}` from `{}`", spell.name, twin.name);
            report.push(Diagnostic::error(message).at(spell.span, "").help("rename one of them"));
        }
    }
}

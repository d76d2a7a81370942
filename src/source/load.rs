//! Reads each file, joins what they say, and reports every fault that can be found.

use super::art::Art;
use super::files::Files;
use super::font::Font;
use super::game::Game;
use super::land::Land;
use super::names::{OrReport, Word};
use super::parts::{Parts, Wits};
use super::plot::Plot;
use super::rooms::{self, Map};
use super::settings::{self, Settings};
use super::sounds::{self, Sounds};
use super::temperaments::{Temperament, Temperaments};
use super::toml_tree::{self, Value};
use super::{
    creatures, duties, land, objects, placing, rigging, spells, texts, translations, wiring,
};
use crate::diagnostic::{Diagnostic, FileId, Sources, Span};

/// What could be read of a game.
pub struct Loaded {
    /// Absent if there was any error.
    pub game: Option<Game>,
    /// The minds that the table names, and the game's own files of them. These are given even
    /// after an error, so that their faults can be reported in the same run.
    pub minds: Vec<super::MindName>,
    pub room_names: Vec<String>,
    /// For a mind that thinks, and has no row in `creatures.csv`.
    pub plain: Temperament,
    pub mind_files: Vec<FileId>,
    /// Those that it has been translated into.
    pub languages: Vec<String>,
}

pub fn load(
    files: &Files,
    language: Option<&str>,
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Loaded {
    let doubts = files.doubts(sources);
    if !doubts.is_empty() {
        // Whatever else seemed to be wrong might only come from this.
        report.extend(doubts);
        let plain = Temperaments::new(None, sources, report).plain();
        let (minds, room_names, mind_files, languages) = Default::default();
        return Loaded { game: None, minds, room_names, plain, mind_files, languages };
    }
    let [settings, table, map] = ["game.toml", "objects.csv", "rooms.toml"].map(|name| {
        let missing = || {
            let help = "a game is a folder with game.toml, objects.csv and rooms.toml in it";
            Diagnostic::error(format!("the game has no {name}")).help(help)
        };
        files.open(name, sources).ok_or_else(missing).or_report(report)
    });
    let mut art = Art::new(files, sources, report);
    let mut temperaments =
        Temperaments::new(files.open("temperaments.csv", sources), sources, report);
    let mut plot = table.and_then(|table| {
        let mut plot = Plot::new(table);
        if let Some(file) = files.open("creatures.csv", sources) {
            plot.kinds = creatures::read(&sources.text(file), file, &mut temperaments, report);
        }
        if let Some(file) = files.open("spells.csv", sources) {
            spells::read(&sources.text(file), file, &mut plot, &mut art, report);
        }
        objects::read(&sources.text(table), table, plot, &mut art, report)
    });
    let sounds = match files.open("sounds.toml", sources) {
        None => Some(Sounds::default()),
        file => read_toml(file, sources, report, |root, report| {
            sounds::read(root, plot.as_ref().map(|plot| &*plot.events), report)
        }),
    };
    let faults = report.len();
    let mut map = read_toml(map, sources, report, |root, report| {
        rooms::read(root, sounds.as_ref(), &mut art, report)
    });
    let map_is_whole = report.len() == faults;
    let settings = read_toml(settings, sources, report, |root, report| {
        settings::read(root, files, map.as_ref(), &mut art, report)
    });
    let land_file = files.open("land.toml", sources);
    let land = read_toml(land_file, sources, report, |root, report| {
        land::read(root, files, &mut art, report)
    });
    let translations = files.open("translations.csv", sources);
    let translations = translations
        .map(|file| translations::read(&sources.text(file), file, report))
        .unwrap_or_default();
    if let (Some(plot), Some(file)) = (&plot, table) {
        wiring::check_plot(plot, file, sources, report);
        if !report.iter().any(Diagnostic::is_error) {
            creatures::check_use(&plot.kinds, &plot.movements, report);
            temperaments.check_use(report);
        }
    }
    if let (Some(plot), Some(map)) = (&mut plot, &mut map) {
        let crowd = settings.as_ref().map_or(super::limits::CROWD, |it| it.options.crowd);
        placing::place_objects(plot, map, crowd, report);
        rigging::fix_chains(map, &plot.objects, report);
        plot.squads = duties::squads(map, &plot.objects, report);
    }
    if let Some(map) = &map {
        wiring::check_doorways(map, report);
        if map_is_whole {
            land::check_landings(&map.doors, land_file.map(|file| Span::new(file, 0..0)), report);
        }
        if let (Some(settings), true) = (&settings, map_is_whole) {
            wiring::check_routes(map, settings.player.room, report);
        }
    }
    let movements = plot.iter().flat_map(|plot| &plot.movements);
    let minds = movements.map(|movement| movement.mind.clone()).collect();
    let room_names = map.iter().flat_map(|map| &map.rooms).map(|room| room.name.clone()).collect();
    let game = match (settings, plot, map, sounds) {
        (Some(settings), Some(plot), Some(map), Some(sounds)) => {
            let mut game = join(settings, plot, (map, land), sounds, art, report);
            translations.check(&mut game, report);
            language.inspect(|language| translations.apply(language, &mut game, report));
            let font = game.font.clone();
            texts::check_glyphs(
                game.all_texts().into_iter().map(|(_, text)| &*text),
                &font,
                sources,
                report,
            );
            texts::check_fit(&mut game, report);
            wiring::check_use(&game, report);
            rigging::check(&game, report);
            Some(game)
        }
        (settings, plot, ..) => {
            art.into_used(report);
            let font = settings.map_or_else(|| Font::new(None), |settings| settings.font);
            texts::check_glyphs(plot.iter().flat_map(|plot| &plot.texts), &font, sources, report);
            None
        }
    };
    report.sort_by_key(|fault| fault.labels.first().map(|label| label.0));
    Loaded {
        game: game.filter(|_| !report.iter().any(Diagnostic::is_error)),
        minds,
        room_names,
        plain: temperaments.plain(),
        mind_files: files.open_all(".og", sources),
        languages: translations.languages.into_iter().map(|language| language.0).collect(),
    }
}

fn join(
    settings: Settings,
    plot: Plot,
    (map, land): (Map, Option<Land>),
    sounds: Sounds,
    mut art: Art,
    report: &mut Vec<Diagnostic>,
) -> Game {
    let Settings { title, reach, links, player, font, options, ranks, pictures, phrases } =
        settings;
    let mut game = Game {
        original_title: title.words.clone(),
        title,
        reach,
        player,
        objects: plot.objects,
        rooms: map.rooms,
        land: land.filter(|_| map.doors.iter().any(|door| door.landing.is_some())),
        doors: map.doors,
        chains: map.chains.into_iter().map(|chain| chain.0).collect(),
        links,
        graphics: Vec::new(),
        events: plot.events.into_iter().map(|event| event.0).collect(),
        texts: plot.texts,
        spells: plot.spells,
        movements: plot.movements,
        squads: plot.squads,
        ranks,
        phrases,
        font,
        sounds,
        pictures,
        options,
        parts: Parts::default(),
        wits: Wits::default(),
        burst: None,
        shimmer: None,
        chain_art: None,
    };
    // The parts say what art is needed, and the art says whether animations are.
    let (parts, span) = (Parts::of(&game), game.title.span);
    let mut stock = |name: &str, is_needed: bool| {
        is_needed.then(|| art.find(&Word { text: name.into(), span }))?.or_report(report)
    };
    game.burst = stock("burst", parts.missiles || parts.danger);
    game.shimmer = stock("shimmer", parts.unseen);
    let [link, hook] = ["chain_link", "chain_hook"].map(|name| stock(name, parts.chains() > 0));
    game.chain_art = link.zip(hook).map(Into::into);
    game.graphics = art.into_used(report);
    game.parts = Parts::of(&game);
    game
}

fn read_toml<T>(
    file: Option<FileId>,
    sources: &Sources,
    report: &mut Vec<Diagnostic>,
    read: impl FnOnce(Value<'_>, &mut Vec<Diagnostic>) -> Option<T>,
) -> Option<T> {
    let text = sources.text(file?);
    let root = toml_tree::parse(&text, file?, report)?;
    read(Value::new(&root, file?), report)
}

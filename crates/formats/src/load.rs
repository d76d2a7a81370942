//! Reads each file, joins what they say, and reports every fault that can be found.

use std::collections::BTreeMap;

use romancer_base::{Diagnostic, FileId, Sources, Span, Stock};
use romancer_game::plot::Plot;
use romancer_game::{Draft, Game, Land, List, MindParts, Parts, Sounds, Theme, ThemeId};

use crate::art::Art;
use crate::files::{Files, TOP_FILES, check_characters};
use crate::names::{OrReport, Word};
use crate::rooms::{self, Map};
use crate::settings::{self, Settings};
use crate::story::{self, Yarn};
use crate::tables::Tables;
use crate::temperaments::Temperaments;
use crate::toml_tree::{self, Value};
use crate::workbook::Workbooks;
use crate::{
    copies, creatures, land, objects, placing, regions, rigging, sounds, spells, texts, themes,
    translations, walking, wiring,
};

/// Adds every warning and error to the report.
pub fn load(
    files: &Files,
    language: Option<&str>,
    stock: &Stock,
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Draft {
    let Some(top) = open_top_files(files, sources, report) else {
        // Whatever else seemed to be wrong might only come from this.
        return Draft { has_errors: true, ..empty_game(stock, sources) };
    };
    let open = |name: &str| top.get(name).copied();
    let [settings, table, map] = ["game.toml", "objects.csv", "rooms.toml"].map(|name| {
        let missing = || {
            let help = "a game is a folder with game.toml, objects.csv and rooms.toml in it";
            Diagnostic::error(format!("the game has no {name}")).help(help)
        };
        open(name).ok_or_else(missing).or_report(report)
    });
    let mut art = Art::new(files, stock, sources, report);
    let mut temperaments = Temperaments::new(open("temperaments.csv"), stock, sources, report);
    let talk = files.open_all(".yarn", sources).into_iter();
    let talk =
        Vec::from_iter(talk.filter_map(|it| check_characters(it, sources).or_report(report)));
    let yarn = Yarn::new(&talk, sources, report);
    let mut tables = table.and_then(|table| {
        let mut tables = Tables::new(table);
        if let Some(file) = open("creatures.csv") {
            tables.kinds = creatures::read(&sources.text(file), file, &mut temperaments, report);
        }
        if let Some(file) = open("spells.csv") {
            spells::read(&sources.text(file), file, &mut tables, &mut art, report);
        }
        tables.add_events_of(&yarn, report);
        objects::read(&sources.text(table), table, tables, &mut art, report)
    });
    let sounds = match open("sounds.toml") {
        None => Some(Sounds::default()),
        file => read_toml(file, sources, report, |root, report| {
            let events = tables.as_ref().map(|tables| &*tables.events.raw);
            sounds::read(root, events, (files, stock), report)
        }),
    };
    let faults = report.len();
    let mut map = read_toml(map, sources, report, |root, report| {
        rooms::read(root, (files, sounds.as_ref()), &mut art, report)
    });
    let map_is_whole = report.len() == faults;
    let settings = read_toml(settings, sources, report, |root, report| {
        settings::read(root, files, sounds.as_ref(), map.as_ref(), &mut art, report)
    });
    let land_file = open("land.toml");
    let land = read_toml(land_file, sources, report, |root, report| {
        land::read(root, files, &mut art, report)
    });
    let translations = open("translations.csv");
    let translations = translations
        .map(|file| translations::read(&sources.text(file), file, report))
        .unwrap_or_default();
    if let (Some(tables), Some(map)) = (&mut tables, &mut map) {
        regions::place_contents(tables, map, report);
        copies::make(&mut tables.objects, map, report);
    }
    if let (Some(tables), Some(file)) = (&tables, table) {
        wiring::check_plot(tables, sources, report);
        wiring::check_win(tables, settings.as_ref().map(|it| &it.story), file, report);
        if !report.iter().any(Diagnostic::is_error) {
            creatures::check_use(&tables.kinds, &tables.movements.raw, report);
            temperaments.check_use(report);
        }
    }
    if let (Some(tables), Some(map)) = (&mut tables, &mut map) {
        let crowd = settings.as_ref().map_or(romancer_game::limits::CROWD, |it| it.options.crowd);
        placing::place_objects(tables, map, crowd, report);
        rooms::fix_chains(map, &tables.objects, report);
        tables.squads = rooms::squads(map, &tables.objects, report);
    }
    if let Some(map) = &map {
        wiring::check_doorways(map, report);
        if map_is_whole {
            land::check_landings(
                &map.doors.raw,
                land_file.map(|file| Span::new(file, 0..0)),
                report,
            );
        }
        if let (Some(settings), true) = (&settings, map_is_whole) {
            let sent_to = story::destinations(tables.iter().map(|it| &it.cells), &yarn);
            wiring::check_routes(map, settings.player.room, &sent_to, report);
        }
    }
    let mut themes = List::new();
    if let (Some(settings), Some(map)) = (&settings, &mut map) {
        art.replace_stage_art(settings.title.span, report);
        let (wanted, chosen);
        wanted = (map.themes.as_slice(), settings.theme.as_ref());
        (themes, chosen) =
            themes::read(open("themes.toml"), wanted, (stock, &mut art), sources, report);
        for (room, theme) in map.rooms.iter_mut().zip(chosen) {
            let ink = themes[theme].bands[Theme::WALL].spectrum.filter(|_| !room.is_tinted);
            (room.theme, room.colour) = (theme, ink.map_or(room.colour, |it| it.0));
        }
    }
    let movements = tables.iter().flat_map(|tables| &tables.movements);
    let minds = movements.map(|movement| movement.mind.clone()).collect();
    let room_names = map.iter().flat_map(|map| &map.rooms).map(|room| room.name.clone()).collect();
    let game = match (settings, tables, map, sounds) {
        (Some(settings), Some(tables), Some(map), Some(sounds)) => {
            let mut game =
                join(settings, tables, (map, land, themes), (sounds, &yarn), art, report);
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
            if !report.iter().any(Diagnostic::is_error) {
                story::check(&game, report);
            }
            Some(game)
        }
        (settings, tables, ..) => {
            let font = settings.map_or_else(|| art.font_over_stock(None), |settings| settings.font);
            art.into_used(report);
            texts::check_glyphs(
                tables.iter().flat_map(|tables| &tables.texts),
                &font,
                sources,
                report,
            );
            None
        }
    };
    let place = |fault: &Diagnostic| fault.labels.first().map(|label| label.0);
    report.sort_by_key(place);
    // A fault in a row is found again for each copy.
    report.dedup_by(|one, other| one.message == other.message && place(one) == place(other));
    let game = game.filter(|_| !report.iter().any(Diagnostic::is_error));
    Draft {
        has_errors: game.is_none(),
        game: game.unwrap_or_else(|| empty_game(stock, sources).game),
        minds,
        room_names,
        plain: temperaments.plain(),
        mind_files: files.open_all(".og", sources),
        assembly_files: files.open_all(".asm", sources),
        languages: translations.languages.into_iter().map(|language| language.0).collect(),
    }
}

/// Each of them that the game has, unless one cannot be read as text.
fn open_top_files(
    files: &Files,
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Option<BTreeMap<&'static str, FileId>> {
    let mut faults = files.check_kinds();
    let workbooks = Workbooks::read(files, &mut faults);
    let mut top = BTreeMap::new();
    if !faults.iter().any(Diagnostic::is_error) {
        top.extend(TOP_FILES.into_iter().filter_map(|name| {
            let file = files.open(name, sources).or_else(|| workbooks.open(name, sources))?;
            Some((name, check_characters(file, sources).or_report(&mut faults)?))
        }));
    }
    let is_sound = !faults.iter().any(Diagnostic::is_error);
    report.append(&mut faults);
    is_sound.then_some(top)
}

fn empty_game(stock: &Stock, sources: &mut Sources) -> Draft {
    let files = [
        (
            "game.toml",
            "format = 1\ntitle = ''\nplayer = { sprite = 'wizard', room = 'room', at = [0, 0] }",
        ),
        ("objects.csv", "object,state"),
        ("rooms.toml", "[room]"),
    ];
    let files = Files(files.map(|(name, text)| (name.to_owned(), text.into())).into());
    load(&files, None, stock, sources, &mut Vec::new())
}

fn join(
    settings: Settings,
    tables: Tables,
    (map, land, themes): (Map, Option<Land>, List<ThemeId, Theme>),
    (sounds, yarn): (Sounds, &Yarn),
    mut art: Art,
    report: &mut Vec<Diagnostic>,
) -> Game {
    let Settings {
        title,
        reach,
        links,
        player,
        font,
        options,
        ranks,
        pictures,
        phrases,
        story,
        seeds,
        ..
    } = settings;
    let mut game = Game {
        original_title: title.words.clone(),
        title,
        reach,
        player,
        objects: tables.objects,
        rooms: map.rooms,
        land: land.filter(|_| map.doors.iter().any(|door| door.landing.is_some())),
        doors: map.doors,
        chains: map.chains.into_iter().map(|chain| chain.0).collect(),
        links,
        graphics: List::new(),
        themes,
        stage_art: std::mem::take(&mut art.stage),
        events: tables.events.into_iter().map(|event| event.0).collect(),
        texts: tables.texts,
        spells: tables.spells,
        movements: tables.movements,
        squads: tables.squads,
        ranks,
        phrases,
        font,
        sounds,
        pictures,
        options,
        parts: Parts::default(),
        mind_parts: MindParts::default(),
        burst: None,
        shimmer: None,
        chain_art: None,
        story,
        regions: Default::default(),
        plot: Plot::default(),
    };
    story::read(&mut game, &tables.cells, yarn, report);
    // The parts say what art is needed, and the art says whether animations are.
    let (parts, span) = (Parts::of(&game), game.title.span);
    let mut stock = |name: &str, is_needed: bool| {
        is_needed.then(|| art.find(&Word { text: name.into(), span }))?.or_report(report)
    };
    game.burst = stock("burst", parts.missiles || parts.danger);
    game.shimmer = stock("shimmer", parts.unseen);
    let [link, hook] = ["chain_link", "chain_hook"].map(|name| stock(name, parts.chains() > 0));
    game.chain_art = link.zip(hook).map(Into::into);
    game.graphics = art.into_used(report).into();
    walking::settle(&mut game, report);
    if !map.regions.is_empty() {
        let shared = map.placings.iter().filter(|placing| placing.is_shared).count();
        regions::finish(&mut game, &map.regions, (seeds, shared), report);
    }
    game.parts = Parts::of(&game);
    game.plot = game.lower();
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

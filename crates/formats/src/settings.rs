//! `game.toml`.

use romancer_base::Diagnostic;
use romancer_game::{Font, Options, Phrases, Pictures, Player, Rank, Sounds, Story, Text, limits};

use crate::art::Art;
use crate::files::Files;
use crate::names::{OrReport, Word};
use crate::rooms::{self, Map};
use crate::toml_tree::{Table, Value};
use crate::{phrases, pictures, story, texts};

const KEYS: [&str; 19] = [
    "format",
    "title",
    "reach",
    "links",
    "crowd",
    "player",
    "font",
    "theme",
    "pause",
    "save",
    "map",
    "seeds",
    "choose_controls",
    "spectrum",
    "ranks",
    "pictures",
    "words",
    "counters",
    "endings",
];

pub struct Settings {
    pub title: Text,
    pub reach: u8,
    pub links: u8,
    pub player: Player,
    pub font: Font,
    pub theme: Option<Word>,
    pub options: Options,
    pub ranks: Vec<Rank>,
    pub pictures: Pictures,
    pub phrases: Phrases,
    pub story: Story,
    /// How many a new game can choose from, if any region takes `any`.
    pub seeds: usize,
}

pub fn read(
    root: Value<'_>,
    files: &Files,
    sounds: Option<&Sounds>,
    map: Option<&Map>,
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) -> Option<Settings> {
    let table = root.table(&KEYS, report)?;
    if let Some(format) = table.need("format", report) {
        let help = "this version of Romancer reads format 1; a later format needs a later version";
        format.number("`format`", 1..=1).map_err(|error| error.help(help)).or_report(report);
    }
    let title = table.need_word("title", report).map(|word| texts::text(&word));
    let reach = table.number_or("reach", 1..=255, 16, report) as u8;
    let links = table.number_or("links", 4..=7, 6, report) as u8;
    let font = match table.word("font", report) {
        Some(word) => art.font(&word).or_report(report),
        None => Some(art.font_over_stock(None)),
    };
    let (options, ranks) = (options(&table, report), ranks(&table, report));
    let mut pictures = pictures::read(table.get("pictures"), files, report);
    let phrases = phrases::read(table.get("words"), root.span, report);
    let player = player(table.need("player", report)?, map, art, report)?;
    let story = story::settings::read(&table, (files, sounds), (art, &mut pictures), report);
    Some(Settings {
        title: title?,
        reach,
        links,
        player,
        font: font?,
        theme: table.word("theme", report),
        options,
        ranks,
        pictures,
        phrases,
        story,
        seeds: table.number_or("seeds", 1..=limits::SEEDS as i32, limits::SEEDS as i32, report)
            as usize,
    })
}

fn player(
    value: Value<'_>,
    map: Option<&Map>,
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) -> Option<Player> {
    let table = value.table_under(
        &KEYS,
        &["sprite", "room", "at", "carry", "energy", "recovery", "walks"],
        report,
    )?;
    let graphic =
        table.need_word("sprite", report).and_then(|word| art.find(&word).or_report(report));
    let room =
        table.need_word("room", report).and_then(|word| map?.find_written(&word).or_report(report));
    let at = rooms::position(&table, room.and_then(|room| map?.rooms.get(room)), report);
    let carry = table.number_or("carry", 1..=8, 2, report) as u8;
    let energy = table.number_or("energy", 1..=255, 100, report) as u8;
    let recovery = table.number_or("recovery", 0..=255, 25, report) as u8;
    let walks = table.flag("walks", report);
    Some(Player { graphic: graphic?, room: room?, at, carry, energy, recovery, walks })
}

fn options(table: &Table<'_>, report: &mut Vec<Diagnostic>) -> Options {
    let [pause, save, map, choose_controls] =
        ["pause", "save", "map", "choose_controls"].map(|key| table.flag(key, report));
    let needs_128k = table.get("spectrum").and_then(|value| match value.number("", 48..=128) {
        Ok(size @ (48 | 128)) => Some(size == 128),
        _ => Err(Diagnostic::error("`spectrum` must be 48 or 128").at(value.span, ""))
            .or_report(report),
    });
    let crowd = table.number_or("crowd", 4..=limits::CROWD as i32, limits::CROWD as i32, report);
    Options { pause, save, map, choose_controls, crowd: crowd as usize, needs_128k }
}

fn ranks(table: &Table<'_>, report: &mut Vec<Diagnostic>) -> Vec<Rank> {
    let mut ranks = Vec::new();
    for entry in table.tables("ranks", &["score", "name"], report) {
        let score = entry.need("score", report).and_then(|value| {
            value.number("`score`", 0..=limits::SCORE.most as i32).or_report(report)
        });
        let name = entry.need_word("name", report).map(|word| texts::text(&word));
        ranks.extend(score.zip(name).map(|(score, name)| Rank { score: score as u16, name }));
    }
    report.extend(limits::RANKS.check(ranks.iter().map(|rank| rank.name.span)));
    ranks.sort_by_key(|rank| rank.score);
    ranks
}

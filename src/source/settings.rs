//! `game.toml`.

use super::art::Art;
use super::game::{Player, Text};
use super::names::OrReport;
use super::rooms::{self, Map};
use super::toml_tree::Value;
use super::{limits, texts};
use crate::diagnostic::Diagnostic;

pub struct Settings {
    pub title: Text,
    pub reach: u8,
    pub player: Player,
}

pub fn read(
    root: Value<'_>,
    map: Option<&Map>,
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) -> Option<Settings> {
    let table = root.table(&["format", "title", "reach", "player"], report)?;
    if let Some(format) = table.need("format", report) {
        let help = "this version of Romancer reads format 1; a later format needs a later version";
        format.number("`format`", 1..=1).map_err(|error| error.help(help)).or_report(report);
    }
    let title = table.need_word("title", report).map(|word| texts::text(&word, report));
    if let Some(title) = &title {
        report.extend(limits::TITLE_LENGTH.check_count(title.words.chars().count(), title.span));
    }
    let reach = table.number_or("reach", 1..=255, 16, report) as u8;
    let player = table.need("player", report)?.table(&["sprite", "room", "at", "carry"], report)?;
    let graphic =
        player.need_word("sprite", report).and_then(|word| art.find(&word).or_report(report));
    let room = player.need_word("room", report).and_then(|word| map?.find(&word).or_report(report));
    let at = rooms::position(&player, room.and_then(|room| map?.rooms.get(room)), report);
    let carry = player.number_or("carry", 1..=8, 2, report) as u8;
    Some(Settings {
        title: title?,
        reach,
        player: Player { graphic: graphic?, room: room?, at, carry },
    })
}

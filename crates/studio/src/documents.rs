//! A game's files, described for the page's editors.

use std::hash::{DefaultHasher, Hasher};

use romancer_base::{Stock, decode};
use romancer_edit::Sprite;
use romancer_formats::{Files, outline};
use romancer_game::OWN_EVENTS;
use romancer_hardware::Palette;
use romancer_stage::{FLOOR_LINE, ROOM_LEFT};

use crate::messages::{self, Artwork, Catalogue, Colour, Project, Table};
use crate::settings::{Example, Settings};

const TREES: [&str; 3] = ["game.toml", "rooms.toml", "sounds.toml"];

pub fn version(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    format!("{:x}", hasher.finish())
}

pub fn in_folder<'a>(
    files: &'a Files,
    folder: &'a str,
) -> impl Iterator<Item = (&'a String, &'a Vec<u8>)> {
    files.0.iter().filter(move |(file, _)| file.starts_with(folder))
}

pub fn catalogue(stock: &Stock) -> Catalogue {
    let sheets = stock.paths_in("gfx").map(|path| (path.to_owned(), stock.text(path).into()));
    let ink = |it| (format!("{it:?}").to_lowercase(), Colour(Palette::Spectrum.rgb(it as u8)));
    Catalogue {
        sprites: artwork(&Files(sheets.collect())),
        flags: outline::FLAGS.into(),
        events: OWN_EVENTS.into(),
        nes_palette: (0..64).map(|number| Colour(Palette::Nes.rgb(number))).collect(),
        inks: romancer_game::Colour::ALL.map(ink).into(),
        room_left: ROOM_LEFT,
        floor_line: FLOOR_LINE,
    }
}

pub fn artwork(files: &Files) -> Vec<Artwork> {
    let artwork =
        |Sprite { name, file, has_rows, drawing }| Artwork { name, file, has_rows, drawing };
    romancer_edit::sprites(files).into_iter().map(artwork).collect()
}

/// There are none if a game has been begun. Art alone is no game.
pub fn examples_for(files: &Files, settings: &Settings) -> Vec<Example> {
    let is_empty = files.0.keys().all(|file| file.contains('/'));
    if is_empty { (settings.examples)(&settings.folder) } else { Vec::new() }
}

pub fn project(files: &Files, settings: &Settings, history: [Option<String>; 2]) -> Project {
    let example = |Example { name, about, mut files, cover }| messages::Example {
        name,
        about,
        cover: files.0.remove(&cover),
    };
    let trees = TREES.into_iter().filter_map(|file| {
        let text = files.0.get(file).map(|bytes| decode(bytes)).unwrap_or_default();
        Some((file, with_lower_keys(toml::Value::Table(text.parse().ok()?))))
    });
    Project {
        examples: examples_for(files, settings).into_iter().map(example).collect(),
        versions: files.0.iter().map(|(file, bytes)| (file.clone(), version(bytes))).collect(),
        trees: trees.collect(),
        tables: outline::TABLES.map(|(name, columns)| table(files, name, columns)).into(),
        talk: in_folder(files, "talk/")
            .map(|(file, bytes)| (file.clone(), decode(bytes)))
            .collect(),
        minds: minds(files, settings.stock),
        themes: romancer_formats::theme_names(files, settings.stock),
        history,
    }
}

/// By the look of their lines, as the game may not build.
fn minds(files: &Files, stock: &Stock) -> Vec<String> {
    let stock = stock.paths_in("lib/minds").map(|path| stock.text(path).to_owned());
    let sources = Vec::from_iter(stock.chain(in_folder(files, "minds/").map(|it| decode(it.1))));
    let lines = sources.iter().flat_map(|source| source.lines());
    lines
        .filter_map(|line| line.strip_prefix("mind ")?.split([' ', '{']).next())
        .map(String::from)
        .collect()
}

fn with_lower_keys(value: toml::Value) -> toml::Value {
    use toml::Value::{Array, Table};
    match value {
        Array(items) => Array(items.into_iter().map(with_lower_keys).collect()),
        Table(table) => Table(
            table.into_iter().map(|it| (it.0.to_lowercase(), with_lower_keys(it.1))).collect(),
        ),
        plain => plain,
    }
}

fn table(files: &Files, name: &'static str, columns: &[&'static str]) -> Table {
    let none = Table { name, columns: columns.into(), ..Table::default() };
    match outline::table(files, name) {
        Err(fault) => Table { fault: Some(fault.message), ..none },
        Ok(None) => none,
        Ok(Some(outline::Outline { file, sheet, header, rows, .. })) => Table {
            file: Some(file),
            sheet,
            header: header.iter().map(|cell| cell.text.to_lowercase()).collect(),
            rows: rows.into_iter().map(|row| row.into_iter().map(|it| it.text).collect()).collect(),
            ..none
        },
    }
}

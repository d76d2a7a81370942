//! A game's files, as the editors show them. They are sent whether or not the game builds.

use std::collections::BTreeMap;

use romancer_edit::Drawing;
use serde::Serialize;

use super::playing::Colour;

/// For each file, something that changes whenever it does.
pub type Versions = BTreeMap<String, String>;

/// What is built into the program.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    pub sprites: Vec<Artwork>,
    pub flags: Vec<&'static str>,
    /// Those that the engine itself makes, besides the player's.
    pub events: Vec<&'static str>,
    pub nes_palette: Vec<Colour>,
    /// Each colour that a room can have, as the Spectrum shows it.
    pub inks: Vec<(String, Colour)>,
    pub room_left: i32,
    pub floor_line: i32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Artwork {
    pub name: String,
    pub file: String,
    /// Whether it can be drawn on.
    pub has_rows: bool,
    pub drawing: Drawing,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Project {
    /// Offered only while the folder has no game.
    pub examples: Vec<Example>,
    pub versions: Versions,
    /// The TOML files, with their keys in lower case. One with a fault in its syntax is absent.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub trees: BTreeMap<&'static str, toml::Value>,
    pub tables: Vec<Table>,
    /// Each file of Yarn, with its text.
    pub talk: Vec<(String, String)>,
    /// The stock ones, and the game's own.
    pub minds: Vec<String>,
    pub themes: Vec<String>,
    /// What would be undone, and redone.
    pub history: [Option<String>; 2],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Example {
    pub name: &'static str,
    pub about: &'static str,
    /// A PNG file.
    pub cover: Option<Vec<u8>>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    pub name: &'static str,
    /// All that it can have.
    pub columns: Vec<&'static str>,
    /// Absent if the game has none, or it cannot be read.
    pub file: Option<String>,
    /// If the file is a workbook, which is never written.
    pub sheet: Option<String>,
    /// Why it cannot be read.
    pub fault: Option<String>,
    /// In lower case.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// How near a room is to what the machines can show.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Gauge {
    pub room: String,
    /// Absent if the Spectrum is not being built for.
    pub walk: Option<Walk>,
    /// On the NES's fullest line, and the most that do not flicker.
    pub sprites: Option<(usize, usize)>,
}

/// What the Spectrum's ROM did as the player was walked across a room.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Walk {
    pub ticks: usize,
    pub skipped_pictures: usize,
    /// The percentage of its time that the busiest stretch took.
    pub load: u64,
}

//! The edits that can be made. The page's types are made from this file, as from the studio's
//! `messages`.

use serde::{Deserialize, Serialize};

/// A table's rows are counted from 0 below its header, without the blank ones.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "edit", rename_all = "camelCase")]
pub enum Edit {
    /// A value in a TOML file. With none, it is taken out.
    Set {
        file: String,
        path: Vec<Key>,
        #[cfg_attr(test, ts(type = "unknown"))]
        value: Option<toml::Value>,
    },
    /// Puts a value into a list there, before the one that the path's last number names.
    Insert {
        file: String,
        path: Vec<Key>,
        #[cfg_attr(test, ts(type = "unknown"))]
        value: toml::Value,
    },
    Cell {
        table: String,
        row: usize,
        column: String,
        text: String,
    },
    /// Its cells are each a column's name and a text.
    AddRow {
        table: String,
        row: usize,
        cells: Vec<(String, String)>,
    },
    RemoveRow {
        table: String,
        row: usize,
    },
    /// Puts it before the row `to`, which is above it.
    RaiseRow {
        table: String,
        row: usize,
        to: usize,
    },
    /// All of a file in `talk/`. With no text, it is removed.
    Talk {
        file: String,
        text: Option<String>,
    },
    /// Makes a sprite in a hex sheet, or changes one.
    Draw {
        name: String,
        drawing: Drawing,
    },
    Erase {
        name: String,
    },
    /// Puts a drawing into `gfx/`, to be cut into frames of this size if one is given.
    Import {
        file: String,
        bytes: Vec<u8>,
        size: Option<(usize, usize)>,
    },
    Rename {
        kind: Kind,
        from: String,
        to: String,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Key {
    Index(usize),
    Name(String),
}

/// What a name is the name of.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Room,
    Object,
    /// Of this object.
    State(String),
    Sprite,
    Event,
    Node,
    /// Or a flag.
    Counter,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub frames: Vec<Cel>,
    /// The ticks for each frame, and how they play.
    pub animation: Option<(u8, Playback)>,
    /// Its ink, its shade and its dark colour, in the NES's numbers.
    pub colours: Option<[u8; 3]>,
}

/// One frame of a drawing.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Cel {
    pub name: String,
    pub mirrors: Option<String>,
    /// A digit for each pixel: clear, black, shade, ink or dark.
    pub pixels: String,
    /// If not, its clear and black pixels follow from the others.
    pub has_own_mask: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Playback {
    Loop,
    Once,
    Moving,
    Walking,
}

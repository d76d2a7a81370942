//! Finds sprites by name, in the game's sheets and then in the stock ones.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::game::{Graphic, GraphicId};
use super::names::{Word, defined_twice};
use super::{limits, sheet};
use crate::diagnostic::{Diagnostic, FileId, Sources, Span};
use crate::stock;

pub struct Art {
    known: BTreeMap<String, Graphic>,
    /// In order of first use, with where that was.
    used: Vec<(String, Span)>,
}

impl Art {
    pub fn new(sheets: &[FileId], sources: &mut Sources, report: &mut Vec<Diagnostic>) -> Self {
        let mut known: BTreeMap<String, Graphic> = BTreeMap::new();
        for &file in sheets {
            for graphic in sheet::read(&sources.text(file), file, report) {
                report.extend(limits::FRAMES.check_count(graphic.frames.len(), graphic.span));
                match known.get(&graphic.name) {
                    Some(first) => report.push(defined_twice(
                        "sprite",
                        &graphic.name,
                        graphic.span,
                        first.span,
                    )),
                    None => _ = known.insert(graphic.name.clone(), graphic),
                }
            }
        }
        for (path, text) in stock::files("gfx") {
            let file = sources.add(format!("(stock) {path}"), text);
            for graphic in sheet::read(text, file, report) {
                known.entry(graphic.name.clone()).or_insert(graphic);
            }
        }
        Self { known, used: Vec::new() }
    }

    pub fn find(&mut self, word: &Word) -> Result<GraphicId, Diagnostic> {
        let name = word.lower();
        if let Some(id) = self.used.iter().position(|used| used.0 == name) {
            return Ok(id);
        }
        word.find("sprite", self.known.keys().map(String::as_str))?;
        self.used.push((name, word.span));
        Ok(self.used.len() - 1)
    }

    pub fn into_used(mut self, report: &mut Vec<Diagnostic>) -> Vec<Graphic> {
        report.extend(limits::GRAPHICS.check(self.used.iter().map(|used| used.1)));
        self.used.iter().filter_map(|used| self.known.remove(&used.0)).collect()
    }
}

/// The engine's own art, which games can neither name nor replace. Its spans mean nothing.
static STAGE: LazyLock<Vec<Graphic>> = LazyLock::new(|| {
    let mut faults = Vec::new();
    let sheets = ["gfx/stage/walls.hex", "gfx/stage/panel.hex"].into_iter().filter_map(stock::file);
    let graphics = sheets
        .flat_map(|text| sheet::read(text, Sources::default().add("", text), &mut faults))
        .collect();
    assert_eq!(faults, [], "the stage's sheets are well formed");
    graphics
});

pub fn stage_graphic(name: &str) -> &'static Graphic {
    STAGE
        .iter()
        .find(|graphic| graphic.name == name)
        .expect("the engine names only art that it has")
}

/// The glyph for a printable ASCII character, as rows from the top.
pub fn font(character: char) -> Option<[u8; 8]> {
    let frame = stage_graphic("font").frames.get((character as usize).checked_sub(32)?)?;
    frame.ink.as_raw_slice().try_into().ok()
}

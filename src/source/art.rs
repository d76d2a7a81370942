//! Finds sprites by name, in the game's sheets and then in the stock ones.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::font::Font;
use super::game::GraphicId;
use super::graphic::Graphic;
use super::names::{Word, defined_twice};
use super::plot::intern;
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
                if !is_font(&graphic) {
                    report.extend(limits::FRAMES.check_count(graphic.frames.len(), graphic.span));
                }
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
        let frames = self.named(word)?.frames.len();
        // Any other sprite has been checked already.
        if let Some(error) =
            limits::FRAMES.check_count(frames, word.span).filter(|_| is_font(&self.known[&name]))
        {
            return Err(error);
        }
        self.used.push((name, word.span));
        Ok(self.used.len() - 1)
    }

    fn named(&self, word: &Word) -> Result<&Graphic, Diagnostic> {
        word.find(
            "sprite",
            self.known.keys().map(String::as_str).filter(|name| !name.contains('/')),
        )?;
        Ok(&self.known[&word.lower()])
    }

    /// At a quarter, a half and its full size.
    pub fn find_in_sizes(&mut self, word: &Word) -> Result<[GraphicId; 3], Diagnostic> {
        let whole = self.find(word)?;
        let [far, nearer] = [4, 2].map(|scale| {
            let graphic = self.known[&word.lower()].distant(scale);
            let id = intern(&mut self.used, (graphic.name.clone(), word.span), |used| &used.0);
            self.known.insert(graphic.name.clone(), graphic);
            id
        });
        Ok([far, nearer, whole])
    }

    pub fn font(&self, word: &Word) -> Result<Font, Diagnostic> {
        let graphic = self.named(word)?;
        is_font(graphic).then(|| Font::new(Some(graphic))).ok_or_else(|| {
            word.error(format!("`{}` is not a font", graphic.name)).at(graphic.span, "").help(
                "a font is 8x8, and each frame is named for a character, as in `frame A` or `frame u003b`",
            )
        })
    }

    pub fn into_used(mut self, report: &mut Vec<Diagnostic>) -> Vec<Graphic> {
        report.extend(limits::GRAPHICS.check(self.used.iter().map(|used| used.1)));
        self.used.iter().filter_map(|used| self.known.remove(&used.0)).collect()
    }
}

fn is_font(graphic: &Graphic) -> bool {
    (graphic.width, graphic.height) == (8, 8)
        && graphic.frames.iter().all(|frame| frame.character.is_some())
}

/// The engine's own art, which games can neither name nor replace. Its spans mean nothing.
static STAGE: LazyLock<Vec<Graphic>> = LazyLock::new(|| {
    let mut faults = Vec::new();
    let sheets = ["gfx/stage/walls.hex", "gfx/stage/panel.hex", "gfx/stage/font.hex"]
        .into_iter()
        .filter_map(stock::file);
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

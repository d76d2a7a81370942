//! Sprites: drawn into hex sheets, or brought in as files.

mod block;
mod notation;
mod pixels;

use std::ops::Range;

use romancer_base::{Diagnostic, Sources, Span};
use romancer_formats::export::own_sprites;
use romancer_formats::{Files, has_ending, is_drawing};
use romancer_game::Graphic;

use crate::edits::Drawing;
use crate::refusal::{Refusal, check_name};
use crate::text::{rewrite, spliced};

/// Where new sprites go.
const SHEET: &str = "gfx/sprites.hex";

pub struct Sprite {
    pub name: String,
    pub file: String,
    /// Whether its pixels are rows of a hex sheet, and so can be drawn on.
    pub has_rows: bool,
    pub drawing: Drawing,
}

/// A game's own art, as it has been read.
struct Art {
    graphics: Vec<Graphic>,
    sources: Sources,
    report: Vec<Diagnostic>,
}

impl Art {
    fn read(files: &Files) -> Self {
        let (mut sources, mut report) = (Sources::default(), Vec::new());
        Self { graphics: own_sprites(files, &mut sources, &mut report), sources, report }
    }

    fn find(&self, name: &str) -> Option<&Graphic> {
        self.graphics.iter().find(|graphic| graphic.name.eq_ignore_ascii_case(name))
    }

    fn file_of(&self, graphic: &Graphic) -> String {
        format!("gfx/{}", self.sources.name(graphic.span.file).trim_start_matches("gfx/"))
    }

    /// Its lines, unless it is a drawing's own sprite.
    fn block_of(&self, graphic: &Graphic) -> Option<Range<usize>> {
        let is_in_sheet = has_ending(self.sources.name(graphic.span.file), ".hex");
        is_in_sheet
            .then(|| block::extent(&self.sources.text(graphic.span.file), graphic.span.start))
    }

    fn has_rows(&self, graphic: &Graphic) -> bool {
        let text = self.sources.text(graphic.span.file);
        self.block_of(graphic).is_some_and(|block| !block::is_from_drawing(&text[block]))
    }

    fn error_in(&self, file: &str) -> Option<&Diagnostic> {
        let is_there =
            |it: &Diagnostic| it.labels.iter().any(|at| self.sources.name(at.0.file) == file);
        self.report.iter().find(|it| it.is_error() && is_there(it))
    }
}

/// A game's own, in the order in which they are written.
pub fn sprites(files: &Files) -> Vec<Sprite> {
    let art = Art::read(files);
    let sprite = |graphic: &Graphic| Sprite {
        name: graphic.name.clone(),
        file: art.file_of(graphic),
        has_rows: art.has_rows(graphic),
        drawing: pixels::drawing(graphic),
    };
    art.graphics.iter().map(sprite).collect()
}

fn append(files: &mut Files, block: &str) -> Result<(), Refusal> {
    rewrite(files, SHEET, |text| {
        let gap = if text.is_empty() {
            0
        } else if text.ends_with('\n') {
            1
        } else {
            2
        };
        Ok([text, &"\n".repeat(gap), block].concat())
    })
}

pub fn draw(files: &mut Files, name: &str, drawing: &Drawing) -> Result<(), Refusal> {
    check_name(name)?;
    let art = Art::read(files);
    let old = art.find(name);
    let file = old.map_or(SHEET.into(), |old| art.file_of(old));
    if old.is_some_and(|old| !art.has_rows(old)) {
        return Err(format!("`{name}` comes from a drawing, so change that, or draw on a copy."));
    } else if let Some(error) = art.error_in(&file) {
        return Err(format!("{file} cannot be edited until this is mended: {}.", error.message));
    }
    let span = Span::new(Sources::default().add("", ""), 0..0);
    let new = pixels::graphic(Graphic::blank(name.to_lowercase(), span), drawing)?;
    let others = |art: &Art| {
        let others = art.graphics.iter().filter(|it| it.name != new.name);
        Vec::from_iter(others.map(|it| it.frames.clone()))
    };
    // A number that is changed in a listing can change how its neighbours are read.
    for keeps_notation in [true, false] {
        let mut edited = files.clone();
        match old.and_then(|old| Some((old, art.block_of(old)?))) {
            Some((old, lines)) => rewrite(&mut edited, &file, |text| {
                let block = block::redrawn(&text[lines.clone()], old, &new, keeps_notation);
                Ok(spliced(text, [(lines, block)]))
            })?,
            None => append(&mut edited, &block::fresh(&new))?,
        }
        let read = Art::read(&edited);
        let is_right = read.find(name).is_some_and(|it| pixels::are_alike(it, &new));
        match read.error_in(&file) {
            None if is_right && others(&read) == others(&art) => {
                *files = edited;
                return Ok(());
            }
            Some(error) if !keeps_notation => {
                return Err(format!("Not drawn, as {}.", error.message));
            }
            _ => {}
        }
    }
    Err(format!("{file} would be misread. Give its sprites `numbers hex` or `numbers decimal`."))
}

pub fn erase(files: &mut Files, name: &str) -> Result<(), Refusal> {
    let art = Art::read(files);
    let graphic =
        art.find(name).ok_or_else(|| format!("The game has no sprite `{name}` of its own."))?;
    let file = art.file_of(graphic);
    match art.block_of(graphic) {
        Some(lines) => rewrite(files, &file, |text| Ok(spliced(text, [(lines, String::new())]))),
        None if art.graphics.iter().filter(|it| art.file_of(it) == file).count() > 1 => {
            Err(format!("{file} has other sprites in it too."))
        }
        None => files.0.remove(&file).map(drop).ok_or_else(|| format!("There is no {file}.")),
    }
}

/// A file of the same name is replaced, as by a newer version from the paint program.
pub fn import(
    files: &mut Files,
    file: &str,
    bytes: &[u8],
    size: Option<(usize, usize)>,
) -> Result<(), Refusal> {
    let (name, _) = file
        .rsplit_once('.')
        .filter(|_| is_drawing(file))
        .ok_or_else(|| format!("{file} is not a .png, .aseprite, .ase, .chr or .scr file."))?;
    check_name(name)?;
    let (path, before) = (format!("gfx/{file}"), Art::read(files));
    let known = files.0.keys().find(|known| known.eq_ignore_ascii_case(&path)).cloned();
    if known.is_none() && before.find(name).is_some() {
        return Err(format!("There is a sprite named `{name}` already."));
    }
    let is_new = files.0.insert(known.unwrap_or(path), bytes.into()).is_none();
    if let Some((width, height)) = size.filter(|_| is_new) {
        append(files, &format!("sprite {name} {width}x{height} from {file}\n"))?;
    }
    // A drawing that is no sprite at all has a warning with no place.
    let mut faults =
        Art::read(files).report.into_iter().filter(|it| it.is_error() || it.labels.is_empty());
    match faults.find(|fault| before.report.iter().all(|old| old.message != fault.message)) {
        Some(fault) => {
            Err(format!("Not added: {}.", [vec![fault.message], fault.help].concat().join("; ")))
        }
        None => Ok(()),
    }
}

/// Changes where it is defined, and no use of it.
pub fn rename(files: &mut Files, from: &str, to: &str) -> Result<(), Refusal> {
    let art = Art::read(files);
    let Some(graphic) = art.find(from) else { return Ok(()) };
    let (file, span) = (art.file_of(graphic), graphic.span);
    if art.block_of(graphic).is_some() {
        return rewrite(files, &file, |text| {
            Ok(spliced(text, [(span.start..span.end, to.into())]))
        });
    }
    // An Aseprite file may have the PNG that was exported from it beside it.
    let is_its = |path: &&String| {
        let stem = path.rsplit_once('.').and_then(|it| it.0.strip_prefix("gfx/"));
        is_drawing(path) && stem.is_some_and(|stem| stem.eq_ignore_ascii_case(from))
    };
    for path in Vec::from_iter(files.0.keys().filter(is_its).cloned()) {
        let renamed = format!("gfx/{to}{}", &path["gfx/".len() + from.len()..]);
        if files.0.keys().any(|known| known.eq_ignore_ascii_case(&renamed)) {
            return Err(format!("{renamed} is there already."));
        }
        let bytes = files.0.remove(&path).unwrap_or_default();
        files.0.insert(renamed, bytes);
    }
    Ok(())
}

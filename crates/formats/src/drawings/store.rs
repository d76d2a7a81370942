//! The drawings in `gfx/`. Each is decoded when it is wanted, as some are not sprites at all, and
//! only the latest are kept, as a small file can hold a vast picture.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use romancer_base::{Diagnostic, Span};
use romancer_game::limits::{DRAWING_PIXELS, SPRITE_PIXELS};

use super::Drawing;
use crate::files::{Files, is_drawing};
use crate::names::Word;

/// Six of the largest.
const KEPT_PIXELS: usize = 6 << 24;

#[derive(Default)]
pub struct Drawings {
    /// By the file's name, in lower case.
    files: BTreeMap<String, Vec<u8>>,
    /// With why each could not be read, if it could not.
    opened: RefCell<BTreeMap<String, Option<String>>>,
    kept: RefCell<VecDeque<(String, Rc<Drawing>)>>,
    decoded_pixels: Cell<usize>,
    sprite_pixels: Cell<usize>,
}

impl Drawings {
    pub fn new(files: &Files) -> Self {
        let found = files.0.iter().filter_map(|(path, bytes)| {
            let name = path.strip_prefix("gfx/").filter(|name| is_drawing(name))?;
            Some((name.to_lowercase(), bytes.clone()))
        });
        Self { files: found.collect(), ..Self::default() }
    }

    pub(super) fn open(&self, file: &Word) -> Result<Rc<Drawing>, Diagnostic> {
        file.find("drawing", self.files.keys().map(String::as_str)).map_err(|error| {
            error.help(
                "a drawing is a .png, .aseprite, .chr or .scr file in the same folder as the sheet",
            )
        })?;
        let (name, mut kept) = (file.lower(), self.kept.borrow_mut());
        let found = kept.iter().position(|it| it.0 == name).and_then(|at| kept.remove(at));
        let drawing = found.map_or_else(|| self.decode(&name), |found| Ok(found.1));
        self.opened.borrow_mut().insert(name.clone(), drawing.as_ref().err().cloned());
        let drawing =
            drawing.map_err(|why| file.error(format!("cannot read `{}`: {why}", file.text)))?;
        kept.push_back((name, Rc::clone(&drawing)));
        while kept.iter().map(|it| it.1.pixels()).sum::<usize>() > KEPT_PIXELS {
            kept.pop_front();
        }
        Ok(drawing)
    }

    fn decode(&self, name: &str) -> Result<Rc<Drawing>, String> {
        if let Some(Some(why)) = self.opened.borrow().get(name) {
            return Err(why.clone());
        } else if self.decoded_pixels.get() >= DRAWING_PIXELS {
            return Err(format!(
                "the limit is {DRAWING_PIXELS} pixels in all of a game's drawings"
            ));
        }
        let drawing = Drawing::decode(name, &self.files[name])?;
        self.decoded_pixels.update(|pixels| pixels + drawing.pixels());
        Ok(Rc::new(drawing))
    }

    /// Counts some frames that are about to be made, from a drawing or not.
    pub fn allow_sprite(&self, pixels: usize, span: Span) -> Result<(), Diagnostic> {
        self.sprite_pixels.update(|so_far| so_far + pixels);
        if self.sprite_pixels.get() <= SPRITE_PIXELS {
            return Ok(());
        }
        let message = format!("the limit is {SPRITE_PIXELS} pixels in all of a game's sprites");
        Err(Diagnostic::error(message).at(span, "over the limit"))
    }

    /// The same, but it counts nothing if that would pass the limit. Says whether it counted them.
    pub fn count_if_allowed(&self, pixels: usize) -> bool {
        let is_allowed = self.sprite_pixels() + pixels <= SPRITE_PIXELS;
        self.sprite_pixels.update(|so_far| so_far + if is_allowed { pixels } else { 0 });
        is_allowed
    }

    /// Those that have been counted.
    pub fn sprite_pixels(&self) -> usize {
        self.sprite_pixels.get()
    }

    /// The names of the files that nothing has opened.
    pub fn unopened(&self) -> BTreeSet<String> {
        let opened = self.opened.borrow();
        self.files.keys().filter(|name| !opened.contains_key(*name)).cloned().collect()
    }
}

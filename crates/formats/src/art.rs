//! Finds sprites by name: in the game's sheets, then among its drawings, and then in the stock art.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use romancer_base::{
    Diagnostic, FileId, Key, Memo, Severity, Sources, Span, Stock, intern, nearest,
};
use romancer_game::{Font, Graphic, GraphicId, Part, limits};

use crate::drawings::{self, Drawings};
use crate::files::{Files, has_ending};
use crate::names::{Word, defined_twice};
use crate::sheet::{self, Sprite};

pub struct Art {
    known: BTreeMap<String, Graphic>,
    drawings: Drawings,
    /// The file of each drawing that is a sprite by itself, until that is wanted.
    untraced: BTreeMap<String, String>,
    /// In order of first use, with where that was.
    used: Vec<(String, Span)>,
    /// The sheet of each that the game has not replaced. It is read only if it is wanted.
    stock: BTreeMap<&'static str, (FileId, &'static str)>,
    pub stage: Vec<Graphic>,
    warnings: Vec<Diagnostic>,
    /// By the sprite's name, warnings that matter only if it is drawn over something.
    backgrounds: BTreeMap<String, Diagnostic>,
}

impl Art {
    pub fn new(
        files: &Files,
        stock: &Stock,
        sources: &mut Sources,
        report: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut art = Self::own(files, sources, report);
        art.stage = stage_art(stock);
        for path in stock
            .paths_in("gfx")
            .chain(stock.paths_in("gfx/themes"))
            .filter(|it| it.ends_with(".hex"))
        {
            let (file, text) = (stock.open(path, sources), stock.text(path));
            let names = text.lines().filter_map(|it| it.strip_prefix("sprite ")?.split(' ').next());
            let names =
                names.filter(|&it| !art.known.contains_key(it) && !art.untraced.contains_key(it));
            art.stock.extend(Vec::from_iter(names.map(|name| (name, (file, text)))));
        }
        art
    }

    fn own(files: &Files, sources: &mut Sources, report: &mut Vec<Diagnostic>) -> Self {
        let mut art = Self {
            known: BTreeMap::new(),
            drawings: Drawings::new(files),
            untraced: BTreeMap::new(),
            used: Vec::new(),
            stock: BTreeMap::new(),
            stage: Vec::new(),
            warnings: Vec::new(),
            backgrounds: BTreeMap::new(),
        };
        for file in files.open_all(".hex", sources) {
            for graphic in art.read(file, sources, report) {
                match art.known.get(&graphic.name) {
                    Some(first) => report.push(defined_twice(
                        "sprite",
                        &graphic.name,
                        graphic.span,
                        first.span,
                    )),
                    None => _ = art.known.insert(graphic.name.clone(), graphic),
                }
            }
        }
        let mut unopened = art.drawings.unopened();
        // An Aseprite file comes before the PNG that was exported from it, and that before tiles.
        let mut in_order = Vec::from_iter(&files.0);
        in_order.sort_by_key(|(path, _)| has_ending(path, ".chr"));
        for (path, bytes) in in_order {
            let Some(name) = path.strip_prefix("gfx/") else { continue };
            if !unopened.remove(&name.to_lowercase()) {
                continue;
            }
            let layout = has_ending(name, ".png").then(|| drawings::layout(bytes)).flatten();
            report.extend(art.add_drawing(name, layout, sources));
        }
        art
    }

    fn read(
        &mut self,
        file: FileId,
        sources: &Sources,
        report: &mut Vec<Diagnostic>,
    ) -> Vec<Graphic> {
        let sprites = sheet::read(&sources.text(file), file, &self.drawings, report);
        let graphics = Vec::from_iter(sprites.into_iter().map(|sprite| self.admit(sprite)));
        let sprites = graphics.iter().filter(|graphic| !graphic.is_font());
        report
            .extend(sprites.filter_map(|it| limits::FRAMES.check_count(it.frames.len(), it.span)));
        graphics
    }

    fn admit(&mut self, Sprite { graphic, background }: Sprite) -> Graphic {
        let background = background.filter(|_| !graphic.is_font());
        self.backgrounds.extend(background.map(|warning| (graphic.name.clone(), warning)));
        graphic
    }

    fn add_drawing(
        &mut self,
        file: &str,
        layout: Option<String>,
        sources: &mut Sources,
    ) -> Vec<Diagnostic> {
        let (mut report, mut rival) = (Vec::new(), None);
        if let Some(layout) = layout {
            let sheet = sources.add(format!("gfx/{file}"), naming(&layout, file));
            for graphic in self.read(sheet, sources, &mut report) {
                rival =
                    rival.or(self.known.get(&graphic.name).map(|it| (it.name.clone(), it.span)));
                self.known.entry(graphic.name.clone()).or_insert(graphic);
            }
        } else {
            let name = file.rsplit_once('.').map_or(file, |parts| parts.0).to_lowercase();
            rival = self.known.get(&name).map(|it| (name.clone(), it.span));
            if rival.is_none() {
                self.untraced.entry(name).or_insert(file.to_owned());
            }
        }
        report.extend(rival.map(|(name, span)| {
            Diagnostic::warning(format!("`{name}` is in gfx/{file} too, and that one is not used"))
                .at(span, "this one is")
                .help("take one of them out of gfx/")
        }));
        report
    }

    pub fn find(&mut self, word: &Word) -> Result<GraphicId, Diagnostic> {
        let name = word.lower();
        if let Some(id) = self.used.iter().position(|used| used.0 == name) {
            return Ok(GraphicId(id));
        }
        let graphic = self.named(word)?;
        // Any other sprite has been checked already.
        if let Some(error) = limits::FRAMES.check_count(graphic.frames.len(), word.span)
            && graphic.is_font()
        {
            return Err(error);
        }
        self.warnings.extend(self.backgrounds.remove(&name));
        self.used.push((name, word.span));
        Ok(GraphicId(self.used.len() - 1))
    }

    fn named(&mut self, word: &Word) -> Result<&Graphic, Diagnostic> {
        let name = word.lower();
        if let Some(file) = self.untraced.remove(&name) {
            // A fault is reported once, and not at each use.
            self.known.insert(name.clone(), Graphic::blank(name.clone(), word.span));
            let sprite = sheet::of_drawing(word, file.clone(), &self.drawings, &mut self.warnings)?;
            let graphic = self.admit(sprite);
            if graphic.frames.iter().all(|frame| frame.ink.not_any()) {
                let message = format!("`{file}` has no colour but black");
                let help = "rooms are black, so draw it in a light colour";
                self.warnings.push(Diagnostic::warning(message).at(word.span, "").help(help));
            }
            self.known.insert(name.clone(), graphic);
        }
        if let Some(&(file, text)) =
            self.stock.get(&*name).filter(|_| !self.known.contains_key(&name))
        {
            let sheet = stock_sheet(file, text);
            let kept = sheet.iter().filter(|graphic| self.stock.contains_key(&*graphic.name));
            let kept = kept.map(|graphic| Graphic { is_stock: true, ..graphic.clone() });
            self.known.extend(kept.map(|graphic| (graphic.name.clone(), graphic)));
        }
        if self.known.contains_key(&name) && !name.contains('/') {
            return Ok(&self.known[&name]);
        }
        let names = self.known.keys().chain(self.untraced.keys()).map(String::as_str);
        let names = BTreeSet::from_iter(names.chain(self.stock.keys().copied()));
        word.find("sprite", names.iter().copied().filter(|name| !name.contains('/'))).map_err(
            |error| match name.contains(['.', '/']) {
                true => error.help(
                    "a drawing goes in gfx/ itself, and its sprite is named without the ending",
                ),
                false => error,
            },
        )?;
        Ok(&self.known[&name])
    }

    /// `what` is the part that it is to play, for which it must be exactly that size.
    pub fn find_sized(
        &mut self,
        word: &Word,
        what: &str,
        (width, height): (usize, usize),
    ) -> Result<GraphicId, Diagnostic> {
        // It is laid edge to edge, so it has no background.
        self.named(word)?;
        self.backgrounds.remove(&word.lower());
        let id = self.find(word)?;
        let graphic = &self.known[&word.lower()];
        if (graphic.width, graphic.height) == (width, height) {
            return Ok(id);
        }
        Err(word
            .error(format!("{what} is {width}x{height}, not {}x{}", graphic.width, graphic.height)))
    }

    /// One that only a theme shows, and so is not among the game's graphics.
    pub fn for_theme(&mut self, word: &Word) -> Result<Graphic, Diagnostic> {
        match self.stage.iter().find(|graphic| graphic.name == word.lower() && !graphic.is_font()) {
            Some(graphic) => Ok(graphic.clone()),
            None => self.named(word).cloned(),
        }
    }

    fn is_own(&self, name: &str) -> bool {
        self.untraced.contains_key(name)
            || self.known.contains_key(name) && !self.stock.contains_key(name)
    }

    /// Puts the game's own sprites in place of the engine's of the same names. One that a table or
    /// a room names is only a sprite like any other.
    pub fn replace_stage_art(&mut self, span: Span, report: &mut Vec<Diagnostic>) {
        for index in 0..self.stage.len() {
            let Graphic { ref name, width, height, .. } = self.stage[index];
            let word = Word { text: name.clone(), span };
            if name == "font" || !self.is_own(name) || self.used.iter().any(|it| it.0 == *name) {
                continue;
            }
            let own = match self.named(&word) {
                Ok(own) => own.clone(),
                Err(error) => {
                    report.push(Diagnostic { severity: Severity::Warning, ..error });
                    continue;
                }
            };
            let rule = match Part::NAMED.iter().find(|part| part.0 == word.text) {
                Some(&(_, part)) => misfit(part, &own).map(String::from),
                None if ["shadow", "bricks", "old_bricks"].contains(&&*word.text) => None,
                None => ((own.width, own.height) != (width, height))
                    .then(|| format!("{width}x{height}")),
            };
            let Some(rule) = rule else {
                self.stage[index] = own;
                continue;
            };
            let (name, size) = (&own.name, format!("{}x{}", own.width, own.height));
            let message = format!(
                "`{name}` is {size}, so it does not replace the stock one, which is {rule}"
            );
            report.push(Diagnostic::warning(message).at(own.span, ""));
        }
    }

    /// At a quarter, a half and its full size.
    pub fn find_in_sizes(&mut self, word: &Word) -> Result<[GraphicId; 3], Diagnostic> {
        let whole = self.find(word)?;
        let [far, nearer] = [4, 2].map(|scale| {
            let graphic = self.known[&word.lower()].distant(scale);
            let id = intern(&mut self.used, (graphic.name.clone(), word.span), |used| &used.0);
            self.known.insert(graphic.name.clone(), graphic);
            GraphicId(id)
        });
        Ok([far, nearer, whole])
    }

    pub fn font(&mut self, word: &Word) -> Result<Font, Diagnostic> {
        let graphic = &self.named(word)?.clone();
        graphic.is_font().then(|| self.font_over_stock(Some(graphic))).ok_or_else(|| {
            word.error(format!("`{}` is not a font", graphic.name)).at(graphic.span, "").help(
                "a font is 8x8, and each frame is named for a character, as in `frame A` or `frame u003b`",
            )
        })
    }

    pub fn font_over_stock(&self, own: Option<&Graphic>) -> Font {
        let stock = self.stage.iter().find(|graphic| graphic.name == "font");
        Font::new(own, stock.expect("the stage has a font"))
    }

    pub fn into_used(mut self, report: &mut Vec<Diagnostic>) -> Vec<Graphic> {
        report.append(&mut self.warnings);
        // A drawing that was meant to replace a stock sprite is never missed.
        let stock =
            self.used.iter().map(|used| &*used.0).filter(|name| self.stock.contains_key(*name));
        for (name, file) in &self.untraced {
            report.extend(nearest(name, stock.clone()).map(|meant| {
                Diagnostic::warning(format!("nothing uses gfx/{file}")).suggest(name, [meant])
            }));
        }
        report.extend(limits::GRAPHICS.check(self.used.iter().map(|used| used.1)));
        self.used.iter().filter_map(|used| self.known.remove(&used.0)).collect()
    }
}

/// What a layout calls the PNG file that it is in, which may be renamed.
pub const THIS_FILE: &str = "this.png";

/// A layout, as a sheet that takes its sprites from a file of this name.
pub fn naming(layout: &str, file: &str) -> String {
    layout.replace(&format!(" from {THIS_FILE} "), &format!(" from \"{file}\" "))
}

/// The sprites of a game's own sheets and drawings, in the order in which they are written. A
/// drawing that is not a sprite is passed over, with a warning unless it is one of the pictures.
pub fn own_sprites(
    files: &Files,
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Vec<Graphic> {
    let mut art = Art::own(files, sources, report);
    let pictures = files.picture_paths();
    for (name, file) in art.untraced.clone() {
        let is_picture = pictures.iter().any(|path| path.ends_with(&format!("gfx/{file}")));
        let word = Word { span: Span::new(sources.add(file, ""), 0..0), text: name };
        if let Err(error) = art.named(&word) {
            art.known.remove(&word.text);
            let warning = Diagnostic { severity: Severity::Warning, labels: Vec::new(), ..error };
            report.extend((!is_picture).then_some(warning));
        }
    }
    report.extend(art.warnings.into_iter().chain(art.backgrounds.into_values()));
    let mut sprites = Vec::from_iter(art.known.into_values());
    sprites.sort_by_key(|sprite| sprite.span);
    sprites
}

fn stock_sheet(file: FileId, text: &str) -> Arc<Vec<Graphic>> {
    static SHEETS: Memo<Vec<Graphic>> = Memo::new(100);
    SHEETS.get(Key::of((file, text)), || {
        let mut faults = Vec::new();
        let sprites = sheet::read(text, file, &Drawings::default(), &mut faults);
        assert_eq!(faults, [], "the stock sheets are well formed");
        sprites.into_iter().map(|sprite| sprite.graphic).collect()
    })
}

/// The engine's own art. Its spans mean nothing.
pub(crate) fn stage_art(stock: &Stock) -> Vec<Graphic> {
    let sheets = stock.paths_in("gfx/stage").flat_map(|path| {
        stock_sheet(stock.open(path, &mut Sources::default()), stock.text(path)).to_vec()
    });
    sheets.collect()
}

/// Why a sprite cannot be one of a theme's parts, if it cannot.
pub(crate) fn misfit(part: Part, graphic: &Graphic) -> Option<&'static str> {
    let (width, height) = (graphic.width, graphic.height);
    let (fits, rule) = match part {
        Part::CeilingLine | Part::FrontLine => ((width, height) == (32, 1), "32x1"),
        Part::FloorLine => ((width, height) == (32, 2), "32x2"),
        Part::Arch | Part::Steps => (width == 32, "32 wide"),
        Part::CeilingEdge => (height <= romancer_stage::CEILING_LINE as usize, "up to 24 high"),
        Part::Corner | Part::FloorEdge | Part::SideArch => return None,
    };
    (!fits).then_some(rule)
}

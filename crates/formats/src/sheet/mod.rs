//! Hex sheets.

mod listing;
mod mirrors;
mod rows;
mod styles;
mod timing;

pub use styles::nes_colour;

use romancer_base::{Diagnostic, FileId, Key, Memo, Span, nearest};
use romancer_game::limits::{self, SPRITE_HEIGHT, SPRITE_WIDTH};
use romancer_game::{Frame, Graphic};

use crate::drawings::{Cut, Drawings, Tracing};
use crate::names::{self, OrReport, Word, is_flood, whole};
use listing::Radix;
use mirrors::{Sketch, with_mirrors};
use rows::{Shape, frame};
use styles::Wishes;

pub use rows::PLANES;
pub use styles::{KEYWORDS as STYLES, style_lines};

/// In bytes. A longer sheet would take much memory to keep.
const LONGEST_REMEMBERED: usize = 256 << 10;

/// A line's words, of which there is at least one.
type Line = Vec<Word>;

#[derive(Clone)]
pub struct Sprite {
    pub graphic: Graphic,
    /// A warning that its drawing's background has been left in, for when that would show.
    pub background: Option<Diagnostic>,
}

/// Every sprite that has a name. One with a fault is reported, and given a blank frame.
pub fn read(
    text: &str,
    file: FileId,
    drawings: &Drawings,
    report: &mut Vec<Diagnostic>,
) -> Vec<Sprite> {
    // Each sheet that has no faults and needs no drawings, with the pixels that it counts for.
    static PLAIN: Memo<Option<(Vec<Sprite>, usize)>> = Memo::new(100);
    let known = (text.len() <= LONGEST_REMEMBERED && !is_flood(report)).then(|| {
        PLAIN.get(Key::of((file, text)), || {
            let (none, mut faults) = (Drawings::default(), Vec::new());
            let sprites = read_afresh(text, file, &none, &mut faults);
            faults.is_empty().then(|| (sprites, none.sprite_pixels()))
        })
    });
    match known.as_deref() {
        Some(Some((sprites, pixels))) if drawings.count_if_allowed(*pixels) => sprites.clone(),
        _ => read_afresh(text, file, drawings, report),
    }
}

fn read_afresh(
    text: &str,
    file: FileId,
    drawings: &Drawings,
    report: &mut Vec<Diagnostic>,
) -> Vec<Sprite> {
    let lines = names::lines(text, file, ';').into_iter();
    let lines = lines.map(|line| words(&line));
    let lines: Vec<Line> = lines.filter(|line| !line.is_empty()).collect();
    let radix = listing::radix(&lines).unwrap_or(Radix::Unknown);
    let sprites = lines.chunk_by(|_, next| !starts_with(next, &["sprite"]));
    let sprites: Vec<_> = sprites.collect();
    report.extend(limits::SPRITES.check(sprites.iter().map(|lines| whole(&lines[0]))));
    let sprites = sprites.into_iter().take(limits::SPRITES.most);
    let sprites = sprites
        .map_while(|lines| (!is_flood(report)).then(|| sprite(lines, radix, drawings, report)));
    sprites.flatten().collect()
}

/// The sprite that a drawing is by itself. `name` says where it is wanted.
pub fn of_drawing(
    name: &Word,
    file: String,
    drawings: &Drawings,
    report: &mut Vec<Diagnostic>,
) -> Result<Sprite, Diagnostic> {
    let cut = Cut::of(Word { text: file, ..*name });
    let sketches = cut_out(name, &cut, None, &[], drawings)?;
    limits::FRAMES.check_count(sketches.frames.len(), name.span).map_or(Ok(()), Err)?;
    Ok(sketches.finish(Graphic::blank(name.lower(), name.span), &Wishes::default(), report))
}

fn words(line: &Word) -> Line {
    let mut words = line.split(|c| c.is_whitespace() || c == ',');
    // A label need have no space after it.
    if let Some(first) = words.first().filter(|word| word.text.trim_end_matches(':').contains(':'))
    {
        let mut parts = first.split(|c| c == ':');
        parts[0].text.push(':');
        words.splice(..1, parts);
    }
    words
}

fn starts_with(line: &Line, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| line[0].text.eq_ignore_ascii_case(keyword))
}

/// `radix` is what the sheet as a whole suggests.
fn sprite(
    lines: &[Line],
    radix: Radix,
    drawings: &Drawings,
    report: &mut Vec<Diagnostic>,
) -> Option<Sprite> {
    let (true, [_, name, rest @ ..]) = (starts_with(&lines[0], &["sprite"]), &lines[0][..]) else {
        let error = Diagnostic::error("expected a line such as `sprite arrow 16x8`");
        report.push(error.at(whole(&lines[0]), "").suggest(
            &lines[0][0].text,
            ["sprite"].into_iter().filter(|word| lines[0][0].lower() != *word),
        ));
        return None;
    };
    let mut graphic = Graphic::blank(name.name(report), name.span);
    let (style, rows): (Vec<_>, Vec<_>) =
        lines[1..].iter().cloned().partition(|line| starts_with(line, &styles::KEYWORDS));
    let mut wishes = Wishes::default();
    for line in style {
        let applied = styles::apply(&line, &mut graphic, &mut wishes).or_report(report);
        if applied.is_none() && is_flood(report) {
            break;
        }
    }
    let passages: Vec<_> = rows.chunk_by(|_, next| !starts_with(next, &["frame"])).collect();
    let passages: Vec<_> =
        passages.into_iter().map(|lines| Passage::new(lines, name.span)).collect();
    let (size, from) = rest.split_at(rest.iter().take_while(|word| word.lower() != "from").count());
    let sketches = match (limits::CELLS.check_count(passages.len(), name.span), from) {
        (Some(error), _) => Err(error),
        (_, []) => {
            let radix = wishes.radix.or_else(|| listing::radix(&rows)).unwrap_or(radix);
            keyed_in(name, size, radix, &passages, drawings, report)
        }
        _ => (!size.is_empty())
            .then(|| dimensions(name, size, 1))
            .transpose()
            .and_then(|size| cut_out(name, &Cut::parse(from)?, size, &passages, drawings)),
    };
    Some(match sketches.or_report(report) {
        Some(sketches) => sketches.finish(graphic, &wishes, report),
        None => Sprite { graphic, background: None },
    })
}

struct Sketches<'a> {
    size: (usize, usize),
    frames: Vec<Sketch<'a>>,
    /// What else was found in its drawing, if it has one.
    tracing: Tracing,
}

impl Sketches<'_> {
    fn finish(self, mut graphic: Graphic, wishes: &Wishes, report: &mut Vec<Diagnostic>) -> Sprite {
        let Tracing { colours, needs_colours, warnings, background, .. } = self.tracing;
        report.extend(warnings);
        let (frames, durations) = with_mirrors(self.frames, self.size.0, report);
        if !frames.is_empty() {
            graphic.draw(self.size, frames);
            let durations = Option::<Vec<_>>::from_iter(durations).filter(|_| !wishes.has_ticks);
            report.extend(durations.and_then(|it| timing::apply(&mut graphic, &it)));
        }
        match (wishes.drawn_colours, colours) {
            (Some(span), None) => report.push(
                Diagnostic::error("only a PNG or an Aseprite file has colours to keep")
                    .at(span, ""),
            ),
            (Some(_), _) => graphic.colours = colours,
            (None, _) => graphic.colours = graphic.colours.or(colours.filter(|_| needs_colours)),
        }
        Sprite { graphic, background }
    }
}

/// A `frame` line, which the first frame need not have, and the rows under it.
struct Passage<'a> {
    header: &'a [Word],
    rows: &'a [Line],
    span: Span,
}

impl<'a> Passage<'a> {
    fn new(lines: &'a [Line], sprite: Span) -> Self {
        match starts_with(&lines[0], &["frame"]) {
            true => Self { header: &lines[0], rows: &lines[1..], span: whole(&lines[0]) },
            false => Self { header: &[], rows: lines, span: sprite },
        }
    }

    fn sketch(&self, draw: impl FnOnce() -> Option<Frame>) -> Result<Sketch<'a>, Diagnostic> {
        // In a font, `a` is not `A`.
        let name =
            self.header.get(1).map_or_else(String::new, |word| match word.text.chars().count() {
                1 => word.text.clone(),
                _ => word.lower(),
            });
        let (frame, mirrors) = match (self.header, self.rows) {
            ([] | [_] | [_, _], _) => (draw(), None),
            ([_, _, word, original], []) if word.lower() == "mirrors" => (None, Some(original)),
            ([_, _, word, _], [row, ..]) if word.lower() == "mirrors" => {
                let error = Diagnostic::error("a mirrored frame has no rows of its own");
                return Err(error.at(whole(row), ""));
            }
            _ => {
                let error =
                    Diagnostic::error("expected `frame NAME` or `frame NAME mirrors OTHER`");
                return Err(error.at(self.span, ""));
            }
        };
        Ok(Sketch { name, span: self.span, frame, duration: None, mirrors })
    }
}

fn keyed_in<'a>(
    name: &Word,
    size: &[Word],
    radix: Radix,
    passages: &[Passage<'a>],
    drawings: &Drawings,
    report: &mut Vec<Diagnostic>,
) -> Result<Sketches<'a>, Diagnostic> {
    let (width, height) = dimensions(name, size, 8)?;
    if passages.is_empty() {
        return Err(name.error(format!("`{}` has no rows", name.lower())));
    }
    drawings.allow_sprite(passages.len() * width * height, name.span)?;
    let shape = Shape { name: name.lower(), width, height, radix };
    let frames = passages.iter().filter_map(|passage| {
        passage.sketch(|| frame(&shape, passage.span, passage.rows, report)).or_report(report)
    });
    Ok(Sketches { size: (width, height), frames: frames.collect(), tracing: Tracing::default() })
}

fn cut_out<'a>(
    name: &Word,
    cut: &Cut,
    size: Option<(usize, usize)>,
    passages: &[Passage<'a>],
    drawings: &Drawings,
) -> Result<Sketches<'a>, Diagnostic> {
    if let Some(row) = passages.iter().find_map(|passage| passage.rows.first()) {
        let error = Diagnostic::error("a sprite that is taken from a drawing has no rows");
        return Err(error.at(whole(row), "").suggest(&row[0].text, keywords()));
    }
    let count = passages.iter().filter(|passage| passage.header.len() <= 2).count();
    let cutting = cut.take(drawings, size, (count > 0).then_some(count))?;
    let (width, height) = cutting.size;
    drawings.allow_sprite((passages.len() - count) * width * height, name.span)?;
    let (mut picked, mut frames) = (cutting.frames.into_iter(), Vec::new());
    if count == 0 {
        frames.extend(picked.by_ref().map(|it| Sketch {
            name: it.name,
            span: name.span,
            frame: Some(it.frame),
            duration: it.duration,
            mirrors: None,
        }));
    }
    for passage in passages {
        let mut duration = None;
        let sketch =
            passage.sketch(|| Some(picked.next().inspect(|it| duration = it.duration)?.frame))?;
        frames.push(Sketch { duration, ..sketch });
    }
    Ok(Sketches { size: cutting.size, frames, tracing: cutting.tracing })
}

fn keywords() -> impl Iterator<Item = &'static str> {
    ["sprite", "frame"].into_iter().chain(PLANES).chain(styles::KEYWORDS)
}

/// The width must be a multiple of `step`.
fn dimensions(name: &Word, words: &[Word], step: usize) -> Result<(usize, usize), Diagnostic> {
    let span = if words.is_empty() { name.span } else { whole(words) };
    let written: String = words.iter().map(Word::lower).collect();
    let size = written
        .split_once(['x', '×'])
        .and_then(|(w, h)| Some((w.parse::<usize>().ok()?, h.parse().ok()?)));
    let message = match size {
        None => "expected a size such as `16x8` after the sprite's name".into(),
        Some((width, _)) if !(1..=SPRITE_WIDTH).contains(&width) || width % step != 0 => {
            let legal = if step == 1 { "1".into() } else { format!("a multiple of {step}, up") };
            format!("a sprite's width must be {legal} to {SPRITE_WIDTH}, not {width}")
        }
        Some((_, height)) if !(1..=SPRITE_HEIGHT).contains(&height) => {
            format!("a sprite's height must be 1 to {SPRITE_HEIGHT}, not {height}")
        }
        Some(size) => return Ok(size),
    };
    let slip = words.iter().find(|word| nearest(&word.text, ["from"]).is_some());
    Err(Diagnostic::error(message).at(span, "").suggest(slip.map_or("", |it| &it.text), ["from"]))
}

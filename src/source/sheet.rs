//! Hex sheets.

use super::graphic::{Frame, Graphic, Plane};
use super::names::{self, OrReport, Word, defined_twice};
use super::styles;
use crate::diagnostic::{Diagnostic, FileId, Span};

const COMPASS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
const MAX_WIDTH: usize = 48;
const MAX_HEIGHT: usize = 64;

/// A line's words, of which there is at least one.
type Line = Vec<Word>;

/// Every sprite that has a name. One with a fault is reported, and given a blank frame.
pub fn read(text: &str, file: FileId, report: &mut Vec<Diagnostic>) -> Vec<Graphic> {
    let lines = names::lines(text, file, ';').into_iter();
    let lines = lines.map(|line| line.split(|c| c.is_whitespace() || c == ','));
    let lines: Vec<Line> = lines.filter(|line| !line.is_empty()).collect();
    let sprites = lines.chunk_by(|_, next| !starts_with(next, &["sprite"]));
    sprites.filter_map(|lines| sprite(lines, report)).collect()
}

fn starts_with(line: &Line, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| line[0].text.eq_ignore_ascii_case(keyword))
}

pub(super) fn whole(line: &[Word]) -> Span {
    Span { end: line[line.len() - 1].span.end, ..line[0].span }
}

fn sprite(lines: &[Line], report: &mut Vec<Diagnostic>) -> Option<Graphic> {
    let (true, [_, name, size @ ..]) = (starts_with(&lines[0], &["sprite"]), &lines[0][..]) else {
        let error = Diagnostic::error("expected a line such as `sprite arrow 16x8`");
        report.push(error.at(whole(&lines[0]), ""));
        return None;
    };
    let mut graphic = Graphic {
        name: name.name(report),
        span: name.span,
        width: 8,
        height: 1,
        frames: Vec::new(),
        animation: None,
        colours: None,
    };
    let (style, rows): (Vec<_>, Vec<_>) =
        lines[1..].iter().cloned().partition(|line| starts_with(line, &styles::KEYWORDS));
    for line in style {
        styles::apply(&line, &mut graphic).or_report(report);
    }
    if let Some(size) = dimensions(name, size).or_report(report) {
        (graphic.width, graphic.height) = size;
        graphic.frames = frames(&graphic, &rows, report);
    }
    if graphic.frames.is_empty() {
        let blank = Plane::repeat(false, graphic.width * graphic.height);
        graphic.frames.push(Frame {
            facing: None,
            character: None,
            ink: blank.clone(),
            mask: blank.clone(),
            shade: blank,
        });
    }
    Some(graphic)
}

fn dimensions(name: &Word, words: &[Word]) -> Result<(usize, usize), Diagnostic> {
    let span = if words.is_empty() { name.span } else { whole(words) };
    let written: String = words.iter().map(Word::lower).collect();
    let size = written
        .split_once(['x', '×'])
        .and_then(|(w, h)| Some((w.parse::<usize>().ok()?, h.parse().ok()?)));
    let message = match size {
        None => "expected a size such as `16x8` after the sprite's name".into(),
        Some((width, _)) if !(8..=MAX_WIDTH).contains(&width) || width % 8 != 0 => {
            format!("a sprite's width must be a multiple of 8, up to {MAX_WIDTH}, not {width}")
        }
        Some((_, height)) if !(1..=MAX_HEIGHT).contains(&height) => {
            format!("a sprite's height must be 1 to {MAX_HEIGHT}, not {height}")
        }
        Some(size) => return Ok(size),
    };
    Err(Diagnostic::error(message).at(span, ""))
}

fn frames(graphic: &Graphic, lines: &[Line], report: &mut Vec<Diagnostic>) -> Vec<Frame> {
    if lines.is_empty() {
        report.push(
            Diagnostic::error(format!("`{}` has no rows", graphic.name)).at(graphic.span, ""),
        );
    }
    let mut names: Vec<(String, Span)> = Vec::new();
    let mut drawn: Vec<Option<Frame>> = Vec::new();
    let mut mirrors = Vec::new();
    for lines in lines.chunk_by(|_, next| !starts_with(next, &["frame"])).take(1000) {
        let (header, rows) = if starts_with(&lines[0], &["frame"]) {
            (&lines[0][..], &lines[1..])
        } else {
            (&[][..], lines)
        };
        let span = if header.is_empty() { graphic.span } else { whole(header) };
        // In a font, `a` is not `A`.
        let name = header.get(1).map_or_else(String::new, |word| match word.text.chars().count() {
            1 => word.text.clone(),
            _ => word.lower(),
        });
        if let Some((_, first)) = names.iter().find(|known| known.0 == name && !name.is_empty()) {
            report.push(defined_twice("frame", &name, span, *first));
        }
        drawn.push(match header {
            [] | [_] | [_, _] => frame(graphic, span, rows, report),
            [_, _, word, original] if word.lower() == "mirrors" => {
                if let Some(row) = rows.first() {
                    report.push(
                        Diagnostic::error("a mirrored frame has no rows of its own")
                            .at(whole(row), ""),
                    );
                }
                mirrors.push((drawn.len(), original));
                None
            }
            _ => {
                report.push(
                    Diagnostic::error("expected `frame NAME` or `frame NAME mirrors OTHER`")
                        .at(span, ""),
                );
                None
            }
        });
        names.push((name, span));
    }
    for (done, &(index, original)) in mirrors.iter().enumerate() {
        let lower: Vec<_> = names.iter().map(|name| name.0.to_lowercase()).collect();
        let found = names
            .iter()
            .position(|name| name.0 == original.text)
            .or_else(|| original.find("frame", lower.iter().map(String::as_str)).or_report(report));
        if mirrors[done..].iter().any(|mirror| Some(mirror.0) == found) {
            report.push(
                original.error("a frame can mirror only one that has rows, or a mirror above it"),
            );
        }
        drawn[index] =
            found.and_then(|found| Some(mirrored(drawn[found].as_ref()?, graphic.width)));
    }
    let facing =
        |name: &str| COMPASS.iter().position(|point| *point == name).map(|point| point as u8);
    let frames = drawn.into_iter().zip(names);
    frames
        .filter_map(|(frame, (name, _))| {
            Some(Frame { facing: facing(&name), character: character(&name), ..frame? })
        })
        .collect()
}

fn mirrored(frame: &Frame, width: usize) -> Frame {
    frame.map(|plane| plane.chunks(width).flat_map(|row| row.iter().by_vals().rev()).collect())
}

/// The character itself, or its number as in `u003b`.
fn character(name: &str) -> Option<char> {
    match name.chars().collect::<Vec<_>>()[..] {
        [only] => Some(only),
        ['u', _, _, _, _, ..] => char::from_u32(u32::from_str_radix(&name[1..], 16).ok()?),
        _ => None,
    }
}

fn frame(
    graphic: &Graphic,
    span: Span,
    lines: &[Line],
    report: &mut Vec<Diagnostic>,
) -> Option<Frame> {
    let is_heading = |line: &Line| starts_with(line, &["mask", "shade"]);
    let (ink, rest) = lines.split_at(lines.iter().position(is_heading).unwrap_or(lines.len()));
    let ink = plane(graphic, span, ink.to_vec(), report);
    let (mut mask, mut shade) = (None, None);
    for lines in rest.chunk_by(|_, next| !is_heading(next)) {
        let (heading, mut rows) = (&lines[0][0], lines.to_vec());
        rows[0].remove(0);
        rows.retain(|row| !row.is_empty());
        let slot = if heading.lower() == "mask" { &mut mask } else { &mut shade };
        if slot.is_some() {
            report.push(heading.error(format!("this frame already has a `{}`", heading.lower())));
        }
        *slot = plane(graphic, heading.span, rows, report);
    }
    let ink = ink?;
    Some(Frame {
        facing: None,
        character: None,
        mask: mask.map_or_else(|| outline(&ink, graphic.width), |mask| mask | &ink),
        shade: shade.map_or_else(|| Plane::repeat(false, ink.len()), |shade| shade & &ink),
        ink,
    })
}

fn plane(
    graphic: &Graphic,
    span: Span,
    lines: Vec<Line>,
    report: &mut Vec<Diagnostic>,
) -> Option<Plane> {
    let faults = report.len();
    // Both readings of a leading `DB` or `DEFB`.
    let (mut as_data, mut as_directives) = (Vec::new(), Vec::new());
    for line in &lines {
        if line.iter().all(|word| word.text.chars().all(|c| c == '.' || c == '#')) {
            let row: Plane =
                line.iter().flat_map(|word| word.text.chars()).map(|c| c == '#').collect();
            if row.len() != graphic.width {
                let message = format!(
                    "this row has {} squares, and `{}` is {} wide",
                    row.len(),
                    graphic.name,
                    graphic.width
                );
                report.push(Diagnostic::error(message).at(whole(line), ""));
            }
            as_data.extend(row.as_raw_slice());
            as_directives.extend(row.as_raw_slice());
            continue;
        }
        for (index, word) in
            line.iter().enumerate().skip(starts_with(line, &[".byte", ".db"]).into())
        {
            let Some(bytes) = bytes(word).or_report(report) else { break };
            as_data.extend(&bytes);
            if index > 0 || !starts_with(line, &["db", "defb"]) {
                as_directives.extend(&bytes);
            }
        }
    }
    let wanted = graphic.width / 8 * graphic.height;
    let bytes = if as_data.len() == wanted { as_data } else { as_directives };
    if bytes.len() != wanted && report.len() == faults {
        let Graphic { name, width, height, .. } = graphic;
        let message = format!(
            "`{name}` is {width}x{height}, which takes {wanted} bytes, and there are {}",
            bytes.len()
        );
        report.push(Diagnostic::error(message).at(span, ""));
    }
    (report.len() == faults).then(|| Plane::from_vec(bytes))
}

fn bytes(word: &Word) -> Result<Vec<u8>, Diagnostic> {
    let lower = word.lower();
    let unprefixed = ["$", "0x", "&"].iter().find_map(|prefix| lower.strip_prefix(prefix));
    let digits = unprefixed.or(lower.strip_suffix('h')).unwrap_or(&lower);
    let nibbles: Option<Vec<u8>> =
        digits.chars().map(|c| c.to_digit(16).map(|digit| digit as u8)).collect();
    let shown = word.text.escape_debug();
    let nibbles = match nibbles.as_deref() {
        None | Some([]) => {
            let error = word.error(format!("`{shown}` is not hex"));
            let error = error.suggest(
                &lower,
                ["sprite", "frame", "mask", "shade"].into_iter().chain(styles::KEYWORDS),
            );
            return Err(
                error.help("a row is hex bytes such as `3C`, or squares such as `..####..`")
            );
        }
        Some(&[only]) => return Ok(vec![only]),
        // Assemblers need the zero in `0FFh`.
        Some([0, rest @ ..])
            if rest.len() == 2 || (rest.len() % 2 == 0 && lower.ends_with('h')) =>
        {
            rest
        }
        Some(all) if all.len() % 2 == 0 => all,
        Some(_) => {
            return Err(word
                .error(format!("`{shown}` has an odd number of digits"))
                .help("bare numbers are always hex, two digits to a byte"));
        }
    };
    Ok(nibbles.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect())
}

/// The default mask: the shape with its holes filled, grown by a pixel.
fn outline(ink: &Plane, width: usize) -> Plane {
    let (width, height) = (width as i32, (ink.len() / width) as i32);
    let index = |(x, y): (i32, i32)| {
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
    };
    let places = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let mut filled = vec![true; ink.len()];
    let mut outside: Vec<_> =
        places().filter(|&(x, y)| x == 0 || y == 0 || x == width - 1 || y == height - 1).collect();
    while let Some((x, y)) = outside.pop() {
        if let Some(at) = index((x, y)).filter(|&at| filled[at] && !ink[at]) {
            filled[at] = false;
            outside.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
    let near_filled = |(x, y): (i32, i32)| {
        (0..9).filter_map(|n| index((x + n % 3 - 1, y + n / 3 - 1))).any(|at| filled[at])
    };
    places().map(near_filled).collect()
}

//! One sprite's lines in a hex sheet. Those that still say the right thing are left as they are.

use std::ops::Range;

use romancer_formats::export::{PLANES, STYLES, style_lines};
use romancer_game::{Frame, Graphic, Plane, Title};

use super::notation::{respelt, squares};

/// Without its comment, or the space before that.
fn code(line: &str) -> &str {
    line.split(';').next().unwrap_or_default().trim_end()
}

fn keyword(line: &str) -> String {
    code(line).split_whitespace().next().unwrap_or_default().to_lowercase()
}

fn is_about_pixels(line: &str) -> bool {
    !code(line).is_empty() && !STYLES.contains(&&*keyword(line))
}

fn with_code(line: &str, new: &str) -> String {
    format!("{new}{}", &line[code(line).len()..])
}

/// What is left of some lines once their frames and rows are gone.
fn remarks(lines: &[&str]) -> Vec<String> {
    let kept = lines.iter().filter_map(|line| match is_about_pixels(line) {
        true => line.find(';').map(|at| &line[at..]),
        false => Some(*line).filter(|line| !line.trim().is_empty()),
    });
    kept.map(String::from).collect()
}

/// From the line that has this offset, to the last with any code before the next sprite.
pub fn extent(sheet: &str, at: usize) -> Range<usize> {
    let start = sheet[..at].rfind('\n').map_or(0, |end| end + 1);
    let (mut end, mut next) = (start, start);
    for line in sheet[start..].split_inclusive('\n') {
        if next > start && keyword(line) == "sprite" {
            break;
        }
        next += line.len();
        end = if code(line).is_empty() { end } else { next };
    }
    start..end
}

pub fn is_from_drawing(block: &str) -> bool {
    let heading = code(block.lines().next().unwrap_or_default());
    heading.split_whitespace().skip(2).any(|word| word.eq_ignore_ascii_case("from"))
}

fn heading(graphic: &Graphic) -> String {
    format!("sprite {} {}x{}", graphic.name, graphic.width, graphic.height)
}

pub fn fresh(new: &Graphic) -> String {
    let frames = (0..new.frames.len()).flat_map(|at| passage(&[], None, new, at));
    let lines = [heading(new)].into_iter().chain(style_lines(new)).chain(frames);
    lines.map(|line| line + "\n").collect()
}

/// Without `keeps_notation`, all its rows are written again as squares.
pub fn redrawn(block: &str, old: &Graphic, new: &Graphic, keeps_notation: bool) -> String {
    let all = Vec::from_iter(block.lines());
    let rest = &all[1..];
    let (styles, rest) = rest.split_at(rest.iter().take_while(|it| !is_about_pixels(it)).count());
    let passages = Vec::from_iter(rest.chunk_by(|_, next| keyword(next) != "frame"));
    let is_same_size = (old.width, old.height) == (new.width, new.height);
    let mut lines =
        vec![if is_same_size { all[0].into() } else { with_code(all[0], &heading(new)) }];
    lines.extend(styles.iter().map(|line| line.to_string()));
    let origins = origins(old, new);
    for (at, origin) in origins.iter().enumerate() {
        let known = origin.filter(|_| is_same_size && keeps_notation).map(|it| &old.frames[it]);
        lines.extend(passage(origin.map_or(&[], |it| passages[it]), known, new, at));
    }
    let dropped = (0..passages.len()).filter(|at| !origins.contains(&Some(*at)));
    lines.extend(dropped.flat_map(|at| remarks(passages[at])));
    restyle(&mut lines, old, new);
    lines.join("\n") + if block.ends_with('\n') { "\n" } else { "" }
}

/// Which old frame each new one comes from.
fn origins(old: &Graphic, new: &Graphic) -> Vec<Option<usize>> {
    let mut origins = vec![None; new.frames.len()];
    let is_same = |was: usize, is: usize| {
        old.frames[was] == new.frames[is] && old.frame_titles[was].name == new.frame_titles[is].name
    };
    let in_place = |was, is| was == is && is_same(was, is);
    let tests: [&dyn Fn(usize, usize) -> bool; 3] = [&in_place, &is_same, &|_, _| true];
    for test in tests {
        for is in 0..origins.len() {
            let mut free = (0..old.frames.len()).filter(|was| !origins.contains(&Some(*was)));
            origins[is] = origins[is].or(free.find(|&was| test(was, is)));
        }
    }
    origins
}

/// A frame's lines, given those that it had and what they said.
fn passage(lines: &[&str], old: Option<&Frame>, graphic: &Graphic, at: usize) -> Vec<String> {
    let (new, Title { name, mirrors }) = (&graphic.frames[at], &graphic.frame_titles[at]);
    let title = match mirrors {
        Some(original) => format!("frame {name} mirrors {original}"),
        None => format!("frame {name}").trim_end().into(),
    };
    let says_title = |line: &str| code(line).split_whitespace().eq(title.split(' '));
    let (mut result, rows) = match lines {
        [first, rows @ ..] if says_title(first) => (vec![first.to_string()], rows),
        [first, rows @ ..] if keyword(first) == "frame" => (vec![with_code(first, &title)], rows),
        _ if at == 0 && name.is_empty() && graphic.frames.len() == 1 => (Vec::new(), lines),
        _ => (vec![title.clone()], lines),
    };
    if mirrors.is_some() {
        return [result, remarks(rows)].concat();
    }
    let is_heading = |line: &str| PLANES.contains(&&*keyword(line));
    let (ink, rest) = rows.split_at(rows.iter().take_while(|it| !is_heading(it)).count());
    result.extend(plane(None, ink, old.map(|it| &it.ink), &new.ink, graphic.width));
    let mut sections =
        Vec::from_iter(rest.chunk_by(|_, next| !is_heading(next)).map(|it| (keyword(it[0]), it)));
    let lacking = PLANES.iter().filter(|name| sections.iter().all(|it| it.0 != **name));
    sections.extend(Vec::from_iter(lacking.map(|name| (name.to_string(), &[][..]))));
    for (name, lines) in sections {
        let (pick, is_needed): (fn(&Frame) -> &Plane, _) = match &*name {
            "mask" => (|it| &it.mask, !new.has_default_mask(graphic.width)),
            "shade" => (|it| &it.shade, new.shade != new.dark),
            _ => (|it| &it.dark, new.dark.any()),
        };
        let is_unchanged = !lines.is_empty() && old == Some(new);
        result.extend(match is_needed || is_unchanged {
            true => plane(Some(&name), lines, old.map(pick), pick(new), graphic.width),
            false => remarks(lines),
        });
    }
    result
}

fn plane(
    heading: Option<&str>,
    lines: &[&str],
    old: Option<&Plane>,
    new: &Plane,
    width: usize,
) -> Vec<String> {
    if let Some(old) = old.filter(|_| lines.iter().any(|line| is_about_pixels(line))) {
        let (mut was, mut is) = (old.as_raw_slice(), new.as_raw_slice());
        let changed = Vec::from_iter(lines.iter().map(|line| match is_about_pixels(line) {
            true => with_code(line, &respelt(code(line), &mut was, &mut is)),
            false => line.to_string(),
        }));
        if was == is {
            return changed;
        }
    }
    let rows = new.as_raw_slice().chunks(width / 8).map(squares);
    heading.map(String::from).into_iter().chain(rows).chain(remarks(lines)).collect()
}

fn restyle(lines: &mut Vec<String>, old: &Graphic, new: &Graphic) {
    let (is_retimed, wanted) = (old.animation != new.animation, style_lines(new));
    let styles =
        [("colours", old.colours != new.colours), ("play", is_retimed), ("ticks", is_retimed)];
    for (style, _) in styles.into_iter().filter(|style| style.1) {
        let at = lines.iter().rposition(|line| keyword(line) == style);
        match (at, wanted.iter().find(|line| keyword(line) == style)) {
            (Some(at), Some(line)) => lines[at] = with_code(&lines[at], line),
            (None, Some(line)) => lines.insert(1, line.clone()),
            (Some(at), None) => {
                let comment = lines[at].find(';').map(|start| lines[at][start..].to_owned());
                lines.splice(at..=at, comment);
            }
            (None, None) => {}
        }
    }
}

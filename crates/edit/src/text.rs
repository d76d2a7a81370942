//! A changed text, put back in its file's own encoding and line ends.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use romancer_base::{decode, text_and_encoding};
use romancer_formats::Files;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::refusal::Refusal;

/// `change` gets the text as the readers do. A file that is not there is empty.
pub fn rewrite(
    files: &mut Files,
    file: &str,
    change: impl FnOnce(&str) -> Result<String, Refusal>,
) -> Result<(), Refusal> {
    let bytes = files.0.get(file).map_or(&[][..], |bytes| bytes);
    let (old, encoding) = text_and_encoding(bytes);
    let new = change(&old)?;
    if new == old {
        return Ok(());
    }
    let raw = encoding.decode_without_bom_handling(bytes).0;
    if encode(&raw, encoding) != bytes {
        return Err(format!("{file} has bytes that are no character, which an edit would lose."));
    }
    let body = raw.trim_start_matches('\u{FEFF}');
    let (marks, body) = (&raw[..raw.len() - body.len()], body.trim_end_matches('\u{1A}'));
    let text = [marks, &with_line_ends(body, &old, &new), &raw[marks.len() + body.len()..]];
    let bytes = encode(&text.concat(), encoding);
    if decode(&bytes) != new {
        let name = encoding.name();
        return Err(format!(
            "{file} is in {name}, in which this would be misread. Save it in UTF-8."
        ));
    }
    files.0.insert(file.into(), bytes);
    Ok(())
}

/// `encoding_rs` reads UTF-16, but does not write it.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    match encoding {
        it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into(),
    }
}

/// Each stretch of lines as it was and as it is, and whether those are the same.
pub fn compare(old: &[&str], new: &[&str]) -> Vec<(bool, Range<usize>, Range<usize>)> {
    let stretches = capture_diff_slices(Algorithm::Myers, old, new).into_iter();
    stretches.map(|it| (it.tag() == DiffTag::Equal, it.old_range(), it.new_range())).collect()
}

/// A line keeps the end that it has in `raw`, and a new one takes that of the line before.
fn with_line_ends(raw: &str, old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut rest = raw;
    let ends = Vec::from_iter(old.iter().filter_map(|line| {
        rest = &rest[line.strip_suffix('\n')?.len()..];
        let end = if rest.starts_with("\r\n") { "\r\n" } else { &rest[..1] };
        rest = &rest[end.len()..];
        Some(end)
    }));
    let mut text = String::new();
    for (_, was, is) in compare(&old, &new) {
        for (count, line) in new[is].iter().enumerate() {
            let like = (was.start + count).min(was.end.saturating_sub(1));
            text += &line.replace('\n', ends.get(like).or(ends.last()).unwrap_or(&"\n"));
        }
    }
    text
}

/// The ranges are in order, and do not overlap.
pub fn spliced(text: &str, pieces: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, piece) in pieces {
        result.extend([&text[done..range.start], &piece]);
        done = range.end;
    }
    result + &text[done..]
}

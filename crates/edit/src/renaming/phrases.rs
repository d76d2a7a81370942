//! Names in conditions, commands, scripts and minds, known by the words round them.

use std::ops::Range;

use crate::edits::Kind;
use crate::text::spliced;

pub struct Renaming<'a> {
    pub kind: &'a Kind,
    /// If it is a state: its object, and that object's copies.
    pub owners: &'a [String],
    /// In lower case.
    pub from: &'a str,
    pub to: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// An `if` or a `do`.
    Cell,
    Yarn,
    Script,
    Ogham,
    /// Translations, which can show counters.
    Words,
}

/// `_` is the name, `OWNER` is one of the owners, `*` is any word, and `^` starts a line.
fn patterns(language: Language, kind: &Kind) -> &'static [&'static str] {
    use Language::*;
    match (language, kind) {
        (Cell, Kind::Room) => &["in _", "go _"],
        (Cell, Kind::Object) => &["carrying _", "give _", "_ is"],
        (Cell, Kind::State(_)) => &["OWNER is _", "OWNER is not _"],
        (Cell, Kind::Node) => &["talk _"],
        (Cell, Kind::Counter) => &["_"],
        (Yarn, Kind::Room) => &["^ go _", "room = _", "_ = room"],
        (Yarn, Kind::Object) => &["^ give _", "^ walk _", "state _", "carrying _"],
        (Yarn, Kind::State(_)) => &["state OWNER = _", "_ = state OWNER"],
        (Yarn, Kind::Node) => &["^ title : _", "^ jump _", "visited _", "visited_count _"],
        (Yarn, Kind::Event) => &["^ emit _", "^ sound _"],
        (Yarn, Kind::Counter) => &["$ _"],
        (Script, Kind::Room) => &["^ enter _", "^ fly _", "^ expect room _"],
        (Script, Kind::Object) => &[
            "^ go _",
            "^ push _",
            "^ tow _",
            "^ take _",
            "^ use _",
            "^ drop _",
            "^ fight _",
            "^ cast * _",
            "^ expect state _",
            "^ couple ..",
            "^ avoid ..",
            "^ expect carrying ..",
        ],
        (Script, Kind::State(_)) => &["^ expect state OWNER _"],
        (Script, Kind::Counter) => &["^ expect count _"],
        (Ogham, Kind::Room) => &["room . _"],
        (Words, Kind::Counter) => &["{ $ _"],
        _ => &[],
    }
}

/// In a cell, any other name is a counter's or a flag's.
const NOT_COUNTERS: [&str; 10] = [
    "in _",
    "go _",
    "carrying _",
    "give _",
    "_ is",
    "is _",
    "is not _",
    "talk _",
    "knows _",
    "end _",
];

type Token = (String, Range<usize>);

/// In lower case, without brackets and quotes, and with every test for equality in Yarn as `=`.
fn tokens(text: &str, stretch: Range<usize>, language: Language) -> Vec<Token> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut found, mut start) = (vec![("^".to_owned(), 0..0)], stretch.start);
    while let Some(first) = text[start..stretch.end].chars().next() {
        let rest = &text[start..stretch.end];
        let length = match first {
            _ if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
            _ if rest.starts_with("==") || rest.starts_with("!=") => 2,
            _ => first.len_utf8(),
        };
        let word = rest[..length].to_lowercase();
        let is_equality =
            language == Language::Yarn && ["==", "!=", "is", "eq", "neq"].contains(&&*word);
        if !first.is_whitespace() && !"()\"".contains(first) {
            found.push((if is_equality { "=".into() } else { word }, start..start + length));
        }
        start += length;
    }
    found
}

/// The parts of a line that are code, and not prose or a comment.
fn stretches(line: &str, language: Language, is_header: bool) -> Vec<Range<usize>> {
    let up_to = |mark| 0..line.find(mark).unwrap_or(line.len());
    match language {
        Language::Script => vec![up_to("#")],
        Language::Yarn if !is_header => {
            let line = &line[up_to("//")];
            let openings = line.match_indices("<<").chain(line.match_indices("{"));
            let inside =
                openings.filter(|it| !line[..it.0].ends_with('\\')).filter_map(|(at, mark)| {
                    let start = at + mark.len();
                    Some(start..start + line[start..].find(if mark == "{" { "}" } else { ">>" })?)
                });
            inside.collect()
        }
        Language::Yarn | Language::Ogham => vec![up_to("//")],
        Language::Cell | Language::Words => Vec::from_iter(Some(0..line.len())),
    }
}

impl Renaming<'_> {
    /// `..` is a list, with the name anywhere in it.
    fn fits(&self, pattern: &str, tokens: &[Token], at: usize) -> bool {
        let words = Vec::from_iter(pattern.split(' '));
        let start = match words.iter().position(|word| *word == "_") {
            Some(before) => at.checked_sub(before),
            None => (at + 1 >= words.len()).then_some(0),
        };
        let found = start.and_then(|start| tokens.get(start..start + words.len()));
        found.is_some_and(|found| {
            words.iter().zip(found).all(|(word, token)| match *word {
                "_" | "*" | ".." => true,
                "OWNER" => self.owners.contains(&token.0),
                _ => *word == token.0,
            })
        })
    }

    pub fn in_text(&self, text: &str, language: Language) -> String {
        let to = if language == Language::Ogham { self.to.to_uppercase() } else { self.to.into() };
        let is_bare = (language, self.kind) == (Language::Cell, &Kind::Counter);
        let mut is_header = true;
        let rename = |line: &str| {
            is_header = line.trim() == "===" || is_header && line.trim() != "---";
            let mut uses = Vec::new();
            for stretch in stretches(line, language, is_header) {
                let tokens = tokens(line, stretch, language);
                let any =
                    |patterns: &[&str], at| patterns.iter().any(|it| self.fits(it, &tokens, at));
                let named = (0..tokens.len()).filter(|&at| tokens[at].0 == self.from);
                let used = named.filter(|&at| any(patterns(language, self.kind), at));
                let used = used.filter(|&at| !is_bare || !any(&NOT_COUNTERS, at));
                uses.extend(used.map(|at| tokens[at].1.clone()));
            }
            uses.sort_by_key(|bytes| bytes.start);
            uses.dedup();
            spliced(line, uses.into_iter().map(|bytes| (bytes, to.clone())))
        };
        text.split_inclusive(|c| c == '\n' && language != Language::Cell).map(rename).collect()
    }
}

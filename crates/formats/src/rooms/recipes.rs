//! The tables of `rooms.toml` that are recipes for regions.

use std::ops::RangeInclusive;

use romancer_base::{Diagnostic, Span};
use romancer_game::{
    Content, DoorId, EventId, FRONT_Y, Feature, GraphicId, MAX_HEIGHT, Position, RoomId,
};

use super::duties::list;
use crate::art::Art;
use crate::names::{OrReport, Word};
use crate::toml_tree::{Table, Value};

pub const KEYS: [&str; 20] = [
    "rooms",
    "seed",
    "loops",
    "locks",
    "things",
    "creatures",
    "objects",
    "inside",
    "furnishings",
    "sections",
    "colour",
    "features",
    "doors",
    "dark",
    "tune",
    "texture",
    "name",
    "text",
    "camera",
    "theme",
];
const CHAMBERS: RangeInclusive<i32> = 6..=64;
const MOST_LOCKS: usize = 5;
/// With fewer between two locks, the generator would too often box itself in.
const SMALLEST_ZONE: usize = 6;
const MOST_FEATURES: usize = 32;

/// A recipe whose names have not been looked up.
pub struct Wanted {
    pub room: RoomId,
    pub span: Span,
    pub chambers: usize,
    /// Absent for `any`.
    pub seed: Option<u16>,
    pub loops: u8,
    pub look: Look,
    pub inside: Vec<Word>,
    /// In order of role, each with what it is like, or a prize with its own name.
    pub contents: Vec<(Content, Word)>,
    /// The name of the object that each of those has become.
    pub objects: Vec<String>,
    /// For each lock, the events that only it and its key are to have.
    pub private: Vec<Vec<EventId>>,
    /// The door to each room inside it.
    pub inner_doors: Vec<DoorId>,
}

/// What the shells are made from, besides the keys that any room has.
#[derive(Clone, PartialEq, Eq)]
pub struct Look {
    pub sections: RangeInclusive<u8>,
    pub furniture: Vec<Furniture>,
    pub furnishings: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Furniture {
    pub graphic: GraphicId,
    pub depth: i32,
    pub height: i32,
}

impl Furniture {
    pub fn at(self, x: i32, span: Span) -> Feature {
        Feature {
            graphic: self.graphic,
            at: Position { x, y: self.depth, height: self.height },
            span,
        }
    }
}

pub fn is_recipe(value: Value<'_>) -> bool {
    value.entries().is_ok_and(|entries| entries.iter().any(|(key, _)| key.lower() == "rooms"))
}

pub fn read(
    table: &Table<'_>,
    (room, name): (RoomId, &Word),
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) -> Wanted {
    let chambers = table.number_or("rooms", CHAMBERS, *CHAMBERS.end(), report) as usize;
    let mut contents = locks(table, chambers, report);
    let locks = contents.len() / 2;
    let prizes = words(table, "objects", report);
    if let Some(extra) = prizes.get(chambers / (locks + 1) - 1) {
        let error = extra.error("the region has no room left for this, beyond its last lock");
        report.push(
            error.help("each of its `objects` has a room to itself, so give it more `rooms`"),
        );
    }
    contents.extend(prizes.into_iter().map(|word| (Content::Prize, word)));
    for (role, key, others) in
        [(Content::Thing, "things", contents.len() - locks), (Content::Creature, "creatures", 0)]
    {
        let mut space = (chambers - 1).saturating_sub(others);
        for (kind, count) in table.entries_of(key, report) {
            let Some(wanted) = count.number("a count", 0..=255).or_report(report) else { continue };
            if wanted as usize > space {
                let message = format!("the region has space for only {space} more of its `{key}`");
                let help = "a room has up to one creature, and one key, object or thing. The first has none";
                report.push(Diagnostic::error(message).at(count.span, "").help(help));
            }
            // A count that is wrong still places the object, so that no other error follows.
            let wanted = if wanted as usize > space { 1 } else { wanted };
            space = space.saturating_sub(wanted as usize);
            contents.extend(vec![(role, kind); wanted as usize]);
        }
    }
    Wanted {
        room,
        span: name.span,
        chambers,
        seed: seed(table.get("seed"), report),
        loops: (table.number_or("loops", 0..=100, 20, report) * 255 / 100) as u8,
        look: Look {
            sections: sections(table.get("sections"), report).unwrap_or(4..=8),
            furniture: furniture(table, art, report),
            furnishings: table.number_or("furnishings", 1..=16, 2, report) as usize,
        },
        inside: words(table, "inside", report),
        contents,
        objects: Vec::new(),
        private: Vec::new(),
        inner_doors: Vec::new(),
    }
}

fn words(table: &Table<'_>, key: &str, report: &mut Vec<Diagnostic>) -> Vec<Word> {
    let items = list(table, key, report).into_iter();
    let help = "the region chooses the places, so this is a list of names, such as `[\"crown\"]`";
    items.filter_map(|it| it.word().map_err(|no| no.help(help)).or_report(report)).collect()
}

fn seed(value: Option<Value<'_>>, report: &mut Vec<Diagnostic>) -> Option<u16> {
    let Some(value) = value else { return Some(0) };
    let number = match value.word() {
        Ok(word) if word.lower() == "any" => return None,
        Ok(word) => Err(word.error("`seed` is a number, or \"any\"")),
        Err(_) => value.number("`seed`", 0..=u16::MAX.into()),
    };
    Some(number.or_report(report).unwrap_or(0) as u16)
}

fn sections(value: Option<Value<'_>>, report: &mut Vec<Diagnostic>) -> Option<RangeInclusive<u8>> {
    let value = value?;
    let ends = if value.is_list() { value.list().or_report(report)? } else { vec![value; 2] };
    let [least, most] = ends[..] else {
        let message = "`sections` is a number, or the least and the most, such as `[4, 8]`";
        return Err(Diagnostic::error(message).at(value.span, "")).or_report(report);
    };
    let least = least.number("`sections`", 4..=16).or_report(report)?;
    let most = most.number("the most `sections`", least..=16).or_report(report)?;
    Some(least as u8..=most as u8)
}

fn furniture(table: &Table<'_>, art: &mut Art, report: &mut Vec<Diagnostic>) -> Vec<Furniture> {
    let items = list(table, "features", report);
    if let Some(extra) = items.get(MOST_FEATURES) {
        let message = format!("a region draws from up to {MOST_FEATURES} features");
        report.push(Diagnostic::error(message).at(extra.span, ""));
    }
    let pieces = items.into_iter().take(MOST_FEATURES).filter_map(|item| {
        let (word, depth, height) = match item.word() {
            Ok(word) => (word, 0, 0),
            Err(_) => {
                let entry = item.table(&["graphic", "depth", "height"], report)?;
                let depth = entry.number_or("depth", 0..=FRONT_Y, 0, report);
                let height = entry.number_or("height", 0..=MAX_HEIGHT, 0, report);
                (entry.need_word("graphic", report)?, depth, height)
            }
        };
        Some(Furniture { graphic: art.find(&word).or_report(report)?, depth, height })
    });
    pieces.collect()
}

/// All the locks, and then all their keys.
fn locks(table: &Table<'_>, chambers: usize, report: &mut Vec<Diagnostic>) -> Vec<(Content, Word)> {
    let (most, mut pairs) = (MOST_LOCKS.min(chambers / SMALLEST_ZONE - 1), Vec::new());
    for entry in table.tables("locks", &["door", "key", "count"], report) {
        let count = entry.number_or("count", 0..=255, 1, report) as usize;
        let pair = entry.need_word("door", report).zip(entry.need_word("key", report));
        if pairs.len() + count > most {
            let message =
                format!("this is too many locks: the limit for {chambers} rooms is {most}");
            let help = format!(
                "it needs {SMALLEST_ZONE} rooms before each, and after the last, and can have up to {MOST_LOCKS}"
            );
            report.push(Diagnostic::error(message).at(entry.span, "").help(help));
            break;
        }
        pairs.extend(pair.into_iter().flat_map(|pair| vec![pair; count]));
    }
    let (doors, keys): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let doors = doors.into_iter().map(|door| (Content::Lock, door));
    doors.chain(keys.into_iter().map(|key| (Content::Key, key))).collect()
}

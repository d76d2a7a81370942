//! `creatures.csv`: the kinds of creature that think.

use super::game::MindName;
use super::names::{OrReport, defined_twice};
use super::table::{self, Columns, Row};
use super::temperaments::{Temperament, Temperaments};
use crate::diagnostic::{Diagnostic, FileId, Span};

const COLUMNS: Columns<'_> = Columns {
    known: &[
        "kind",
        "mind",
        "temperament",
        "friendliness",
        "speed",
        "thrust",
        "morale",
        "fear",
        "sight",
        "distance",
        "without",
        "notes",
    ],
    needed: 1,
    takes_others: false,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Hostile,
    Neutral,
    Friendly,
}

const SIDES: [(&str, Side); 3] =
    [("hostile", Side::Hostile), ("neutral", Side::Neutral), ("friendly", Side::Friendly)];

/// A part of thinking that a kind can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faculty {
    Fear,
    Sight,
    Search,
    Doors,
    Tracking,
    Avoidance,
    Routes,
    Patrols,
}

const FACULTIES: [&str; 8] =
    ["fear", "sight", "search", "doors", "tracking", "avoidance", "routes", "patrols"];

#[derive(Clone, Debug)]
pub struct Creature {
    pub side: Side,
    /// In pixels a turn, and what that can gain in a turn.
    pub speed: u8,
    pub thrust: u8,
    pub morale: u8,
    pub fear: u8,
    pub sight: u8,
    pub distance: u8,
    pub temperament: Temperament,
    /// By [`Faculty`].
    pub faculties: [bool; FACULTIES.len()],
}

impl Creature {
    /// What a mind gets when it has no row, or a row of empty cells.
    pub fn usual(mind: &str, temperament: Temperament) -> Self {
        Self {
            side: match mind {
                "companion" => Side::Friendly,
                "grazer" => Side::Neutral,
                _ => Side::Hostile,
            },
            speed: 6,
            thrust: 3,
            morale: 50,
            fear: 0,
            sight: 160,
            distance: if mind == "companion" { 32 } else { 72 },
            temperament,
            faculties: [true; FACULTIES.len()],
        }
    }

    pub fn has(&self, faculty: Faculty) -> bool {
        self.faculties[faculty as usize]
    }
}

/// What a `movement` cell names: a kind of creature, or else just a mind.
#[derive(Clone, Debug)]
pub struct Movement {
    pub name: String,
    pub span: Span,
    pub mind: MindName,
    /// Whether that is not a stock one, which is known only once it has been compiled.
    pub is_own: bool,
    /// A mind with no row gets one too, once it has been compiled and is found to think.
    pub creature: Option<Creature>,
}

pub fn read(
    text: &str,
    file: FileId,
    temperaments: &mut Temperaments,
    report: &mut Vec<Diagnostic>,
) -> Vec<Movement> {
    let mut kinds: Vec<Movement> = Vec::new();
    for row in table::read(text, file, &COLUMNS, report).into_iter().flat_map(|table| table.rows) {
        let Some(word) = row.get("kind") else {
            report.push(Diagnostic::error("this row names no kind").at(row.span, ""));
            continue;
        };
        let name = word.name(report);
        if let Some(first) = kinds.iter().find(|kind| kind.name == name) {
            report.push(defined_twice("kind", &name, word.span, first.span));
        }
        let mind = row.get("mind").unwrap_or(word);
        let mind = MindName { name: mind.lower(), span: mind.span };
        let creature = Some(creature(&row, &mind.name, temperaments, report));
        kinds.push(Movement { name, span: word.span, mind, is_own: false, creature });
    }
    kinds
}

/// A kind that no row has is likely to be a slip for a mind that its author meant to tune.
pub fn check_use(kinds: &[Movement], used: &[Movement], report: &mut Vec<Diagnostic>) {
    let names = || used.iter().map(|movement| &*movement.name);
    for kind in kinds.iter().filter(|kind| !names().any(|name| name == kind.name)) {
        let warning = Diagnostic::warning(format!("nothing has `{}` as its movement", kind.name));
        report.push(warning.at(kind.span, "").suggest(&kind.name, names()));
    }
}

fn creature(
    row: &Row,
    mind: &str,
    temperaments: &mut Temperaments,
    report: &mut Vec<Diagnostic>,
) -> Creature {
    let named = row.get("temperament").and_then(|word| temperaments.find(word).or_report(report));
    let usual = Creature::usual(mind, named.unwrap_or(temperaments.plain()));
    let side = row.get("friendliness").map(|word| word.choose("friendliness", &SIDES));
    let mut number =
        |column, range, usual| row.number(column, range, report).map_or(usual, |n| n as u8);
    Creature {
        speed: number("speed", 1..=12, usual.speed),
        thrust: number("thrust", 1..=12, usual.thrust),
        morale: number("morale", 0..=140, usual.morale),
        fear: number("fear", 0..=255, usual.fear),
        sight: number("sight", 0..=255, usual.sight),
        distance: number("distance", 16..=120, usual.distance),
        side: side.and_then(|side| side.or_report(report)).unwrap_or(usual.side),
        faculties: row.words(("without", "part"), FACULTIES, report).map(|is_off| !is_off),
        ..usual
    }
}

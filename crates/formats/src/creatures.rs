//! `creatures.csv`: the kinds of creature that think.

use romancer_base::{Diagnostic, FileId};
use romancer_game::{Creature, FACULTIES, MindName, Movement, Side};

use crate::names::{OrReport, defined_twice};
use crate::table::{self, Columns, Row};
use crate::temperaments::Temperaments;

pub const COLUMNS: Columns<'_> = Columns {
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

const SIDES: [(&str, Side); 3] =
    [("hostile", Side::Hostile), ("neutral", Side::Neutral), ("friendly", Side::Friendly)];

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

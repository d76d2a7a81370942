//! `temperaments.csv`: the chance of each tactic, in each mood.

use std::collections::BTreeMap;

use romancer_base::{Diagnostic, FileId, Sources, Stock};
use romancer_game::{MOODS, TACTICS, Temper, Temperament};

use crate::names::{OrReport, Word};
use crate::table::{self, Columns, Row};

pub const COLUMNS: Columns<'_> = Columns {
    known: &[
        "temperament",
        "mood",
        "interval",
        "rush",
        "advance",
        "hold",
        "dodge",
        "retire",
        "bolt",
        "roam",
        "stop",
        "again",
        "notes",
    ],
    needed: 1,
    takes_others: false,
};
/// What a row with no mood stands for.
const FIGHTING: std::ops::Range<usize> = 1..4;
const PLAIN: &str = "plain";
const STOCK: &str = "lib/minds/temperaments.csv";

#[derive(Default)]
pub struct Temperaments {
    tempers: BTreeMap<String, [Option<Temper>; MOODS.len()]>,
    /// The game's new ones, until a kind names them.
    unused: Vec<Word>,
}

impl Temperaments {
    /// The stock ones, and then the game's own rows on top of those.
    pub fn new(
        own: Option<FileId>,
        stock: &Stock,
        sources: &mut Sources,
        report: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut all = Self::default();
        for file in [stock.open(STOCK, sources)].into_iter().chain(own) {
            let table = table::read(&sources.text(file), file, &COLUMNS, report);
            all.add(table.map(|table| table.rows).unwrap_or_default(), report);
        }
        all.unused.retain(|word| Some(word.span.file) == own);
        all
    }

    /// One that nothing has is likely to be a slip for one that its author meant to change.
    pub fn check_use(&self, report: &mut Vec<Diagnostic>) {
        report.extend(self.unused.iter().map(|word| {
            let name = word.lower();
            let others = self.tempers.keys().map(String::as_str).filter(|other| *other != name);
            let message = format!("no kind in creatures.csv has the temperament `{name}`");
            Diagnostic::warning(message).at(word.span, "").suggest(&name, others)
        }));
    }

    fn add(&mut self, rows: Vec<Row>, report: &mut Vec<Diagnostic>) {
        let (mut current, mut given) = (None, BTreeMap::new());
        for row in rows {
            current = row.get("temperament").map(|word| word.name(report)).or(current);
            let Some(name) = &current else {
                let error = Diagnostic::error("the first row must name a temperament");
                report.push(error.at(row.span, ""));
                continue;
            };
            self.unused.extend(
                row.get("temperament").filter(|_| !self.tempers.contains_key(name)).cloned(),
            );
            let mood = row.get("mood").map(|word| word.find("mood", MOODS).or_report(report));
            if let Some(first) = given.insert((name.clone(), mood), row.span) {
                let error = Diagnostic::error(format!("`{name}` has two rows for one mood"));
                report.push(error.at(row.span, "").at(first, "the first is here"));
            }
            let (temper, tempers) =
                (temper(&row, report), self.tempers.entry(name.clone()).or_default());
            for (index, slot) in tempers.iter_mut().enumerate() {
                let is_named = given.contains_key(&(name.clone(), Some(Some(index))));
                if mood.map_or(FIGHTING.contains(&index) && !is_named, |mood| mood == Some(index)) {
                    *slot = Some(temper);
                }
            }
        }
    }

    pub fn plain(&self) -> Temperament {
        self.tempers[PLAIN].map(Option::unwrap_or_default)
    }

    pub fn find(&mut self, word: &Word) -> Result<Temperament, Diagnostic> {
        word.find("temperament", self.tempers.keys().map(String::as_str))?;
        self.unused.retain(|unused| unused.lower() != word.lower());
        Ok(std::array::from_fn(|mood| {
            self.tempers[&word.lower()][mood].unwrap_or(self.plain()[mood])
        }))
    }
}

fn temper(row: &Row, report: &mut Vec<Diagnostic>) -> Temper {
    let faults = report.len();
    let percentages: [u8; TACTICS] = std::array::from_fn(|tactic| {
        row.percentage(COLUMNS.known[3 + tactic], report).unwrap_or(0) as u8
    });
    let total: u32 = percentages.into_iter().map(u32::from).sum();
    if total != 100 && report.len() == faults {
        let error = Diagnostic::error(format!("these chances add up to {total}, and not 100"));
        report.push(error.at(row.span, ""));
    }
    Temper { interval: row.number("interval", 4..=252, report).unwrap_or(24) as u8, percentages }
}

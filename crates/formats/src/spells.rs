//! `spells.csv`.

use romancer_base::{Diagnostic, FileId};
use romancer_game::{ORDERS, Spell, SpellKind, limits};

use crate::art::Art;
use crate::names::{OrReport, Word, defined_twice, list};
use crate::table::{self, Columns, Row};
use crate::tables::Tables;
use crate::texts;

pub const COLUMNS: Columns<'_> = Columns {
    known: &[
        "spell", "kind", "label", "graphic", "text", "event", "uses", "cost", "power", "ticks",
        "order", "flags", "notes",
    ],
    needed: 2,
    takes_others: false,
};

pub fn read(
    text: &str,
    file: FileId,
    tables: &mut Tables,
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) {
    for row in table::read(text, file, &COLUMNS, report).into_iter().flat_map(|table| table.rows) {
        let Some(word) = row.get("spell") else {
            report.push(Diagnostic::error("this row names no spell").at(row.span, ""));
            continue;
        };
        let spell = spell(word, &row, tables, art, report);
        match tables.spells.iter().find(|other| other.name == spell.name) {
            Some(first) => report.push(defined_twice("spell", &spell.name, word.span, first.span)),
            None => tables.spells.push(spell),
        }
    }
    report.extend(limits::SPELLS.check(tables.spells.iter().map(|spell| spell.span)));
}

fn spell(
    word: &Word,
    row: &Row,
    tables: &mut Tables,
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) -> Spell {
    let name = word.unreserved_name(report);
    let unnamed = Word { text: String::new(), span: row.span };
    let chosen = row.get("kind").unwrap_or(&unnamed).choose("kind of spell", &SpellKind::NAMED);
    let kind = chosen.or_report(report).unwrap_or(SpellKind::Missile);
    let (sprite, power, ticks) = defaults(kind);
    for (column, applies) in [
        ("power", power.is_some()),
        ("ticks", ticks.is_some()),
        ("order", kind == SpellKind::Command),
    ] {
        if let Some(cell) = row.get(column).filter(|_| !applies) {
            let message = format!("`{column}` does nothing in this kind of spell");
            report.push(Diagnostic::warning(message).at(cell.span, ""));
        }
    }
    let prices = ["event", "uses", "cost"].into_iter().filter_map(|column| row.get(column));
    for cell in prices.filter(|_| kind == SpellKind::Tether) {
        let error = cell.error("a `tether` has no `event`, `uses` or `cost`");
        report.push(error.help("it is cast to hook, again to reel in, and again to let go"));
    }
    if kind == SpellKind::Room && row.get("event").is_none() {
        report.push(word.error(format!("`{name}` is a `room` spell, so it needs an `event`")));
    }
    if kind == SpellKind::Command && row.get("order").is_none() {
        let error = word.error(format!("`{name}` is a `command`, so it needs an `order`"));
        report.push(error.help(format!("the choice is {}", list(ORDERS))));
    }
    let order = row.get("order").and_then(|word| word.find("order", ORDERS).or_report(report));
    let stock = Word { text: sprite.into(), span: word.span };
    let spelt_out = Word { text: capitalised(&name.replace('_', " ")), span: word.span };
    let [known, high, is_dead_end] = row.flags(["known", "high", "dead_end"], report);
    Spell {
        span: word.span,
        kind,
        label: texts::text(row.get("label").unwrap_or(&spelt_out)),
        graphic: art
            .find(row.get("graphic").unwrap_or(&stock))
            .or_report(report)
            .unwrap_or_default(),
        text: row.get("text").map(|word| tables.text(word)),
        event: row.get("event").map(|word| tables.emitted(word, report)),
        uses: row.number("uses", 1..=255, report).map(|uses| uses as u8),
        cost: row.number("cost", 0..=254, report).unwrap_or(0) as u8,
        power: power.map_or(0, |usual| row.number("power", 0..=255, report).unwrap_or(usual)) as u8,
        ticks: ticks
            .map_or(0, |(usual, most)| row.number("ticks", 1..=most, report).unwrap_or(usual))
            as u16,
        order: order.unwrap_or(0),
        known,
        high,
        is_dead_end,
        can_be_known: known,
        name,
    }
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A kind's stock sprite, its usual `power`, and its usual and greatest `ticks`.
fn defaults(kind: SpellKind) -> (&'static str, Option<i32>, Option<(i32, i32)>) {
    const A_WHILE: Option<(i32, i32)> = Some((250, 30_000));
    match kind {
        SpellKind::Unseen => ("rune_eye", None, A_WHILE),
        SpellKind::Freeze => ("rune_frost", None, A_WHILE),
        SpellKind::Light => ("rune_sun", None, A_WHILE),
        SpellKind::Missile => ("bolt", Some(10), Some((50, 255))),
        SpellKind::Room => ("rune_storm", None, None),
        SpellKind::Heal => ("rune_heart", Some(50), None),
        SpellKind::Servant => ("servant", None, None),
        SpellKind::Command => ("rune_horn", None, None),
        SpellKind::Tether => ("rune_chain", None, None),
    }
}

//! The addresses that are already certain while the source is being read, for `if $ > 100`.

use super::Parser;
use crate::layout::address_after;
use crate::unit::{Item, Meaning};

#[derive(Clone)]
pub struct Progress {
    /// In all sections.
    pub items: usize,
    /// How many items outside any section have been looked at, and the address after them.
    seen: usize,
    address: Option<i64>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { items: 0, seen: 0, address: Some(0) }
    }
}

impl Parser<'_, '_> {
    /// An item whose size needs a later symbol makes all uncertain, up to the next `org`.
    pub(super) fn find_addresses(&mut self) {
        let (unit, progress) = (&mut self.unit, &mut self.progress);
        let mut items = std::mem::take(&mut unit.sections[0].items);
        for item in &mut items[progress.seen..] {
            let here = progress.address;
            let known_from = match item {
                Item::Label(symbol) => {
                    unit.symbols[*symbol].meaning = Meaning::Label { section: 0, address: here };
                    here
                }
                Item::Org(operand) => unit.evaluate(operand.expression).ok(),
                Item::Space { count, .. } => unit.evaluate(count.expression).ok().and(here),
                Item::Choice { form, operand, long } => {
                    let known = unit.evaluate(operand.expression).ok().zip(here);
                    *long = known.is_some_and(|(value, here)| !form.short_reaches(value, here));
                    known.and(here)
                }
                _ => here,
            };
            progress.address = known_from.map(|here| address_after(unit, item, here));
        }
        progress.seen = items.len();
        unit.sections[0].items = items;
    }
}

//! Drops what nothing reaches, and gives the rest addresses.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use romancer_base::Diagnostic;

use crate::gaps;
use crate::program::Failure;
use crate::unit::{Item, Meaning, Section, Unit};

const MAX_PASSES: usize = 100;
const MAX_REORDERINGS: usize = 6;
const PAGE: i64 = 256;

pub fn remove_unreached(unit: &mut Unit) {
    let mut seen = vec![false; unit.symbols.len()];
    let mut symbols = Vec::new();
    let reach = |section: &mut Section, symbols: &mut Vec<usize>| {
        section.reached = true;
        symbols.append(&mut section.uses);
    };
    for (index, section) in unit.sections.iter_mut().enumerate() {
        if index == 0 || section.keep {
            reach(section, &mut symbols);
        }
    }
    while let Some(symbol) = symbols.pop() {
        if std::mem::replace(&mut seen[symbol], true) {
            continue;
        }
        match unit.symbols[symbol].meaning {
            Meaning::Label { section, .. } => reach(&mut unit.sections[section], &mut symbols),
            Meaning::Formula(formula) => unit.symbols_in(formula, |used| symbols.push(used)),
            Meaning::Undefined | Meaning::Constant(_) => {}
        }
    }
    for section in unit.sections.iter_mut().filter(|section| !section.reached) {
        section.items.clear();
    }
}

/// Those of a section's items that settling has to do with, which are few.
struct Outline {
    /// Each one's index, after the bytes of the others that come just before it.
    items: Vec<(i64, usize)>,
    /// The bytes after the last.
    rest: i64,
}

impl Outline {
    fn of(section: &Section) -> Self {
        let (mut items, mut gap) = (Vec::new(), 0);
        for (index, item) in section.items.iter().enumerate() {
            match item {
                Item::Assert { .. } | Item::Line { .. } => {}
                Item::Bytes(range) => gap += range.len() as i64,
                Item::Value(slot, _) => gap += slot.size(),
                _ => items.push((std::mem::take(&mut gap), index)),
            }
        }
        Self { items, rest: gap }
    }
}

/// Places sections and lengthens instructions until no address moves. Instructions never shrink
/// again, which is what makes it end.
pub fn settle(unit: &mut Unit) -> Result<(), Failure> {
    let outlines = Vec::from_iter(unit.sections.iter().map(Outline::of));
    for _ in 0..MAX_PASSES {
        for (index, outline) in outlines.iter().enumerate().skip(1) {
            let items = &unit.sections[index].items;
            let step =
                |at, &(gap, item): &(i64, usize)| address_after(unit, &items[item], at + gap);
            unit.sections[index].size = outline.items.iter().fold(0, step) + outline.rest;
        }
        let unplaced = place(unit);
        if !unplaced.is_empty() {
            return Err(overflow(unit, &unplaced));
        }
        let moved = each_item(unit, &outlines, set_label);
        if !(each_item(unit, &outlines, lengthen) || moved) {
            return Ok(());
        }
    }
    let error = Diagnostic::error("the addresses never settle")
        .at(unit.sections[0].span, "")
        .help("a `ds` or `org` depends on a label that it moves");
    Err(vec![error].into())
}

/// Bad counts and addresses are taken as harmless here, and reported when bytes are written.
pub fn address_after(unit: &Unit, item: &Item, address: i64) -> i64 {
    let bounded = |expression| unit.evaluate(expression).ok().filter(|n| (0..=0x10000).contains(n));
    match item {
        Item::Label(_) | Item::Assert { .. } | Item::Line { .. } => address,
        Item::Bytes(range) => address + range.len() as i64,
        Item::Value(slot, _) => address + slot.size(),
        Item::Choice { form, long, .. } => address + form.size(*long),
        Item::Space { count, .. } => address + bounded(count.expression).unwrap_or(0),
        Item::Align(align) => round_up(address, *align),
        Item::Org(operand) => bounded(operand.expression).unwrap_or(address),
    }
}

fn round_up(address: i64, align: i64) -> i64 {
    (address + align - 1).div_euclid(align) * align
}

/// Visits each item with its address, and says whether any visit changed something.
fn each_item(
    unit: &mut Unit,
    outlines: &[Outline],
    visit: impl Fn(&mut Unit, &mut Item, i64) -> bool,
) -> bool {
    let mut changed = false;
    for (index, outline) in outlines.iter().enumerate() {
        let mut address = unit.sections[index].place.map_or(0, |place| place.1);
        let mut items = std::mem::take(&mut unit.sections[index].items);
        for &(gap, item) in &outline.items {
            let next = address_after(unit, &items[item], address + gap);
            changed |= visit(unit, &mut items[item], address + gap);
            address = next;
        }
        unit.sections[index].items = items;
    }
    changed
}

fn set_label(unit: &mut Unit, item: &mut Item, here: i64) -> bool {
    if let Item::Label(symbol) = item
        && let Meaning::Label { address, .. } = &mut unit.symbols[*symbol].meaning
    {
        return address.replace(here) != Some(here);
    }
    false
}

fn lengthen(unit: &mut Unit, item: &mut Item, here: i64) -> bool {
    let Item::Choice { form, operand, long: long @ false } = item else {
        return false;
    };
    let value = unit.evaluate(operand.expression);
    *long = value.is_ok_and(|value| !form.short_reaches(value, here));
    *long
}

/// Takes the hardest to place first, and returns the sections that fit nowhere. While there is room
/// in all, those turn out to be the hardest, and it starts again with them.
fn place(unit: &mut Unit) -> Vec<usize> {
    let mut order: Vec<_> =
        (1..unit.sections.len()).filter(|&i| unit.sections[i].reached).collect();
    order.sort_by_key(|&index| {
        let section = &unit.sections[index];
        let (choices, align) = (section.regions.len(), Reverse(section.align));
        (section.at.is_none(), choices > 1, align, choices, Reverse(section.size))
    });
    let (unplaced, is_hopeful) = place_in_order(unit, &order);
    let (mut hardest, mut again) = (unplaced.clone(), order.clone());
    for _ in (0..MAX_REORDERINGS).filter(|_| is_hopeful && !unplaced.is_empty()) {
        again.sort_by_key(|index| {
            let section = &unit.sections[*index];
            let has_choice = section.regions.len() > 1;
            (section.at.is_none(), has_choice, Reverse(section.align), !hardest.contains(index))
        });
        hardest = place_in_order(unit, &again).0;
        if hardest.is_empty() {
            return hardest;
        }
    }
    if unit.may_pack_tightly && is_hopeful && !unplaced.is_empty() && place_tightly(unit, &order) {
        return Vec::new();
    }
    if unplaced.is_empty() || !is_hopeful { unplaced } else { place_in_order(unit, &order).0 }
}

/// Gives what fits nowhere, and whether the regions have that many bytes left.
fn place_in_order(unit: &mut Unit, order: &[usize]) -> (Vec<usize>, bool) {
    let (mut free, mut unplaced) = (empty_regions(unit), order.to_vec());
    unplaced.retain(|&index| !place_one(unit, &mut free, index));
    let lacking: i64 = unplaced.iter().map(|&index| unit.sections[index].size).sum();
    let left: i64 = free.iter().flatten().map(|gap| gap.end - gap.start).sum();
    (unplaced, lacking <= left)
}

/// Fills the small gaps exactly, wherever their sections would rather be. Says whether all fit.
fn place_tightly(unit: &mut Unit, order: &[usize]) -> bool {
    let mut free = empty_regions(unit);
    let (mut loose, fussy): (Vec<_>, Vec<_>) =
        order.iter().copied().partition(|&index| gaps::is_loose(&unit.sections[index]));
    if !fussy.into_iter().all(|index| place_one(unit, &mut free, index)) {
        return false;
    }
    gaps::fill(unit, &mut free, &mut loose);
    loose.into_iter().all(|index| place_one(unit, &mut free, index))
}

fn empty_regions(unit: &Unit) -> Vec<Vec<Range<i64>>> {
    unit.regions.iter().map(|region| vec![region.addresses.clone()]).collect()
}

/// Puts it in the first of its regions that has room, and says whether any did.
fn place_one(unit: &mut Unit, free: &mut [Vec<Range<i64>>], index: usize) -> bool {
    let (regions, section) = (&unit.regions, &mut unit.sections[index]);
    let place = section.usable(regions).find_map(|region| {
        let from_top = !regions[region].reserve && section.is_reserve();
        Some((region, take(&mut free[region], section, from_top)?))
    });
    section.place = place;
    section.place.is_some()
}

/// Variables go at the top of a loaded region, so that what is loaded stays in one piece.
fn take(gaps: &mut Vec<Range<i64>>, section: &Section, from_top: bool) -> Option<i64> {
    let fit = |(index, gap): (usize, &Range<i64>)| {
        let nearest = |edge: i64| match from_top {
            true => (edge - section.size).div_euclid(section.align) * section.align,
            false => round_up(edge, section.align),
        };
        let straddles =
            |start: i64| section.in_page && start.rem_euclid(PAGE) + section.size > PAGE;
        let start =
            section.at.unwrap_or(match nearest(if from_top { gap.end } else { gap.start }) {
                start if straddles(start) => nearest(round_up(start, PAGE)),
                start => start,
            });
        let fits = gap.start <= start && start + section.size <= gap.end && !straddles(start);
        fits.then_some((index, start))
    };
    let mut fits = gaps.iter().enumerate().filter_map(fit);
    let (index, start) = if from_top { fits.next_back() } else { fits.next() }?;
    let rest = [gaps[index].start..start, start + section.size..gaps[index].end];
    gaps.splice(index..=index, rest.into_iter().filter(|gap| !gap.is_empty()));
    Some(start)
}

fn overflow(unit: &Unit, unplaced: &[usize]) -> Failure {
    let mut failure = Failure { placed: Box::new(unit.plan()), ..Failure::default() };
    for section in unplaced.iter().map(|&index| &unit.sections[index]) {
        let preferred = section.usable(&unit.regions).next().unwrap_or(0);
        let placed = unit.placed(section, (preferred, 0));
        let message =
            format!("there is no room for `{}`, which takes {} bytes", placed.name, placed.size);
        failure.diagnostics.push(Diagnostic::error(message).at(section.span, ""));
        failure.unplaced.push(placed);
    }
    failure
}

/// After an overflow: the fewest bytes that one region would have to gain, for all to fit. Adding up
/// what was left over would miss the gaps that nothing fits, and the jumps that have yet to grow.
pub fn excess(unit: &mut Unit) -> Option<usize> {
    const PLENTY: i64 = 1 << 24;
    let unplaced = unit.sections.iter().skip(1).filter(|it| it.reached && it.place.is_none());
    let wanted = unplaced.map(|section| BTreeSet::from_iter(section.usable(&unit.regions)));
    let shared = wanted.reduce(|all, other| &all & &other)?;
    let region = shared.into_iter().max_by_key(|&at| unit.regions[at].addresses.clone().count())?;
    // Downwards, as a processor's vectors may be fixed at its top.
    let start = unit.regions[region].addresses.start;
    unit.regions[region].addresses.start = start - PLENTY;
    settle(unit).ok()?;
    let (mut too_few, mut enough) = (0, PLENTY);
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        unit.regions[region].addresses.start = start - middle;
        *if place(unit).is_empty() { &mut enough } else { &mut too_few } = middle;
    }
    Some(enough as usize)
}

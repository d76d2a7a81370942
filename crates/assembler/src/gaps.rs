//! Fills small gaps to the last byte, for a program that does not fit otherwise.

use std::cmp::Reverse;
use std::ops::Range;

use crate::unit::{Section, Unit};

/// A larger gap takes so many sections that it comes out nearly full anyway.
const LARGEST: i64 = 1024;

/// Whether it can start anywhere, and has a choice of regions.
pub fn is_loose(section: &Section) -> bool {
    section.at.is_none() && section.align == 1 && !section.in_page && section.regions.len() > 1
}

/// Places some of the `loose` sections, and takes them off that list. The smallest gap chooses first.
pub fn fill(unit: &mut Unit, free: &mut [Vec<Range<i64>>], loose: &mut Vec<usize>) {
    let usable = |index: usize| Vec::from_iter(unit.sections[index].usable(&unit.regions));
    let mut choices = Vec::from_iter(loose.iter().map(|&index| (index, usable(index))));
    choices.sort_by_key(|&(index, _)| Reverse(unit.sections[index].size));
    let gaps =
        free.iter_mut().enumerate().flat_map(|(at, it)| it.iter_mut().map(move |it| (at, it)));
    let mut gaps = Vec::from_iter(gaps.filter(|(_, gap)| gap.end - gap.start <= LARGEST));
    gaps.sort_by_key(|(_, gap)| gap.end - gap.start);
    for (region, gap) in gaps {
        let suited = choices.iter().filter(|(_, regions)| regions.contains(&region));
        let sizes = suited.map(|&(index, _)| (index, unit.sections[index].size as usize));
        let chosen = fullest(sizes, (gap.end - gap.start) as usize);
        for &index in &chosen {
            unit.sections[index].place = Some((region, gap.start));
            gap.start += unit.sections[index].size;
        }
        choices.retain(|(index, _)| !chosen.contains(index));
        loose.retain(|index| !chosen.contains(index));
    }
}

/// The sections whose sizes come nearest to `space`. It takes them from as early in the list as it can.
fn fullest(sizes: impl Iterator<Item = (usize, usize)>, space: usize) -> Vec<usize> {
    // For each total that can be made, the last section in it.
    let mut lasts = vec![None; space + 1];
    for (index, size) in sizes.filter(|it| it.1 > 0) {
        for total in (size..=space).rev() {
            if lasts[total].is_none() && (total == size || lasts[total - size].is_some()) {
                lasts[total] = Some((index, size));
            }
        }
        if lasts[space].is_some() {
            break;
        }
    }
    let (mut total, mut chosen) =
        (lasts.iter().rposition(Option::is_some).unwrap_or(0), Vec::new());
    while let Some((index, size)) = lasts[total] {
        chosen.push(index);
        total -= size;
    }
    chosen
}

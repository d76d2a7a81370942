//! Holds each part of the engine's compiled code to the budget that docs/performance.md gives it.

use std::collections::BTreeMap;

use romancer_ogham::SHARED;
use romancer_rom::Rom;

use crate::fixture::{Built, build};
use crate::support::root;

struct Budget<'a> {
    part: &'a str,
    /// What the names of its files start with.
    files: Vec<&'a str>,
    /// For each of `Target::ALL`.
    bytes: Vec<usize>,
}

fn budgets(page: &str) -> Vec<Budget<'_>> {
    let table = page.split_once("### Budgets\n").unwrap().1.lines();
    let rows =
        table.skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    let budget = |row| {
        let cells = Vec::from_iter(str::split(row, '|').map(str::trim));
        let bytes = cells[3..5].iter().map(|cell| cell.replace(',', "").parse().unwrap());
        let files = cells[2].split('`').skip(1).step_by(2).collect();
        Budget { part: cells[1], files, bytes: bytes.collect() }
    };
    rows.skip(2).map(budget).collect()
}

/// The bytes compiled from each file of `lib/`, and those of the shared routines.
fn bytes_by_file<'a>(built: &'a Built, rom: &Rom) -> BTreeMap<&'a str, usize> {
    let (program, mut sums) = (&rom.program, BTreeMap::new());
    for (index, routine) in program.routines().into_iter().enumerate() {
        let file = program.lines[index].origin.map(|span| built.sources.name(span.file));
        let file = file.and_then(|name| name.strip_prefix("(stock) lib/"));
        if let Some(file) = if routine.starts_with(SHARED) { Some(SHARED) } else { file } {
            *sums.entry(file).or_default() += program.line_bytes(index).2.len();
        }
    }
    sums
}

#[test]
#[ignore = "slow"]
fn each_part_of_the_engine_is_within_its_budget() {
    let page = std::fs::read_to_string(root().join("docs/performance.md")).unwrap();
    let budgets = budgets(&page);
    let mut most = vec![[0; 2]; budgets.len()];
    for game in ["tests/released/tor", "roms/wonders", "roms/ferry"] {
        let built = build(&romancer_formats::Files::read(&root().join(game)).unwrap());
        for (target, rom) in built.roms.iter().enumerate() {
            let mut sums = vec![0; budgets.len()];
            for (file, bytes) in bytes_by_file(&built, rom) {
                let has_file =
                    |it: &Budget<'_>| it.files.iter().any(|start| file.starts_with(start));
                sums[budgets.iter().position(has_file).unwrap_or(budgets.len() - 1)] += bytes;
            }
            most.iter_mut().zip(sums).for_each(|(most, sum)| most[target] = most[target].max(sum));
        }
    }
    // A part with no bytes has lost its files.
    let is_wrong = |(budget, most): &(&Budget<'_>, [usize; 2])| {
        most.iter().zip(&budget.bytes).any(|(taken, allowed)| !(1..=*allowed).contains(taken))
    };
    let wrong = budgets.iter().zip(most).filter(is_wrong);
    let wrong = wrong.map(|(it, most)| format!("{}: {most:?} of {:?}\n", it.part, it.bytes));
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

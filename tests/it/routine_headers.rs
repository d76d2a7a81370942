//! Watches every call while a game is played, and fails if a routine changes a register that its
//! header does not list under `Out` or `Clobbers`.

use std::collections::{BTreeMap, BTreeSet};

use romancer::emulator::Stop;
use romancer::target::Target;
use romancer::verify::power_on;

use crate::fixture::{self, build};
use crate::support::{cases, frames_of};

/// The registers that each routine with a header may change.
fn headers(target: Target) -> BTreeMap<String, BTreeSet<String>> {
    let mut headers = BTreeMap::new();
    for path in cases(&format!("asm/{}", target.name()), "") {
        let text = std::fs::read_to_string(path).unwrap();
        let lines: Vec<_> = text.lines().collect();
        for comment in lines.chunk_by(|a, b| a.starts_with(';') == b.starts_with(';')) {
            let Some((name, _)) =
                comment[0].strip_prefix("; ").and_then(|line| line.split_once(": "))
            else {
                continue;
            };
            let (mut listed, mut counts) = (BTreeSet::new(), false);
            for line in comment {
                counts = line.starts_with("; Out:")
                    || line.starts_with("; Clobbers:")
                    || (counts && line.starts_with(";   "));
                let words =
                    line.split(|c: char| !c.is_alphabetic() && c != '\'').filter(|_| counts);
                for word in words
                    .filter(|word| word.len() <= 3 && *word == word.to_uppercase())
                    .map(str::to_lowercase)
                {
                    let prime = if word.ends_with('\'') { "'" } else { "" };
                    match word.trim_end_matches('\'') {
                        pair @ ("af" | "bc" | "de" | "hl") => {
                            listed.extend(pair.chars().map(|half| format!("{half}{prime}")))
                        }
                        _ => _ = listed.insert(word),
                    }
                }
            }
            if name.chars().all(|c| c.is_ascii_lowercase() || c == '_') {
                headers.insert(name.to_owned(), listed);
            }
        }
    }
    headers
}

#[test]
fn no_routine_changes_a_register_that_its_header_does_not_list() {
    let mut files = fixture::mouse();
    files.0.get_mut("rooms.toml").unwrap().extend(b"doors = [{ wall = 'back', to = 'pantry' }]");
    let built = build(&files);
    for rom in &built.roms {
        let headers = headers(rom.target);
        let entries: BTreeMap<_, _> =
            headers.keys().filter_map(|name| Some((rom.program.address(name)?, name))).collect();
        let (mut machine, mut active) = (power_on(rom), Vec::new());
        let (mut lies, mut watched) = (BTreeSet::new(), BTreeSet::new());
        for buttons in frames_of(&built.record(rom.target)).into_iter().take(900) {
            machine.set_buttons(buttons);
            while machine.step() != Some(Stop::FrameEnd) {
                let pc = machine.program_counter();
                while let Some((name, _, before)) = active.pop_if(|(_, back, _)| *back == pc) {
                    let (before, after): (Vec<(&str, u16)>, _) = (before, machine.registers());
                    let changed = before
                        .iter()
                        .zip(&after)
                        .skip(1)
                        .filter(|(before, after)| before != after)
                        .map(|(before, _)| before.0);
                    lies.extend(
                        changed
                            .filter(|register| !headers[name].contains(*register))
                            .map(|register| (name, register)),
                    );
                    watched.insert(name);
                }
                if let Some(&name) = entries.get(&pc) {
                    let registers = machine.registers();
                    // The 6502 points below its return address, which is one short.
                    let skew = u16::from(rom.target == Target::Nes);
                    let top = registers[0].1 + skew;
                    active.push((
                        name,
                        u16::from_le_bytes([machine.peek(top), machine.peek(top + 1)]) + skew,
                        registers,
                    ));
                }
            }
        }
        assert_eq!(lies, BTreeSet::new(), "{}", rom.target);
        let unwatched: Vec<_> = entries.values().filter(|name| !watched.contains(*name)).collect();
        assert!(unwatched.is_empty(), "never called: {unwatched:?}");
    }
}

//! Watches every call while a game is played, and fails if a routine changes a register that its
//! header does not list under `Out` or `Clobbers`.

use std::collections::{BTreeMap, BTreeSet};

use romancer_emulator::Stop;
use romancer_hardware::{Buttons, Target};
use romancer_play::power_on;
use romancer_rom::spectrum::{self, Squeeze};
use romancer_rom::{Beacon, Rom};

use crate::fixture::{self, Built, build, edit};
use crate::kit::hall::Hall;
use crate::support::{cases, frames_of};

/// The registers that each routine with a header may change.
fn headers(rom: &Rom) -> BTreeMap<String, BTreeSet<String>> {
    let mut headers = BTreeMap::new();
    let is_packed =
        rom.target == Target::Spectrum && spectrum::squeeze(rom) >= Some(Squeeze::PackedSprites);
    let unlinked = if is_packed { "blit.asm" } else { "columns.asm" };
    let paths = cases(&format!("asm/{}", rom.target.name()), "");
    for path in paths.into_iter().filter(|path| !path.ends_with(unlinked)) {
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
#[ignore = "slow"]
fn no_routine_changes_a_register_that_its_header_does_not_list() {
    let mut mouse = fixture::mouse();
    mouse.0.get_mut("rooms.toml").unwrap().extend(b"doors = [{ wall = 'back', to = 'pantry' }]");
    // The walkthrough begins with a save and a load, and the other recording chooses the controls.
    let mut spells = fixture::spells();
    edit(&mut spells, "game.toml", |settings| {
        format!("spectrum = 128\nchoose_controls = true\n{settings}")
    });
    edit(&mut spells, "play", |steps| format!("save\nload\n{steps}"));
    let keys = ["right", "left", "down", "up", "fire", "select", "start"]
        .map(|key| format!("30 -\n2 {key}\n"));
    let (mouse, spells, wonders) = (build(&mouse), build(&spells), build(&fixture::wonders()));
    // It skips pictures.
    let busy = build(&Hall { has_magic: true, crossings: 1, ..Hall::new(1, 8) }.files());
    // Its sprites and what is between them are more than the buffer holds.
    let crowded = build(&fixture::files(&format!(
        "== gfx/slab.hex\nsprite slab 8x8\n{}\n== objects.csv\nobject,state,graphic\nslab,still,slab
== rooms.toml\n[hall]\nsections = 16\nobjects = [{}]\n== play\nhold right 40",
        "FF ".repeat(8),
        String::from_iter((0..24).map(|it| {
            format!("{{ like = 'slab', at = [{}, {}, {}] }},", it / 2 * 20, it % 2 * 47, 79 - it % 2 * 79)
        })),
    )));
    let lean = crate::lean::squeezed(&fixture::mouse(), (Squeeze::PackedSprites, 3000));
    // Its camera flips behind a veil, and the ROM furnishes its region.
    let mut furnished = crate::flips::crowded("doors = [{ wall = 'front', at = 250, to = 'den' }]");
    edit(&mut furnished, "rooms.toml", |rooms| {
        format!("{rooms}[den]\nrooms = 6\ntheme = 'cave'\nfeatures = ['barrel', 'small_crystals']")
    });
    edit(&mut furnished, "play", |_| "enter den_1\nwait 5".into());
    let furnished = build(&furnished);
    let turning = build(&crate::halls::turning());
    let mut realm = crate::realm::Realm {
        rooms: 100,
        locks: 2,
        creatures: 5,
        ..crate::realm::Realm::avalon(0)
    }
    .files();
    edit(&mut realm, "play", |_| "enter r1".into());
    let realm = crate::lean::squeezed(&realm, (Squeeze::MoreTokens, 250));
    let musical = build(&crate::music::busy_game(0, 48));
    for target in Target::ALL {
        let mut watcher = Watcher::default();
        watcher.play(&mouse, target, &frames_of(&mouse.record(target))[..900]);
        watcher.play(&spells, target, &frames_of(&(spells.record(target) + "700 -")));
        watcher.play(&spells, target, &frames_of(&format!("120 -\n2 up\n{}60 -", keys.concat())));
        watcher.play(&wonders, target, &frames_of(&wonders.record(target)));
        watcher.play(&busy, target, &frames_of(&busy.record(target)));
        watcher.play(&crowded, target, &frames_of(&crowded.record(target)));
        watcher.play(&lean, target, &frames_of(&lean.record(target))[..600]);
        watcher.play(&furnished, target, &frames_of(&furnished.record(target)));
        watcher.play(&turning, target, &frames_of(&turning.record(target)));
        watcher.play(&realm, target, &frames_of(&realm.record(target)));
        watcher.play(&musical, target, &frames_of(&musical.record(target)));
        assert_eq!(watcher.lies, BTreeSet::new(), "{target}");
        let unwatched: Vec<_> = watcher.linked.difference(&watcher.watched).collect();
        assert!(unwatched.is_empty(), "never called: {unwatched:?}");
    }
}

#[derive(Default)]
struct Watcher {
    headers: BTreeMap<String, BTreeSet<String>>,
    linked: BTreeSet<String>,
    watched: BTreeSet<String>,
    lies: BTreeSet<(String, &'static str)>,
}

impl Watcher {
    fn play(&mut self, built: &Built, target: Target, frames: &[Buttons]) {
        let rom = &built.roms[target as usize];
        self.headers = headers(rom);
        let entries: BTreeMap<_, _> =
            self.headers.keys().filter_map(|name| Some((rom.program.place(name)?, name))).collect();
        self.linked.extend(entries.values().map(|name| name.to_string()));
        let (mut machine, mut active) = (power_on(rom), Vec::new());
        machine.watch(built.address(target, "beacon"));
        for &buttons in frames {
            machine.set_buttons(buttons);
            loop {
                match machine.step() {
                    Some(Stop::FrameEnd) => break,
                    Some(Stop::Watched(value)) if value == Beacon::Listen as u8 => {
                        machine.play_tape()
                    }
                    _ => {}
                }
                let pc = machine.program_counter();
                while let Some((name, _, before)) = active.pop_if(|(_, back, _)| *back == pc) {
                    let (name, before): (&String, Vec<(&str, u16)>) = (name, before);
                    let pairs = before.into_iter().zip(machine.registers()).skip(1);
                    let changed =
                        pairs.filter(|(before, after)| before != after).map(|(before, _)| before.0);
                    let unlisted =
                        changed.filter(|register| !self.headers[name].contains(*register));
                    self.lies.extend(unlisted.map(|register| (name.clone(), register)));
                    self.watched.insert(name.clone());
                }
                if let Some(&name) = entries.get(&(machine.bank_at(pc), pc)) {
                    let registers = machine.registers();
                    // The 6502 points below its return address, which is one short.
                    let skew = u16::from(target == Target::Nes);
                    let top = registers[0].1 + skew;
                    active.push((
                        name,
                        u16::from_le_bytes([machine.peek(top), machine.peek(top + 1)]) + skew,
                        registers,
                    ));
                }
            }
        }
    }
}

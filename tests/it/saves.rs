//! Saved games: power cuts, tapes, damage, and saves from other builds.

use std::process::Command;

use romancer_emulator::{Machine, Stop};
use romancer_formats::Files;
use romancer_game::ObjectId;
use romancer_hardware::{Buttons, Target};
use romancer_play::{Rig, power_on};
use romancer_rom::Beacon;

use crate::fixture::{self, Built, build, edit};
use crate::outside_emulators::{Replay, Setup};
use crate::support::{frames_of, has_tool, root};

const GAME: &str = "== game.toml
format = 1
title = 'Keepsake'
save = true
player = { sprite = 'wizard', room = 'hall', at = [32, 24], recovery = 0 }
== spells.csv
spell,kind,uses,cost,flags
glow,light,9,10,known
== objects.csv
object,state,graphic,trigger,next,flags,score
dial,one,box,use,two,,
,two,box,use,three,,5
,three,box,use,four,,
,four,box,,,,
key,iron,ball,,,take,
== rooms.toml
[hall]
objects = [{ name = 'dial', at = [40, 10] }, { name = 'key', at = [40, 30] }]
doors = [{ wall = 'back', at = 60, to = 'cave' }]
[cave]
";
const PROGRESS: &str = "use dial\ntake key\ncast glow\nenter cave\nsave";
const RESTORED: &str = "load\nexpect room cave\nexpect state dial two\nexpect carrying key
expect uses glow 8\nexpect energy 90\nexpect score 5";
const REFUSED: &str = "no undamaged save of this game, for this machine, is there to load";

fn with_storage<'a>(built: &'a Built, target: Target, storage: &[u8]) -> Rig<'a> {
    let mut machine = power_on(&built.roms[target as usize]);
    machine.insert(storage);
    built.rig_on(target, machine)
}

fn saved(built: &Built, target: Target, steps: &str) -> Vec<u8> {
    let mut rig = with_storage(built, target, &[]);
    built.play(&mut rig, steps).unwrap();
    rig.sessions[0].machine.storage()
}

fn loads(built: &Built, target: Target, storage: &[u8], steps: &str) -> Result<(), String> {
    built.play(&mut with_storage(built, target, storage), steps)
}

/// With saves so long that their second slot could hold all that an NES can put there.
fn long_saves(may_lend: bool) -> Built {
    let mut files = fixture::files(GAME);
    let counters = String::from_iter((0..60).map(|it| format!("c{it} = {{ max = 9 }}\n")));
    edit(&mut files, "game.toml", |text| format!("{text}[counters]\n{counters}"));
    let sums = Vec::from_iter((0..60).map(|it| format!("c{it} += 1"))).join("; ");
    edit(&mut files, "objects.csv", |text| {
        text.replace("score\n", "score,do\n").replace("use,two,,", &format!("use,two,,,{sums}"))
    });
    let engine = fixture::altered(|path, text| {
        (may_lend && path == "asm/nes/memory.asm").then(|| text.replace("MAY_LEND", "1"))
    });
    let (built, messages) = fixture::try_build(&files, &engine);
    let built = built.unwrap_or_else(|| panic!("{messages}"));
    let lent = ["LENDS_PIECES", "LENDS_POSES"].map(|name| built.address(Target::Nes, name));
    assert_eq!(lent, [u16::from(may_lend); 2]);
    built
}

#[test]
#[ignore = "slow"]
fn an_nes_that_lends_its_second_slot_shares_saves_with_one_that_does_not() {
    let builds = [false, true].map(long_saves);
    for (writer, reader) in [(0, 1), (1, 0), (1, 1)] {
        // The newer of two saves is in the second slot, and the newest of three in the first.
        for (saves, state) in [(1, "two"), (2, "three"), (3, "four")] {
            let battery = saved(&builds[writer], Target::Nes, &"use dial\nsave\n".repeat(saves));
            let steps = format!("enter cave\nload\nexpect state dial {state}");
            assert_eq!(loads(&builds[reader], Target::Nes, &battery, &steps), Ok(()));
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_power_cut_at_any_instruction_of_an_nes_save_leaves_the_old_game_or_the_new() {
    survives_power_cuts(build(&fixture::files(GAME)), 1);
    survives_power_cuts(long_saves(true), 16);
}

/// Tries every cut that changes a slot's first byte, and one in so many of the rest.
fn survives_power_cuts(built: Built, every: usize) {
    let first = usize::from(built.address(Target::Nes, "battery") - 0x6000);
    let mut rig = with_storage(&built, Target::Nes, &[]);
    let mut old = None;
    // The first save has none before it, and the third goes over the first.
    for new in 1..=3 {
        built.play(&mut rig, "use dial\nhold start 1\nhold down 1").unwrap();
        let machine = &mut rig.sessions[0].machine;
        machine.set_buttons(Buttons::FIRE);
        let (mut cuts, mut instructions) = (vec![machine.storage()], 0);
        while machine.step() != Some(Stop::Watched(Beacon::Tick as u8)) {
            instructions += 1;
            // The rest of that RAM is variables, which start afresh, so other cuts are alike.
            if (first..0x2000)
                .any(|at| machine.peek(0x6000 + at as u16) != cuts[cuts.len() - 1][at])
            {
                cuts.push(machine.storage());
            }
        }
        let is_tried = |&at: &usize| {
            let around = &cuts[at.saturating_sub(1)..cuts.len().min(at + 2)];
            at % every == 0 || around.iter().any(|it| it[0x1FFE..] != cuts[at][0x1FFE..])
        };
        let found = (0..cuts.len()).filter(is_tried).map(|at| {
            let battery = &cuts[at];
            let mut rig = with_storage(&built, Target::Nes, battery);
            built.play(&mut rig, "load").ok().map(|()| rig.world.states[ObjectId(0)].0)
        });
        let mut found: Vec<_> = found.collect();
        println!("{instructions} instructions, and {} different cuts", found.len());
        assert!(instructions > 5000 && found.len() > 4);
        found.dedup();
        assert_eq!(found, [old, Some(new)]);
        old = Some(new);
    }
}

#[test]
#[ignore = "slow"]
fn a_save_loads_on_a_machine_that_has_been_off() {
    let built = build(&fixture::files(GAME));
    for target in Target::ALL {
        assert_eq!(
            loads(&built, target, &saved(&built, target, PROGRESS), RESTORED),
            Ok(()),
            "{target}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn select_loads_from_the_title() {
    let built = build(&fixture::files(GAME));
    for rom in &built.roms {
        let mut machine = power_on(rom);
        machine.insert(&saved(&built, rom.target, PROGRESS));
        machine.watch(built.address(rom.target, "beacon"));
        for buttons in frames_of("120 -\n2 select\n700 -") {
            machine.set_buttons(buttons);
            while let Stop::Watched(value) = machine.run() {
                if value == Beacon::Listen as u8 {
                    machine.play_tape();
                }
            }
        }
        let read = |machine: &dyn Machine, name| machine.peek(built.address(rom.target, name));
        assert_eq!(["room", "carried", "energy"].map(|name| read(&*machine, name)), [1, 1, 90]);
    }
}

#[test]
#[ignore = "slow"]
fn a_quiet_tape_is_heard_only_because_mic_is_high() {
    let tape = saved(&build(&fixture::files(GAME)), Target::Spectrum, PROGRESS);
    for (right, wrong) in [("MIC | PILOT_COLOUR", "PILOT_COLOUR"), ("and  MIC | 7", "and  7")] {
        let engine = fixture::faulty("asm/spectrum/tape.asm", right, wrong);
        let built = fixture::try_build(&fixture::files(GAME), &engine).0.unwrap();
        assert_eq!(loads(&built, Target::Spectrum, &tape, "load"), Err(REFUSED.into()), "{wrong}");
    }
}

#[test]
#[ignore = "slow"]
fn a_load_ends_with_the_save_whatever_follows_it_on_the_tape() {
    let built = build(&fixture::files(GAME));
    let load = |tape: &[u8]| {
        let mut rig = with_storage(&built, Target::Spectrum, tape);
        (built.play(&mut rig, RESTORED), rig.sessions[0].machine.cycles())
    };
    // The second block's length, and the save's own.
    const BLOCK: usize = 21;
    const SAVE: usize = BLOCK + 5;
    let mut tape = saved(&built, Target::Spectrum, PROGRESS);
    let alone = load(&tape);
    assert_eq!(alone.0, Ok(()));
    tape[BLOCK + 1] += 20;
    tape.extend([0; 20 * 256]);
    assert_eq!(load(&tape), alone);
    tape[SAVE + 1] = 0xFF;
    assert_eq!(load(&tape).0, Err(REFUSED.into()), "more than there is space for");
}

/// Fuse starts its tape by itself, and again at its end. The tape lasts 9 seconds.
#[test]
#[ignore = "slow"]
fn fuse_as_it_comes_loads_a_save_in_the_time_that_its_tape_takes() {
    let (built, folder) = (build(&fixture::files(GAME)), tempfile::tempdir().unwrap());
    let tape = saved(&built, Target::Spectrum, PROGRESS);
    std::fs::write(folder.path().join("save.tap"), tape).unwrap();
    let (recording, end) =
        ("120 -\n2 select\n550 -", [("room", 1), ("carried", 1), ("energy", 90)]);
    let replay = Replay { rom: &built.roms[0], recording, shots: &[], end: &end };
    replay.check_in(folder.path(), Setup("fuse", "z80", "--tape save.tap"));
}

#[test]
fn tzxlist_accepts_the_tape() {
    if !has_tool("tzxlist") {
        return;
    }
    let (built, folder) = (build(&fixture::files(GAME)), tempfile::tempdir().unwrap());
    let path = folder.path().join("save.tap");
    std::fs::write(&path, saved(&built, Target::Spectrum, PROGRESS)).unwrap();
    let output = Command::new("tzxlist").arg(&path).output().unwrap();
    let listing = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && listing.contains("Keepsake") && !listing.contains("FAIL"),
        "{listing}"
    );
    assert_eq!(listing.matches("(PASS)").count(), 2, "{listing}");
}

#[test]
#[ignore = "slow"]
fn a_damaged_save_is_refused_and_the_game_goes_on() {
    let built = build(&fixture::files(GAME));
    for target in Target::ALL {
        let whole = saved(&built, target, PROGRESS);
        // On tape the save follows a header, and the NES's first slot is every other byte from the top.
        let place = |byte: usize| if target == Target::Nes { 0x1FFF - 2 * byte } else { 24 + byte };
        let length = usize::from(whole[place(2)]) + 2;
        let flipped = (0..length).step_by(5).map(|byte| {
            let mut damaged = whole.clone();
            damaged[place(byte)] ^= 1 << (byte % 8);
            damaged
        });
        let cut_short = (target == Target::Spectrum).then(|| whole[..place(length / 2)].to_vec());
        for damaged in flipped.chain(cut_short) {
            let mut rig = with_storage(&built, target, &damaged);
            assert_eq!(built.play(&mut rig, "take key\nload"), Err(REFUSED.into()), "{target}");
            assert_eq!(
                built.play(&mut rig, "enter cave\nexpect carrying key\nexpect state dial one"),
                Ok(())
            );
        }
    }
}

fn renamed(from: &str, to: &str) -> Files {
    fixture::files(&GAME.replace(from, to))
}

#[test]
#[ignore = "slow"]
fn a_save_from_another_game_is_refused() {
    let built = build(&fixture::files(GAME));
    let saves = Target::ALL.map(|target| saved(&built, target, PROGRESS));
    for (from, to) in
        [("Keepsake", "Trinket"), ("dial", "knob"), ("four", "five"), ("cave", "crypt")]
    {
        let other = build(&renamed(from, to));
        for (target, save) in Target::ALL.into_iter().zip(&saves) {
            let mut rig = with_storage(&other, target, save);
            assert_eq!(other.play(&mut rig, "load"), Err(REFUSED.into()), "{to} on the {target}");
            let said = (0..2)
                .map(|byte| rig.sessions[0].machine.peek(other.address(target, "queue") + byte));
            let expected = other.compiled.game.texts.len() as u8 + 11;
            assert_eq!(said.max(), Some(expected), "it says that the save is from another game");
        }
    }
}

/// Everything is in another order, and there is more of whatever a save does not know it by.
#[test]
#[ignore = "slow"]
fn a_save_survives_a_rebuild_that_keeps_the_names() {
    let (built, mut files) = (build(&fixture::files(GAME)), fixture::files(GAME));
    edit(&mut files, "objects.csv", |_| {
        "object,state,graphic,text,trigger,next,flags,score,harm\nkey,iron,gate,A key.,,,take,,
dial,one,box,,use,two,,,\n,four,box,,,,,,3\n,three,box,,use,four,,,\n,two,box,,use,three,,5,"
            .into()
    });
    edit(&mut files, "rooms.toml", |rooms| {
        format!("[cave]\nsections = 4\n{}", rooms.replace("[cave]", ""))
    });
    edit(&mut files, "spells.csv", |spells| {
        spells.replace("glow,", "flame,missile,,,known\nglow,")
    });
    edit(&mut files, "game.toml", |settings| format!("spectrum = 128\n{settings}"));
    let rebuilt = build(&files);
    for target in Target::ALL {
        assert_eq!(
            loads(&rebuilt, target, &saved(&built, target, PROGRESS), RESTORED),
            Ok(()),
            "{target}"
        );
    }
}

/// These files were written by the first release that had saves. They are never made again.
#[test]
#[ignore = "slow"]
fn the_second_releases_tor_is_won_from_that_releases_saves() {
    let built = build(&fixture::second_tor());
    let walkthrough = root().join("tests/released/second_tor/tests/walkthrough.play");
    let walkthrough = std::fs::read_to_string(walkthrough).unwrap();
    let (_, rest) = walkthrough.split_once("enter antechamber").unwrap();
    for (target, name) in Target::ALL.into_iter().zip(["second_tor.tap", "second_tor.sav"]) {
        let save = std::fs::read(root().join("tests/saves").join(name)).unwrap();
        assert_eq!(loads(&built, target, &save, &format!("load{rest}")), Ok(()), "{target}");
    }
}

#[test]
fn the_first_format_still_loads() {
    let built = build(&fixture::files(GAME));
    for (target, name) in Target::ALL.into_iter().zip(["keepsake.tap", "keepsake.sav"]) {
        let save = std::fs::read(root().join("tests/saves").join(name)).unwrap();
        assert_eq!(loads(&built, target, &save, RESTORED), Ok(()), "{target}");
    }
}

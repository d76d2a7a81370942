//! A tiny game for each rule, in `tests/games`, played in lockstep.
//!
//! A step that must fail has its message after `#!`. A `places` file lists where objects end up.

use std::fmt::Write;
use std::path::PathBuf;

use romancer_hardware::Buttons;
use romancer_play::Rig;

use crate::fixture::{self, build};
use crate::support::{cases, name};

#[test]
fn some_rules_hold() {
    let some = ["a_distant_clock", "a_thing_rests", "frozen_creatures", "nothing_but_checks"];
    rules_hold(some.into_iter().flat_map(|start| cases("tests/games", start)));
}

#[test]
#[ignore = "slow"]
fn each_rule_holds() {
    rules_hold(cases("tests/games", ""));
}

fn rules_hold(cases: impl IntoIterator<Item = PathBuf>) {
    let mut broken = Vec::new();
    for path in cases {
        let (case, files) = (name(&path), fixture::files(&std::fs::read_to_string(&path).unwrap()));
        let text =
            |name: &str| String::from_utf8(files.0.get(name).cloned().unwrap_or_default()).unwrap();
        let (script, places, built) = (text("play"), text("places"), build(&files));
        assert!(
            script.contains("expect") || script.contains("#!") || !places.is_empty(),
            "{case} expects nothing"
        );
        let failure = (1..)
            .zip(script.lines())
            .find_map(|(number, line)| Some((number, line.split_once("#! ")?.1.to_owned())));
        let outcome = built.try_lockstep();
        let error = outcome.as_ref().err().map(|error| {
            (
                error.labels.first().map_or(0, |label| built.sources.line(label.0)),
                error.message.clone(),
            )
        });
        if error != failure {
            broken.push(format!("{case}: {error:?}"));
            continue;
        }
        for line in places.lines().filter(|line| !line.is_empty()) {
            let name = line.split(' ').next().unwrap();
            let id = built.compiled.game.objects.position(|object| object.name == name).unwrap();
            let at = outcome.as_ref().unwrap().world.motion.objects[id].at;
            let place = format!("{name} {} {} {}", at.x, at.y, at.height);
            broken.extend((place != line).then(|| format!("{case}: {place}")));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// Motion may be improved, but never by accident.
#[test]
fn the_wizard_gathers_speed_coasts_and_slides_along_a_wall() {
    let built = build(&fixture::files("== objects.csv\nobject,state\n== rooms.toml\n[hall]"));
    let mut rig = Rig::start(&built.compiled, &built.roms).unwrap();
    let mut trace = String::new();
    let (left, up) = (Buttons::LEFT, Buttons::UP);
    for (buttons, ticks) in [
        (Buttons::RIGHT, 6),
        (Buttons::NONE, 5),
        (left, 45),
        (up, 4),
        (left | up, 4),
        (left | Buttons::DOWN, 6),
    ] {
        write!(trace, "{buttons}:").unwrap();
        for tick in 0..ticks {
            rig.tick(buttons).unwrap();
            let wizard = rig.world.motion.wizard;
            if ticks - tick <= 6 {
                write!(trace, " {},{}", wizard.at.x, wizard.at.y).unwrap();
            }
        }
        writeln!(trace, " facing {}", rig.world.motion.wizard.facing).unwrap();
    }
    insta::assert_snapshot!(trace);
}

#[test]
#[ignore = "slow"]
fn the_mouse_plot_unfolds_tick_by_tick() {
    let built = build(&fixture::mouse());
    let game = &built.compiled.game;
    let mut rig = Rig::start(&built.compiled, &built.roms[1..]).unwrap();
    let mut trace = String::new();
    for buttons in built.lockstep().controls {
        let before = rig.world.clone();
        rig.tick(buttons).unwrap();
        let (now, tick) = (&rig.world, rig.ticks());
        if now.motion.went_through_door {
            writeln!(trace, "{tick:4} enters {}", game.rooms[now.motion.room].name).unwrap();
        }
        for (id, object) in game.objects.iter_enumerated() {
            if now.hands.contains(&id) && !before.hands.contains(&id) {
                writeln!(trace, "{tick:4} takes {}", object.name).unwrap();
            }
            if now.states[id] != before.states[id] {
                writeln!(
                    trace,
                    "{tick:4} {} is {}",
                    object.name, object.states[now.states[id]].name
                )
                .unwrap();
            }
        }
    }
    assert!(rig.world.won);
    insta::assert_snapshot!(trace);
}

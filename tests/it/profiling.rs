//! `romancer profile`.

use serde_json::Value;

use crate::command_line::romancer;
use crate::fixture;

/// A mind that is dear, in the second room only.
const GAME: &str = "== objects.csv
object,state,graphic,movement,trigger,flags
sage,musing,box,ponder,use,
,done,,,,win
== rooms.toml
[hall]
doors = [{ wall = 'back', at = 32, to = 'study' }]
[study]
objects = [{ name = 'sage', at = [200, 8] }]
== minds/ponder.og
var thought: u16
fn muse() {
    for turn in 0..200 { thought += turn }
}
mind ponder { muse() }
== play
enter study
wait 100";

fn profile(game: &str, options: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    fixture::save(&fixture::files(game), folder.path());
    romancer(folder.path(), format!("profile . --script tests/script.play {options}").trim_end())
}

fn sum(list: &Value) -> u64 {
    list.as_array().unwrap().iter().map(|entry| entry["cycles"].as_u64().unwrap()).sum()
}

#[test]
#[ignore = "slow"]
fn every_cycle_is_put_down_to_a_routine_and_a_line() {
    for settings in ["", "spectrum = 128\n"] {
        let mut files = fixture::files(GAME);
        fixture::edit(&mut files, "game.toml", |rest| format!("{settings}{rest}"));
        let folder = tempfile::tempdir().unwrap();
        fixture::save(&files, folder.path());
        let json = |command: String| -> Value {
            let (status, out, errors) =
                romancer(folder.path(), &format!("{command} . --script tests/script.play --json"));
            assert_eq!((status, &*errors), (0, ""));
            serde_json::from_str(&out).unwrap()
        };
        let both = json("profile".into());
        for target in ["spectrum", "nes"] {
            let (report, run) = (&both[target], json(format!("run --target {target}")));
            let worst = &report["worst_ticks"][0];
            assert_eq!(worst["cycles"], run["worst_tick"]["cycles"], "{target}");
            assert_eq!(
                (&worst["room"], &worst["cycles"]),
                (&"study".into(), &sum(&worst["routines"]).into())
            );
            assert_eq!(
                [sum(&report["routines"]), sum(&report["lines"])].map(Value::from),
                [(); 2].map(|()| report["cycles"].clone())
            );
            let mut routines = report["routines"].as_array().unwrap().iter().take(3);
            assert!(routines.any(|routine| routine["name"] == "muse"), "{target}");
            let mut lines = report["lines"].as_array().unwrap().iter();
            let own = lines.find(|line| line["file"] == "minds/ponder.og").unwrap();
            assert_eq!(
                (&own["line"], &own["text"]),
                (&3.into(), &"for turn in 0..200 { thought += turn }".into())
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn banked_code_is_told_from_what_shares_its_addresses() {
    let game = crate::support::root().join("roms/minds");
    let (_, out, _) = romancer(&game, "profile . --script tests/walkthrough.play --json");
    let both: Value = serde_json::from_str(&out).unwrap();
    for target in ["spectrum", "nes"] {
        let routines = both[target]["routines"].as_array().unwrap();
        let rank = |name: &str| routines.iter().position(|routine| routine["name"] == name);
        assert!(rank("think").is_some_and(|rank| rank < 30), "{target}");
        assert_eq!(rank("save_game"), None, "{target}");
    }
}

#[test]
#[ignore = "slow"]
fn the_report_reads_as_it_should_and_a_failed_script_still_has_one() {
    let (status, out, errors) = profile(&format!("{GAME}\nexpect won"), "--target nes --top 4");
    assert!(status == 1 && errors.contains("the game has not been won"), "{errors}");
    insta::assert_snapshot!(out);
    let (status, out, _) = profile(&GAME.replace("enter study\nwait 100", "expect room hall"), "");
    assert_eq!((status, out.matches("no whole tick to measure").count()), (0, 2));
}

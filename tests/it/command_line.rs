//! The `romancer` command, as a user runs it.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture;
use crate::support::{cases, root};

/// Gives the exit status, standard output and standard error.
pub fn romancer(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_romancer"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

/// A folder with a game named `tiny` in it.
pub fn workshop() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let game = "== objects.csv\nobject,state,graphic,trigger,flags\nCup,Gold,ball,use,take\n,drunk,box,,take win
== rooms.toml\n[Hall]\nobjects = [{ name = 'cup', at = [60, 24] }]\n== play\ntake cup\nshot held\nuse cup\nexpect won";
    fixture::save(&fixture::files(game), &folder.path().join("tiny"));
    folder
}

pub fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = cases(folder.to_str().unwrap(), "").into_iter();
    paths
        .map(|path| {
            (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read(path).unwrap())
        })
        .collect()
}

pub fn passes_its_tests(game: &Path) {
    let (status, out, errors) = romancer(game, "test .");
    assert_eq!((status, &*errors), (0, ""), "{}: {out}", game.display());
}

#[test]
#[ignore = "slow"]
fn every_short_game_passes_its_scripts_and_golden_frames() {
    let games = cases("roms", "").into_iter().chain(cases("tests/scenes", ""));
    games
        .filter(|game| !game.ends_with("tor") && !game.ends_with("delve"))
        .for_each(|game| passes_its_tests(&game));
}

#[test]
#[ignore = "slow"]
fn two_builds_write_the_same_images_and_say_what_memory_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let mouse = root().join("roms/mouse");
    let [first, second] = ["first", "second"].map(|name| {
        let out = folder.path().join(name);
        let output = Command::new(env!("CARGO_BIN_EXE_romancer"))
            .arg("build")
            .arg(&mouse)
            .arg("--out")
            .arg(&out)
            .output()
            .unwrap();
        assert!(output.status.success());
        assert_eq!(String::from_utf8(output.stdout).unwrap().matches(" free\n").count(), 5);
        contents(&out)
    });
    let names: Vec<_> = first.iter().map(|file| &*file.0).collect();
    let endings = "mlb nes nes.2.nl nes.3.nl nes.lst nes.ram.nl nes.sym rom spectrum.lst spectrum.sym tap z80";
    assert_eq!(names.join(" ").replace("mouse.", ""), endings);
    assert_eq!(first[7].1.len(), 16384);
    assert!(first == second);
}

#[test]
#[ignore = "slow"]
fn a_build_makes_every_language_and_says_which_spectrum_it_needs() {
    let folder = workshop();
    let write =
        |name, text: &str| std::fs::write(folder.path().join("tiny").join(name), text).unwrap();
    write("translations.csv", "text,ru\nTake,Взять");
    let (status, out, errors) = romancer(folder.path(), "build tiny --target spectrum");
    assert_eq!((status, out.matches("runs on a 48K").count()), (0, 2), "{errors}");
    let images = contents(&folder.path().join("tiny/out"));
    let tapes: Vec<_> = images.iter().filter(|file| file.0.ends_with(".tap")).collect();
    assert_eq!([&tapes[0].0, &tapes[1].0], ["tiny.ru.tap", "tiny.tap"]);
    assert_eq!(romancer(folder.path(), "test tiny --language ru --bless").0, 0);
    assert!(folder.path().join("tiny/tests/golden/ru/held.nes.png").exists());

    let settings = std::fs::read_to_string(folder.path().join("tiny/game.toml")).unwrap();
    write("game.toml", &format!("spectrum = 128\n{settings}"));
    assert!(
        romancer(folder.path(), "build tiny --target spectrum --language ru")
            .1
            .contains("needs a 128K")
    );
    assert!(!folder.path().join("tiny/out/tiny.ru.rom").exists());
    let run = "run tiny --target spectrum --script tiny/tests/script.play --model 48";
    assert_eq!(romancer(folder.path(), run).0, 2);
}

#[test]
fn a_failed_build_leaves_the_earlier_images_alone() {
    let folder = workshop();
    assert_eq!(romancer(folder.path(), "build tiny --target nes").0, 0);
    let before = contents(&folder.path().join("tiny/out"));
    std::fs::write(folder.path().join("tiny/rooms.toml"), "[hall]\nsections = 3").unwrap();
    let (status, out, errors) = romancer(folder.path(), "build tiny");
    assert_eq!((status, &*out), (1, ""));
    assert!(errors.contains("rooms.toml:2:12"), "{errors}");
    assert!(before.len() > 2 && contents(&folder.path().join("tiny/out")) == before);
}

#[test]
fn run_reports_in_json_and_saves_shots_and_controls() {
    let folder = workshop();
    for (target, height, budget) in [("spectrum", 192, 139_776), ("nes", 240, 59_561)] {
        let (status, out, _) = romancer(
            folder.path(),
            &format!(
                "run tiny --target {target} --script tiny/tests/script.play --json --record keys --shots shots"
            ),
        );
        let report: Value = serde_json::from_str(&out).unwrap();
        let expected = json!({
            "target": target, "room": "hall", "won": true, "carrying": ["cup"], "late_ticks": 0,
            "objects": { "cup": { "state": "drunk", "room": "hall" } },
        });
        assert_eq!(status, 0);
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&report[key], value, "{key}"));
        assert_eq!(report["worst_tick"]["budget"], budget);
        assert!(
            (1000..budget).contains(&report["worst_tick"]["cycles"].as_u64().unwrap())
                && report["ticks"].as_u64() > Some(10)
        );
        assert_eq!(
            image::image_dimensions(folder.path().join("shots/held.png")).unwrap(),
            (256, height)
        );
        assert!(
            std::fs::read_to_string(folder.path().join("keys"))
                .unwrap()
                .starts_with("120 -\n2 start\n")
        );
    }
}

#[test]
fn a_failed_step_gives_its_line_and_its_reason() {
    let folder = workshop();
    std::fs::write(folder.path().join("bad.play"), "wait 2\n\nexpect carrying cup").unwrap();
    let (status, out, errors) =
        romancer(folder.path(), "run tiny --target nes --script bad.play --json");
    let reason = "the wizard is carrying nothing, not `cup`";
    assert!(status == 1 && errors.contains(reason) && errors.contains("bad.play:3:1"), "{errors}");
    assert_eq!(
        serde_json::from_str::<Value>(&out).unwrap()["error"],
        json!({ "line": 3, "message": reason })
    );
}

#[test]
#[ignore = "slow"]
fn golden_frames_must_exist_and_match_and_only_a_passing_script_is_blessed() {
    let folder = workshop();
    let (run, path) = (
        |arguments| romancer(folder.path(), arguments).0,
        |name| folder.path().join("tiny").join(name),
    );
    assert_eq!(["test tiny", "test tiny --bless", "test tiny"].map(run), [1, 0, 0]);
    let blessed = contents(&path("tests/golden"));

    std::fs::write(path("tests/script.play"), "shot held").unwrap();
    assert_eq!(run("test tiny"), 1);
    assert_eq!(
        image::image_dimensions(path("out/differences/held.nes.png")).unwrap(),
        (3 * 256 + 8, 240)
    );

    std::fs::write(path("tests/script.play"), "shot held\nexpect won").unwrap();
    assert_eq!(run("test tiny --bless"), 1);
    assert!(contents(&path("tests/golden")) == blessed);
}

#[test]
fn asm_writes_a_flat_binary_or_nothing() {
    let folder = workshop();
    std::fs::write(folder.path().join("tiny/main.asm"), " org $8000\n include \"more.asm\"")
        .unwrap();
    std::fs::write(folder.path().join("tiny/more.asm"), " ld a,1").unwrap();
    assert_eq!(romancer(folder.path(), "asm tiny/main.asm --cpu 6502 -o out.bin").0, 1);
    assert!(!folder.path().join("out.bin").exists());
    assert_eq!(romancer(folder.path(), "asm tiny/main.asm --cpu z80 -o out.bin").0, 0);
    assert_eq!(std::fs::read(folder.path().join("out.bin")).unwrap(), [0x3E, 1]);
    assert_eq!(romancer(folder.path(), "asm tiny/main.asm --cpu z80 -o tiny/more.asm").0, 2);
}

#[test]
#[ignore = "slow"]
fn a_wrong_call_exits_with_2_and_never_writes_to_an_input() {
    let folder = workshop();
    let run = "run tiny --target nes --script tiny/tests/script.play";
    for arguments in [
        "build absent",
        "build tiny/game.toml",
        "build tiny --target c64",
        "run tiny --target nes --script absent.play",
        &format!("{run} --record tiny/objects.csv"),
        &format!("{run} --record tiny/tests/script.play"),
        "frobnicate",
    ] {
        assert_eq!(romancer(folder.path(), arguments).0, 2, "{arguments}");
    }
    assert_eq!(romancer(folder.path(), run).0, 0);
}

#[test]
fn run_shows_the_ending_only_after_a_win() {
    let folder = workshop();
    let run = "run tiny --target nes --ending 10 --shots shots --script";
    assert_eq!(romancer(folder.path(), &format!("{run} tiny/tests/script.play")).0, 0);
    let shots = contents(&folder.path().join("shots"));
    assert_eq!([&*shots[0].0, &*shots[1].0], ["@ending.png", "held.png"]);
    assert_ne!(shots[0].1, shots[1].1);

    std::fs::write(folder.path().join("idle.play"), "wait 1").unwrap();
    let (status, _, errors) = romancer(folder.path(), &format!("{run} idle.play"));
    assert!(status == 1 && errors.contains("does not win"), "{errors}");
}

#[test]
#[ignore = "slow"]
fn prove_gives_its_verdict_and_scripts_that_run_and_build_warns() {
    let folder = workshop();
    let (status, out, errors) = romancer(folder.path(), "prove tiny --json --walkthrough win.play");
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        (status, &report["verdict"], &report["files"], &*errors),
        (0, &json!("safe"), &json!(["win.play"]), "")
    );
    let (_, out, _) = romancer(folder.path(), "run tiny --target nes --script win.play --json");
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["won"], true);

    let case = root().join("tests/proofs/dead_end_a_vial_smashed_by_the_other_hand.game");
    fixture::save(
        &fixture::files(&std::fs::read_to_string(case).unwrap()),
        &folder.path().join("vial"),
    );
    let (status, out, _) =
        romancer(folder.path(), "prove vial --json --walkthrough w.play --chart c.svg --map m.svg");
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        (status, &report["verdict"], &report["fatal"]["line"]),
        (1, &json!("dead_end"), &json!(3))
    );
    assert_eq!(report["files"], json!(["w.play", "w.dead_end.play", "c.svg", "m.svg"]));
    let (_, out, _) =
        romancer(folder.path(), "run vial --target spectrum --script w.dead_end.play --json");
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["objects"]["vial"]["state"], "smashed");

    let (status, out, _) = romancer(folder.path(), "prove vial --after w.dead_end.play");
    assert!(status == 1 && out.contains("unwinnable: no play wins it"), "{out}");
    std::fs::write(folder.path().join("begun.play"), "wait 5").unwrap();
    let after = |more| romancer(folder.path(), &format!("prove tiny --after begun.play {more}")).0;
    assert_eq!((after("--walkthrough on.play"), after("--walkthrough begun.play")), (0, 2));
    assert!(
        std::fs::read_to_string(folder.path().join("on.play")).unwrap().starts_with("wait 5\n")
    );
    let (_, out, _) = romancer(folder.path(), "run tiny --target nes --script on.play --json");
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["won"], true);

    let (status, _, errors) = romancer(folder.path(), "build vial --target nes");
    assert!(
        status == 0 && errors.starts_with("warning: the game can be won, but it has a dead end"),
        "{errors}"
    );
    assert_eq!(romancer(folder.path(), "prove vial --chart vial/objects.csv").0, 2);
}

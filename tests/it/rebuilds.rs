//! A process remembers some of the work of its builds. That must never change a byte.

use romancer_formats::Files;

use crate::command_line::romancer;
use crate::fixture::{self, build};

/// A file, some of its text, and what that becomes.
type Edit = (&'static str, &'static str, &'static str);

fn apply(files: &mut Files, (file, from, to): Edit) {
    fixture::edit(files, file, |text| {
        assert!(text.contains(from), "{file} no longer has `{from}`");
        text.replacen(from, to, 1)
    });
}

/// As `Built::image` gives it, from a process that has built nothing else.
fn cold_image(files: &Files) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fixture::save(files, &folder.path().join("game"));
    let (status, _, errors) = romancer(folder.path(), "build game --out out");
    assert_eq!(status, 0, "{errors}");
    let read = |name| std::fs::read(folder.path().join("out").join(name)).unwrap();
    ["game.nes", "game.tap"].map(read).concat()
}

/// Compares the two after every so many edits.
fn rebuilds_are_as_cold_builds(mut files: Files, edits: &[Edit], at_a_time: usize) {
    let mut image = build(&files).image();
    for edits in edits.chunks(at_a_time) {
        for &edit in edits {
            apply(&mut files, edit);
            let before = std::mem::replace(&mut image, build(&files).image());
            assert!(image != before, "{edit:?} changed nothing");
        }
        assert!(image == cold_image(&files), "after {edits:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_rebuild_gives_the_bytes_of_a_cold_build() {
    let game = "== objects.csv\nobject,state,graphic,movement,trigger,flags
cup,full,ball,,use,take\n,drunk,box,,,take win\nrat,out,ball,fighter,,
== rooms.toml\n[hall]\nobjects = [{ name = 'cup', at = [60, 24] }, { name = 'rat', at = [90, 8] }]";
    let edits = [
        ("game.toml", "[32, 24]", "[40, 20]"),
        ("game.toml", "format = 1", "format = 1\nreach = 20\ncrowd = 9"),
        ("gfx/default.hex", "3C 7E", "18 7E"),
        ("objects.csv", "use,take", "use,take gravity"),
        ("objects.csv", "fighter", "tracker"),
    ];
    rebuilds_are_as_cold_builds(fixture::files(game), &edits, edits.len());
}

/// What minds call is remembered whatever the tables are, so nothing that they see may come of those.
#[test]
fn no_constant_that_minds_see_is_worked_out_from_a_game() {
    let lines = romancer::stock().0.iter().filter(|file| file.0.starts_with("lib/"));
    let lines = lines.flat_map(|file| file.1.lines());
    let values = lines.filter_map(|line| Some(line.strip_prefix("pub const ")?.split_once('=')?.1));
    let values = Vec::from_iter(values);
    let names_a_constant = |value: &&str| value.contains(|c: char| c.is_ascii_uppercase());
    assert!(!values.is_empty() && !values.iter().any(names_a_constant), "{values:?}");
}

#[test]
#[ignore = "slow"]
fn each_rebuild_of_tor_gives_the_bytes_of_a_cold_build() {
    let edits = [
        ("game.toml", "at = [40, 24]", "at = [44, 20]"),
        ("rooms.toml", "at = [176, 10]", "at = [180, 12]"),
        ("rooms.toml", "at = [148, 2]", "at = [154, 2]"),
        ("objects.csv", "pebble,lying,pebble", "pebble,lying,gem"),
        ("talk/folk.yarn", "Pedlar: Onwards!", "Pedlar: Mind the step.\n    Pedlar: Onwards!"),
        ("gfx/folk.hex", ".##..##.", ".#...##."),
    ];
    rebuilds_are_as_cold_builds(fixture::tor(), &edits, 2);
}

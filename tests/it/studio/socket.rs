//! What the studio says to a page that asks it for things.

use std::net::TcpStream;
use std::time::Duration;

use romancer_formats::Files;
use serde_json::{Value, json};
use tungstenite::WebSocket;

use super::Studio;
use crate::command_line::{romancer, workshop};
use crate::fixture;
use crate::games_banked::nearly_a_cartridge;
use crate::regions::furniture::too_large_to_furnish;
use crate::support::seeds;

struct Page(WebSocket<TcpStream>);

impl Page {
    fn open(studio: &Studio) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", studio.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Self(
            tungstenite::client(format!("ws://127.0.0.1:{}/socket", studio.port), stream)
                .unwrap()
                .0,
        )
    }

    fn say(&mut self, command: Value) -> &mut Self {
        self.0.send(command.to_string().into()).unwrap();
        self
    }

    /// Each message, with the bytes that follow it.
    fn letters(&mut self) -> impl Iterator<Item = (Value, Vec<u8>)> {
        std::iter::repeat_with(|| {
            let bytes = self.0.read().unwrap().into_data();
            let (length, rest) = bytes.split_first_chunk().unwrap();
            let (message, rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
            (serde_json::from_slice(message).unwrap(), rest.into())
        })
    }

    fn until(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        self.letters().map(|letter| letter.0).find(test).unwrap()
    }

    fn download(&mut self, ending: &str) -> Vec<u8> {
        self.say(json!({ "do": "image", "name": ending }));
        let is_answer = |message: &Value| message["type"] == "file" || message["isBad"] == true;
        let (message, bytes) = self.letters().find(|letter| is_answer(&letter.0)).unwrap();
        assert_eq!(message["type"], "file", "{message}");
        bytes
    }

    fn next(&mut self, kind: &str) -> Value {
        self.until(|message| message["type"] == kind)
    }
}

#[test]
#[ignore = "slow"]
fn an_edit_needs_the_secret_and_the_files_that_it_was_meant_for() {
    let folder = workshop();
    let (studio, file) =
        (Studio::start(&folder.path().join("tiny"), 0), folder.path().join("tiny/game.toml"));
    let (mut page, before) = (Page::open(&studio), std::fs::read_to_string(&file).unwrap());
    let set = json!({ "edit": "set", "file": "game.toml", "path": ["title"], "value": "New" });
    let edit = json!({ "do": "edit", "label": "", "edits": [set], "seen": page.next("project")["versions"] });
    let refusal = |page: &mut Page, command: &Value| {
        page.say(command.clone()).next("edited")["refusal"].to_string()
    };
    for secret in ["", "0"] {
        assert_eq!(
            page.say(json!({ "do": "unlock", "secret": secret })).next("access")["canEdit"],
            false
        );
        for command in [&edit, &json!({ "do": "undo" }), &json!({ "do": "start", "name": "blank" })]
        {
            assert!(refusal(&mut page, command).contains("cannot edit"));
        }
    }
    page.say(json!({ "do": "unlock", "secret": studio.secret }));
    assert!(refusal(&mut Page::open(&studio), &edit).contains("cannot edit"));
    assert!(
        refusal(&mut page, &json!({ "do": "start", "name": "blank" }))
            .contains("cannot be started")
    );
    std::fs::write(&file, before.clone() + "# mine\n").unwrap();
    assert!(refusal(&mut page, &edit).contains("changed elsewhere"));
    std::fs::write(&file, &before).unwrap();
    assert_eq!(refusal(&mut page, &edit), "null");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), before.replace("'Test'", "\"New\""));
    let notice = page.say(json!({ "do": "seek", "tick": -1 })).next("notice");
    assert!(notice["text"].to_string().contains("did not understand"), "{notice}");
}

#[test]
#[ignore = "slow"]
fn an_empty_folder_can_be_started_from_each_example() {
    for at in 0..7.min(seeds(1).end as usize) {
        let folder = tempfile::tempdir().unwrap();
        let studio = Studio::start(&folder.path().join("new"), 0);
        let mut page = Page::open(&studio);
        let examples = page.next("project")["examples"].take();
        assert_eq!(
            examples.as_array().unwrap().iter().filter(|it| it["cover"].is_array()).count(),
            6
        );
        page.say(json!({ "do": "unlock", "secret": studio.secret }));
        let name = &examples[(at + 2) % 7]["name"];
        page.say(json!({ "do": "start", "name": name })).next("game");
        // A blank game has no win yet.
        let faults = page.next("diagnostics")["list"].take();
        assert_eq!(faults.as_array().unwrap().len(), usize::from(name == "blank"), "{faults}");
    }
}

#[test]
#[ignore = "slow"]
fn a_warning_from_the_assembler_is_shown_and_a_workbook_is_never_written() {
    let folder = workshop();
    let game = folder.path().join("tiny");
    let sheet = "object|state|graphic|flags\ncup|gold|ball|win";
    let workbook = crate::workbooks::xlsx(&[("Plot", sheet)]);
    std::fs::remove_file(game.join("objects.csv")).unwrap();
    std::fs::write(game.join("objects.xlsx"), &workbook).unwrap();
    std::fs::create_dir_all(game.join("asm/spectrum")).unwrap();
    std::fs::write(game.join("asm/spectrum/own.asm"), ".warning \"Mind\"").unwrap();
    let studio = Studio::start(&game, 0);
    let mut page = Page::open(&studio);
    let project = page.next("project");
    assert_eq!(
        (&project["tables"][0]["sheet"], &project["tables"][0]["rows"][0][1]),
        (&json!("Plot"), &json!("gold"))
    );
    assert_eq!(page.next("game")["objects"][0]["file"], "objects.xlsx");
    let warnings = page.next("diagnostics")["list"].to_string();
    assert!(warnings.contains("asm/spectrum/own.asm"), "{warnings}");
    page.say(json!({ "do": "unlock", "secret": studio.secret }));
    for edit in [
        json!({ "edit": "cell", "table": "objects", "row": 0, "column": "state", "text": "tin" }),
        json!({ "edit": "rename", "kind": "object", "from": "cup", "to": "mug" }),
    ] {
        let answer = page
            .say(json!({ "do": "edit", "label": "", "edits": [edit], "seen": project["versions"] }))
            .next("edited");
        assert!(answer["refusal"].to_string().contains("objects.xlsx is a workbook"), "{answer}");
    }
    assert_eq!(std::fs::read(game.join("objects.xlsx")).unwrap(), workbook);
}

#[test]
#[ignore = "slow"]
fn the_gauges_tell_a_crowded_room_from_a_bare_one() {
    let folder = tempfile::tempdir().unwrap();
    let trees = (0..20).map(|at| format!("{{ like = 'tree', at = [{}, 4] }},", 10 * at));
    let game = format!(
        "== objects.csv\nobject,state,graphic,movement\ntree,restless,apple_tree,wander
== rooms.toml\n[hall]\n[wood]\nobjects = [{}]",
        String::from_iter(trees)
    );
    fixture::save(&fixture::files(&game), folder.path());
    let studio = Studio::start(folder.path(), 0);
    let mut page = Page::open(&studio);
    page.next("tick");
    page.say(json!({ "do": "pause", "on": true }));
    let [bare, crowded] = ["hall", "wood"].map(|name| {
        let gauge = page.say(json!({ "do": "survey", "name": name })).next("gauge");
        ["/walk/skippedPictures", "/walk/load", "/sprites/0"]
            .map(|at| gauge.pointer(at).unwrap().as_u64().unwrap())
    });
    assert!(bare[0] == 0 && (10..80).contains(&bare[1]) && bare[2] <= 8, "{bare:?}");
    assert!(crowded[0] > 10 && crowded[2] > 8, "{crowded:?}");
}

#[test]
#[ignore = "slow"]
fn a_page_that_falls_behind_is_sent_the_tick_that_it_is_paused_at() {
    let folder = workshop();
    let studio = Studio::start(&folder.path().join("tiny"), 0);
    let (mut slow, mut quick) = (Page::open(&studio), Page::open(&studio));
    quick.next("tick");
    quick.say(json!({ "do": "pause", "on": true })).say(json!({ "do": "new" }));
    quick.until(|it| it["tick"] == 1 && it["milliseconds"] == 0.0);
    // More than the system's buffers hold, and then as many as a GIF does if there is time.
    let ticks = if seeds(1).end > 1 { 3010 } else { 100 };
    quick.say(json!({ "do": "film", "on": true }));
    let has_ended = std::cell::Cell::new(false);
    for tick in 2..=ticks {
        quick.say(json!({ "do": "step" })).until(|it| {
            has_ended.update(|was| was || it["text"].to_string().contains("limit of two minutes"));
            it["tick"] == tick
        });
        if tick == 100 {
            slow.until(|it| it["tick"] == 100 && it["milliseconds"] == 0.0);
        }
    }
    assert_eq!(has_ended.get(), ticks > 3000);
}

/// Checks that it hands out these images as `romancer build` makes them, and gives its messages.
fn images_are_as_built(files: &Files, endings: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game");
    fixture::save(files, &game);
    let (status, _, errors) = romancer(folder.path(), "build game --out out");
    assert_eq!(status, 0, "{errors}");
    let studio = Studio::start(&game, 0);
    let mut page = Page::open(&studio);
    let faults = page.next("diagnostics")["list"].to_string();
    for ending in endings {
        let built = std::fs::read(folder.path().join(format!("out/game.{ending}"))).unwrap();
        assert!(page.download(ending) == built, "the .{ending} files differ");
    }
    faults
}

#[test]
#[ignore = "slow"]
fn a_game_with_no_memory_for_furnishing_makes_do_as_a_build_does() {
    let faults = images_are_as_built(&too_large_to_furnish(), &["tap", "nes"]);
    assert!(faults.contains("so their rooms repeat") && !faults.contains("too large"), "{faults}");
}

#[test]
#[ignore = "slow"]
fn a_game_that_nearly_fits_a_cartridge_has_the_one_that_a_build_makes() {
    images_are_as_built(&nearly_a_cartridge(), &["rom"]);
}

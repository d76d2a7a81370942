//! A new name reaches every use, and nothing else.

use romancer::stock;
use romancer_base::{Diagnostic, Sources};
use romancer_edit::{Edit, Kind, sprites};
use romancer_formats::{Files, load};

use super::{text, try_edit};
use crate::fixture::{self, build};
use crate::support::seeds;

/// One of each kind is named `same`, and is marked with its kind wherever it is used.
const GAME: &str = r#"== game.toml
format = 1
title = "same"
player = { sprite = "wizard", room = "<room>", at = [32, 24] }
[counters]
<counter> = { show = '<sprite>' } # same
last = {}
== rooms.toml
[<room>] # same
text = "same"
features = [{ graphic = "<sprite>", at = [9, 9] }]
objects = [{ name = "<object>", at = [60, 8] }, { like = "<object>", at = [90, 8] }]
[[<room>.doors]]
wall = "left"
to = "cell"
[cell]
doors = [{ wall = "back", to = "<room>", object = "gate" }]
objects = [{ name = "rat", at = [9, 9], path = ["<room>", [1, 1]] }]
== objects.csv
object;state;graphic;text;movement;event;trigger;next;if;do;flags
<object>;first;<sprite>;same;;<event>;use;;<counter> > 1 and in <room> and not carrying <object>;"<counter> += 1; talk <node>";take
;<state>;;;;;use;<state>;<object>_1 is not <state>;"give <object>; go <room> 1 1";take
gate;same;gate;;;;<event>;;<object> is <state> or gate is same;;solid
;open;;;;;;;;;win
rat;same;ball;;guard;;;;;;
== sounds.toml
[effects]
<event> = "c4"
== talk/a.yarn
title: <node>
---
Same: The same {$<counter>} again. // same
<<if state("<object>") == "<state>" and "<room>" is room() and visited("<node>")>>
    <<set $<counter> to $<counter> + 1>>
    <<emit <event>>>
    <<sound <event>>>
    <<give <object>>>
    <<walk <object> 9 9>>
    <<go <room> 9 9>>
<<elseif carrying("<object>_1") or state("gate") == "same">>
    <<jump <node>>>
<<endif>>
===
== minds/own.og
mind visitor { travel_to(Room.<ROOM>) } // Room.SAME
== gfx/own.hex
sprite <sprite> 8x1 ; same
FF
== tests/a.play
take <object> # same
avoid gate <object>_1
enter <room>
expect state <object>_1 <state>
expect state gate same
expect count <counter> 1
expect carrying <object>
shot same"#;

fn game(renamed: &str) -> Files {
    let marks = ["room", "object", "state", "sprite", "event", "node", "counter"];
    let text = marks.iter().fold(GAME.to_owned(), |text, mark| {
        let name = if *mark == renamed { "other" } else { "same" };
        let text = text.replace(&format!("<{mark}>"), name);
        text.replace(&format!("<{}>", mark.to_uppercase()), &name.to_uppercase())
    });
    fixture::files(&text)
}

fn rename(files: &Files, kind: Kind, from: &str, to: &str) -> Result<Files, String> {
    try_edit(files, Edit::Rename { kind, from: from.into(), to: to.into() })
}

#[test]
fn each_kind_of_name_is_changed_wherever_it_is_used_and_nowhere_else() {
    let before = game("");
    let mut report = Vec::new();
    load(&before, None, stock(), &mut Sources::default(), &mut report);
    assert!(!report.iter().any(Diagnostic::is_error), "{report:?}");
    for (mark, kind) in [
        ("room", Kind::Room),
        ("object", Kind::Object),
        ("state", Kind::State("same".into())),
        ("sprite", Kind::Sprite),
        ("event", Kind::Event),
        ("node", Kind::Node),
        ("counter", Kind::Counter),
    ] {
        let (renamed, expected) = (rename(&before, kind, "Same", "other").unwrap(), game(mark));
        for file in expected.0.keys() {
            assert_eq!(text(&renamed, file), text(&expected, file), "{mark}");
        }
    }
    for (kind, to, words) in [
        (Kind::Room, "Cell", "in use already"),
        (Kind::Sprite, "wizard", "in use already"),
        (Kind::Object, "two words", "not a name"),
        (Kind::Object, "after", "reserved"),
    ] {
        let refusal = rename(&before, kind, "same", to).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
#[ignore = "slow"]
fn an_example_with_new_names_has_the_same_roms_and_its_script_is_still_read() {
    for mut files in [fixture::ferry(), fixture::minds(), fixture::wonders()] {
        // A save has a sum of the names.
        fixture::edit(&mut files, "game.toml", |text| text.replace("save = true", ""));
        fixture::edit(&mut files, "play", |text| {
            text.replace("\nsave", "\n#").replace("\nload", "\n#")
        });
        let built = build(&files);
        let game = &built.compiled.game;
        let script = files.0.remove("play").unwrap();
        files.0.insert("tests/a.play".into(), script);
        let objects = game.named_objects().iter().filter(|it| it.like.is_none());
        let last = objects
            .clone()
            .filter_map(|it| Some((it, it.states.iter().rfind(|it| it.name != "dead")?)));
        let own = game.events.iter().skip(3).filter(|it| !it.starts_with('@'));
        let mut names =
            Vec::from_iter(last.map(|it| (Kind::State(it.0.name.clone()), it.1.name.clone())));
        names.extend(objects.map(|it| (Kind::Object, it.name.clone())));
        names.extend(game.rooms.iter().map(|it| (Kind::Room, it.name.clone())));
        names.extend(own.map(|it| (Kind::Event, it.clone())));
        names.extend(game.story.nodes.iter().map(|it| (Kind::Node, it.name.clone())));
        names.extend(sprites(&files).into_iter().map(|it| (Kind::Sprite, it.name)));
        let step = 10_usize.div_ceil(seeds(1).end as usize);
        for (kind, name) in names.into_iter().step_by(step) {
            files = rename(&files, kind, &name, &format!("{name}_new"))
                .unwrap_or_else(|why| panic!("{name}: {why}"));
        }
        let script = files.0.remove("tests/a.play").unwrap();
        files.0.insert("play".into(), script);
        assert!(build(&files).image() == built.image());
    }
}

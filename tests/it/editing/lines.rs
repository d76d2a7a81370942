//! An edit changes only the lines that it must.

use encoding_rs::WINDOWS_1252;

use super::{only, parse, text, try_edit};

/// In each case a line that starts with `-` is only in the file before, and one with `+` only after.
fn check(file: &str, place: &str, cases: &[(&str, &str)]) {
    for (edit, diff) in cases {
        let side = |own, other| {
            let lines = diff.split_inclusive('\n').filter(|line| !line.starts_with(other));
            String::from_iter(lines.map(|line| line.strip_prefix(own).unwrap_or(line)))
        };
        let edited =
            try_edit(&only(file, side('-', '+')), parse(&format!("{{ {place}, {edit} }}")));
        assert_eq!(text(&edited.unwrap(), file), side('+', '-'), "{edit}");
    }
}

#[test]
fn a_toml_file_keeps_its_comments_order_and_layout() {
    let set =
        |path: &str, value: &str| format!(r#""edit": "set", "path": [{path}], "value": {value}"#);
    let insert = |path: &str, value: &str| set(path, value).replace("set", "insert");
    let new = r#"{ "name": "new", "at": [5, 6] }"#;
    let cases = [
        (
            set(r#""hall", "objects", 1, "at""#, "[7, 8, 9]"),
            "# Rooms\n[Hall]  # first\nObjects = [\n  {name='a',at=[1,2]}, # one\n\
             -  {name='b',AT=[3,4]}, # two\n+  {name='b',AT=[7, 8, 9]}, # two\n]\n",
        ),
        (
            set(r#""hall", "colour""#, r#""red""#),
            "[hall]\ndark = true # why\n+colour = \"red\"\n\n# Next\n[cell]\n",
        ),
        (
            set(r#""hall", "dark""#, "true"),
            "-hall = { sections = 4 }\n+hall = { sections = 4, dark = true }\n",
        ),
        (
            set(r#""hall", "dark""#, "null"),
            "-hall = { sections = 4, dark = true }\n+hall = { sections = 4 }\n",
        ),
        (set(r#""hall", "dark""#, "true"), "hall.sections = 4\n+hall.dark = true\n"),
        (set(r#""hall", "text""#, r#""Say \"no\"\\""#), "[hall]\n+text = 'Say \"no\"\\'\n"),
        (
            set(r#""cell""#, r#"{ "sections": 8 }"#),
            "[hall]\ndark = true\n# The end\n+\n+[cell]\n+sections = 8\n",
        ),
        (
            set(r#""counters", "coins""#, r#"{ "max": 9 }"#),
            "a = 1\n+\n+[counters]\n+coins = { max = 9 }\n",
        ),
        (set(r#""hall""#, "null"), "# About the file\n-\n-[hall]\n-dark = true\n\n[cell]\n"),
        (
            insert(r#""hall", "objects", 0"#, new),
            "[hall]\n+objects = [{ name = \"new\", at = [5, 6] }]\n",
        ),
        (
            insert(r#""hall", "objects", 1"#, new),
            "[hall]\n-objects = [{ name = 'a' }] # all\n\
             +objects = [\n+  { name = 'a' },\n+  { name = \"new\", at = [5, 6] },\n+] # all\n",
        ),
        (
            insert(r#""hall", "objects", 1"#, new),
            "[hall]\nobjects = [\n\t{ name = 'a' }, # one\n+\t{ name = \"new\", at = [5, 6] },\n]\n",
        ),
        (
            insert(r#""hall", "objects", 1"#, new),
            "[hall]\n[[hall.objects]]\nname = 'a'\n+\n+[[hall.objects]]\n+name = \"new\"\n+at = [5, 6]\n\n[cell]\n",
        ),
        (insert(r#""path", 1"#, "[3, 4]"), "-path = [[1, 2]]\n+path = [[1, 2], [3, 4]]\n"),
        (set(r#""all", 0"#, "null"), "-all = [1, 2, 3]\n+all = [2, 3]\n"),
        (set(r#""all", 2"#, "null"), "-all = [ 1, 2, 3 ]\n+all = [ 1, 2 ]\n"),
        (
            set(r#""all", 1"#, "null"),
            "all = [\n  1, # one\n  # more\n-  2, # two\n  3, # three\n]\n",
        ),
        (set(r#""all", 1"#, "null"), "all = [ # some\n  1, # one\n-  2, # two\n]\n"),
    ];
    check("rooms.toml", r#""file": "rooms.toml""#, &cases.each_ref().map(|it| (&*it.0, it.1)));
}

#[test]
fn a_table_keeps_its_separators_quotes_and_other_rows() {
    let cell = |column: &str, text: &str| {
        format!(r#""edit": "cell", "row": 1, "column": "{column}", "text": {text:?}"#)
    };
    let add = r#""edit": "addRow", "row": 1, "cells": [["state", "new"], ["text", "a; b"]]"#;
    let cases = [
        (
            cell("text", "Hi, you"),
            "My plot\n\nObject;State;Text\n\na ; b ; c\n- ; d ; e\n+ ; d ; Hi, you\n",
        ),
        (
            cell("text", "\"Hi,\" I say"),
            "object,state,text\na,b,c\n-,d,e\n+,d,\"\"\"Hi,\"\" I say\"\n",
        ),
        (
            cell("text", "f"),
            "object,state,text\na,b,\"two\nlines\"\n-,\"d\",\"e\"\n+,\"d\",\"f\"\n",
        ),
        (cell("text", "=1+1"), "object,state,text\na,b,c\n-,d,e\n+,d,\" =1+1\"\n"),
        (
            cell("flags", "take"),
            "-object\tstate\ttext\n+object\tstate\ttext\tflags\na\tb\tc\n-\td\n+\td\t\ttake\n",
        ),
        (cell("flags", ""), "object,state\na,b\n,d\n"),
        (
            r#""edit": "raiseRow", "row": 1, "to": 0"#.into(),
            "object,state,remarks\n+,d,e\na,b,c\n-,d,e\n",
        ),
        (add.into(), "object;state;text\na;b;c\n+;new;\"a; b\"\n\n;d;e"),
        (
            r#""edit": "removeRow", "row": 0"#.into(),
            "object,state,text\n-a,b,\"two\n-lines\"\n,d,e\n",
        ),
    ];
    check("objects.csv", r#""table": "objects""#, &cases.each_ref().map(|it| (&*it.0, it.1)));
}

#[test]
fn a_file_keeps_its_encoding_its_mark_and_each_lines_end() {
    let table =
        |text: &str| format!("object,state,text\r\na,b,Café crème à la fée\n,c,{text}\r,d,e\r\n");
    let set = |text: &str| {
        parse(&format!(
            r#"{{ "edit": "cell", "table": "objects", "row": 1, "column": "text", "text": "{text}" }}"#
        ))
    };
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("{text}\u{1A}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| WINDOWS_1252.encode(text).0.into(),
    ];
    for form in forms {
        let edited = try_edit(&only("objects.csv", form(&table("old"))), set("très bien")).unwrap();
        assert_eq!(edited.0["objects.csv"], form(&table("très bien")));
    }
    let refusal =
        try_edit(&only("objects.csv", forms[4](&table("old"))), set("Привет")).unwrap_err();
    assert!(refusal.contains("windows-1252") && refusal.contains("UTF-8"), "{refusal}");
}

#[test]
fn what_cannot_be_edited_safely_is_refused() {
    let mut files = only("rooms.toml", "[hall\n");
    files.0.insert("game.toml".into(), b"\xEF\xBB\xBFtitle = '\xFF'\n".into());
    files.0.insert("objects.csv".into(), b"object,state\na,b\n".into());
    for (edit, words) in [
        (r#""set", "file": "rooms.toml", "path": ["a"], "value": 1"#, "until its syntax is mended"),
        (r#""set", "file": "game.toml", "path": ["a"], "value": 1"#, "bytes that are no character"),
        (r#""set", "file": "../other.toml", "path": ["a"], "value": 1"#, "not one of a game's"),
        (r#""set", "file": "land.toml", "path": [3], "value": 1"#, "no such place"),
        (r#""cell", "table": "objects", "row": 1, "column": "state", "text": "x""#, "no such row"),
        (r#""cell", "table": "objects", "row": 0, "column": "a,b", "text": "x""#, "no column"),
        (r#""removeRow", "table": "../objects", "row": 0"#, "no such row"),
        (r#""talk", "file": "talk/../../a.yarn", "text": "x""#, "not a name"),
        (r#""talk", "file": "game.toml", "text": null"#, "not a name"),
        (r#""import", "file": "../a.png", "bytes": [], "size": null"#, "not a name"),
        (r#""import", "file": "a.png", "bytes": [1, 2], "size": null"#, "Not added"),
    ] {
        let refusal = try_edit(&files, parse(&format!(r#"{{ "edit": {edit} }}"#))).unwrap_err();
        assert!(refusal.contains(words), "{edit}: {refusal}");
    }
}

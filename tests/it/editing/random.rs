//! Random edits, to games that are saved in random forms.

use fastrand::Rng;
use romancer::stock;
use romancer_base::decode;
use romancer_edit::{Edit, Folder, Key, Kind, apply, sprites};
use romancer_formats::{Files, has_ending, outline};

use super::contents;
use crate::fixture;
use crate::support::{root, seeds};

const TEXTS: [&str; 7] =
    ["", "plain", "a, b; c", "\"Hi,\" I say", "two\nlines", "=A1 # née", "<b>'\\"];

fn saved_somehow(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let ends = &["\n", "\r\n", "\r"][rng.usize(..2)..][..rng.usize(1..=2)];
    let lines = decode(bytes);
    let mut text =
        String::from_iter(lines.lines().flat_map(|it| [it, ends[rng.usize(..ends.len())]]));
    text.truncate(if rng.bool() { text.len() } else { text.trim_end().len() });
    match rng.u8(..3) {
        0 => text.into(),
        1 => format!("\u{FEFF}{text}").into(),
        _ => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

/// A path to something in a tree, and that thing.
fn somewhere<'a>(rng: &mut Rng, tree: &'a toml::Value) -> (Vec<Key>, &'a toml::Value) {
    let (mut path, mut here) = (Vec::new(), tree);
    while path.is_empty() || rng.u8(..4) > 0 {
        let inner: Vec<_> = match here {
            toml::Value::Table(all) => {
                all.iter().map(|it| (Key::Name(it.0.clone()), it.1)).collect()
            }
            toml::Value::Array(all) => (0..).map(Key::Index).zip(all).collect(),
            _ => Vec::new(),
        };
        let Some((key, value)) = rng.choice(inner) else { break };
        path.push(key);
        here = value;
    }
    (path, here)
}

fn tree(files: &Files, file: &str) -> toml::Value {
    toml::Value::Table(decode(&files.0[file]).parse().unwrap())
}

fn random_edit(rng: &mut Rng, files: &Files) -> Edit {
    let (text, table) = (rng.choice(TEXTS).unwrap().to_owned(), "objects".to_owned());
    let row = rng.usize(..=outline::table(files, &table).unwrap().unwrap().rows.len());
    let column = rng.choice(&outline::columns(&table).unwrap()[2..]).unwrap().to_string();
    let file = rng.choice(["rooms.toml", "game.toml"]).unwrap().to_owned();
    let whole = tree(files, &file);
    let (mut path, value) = somewhere(rng, &whole);
    let sprite = |rng: &mut Rng| rng.choice(sprites(files));
    match (rng.u8(..11), value) {
        (0, _) => Edit::Cell { table, row, column, text },
        (1, _) => {
            Edit::AddRow { table, row, cells: vec![("state".into(), "new".into()), (column, text)] }
        }
        (2, _) if rng.bool() => Edit::RaiseRow { table, row, to: rng.usize(..=row) },
        (2, _) => Edit::RemoveRow { table, row },
        (3, _) => Edit::Talk { file: "talk/new.yarn".into(), text: rng.bool().then_some(text) },
        (4, _) if let Some(sprite) = sprite(rng) => Edit::Erase { name: sprite.name },
        (5, _) if let Some(mut sprite) = sprite(rng) => {
            let frames = &mut sprite.drawing.frames;
            let at = rng.usize(..frames[0].pixels.len());
            frames[0].pixels.replace_range(at..=at, &rng.u8(..5).to_string());
            frames.extend(
                rng.bool().then(|| romancer_edit::Cel { name: String::new(), ..frames[0].clone() }),
            );
            Edit::Draw {
                name: if rng.bool() { sprite.name } else { "fresh".into() },
                drawing: sprite.drawing,
            }
        }
        (6, _) if let Some(room) = tree(files, "rooms.toml").as_table().unwrap().keys().next() => {
            Edit::Rename { kind: Kind::Room, from: room.clone(), to: format!("room{}", rng.u8(..)) }
        }
        (7, _) => Edit::Set { file, path, value: None },
        (_, toml::Value::Array(all)) => {
            path.push(Key::Index(rng.usize(..=all.len())));
            Edit::Insert { file, path, value: all.first().cloned().unwrap_or(text.into()) }
        }
        (_, value) => {
            path.extend(value.is_table().then(|| Key::Name("text".into())));
            Edit::Set { file, path, value: Some(text.into()) }
        }
    }
}

/// What the edit should make of a tree, done plainly.
fn expected_tree(mut whole: toml::Value, edit: &Edit) -> toml::Value {
    let (Edit::Set { path, .. } | Edit::Insert { path, .. }) = edit else { return whole };
    let outer = path[..path.len() - 1].iter().fold(&mut whole, |here, key| match key {
        Key::Index(at) => &mut here[at],
        Key::Name(name) => &mut here[name],
    });
    match (edit.clone(), path[path.len() - 1].clone(), outer) {
        (Edit::Insert { value, .. }, Key::Index(at), toml::Value::Array(all)) => {
            all.insert(at, value)
        }
        (Edit::Set { value, .. }, Key::Index(at), toml::Value::Array(all)) => {
            _ = all.splice(at..=at, value)
        }
        (Edit::Set { value: Some(value), .. }, Key::Name(name), toml::Value::Table(all)) => {
            _ = all.insert(name, value)
        }
        (_, Key::Name(name), toml::Value::Table(all)) => _ = all.remove(&name),
        _ => unreachable!("the path was found in this tree"),
    }
    whole
}

#[test]
#[ignore = "slow"]
fn any_edit_reads_back_as_it_was_meant_and_its_undo_leaves_every_byte_as_it_was() {
    let mut made = 0;
    for seed in seeds(2) {
        let (rng, game) = (&mut Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let mut files =
            Files::read(&root().join(["starter", "roms/ferry"][seed as usize % 2])).unwrap();
        for (_, bytes) in files.0.iter_mut().filter(|file| !has_ending(file.0, ".png")) {
            *bytes = saved_somehow(rng, bytes);
        }
        fixture::save(&files, game.path());
        let (mut folder, mut history) =
            (Folder::new(game.path().into()), vec![contents(game.path())]);
        for _ in 0..30 {
            let edit = random_edit(rng, &files);
            let changes = apply(&files, std::slice::from_ref(&edit), stock()).unwrap_or_default();
            if changes.is_empty() {
                continue;
            }
            folder.commit("edit", &changes).unwrap();
            let before = std::mem::replace(&mut files, Files::read(game.path()).unwrap());
            match &edit {
                Edit::Set { file, .. } | Edit::Insert { file, .. } => {
                    assert_eq!(
                        tree(&files, file),
                        expected_tree(tree(&before, file), &edit),
                        "{edit:?}"
                    )
                }
                Edit::Cell { table, row, column, text } => {
                    let read = outline::table(&files, table).unwrap().unwrap();
                    assert_eq!(&read.rows[*row][read.column(column).unwrap()].text, text);
                }
                _ => {}
            }
            history.push(contents(game.path()));
        }
        for earlier in history.iter().rev().skip(1) {
            folder.undo().unwrap();
            assert!(contents(game.path()) == *earlier, "seed {seed}");
        }
        for later in &history[1..] {
            folder.redo().unwrap();
            assert!(contents(game.path()) == *later, "seed {seed}");
        }
        made += history.len() - 1;
    }
    assert!(made as u64 > 22 * seeds(2).end, "only {made} edits were made");
}

//! Names in the TOML files.

use romancer_base::decode;
use romancer_formats::Files;
use toml_edit::{DocumentMut, Item, Key, TableLike, Value};

use super::phrases::Renaming;
use crate::edits::Kind;
use crate::refusal::Refusal;
use crate::tree;

/// Paths from each file's name, without the numbers of items in lists. One that ends with `_` is
/// of a key, and any other is of a value.
fn places(kind: &Kind) -> &'static [&'static str] {
    match kind {
        Kind::Room => &[
            "rooms._",
            "rooms.*.doors.to",
            "rooms.*.objects.path",
            "rooms.*.inside",
            "game.player.room",
        ],
        Kind::Object => &[
            "rooms.*.objects",
            "rooms.*.things._",
            "rooms.*.creatures._",
            "rooms.*.locks.door",
            "rooms.*.locks.key",
            "rooms.*.objects.name",
            "rooms.*.objects.like",
            "rooms.*.doors.object",
            "rooms.*.doors.object.*",
            "rooms.*.squads.members",
            "rooms.*.squads.jobs",
            "rooms.*.squads.heal",
            "rooms.*.chain.holds",
        ],
        Kind::Sprite => &[
            "rooms.*.texture",
            "rooms.*.features",
            "rooms.*.features.graphic",
            "rooms.*.doors.tunnel.hazard",
            "game.player.sprite",
            "game.font",
            "game.counters.*.show",
            "land.*.graphic",
            "themes.*.sky",
            "themes.*.wall",
            "themes.*.floor",
            "themes.*.ceiling_line",
            "themes.*.floor_line",
            "themes.*.front_line",
            "themes.*.corner",
            "themes.*.ceiling_edge",
            "themes.*.floor_edge",
            "themes.*.arch",
            "themes.*.side_arch",
            "themes.*.steps",
            "themes.*.patches.sprites",
        ],
        Kind::Event => &["sounds.effects._"],
        Kind::Counter => &["game.counters._"],
        Kind::State(_) | Kind::Node => &[],
    }
}

/// Gives `visit` each item at the end of a path.
fn walk(item: &mut Item, path: &[&str], visit: &mut impl FnMut(&mut Item)) {
    if item.is_array() || item.is_array_of_tables() {
        let mut index = 0;
        while let Some(inner) = item.get_mut(index) {
            walk(inner, path, visit);
            index += 1;
        }
    } else if let [name, rest @ ..] = path {
        let entries = item.as_table_like_mut().into_iter().flat_map(TableLike::iter_mut);
        let wanted =
            entries.filter(|(key, _)| *name == "*" || key.get().eq_ignore_ascii_case(name));
        wanted.for_each(|(_, inner)| walk(inner, rest, visit));
    } else {
        visit(item);
    }
}

/// A table keeps its keys in the order in which they are put in, so all are put in again.
fn rename_key(table: &mut dyn TableLike, renaming: &Renaming<'_>) {
    let keys = Vec::from_iter(table.iter().filter_map(|it| table.key(it.0)).cloned());
    for key in keys {
        let item = table.remove(&key).unwrap_or_default();
        let renamed = Key::new(renaming.to)
            .with_leaf_decor(key.leaf_decor().clone())
            .with_dotted_decor(key.dotted_decor().clone());
        let key = if key.eq_ignore_ascii_case(renaming.from) { renamed } else { key };
        table.entry_format(&key).or_insert(item);
    }
}

fn rename_value(value: &mut Value, renaming: &Renaming<'_>) {
    if value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(renaming.from)) {
        let quote =
            if value.clone().decorated("", "").to_string().starts_with('\'') { '\'' } else { '"' };
        let decor = value.decor().clone();
        *value = format!("{quote}{}{quote}", renaming.to).parse().unwrap_or(renaming.to.into());
        *value.decor_mut() = decor;
    }
}

pub fn replace(files: &mut Files, renaming: &Renaming<'_>) -> Result<(), Refusal> {
    for place in places(renaming.kind) {
        let path = Vec::from_iter(place.split('.'));
        tree::edit(files, &format!("{}.toml", path[0]), |document| {
            match &path[1..] {
                [table @ .., "_"] => walk(document.as_item_mut(), table, &mut |item| {
                    item.as_table_like_mut().into_iter().for_each(|it| rename_key(it, renaming))
                }),
                value => walk(document.as_item_mut(), value, &mut |item| {
                    item.as_value_mut().into_iter().for_each(|it| rename_value(it, renaming))
                }),
            }
            Some(())
        })?;
    }
    Ok(())
}

pub struct Copy {
    pub like: String,
    pub name: String,
    /// Its name is made from what it is like, and is not written down.
    pub is_numbered: bool,
}

pub fn copies(files: &Files) -> Vec<Copy> {
    let text = files.0.get("rooms.toml").map(|bytes| decode(bytes)).unwrap_or_default();
    let (mut rooms, mut placed) = (text.parse::<DocumentMut>().unwrap_or_default(), Vec::new());
    for path in [&["*", "objects"][..], &["*", "doors", "object"]] {
        walk(rooms.as_item_mut(), path, &mut |item| {
            let get = |name: &str| {
                let entry =
                    item.as_table_like()?.iter().find(|it| it.0.eq_ignore_ascii_case(name))?;
                Some(entry.1.as_str()?.trim().to_lowercase())
            };
            placed.push((get("like"), get("name").or(item.as_str().map(str::to_lowercase))));
        });
    }
    let mut taken = Vec::from_iter(placed.iter().filter_map(|it| it.1.clone()));
    let copies = placed.into_iter().filter_map(|(like, name)| {
        let (like, is_numbered) = (like?, name.is_none());
        let name =
            name.or_else(|| (1..).map(|it| format!("{like}_{it}")).find(|it| !taken.contains(it)))?;
        taken.push(name.clone());
        Some(Copy { like, name, is_numbered })
    });
    copies.collect()
}

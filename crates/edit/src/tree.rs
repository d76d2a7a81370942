//! Values in a TOML file. Keys ignore letter case, as they do for the readers.

use romancer_formats::Files;
use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, TableLike, Value};

use crate::edits::Key;
use crate::refusal::Refusal;
use crate::text::{compare, rewrite};

const FILES: [&str; 5] = ["game.toml", "rooms.toml", "sounds.toml", "land.toml", "themes.toml"];
const INDENT: &str = "\n  ";

/// `change` gives nothing if the file has not the shape that it needs.
pub fn edit(
    files: &mut Files,
    file: &str,
    change: impl FnOnce(&mut DocumentMut) -> Option<()>,
) -> Result<(), Refusal> {
    if !FILES.contains(&file) {
        return Err(format!("`{file}` is not one of a game's TOML files."));
    }
    rewrite(files, file, |old| {
        let mut document: DocumentMut = old
            .parse()
            .map_err(|_| format!("{file} cannot be edited until its syntax is mended."))?;
        let unchanged = document.to_string();
        change(&mut document).ok_or_else(|| format!("{file} has no such place."))?;
        let mut new = document.to_string();
        if new == unchanged {
            return Ok(old.into());
        } else if !old.is_empty() && !old.ends_with('\n') && new.ends_with('\n') {
            new.pop();
        }
        Ok(new)
    })
}

/// A key, as this table has it.
pub fn spelt(table: &dyn TableLike, name: &str) -> String {
    table.iter().map(|it| it.0).find(|key| key.eq_ignore_ascii_case(name)).unwrap_or(name).into()
}

fn find<'a>(item: &'a mut Item, path: &[Key]) -> Option<&'a mut Item> {
    path.iter().try_fold(item, |item, key| match key {
        Key::Index(index) => item.get_mut(index),
        Key::Name(name) => {
            let table = item.as_table_like_mut()?;
            table.get_mut(&spelt(table, name))
        }
    })
}

fn text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().into()
}

fn inline(value: &toml::Value) -> Option<Value> {
    let mut value = value.to_string().parse().ok()?;
    if let Value::Array(array) = &mut value {
        spread(array);
    }
    Some(value)
}

/// A list of several tables has a line for each.
fn spread(array: &mut Array) {
    if array.len() > 1 && array.iter().all(Value::is_inline_table) {
        array.iter_mut().for_each(|item| *item.decor_mut() = toml_edit::Decor::new(INDENT, ""));
        array.set_trailing("\n");
        array.set_trailing_comma(true);
    }
}

pub fn set(
    files: &mut Files,
    file: &str,
    path: &[Key],
    value: &toml::Value,
) -> Result<(), Refusal> {
    edit(files, file, |document| put(document, path, inline(value)?))
}

/// Makes any tables that are missing on the way.
fn put(document: &mut DocumentMut, path: &[Key], mut value: Value) -> Option<()> {
    if let Some(item) = find(document.as_item_mut(), path) {
        let old = item.as_value_mut()?;
        *value.decor_mut() = old.decor().clone();
        *old = value;
        return Some(());
    }
    let (Key::Name(name), outer) = path.split_last()? else { return None };
    value.decor_mut().clear();
    if let (Value::InlineTable(table), []) = (&value, outer) {
        // A comment at the end of the file stays above the new heading.
        let (mut table, comment) = (table.clone().into_table(), text(Some(document.trailing())));
        let lines = comment.trim_end().lines().chain((!document.is_empty()).then_some(""));
        table.decor_mut().set_prefix(String::from_iter(lines.flat_map(|line| [line, "\n"])));
        document.set_trailing("");
        return document.insert(name, table.into()).is_none().then_some(());
    }
    if find(document.as_item_mut(), outer).is_none() {
        put(document, outer, InlineTable::new().into())?;
    }
    match find(document.as_item_mut(), outer)? {
        Item::Value(Value::InlineTable(table)) => {
            keeping_end(table, |it| _ = it.insert(name, value))
        }
        Item::Table(table) => _ = table.insert(name, value.into()),
        _ => return None,
    }
    Some(())
}

/// The space before the closing brace belongs to whichever value is last.
fn keeping_end(table: &mut InlineTable, change: impl FnOnce(&mut InlineTable)) {
    let end = table.iter_mut().last().and_then(|(_, last)| {
        let end = last.decor().suffix().cloned();
        last.decor_mut().set_suffix("");
        end
    });
    change(table);
    if let (Some((_, last)), Some(end)) = (table.iter_mut().last(), end) {
        last.decor_mut().set_suffix(end);
    }
}

/// What comes before each item and then before the closing bracket, for a change that adds or
/// removes one.
fn with_gaps(array: &mut Array, change: impl FnOnce(&mut Array, &mut Vec<String>)) {
    let mut gaps = Vec::from_iter(array.iter().map(|item| text(item.decor().prefix())));
    let (mut end, has_comma) = (text(Some(array.trailing())), array.trailing_comma());
    if let Some(last) = array.iter_mut().last().filter(|_| !has_comma) {
        end.insert_str(0, &text(last.decor().suffix()));
        last.decor_mut().set_suffix("");
    }
    gaps.push(end);
    change(array, &mut gaps);
    array.set_trailing(gaps.pop().unwrap_or_default());
    array.iter_mut().zip(gaps).for_each(|(item, gap)| item.decor_mut().set_prefix(gap));
}

pub fn insert(
    files: &mut Files,
    file: &str,
    path: &[Key],
    value: &toml::Value,
) -> Result<(), Refusal> {
    edit(files, file, |document| {
        let ((&Key::Index(at), list), value) = (path.split_last()?, inline(value)?) else {
            return None;
        };
        if find(document.as_item_mut(), list).is_none() {
            put(document, list, Array::new().into())?;
        }
        match find(document.as_item_mut(), list)? {
            Item::ArrayOfTables(tables) if at == tables.len() => {
                tables.push(value.as_inline_table()?.clone().into_table());
            }
            Item::Value(Value::Array(array)) if at <= array.len() => insert_into(array, at, value),
            _ => return None,
        }
        Some(())
    })
}

fn insert_into(array: &mut Array, at: usize, value: Value) {
    let mut is_one_line = true;
    with_gaps(array, |array, gaps| {
        is_one_line = !gaps.concat().contains('\n');
        let mut indents =
            gaps[..array.len()].iter().filter_map(|gap| Some(&gap[gap.rfind('\n')?..]));
        let indent = indents.next().unwrap_or(INDENT).to_owned();
        // A comment stays on the line of the item that it follows.
        let own = match gaps[at].find('\n') {
            Some(end) => String::from_iter(gaps[at].drain(..end)) + &indent,
            None if at == 0 && !array.is_empty() => std::mem::replace(&mut gaps[0], " ".into()),
            None => " ".repeat(at.min(1)),
        };
        gaps.insert(at, own);
        array.insert_formatted(at, value.decorated("", ""));
    });
    if is_one_line {
        spread(array);
    }
}

/// Comments that have lines of their own are left, as they may be about something else.
pub fn remove(files: &mut Files, file: &str, path: &[Key]) -> Result<(), Refusal> {
    let old = files.0.get(file).map(|bytes| romancer_base::decode(bytes)).unwrap_or_default();
    edit(files, file, |document| {
        let (key, outer) = path.split_last()?;
        match (key, find(document.as_item_mut(), outer)?) {
            (Key::Name(name), Item::Table(table)) => _ = table.remove(&spelt(table, name)),
            (Key::Name(name), Item::Value(Value::InlineTable(table))) => {
                keeping_end(table, |table| _ = table.remove(&spelt(table, name)))
            }
            (&Key::Index(at), Item::ArrayOfTables(tables)) if at < tables.len() => {
                _ = tables.remove(at)
            }
            (&Key::Index(at), Item::Value(Value::Array(array))) if at < array.len() => {
                remove_from(array, at)
            }
            _ => return None,
        }
        Some(())
    })?;
    rewrite(files, file, |new| {
        let [old, new] = [&*old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let stretches = compare(&old, &new).into_iter().flat_map(|(is_same, was, is)| {
            let is_lost = move |line: &&&str| !is_same && line.trim_start().starts_with('#');
            old[was].iter().filter(is_lost).chain(&new[is])
        });
        Ok(stretches.copied().collect())
    })
}

fn remove_from(array: &mut Array, at: usize) {
    with_gaps(array, |array, gaps| {
        array.remove(at);
        let before = gaps.remove(at);
        match (before.rfind('\n'), gaps[at].find('\n')) {
            (Some(start), Some(end)) => gaps[at].replace_range(..end, &before[..start]),
            (start, None) if start.is_some() || at < array.len() => gaps[at] = before,
            _ => {}
        }
    })
}

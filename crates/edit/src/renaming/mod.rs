//! A new name for something, in every file that uses it.

mod phrases;
mod trees;

use romancer_base::{Diagnostic, Sources, Stock};
use romancer_formats::{Files, has_ending, load};

use crate::edits::Kind;
use crate::refusal::{Refusal, check_name};
use crate::text::rewrite;
use crate::{sheet, table};
use phrases::{Language, Renaming};

/// The result is read again, and refused if it has a fault that the game had not.
pub fn rename(
    files: &mut Files,
    kind: &Kind,
    from: &str,
    to: &str,
    stock: &Stock,
) -> Result<(), Refusal> {
    check_name(to)?;
    let copies = trees::copies(files);
    let of = |object: &str| {
        let its = copies.iter().filter(|copy| copy.like.eq_ignore_ascii_case(object));
        Vec::from_iter(its)
    };
    let mut owners = Vec::new();
    if let Kind::State(object) = kind {
        owners.extend(of(object).into_iter().map(|copy| copy.name.clone()));
        owners.push(object.to_lowercase());
    }
    let mut names = vec![(from.to_lowercase(), to.to_owned())];
    if *kind == Kind::Object {
        let numbered = of(from).into_iter().filter(|copy| copy.is_numbered);
        names.extend(
            numbered.map(|it| (it.name.clone(), format!("{to}{}", &it.name[from.len()..]))),
        );
    }
    let before = files.clone();
    for (from, to) in &names {
        let (mut probe, taken) = (before.clone(), to.to_lowercase());
        replace(&mut probe, &Renaming { kind, owners: &owners, from: &taken, to: "_" })?;
        if taken != *from && probe.0 != before.0 {
            return Err(format!("The name `{to}` is in use already."));
        }
        replace(files, &Renaming { kind, owners: &owners, from, to })?;
    }
    if files.0 == before.0 && from != to {
        return Err(format!("Nothing is named `{from}`."));
    }
    let [old, new] = [&before, files].map(|files| errors(files, stock));
    match new.iter().find(|error| old.iter().all(|it| it.message != error.message)) {
        Some(error) if new.len() > old.len() => {
            Err(format!("Not renamed, as then {}.", error.message))
        }
        _ => Ok(()),
    }
}

fn errors(files: &Files, stock: &Stock) -> Vec<Diagnostic> {
    let mut report = Vec::new();
    load(files, None, stock, &mut Sources::default(), &mut report);
    report.retain(Diagnostic::is_error);
    report
}

fn replace(files: &mut Files, renaming: &Renaming<'_>) -> Result<(), Refusal> {
    trees::replace(files, renaming)?;
    for table in ["objects", "spells"] {
        replace_in_table(files, table, renaming)?;
    }
    for file in Vec::from_iter(files.0.keys().cloned()) {
        let kinds = [
            (".yarn", Language::Yarn),
            (".play", Language::Script),
            (".og", Language::Ogham),
            ("translations.csv", Language::Words),
        ];
        if let Some((_, language)) = kinds.into_iter().find(|kind| has_ending(&file, kind.0)) {
            rewrite(files, &file, |text| Ok(renaming.in_text(text, language)))?;
        }
    }
    match renaming.kind {
        Kind::Sprite => sheet::rename(files, renaming.from, renaming.to),
        _ => Ok(()),
    }
}

fn replace_in_table(
    files: &mut Files,
    table: &str,
    renaming: &Renaming<'_>,
) -> Result<(), Refusal> {
    let Some(outline) = table::read(files, table)? else { return Ok(()) };
    let (mut pieces, mut object) = (Vec::new(), String::new());
    for row in &outline.rows {
        let named = outline.column("object").and_then(|at| row.get(at));
        object = named.filter(|it| !it.text.is_empty()).map_or(object, |it| it.text.to_lowercase());
        for (cell, heading) in row.iter().zip(&outline.header) {
            let is_name = cell.text.eq_ignore_ascii_case(renaming.from);
            let text = match (&*heading.text.to_lowercase(), renaming.kind) {
                ("if" | "do", _) => renaming.in_text(&cell.text, Language::Cell),
                ("object" | "core", Kind::Object)
                | ("graphic", Kind::Sprite)
                | ("event" | "trigger", Kind::Event)
                    if is_name =>
                {
                    renaming.to.into()
                }
                ("state" | "next", Kind::State(_))
                    if is_name && renaming.owners.contains(&object) =>
                {
                    renaming.to.into()
                }
                _ => continue,
            };
            pieces.extend(
                (text != cell.text).then(|| table::written(&outline, cell.bytes.clone(), &text)),
            );
        }
    }
    table::splice(files, &outline, pieces)
}

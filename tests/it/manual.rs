//! The manual's examples, taken from its pages and built; and its links.
//!
//! A case in `tests/manual` is a game in the form of `fixture`, with these additions:
//!
//! - a line `<< PAGE WORDS` stands for the one example on that page that has those words;
//! - a case named `GROUP_...` has the files of `tests/manual/GROUP/` in its `gfx/`, or where its
//!   text names them, in `pictures/`;
//! - each has the `music/` of `roms/minds`;
//! - `== flat.asm` is assembled alone;
//! - `== mistake` comes last. Its lines of `RIGHT => WRONG` must make a dead end.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::command_line::{contents, romancer};
use crate::fixture;
use crate::support::{cases, name, root};

const TUTORIAL: &str = "tutorial-files.md";
/// `tests/browser` follows this one.
const STUDIO_TUTORIAL: &str = "tutorial.md";

/// Commands and what they print. Any other block, even one with no info string, needs a case.
const NOT_BUILT: [&str; 3] = ["sh", "json", "text"];

struct Block {
    page: String,
    line: usize,
    info: String,
    text: String,
}

fn blocks(page: &Path) -> Vec<Block> {
    let (source, mut found) = (read_to_string(page).unwrap(), Vec::new());
    let mut lines = (1..).zip(source.lines());
    while let Some((line, fence)) = lines.next() {
        if let Some(info) = fence.trim_start().strip_prefix("```") {
            let inside = lines.by_ref().map(|it| it.1).take_while(|it| it.trim() != "```");
            let text = inside.flat_map(|it| [it, "\n"]).collect();
            found.push(Block { page: format!("{}.md", name(page)), line, info: info.into(), text });
        }
    }
    found
}

fn with_ending(folder: &str, ending: &str) -> Vec<PathBuf> {
    let mut paths = cases(folder, "");
    paths.retain(|path| path.extension().is_some_and(|it| it == ending));
    paths
}

/// So that an edit can neither miss nor hit twice.
fn replace_once(text: &str, old: &str, new: &str) -> String {
    assert_eq!(text.matches(old).count(), 1, "`{old}` must be once in:\n{text}");
    text.replace(old, new)
}

/// A block whose info string names a file is added to its end, unless it is a `diff` or new Yarn. A `text`
/// block has lines that the command before it prints, and says whether that is meant to fail.
#[test]
#[ignore = "slow"]
fn the_tutorial_works_as_it_is_written() {
    let (folder, blocks) =
        (tempfile::tempdir().unwrap(), blocks(&root().join("docs").join(TUTORIAL)));
    let (mut printed, mut failures) = (String::new(), 0);
    for (at, Block { line, info, text, .. }) in blocks.iter().enumerate() {
        let (kind, file) = info.split_once(' ').unwrap_or((info, ""));
        let path = folder.path().join("my_game").join(file);
        match (kind, file) {
            ("sh", "") => {
                let fails = blocks.get(at + 1).is_some_and(|next| next.text.starts_with("error:"));
                for command in text.lines().filter(|it| !it.starts_with("romancer play ")) {
                    let arguments = command.strip_prefix("romancer ").unwrap();
                    let (status, out, errors) = romancer(folder.path(), arguments);
                    printed = out + &errors;
                    assert_eq!(
                        (status, !errors.is_empty()),
                        (fails.into(), fails),
                        "{command}: {printed}"
                    );
                    failures += status;
                }
            }
            ("text", "") => {
                assert!(text.lines().all(|it| printed.contains(it)), "line {line}: {printed}");
            }
            (_, "") => panic!("{TUTORIAL}:{line}: name the block's file in its info string"),
            ("diff", _) => {
                let [old, new] = ['-', '+'].map(|mark| {
                    String::from_iter(
                        text.split_inclusive('\n').filter_map(|it| it.strip_prefix(mark)),
                    )
                });
                let edited = replace_once(&read_to_string(&path).unwrap(), &old, &new);
                std::fs::write(path, edited).unwrap();
            }
            ("yarn", _) => {
                std::fs::create_dir(path.parent().unwrap()).unwrap();
                std::fs::write(path, text).unwrap();
            }
            _ => std::fs::write(&path, read_to_string(&path).unwrap() + text).unwrap(),
        }
    }
    assert_eq!(failures, 1, "the tutorial makes one mistake");
    for ending in ["z80", "nes"] {
        assert!(folder.path().join("my_game/out/my_game").with_extension(ending).exists());
    }
}

/// A case with its examples put in, and which those are.
fn complete(case: &Path, examples: &[Block]) -> (String, Vec<usize>) {
    let (mut text, mut used) = (String::new(), Vec::new());
    for line in read_to_string(case).unwrap().split_inclusive('\n') {
        let Some((page, words)) = line.strip_prefix("<< ").and_then(|it| it.trim().split_once(' '))
        else {
            text += line;
            continue;
        };
        let fits = |at: &usize| examples[*at].page == page && examples[*at].text.contains(words);
        let found = Vec::from_iter((0..examples.len()).filter(fits));
        assert_eq!(found.len(), 1, "{}: one example in {page} must have `{words}`", name(case));
        text += &examples[found[0]].text;
        used.extend(found);
    }
    assert!(!used.is_empty(), "{} covers no example", name(case));
    (text, used)
}

fn save(group: &str, text: &str) -> TempDir {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), fixture::files(text));
    let art = root().join("tests/manual").join(group);
    if art.is_dir() {
        files.0.extend(contents(&art).into_iter().map(|(file, bytes)| {
            let picture = format!("pictures/{file}");
            (if text.contains(&picture) { picture } else { format!("gfx/{file}") }, bytes)
        }));
    }
    files.0.extend(fixture::minds().0.into_iter().filter(|file| file.0.starts_with("music/")));
    fixture::save(&files, folder.path());
    folder
}

fn build(case: &str, text: &str) {
    let group = case.split('_').next().unwrap();
    let (text, mistake) = text.split_once("== mistake\n").unwrap_or((text, ""));
    let expect = |folder: &TempDir, arguments: &str, status: i32, words: &str| {
        let (actual, out, errors) = romancer(folder.path(), arguments);
        assert!(actual == status && out.contains(words), "{case}: {arguments}: {out}{errors}");
    };
    let folder = save(group, text);
    if text.contains("== flat.asm\n") {
        return expect(&folder, "asm flat.asm --cpu z80 -o flat.bin", 0, "");
    }
    // `check` links both ROMs, but spends no time on packing a cartridge. A fragment may warn.
    let is_recipe = group == "recipes";
    expect(&folder, "check .", 0, if is_recipe { "0 errors, 0 warnings" } else { "0 errors" });
    if is_recipe || text.contains("== play\n") {
        // The rules are the same on both machines, and this one is the quicker to emulate.
        expect(&folder, "run . --target spectrum --script tests/script.play", 0, "won ");
    }
    if is_recipe {
        expect(&folder, "prove .", 0, "safe");
    }
    if !mistake.is_empty() {
        let spoilt = mistake.lines().fold(text.to_owned(), |text, change| {
            let change = change.replace("\\n", "\n");
            let (right, wrong) = change.split_once(" => ").unwrap();
            replace_once(&text, right, wrong)
        });
        expect(&save(group, &spoilt), "prove .", 1, "dead_end");
    }
}

#[test]
#[ignore = "slow"]
fn every_example_builds_and_every_recipe_is_safe_and_won() {
    let pages = with_ending("docs", "md").into_iter().chain([root().join("README.md")]);
    let mut examples: Vec<_> = pages.flat_map(|page| blocks(&page)).collect();
    examples.retain(|block| ![TUTORIAL, STUDIO_TUTORIAL].contains(&&*block.page));
    examples.retain(|block| !NOT_BUILT.contains(&&*block.info));

    let paths = with_ending("tests/manual", "game");
    let (games, used): (Vec<_>, Vec<_>) =
        paths.iter().map(|case| complete(case, &examples)).unzip();
    let used = used.concat();
    let bare =
        examples.iter().enumerate().filter(|(at, it)| it.info.is_empty() || !used.contains(at));
    let bare: Vec<_> = bare.map(|(_, it)| format!("{}:{}", it.page, it.line)).collect();
    assert!(bare.is_empty(), "these need an info string and a case in tests/manual: {bare:?}");

    // Each case waits for its commands, so two threads halve the time.
    std::thread::scope(|scope| {
        for first in 0..2 {
            let share = paths.iter().zip(&games).skip(first).step_by(2);
            scope.spawn(move || share.for_each(|(case, text)| build(name(case), text)));
        }
    });
}

/// As GitHub and mdBook name them.
fn anchors(page: &Path) -> Vec<String> {
    let text = read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let is_kept = |it: &char| it.is_alphanumeric() || "-_".contains(*it);
    let anchor = |line: &str| {
        line.trim_start_matches(['#', ' ']).replace(' ', "-").chars().filter(is_kept).collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_and_picture_leads_somewhere() {
    let mut broken = Vec::new();
    for page in with_ending("docs", "md").into_iter().chain([root().join("README.md")]) {
        let text = read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).contains(&anchor.into()))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_book_has_every_page_and_every_example_game() {
    let read = |page: &str| read_to_string(root().join("docs").join(page)).unwrap();
    let (contents, examples) = (read("SUMMARY.md"), read("examples.md"));
    for page in with_ending("docs", "md").iter().map(|it| name(it)).filter(|it| *it != "SUMMARY") {
        assert!(contents.contains(&format!("]({page}.md)")), "add {page}.md to docs/SUMMARY.md");
    }
    for game in cases("roms", "").iter().filter(|it| it.is_dir()).map(|it| name(it)) {
        assert!(examples.contains(&format!("](../roms/{game})")), "add {game} to docs/examples.md");
    }
}

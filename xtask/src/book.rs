//! The manual as a book that can be searched, with the example games playable in it.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::packages::files_under;
use crate::{games_in, romancer, root};

/// The `src` and the `build-dir` of book.toml.
const PAGES: &str = "out/book-pages";
const BOOK: &str = "out/book";

pub fn book() -> Result<ExitCode> {
    // Asked first, as the games take a while to build.
    let probe = Command::new("mdbook").arg("--version").output();
    probe.context("cannot run mdbook; install it with `cargo install mdbook --locked`")?;
    let status = romancer(&["build", "--web"], games_in("roms")?);
    if status != ExitCode::SUCCESS {
        return Ok(status);
    }

    let pages = root().join(PAGES);
    if pages.exists() {
        fs::remove_dir_all(&pages)?;
    }
    fs::create_dir_all(&pages)?;
    for (name, path) in files_under(&root().join("docs"))? {
        if name.ends_with(".md") {
            let page = relink(&fs::read_to_string(path)?, &pages);
            fs::write(pages.join(&name), page.with_context(|| format!("in docs/{name}"))?)?;
        } else {
            copy(&path, &pages.join(name))?;
        }
    }

    let status = Command::new("mdbook").arg("build").current_dir(root()).status()?;
    ensure!(status.success(), "mdbook failed");
    println!("wrote {}", root().join(BOOK).join("index.html").display());
    Ok(ExitCode::SUCCESS)
}

/// Mends each link that leads out of `docs`. A picture is brought into the book, a game's folder
/// becomes the page that plays it, and a source file is only named.
fn relink(mut page: &str, pages: &Path) -> Result<String> {
    let mut mended = String::new();
    while let Some((before, after)) = page.split_once("](../") {
        let (before, words) = before.rsplit_once('[').context("a link has no `[`")?;
        let (target, after) = after.split_once(')').context("a link has no `)`")?;
        let game = target.strip_prefix("roms/").filter(|name| !name.contains('/'));
        let link = if before.ends_with('!') {
            copy(&root().join(target), &pages.join(target))?;
            format!("[{words}]({target})")
        } else if let Some(name) = game {
            let player = format!("play/{name}.html");
            copy(&root().join(format!("{target}/out/{name}.html")), &pages.join(&player))?;
            format!("[{words}]({player})")
        } else if words.contains(target) {
            words.to_owned()
        } else {
            format!("{words} (`{target}`)")
        };
        mended.extend([before, &link]);
        page = after;
    }
    Ok(mended + page)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().expect("a file is in a folder"))?;
    fs::copy(from, to).with_context(|| format!("cannot copy {}", from.display()))?;
    Ok(())
}

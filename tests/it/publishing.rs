//! A game's web page, and names that must work on every computer. `tests/browser` plays the page.

use std::collections::BTreeSet;
use std::fs::{File, read, read_to_string};
use std::path::Path;
use std::process::Command;

use romancer_formats::portable;
use tempfile::TempDir;

use crate::command_line::{romancer, workshop};
use crate::support::{has_tool, root, skip};

const TITLE: &str = "</title><b>&lt;\"{game}";

/// With the page's description of the game.
fn page(folder: &TempDir, name: &str) -> (String, serde_json::Value) {
    let page = read_to_string(folder.path().join(name)).unwrap();
    let described = page.split_once("id=\"game\">").unwrap().1.split_once('<').unwrap().0;
    let game = serde_json::from_str(described).unwrap();
    (page, game)
}

#[test]
fn each_language_has_a_page_and_a_zip_of_it_in_which_the_title_stays_text() {
    let folder = workshop();
    let game = folder.path().join("tiny");
    let settings = format!(
        "format = 1\ntitle = '{TITLE}'\nplayer = {{ sprite = 'wizard', room = 'hall', at = [32, 24] }}"
    );
    std::fs::write(game.join("game.toml"), settings).unwrap();
    let words = format!("text,de\n\"{}\",Größe", TITLE.replace('"', "\"\""));
    std::fs::write(game.join("translations.csv"), words).unwrap();
    let (status, out, errors) = romancer(folder.path(), "build tiny --web --target nes --out .");
    assert!(status == 0 && out.contains("tiny.de.html"), "{out}{errors}");

    let (own, described) = page(&folder, "tiny.html");
    assert!(own.contains("<title>&lt;/title&gt;&lt;b&gt;&amp;lt;&quot;{game}</title>"));
    assert!(!own.contains("<b>"));
    assert_eq!(described["machines"].as_array().unwrap().len(), 1);
    assert!(page(&folder, "tiny.de.html").0.contains("<title>Größe</title>"));
    let zip = File::open(folder.path().join("tiny.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    assert_eq!(zip.len(), 1);
    assert!(std::io::read_to_string(zip.by_name("index.html").unwrap()).unwrap() == own);
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn names_that_windows_would_refuse_get_warnings_and_still_work() {
    let folder = workshop();
    let game = folder.path().join("<!--<script>");
    std::fs::rename(folder.path().join("tiny"), &game).unwrap();
    for (name, text) in [("gfx/Aux.hex", ""), ("tests/why?.play", "shot nul")] {
        std::fs::write(game.join(name), text).unwrap();
    }
    let (status, _, errors) = romancer(&game, "check .");
    assert_eq!((status, errors.matches("Windows would refuse").count()), (0, 3), "{errors}");
    for part in ["`gfx/Aux.hex`, as `aux` is the name of a device", "have `?` in it", "why?.play:1"]
    {
        assert!(errors.contains(part), "{errors}");
    }
    let (status, out, _) = romancer(&game, "build . --web --target nes --out ..");
    assert!(status == 0 && out.contains("refuse `<!--<script>`"), "{out}");
    assert_eq!(page(&folder, "<!--<script>.html").1["name"], "<!--<script>");
}

#[test]
fn only_the_names_that_windows_refuses_are_warned_of() {
    let refused = "CON|nul.tar.gz|aux .txt|gfx/com1.hex|lpt³|prn/a|a:b|a\\b|a*|a.|a /b|a\tb|conin$";
    refused.split('|').for_each(|path| assert!(portable::check(path).is_some(), "{path}"));
    let allowed = "console|com|com10|a.con|./a|.gitignore|mon café/it's #1.png|a b";
    allowed.split('|').for_each(|path| assert_eq!(portable::check(path), None));
}

fn paths_under(folder: &Path, prefix: &str) -> Vec<String> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    let paths = entries.flat_map(|entry| match &*entry.file_name().into_string().unwrap() {
        ".git" | "target" | "out" | "node_modules" | "corpus" | "artifacts" => Vec::new(),
        name if entry.file_type().unwrap().is_dir() => {
            let path = format!("{prefix}{name}");
            [paths_under(&entry.path(), &format!("{path}/")), vec![path]].concat()
        }
        name => vec![format!("{prefix}{name}")],
    });
    paths.collect()
}

#[test]
fn windows_and_macos_can_check_out_the_project() {
    // Of the 260 that git has on Windows, this leaves 100 for the checkout's own folder.
    const LONGEST_PATH: usize = 160;
    let mut seen = BTreeSet::new();
    for path in paths_under(root(), "") {
        assert_eq!(portable::check(&path), None);
        assert!(path.len() <= LONGEST_PATH && !root().join(&path).is_symlink(), "{path}");
        assert!(seen.insert(path.to_lowercase()), "{path} differs from another only in case");
    }
    assert!(seen.contains("web/index.html"));
}

#[test]
fn the_emulators_module_names_no_folder_of_whoever_built_it() {
    let module = read(root().join("web/emulator.wasm")).unwrap();
    let text = String::from_utf8_lossy(&module).replace('\\', "/");
    assert!(text.contains("crates/emulator/src/"), "it has the paths of its panics");
    for folder in ["/crates/emulator/", ".cargo/", "registry/", "/rustlib/"] {
        assert!(!text.contains(folder), "{folder}");
    }
}

#[test]
#[ignore = "slow"]
fn the_page_plays_in_chromium_and_firefox() {
    if !root().join("node_modules/puppeteer-core").exists() {
        return skip("puppeteer-core, which `npm ci` installs");
    } else if !["node", "chromium", "firefox-esr"].into_iter().all(has_tool) {
        return;
    }
    let mut node = Command::new("node");
    node.args(["--test", "tests/browser/web.test.js"])
        .env("ROMANCER", env!("CARGO_BIN_EXE_romancer"));
    let output = node.current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

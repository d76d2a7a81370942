//! The commands that help to make a game: `new`, `check`, `size`, `gfx`, GIFs and help.

use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use image::AnimationDecoder;
use serde_json::{Value, json};

use crate::command_line::{contents, romancer, workshop};

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
}

fn json_of(folder: &Path, arguments: &str) -> (i32, Value) {
    let (status, out, _) = romancer(folder, arguments);
    (status, serde_json::from_str(&out).unwrap())
}

#[test]
fn a_new_game_builds_passes_and_proves_under_any_name() {
    let outer = tempfile::tempdir().unwrap();
    for (name, title) in [("l'été \"x\" <b>", "L'été \"x\" <b>"), ("魔法 使い", "The Lost Chalice")]
    {
        let folder = outer.path().join(name);
        std::fs::create_dir(&folder).unwrap();
        for arguments in ["new .", "check .", "build . --target nes", "test .", "prove ."] {
            let (status, out, errors) = romancer(&folder, arguments);
            assert_eq!((status, &*errors), (0, ""), "{arguments}: {out}");
        }
        let settings: toml::Table =
            std::fs::read_to_string(folder.join("game.toml")).unwrap().parse().unwrap();
        assert_eq!(settings["title"].as_str(), Some(title));
        assert!(folder.join(format!("out/{name}.nes")).exists());
    }
}

#[test]
fn new_never_writes_over_anything() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "game/rooms.toml", "mine");
    let (status, _, errors) = romancer(folder.path(), "new game");
    assert!(status == 2 && errors.contains("rooms.toml is there already"), "{errors}");
    assert_eq!(contents(&folder.path().join("game")), [("rooms.toml".into(), b"mine".into())]);
}

#[test]
fn check_writes_nothing_and_places_each_fault_for_an_editor() {
    let folder = workshop();
    assert_eq!(
        romancer(folder.path(), "check tiny"),
        (0, "0 errors, 0 warnings\n".into(), "".into())
    );
    write(folder.path(), "tiny/tests/late.play", "wait 1 # é\n  tak cup");
    let (status, report) = json_of(folder.path(), "check tiny --json");
    let fault = json!({
        "file": "tests/late.play", "line": 2, "column": 3, "end_line": 2, "end_column": 6, "label": null,
        "severity": "error", "message": "there is no step `tak`", "help": ["did you mean `take`?"], "related": [],
    });
    assert_eq!(
        (status, report),
        (1, json!({ "ok": false, "errors": 1, "warnings": 0, "diagnostics": [fault] }))
    );
    assert!(!folder.path().join("tiny/out").exists());
}

#[test]
fn a_misnamed_file_is_not_passed_over_in_silence() {
    let folder = workshop();
    let tiny = folder.path().join("tiny");
    for name in [
        "spell.csv",
        "sounds.toml.txt",
        "creatures.xls",
        "translation.ods",
        "objects.xlsx",
        "art.hex",
        "mind/own.og",
        "gfx/more.hex.txt",
        "test/win.play",
        "asm/flash.asm",
        "asm/z80/flash.asm",
        "minds/own.ogham",
        "tests/a.paly",
        "asm/nes/a.s",
        "gfx/urn.bmp",
        "gfx/wizzard.png",
        // These are an author's own business.
        "objects.xls",
        "notes.txt",
        "win.play",
        "gfx/old/art.hex",
        "gfx/.art.hex",
        "~$objects.csv",
    ] {
        write(&tiny, name, "");
    }
    std::fs::rename(tiny.join("gfx"), tiny.join("GFX")).unwrap();
    let (status, _, errors) = romancer(&tiny, "check .");
    assert_eq!(status, 0);
    insta::assert_snapshot!(errors);
}

#[test]
#[ignore = "slow"]
fn a_huge_or_deep_file_is_refused_with_its_limit() {
    let deep = |open: &str| open.repeat(100_000);
    for (name, text, expected) in [
        ("objects.csv", " ".repeat((4 << 20) + 1), "the limit is 4194304 bytes"),
        ("rooms.toml", format!("a = {}", deep("[")), "recurs"),
        ("rooms.toml", format!("{}a = 1", deep("a.")), "recurs"),
        ("minds/deep.og", format!("const A = {}", deep("(")), "the limit is 64 levels"),
        ("asm/nes/deep.asm", format!(" lda #{}", deep("(")), "the limit is 100 levels"),
        (
            "gfx/many.hex",
            String::from_iter((0..3000).map(|n| format!("sprite a{n} 8x1\n0\n"))),
            "the limit is 2000 sprites",
        ),
        (
            "gfx/long.hex",
            format!("sprite a 8x1\n{}", deep("frame\n0\n")),
            "the limit is 512 frames",
        ),
    ] {
        let folder = workshop();
        write(&folder.path().join("tiny"), name, text);
        let (status, report) = json_of(folder.path(), "check tiny --json");
        assert!(
            status == 1 && report.to_string().contains(expected),
            "{name}: {}",
            report["diagnostics"][0]
        );
    }
}

#[test]
fn size_gives_the_builds_figures_item_by_item() {
    let folder = workshop();
    let (status, report) = json_of(folder.path(), "size tiny --json");
    let (built, told) = (
        romancer(folder.path(), "build tiny --target nes").1,
        romancer(folder.path(), "size tiny").1,
    );
    assert_eq!((status, &report["spectrum"][0]["size"]), (0, &json!(42_240)));
    for account in report["nes"].as_array().unwrap() {
        let items = account["items"].as_array().unwrap().iter();
        let used: u64 = items.map(|item| item["bytes"].as_u64().unwrap()).sum();
        assert!(account["used"] == used && built.contains(&format!("{used} bytes used")));
        assert!(told.contains(&format!("NES, {}: {used} of", account["memory"].as_str().unwrap())));
    }
}

#[test]
fn gfx_converts_a_png_that_has_lost_its_names_and_draws_a_contact_sheet() {
    let folder = workshop();
    let (run, path) =
        (|arguments| romancer(folder.path(), arguments).0, |name| folder.path().join(name));
    assert_eq!(run("gfx tiny/gfx/default.hex -o art.png --contact contact.png"), 0);
    image::open(path("art.png")).unwrap().save(path("resaved.png")).unwrap();
    assert_eq!(run("gfx art.png -o first.hex"), 0);
    assert_eq!(run("gfx resaved.png -o second.hex"), 1);
    assert_eq!(run("gfx resaved.png -o second.hex --like tiny/gfx/default.hex"), 0);
    let [first, second] =
        ["first.hex", "second.hex"].map(|name| std::fs::read_to_string(path(name)).unwrap());
    assert!(first == second && first.contains("sprite ball 8x8\n3C\n7E\n"), "{second}");
    assert_eq!(run("gfx resaved.png --size 16x16 -o third.hex"), 0);
    assert!(
        std::fs::read_to_string(path("third.hex"))
            .unwrap()
            .starts_with("sprite resaved 16x16\nframe\nFF FF\n80 01")
    );
    assert_eq!(
        ["gfx art.png -o art.png", "gfx art.png -o art.gif", "gfx art.png"].map(run),
        [2; 3]
    );
    // The box, the ball and the gate, with each pixel drawn four times as large.
    let contact = image::open(path("contact.png")).unwrap().to_rgb8();
    assert_eq!(contact.pixels().filter(|pixel| pixel.0 == [255; 3]).count(), 16 * (60 + 52 + 118));
}

#[test]
#[ignore = "slow"]
fn a_gif_has_the_roms_own_frames_and_lasts_as_long_as_the_play() {
    let folder = workshop();
    for (target, rate) in [("spectrum", 50), ("nes", 60)] {
        let run = format!(
            "run tiny --target {target} --script tiny/tests/script.play --json --shots . --gif a.gif --title 100 --scale 2"
        );
        let ticks = json_of(folder.path(), &run).1["ticks"].as_u64().unwrap();
        let gif = Cursor::new(std::fs::read(folder.path().join("a.gif")).unwrap());
        let frames = image::codecs::gif::GifDecoder::new(gif)
            .unwrap()
            .into_frames()
            .collect_frames()
            .unwrap();
        let shown = |name: &str| {
            let shot = image::open(folder.path().join(name)).unwrap().to_rgba8();
            let is_it = |frame: &image::Frame| {
                frame
                    .buffer()
                    .enumerate_pixels()
                    .all(|(x, y, pixel)| pixel == shot.get_pixel(x / 2, y / 2))
            };
            frames.iter().position(is_it)
        };
        assert!(shown("@title.png") == Some(0) && shown("held.png") > Some(5), "{target}");
        let delays =
            frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis() as u64);
        assert!(delays.sum::<u64>().abs_diff((100 + 2 * ticks) * 1000 / rate) < 100);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_build_that_is_killed_while_it_writes_leaves_the_earlier_images_whole() {
    use std::os::unix::process::ExitStatusExt;
    let folder = workshop();
    let out = folder.path().join("tiny/out");
    assert_eq!(romancer(folder.path(), "build tiny --target nes").0, 0);
    let before = contents(&out);
    write(folder.path(), "tiny/rooms.toml", "[hall]\nobjects = [{ name = 'cup', at = [70, 24] }]");
    // The system kills a process whose file outgrows this many blocks: the image, or the listing.
    for blocks in [20, 300] {
        let script = format!("ulimit -f {blocks}; exec \"$0\" build tiny --target nes");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_romancer")]).current_dir(&folder);
        assert!(shell.output().unwrap().status.signal().is_some());
        let (litter, kept): (Vec<_>, Vec<_>) =
            contents(&out).into_iter().partition(|file| file.0.starts_with('.'));
        assert!(kept == before && !litter.is_empty());
        for (name, _) in litter {
            std::fs::File::open(out.join(name))
                .unwrap()
                .set_modified(std::time::UNIX_EPOCH)
                .unwrap();
        }
    }
    assert_eq!(romancer(folder.path(), "build tiny --target nes").0, 0);
    assert!(contents(&out).len() == before.len() && contents(&out) != before);
}

#[test]
fn colour_is_for_a_terminal_unless_it_is_forced_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let is_coloured = |settings: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_romancer"));
        command
            .env_clear()
            .envs(settings.iter().map(|name| (name, "1")))
            .arg("check")
            .arg(folder.path());
        command.output().unwrap().stderr.contains(&0x1B)
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured),
        [false, true, false]
    );
}

#[test]
fn every_command_has_an_example_and_completes() {
    let help = |arguments: &str| romancer(Path::new("."), arguments).1;
    let (overview, completions) = (help("--help"), help("completions fish"));
    let lines = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = Vec::from_iter(
        lines.map_while(|line| line.split_whitespace().next().filter(|name| *name != "help")),
    );
    assert!(names.len() >= 10, "{overview}");
    for name in names {
        assert!(help(&format!("help {name}")).contains("Example"), "{name}");
        assert!(completions.contains(&format!("-a \"{name}\"")), "{name}");
    }
    assert!(romancer(Path::new("."), "build . --targt nes").2.contains("--target"));
}

//! A file far beyond any game's needs is refused with its limit, or after a bounded number of errors.

use romancer_formats::{Files, load};

use crate::fixture;

fn faults(name: &str, text: String) -> Vec<String> {
    let (mut files, mut report) = (fixture::with_sprite("sprite art 8x1\nFF"), Vec::new());
    files.0.insert(name.into(), text.into());
    let draft = load(&files, None, romancer::stock(), &mut Default::default(), &mut report);
    assert!(draft.has_errors, "{name}");
    report.into_iter().map(|fault| fault.message).collect()
}

/// The start, and then the part many times, each with its own number for `N`, and then the end.
fn repeated([start, part, end]: [&str; 3], count: usize) -> String {
    let parts = (0..count).map(|number| part.replace('N', &number.to_string()));
    format!("{start}{}{end}", String::from_iter(parts))
}

#[test]
#[ignore = "slow"]
fn a_long_table_or_list_is_refused_before_it_is_read() {
    for (name, pattern, count, limit) in [
        ("spells.csv", ["spell,kind\n", "sN,bad\n", ""], 2049, "2048 rows"),
        ("creatures.csv", ["kind\n", "kN\n", ""], 2049, "2048 rows"),
        ("temperaments.csv", ["temperament\n", "tN\n", ""], 2049, "2048 rows"),
        ("translations.csv", ["text,fr\n", "tN,b\n", ""], 10_001, "10000 rows"),
        ("translations.csv", ["text", ",lN", ""], 500, "500 named columns"),
        (
            "objects.csv",
            ["object,state,text\nthing,a,", "wordword ", ""],
            56_000,
            "500000 characters",
        ),
        ("rooms.toml", ["[hall]\nsquads = [", "{},", "]"], 5001, "5000 items"),
        ("sounds.toml", ["[effects]\n", "eN = 'z'\n", ""], 201, "200 effects"),
    ] {
        let said = faults(name, repeated(pattern, count));
        let is_named = said.iter().any(|it| it.starts_with(&format!("the limit is {limit}")));
        assert!(is_named && said.len() < 5, "{name}: {:?}", &said[..said.len().min(5)]);
    }
}

#[test]
#[ignore = "slow"]
fn a_flood_of_errors_stops() {
    for (name, pattern) in [
        ("gfx/more.hex", ["sprite a 8x1\n", "z\n", ""]),
        ("gfx/more.hex", ["sprite a 8x1\n0\n", "ticks\n", ""]),
        ("gfx/more.hex", ["sprite a 8x1\n0\n", "mask\n", ""]),
        ("objects.csv", ["object,state,flags\nthing,a,", "z ", ""]),
        ("objects.csv", ["object,state\n", ",,z\n", ""]),
        ("sounds.toml", ["effects.'@take' = '", "z ", "'"]),
        ("game.toml", ["", "kN = 1\n", ""]),
        ("rooms.toml", ["[hall]\nobjects = [", "{ name = 'z', at = [0, 0] },", "]"]),
    ] {
        let count = faults(name, repeated(pattern, 3000)).len();
        assert!((1000..1010).contains(&count), "{pattern:?}: {count}");
    }
}

#[test]
fn a_fault_deep_in_a_long_file_is_shown_on_its_own_line() {
    let sheet = repeated(["", "; déjà vu N\n", "sprite art 8x1\n zz\n"], 2000);
    let said = fixture::messages(&fixture::with_sprite(&(sheet + &"; more\n".repeat(2000))));
    assert!(said.contains("gfx/sheet.hex:2002:2\n     |\n2002 |  zz\n     |  ^^\n"), "{said}");
}

#[test]
fn a_games_files_have_a_limit_in_all() {
    let folder = tempfile::tempdir().unwrap();
    let keys = repeated(["[pictures]\n", "kN = 'N.png'\n", ""], 32);
    std::fs::write(folder.path().join("game.toml"), keys).unwrap();
    for number in 0..32 {
        let file = std::fs::File::create(folder.path().join(format!("{number}.png"))).unwrap();
        file.set_len(4 << 20).unwrap();
    }
    let error = Files::read(folder.path()).unwrap_err().message;
    assert!(error.ends_with("the limit is 134217728 bytes in all of a game's files"), "{error}");
}

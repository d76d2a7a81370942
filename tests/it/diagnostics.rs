//! The wording of messages: each bad game in `tests/diagnostics` is beside its snapshot.

use fastrand::Rng;
use romancer::target::stock_files;

use crate::fixture::{self, try_build};
use crate::support::{cases, name, root, seeds};

#[test]
fn each_bad_game_gets_its_messages() {
    for path in cases("tests/diagnostics", "")
        .into_iter()
        .filter(|path| path.extension().unwrap() == "game")
    {
        let (built, messages) =
            try_build(&fixture::files(&std::fs::read_to_string(&path).unwrap()), &stock_files);
        assert_eq!(built.is_some(), name(&path).ends_with("warnings"), "{messages}");
        insta::with_settings!({ snapshot_path => root().join("tests/diagnostics"), prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name(&path), messages);
        });
    }
}

#[test]
fn damaged_files_never_cause_a_panic() {
    let mut whole = fixture::mouse();
    whole.0.insert("minds/escort.og".into(), fixture::scrolling().0["minds/escort.og"].clone());
    for seed in seeds(150) {
        let (mut rng, mut files) = (Rng::with_seed(seed), whole.clone());
        let bytes = rng.choice(files.0.values_mut()).unwrap();
        for _ in 0..rng.usize(1..4) {
            let (at, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            let piece = match rng.u8(..3) {
                0 => Vec::new(),
                1 => bytes[from..].iter().take(rng.usize(..20)).copied().collect(),
                _ => rng
                    .choice([
                        "\"",
                        "\n",
                        ",",
                        "é",
                        "\0",
                        "-",
                        "99999999999",
                        "[",
                        "}",
                        "\u{A0}",
                        "or",
                    ])
                    .unwrap()
                    .into(),
            };
            bytes.splice(at..(at + rng.usize(..8)).min(bytes.len()), piece);
        }
        let (built, messages) = try_build(&files, &stock_files);
        assert!(built.is_some() || messages.contains("error"), "seed {seed}");
        assert!(!messages.contains("(generated)"), "seed {seed}: {messages}");
    }
}

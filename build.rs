//! Tells Cargo which files are embedded, as `include_dir!` cannot, and lists the examples' files.

use std::fmt::Write;
use std::path::{Path, PathBuf};

const EXAMPLES: [&str; 5] = ["mouse", "ferry", "spells", "minds", "wonders"];

fn main() {
    for embedded in ["asm", "gfx", "lib", "starter", "studio"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    // Windows gives the main thread 1 MB, and the limits on nesting were set with 8.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("windows-msvc")) {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
    println!("cargo::rustc-env=ROMANCER_OPT_LEVEL={}", std::env::var("OPT_LEVEL").unwrap());
    let mut list = String::new();
    for example in EXAMPLES.iter().filter(|_| std::env::var_os("CARGO_FEATURE_STUDIO").is_some()) {
        let folder = std::path::absolute(Path::new("roms").join(example)).unwrap();
        // A checkout has `out` once the game has been built, and that must cause no rebuild.
        for entry in entries(&folder).filter(|entry| !entry.ends_with("out")) {
            println!("cargo::rerun-if-changed={}", entry.display());
            for file in files(entry) {
                let name = file.strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/");
                writeln!(list, "({example:?}, {name:?}, include_bytes!({file:?})),").unwrap();
            }
        }
    }
    let out = Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("examples.rs");
    std::fs::write(out, format!("&[{list}]")).unwrap();
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() { entries(&path).flat_map(files).collect() } else { vec![path] }
}

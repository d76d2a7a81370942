//! `include_dir!` cannot tell Cargo which files it read.

fn main() {
    for embedded in ["asm", "gfx", "lib", "starter", "studio"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    // Windows gives the main thread 1 MB, and the limits on nesting were set with 8.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("windows-msvc")) {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
}

//! `include_dir!` cannot tell Cargo which files it read.

fn main() {
    for embedded in ["asm", "gfx", "lib", "starter", "studio"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
}

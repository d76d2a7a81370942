//! `web/emulator.wasm` is kept ready built, so that nobody else needs a compiler for WebAssembly.

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use crc::{CRC_64_XZ, Crc};

use crate::packages::{self, Package};
use crate::root;

const PACKAGE: &str = "romancer-wasm";
const TARGET: &str = "wasm32-unknown-unknown";
const MODULE: &str = "web/emulator.wasm";

pub fn build(rustc: Option<&Path>) -> Result<ExitCode> {
    let packages = packages::linked_with(PACKAGE, TARGET)?;
    // Messages of panics name their files, and must not name the builder's folders.
    let remaps =
        packages.iter().filter(|it| !it.is_ours).map(|Package { folder, name, .. }| {
            format!("--remap-path-prefix={}={name}", folder.display())
        });
    let mut command = Command::new(env!("CARGO"));
    command.args(["rustc", "--package", PACKAGE, "--crate-type", "cdylib", "--profile", "wasm"]);
    // Another compiler's work is kept apart.
    command.args(["--target", TARGET, "--target-dir", "target/wasm"]);
    command.env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(remaps).join("\x1f"));
    command.envs(rustc.map(|path| ("RUSTC", path)));
    let built = packages::compile(command).with_context(|| {
        format!("cannot build the module, which needs `rustup target add {TARGET}` or --rustc")
    })?;
    let module = [std::fs::read(built)?, fingerprint(&packages)?].concat();
    std::fs::write(root().join(MODULE), &module)?;
    std::fs::write(root().join("web/notices.txt"), packages::notices(&packages)?)?;
    println!("wrote {MODULE}, of {} bytes, and web/notices.txt", module.len());
    Ok(ExitCode::SUCCESS)
}

pub fn check() -> Result<ExitCode> {
    let fingerprint = fingerprint(&packages::linked_with(PACKAGE, TARGET)?)?;
    if std::fs::read(root().join(MODULE))?.ends_with(&fingerprint) {
        return Ok(ExitCode::SUCCESS);
    }
    eprintln!("error: {MODULE} was built from other sources; run `cargo xtask wasm`");
    Ok(ExitCode::FAILURE)
}

/// A custom section for the end of the module, with a checksum of all that it is made from.
fn fingerprint(packages: &[Package]) -> Result<Vec<u8>> {
    const CUSTOM_SECTION: u8 = 0;
    const NAME: &[u8] = b"sources";
    let algorithm = Crc::<u64>::new(&CRC_64_XZ);
    let mut digest = algorithm.digest();
    for package in packages {
        digest.update(package.name.as_bytes());
        if !package.is_ours {
            digest.update(package.version.as_bytes());
            continue;
        }
        for (name, path) in packages::files_under(&package.folder.join("src"))? {
            digest.update(name.as_bytes());
            digest.update(&std::fs::read(path)?);
        }
    }
    let contents = [&[NAME.len() as u8], NAME, &digest.finalize().to_le_bytes()].concat();
    Ok([vec![CUSTOM_SECTION, contents.len() as u8], contents].concat())
}

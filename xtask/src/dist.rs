//! An archive of the program, for people who have no Rust.

use std::env::consts::EXE_SUFFIX;
use std::io::{Cursor, Write};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{packages, root};

pub fn dist(profile: &str) -> Result<ExitCode> {
    let about_cargo = packages::cargo_says("-vV")?;
    let host = about_cargo.lines().find_map(|line| line.strip_prefix("host: "));
    let host = host.context("cargo does not say which platform this is")?;
    let mut command = Command::new(env!("CARGO"));
    command.args(["build", "--package", "romancer", "--bin", "romancer", "--profile", profile]);
    let program = std::fs::read(packages::compile(command)?)?;
    let notices = packages::notices(&packages::linked_with("romancer", host)?)?;

    let folder = format!("romancer-{}-{host}", env!("CARGO_PKG_VERSION"));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8], mode: u32| -> Result<()> {
        let options = SimpleFileOptions::default().unix_permissions(mode);
        zip.start_file(format!("{folder}/{name}"), options)?;
        Ok(zip.write_all(bytes)?)
    };
    add(&format!("romancer{EXE_SUFFIX}"), &program, 0o755)?;
    let lit_html = std::fs::read_to_string(root().join("studio/vendor/lit-html.LICENSE"))?;
    add("NOTICES.txt", format!("{notices}\n== lit-html\n\n{lit_html}").as_bytes(), 0o644)?;
    for name in ["README.md", "LICENSE"] {
        add(name, &std::fs::read(root().join(name))?, 0o644)?;
    }
    for (name, path) in packages::files_under(&root().join("docs"))? {
        add(&format!("docs/{name}"), &std::fs::read(path)?, 0o644)?;
    }

    let out = root().join("out");
    let path = out.join(format!("{folder}.zip"));
    std::fs::create_dir_all(out)?;
    std::fs::write(&path, zip.finish()?.into_inner())
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(ExitCode::SUCCESS)
}

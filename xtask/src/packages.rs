//! The packages that are compiled into something that we hand out, and their licences.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::root;

pub struct Package {
    pub name: String,
    pub version: String,
    pub folder: PathBuf,
    pub is_ours: bool,
    licence: String,
}

pub fn cargo_says(arguments: &str) -> Result<String> {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(root()).stderr(Stdio::inherit());
    let output = command.output().with_context(|| format!("cannot run cargo {arguments}"))?;
    ensure!(output.status.success(), "cargo {arguments} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// That package, and all that it is linked with on a target.
pub fn linked_with(package: &str, target: &str) -> Result<Vec<Package>> {
    let tree = cargo_says(&format!(
        "tree --locked --package {package} --target {target} --edges normal,no-proc-macro --prefix none"
    ))?;
    let wanted = BTreeSet::from_iter(tree.lines().filter_map(|line| {
        let (name, rest) = line.split_once(" v")?;
        Some((name, rest.split(' ').next()?))
    }));
    let metadata = format!("metadata --locked --format-version 1 --filter-platform {target}");
    let metadata: Value = serde_json::from_str(&cargo_says(&metadata)?)?;
    let all = metadata["packages"].as_array().context("cargo lists no packages")?;
    let describe = |(name, version): (&str, &str)| {
        let found = all.iter().find(|it| it["name"] == name && it["version"] == version)?;
        Some(Package {
            name: name.into(),
            version: version.into(),
            folder: Path::new(found["manifest_path"].as_str()?).parent()?.into(),
            is_ours: found["source"].is_null(),
            licence: found["license"].as_str().unwrap_or_default().into(),
        })
    };
    wanted
        .into_iter()
        .map(|it| describe(it).with_context(|| format!("cannot find {it:?}")))
        .collect()
}

/// What their licences ask to have handed on with them.
pub fn notices(packages: &[Package]) -> Result<String> {
    let mut text = format!("== Romancer\n\n{}", read_to_string(root().join("LICENSE"))?);
    text += "\n== Rust's standard library\n\nCopyright (c) The Rust Project Contributors, under the same MIT licence.\n";
    for Package { name, version, folder, licence, .. } in packages.iter().filter(|it| !it.is_ours) {
        let is_named = |path: &PathBuf, word: &str| {
            path.file_name().is_some_and(|it| it.to_string_lossy().to_uppercase().contains(word))
        };
        let mut files = Vec::from_iter(folder.read_dir()?.flatten().map(|entry| entry.path()));
        files.retain(|it| it.is_file() && ["LICEN", "COPY"].iter().any(|word| is_named(it, word)));
        files.sort();
        // Where there is a choice, the shorter is taken.
        if !licence.contains("AND") && files.iter().any(|it| is_named(it, "MIT")) {
            files.retain(|it| is_named(it, "MIT"));
        }
        text += &format!("\n== {name} {version} ({licence})\n");
        for file in files {
            text += &format!("\n{}\n", read_to_string(file)?.trim().replace('\r', ""));
        }
    }
    Ok(text)
}

/// Sorted, and each with its path from that folder.
pub fn files_under(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if path.is_dir() {
            let inner = files_under(&path)?.into_iter();
            files.extend(inner.map(|(rest, path)| (format!("{name}/{rest}"), path)));
        } else if !name.starts_with('.') {
            files.push((name, path));
        }
    }
    files.sort();
    Ok(files)
}

/// Runs a `cargo build` or `cargo rustc`, and gives the first file of the last thing that it made.
pub fn compile(mut command: Command) -> Result<PathBuf> {
    command.args(["--locked", "--message-format", "json-render-diagnostics"]).current_dir(root());
    let output = command.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "it did not compile");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let files = messages.flatten().filter_map(|it| it["filenames"][0].as_str().map(PathBuf::from));
    files.last().context("cargo made nothing")
}

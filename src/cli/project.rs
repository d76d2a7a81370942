//! A game's folder, compiled and linked.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use romancer_base::{Diagnostic, FileId, Sources, decode};
use romancer_formats::{Files, load, read_file, script, strays};
use romancer_hardware::Target;
use romancer_rom::memory::Refusal;
use romancer_rom::{Compiled, Rom};

use super::console::Console;
use crate::stock;

pub struct Project {
    pub name: String,
    pub inputs: Vec<PathBuf>,
    pub compiled: Compiled,
    pub roms: Vec<Rom>,
}

impl Project {
    /// Reports every warning and error, and gives nothing if there was an error.
    pub fn open(
        folder: &Path,
        language: Option<&str>,
        targets: &[Target],
        console: &mut Console,
    ) -> Result<Option<Self>> {
        Self::open_with_seeds(folder, (language, None), targets, console)
    }

    /// `seeds` says which of them a new game may take, if not all.
    pub fn open_with_seeds(
        folder: &Path,
        (language, seeds): (Option<&str>, Option<&[bool]>),
        targets: &[Target],
        console: &mut Console,
    ) -> Result<Option<Self>> {
        let name = name_of(folder, language)?;
        let files = match Files::read(folder) {
            Ok(files) => files,
            Err(error) => {
                console.report(&[error]);
                return Ok(None);
            }
        };
        let mut report = strays::check(folder, &files);
        let mut draft = load(&files, language, stock(), &mut console.sources, &mut report);
        draft
            .game
            .regions
            .seeds
            .iter_mut()
            .zip(seeds.unwrap_or_default())
            .for_each(|it| *it.0 = *it.1);
        let mut compiled = romancer_rom::compile(draft, stock(), &mut console.sources, &mut report);
        let linked =
            compiled.as_mut().map(|it| link(it, targets, &mut console.sources, &mut report));
        let linked = linked.into_iter().flatten();
        let roms: Vec<_> = linked
            .filter_map(|rom| rom.map_err(|refusal| report.extend(refusal.diagnostics)).ok())
            .collect();
        report.extend(roms.iter().flat_map(|rom| rom.program.warnings.clone()));
        console.report(&report);
        let inputs = files.0.keys().map(|name| folder.join(name)).collect();
        Ok(compiled.filter(|_| roms.len() == targets.len()).map(|compiled| Self {
            name,
            inputs,
            compiled,
            roms,
        }))
    }

    /// Makes it the game with that seed, if one is given.
    pub fn choose_seed(&mut self, seed: Option<usize>) {
        if let Cow::Owned(other) = self.compiled.with_seed(seed) {
            self.compiled = other;
        }
    }

    /// The same, with the seed that a script starts by naming.
    pub fn follow(&mut self, script: FileId, console: &Console) {
        self.choose_seed(script::seed(script, &console.sources, &self.compiled.game));
    }
}

/// For each machine. The game is made plainer if it has to be, and can be.
pub fn link(
    compiled: &mut Compiled,
    targets: &[Target],
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> Vec<Result<Rom, Refusal>> {
    if compiled.may_thin_crowd() && !targets.contains(&Target::Spectrum) {
        link(compiled, &[Target::Spectrum], sources, report);
    }
    let link_each = |compiled: &Compiled, sources: &mut Sources| {
        targets.iter().map(|&target| compiled.link(target, stock(), sources)).collect()
    };
    compiled.link_or_make_do(
        link_each,
        |it: &Result<_, _>| it.as_ref().err(),
        (stock(), sources),
        report,
    )
}

/// The folder's name, and then any language's.
pub fn name_of(folder: &Path, language: Option<&str>) -> Result<String> {
    let real =
        folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
    ensure!(
        real.is_dir(),
        "{} is not a folder; a game is a folder with a game.toml in it",
        folder.display()
    );
    let name =
        folder.file_name().or(real.file_name()).map_or("game".into(), |it| it.to_string_lossy());
    Ok(language.map_or(name.to_string(), |language| format!("{name}.{}", language.to_lowercase())))
}

/// A file that the command line names.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    read_file(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn open_text(path: &Path, console: &mut Console) -> Result<FileId> {
    Ok(console.sources.add(path.display().to_string(), decode(&read_input(path)?)))
}

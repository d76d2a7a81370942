//! `romancer build`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use romancer_base::{Severity, Sources};
use romancer_formats::portable;
use romancer_hardware::Target;
use romancer_rom::{Rom, nes, spectrum};

use super::console::Console;
use super::project::Project;
use super::seeds::Trial;
use super::{Verdict, choices, output, pace, prove, web};
use crate::stock;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// Build for this machine only
    #[arg(long, ignore_case = true, value_parser = choices::target())]
    target: Option<Target>,
    /// Build in this language only [default: the game's own, and each translation]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Where to write them [default: GAME/out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write NAME.html, which plays the game in a browser, and NAME.zip, for itch.io
    #[arg(long)]
    web: bool,
}

#[derive(Default)]
struct Outputs {
    has_pages: bool,
    files: Vec<(PathBuf, Vec<u8>)>,
    written: Vec<String>,
    notes: Vec<String>,
    /// What an earlier build may have left, that would pass for part of this one.
    outgrown: Vec<PathBuf>,
}

pub fn build(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let Arguments { game, target, language, out, web } = arguments;
    let targets = Target::chosen(target);
    let Some(mut project) = Project::open(game, language.as_deref(), targets, console)? else {
        return Ok(Verdict::Failed);
    };
    let trial = project
        .compiled
        .game
        .regions
        .vary()
        .then(|| Trial::of(&project.compiled, prove::budget_for_a_seed));
    let seeds = trial.as_ref().and_then(Trial::offered).filter(|seeds| seeds.contains(&false));
    let open = |language, console: &mut Console| {
        Project::open_with_seeds(game, (language, seeds.as_deref()), targets, console)
    };
    if seeds.is_some() {
        let Some(fewer) = open(language.as_deref(), console)? else { return Ok(Verdict::Failed) };
        project = fewer;
    }
    let out = out.clone().unwrap_or_else(|| game.join("out"));
    let mut outputs = Outputs { has_pages: *web, ..Outputs::default() };
    let (complaint, summary) = std::thread::scope(|scope| {
        let proof = scope.spawn(|| match &trial {
            Some(trial) => (trial.complaint(Severity::Warning), trial.summary()),
            None => prove::glance(&project.compiled.game),
        });
        let added = outputs.add(&project, &out, &mut console.sources);
        added.map(|()| proof.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    outputs.notes.extend(pace::notes(&project.compiled, &project.roms));
    for other in project.compiled.languages.iter().filter(|_| language.is_none()) {
        let Some(translated) = open(Some(other), console)? else {
            return Ok(Verdict::Failed);
        };
        outputs.notes.push(format!("In `{other}`:"));
        outputs.add(&translated, &out, &mut console.sources)?;
    }
    outputs.outgrown.retain(|path| outputs.files.iter().all(|file| file.0 != *path));
    output::write_all(outputs.files, &project.inputs)?;
    for path in outputs.outgrown.iter().filter(|path| path.is_file()) {
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    console.report(complaint.as_slice());
    // The folder's name is no fault in the game, but the images are handed out under it.
    let refusal = portable::check(&project.name).map(|warning| warning.message);
    outputs
        .notes
        .extend(refusal.map(|it| format!("{it}. Rename the folder before sharing these.")));
    outputs.notes.push(summary);
    outputs.written.into_iter().chain(outputs.notes).for_each(|line| console.say(line));
    Ok(Verdict::Passed)
}

impl Outputs {
    /// A game in one language.
    fn add(&mut self, project: &Project, out: &Path, sources: &mut Sources) -> Result<()> {
        let path = |ending: &str| out.join(format!("{}.{ending}", project.name));
        let images = project.roms.iter().flat_map(|rom| self.add_rom(rom, project, path, sources));
        let images = Vec::from_iter(images);
        if self.has_pages {
            let page = web::page(project, &images)?;
            self.add_file(path("html"), page.clone().into());
            self.add_file(path("zip"), web::zipped(&page)?);
        }
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.written.push(format!("wrote {}", path.display()));
        self.files.push((path, bytes));
    }

    fn add_rom(
        &mut self,
        rom: &Rom,
        project: &Project,
        path: impl Fn(&str) -> PathBuf,
        sources: &mut Sources,
    ) -> Vec<web::Image> {
        let mut memory = Vec::from_iter(rom.memory.iter().map(|it| (it.name, it.used(), it.size)));
        let mut images = Vec::new();
        let made = match rom.target {
            Target::Nes => {
                let image = nes::image(rom);
                let made = format!("The NES game is a cartridge of {}K.", image.len() / 1024);
                images.push(("nes", image));
                self.outgrown.extend(romancer_debug::fceux_files().map(|ending| path(&ending)));
                made
            }
            Target::Spectrum => {
                images.extend([
                    ("tap", spectrum::tape(rom, &project.name)),
                    ("z80", spectrum::snapshot(rom)),
                ]);
                match spectrum::fit_cartridge(project.compiled.stored(), rom, stock(), sources) {
                    Ok((image, used)) => {
                        memory.push(("cartridge", used, image.len()));
                        images.push(("rom", image));
                        "The Spectrum game runs on a 48K.".into()
                    }
                    Err(needed) => {
                        self.outgrown.push(path("rom"));
                        let model =
                            if spectrum::is_128k(rom) { "needs a 128K" } else { "runs on a 48K" };
                        format!(
                            "The Spectrum game {model}. There is no 16K cartridge, as it would need {needed} bytes."
                        )
                    }
                }
            }
        };
        let listing = romancer_debug::listing(&rom.program, rom.target.cpu(), sources);
        let mut aids = romancer_debug::symbol_files(rom);
        aids.insert(format!("{}.lst", rom.target.name()), listing);
        images.iter().for_each(|(ending, bytes)| self.add_file(path(ending), bytes.clone()));
        self.written.push(format!(
            "wrote its symbols and listing: .{}",
            Vec::from_iter(aids.keys().cloned()).join(" .")
        ));
        self.files.extend(aids.into_iter().map(|(ending, text)| (path(&ending), text.into())));
        self.notes.extend(memory.iter().map(|(kind, used, size)| {
            format!("{:8}  {kind:11} {used:6} bytes used {:6} free", rom.target, size - used)
        }));
        self.notes.push(made);
        images
    }
}

//! `romancer build`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::Console;
use super::project::Project;
use super::{Verdict, output, prove};
use crate::target::{Rom, Target, nes, spectrum};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// Build for this machine only
    #[arg(long, ignore_case = true)]
    target: Option<Target>,
    /// Build in this language only [default: the game's own, and each translation]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Where to write them [default: GAME/out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Default)]
struct Harvest {
    files: Vec<(PathBuf, Vec<u8>)>,
    notes: Vec<String>,
    /// One left by an earlier build would pass for this game.
    outgrown_cartridges: Vec<PathBuf>,
}

pub fn build(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let Arguments { game, target, language, out } = arguments;
    let targets = target.as_ref().map_or(&Target::ALL[..], std::slice::from_ref);
    let Some(project) = Project::open(game, language.as_deref(), targets, console)? else {
        return Ok(Verdict::Failed);
    };
    let (out, mut harvest) = (out.clone().unwrap_or_else(|| game.join("out")), Harvest::default());
    let (complaint, summary) = std::thread::scope(|scope| {
        let proof = scope.spawn(|| prove::glance(&project.compiled.game));
        project.roms.iter().for_each(|rom| harvest.add(rom, &project.name, &out));
        proof.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    for other in project.compiled.languages.iter().filter(|_| language.is_none()) {
        let Some(translated) = Project::open(game, Some(other), targets, console)? else {
            return Ok(Verdict::Failed);
        };
        harvest.notes.push(format!("In `{other}`:"));
        translated.roms.iter().for_each(|rom| harvest.add(rom, &translated.name, &out));
    }
    let written: Vec<_> =
        harvest.files.iter().map(|(path, _)| format!("wrote {}", path.display())).collect();
    output::write_all(harvest.files, &project.inputs)?;
    for path in harvest.outgrown_cartridges.iter().filter(|path| path.is_file()) {
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    console.report(complaint.as_slice());
    harvest.notes.push(summary);
    written.into_iter().chain(harvest.notes).for_each(|line| console.say(line));
    Ok(Verdict::Passed)
}

impl Harvest {
    fn add(&mut self, rom: &Rom, name: &str, out: &Path) {
        let path = |ending: &str| out.join(format!("{name}.{ending}"));
        let mut memory = rom.memory.clone();
        self.files
            .push((path(&format!("{}.sym", rom.target.name())), rom.symbol_file().into_bytes()));
        let made = match rom.target {
            Target::Nes => {
                let image = nes::image(rom);
                let made = format!("The NES game is a cartridge of {}K.", image.len() / 1024);
                self.files.push((path("nes"), image));
                made
            }
            Target::Spectrum => {
                self.files.extend([
                    (path("tap"), spectrum::tape(rom, name)),
                    (path("z80"), spectrum::snapshot(rom)),
                ]);
                match spectrum::cartridge(rom) {
                    Ok((image, used)) => {
                        memory.push(("cartridge", used, image.len()));
                        self.files.push((path("rom"), image));
                        "The Spectrum game runs on a 48K.".into()
                    }
                    Err(needed) => {
                        self.outgrown_cartridges.push(path("rom"));
                        let model =
                            if spectrum::is_128k(rom) { "needs a 128K" } else { "runs on a 48K" };
                        format!(
                            "The Spectrum game {model}. There is no 16K cartridge, as it would need {needed} bytes."
                        )
                    }
                }
            }
        };
        self.notes.extend(memory.iter().map(|(kind, used, size)| {
            format!("{:8}  {kind:11} {used:6} bytes used {:6} free", rom.target, size - used)
        }));
        self.notes.push(made);
        if rom.target == Target::Spectrum && spectrum::is_cramped(rom) {
            let cure = if spectrum::is_128k(rom) {
                ""
            } else {
                " `spectrum = 128` in game.toml makes room."
            };
            self.notes
                .push(format!("It is short of memory, so its scenery takes longer to draw.{cure}"));
        }
    }
}

//! `romancer build`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::Console;
use super::project::Project;
use super::{Verdict, output};
use crate::target::{Target, nes, spectrum};

pub fn build(
    game: &Path,
    target: Option<Target>,
    out: Option<PathBuf>,
    console: &mut Console,
) -> Result<Verdict> {
    let targets = target.as_ref().map_or(&Target::ALL[..], std::slice::from_ref);
    let Some(project) = Project::open(game, targets, console)? else { return Ok(Verdict::Failed) };
    let out = out.unwrap_or_else(|| game.join("out"));
    let path = |ending: &str| out.join(format!("{}.{ending}", project.name));
    let (mut files, mut lines, mut outgrown) = (Vec::new(), Vec::new(), None);
    for rom in &project.roms {
        let mut memory = rom.memory.clone();
        let mut images =
            vec![(path(&format!("{}.sym", rom.target.name())), rom.symbol_file().into_bytes())];
        match rom.target {
            Target::Nes => images.push((path("nes"), nes::image(rom))),
            Target::Spectrum => {
                images.extend([
                    (path("tap"), spectrum::tape(rom, &project.name)),
                    (path("z80"), spectrum::snapshot(rom)),
                ]);
                match spectrum::cartridge(rom) {
                    Ok((image, used)) => {
                        memory.push(("cartridge", used, image.len()));
                        images.push((path("rom"), image));
                    }
                    Err(needed) => outgrown = Some(needed),
                }
            }
        }
        lines.extend(memory.iter().map(|(kind, used, size)| {
            format!("{:8}  {kind:11} {used:6} bytes used {:6} free", rom.target, size - used)
        }));
        files.extend(images);
    }
    let written: Vec<_> =
        files.iter().map(|(path, _)| format!("wrote {}", path.display())).collect();
    output::write_all(files, &project.inputs)?;
    if let Some(needed) = outgrown {
        lines.push(format!("There is no 16K cartridge, as it would need {needed} bytes."));
        // One left by an earlier build would pass for this game.
        if path("rom").is_file() {
            std::fs::remove_file(path("rom"))
                .with_context(|| format!("cannot remove {}", path("rom").display()))?;
        }
    }
    written.into_iter().chain(lines).for_each(|line| console.say(line));
    Ok(Verdict::Passed)
}

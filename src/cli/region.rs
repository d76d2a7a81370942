//! `romancer region`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use romancer_base::nearest;
use romancer_formats::Files;

use super::console::Console;
use super::project::Project;
use super::{Verdict, output, seeds};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// The region's name in rooms.toml
    region: String,
    /// The seed whose rooms to write [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<usize>,
    /// Where to write the new rooms.toml
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
}

pub fn region(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let Some(project) = Project::open(&arguments.game, None, &[], console)? else {
        return Ok(Verdict::Failed);
    };
    let compiled = project.compiled.with_seed(seeds::chosen(arguments.seed, &project.compiled)?);
    let (recipes, name) = (&compiled.game.regions.recipes, arguments.region.to_lowercase());
    let region = recipes.position(|recipe| recipe.name == name).ok_or_else(|| {
        match nearest(&name, recipes.iter().map(|recipe| &*recipe.name)) {
            Some(meant) => anyhow!("there is no region `{name}`; did you mean `{meant}`?"),
            None => anyhow!("there is no region `{name}`"),
        }
    })?;
    let mut files = Files::read(&arguments.game).map_err(|error| anyhow!(error.message))?;
    romancer_edit::write_out(&mut files, (&compiled.game, &compiled.stored().game), region)
        .map_err(|refusal| anyhow!(refusal))?;
    let text = files.0.remove("rooms.toml").unwrap_or_default();
    output::write_and_say(vec![(arguments.out.clone(), text.to_vec())], &project.inputs, console)?;
    Ok(Verdict::Passed)
}

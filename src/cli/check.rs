//! `romancer check`.

use std::path::PathBuf;

use anyhow::Result;
use romancer_formats::{Files, script};
use romancer_hardware::Target;
use serde_json::json;

use super::console::Console;
use super::project::Project;
use super::{Verdict, choices};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// Check for this machine only
    #[arg(long, ignore_case = true, value_parser = choices::target())]
    target: Option<Target>,
    /// Print the messages as one JSON object, for an editor
    #[arg(long)]
    json: bool,
}

pub fn check(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let Arguments { game, target, json } = arguments;
    let targets = Target::chosen(target);
    console.is_quiet = *json;
    if let Some(project) = Project::open(game, None, targets, console)? {
        for language in &project.compiled.languages {
            Project::open(game, Some(language), targets, console)?;
        }
        let scripts = Files::read_scripts(game).map_err(|error| console.report(&[error]));
        for file in scripts.unwrap_or_default().open_all("", &mut console.sources) {
            let seed = script::seed(file, &console.sources, &project.compiled.game);
            let steps =
                script::parse(file, &console.sources, &project.compiled.with_seed(seed).game);
            console.report(&steps.map_or_else(|errors| errors, |steps| script::warnings(&steps)));
        }
    }
    let (reported, [errors, warnings]) = console.reported();
    if *json {
        let each = reported.iter().map(|diagnostic| diagnostic.to_json(&console.sources));
        console.say(json!({
            "ok": errors == 0,
            "errors": errors,
            "warnings": warnings,
            "diagnostics": Vec::from_iter(each),
        }));
    } else {
        let counted = |count: usize, what: &str| {
            format!("{count} {what}{}", if count == 1 { "" } else { "s" })
        };
        console.say(format_args!("{}, {}", counted(errors, "error"), counted(warnings, "warning")));
    }
    Ok(Verdict::passed_if(errors == 0))
}

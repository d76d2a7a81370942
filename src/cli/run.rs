//! `romancer run`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::console::Console;
use super::project::Project;
use super::{Verdict, output};
use crate::diagnostic::Diagnostic;
use crate::encoding::decode;
use crate::source::{read_file, script};
use crate::target::Target;
use crate::verify::{Rig, golden, play};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    #[arg(long, ignore_case = true)]
    target: Target,
    /// The play script
    #[arg(long, value_name = "FILE")]
    script: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Save the controls, as `FRAMES BUTTONS` lines
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Save each `shot` as DIR/NAME.png
    #[arg(long, value_name = "DIR")]
    shots: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let script_name = arguments.script.display().to_string();
    let text = decode(
        &read_file(&arguments.script).with_context(|| format!("cannot read {script_name}"))?,
    );
    let Some(mut project) = Project::open(&arguments.game, &[arguments.target], console)? else {
        return Ok(Verdict::Failed);
    };
    let file = console.sources.add(script_name, text);
    let steps = script::parse(file, &console.sources, &project.compiled.game);
    let started = steps.and_then(|steps| match Rig::start(&project.compiled, &project.roms) {
        Ok(rig) => Ok((rig, steps)),
        Err(fault) => Err(vec![Diagnostic::error(fault)]),
    });
    let Ok((mut rig, steps)) = started.map_err(|errors| console.report(&errors)) else {
        return Ok(Verdict::Failed);
    };
    let failure = play(&mut rig, &steps).err();
    console.report(failure.as_slice());

    // What a failed script did before it failed is what its author needs to see.
    let mut files = Vec::from_iter(
        arguments.record.clone().map(|path| (path, rig.sessions[0].recording().into_bytes())),
    );
    if let Some(folder) = &arguments.shots {
        let shots = rig.outcome.shots.iter();
        files.extend(shots.map(|(name, _, picture)| {
            (folder.join(format!("{name}.png")), golden::encode(&picture.to_rgb()))
        }));
    }
    project.inputs.push(arguments.script.clone());
    output::write_all(files, &project.inputs)?;
    if arguments.json {
        let mut report = report(&rig);
        if let Some(failure) = &failure {
            let line = failure.labels.first().map(|(span, _)| console.sources.line(*span));
            report["error"] = json!({ "message": failure.message, "line": line });
        }
        console.say(report);
    } else {
        console.say(format_args!("{}\n{}", describe_end(&rig), describe_timing(&rig, 0)));
    }
    Ok(if failure.is_none() { Verdict::Passed } else { Verdict::Failed })
}

fn report(rig: &Rig<'_>) -> Value {
    let (game, world, session) = (&rig.compiled.game, &rig.world, &rig.sessions[0]);
    let objects = game.objects.iter().enumerate().map(|(id, object)| {
        let room = &game.rooms[world.reported_room(rig.compiled, id)].name;
        (
            object.name.clone(),
            json!({ "state": object.states[world.states[id]].name, "room": room }),
        )
    });
    json!({
        "target": session.target.name(),
        "ticks": rig.ticks(),
        "room": game.rooms[world.motion.room].name,
        "at": [world.motion.wizard.at.x, world.motion.wizard.at.y],
        "won": world.won,
        "carrying": world.hands.iter().map(|&object| &game.objects[object].name).collect::<Vec<_>>(),
        "objects": objects.collect::<Map<_, _>>(),
        "late_ticks": session.timing.late_ticks,
        "worst_tick": { "cycles": session.timing.worst_cycles, "budget": session.timing.budget },
    })
}

pub fn describe_end(rig: &Rig<'_>) -> String {
    let room = &rig.compiled.game.rooms[rig.world.motion.room].name;
    format!(
        "{} in `{room}` after {} ticks",
        if rig.world.won { "won" } else { "ended" },
        rig.ticks()
    )
}

pub fn describe_timing(rig: &Rig<'_>, session: usize) -> String {
    let (target, timing) = (rig.sessions[session].target, rig.sessions[session].timing);
    format!(
        "  {target:8}  {} late ticks; the worst took {} of {} cycles",
        timing.late_ticks, timing.worst_cycles, timing.budget
    )
}

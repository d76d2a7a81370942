//! `romancer run`.

use romancer_game::{CounterKind, Outcome};
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use romancer_base::Diagnostic;
use romancer_emulator::{Machine, Model, SAMPLE_RATE};
use romancer_formats::script;
use romancer_hardware::Target;
use romancer_play::{Film, IDLE_FRAMES, Rig, Session, golden, load_spectrum, play, power_on};
use romancer_rom::{Rom, spectrum};
use serde_json::{Map, Value, json};

use super::console::Console;
use super::project::{Project, open_text, read_input};
use super::{Verdict, choices, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// The machine to play it on
    #[arg(long, ignore_case = true, value_parser = choices::target())]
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
    /// Save the sound, from power-on
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Save an animated GIF of the play, with the title and the ending if they are asked for
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Enlarge the GIF so many times
    #[arg(long, value_name = "N", default_value_t = 1, requires = "gif", value_parser = 1..=4)]
    scale: i64,
    /// Stay on the title for so many more frames, and save it among the shots as @title.png
    #[arg(long, value_name = "FRAMES")]
    title: Option<u16>,
    /// After a win, stay on the ending for so many frames, and save it as @ending.png
    #[arg(long, value_name = "FRAMES")]
    ending: Option<u16>,
    /// Play this translation
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Which Spectrum; a 128K has the AY sound chip [default: the smallest that runs the game]
    #[arg(long, value_parser = ["48", "128"])]
    model: Option<String>,
    /// Give the `load` step this tape (.tap) or battery RAM (.sav)
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Keep the tape or the battery RAM, as the `save` step leaves it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

fn machine(arguments: &Arguments, rom: &Rom) -> Result<Box<dyn Machine>> {
    let mut machine = match arguments.model.as_deref() {
        None => power_on(rom),
        Some(size) => {
            ensure!(rom.target == Target::Spectrum, "--model is for the Spectrum");
            ensure!(size == "128" || !spectrum::is_128k(rom), "this game needs a 128K");
            Box::new(load_spectrum(rom, if size == "128" { Model::K128 } else { Model::K48 }))
        }
    };
    if let Some(path) = &arguments.load {
        machine.insert(&read_input(path)?);
    }
    if arguments.wav.is_some() {
        machine.record_sound();
    }
    Ok(machine)
}

pub fn wav(samples: &[i16]) -> Result<Vec<u8>> {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, format)?;
    samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(file.into_inner())
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let file = open_text(&arguments.script, console)?;
    let Some(mut project) = Project::open(
        &arguments.game,
        arguments.language.as_deref(),
        &[arguments.target],
        console,
    )?
    else {
        return Ok(Verdict::Failed);
    };
    project.follow(file, console);
    let steps = script::parse(file, &console.sources, &project.compiled.game)
        .inspect(|steps| console.report(&script::warnings(steps)));
    let (compiled, rom) = (&project.compiled, &project.roms[0]);
    let (machine, idle) =
        (machine(arguments, rom)?, IDLE_FRAMES + usize::from(arguments.title.unwrap_or(0)));
    let started = steps.and_then(|steps| {
        let rig = Session::start_after(idle, compiled, rom, machine)
            .and_then(|session| Rig::with_sessions(compiled, vec![session]));
        rig.map(|rig| (rig, steps)).map_err(|fault| vec![Diagnostic::error(fault)])
    });
    let Ok((mut rig, steps)) = started.map_err(|errors| console.report(&errors)) else {
        return Ok(Verdict::Failed);
    };
    if let (Some(_), Some(title)) = (&arguments.gif, rig.sessions[0].title.clone()) {
        let mut film = Film::new(title, arguments.scale as u8);
        film.hold(u64::from(arguments.title.unwrap_or(0)).next_multiple_of(2));
        rig.sessions[0].film = Some(film);
    }
    let (mut failure, mut ending) = (play(&mut rig, &steps).err(), None);
    if let (None, Some(frames)) = (&failure, arguments.ending) {
        let shown = match rig.world.is_over() {
            true => rig.sessions[0].show_ending(frames.into()),
            false => Err("the script does not win or end the game, so it shows no ending".into()),
        };
        (ending, failure) = (shown.clone().ok(), shown.err().map(Diagnostic::error));
    }
    console.report(failure.as_slice());

    // What a failed script did before it failed is what its author needs to see.
    let mut files = Vec::from_iter(
        arguments.record.clone().map(|path| (path, rig.sessions[0].recording().into_bytes())),
    );
    if let Some(folder) = &arguments.shots {
        let title =
            arguments.title.and(rig.sessions[0].title.as_ref()).map(|picture| ("@title", picture));
        let shots = rig.outcome.shots.iter().map(|(name, _, picture)| (&**name, picture));
        let ending = ending.as_ref().map(|picture| ("@ending", picture));
        // Of two with one name, the later is kept.
        let shots = BTreeMap::from_iter(shots).into_iter();
        files.extend(shots.chain(title).chain(ending).map(|(name, picture)| {
            (folder.join(format!("{name}.png")), golden::encode(&golden::image_of(picture)))
        }));
    }
    if let Some(path) = &arguments.wav {
        files.push((path.clone(), wav(&rig.sessions[0].machine.sound())?));
    }
    files.extend(arguments.gif.clone().zip(rig.sessions[0].film.take().map(Film::finish)));
    files.extend(arguments.save.clone().map(|path| (path, rig.sessions[0].machine.storage())));
    project.inputs.extend([arguments.script.clone()].into_iter().chain(arguments.load.clone()));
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
    Ok(Verdict::passed_if(failure.is_none()))
}

fn report(rig: &Rig<'_>) -> Value {
    let (game, world, session) = (&rig.compiled.game, &rig.world, &rig.sessions[0]);
    let objects = game.named_objects().iter_enumerated().map(|(id, object)| {
        let room = &game.rooms[world.reported_room(rig.compiled, id)].name;
        (
            object.name.clone(),
            json!({ "state": object.states[world.states[id]].name, "room": room }),
        )
    });
    let counters = game
        .story
        .counters
        .iter()
        .zip(&world.counters)
        .filter(|it| it.0.kind == CounterKind::Number);
    let progress = &world.progress;
    let spells = game.spells.iter().zip(&progress.spells).filter_map(|(spell, left)| {
        left.map(|left| (spell.name.clone(), json!({ "uses": spell.uses.map(|_| left) })))
    });
    json!({
        "target": session.target.name(),
        "ticks": rig.ticks(),
        "room": game.rooms[world.motion.room].name,
        "at": [world.motion.wizard.at.x, world.motion.wizard.at.y],
        "won": world.won,
        "ending": ending(rig),
        "counters": counters.map(|(it, value)| (it.name.clone(), json!(value))).collect::<Map<_, _>>(),
        "carrying": world.hands.iter().map(|&object| &game.objects[object].name).collect::<Vec<_>>(),
        "objects": objects.collect::<Map<_, _>>(),
        "energy": if game.parts.energy { progress.energy } else { game.player.energy },
        "deaths": progress.deaths,
        "score": progress.score,
        "spells": spells.collect::<Map<_, _>>(),
        "late_ticks": session.timing.late_ticks,
        "skipped_pictures": session.timing.skipped_pictures,
        "worst_tick": { "cycles": session.timing.worst_cycles, "budget": session.timing.budget },
    })
}

fn ending<'a>(rig: &Rig<'a>) -> Option<&'a str> {
    let Outcome::Ending(ending) = rig.world.outcome? else { return None };
    Some(&rig.compiled.game.story.endings[ending].name)
}

pub fn describe_end(rig: &Rig<'_>) -> String {
    let room = &rig.compiled.game.rooms[rig.world.motion.room].name;
    format!(
        "{}{} in `{room}` after {} ticks",
        if rig.world.won { "won" } else { "ended" },
        ending(rig).map(|name| format!(" with `{name}`")).unwrap_or_default(),
        rig.ticks()
    )
}

pub fn describe_timing(rig: &Rig<'_>, session: usize) -> String {
    let (target, timing) = (rig.sessions[session].target, rig.sessions[session].timing);
    let worst_room = rig.outcome.skipping_rooms.iter().max_by_key(|it| it.1);
    let skipped = match (timing.skipped_pictures, worst_room) {
        (count @ 1.., Some((&room, _))) => {
            let room = &rig.compiled.game.rooms[room].name;
            format!(" and {count} skipped pictures, most in `{room}`")
        }
        _ => String::new(),
    };
    format!(
        "  {target:8}  {} late ticks{skipped}; the worst took {} of {} cycles",
        timing.late_ticks, timing.worst_cycles, timing.budget
    )
}

//! `romancer prove`, and the short proof that `build` makes.

mod findings;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use romancer_base::{Diagnostic, FileId, Severity, Sources};
use romancer_formats::script::{self, Step};
use romancer_game::{Game, Moment, Playthrough};
use romancer_hardware::Target;
use romancer_play::{Rig, play};
use romancer_prover::{Budget, Doubt, Prover, Walkthrough, listed, map};
use serde_json::json;

use super::console::Console;
use super::project::{Project, open_text};
use super::seeds::{self, Trial};
use super::{Verdict, output};
use findings::{proof_json, unreachable_json, unreachable_lines};

const MEGABYTE: usize = 1 << 20;
/// `cargo run` and `cargo xtask` do not optimise, and prove about ten times as slowly.
const IS_OPTIMISED: bool = !matches!(env!("ROMANCER_OPT_LEVEL").as_bytes(), b"0");
const BUILD_TIME: Duration = Duration::from_secs(if IS_OPTIMISED { 2 } else { 20 });
/// A seed's work, times its rooms and objects, which each unit costs more for. It is some 20 seconds.
const SEED_EFFORT: usize = 300_000_000;
const BUILD_BYTES: usize = 256 * MEGABYTE;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Play this script first, and prove the game from where it stops
    #[arg(long, value_name = "SCRIPT")]
    after: Option<PathBuf>,
    /// Play a win on both ROMs, and save its script. A dead end's goes beside it, as NAME.dead_end.play
    #[arg(long, value_name = "FILE")]
    walkthrough: Option<PathBuf>,
    /// Play the way into the dead end on both ROMs, and save its script
    #[arg(long, value_name = "FILE")]
    dead_end: Option<PathBuf>,
    /// Draw what each step of the plot depends on, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Draw the rooms and their doors, as SVG
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Prove only this seed, of a game whose regions take any
    #[arg(long, value_name = "N")]
    seed: Option<usize>,
    /// Give up after this long
    #[arg(long, value_name = "N", default_value_t = 60)]
    seconds: u32,
    /// Give up at this many megabytes
    #[arg(long, value_name = "MB", default_value_t = 800)]
    memory: u32,
}

impl Arguments {
    /// The proof has what the rest of the program leaves, but never less than half.
    fn budget<'a>(&self) -> Budget<'a> {
        const OWN_MEGABYTES: u32 = 40;
        let megabytes = self.memory - OWN_MEGABYTES.min(self.memory / 2);
        Budget::new(Duration::from_secs(self.seconds.into()), megabytes as usize * MEGABYTE)
    }
}

/// A warning of whatever a short proof finds, and a line about it.
pub fn glance(game: &Game) -> (Option<Diagnostic>, String) {
    let prover = Prover::new(game);
    let proof = prover.prove(Budget::new(BUILD_TIME, BUILD_BYTES));
    match proof.verdict {
        romancer_prover::Verdict::Safe => {
            (None, "The game can be won, and has no dead end.".into())
        }
        romancer_prover::Verdict::Unknown(Doubt::Limit(_)) => {
            (None, "The proof needs longer than a build allows: run `romancer prove`.".into())
        }
        verdict => {
            // The tables' own check has said so already.
            let is_news = game.states().any(|state| state.flags.win)
                || game.story.endings.iter().any(|it| it.is_win);
            let warning = proof
                .complaint()
                .filter(|_| is_news)
                .map(|it| Diagnostic { severity: Severity::Warning, ..it });
            (warning, format!("The proof's verdict is `{}`.", verdict.name()))
        }
    }
}

/// It has no deadline, so every computer leaves out the same seeds.
pub fn budget_for_a_seed(game: &Game) -> Budget<'static> {
    let size = game.rooms.len() + game.objects.len();
    Budget::new(Duration::MAX, BUILD_BYTES).with_work(SEED_EFFORT / size)
}

/// It passes if any is safe, as the build leaves out the rest.
fn prove_seeds(project: &Project, arguments: &Arguments, console: &Console) -> Verdict {
    let trial = Trial::of(&project.compiled, |_| arguments.budget());
    let is_safe = trial.offered().is_some();
    console.report(trial.complaint(Severity::Error).as_slice());
    if arguments.json {
        let verdict =
            if is_safe { romancer_prover::Verdict::Safe.name() } else { trial.verdicts[0] };
        console.say(json!({ "verdict": verdict, "seeds": trial.verdicts }));
    } else {
        console.say(trial.summary());
    }
    Verdict::passed_if(is_safe)
}

/// What came of playing the proof.
#[derive(Default)]
struct Played {
    /// The script that each walkthrough goes on from.
    prologue: String,
    files: Vec<(PathBuf, Vec<u8>)>,
    lines: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    detours: Vec<String>,
}

impl Played {
    fn add(&mut self, path: &Path, outcome: &str, walkthrough: Walkthrough<Rig<'_>>) {
        let Walkthrough { script, played, detours, fault } = walkthrough;
        let script = format!("{}{script}", self.prologue);
        let ticks = played.as_ref().map_or(0, Rig::ticks);
        match fault {
            None => {
                self.detours.extend(detours);
                self.lines.push(format!(
                    "wrote {}, which {outcome} on both machines in {ticks} ticks",
                    path.display()
                ));
                self.files.push((path.into(), script.into_bytes()));
            }
            Some(fault) => {
                let failed = path.with_extension("failed");
                let error = Diagnostic::error(format!("the ROM disagrees with the proof: {fault}"));
                let error =
                    error.help(format!("{} has the script, as far as it got", failed.display()));
                self.diagnostics.push(error.help("the proof assumes that races and fights can be won, and that creatures can be led; if none is involved, this is a fault in Romancer"));
                self.files.push((failed, script.into_bytes()));
            }
        }
    }
}

/// The machines, once they have played these steps.
fn start<'a>(project: &'a Project, steps: &[Step]) -> Result<Rig<'a>, Diagnostic> {
    let mut rig = Rig::start(&project.compiled, &project.roms).map_err(Diagnostic::error)?;
    play(&mut rig, steps).map(|()| rig)
}

/// A script's steps, and where they leave the game.
fn play_first(
    project: &Project,
    file: FileId,
    sources: &Sources,
) -> Result<(Vec<Step>, Moment), Vec<Diagnostic>> {
    let steps = script::parse(file, sources, &project.compiled.game)?;
    let moment = start(project, &steps).map_err(|error| vec![error])?.moment();
    let error = Diagnostic::error(format!("{} stops at a question", sources.name(file)));
    match moment.answers.is_empty() {
        true => Ok((steps, moment)),
        false => Err(vec![error.help("a proof starts between conversations, so add `answer N`")]),
    }
}

pub fn prove(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let script = arguments.after.as_ref().map(|path| open_text(path, console)).transpose()?;
    let is_played =
        arguments.walkthrough.is_some() || arguments.dead_end.is_some() || script.is_some();
    let Some(mut project) =
        Project::open(&arguments.game, None, if is_played { &Target::ALL } else { &[] }, console)?
    else {
        return Ok(Verdict::Failed);
    };
    let seed = seeds::chosen(arguments.seed, &project.compiled)?;
    let varies = project.compiled.game.regions.vary();
    if varies
        && seed.is_none()
        && !is_played
        && arguments.map.is_none()
        && arguments.chart.is_none()
    {
        return Ok(prove_seeds(&project, arguments, console));
    }
    let scripts_own = script
        .map(|file| script::seed(file, &console.sources, &project.compiled.game).unwrap_or(0));
    anyhow::ensure!(
        seed.zip(scripts_own).is_none_or(|(a, b)| a == b),
        "--seed is not the seed of the script"
    );
    project.choose_seed(seed.or(scripts_own));
    project.inputs.extend(arguments.after.clone());
    let first = script.map(|file| play_first(&project, file, &console.sources)).transpose();
    let Ok(first) = first.map_err(|errors| console.report(&errors)) else {
        return Ok(Verdict::Failed);
    };
    let afresh =
        || start(&project, first.as_ref().map_or(&[], |it| &it.0)).map_err(|it| it.message);
    let (game, sources, began) = (&project.compiled.game, &console.sources, Instant::now());
    let shown = Cell::new(began);
    let progress = |classes: usize, bytes: usize| {
        if shown.get().elapsed() >= PROGRESS_INTERVAL {
            shown.set(Instant::now());
            console.progress(format!(
                "working: {} s, {classes} kinds of situation, {} MB",
                began.elapsed().as_secs(),
                bytes / MEGABYTE
            ));
        }
    };
    let budget = || arguments.budget().reporting(&progress);
    let prover = Prover::new(game);
    let limits = budget();
    let mut proof = match &first {
        Some((_, moment)) => prover.prove_after(moment, limits),
        None => prover.prove(limits),
    };
    let unreachable = prover.unreachable(limits);

    let prologue = script.map(|file| format!("{}\n\n", sources.text(file).trim_end()));
    let prologue =
        prologue.or_else(|| varies.then(|| format!("seed {}\n", project.compiled.seed() + 1)));
    let mut played = Played { prologue: prologue.unwrap_or_default(), ..Played::default() };
    let beside = arguments.walkthrough.as_ref().map(|path| path.with_extension("dead_end.play"));
    if let Some(path) = &arguments.walkthrough {
        match proof.play_win(afresh, budget()) {
            Some(walkthrough) => played.add(path, "wins", walkthrough),
            None => {
                played.lines.push("There is no walkthrough, as no sure way to win is known.".into())
            }
        }
    }
    if let Some(path) = arguments.dead_end.as_ref().or(beside.as_ref()) {
        let walkthrough = proof.play_dead_end(afresh, budget());
        walkthrough.into_iter().for_each(|it| played.add(path, "comes to the dead end", it));
    }
    let chart = arguments.chart.clone().map(|path| (path, proof.chart()));
    for (path, picture) in
        chart.into_iter().chain(arguments.map.clone().map(|path| (path, map(game, &unreachable))))
    {
        played.lines.push(format!("wrote {}", path.display()));
        played.files.push((path, picture.into_bytes()));
    }
    let written = Vec::from_iter(played.files.iter().map(|(path, _)| path.display().to_string()));
    output::write_all(played.files, &project.inputs)?;

    let faults = Vec::from_iter(
        played.diagnostics.iter().filter(|it| it.is_error()).map(|it| it.message.clone()),
    );
    console.report(&[Vec::from_iter(proof.complaint()), played.diagnostics].concat());
    if arguments.json {
        let mut all = proof_json(&proof, sources);
        (all["unreachable"], all["files"], all["faults"]) =
            (unreachable_json(game, &unreachable, sources), json!(written), json!(faults));
        all["detours"] = json!(played.detours);
        console.say(all);
    } else {
        unreachable_lines(game, &unreachable, sources)
            .iter()
            .chain(&played.lines)
            .for_each(|line| console.say(line));
        if !played.detours.is_empty() {
            console.say("Some steps turned out another way that the model allows. The script's comments say which.");
        }
        if !proof.assumptions.is_empty() {
            console.say(format!("Its win assumes that {}.", listed(proof.assumptions.clone())));
        }
        console.say(match proof.verdict {
            romancer_prover::Verdict::Safe => {
                "safe: it can be won from wherever the player can get to"
            }
            romancer_prover::Verdict::DeadEnd => "dead_end: it can be won, but it can also be lost",
            romancer_prover::Verdict::Unwinnable => "unwinnable: no play wins it",
            romancer_prover::Verdict::Unknown(_) => "unknown: the proof could not decide",
        });
    }
    Ok(Verdict::passed_if(proof.verdict == romancer_prover::Verdict::Safe && faults.is_empty()))
}

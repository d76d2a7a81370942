//! `romancer profile`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use romancer_base::{Diagnostic, Sources};
use romancer_formats::script;
use romancer_hardware::Target;
use romancer_ogham::ir::{EFFECT, GAME};
use romancer_play::{Costs, Profile, Rig, Timing, play};
use romancer_rom::{Compiled, Rom};
use serde_json::{Value, json};

use super::console::Console;
use super::project::{Project, open_text};
use super::{Verdict, choices};

/// How many routines are named beside each of the worst ticks.
const CULPRITS: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// The play script
    #[arg(long, value_name = "FILE")]
    script: PathBuf,
    /// Profile this machine only
    #[arg(long, ignore_case = true, value_parser = choices::target())]
    target: Option<Target>,
    /// How many routines and lines to list
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,
    /// Print the result as one JSON object, with every routine and line
    #[arg(long)]
    json: bool,
    /// Play this translation
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

pub fn profile(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let file = open_text(&arguments.script, console)?;
    let (language, targets) = (arguments.language.as_deref(), Target::chosen(&arguments.target));
    let Some(mut project) = Project::open(&arguments.game, language, targets, console)? else {
        return Ok(Verdict::Failed);
    };
    project.follow(file, console);
    let Project { compiled, roms, .. } = project;
    let started = script::parse(file, &console.sources, &compiled.game).and_then(|steps| {
        let rig = Rig::start(&compiled, &roms).map_err(|fault| vec![Diagnostic::error(fault)]);
        Ok((rig?, steps))
    });
    let Ok((mut rig, steps)) = started.map_err(|errors| console.report(&errors)) else {
        return Ok(Verdict::Failed);
    };
    for (session, rom) in rig.sessions.iter_mut().zip(&roms) {
        session.profile = Some(Profile::new(&rom.program));
    }
    // The ticks before a script fails are still worth seeing.
    let failure = play(&mut rig, &steps).err();
    console.report(failure.as_slice());
    let reports = rig.sessions.iter().zip(&roms).filter_map(|(session, rom)| {
        let subject = Subject { rom, compiled: &compiled, sources: &console.sources };
        Some((rom.target, subject.report(session.profile.as_ref()?, session.timing)))
    });
    let reports = Vec::from_iter(reports);
    let text = match arguments.json {
        true => Value::from_iter(reports.into_iter().map(|it| (it.0.name(), it.1))).to_string(),
        false => Vec::from_iter(reports.iter().map(|it| describe(it.0, &it.1, arguments.top)))
            .join("\n\n"),
    };
    console.say(text);
    Ok(Verdict::passed_if(failure.is_none()))
}

struct Subject<'a> {
    rom: &'a Rom,
    compiled: &'a Compiled,
    sources: &'a Sources,
}

/// Adds up the costs of each key, with the dearest first.
fn ranked<K: Ord>(costs: &Costs, key: impl Fn(usize) -> K) -> Vec<(K, u64)> {
    let mut sums = BTreeMap::new();
    costs.iter().for_each(|&(line, cycles)| *sums.entry(key(line)).or_default() += cycles);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|sum| Reverse(sum.1));
    sums
}

impl Subject<'_> {
    fn report(&self, profile: &Profile, timing: Timing) -> Value {
        let (program, totals) = (&self.rom.program, profile.totals());
        let mut owners = program.routines();
        for &(line, _) in &totals {
            let author =
                program.lines[line].origin.and_then(|span| self.compiled.engine.author(span));
            owners[line] = author.map_or(owners[line], |function| &function.name);
        }
        let routines = |costs: &Costs| {
            let name =
                |line: usize| owners[line].trim_start_matches(GAME).trim_start_matches(EFFECT);
            let ranked = ranked(costs, name).into_iter();
            Value::from_iter(ranked.map(|(name, cycles)| json!({ "name": name, "cycles": cycles })))
        };
        let place = |line: usize| {
            let span = program.lines[line].origin.unwrap_or(program.lines[line].span);
            (span.file, self.sources.line(span))
        };
        let lines = ranked(&totals, place).into_iter().map(|((file, line), cycles)| {
            let text = self.sources.text(file);
            let words = text.lines().nth(line - 1).unwrap_or_default().split_whitespace();
            let (file, text) = (self.sources.name(file), Vec::from_iter(words).join(" "));
            json!({ "file": file, "line": line, "text": text, "cycles": cycles })
        });
        let worst = profile.worst.iter().map(|worst| {
            json!({
                "tick": worst.tick,
                "room": self.compiled.game.rooms[worst.room].name,
                "cycles": worst.cycles,
                "routines": routines(&worst.costs),
            })
        });
        json!({
            "ticks": profile.ticks,
            "cycles": totals.iter().map(|cost| cost.1).sum::<u64>(),
            "budget": timing.budget,
            "late_ticks": timing.late_ticks,
            "skipped_pictures": timing.skipped_pictures,
            "room_change_frames": timing.door_frames,
            "worst_ticks": Value::from_iter(worst),
            "routines": routines(&totals),
            "lines": Value::from_iter(lines),
        })
    }
}

fn describe(target: Target, report: &Value, top: usize) -> String {
    const WIDEST: usize = 70;
    let number = |value: &Value| value.as_u64().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().replace(char::is_control, " ");
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let (ticks, total) = (number(&report["ticks"]), number(&report["cycles"]));
    let share = |entry: &Value| {
        let cycles = number(&entry["cycles"]);
        format!("{:8} {:5.1}%", cycles / ticks, 100.0 * cycles as f64 / total as f64)
    };
    if ticks == 0 {
        return format!("{target}: the script has no whole tick to measure");
    }
    let mut lines = vec![format!(
        "{target}: {ticks} ticks, {} of them late, at a mean of {} of {} cycles",
        report["late_ticks"],
        total / ticks,
        report["budget"]
    )];
    if let skipped @ 1.. = number(&report["skipped_pictures"]) {
        lines.push(format!("{skipped} pictures were skipped, so that the rules kept time."));
    }
    if let frames @ 1.. = number(&report["room_change_frames"]) {
        lines.push(format!("A change of room takes up to {frames} frames, and is not counted."));
    }
    lines.push("\n  cycles   tick  room, and the dearest routines".into());
    for worst in list(&report["worst_ticks"]) {
        let culprits = list(&worst["routines"]).into_iter().take(CULPRITS);
        let culprits = culprits.map(|it| format!("{} {}", text(&it["name"]), it["cycles"]));
        lines.push(format!(
            "{:8} {:6}  {}: {}",
            number(&worst["cycles"]),
            number(&worst["tick"]),
            text(&worst["room"]),
            Vec::from_iter(culprits).join(", ")
        ));
    }
    lines.push("\nper tick  share  routine, without what it calls".into());
    for routine in list(&report["routines"]).iter().take(top) {
        lines.push(format!("{}  {}", share(routine), text(&routine["name"])));
    }
    lines.push("\nper tick  share  line".into());
    for line in list(&report["lines"]).iter().take(top) {
        let code = String::from_iter(text(&line["text"]).chars().take(WIDEST));
        lines.push(format!("{}  {}:{}: {code}", share(line), text(&line["file"]), line["line"]));
    }
    lines.join("\n")
}

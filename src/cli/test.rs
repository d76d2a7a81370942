//! `romancer test`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use image::RgbImage;
use romancer_base::{Diagnostic, FileId};
use romancer_formats::script::{self, Action, Step};
use romancer_formats::{Files, read_file};
use romancer_hardware::Target;
use romancer_play::{Rig, golden, play};

use super::console::Console;
use super::project::Project;
use super::run::{describe_end, describe_timing};
use super::{Verdict, output};

/// What a game with no scripts of its own gets.
const SMOKE_TEST: &str = "wait 50";

const UNJUDGED: &str =
    "\n  once the game's own assembly had run, only the golden frames checked its pictures";

struct Tester<'a> {
    folder: &'a Path,
    project: &'a Project,
    /// Where its golden frames are, from the game's folder.
    golden: String,
    bless: bool,
    /// The frames blessed in this run. A second shot of the same name must match the first.
    blessed: BTreeMap<PathBuf, RgbImage>,
    /// Pictures that show what went wrong.
    evidence: Vec<(PathBuf, Vec<u8>)>,
}

pub fn test(
    folder: &Path,
    language: Option<&str>,
    bless: bool,
    console: &mut Console,
) -> Result<Verdict> {
    let Some(project) = Project::open(folder, language, &Target::ALL, console)? else {
        return Ok(Verdict::Failed);
    };
    let Ok(files) = Files::read_scripts(folder).map_err(|error| console.report(&[error])) else {
        return Ok(Verdict::Failed);
    };
    let mut scripts = files.open_all("", &mut console.sources);
    if scripts.is_empty() {
        console.report(&[Diagnostic::warning(
            "there are no scripts in tests/, so this only checks that the game starts",
        )]);
        scripts.push(console.sources.add(SMOKE_TEST, SMOKE_TEST));
    }
    let golden = language
        .map_or("tests/golden".into(), |name| format!("tests/golden/{}", name.to_lowercase()));
    let mut tester = Tester {
        folder,
        project: &project,
        golden,
        bless,
        blessed: BTreeMap::new(),
        evidence: Vec::new(),
    };
    let mut failures = 0;
    for &file in &scripts {
        let (summary, report) = tester.script(file, console);
        console.report(&report);
        let has_failed = report.iter().any(Diagnostic::is_error);
        failures += usize::from(has_failed);
        console.say(format_args!(
            "{} {}{summary}",
            if has_failed { "FAILED" } else { "ok" },
            console.sources.name(file)
        ));
    }
    let changed = tester.blessed.iter().filter(|(path, image)| load(path).as_ref() != Ok(image));
    let changed: Vec<_> =
        changed.map(|(path, image)| (path.clone(), golden::encode(image))).collect();
    let notes: Vec<_> =
        changed.iter().map(|(path, _)| format!("blessed {}", path.display())).collect();
    let evidence = Vec::from_iter(BTreeMap::from_iter(tester.evidence));
    output::write_all([changed, evidence].concat(), &project.inputs)?;
    notes.into_iter().for_each(|note| console.say(note));
    console.say(format_args!("{} passed, {failures} failed", scripts.len() - failures));
    Ok(Verdict::passed_if(failures == 0))
}

fn load(path: &Path) -> Result<RgbImage, String> {
    golden::decode(&read_file(path).map_err(|error| error.to_string())?)
}

impl Tester<'_> {
    fn script(&mut self, file: FileId, console: &Console) -> (String, Vec<Diagnostic>) {
        let Project { compiled, roms, .. } = self.project;
        let compiled = &*compiled.with_seed(script::seed(file, &console.sources, &compiled.game));
        let steps = match script::parse(file, &console.sources, &compiled.game) {
            Ok(steps) => steps,
            Err(errors) => return (String::new(), errors),
        };
        let mut rig = match Rig::start(compiled, roms).and_then(Rig::in_lockstep) {
            Ok(rig) => rig,
            Err(fault) => return (String::new(), vec![Diagnostic::error(fault)]),
        };
        let mut report = script::warnings(&steps);
        match (play(&mut rig, &steps), &rig.outcome.mismatch) {
            (Ok(()), _) => self.check_shots(&rig, &steps, &mut report),
            (Err(error), None) => report.push(error),
            (Err(error), Some((target, [expected, actual]))) => {
                report.push(self.show(
                    error,
                    &format!("reference.{}.png", target.name()),
                    &golden::image_of(expected),
                    &golden::image_of(actual),
                ));
            }
        }
        for (&(target, room), late) in &rig.outcome.late_rooms {
            let room = &compiled.game.rooms[room];
            let warning = Diagnostic::warning(format!(
                "the {target} cannot keep up in `{}`, so the game slows there",
                room.name
            ));
            report.push(
                warning.at(room.span, format!("{late} late ticks")).help("have fewer or smaller sprites in view at once; `romancer profile` shows what takes the time"),
            );
        }
        (
            format!(
                ": {}\n{}\n{}{}",
                describe_end(&rig),
                describe_timing(&rig, 0),
                describe_timing(&rig, 1),
                if rig.has_judged_pictures() { "" } else { UNJUDGED }
            ),
            report,
        )
    }

    fn check_shots(&mut self, rig: &Rig<'_>, steps: &[Step], report: &mut Vec<Diagnostic>) {
        let shots = steps.iter().filter(|step| matches!(step.action, Action::Shot(_)));
        let spans = shots.flat_map(|step| Target::ALL.map(|target| (target, step.span)));
        let mut spans: Vec<_> = spans.collect();
        for (name, target, picture) in &rig.outcome.shots {
            let (_, span) =
                spans.remove(spans.iter().take_while(|(other, _)| other != target).count());
            let file = format!("{name}.{}.png", target.name());
            let (path, actual) =
                (self.folder.join(&self.golden).join(&file), golden::image_of(picture));
            let expected = match self.bless {
                true => Ok(self.blessed.entry(path).or_insert_with(|| actual.clone()).clone()),
                false => load(&path),
            };
            let error = |message: String| Diagnostic::error(message).at(span, "");
            match expected {
                Ok(expected) if expected == actual => {}
                Ok(expected) => {
                    let other = if self.bless {
                        "another shot of the same name"
                    } else {
                        "its golden frame"
                    };
                    report.push(self.show(
                        error(format!("the {target}'s picture differs from {other}")),
                        &file,
                        &expected,
                        &actual,
                    ));
                }
                Err(why) => {
                    let error = error(format!("cannot read {}/{file}: {why}", self.golden));
                    report.push(
                        error.help(
                            "`romancer test --bless` makes it; look at it before you keep it",
                        ),
                    );
                }
            }
        }
    }

    fn show(
        &mut self,
        error: Diagnostic,
        name: &str,
        expected: &RgbImage,
        actual: &RgbImage,
    ) -> Diagnostic {
        let path = self.folder.join("out/differences").join(name);
        let help = format!(
            "{} shows the expected picture, the actual one and the difference",
            path.display()
        );
        self.evidence.push((path, golden::encode(&golden::side_by_side(expected, actual))));
        error.help(help)
    }
}

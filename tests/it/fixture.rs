//! Games written in one text, in which each `== name` line starts a file.

use std::path::Path;

use romancer::stock;
use romancer_base::{Diagnostic, Sources, Stock, render_all};
use romancer_emulator::Machine;
use romancer_formats::script::{self, Step};
use romancer_formats::{Files, load};
use romancer_hardware::Target;
use romancer_play::{Rig, Session, play};
use romancer_rom::{Compiled, Rom, nes, spectrum};

use crate::support::root;

const DEFAULTS: &str = "== game.toml
format = 1
title = 'Test'
player = { sprite = 'wizard', room = 'hall', at = [32, 24] }
== gfx/default.hex
sprite box 16x16
FFFF 8001 8001 8001 8001 8001 8001 8001 8001 8001 8001 8001 8001 8001 8001 FFFF
sprite ball 8x8
3C 7E FF FF FF FF 7E 3C
sprite gate 32x8
FFFFFFFF 88888889 88888889 88888889 88888889 88888889 88888889 FFFFFFFF
";

pub fn files(text: &str) -> Files {
    let all = format!("\n{DEFAULTS}{text}");
    let parts = all.split("\n== ").skip(1).map(|part| part.split_once('\n').unwrap_or((part, "")));
    Files(parts.map(|(name, text)| (name.to_owned(), format!("{text}\n").into_bytes())).collect())
}

/// A game's folder in the repository, with one of its scripts as `play`.
pub fn folder(game: &str, script: &str) -> Files {
    let mut files = Files::read(&root().join(game)).unwrap();
    files.0.insert(
        "play".into(),
        std::fs::read(root().join(game).join("tests").join(script)).unwrap(),
    );
    files
}

pub fn mouse() -> Files {
    folder("roms/mouse", "walkthrough.play")
}

pub fn spells() -> Files {
    folder("roms/spells", "walkthrough.play")
}

/// Changes one of a game's files, which need not exist yet.
pub fn edit(files: &mut Files, name: &str, change: impl FnOnce(&str) -> String) {
    let bytes = files.0.entry(name.into()).or_default();
    *bytes = change(std::str::from_utf8(bytes).unwrap()).into();
}

/// Has the game take so many bytes more on the Spectrum.
pub fn add_ballast(files: &mut Files, bytes: usize) {
    let source = format!(" section code, keep\n ds {bytes},1");
    files.0.insert("asm/spectrum/ballast.asm".into(), source.into());
}

pub fn scrolling() -> Files {
    folder("tests/scenes/scrolling", "to_and_fro.play")
}

pub fn thinking() -> Files {
    folder("tests/scenes/thinking", "to_and_fro.play")
}

pub fn imports() -> Files {
    folder("tests/scenes/imports", "chime.play")
}

pub fn minds() -> Files {
    folder("roms/minds", "walkthrough.play")
}

pub fn wonders() -> Files {
    folder("roms/wonders", "walkthrough.play")
}

pub fn ferry() -> Files {
    folder("roms/ferry", "walkthrough.play")
}

pub fn delve() -> Files {
    folder("roms/delve", "tour.play")
}

pub fn tor() -> Files {
    folder("roms/tor", "walkthrough.play")
}

/// As the first release had it.
pub fn first_tor() -> Files {
    folder("tests/released/tor", "walkthrough.play")
}

/// As the second had it.
pub fn second_tor() -> Files {
    folder("tests/released/second_tor", "walkthrough.play")
}

pub fn save(files: &Files, folder: &Path) {
    for (name, bytes) in &files.0 {
        let path = folder.join(if name == "play" { "tests/script.play" } else { name });
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
}

pub struct Built {
    pub compiled: Compiled,
    /// For each of `Target::ALL`.
    pub roms: Vec<Rom>,
    pub steps: Vec<Step>,
    pub sources: Sources,
}

/// Gives the game if it builds, and every message as it is printed.
pub fn try_build(files: &Files, engine: &Stock) -> (Option<Built>, String) {
    try_build_in(None, files, engine)
}

pub fn try_build_in(
    language: Option<&str>,
    files: &Files,
    engine: &Stock,
) -> (Option<Built>, String) {
    let (mut sources, mut report) = (Sources::default(), Vec::new());
    let mut parts = None;
    let draft = load(files, language, engine, &mut sources, &mut report);
    if let Some(compiled) = romancer_rom::compile(draft, engine, &mut sources, &mut report) {
        let play = files.open("play", &mut sources);
        let seed = play.and_then(|file| script::seed(file, &sources, &compiled.game));
        let compiled =
            if seed.is_some() { compiled.with_seed(seed).into_owned() } else { compiled };
        let roms = Target::ALL.map(|target| {
            compiled.link(target, engine, &mut sources).map_err(|no| report.extend(no.diagnostics))
        });
        let steps =
            play.map_or(Ok(Vec::new()), |file| script::parse(file, &sources, &compiled.game));
        if let ([Ok(spectrum), Ok(nes)], Ok(steps)) =
            (roms, steps.map_err(|errors| report.extend(errors)))
        {
            parts = Some((compiled, vec![spectrum, nes], steps));
        }
    }
    let messages = render_all(&report, &sources, false);
    (parts.map(|(compiled, roms, steps)| Built { compiled, roms, steps, sources }), messages)
}

/// The engine's files, with some changed.
pub fn altered(change: impl Fn(&str, &str) -> Option<String>) -> Stock {
    let files = stock().0.iter().map(|(path, &text)| {
        (path.clone(), change(path, text).map_or(text, |changed| &*changed.leak()))
    });
    Stock(files.collect())
}

/// The same, with a fault put into one.
pub fn faulty(file: &str, right: &str, wrong: &str) -> Stock {
    assert!(stock().text(file).contains(right), "{file} no longer has `{right}`");
    altered(|path, text| (path == file).then(|| text.replace(right, wrong)))
}

/// A game with no errors, compiled but not linked.
pub fn compile(files: &Files, sources: &mut Sources) -> Compiled {
    let draft = load(files, None, stock(), sources, &mut Vec::new());
    romancer_rom::compile(draft, stock(), sources, &mut Vec::new()).unwrap()
}

pub fn build(files: &Files) -> Built {
    let (built, messages) = try_build(files, stock());
    built.unwrap_or_else(|| panic!("{messages}"))
}

/// The NES's image and then the Spectrum's tape, of a game that builds with no message.
pub fn image(files: &Files) -> Vec<u8> {
    let (built, messages) = try_build(files, stock());
    assert!(!messages.contains("warning:"), "{messages}");
    built.unwrap_or_else(|| panic!("{messages}")).image()
}

/// A game with one thing in it, whose sprite is `art`.
pub fn with_sprite(sheet: &str) -> Files {
    files(&format!(
        "== objects.csv\nobject,state,graphic,trigger,flags\nthing,plain,art,use,\n,used,art,,win
== rooms.toml\n[hall]\nobjects = [{{ name = 'thing', at = [0, 0] }}]\n== gfx/sheet.hex\n{sheet}"
    ))
}

/// What a build says of a game.
pub fn messages(files: &Files) -> String {
    try_build(files, stock()).1
}

impl Built {
    pub fn image(&self) -> Vec<u8> {
        [nes::image(&self.roms[1]), spectrum::tape(&self.roms[0], "game")].concat()
    }

    pub fn try_lockstep(&self) -> Result<Rig<'_>, Diagnostic> {
        let mut rig = Rig::start(&self.compiled, &self.roms)
            .and_then(Rig::in_lockstep)
            .map_err(Diagnostic::error)?;
        play(&mut rig, &self.steps).map(|()| rig)
    }

    pub fn lockstep(&self) -> Rig<'_> {
        self.try_lockstep().unwrap_or_else(|error| panic!("{}", error.render(&self.sources, false)))
    }

    pub fn rig_on(&self, target: Target, machine: Box<dyn Machine>) -> Rig<'_> {
        let session = Session::start(&self.compiled, &self.roms[target as usize], machine).unwrap();
        Rig::with_sessions(&self.compiled, vec![session]).unwrap()
    }

    /// Plays some other steps than its script's, and gives any complaint.
    pub fn play(&self, rig: &mut Rig<'_>, text: &str) -> Result<(), String> {
        play(rig, &self.parse(text)).map_err(|error| error.message)
    }

    pub fn parse(&self, text: &str) -> Vec<Step> {
        let mut sources = Sources::default();
        script::parse(sources.add("steps", text), &sources, &self.compiled.game).unwrap()
    }

    pub fn address(&self, target: Target, name: &str) -> u16 {
        self.roms[target as usize].program.address(name).unwrap()
    }

    /// Plays the script on one machine alone, and gives its controls for each frame.
    pub fn record(&self, target: Target) -> String {
        let mut rig =
            Rig::start(&self.compiled, std::slice::from_ref(&self.roms[target as usize])).unwrap();
        play(&mut rig, &self.steps).unwrap();
        rig.sessions[0].recording()
    }
}

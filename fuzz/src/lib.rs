//! Each parser, fed any bytes at all. The fuzz targets and the seeded mutation tests share this.
//!
//! An input's first byte picks one of its parser's files, and the rest takes that file's place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use romancer::assembler::assemble;
use romancer::cpu::Cpu;
use romancer::diagnostic::{Diagnostic, Sources, Span, render_all};
use romancer::encoding::decode;
use romancer::ogham::{self, Layer, Options};
use romancer::source::{self, Files, script};
use romancer::target::{self, Compiled, Rom, Target, stock_files};
use romancer::verify::{Rig, Session, play, power_on};

pub struct Parser {
    pub name: &'static str,
    /// From the project's root. A folder stands for the files in it.
    samples: &'static [&'static str],
    /// Given the path of the sample whose place the bytes take.
    feed: fn(&str, &[u8]),
}

pub const PARSERS: [Parser; 9] = [
    Parser {
        name: "table",
        samples: &[
            "roms/spells/objects.csv",
            "roms/spells/spells.csv",
            "roms/minds/objects.csv",
            "roms/wonders/objects.csv",
            "roms/minds/creatures.csv",
            "roms/minds/temperaments.csv",
            "tests/scenes/imports/translations.csv",
        ],
        feed: game_file,
    },
    Parser {
        name: "settings",
        samples: &[
            "roms/spells/game.toml",
            "roms/spells/rooms.toml",
            "roms/minds/rooms.toml",
            "roms/wonders/rooms.toml",
            "roms/wonders/land.toml",
        ],
        feed: game_file,
    },
    Parser { name: "tunes", samples: &["roms/spells/sounds.toml"], feed: game_file },
    Parser {
        name: "sheet",
        samples: &["roms/mouse/gfx/things.hex", "tests/scenes/imports/gfx/cuts.hex"],
        feed: game_file,
    },
    Parser {
        name: "drawing",
        samples: &[
            "tests/scenes/imports/gfx/gem.png",
            "tests/scenes/imports/gfx/laid out.png",
            "tests/scenes/imports/gfx/moth.aseprite",
            "tests/scenes/imports/gfx/screen.scr",
        ],
        feed: game_file,
    },
    Parser { name: "script", samples: &["roms/spells/tests/walkthrough.play"], feed: play_script },
    Parser { name: "ogham", samples: &["tests/ogham"], feed: module },
    Parser { name: "assembler", samples: &["tests/assembler"], feed: assembly },
    Parser { name: "save", samples: &["tests/saves"], feed: saved_game },
];

/// This file is also a module of the tests, whose package is one folder up.
fn root() -> &'static Path {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.into_iter().find(|folder| folder.join("roms").exists()).expect("this is a checkout")
}

/// Each parser's samples, by their paths.
static SAMPLES: LazyLock<BTreeMap<&str, Vec<String>>> = LazyLock::new(|| {
    let expand = |path: &&str| match root().join(path).read_dir() {
        Ok(entries) => {
            let names = entries.flatten().map(|entry| PathBuf::from(entry.file_name()));
            let mut paths = Vec::from_iter(names.map(|name| format!("{path}/{}", name.display())));
            paths.sort();
            paths
        }
        Err(_) => vec![path.to_string()],
    };
    let each = |parser: &Parser| (parser.name, parser.samples.iter().flat_map(expand).collect());
    PARSERS.iter().map(each).collect()
});

impl Parser {
    /// Inputs to start from.
    pub fn corpus(&self) -> Vec<Vec<u8>> {
        let read = |path: &String| std::fs::read(root().join(path)).expect("it is in the project");
        let samples = (0..).zip(&SAMPLES[self.name]);
        samples.map(|(number, path)| [vec![number], read(path)].concat()).collect()
    }
}

pub fn feed(name: &str, input: &[u8]) {
    let parser = PARSERS.iter().find(|parser| parser.name == name).expect("it is listed");
    if let ([choice, bytes @ ..], paths) = (input, &SAMPLES[name]) {
        (parser.feed)(&paths[usize::from(*choice) % paths.len()], bytes);
    }
}

/// What fails must say why, in messages that can be shown, and never blame the engine's own files.
fn check_messages(has_passed: bool, report: &[Diagnostic], sources: &Sources) {
    let shown = render_all(&report[..report.len().min(20)], sources, false);
    assert_eq!(has_passed, !report.iter().any(Diagnostic::is_error), "{shown}");
    let places = report.iter().filter_map(|fault| fault.labels.first());
    assert!(
        places.into_iter().all(|(span, _)| !sources.name(span.file).starts_with("(gen")),
        "{shown}"
    );
}

const GAMES: [&str; 5] =
    ["roms/mouse/", "roms/spells/", "roms/minds/", "roms/wonders/", "tests/scenes/imports/"];

static FOLDERS: LazyLock<[Files; 5]> =
    LazyLock::new(|| GAMES.map(|game| Files::read(&root().join(game)).expect("it is a game")));

fn game_file(path: &str, bytes: &[u8]) {
    let game = GAMES.iter().position(|game| path.starts_with(game)).expect("it is in one");
    let (mut files, mut sources, mut report) = (FOLDERS[game].clone(), Sources::default(), vec![]);
    files.0.insert(path[GAMES[game].len()..].into(), bytes.into());
    let mut has_passed = source::load(&files, None, &mut sources, &mut report).game.is_some();
    // The rest of a build is slower by far, so it is for only some of the games that load.
    if has_passed && bytes.iter().fold(0, |sum, byte| sum ^ byte) % 16 == 0 {
        let compiled = target::compile(&files, None, &stock_files, &mut sources, &mut report);
        has_passed = compiled.is_some_and(|compiled| {
            let linked = Target::ALL.map(|it| it.link(&compiled, &stock_files, &mut sources));
            linked.into_iter().all(|rom| rom.map_err(|no| report.extend(no.diagnostics)).is_ok())
        });
    }
    check_messages(has_passed, &report, &sources);
}

static SPELLS: LazyLock<(Compiled, [Rom; 2])> = LazyLock::new(|| {
    let sources = &mut Sources::default();
    let compiled = target::compile(&FOLDERS[1], None, &stock_files, sources, &mut Vec::new());
    let compiled = compiled.expect("it builds");
    let roms = Target::ALL.map(|it| it.link(&compiled, &stock_files, sources).expect("it fits"));
    (compiled, roms)
});

fn play_script(path: &str, bytes: &[u8]) {
    let mut sources = Sources::default();
    let steps = script::parse(sources.add(path, decode(bytes)), &sources, &SPELLS.0.game);
    check_messages(steps.is_ok(), &steps.err().unwrap_or_default(), &sources);
}

/// The ROMs do most of this parsing. Whatever they are given, they must carry on.
fn saved_game(path: &str, bytes: &[u8]) {
    let (compiled, roms) = &*SPELLS;
    let (rom, mut sources) = (&roms[usize::from(path.ends_with(".sav"))], Sources::default());
    let steps = script::parse(sources.add("steps", "load"), &sources, &compiled.game);
    let mut machine = power_on(rom);
    machine.insert(bytes);
    let session = Session::start(compiled, rom, machine).expect("it starts");
    let mut rig = Rig::with_sessions(compiled, vec![session]).expect("it starts");
    _ = play(&mut rig, &steps.expect("it is a step"));
    assert_eq!(rig.sessions[0].machine.fault(), None);
}

fn module(path: &str, bytes: &[u8]) {
    let (text, mut sources) = (decode(bytes), Sources::default());
    let (engine, game) = text.split_once("// game\n").unwrap_or((&text, ""));
    let modules = [(engine, Layer::Engine), (game, Layer::Game)];
    let modules = modules.map(|(text, layer)| (sources.add(path, text), layer));
    let names = text.lines().filter_map(|line| line.strip_prefix("mind ")?.split(' ').next());
    let minds = Vec::from_iter(names.map(|name| (name.into(), Span::new(modules[0].0, 0..0))));
    match ogham::compile(&mut sources, &modules, &Options { actors: 4, minds: &minds }) {
        Ok(program) => _ = [Cpu::Z80, Cpu::Mos6502].map(|cpu| ogham::generate(&program, cpu)),
        Err(errors) => check_messages(false, &errors, &sources),
    }
}

fn assembly(path: &str, bytes: &[u8]) {
    let cpu = if path.contains("6502") { Cpu::Mos6502 } else { Cpu::Z80 };
    let mut sources = Sources::default();
    let file = sources.add(path, decode(bytes));
    let include = |_: &str, name: &str| Ok((name.into(), b"included: db 1, 2, 3".into()));
    match assemble(&mut sources, &[file], cpu, &include) {
        Ok(program) => _ = (program.flat(), romancer::debug::listing(&program, cpu, &sources)),
        Err(failure) => check_messages(false, &failure.diagnostics, &sources),
    }
}

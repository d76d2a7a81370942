//! Each parser, fed any bytes at all. The fuzz targets and the seeded mutation tests share this.
//!
//! An input's first byte picks one of its parser's files, and the rest takes that file's place.

pub mod samples;

use std::sync::LazyLock;

use romancer::stock;
use romancer_assembler::{Dialect, Job, assemble_binary};
use romancer_base::{Diagnostic, Sources, Span, decode, render_all};
use romancer_formats::{Files, script};
use romancer_hardware::{Cpu, Target};
use romancer_ogham::{Layer, Options};
use romancer_play::{Rig, Session, play, power_on};
use romancer_rom::{Compiled, Rom};

use samples::{SAMPLES, root};

pub fn feed(name: &str, input: &[u8]) {
    // Each is given the path of the sample whose place the bytes take.
    let parser = match name {
        "script" => play_script,
        "ogham" => module,
        "assembler" => assembly,
        "save" => saved_game,
        _ => game_file,
    };
    if let ([choice, bytes @ ..], paths) = (input, &SAMPLES[name]) {
        parser(&paths[usize::from(*choice) % paths.len()], bytes);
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

const GAMES: [&str; 6] = [
    "roms/mouse/",
    "roms/spells/",
    "roms/ferry/",
    "roms/minds/",
    "roms/wonders/",
    "tests/scenes/imports/",
];

static FOLDERS: LazyLock<[Files; 6]> =
    LazyLock::new(|| GAMES.map(|game| Files::read(&root().join(game)).expect("it is a game")));

fn game_file(path: &str, bytes: &[u8]) {
    let game = GAMES.iter().position(|game| path.starts_with(game)).expect("it is in one");
    let (mut files, mut sources, mut report) = (FOLDERS[game].clone(), Sources::default(), vec![]);
    files.0.insert(path[GAMES[game].len()..].into(), bytes.into());
    let draft = romancer_formats::load(&files, None, stock(), &mut sources, &mut report);
    let mut has_passed = !draft.has_errors;
    // The rest of a build is slower by far, so it is for only some of the games that load.
    if has_passed && bytes.iter().fold(0, |sum, byte| sum ^ byte) % 16 == 0 {
        let compiled = romancer_rom::compile(draft, stock(), &mut sources, &mut report);
        has_passed = compiled.is_some_and(|compiled| {
            let linked = Target::ALL.map(|it| compiled.link(it, stock(), &mut sources));
            linked.into_iter().all(|rom| rom.map_err(|no| report.extend(no.diagnostics)).is_ok())
        });
    }
    check_messages(has_passed, &report, &sources);
}

static SPELLS: LazyLock<(Compiled, [Rom; 2])> = LazyLock::new(|| {
    let sources = &mut Sources::default();
    let draft = romancer_formats::load(&FOLDERS[1], None, stock(), sources, &mut Vec::new());
    let compiled = romancer_rom::compile(draft, stock(), sources, &mut Vec::new());
    let compiled = compiled.expect("it builds");
    let roms = Target::ALL.map(|it| compiled.link(it, stock(), sources).expect("it fits"));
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
    match romancer_ogham::compile(
        &mut sources,
        &modules,
        &Options { actors: 4, minds: &minds, landmarks: &[] },
    ) {
        Ok(program) => {
            _ = [Cpu::Z80, Cpu::Mos6502].map(|cpu| romancer_ogham::generate(&program, cpu))
        }
        Err(errors) => check_messages(false, &errors, &sources),
    }
}

/// A sample's name gives its dialect, and a line `== NAME` starts a module or a configuration.
fn assembly(path: &str, bytes: &[u8]) {
    let dialect =
        Dialect::ALL.into_iter().find(|it| path.ends_with(&format!("_{}.asm", it.name())));
    let cpu =
        if path.contains("6502") { Cpu::Mos6502 } else { dialect.map_or(Cpu::Z80, Dialect::cpu) };
    let mut files = vec![(path.to_owned(), Vec::new())];
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"== ") {
            Some(name) => files.push((decode(name).trim().into(), Vec::new())),
            None => files.last_mut().expect("there is one").1.extend(line),
        }
    }
    let config = files.pop_if(|file| file.0.ends_with(".cfg"));
    let include = &|_: &str, name: &str| Ok((name.into(), b"included: nop".into()));
    let (job, mut sources) =
        (Job { files: &files, cpu, dialect, config: config.as_ref(), include }, Sources::default());
    match assemble_binary(&mut sources, job) {
        Ok(binary) => {
            _ = romancer_debug::listing(&binary.program, cpu, &sources);
            check_messages(true, &binary.program.warnings, &sources);
        }
        Err(errors) => check_messages(false, &errors, &sources),
    }
}

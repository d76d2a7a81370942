//! The cases in `tests/ogham`, each run in the interpreter and on both processors.
//!
//! A case is an engine module; whatever follows a `// game` line is a game's module.

use std::collections::BTreeMap;

use romancer_assembler::Program as Linked;
use romancer_assembler::typed::Object;
use romancer_base::{Diagnostic, FileId, Sources, Span, render_all};
use romancer_emulator::bare::{Bare6502, BareZ80};
use romancer_hardware::Cpu;
use romancer_ogham::ir::Shape;
use romancer_ogham::{Datum, Interpreter, Layer, Options, Pause, Program, Thrift, read_datum};

use crate::kit::compilers::link_bare;
use crate::support::{cases, marked, name};

pub type Memory = BTreeMap<String, Vec<u16>>;

type Compiled = Result<Program, Vec<Diagnostic>>;
type Compiler = fn(&mut Sources, &[(FileId, Layer)], &Options<'_>) -> Compiled;

pub fn try_compile(text: &str, sources: &mut Sources) -> Compiled {
    compile_with(romancer_ogham::compile, text, sources)
}

fn compile_with(compile: Compiler, text: &str, sources: &mut Sources) -> Compiled {
    let (engine, game) = text.split_once("// game\n").unwrap_or((text, ""));
    let game = "\n".repeat(engine.lines().count() + 1) + game;
    let modules = [
        (sources.add("engine.og", engine), Layer::Engine),
        (sources.add("game.og", game), Layer::Game),
    ];
    let names = text.lines().filter_map(|line| line.strip_prefix("mind ")?.split(' ').next());
    let minds: Vec<_> =
        names.map(|name| (name.to_owned(), Span::new(modules[0].0, 0..0))).collect();
    compile(sources, &modules, &Options { actors: 4, minds: &minds, landmarks: &[] })
}

pub fn compiled(text: &str) -> Program {
    let mut sources = Sources::default();
    try_compile(text, &mut sources)
        .unwrap_or_else(|errors| panic!("{}", render_all(&errors, &sources, false)))
}

fn snapshot(program: &Program, read: impl Fn(usize) -> Vec<u16>) -> Memory {
    let vars = program.vars.iter().enumerate();
    let kept = vars.filter(|(id, var)| {
        *id != romancer_ogham::ir::ME
            && var.is_used
            && !matches!(var.shape, Shape::Local | Shape::Table(_))
    });
    kept.map(|(id, var)| (var.name.clone(), read(id))).collect()
}

pub fn interpret(program: &Program) -> Memory {
    let mut interpreter = Interpreter::new(program);
    assert_eq!(interpreter.run(10_000_000), Ok(Pause::Finished));
    snapshot(program, |id| interpreter.values(id).to_vec())
}

/// Its object, linked. That must come to the same as its text.
fn link(object: Object, cpu: Cpu) -> Linked {
    let [typed, text] =
        [Some(&object), None].map(|it| link_bare((&object.text(), it), cpu, "main"));
    assert_eq!((typed.flat(), typed.labels()), (text.flat(), text.labels()), "{}", object.text());
    typed
}

pub fn run_linked(program: &Program, cpu: Cpu, linked: &Linked) -> Option<Memory> {
    let mut memory = Box::new([0xA5; 0x10000]);
    let (start, bytes) = linked.flat();
    memory[start.into()..][..bytes.len()].copy_from_slice(&bytes);
    let entry = linked.address("entry").unwrap();
    let memory = match cpu {
        Cpu::Z80 => {
            let mut z80 = BareZ80 { memory, ..BareZ80::new() };
            z80.call(
                entry,
                if linked.address("ogham_firsts").is_some() { 400_000_000 } else { 20_000_000 },
            )?;
            z80.memory
        }
        Cpu::Mos6502 => {
            let mut mos = Bare6502 { memory, ..Bare6502::new() };
            mos.call(entry, 20_000_000)?;
            mos.memory
        }
    };
    // The test's own call comes first, and then its call of the reset.
    let promised = 2 + usize::from(linked.address("OGHAM_STACK").unwrap().max(4));
    let under_stack = if cpu == Cpu::Z80 { 0x10000 } else { 0x200 } - promised;
    assert_eq!(memory[under_stack - 8..under_stack], [0xA5; 8], "the {cpu:?}'s stack overran");
    let datum = |id| Datum::find(program, id, cpu, |name| linked.address(name)).unwrap();
    Some(snapshot(program, |id| read_datum(datum(id), |address| memory[usize::from(address)])))
}

/// What the program leaves in memory, on which all must agree: the interpreter before and after the
/// program is improved, and both processors.
pub fn run_everywhere(text: &str) -> Memory {
    let program = compiled(text);
    let plain = compile_with(romancer_ogham::compile_plainly, text, &mut Sources::default());
    let (expected, mut improved) = (interpret(&plain.unwrap()), interpret(&program));
    for (name, values) in &expected {
        // What has been dropped must never have been set.
        let kept = improved.remove(name).unwrap_or(vec![0; values.len()]);
        assert_eq!(&kept, values, "`{name}` once improved, from:\n{text}");
    }
    let objects =
        [Cpu::Z80, Cpu::Mos6502].map(|cpu| (romancer_ogham::generate(&program, cpu), cpu));
    let small = (romancer_ogham::generate_small(&program, &Thrift::default()), Cpu::Z80);
    let check = |program: &Program, object: Object, cpu: Cpu| {
        let code = object.text();
        for (name, values) in run_linked(program, cpu, &link(object, cpu)).expect("it returns") {
            assert_eq!(
                values, expected[&name],
                "`{name}` on the {cpu:?}, from:\n{text}\nas:\n{code}"
            );
        }
    };
    objects.into_iter().chain([small]).for_each(|(object, cpu)| check(&program, object, cpu));
    for (every, also) in [(1, &["resume_mind"][..]), (2, &[])] {
        let program = compiled(&with_seldom(text, every));
        let thrift = Thrift {
            idle: &[],
            is_hurried: every == 2,
            interpreted: Some(also.to_vec()),
            splits_trends: every == 2,
        };
        check(&program, romancer_ogham::generate_small(&program, &thrift), Cpu::Z80);
    }
    expected
}

/// The same, with one in so many of the engine's functions marked as `seldom`.
fn with_seldom(text: &str, every: usize) -> String {
    let (engine, game) = text.split_at(text.find("// game\n").unwrap_or(text.len()));
    let mut count = text.len();
    let lines = engine.split_inclusive('\n').map(|line| {
        let (public, rest) = line.split_at(if line.starts_with("pub ") { 4 } else { 0 });
        let is_function = ["fn ", "cold fn ", "fast fn "].iter().any(|it| rest.starts_with(it));
        count += usize::from(is_function);
        let mark = if is_function && count.is_multiple_of(every) { "seldom " } else { "" };
        format!("{public}{mark}{rest}")
    });
    String::from_iter(lines) + game
}

#[test]
fn good_cases_note_the_values_beside_their_lines() {
    let harness = "\nvar notes: [i16; 64]\nvar noted: u8\npub fn note(value: i16) { notes[noted] = value; noted += 1 }\n";
    for path in cases("tests/ogham", "ok_") {
        let text = std::fs::read_to_string(&path).unwrap();
        let words =
            marked(&text, "//=").into_iter().flat_map(|(_, values)| values.split_whitespace());
        let expected: Vec<_> = words.map(|word| word.parse::<i16>().unwrap() as u16).collect();
        let memory = run_everywhere(&format!("{harness}{text}"));
        assert_eq!(memory["notes"][..memory["noted"][0].into()], expected, "{}", name(&path));
    }
}

#[test]
fn bad_cases_give_the_errors_beside_their_lines() {
    for path in cases("tests/ogham", "err_") {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut sources = Sources::default();
        let errors = try_compile(&text, &mut sources).err().unwrap_or_default();
        let found: Vec<_> =
            errors.iter().map(|error| (sources.line(error.labels[0].0), &*error.message)).collect();
        assert_eq!(found, marked(&text, "//!"), "{}", name(&path));
    }
}

#[test]
fn an_actor_can_have_more_fields_than_a_positive_offset_reaches() {
    let (fields, sets): (String, String) = (0..120)
        .map(|n| {
            (
                format!("field f{n}: u16\n"),
                format!("me.f{n} = {n}; actor(3).f{n} = me.f{n} * 300\n"),
            )
        })
        .unzip();
    let memory = run_everywhere(&format!("{fields}fn main() {{\nme = actor(1)\n{sets}}}"));
    assert_eq!(
        [&memory["actor_f1"], &memory["actor_f119"]],
        [&[0, 1, 0, 300], &[0, 119, 0, 35700]]
    );
}

#[test]
fn actors_are_told_apart_whatever_the_size_of_their_records() {
    // With 64 bytes the place after the last actor has the first's low byte, and with 128 the third.
    for bytes in [63, 64, 128] {
        let fields = String::from_iter((0..bytes).map(|n| format!("field f{n}: u8\n")));
        let sets = String::from_iter((0..bytes).map(|n| format!("me.f{n} += 1\n")));
        let memory = run_everywhere(&format!(
            "{fields}var first: actor\nvar same: u8\nfn count() {{ if me == first {{ same += 1 }} }}
             fn main() {{\nfor me in actors(0..4) {{\n{sets}count()\n}}\ncount()\n}}"
        ));
        assert_eq!(memory["same"], [1], "{bytes}");
    }
}

#[test]
fn code_for_what_no_table_has_is_left_out() {
    let is_kept = |kinds: &str| {
        let program = compiled(&format!(
            "const KINDS: [u8] = [{kinds}]\nfield kind: u8\nvar spell: u8\nvar healed: u8
             fn cast(kind: u8) {{ if kind == 5 {{ healed += 1 }} }}
             fn main() {{ me.kind = KINDS[spell]; cast(me.kind); cast(2) }}"
        ));
        program.vars[program.var("healed").unwrap()].is_used
    };
    assert_eq!([is_kept("1, 3, 5"), is_kept("1, 3, 4")], [true, false]);
}

#[test]
fn listings_of_a_small_loop() {
    let program = compiled(
        "field energy: u8\nvar weak: u8\nfn unreached() { weak = 9 }
         fn main() { for me in actors(1..4) { if me.energy < 10 { weak += 1 } else { me.energy -= 2 } }
                     actor(0).energy = weak }",
    );
    insta::assert_snapshot!("z80", romancer_ogham::generate(&program, Cpu::Z80).text());
    insta::assert_snapshot!("6502", romancer_ogham::generate(&program, Cpu::Mos6502).text());
}

#[test]
fn a_reset_spares_its_callers_locals() {
    let program = compiled(
        "extern fn ogham_reset()\nvar things: [actor; 9]\nvar kept: u16
         fn again(value: u16) { ogham_reset(); kept = value; things[lo(value)] = me }
         fn main() { again(2); again(7) }",
    );
    for cpu in [Cpu::Z80, Cpu::Mos6502] {
        let memory =
            run_linked(&program, cpu, &link(romancer_ogham::generate(&program, cpu), cpu)).unwrap();
        assert_eq!(memory["kept"], [7], "{cpu:?}");
    }
}

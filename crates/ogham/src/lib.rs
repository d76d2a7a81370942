//! Ogham, the language of the engine's rules and of minds. It knows nothing of games.
//!
//! `lexer` and `parser` make an `ast`; `check` types it and lowers it to the `ir`; `invert` turns
//! minds inside out, and `tidy` improves the rest. The `interpreter` runs the result, and
//! `z80` and `mos6502` turn it into `code`: typed instructions, which `shrink`
//! makes smaller and the assembler links. What seldom runs on a Z80 can be `tokens` instead.

mod ast;
mod check;
mod code;
mod declare;
mod flow;
mod fold;
mod frames;
mod inline;
mod interpreter;
mod invert;
pub mod ir;
mod known;
mod lexer;
mod limits;
mod lodging;
mod machine;
mod mos6502;
mod names;
mod options;
mod paging;
mod parser;
mod possible;
mod propagate;
mod shrink;
mod specialise;
mod squeeze;
mod stack;
mod storage;
mod tidy;
mod tokens;
mod trends;
mod z80;

pub use interpreter::{Interpreter, Pause};
pub use ir::Program;
pub use names::SHARED;
pub use options::{Layer, Options, Thrift};
pub use storage::{Datum, read_datum, write_datum};
pub use tokens::is_worth_interpreting;

use std::sync::Arc;

use romancer_assembler::typed::Object;
use romancer_base::{Diagnostic, FileId, Key, Memo, Sources, Span};
use romancer_hardware::Cpu;

use paging::{Paging, Residence};

/// Compiles the modules into one program, of whatever the engine's `main` can reach.
pub fn compile(
    sources: &mut Sources,
    modules: &[(FileId, Layer)],
    options: &Options<'_>,
) -> Result<Program, Vec<Diagnostic>> {
    let (mut program, last_mind) = lower(sources, modules, options)?;
    program.landmarks =
        options.landmarks.iter().filter_map(|name| program.function(name)).collect();
    tidy::tidy(&mut program);
    lodging::lodge(&mut program);
    limits::ACTOR_BYTES.check(storage::record_size(&program), last_mind)?;
    limits::check_calls(&program).map(|()| program)
}

/// The same with nothing improved, which only the [`Interpreter`] can run. Tests compare the two.
pub fn compile_plainly(
    sources: &mut Sources,
    modules: &[(FileId, Layer)],
    options: &Options<'_>,
) -> Result<Program, Vec<Diagnostic>> {
    let (mut program, _) = lower(sources, modules, options)?;
    let main = program.function("main");
    tidy::mark_used(&mut program, main);
    Ok(program)
}

/// Far quicker than either, but only [`Program::mind_calls`], [`Program::own_minds`] and the
/// functions' names can be relied on.
pub fn check_minds(
    sources: &mut Sources,
    modules: &[(FileId, Layer)],
    options: &Options<'_>,
) -> Result<Program, Vec<Diagnostic>> {
    let parsed = parse_all(sources, modules)?;
    match check::check(&parsed, options, |layer| layer != Layer::Engine) {
        Ok((program, _)) => Ok(program),
        // Some errors can only be found or explained with the engine's own functions.
        Err(_) => compile_plainly(sources, modules, options),
    }
}

/// Also gives where to report a limit that the minds pass together.
fn lower(
    sources: &mut Sources,
    modules: &[(FileId, Layer)],
    options: &Options<'_>,
) -> Result<(Program, Option<Span>), Vec<Diagnostic>> {
    let modules = parse_all(sources, modules)?;
    let (mut program, minds) = check::check(&modules, options, |_| true)?;
    let last_mind = minds.last().map(|&mind| program.functions[mind].span);
    invert::invert(&mut program, &minds, last_mind).map(|()| (program, last_mind))
}

type Module = (Arc<Vec<ast::Item>>, Layer);

fn parse_all(
    sources: &mut Sources,
    modules: &[(FileId, Layer)],
) -> Result<Vec<Module>, Vec<Diagnostic>> {
    let prelude = (sources.add("(built in) prelude.og", include_str!("prelude.og")), Layer::Engine);
    let own = modules.iter().filter(|module| module.1 == Layer::Game);
    let sizes = own.map(|&(file, _)| (sources.text(file).len(), Span::new(file, 0..0)));
    let largest = sizes.clone().max().map(|(_, start)| start);
    limits::TEXT.check(sizes.map(|(bytes, _)| bytes).sum(), largest)?;
    let mut errors = Vec::new();
    let parse = |&(file, layer): &(FileId, Layer)| (parse(file, sources, &mut errors), layer);
    let modules: Vec<_> = [prelude].iter().chain(modules).map(parse).collect();
    if errors.is_empty() { Ok(modules) } else { Err(errors) }
}

/// The stock modules are the same in every build, so each is parsed once.
fn parse(file: FileId, sources: &Sources, errors: &mut Vec<Diagnostic>) -> Arc<Vec<ast::Item>> {
    static PARSED: Memo<Option<Arc<Vec<ast::Item>>>> = Memo::new(200);
    let text = sources.text(file);
    let known = sources.is_stock(file).then(|| {
        PARSED.get(Key::of((file, &text)), || {
            let mut errors = Vec::new();
            let items = parser::parse(&text, file, &mut errors);
            errors.is_empty().then(|| Arc::new(items))
        })
    });
    known.and_then(|it| (*it).clone()).unwrap_or_else(|| parser::parse(&text, file, errors).into())
}

/// The program as machine code, for the groups `code`, `cold`, `tables`, `fast`, `vars` and
/// `cold_vars`. With a `paged fn` there are also `paged`, and `pinned_` before the others' names.
/// Call `ogham_reset` and then `main`. `OGHAM_STACK` is the most that it puts on the stack.
pub fn generate(program: &Program, cpu: Cpu) -> Object {
    match cpu {
        Cpu::Z80 => z80::generate(program),
        Cpu::Mos6502 => mos6502::generate(program),
    }
}

/// The same for the Z80, in the fewest bytes. It is slower, and its tables are for itself alone.
/// It has no banks. If it has tokens, it needs `asm/spectrum/tokens.asm`.
pub fn generate_small(program: &Program, thrift: &Thrift) -> Object {
    let mut program = Program { is_small: true, is_hurried: thrift.is_hurried, ..program.clone() };
    specialise::specialise(&mut program, thrift.idle);
    if thrift.splits_trends {
        trends::split(&mut program);
    }
    z80::generate_squeezed(program, thrift.interpreted.as_deref())
}

/// A routine in assembly, and the name by which split code calls it.
pub struct FarCall {
    pub entrance: String,
    pub routine: String,
}

/// The same, with `rules_` before the names of the groups for code and tables, which can then be
/// banked apart from the assembly. Each routine of that is called through an entrance, which must
/// change the bank and change it back, unless it is one of those that are `pinned`. What only an
/// `annexed fn` reaches goes in `annexed`, and not in `paged`. The Z80's tables are packed.
pub fn generate_split(program: &Program, cpu: Cpu, pinned: &[&str]) -> (Object, Vec<FarCall>) {
    let mut program = Program { is_split: true, ..program.clone() };
    let (paging, mut calls) = (Paging::of(&program), Vec::new());
    for (id, function) in program.functions.iter_mut().enumerate() {
        let is_near = function.name == "ogham_reset" || pinned.contains(&&*function.name);
        if function.is_used
            && function.body.is_none()
            && !is_near
            && paging.function(id) == Residence::Rules
        {
            let entrance = format!("{SHARED}far_{}", function.name);
            let routine = std::mem::replace(&mut function.name, entrance.clone());
            calls.push(FarCall { entrance, routine });
        }
    }
    match cpu {
        Cpu::Z80 => {
            trends::split(&mut program);
            (z80::generate_squeezed(program, None), calls)
        }
        Cpu::Mos6502 => (mos6502::generate(&program), calls),
    }
}

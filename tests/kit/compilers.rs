//! The ten routines of `tests/routines`, compiled by Ogham, sdcc and cc65, and run in our emulator.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use romancer_assembler::typed::Object;
use romancer_assembler::{Program, assemble_with};
use romancer_base::Sources;
use romancer_emulator::bare::{Bare6502, BareZ80, Memory};
use romancer_hardware::Cpu;
use romancer_ogham::{Layer, Options, SHARED};

use crate::support::{root, succeed};

/// A C compiler, and the share of its cycles that Ogham's code may take.
pub type Peer = (Cpu, &'static str, fn() -> Measure, f64);
pub const PEERS: [Peer; 2] = [(Cpu::Z80, "sdcc", sdcc, 0.8), (Cpu::Mos6502, "cc65", cc65, 0.5)];

pub const ROUTINES: [&str; 10] = [
    "mark_near",
    "sort_by_depth",
    "pick_tactics",
    "avoid_obstacles",
    "run_triggers",
    "steer_bodies",
    "look_for_wizard",
    "unpack_text",
    "sum_save",
    "find_doorways",
];
pub const SDCC: &str = "sdcc -mz80 --opt-code-speed -c";
const ORIGIN: usize = 0x2000;

#[derive(Debug)]
pub struct Measure {
    pub cycles: Vec<u64>,
    /// A sum of the whole world after each routine.
    pub digests: Vec<u16>,
    /// Of the ten and their helpers. A C compiler's library is not counted.
    pub bytes: usize,
}

impl Measure {
    /// The geometric mean of its cycles over the other's.
    pub fn against(&self, other: &Self) -> f64 {
        let ratios = self.cycles.iter().zip(&other.cycles).map(|(&a, &b)| a as f64 / b as f64);
        ratios.product::<f64>().powf(1.0 / ROUTINES.len() as f64)
    }
}

fn loaded(start: usize, bytes: &[u8]) -> Memory {
    let mut memory = Box::new([0; _]);
    memory[start..][..bytes.len()].copy_from_slice(bytes);
    memory
}

fn run(cpu: Cpu, mut memory: Memory, bytes: usize, address: impl Fn(&str) -> u16) -> Measure {
    let mut call = |name: &str| {
        let (cycles, lent);
        lent = std::mem::replace(&mut memory, Box::new([0; _]));
        (cycles, memory) = match cpu {
            Cpu::Z80 => {
                let mut z80 = BareZ80 { memory: lent, ..BareZ80::new() };
                (z80.call(address(name), 10_000_000), z80.memory)
            }
            Cpu::Mos6502 => {
                let mut mos = Bare6502 { memory: lent, ..Bare6502::new() };
                (mos.call(address(name), 10_000_000), mos.memory)
            }
        };
        let digest = usize::from(address("digest"));
        (cycles.expect("it returns"), u16::from_le_bytes([memory[digest], memory[digest + 1]]))
    };
    call("set_up");
    let (cycles, digests) = ROUTINES.iter().map(|name| (call(name).0, call("sum_up").1)).unzip();
    Measure { cycles, digests, bytes }
}

/// Links compiled Ogham for a processor with nothing but RAM. `entry` resets it and calls `first`.
/// The text is assembled if there is no object.
pub fn link_bare((assembly, object): (&str, Option<&Object>), cpu: Cpu, first: &str) -> Program {
    let (call, jump) = if cpu == Cpu::Z80 { ("call", "jp") } else { ("jsr", "jmp") };
    let text = format!(
        " region zero_page,0,255,reserve\n region vars,$200,$1FFF,reserve\n region code,$2000,$EFFF
          group fast,zero_page|vars\n group cold_vars,vars\n group cold,code\n group tables,code
          section code,keep\nentry: {call} ogham_reset\n {jump} {first}\n dw main"
    );
    let mut sources = Sources::default();
    let mut files = vec![sources.add("bare.asm", text), sources.add("compiled.asm", assembly)];
    if assembly.contains("ogham_firsts") {
        files.push(sources.add("tokens.asm", include_str!("../../asm/spectrum/tokens.asm")));
    }
    let objects = Vec::from_iter(object.map(|object| (files[1], object)));
    let options = romancer_assembler::Options { objects: &objects, ..Default::default() };
    assemble_with(&mut sources, &files, &options, cpu, &|_, _| Err(String::new()))
        .unwrap_or_else(|failure| panic!("{}", failure.diagnostics[0].render(&sources, false)))
}

pub fn ogham(cpu: Cpu) -> Measure {
    let mut sources = Sources::default();
    let modules = ["world.og", "routines.og"].map(|name| {
        let text = std::fs::read_to_string(root().join("tests/routines").join(name)).unwrap();
        (sources.add(name, text), Layer::Engine)
    });
    let landmarks = &[&ROUTINES[..], &["set_up", "sum_up"]].concat();
    let program = romancer_ogham::compile(
        &mut sources,
        &modules,
        &Options { actors: 16, minds: &[], landmarks },
    )
    .unwrap_or_else(|errors| panic!("{}", errors[0].render(&sources, false)));
    let object = romancer_ogham::generate(&program, cpu);
    let linked = link_bare((&object.text(), Some(&object)), cpu, "set_up");
    let is_measured = |name: &str| {
        name.starts_with(SHARED)
            || program
                .function(name)
                .is_some_and(|id| program.functions[id].span.file == modules[1].0)
    };
    let bytes = linked.sections.iter().filter(|it| is_measured(&it.name)).map(|it| it.size).sum();
    let (start, image) = linked.flat();
    run(cpu, loaded(start.into(), &image), bytes, |name| {
        linked.address(if name == "set_up" { "entry" } else { name }).unwrap()
    })
}

/// A folder with the C in it.
pub fn workshop() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["world.h", "world.c", "routines.c", "cc65.cfg"] {
        std::fs::copy(root().join("tests/routines").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

pub fn shell(folder: &Path, line: &str) {
    let mut words = line.split(' ');
    succeed(Command::new(words.next().unwrap()).args(words).current_dir(folder));
}

fn hex(digits: &str) -> usize {
    usize::from_str_radix(digits.trim_start_matches("0x"), 16).unwrap()
}

/// The words of each line of a file.
fn lines(path: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect()
}

pub fn sdcc() -> Measure {
    let workshop = workshop();
    let folder = workshop.path();
    shell(folder, &format!("{SDCC} world.c"));
    shell(folder, &format!("{SDCC} routines.c"));
    let places = format!("--no-std-crt0 --code-loc {ORIGIN} --data-loc 0x8000");
    shell(folder, &format!("sdcc -mz80 {places} -Wl-j world.rel routines.rel -o out.ihx"));
    shell(folder, "makebin out.ihx out.bin");
    let symbols = lines(&folder.join("out.noi")).into_iter().filter(|words| words[0] == "DEF");
    let symbols: BTreeMap<_, _> = symbols.map(|words| (words[1].clone(), hex(&words[2]))).collect();
    let areas = lines(&folder.join("routines.rel"));
    let code = areas.iter().find(|words| words.starts_with(&["A".into(), "_CODE".into()]));
    let memory = loaded(0, &std::fs::read(folder.join("out.bin")).unwrap());
    run(Cpu::Z80, memory, hex(&code.unwrap()[3]), |name| symbols[&format!("_{name}")] as u16)
}

pub fn cc65() -> Measure {
    let workshop = workshop();
    let folder = workshop.path();
    shell(folder, "cl65 -t none -Oirs -c world.c routines.c");
    shell(folder, "ld65 -C cc65.cfg -Ln labels -m map -o out.bin world.o routines.o none.lib");
    let symbols = lines(&folder.join("labels")).into_iter();
    let symbols: BTreeMap<_, _> = symbols.map(|words| (words[2].clone(), hex(&words[1]))).collect();
    let mut map = lines(&folder.join("map")).into_iter().skip_while(|it| *it != ["routines.o:"]);
    let code = map.find(|words| words[0] == "CODE").unwrap();
    let mut memory = loaded(ORIGIN, &std::fs::read(folder.join("out.bin")).unwrap());
    // Its stack of arguments starts at $F000. Later versions call the pointer `c_sp`.
    memory[symbols.get(".sp").unwrap_or_else(|| &symbols[".c_sp"]) + 1] = 0xF0;
    let bytes = hex(code[2].trim_start_matches("Size="));
    run(Cpu::Mos6502, memory, bytes, |name| symbols[&format!("._{name}")] as u16)
}

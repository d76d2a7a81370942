//! The three ways to get a program into a Spectrum.

use super::LOAD_ADDRESS;
use crate::assembler::assemble;
use crate::cpu::Cpu;
use crate::diagnostic::Sources;
use crate::target::{Rom, stock_files};

const PAGE: usize = 0x4000;

/// The bytes from [`LOAD_ADDRESS`] up, and the address at which they start running.
pub fn loaded_bytes(rom: &Rom) -> (Vec<u8>, u16) {
    let (first, bytes) = rom.program.flat();
    let entry = rom.program.address("start").expect("start.asm defines it");
    ([vec![0; usize::from(first - LOAD_ADDRESS)], bytes].concat(), entry)
}

/// A `.tap`: a BASIC loader, and the program as one block of code.
pub fn tape(rom: &Rom, name: &str) -> Vec<u8> {
    const CLEAR: u8 = 0xFD;
    const LOAD: u8 = 0xEF;
    const CODE: u8 = 0xAF;
    const RANDOMIZE: u8 = 0xF9;
    const USR: u8 = 0xC0;
    const VAL: u8 = 0xB0;
    const LINE: u16 = 10;
    let (code, entry) = loaded_bytes(rom);
    let number = |value: u16| [&[VAL][..], format!("\"{value}\"").as_bytes()].concat();
    let statements = [
        &[CLEAR][..],
        &number(LOAD_ADDRESS - 1),
        &[b':', LOAD, b'"', b'"', CODE, b':', RANDOMIZE, USR],
        &number(entry),
        b"\r",
    ]
    .concat();
    let basic =
        [&LINE.to_be_bytes()[..], &(statements.len() as u16).to_le_bytes(), &statements].concat();

    let printable =
        name.chars().map(|letter| if letter.is_ascii_graphic() { letter as u8 } else { b' ' });
    let name: Vec<_> = printable.chain(std::iter::repeat(b' ')).take(10).collect();
    let mut tape = Vec::new();
    for (kind, data, parameters) in
        [(0, &basic, [LINE, basic.len() as u16]), (3, &code, [LOAD_ADDRESS, 0x8000])]
    {
        let numbers =
            [data.len() as u16, parameters[0], parameters[1]].map(u16::to_le_bytes).concat();
        for (flag, block) in [(0x00, &[&[kind][..], &name, &numbers].concat()), (0xFF, data)] {
            tape.extend((block.len() as u16 + 2).to_le_bytes());
            tape.push(flag);
            tape.extend(block);
            tape.push(block.iter().fold(flag, |parity, byte| parity ^ byte));
        }
    }
    tape
}

/// A version 3 `.z80` of a 48K with a Kempston joystick, about to start the program.
pub fn snapshot(rom: &Rom) -> Vec<u8> {
    const EXTRA_HEADER: u8 = 54;
    let (code, entry) = loaded_bytes(rom);
    let mut file = vec![0; 32 + usize::from(EXTRA_HEADER)];
    file[8..10].copy_from_slice(&LOAD_ADDRESS.to_le_bytes());
    // Interrupt mode 1, and the joystick.
    file[29] = 0x41;
    file[30] = EXTRA_HEADER;
    file[32..34].copy_from_slice(&entry.to_le_bytes());
    // The T-state counters count down in quarters of a frame; this is the frame's start.
    file[55..58].copy_from_slice(&[0x3F, 0x44, 3]);
    // The first 16K is ROM.
    file[61..63].fill(0xFF);
    let mut memory = vec![0; 4 * PAGE];
    memory[LOAD_ADDRESS.into()..][..code.len()].copy_from_slice(&code);
    for (number, page) in [8, 4, 5].into_iter().zip(memory[PAGE..].chunks(PAGE)) {
        let packed = run_length(page);
        file.extend((packed.len() as u16).to_le_bytes());
        file.push(number);
        file.extend(packed);
    }
    file
}

/// `ED ED count byte` stands for a run. The byte after a lone `ED` never starts one.
fn run_length(mut bytes: &[u8]) -> Vec<u8> {
    const ESCAPE: u8 = 0xED;
    let mut packed = Vec::new();
    while let Some(&first) = bytes.first() {
        let run = bytes.iter().take(255).take_while(|byte| **byte == first).count();
        let taken = if run >= 5 || (run >= 2 && first == ESCAPE) {
            packed.extend([ESCAPE, ESCAPE, run as u8, first]);
            run
        } else {
            let literal = &bytes[..bytes.len().min(1 + usize::from(first == ESCAPE))];
            packed.extend(literal);
            literal.len()
        };
        bytes = &bytes[taken..];
    }
    packed
}

/// A 16K Interface 2 cartridge, and the bytes of it in use. Fails with the size that it would need.
pub fn cartridge(rom: &Rom) -> Result<(Vec<u8>, usize), usize> {
    let (code, entry) = loaded_bytes(rom);
    let mut sources = Sources::default();
    let text = format!(
        "LOAD_ADDRESS = {LOAD_ADDRESS}\nENTRY = {entry}\n{}",
        stock_files("asm/spectrum/cartridge.asm")
    );
    let file = sources.add("cartridge.asm", text);
    let unpacker = assemble(&mut sources, &[file], Cpu::Z80, &|_, _| Err(String::new()))
        .expect("the unpacker assembles");
    let mut image = unpacker.flat().1;
    image.extend(zx0::Compressor::new().quick_mode(true).compress(&code).output);
    let used = image.len();
    image.resize(PAGE, 0xFF);
    if used <= PAGE { Ok((image, used)) } else { Err(used) }
}

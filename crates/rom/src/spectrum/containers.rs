//! The three ways to get a program into a Spectrum.

use romancer_assembler::assemble;
use romancer_base::{Sources, Stock};
use romancer_hardware::Cpu;
use unicode_normalization::UnicodeNormalization;

use super::{is_128k, load_address, loader};
use crate::{Rom, Symbol};

const PAGE: usize = 0x4000;

pub(super) const TOP_PAGE: u16 = 0xC000;
const PROGRAM: u8 = 0;
pub(super) const CODE: u8 = 3;

/// A bank's bytes from an address up, with 0 in any gaps.
fn bank_bytes(rom: &Rom, bank: u8, from: u16) -> Vec<u8> {
    let mut bytes = Vec::new();
    for chunk in
        rom.program.chunks.iter().filter(|chunk| chunk.bank == bank && !chunk.bytes.is_empty())
    {
        let start = usize::from(chunk.address - from);
        bytes.resize(bytes.len().max(start + chunk.bytes.len()), 0);
        bytes[start..][..chunk.bytes.len()].copy_from_slice(&chunk.bytes);
    }
    bytes
}

/// The bytes from [`load_address`] up, and the address at which they start running.
pub fn loaded_bytes(rom: &Rom) -> (Vec<u8>, u16) {
    (bank_bytes(rom, 0, load_address(rom)), rom.value(Symbol::Start))
}

/// Each of a 128K's other banks that has something in it.
pub fn far_banks(rom: &Rom) -> Vec<(u8, Vec<u8>)> {
    let banks = (1..8).map(|bank| (bank, bank_bytes(rom, bank, TOP_PAGE)));
    banks.filter(|(_, bytes)| !bytes.is_empty()).collect()
}

/// A tape block's header: its length, and the two numbers that its kind has.
pub(super) fn header(kind: u8, name: &str, numbers: [u16; 3]) -> Vec<u8> {
    // The Spectrum has no accents, and no other alphabet.
    let plain =
        String::from_iter(name.nfd().filter(|letter| *letter == ' ' || letter.is_ascii_graphic()));
    let plain = Some(plain.trim()).filter(|plain| !plain.is_empty()).unwrap_or("Adventure");
    let name = plain.bytes().chain(std::iter::repeat(b' ')).take(10);
    [kind].into_iter().chain(name).chain(numbers.into_iter().flat_map(u16::to_le_bytes)).collect()
}

/// A `.tap`: a BASIC loader, any loading screen, any other banks, and the program.
pub fn tape(rom: &Rom, name: &str) -> Vec<u8> {
    let main = loader::main_block(rom);
    let basic = loader::program(rom, &main);
    let mut files = vec![(PROGRAM, [1, basic.len() as u16], basic)];
    files.extend(rom.loading_screen.clone().map(|screen| (CODE, [0x4000, 0x8000], screen)));
    files.extend(far_banks(rom).into_iter().map(|(_, bytes)| (CODE, [TOP_PAGE, 0x8000], bytes)));
    files.push((CODE, [main.address, 0x8000], main.bytes));
    let blocks = files.into_iter().flat_map(|(kind, [first, second], data)| {
        [(0x00, header(kind, name, [data.len() as u16, first, second])), (0xFF, data)]
    });
    let mut tape = Vec::new();
    for (flag, block) in blocks {
        tape.extend((block.len() as u16 + 2).to_le_bytes());
        tape.push(flag);
        tape.extend(&block);
        tape.push(block.iter().fold(flag, |parity, byte| parity ^ byte));
    }
    tape
}

/// A version 3 `.z80` of a 48K or a 128K with a Kempston joystick, about to start the program.
pub fn snapshot(rom: &Rom) -> Vec<u8> {
    const EXTRA_HEADER: u8 = 54;
    let (code, entry) = loaded_bytes(rom);
    let mut file = vec![0; 32 + usize::from(EXTRA_HEADER)];
    file[8..10].copy_from_slice(&load_address(rom).to_le_bytes());
    // Interrupt mode 1, and the joystick.
    file[29] = 0x41;
    file[30] = EXTRA_HEADER;
    file[32..34].copy_from_slice(&entry.to_le_bytes());
    // The T-state counters count down in quarters of a frame; this is the frame's start.
    file[55..58].copy_from_slice(&[0x3F, 0x44, 3]);
    // The first 16K is ROM.
    file[61..63].fill(0xFF);
    let mut memory = vec![0; 4 * PAGE];
    memory[usize::from(load_address(rom))..][..code.len()].copy_from_slice(&code);
    let main = memory[PAGE..].chunks(PAGE).map(<[u8]>::to_vec);
    let pages: Vec<_> = if is_128k(rom) {
        // The model, and the last write to its paging port.
        file[34..36].copy_from_slice(&[4, 0x10]);
        let far = [1, 3, 4, 6, 7].map(|bank| (bank, bank_bytes(rom, bank, TOP_PAGE)));
        [5, 2, 0].into_iter().zip(main).chain(far).map(|(bank, bytes)| (3 + bank, bytes)).collect()
    } else {
        [8, 4, 5].into_iter().zip(main).collect()
    };
    for (number, mut page) in pages {
        page.resize(PAGE, 0);
        let packed = run_length(&page);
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
pub fn cartridge(rom: &Rom, stock: &Stock) -> Result<(Vec<u8>, usize), usize> {
    pack_cartridge(rom, stock, true)
}

/// The same. Packing that is not quick takes some seconds, and saves about one byte in a hundred.
pub(super) fn pack_cartridge(
    rom: &Rom,
    stock: &Stock,
    is_quick: bool,
) -> Result<(Vec<u8>, usize), usize> {
    const UNPACKER_BYTES: usize = 128;
    if is_128k(rom) {
        return Err(loaded_bytes(rom).0.len()
            + far_banks(rom).iter().map(|bank| bank.1.len()).sum::<usize>());
    }
    let (code, entry) = loaded_bytes(rom);
    let mut sources = Sources::default();
    let text = format!(
        "LOAD_ADDRESS = {}\nENTRY = {entry}\nPACKED = {UNPACKER_BYTES}\n{}{}",
        load_address(rom),
        stock.text("asm/spectrum/cartridge.asm"),
        stock.text("asm/spectrum/unpack.asm")
    );
    let file = sources.add("cartridge.asm", text);
    let unpacker = assemble(&mut sources, &[file], Cpu::Z80, &|_, _| Err(String::new()))
        .expect("the unpacker assembles");
    let mut image = unpacker.flat().1;
    image.resize(UNPACKER_BYTES, 0xFF);
    image.extend(zx0::Compressor::new().quick_mode(is_quick).compress(&code).output);
    let used = image.len();
    image.resize(PAGE, 0xFF);
    if used <= PAGE { Ok((image, used)) } else { Err(used) }
}

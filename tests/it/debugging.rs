//! Symbol files and listings.

use romancer_base::Sources;
use romancer_debug::{listing, symbol_files};
use romancer_emulator::Stopwatch;
use romancer_hardware::Cpu;
use romancer_rom::nes;

use crate::assembler::assembled;
use crate::fixture::{self, build};

#[test]
#[ignore = "slow"]
fn each_debuggers_symbols_point_at_the_right_bytes() {
    let built = build(&fixture::minds());
    let (rom, image) = (&built.roms[1], nes::image(&built.roms[1]));
    let files = symbol_files(rom);
    let names = ["mlb", "nes.1.nl", "nes.2.nl", "nes.3.nl", "nes.ram.nl", "nes.sym"];
    assert_eq!(Vec::from_iter(files.keys()), names);
    let mut seen = std::collections::BTreeSet::new();
    for line in files["mlb"].lines() {
        let [memory, offset, name] = Vec::from_iter(line.split(':'))[..] else { panic!("{line}") };
        assert!(
            name.chars().all(|c| c.is_ascii_alphanumeric() || "_@".contains(c))
                && seen.insert(name)
        );
        let limit = [("R", 0x800), ("S", 0x2000), ("P", image.len() - 16)]
            .into_iter()
            .find(|it| it.0 == memory);
        assert!(usize::from_str_radix(offset, 16).unwrap() < limit.unwrap().1, "{line}");
    }
    // The 6502 starts where the last bytes but two say, and `resume_mind` is in a bank of its own.
    let start = usize::from(u16::from_le_bytes([image[image.len() - 4], image[image.len() - 3]]));
    let offset = image.len() - 16 - (0x10000 - start);
    let name = files["mlb"]
        .lines()
        .find_map(|line| line.strip_prefix(&format!("P:{offset:04X}:")))
        .unwrap();
    assert!(
        files[&format!("nes.{}.nl", offset / 0x4000)].contains(&format!("${start:04X}#{name}#\n"))
    );
    let [think, won] = ["resume_mind", "won"].map(|name| rom.program.address(name).unwrap());
    assert!(files["mlb"].contains(&format!("P:{:04X}:resume_mind\n", think - 0x8000 + 3 * 0x2000)));
    assert!(files["nes.1.nl"].contains(&format!("${think:04X}#resume_mind#\n")));
    assert!(files["nes.ram.nl"].contains(&format!("${won:04X}#won#\n")));
    assert!(files["mlb"].contains(&format!("R:{won:04X}:won\n")));

    let equates = &symbol_files(&built.roms[0])["spectrum.sym"];
    let program = assembled(&format!("{equates} dw won"), Cpu::Z80);
    assert_eq!(program.flat().1, built.roms[0].program.address("won").unwrap().to_le_bytes());
}

/// sjasmplus takes a name that starts with a dot to be local, and refuses one with a colon.
#[test]
#[ignore = "slow"]
fn every_symbol_has_a_name_that_another_assembler_takes() {
    for rom in &build(&fixture::wonders()).roms {
        let files = symbol_files(rom);
        let equates = &files[&format!("{}.sym", rom.target.name())];
        for name in equates.lines().map(|line| line.split_once(": equ $").unwrap().0) {
            assert!(!name.starts_with(|c: char| c.is_ascii_digit() || c == '.'), "{name}");
            assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)), "{name}");
        }
        assert!(files.values().all(|text| !text.contains(":@") && !text.contains("#@")));
    }
}

#[test]
fn cycles_are_those_of_the_makers_manuals() {
    let z80 = [
        ("nop", 4, 4),
        ("ld a,(ix+1)", 19, 19),
        ("jr nz,$", 7, 12),
        ("djnz $", 8, 13),
        ("ret pe", 5, 11),
        ("call c,0", 10, 17),
        ("jp m,0", 10, 10),
        ("ldir", 16, 21),
        ("otir", 16, 21),
        ("cpir", 16, 21),
        ("set 1,(iy+2)", 23, 23),
        ("out (254),a", 11, 11),
        ("halt", 4, 4),
        ("ex (sp),ix", 23, 23),
    ];
    let mos6502 = [
        ("lda #1", 2, 2),
        ("lda $10,x", 4, 4),
        ("lda $1234,x", 4, 5),
        ("lda $1200,y", 4, 4),
        ("sta $1234,x", 5, 5),
        ("lda ($10),y", 5, 6),
        ("inc $1234,x", 7, 7),
        ("bne *", 2, 3),
        ("bcs *-100", 2, 4),
        ("jeq 0", 3, 5),
        ("jsr 0", 6, 6),
        ("rts", 6, 6),
    ];
    for (cpu, cases) in [(Cpu::Z80, &z80[..]), (Cpu::Mos6502, &mos6502)] {
        let mut stopwatch = Stopwatch::new(cpu);
        for &(text, least, most) in cases {
            let (address, bytes) = assembled(&format!(" org $8010\n {text}"), cpu).flat();
            assert_eq!(stopwatch.time(address, &bytes), (least, most), "{text}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_listing_puts_code_under_the_line_that_it_was_made_from() {
    let built = build(&fixture::imports());
    let excerpt = |machine: usize, sources: &Sources| {
        let rom = &built.roms[machine];
        let text = listing(&rom.program, rom.target.cpu(), sources);
        let from = |start: &str, count| {
            Vec::from_iter(text.lines().skip_while(|it| !it.starts_with(start)).take(count))
        };
        let lines = [from("; minds/chime.og:6", 7), from("; asm/", 6)].concat().into_iter();
        // Addresses and numbered labels change with the engine.
        let column = text.find("cycles").unwrap();
        let steady = lines.map(|line| {
            if line.starts_with(';') || line.ends_with(':') { line } else { &line[column..] }
        });
        Vec::from_iter(steady).join("\n")
    };
    insta::assert_snapshot!([0, 1].map(|machine| excerpt(machine, &built.sources)).join("\n\n"));
}

//! A macro assembler and linker for the Z80 and the 6502. It knows nothing of games or files.
//!
//! `lexer` and `parser` turn text into a `unit` of sections, `layout` gives everything an
//! address, and `emit` writes the bytes.

mod cursor;
mod directives;
mod emit;
mod expression;
mod layout;
mod lexer;
mod macros;
mod mos6502;
mod parser;
mod program;
mod unit;
mod z80;

pub use program::{Chunk, Placed, Program, Region, Symbol};

use crate::cpu::Cpu;
use crate::diagnostic::{Diagnostic, FileId, Sources};

/// Given the including file's name and the path as written, finds a file's name and bytes.
pub type Include<'a> = &'a dyn Fn(&str, &str) -> Result<(String, Vec<u8>), String>;

#[derive(Debug, Default)]
pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
    /// The name and size of each section for which there was no room.
    pub unplaced: Vec<(String, usize)>,
}

impl Failure {
    pub fn unplaced_bytes(&self) -> usize {
        self.unplaced.iter().map(|(_, size)| size).sum()
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, unplaced: Vec::new() }
    }
}

/// Assembles and links the files as one program.
pub fn assemble(
    sources: &mut Sources,
    files: &[FileId],
    cpu: Cpu,
    include: Include<'_>,
) -> Result<Program, Failure> {
    let mut unit = parser::parse(sources, files, cpu, include)?;
    layout::remove_unreached(&mut unit);
    layout::settle(&mut unit)?;
    Ok(emit::emit(&unit)?)
}

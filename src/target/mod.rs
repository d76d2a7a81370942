//! A checked game to each machine's images.
//!
//! [`Compiled`] is the part that both share: the tables and the compiled rules. `spectrum` and
//! `nes` add their own art and assembly, and link.

mod assembly;
mod cast;
pub mod creatures;
mod engine;
pub mod feel;
mod magic;
mod music;
pub mod nes;
pub mod rows;
mod saves;
pub mod spectrum;
mod tables;
mod words;

pub use assembly::{Beacon, EngineFiles, stock_files};
pub use engine::{Compiled, compile};
pub use tables::Slots;

use std::fmt::{self, Write};

use crate::assembler::Program;
use crate::cpu::Cpu;
use crate::diagnostic::{Diagnostic, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    Spectrum,
    Nes,
}

/// A game, linked for one machine.
pub struct Rom {
    pub target: Target,
    pub program: Program,
    /// Each kind of memory, with the bytes used and the bytes that there are.
    pub memory: Vec<(&'static str, usize, usize)>,
    /// The Spectrum's screen while its tape loads.
    pub loading_screen: Option<Vec<u8>>,
}

impl Target {
    pub const ALL: [Self; 2] = [Self::Spectrum, Self::Nes];

    pub fn cpu(self) -> Cpu {
        match self {
            Self::Spectrum => Cpu::Z80,
            Self::Nes => Cpu::Mos6502,
        }
    }

    /// As commands, file names and JSON write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spectrum => "spectrum",
            Self::Nes => "nes",
        }
    }

    pub fn link(
        self,
        compiled: &Compiled,
        files: EngineFiles<'_>,
        sources: &mut Sources,
    ) -> Result<Rom, Vec<Diagnostic>> {
        match self {
            Self::Spectrum => spectrum::link(compiled, files, sources),
            Self::Nes => nes::link(compiled, files, sources),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Spectrum => "Spectrum",
            Self::Nes => "NES",
        })
    }
}

impl Rom {
    /// Each label, as `name: equ $ADDRESS`, in order of address.
    pub fn symbol_file(&self) -> String {
        let mut labels: Vec<_> =
            self.program.symbols.iter().filter(|(_, symbol)| symbol.is_label).collect();
        labels.sort_by_key(|(_, symbol)| (symbol.value, symbol.bank));
        labels.into_iter().fold(String::new(), |mut text, (name, symbol)| {
            let _ = writeln!(text, "{name}: equ ${:04X}", symbol.value);
            text
        })
    }
}

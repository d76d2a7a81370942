//! A checked game to each machine's images.
//!
//! [`Compiled`] is the part that both share: the tables and the compiled rules. `spectrum` and
//! `nes` add their own art and assembly, and link.

mod assembly;
mod cast;
pub mod creatures;
mod effects;
mod engine;
pub mod feel;
mod land;
mod magic;
pub mod memory;
mod module;
mod music;
pub mod nes;
mod rigging;
pub mod rows;
mod saves;
mod slots;
pub mod spectrum;
mod tables;
mod vista;
mod warp;
mod words;

pub use assembly::{Beacon, EngineFiles, stock_files};
pub use engine::{Compiled, compile};
pub use magic::{FIRST_LANDING, FIRST_WARP};
pub use module::packed_place;
pub use slots::Slots;

use std::fmt;

use memory::{Account, Refusal};

use crate::assembler::Program;
use crate::cpu::Cpu;
use crate::diagnostic::Sources;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Target {
    Spectrum,
    Nes,
}

/// A game, linked for one machine.
pub struct Rom {
    pub target: Target,
    pub program: Program,
    pub memory: Vec<Account>,
    /// The Spectrum's screen while its tape loads.
    pub loading_screen: Option<Vec<u8>>,
}

impl Target {
    pub const ALL: [Self; 2] = [Self::Spectrum, Self::Nes];

    /// The one that was asked for, or else both.
    pub fn chosen(choice: &Option<Self>) -> &[Self] {
        choice.as_ref().map_or(&Self::ALL, std::slice::from_ref)
    }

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
    ) -> Result<Rom, Refusal> {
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

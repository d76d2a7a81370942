//! The two processors.

/// A processor that the assembler and Ogham write code for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Cpu {
    Z80,
    #[value(name = "6502")]
    Mos6502,
}

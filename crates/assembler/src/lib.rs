//! A macro assembler and linker for the Z80 and the 6502. It knows nothing of games or folders.
//!
//! [`assemble`] links files of the own syntax as one [`Program`]: `text` reads them into a `unit`
//! of sections, `layout` gives everything an address, and `emit` writes the bytes.
//! A compiler gives its code as a [`typed`] object, which goes straight into the unit.
//!
//! [`assemble_binary`] makes a flat file from a source that may be in another [`Dialect`]. `text`
//! reads pasmo's too. `ca65` has its own reader and linker, and shares the `reading` of tokens.

mod binary;
mod ca65;
mod differences;
mod emit;
mod expression;
mod gaps;
mod layout;
mod link;
mod mos6502;
mod program;
mod reading;
mod text;
pub mod typed;
mod unit;
mod z80;

pub use binary::{Binary, Dialect, Job, assemble_binary};
pub use link::{Options, assemble, assemble_with};
pub use program::{Chunk, Failure, Line, Placed, Program, Region, Symbol};
pub use reading::{File, Include};

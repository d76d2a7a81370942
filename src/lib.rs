//! Romancer turns tables and hex sheets into arcade adventures for the ZX Spectrum and the NES.
//!
//! The supported interface is the `romancer` command. The modules are public only so that the
//! project's own tests and tasks can reach them, and they may change in any release.

#[doc(hidden)]
pub mod assembler;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod cpu;
#[doc(hidden)]
pub mod debug;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod emulator;
#[doc(hidden)]
pub mod encoding;
#[doc(hidden)]
pub mod ogham;
#[doc(hidden)]
pub mod prover;
#[doc(hidden)]
pub mod reference;
#[doc(hidden)]
pub mod sheets;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod stage;
#[doc(hidden)]
pub mod stock;
mod studio;
#[doc(hidden)]
pub mod target;
#[doc(hidden)]
pub mod verify;

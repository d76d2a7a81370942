//! The one integration test binary.

mod assembler;
mod assembler_peers;
mod emulator_bare;
mod ogham;
mod ogham_random;
mod support;

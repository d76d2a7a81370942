//! The one integration test binary.

mod assembler;
mod assembler_peers;
mod command_line;
mod creatures;
mod diagnostics;
mod emulator_bare;
mod emulator_machines;
mod emulator_peers;
mod fixture;
mod game_forms;
mod games;
mod games_banked;
mod games_large;
mod games_magic;
mod games_random;
mod machines;
mod ogham;
mod ogham_random;
mod outside_emulators;
mod routine_headers;
mod saves;
mod soak;
mod sound;
mod support;
mod title;
mod words;

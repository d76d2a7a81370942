//! The assembler and linker for both CPUs.

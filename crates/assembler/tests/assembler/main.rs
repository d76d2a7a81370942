//! The assembler's tests, as one program.

mod cases;
mod forms;
mod gaps;
mod instructions;
mod limits;
mod random_ca65;
mod random_pasmo;
mod remembering;
mod source;
#[allow(dead_code)]
#[path = "../../../../tests/it/support.rs"]
mod support;
mod typed;

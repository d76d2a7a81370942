//! The assembler's own syntax, and pasmo's, which is near enough to share a parser with it.

mod addresses;
mod directives;
mod doubts;
mod expansion;
mod expression;
mod lexer;
mod macros;
mod mos6502;
mod operators;
mod parser;
mod remembering;
mod sections;
mod statements;
mod symbols;
mod words;
mod z80;

pub use parser::Parser;
pub use words::Syntax;

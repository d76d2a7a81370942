//! Saves linking a 128K game whole, when it is plain that it could not fit so.

use romancer_assembler::{Failure, Placed, Program};
use romancer_base::Sources;

use super::fitting::{free_ram, freed_with};

/// More than a whole game can save, besides its copies: the ways between the banks, the code that
/// unpacks pictures, and a smaller buffer.
const OTHER_SAVINGS: usize = 5000;

/// Whether a split game's rules are far too large for all that main memory could be rid of.
pub fn was_needed(linked: &Result<Program, Failure>, sources: &Sources) -> bool {
    let Ok(program) = linked else { return false };
    let bytes = |test: &dyn Fn(&&Placed) -> bool| -> usize {
        program.sections.iter().filter(test).map(|section| section.size).sum()
    };
    let is_compiled = |section: &Placed| sources.name(section.span.file).ends_with(" rules.asm");
    let rules = bytes(&|it| program.regions[it.region].name == "rules" && is_compiled(it));
    let copies = bytes(&|it| it.name.starts_with("copies_"));
    rules > free_ram(program) + freed_with(copies) + OTHER_SAVINGS
}

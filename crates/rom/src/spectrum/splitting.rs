//! Saves linking a 128K game whole, when it is plain that it could not fit so.

use romancer_assembler::{Failure, Placed, Program};
use romancer_base::Sources;

use super::REGIONS;

/// More than a whole game can save, besides its copies: the ways between the banks, the code that
/// unpacks pictures, and a smaller buffer.
const OTHER_SAVINGS: usize = 5000;

/// Whether a split game's rules are far too large for all that main memory could be rid of.
pub fn was_needed(linked: &Result<Program, Failure>, sources: &Sources) -> bool {
    let Ok(program) = linked else { return false };
    let bytes = |test: &dyn Fn(&str, &Placed) -> bool| -> usize {
        let sections = program.sections.iter();
        sections.filter(|it| test(&program.regions[it.region].name, it)).map(|it| it.size).sum()
    };
    let is_compiled = |section: &Placed| sources.name(section.span.file).ends_with(" rules.asm");
    let rules = bytes(&|region, section| region == "rules" && is_compiled(section));
    let ram = program.regions.iter().filter(|it| REGIONS.contains(&&*it.name));
    let free = ram.map(|it| it.size).sum::<usize>() - bytes(&|it, _| REGIONS.contains(&it));
    let copies = bytes(&|_, section| section.name.starts_with("copies_"));
    // A sprite that loses its shifted copies also goes far. It is under half their size.
    rules > free + copies + copies / 2 + OTHER_SAVINGS
}

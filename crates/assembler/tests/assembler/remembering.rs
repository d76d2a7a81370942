//! A link that begins with the same files as an earlier one.

use romancer_assembler::{Options, assemble_with};
use romancer_base::Sources;
use romancer_hardware::Cpu;

/// The bytes and the number of warnings, if it links. Any file that is included has this text.
fn link(first: &str, second: &str, included: &str) -> Option<(Vec<u8>, usize)> {
    let mut sources = Sources::default();
    let files = [sources.add("first.asm", first), sources.add("second.asm", second)];
    let options = Options { familiar: 1, ..Options::default() };
    let include = |_: &str, name: &str| Ok((name.into(), included.into()));
    let program = assemble_with(&mut sources, &files, &options, Cpu::Z80, &include).ok()?;
    Some((program.flat().1, program.warnings.len()))
}

#[test]
fn it_carries_on_from_all_that_they_did_and_from_nothing_after_them() {
    let first = " macro twice it\n db it,it\n endm\n .warning \"Mind\"\nowner: db later\n if 1";
    for later in 1..4 {
        let second = format!("later = {later}\n.local: twice owner.local\n endif");
        assert_eq!(link(first, &second, ""), Some((vec![later, 1, 1], 1)));
    }
    assert_eq!(link(first, " endif", ""), None);
}

#[test]
fn a_change_to_them_or_to_what_they_include_is_seen() {
    for byte in [1, 2, 1] {
        let (text, expected) = (format!(" db {byte}"), Some((vec![byte], 0)));
        assert_eq!(link(&text, "", ""), expected);
        assert_eq!(link(" include \"other\"", "", &text), expected);
    }
}

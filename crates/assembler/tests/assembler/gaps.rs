//! Packing sections with nothing to spare.

use romancer_assembler::{Options, assemble_with};
use romancer_base::Sources;
use romancer_hardware::Cpu;

/// They fill three gaps of 20 bytes, but not if each goes in the first that has room.
const SIZES: [u8; 9] = [10, 9, 8, 7, 7, 6, 5, 5, 3];

fn pack(may_pack_tightly: bool) -> Option<Vec<u8>> {
    let mut text =
        String::from_iter((0..3).map(|it| format!(" region gap, {0}, {0} + 19\n", 256 * it)));
    for size in SIZES {
        text += &format!(" section gap, keep\n ds {size},{size}\n");
    }
    let mut sources = Sources::default();
    let (file, options) =
        (sources.add("gaps.asm", text), Options { may_pack_tightly, ..Options::default() });
    let program =
        assemble_with(&mut sources, &[file], &options, Cpu::Z80, &|_, _| Err(String::new()));
    Some(program.ok()?.flat().1)
}

#[test]
fn sections_that_only_fit_one_way_are_packed_so_if_that_is_allowed() {
    assert_eq!(pack(false), None);
    let mut bytes = pack(true).unwrap();
    bytes.retain(|&byte| byte != 0);
    bytes.sort();
    let mut whole = Vec::from_iter(SIZES.iter().flat_map(|&size| vec![size; size.into()]));
    whole.sort();
    assert_eq!(bytes, whole);
}

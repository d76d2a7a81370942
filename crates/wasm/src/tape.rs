//! Does what a tape's BASIC loader would, as the bundled Spectrum has no ROM to run that.

use romancer_emulator::{Model, Spectrum};

/// Where a header has the address of its code.
const ADDRESS_AT: usize = 13;

/// The last file is the program, and those just before it are the banks, in order.
pub(crate) fn load(tape: &[u8], model: Model, banks: u8, entry: u16) -> Option<Spectrum> {
    let blocks = blocks(tape)?;
    let mut files = blocks.as_chunks().0.iter().rev();
    let [header, program] = files.next()?;
    let address = u16::from_le_bytes(*header.get(ADDRESS_AT..)?.first_chunk()?);
    let mut machine = Spectrum::with_program(model, address, program, entry);
    for bank in (0..8).rev().filter(|bank| banks >> bank & 1 != 0) {
        let [_, bytes] = files.next()?;
        machine.fill_bank(bank, bytes);
    }
    Some(machine)
}

/// Without their flags and parities.
fn blocks(mut tape: &[u8]) -> Option<Vec<&[u8]>> {
    let mut blocks = Vec::new();
    while let Some((length, rest)) = tape.split_first_chunk() {
        let (block, after) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
        let [_, bytes @ .., _] = block else { return None };
        blocks.push(bytes);
        tape = after;
    }
    Some(blocks)
}

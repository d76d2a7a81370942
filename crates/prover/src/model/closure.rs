//! All that some things lead to.

use fixedbitset::FixedBitSet;

/// Those of so many numbers that the starts lead to, with themselves.
pub fn closure<I: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> FixedBitSet {
    let (mut reached, mut pending) = (FixedBitSet::with_capacity(count), Vec::from_iter(starts));
    while let Some(at) = pending.pop() {
        if !reached.put(at) {
            pending.extend(next(at));
        }
    }
    reached
}

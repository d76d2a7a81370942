//! ZX0, for what `asm/spectrum/unpack.asm` unpacks.

use std::sync::Arc;

use romancer_base::{Key, Memo};

/// More than the pieces of the largest game.
const MOST_REMEMBERED: usize = 2000;

pub fn pack(bytes: &[u8]) -> Arc<zx0::CompressionResult> {
    static PACKED: Memo<zx0::CompressionResult> = Memo::new(MOST_REMEMBERED);
    PACKED.get(Key::of(bytes), || zx0::Compressor::new().quick_mode(true).compress(bytes))
}

//! Far looks without their masks, in the form that `asm/spectrum/masks.asm` describes.

use super::images::{HAS_COPIES, IS_ONLY_ICON};

/// A bit of a frame's width. No far look has copies.
pub const HAS_CHANGES: i32 = HAS_COPIES;

/// In T-states: beginning a frame and a column, and each line of a column and of its changes.
const FRAME_TIME: usize = 450;
const COLUMN_TIME: usize = 330;
const LINE_TIME: usize = 190;
const CHANGE_TIME: usize = 100;

pub struct Unmasked {
    pub bytes: Vec<u8>,
    /// The T-states that it takes to put the masks back.
    pub time: usize,
}

impl Unmasked {
    /// That of its first frame, less any changes.
    pub fn icon_length(&self) -> usize {
        2 + usize::from(self.bytes[0] % (1 << IS_ONLY_ICON) / 8) * usize::from(self.bytes[1])
    }

    pub fn has_icon(&self, icon: &[u8]) -> bool {
        self.bytes[0] & !(1 << HAS_CHANGES) == icon[0] && self.bytes[1..].starts_with(&icon[1..])
    }
}

/// What is lit, grown by a pixel each way. Both are a column at a time.
fn grown(lit: &[u8], height: usize) -> Vec<u8> {
    let widened = |at: usize| {
        let left = at.checked_sub(height).map_or(0, |at| lit[at] << 7);
        let right = lit.get(at + height).map_or(0, |byte| byte >> 7);
        lit[at] | lit[at] << 1 | lit[at] >> 1 | left | right
    };
    let near = |at: usize| {
        let top = at - at % height;
        at.saturating_sub(1).max(top)..(at + 2).min(top + height)
    };
    (0..lit.len()).map(|at| near(at).map(widened).fold(0, |all, byte| all | byte)).collect()
}

/// From a look as it is in the cache.
pub fn unmasked(look: &[u8]) -> Unmasked {
    let poses = look.last().map_or(0, |&count| 1 + 2 * usize::from(count));
    let (mut frames, poses) = look.split_at(look.len() - poses);
    let (mut bytes, mut time) = (Vec::new(), FRAME_TIME + 21 * poses.len());
    while let &[width, height, ref rest @ ..] = frames {
        let (columns, lines) = (usize::from(width / 8), usize::from(height));
        let pairs = rest[..2 * columns * lines].as_chunks().0;
        let lit = Vec::from_iter(pairs.iter().map(|[opaque, black]| opaque ^ black));
        let changes = grown(&lit, lines).into_iter().zip(pairs);
        let mut changes = Vec::from_iter(changes.map(|(usual, [opaque, _])| usual ^ opaque));
        if changes.iter().all(|&byte| byte == 0) {
            changes.clear();
        }
        time += FRAME_TIME + COLUMN_TIME * columns;
        time += LINE_TIME * lit.len() + CHANGE_TIME * changes.len();
        let flags = 1 << IS_ONLY_ICON | u8::from(!changes.is_empty()) << HAS_CHANGES;
        bytes.extend([width | flags, height].into_iter().chain(lit).chain(changes));
        frames = &rest[2 * pairs.len()..];
    }
    bytes.push(0);
    bytes.extend(poses);
    Unmasked { bytes, time }
}

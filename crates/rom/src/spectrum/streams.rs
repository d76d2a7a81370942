//! Packs short pictures, in the form that `asm/spectrum/streams.asm` describes.

use std::cmp::Reverse;
use std::sync::Arc;

use romancer_base::{Key, Memo};
use rustc_hash::FxHashMap;

use crate::assembly::Listing;

const COMMON: usize = 16;
const SHORTEST_COPY: usize = 3;
const LONGEST_COPY: usize = 255;
const FURTHEST: usize = 511;
const LONGEST_PART: usize = 64;
/// The most that any step adds to a part, and then the part's end.
const STEP_AND_END: usize = 3 + 2;
/// More than the pieces of the largest game.
const MOST_REMEMBERED: usize = 2000;

/// The pair that ends a part.
const LAST: u8 = 0;
const MORE: u8 = 2;
const AFTER_ICON: u8 = 3;

/// In T-states: finding a stream, copying a part, and reading a byte of bits.
const OPENING: usize = 1100;
const PART: usize = 500 + 19 * LONGEST_PART;
const REFILL: usize = 58;

/// What the pictures of one kind have in common.
#[derive(Clone, Copy, Hash)]
pub struct Kind {
    stride: usize,
    common: [u8; COMMON],
}

#[derive(Default)]
pub struct Stream {
    pub bytes: Vec<u8>,
    /// The T-states that it takes to unpack.
    pub time: usize,
    part_start: usize,
    /// The byte that is being filled with pairs, and how many more bits it takes.
    pairs_at: usize,
    bits_left: usize,
}

#[derive(Clone, Copy)]
enum Step {
    Same,
    Common(u8),
    Whole(u8),
    Copy { back: usize, length: usize, is_mirrored: bool },
}

impl Step {
    fn length(self) -> usize {
        if let Self::Copy { length, .. } = self { length } else { 1 }
    }

    fn bits(self) -> usize {
        match self {
            Self::Same => 2,
            Self::Common(_) => 6,
            Self::Whole(_) => 10,
            Self::Copy { length, .. } if length < SHORTEST_COPY + 3 => 14,
            Self::Copy { .. } => 22,
        }
    }

    fn time(self) -> usize {
        match self {
            Self::Same => 50,
            Self::Common(_) => 155,
            Self::Whole(_) => 110,
            Self::Copy { length, is_mirrored, .. } => {
                390 + length * if is_mirrored { 110 } else { 21 }
            }
        }
    }
}

impl Kind {
    /// A byte is likely to be the same as the one `stride` before it.
    pub fn of<'a>(stride: usize, pictures: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut counts = [0_usize; 256];
        for run in pictures.into_iter().flat_map(|it| it.windows(stride + 1)) {
            counts[usize::from(run[stride])] += usize::from(run[0] != run[stride]);
        }
        let mut bytes = Vec::from_iter(0..=u8::MAX);
        bytes.sort_by_key(|&byte| Reverse(counts[usize::from(byte)]));
        let mut common = std::array::from_fn(|rank| bytes[rank]);
        // So an edit that only changes their ranks packs nothing again.
        common.sort();
        Self { stride, common }
    }

    pub fn write(kinds: &[Self], listing: &mut Listing) {
        listing.constants([("SHORTEST_COPY", SHORTEST_COPY), ("LONGEST_PART", LONGEST_PART)]);
        listing.section("tables, align 256", "stream_kinds");
        for kind in kinds {
            listing.line(" align 32");
            listing.bytes(kind.common.into_iter().chain([(kind.stride as u8).wrapping_neg()]));
        }
    }

    /// The first `icon` bytes, if that is not 0, can be unpacked alone.
    pub fn pack(self, bytes: &[u8], icon: usize) -> Arc<Stream> {
        static PACKED: Memo<Stream> = Memo::new(MOST_REMEMBERED);
        PACKED.get(Key::of((self, bytes, icon)), || {
            let (mut stream, mut at) = (Stream { time: OPENING, ..Stream::default() }, 0);
            let steps = self.shortest_steps(bytes, icon);
            while at < bytes.len() {
                if at == icon && at > 0 {
                    stream.end_part(AFTER_ICON);
                } else if stream.bytes.len() - stream.part_start + STEP_AND_END > LONGEST_PART {
                    stream.end_part(MORE);
                }
                stream.step(steps[at]);
                at += steps[at].length();
            }
            stream.end_part(LAST);
            stream
        })
    }

    /// The best step to take from each place.
    fn shortest_steps(self, bytes: &[u8], icon: usize) -> Vec<Step> {
        let mut places = FxHashMap::<[u8; SHORTEST_COPY], Vec<usize>>::default();
        for (at, start) in bytes.array_windows().enumerate() {
            places.entry(*start).or_default().push(at);
        }
        let mirrored = Vec::from_iter(bytes.iter().map(|byte| byte.reverse_bits()));
        let (mut steps, mut bits) = (vec![Step::Same; bytes.len()], vec![0; bytes.len() + 1]);
        for at in (0..bytes.len()).rev() {
            let single = match self.common.binary_search(&bytes[at]) {
                _ if at >= self.stride && bytes[at] == bytes[at - self.stride] => Step::Same,
                Ok(number) => Step::Common(number as u8),
                Err(_) => Step::Whole(bytes[at]),
            };
            let end = if at < icon { icon } else { bytes.len() }.min(at + LONGEST_COPY);
            let copies = [false, true].into_iter().flat_map(|is_mirrored| {
                let wanted = &(if is_mirrored { &mirrored } else { bytes })[at..end];
                let known = wanted.first_chunk().and_then(|start| places.get(start));
                let known = known.map_or(&[][..], |it| &it[..it.partition_point(|&it| it < at)]);
                let near = &known[known.partition_point(|&from| at - from > FURTHEST)..];
                let (length, back) = longest_copy(bytes, (at, wanted), near);
                (SHORTEST_COPY..=length).map(move |length| Step::Copy { back, length, is_mirrored })
            });
            let cost = |step: &Step| step.bits() + bits[at + step.length()];
            let best = copies.fold(single, |best, it| std::cmp::min_by_key(best, it, cost));
            (bits[at], steps[at]) = (cost(&best), best);
        }
        steps
    }
}

/// How much of what is wanted at a place can be copied from one of the starts, and from how far back.
fn longest_copy(bytes: &[u8], (at, wanted): (usize, &[u8]), starts: &[usize]) -> (usize, usize) {
    let (mut longest, mut back) = (0, 0);
    for &from in starts {
        if longest == wanted.len() {
            break;
        } else if at - from != 256 && bytes[from..].starts_with(&wanted[..=longest]) {
            let more = bytes[from + longest..].iter().zip(&wanted[longest..]);
            (longest, back) = (longest + more.take_while(|(a, b)| a == b).count(), at - from);
        }
    }
    (longest, back)
}

impl Stream {
    fn pairs(&mut self, pairs: &[u8]) {
        for pair in pairs {
            if self.bits_left == 0 {
                (self.pairs_at, self.bits_left) = (self.bytes.len(), 8);
                self.bytes.push(0);
                self.time += REFILL;
            }
            self.bits_left -= 2;
            self.bytes[self.pairs_at] |= pair << self.bits_left;
        }
    }

    fn step(&mut self, step: Step) {
        self.time += step.time();
        match step {
            Step::Same => self.pairs(&[0]),
            Step::Common(number) => self.pairs(&[1, number >> 2, number & 3]),
            Step::Whole(byte) => {
                self.pairs(&[2]);
                self.bytes.push(byte);
            }
            Step::Copy { back, length, is_mirrored } => {
                let [low, high] = (back as u16).wrapping_neg().to_le_bytes();
                self.pairs(&[3, 2 * u8::from(is_mirrored) + (high & 1)]);
                self.bytes.push(low);
                let short = (length - SHORTEST_COPY).min(3) as u8;
                self.pairs(&[short]);
                self.bytes.extend((short == 3).then_some(length as u8));
            }
        }
    }

    fn end_part(&mut self, ending: u8) {
        self.pairs(&[3, ending]);
        self.bytes.push(0);
        (self.part_start, self.bits_left) = (self.bytes.len(), 0);
        self.time += PART;
    }
}

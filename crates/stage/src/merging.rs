//! Makes do with fewer tiles than a picture has.

use std::collections::BTreeMap;

use crate::fitting::IN_PALETTE;
use crate::{Bitmap, Pixel};

/// How many other pixels one that is precious is worth.
const PRECIOUS_WEIGHT: u32 = 24;

/// A cell of 8x8, with a bit for each pixel that passes the test.
fn plane(bitmap: &Bitmap, left: i32, top: i32, test: fn(Pixel) -> bool) -> u64 {
    (top..top + 8).fold(0, |all, y| all << 8 | u64::from(bitmap.byte(left, y, test)))
}

/// Which of a cell's pixels are at least each of a palette's colours.
fn levels(bitmap: &Bitmap, left: i32, top: i32) -> [u64; 3] {
    let tests: [fn(Pixel) -> bool; 3] =
        [|it| it != Pixel::Black, Pixel::is_lit, |it| it == Pixel::Ink];
    tests.map(|test| plane(bitmap, left, top, test))
}

/// All the cells that are the same.
#[derive(Clone, Copy, Default)]
struct Kind {
    shape: [u64; 3],
    uses: u32,
    precious: u64,
}

impl Kind {
    fn changes_in(&self, other: &Self, among: u64) -> u32 {
        self.shape
            .iter()
            .zip(other.shape)
            .map(|(own, other)| ((own ^ other) & among).count_ones())
            .sum()
    }

    fn loss_in(&self, other: &Self) -> u32 {
        self.changes_in(other, u64::MAX) + PRECIOUS_WEIGHT * self.changes_in(other, self.precious)
    }
}

/// While there are too many different cells besides a black one, replaces the one that will be
/// missed least with the one most like it. Whatever is not clear in `precious` goes last. Gives how
/// many kinds of cell lost some of that.
pub fn merge_cells(bitmap: &mut Bitmap, precious: &Bitmap, most: usize) -> usize {
    let (columns, rows) = (bitmap.width / 8, bitmap.height / 8);
    let corner = |cell: i32| (cell % columns * 8, cell / columns * 8);
    let (mut numbers, mut kinds) = (BTreeMap::from([([0; 3], 0)]), vec![Kind::default()]);
    let cells = (0..columns * rows).map(corner).map(|(left, top)| {
        let shape = levels(bitmap, left, top);
        let number = *numbers.entry(shape).or_insert(kinds.len());
        kinds.extend((number == kinds.len()).then(|| Kind { shape, ..Kind::default() }));
        number
    });
    let mut cells = Vec::from_iter(cells);
    let excess = (kinds.len() - 1).saturating_sub(most);
    if excess == 0 {
        return 0;
    }
    for ((left, top), &number) in (0..).map(corner).zip(&cells) {
        kinds[number].uses += 1;
        kinds[number].precious |= plane(precious, left, top, |pixel| pixel != Pixel::Clear);
    }
    let nearest = |kinds: &[Kind], number: usize| {
        let others = (0..kinds.len()).filter(|&it| it != number && (it == 0 || kinds[it].uses > 0));
        others.map(|it| (kinds[number].loss_in(&kinds[it]), it)).min().unwrap_or_default()
    };
    let (mut likes, mut lost) = (Vec::from_iter((0..kinds.len()).map(|it| nearest(&kinds, it))), 0);
    for _ in 0..excess {
        let left = (1..kinds.len()).filter(|&it| kinds[it].uses > 0);
        let gone = left.min_by_key(|&it| kinds[it].uses * likes[it].0).expect("there are too many");
        let (heir, kind) = (likes[gone].1, kinds[gone]);
        lost += usize::from(kind.changes_in(&kinds[heir], kind.precious) > 0);
        (kinds[heir].uses, kinds[gone].uses) = (kinds[heir].uses + kind.uses, 0);
        kinds[heir].precious |= kind.precious;
        cells.iter_mut().filter(|number| **number == gone).for_each(|number| *number = heir);
        for number in (1..kinds.len()).filter(|&it| kinds[it].uses > 0) {
            if likes[number].1 == gone || number == heir {
                likes[number] = nearest(&kinds, number);
            }
        }
    }
    *bitmap = Bitmap::new(bitmap.width, bitmap.height, |x, y| {
        let shape = kinds[cells[(y / 8 * columns + x / 8) as usize]].shape;
        IN_PALETTE[shape.iter().filter(|level| *level << (y % 8 * 8 + x % 8) >> 63 != 0).count()]
    });
    lost
}

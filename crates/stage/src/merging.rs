//! Makes do with fewer tiles than a picture has.

use rustc_hash::FxHashMap;

use crate::fitting::IN_PALETTE;
use crate::{Bitmap, Pixel};

/// How many other pixels one that is precious is worth.
const PRECIOUS_WEIGHT: u32 = 24;

/// Which of a cell's pixels are at least each of a palette's colours.
fn levels(bitmap: &Bitmap, left: i32, top: i32) -> [u64; 3] {
    let [_, black, shade, ink] = bitmap.cell(left, top);
    [!black, shade | ink, ink]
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
    let (mut numbers, mut kinds) = (FxHashMap::from_iter([([0; 3], 0)]), vec![Kind::default()]);
    numbers.reserve(most);
    let mut cells = Vec::with_capacity((columns * rows) as usize);
    for row in 0..rows {
        cells.extend((0..columns).map(|column| {
            let shape = levels(bitmap, 8 * column, 8 * row);
            *numbers.entry(shape).or_insert_with(|| {
                kinds.push(Kind { shape, ..Kind::default() });
                kinds.len() - 1
            })
        }));
    }
    let excess = (kinds.len() - 1).saturating_sub(most);
    if excess == 0 {
        return 0;
    }
    for ((left, top), &number) in (0..).map(corner).zip(&cells) {
        kinds[number].uses += 1;
        kinds[number].precious |= !precious.cell(left, top)[Pixel::Clear as usize];
    }
    let nearest = |kinds: &[Kind], number: usize| {
        let others = (0..kinds.len()).filter(|&it| it != number && (it == 0 || kinds[it].uses > 0));
        others.map(|it| (kinds[number].loss_in(&kinds[it]), it)).min().unwrap_or_default()
    };
    let (mut likes, mut lost) = (Vec::from_iter((0..kinds.len()).map(|it| nearest(&kinds, it))), 0);
    let before = cells.clone();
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
    for (((left, top), own), heir) in (0..).map(corner).zip(before).zip(cells) {
        for y in (0..8).filter(|_| own != heir) {
            for (x, pixel) in (0..8).zip(&mut bitmap.line_mut(top + y)[left as usize..]) {
                let levels = kinds[heir].shape.iter().filter(|it| *it << (8 * y + x) >> 63 != 0);
                *pixel = IN_PALETTE[levels.count()];
            }
        }
    }
    lost
}

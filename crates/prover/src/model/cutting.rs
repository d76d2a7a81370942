//! Cuts one room's floor into pieces, within which no region begins or ends.

use std::collections::BTreeMap;
use std::ops::Range;

use romancer_game::{FRONT_Y, Spot};

/// What the player can go in a tick. Only the first two need no knack.
const STRIDES: [Spot; 7] = [(1, 0), (0, 1), (2, 0), (1, 1), (-1, 1), (2, 1), (-2, 1)];

/// Pixels side by side, at one depth.
pub type Run = (i32, Range<i32>);

/// With its middle, and how far it goes across and in depth.
pub fn rectangle((x, y): Spot, (across, in_depth): Spot) -> Vec<Run> {
    let rows = (y - in_depth).max(0)..=(y + in_depth).min(FRONT_Y);
    rows.map(|y| (y, x - across..x + across + 1)).collect()
}

pub struct Piece {
    /// Those that it is in.
    pub regions: Vec<usize>,
    pub runs: Vec<Run>,
}

/// For each depth, its runs from left to right, each with the number of its piece.
pub struct Rows(Vec<Vec<(Range<i32>, usize)>>);

pub struct Cut {
    pub width: i32,
    pub pieces: Vec<Piece>,
    pub rows: Rows,
    /// Each pair of pieces that are a stride apart, and whether that needs no knack.
    pub joins: BTreeMap<(usize, usize), bool>,
}

fn overlap(one: &Range<i32>, other: &Range<i32>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Each run of one depth, and the regions that it is in.
fn cut_row(width: i32, y: i32, regions: &[&[Run]]) -> Vec<(Range<i32>, Vec<usize>)> {
    let floor = -y..width + y + 1;
    let runs = regions.iter().enumerate().flat_map(|(region, runs)| {
        runs.iter().filter(move |run| run.0 == y).map(move |run| (region, &run.1))
    });
    let runs: Vec<_> = runs.collect();
    let edges = runs.iter().flat_map(|(_, run)| [run.start, run.end]);
    let mut edges: Vec<_> =
        edges.filter(|x| floor.contains(x)).chain([floor.start, floor.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let within = |x| runs.iter().filter(|it| it.1.contains(&x)).map(|it| it.0).collect();
    edges.windows(2).map(|pair| (pair[0]..pair[1], within(pair[0]))).collect()
}

pub fn cut(width: i32, regions: &[&[Run]]) -> Cut {
    let rows: Vec<_> = (0..=FRONT_Y).map(|y| cut_row(width, y, regions)).collect();
    let mut numbers: Vec<_> = rows.iter().map(|row| vec![None; row.len()]).collect();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut numbered = vec![Vec::new(); rows.len()];
    for (y, row) in rows.iter().enumerate() {
        for (index, (run, regions)) in row.iter().enumerate() {
            let piece = numbers[y][index].unwrap_or(pieces.len());
            if piece == pieces.len() {
                pieces.push(Piece { regions: regions.clone(), runs: Vec::new() });
            }
            let mut pending = vec![(y, index)];
            while let Some((y, index)) = pending.pop() {
                if numbers[y][index].replace(piece).is_some() {
                    continue;
                }
                for next in [y.wrapping_sub(1), y + 1].into_iter().filter(|&it| it < rows.len()) {
                    let others = rows[next].iter().enumerate();
                    let alike = others
                        .filter(|(_, it)| overlap(&it.0, &rows[y][index].0) && it.1 == *regions);
                    pending.extend(alike.map(|(index, _)| (next, index)));
                }
            }
            pieces[piece].runs.push((y as i32, run.clone()));
            numbered[y].push((run.clone(), piece));
        }
    }
    let rows = Rows(numbered);
    Cut { width, pieces, joins: rows.joins(), rows }
}

impl Rows {
    pub fn piece_at(&self, (x, y): Spot) -> Option<usize> {
        let row = self.0.get(usize::try_from(y).ok()?)?;
        row.iter().find(|(run, _)| run.contains(&x)).map(|it| it.1)
    }

    fn joins(&self) -> BTreeMap<(usize, usize), bool> {
        let mut joins = BTreeMap::new();
        for (index, (across, in_depth)) in STRIDES.into_iter().enumerate() {
            for (row, next) in self.0.iter().zip(&self.0[in_depth as usize..]) {
                for (run, here) in row {
                    let moved = run.start + across..run.end + across;
                    for (_, there) in
                        next.iter().filter(|it| it.1 != *here && overlap(&moved, &it.0))
                    {
                        *joins.entry((*here.min(there), *here.max(there))).or_default() |=
                            index < 2;
                    }
                }
            }
        }
        joins
    }
}

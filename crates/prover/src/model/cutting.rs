//! Cuts one room's floor into pieces, within which no region begins or ends.

use std::ops::Range;
use std::rc::Rc;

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
    pub regions: Rc<[usize]>,
    pub runs: Rc<[Run]>,
}

pub struct Cut {
    pub width: i32,
    pub pieces: Vec<Piece>,
    /// Each pair of pieces that are a stride apart, and whether that needs no knack.
    pub joins: Vec<(usize, usize, bool)>,
    /// From the back, and from left to right.
    strips: Vec<Strip>,
}

/// A run within which no region begins or ends.
struct Strip {
    y: i32,
    run: Range<i32>,
    piece: usize,
}

/// Each is numbered as the first that is in the same regions, which are given too.
fn strips(width: i32, regions: &[&[Run]]) -> (Vec<Strip>, Vec<Rc<[usize]>>) {
    let mut edges = Vec::from_iter((0..=FRONT_Y).map(|y| (y, width + y + 1, None)));
    for (region, runs) in regions.iter().enumerate() {
        for (y, run) in *runs {
            let on_floor = |x: i32| (*y, x.clamp(-y, width + y + 1), Some(region));
            edges.extend([on_floor(run.start), on_floor(run.end)]);
        }
    }
    edges.sort_unstable_by_key(|it| (it.0, it.1));
    let (mut strips, mut kinds, mut within) = (Vec::new(), Vec::<Rc<[usize]>>::new(), Vec::new());
    let mut last = (0, 0);
    for (y, x, region) in edges {
        let run = if y == last.0 { last.1 } else { -y }..x;
        if !run.is_empty() {
            let piece = kinds.iter().rposition(|it| **it == within).unwrap_or(kinds.len());
            kinds.extend((piece == kinds.len()).then(|| within[..].into()));
            strips.push(Strip { y, run, piece });
        }
        match region.map(|it| (it, within.binary_search(&it))) {
            Some((_, Ok(index))) => _ = within.remove(index),
            Some((region, Err(index))) => within.insert(index, region),
            None => {}
        }
        last = (y, x);
    }
    (strips, kinds)
}

/// Gives `visit` each two strips of which a stride leads from the first to the second.
fn neighbours(strips: &[Strip], (across, in_depth): Spot, mut visit: impl FnMut(usize, usize)) {
    let (mut from, mut to) = (0, 0);
    while to < strips.len() && from < strips.len() {
        let (one, other) = (&strips[from], &strips[to]);
        let (y, start, end) = (one.y + in_depth, one.run.start + across, one.run.end + across);
        if y == other.y && start < other.run.end && other.run.start < end {
            visit(from, to);
        }
        if y < other.y || (y == other.y && end < other.run.end) { from += 1 } else { to += 1 }
    }
}

pub fn cut(width: i32, regions: &[&[Run]]) -> Cut {
    let (mut strips, kinds) = strips(width, regions);
    // Each strip leads back to the first of its piece.
    let mut earlier = Vec::from_iter(0..strips.len());
    let first = |earlier: &[usize], mut at: usize| {
        while earlier[at] != at {
            at = earlier[at];
        }
        at
    };
    neighbours(&strips, (0, 1), |one, other| {
        if strips[one].piece == strips[other].piece {
            let (one, other) = (first(&earlier, one), first(&earlier, other));
            earlier[one.max(other)] = one.min(other);
        }
    });
    let mut pieces = Vec::new();
    for (at, earlier) in earlier.into_iter().enumerate() {
        if earlier == at {
            pieces.push((Rc::clone(&kinds[strips[at].piece]), Vec::new()));
        }
        let piece = if earlier == at { pieces.len() - 1 } else { strips[earlier].piece };
        pieces[piece].1.push((strips[at].y, strips[at].run.clone()));
        strips[at].piece = piece;
    }
    let mut joins = Vec::new();
    for (index, stride) in STRIDES.into_iter().enumerate() {
        neighbours(&strips, stride, |one, other| {
            let (one, other) = (strips[one].piece, strips[other].piece);
            let pair = (one.min(other), one.max(other));
            if one != other
                && let Err(at) = joins.binary_search_by_key(&pair, |it: &(_, _, _)| (it.0, it.1))
            {
                joins.insert(at, (pair.0, pair.1, index < 2));
            }
        });
    }
    let pieces = pieces.into_iter().map(|(regions, runs)| Piece { regions, runs: runs.into() });
    Cut { width, pieces: pieces.collect(), joins, strips }
}

impl Cut {
    pub fn piece_at(&self, (x, y): Spot) -> Option<usize> {
        let strip =
            self.strips.get(self.strips.partition_point(|it| (it.y, it.run.end) <= (y, x)))?;
        (strip.y == y && strip.run.contains(&x)).then_some(strip.piece)
    }
}

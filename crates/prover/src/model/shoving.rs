//! Where one thing can be pushed in one room, to the pixel. The player has to stand behind it, so
//! a wall, a corner or a lasting solid can hold it for good.

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::{FRONT_Y, Spot};

use super::cutting::Run;

/// In the last two the player slides back along a side wall, and takes it along.
pub const SHOVES: [Spot; 6] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, -1)];

const STRAIGHT: usize = 4;

pub struct Yard {
    width: i32,
    /// Half the width of the thing.
    half: i32,
    /// The middle of each lasting solid, and half its width.
    solids: Vec<(Spot, i32)>,
    /// For each pixel, a bit for each shove that would move the thing from there.
    shoves: Vec<u8>,
}

impl Yard {
    pub fn new(width: i32, half: i32, solids: Vec<(Spot, i32)>) -> Self {
        let pixels = ((width + 2 * FRONT_Y + 1) * (FRONT_Y + 1)) as usize;
        let mut yard = Self { width, half, solids, shoves: vec![0; pixels] };
        for spot in yard.spots() {
            let can_go = |&shove: &usize| {
                yard.fits(spot, shove) && yard.stands(spot, shove).next().is_some()
            };
            let (bits, pixel) =
                ((0..SHOVES.len()).filter(can_go).map(|it| 1 << it).sum(), yard.pixel(spot));
            yard.shoves[pixel] = bits;
        }
        yard
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let width = self.width;
        (0..=FRONT_Y).flat_map(move |y| (-y..=width + y).map(move |x| (x, y)))
    }

    fn pixel(&self, (x, y): Spot) -> usize {
        (y * (self.width + 2 * FRONT_Y + 1) + x + FRONT_Y) as usize
    }

    fn is_floor(&self, (x, y): Spot) -> bool {
        (0..=FRONT_Y).contains(&y) && (-y..=self.width + y).contains(&x)
    }

    /// Each has its middle, and half its width.
    pub fn overlaps(&(at, own): &(Spot, i32), (x, y): Spot, half: i32) -> bool {
        (at.0 - x).abs() < own + half && (at.1 - y).abs() < FOOTPRINT_DEPTH
    }

    fn fits(&self, from: Spot, shove: usize) -> bool {
        let to = (from.0 + SHOVES[shove].0, from.1 + SHOVES[shove].1);
        let is_in_the_way =
            |it| Self::overlaps(it, to, self.half) && !Self::overlaps(it, from, self.half);
        self.is_floor(to) && !self.solids.iter().any(is_in_the_way)
    }

    /// Where the player could stand, to give that shove to the thing.
    pub fn stands(&self, (x, y): Spot, shove: usize) -> impl Iterator<Item = Spot> {
        let (span, (across, in_depth)) = (self.half + PLAYER_HALF_WIDTH, SHOVES[shove]);
        let far = if across == 0 { span - 1 } else { FOOTPRINT_DEPTH };
        let spots = (-far..=far).map(move |offset| match (across, in_depth) {
            (0, _) => (x + offset, y - in_depth * FOOTPRINT_DEPTH),
            (_, 0) => (x - across * span, y + offset),
            (1, _) => (-(y + offset), y + offset),
            _ => (self.width + y + offset, y + offset),
        });
        let is_inside = move |at: Spot| Self::overlaps(&((x, y), self.half), at, PLAYER_HALF_WIDTH);
        spots.filter(move |&at| {
            is_inside((at.0 + across, at.1 + in_depth))
                && !is_inside(at)
                && self.is_floor(at)
                && !self.solids.iter().any(|it| Self::overlaps(it, at, PLAYER_HALF_WIDTH))
        })
    }

    /// How many of [`SHOVES`] the player can surely give a thing. To slide it they have to be between
    /// it and the wall, which takes walking through it.
    pub fn sure_kinds(is_solid: bool) -> usize {
        if is_solid { STRAIGHT } else { SHOVES.len() }
    }

    /// Where that shove takes it, if it can be given.
    pub fn shoved(&self, from: Spot, shove: usize) -> Option<Spot> {
        (self.is_floor(from) && self.shoves[self.pixel(from)] >> shove & 1 != 0)
            .then(|| (from.0 + SHOVES[shove].0, from.1 + SHOVES[shove].1))
    }

    /// Everywhere from which the first so many kinds of shove can take it into the goal.
    pub fn basin(&self, goal: &[Run], kinds: usize) -> Vec<Run> {
        let mut is_inside = vec![false; self.shoves.len()];
        let spots = goal.iter().flat_map(|(y, run)| run.clone().map(move |x| (x, *y)));
        let mut pending: Vec<_> = spots.filter(|&spot| self.is_floor(spot)).collect();
        while let Some(spot) = pending.pop() {
            if !std::mem::replace(&mut is_inside[self.pixel(spot)], true) {
                let earlier =
                    (0..kinds).map(|it| ((spot.0 - SHOVES[it].0, spot.1 - SHOVES[it].1), it));
                pending
                    .extend(earlier.filter(|it| self.shoved(it.0, it.1).is_some()).map(|it| it.0));
            }
        }
        let mut runs: Vec<Run> = Vec::new();
        for (x, y) in self.spots().filter(|&spot| is_inside[self.pixel(spot)]) {
            match runs.last_mut() {
                Some((row, run)) if (run.end, *row) == (x, y) => run.end += 1,
                _ => runs.push((y, x..x + 1)),
            }
        }
        runs
    }
}

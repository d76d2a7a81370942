//! The land as it is drawn: its cells, its tiles, and the steps along a sight line.

use romancer_game::{Game, Grid, LAND_SIZE, Land, TILE_SIZE, Wall};

use crate::vista::{self, Marker};
use crate::{Bitmap, Pixel, angles};

/// A cell has one height, and is a square of this many pixels of a tile.
pub const CELL: usize = 4;
pub const CELLS: usize = LAND_SIZE as usize / CELL;
pub const HIGHEST: u8 = 31;
const LOWEST_EYE: u8 = 15;
pub const HIGHEST_EYE: u8 = 47;
const CLEARANCE: u8 = 12;
/// The contour map has one height for each square of this many pixels.
pub const CONTOUR: usize = 16;

pub const HORIZON: i32 = 9;
pub const STEPS: usize = 16;
/// So near, two scans see much the same, and the second reuses the first's.
pub const SHARED_STEPS: usize = 6;
/// Beyond these a tile's pixels are smaller than the picture's, so its mean shade is used.
pub const TEXTURED_STEPS: usize = 10;
/// The entries of the exponential table from one step to the next, and to twice as far.
pub const STRIDE: i32 = 8;
const OCTAVE: f64 = 40.0;
const NEAREST: f64 = 13.0;
/// The rows that a unit of height takes, at a distance of one pixel.
pub const FOCUS: f64 = 24.4;
/// [`scale`] counts in these parts of a row.
const SCALE_UNIT: i32 = 32;

/// How near to a landing he comes down, and to a flier he is hurt.
pub const LANDING_RANGE: i32 = 7;
pub const FLIER_RANGE: i32 = 4;
/// A marker has its next size from each of these steps on.
pub const SHRINKS_AT: [usize; 2] = [5, 10];
const SIZES: [i32; 3] = [8, 6, 4];
const WIZARD_SIZE: i32 = 8;

/// He takes off the way that he went through the door.
pub fn heading_from(wall: Wall) -> u8 {
    match wall {
        Wall::Back => 0,
        Wall::Right => 64,
        Wall::Front => 128,
        Wall::Left => 192,
    }
}

pub fn exponential(index: i32) -> i32 {
    (NEAREST * (f64::from(index) / OCTAVE).exp2()).round() as i32
}

pub fn distance(step: usize) -> i32 {
    exponential(STRIDE * step as i32)
}

/// Where a sight line starts in the exponential table for its way across, unless it has none.
/// Adding the sine's logarithm to an index multiplies the distance by it.
pub fn first_index(angle: u8) -> Option<i32> {
    let logarithm = angles::radians(angle).sin().abs().log2();
    (!angle.is_multiple_of(128)).then(|| (OCTAVE * logarithm).round() as i32)
}

pub fn scale(step: usize) -> i32 {
    (f64::from(SCALE_UNIT) * FOCUS / f64::from(distance(step))).round() as i32
}

/// Of something this far below the eye. It may be outside the picture.
pub fn row(step: usize, depth: i32) -> i32 {
    HORIZON + (depth * scale(step)).div_euclid(SCALE_UNIT)
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub height: u8,
    /// An index into [`Relief::textures`].
    pub texture: usize,
}

#[derive(Clone)]
pub struct Relief {
    cells: Vec<Cell>,
    /// Each tile in the light and then in shadow, as shades along its rows.
    pub textures: Vec<Vec<u8>>,
    /// The wizard, and then each size of a landing's beacon and of each flier.
    pub markers: Vec<Marker>,
}

fn value_at(grid: &Grid, x: usize, y: usize) -> u8 {
    grid.values[y % (grid.values.len() / grid.width) * grid.width + x % grid.width]
}

/// Where a cell's middle is, counted in a map's own columns and rows.
fn place(grid: &Grid, cell: [usize; 2]) -> [f64; 2] {
    let size = [grid.width, grid.values.len() / grid.width];
    [0, 1].map(|axis| (cell[axis] as f64 + 0.5) * size[axis] as f64 / CELLS as f64)
}

/// Eased from each value to the next, so that a small map still rolls.
fn smoothly(grid: &Grid, cell: [usize; 2]) -> f64 {
    // A whole turn is added, as it wraps and may not go below 0.
    let turn = [grid.width, grid.values.len() / grid.width];
    let [x, y] = [0, 1].map(|axis| place(grid, cell)[axis] + turn[axis] as f64 - 0.5);
    let mix = |from: f64, to: f64, part: f64| from + (to - from) * part * part * (3.0 - 2.0 * part);
    let [above, below] = [0, 1].map(|down| {
        let value = |across| value_at(grid, x as usize + across, y as usize + down).into();
        mix(value(0), value(1), x.fract())
    });
    mix(above, below, y.fract())
}

impl Relief {
    pub fn new(game: &Game, land: &Land) -> Self {
        let cell = |at: usize| {
            let [x, y] = [at % CELLS, at / CELLS];
            let level = |x: usize, y: usize| smoothly(&land.heights, [x % CELLS, y % CELLS]);
            let by_height = || {
                let tiles = land.tiles.iter().enumerate();
                let low_enough = tiles.filter(|it| f64::from(it.1.1) * 17.0 <= level(x, y) + 0.5);
                low_enough.max_by_key(|it| it.1.1).map_or(0, |it| it.0)
            };
            let tile = land.ground.as_ref().map_or_else(by_height, |ground| {
                let [x, y] = place(ground, [x, y]);
                value_at(ground, x as usize, y as usize).into()
            });
            // The sun is in the north-west.
            let is_shadowed = level(x + CELLS - 1, y + CELLS - 1) > level(x + 1, y + 1) + 12.0;
            let height = (level(x, y) * f64::from(HIGHEST) / 255.0).round() as u8;
            Cell { height, texture: 2 * tile + usize::from(is_shadowed) }
        };
        let bitmap = |graphic| Bitmap::of(&game.graphics[graphic], 0);
        let textures = land.tiles.iter().flat_map(|&(graphic, _)| {
            let (tile, size) = (bitmap(graphic), TILE_SIZE as i32);
            let pixels = (0..size * size).map(move |at| tile.get(at % size, at / size));
            let lit = Vec::from_iter(pixels.map(|pixel| pixel.max(Pixel::Black) as u8));
            [lit.clone(), lit.iter().map(|shade| shade - 1).collect()]
        });
        let wizard = &game.graphics[game.player.graphic];
        let from_behind = vista::marker(&Bitmap::of(wizard, wizard.runs()[0].start), WIZARD_SIZE);
        let others = [Bitmap::named(game, "beacon")].into_iter();
        let others = others.chain(land.fliers.iter().map(|flier| bitmap(flier.graphic)));
        let others = others.flat_map(|bitmap| SIZES.map(|most| vista::marker(&bitmap, most)));
        Self {
            cells: (0..CELLS * CELLS).map(cell).collect(),
            textures: textures.collect(),
            markers: [from_behind].into_iter().chain(others).collect(),
        }
    }

    pub fn cell(&self, [x, y]: [u8; 2]) -> Cell {
        self.cells[usize::from(y) / CELL * CELLS + usize::from(x) / CELL]
    }

    /// It is never black, which would break the skyline.
    pub fn mean(&self, texture: usize) -> u8 {
        let shades = &self.textures[texture];
        let sum: usize = shades.iter().copied().map(usize::from).sum();
        ((sum + shades.len() / 2) / shades.len()).max(1) as u8
    }

    /// The height at which to fly there, which clears the squares round it too.
    pub fn contour(&self, at: [u8; 2]) -> u8 {
        let near = |middle: u8| {
            let first = (middle - middle % CONTOUR as u8).wrapping_sub(CONTOUR as u8 / 2);
            (0..2 * CONTOUR as u8).step_by(CELL).map(move |offset| first.wrapping_add(offset))
        };
        let heights = near(at[0]).flat_map(|x| near(at[1]).map(move |y| self.cell([x, y]).height));
        (heights.max().unwrap_or(0) + CLEARANCE).clamp(LOWEST_EYE, HIGHEST_EYE)
    }
}

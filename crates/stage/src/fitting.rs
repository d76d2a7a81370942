//! Fits a picture that was painted in any colours to those that each machine has.

use std::collections::BTreeMap;

use romancer_game::NES_BLACK;
use romancer_hardware::Palette;

use crate::Pixel;

/// The colours of a NES palette besides black.
pub type Colours = [u8; 3];
/// In a bitmap for the NES's background, the pixels that stand for black and for those three.
pub const IN_PALETTE: [Pixel; 4] = [Pixel::Black, Pixel::Clear, Pixel::Shade, Pixel::Ink];
/// How many pixels there are of each of the NES's colours.
pub type Counts = [u32; 64];

const ROUNDS: usize = 6;

/// Without the repeats of black, and the one that upsets televisions.
fn nes_colours() -> impl Iterator<Item = u8> + Clone {
    let others = (0..64).filter(|colour| colour & 15 < 13 || matches!(colour, 0x2D | 0x3D));
    [NES_BLACK].into_iter().chain(others)
}

pub fn brightness([red, green, blue]: [u8; 3]) -> u32 {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)
}

fn difference(colour: u8, wanted: u8) -> u64 {
    Palette::Nes.distance(colour, Palette::Nes.rgb(wanted)).into()
}

/// The NES's nearest colour to each pixel.
pub fn nes_numbers(pixels: impl Iterator<Item = [u8; 3]>) -> Vec<u8> {
    let mut known = BTreeMap::new();
    let nearest = |rgb| nes_colours().min_by_key(|&it| Palette::Nes.distance(it, rgb));
    pixels
        .map(|rgb| *known.entry(rgb).or_insert_with(|| nearest(rgb).unwrap_or(NES_BLACK)))
        .collect()
}

/// The pixel that comes nearest to a colour, and how near.
pub fn nearest_in(palette: &[u8], wanted: u8) -> (u64, Pixel) {
    let choices = [&NES_BLACK].into_iter().chain(palette).zip(IN_PALETTE);
    choices.map(|(&colour, pixel)| (difference(colour, wanted), pixel)).min().expect("it has black")
}

fn error(palette: &[u8], counts: &Counts) -> u64 {
    let present = (0..).zip(counts).filter(|(_, count)| **count > 0);
    present.map(|(colour, &count)| u64::from(count) * nearest_in(palette, colour).0).sum()
}

/// Which palette suits some pixels best.
pub fn best_of(palettes: &[Colours], counts: &Counts) -> usize {
    (0..palettes.len()).min_by_key(|&it| error(&palettes[it], counts)).unwrap_or(0)
}

/// The three colours that come nearest to some pixels, from the darkest.
pub fn palette_for(counts: &Counts) -> Colours {
    improve([NES_BLACK; 3], &[0, 1, 2, 0, 1], counts)
}

/// The same, where one of them is given.
pub(crate) fn two_for(counts: &Counts, given: u8) -> Colours {
    improve([NES_BLACK, NES_BLACK, given], &[0, 1, 0], counts)
}

/// Puts the best colour in each of some places in turn.
fn improve(mut palette: Colours, places: &[usize], counts: &Counts) -> Colours {
    let present = nes_colours().filter(|&colour| counts[usize::from(colour)] > 0);
    for &place in places {
        let with = |colour: &u8| {
            let mut tried = palette;
            tried[place] = *colour;
            error(&tried, counts)
        };
        palette[place] = present.clone().min_by_key(with).unwrap_or(NES_BLACK);
    }
    palette.sort_by_key(|&colour| brightness(Palette::Nes.rgb(colour)));
    palette
}

/// Chooses the palettes that are `free`, so that each block can have one that suits it.
pub fn choose_palettes(palettes: &mut [Colours], free: &[usize], blocks: &[Counts]) {
    free.iter().for_each(|&number| palettes[number] = [NES_BLACK; 3]);
    for &number in free {
        let least = |block: &&Counts| palettes.iter().map(|it| error(it, block)).min();
        palettes[number] = blocks.iter().max_by_key(least).map_or([NES_BLACK; 3], palette_for);
    }
    for _ in 0..ROUNDS {
        let mut totals = vec![[0; 64]; palettes.len()];
        for block in blocks {
            let total = &mut totals[best_of(palettes, block)];
            total.iter_mut().zip(block).for_each(|(total, count)| *total += count);
        }
        free.iter().for_each(|&number| palettes[number] = palette_for(&totals[number]));
    }
}

/// Which of some pairs of the Spectrum's colours comes nearest to some pixels.
pub fn spectrum_pair(pixels: &[[u8; 3]], pairs: impl Iterator<Item = [u8; 2]>) -> [u8; 2] {
    let mut counts = BTreeMap::<_, u64>::new();
    pixels.iter().for_each(|rgb| *counts.entry(rgb).or_default() += 1);
    let errors = counts.into_iter().map(|(rgb, count)| -> [u64; 16] {
        std::array::from_fn(|it| count * u64::from(Palette::Spectrum.distance(it as u8, *rgb)))
    });
    let errors = Vec::from_iter(errors);
    let error = |&[paper, ink]: &[u8; 2]| -> u64 {
        errors.iter().map(|it| it[usize::from(paper)].min(it[usize::from(ink)])).sum()
    };
    pairs.min_by_key(error).unwrap_or_default()
}

pub fn attribute([paper, ink]: [u8; 2]) -> u8 {
    (paper | ink & 8) << 3 | ink & 7
}

/// A cell's bytes and its attribute. The darker colour is the paper, which packs well.
pub fn spectrum_cell(pixel: impl Fn(u32, u32) -> [u8; 3]) -> ([u8; 8], u8) {
    let pixels = Vec::from_iter((0..64).map(|at| pixel(at % 8, at / 8)));
    let pairs = [8, 0].into_iter().flat_map(|bright| {
        (0..8).flat_map(move |paper| (paper..8).map(move |ink| [bright + paper, bright + ink]))
    });
    let pair = spectrum_pair(&pixels, pairs);
    let is_ink = |rgb: &[u8; 3]| {
        let [paper, ink] = pair.map(|colour| Palette::Spectrum.distance(colour, *rgb));
        ink < paper
    };
    let line =
        |y: usize| pixels[8 * y..][..8].iter().fold(0, |all, it| all << 1 | u8::from(is_ink(it)));
    (std::array::from_fn(line), attribute(pair))
}

//! The art of scenery, in the form that `asm/spectrum/scenery.asm` describes.

use std::ops::Range;

use romancer_game::Game;
use romancer_stage::{Art, Bitmap, Piece, Pixel, Scenery, WIDEST_STAGE, WINDOW_HEIGHT, horizons};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::assembly::Listing;

/// Bits of a slice's line.
pub const LIGHTS: i32 = 7;
pub const IS_REFLECTION: i32 = 6;
/// And one of its size.
pub const IS_LAST_SLICE: i32 = 7;
/// So many blank lines take longer to draw than another slice does.
const LEAST_GAP: i32 = 10;
/// A reflection has a count and an address in place of its bytes. Their code takes about so many.
const REFLECTION_BYTES: usize = 3;
const REFLECTING_CODE: usize = 60;
const OVERHANG: usize = 64;
const LINES: usize = WINDOW_HEIGHT as usize;

/// Some lines of one column of a piece.
pub struct Slice {
    /// The pairs of pixels that it has anything in.
    pub xs: Range<i32>,
    pub lines: Range<i32>,
    pub is_black: bool,
    /// A lean build mirrors an earlier slice's bytes for it.
    pub is_reflection: bool,
    bytes: Vec<u8>,
}

/// Each art's slices. They have only the black pixels that hide something, in some room.
pub struct Slices(FxHashMap<Art, Vec<Slice>>);

/// The shell and then the rest, at the even pixels that the Spectrum draws at.
pub fn pieces(game: &Game, scenery: &Scenery) -> Vec<Piece> {
    let all = scenery.shell(game).into_iter().chain(scenery.pieces.iter().copied());
    all.map(|piece| Piece { x: piece.x & !1, ..piece }).collect()
}

/// A doorway is black over the horizon that it breaks, which is just under it.
fn drawing(game: &Game, art: Art) -> Bitmap {
    let bitmap = art.bitmap(game);
    let broken = match art {
        Art::Doorway(theme, wall) => {
            horizons(game, theme).into_iter().find(|it| it.wall == Some(wall))
        }
        _ => None,
    };
    let height = bitmap.height + broken.map_or(0, |it| it.pattern.height);
    Bitmap::new(bitmap.width, height, |x, y| match y < bitmap.height {
        true => bitmap.get(x, y),
        false => Pixel::Black,
    })
}

/// The lines of one column that have a pixel that passes a test.
fn spans(bitmap: &Bitmap, column: i32, test: fn(Pixel) -> bool) -> Vec<Range<i32>> {
    let mut spans: Vec<Range<i32>> = Vec::new();
    for y in (0..bitmap.height).filter(|&y| bitmap.byte(8 * column, y, test) != 0) {
        match spans.last_mut() {
            Some(span) if y - span.end < LEAST_GAP => span.end = y + 1,
            _ => spans.push(y..y + 1),
        }
    }
    spans
}

fn cut(bitmap: &Bitmap) -> Vec<Slice> {
    let layers: [fn(Pixel) -> bool; 2] = [Pixel::is_lit, |it| it == Pixel::Black];
    let mut slices = Vec::new();
    for column in 0..(bitmap.width + 7) / 8 {
        for (test, is_black) in layers.into_iter().zip([false, true]) {
            slices.extend(spans(bitmap, column, test).into_iter().map(|mut lines| {
                // An even number is lit sooner.
                lines.end += i32::from(!is_black && lines.len() % 2 == 1);
                let bytes = Vec::from_iter(lines.clone().map(|y| bitmap.byte(8 * column, y, test)));
                let bits = bytes.iter().fold(0, |bits, byte| bits | byte);
                let [left, right] = [bits.leading_zeros(), bits.trailing_zeros()].map(|it| it & 6);
                let xs = 8 * column + left as i32..8 * column + 8 - right as i32;
                Slice { xs, lines, is_black, is_reflection: false, bytes }
            }));
        }
    }
    slices
}

/// Some art's opaque pixels, each with whether it lights or hides anything.
type Pixels = Vec<(i32, i32, Pixel, bool)>;

impl Slices {
    pub fn of(game: &Game, stages: &[&Scenery]) -> Self {
        let (mut arts, mut order) = (FxHashMap::<Art, (Bitmap, Pixels)>::default(), Vec::new());
        for scenery in stages {
            // With room for a piece to hang off either end.
            let mut is_lit = vec![[false; WIDEST_STAGE as usize + 2 * OVERHANG]; LINES];
            for horizon in horizons(game, scenery.theme) {
                is_lit[horizon.line as usize..][..horizon.pattern.height as usize].fill([true; _]);
            }
            for piece in pieces(game, scenery) {
                let (_, pixels) = arts.entry(piece.art).or_insert_with(|| {
                    order.push(piece.art);
                    let bitmap = drawing(game, piece.art);
                    let pixels = bitmap.opaque().map(|(x, y, it)| (x, y, it, it.is_lit()));
                    (Bitmap::blank(bitmap.width, bitmap.height), pixels.collect())
                });
                for (x, y, pixel, matters) in pixels {
                    let line = &mut is_lit[(piece.line + *y) as usize];
                    let under = &mut line[(OVERHANG as i32 + piece.x + *x) as usize];
                    *matters |= std::mem::replace(under, pixel.is_lit());
                }
            }
        }
        let slices = arts.into_iter().map(|(art, (mut kept, pixels))| {
            for (x, y, pixel, _) in pixels.into_iter().filter(|it| it.3) {
                kept.line_mut(y)[x as usize] = pixel;
            }
            (art, cut(&kept))
        });
        let mut slices = Self(slices.collect());
        slices.find_reflections(&order);
        slices
    }

    fn find_reflections(&mut self, order: &[Art]) {
        let (mut own, mut saved, mut lowest) = (FxHashSet::default(), 0, 0);
        for art in order {
            for slice in self.0.get_mut(art).into_iter().flatten() {
                let gain = slice.bytes.len().saturating_sub(REFLECTION_BYTES);
                slice.is_reflection = gain > 1 && own.contains(&mirrored(&slice.bytes));
                own.extend((!slice.is_reflection).then(|| slice.bytes.clone()));
                saved += if slice.is_reflection { gain } else { 0 };
                lowest = slice.lines.start.max(lowest);
            }
        }
        if saved < 2 * REFLECTING_CODE || lowest >= 1 << IS_REFLECTION {
            self.0.values_mut().flatten().for_each(|slice| slice.is_reflection = false);
        }
    }

    pub fn get(&self, art: Art) -> &[Slice] {
        &self.0[&art]
    }

    pub fn has_reflections(&self) -> bool {
        self.0.values().flatten().any(|slice| slice.is_reflection)
    }

    pub fn bytes(&self, art: Art) -> Vec<u8> {
        let slices = self.get(art);
        let mut bytes = vec![reach(slices)];
        for (number, slice) in slices.iter().enumerate() {
            bytes.extend(slice.header(slice.bytes.len(), number + 1 == slices.len()));
            bytes.extend(&slice.bytes);
        }
        bytes
    }

    /// Writes some art for a build with HAS_REFLECTIONS. `written` has the address of each slice's line
    /// so far, by its bytes.
    pub fn write_reflecting(
        &self,
        (art, label): (Art, &str),
        written: &mut FxHashMap<Vec<u8>, String>,
        listing: &mut Listing,
    ) {
        let (slices, mut offset) = (self.get(art), 0);
        listing.bytes([reach(slices)]);
        for (number, slice) in slices.iter().enumerate() {
            let original = written.get(&mirrored(&slice.bytes)).filter(|_| slice.is_reflection);
            let length = if original.is_some() { REFLECTION_BYTES } else { slice.bytes.len() };
            let header @ [across, size, line] = slice.header(length, number + 1 == slices.len());
            offset += header.len();
            if let Some(address) = original {
                listing.bytes([across, size, line | 1 << IS_REFLECTION, slice.bytes.len() as u8]);
                listing.words([address]);
            } else {
                listing.bytes(header.iter().chain(&slice.bytes));
                written.insert(slice.bytes.clone(), format!("{label}+{offset}"));
            }
            offset += length;
        }
    }
}

fn mirrored(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| byte.reverse_bits()).collect()
}

fn reach(slices: &[Slice]) -> u8 {
    slices.iter().map(|it| it.xs.end + 10).max().unwrap_or(0) as u8
}

impl Slice {
    fn header(&self, bytes: usize, is_last: bool) -> [u8; 3] {
        let across = 16 + 2 * self.xs.start + self.xs.len() as i32 / 2 - 1;
        let size = (bytes as i32 + 2) | i32::from(is_last) << IS_LAST_SLICE;
        let line = self.lines.start | i32::from(!self.is_black) << LIGHTS;
        [across, size, line].map(|it| it as u8)
    }
}

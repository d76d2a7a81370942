//! Pictures of any size, in the four kinds of pixel that a hex sheet can make.

use romancer_game::{Frame, Game, Graphic, Wall};

use crate::FRONT_WALL_HEIGHT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pixel {
    Clear,
    Black,
    Shade,
    Ink,
}

impl Pixel {
    /// From the lowest two bits.
    #[inline]
    fn numbered(number: u8) -> Self {
        match number & 3 {
            0 => Self::Clear,
            1 => Self::Black,
            2 => Self::Shade,
            _ => Self::Ink,
        }
    }

    #[inline]
    pub fn is_lit(self) -> bool {
        self >= Self::Shade
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bitmap {
    pub width: i32,
    pub height: i32,
    pixels: Vec<Pixel>,
}

const ICON_SIZE: i32 = 16;

impl Bitmap {
    pub fn new(width: i32, height: i32, pixel: impl Fn(i32, i32) -> Pixel) -> Self {
        let mut pixels = Vec::with_capacity((width * height) as usize);
        (0..height).for_each(|y| pixels.extend((0..width).map(|x| pixel(x, y))));
        Self { width, height, pixels }
    }

    pub fn blank(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![Pixel::Clear; (width * height) as usize] }
    }

    pub fn of(graphic: &Graphic, frame: usize) -> Self {
        let Frame { mask, ink, shade, .. } = &graphic.frames[frame];
        let [mask, ink, shade] = [mask, ink, shade].map(|plane| {
            let mut plane = plane.clone();
            plane.force_align();
            plane.into_vec()
        });
        // Gives each bit a byte, with the highest first in memory.
        let spread = |bits: u8| {
            u64::from(bits).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101
        };
        let mut pixels = Vec::with_capacity(8 * mask.len());
        for ((mask, ink), shade) in mask.into_iter().zip(ink).zip(shade) {
            let numbers = spread(mask) + 2 * spread(mask & ink) - spread(mask & ink & shade);
            pixels.extend(numbers.to_le_bytes().map(Pixel::numbered));
        }
        pixels.truncate(graphic.width * graphic.height);
        Self { width: graphic.width as i32, height: graphic.height as i32, pixels }
    }

    /// The same as a sprite on the NES, where `Black` stands for the graphic's dark colour.
    pub fn nes_sprite(graphic: &Graphic, frame: usize) -> Self {
        let mut bitmap = Self::of(graphic, frame);
        graphic.frames[frame].dark.iter_ones().for_each(|at| bitmap.pixels[at] = Pixel::Black);
        bitmap
    }

    /// Some of the engine's own art.
    pub fn named(game: &Game, name: &str) -> Self {
        Self::of(game.stage_graphic(name), 0)
    }

    /// A glyph, with each pixel made larger.
    pub fn glyph(rows: [u8; 8], across: i32, down: i32) -> Self {
        let is_set = |x: i32, y: i32| rows[(y / down) as usize] << (x / across) & 0x80 != 0;
        Self::new(8 * across, 8 * down, |x, y| if is_set(x, y) { Pixel::Ink } else { Pixel::Clear })
    }

    /// Everything outside is clear.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> Pixel {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if is_inside { self.pixels[(y * self.width + x) as usize] } else { Pixel::Clear }
    }

    /// Each pixel that is not clear, with its place.
    pub fn opaque(&self) -> impl Iterator<Item = (i32, i32, Pixel)> {
        let placed = (0..).zip(&self.pixels).filter(|(_, pixel)| **pixel != Pixel::Clear);
        placed.map(|(at, pixel)| (at % self.width, at / self.width, *pixel))
    }

    pub fn line(&self, y: i32) -> &[Pixel] {
        &self.pixels[(y * self.width) as usize..][..self.width as usize]
    }

    pub fn line_mut(&mut self, y: i32) -> &mut [Pixel] {
        &mut self.pixels[(y * self.width) as usize..][..self.width as usize]
    }

    pub fn draw(&mut self, other: &Self, left: i32, top: i32) {
        let (first, end) = (left.max(0), (left + other.width).min(self.width));
        for y in (top.max(0)..(top + other.height).min(self.height)).filter(|_| first < end) {
            let under = &mut self.pixels[(y * self.width) as usize..][first as usize..end as usize];
            for (under, &over) in
                under.iter_mut().zip(&other.line(y - top)[(first - left) as usize..])
            {
                *under = if over == Pixel::Clear { *under } else { over };
            }
        }
    }

    /// Clears whatever is lit in a rectangle.
    pub(crate) fn put_out(&mut self, left: i32, top: i32, width: i32, height: i32) {
        for y in top.max(0)..(top + height).min(self.height) {
            let line = &mut self.pixels[(y * self.width + left) as usize..][..width as usize];
            line.iter_mut().filter(|it| it.is_lit()).for_each(|it| *it = Pixel::Clear);
        }
    }

    /// Eight pixels along a line.
    #[inline]
    pub fn eight(&self, left: i32, y: i32) -> [Pixel; 8] {
        let is_inside = self.holds(left, y, 8, 1);
        let whole =
            is_inside.then(|| self.pixels[(y * self.width + left) as usize..].first_chunk());
        whole
            .flatten()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|x| self.get(left + x as i32, y)))
    }

    /// Eight pixels as a byte, with a 1 for each that passes the test.
    pub fn byte(&self, left: i32, y: i32, test: impl Fn(Pixel) -> bool) -> u8 {
        self.eight(left, y).into_iter().fold(0, |byte, pixel| byte << 1 | u8::from(test(pixel)))
    }

    /// For each kind of pixel, where it is in a cell of 8x8. The top left is the highest bit.
    pub fn cell(&self, left: i32, top: i32) -> [u64; 4] {
        // Brings the lowest bit of each byte into one.
        let gather =
            |bytes: u64| (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let (mut low, mut high) = (0, 0);
        let mut add = |line: [Pixel; 8]| {
            let numbers = u64::from_be_bytes(line.map(|pixel| pixel as u8));
            (low, high) = (low << 8 | gather(numbers), high << 8 | gather(numbers >> 1));
        };
        if self.holds(left, top, 8, 8) {
            let (rest, width) =
                (&self.pixels[(top * self.width + left) as usize..], self.width as usize);
            (0..8).filter_map(|y| rest[y * width..].first_chunk()).for_each(|line| add(*line));
        } else {
            (top..top + 8).for_each(|y| add(self.eight(left, y)));
        }
        [!high & !low, !high & low, high & !low, high & low]
    }

    pub fn cut(&self, left: i32, top: i32, width: i32, height: i32) -> Self {
        if !self.holds(left, top, width, height) {
            return Self::new(width, height, |x, y| self.get(left + x, top + y));
        }
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for y in top..top + height {
            pixels.extend_from_slice(&self.line(y)[left as usize..][..width as usize]);
        }
        Self { width, height, pixels }
    }

    /// Whether all of a rectangle is inside it.
    #[inline]
    fn holds(&self, left: i32, top: i32, width: i32, height: i32) -> bool {
        left >= 0 && top >= 0 && left + width <= self.width && top + height <= self.height
    }

    pub fn mirrored(&self) -> Self {
        let mut mirrored = self.clone();
        (0..self.height).for_each(|y| mirrored.line_mut(y).reverse());
        mirrored
    }

    pub fn upside_down(&self) -> Self {
        Self::new(self.width, self.height, |x, y| self.get(x, self.height - 1 - y))
    }

    /// As it looks in a side wall: half as wide, with its base along the wall's foot. Each half
    /// keeps its outer columns, and so its outline.
    pub fn slanted(&self, wall: Wall) -> Self {
        let width = self.width / 2;
        Self::new(width, self.height + width, |x, y| {
            let drop = if wall == Wall::Left { width - x } else { x + 1 };
            self.get(2 * x + i32::from(x >= width / 2), y - drop)
        })
    }

    /// As it looks in the front wall, which is cut away so that the room can be seen.
    pub fn cut_away(&self) -> Self {
        let height = self.height.min(FRONT_WALL_HEIGHT);
        self.cut(0, self.height - height, self.width, height)
    }

    /// Shrunk if it must be to fit beside the scroll.
    pub fn icon(&self) -> Self {
        self.shrunk(ICON_SIZE)
    }

    /// The same, as one letter, with the empty space round it left out first.
    pub fn small_icon(&self) -> [u8; 8] {
        let lit = || self.opaque().filter(|it| it.2.is_lit());
        let (left, top) =
            lit().fold((self.width, self.height), |(x, y), it| (x.min(it.0), y.min(it.1)));
        let (right, bottom) = lit().fold((left, top), |(x, y), it| (x.max(it.0), y.max(it.1)));
        let cropped =
            Self::new(right + 1 - left, bottom + 1 - top, |x, y| self.get(left + x, top + y));
        let (small, mut cell) = (cropped.shrunk(8), Self::blank(8, 8));
        cell.draw(&small, (8 - small.width) / 2, (8 - small.height) / 2);
        std::array::from_fn(|row| cell.byte(0, row as i32, Pixel::is_lit))
    }

    fn shrunk(&self, size: i32) -> Self {
        let scale = (self.width.max(self.height) + size - 1) / size;
        if scale == 1 {
            return self.clone();
        }
        let margin = (size * scale - self.width) / 2;
        Self::new(size, (self.height + scale - 1) / scale, |x, y| {
            let block = (0..scale * scale)
                .map(|at| self.get(x * scale - margin + at % scale, y * scale + at / scale));
            let lit = block.filter(|pixel| pixel.is_lit()).count() as i32;
            if 2 * lit >= scale * scale { Pixel::Ink } else { Pixel::Clear }
        })
    }
}

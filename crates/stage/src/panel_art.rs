//! The empty panel on each machine: the stock one, or a picture of the author's.

use image::RgbImage;
use romancer_game::{Game, NES_BLACK};
use romancer_hardware::Palette;

use crate::fitting::{self, Colours, IN_PALETTE, attribute, brightness};
use crate::panel::{self, Field, ROWS, SCROLL_COLUMN, SCROLL_COLUMNS};
use crate::{Bitmap, Pixel, WINDOW_WIDTH, merge_cells};

const STOCK_COLOURS: Colours = [0x07, 0x27, 0x38];
/// They come out of those that a room could have.
const MOST_TILES: usize = 48;
const BRIGHT: u8 = 8;
const BLUE: u8 = 1;
const RED: u8 = 2;
const GREEN: u8 = 4;
const CYAN: u8 = 5;
const YELLOW: u8 = 6;
const WHITE: u8 = 7;

#[derive(Clone)]
pub struct PanelArt {
    /// The Spectrum's bytes and attribute for each cell, along the rows.
    pub cells: Vec<([u8; 8], u8)>,
    /// The NES's, as [`IN_PALETTE`] says.
    pub bitmap: Bitmap,
    pub colours: Colours,
    /// What the NES draws letters and icons with: the paper, the shade and the ink.
    pub pens: [Pixel; 3],
}

/// The scroll's rollers and edges.
fn stock_frame(game: &Game) -> Bitmap {
    let (roller, edge) = (Bitmap::named(game, "roller"), Bitmap::named(game, "paper_edge"));
    let mut frame = Bitmap::blank(WINDOW_WIDTH, 8 * ROWS);
    for column in 0..SCROLL_COLUMNS {
        let (cell, left) =
            (edge.cut(8 * column % edge.width, 0, 8, 8), 8 * (SCROLL_COLUMN + column));
        frame.draw(&cell, left, 0);
        frame.draw(&cell.upside_down(), left, 8 * (ROWS - 1));
    }
    frame.draw(&roller, 8 * SCROLL_COLUMN - roller.width, 0);
    frame.draw(&roller.mirrored(), 8 * (SCROLL_COLUMN + SCROLL_COLUMNS), 0);
    frame
}

fn commonest<T: Copy + Eq>(values: &[T]) -> Option<T> {
    let mut kinds = Vec::new();
    values.iter().for_each(|&value| _ = romancer_base::intern(&mut kinds, value, |it| it));
    kinds.into_iter().max_by_key(|kind| values.iter().filter(|it| *it == kind).count())
}

impl PanelArt {
    pub fn of(game: &Game) -> Self {
        let fields = panel::fields(game);
        match &game.pictures.panel {
            Some(picture) => Self::fitted(picture, &fields),
            None => Self::stock(&stock_frame(game), &fields),
        }
    }

    fn stock(frame: &Bitmap, fields: &[Option<Field>]) -> Self {
        let cells = (0..).zip(fields).map(|(cell, field)| {
            let (column, row) = (cell % 32, cell / 32);
            let [paper, ink] = match field {
                Some(Field::Scroll) => [BLUE, WHITE],
                Some(Field::Hand) => [0, CYAN],
                Some(Field::Action) => [0, GREEN],
                Some(Field::Gauge) => [0, RED],
                None if (SCROLL_COLUMN..SCROLL_COLUMN + SCROLL_COLUMNS).contains(&column) => {
                    [BLUE, YELLOW]
                }
                None if row % (ROWS - 1) == 0 && column < panel::FIRST_ICON_COLUMN => [0, RED],
                Some(Field::Count) | None => [0, YELLOW],
            };
            let line = |line: usize| frame.byte(8 * column, 8 * row + line as i32, Pixel::is_lit);
            (std::array::from_fn(line), attribute([paper, BRIGHT + ink]))
        });
        // Its outline is the darkest of the three colours.
        let bitmap =
            Bitmap::new(frame.width, frame.height, |x, y| IN_PALETTE[frame.get(x, y) as usize]);
        let pens = [Pixel::Black, Pixel::Shade, Pixel::Ink];
        Self { cells: cells.collect(), bitmap, colours: STOCK_COLOURS, pens }
    }

    /// Where the engine draws, the picture gives only the colour of the paper.
    fn fitted(picture: &RgbImage, fields: &[Option<Field>]) -> Self {
        let field_at = |x: u32, y: u32| fields[(y / 8 * 32 + x / 8) as usize];
        let paper_of = |field: Field| {
            let pixels =
                picture.enumerate_pixels().filter(|it| field_at(it.0, it.1) == Some(field));
            let nearest = |rgb| (0..16).min_by_key(|&it| Palette::Spectrum.distance(it, rgb));
            commonest(&Vec::from_iter(pixels.filter_map(|it| nearest(it.2.0)))).unwrap_or(0)
        };
        let written =
            [Field::Scroll, Field::Hand, Field::Action, Field::Gauge, Field::Count].map(|field| {
                let paper = paper_of(field);
                let light = if field == Field::Gauge && paper % 8 == 0 { RED } else { WHITE };
                let bright = if paper == 0 { BRIGHT } else { paper & BRIGHT };
                attribute([paper, bright + if paper % 8 < GREEN { light } else { 0 }])
            });
        let cells = (0..).zip(fields).map(|(cell, field)| match field {
            Some(field) => ([0; 8], written[*field as usize]),
            None => fitting::spectrum_cell(|x, y| {
                picture.get_pixel(cell % 32 * 8 + x, cell / 32 * 8 + y).0
            }),
        });

        let numbers = fitting::nes_numbers(picture.pixels().map(|pixel| pixel.0));
        let mut counts = [0; 64];
        numbers.iter().for_each(|&number| counts[usize::from(number)] += 1);
        let mut colours = fitting::palette_for(&counts);
        let light = |colour: u8| brightness(Palette::Nes.rgb(colour));
        // Letters need a light colour, which a dark picture may lack.
        if light(colours[2]) < light(0x10) {
            colours = fitting::two_for(&counts, 0x30);
        }
        let pixel = |x: u32, y: u32| {
            fitting::nearest_in(&colours, numbers[(y * picture.width() + x) as usize]).1
        };
        let on_scroll =
            picture.enumerate_pixels().filter(|it| field_at(it.0, it.1) == Some(Field::Scroll));
        let paper = commonest(&Vec::from_iter(on_scroll.map(|it| pixel(it.0, it.1))))
            .unwrap_or(Pixel::Black);
        let lightness =
            |it: Pixel| light([colours[0], NES_BLACK, colours[1], colours[2]][it as usize]);
        let mut pens = IN_PALETTE;
        pens.sort_by_key(|&pen| (pen != paper, lightness(pen).abs_diff(lightness(paper))));
        let flatten =
            |x: i32, y: i32, pixel: Pixel| field_at(x as u32, y as u32).map_or(pixel, |_| paper);
        let mut bitmap =
            Bitmap::new(WINDOW_WIDTH, 8 * ROWS, |x, y| flatten(x, y, pixel(x as u32, y as u32)));
        merge_cells(&mut bitmap, &Bitmap::blank(0, 0), MOST_TILES);
        let bitmap =
            Bitmap::new(bitmap.width, bitmap.height, |x, y| flatten(x, y, bitmap.get(x, y)));
        Self { cells: cells.collect(), bitmap, colours, pens: [paper, pens[2], pens[3]] }
    }

    /// The NES's pixel for one of a letter's or an icon's.
    pub fn pen(&self, pixel: Pixel) -> Pixel {
        self.pens[(pixel as usize).saturating_sub(1)]
    }
}

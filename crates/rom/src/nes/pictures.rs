//! A picture in 256 tiles, in the form that `asm/nes/light.asm` describes.

use image::RgbImage;
use romancer_base::{Key, Memo, intern};
use romancer_game::limits;
use romancer_stage::fitting::{self, Colours};
use romancer_stage::painting::PANEL_PALETTE;
use romancer_stage::{Bitmap, merge_cells};

use super::{WINDOW_TOP, attributes, painted_tile};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

const TILES: usize = 256;

/// Gives the bytes of art.
pub fn write(compiled: &Compiled, listing: &mut Listing) -> usize {
    let (game, mut labels, mut total) = (&compiled.game, Vec::new(), 0);
    for (which, picture) in game.pictures.banners.iter().enumerate() {
        let bytes = picture.as_ref().map_or(vec![0], |it| convert(it, compiled.panel.colours));
        labels.push(format!("art_picture_{which}"));
        listing.topics.begin_picture(game, which);
        listing.section("art", &labels[which]);
        total += bytes.len();
        listing.bytes(bytes);
    }
    listing.topics.begin(Purpose::Engine, "settings");
    listing.directory("fixed", "pictures", &labels);
    total
}

/// The number of the square of 16x16 on the screen that a pixel is in.
fn block(x: i32, y: i32) -> usize {
    ((y + WINDOW_TOP % 16) / 16 * 16 + x / 16) as usize
}

fn convert(picture: &RgbImage, panel: Colours) -> Vec<u8> {
    static CONVERTED: Memo<Vec<u8>> = Memo::new(2 + limits::ENDINGS.most);
    let key = Key::of((picture.dimensions(), picture.as_raw(), panel));
    CONVERTED.get(key, || fitted(picture, panel)).to_vec()
}

fn fitted(picture: &RgbImage, panel: Colours) -> Vec<u8> {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let numbers = fitting::nes_numbers(picture.pixels().map(|pixel| pixel.0));
    let mut counts = vec![[0; 64]; block(width - 1, height - 1) + 1];
    for (at, &number) in (0..).zip(&numbers) {
        counts[block(at % width, at / width)][usize::from(number)] += 1;
    }
    let mut palettes = [panel; 4];
    // A block that settled for the panel's colours would never get its own.
    let own = &mut palettes[..PANEL_PALETTE];
    fitting::choose_palettes(own, &Vec::from_iter(0..PANEL_PALETTE), &counts);
    let choices = Vec::from_iter(counts.iter().map(|block| fitting::best_of(&palettes, block)));
    let mut bitmap = Bitmap::new(width, height, |x, y| {
        fitting::nearest_in(&palettes[choices[block(x, y)]], numbers[(y * width + x) as usize]).1
    });
    // The screen round the window is the first tile.
    merge_cells(&mut bitmap, &Bitmap::blank(0, 0), TILES - 1);
    let mut tiles = vec![[0; 16]];
    let cells =
        (0..32 * height / 8).map(|cell| painted_tile(&bitmap, cell % 32 * 8, cell / 32 * 8));
    let map = cells.map(|cell| intern(&mut tiles, cell, |tile| tile) as u8).collect();
    tiles.resize(TILES, [0; 16]);
    let attributes = attributes::table(&Vec::from_iter(0..8), |x, y| choices[block(x, y)]);
    [tiles.concat(), map, attributes, palettes[..PANEL_PALETTE].concat()].concat()
}

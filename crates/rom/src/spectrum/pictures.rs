//! A picture as the screen holds it, with the best two colours in each cell.

use image::RgbImage;
use romancer_base::{Key, Memo};
use romancer_game::{Game, limits};
use romancer_hardware::screen::{PIXEL_BYTES, SCREEN_BYTES, line_offset};
use romancer_stage::WINDOW_HEIGHT;
use romancer_stage::fitting::spectrum_cell;

use super::packing;
use crate::assembly::Listing;

const SCREEN: usize = 0x4000;
const BUFFER: usize = 0x8000;
/// As many as the least buffer holds.
const COLUMNS_IN_A_PIECE: usize = 7;

/// The title, the usual ending, every other, and the loading screen.
const MOST_PICTURES: usize = 3 + limits::ENDINGS.most;

/// Anything below the picture is black.
fn screen(picture: &RgbImage) -> Vec<u8> {
    static SCREENS: Memo<Vec<u8>> = Memo::new(MOST_PICTURES);
    SCREENS.get(Key::of((picture.dimensions(), picture.as_raw())), || fitted(picture)).to_vec()
}

fn fitted(picture: &RgbImage) -> Vec<u8> {
    let mut screen = vec![0; SCREEN_BYTES];
    for (column, row) in
        (0..picture.height() / 8).flat_map(|row| (0..32).map(move |column| (column, row)))
    {
        let (lines, attribute) =
            spectrum_cell(|x, y| picture.get_pixel(8 * column + x, 8 * row + y).0);
        let (column, row) = (column as usize, row as usize);
        screen[PIXEL_BYTES + 32 * row + column] = attribute;
        for (line, byte) in lines.into_iter().enumerate() {
            screen[line_offset(8 * row + line) + column] = byte;
        }
    }
    screen
}

pub fn loading_screen(game: &Game) -> Option<Vec<u8>> {
    let pictures = &game.pictures;
    let drawn = || pictures.loading.as_ref().or(pictures.banners[0].as_ref()).map(screen);
    pictures.loading_screen.clone().or_else(drawn)
}

/// Each packed piece of a picture, with where it is unpacked. Columns pack better than lines do.
fn pieces(picture: &RgbImage) -> Vec<(usize, Vec<u8>)> {
    let (screen, lines) = (screen(picture), WINDOW_HEIGHT as usize);
    let places = (0..32).flat_map(|column| (0..lines).map(move |line| line_offset(line) + column));
    let columns = Vec::from_iter(places.map(|place| screen[place]));
    let pieces = columns.chunks(COLUMNS_IN_A_PIECE * lines).map(|piece| (BUFFER, piece));
    let pieces = pieces.chain([(SCREEN + PIXEL_BYTES, &screen[PIXEL_BYTES..][..4 * lines])]);
    pieces.map(|(address, bytes)| (address, packing::pack(bytes).output.clone())).collect()
}

/// In the form that `put_picture` describes.
pub fn write(game: &Game, listing: &mut Listing) {
    for (which, picture) in game.pictures.banners.iter().enumerate() {
        listing.topics.begin_picture(game, which);
        listing.section("bulk", format_args!("picture_{which}"));
        for (address, bytes) in picture.iter().flat_map(pieces) {
            listing.words([address]);
            listing.bytes(bytes);
        }
        listing.words([0]);
    }
    listing.constant("PICTURES", game.pictures.banners.len());
    listing.section("tables", "pictures");
    for which in 0..game.pictures.banners.len() {
        listing.line(format_args!(" db bank(picture_{which})\n dw picture_{which}"));
    }
}

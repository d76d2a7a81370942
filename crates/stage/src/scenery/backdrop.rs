//! A room's painted backdrop as the Spectrum shows it. Each row of cells has two colours from end
//! to end, so that it can scroll.

use image::RgbaImage;
use romancer_game::{Backdrop, Room, RoomId, SECTION_WIDTH};
use romancer_hardware::Palette;

use crate::fitting::{brightness, spectrum_pair};
use crate::{Art, Bitmap, Piece, Pixel, WINDOW_HEIGHT};

const BRIGHT: u8 = 8;
/// Sprites take the same two colours, so the paper has to be dark and the ink light.
const PAPERS: [u8; 3] = [0, 1, 2];
const INKS: [u8; 5] = [7, 6, 5, 4, 3];
const TALLEST_PIECE: i32 = 48;

pub(crate) fn opaque(image: &RgbaImage, x: i32, y: i32) -> Option<[u8; 3]> {
    let [red, green, blue, alpha] = image.get_pixel_checked(x as u32, y as u32)?.0;
    (alpha >= 128).then_some([red, green, blue])
}

/// See [`Backdrop::rows`].
pub fn rows(image: &RgbaImage) -> Vec<Option<[u8; 2]>> {
    let row = |top: i32| {
        let places = (top..top + 8).flat_map(|y| (0..image.width() as i32).map(move |x| (x, y)));
        let pixels = Vec::from_iter(places.filter_map(|(x, y)| opaque(image, x, y)));
        let pairs = PAPERS.iter().flat_map(|paper| INKS.map(|ink| [BRIGHT + paper, BRIGHT + ink]));
        (!pixels.is_empty()).then(|| spectrum_pair(&pixels, pairs))
    };
    (0..WINDOW_HEIGHT).step_by(8).map(row).collect()
}

/// What is between the paper and the ink is speckled with the two, and less than it might be, so
/// that sprites stand out.
fn is_lit(backdrop: &Backdrop, x: i32, y: i32) -> Option<bool> {
    const THRESHOLDS: [[u32; 2]; 2] = [[5, 11], [13, 8]];
    let rgb = opaque(&backdrop.image, x, y)?;
    let [paper, ink] =
        backdrop.rows[y as usize / 8]?.map(|it| brightness(Palette::Spectrum.rgb(it)));
    let sixteenths = 16 * brightness(rgb).saturating_sub(paper) / (ink - paper);
    Some(sixteenths >= THRESHOLDS[y as usize % 2][x as usize % 2])
}

pub(crate) fn in_two_colours(room: &Room, [left, top, width, height]: [i32; 4]) -> Bitmap {
    Bitmap::new(width, height, |x, y| {
        let is_ink = room.backdrop.as_ref().and_then(|it| is_lit(it, left + x, top + y));
        if is_ink == Some(true) { Pixel::Ink } else { Pixel::Clear }
    })
}

/// It is cut into pieces that have no blank lines at their ends.
pub(crate) fn pieces(id: RoomId, room: &Room) -> Vec<Piece> {
    let Some(backdrop) = &room.backdrop else { return Vec::new() };
    let mut pieces = Vec::new();
    for x in (0..backdrop.image.width() as i32).step_by(SECTION_WIDTH as usize) {
        let has_ink =
            |&y: &i32| (x..x + SECTION_WIDTH).any(|x| is_lit(backdrop, x, y) == Some(true));
        let mut lines = (0..WINDOW_HEIGHT).filter(has_ink).peekable();
        while let Some(line) = lines.next() {
            let last = std::iter::from_fn(|| lines.next_if(|&y| y < line + TALLEST_PIECE)).last();
            let (width, height) = (SECTION_WIDTH, last.unwrap_or(line) + 1 - line);
            let art = Art::Backdrop(id, [x, line, width, height]);
            pieces.push(Piece { art, x, line, width, height });
        }
    }
    pieces
}

/// Of every hundred of its pixels, how many are not in the Spectrum's nearest colour to theirs.
pub fn recoloured(backdrop: &Backdrop) -> usize {
    let (mut all, mut wrong) = (0, 0);
    for (x, y, _) in backdrop.image.enumerate_pixels() {
        let (x, y) = (x as i32, y as i32);
        let (Some(rgb), Some(pair)) =
            (opaque(&backdrop.image, x, y), backdrop.rows[y as usize / 8])
        else {
            continue;
        };
        let nearest = (0..16).min_by_key(|&it| Palette::Spectrum.distance(it, rgb)).unwrap_or(0);
        all += 1;
        wrong +=
            usize::from(pair[usize::from(is_lit(backdrop, x, y) == Some(true))] % 8 != nearest % 8);
    }
    (100 * wrong).div_ceil(all.max(1))
}

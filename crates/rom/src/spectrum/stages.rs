//! Each stage's scenery, in the form that `asm/spectrum/stage.asm` describes.

use std::collections::BTreeSet;

use romancer_game::{Game, SECTION_WIDTH, Wall};
use romancer_hardware::screen::line_offset;
use romancer_stage::{Art, Bitmap, Piece, Pixel, banner, horizons, shell};
use rustc_hash::FxHashMap;

use super::far::Far;
use super::slices::Slices;
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

/// A bit in the high byte of a placement's x.
const IS_FROM_RIGHT: i32 = 6;
/// Added to x, as a wide feature can hang off the left of the stage.
const X_BIAS: i32 = 16;
/// Placements from this number up take two bytes to name.
const LONG_NUMBER: usize = 208;

/// Each distinct placement once. Rooms mostly share theirs.
struct Placements<'a> {
    game: &'a Game,
    slices: &'a Slices,
    /// The art that is at hand, each with the name of the first thing to use it.
    arts: Vec<(Vec<u8>, Art)>,
    numbers: FxHashMap<Piece, usize>,
    lines: Vec<String>,
}

fn placement(piece: Piece, image: &str) -> String {
    let flags = i32::from(matches!(piece.art, Art::Side(_, Wall::Right))) << IS_FROM_RIGHT;
    let x = X_BIAS + piece.x;
    format!(" dw {image},{}\n db {}", flags << 8 | x, piece.line)
}

impl Placements<'_> {
    fn at_hand(&mut self, piece: Piece) -> String {
        let bytes = self.slices.bytes(piece.art);
        let number = self.arts.iter().position(|it| it.0 == bytes).unwrap_or(self.arts.len());
        if number == self.arts.len() {
            self.arts.push((bytes, piece.art));
        }
        placement(piece, &format!("image_of_scenery_{number}"))
    }

    fn send_far(&mut self, pieces: &[Piece], far: &mut Far) {
        let mut features = BTreeSet::new();
        let lines = pieces.iter().map(|&piece| {
            let Art::Feature(graphic) = piece.art else { return self.at_hand(piece) };
            let number = far.add_feature(graphic, self.slices.bytes(piece.art));
            features.insert(number);
            placement(piece, &number.to_string())
        });
        let lines = lines.collect();
        far.add_stage(lines, features);
    }

    fn write_art(&self, listing: &mut Listing) {
        for (number, (bytes, art)) in self.arts.iter().enumerate() {
            match *art {
                Art::Feature(graphic) => {
                    listing.topics.begin(Purpose::Sprites, &self.game.graphics[graphic].name)
                }
                _ => listing.topics.begin(Purpose::Rooms, "walls and doorways"),
            }
            listing.section("pinned_tables", format_args!("image_of_scenery_{number}"));
            listing.bytes(bytes);
        }
    }

    fn name(&mut self, piece: Piece) -> Vec<usize> {
        let number = *self.numbers.entry(piece).or_insert(self.lines.len());
        if number == self.lines.len() {
            let line = self.at_hand(piece);
            self.lines.push(line);
        }
        if number < LONG_NUMBER {
            vec![number]
        } else {
            vec![LONG_NUMBER + number / 256, number % 256]
        }
    }
}

pub fn write(
    compiled: &Compiled,
    slices: &Slices,
    mut far: Option<&mut Far>,
    listing: &mut Listing,
) {
    let (game, numbers) = (&compiled.game, FxHashMap::default());
    let mut placements = Placements { game, slices, arts: Vec::new(), numbers, lines: Vec::new() };
    let (shell, mut most_pieces) = (shell(game, 0), 0);
    let shell_bytes: Vec<_> = shell.iter().flat_map(|&piece| placements.name(piece)).collect();
    listing.topics.begin(Purpose::Rooms, "places of scenery");
    listing.section("tables", "stages");
    for scenery in compiled.scenery.iter().chain([&banner::scenery()]) {
        let pieces = &scenery.pieces;
        most_pieces = most_pieces.max(shell.len() + pieces.len());
        if let Some(far) = &mut far {
            placements.send_far(pieces, far);
        } else {
            let bytes: Vec<_> = pieces.iter().flat_map(|&piece| placements.name(piece)).collect();
            listing.bytes([bytes.len()].into_iter().chain(bytes));
        }
    }
    listing.section("tables", "placements");
    listing.line(placements.lines.join("\n"));
    listing.constants([("X_BIAS", X_BIAS), ("IS_FROM_RIGHT", IS_FROM_RIGHT)]);
    listing.constants([
        ("LONG_NUMBER", LONG_NUMBER),
        ("SHELL_BYTES", shell_bytes.len()),
        ("MOST_PIECES", most_pieces),
    ]);
    listing.section("tables", "shell");
    listing.bytes(shell_bytes);
    write_horizons(game, listing);
    placements.write_art(listing);
}

/// In the form that `asm/spectrum/horizons.asm` describes.
fn write_horizons(game: &Game, listing: &mut Listing) {
    listing.section("pinned_code, page", "horizons");
    for horizon in horizons(game) {
        let pattern = &horizon.pattern;
        let repeated = Bitmap::new(2 * SECTION_WIDTH, pattern.height, |x, y| {
            pattern.get(x % SECTION_WIDTH, y)
        });
        for y in 0..pattern.height {
            let line = horizon.line + y;
            listing.bytes([line]);
            listing.words([format!("SCREEN+COLUMNS+{}", line_offset(line as usize))]);
            listing.bytes([horizon.inset / 8]);
            let lefts = (0..8).step_by(2).flat_map(|shift| (0..7).map(move |it| 8 * it + shift));
            listing.bytes(lefts.map(|x| repeated.byte(x, y, Pixel::is_lit)));
        }
    }
    listing.bytes([u8::MAX]);
}

//! The glyph for each character: the game's own, a stock one, or a letter with an accent added.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::graphic::Graphic;
use crate::map::Wall;

/// Rows from the top.
pub type Glyph = [u8; 8];

/// Cyrillic letters, and the Latin ones that look the same.
const TWINS: [&str; 2] = ["АВЕКМНОРСТХЅІЈаеорсухѕіј", "ABEKMHOPCTXSIJaeopcyxsij"];
/// The rows that an accent takes above a letter.
const ACCENT_ROWS: usize = 2;

/// The player's own room, on the map. The other rooms' letters come just before it.
pub const MAP_HERE: char = '\u{E020}';

/// For a room with ways out of these walls.
pub fn map_letter(walls: u8) -> char {
    char::from_u32(u32::from(MAP_HERE) - 16 + u32::from(walls)).unwrap_or(MAP_HERE)
}

/// A box, with a stub towards each neighbour.
fn map_glyph(letter: char) -> Option<Glyph> {
    if letter == MAP_HERE {
        return Some([0, 0x7E, 0x7E, 0x7E, 0x7E, 0x7E, 0x7E, 0]);
    }
    let walls = (0..16).find(|&walls| map_letter(walls) == letter)?;
    let [left, right, back, front] = Wall::ALL.map(|wall| u8::from(walls & wall.bit() != 0));
    let (side, middle) = (0x24, 0x24 | (0xC0 * left) | (0x03 * right));
    let [above, below] = [back, front].map(|has_door| 0x10 * has_door);
    Some([above, above, 0x3C, middle, side, 0x3C, below, below])
}

#[derive(Clone, Debug)]
pub struct Font {
    /// The game's own, and then the stock one.
    faces: [BTreeMap<char, Glyph>; 2],
}

impl Font {
    pub fn new(own: Option<&Graphic>, stock: &Graphic) -> Self {
        let glyphs = |graphic: Option<&Graphic>| {
            let frames = graphic.into_iter().flat_map(|graphic| &graphic.frames);
            frames
                .filter_map(|frame| {
                    Some((frame.character?, frame.ink.as_raw_slice().try_into().ok()?))
                })
                .collect()
        };
        Self { faces: [own, Some(stock)].map(glyphs) }
    }

    pub fn glyph(&self, letter: char) -> Option<Glyph> {
        self.drawn(letter).or_else(|| self.accented(letter)).or_else(|| map_glyph(letter))
    }

    fn drawn(&self, letter: char) -> Option<Glyph> {
        let twin = TWINS[0].chars().zip(TWINS[1].chars()).find(|pair| pair.0 == letter);
        let find = |face: &BTreeMap<char, Glyph>| {
            face.get(&letter).or_else(|| face.get(&twin?.1)).copied()
        };
        self.faces.iter().find_map(find)
    }

    fn accented(&self, letter: char) -> Option<Glyph> {
        let [base, accent] = letter.nfd().collect::<Vec<_>>()[..] else { return None };
        let accent = self.drawn(accent)?;
        let is_above = accent[..ACCENT_ROWS] != [0; ACCENT_ROWS];
        let mut glyph = self.drawn(match base {
            'i' | 'і' if is_above => 'ı',
            'j' if is_above => 'ȷ',
            other => other,
        })?;
        while is_above && glyph[..ACCENT_ROWS] != [0; ACCENT_ROWS] {
            squash(&mut glyph);
        }
        Some(std::array::from_fn(|row| glyph[row] | accent[row]))
    }
}

/// Makes a letter a row shorter, by leaving out the inner row that is most like its neighbours.
fn squash(glyph: &mut Glyph) {
    let top = glyph.iter().take_while(|row| **row == 0).count();
    let change = |a: usize, b: usize| (glyph[a] ^ glyph[b]).count_ones();
    let loss = |&row: &usize| change(row, row - 1).min(change(row, row + 1));
    let dropped = (top + 1..6).min_by_key(loss).unwrap_or(top);
    glyph.copy_within(..dropped, 1);
    glyph[0] = 0;
}

//! The panel under the window: the scroll, what the wizard carries, and what `fire` will do.
//! Places are in cells of 8x8, from the panel's top left.

use super::Bitmap;

pub const ROWS: i32 = 6;
pub const SCROLL_COLUMN: i32 = 2;
pub const SCROLL_COLUMNS: i32 = 19;
pub const SCROLL_ROW: i32 = 1;
pub const SCROLL_ROWS: i32 = 4;
/// Everything from here to the right is white on black.
pub const FIRST_ICON_COLUMN: i32 = 23;
pub const VERB_ROW: i32 = 5;
/// For no action, taking, using and dropping.
pub const VERBS: [&str; 4] = ["    ", "Take", " Use", "Drop"];

pub const LETTERS_PER_TICK: usize = 4;
/// How many ticks a finished page stays for each row of it, before the next may replace it.
pub const PAUSE_PER_ROW: usize = 20;
pub const QUEUE_LENGTH: usize = 32;

pub const HANDS_FULL: &str = "Your hands are full.";
pub const ROOM_FULL: &str = "There is no room to put it down here.";

/// The column and row of each hand's icon, and lastly of the action's.
pub fn icon_cells(carry: u8) -> Vec<(i32, i32)> {
    let (first_row, pitch) = (i32::from(carry <= 4), if carry <= 3 { 3 } else { 2 });
    let hands = (0..i32::from(carry))
        .map(|hand| (FIRST_ICON_COLUMN + hand % 4 * pitch, first_row + hand / 4 * 2));
    hands.chain([(FIRST_ICON_COLUMN + 5, 4)]).collect()
}

pub fn is_paper(column: i32, row: i32) -> bool {
    (SCROLL_COLUMN..SCROLL_COLUMN + SCROLL_COLUMNS).contains(&column)
        && (SCROLL_ROW..SCROLL_ROW + SCROLL_ROWS).contains(&row)
}

/// The scroll's rollers and edges, round the paper.
pub fn frame() -> Bitmap {
    let (roller, edge) = (Bitmap::named("roller"), Bitmap::named("paper_edge"));
    let mut frame = Bitmap::blank(super::WINDOW_WIDTH, 8 * ROWS);
    frame.draw(&roller, 8 * (SCROLL_COLUMN - 1), 0);
    frame.draw(&roller.mirrored(), 8 * (SCROLL_COLUMN + SCROLL_COLUMNS), 0);
    for column in SCROLL_COLUMN..SCROLL_COLUMN + SCROLL_COLUMNS {
        frame.draw(&edge, 8 * column, 0);
        frame.draw(&edge.upside_down(), 8 * column, 8 * (ROWS - 1));
    }
    frame
}

/// Breaks a text into lines between its words, or inside a word that is too long for any line.
pub fn wrap(text: &str, columns: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let first = lines.len();
        for word in paragraph.split(' ') {
            let letters: Vec<_> = word.chars().collect();
            for part in letters.chunks(columns as usize) {
                match lines[first..]
                    .last_mut()
                    .filter(|line| line.chars().count() + part.len() < columns as usize)
                {
                    Some(line) => line.extend([' '].iter().chain(part)),
                    None => lines.push(part.iter().collect()),
                }
            }
        }
    }
    lines
}

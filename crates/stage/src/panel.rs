//! The panel under the window: the scroll, what the wizard carries, and what `fire` will do.
//! Places are in cells of 8x8, from the panel's top left.

use romancer_game::{CounterId, Form, Game, Glyph, Phrase};

use crate::Bitmap;

pub const ROWS: i32 = 6;
pub const SCROLL_COLUMN: i32 = 2;
pub const SCROLL_COLUMNS: i32 = 19;
pub const SCROLL_ROW: i32 = 1;
pub const SCROLL_ROWS: i32 = 4;
pub const FIRST_ICON_COLUMN: i32 = 23;
pub const VERB_ROW: i32 = 5;
pub const CURSOR: char = '►';
pub const BULLET: char = '∙';
pub const MORE: char = '▼';
/// One more is for the cursor, and one is left spare.
pub const ANSWER_COLUMNS: i32 = SCROLL_COLUMNS - 2;
pub const HEART: char = '♥';
/// A cell of the gauge, from empty to full.
pub const GAUGE: [char; 5] = ['\u{E000}', '\u{E001}', '\u{E002}', '\u{E003}', '\u{E004}'];

pub const LETTERS_PER_TICK: usize = 4;
/// How many ticks a finished page stays for each row of it, before the next may replace it.
pub const PAUSE_PER_ROW: usize = 20;
/// How much longer the last text stays, before the room's name replaces it.
pub const IDLE_TICKS: usize = 75;
pub const QUEUE_LENGTH: usize = 32;

/// A blank for no action, and then each verb that the game has, all of one length.
pub fn verbs(game: &Game) -> Vec<String> {
    let used = Phrase::ALL
        .into_iter()
        .filter(|&phrase| phrase.form() == Form::Verb && game.can_show(phrase));
    let words: Vec<_> =
        [""].into_iter().chain(used.map(|verb| &*game.phrases[verb].words)).collect();
    let length = words.iter().map(|word| word.chars().count()).fold(4, usize::max);
    words.into_iter().map(|word| format!("{word:>length$}")).collect()
}

/// The column and row of each hand's icon, and lastly of the action's.
pub fn icon_cells(game: &Game) -> Vec<(i32, i32)> {
    let carry = game.player.carry;
    let (first_row, pitch) = (i32::from(carry <= 4), if carry <= 3 { 3 } else { 2 });
    let hands = (0..i32::from(carry))
        .map(|hand| (FIRST_ICON_COLUMN + hand % 4 * pitch, first_row + hand / 4 * 2));
    let after_verb = FIRST_ICON_COLUMN + verbs(game)[0].len() as i32 + 1;
    let after_gauge = match gauge(game) {
        Some((4, steps)) => FIRST_ICON_COLUMN + steps.len() as i32 / 4 + 2,
        _ => 0,
    };
    hands.chain([(after_verb.max(after_gauge).min(30), 4)]).collect()
}

/// The gauge's row, and the least energy that lights each of its steps. Four steps make a cell.
pub fn gauge(game: &Game) -> Option<(i32, Vec<u8>)> {
    let (row, steps) = if game.player.carry <= 4 { (0, 28) } else { (4, 16) };
    let least = |step: usize| (step * usize::from(game.player.energy) / steps + 1) as u8;
    game.parts.energy.then(|| (row, (0..steps).map(least).collect()))
}

fn is_gauge(game: &Game, column: i32, row: i32) -> bool {
    gauge(game).is_some_and(|(its_row, steps)| {
        row == its_row && (0..=steps.len() as i32 / 4).contains(&(column - FIRST_ICON_COLUMN))
    })
}

/// A counter on the panel: a small picture, and then its digits.
#[derive(Clone, Copy)]
pub struct Count {
    pub counter: CounterId,
    pub glyph: Glyph,
    pub column: i32,
    pub row: i32,
    pub digits: i32,
}

/// Each goes in the first cells that nothing else uses. Fails with the one that has none.
pub fn counts(game: &Game) -> Result<Vec<Count>, CounterId> {
    let shown =
        game.story.counters.iter_enumerated().filter_map(|(id, it)| Some((id, it.show?, it.max)));
    let mut counts: Vec<Count> = Vec::new();
    for (counter, graphic, max) in shown {
        let (icons, digits) = (icon_cells(game), max.ilog10() as i32 + 1);
        let is_free = |column: i32, row: i32| {
            let under = |&(left, top): &(i32, i32)| {
                (left..left + 2).contains(&column) && (top..top + 2).contains(&row)
            };
            let beside = |it: &Count| {
                it.row == row && (it.column..=it.column + it.digits + 1).contains(&column)
            };
            !icons.iter().any(under) && !is_gauge(game, column, row) && !counts.iter().any(beside)
        };
        let rows = [3, 4, 0, 2, 1].into_iter();
        let mut places =
            rows.flat_map(|row| (FIRST_ICON_COLUMN..32 - digits).map(move |column| (column, row)));
        let fits =
            |&(column, row): &(i32, i32)| (column..=column + digits).all(|it| is_free(it, row));
        let (column, row) = places.find(fits).ok_or(counter)?;
        let glyph = Bitmap::of(&game.graphics[graphic], 0).small_icon();
        counts.push(Count { counter, glyph, column, row, digits });
    }
    Ok(counts)
}

/// What the engine draws in a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Scroll,
    Hand,
    Action,
    Gauge,
    Count,
}

/// For each cell, along the rows.
pub(crate) fn fields(game: &Game) -> Vec<Option<Field>> {
    let (icons, counts) = (icon_cells(game), counts(game).unwrap_or_default());
    let verb = FIRST_ICON_COLUMN..FIRST_ICON_COLUMN + verbs(game)[0].len() as i32;
    let field = |column: i32, row: i32| {
        let is_in = |left: i32, top: i32, across: i32, down: i32| {
            (left..left + across).contains(&column) && (top..top + down).contains(&row)
        };
        Some(match icons.iter().position(|&(left, top)| is_in(left, top, 2, 2)) {
            Some(icon) if icon + 1 < icons.len() => Field::Hand,
            Some(_) => Field::Action,
            _ if row == VERB_ROW && verb.contains(&column) => Field::Action,
            _ if is_in(SCROLL_COLUMN, SCROLL_ROW, SCROLL_COLUMNS, SCROLL_ROWS) => Field::Scroll,
            _ if is_gauge(game, column, row) => Field::Gauge,
            _ if counts.iter().any(|it| is_in(it.column, it.row, it.digits + 1, 1)) => Field::Count,
            _ => return None,
        })
    };
    (0..32 * ROWS).map(|cell| field(cell % 32, cell / 32)).collect()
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

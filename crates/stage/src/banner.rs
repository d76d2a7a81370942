//! The title and the ending: large letters on the back wall of a stage of their own.

use romancer_game::{Colour, Ending, Game, Phrase, SECTION_WIDTH, Theme};

use crate::panel::{SCROLL_COLUMNS, SCROLL_ROWS, wrap};
use crate::{ROOM_LEFT, Scenery, WINDOW_WIDTH};

const SECTIONS: u8 = 7;
/// The cells of the window that the wall leaves free.
const COLUMNS: i32 = 24;
const ROWS: i32 = 6;
const FIRST_ROW: i32 = 4;

pub struct Banner {
    /// Each letter's size, in cells.
    pub across: i32,
    pub down: i32,
    /// Each letter with its column and row in the window.
    pub letters: Vec<(char, i32, i32)>,
}

pub const WIDTH: i32 = SECTIONS as i32 * SECTION_WIDTH + 2 * ROOM_LEFT;
/// The camera's place on its stage.
pub const CAMERA: i32 = (WIDTH - WINDOW_WIDTH) / 2;

/// It has the theme of the first room, so that a game pays for no other.
pub fn scenery(game: &Game) -> Scenery {
    let theme = game.rooms[game.player.room].theme;
    let colour = game.themes[theme].bands[Theme::WALL].spectrum.map_or(Colour::Cyan, |it| it.0);
    Scenery {
        sections: SECTIONS,
        theme,
        colour,
        room: None,
        pieces: Vec::new(),
        only_on_nes: Vec::new(),
    }
}

/// One that a picture replaces has no letters.
pub fn title_and_ending(game: &Game) -> [Banner; 2] {
    let texts = [&game.title, &game.phrases[Phrase::End]];
    let mut endings = game.story.endings.iter().map(Some).chain([None]);
    let is_pictured =
        [game.pictures.banners[0].is_some(), endings.all(|it| picture(game, it).is_some())];
    [0, 1].map(|which| Banner::new(if is_pictured[which] { "" } else { &texts[which].words }))
}

/// Which of the game's pictures an ending shows. Only one that wins falls back on the usual one's.
pub fn picture(game: &Game, ending: Option<&Ending>) -> Option<usize> {
    let has_usual = game.pictures.banners[1].is_some() && ending.is_none_or(|it| it.is_win);
    ending.and_then(|it| it.picture).or(has_usual.then_some(1))
}

/// What is read before the ending is shown, and then what stays under it.
pub fn ending_pages(game: &Game, ending: &Ending) -> [String; 2] {
    let lines = wrap(&ending.text.words, SCROLL_COLUMNS);
    let rows = SCROLL_ROWS as usize - usize::from(game.parts.score);
    let (lead, last) = lines.split_at(lines.len().saturating_sub(rows));
    [lead.join("\n"), last.join("\n")]
}

/// What the scroll says under the title, on the Spectrum and on the NES.
pub fn instructions(game: &Game) -> [String; 2] {
    use Phrase::*;
    [
        [SpectrumControls, SpectrumBrief, SpectrumLoad, SpectrumKeys],
        [NesControls, NesBrief, NesLoad, NesKeys],
    ]
    .map(|lines| {
        let used = lines.into_iter().filter(|&line| game.can_show(line));
        used.map(|line| &*game.phrases[line].words).collect::<Vec<_>>().join("\n")
    })
}

impl Banner {
    /// In the largest letters that fit without breaking a word.
    fn new(text: &str) -> Self {
        let fits = |&(across, down): &(i32, i32)| {
            let keeps_words =
                text.split_whitespace().all(|word| word.chars().count() as i32 <= COLUMNS / across);
            keeps_words && wrap(text, COLUMNS / across).len() as i32 * down <= ROWS
        };
        let (across, down) = [(2, 2), (1, 2)].into_iter().find(fits).unwrap_or((1, 1));
        let mut lines = wrap(text, COLUMNS / across);
        lines.truncate(ROWS as usize);
        let top = FIRST_ROW + (ROWS - lines.len() as i32 * down) / 2;
        let letters = (0..).zip(&lines).flat_map(|(number, line)| {
            let left = (WINDOW_WIDTH / 8 - line.chars().count() as i32 * across) / 2;
            (0..)
                .zip(line.chars())
                .map(move |(at, letter)| (letter, left + at * across, top + number * down))
        });
        Self { across, down, letters: letters.filter(|letter| letter.0 != ' ').collect() }
    }
}

//! A stage's colours on the Spectrum, which are set once as it opens and so cost no time.

use std::ops::Range;

use romancer_game::{Colour, Game, List, Origin, RoomId, Theme};

use crate::fitting::attribute;
use crate::{Art, Piece, Scenery, WINDOW_HEIGHT, WINDOW_WIDTH, scenery};

const BRIGHT: u8 = 8;
const ROWS: i32 = WINDOW_HEIGHT / 8;
const COLUMNS: i32 = WINDOW_WIDTH / 8;
/// In the whole game. Each takes memory, and so those in later rooms go without.
const MOST_TINTED_FEATURES: usize = 250;

/// Some cells, and the attribute that they have in place of the room's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tint {
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    pub attribute: u8,
}

pub fn plain(colour: Colour) -> u8 {
    attribute([0, BRIGHT + colour as u8])
}

/// The paper and the ink of each row.
fn rows(game: &Game, scenery: &Scenery) -> Vec<[u8; 2]> {
    let (theme, room) = (&game.themes[scenery.theme], scenery.room.map(|id| &game.rooms[id]));
    let wall = (scenery.colour, theme.bands[Theme::WALL].spectrum.and_then(|it| it.1));
    let row = |row: i32| {
        let painted = room.and_then(|room| room.backdrop.as_ref()?.rows[row as usize]);
        let band = Some(theme.band_at(8 * row)).filter(|&band| band != Theme::WALL);
        let (ink, paper) = band.and_then(|band| theme.bands[band].spectrum).unwrap_or(wall);
        painted.unwrap_or([paper.map_or(0, |it| it as u8), BRIGHT + ink as u8])
    };
    (0..ROWS).map(row).collect()
}

/// Its sky, wall and floor. A dark room is all one colour, as that has to change in a moment.
pub fn bands(game: &Game, scenery: &Scenery) -> Vec<Tint> {
    if scenery.room.is_some_and(|room| game.rooms[room].dark) {
        return Vec::new();
    }
    let (attributes, mut top) = (Vec::from_iter(rows(game, scenery).into_iter().map(attribute)), 0);
    let runs = attributes.chunk_by(|a, b| a == b).map(|run| {
        top += run.len() as i32;
        Tint { columns: 0..COLUMNS, rows: top - run.len() as i32..top, attribute: run[0] }
    });
    runs.filter(|tint| tint.attribute != plain(scenery.colour)).collect()
}

/// The ink of the same hue as one of the NES's colours. Blue is too dark to draw with.
fn ink_like(nes: u8) -> Colour {
    match nes & 15 {
        1 | 2 | 12 => Colour::Cyan,
        3 | 4 => Colour::Magenta,
        5 | 6 => Colour::Red,
        7 | 8 => Colour::Yellow,
        9..=11 => Colour::Green,
        _ => Colour::White,
    }
}

fn cells(piece: &Piece) -> Piece {
    let (x, line) = ((piece.x & !7).max(0), piece.line & !7);
    let right = (((piece.x & !1) + piece.width + 7) & !7).min(WINDOW_WIDTH);
    let bottom = ((piece.line + piece.height + 7) & !7).min(WINDOW_HEIGHT);
    Piece { x, line, width: right - x, height: bottom - line, ..*piece }
}

fn ink(game: &Game, piece: &Piece) -> Option<Colour> {
    let Art::Feature(graphic) = piece.art else { return None };
    game.graphics[graphic].colours.map(|it| ink_like(it[0]))
}

/// If it has an ink of its own that would show.
fn tint(game: &Game, rows: &[[u8; 2]], piece: &Piece) -> Option<Tint> {
    let (own, place) = (ink(game, piece)?, cells(piece));
    let [paper, usual] = rows[(place.line + place.height / 2) as usize / 8];
    let (top, bottom) = (place.line / 8, (place.line + place.height) / 8);
    let is_on_one_paper = (top..bottom).all(|row| rows[row as usize][0] == paper);
    let is_new = ![paper % 8, usual % 8].contains(&(own as u8));
    (is_on_one_paper && is_new).then(|| Tint {
        columns: place.x / 8..(place.x + place.width) / 8,
        rows: top..bottom,
        attribute: attribute([paper, BRIGHT + own as u8]),
    })
}

/// A 48K has better uses for its memory than the colours of its regions' furniture.
fn colours_furniture(game: &Game) -> bool {
    game.options.needs_128k != Some(false)
}

/// That of a piece that the ROM chooses, which shares no cell with anything.
pub fn of_furniture(game: &Game, scenery: &Scenery, piece: &Piece) -> Option<Tint> {
    let is_dark = scenery.room.is_some_and(|room| game.rooms[room].dark);
    let is_wanted = colours_furniture(game) && !is_dark;
    tint(game, &rows(game, scenery), piece).filter(|_| is_wanted && scenery.width() <= WINDOW_WIDTH)
}

/// Each feature that has colours, and shares no cell with anything that has others.
fn features(game: &Game, scenery: &Scenery, id: RoomId) -> Vec<Tint> {
    let (room, rows) = (&game.rooms[id], rows(game, scenery));
    if scenery.width() > WINDOW_WIDTH || room.dark {
        return Vec::new();
    }
    let doorways = scenery::doorways(game, room, &game.doorways_of(id)).into_iter().map(|it| it.0);
    let all = Vec::from_iter(scenery.pieces.iter().copied().chain(doorways));
    let is_alone = |piece: &&Piece| {
        let (own, place) = (ink(game, piece), cells(piece));
        all.iter().all(|it| ink(game, it) == own || !place.comes_within(0, it))
    };
    all.iter().filter(is_alone).filter_map(|piece| tint(game, &rows, piece)).collect()
}

/// In the order in which they are painted.
pub fn of_rooms(game: &Game, scenery: &List<RoomId, Scenery>) -> List<RoomId, Vec<Tint>> {
    let mut left = MOST_TINTED_FEATURES;
    let tints = scenery.iter_enumerated().map(|(id, scenery)| {
        let is_shell = matches!(game.rooms[id].origin, Origin::Shell(_));
        let most = if is_shell && !colours_furniture(game) { 0 } else { left };
        let own = Vec::from_iter(features(game, scenery, id).into_iter().take(most));
        left -= own.len();
        [bands(game, scenery), own].concat()
    });
    tints.collect()
}

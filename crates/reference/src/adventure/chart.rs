//! The player's map.

use romancer_game::{MAP_HERE, Origin, map_letter};
use romancer_hardware::Buttons;
use romancer_stage::chart;
use romancer_stage::panel::SCROLL_COLUMNS;

use super::Adventure;
use super::scroll::ROWS;

impl Adventure<'_> {
    /// The square at the top left of a map that has just been opened.
    pub(super) fn first_corner(&self) -> [u8; 2] {
        let marks = chart::around(self.game, self.room);
        let own = marks.iter().find(|mark| mark.0 == self.room).expect("every room is on its map");
        let [column, row] = own.1.square;
        [column.wrapping_sub(SCROLL_COLUMNS as u8 / 2), row.wrapping_sub((ROWS as u8 - 1) / 2)]
    }

    pub(super) fn map_line(&self, [left, top]: [u8; 2], row: usize) -> String {
        let is_chamber = |room: romancer_game::RoomId| {
            matches!(self.game.rooms[room].origin, Origin::Chamber(_))
        };
        let is_in_region = is_chamber(self.room);
        let seen = if is_in_region { &self.visited } else { &self.seen };
        let marks = chart::around(self.game, self.room);
        let letters = (0..SCROLL_COLUMNS as u8).map(|column| {
            let square = [left.wrapping_add(column), top.wrapping_add(row as u8)];
            match marks.iter().rfind(|(room, mark)| mark.square == square && seen.contains(room)) {
                Some((room, _)) if *room == self.room => MAP_HERE,
                Some((_, mark)) => map_letter(mark.walls),
                None => ' ',
            }
        });
        letters.collect()
    }
}

pub(super) fn panned([left, top]: [u8; 2], pressed: Buttons) -> [u8; 2] {
    let way = |less, more| i8::from(pressed.holds(more)) - i8::from(pressed.holds(less));
    [
        left.wrapping_add_signed(chart::PAN as i8 * way(Buttons::LEFT, Buttons::RIGHT)),
        top.wrapping_add_signed(way(Buttons::UP, Buttons::DOWN)),
    ]
}

//! The constants that both Ogham and assembly are given.

use romancer_game::Game;
use romancer_hardware::Buttons;
use romancer_stage::{panel, tunnel};

use crate::vista;

pub fn shared_constants(game: &Game) -> Vec<(&'static str, i32)> {
    let button = |button: Buttons| button.0.into();
    let mut constants = vec![
        ("RIGHT", button(Buttons::RIGHT)),
        ("LEFT", button(Buttons::LEFT)),
        ("DOWN", button(Buttons::DOWN)),
        ("UP", button(Buttons::UP)),
        ("FIRE", button(Buttons::FIRE)),
        ("SELECT", button(Buttons::SELECT)),
        ("START", button(Buttons::START)),
        ("WINDOW_WIDTH", romancer_stage::WINDOW_WIDTH),
        ("WINDOW_HEIGHT", romancer_stage::WINDOW_HEIGHT),
        ("WIDEST_STAGE", romancer_stage::WIDEST_STAGE),
        ("ROOM_LEFT", romancer_stage::ROOM_LEFT),
        ("CEILING_LINE", romancer_stage::CEILING_LINE),
        ("FLOOR_LINE", romancer_stage::FLOOR_LINE),
        ("FRONT_LINE", romancer_stage::FRONT_LINE),
        ("DOORWAY_WIDTH", romancer_game::DOORWAY_WIDTH),
        ("BANNER_STAGE", game.rooms.len() as i32),
        ("MOST_FURNITURE", crate::furniture::most_pieces(game) as i32),
        ("PANEL_ROWS", panel::ROWS),
        ("SCROLL_COLUMN", panel::SCROLL_COLUMN),
        ("SCROLL_COLUMNS", panel::SCROLL_COLUMNS),
        ("LETTERS_PER_TICK", panel::LETTERS_PER_TICK as i32),
        ("VERB_LENGTH", panel::verbs(game)[0].len() as i32),
        ("CONTROLS", Buttons::NAMED.len() as i32),
        ("VOICES", romancer_game::VOICES as i32),
        ("TUNNEL_PHASES", tunnel::PHASES as i32),
    ];
    constants.extend(vista::constants());
    constants
}

//! What the compiler is told, when it has to make a 48K's rules small.

use romancer_game::Game;
use romancer_ogham::Thrift;

/// The routines of `lib/machine.og` that do nothing on a 48K, and what they give.
const IDLE: [(&str, u16); 8] = [
    ("is_spectrum", 1),
    ("load_look", 0),
    ("dress_door", 0),
    ("end_picture", 0),
    ("choose_slot", 0),
    ("page_minds_in", 0),
    ("page_minds_out", 0),
    ("page_annex_in", 0),
];

/// These go through every door or object, so they are interpreted only if there are few.
const SURVEYS: [&str; 6] =
    ["find_doorways", "enter_room", "new_game", "set_up_object", "put_room", "checksum"];
const MOST_SURVEYED: usize = 40;

/// What is interpreted with more tokens, besides each `seldom fn`. None of it may run on every tick,
/// as all that runs as often would then be interpreted with it.
const OCCASIONAL: &[&str] = &[
    // Objects that wake or change.
    "wake",
    "bring_to_life",
    "add_actor",
    "take_on_state",
    "listens_for",
    "join_chain",
    "look_of",
    "dress",
    "list_obstacles",
    // Creatures.
    "choose_layout",
    "take_stock",
    // The player.
    "servant_can",
    "choose_for_servant",
    "fly",
    // Sounds. Words are not here, as the panel has to be written before the beam comes to it.
    "next_note",
    "voice_channel",
    "cue",
];

/// The last resort, as the rules run late if five or so creatures think in one room.
const MINDS: [&str; 7] =
    ["resume_mind", "sense", "reflect", "weigh_up", "next_door", "can_see", "claim_node"];
/// About the most that those save.
pub const MINDS_GAIN: usize = 900;

pub fn interprets_surveys(game: &Game) -> bool {
    game.written_doors().len() + game.objects.len() <= MOST_SURVEYED && !game.regions.exist()
}

pub fn small() -> Thrift {
    Thrift { idle: &IDLE, interpreted: None, is_hurried: false, splits_trends: false }
}

pub fn tokens(game: &Game) -> Thrift {
    let surveys = if interprets_surveys(game) { &SURVEYS[..] } else { &[] };
    Thrift { interpreted: Some(surveys.to_vec()), is_hurried: true, ..small() }
}

pub fn least(game: &Game) -> Thrift {
    let interpreted = tokens(game).interpreted.map(|surveys| [&surveys, OCCASIONAL].concat());
    Thrift { interpreted, splits_trends: true, ..small() }
}

pub fn barest(game: &Game) -> Thrift {
    let mut thrift = least(game);
    thrift.interpreted.iter_mut().for_each(|names| names.extend(MINDS));
    thrift
}

//! How many actors a game needs, and which slots each kind has.

use romancer_game::{Game, List, StateId};

/// For each room, how many objects there could be: its own, and those that can be brought or come.
fn crowds(game: &Game) -> Vec<usize> {
    let (mut fixed, mut loose) = (List::from(vec![0; game.rooms.len()]), 0);
    for (id, object) in game.objects.iter_enumerated().filter(|(_, object)| object.door.is_none()) {
        if game.can_leave_room(id) {
            loose += 1;
        } else {
            fixed[object.room] += usize::from(!object.states[StateId::FIRST].is_inert());
        }
    }
    // A chamber starts with up to one thing and one creature.
    fixed.iter_mut().skip(game.sites()).for_each(|fixed| *fixed = 2);
    fixed.into_iter().map(|fixed| fixed + loose).collect()
}

/// Whether anything could ever find a room full. A region has more things than it has objects.
pub fn can_fill(game: &Game) -> bool {
    game.regions.exist() || is_ever_overfull(game)
}

fn is_ever_overfull(game: &Game) -> bool {
    crowds(game).into_iter().any(|crowd| crowd > game.options.crowd)
}

/// Whether a traveller could.
pub fn can_crowd(game: &Game) -> bool {
    game.mind_parts.brains && game.travellers().next().is_some() && is_ever_overfull(game)
}

/// The most objects that can be live at once.
pub fn most_live(game: &Game) -> usize {
    most_live_with_crowd(game, game.options.crowd)
}

fn most_live_with_crowd(game: &Game, crowd: usize) -> usize {
    // One that is given to full hands goes on the floor, however full that is.
    let gifts = game.objects.iter().filter(|object| object.is_given).count();
    let room_for = crowd + usize::from(game.player.carry) + gifts;
    let rooms = crowds(game).into_iter().zip(game.doorways().into_iter_enumerated());
    let live = rooms.map(|(crowd, (room, sides))| {
        let in_doors = sides.iter().filter(|side| side.door.object.is_some()).count();
        let guests = game.guests(room).into_iter();
        crowd.min(room_for) + in_doors + guests.filter(|it| it.1.is_some()).count()
    });
    live.max().unwrap_or(0)
}

/// Where each kind of actor starts, after the wizard, his shadow and any servant.
#[derive(Clone, Copy)]
pub struct Slots {
    /// Each chain has a hook, and then its links.
    pub first_hook: usize,
    pub first_missile: usize,
    pub first_shot: usize,
    pub first_object: usize,
}

impl Slots {
    pub fn of(game: &Game) -> Self {
        let parts = game.parts;
        let first_hook = 2 + usize::from(parts.servant);
        let first_missile = first_hook + parts.chains() * usize::from(1 + game.links);
        let first_shot = first_missile + usize::from(parts.missiles);
        Self {
            first_hook,
            first_missile,
            first_shot,
            first_object: first_shot + 2 * usize::from(parts.shooters || parts.hazards),
        }
    }
}

pub fn actors(game: &Game) -> usize {
    actors_with_crowd(game, game.options.crowd)
}

/// There is always a slot for an object.
pub fn actors_with_crowd(game: &Game, crowd: usize) -> usize {
    Slots::of(game).first_object + most_live_with_crowd(game, crowd).max(1)
}

/// A `crowd` that lets the player put everything down in the fullest room, with one to spare.
pub fn modest_crowd(game: &Game) -> usize {
    let placed =
        |room| game.objects.iter().filter(|it| it.room == room && it.door.is_none()).count();
    game.rooms.keys().map(placed).fold(0, usize::max) + usize::from(game.player.carry) + 1
}

//! Which looks get shifted copies, when there is not the memory for all.

use std::cmp::Reverse;

use super::runs::Needs;
use crate::Compiled;
use crate::sprite_set::Role;

/// A creature follows the player about, so it is in view more than a thing is.
const CREATURE_LOAD: usize = 3;

/// Each look's place in the queue. Those of the busiest room come first, from the one with the fewest
/// frames. Time is shortest while the camera moves, so the player, who needs no shifting then, is last.
pub fn places(compiled: &Compiled, needs: &Needs) -> Vec<usize> {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    let moves = |look: usize| sprite_set.looks[look].urgency == Role::Creature;
    let (mut loads, mut worn) = (vec![0; game.rooms.len()], Vec::new());
    for (id, object) in game.objects.iter_enumerated() {
        let (room, looks) = (object.room.0, sprite_set.looks_of(game, id, None));
        if needs.stages[room].fixtures.iter().any(|it| it.object == id) {
            continue;
        }
        let is_creature = looks.iter().any(|&look| moves(look));
        if is_creature || needs.stages[room].can_scroll {
            loads[room] += if is_creature { CREATURE_LOAD } else { 1 };
            worn.extend(looks.into_iter().map(|look| (look, room)));
        }
    }
    let mut claims = vec![0; sprite_set.looks.len()];
    worn.into_iter().for_each(|(look, room)| claims[look] = loads[room].max(claims[look]));
    for look in sprite_set.roaming(game) {
        claims[look] = if moves(look) || look == sprite_set.shadow() { usize::MAX } else { 1 };
    }
    let mut queue = Vec::from_iter(sprite_set.looks.iter().enumerate());
    queue.sort_by_key(|(number, look)| {
        (look.urgency == Role::Wizard, Reverse(claims[*number]), look.frames.len())
    });
    let mut places = vec![0; queue.len()];
    queue.into_iter().enumerate().for_each(|(place, (number, _))| places[number] = place);
    places
}

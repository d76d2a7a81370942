//! The player's map: a glyph for each room, on a grid.

use std::collections::{BTreeSet, VecDeque};

use romancer_game::{Doorway, Game, List, Origin, RoomId, StateId};

/// How many squares `left` and `right` move the map by.
pub const PAN: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Its column and its row, which wrap round.
    pub square: [u8; 2],
    /// Those that it is shown to have ways out of.
    pub walls: u8,
}

/// A door that looks like the wall stays off the map.
fn is_shown(game: &Game, side: &Doorway<'_>) -> bool {
    let is_secret = |id: romancer_game::ObjectId| {
        let first = &game.objects[id].states[StateId::FIRST];
        first.graphic.is_none() && first.flags.solid
    };
    side.leads_to.is_some() && !side.door.object.is_some_and(is_secret)
}

/// The written rooms and then the regions, each of which is one square. Every room is as near as it
/// can be to the square beyond the door by which it is first reached. It is the same for a game as it
/// is stored and as it is played.
pub fn of_sites(game: &Game) -> Vec<Mark> {
    let written = game.rooms.iter().take_while(|it| it.origin == Origin::Written).count();
    let site = |room: RoomId| match game.rooms[room].origin {
        Origin::Chamber(chamber) => written + chamber.region.0,
        _ => room.0,
    };
    let mut ways = vec![Vec::new(); written + game.regions.recipes.len()];
    let mut walls = vec![0; ways.len()];
    for door in game.written_doors() {
        let (from, to) = (site(door.from), site(door.to));
        if from == to && game.rooms[door.from].origin != Origin::Written {
            continue;
        }
        ways[from].push((door.wall, to));
        ways[to].push((door.wall.opposite(), from));
        for (room, side) in door.doorways().filter(|it| is_shown(game, &it.1)) {
            walls[site(room)] |= side.wall.bit();
        }
    }
    let (mut squares, mut taken) = (vec![None; ways.len()], BTreeSet::<[i32; 2]>::new());
    for start in [game.player.room.0].into_iter().chain(0..ways.len()) {
        let right = taken.last().map_or(0, |square| square[0] + 2);
        let mut pending = VecDeque::from([(start, [right, 0])]);
        while let Some((room, wanted)) = pending.pop_front() {
            if squares[room].is_some() {
                continue;
            }
            let [x, y] = nearest_free(wanted, &taken);
            taken.insert([x, y]);
            squares[room] = Some([x as u8, y as u8]);
            pending.extend(ways[room].iter().map(|&(wall, to)| {
                let [across, down] = wall.step().map(i32::from);
                (to, [x + across, y + down])
            }));
        }
    }
    squares.into_iter().flatten().zip(walls).map(|(square, walls)| Mark { square, walls }).collect()
}

fn nearest_free([x, y]: [i32; 2], taken: &BTreeSet<[i32; 2]>) -> [i32; 2] {
    let mut row = (0..).flat_map(|gap| [[x + gap, y], [x - gap, y]]);
    row.find(|square| !taken.contains(square)).expect("a row has no end")
}

/// What the map has while the player is in a room, each with the room that it stands for.
pub fn around(game: &Game, here: RoomId) -> Vec<(RoomId, Mark)> {
    let Origin::Chamber(own) = game.rooms[here].origin else {
        let marks = of_sites(game);
        let written = (0..marks.len() - game.regions.recipes.len()).map(RoomId);
        return written.chain(game.regions.recipes.iter().map(|it| it.room)).zip(marks).collect();
    };
    let sides: List<RoomId, _> = game.doorways();
    let marks = game.rooms.iter_enumerated().filter_map(|(id, room)| match room.origin {
        Origin::Chamber(chamber) if chamber.region == own.region => {
            let open = sides[id].iter().filter(|side| side.leads_to.is_some());
            Some((id, Mark { square: chamber.square, walls: open.map(|it| it.wall.bit()).sum() }))
        }
        _ => None,
    });
    marks.collect()
}

//! What stands in a room for good, and which ways are worth a look.

use romancer_game::{FRONT_Y, Game, Object, Position, RoomId};

/// How many spots of the floor a doorway is worth.
const DOORWAY_INTEREST: usize = 12;
const SPOT_SPACING: usize = 8;
const FURTHEST: i32 = 160;
/// Each as its facing and the way that it points. East and west suit most sprites best.
const WAYS: [(u16, (i32, i32)); 4] = [(0, (0, -1)), (4, (0, 1)), (6, (-1, 0)), (2, (1, 0))];

#[derive(Clone, Copy)]
pub struct Fixture {
    pub at: Position,
    pub half_width: i32,
    pub height: i32,
}

/// Whether it is solid in every state, can never move, and has a place that the build knows.
pub fn is_fixture(object: &Object) -> bool {
    object.door.is_none()
        && !object.is_in_region
        && object.states.iter().all(|state| {
            let flags = state.flags;
            let is_rigged =
                state.traits.stack || state.traits.mass > 0 || state.traits.core.is_some();
            flags.solid && !flags.take && !flags.push && !is_rigged && state.mind.is_none()
        })
}

pub fn fixtures(game: &Game, room: RoomId) -> Vec<Fixture> {
    let objects = game.objects.iter().filter(|object| object.room == room && is_fixture(object));
    let fixture = |object: &Object| {
        let graphics = object.states.iter().map(|state| state.graphic.map(|id| &game.graphics[id]));
        let sizes = graphics.map(|graphic| graphic.map_or((16, 0), |it| (it.width, it.height)));
        let (width, height) = sizes.max().unwrap_or_default();
        Fixture { at: object.at, half_width: width as i32 / 2, height: height as i32 }
    };
    objects.map(fixture).collect()
}

fn is_clear(from: Position, (x, y): (i32, i32), solids: &[Fixture]) -> bool {
    let steps = (x - from.x).abs().max((y - from.y).abs()) / 4 + 1;
    (0..=steps).all(|step| {
        let point = (from.x + (x - from.x) * step / steps, from.y + (y - from.y) * step / steps);
        solids.iter().all(|solid| {
            (point.0 - solid.at.x).abs() > solid.half_width || (point.1 - solid.at.y).abs() > 5
        })
    })
}

/// The rhythm of an idle guard: the best way to look, the next best, the best again, and the third.
/// Each shows the most floor and doorways that the ones before it do not.
pub fn glances(game: &Game, id: RoomId, at: Position) -> [u16; 4] {
    let (room, solids) = (&game.rooms[id], fixtures(game, id));
    let floor = (4..=FRONT_Y)
        .step_by(SPOT_SPACING)
        .flat_map(|y| (-y..=room.width() + y).step_by(SPOT_SPACING).map(move |x| ((x, y), 1)));
    let sides = game.doorways_of(id);
    let doors = sides.iter().map(|side| room.doorway(side.wall, side.along));
    let mut unseen: Vec<_> = floor
        .chain(doors.map(|door| ((door.x, door.y), DOORWAY_INTEREST)))
        .filter(|&(spot, _)| (spot.0 - at.x).abs() < FURTHEST && is_clear(at, spot, &solids))
        .collect();
    let is_in_view = |(across, down): (i32, i32), (x, y): (i32, i32)| {
        let (ahead, deep) = ((x - at.x) * across, (y - at.y) * down);
        (ahead > 0 && ahead >= (y - at.y).abs()) || (deep > 0 && 4 * deep >= (x - at.x).abs())
    };
    let mut chosen = Vec::new();
    while chosen.len() < 3 {
        let interest = |way| -> usize {
            unseen.iter().filter(|spot| is_in_view(way, spot.0)).map(|spot| spot.1).sum()
        };
        let best = WAYS.into_iter().max_by_key(|way| interest(way.1)).unwrap_or(WAYS[0]);
        if interest(best.1) < DOORWAY_INTEREST && !chosen.is_empty() {
            break;
        }
        unseen.retain(|spot| !is_in_view(best.1, spot.0));
        chosen.push(best.0);
    }
    [0, 1, 0, 2].map(|choice: usize| chosen[choice.min(chosen.len() - 1)])
}

//! How a warp stretches the scene.

use romancer_game::{Colour, Game, Position, RoomId, Slice, StateId};

use crate::vista::{self, Frame, GRAIN, HEIGHT, TOP, WIDTH};
use crate::{Bitmap, FLOOR_LINE, ROOM_LEFT, Scenery, WINDOW_WIDTH};

/// Each picture on the way in has a power to which distances are raised. The last is black.
const POWERS: [f64; 6] = [1.0, 0.86, 0.7, 0.54, 0.38, 0.22];
pub const DARK_STAGE: usize = POWERS.len();
/// In, dark and out, and then one more for the last to be shown.
pub const TICKS: usize = (2 * DARK_STAGE + 2) * vista::TICKS;

/// A room as it is seen from a portal, with the wizard there and whatever never changes.
#[derive(Clone)]
pub struct Portrait {
    pub frame: Frame,
    pub colour: Colour,
    /// The column and the row that it stretches away to.
    pub middle: [usize; 2],
}

/// How far from the middle each column, or each row, is fetched from.
pub fn stretch(stage: usize, size: usize, distance: usize) -> usize {
    let pinned = 0.7 * size as f64;
    let power = POWERS.get(stage);
    power.map_or(size, |&power| (pinned * (distance as f64 / pinned).powf(power)).round() as usize)
}

/// Both sides of each warp.
pub fn portraits(game: &Game, scenery: &Slice<RoomId, Scenery>) -> Vec<Portrait> {
    let sides = game.doors.iter().filter(|door| door.warp).flat_map(|door| door.sides(&game.rooms));
    sides.map(|(room, _, at)| portrait(game, &scenery[room], room, at)).collect()
}

fn portrait(game: &Game, scenery: &Scenery, room: RoomId, portal: Position) -> Portrait {
    let mut figures = Vec::new();
    for object in &game.objects {
        let is_steady = object.states.iter().all(|state| {
            state.graphic == object.states[StateId::FIRST].graphic && !game.can_move(state)
        });
        let Some(door) = object.door.map(|door| &game.doors[door]) else {
            let graphic =
                object.states[StateId::FIRST].graphic.filter(|_| is_steady && object.room == room);
            figures.extend(graphic.map(|it| (Bitmap::of(&game.graphics[it], 0), object.at)));
            continue;
        };
        // The portal itself is open, as he is going through it.
        let open = object.states.iter().find(|state| !state.flags.solid);
        let Some(graphic) = open.and_then(|state| state.graphic) else { continue };
        let bitmap = Bitmap::of(&game.graphics[graphic], 0);
        for (_, wall, at) in door.sides(&game.rooms).filter(|side| side.0 == room) {
            let foot = Position { height: -bitmap.width / 4, ..at };
            let figure =
                if wall.is_side() { (bitmap.slanted(wall), foot) } else { (bitmap.clone(), at) };
            figures.extend((is_steady || at == portal).then_some(figure));
        }
    }
    let (wizard, height) =
        (Bitmap::of(&game.graphics[game.player.graphic], 0), crate::hover(game)[0].into());
    let middle = [ROOM_LEFT + portal.x, FLOOR_LINE + portal.y - height - wizard.height / 2];
    figures.push((wizard, Position { height, ..portal }));
    figures.sort_by_key(|figure| figure.1.y);
    let mut stage = scenery.bitmap(game);
    for (bitmap, at) in figures {
        let top = FLOOR_LINE + at.y - at.height - bitmap.height;
        stage.draw(&bitmap, ROOM_LEFT + at.x - bitmap.width / 2, top);
    }
    let camera = (middle[0] - WINDOW_WIDTH / 2).clamp(0, scenery.width() - WINDOW_WIDTH);
    let mut frame = vista::BLACK;
    for (column, row) in (0..WIDTH).flat_map(|column| (0..HEIGHT).map(move |row| (column, row))) {
        let block =
            stage.cut(camera + GRAIN * column as i32, TOP + GRAIN * row as i32, GRAIN, GRAIN);
        let lit = block.opaque().filter(|pixel| pixel.2.is_lit()).count();
        // The dark picture is made of the corners.
        let is_corner = column % (WIDTH - 1) == 0 && row % (HEIGHT - 1) == 0;
        frame[column][row] =
            [1, 3, 7].iter().filter(|&&least| lit >= least && !is_corner).count() as u8;
    }
    let middle = [middle[0] - camera, middle[1] - TOP].map(|it| (it / GRAIN).max(0) as usize);
    Portrait { frame, colour: scenery.colour, middle: [middle[0], middle[1].min(HEIGHT - 1)] }
}

//! Which doors' objects the NES paints into its background. The others are sprites.

use std::collections::BTreeSet;
use std::ops::Range;

use romancer_game::{Doorway, Game, ObjectId, Origin, RoomId, Wall};
use romancer_stage::{Bitmap, FLOOR_LINE, Pixel, ROOM_LEFT, WINDOW_HEIGHT};

const MOST_DOORS: usize = 8;
const MOST_COLUMNS: usize = 5;
/// Each way that a door can look takes a header, and a byte for each cell.
const MOST_BYTES: usize = 2000;
const HEADER_BYTES: usize = 10;

/// The cells of 8x8 in a part of a stage. One that is all black needs no tile.
fn tiles(stage: &Bitmap, [columns, rows]: &[Range<i32>; 2]) -> BTreeSet<Vec<Pixel>> {
    let cells =
        columns.clone().flat_map(|column| rows.clone().map(move |row| (8 * column, 8 * row)));
    let tiles =
        cells.map(|(left, top)| Vec::from_iter((top..top + 8).flat_map(|y| stage.eight(left, y))));
    tiles.filter(|tile| tile.iter().any(|&pixel| pixel != Pixel::Black)).collect()
}

/// Each way that the door can look, with its left and top on the stage. There are none if it must
/// be a sprite: to hide the player, to be animated or to have colours of its own.
fn looks(
    game: &Game,
    room: RoomId,
    side: &Doorway<'_>,
    object: ObjectId,
) -> Vec<(Bitmap, i32, i32)> {
    let at = game.rooms[room].doorway(side.wall, side.along);
    let states = game.objects[object].states.iter();
    let graphics = BTreeSet::from_iter(states.filter_map(|state| state.graphic));
    let graphics = graphics.iter().map(|&graphic| &game.graphics[graphic]);
    let is_plain = graphics.clone().all(|it| it.frames.len() == 1 && it.colours.is_none());
    let looks = graphics.filter(|_| is_plain && side.wall != Wall::Front).map(|graphic| {
        let upright = Bitmap::of(graphic, 0);
        let (drop, bitmap) = match side.wall.is_side() {
            true => (upright.width / 4, upright.slanted(side.wall)),
            false => (0, upright),
        };
        let top = (FLOOR_LINE + at.y + drop - bitmap.height).max(0);
        let left = ROOM_LEFT + at.x - bitmap.width / 2;
        (bitmap, left, top)
    });
    looks.collect()
}

/// The columns or the rows that cover some stretches of pixels.
fn cells(stretches: impl Iterator<Item = Range<i32>>) -> Option<Range<i32>> {
    let whole = stretches.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
    Some(whole.start / 8..(whole.end + 7) / 8)
}

/// Each is painted in turn, if there is still room for it. A region has only sprites.
pub fn painted(game: &Game, room: RoomId, stage: &Bitmap, most_tiles: usize) -> Vec<ObjectId> {
    if game.rooms[room].origin != Origin::Written {
        return Vec::new();
    }
    let mut used = tiles(stage, &[0..stage.width / 8, 0..WINDOW_HEIGHT / 8]);
    let (mut painted, mut bytes) = (Vec::<(ObjectId, Range<i32>)>::new(), 0);
    for side in game.doorways_of(room) {
        let Some(object) = side.door.object else { continue };
        let looks = looks(game, room, &side, object);
        let columns = cells(looks.iter().map(|(bitmap, left, _)| *left..left + bitmap.width));
        let rows = cells(looks.iter().map(|(bitmap, _, top)| *top..top + bitmap.height));
        let Some((columns, rows)) = columns.zip(rows) else { continue };

        let mut needed = used.clone();
        for (bitmap, left, top) in &looks {
            let mut dressed = stage.clone();
            dressed.draw(bitmap, *left, *top);
            needed.extend(tiles(&dressed, &[columns.clone(), rows.clone()]));
        }
        let vanishes = game.objects[object].states.iter().any(|state| state.graphic.is_none());
        let cost =
            (looks.len() + usize::from(vanishes)) * (HEADER_BYTES + columns.len() * rows.len());
        if painted.len() < MOST_DOORS
            && columns.len() <= MOST_COLUMNS
            && painted.iter().all(|(_, it)| it.end <= columns.start || columns.end <= it.start)
            && needed.len() <= most_tiles
            && bytes + cost <= MOST_BYTES
        {
            (used, bytes) = (needed, bytes + cost);
            painted.push((object, columns));
        }
    }
    painted.into_iter().map(|(object, _)| object).collect()
}

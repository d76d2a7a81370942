//! Door objects as patches of background, in the form that `asm/nes/doors.asm` describes. Two
//! doors would otherwise take all 8 of a line's sprites.

use std::ops::Range;

use romancer_game::{Doorway, ObjectId, RoomId, Wall};
use romancer_stage::{Bitmap, FLOOR_LINE, ROOM_LEFT};

use super::background::{Tiler, map_columns};
use crate::Compiled;

/// What a vblank has time to write.
const WIDEST: usize = 5;
const MOST_DOORS: usize = 8;
const HEADER: usize = 10;
const END: u8 = 0xFF;
const MOST_BYTES: usize = 2000;

#[derive(Default)]
pub struct Patches {
    /// In the order in which they are brought up to date.
    pub objects: Vec<ObjectId>,
    pub bytes: Vec<u8>,
}

/// Paints each door that it can, for as long as there are tiles. One in the front wall has to
/// hide the wizard, an animated one would keep vblank too busy, and one with colours of its own
/// would lose them, so those stay sprites.
pub(super) fn paint(
    compiled: &Compiled,
    room: RoomId,
    sides: &[Doorway<'_>],
    stage: &Bitmap,
    tiler: &mut Tiler,
) -> Patches {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    let (mut patches, mut taken) = (Patches::default(), Vec::<Range<i32>>::new());
    for (side, object) in sides.iter().filter_map(|side| Some((side, side.door.object?))) {
        let at = game.rooms[room].doorway(side.wall, side.along);
        let looks = sprite_set.looks_of(game, object, Some(side.wall));
        let placed = looks.iter().map(|&number| {
            let (look, pose) = (&sprite_set.looks[number], sprite_set.first_pose(number));
            let frame = &look.frames[0];
            (
                pose,
                frame,
                ROOM_LEFT + at.x - frame.width / 2,
                (FLOOR_LINE + at.y + look.drop - frame.height).max(0),
            )
        });
        let placed: Vec<_> = placed.collect();
        let cells = |extents: Vec<(i32, i32)>| {
            extents
                .into_iter()
                .map(|(start, size)| start / 8..(start + size + 7) / 8)
                .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        };
        let columns = cells(placed.iter().map(|(_, frame, x, _)| (*x, frame.width)).collect());
        let rows = cells(placed.iter().map(|(_, frame, _, line)| (*line, frame.height)).collect());
        let (Some(columns), Some(rows)) = (columns, rows) else { continue };
        let is_free =
            taken.iter().all(|other| other.end <= columns.start || columns.end <= other.start);
        let is_still = looks.iter().all(|&look| {
            sprite_set.looks[look].frames.len() == 1 && sprite_set.looks[look].colours.is_none()
        });
        if side.wall == Wall::Front
            || !is_free
            || !is_still
            || columns.len() > WIDEST
            || taken.len() == MOST_DOORS
        {
            continue;
        }
        let bare = Bitmap::blank(0, 0);
        let vanishes = game.objects[object].states.iter().any(|state| state.graphic.is_none());
        let (mut trial, mut bytes) = (tiler.clone(), Vec::new());
        for (pose, frame, x, line) in
            placed.iter().copied().chain(vanishes.then_some((0, &bare, 0, 0)))
        {
            let mut dressed = stage.clone();
            dressed.draw(frame, x, line);
            let (corner, length) = (
                (rows.start * map_columns(compiled) + columns.start) as usize,
                HEADER + columns.len() * rows.len(),
            );
            let header: [_; HEADER] = [
                object.0,
                pose,
                pose >> 8,
                taken.len(),
                columns.start as usize,
                columns.len(),
                corner,
                corner >> 8,
                rows.len(),
                length,
            ];
            bytes.extend(header.map(|value| value as u8));
            for column in columns.clone() {
                bytes.extend(rows.clone().map(|row| trial.number(&dressed, column, row)));
            }
        }
        if trial.fits() && patches.bytes.len() + bytes.len() <= MOST_BYTES {
            *tiler = trial;
            taken.push(columns);
            patches.objects.push(object);
            patches.bytes.extend(bytes);
        }
    }
    patches.bytes.push(END);
    patches
}

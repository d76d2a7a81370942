//! Rooms in which the NES would have to leave out some of a line's sprites.

use crate::sprite_set::own_look;
use std::collections::{BTreeMap, BTreeSet};

use romancer_base::Diagnostic;
use romancer_game::{List, ObjectId, Origin, Position, RoomId, Wall};
use romancer_stage::{FLOOR_LINE, WINDOW_WIDTH};

use super::background::painted_doors;
use super::sprites::pieces;
use crate::Compiled;

pub const MOST_ON_A_LINE: usize = 8;
/// A player of this many sprites across flickers only a little in passing a row of things, as in
/// most games, and so is counted just where the game starts. A wider one is counted everywhere.
const USUAL_PLAYER: usize = 3;

struct Figure {
    object: ObjectId,
    look: usize,
    at: Position,
}

pub fn check(compiled: &Compiled, report: &mut Vec<Diagnostic>) {
    let lines = fullest_lines(compiled, MOST_ON_A_LINE, |room| {
        compiled.game.rooms[room].origin == Origin::Written
    });
    report.extend(lines.filter_map(|(room, line)| warning(compiled, room, &line)));
}

/// How many sprites a room has on its fullest line.
pub fn most_on_a_line(compiled: &Compiled, room: RoomId) -> usize {
    fullest_lines(compiled, 0, |it| it == room).map(|it| it.1.len()).sum()
}

/// Each thing stands where it is placed, in its widest state. A line of up to `harmless` sprites may
/// be overstated.
fn fullest_lines(
    compiled: &Compiled,
    harmless: usize,
    is_wanted: impl Fn(RoomId) -> bool,
) -> impl Iterator<Item = (RoomId, Vec<Option<ObjectId>>)> {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    let figure = |object: ObjectId, at: Position, wall: Option<Wall>| {
        let states = game.objects[object].states.iter().rev();
        let seen = states.filter_map(|state| Some((state, state.graphic?)));
        let (state, graphic) = seen.max_by_key(|it| game.graphics[it.1].width)?;
        let height = if state.flags.gravity { 0 } else { at.height };
        let look = sprite_set.look_of(graphic, wall);
        Some(Figure { object, look, at: Position { height, ..at } })
    };
    let mut rooms = List::from_iter(game.rooms.iter().map(|_| Vec::new()));
    for (id, object) in game.objects.iter_enumerated().filter(|(_, it)| it.door.is_none()) {
        rooms[object.room].extend(figure(id, object.at, None));
    }
    let rooms = rooms.into_iter_enumerated().zip(game.doorways());
    rooms.filter(move |it| is_wanted(it.0.0)).map(move |((room, mut figures), sides)| {
        figures.extend(sides.iter().filter_map(|side| {
            let at = game.rooms[room].doorway(side.wall, side.along);
            figure(side.door.object?, at, Some(side.wall))
        }));
        let mut line = fullest_line(compiled, room, &figures);
        // Finding which doors are not sprites is slow, and seldom matters.
        if line.len() > harmless {
            let painted = painted_doors(compiled, room);
            figures.retain(|figure| !painted.contains(&figure.object));
            line = fullest_line(compiled, room, &figures);
        }
        (room, line)
    })
}

/// Whose each sprite is, on the line that has the most in view at once. The player's have no object.
fn fullest_line(compiled: &Compiled, room: RoomId, figures: &[Figure]) -> Vec<Option<ObjectId>> {
    let mut lines = BTreeMap::<i32, Vec<_>>::new();
    for Figure { object, look, at } in figures {
        let look = &compiled.sprite_set.looks[*look];
        let frame = &look.frames[look.poses[0]];
        let top = FLOOR_LINE + at.y + look.drop - at.height - frame.height;
        for (x, y, _) in pieces(frame) {
            for line in top + y..top + y + 16 {
                lines.entry(line).or_default().push((at.x - frame.width / 2 + x, *object));
            }
        }
    }
    let player = &compiled.sprite_set.looks[own_look(compiled.game.player.graphic)];
    let frame = &player.frames[player.poses[0]];
    let widest = pieces(frame).map(|it| it.1).fold(BTreeMap::new(), |mut rows, y| {
        *rows.entry(y).or_insert(0) += 1;
        rows
    });
    let (widest, start) = (widest.into_values().max().unwrap_or(0), &compiled.game.player);
    let foot = FLOOR_LINE + start.at.y - start.at.height;
    let reach = &match (widest > USUAL_PLAYER, room == start.room) {
        (true, _) => FLOOR_LINE - frame.height..i32::MAX,
        (false, true) => foot - frame.height..foot,
        (false, false) => 0..0,
    };
    let views = lines.iter_mut().flat_map(|(&line, sprites)| {
        sprites.sort();
        let sprites = &*sprites;
        (0..sprites.len()).map(move |first| {
            let end = sprites.partition_point(|it| it.0 < sprites[first].0 + WINDOW_WIDTH - 8);
            (&sprites[first..end], if reach.contains(&line) { widest } else { 0 })
        })
    });
    let (objects, own) = views.max_by_key(|(view, own)| view.len() + own).unwrap_or_default();
    objects.iter().map(|it| Some(it.1)).chain(std::iter::repeat_n(None, own)).collect()
}

fn warning(compiled: &Compiled, room: RoomId, line: &[Option<ObjectId>]) -> Option<Diagnostic> {
    let (game, room) = (&compiled.game, &compiled.game.rooms[room]);
    let names = BTreeSet::from_iter(line).into_iter().map(|owner| match owner {
        Some(object) => format!("`{}`", game.objects[*object].name),
        None => "the player".into(),
    });
    let message = format!(
        "on the NES, `{}` has {} sprites on one line, and beyond {MOST_ON_A_LINE} they flicker",
        room.name,
        line.len()
    );
    let warning = Diagnostic::warning(message)
        .at(room.span, "")
        .help(format!(
            "they are {}, with one for each 8 pixels of width",
            Vec::from_iter(names).join(", ")
        ))
        .help("put some at other depths or heights, further apart, or make them features");
    (line.len() > MOST_ON_A_LINE).then_some(warning)
}

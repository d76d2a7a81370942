//! Which rooms will have to skip pictures, from the T-states that each part of a tick was measured
//! to take. Things stand where they are placed, and every creature is taken to be in view.

use std::cmp::Reverse;

use romancer_game::{Game, ObjectId, RoomId};
use romancer_stage::{ROOM_LEFT, WINDOW_WIDTH};

use super::runs::{Need, Needs};
use crate::memory::Purpose;
use crate::{Compiled, Rom, Symbol};

const TICK: usize = 139_776;
/// The rules, the panel and the player.
const LEAST: usize = 32_000;
/// What a move of the camera adds, before any scenery.
const PANNING: usize = 14_000;
const MOST_NAMED: usize = 3;

pub struct SlowRoom {
    pub room: RoomId,
    /// The room's x at the middle of its busiest view, if it scrolls.
    pub around: Option<i32>,
    pub cure: Cure,
}

pub enum Cure {
    /// Its scenery is not cached, for want of up to so many bytes.
    Memory(usize),
    /// It would keep up without these, the dearest first.
    Objects(Vec<ObjectId>),
    /// There is too much in view for a few objects to matter.
    Everything,
}

/// Queueing it, clearing its box, drawing it and showing it.
fn sprite_time(game: &Game, rom: &Rom, object: ObjectId) -> usize {
    let graphics = game.objects[object].states.iter().filter_map(|state| state.graphic);
    let times = graphics.map(|graphic| {
        let graphic = &game.graphics[graphic];
        let mut items = rom.memory[0].items.iter();
        let has_copies = items.any(|it| it.purpose == Purpose::Spare && it.name == graphic.name);
        let (columns, height) = (graphic.width / 8, graphic.height);
        let drawing = if has_copies { 33 * (columns + 1) } else { 120 * columns } * height;
        2200 + drawing + (columns + 1) * (700 + 24 * height)
    });
    times.max().unwrap_or(0)
}

fn judge(
    game: &Game,
    rom: &Rom,
    room: RoomId,
    need: &Need,
    objects: &[ObjectId],
) -> Option<SlowRoom> {
    let last_column = (need.columns[1].len() - WINDOW_WIDTH as usize / 2) / 4;
    let timed = objects.iter().map(|&id| {
        let moves = game.objects[id].states.iter().any(|state| state.mind.is_some());
        let thought = usize::from(moves) * if game.mind_parts.brains { 3000 } else { 1000 };
        (id, moves, thought + sprite_time(game, rom, id))
    });
    let timed: Vec<_> = timed.collect();
    let views = (0..=last_column).map(|first| {
        let left = 8 * first as i32 - ROOM_LEFT;
        let is_seen = |id: ObjectId| (left..left + WINDOW_WIDTH).contains(&game.objects[id].at.x);
        let busy =
            timed.iter().filter(|&&(id, moves, _)| moves || (need.can_scroll && is_seen(id)));
        let busy: Vec<_> = busy.map(|&(id, _, time)| (Reverse(time), id)).collect();
        let columns =
            need.columns[1][4 * first..].iter().step_by(4).take(WINDOW_WIDTH as usize / 8);
        let bytes: usize = columns.map(|it| it.bytes[0] + it.bytes[1]).sum();
        let scenery = if need.can_scroll { PANNING + 19 * bytes } else { 0 };
        let sprites: usize = busy.iter().map(|(Reverse(time), _)| time).sum();
        (LEAST + 1000 * objects.len() + scenery + sprites, left + WINDOW_WIDTH / 2, busy)
    });
    let (mut time, middle, mut busy) = views.max_by_key(|view| view.0).filter(|it| it.0 > TICK)?;
    busy.sort();
    let mut dearest = Vec::new();
    for (Reverse(saved), id) in busy.into_iter().take(MOST_NAMED) {
        if time > TICK {
            time -= saved;
            dearest.push(id);
        }
    }
    let cure = if time > TICK { Cure::Everything } else { Cure::Objects(dearest) };
    Some(SlowRoom { room, around: need.can_scroll.then_some(middle), cure })
}

pub fn slow_rooms(compiled: &Compiled, rom: &Rom) -> Vec<SlowRoom> {
    let game = &compiled.game;
    let mut residents = vec![Vec::new(); game.rooms.len()];
    for (id, object) in game.objects.iter_enumerated().filter(|(_, it)| it.door.is_none()) {
        residents[object.room.0].push(id);
    }
    let needs = Needs { is_lean: rom.value(Symbol::IsLean) == 1, ..Needs::of(compiled) };
    let plan = needs.plan(rom.value(Symbol::SceneryBytes).into());
    let rooms = game.rooms.keys().zip(&needs.stages).zip(&residents);
    let verdicts = rooms.filter_map(|((room, need), objects)| {
        if need.can_scroll && plan.views(need) < 4 {
            return Some(SlowRoom { room, around: None, cure: Cure::Memory(plan.lacks(need)) });
        }
        judge(game, rom, room, need, objects)
    });
    verdicts.collect()
}

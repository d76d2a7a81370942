//! Which rooms will have to skip pictures, from the T-states that each part of a tick was measured
//! to take. Things stand where they are placed, and every creature is taken to be in view.

use std::cmp::Reverse;

use romancer_game::{Game, ObjectId, RoomId};
use romancer_stage::{ROOM_LEFT, WINDOW_WIDTH};

use super::runs::{Need, Needs, Plan};
use crate::memory::Purpose;
use crate::{Compiled, Rom, Symbol};

const TICK: usize = 139_776;
/// The rules, the panel and the player.
const LEAST: usize = 27_000;
/// What a move of the camera adds, before any scenery.
const PANNING: usize = 3_000;
/// A thing that scrolls with the scenery.
const FIXTURE: usize = 4_000;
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

/// Says whether a graphic has shifted copies. A lean renderer has none, and no tables either.
type Copied<'a> = Option<&'a dyn Fn(&str) -> bool>;

/// Queueing it, clearing its box, drawing it and showing it.
fn sprite_time(game: &Game, copied: Copied<'_>, object: ObjectId) -> usize {
    let graphics = game.objects[object].states.iter().filter_map(|state| state.graphic);
    let times = graphics.map(|graphic| {
        let graphic = &game.graphics[graphic];
        let (columns, height) = (graphic.width / 8, graphic.height);
        let drawing = match copied.map(|it| it(&graphic.name)) {
            Some(true) => (columns + 1) * 36 * height,
            Some(false) => columns * (500 + 100 * height),
            None => columns * (1300 + 180 * height),
        };
        2000 + drawing + (columns + 1) * (600 + 23 * height)
    });
    times.max().unwrap_or(0)
}

fn judge(
    game: &Game,
    copied: Copied<'_>,
    room: RoomId,
    (plan, need): (&Plan<'_>, &Need),
    objects: &[ObjectId],
) -> Option<SlowRoom> {
    let last_column = (need.columns.len() - WINDOW_WIDTH as usize / 2) / 4;
    let timed = objects.iter().map(|&id| {
        let moves = game.objects[id].states.iter().any(|state| state.mind.is_some());
        let thought = usize::from(moves) * if game.mind_parts.brains { 3000 } else { 1000 };
        let is_fixed = plan.fixtures(need).iter().any(|it| it.object == id);
        (id, moves, thought + if is_fixed { FIXTURE } else { sprite_time(game, copied, id) })
    });
    let timed: Vec<_> = timed.collect();
    let views = (0..=last_column).map(|first| {
        let left = 8 * first as i32 - ROOM_LEFT;
        let is_seen = |id: ObjectId| (left..left + WINDOW_WIDTH).contains(&game.objects[id].at.x);
        let busy =
            timed.iter().filter(|&&(id, moves, _)| moves || (need.can_scroll && is_seen(id)));
        let busy: Vec<_> = busy.map(|&(id, _, time)| (Reverse(time), id)).collect();
        let columns = need.columns[4 * first..].iter().step_by(4).take(WINDOW_WIDTH as usize / 8);
        let bytes: usize = columns.clone().map(|it| it.bytes[0] + it.bytes[1]).sum();
        let edges = columns.step_by(WINDOW_WIDTH as usize / 8 - 1);
        // That is the most, and a view is often made ahead of time.
        let new_column = edges.map(|it| it.time(plan.is_lean()) * 2 / 3).max().unwrap_or(0);
        let scenery = if need.can_scroll { PANNING + new_column + 18 * bytes } else { 0 };
        let sprites: usize = busy.iter().map(|(Reverse(time), _)| time).sum();
        (LEAST + 700 * objects.len() + scenery + sprites, left + WINDOW_WIDTH / 2, busy)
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

fn verdicts(game: &Game, needs: &Needs, plan: &Plan<'_>, copied: Copied<'_>) -> Vec<SlowRoom> {
    let mut residents = vec![Vec::new(); game.rooms.len()];
    for (id, object) in game.objects.iter_enumerated().filter(|(_, it)| it.door.is_none()) {
        residents[object.room.0].push(id);
    }
    let rooms = game.rooms.keys().zip(&needs.stages).zip(&residents);
    let verdicts = rooms.filter_map(|((room, need), objects)| {
        if need.can_scroll && plan.views(need) < 4 {
            return Some(SlowRoom { room, around: None, cure: Cure::Memory(plan.lacks(need)) });
        }
        judge(game, copied, room, (plan, need), objects)
    });
    verdicts.collect()
}

pub fn slow_rooms(compiled: &Compiled, rom: &Rom) -> Vec<SlowRoom> {
    let compiled = &compiled.without(&rom.left_out);
    let needs = Needs::of(compiled, rom.program.address("IS_SPLIT") == Some(1));
    let needs = Needs { is_lean: rom.value(Symbol::IsLean) == 1, ..needs };
    let plan = needs.plan(rom.value(Symbol::SceneryBytes).into());
    let has_copies = |name: &str| {
        rom.memory[0].items.iter().any(|it| it.purpose == Purpose::Spare && it.name == name)
    };
    verdicts(&compiled.game, &needs, &plan, (!needs.is_lean).then_some(&has_copies))
}

/// Whether a lean renderer would be too slow for some room, even with four views.
pub(super) fn is_lean_too_slow(game: &Game, needs: &Needs) -> bool {
    !verdicts(game, needs, &needs.plan(usize::MAX), None).is_empty()
}

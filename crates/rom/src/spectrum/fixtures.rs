//! Where things are expected to lie still, so that they can scroll with the scenery.
//! `asm/spectrum/fixtures.asm` says how.

use std::ops::Range;

use romancer_game::{Object, ObjectId, StateId};
use romancer_stage::{FLOOR_LINE, ROOM_LEFT};

use crate::Compiled;
use crate::assembly::Listing;

/// The most pixels that one has each way.
pub const SIZE: i32 = 16;
/// In a room.
const MOST: usize = 8;
/// With fewer objects than this, a room has the time to draw them all as sprites.
const BUSY_ROOM: usize = 6;
const NO_STAGE: usize = 255;

pub struct Fixture {
    pub object: ObjectId,
    pub x: i32,
    pub lines: Range<i32>,
}

impl Fixture {
    /// In `fixture_places`.
    pub const BYTES: usize = 5;

    fn of(compiled: &Compiled, id: ObjectId, object: &Object) -> Option<Self> {
        let (state, sprite_set) = (&object.states[StateId::FIRST], &compiled.sprite_set);
        let look = &sprite_set.looks[sprite_set.look_of(state.graphic?, None)];
        let [frame] = &look.frames[..] else { return None };
        let is_still = state.mind.is_none() && object.door.is_none() && object.at.height == 0;
        let (x, bottom) = (ROOM_LEFT + object.at.x - frame.width / 2, FLOOR_LINE + object.at.y);
        let fixture = Self { object: id, x: x & !1, lines: bottom - frame.height..bottom };
        (is_still && frame.width.max(frame.height) <= SIZE).then_some(fixture)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (lines, others) = (&self.lines, &other.lines);
        (self.x - other.x).abs() < SIZE && lines.start < others.end && others.start < lines.end
    }
}

/// Those of each room. Time is only short where creatures think.
pub fn of_rooms(compiled: &Compiled) -> Vec<Vec<Fixture>> {
    let game = &compiled.game;
    let mut residents = vec![Vec::new(); game.rooms.len()];
    game.objects.iter_enumerated().for_each(|it| residents[it.1.room.0].push(it));
    let rooms = residents.into_iter().enumerate().map(|(room, objects)| {
        let seen = objects.iter().filter(|it| it.1.states[StateId::FIRST].graphic.is_some());
        let is_busy = game.mind_parts.brains && seen.count() >= BUSY_ROOM && room != NO_STAGE;
        let mut fixtures: Vec<Fixture> = Vec::new();
        for (id, object) in objects.into_iter().filter(|_| is_busy) {
            let is_free = |new: &Fixture| !fixtures.iter().any(|it| it.overlaps(new));
            fixtures.extend(Fixture::of(compiled, id, object).filter(is_free));
        }
        fixtures.truncate(MOST);
        fixtures
    });
    rooms.collect()
}

pub fn write(stages: &[&[Fixture]], listing: &mut Listing) {
    listing.constants([
        ("MOST_FIXTURES", stages.iter().map(|it| it.len()).max().unwrap_or(0)),
        ("FIXTURE_SIZE", SIZE as usize),
        ("NO_STAGE", NO_STAGE),
    ]);
    listing.section("bulk", "fixture_places");
    for (stage, fixtures) in (0..).zip(stages) {
        for Fixture { x, lines, .. } in *fixtures {
            listing.bytes([stage, x & 255, x >> 8, lines.start, lines.end - lines.start]);
        }
    }
    listing.bytes([NO_STAGE]);
}

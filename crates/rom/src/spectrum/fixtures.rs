//! Where things are expected to lie still, so that they can scroll with the scenery.
//! `asm/spectrum/fixtures.asm` says how.

use std::cmp::Reverse;
use std::ops::Range;

use romancer_game::{Object, ObjectId, State, StateId};
use romancer_stage::{FLOOR_LINE, ROOM_LEFT};

use crate::Compiled;
use crate::assembly::Listing;

/// The most pixels that one has each way, and that one of a split game has.
const SIZE: i32 = 16;
const LARGE_SIZE: i32 = 48;
/// That of a small gate.
const DEAR_AREA: usize = 600;
/// In a room.
const MOST: usize = 8;
/// With fewer objects than this, a room has the time to draw them all as sprites.
const BUSY_ROOM: usize = 6;
const NO_STAGE: usize = 255;

#[derive(Clone)]
pub struct Fixture {
    pub object: ObjectId,
    pub xs: Range<i32>,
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
        let xs = x & !1..(x & !1) + frame.width.max(SIZE);
        let fixture = Self { object: id, xs, lines: bottom - frame.height..bottom };
        (is_still && frame.width.max(frame.height) <= LARGE_SIZE).then_some(fixture)
    }

    fn area(&self) -> usize {
        self.xs.len() * self.lines.len()
    }

    /// It is worth having whatever it adds to the runs.
    pub fn is_dear(&self) -> bool {
        self.area() >= DEAR_AREA
    }

    pub fn can_join(&self, others: &[Self]) -> bool {
        others.len() < MOST && !others.iter().any(|it| it.overlaps(self))
    }

    fn is_large(&self) -> bool {
        self.xs.len().max(self.lines.len()) > SIZE as usize
    }

    fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<i32>, b: &Range<i32>| a.start < b.end && b.start < a.end;
        meet(&self.xs, &other.xs) && meet(&self.lines, &other.lines)
    }
}

/// A room's, and then those that a split game would like as well, from the largest.
#[derive(Default)]
pub struct Wishes {
    pub usual: Vec<Fixture>,
    pub further: Vec<Fixture>,
}

/// Those of each room. Time is only short where creatures think, or in a split game.
pub fn of_rooms(compiled: &Compiled, is_split: bool) -> Vec<Wishes> {
    let game = &compiled.game;
    let mut residents = vec![Vec::new(); game.rooms.len()];
    game.objects.iter_enumerated().for_each(|it| residents[it.1.room.0].push(it));
    // Each change has every view drawn again, which only a large sprite is sure to repay.
    let stays = |object: &Object| {
        let is_kept = |state: &State| state.graphic.is_some() && !game.can_move(state);
        object.states.iter().all(is_kept)
    };
    let rooms = residents.into_iter().enumerate().map(|(room, objects)| {
        let seen = objects.iter().filter(|it| it.1.states[StateId::FIRST].graphic.is_some());
        let seen = seen.count();
        let is_busy = game.mind_parts.brains && seen >= BUSY_ROOM;
        let objects = objects.into_iter().filter(|_| (is_busy || is_split) && room != NO_STAGE);
        let all = objects.filter_map(|(id, object)| Fixture::of(compiled, id, object));
        let (usual, mut further): (Vec<_>, Vec<_>) = all.partition(|it| is_busy && !it.is_large());
        further
            .retain(|it| is_split && (it.is_dear() || seen > 1 && stays(&game.objects[it.object])));
        further.sort_by_key(|it| Reverse(it.area()));
        let mut wishes = Wishes { usual: Vec::new(), further };
        for fixture in usual {
            if fixture.can_join(&wishes.usual) {
                wishes.usual.push(fixture);
            }
        }
        wishes
    });
    rooms.collect()
}

pub fn write(stages: &[&[Fixture]], listing: &mut Listing) {
    let all = || stages.iter().copied().flatten();
    let has_large = all().any(Fixture::is_large);
    listing.constants([
        ("HAS_LARGE_FIXTURES", has_large.into()),
        ("WIDEST_FIXTURE", all().map(|it| it.xs.len()).fold(0, usize::max)),
        ("MOST_FIXTURES", stages.iter().map(|it| it.len()).max().unwrap_or(0)),
        ("FIXTURE_SIZE", SIZE as usize),
        ("NO_STAGE", NO_STAGE),
    ]);
    listing.section("bulk", "fixture_places");
    for (stage, fixtures) in (0..).zip(stages) {
        for Fixture { xs, lines, .. } in *fixtures {
            let place = [stage, xs.start & 255, xs.start >> 8, lines.start, lines.len() as i32];
            listing.bytes(place.into_iter().chain(has_large.then_some(xs.len() as i32)));
        }
    }
    listing.bytes([NO_STAGE]);
}

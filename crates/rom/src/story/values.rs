//! The bytes that a story keeps, as `values` in `lib/scripts.og` has them.

use std::collections::{BTreeMap, BTreeSet};

use crc::{CRC_16_IBM_3740, Crc};
use romancer_game::{CounterId, Game, ObjectId, RoomId};

use crate::module::Module;
use crate::rows;

#[derive(Clone, Copy)]
pub struct Values {
    /// Before it are the high bytes of the objects' clocks.
    first_seen: usize,
    first_counter: usize,
    pub count: usize,
}

impl Values {
    pub fn of(game: &Game) -> Self {
        let first_seen = if rows::long_clocks(game).is_empty() { 0 } else { game.objects.len() };
        let notes_visits = game.options.map || game.rooms.iter().any(|room| room.text.is_some());
        let first_counter = first_seen + if notes_visits { game.sites() } else { 0 };
        Self { first_seen, first_counter, count: first_counter + game.story.counters.len() }
    }

    /// Whether a room has been seen, if any room has a text or the game has a map.
    pub fn seen(self, room: RoomId) -> Option<usize> {
        Some(self.first_seen + room.0).filter(|at| *at < self.first_counter)
    }

    pub fn counter(self, counter: CounterId) -> usize {
        self.first_counter + counter.0
    }

    /// The high byte of an object's clock, if the game has any that needs one.
    pub fn clock(self, object: ObjectId) -> Option<usize> {
        (object.0 < self.first_seen).then_some(object.0)
    }

    /// What a save calls each, if it is ever worth saving.
    fn names(self, game: &Game) -> Vec<Option<String>> {
        let clocks = game.objects.iter_enumerated().take(self.first_seen).map(|(id, object)| {
            let has_clock = game.plot.steps[id].iter().any(|rules| rows::counts_ticks(rules));
            has_clock.then(|| format!("clock {}", object.name))
        });
        let rooms = game.rooms.iter().take(self.first_counter - self.first_seen);
        let seen = rooms.map(|room| {
            (game.options.map || room.text.is_some()).then(|| format!("seen {}", room.name))
        });
        let counters = game.story.counters.iter().map(|counter| Some(counter.name.clone()));
        clocks.chain(seen).chain(counters).collect()
    }

    pub(crate) fn most_saved(self, game: &Game) -> usize {
        self.names(game).into_iter().flatten().count()
    }

    /// What a save knows each by, and the number for those that it leaves out. Of two names with
    /// one checksum, the later takes the next number.
    fn sums(self, game: &Game) -> (Vec<u16>, u16) {
        let names = self.names(game);
        let mut sums = BTreeMap::new();
        let mut taken = BTreeSet::new();
        let mut free_from = |mut sum: u16| {
            while !taken.insert(sum) {
                sum = sum.wrapping_add(1);
            }
            sum
        };
        for name in BTreeSet::from_iter(names.iter().flatten()) {
            sums.insert(
                name,
                free_from(Crc::<u16>::new(&CRC_16_IBM_3740).checksum(name.as_bytes())),
            );
        }
        let never = free_from(0);
        (names.iter().map(|name| name.as_ref().map_or(never, |name| sums[name])).collect(), never)
    }

    pub(super) fn write(self, game: &Game, module: &mut Module) {
        module.constants([
            ("VALUES", self.count.max(1)),
            ("FIRST_SEEN", self.first_seen),
            ("FIRST_COUNTER", self.first_counter),
        ]);
        let counters = || game.story.counters.iter();
        let started = counters().rposition(|counter| counter.start > 0).map_or(0, |last| last + 1);
        module.table("COUNTER_START", "u8", counters().take(started).map(|counter| counter.start));
        module.table("COUNTER_MAX", "u8", counters().map(|counter| counter.max));
        let (sums, never) = self.sums(game);
        module.table("SAVED_VALUE", "u16", sums);
        module.constant("NEVER_SAVED", never);
    }
}

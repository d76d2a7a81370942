//! Finds the stretches that repeat, so that each is stored once.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Bytes that are never parted.
pub type Event = Vec<u8>;

/// What each use of a pattern costs, and the mark at its end.
const USE_BYTES: usize = 2;
const END_BYTES: usize = 1;
/// Far more than any tune gains from, so that noise cannot keep a build waiting.
const MOST_ROUNDS: usize = 150;
const HASH_BASE: u64 = 0x0000_0100_0000_01B3;

/// Some sequences, each as an order in which to play the patterns.
pub struct Patterns {
    pub patterns: Vec<Vec<Event>>,
    pub orders: Vec<Vec<usize>>,
}

/// A stretch of so many events, and each pattern and place in it where that starts.
struct Repeat {
    length: usize,
    places: Vec<(usize, usize)>,
}

fn bytes(events: &[Event]) -> usize {
    events.iter().map(Vec::len).sum()
}

impl Patterns {
    /// Each sequence starts as one pattern. Whatever repeat would save the most is then made a
    /// pattern of its own, again and again.
    pub fn find(sequences: Vec<Vec<Event>>) -> Self {
        let whole =
            |(at, events): (usize, &Vec<_>)| Vec::from_iter((!events.is_empty()).then_some(at));
        let orders = sequences.iter().enumerate().map(whole).collect();
        let mut found = Self { patterns: sequences, orders };
        for _ in 0..MOST_ROUNDS {
            let Some(repeat) = found.best_repeat() else { break };
            found.share(&repeat);
        }
        found
    }

    pub fn bytes(&self) -> usize {
        let stored =
            self.patterns.iter().filter(|it| !it.is_empty()).map(|it| bytes(it) + END_BYTES);
        stored.sum::<usize>() + USE_BYTES * self.orders.iter().map(Vec::len).sum::<usize>()
    }

    fn best_repeat(&self) -> Option<Repeat> {
        let mut uses = vec![0; self.patterns.len()];
        self.orders.iter().flatten().for_each(|&pattern| uses[pattern] += 1);
        let hashes = Vec::from_iter(self.patterns.iter().map(|events| {
            let sums = events.iter().scan(0_u64, |hash, event| {
                *hash = hash.wrapping_mul(HASH_BASE).wrapping_add(FxBuildHasher.hash_one(event));
                Some(*hash)
            });
            Vec::from_iter([0].into_iter().chain(sums))
        }));
        // What is found at one of these lengths is then grown, to reach those between them.
        let lengths = std::iter::successors(Some(2), |length| Some(length + length / 2));
        let repeats = lengths.map_while(|length| self.best_of_length(length, &hashes, &uses));
        let savings = repeats.map(|it| self.grown(it)).map(|it| (self.saving(&it, &uses), it));
        savings.filter(|it| it.0 > 0).max_by_key(|it| it.0).map(|it| it.1)
    }

    fn best_of_length(&self, length: usize, hashes: &[Vec<u64>], uses: &[usize]) -> Option<Repeat> {
        let (mut found, power) = (FxHashMap::default(), HASH_BASE.wrapping_pow(length as u32));
        for (pattern, sums) in hashes.iter().enumerate() {
            for start in 0..sums.len().saturating_sub(length) {
                let hash = sums[start + length].wrapping_sub(sums[start].wrapping_mul(power));
                let places: &mut Vec<(usize, usize)> = found.entry(hash).or_default();
                if places.last().is_none_or(|last| last.0 != pattern || last.1 + length <= start) {
                    places.push((pattern, start));
                }
            }
        }
        let repeats = found.into_values().filter(|places| places.len() > 1);
        let repeats = repeats.map(|places| Repeat { length, places });
        let mut best = repeats.max_by_key(|it| (self.saving(it, uses), it.places[0]))?;
        let first = self.events(best.places[0], length);
        best.places.retain(|&place| self.events(place, length) == first);
        Some(best)
    }

    fn events(&self, (pattern, start): (usize, usize), length: usize) -> &[Event] {
        &self.patterns[pattern][start..][..length]
    }

    /// What would be left of the patterns before each place, and after the last in each.
    fn remainders(&self, repeat: &Repeat) -> impl Iterator<Item = (usize, Range<usize>)> {
        repeat.places.chunk_by(|one, other| one.0 == other.0).flat_map(|places| {
            let (pattern, starts) = (places[0].0, places.iter().map(|place| place.1));
            let ends = [0].into_iter().chain(starts.clone().map(|start| start + repeat.length));
            let gaps = ends.zip(starts.chain([self.patterns[pattern].len()]));
            gaps.map(move |(from, to)| (pattern, from..to))
        })
    }

    fn saving(&self, repeat: &Repeat, uses: &[usize]) -> isize {
        let piece = |pattern: usize| USE_BYTES * uses[pattern] + END_BYTES;
        let stretch = bytes(self.events(repeat.places[0], repeat.length));
        let split = repeat.places.chunk_by(|one, other| one.0 == other.0);
        let before = stretch * repeat.places.len() + split.map(|it| piece(it[0].0)).sum::<usize>();
        let remainders =
            self.remainders(repeat).filter(|it| !it.1.is_empty()).map(|it| piece(it.0));
        let entries = repeat.places.iter().map(|place| USE_BYTES * uses[place.0]);
        before as isize - (stretch + END_BYTES + remainders.chain(entries).sum::<usize>()) as isize
    }

    /// For as far each way as all of its places agree, and do not run into each other.
    fn grown(&self, mut repeat: Repeat) -> Repeat {
        let can_grow = |repeat: &Repeat, offset: isize| {
            let beside = |&(pattern, start): &(usize, usize)| {
                self.patterns[pattern].get(start.checked_add_signed(offset)?)
            };
            let (places, first) = (&repeat.places, beside(&repeat.places[0]));
            first.is_some()
                && places.iter().all(|place| beside(place) == first)
                && places
                    .windows(2)
                    .all(|it| it[0].0 != it[1].0 || it[0].1 + repeat.length < it[1].1)
        };
        while can_grow(&repeat, -1) {
            repeat.places.iter_mut().for_each(|place| place.1 -= 1);
            repeat.length += 1;
        }
        while can_grow(&repeat, repeat.length as isize) {
            repeat.length += 1;
        }
        repeat
    }

    /// A pattern that is split up is left empty, and out of every order.
    fn share(&mut self, repeat: &Repeat) {
        let (shared, mut pieces) = (self.patterns.len(), FxHashMap::<_, Vec<_>>::default());
        let remainders = Vec::from_iter(self.remainders(repeat));
        self.patterns.push(self.events(repeat.places[0], repeat.length).to_vec());
        for (pattern, range) in remainders {
            let pieces = pieces.entry(pattern).or_default();
            pieces.extend((range.start > 0).then_some(shared));
            if !range.is_empty() {
                pieces.push(self.patterns.len());
                self.patterns.push(self.patterns[pattern][range].to_vec());
            }
        }
        pieces.keys().for_each(|&pattern| self.patterns[pattern].clear());
        for order in &mut self.orders {
            *order =
                order.iter().flat_map(|it| pieces.get(it).cloned().unwrap_or(vec![*it])).collect();
        }
    }
}

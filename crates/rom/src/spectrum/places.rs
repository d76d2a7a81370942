//! A small build's lists of scenery, in the form that `add_list` in `asm/spectrum/stage.asm` describes.

use std::collections::BTreeMap;

use bitvec::prelude::*;
use romancer_base::intern;
use romancer_stage::{Art, Piece};

use crate::Compiled;
use crate::assembly::{Build, Listing};

/// So a kind's own part of an x is less than a byte.
const MOST_SHIFT: u32 = 8;
const MOST_LOW_BITS: usize = 9;
/// Their numbers, and the one that ends a list, are bytes.
const MOST_FAMILIES: usize = 255;
/// The T-states that a piece takes to unpack, if it is one of many at odd places.
const PIECE_TIME: usize = 2500;

/// How many lists share one length. In the least build that is worth the time to read through them.
pub fn group(build: Build) -> usize {
    if build.is_least() { 4 } else { 1 }
}

/// What unpacking the longest group of lists adds to a change of room, in T-states.
pub fn time(compiled: &Compiled, build: Build) -> usize {
    let pieces = Vec::from_iter(compiled.scenery.iter().map(|it| it.pieces.len()));
    PIECE_TIME * pieces.chunks(group(build)).map(|it| it.iter().sum()).fold(1, usize::max)
}

/// A piece, as the engine knows it.
pub struct Place {
    pub piece: Piece,
    pub kind: Kind,
    pub x: usize,
}

#[derive(Clone, PartialEq)]
pub struct Kind {
    pub image: String,
    pub line: i32,
    pub flags: usize,
}

/// Kinds that tend to be put in the same places.
#[derive(Default)]
struct Family<'a> {
    /// Each with the x of the first of its pieces.
    kinds: Vec<(&'a Kind, usize)>,
    /// Each bit in which the xs of one kind differ.
    varying: usize,
    /// Those of a step that are written out in full.
    low_bits: usize,
}

impl Family<'_> {
    fn shift(&self) -> u32 {
        self.varying.trailing_zeros().min(MOST_SHIFT)
    }

    fn kind_bits(&self) -> usize {
        self.kinds.len().next_power_of_two().ilog2() as usize
    }
}

/// Families are in the order that their pieces are usually drawn in.
fn family_key(art: Art) -> [usize; 3] {
    match art {
        Art::Side(theme, ..) => [0, theme.0, 0],
        Art::Backdrop(..) | Art::Texture(_) => [1, 0, 0],
        Art::Patch(theme, layer, _) => [2, theme.0, layer],
        Art::Doorway(theme, wall) => [3, theme.0, wall as usize],
        Art::Feature(_) => [4, 0, 0],
    }
}

/// In order of family and then of x, but for those that have to be drawn over an earlier one.
fn sorted(places: &[Place]) -> Vec<&Place> {
    let key = |place: &Place| (family_key(place.piece.art), place.x);
    // A doorway also blacks out the horizon under it.
    let extent = |place: &Place| Piece { height: place.piece.height + 2, ..place.piece };
    let mut sorted: Vec<&Place> = Vec::new();
    for place in places {
        let stays_before =
            |it: &&Place| key(it) <= key(place) || extent(it).comes_within(2, &extent(place));
        sorted.insert(sorted.iter().rposition(stays_before).map_or(0, |at| at + 1), place);
    }
    sorted
}

/// What is written for a piece.
struct Entry {
    family: usize,
    /// How many families on that is from the last piece's. 256 starts the same one again.
    skip: usize,
    step: usize,
    kind: usize,
}

fn entries(
    places: &[&Place],
    family_of: impl Fn(&Place) -> usize,
    families: &[Family<'_>],
) -> Vec<Entry> {
    let (mut last_family, mut last_index) = (0, 0);
    let entry = |place: &&Place| {
        let family = family_of(place);
        let index = place.x >> families[family].shift();
        let goes_on = family == last_family && index >= last_index;
        let skip = if goes_on { 0 } else { (family + 255 - last_family) % 256 + 1 };
        let step = if goes_on { index - last_index } else { index };
        (last_family, last_index) = (family, index);
        let kind = families[family].kinds.iter().take_while(|it| *it.0 != place.kind).count();
        Entry { family, skip, step, kind }
    };
    places.iter().map(entry).collect()
}

#[derive(Default)]
struct Bits(BitVec<u8, Msb0>);

impl Bits {
    fn put(&mut self, value: usize, count: usize) {
        self.0.extend((0..count).rev().map(|bit| value >> bit & 1 != 0));
    }

    fn put_number(&mut self, value: usize, low_bits: usize) {
        self.put(value + (1 << low_bits), number_bits(value, low_bits));
    }
}

fn number_bits(value: usize, low_bits: usize) -> usize {
    2 * ((value >> low_bits) + 1).ilog2() as usize + 1 + low_bits
}

fn group_bytes(lists: &[Vec<Entry>], families: &[Family<'_>]) -> Vec<u8> {
    let mut bits = Bits::default();
    for entries in lists {
        for &Entry { family, skip, step, kind } in entries {
            bits.put_number(skip, 0);
            bits.put_number(step, families[family].low_bits);
            bits.put(kind, families[family].kind_bits());
        }
        bits.put_number(families.len() - entries.last().map_or(0, |it| it.family), 0);
    }
    bits.0.set_uninitialized(false);
    bits.0.into_vec()
}

/// Writes the first so many lists as the shells, and the rest as the stages.
pub fn write(lists: &[Vec<Place>], shells: usize, group: usize, listing: &mut Listing) {
    let keys = lists.iter().flatten().map(|place| (family_key(place.piece.art), 0));
    let mut numbers = BTreeMap::from_iter(keys);
    numbers.values_mut().zip(0..).for_each(|(it, number)| *it = number.min(MOST_FAMILIES - 1));
    let family_of = |place: &Place| numbers[&family_key(place.piece.art)];
    let count = numbers.len().min(MOST_FAMILIES);
    let mut families = Vec::from_iter((0..count).map(|_| Family::default()));
    for place in lists.iter().flatten() {
        let family = &mut families[family_of(place)];
        let kind = intern(&mut family.kinds, (&place.kind, place.x), |it| &it.0);
        family.varying |= family.kinds[kind].1 ^ place.x;
    }
    let lists = Vec::from_iter(lists.iter().map(|it| entries(&sorted(it), family_of, &families)));
    for (number, family) in families.iter_mut().enumerate() {
        let own = lists.iter().flatten().filter(|it| it.family == number);
        let steps = Vec::from_iter(own.map(|it| it.step));
        let length = |&bits: &usize| steps.iter().map(|&it| number_bits(it, bits)).sum::<usize>();
        family.low_bits = (0..=MOST_LOW_BITS).min_by_key(length).unwrap_or(0);
    }
    let groups = [&lists[..shells], &lists[shells..]]
        .map(|lists| Vec::from_iter(lists.chunks(group).map(|it| group_bytes(it, &families))));
    let unit = groups.iter().flatten().map(|it| it.len().div_ceil(255)).fold(1, usize::max);
    listing.constants([("LIST_UNIT", unit), ("FAMILIES", count)]);
    for (name, lists) in ["shells", "stages"].into_iter().zip(&groups) {
        listing.section("tables", name);
        for list in lists {
            let padding = std::iter::repeat_n(0, list.len().next_multiple_of(unit) - list.len());
            let length = [list.len().div_ceil(unit) as u8];
            listing.bytes(length.into_iter().chain(list.iter().copied()).chain(padding));
        }
    }
    write_families(&families, listing);
}

fn write_families(families: &[Family<'_>], listing: &mut Listing) {
    listing.section("tables", "families");
    for (number, family) in families.iter().enumerate() {
        listing.bytes([family.low_bits, family.kind_bits(), family.shift() as usize + 1]);
        listing.words([format!("kinds_{number}")]);
    }
    for (number, family) in families.iter().enumerate() {
        listing.section("tables", format_args!("kinds_{number}"));
        for (Kind { image, line, flags }, x) in &family.kinds {
            let own = x % (1 << family.shift());
            listing.line(format_args!(" dw {image}\n db {own},{flags},{line}"));
        }
    }
}

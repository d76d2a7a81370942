//! A small build's lists of scenery, in the form that `add_list` in `asm/spectrum/stage.asm` describes.

use std::collections::{BTreeMap, BTreeSet};

use bitvec::prelude::*;
use romancer_base::intern;

/// Those of any x.
const X_BITS: usize = 10;
const MOST_CHOICES: usize = 255;

/// A piece, as the engine knows it.
pub struct Place {
    pub kind: Kind,
    pub x: usize,
}

#[derive(Clone, PartialEq)]
pub struct Kind {
    pub image: String,
    pub line: i32,
    pub flags: usize,
    /// The kinds of a family choose among the same places.
    pub family: Option<usize>,
}

pub struct Packed {
    pub kind_bits: usize,
    /// A line of assembly for each.
    pub kinds: Vec<String>,
    pub choices: Vec<usize>,
    /// Each has its length first.
    pub lists: Vec<Vec<u8>>,
}

fn bits_for(choices: usize) -> usize {
    choices.next_power_of_two().ilog2() as usize
}

pub fn pack(lists: &[Vec<Place>]) -> Packed {
    let (mut kinds, mut families) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
    for Place { kind, x } in lists.iter().flatten() {
        intern(&mut kinds, kind, |kind| kind);
        families.entry(kind.family).or_default().push(*x);
    }
    // Each family's range of the choices, if having those is the shorter.
    let (mut choices, mut ranges) = (Vec::new(), BTreeMap::new());
    for (family, all) in families {
        let own = BTreeSet::from_iter(all.iter().copied());
        let saved = all.len() * (X_BITS - bits_for(own.len()));
        if saved > 16 * own.len() && choices.len() + own.len() <= MOST_CHOICES {
            ranges.insert(family, choices.len()..choices.len() + own.len());
            choices.extend(own);
        }
    }
    let kind_bits = bits_for(kinds.len() + 1);
    let x_bits = |kind: &Kind| ranges.get(&kind.family).map_or(X_BITS, |it| bits_for(it.len()));
    let list = |places: &Vec<Place>| {
        let mut bits = BitVec::<u8, Msb0>::new();
        let mut put =
            |value: usize, count| bits.extend((0..count).rev().map(|it| value >> it & 1 != 0));
        for Place { kind, x } in places {
            put(1 + kinds.iter().take_while(|&&other| other != kind).count(), kind_bits);
            let own = ranges.get(&kind.family).map(|range| &choices[range.clone()]);
            put(own.map_or(*x, |own| own.partition_point(|it| it < x)), x_bits(kind));
        }
        bits.truncate(bits.last_one().map_or(0, |last| last + 1));
        bits.set_uninitialized(false);
        let bytes = bits.into_vec();
        [vec![bytes.len() as u8], bytes].concat()
    };
    let lists = lists.iter().map(list).collect();
    let line = |kind: &&Kind| {
        let first = ranges.get(&kind.family).map_or(0, |range| range.start + 1);
        format!(" dw {}\n db {first},{},{}", kind.image, kind.flags | x_bits(kind), kind.line)
    };
    Packed { kind_bits, kinds: kinds.iter().map(line).collect(), lists, choices }
}

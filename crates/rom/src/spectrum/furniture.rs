//! The most memory and time that a chamber's furniture can take, whatever the ROM chooses.

use std::cmp::Reverse;

use romancer_game::{List, Origin, Room, RoomId};
use romancer_stage::furniture::{self, Kind};
use romancer_stage::{Piece, Scenery};

use super::runs::{BANDS, Column, Mark, Needs, RUN_HEADER, columns, marks};
use super::slices::{self, Slices};
use crate::Compiled;

/// Every column that takes in any of a piece starts less than this far from it.
const MARGIN: i32 = 16;
/// The T-states for passing over a piece in each column of a view.
const SEARCH: usize = 40 * 32;

/// What furniture adds to a shell's [`super::runs::Need`].
pub struct Burden {
    /// For each band, with one view, two and four.
    pub rings: [[usize; 2]; 3],
    pub stepped_rings: [usize; 2],
    pub making: [usize; 2],
    pub slowest: [usize; 2],
    /// The shell's columns, as it might well be furnished.
    pub usual: Vec<Column>,
}

fn shell_of<'a>(compiled: &'a Compiled, scenery: &Scenery) -> Option<(&'a Room, &'a [Kind])> {
    let room = &compiled.game.rooms[scenery.room?];
    Some((room, compiled.furniture.kinds_in(room))).filter(|it| !it.1.is_empty())
}

pub fn most_pieces(compiled: &Compiled, scenery: &Scenery) -> usize {
    shell_of(compiled, scenery).map_or(0, |_| furniture::most_pieces(scenery.sections))
}

/// Of each kind's `pictures`, those that cost most and could be in a room together.
pub fn dearest(
    compiled: &Compiled,
    room: RoomId,
    pictures: &[usize],
    costs: &[usize],
) -> Vec<usize> {
    let Some(&Room { origin: Origin::Shell(decor), sections, .. }) = compiled.game.rooms.get(room)
    else {
        return Vec::new();
    };
    let mut own = pictures[compiled.furniture.decors[decor].clone()].to_vec();
    own.sort_by_key(|&it| (Reverse(costs[it]), it));
    own.dedup();
    own.truncate(furniture::most_pieces(sections));
    own
}

/// A stage for each kind alone, as none is ever in front of anything but a horizon.
pub fn showrooms(compiled: &Compiled) -> Vec<Scenery> {
    let compiled = compiled.stored();
    let rooms = compiled.game.regions.decors.iter().zip(&compiled.furniture.decors);
    let rooms = rooms.flat_map(|(decor, kinds)| {
        compiled.furniture.kinds[kinds.clone()].iter().map(|kind| Scenery {
            pieces: vec![kind.piece_at(2)],
            ..compiled.scenery[decor.first_shell].clone()
        })
    });
    rooms.collect()
}

/// The columns round a piece, without it and with it.
type Around = Vec<[Column; 2]>;

fn around(piece: Piece, fixed: &[Mark], slices: &Slices, reach: i32) -> Around {
    let (left, width) = ((piece.x - MARGIN) & !7, piece.width + 2 * MARGIN + 8);
    let shift = |mark: &Mark| {
        let mut moved = mark.clone();
        moved.xs = mark.xs.start - left..mark.xs.end - left;
        moved
    };
    let is_near = |mark: &Mark| mark.xs.end > -MARGIN && mark.xs.start < width + MARGIN;
    let near = Vec::from_iter(fixed.iter().map(shift).filter(is_near));
    let own = Vec::from_iter(marks(&[piece], slices).iter().map(shift));
    let with = columns(width, near.iter().chain(&own), reach);
    columns(width, &near, reach).into_iter().zip(with).map(Into::into).collect()
}

impl Burden {
    pub fn of(
        compiled: &Compiled,
        (scenery, can_scroll): (&Scenery, bool),
        slices: &Slices,
    ) -> Option<Self> {
        let (game, catalogue, (room, kinds)) =
            (&compiled.game, &compiled.furniture, shell_of(compiled, scenery)?);
        let id = scenery.room?;
        let (taken, fixed) = (&catalogue.taken[id], marks(&slices::pieces(game, scenery), slices));
        // For each reach, each kind in each place that it can have.
        let [own, wide] = [0, 2].map(|reach| {
            let places = |kind: &Kind| {
                Vec::from_iter(
                    kind.starts(taken).map(|it| around(kind.piece_at(it), &fixed, slices, reach)),
                )
            };
            Vec::from_iter(kinds.iter().map(places))
        });
        let most = |(kinds, shifts): (&[Vec<Around>], usize),
                    each,
                    size: &dyn Fn(&Column) -> usize| {
            let added = |columns: &Around| {
                let sums = (0..shifts).map(|shift| {
                    columns[shift..].iter().step_by(4).map(|it| size(&it[1]) - size(&it[0])).sum()
                });
                each + sums.fold(0, usize::max)
            };
            let amounts = kinds.iter().map(|places| places.iter().map(added).collect());
            catalogue.most(game, id, &Vec::from_iter(amounts))
        };
        let shifts = if can_scroll { 4 } else { 1 };
        let [stepped_rings, lone, four] = [(&own[..], 1), (&own, shifts), (&wide, shifts)]
            .map(|it| [0, 1].map(|band| most(it, 0, &|it| it.bytes[band])));
        let mut rings = [lone, lone, four];
        let base = columns(scenery.width(), &fixed, 0);
        // A ring that slides has space for one more of its longest record.
        for (band, lines) in BANDS.into_iter().enumerate() {
            let longest = base
                .iter()
                .step_by(if can_scroll { 1 } else { 4 })
                .map(|it| it.bytes[band])
                .fold(0, usize::max);
            rings[1..].iter_mut().for_each(|it| it[band] += RUN_HEADER + lines.len() - longest);
        }
        let making =
            [false, true].map(|is_lean| most((&wide, shifts), SEARCH, &|it| it.time(is_lean)));
        let slowest = [false, true].map(|is_lean| {
            let times = wide.iter().flatten().flatten().map(|it| it[1].time(is_lean));
            times.fold(0, usize::max)
        });
        let is_known = |piece: &Piece| kinds.iter().any(|kind| kind.piece.art == piece.art);
        let sample = room.features.iter().map(|it| Piece::of_feature(game, it)).filter(is_known);
        let sample = marks(&Vec::from_iter(sample), slices);
        let usual = columns(scenery.width(), fixed.iter().chain(&sample), 2);
        Some(Self { rings, stepped_rings, making, slowest, usual })
    }
}

/// What each room's scenery takes in each band, with a stepped view, or one, two or four. A shell's is the most
/// that any chamber's could.
pub fn view_bytes(compiled: &Compiled) -> List<RoomId, [[usize; 2]; 4]> {
    let needs = Needs::of(compiled, false).stages.into_iter().take(compiled.scenery.len());
    needs.map(|need| [need.stepped_rings, need.rings[0], need.rings[1], need.rings[2]]).collect()
}

//! What the ROM can furnish a region's rooms with, and where. `lib/regions/furniture.og` chooses.
//!
//! A wall is divided into the NES's *blocks* of 16 pixels, and a piece has whole blocks to itself.
//! So it looks the same in any shell, and has its own colours. There is a block between any two,
//! so none of the Spectrum's columns has both, and what each adds to a view can be summed.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use romancer_game::{
    FAR_FROM_FRONT, Feature, Game, List, Origin, Position, Room, RoomId, SECTION_WIDTH,
    SHELLS_IN_A_FURNISHING, Wall,
};

use crate::fitting::Colours;
use crate::painting::{Painting, Stamp};
use crate::{Art, BAND_LINE, BLOCK, FRONT_LINE, Piece, ROOM_LEFT, Scenery};

/// The parts of a block that a piece can need: the wall above `LOW_LINE`, all that is below, and
/// the way to a doorway in the front wall.
pub const HIGH: u8 = 1;
pub const LOW: u8 = 2;
pub const FRONT: u8 = 4;
const LOW_LINE: i32 = 56;
/// What one room's furniture may cost, unless one piece costs more.
const USUAL_ALLOWANCE: usize = 60;
/// What a run of the Spectrum's takes besides its lines.
const RUN_BYTES: i32 = 6;

pub struct Kind {
    /// As it would be in the room's first blocks.
    pub feature: Feature,
    pub piece: Piece,
    pub blocks: usize,
    pub parts: u8,
    /// The most of the NES's tiles that it takes.
    pub tiles: usize,
    /// Those, or about an eighth of the bytes that the Spectrum scrolls for it, if that is more.
    pub cost: usize,
    /// For each block that it could start in, from the second.
    pub stamps: Vec<Stamp>,
}

#[derive(Default)]
pub struct Catalogue {
    pub kinds: Vec<Kind>,
    /// Which of those each decor has.
    pub decors: Vec<Range<usize>>,
    /// For each section of a shell, the parts that its own scenery is in. Other rooms have none.
    pub taken: List<RoomId, Vec<u8>>,
    /// What a room's furniture may cost.
    pub allowance: usize,
}

/// In a room of so many sections.
pub fn most_pieces(sections: u8) -> usize {
    usize::from(sections) / 2 + 1
}

fn parts_of_wall(piece: &Piece) -> u8 {
    HIGH * u8::from(piece.line < LOW_LINE) + LOW * u8::from(piece.line + piece.height > LOW_LINE)
}

impl Kind {
    /// `bare` is the widest of its shells, with nothing in it.
    fn new(game: &Game, feature: &Feature, (bare, painting): (&Scenery, &Painting)) -> Self {
        let blocks = game.graphics[feature.graphic].width.div_ceil(BLOCK as usize);
        let at = Position { x: BLOCK * blocks as i32 / 2, ..feature.at };
        let feature = Feature { at, ..*feature };
        let piece = Piece::of_feature(game, &feature);
        let steps = Art::Doorway(bare.theme, Wall::Front).standing(game, 0, FRONT_LINE);
        let is_deep = at.y > FAR_FROM_FRONT || piece.shares_a_row(&steps);
        let parts = parts_of_wall(&piece) + FRONT * u8::from(is_deep);
        let mut kind =
            Self { feature, piece, blocks, parts, tiles: 0, cost: 0, stamps: Vec::new() };
        let starts = 1..2 * usize::from(bare.sections) - blocks;
        kind.stamps = starts.map(|it| painting.stamp(game, bare, &kind.piece_at(it))).collect();
        let tiles = |it: &Stamp| HashSet::<_>::from_iter(it.cells.iter().map(|it| &it.2)).len();
        kind.tiles = kind.stamps.iter().map(tiles).fold(1, usize::max);
        let runs =
            i32::from(piece.line < BAND_LINE) + i32::from(piece.line + piece.height > BAND_LINE);
        let bytes = (piece.width / 8 + 1) * (piece.height + RUN_BYTES * runs);
        kind.cost = kind.tiles.max(bytes as usize / 8);
        kind
    }

    pub fn feature_at(&self, block: usize) -> Feature {
        let at = Position { x: self.feature.at.x + BLOCK * block as i32, ..self.feature.at };
        Feature { at, ..self.feature }
    }

    pub fn piece_at(&self, block: usize) -> Piece {
        Piece { x: self.piece.x + BLOCK * block as i32, ..self.piece }
    }

    /// The blocks that it can start in, clear of a shell's corners and of what is `taken`.
    pub fn starts(&self, taken: &[u8]) -> impl Iterator<Item = usize> {
        let is_free = move |block: usize| taken[block / 2] & self.parts == 0;
        (1..2 * taken.len() - self.blocks).filter(move |&it| (it..it + self.blocks).all(is_free))
    }
}

fn taken(game: &Game, scenery: &Scenery, kinds: &[Kind]) -> Vec<u8> {
    let pieces = [&scenery.shell(game)[..], &scenery.pieces, &scenery.only_on_nes].concat();
    let parts = |piece: &Piece| match piece.art.doorway() {
        Some(Wall::Back) => HIGH | LOW,
        Some(Wall::Front) => 0,
        _ if kinds.iter().any(|kind| kind.piece.shares_a_row(piece)) => parts_of_wall(piece),
        _ => 0,
    };
    let usable = ROOM_LEFT + BLOCK..scenery.width() - ROOM_LEFT - BLOCK;
    let section = |section: i32| {
        let left = ROOM_LEFT + SECTION_WIDTH * section;
        let (left, right) = (left.max(usable.start), (left + SECTION_WIDTH).min(usable.end));
        let here = pieces.iter().filter(|it| it.x < right && left < it.x + it.width);
        here.fold(0, |all, piece| all | parts(piece))
    };
    (0..scenery.sections.into()).map(section).collect()
}

impl Catalogue {
    /// `panel` is the NES's last palette, and `tiles` is how many its stages can count on.
    pub fn of(game: &Game, scenery: &List<RoomId, Scenery>, panel: Colours, tiles: usize) -> Self {
        let mut all = Self { taken: vec![Vec::new(); scenery.len()].into(), ..Self::default() };
        for decor in &game.regions.decors {
            let shells = (decor.first_shell.0..).take(decor.furnishings * SHELLS_IN_A_FURNISHING);
            let sections = shells.clone().map(|it| scenery[RoomId(it)].sections).fold(0, u8::max);
            let (pieces, only_on_nes) = Default::default();
            let bare = Scenery { sections, pieces, only_on_nes, ..scenery[decor.first_shell] };
            let (painting, first) = (Painting::bare(game, &bare, panel), all.kinds.len());
            all.kinds
                .extend(decor.furniture.iter().map(|it| Kind::new(game, it, (&bare, &painting))));
            all.decors.push(first..all.kinds.len());
            for shell in shells.map(RoomId) {
                all.taken[shell] = taken(game, &scenery[shell], &all.kinds[first..]);
            }
        }
        let dearest = all.kinds.iter().map(|kind| kind.cost).fold(USUAL_ALLOWANCE, usize::max);
        Self { allowance: dearest.min(tiles / 2), ..all }
    }

    /// Those of a shell. Any other room has none.
    pub fn kinds_in(&self, room: &Room) -> &[Kind] {
        let Origin::Shell(decor) = room.origin else { return &[] };
        &self.kinds[self.decors[decor].clone()]
    }

    /// The most that a shell's furniture can come to, given what each of its kinds does in each of
    /// its [`Kind::starts`].
    pub fn most(&self, game: &Game, shell: RoomId, amounts: &[Vec<usize>]) -> usize {
        let (room, taken) = (&game.rooms[shell], &self.taken[shell]);
        let mut places = Vec::new();
        for (kind, amounts) in self.kinds_in(room).iter().zip(amounts) {
            places.extend(kind.starts(taken).zip(amounts).map(|(at, &it)| (at, kind, it as u32)));
        }
        places.sort_by_key(|place| Reverse(place.0));
        // From each block on, for each allowance. Each turn allows one piece more.
        let mut best = vec![vec![0; self.allowance + 1]; 2 * taken.len() + 1];
        for _ in 0..most_pieces(room.sections) {
            let (fewer, mut places) = (best.clone(), places.iter().peekable());
            for block in (0..2 * taken.len()).rev() {
                best[block] = best[block + 1].clone();
                while let Some((_, kind, amount)) = places.next_if(|it| it.0 == block) {
                    let rest =
                        best[block].iter_mut().skip(kind.cost).zip(&fewer[block + kind.blocks + 1]);
                    rest.for_each(|(most, others)| *most = (others + amount).max(*most));
                }
            }
        }
        best[0][self.allowance] as usize
    }

    /// How many of the NES's tiles a room keeps for its furniture.
    pub fn tiles(&self, game: &Game, room: RoomId) -> usize {
        let kinds = self.kinds_in(&game.rooms[room]).iter();
        self.most(game, room, &Vec::from_iter(kinds.map(|it| vec![it.tiles; it.stamps.len()])))
    }

    /// That of a piece in a chamber, given the chamber's shell.
    pub fn stamp(&self, shell: &Room, piece: &Piece) -> Option<&Stamp> {
        let is_it = |kind: &&Kind| Piece { x: piece.x, ..kind.piece } == *piece;
        let kind = self.kinds_in(shell).iter().find(is_it)?;
        kind.stamps.get(((piece.x - kind.piece.x) / BLOCK - 1) as usize)
    }
}

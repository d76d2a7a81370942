//! A small build can leave doorways out of its lists of scenery, as the rules have found where they
//! are. `asm/spectrum/doorways.asm` puts them back.

use romancer_game::{Doorway, Game, RoomId, SECTION_WIDTH, ThemeId, Wall};
use romancer_stage::{Art, Piece, ROOM_LEFT};
use rustc_hash::FxHashMap;

use crate::Compiled;

/// With fewer than about so many, listing them takes less than the code, and than a theme's kinds.
const LEAST: usize = 80;
const LEAST_A_THEME: usize = 12;

/// Each kind, as it would be with 0 for the rules' `along`. The right wall's x is from its corner.
pub struct Kinds(FxHashMap<Art, Piece>);

/// How far a doorway is from its kind, across and down.
fn offset(game: &Game, room: RoomId, side: &Doorway<'_>) -> [i32; 2] {
    match side.wall {
        Wall::Left => [-side.along, side.along],
        Wall::Right => {
            [SECTION_WIDTH * i32::from(game.rooms[room].sections) + side.along, side.along]
        }
        _ => [ROOM_LEFT + side.along, 0],
    }
}

impl Kinds {
    /// Nothing, unless that is worth it, and would give every room just the doorways that it has.
    pub fn of(compiled: &Compiled) -> Option<Self> {
        let (game, mut kinds, mut count) = (&compiled.game, FxHashMap::default(), 0);
        for ((room, scenery), sides) in compiled.scenery.iter_enumerated().zip(game.doorways()) {
            let (pieces, is_doorway) = (&scenery.pieces, |it: &Piece| it.art.doorway().is_some());
            let sides = Vec::from_iter(sides.iter().filter(|side| side.door.object.is_none()));
            let first = pieces.iter().position(is_doorway).unwrap_or(0);
            let doorways = Vec::from_iter(pieces.iter().filter(|it| is_doorway(it)));
            // They will be drawn before the rest, and black out the horizon under them.
            let is_clear = |it: &&Piece| {
                let extent = Piece { height: it.height + 2, ..**it };
                !pieces[..first].iter().any(|earlier| earlier.comes_within(2, &extent))
            };
            (sides.len() == doorways.len() && doorways.iter().all(is_clear)).then_some(())?;
            for (side, piece) in sides.into_iter().zip(doorways) {
                let [across, down] = offset(game, room, side);
                // Its x has been rounded down, and its kind's is even.
                let kind =
                    Piece { x: (piece.x - across + 1) & !1, line: piece.line - down, ..*piece };
                let kind = kinds.entry(piece.art).or_insert(kind);
                ([(kind.x + across) & !1, kind.line + down] == [piece.x, piece.line])
                    .then_some(())?;
                count += 1;
            }
        }
        let is_worthwhile = count >= LEAST + LEAST_A_THEME * game.themes.len();
        (is_worthwhile && !game.regions.exist()).then_some(Self(kinds))
    }

    /// For each theme, that of each wall in the rules' order, if any room has it.
    pub fn each(&self, game: &Game) -> impl Iterator<Item = Option<Piece>> {
        let walls = [Wall::Left, Wall::Right, Wall::Back, Wall::Front];
        let arts = (0..game.themes.len())
            .flat_map(move |it| walls.map(|wall| Art::Doorway(ThemeId(it), wall)));
        arts.map(|art| self.0.get(&art).copied())
    }
}

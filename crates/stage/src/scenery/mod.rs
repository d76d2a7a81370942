//! The parts of a room that have no state.

pub mod backdrop;
mod patches;

pub use patches::BAND_LINE;

use romancer_game::{
    Colour, DOORWAY_DEPTH, DOORWAY_WIDTH, Feature, Game, Graphic, GraphicId, List, Origin, Part,
    Room, RoomId, SECTION_WIDTH, ThemeId, Wall,
};

use crate::{BLOCK, BLOCK_OFFSET, Bitmap, CEILING_LINE, FLOOR_LINE, FRONT_LINE, Pixel, ROOM_LEFT};

/// What a piece of scenery shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Art {
    /// A piece of the left-hand side, mirrored for the right.
    Side(ThemeId, Part, Wall),
    /// With which of the theme's patches it is, and which of their sprites.
    Patch(ThemeId, usize, usize),
    Texture(GraphicId),
    Doorway(ThemeId, Wall),
    Feature(GraphicId),
    /// A part of a room's backdrop as the Spectrum shows it: its left, top, width and height.
    Backdrop(RoomId, [i32; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub art: Art,
    /// Its top left corner on the stage.
    pub x: i32,
    pub line: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone)]
pub struct Scenery {
    pub sections: u8,
    pub theme: ThemeId,
    pub colour: Colour,
    /// Absent for the title's.
    pub room: Option<RoomId>,
    /// What is drawn after the [`shell`], in order.
    pub pieces: Vec<Piece>,
    /// Patches that the Spectrum has no time for.
    pub only_on_nes: Vec<Piece>,
}

/// A strip that repeats in every section.
pub struct Horizon {
    pub pattern: Bitmap,
    pub line: i32,
    /// How far from each end of the stage it stops.
    pub inset: i32,
    /// The wall whose doorways break it.
    pub wall: Option<Wall>,
}

fn doorway_part(wall: Wall) -> Part {
    match wall {
        Wall::Back => Part::Arch,
        Wall::Front => Part::Steps,
        _ => Part::SideArch,
    }
}

impl Art {
    /// Absent for a backdrop, and for a doorway that is only a gap.
    pub fn graphic(self, game: &Game) -> Option<&Graphic> {
        match self {
            Self::Side(theme, part, _) => game.themes[theme].part(part),
            Self::Patch(theme, layer, sprite) => {
                Some(&game.themes[theme].patches[layer].sprites[sprite])
            }
            Self::Doorway(theme, wall) => game.themes[theme].part(doorway_part(wall)),
            Self::Feature(graphic) | Self::Texture(graphic) => Some(&game.graphics[graphic]),
            Self::Backdrop(..) => None,
        }
    }

    pub fn bitmap(self, game: &Game) -> Bitmap {
        match (self, self.graphic(game).map(|graphic| Bitmap::of(graphic, 0))) {
            (Self::Backdrop(room, place), _) => backdrop::in_two_colours(&game.rooms[room], place),
            (_, None) => Bitmap::blank(DOORWAY_WIDTH, 1),
            (Self::Side(.., Wall::Right) | Self::Doorway(_, Wall::Right), Some(left)) => {
                left.mirrored()
            }
            (_, Some(bitmap)) => bitmap,
        }
    }

    /// The wall that it is a doorway in, if it is one.
    pub fn doorway(self) -> Option<Wall> {
        if let Self::Doorway(_, wall) = self { Some(wall) } else { None }
    }

    /// With the left of its base at a place on the stage, and as high as the window allows.
    pub(crate) fn standing(self, game: &Game, x: i32, bottom: i32) -> Piece {
        let size = self.graphic(game).map(|it| (it.width as i32, it.height as i32));
        let (width, height) = size.unwrap_or((DOORWAY_WIDTH, 1));
        Piece { art: self, x, line: (bottom - height).max(0), width, height }
    }

    fn centred(self, game: &Game, x: i32, bottom: i32) -> Piece {
        let piece = self.standing(game, ROOM_LEFT + x, bottom);
        Piece { x: piece.x - piece.width / 2, ..piece }
    }
}

impl Piece {
    pub fn of_feature(game: &Game, &Feature { graphic, at, .. }: &Feature) -> Self {
        Art::Feature(graphic).centred(game, at.x, FLOOR_LINE + at.y - at.height)
    }

    /// Of blocks.
    pub(crate) fn shares_a_row(&self, other: &Self) -> bool {
        let rows =
            |it: &Self| [it.line, it.line + it.height - 1].map(|y| (y + BLOCK_OFFSET) / BLOCK);
        let ([top, bottom], [other_top, other_bottom]) = (rows(self), rows(other));
        top <= other_bottom && other_top <= bottom
    }

    pub fn comes_within(&self, margin: i32, other: &Self) -> bool {
        let across =
            self.x < other.x + other.width + margin && other.x < self.x + self.width + margin;
        across && self.line < other.line + other.height && other.line < self.line + self.height
    }
}

/// One that the theme leaves out is blank.
pub fn horizons(game: &Game, theme: ThemeId) -> [Horizon; 3] {
    let horizon = |part, (line, height), inset, wall| {
        let art = game.themes[theme].part(part).map(|graphic| Bitmap::of(graphic, 0));
        Horizon { pattern: art.unwrap_or(Bitmap::blank(SECTION_WIDTH, height)), line, inset, wall }
    };
    [
        horizon(Part::CeilingLine, (CEILING_LINE, 1), ROOM_LEFT, None),
        horizon(Part::FloorLine, (FLOOR_LINE - 2, 2), ROOM_LEFT, Some(Wall::Back)),
        horizon(Part::FrontLine, (FRONT_LINE, 1), 8, Some(Wall::Front)),
    ]
}

/// The corners and the side walls' edges, from the top down.
pub fn shell(game: &Game, theme: ThemeId, sections: u8) -> Vec<Piece> {
    // Each with where its right edge and its foot go. A corner stands astride the wall's end.
    let left_side = [
        (Part::CeilingEdge, 0, CEILING_LINE),
        (Part::Corner, game.themes[theme].corner_shift, FLOOR_LINE - 2),
        (Part::FloorEdge, 0, FLOOR_LINE + 24),
        (Part::FloorEdge, -24, FLOOR_LINE + 48),
    ];
    let right = ROOM_LEFT + SECTION_WIDTH * i32::from(sections);
    let both_sides = |(part, edge, bottom)| {
        let width = game.themes[theme].part(part)?.width as i32;
        let x = edge - if part == Part::Corner { width / 2 } else { width };
        let places = [(Wall::Left, ROOM_LEFT + x), (Wall::Right, right - x - width)];
        Some(places.map(|(wall, x)| Art::Side(theme, part, wall).standing(game, x, bottom)))
    };
    left_side.into_iter().filter_map(both_sides).flatten().collect()
}

fn doorway(game: &Game, room: &Room, wall: Wall, along: i32) -> Piece {
    let bottom = match wall {
        Wall::Back => FLOOR_LINE - 2,
        Wall::Front => FRONT_LINE,
        _ => FLOOR_LINE + along + DOORWAY_DEPTH / 2,
    };
    let piece = Art::Doorway(room.theme, wall).centred(game, room.doorway(wall, along).x, bottom);
    // The Spectrum draws at even pixels only, and the gap in the horizon has to match.
    Piece { x: piece.x & !1, ..piece }
}

/// Every doorway of a room, and whether it is drawn. One with an object in it is not.
pub(crate) fn doorways(
    game: &Game,
    room: &Room,
    sides: &[romancer_game::Doorway<'_>],
) -> Vec<(Piece, bool)> {
    let pieces = sides.iter().map(|side| {
        let piece = doorway(game, room, side.wall, side.along);
        let shows = !side.wall.is_side() || piece.art.graphic(game).is_some();
        (piece, shows && side.door.object.is_none())
    });
    pieces.collect()
}

impl Scenery {
    pub fn of_rooms(game: &Game) -> List<RoomId, Self> {
        let rooms = game.rooms.iter_enumerated().zip(game.doorways());
        let scenery = rooms.map(|((id, room), sides)| {
            let (sections, theme, colour) = (room.sections, room.theme, room.colour);
            let (pieces, only_on_nes) = Default::default();
            let bare = Self { sections, theme, colour, room: Some(id), pieces, only_on_nes };
            // Only its chambers are ever seen.
            if matches!(room.origin, Origin::Region(_)) {
                return bare;
            }
            let mut features: Vec<_> = room.features.iter().collect();
            features.sort_by_key(|feature| feature.at.y);
            let is_drawn = !game.is_furnished_in_play(id);
            let features = features.into_iter().map(|it| (Piece::of_feature(game, it), is_drawn));
            let given = Vec::from_iter(doorways(game, room, &sides).into_iter().chain(features));
            let mut pieces = backdrop::pieces(id, room);
            let taken = pieces.iter().chain(given.iter().map(|(piece, _)| piece));
            let (mut patches, mut only_on_nes) = patches::strew(game, id, taken.copied().collect());
            for list in [&mut patches, &mut only_on_nes] {
                list.retain(|patch| !patches::is_under_furniture(game, room, patch));
            }
            pieces.extend(patches);
            pieces.extend(
                given.into_iter().filter_map(|(piece, is_drawn)| is_drawn.then_some(piece)),
            );
            Self { pieces, only_on_nes, ..bare }
        });
        scenery.collect()
    }

    pub fn shell(&self, game: &Game) -> Vec<Piece> {
        shell(game, self.theme, self.sections)
    }

    pub fn width(&self) -> i32 {
        SECTION_WIDTH * i32::from(self.sections) + 2 * ROOM_LEFT
    }

    /// The whole stage as the Spectrum has it. Where it is clear there is nothing but wall or floor.
    pub fn bitmap(&self, game: &Game) -> Bitmap {
        let mut stage = Bitmap::blank(self.width(), crate::WINDOW_HEIGHT);
        self.draw_horizons(game, &mut stage);
        for piece in self.shell(game).iter().chain(&self.pieces) {
            stage.draw(&piece.art.bitmap(game), piece.x, piece.line);
        }
        stage
    }

    pub(crate) fn draw_horizons(&self, game: &Game, stage: &mut Bitmap) {
        for Horizon { pattern, line, inset, wall } in horizons(game, self.theme) {
            let gaps = self.pieces.iter().filter(|it| wall.is_some() && it.art.doorway() == wall);
            let gaps = Vec::from_iter(gaps);
            let strip = Bitmap::new(self.width() - inset, pattern.height, |x, y| {
                let is_broken =
                    x < inset || gaps.iter().any(|gap| (gap.x..gap.x + gap.width).contains(&x));
                if is_broken { Pixel::Clear } else { pattern.get(x % SECTION_WIDTH, y) }
            });
            stage.draw(&strip, 0, line);
        }
    }
}

//! Draws the shells that regions choose their rooms from.
//!
//! Saves depend on the shells' widths, and so on every throw of the dice here.

use romancer_base::Span;
use romancer_game::{
    DOORWAY_WIDTH, Decor, Door, FAR_FROM_FRONT, Feature, Game, GraphicId, Origin, Room, RoomId,
    SECTION_WIDTH, SHELLS_IN_A_FURNISHING, SIDE_DOORWAY, Wall,
};

use crate::rooms::recipes::{Furniture, Look};

const KINDS_IN_A_ROOM: usize = 3;
const GAP: i32 = 8;

/// The same numbers on every computer.
struct Dice(u32);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 16) as usize % limit
    }
}

pub fn name_sum(name: &str) -> u16 {
    name.bytes().fold(0, |sum: u16, byte| sum.wrapping_mul(251).wrapping_add(byte.into()))
}

/// The ROM is given no more than so many `kinds` of its furniture.
pub fn add_decor(game: &mut Game, (look, kinds): (&Look, usize), site: RoomId) {
    let (site, number) = (game.rooms[site].clone(), game.regions.decors.len());
    let names = look.furniture.iter().map(|piece| &*game.graphics[piece.graphic].name);
    let mut dice = Dice(name_sum(&String::from_iter(names)).into());
    game.regions.decors.push(Decor {
        first_shell: game.rooms.next_key(),
        furnishings: look.furnishings,
        furniture: look.furniture.iter().take(kinds).map(|it| it.at(0, site.span)).collect(),
        sprites: Vec::new(),
    });
    for walls in (0..look.furnishings).flat_map(|_| 1..=SHELLS_IN_A_FURNISHING as u8) {
        let (id, sections) = (game.rooms.next_key(), sections(look, walls, &mut dice));
        let doors = Wall::ALL.into_iter().filter(|wall| walls & wall.bit() != 0).map(|wall| {
            let middle = SECTION_WIDTH * (1 + dice.below(usize::from(sections) - 2) as i32) + 16;
            let at = if wall.is_side() { SIDE_DOORWAY } else { middle };
            Door {
                from: id,
                to: id,
                at,
                oneway: true,
                creatures: false,
                ..Door::plain(wall, site.span)
            }
        });
        let doors = Vec::from_iter(doors);
        let features = keep_clear(game, (&look.furniture, site.span), sections, &doors, &mut dice);
        game.doors.extend(doors);
        let (label, text, origin) = (None, None, Origin::Shell(number));
        game.rooms.push(Room { sections, features, label, text, origin, ..site.clone() });
    }
}

/// A dead end is a closet. Where three ways meet there is a hall, and a gallery runs from side to side.
fn sections(look: &Look, walls: u8, dice: &mut Dice) -> u8 {
    let (least, most) = (*look.sections.start(), *look.sections.end());
    let spread = usize::from(most - least) / 2 + 1;
    match walls.count_ones() {
        1 => least,
        2 if walls != Wall::Left.bit() | Wall::Right.bit() => least + dice.below(spread) as u8,
        _ => most - dice.below(spread) as u8,
    }
}

/// One way to furnish a shell, which the theme's patches keep clear of. That leaves the ROM space for
/// each kind in some shells, however tall it is. A game that is short of memory is furnished so.
fn keep_clear(
    game: &Game,
    (furniture, span): (&[Furniture], Span),
    sections: u8,
    doors: &[Door],
    dice: &mut Dice,
) -> Vec<Feature> {
    let (mut kinds, mut features) = (furniture.to_vec(), Vec::<Feature>::new());
    let (sections, width) = (usize::from(sections), SECTION_WIDTH * i32::from(sections));
    let mut places = Vec::from_iter((1..sections as i32 - 1).map(|it| SECTION_WIDTH * it + 16));
    places.extend([24, width - 24].into_iter().filter(|_| sections < 6));
    let (most, mut used) = (sections / 2 + 1, 0);
    while !kinds.is_empty() && used < KINDS_IN_A_ROOM && features.len() < most {
        let kind = kinds.swap_remove(dice.below(kinds.len()));
        let Furniture { graphic, depth, .. } = kind;
        let half = |graphic: GraphicId| game.graphics[graphic].width as i32 / 2;
        let fits = |x: i32, features: &[Feature]| {
            let hides = |door: &Door| {
                let is_near = match door.wall {
                    Wall::Back => true,
                    Wall::Front => depth > FAR_FROM_FRONT,
                    _ => false,
                };
                is_near && (door.at - x).abs() < half(graphic) + DOORWAY_WIDTH / 2
            };
            let touches =
                |it: &Feature| (it.at.x - x).abs() < half(graphic) + half(it.graphic) + GAP;
            (half(graphic) + GAP..=width - half(graphic) - GAP).contains(&x)
                && !doors.iter().any(hides)
                && !features.iter().any(touches)
        };
        let first = dice.below(places.len());
        let mut turn = places.iter().cycle().skip(first).take(places.len());
        let Some(&x) = turn.find(|&&x| fits(x, &features)) else { continue };
        features.push(kind.at(x, span));
        used += 1;
        if half(graphic) <= 12
            && features.len() < most
            && dice.below(2) == 0
            && fits(width - x, &features)
        {
            features.push(kind.at(width - x, span));
        }
    }
    features
}

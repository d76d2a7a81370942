//! Sharing the four sprite palettes, in a game whose sprites have colours of their own.
//!
//! A *scheme* is a dark colour, a shade and an ink: first one for each role, and then the game's own. Each stage
//! gives its palettes to the four schemes that it needs most, and the rest take the nearest.

use crate::sprite_set::own_look;
use romancer_base::{Diagnostic, intern};
use romancer_game::{Colour, Game, Origin, RoomId};
use romancer_hardware::Palette;

use super::colours::{self, ROLES};
use crate::sprite_set::{Look, Role, SpriteSet};

/// A sprite's attributes have six bits to spare.
const MOST_SCHEMES: usize = 64;
const PALETTES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    Room(RoomId),
    Banner,
    Tunnel,
}

impl Scene {
    pub(super) fn colour(self, game: &Game) -> Colour {
        if let Self::Room(room) = self { game.rooms[room].colour } else { Colour::Cyan }
    }
}

/// As a palette has them, from the darkest.
type Scheme = [u8; 3];

fn scheme([ink, shade, dark]: [u8; 3]) -> Scheme {
    [dark, shade, ink]
}

/// The game's own.
fn own_schemes(sprite_set: &SpriteSet) -> Vec<Scheme> {
    let mut schemes = Vec::new();
    for colours in sprite_set.looks.iter().filter_map(|look| look.colours) {
        intern(&mut schemes, scheme(colours), |scheme| scheme);
    }
    schemes
}

/// It is 0 if each role just has its own palette.
pub(super) fn scheme_count(sprite_set: &SpriteSet) -> usize {
    Some(own_schemes(sprite_set).len()).filter(|own| *own > 0).map_or(0, |own| ROLES.len() + own)
}

/// How many of a palette's colours each stage holds. The dark one is left out if it is always black.
pub(super) fn colours_stored(sprite_set: &SpriteSet) -> usize {
    2 + usize::from(own_schemes(sprite_set).iter().any(|scheme| scheme[0] != colours::BLACK))
}

pub(super) fn scheme_of(sprite_set: &SpriteSet, colours: Option<[u8; 3]>, role: Role) -> usize {
    let own = colours
        .and_then(|colours| own_schemes(sprite_set).iter().position(|own| *own == scheme(colours)));
    own.map_or(role as usize, |own| ROLES.len() + own)
}

fn worn(look: &Look, room: Colour) -> Scheme {
    look.colours.map_or(colours::sprite(look.role, room), scheme)
}

/// The wizard's look, and those of what starts out on the stage, with creatures first.
fn residents(game: &Game, sprite_set: &SpriteSet, scene: Scene) -> Vec<usize> {
    let mut looks: Vec<_> = match scene {
        Scene::Room(room) if game.rooms[room].origin != Origin::Written => {
            game.decor_sprites(room).iter().copied().map(own_look).collect()
        }
        Scene::Room(room) => {
            let sides = game.doorways_of(room);
            let in_doors =
                sides.iter().filter_map(|side| Some((side.door.object?, Some(side.wall))));
            let standing = game
                .objects
                .keys()
                .filter(|&id| game.objects[id].room == room && game.objects[id].door.is_none());
            standing
                .map(|id| (id, None))
                .chain(in_doors)
                .flat_map(|(id, wall)| sprite_set.looks_of(game, id, wall))
                .collect()
        }
        Scene::Banner => vec![sprite_set.shadow()],
        Scene::Tunnel => {
            game.doors.iter().filter_map(|door| Some(own_look(door.tunnel?.hazard?[2]))).collect()
        }
    };
    looks.sort_by_key(|&look| {
        let Look { colours, is_stock, role, .. } = sprite_set.looks[look];
        (colours.is_none() || is_stock, role)
    });
    looks.insert(0, own_look(game.player.graphic));
    looks
}

pub struct Palettes {
    pub colours: Vec<Scheme>,
    /// The palette for each scheme.
    pub stand_ins: Vec<u8>,
}

impl Palettes {
    pub(super) fn new(game: &Game, sprite_set: &SpriteSet, scene: Scene) -> Self {
        let room = scene.colour(game);
        let mut schemes = ROLES.map(|role| colours::sprite(role, room)).to_vec();
        schemes.extend(own_schemes(sprite_set));
        let mut colours = Vec::new();
        if schemes.len() > PALETTES {
            let portable = game.objects.keys().filter(|&id| game.objects[id].is_ever_portable());
            let wanted =
                residents(game, sprite_set, scene).into_iter().chain(sprite_set.roaming(game));
            for look in wanted.chain(portable.flat_map(|id| sprite_set.looks_of(game, id, None))) {
                intern(&mut colours, worn(&sprite_set.looks[look], room), |scheme| scheme);
            }
        }
        colours.extend(&schemes);
        colours.truncate(PALETTES);
        let stand_in = |scheme: &Scheme| {
            let distance = |palette: &u8| {
                let pairs = colours[usize::from(*palette)].into_iter().zip(scheme).zip([1, 1, 2]);
                pairs
                    .map(|((have, want), weight)| {
                        weight * Palette::Nes.distance(have, Palette::Nes.rgb(*want))
                    })
                    .sum::<u32>()
            };
            (0..PALETTES as u8).min_by_key(distance).unwrap_or(0)
        };
        Self { stand_ins: schemes.iter().map(stand_in).collect(), colours }
    }
}

pub(crate) fn check(game: &Game, sprite_set: &SpriteSet, report: &mut Vec<Diagnostic>) {
    let count = scheme_count(sprite_set);
    if count > MOST_SCHEMES {
        let message = format!(
            "on the NES, the limit is {} sets of `colours`, and there are {}",
            MOST_SCHEMES - ROLES.len(),
            count - ROLES.len()
        );
        let last = game.graphics.iter().rfind(|graphic| graphic.colours.is_some());
        return report.push(
            Diagnostic::error(message).at(last.map_or(game.title.span, |graphic| graphic.span), ""),
        );
    }
    // The shells of a decor all have the same colours.
    let shells = game.regions.decors.iter().map(|decor| decor.first_shell);
    for id in game.rooms.keys().take(game.sites()).chain(shells).filter(|_| count > 0) {
        let room = &game.rooms[id];
        let palettes = Palettes::new(game, sprite_set, Scene::Room(id));
        let looks = residents(game, sprite_set, Scene::Room(id))
            .into_iter()
            .map(|look| &sprite_set.looks[look]);
        let mut coloured = looks.filter(|look| look.colours.is_some() && !look.is_stock);
        if let Some(look) =
            coloured.find(|look| !palettes.colours.contains(&worn(look, room.colour)))
        {
            let message = format!(
                "on the NES, `{}` cannot have its own colours in `{}`",
                look.name, room.name
            );
            let help =
                "a room has three sets of colours besides the wizard's, so it takes the nearest";
            report.push(Diagnostic::warning(message).at(room.span, "").help(help));
        }
    }
}

//! Sharing the four sprite palettes, in a game whose sprites have colours of their own.
//!
//! A *scheme* is a shade and an ink: first one for each role, and then the game's own. Each stage
//! gives its palettes to the four schemes that it needs most, and the rest take the nearest.

use super::colours::{self, ROLES};
use crate::diagnostic::Diagnostic;
use crate::emulator::Palette;
use crate::source::{Colour, Game, GraphicId, RoomId, intern};
use crate::target::Compiled;
use crate::target::cast::{Cast, Look, Role};

/// A sprite's attributes have six bits to spare.
const MOST_SCHEMES: usize = 64;
const PALETTES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    Room(RoomId),
    Banner,
    Tunnel,
}

/// The game's own, each as its shade and its ink.
fn own_schemes(cast: &Cast) -> Vec<[u8; 2]> {
    let mut schemes = Vec::new();
    for [ink, shade] in cast.looks.iter().filter_map(|look| look.colours) {
        intern(&mut schemes, [shade, ink], |scheme| scheme);
    }
    schemes
}

/// It is 0 if each role just has its own palette.
pub(super) fn scheme_count(cast: &Cast) -> usize {
    Some(own_schemes(cast).len()).filter(|own| *own > 0).map_or(0, |own| ROLES.len() + own)
}

pub(super) fn scheme_of(cast: &Cast, colours: Option<[u8; 2]>, role: Role) -> usize {
    let own = colours
        .and_then(|[ink, shade]| own_schemes(cast).iter().position(|own| *own == [shade, ink]));
    own.map_or(role as usize, |own| ROLES.len() + own)
}

fn worn(look: &Look, room: Colour) -> [u8; 2] {
    look.colours.map_or(colours::sprite(look.role, room), |[ink, shade]| [shade, ink])
}

/// The wizard's look, and those of what starts out on the stage, with creatures first.
fn residents(game: &Game, cast: &Cast, scene: Scene) -> Vec<usize> {
    let mut looks: Vec<_> = match scene {
        Scene::Room(room) => {
            let sides = game.doorways_of(room);
            let in_doors =
                sides.iter().filter_map(|side| Some((side.door.object?, Some(side.wall))));
            let standing = (0..game.objects.len())
                .filter(|&id| game.objects[id].room == room && game.objects[id].door.is_none());
            standing
                .map(|id| (id, None))
                .chain(in_doors)
                .flat_map(|(id, wall)| cast.looks_of(game, id, wall))
                .collect()
        }
        Scene::Banner => vec![cast.shadow()],
        Scene::Tunnel => {
            game.doors.iter().filter_map(|door| Some(door.tunnel?.hazard?[2] + 1)).collect()
        }
    };
    looks.sort_by_key(|&look| (cast.looks[look].colours.is_none(), cast.looks[look].role));
    looks.insert(0, game.player.graphic + 1);
    looks
}

#[derive(Default)]
pub struct Palettes {
    pub colours: Vec<[u8; 2]>,
    /// The palette for each scheme.
    pub stand_ins: Vec<u8>,
}

impl Palettes {
    pub(super) fn new(game: &Game, cast: &Cast, scene: Scene) -> Self {
        let room =
            if let Scene::Room(room) = scene { game.rooms[room].colour } else { Colour::Cyan };
        let mut schemes = ROLES.map(|role| colours::sprite(role, room)).to_vec();
        schemes.extend(own_schemes(cast));
        let mut colours = Vec::new();
        if schemes.len() > PALETTES {
            let portable =
                (0..game.objects.len()).filter(|&id| game.objects[id].is_ever_portable());
            let wanted = residents(game, cast, scene).into_iter().chain(cast.everywhere(game));
            for look in wanted.chain(portable.flat_map(|id| cast.looks_of(game, id, None))) {
                intern(&mut colours, worn(&cast.looks[look], room), |scheme| scheme);
            }
        }
        colours.extend(&schemes);
        colours.truncate(PALETTES);
        let stand_in = |scheme: &[u8; 2]| {
            let distance = |palette: &u8| {
                let pairs = colours[usize::from(*palette)].into_iter().zip(scheme).zip([1, 2]);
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

    pub fn of(compiled: &Compiled, scene: Scene) -> Self {
        Self::new(&compiled.game, &compiled.cast, scene)
    }

    /// The shade and the ink in which a graphic is shown, or else the wizard's shadow.
    pub fn shown(
        &self,
        compiled: &Compiled,
        graphic: Option<GraphicId>,
        is_slanted: bool,
    ) -> [u8; 2] {
        let cast = &compiled.cast;
        let look = &cast.looks[graphic.map_or(cast.shadow(), |graphic| graphic + 1)];
        let colours = graphic.and_then(|graphic| compiled.game.graphics[graphic].colours);
        let role = if is_slanted { Role::Stonework } else { look.role };
        self.colours[usize::from(self.stand_ins[scheme_of(cast, colours, role)])]
    }
}

pub(in crate::target) fn check(game: &Game, cast: &Cast, report: &mut Vec<Diagnostic>) {
    let count = scheme_count(cast);
    if count > MOST_SCHEMES {
        let message = format!(
            "on the NES, the limit is {} pairs of `colours`, and there are {}",
            MOST_SCHEMES - ROLES.len(),
            count - ROLES.len()
        );
        let last = game.graphics.iter().rfind(|graphic| graphic.colours.is_some());
        return report.push(
            Diagnostic::error(message).at(last.map_or(game.title.span, |graphic| graphic.span), ""),
        );
    }
    for (id, room) in game.rooms.iter().enumerate().filter(|_| count > 0) {
        let palettes = Palettes::new(game, cast, Scene::Room(id));
        let looks =
            residents(game, cast, Scene::Room(id)).into_iter().map(|look| &cast.looks[look]);
        let mut coloured = looks.filter(|look| look.colours.is_some());
        if let Some(look) =
            coloured.find(|look| !palettes.colours.contains(&worn(look, room.colour)))
        {
            let message = format!(
                "on the NES, `{}` cannot have its own colours in `{}`",
                look.name, room.name
            );
            let help =
                "a room has three pairs of colours besides the wizard's, so it takes the nearest";
            report.push(Diagnostic::warning(message).at(room.span, "").help(help));
        }
    }
}

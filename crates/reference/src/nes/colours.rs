//! The colours that the NES should show, as its own numbers. The ROM has a copy of its own.

use std::collections::BTreeSet;

use romancer_game::{Colour, Game, GraphicId, List, ObjectId, Origin, RoomId, SpellKind};
use romancer_hardware::Palette;

pub const BLACK: u8 = 0x0F;
/// As [`stage`], in the dark.
pub const DARKNESS: [u8; 3] = [BLACK, 0x02, 0x02];

const PALETTES: usize = 4;

/// The back wall, shade and ink.
pub fn stage(colour: Colour) -> [u8; 3] {
    match colour {
        Colour::Blue => [0x02, 0x11, 0x21],
        Colour::Red => [0x06, 0x16, 0x26],
        Colour::Magenta => [0x04, 0x14, 0x34],
        Colour::Green => [0x0A, 0x1A, 0x3A],
        Colour::Cyan => [0x0C, 0x1C, 0x2C],
        Colour::Yellow => [0x08, 0x18, 0x28],
        Colour::White => [0x2D, 0x10, 0x30],
    }
}

pub fn tunnel(colour: Colour) -> [u8; 3] {
    let [wall, shade, _] = stage(colour);
    [shade, wall, BLACK]
}

/// A sprite's dark colour, shade and ink.
type Scheme = [u8; 3];

/// What gives a sprite its scheme if it has no `colours`. The earlier has the better claim.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Creature,
    Player,
    Stonework,
    Thing,
}

/// The sprites of spells, chains and deaths, which can appear in any room.
fn magic(game: &Game) -> Vec<(GraphicId, Role)> {
    let spells = game.spells.iter().filter_map(|spell| match spell.kind {
        SpellKind::Missile => Some((spell.graphic, Role::Creature)),
        SpellKind::Servant => Some((spell.graphic, Role::Player)),
        _ => None,
    });
    let mut magic = Vec::from_iter(spells);
    magic.extend(game.chain_art.into_iter().flatten().map(|art| (art, Role::Stonework)));
    magic.extend(game.burst.map(|art| (art, Role::Creature)));
    magic.extend(game.shimmer.map(|art| (art, Role::Player)));
    magic
}

/// A graphic has one role in the whole game, wherever it stands upright.
fn role(game: &Game, graphic: GraphicId) -> Role {
    let wearers = game.objects.iter().flat_map(|object| {
        let states = object.states.iter().filter(|state| state.graphic == Some(graphic));
        states.filter_map(|state| match object.door {
            Some(door) => (!game.doors[door].wall.is_side()).then_some(Role::Stonework),
            None => Some(if state.mind.is_some() { Role::Creature } else { Role::Thing }),
        })
    });
    let as_magic = || magic(game).into_iter().find(|it| it.0 == graphic).map(|it| it.1);
    match graphic == game.player.graphic {
        true => Role::Player,
        // What is left is a tunnel's hazard.
        false => wearers.min().or_else(as_magic).unwrap_or(Role::Creature),
    }
}

/// The four schemes that sprites have on one stage.
pub struct Palettes<'a> {
    game: &'a Game,
    roles: List<GraphicId, Role>,
    colour: Colour,
    schemes: Vec<Scheme>,
}

/// A graphic, or else the shadow, and whether it is slanted into a side wall.
type Look = (Option<GraphicId>, bool);

impl<'a> Palettes<'a> {
    pub fn new(game: &'a Game) -> Self {
        let roles = game.graphics.keys().map(|graphic| role(game, graphic)).collect();
        Self { game, roles, colour: Colour::Cyan, schemes: Vec::new() }
    }

    /// Gives the palettes to the first four schemes that a room wants, or else a tunnel.
    pub fn share_out(&mut self, room: Option<RoomId>) {
        let game = self.game;
        self.colour = room.map_or(Colour::Cyan, |room| game.rooms[room].colour);
        let upright = |graphic| (Some(graphic), false);
        let mut residents = self.residents(room);
        residents.sort_by_key(|&look| {
            let is_stock = look.0.is_some_and(|graphic| game.graphics[graphic].is_stock);
            (self.own_scheme(look).is_none() || is_stock, self.role(look))
        });

        let mut wanted = vec![upright(game.player.graphic)];
        wanted.extend(residents);
        wanted.extend(magic(game).into_iter().map(|it| upright(it.0)));
        wanted.extend(game.travellers().flat_map(|id| self.looks(id, false)));
        wanted.push((None, false));
        let portable = game.objects.keys().filter(|&id| game.objects[id].is_ever_portable());
        wanted.extend(portable.flat_map(|id| self.looks(id, false)));

        let schemes = wanted.into_iter().map(|look| self.scheme(look));
        let mut schemes = Vec::from_iter(schemes.chain([self.scheme_of(Role::Creature)]));
        let mut seen = BTreeSet::new();
        schemes.retain(|&scheme| seen.insert(scheme));
        schemes.truncate(PALETTES);
        self.schemes = schemes;
    }

    fn residents(&self, room: Option<RoomId>) -> Vec<Look> {
        let game = self.game;
        let Some(room) = room else {
            let hazards = game.doors.iter().filter_map(|door| door.tunnel?.hazard);
            return hazards.map(|[.., at_hand]| (Some(at_hand), false)).collect();
        };
        if game.rooms[room].origin != Origin::Written {
            return game
                .decor_sprites(room)
                .iter()
                .map(|&graphic| (Some(graphic), false))
                .collect();
        }
        let is_standing = |id: &ObjectId| game.objects[*id].door.is_none();
        let standing = game.objects.keys().filter(is_standing);
        let standing = standing.filter(|&id| game.objects[id].room == room).map(|id| (id, false));
        let sides = game.doorways_of(room).into_iter();
        let in_doors = sides.filter_map(|side| Some((side.door.object?, side.wall.is_side())));
        standing.chain(in_doors).flat_map(|(id, is_slanted)| self.looks(id, is_slanted)).collect()
    }

    fn looks(&self, object: ObjectId, is_slanted: bool) -> BTreeSet<Look> {
        let graphics = self.game.objects[object].states.iter().filter_map(|state| state.graphic);
        graphics.map(|graphic| (Some(graphic), is_slanted)).collect()
    }

    fn role(&self, (graphic, is_slanted): Look) -> Role {
        graphic.filter(|_| !is_slanted).map_or(Role::Stonework, |graphic| self.roles[graphic])
    }

    fn own_scheme(&self, (graphic, _): Look) -> Option<Scheme> {
        self.game.graphics[graphic?].colours.map(|[ink, shade, dark]| [dark, shade, ink])
    }

    fn scheme_of(&self, role: Role) -> Scheme {
        match role {
            Role::Creature => [BLACK, 0x16, 0x36],
            Role::Player => [BLACK, 0x22, 0x30],
            Role::Stonework => [BLACK, stage(self.colour)[1], stage(self.colour)[2]],
            Role::Thing => [BLACK, 0x17, 0x28],
        }
    }

    fn scheme(&self, look: Look) -> Scheme {
        self.own_scheme(look).unwrap_or(self.scheme_of(self.role(look)))
    }

    /// The nearest that the stage has to a sprite's own scheme. Its ink counts twice.
    pub fn shown(&self, look: Look) -> Scheme {
        let wanted = self.scheme(look).map(|number| Palette::Nes.rgb(number));
        let distance = |it: &&Scheme| {
            let [dark, shade, ink] = [0, 1, 2].map(|at| Palette::Nes.distance(it[at], wanted[at]));
            dark + shade + 2 * ink
        };
        *self.schemes.iter().min_by_key(distance).expect("the player's scheme is always there")
    }
}

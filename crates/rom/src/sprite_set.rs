//! Everything that is drawn as a sprite or an icon.
//!
//! A *look* is a graphic as an actor wears it, and a *pose* is one entry in a look's list of
//! frames: eight to each step if it faces eight ways, and otherwise one. One that walks has three
//! more steps at the end, for standing, acting and being hurt.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use romancer_game::{
    Animation, DoorId, Faculty, Game, Graphic, GraphicId, List, Object, ObjectId, Play, SpellKind,
    StateId, Wall,
};
use romancer_stage::{Bitmap, FRONT_WALL_HEIGHT};

use crate::module::Module;

/// What a look is for. It decides its colours on the NES and, in this order, who gets the
/// Spectrum's spare memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Creature,
    Wizard,
    Stonework,
    Thing,
}

#[derive(Clone)]
pub struct Look {
    pub name: String,
    pub role: Role,
    /// Its claim on the Spectrum's spare memory.
    pub urgency: Role,
    pub frames: Vec<Bitmap>,
    /// The same, with the dark colour that only a NES sprite can show.
    pub nes_frames: Vec<Bitmap>,
    /// The frame of each pose. Empty if nothing wears the look.
    pub poses: Vec<usize>,
    turns: bool,
    /// How far its foot is below the middle of its base.
    pub drop: i32,
    animation: Option<Animation>,
    pub colours: Option<[u8; 3]>,
    pub is_stock: bool,
}

/// What must be loaded for a room, in some measure of a look's size.
pub struct Needs {
    pub own: BTreeSet<usize>,
    pub total: usize,
    /// The part of that which is for the costliest things that could be brought in.
    pub brought: usize,
}

#[derive(Clone)]
pub struct SpriteSet {
    /// None, each graphic, the shadow, and then doors as they are in a side wall or the front one.
    pub looks: Vec<Look>,
    slants: Vec<(GraphicId, Wall)>,
    /// Blank, an empty hand, something unseen, and then each graphic.
    pub icons: Vec<Bitmap>,
}

const FIRST_GRAPHIC_ICON: usize = 3;
const INVISIBLE_HALF_WIDTH: i32 = 8;

impl Look {
    fn single(name: &str, frames: Vec<Bitmap>) -> Self {
        Self {
            name: name.into(),
            role: Role::Stonework,
            urgency: Role::Stonework,
            poses: (0..frames.len()).collect(),
            nes_frames: frames.clone(),
            frames,
            turns: false,
            drop: 0,
            animation: None,
            colours: None,
            is_stock: true,
        }
    }

    fn of(graphic: &Graphic, role: Role) -> Self {
        let runs = Graphic::runs(graphic);
        let turns = runs.len() > 1;
        let (cycles, gestures): (Vec<Vec<usize>>, Vec<_>) = (runs.into_iter())
            .map(|run| match graphic.walks().then(|| graphic.gait(run.clone())) {
                Some(gait) => (gait.steps, gait.gestures.to_vec()),
                None => (run.collect(), Vec::new()),
            })
            .unzip();
        // The engine animates only what has more than one step.
        let steps = cycles.iter().map(Vec::len).fold(1 + usize::from(graphic.walks()), usize::max);
        let poses = (0..steps).flat_map(|step| cycles.iter().map(move |it| it[step % it.len()]));
        let poses = poses
            .chain((0..gestures[0].len()).flat_map(|it| gestures.iter().map(move |run| run[it])));
        let [frames, nes_frames] = [Bitmap::of, Bitmap::nes_sprite]
            .map(|draw| (0..graphic.frames.len()).map(|frame| draw(graphic, frame)).collect());
        let Graphic { animation, colours, is_stock, .. } = *graphic;
        Self {
            name: graphic.name.clone(),
            role,
            urgency: role,
            frames,
            nes_frames,
            poses: poses.collect(),
            turns,
            drop: 0,
            animation,
            colours,
            is_stock,
        }
    }

    fn cut_away(graphic: &Graphic, role: Role) -> Self {
        let whole = Self::of(graphic, role);
        let [frames, nes_frames] = [&whole.frames, &whole.nes_frames]
            .map(|frames| frames.iter().map(Bitmap::cut_away).collect());
        Self { frames, nes_frames, ..whole }
    }

    fn slanted(graphic: &Graphic, wall: Wall) -> Self {
        let upright = Self::of(graphic, Role::Stonework);
        let [frames, nes_frames] = [&upright.frames, &upright.nes_frames]
            .map(|frames| frames.iter().map(|frame| frame.slanted(wall)).collect());
        Self { frames, nes_frames, drop: graphic.width as i32 / 4, ..upright }
    }
}

/// The side walls that an object stands in, which are both or neither.
fn side_walls(game: &Game, object: &Object) -> &'static [Wall] {
    match object.door.is_some_and(|door| game.doors[door].wall.is_side()) {
        true => &[Wall::Left, Wall::Right],
        false => &[],
    }
}

/// The sprites that can appear in any room without being objects.
fn magic(game: &Game) -> impl Iterator<Item = (GraphicId, Role)> {
    let spells = game.spells.iter().filter_map(|spell| match spell.kind {
        SpellKind::Missile => Some((spell.graphic, Role::Creature)),
        SpellKind::Servant => Some((spell.graphic, Role::Wizard)),
        _ => None,
    });
    spells
        .chain(game.chain_art.into_iter().flatten().map(|graphic| (graphic, Role::Stonework)))
        .chain(game.burst.map(|burst| (burst, Role::Creature)))
        .chain(game.shimmer.map(|shimmer| (shimmer, Role::Wizard)))
}

/// The look of a graphic that is not slanted. Look 0 is none.
pub fn own_look(graphic: GraphicId) -> usize {
    graphic.0 + 1
}

impl SpriteSet {
    pub fn new(game: &Game) -> Self {
        let mut roles: List<GraphicId, Option<Role>> = vec![None; game.graphics.len()].into();
        let mut slants = BTreeSet::new();
        let mut icons = vec![Bitmap::blank(8, 1); FIRST_GRAPHIC_ICON + game.graphics.len()];
        (icons[1], icons[2]) = (Bitmap::named(game, "empty_hand"), Bitmap::named(game, "unseen"));
        for object in &game.objects {
            for (state, graphic) in
                object.states.iter().filter_map(|state| Some((state, state.graphic?)))
            {
                icons[FIRST_GRAPHIC_ICON + graphic.0] =
                    Bitmap::of(&game.graphics[graphic], 0).icon();
                slants.extend(side_walls(game, object).iter().map(|wall| (graphic, *wall)));
                if object.door.is_some_and(|door| !game.doors[door].wall.is_side())
                    && game.graphics[graphic].height as i32 > FRONT_WALL_HEIGHT
                {
                    slants.insert((graphic, Wall::Front));
                }
                let role = match (state.mind, object.door) {
                    _ if !side_walls(game, object).is_empty() => continue,
                    (Some(_), _) => Role::Creature,
                    (_, Some(_)) => Role::Stonework,
                    _ => Role::Thing,
                };
                roles[graphic] = Some(roles[graphic].map_or(role, |other| other.min(role)));
            }
        }
        for graphic in game.wizards_spells().map(|spell| spell.graphic) {
            icons[FIRST_GRAPHIC_ICON + graphic.0] = Bitmap::of(&game.graphics[graphic], 0).icon();
        }
        let hazards = game.doors.iter().filter_map(|door| door.tunnel?.hazard).flatten();
        for (graphic, role) in magic(game).chain(hazards.map(|graphic| (graphic, Role::Creature))) {
            roles[graphic].get_or_insert(role);
        }
        roles[game.player.graphic] = Some(Role::Wizard);
        let unworn = || Look::single("", Vec::new());
        let mut looks = vec![unworn()];
        looks.extend(
            game.graphics
                .iter()
                .zip(roles)
                .map(|(graphic, role)| role.map_or_else(unworn, |role| Look::of(graphic, role))),
        );
        // A missile is soon gone, and whatever is towed or pushed moves as a creature does.
        for (graphic, _) in magic(game).filter(|(_, role)| *role == Role::Creature) {
            looks[own_look(graphic)].urgency = Role::Thing;
        }
        let loads = game.states().filter(|state| state.traits.mass > 0).filter_map(|it| it.graphic);
        for graphic in loads.chain(game.chain_art.into_iter().flatten()) {
            looks[own_look(graphic)].urgency = Role::Creature;
        }
        looks.push(Look::single("shadow", vec![Bitmap::named(game, "shadow")]));
        for &(graphic, wall) in &slants {
            let (role, graphic) = (looks[own_look(graphic)].role, &game.graphics[graphic]);
            looks.push(match wall {
                Wall::Front => Look::cut_away(graphic, role),
                _ => Look::slanted(graphic, wall),
            });
        }
        Self { looks, slants: slants.into_iter().collect(), icons }
    }

    /// Poses are numbered from 1, and a look that has none gets 0.
    pub fn first_pose(&self, look: usize) -> usize {
        let earlier: usize = self.looks[..look].iter().map(|look| look.poses.len()).sum();
        if self.looks[look].poses.is_empty() { 0 } else { earlier + 1 }
    }

    fn first_slanted(&self) -> usize {
        self.looks.len() - self.slants.len()
    }

    pub fn shadow(&self) -> usize {
        self.first_slanted() - 1
    }

    /// The looks that every stage needs. A traveller or a gift could come at any time, and nothing
    /// can be loaded then.
    pub fn everywhere(&self, game: &Game) -> Vec<usize> {
        let gifts = game.objects.keys().filter(|&id| game.objects[id].is_given);
        let mut looks = self.roaming(game);
        looks.extend(gifts.flat_map(|id| self.looks_of(game, id, None)));
        looks
    }

    /// Those of spells, chains and deaths.
    pub fn of_magic(&self, game: &Game) -> Vec<usize> {
        magic(game).map(|(graphic, _)| own_look(graphic)).collect()
    }

    /// Those that could be seen in any room, with the player's first and the shadow's last.
    pub fn roaming(&self, game: &Game) -> Vec<usize> {
        let own = [own_look(game.player.graphic)].into_iter().chain(self.of_magic(game));
        let travellers = game.travellers().flat_map(|id| self.looks_of(game, id, None));
        own.chain(travellers).chain([self.shadow()]).collect()
    }

    /// What the tunnel behind a door needs, if it has one.
    pub fn tunnel_looks(&self, game: &Game, door: DoorId) -> Option<BTreeSet<usize>> {
        let hazards = game.doors[door].tunnel?.hazard.into_iter().flatten();
        Some(hazards.map(own_look).chain(self.everywhere(game)).collect())
    }

    /// Every look of every live object is loaded on entering a room, so each room must have space
    /// for its own and for whatever could be brought in.
    pub fn needs(&self, game: &Game, sizes: &[usize]) -> Vec<Needs> {
        let (portable, fixed): (Vec<_>, Vec<_>) = game
            .objects
            .keys()
            .filter(|&id| {
                game.objects[id].door.is_none()
                    && !game.objects[id].states[StateId::FIRST].is_inert()
            })
            .partition(|&id| game.objects[id].is_ever_portable());
        let portable: BTreeSet<_> =
            portable.into_iter().map(|id| self.looks_of(game, id, None)).collect();
        let every_extra = Vec::from_iter(BTreeSet::from_iter(portable.iter().flatten().copied()));
        let portable = Vec::from_iter(portable.into_iter().map(Vec::from_iter));
        let cost =
            |looks: &mut dyn Iterator<Item = &usize>| looks.map(|&look| sizes[look]).sum::<usize>();
        let everywhere = BTreeSet::from_iter(self.everywhere(game));
        let rooms = game.doorways().into_iter_enumerated();
        let needs = rooms.map(|(room, sides)| {
            let residents = fixed
                .iter()
                .filter(|&&id| game.objects[id].room == room && !game.objects[id].is_in_region);
            let mut own = everywhere.clone();
            own.extend(residents.clone().flat_map(|&id| self.looks_of(game, id, None)));
            own.extend(
                sides
                    .iter()
                    .filter_map(|side| {
                        Some(self.looks_of(game, side.door.object?, Some(side.wall)))
                    })
                    .flatten(),
            );
            for (objects, wall) in game.guests(room) {
                let staying =
                    objects.into_iter().filter(|&id| !game.objects[id].is_ever_portable());
                let looks = staying.map(|id| self.looks_of(game, id, wall));
                own.extend(
                    looks.max_by_key(|it| cost(&mut it.difference(&own))).unwrap_or_default(),
                );
            }
            // One that can vanish leaves its place to something else, but then its looks are not loaded.
            let staying = residents
                .filter(|&&id| !game.objects[id].states.iter().any(|state| state.is_inert()))
                .filter(|&&id| !game.ever_has(id, Faculty::Doors))
                .count();
            let spaces =
                game.options.crowd.saturating_sub(staying) + usize::from(game.player.carry);
            let mut unpaid = sizes.to_vec();
            own.iter().for_each(|&look| unpaid[look] = 0);
            let extra = |looks: &[usize]| looks.iter().map(|&look| unpaid[look]).sum::<usize>();
            let mut extras = Vec::from_iter(portable.iter().map(|looks| extra(looks)));
            extras.sort_by_key(|&extra| Reverse(extra));
            let brought = extras.iter().take(spaces).sum::<usize>().min(extra(&every_extra));
            Needs { total: cost(&mut own.iter()) + brought, own, brought }
        });
        needs.collect()
    }

    /// The looks that an object can wear, standing in this wall if it is in a door.
    pub fn looks_of(&self, game: &Game, object: ObjectId, wall: Option<Wall>) -> BTreeSet<usize> {
        let graphics = game.objects[object].states.iter().filter_map(|state| state.graphic);
        graphics.map(|graphic| self.look_of(graphic, wall)).collect()
    }

    pub fn look_of(&self, graphic: GraphicId, wall: Option<Wall>) -> usize {
        let slant = wall.and_then(|wall| self.slants.iter().position(|it| *it == (graphic, wall)));
        slant.map_or(own_look(graphic), |slant| self.first_slanted() + slant)
    }

    pub(super) fn write(&self, game: &Game, module: &mut Module) {
        let looks = || self.looks.iter();
        let first_poses = (0..self.looks.len()).map(|look| self.first_pose(look));
        let stride = |look: &Look| if look.turns { 8 } else { 1 };
        module.table("LOOK_FIRST_POSE", "u16", first_poses);
        module.table(
            "LOOK_HALF_WIDTH",
            "u8",
            looks().map(|look| {
                look.frames.first().map_or(INVISIBLE_HALF_WIDTH, |frame| frame.width / 2)
            }),
        );
        module.table(
            "LOOK_TALL",
            "u8",
            looks().map(|look| look.frames.first().map_or(0, |frame| frame.height - look.drop)),
        );
        module.table("LOOK_TURNS", "u8", looks().map(|look| stride(look) - 1));
        module.table(
            "LOOK_LAST_FRAME",
            "u8",
            looks().map(|look| {
                let walks = look.animation.is_some_and(|it| it.play == Play::Walking);
                look.poses.len().saturating_sub(stride(look) * if walks { 4 } else { 1 })
            }),
        );
        module.table("SLANT_GRAPHIC", "u8", self.slants.iter().map(|slant| own_look(slant.0)));
        module.table("SLANT_WALL", "u8", self.slants.iter().map(|slant| slant.1 as u8));
        let timing =
            |value: fn(Animation) -> u8| looks().map(move |look| look.animation.map_or(0, value));
        module.table("LOOK_FRAME_TICKS", "u8", timing(|animation| animation.ticks));
        module.table("LOOK_PLAY", "u8", timing(|animation| animation.play as u8));
        module.table("EVERYWHERE_LOOKS", "u16", BTreeSet::from_iter(self.everywhere(game)));
        module.constants([
            ("SLANTS", self.slants.len()),
            ("FIRST_SLANTED_LOOK", self.first_slanted()),
            ("PLAYS_ONCE", Play::Once as usize),
            ("PLAYS_MOVING", Play::Moving as usize),
            ("PLAYS_WALKING", Play::Walking as usize),
            ("PLAYER_LOOK", own_look(game.player.graphic)),
            ("SHADOW_LOOK", if game.player.walks { 0 } else { self.shadow() }),
            ("BLANK_ICON", 0),
            ("EMPTY_HAND_ICON", 1),
            ("UNSEEN_ICON", FIRST_GRAPHIC_ICON - 1),
        ]);
    }
}

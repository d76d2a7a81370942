//! Everything that is drawn as a sprite or an icon.
//!
//! A *look* is a graphic as an actor wears it, and a *pose* is one entry in a look's list of
//! frames: eight to each step if it faces eight ways, and otherwise one.

use std::collections::BTreeSet;

use super::tables::Module;
use crate::source::{Game, Graphic, GraphicId, Object, ObjectId, Wall};
use crate::stage::Bitmap;

/// What a look is for. It decides its colours on the NES and, in this order, who gets the
/// Spectrum's spare memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Creature,
    Wizard,
    Stonework,
    Thing,
}

pub struct Look {
    pub name: String,
    pub role: Role,
    pub frames: Vec<Bitmap>,
    /// The frame of each pose. Empty if nothing wears the look.
    pub poses: Vec<usize>,
    turns: bool,
    /// How far its foot is below the middle of its base.
    pub drop: i32,
}

pub struct Cast {
    /// None, each graphic, the shadow, and then the slanted ones.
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
            poses: (0..frames.len()).collect(),
            frames,
            turns: false,
            drop: 0,
        }
    }

    fn of(graphic: &Graphic, role: Role) -> Self {
        let runs = Graphic::runs(graphic);
        let turns = runs.len() > 1;
        let steps = runs.iter().map(|run| run.len()).max().unwrap_or(1);
        let poses =
            (0..steps).flat_map(|step| runs.iter().map(move |run| run.start + step % run.len()));
        let frames = (0..graphic.frames.len()).map(|frame| Bitmap::of(graphic, frame)).collect();
        Self { name: graphic.name.clone(), role, frames, poses: poses.collect(), turns, drop: 0 }
    }

    fn slanted(graphic: &Graphic, wall: Wall) -> Self {
        let upright = Self::of(graphic, Role::Stonework);
        let frames = upright.frames.iter().map(|frame| frame.slanted(wall)).collect();
        Self { frames, drop: graphic.width as i32 / 4, ..upright }
    }
}

/// The side walls that an object stands in, which are both or neither.
fn side_walls(game: &Game, object: &Object) -> &'static [Wall] {
    match object.door.is_some_and(|door| game.doors[door].wall.is_side()) {
        true => &[Wall::Left, Wall::Right],
        false => &[],
    }
}

impl Cast {
    pub fn new(game: &Game) -> Self {
        let mut roles: Vec<Option<Role>> = vec![None; game.graphics.len()];
        let mut slants = BTreeSet::new();
        let mut icons = vec![Bitmap::blank(8, 1); FIRST_GRAPHIC_ICON + game.graphics.len()];
        (icons[1], icons[2]) = (Bitmap::named("empty_hand"), Bitmap::named("unseen"));
        for object in &game.objects {
            for (state, graphic) in
                object.states.iter().filter_map(|state| Some((state, state.graphic?)))
            {
                icons[FIRST_GRAPHIC_ICON + graphic] = Bitmap::of(&game.graphics[graphic], 0).icon();
                slants.extend(side_walls(game, object).iter().map(|wall| (graphic, *wall)));
                let role = match (state.mind, object.door) {
                    _ if !side_walls(game, object).is_empty() => continue,
                    (Some(_), _) => Role::Creature,
                    (_, Some(_)) => Role::Stonework,
                    _ => Role::Thing,
                };
                roles[graphic] = Some(roles[graphic].map_or(role, |other| other.min(role)));
            }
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
        looks.push(Look::single("shadow", vec![Bitmap::named("shadow")]));
        looks.extend(
            slants.iter().map(|&(graphic, wall)| Look::slanted(&game.graphics[graphic], wall)),
        );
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

    /// The looks that every stage needs.
    pub fn wizard_looks(&self, game: &Game) -> [usize; 2] {
        [game.player.graphic + 1, self.first_slanted() - 1]
    }

    /// The looks that an object can wear, standing in this wall if it is in a door.
    pub fn looks_of(&self, game: &Game, object: ObjectId, wall: Option<Wall>) -> BTreeSet<usize> {
        let graphics = game.objects[object].states.iter().filter_map(|state| state.graphic);
        let slant = |graphic| {
            self.slants.iter().position(|slant| Some(*slant) == wall.map(|wall| (graphic, wall)))
        };
        graphics
            .map(|graphic| slant(graphic).map_or(graphic + 1, |slant| self.first_slanted() + slant))
            .collect()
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
            looks().map(|look| look.poses.len().saturating_sub(stride(look))),
        );
        module.table("SLANT_GRAPHIC", "u8", self.slants.iter().map(|slant| slant.0 + 1));
        module.table("SLANT_WALL", "u8", self.slants.iter().map(|slant| slant.1 as u8));
        let [player, shadow] = self.wizard_looks(game);
        module.constants([
            ("SLANTS", self.slants.len()),
            ("FIRST_SLANTED_LOOK", self.first_slanted()),
            ("PLAYER_LOOK", player),
            ("SHADOW_LOOK", shadow),
            ("BLANK_ICON", 0),
            ("EMPTY_HAND_ICON", 1),
            ("UNSEEN_ICON", FIRST_GRAPHIC_ICON - 1),
        ]);
    }
}

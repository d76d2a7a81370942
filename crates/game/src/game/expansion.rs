//! Turns a game as it is stored into the ordinary one that is played with some seed.

use super::Game;
use crate::ids::{RegionId, RoomId, Slice};
use crate::map::{Chamber, Door, Feature, Origin, Position, Room, Wall};
use crate::objects::Object;
use crate::regions::{Content, GRID_COLUMNS, Recipe};

/// What the generator made of one recipe.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub chambers: Vec<LaidChamber>,
    /// The chamber and the place of each of the recipe's contents, but for the locks.
    pub places: Vec<(usize, Position)>,
    /// That of each chamber, unless it was not asked for.
    pub furniture: Vec<Vec<Feature>>,
    /// How long it took.
    pub frames: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaidChamber {
    pub square: u8,
    /// Those that can be left by, as [`Wall::bit`] has them.
    pub walls: u8,
    /// How many locks lie between it and the entrance.
    pub zone: usize,
    pub shell: RoomId,
}

impl LaidChamber {
    fn square(self) -> [u8; 2] {
        [self.square % GRID_COLUMNS, self.square / GRID_COLUMNS]
    }
}

impl Game {
    /// Written rooms, written doors and objects that no regions share all keep their numbers.
    pub fn expanded(&self, seed: usize, layouts: &Slice<RegionId, Layout>) -> Self {
        let mut game = self.clone();
        game.rooms.truncate(self.sites() - self.regions.recipes.len());
        game.doors.truncate(self.written_doors().len());
        game.objects.truncate(self.regions.shared.start);
        (game.regions.shell_doors, game.regions.seed) = (0, seed);
        for (region, layout) in layouts.iter_enumerated() {
            let mut recipe = self.regions.recipes[region].clone();
            (recipe.room, recipe.frames) = (game.rooms.next_key(), layout.frames);
            game.add_chambers(self, region, layout);
            game.add_shared_objects(self, &mut recipe);
            game.join_gates(self, (region, &recipe), layout);
            game.join_chambers(self, &recipe, layout);
            let loose = recipe.contents.iter().filter(|it| it.0 != Content::Lock);
            for (&(_, id), &(chamber, at)) in loose.zip(&layout.places) {
                (game.objects[id].room, game.objects[id].at) =
                    (RoomId(recipe.room.0 + chamber), at);
            }
            game.regions.recipes[region] = recipe;
        }
        game.regions.shared.end = game.objects.len();
        game.objects.extend(self.objects.iter().skip(self.regions.shared.end).cloned());
        for door in &game.doors {
            if let Some(object) = door.object.map(|id| &mut game.objects[id]) {
                (object.room, object.at) =
                    (door.from, game.rooms[door.from].doorway(door.wall, door.at));
            }
        }
        game.plot = game.lower();
        game
    }

    fn add_chambers(&mut self, stored: &Self, region: RegionId, layout: &Layout) {
        let site = &stored.rooms[stored.regions.recipes[region].room];
        self.rooms.extend((1..).zip(&layout.chambers).map(|(number, laid)| Room {
            name: format!("{}_{number}", site.name),
            span: site.span,
            features: match stored.is_furnished_in_play(laid.shell) {
                true => layout.furniture.get(number - 1).cloned().unwrap_or_default(),
                false => stored.rooms[laid.shell].features.clone(),
            },
            tune: site.tune,
            label: site.label.clone(),
            text: site.text.clone(),
            origin: Origin::Chamber(Chamber { region, shell: laid.shell, square: laid.square() }),
            ..stored.rooms[laid.shell].clone()
        }));
    }

    /// They stay in the order that the ROM has them in, as that decides which steps first.
    fn add_shared_objects(&mut self, stored: &Self, recipe: &mut Recipe) {
        let contents = recipe.contents.iter_mut().map(|it| &mut it.1);
        let mut shared = Vec::from_iter(contents.filter(|id| id.0 >= stored.regions.shared.start));
        shared.sort();
        let first = self.objects.len();
        for id in shared {
            let object = &stored.objects[*id];
            let kind = object.like.as_deref().unwrap_or_default();
            let name = |number| format!("{}_{kind}_{number}", recipe.name);
            let is_free = |name: &String| {
                let (named, own) = (..stored.regions.shared.start, first..);
                self.objects.raw[named]
                    .iter()
                    .chain(&self.objects.raw[own])
                    .all(|it| it.name != *name)
            };
            let name = (1..).map(name).find(is_free).unwrap_or_default();
            *id = self.objects.push_and_get_key(Object { name, ..object.clone() });
        }
    }

    fn join_gates(&mut self, stored: &Self, (id, recipe): (RegionId, &Recipe), layout: &Layout) {
        for &(gate, chamber) in &recipe.gates {
            let (door, room) = (&mut self.doors[gate], RoomId(recipe.room.0 + chamber));
            let along = |wall| stored.shell_doorway(layout.chambers[chamber].shell, wall);
            match stored.doors[gate].from == stored.regions.recipes[id].room {
                true => (door.from, door.at) = (room, along(door.wall)),
                false => (door.to, door.arrive) = (room, along(door.wall.opposite())),
            }
        }
    }

    fn join_chambers(&mut self, stored: &Self, recipe: &Recipe, layout: &Layout) {
        let locks = Vec::from_iter(recipe.those(Content::Lock));
        for (number, near) in layout.chambers.iter().enumerate() {
            for wall in Wall::ALL.into_iter().filter(|wall| near.walls & wall.bit() != 0) {
                let [across, down] = wall.step();
                let square = near.square.wrapping_add_signed(across + down * GRID_COLUMNS as i8);
                // Beyond a gate there is no chamber.
                let Some(other) = layout.chambers.iter().position(|it| it.square == square) else {
                    continue;
                };
                let far = &layout.chambers[other];
                let oneway = far.walls & wall.opposite().bit() == 0;
                if !oneway && other < number {
                    continue;
                }
                let object = (!oneway && far.zone != near.zone).then(|| locks[near.zone]);
                let door = self.doors.push_and_get_key(Door {
                    from: RoomId(recipe.room.0 + number),
                    to: RoomId(recipe.room.0 + other),
                    at: stored.shell_doorway(near.shell, wall),
                    arrive: stored.shell_doorway(far.shell, wall.opposite()),
                    oneway,
                    object,
                    ..Door::plain(wall, recipe.span)
                });
                object.inspect(|&lock| self.objects[lock].door = Some(door));
            }
        }
    }
}

//! What is asked about the rooms of a game that may have regions.

use super::Game;
use crate::ids::{DoorId, GraphicId, ObjectId, RoomId, Slice};
use crate::map::{Door, Origin, Wall};
use crate::regions::{Content, Decor, SIDE_DOORWAY};

/// The middle of the second section.
const UNUSED_DOORWAY: i32 = 48;

impl Game {
    /// Where a shell has its doorway in a wall. If it has none, that is where a short cut comes out.
    pub fn shell_doorway(&self, shell: RoomId, wall: Wall) -> i32 {
        let doors = &self.doors.raw[self.written_doors().len()..];
        let first = doors.partition_point(|door| door.from < shell);
        let mut own = doors[first..].iter().take_while(|door| door.from == shell);
        let usual = if wall.is_side() { SIDE_DOORWAY } else { UNUSED_DOORWAY };
        own.find(|door| door.wall == wall).map_or(usual, |door| door.at)
    }

    /// Whether a room is a shell or a chamber whose furniture the ROM chooses.
    pub fn is_furnished_in_play(&self, room: RoomId) -> bool {
        self.decor_of(room).is_some_and(|decor| !decor.furniture.is_empty())
    }

    /// How many rooms are written or stand for a region, as the game is stored.
    pub fn sites(&self) -> usize {
        self.regions.decors.first().map_or(self.rooms.len(), |decor| decor.first_shell.0)
    }

    pub fn written_doors(&self) -> &Slice<DoorId, Door> {
        &self.doors[..DoorId(self.doors.len() - self.regions.shell_doors)]
    }

    /// The room itself, or the first of its region.
    pub fn site_of(&self, room: RoomId) -> RoomId {
        match self.rooms[room].origin {
            Origin::Chamber(chamber) => self.regions.recipes[chamber.region].room,
            _ => room,
        }
    }

    /// Where the ROM has an object until it has created the object's region.
    pub fn starting_site(&self, object: ObjectId) -> RoomId {
        self.regions.home_of(object).map_or(self.objects[object].room, |recipe| recipe.room)
    }

    /// What a chamber with this shell could be created with: one object from each list, on the floor
    /// or in the doorway in that wall. Any other room has none.
    pub fn guests(&self, room: RoomId) -> Vec<(Vec<ObjectId>, Option<Wall>)> {
        let Origin::Shell(decor) = self.rooms[room].origin else { return Vec::new() };
        let recipes = || self.regions.recipes.iter().filter(|recipe| recipe.decor == decor);
        let those = |roles: &[Content]| {
            let contents = recipes().flat_map(|recipe| &recipe.contents);
            Vec::from_iter(contents.filter(|it| roles.contains(&it.0)).map(|it| it.1))
        };
        let things = those(&[Content::Key, Content::Prize, Content::Thing]);
        let mut guests = vec![(things, None), (those(&[Content::Creature]), None)];
        for wall in self.doorways_of(room).iter().map(|side| side.wall) {
            let gates = recipes().flat_map(|recipe| self.doorways_of(recipe.room));
            let mut objects = if wall.is_side() { Vec::new() } else { those(&[Content::Lock]) };
            objects.extend(gates.filter(|gate| gate.wall == wall).filter_map(|it| it.door.object));
            guests.push((objects, Some(wall)));
        }
        guests.retain(|guest| !guest.0.is_empty());
        guests
    }

    /// What the NES chooses its sprites' colours for, in a room that is not written.
    pub fn decor_sprites(&self, room: RoomId) -> &[GraphicId] {
        self.decor_of(room).map_or(&[], |decor| &decor.sprites)
    }

    fn decor_of(&self, room: RoomId) -> Option<&Decor> {
        let decor = match self.rooms[room].origin {
            Origin::Shell(decor) => decor,
            Origin::Chamber(chamber) => self.regions.recipes[chamber.region].decor,
            Origin::Written | Origin::Region(_) => return None,
        };
        Some(&self.regions.decors[decor])
    }
}

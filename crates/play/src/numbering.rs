//! The ROM numbers the rooms of one region at a time, and regions share some objects. This gives
//! its memory the numbers of the game as it is played, in which everything has its own.

use romancer_game::{Game, Origin, RegionId, RoomId, StateId};
use romancer_rom::{Compiled, StoredObject, packed_place, rows};

use crate::variables::{Memory, Variable as V};

/// In `object_room`.
pub const CARRIED: u16 = 255;

/// The region that a stored room stands for.
fn region_at(stored: &Game, site: u16) -> Option<RegionId> {
    match stored.rooms.get(RoomId(site.into()))?.origin {
        Origin::Region(region) => Some(region),
        _ => None,
    }
}

/// For each site, the first of its rooms.
pub struct Rooms(Vec<usize>);

impl Rooms {
    pub fn of(compiled: &Compiled) -> Self {
        let recipes = &compiled.game.regions.recipes;
        let written = 0..compiled.stored().game.sites() - recipes.len();
        Self(written.chain(recipes.iter().map(|recipe| recipe.room.0)).collect())
    }

    /// What the ROM means by a room's number, while the region at a site exists.
    pub fn played(&self, [site, number]: [usize; 2]) -> RoomId {
        let chamber = self.0.get(site).zip(number.checked_sub(self.0.len()));
        RoomId(chamber.map_or(number, |(first, chamber)| first + chamber))
    }
}

/// A carried object is in the player's room. Rows stay as the ROM has them.
pub fn renumber(compiled: &Compiled, mut memory: Memory) -> Memory {
    let (game, stored) = (&compiled.game, &compiled.stored().game);
    let here = memory[V::Room][0];
    memory.change(V::ObjectRoom, |room| if room == CARRIED { here } else { room });
    if !game.regions.exist() {
        return memory;
    }
    let (rooms, own_site) = (Rooms::of(compiled), memory[V::Region][0]);
    let existing = region_at(stored, own_site);
    let chamber = |site: u16, number: u16| rooms.played([site, number].map(usize::from)).0 as u16;
    let room = |number| chamber(own_site, number);
    let first_rows = rows::first_rows(stored);
    let mut own_ids = vec![0; 256];
    let variables = [V::ObjectRow, V::ObjectRoom, V::ObjectPlace, V::ObjectHeight, V::ObjectClock];
    let mut columns = variables.map(|_| Vec::new());
    for (id, object) in game.objects.iter_enumerated() {
        let StoredObject { id: kept, turn } = compiled.stored_object(id);
        let [mut row, mut within, mut place, mut height, mut clock] =
            variables.map(|variable| memory[variable][kept.0]);
        let as_placed = (object.room.0 as u16, packed_place(object.at) as u16, 0);
        match turn.filter(|turn| Some(turn.0) != existing) {
            Some((_, content)) => {
                let rows = memory[V::Lasting][content / 2] >> (4 * (content % 2)) & 15;
                row = (first_rows[kept][StateId::FIRST] as u16 + rows) * rows::ROW_SIZE as u16;
                ((within, place, height), clock) = (as_placed, 0);
            }
            None => {
                own_ids[kept.0] = id.0 as u16;
                match (region_at(stored, within), memory[V::ObjectChamber][kept.0]) {
                    (Some(_), 0) => (within, place, height) = as_placed,
                    (Some(_), number) => within = chamber(within, number),
                    (None, _) => within = room(within),
                }
            }
        }
        columns.iter_mut().zip([row, within, place, height, clock]).for_each(|it| it.0.push(it.1));
    }
    variables
        .into_iter()
        .zip(columns)
        .for_each(|(variable, values)| memory.replace(variable, values));
    memory.change(V::ActorObject, |object| own_ids[usize::from(object)]);
    memory.change(V::Room, room);
    memory.change(V::FearfulRoom, room);
    memory
}

/// As the ROM has a room while no region exists: its site, and then 0 or its chamber.
pub fn stored_room(compiled: &Compiled, room: RoomId) -> [usize; 2] {
    let (game, stored) = (&compiled.game, &compiled.stored().game);
    let Origin::Chamber(chamber) = game.rooms[room].origin else { return [room.0, 0] };
    [stored.regions.recipes[chamber.region].room.0, stored.sites() + room.0 - game.site_of(room).0]
}

/// Where `values` says whether a room, or its region, has been seen.
pub fn seen_value(compiled: &Compiled, room: RoomId) -> Option<usize> {
    compiled.values.seen(RoomId(stored_room(compiled, room)[0]))
}

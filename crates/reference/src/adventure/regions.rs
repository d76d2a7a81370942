//! What differs in a region that the ROM has forgotten, or has yet to create.

use romancer_game::{ObjectId, RegionId, RoomId};

use super::Adventure;

impl Adventure<'_> {
    pub(super) fn region_of(&self, room: RoomId) -> Option<RegionId> {
        self.game.rooms[room].origin.region()
    }

    /// Entering a region forgets the last, and what regions share goes back to where it was put.
    pub(super) fn note_region(&mut self) {
        let Some(region) = self.region_of(self.room).filter(|&it| Some(it) != self.region) else {
            return;
        };
        self.region = Some(region);
        self.forget_places();
    }

    pub(super) fn forget_places(&mut self) {
        for object in self.game.regions.shared.clone().map(ObjectId) {
            self.things[object].at = self.game.objects[object].at;
        }
    }

    pub(super) fn exists(&self, room: RoomId) -> bool {
        self.region_of(room).is_none_or(|region| Some(region) == self.region)
    }

    /// The rooms that a traveller could leave by in one step: its own, and in a region that does not
    /// exist, any that it could walk to.
    pub(super) fn within_a_step(&self, from: RoomId) -> Vec<RoomId> {
        let (mut rooms, mut done) = (vec![from], 0);
        while let Some(&near) = rooms.get(done).filter(|_| !self.exists(from)) {
            for side in self.game.doorways_of(near) {
                let is_open = side.door.object.is_none_or(|lock| !self.state(lock).flags.solid);
                let is_new = |far: &RoomId| {
                    is_open && self.region_of(*far) == self.region_of(from) && !rooms.contains(far)
                };
                rooms.extend(side.leads_to.filter(is_new));
            }
            done += 1;
        }
        rooms
    }
}

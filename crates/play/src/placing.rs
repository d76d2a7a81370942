//! Changes a new game in a machine's memory, before it has entered its first room.

use romancer_game::{ObjectId, Position, RoomId, StateId};
use romancer_rom::{Compiled, StoredObject, packed_place, rows};

use crate::numbering::{CARRIED, stored_room};
use crate::session::Session;
use crate::variables::Variable as V;

impl Session {
    pub(crate) fn put_player(&mut self, compiled: &Compiled, room: RoomId) {
        let [site, chamber] = stored_room(compiled, room);
        self.set(V::Room, 0, site);
        self.set(V::ArrivalChamber, 0, chamber);
    }

    pub(crate) fn put_in_hand(&mut self, hand: usize, object: ObjectId) {
        self.set(V::ObjectRoom, object.0, CARRIED.into());
        self.set(V::Hands, hand, object.0);
    }

    /// One that regions share stays where its recipe puts it.
    pub(crate) fn put_object(
        &mut self,
        compiled: &Compiled,
        object: ObjectId,
        (room, at): (RoomId, Position),
    ) {
        let StoredObject { id, turn: None } = compiled.stored_object(object) else { return };
        let [site, chamber] = stored_room(compiled, room);
        self.set(V::ObjectRoom, id.0, site);
        self.set(V::ObjectChamber, id.0, chamber);
        self.set(V::ObjectPlace, id.0, packed_place(at) as usize);
        self.set(V::ObjectHeight, id.0, at.height as usize);
    }

    pub(crate) fn put_states(&mut self, compiled: &Compiled, states: &[StateId]) {
        let (first_rows, mut lasting) = (rows::first_rows(&compiled.stored().game), Vec::new());
        for (object, &state) in compiled.game.objects.keys().zip(states) {
            let StoredObject { id, turn } = compiled.stored_object(object);
            let Some((_, content)) = turn else {
                self.set(V::ObjectRow, id.0, first_rows[id][state] * rows::ROW_SIZE);
                continue;
            };
            lasting.resize(lasting.len().max(content / 2 + 1), 0);
            let rows = first_rows[id][state] - first_rows[id][StateId::FIRST];
            lasting[content / 2] |= rows << (4 * (content % 2));
        }
        lasting.into_iter().enumerate().for_each(|(at, byte)| self.set(V::Lasting, at, byte));
    }
}

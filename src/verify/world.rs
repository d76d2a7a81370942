//! The engine's variables, as read from a machine's memory, and what they mean.

use crate::ogham::Program;
use crate::ogham::ir::{ME, Shape, VarId};
use crate::reference::{Body, Motion, Verb};
use crate::source::{ObjectId, Position, RoomId, StateId};
use crate::stage::ROOM_LEFT;
use crate::target::{Compiled, rows};

const CARRIED: u16 = 255;
const FIRST_OBJECT: usize = 2;

/// The values of each of [`variables`], in that order.
pub type Memory = Vec<Vec<u16>>;

/// All that the rules keep from tick to tick. `me` is not in memory on the Z80.
pub fn variables(engine: &Program) -> Vec<VarId> {
    let is_kept = |id: &VarId| {
        engine.vars[*id].is_used
            && !matches!(engine.vars[*id].shape, Shape::Local | Shape::Table(_))
    };
    (0..engine.vars.len()).filter(|id| *id != ME).filter(is_kept).collect()
}

#[derive(Clone, Debug, Default)]
pub struct World {
    pub motion: Motion,
    pub states: Vec<StateId>,
    /// For a door's object, whichever of its two rooms was entered last.
    pub rooms: Vec<RoomId>,
    pub hands: Vec<ObjectId>,
    pub won: bool,
    /// The wizard's speeds across and in depth.
    pub speed: (i32, i32),
}

impl World {
    pub(super) fn read(
        compiled: &Compiled,
        memory: &Memory,
        went_through_door: bool,
    ) -> Result<Self, String> {
        let variables = variables(&compiled.engine);
        // One that this game's rules never use stays 0.
        let all = |name: &str| {
            variables
                .iter()
                .position(|&var| compiled.engine.vars[var].name == name)
                .map_or(&[0; 256][..], |at| &memory[at])
        };
        let one = |name: &str| usize::from(all(name)[0]);
        let [x, y, height, facing, object] =
            ["x", "y", "height", "facing", "object"].map(|name| all(&format!("actor_{name}")));
        let count = compiled.game.objects.len();
        let slots = FIRST_OBJECT..one("actor_count");
        if slots.end > x.len()
            || slots.clone().any(|slot| usize::from(object[slot]) >= count)
            || one("room") >= compiled.game.rooms.len()
        {
            return Err("the ROM's memory makes no sense".into());
        }
        let body = |x: u16, y: u16, height: u16, facing: u16| Body {
            at: Position { x: i32::from(x) - ROOM_LEFT, y: y.into(), height: height.into() },
            facing: facing as u8,
        };
        let actor = |slot: usize| body(x[slot], y[slot], height[slot], facing[slot]);
        let places = all("object_place").iter().zip(all("object_height")).take(count);
        let mut objects: Vec<_> =
            places.map(|(place, height)| body(place & 1023, place >> 10, *height, 0)).collect();
        slots.for_each(|slot| objects[usize::from(object[slot])] = actor(slot));

        let verb = [Verb::Take, Verb::Use, Verb::Drop]
            .into_iter()
            .find(|verb| *verb as usize == one("verb"));
        let offer = verb.zip(object.get(one("chosen")).map(|&object| object.into()));
        let state = |(firsts, row): (&Vec<usize>, &u16)| {
            firsts.iter().position(|first| first * rows::ROW_SIZE == usize::from(*row))
        };
        let states = rows::first_rows(&compiled.game)
            .iter()
            .zip(all("object_row"))
            .map(state)
            .collect::<Option<_>>();
        let room = one("room");
        Ok(Self {
            motion: Motion {
                room,
                went_through_door,
                wizard: actor(0),
                objects,
                camera: one("camera") as i32,
                offer,
            },
            states: states.ok_or("an object is in a state that is not its own")?,
            rooms: all("object_room")
                .iter()
                .take(count)
                .map(|&kept| if kept == CARRIED { room } else { kept.into() })
                .collect(),
            hands: all("hands").iter().take(one("carried")).map(|&object| object.into()).collect(),
            won: one("won") != 0,
            speed: ((one("speed_across") as i8).into(), (one("speed_in_depth") as i8).into()),
        })
    }

    /// Where a report says that an object is.
    pub fn reported_room(&self, compiled: &Compiled, object: ObjectId) -> RoomId {
        let declared = &compiled.game.objects[object];
        if declared.door.is_some() { declared.room } else { self.rooms[object] }
    }
}

//! Checks that what moved was free to, and then moves it.

use super::{Adventure, Motion};
use crate::source::{FRONT_Y, ObjectId, Position, doorways};
use crate::stage::{ROOM_LEFT, WINDOW_WIDTH};

const FOOTPRINT_DEPTH: i32 = 8;
const WIZARD_WIDTH: i32 = 16;

impl Adventure<'_> {
    pub(super) fn follow(&mut self, motion: &Motion) -> Result<(), String> {
        let (from, to) = (self.wizard, motion.wizard.at);
        let pushed_against: Vec<_> = self
            .live()
            .into_iter()
            .filter(|&object| self.blocks(object, to) && !self.blocks(object, from))
            .collect();
        if motion.went_through_door {
            self.check_door(motion)?;
        } else if motion.room != self.room || (to.x - from.x).abs() > 3 || (to.y - from.y).abs() > 1
        {
            return Err(format!("the wizard jumped from {from:?} to {to:?}"));
        } else if (motion.camera - self.camera).abs() > 2 {
            return Err(format!("the camera jumped from {} to {}", self.camera, motion.camera));
        }
        (self.room, self.wizard, self.camera) = (motion.room, to, motion.camera);
        self.check_on_floor("the wizard", to)?;
        let last_camera = self.game.rooms[self.room].width() + 2 * ROOM_LEFT - WINDOW_WIDTH;
        if !(0..=last_camera).contains(&self.camera)
            || !(0..WINDOW_WIDTH).contains(&(ROOM_LEFT + to.x - self.camera))
        {
            return Err(format!(
                "the camera, at {}, has lost the wizard or the stage",
                self.camera
            ));
        }
        for object in 0..self.things.len() {
            let was_at = self.things[object].at;
            self.move_object(object, motion.objects[object].at)?;
            let stood_still = self.things[object].at == was_at && self.state(object).mind.is_none();
            if stood_still && !motion.went_through_door && pushed_against.contains(&object) {
                return Err(format!(
                    "the wizard went into `{}`, which is solid",
                    self.game.objects[object].name
                ));
            }
        }
        Ok(())
    }

    /// Whether the wizard, standing there, would be inside it.
    fn blocks(&self, object: ObjectId, wizard: Position) -> bool {
        let (state, at) = (self.state(object), self.things[object].at);
        let width = state.graphic.map_or(16, |graphic| self.game.graphics[graphic].width as i32);
        let is_standing = self.game.objects[object].door.is_none() && !self.hands.contains(&object);
        state.flags.solid
            && is_standing
            && 2 * (at.x - wizard.x).abs() < width + WIZARD_WIDTH
            && (at.y - wizard.y).abs() < FOOTPRINT_DEPTH
    }

    fn check_door(&self, motion: &Motion) -> Result<(), String> {
        let (rooms, sides) = (&self.game.rooms, doorways(self.game.rooms.len(), &self.game.doors));
        let is_the_way = sides[self.room].iter().any(|side| {
            let arrive = if side.wall == side.door.wall { side.door.arrive } else { side.door.at };
            let is_same_spot = |a: Position, b: Position| (a.x, a.y) == (b.x, b.y);
            side.leads_to == Some(motion.room)
                && side.door.object.is_none_or(|object| !self.state(object).flags.solid)
                && is_same_spot(self.wizard, rooms[self.room].doorway(side.wall, side.along))
                && is_same_spot(
                    motion.wizard.at,
                    rooms[motion.room].doorway(side.wall.opposite(), arrive),
                )
        });
        match is_the_way {
            true => Ok(()),
            false => Err(format!("the wizard left `{}` by no open door", rooms[self.room].name)),
        }
    }

    fn check_on_floor(&self, what: &str, at: Position) -> Result<(), String> {
        match (0..=FRONT_Y).contains(&at.y)
            && (-at.y..=self.game.rooms[self.room].width() + at.y).contains(&at.x)
        {
            true => Ok(()),
            false => Err(format!("{what} is outside the room, at {at:?}")),
        }
    }

    fn move_object(&mut self, object: ObjectId, to: Position) -> Result<(), String> {
        let (name, state, is_live) =
            (&self.game.objects[object].name, self.state(object), self.is_live(object));
        if self.game.objects[object].door.is_some() || state.is_inert() {
            return Ok(());
        }
        if self.hands.contains(&object) {
            (self.things[object].room, self.things[object].at) = (self.room, self.wizard);
        } else if is_live {
            self.check_on_floor(name, to)?;
            let at = &mut self.things[object].at;
            if state.mind.is_some() || state.flags.push {
                (at.x, at.y) = (to.x, to.y);
            }
            if state.flags.gravity {
                at.height = at.height.min(to.height);
            }
        }
        match self.things[object].at {
            at if at == to => Ok(()),
            at => Err(format!("`{name}` should be at {at:?}, and is at {to:?}")),
        }
    }
}

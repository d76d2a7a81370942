//! Checks that what moved was free to, and then moves it.

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH, RISEN_TICKS};
use romancer_game::{FRONT_Y, ObjectId, Position, SpellKind};
use romancer_stage::{ROOM_LEFT, WINDOW_WIDTH, banner};

use super::{Adventure, tunnel};
use crate::motion::{Motion, distance};

/// As far as a creature on the player's chain can go in a tick, with the reel.
const HARDEST_TUG: i32 = 7;
/// The gap across which one cart draws another.
const CARTS_ATTRACT: i32 = 8;

impl Adventure<'_> {
    pub(crate) fn follow(&mut self, motion: &Motion) -> Result<(), String> {
        let (from, to) = (self.wizard, motion.wizard.at);
        let pushed_against: Vec<_> = self
            .live()
            .into_iter()
            .filter(|&object| self.blocks(object, to) && !self.blocks(object, from))
            .collect();
        let is_new_stage = self.move_player(motion)?;
        if is_new_stage {
            self.set_stage();
        }
        self.check_wizard(motion, is_new_stage)?;
        if !self.is_in_room() {
            return Ok(());
        }
        self.follow_travellers(motion)?;
        let before = self.things.iter().map(|thing| thing.at).collect();
        for object in self.things.keys() {
            let was_at = self.things[object].at;
            self.move_object(object, motion)?;
            let stood_still = self.things[object].at == was_at && !self.can_spring_back(object);
            if stood_still && !motion.went_through_door && pushed_against.contains(&object) {
                return Err(format!(
                    "the wizard went into `{}`, which is solid",
                    self.game.objects[object].name
                ));
            }
        }
        self.check_strides(&before)
    }

    /// It could have been pushed away and come back, all in one tick.
    fn can_spring_back(&self, object: ObjectId) -> bool {
        let (state, at) = (self.state(object), self.things[object].at);
        let attracts = |&other: &ObjectId| {
            let (its_state, its_at) = (self.state(other), self.things[other].at);
            let widths = self.game.half_width(state) + self.game.half_width(its_state);
            other != object
                && its_state.traits.cart
                && (at.x - its_at.x).abs() <= widths + CARTS_ATTRACT
                && (at.y - its_at.y).abs() <= FOOTPRINT_DEPTH + CARTS_ATTRACT
        };
        state.mind.is_some() || (state.traits.cart && self.live().iter().any(attracts))
    }

    /// Says whether that sets the stage anew.
    fn move_player(&mut self, motion: &Motion) -> Result<bool, String> {
        let (from, to) = (self.wizard, motion.wizard.at);
        let tug = if motion.hooked.is_empty() { 0 } else { HARDEST_TUG };
        if self.dying > 0 {
            self.dying -= 1;
            if self.dying == 0 {
                self.dismiss();
                self.vista = None;
                (self.tunnel, self.wizard) =
                    (None, Position { height: self.game.player.at.height, ..self.restart });
                (self.progress.energy, self.immunity) = (self.game.player.energy, RISEN_TICKS);
            }
            return Ok(self.dying == 0);
        } else if let Some(flight) = self.tunnel {
            return Ok(self.fly_tunnel(flight));
        } else if self.vista.is_some() {
            return Ok(self.run_vista());
        } else if self.servant.is_some() {
            self.move_servant();
        } else if motion.went_through_door {
            return self.go_through_door().map(|()| true);
        } else if (to.x - from.x).abs() <= 3 + tug && (to.y - from.y).abs() <= 1 + tug {
            self.wizard = to;
        }
        Ok(false)
    }

    pub(crate) fn set_stage(&mut self) {
        (self.missiles, self.fear) = ([None; 3], 0);
        (self.newcomers, self.leavers) = (Vec::new(), Vec::new());
        for thing in &mut self.things {
            (thing.wounds, thing.reload, thing.power, thing.lull) = (0, 0, 0, 0);
            thing.track.clear();
        }
        if self.is_in_room() {
            self.note_region();
            self.greet();
        }
    }

    /// While the menu is open nothing may move, unless a save is restored.
    pub(crate) fn check_standstill(&mut self, motion: &Motion) -> Result<(), String> {
        self.check_places(motion, self.is_restored)?;
        if motion.offer == self.offer { Ok(()) } else { self.note_offer(motion.offer) }
    }

    /// Everything must be just where the reference has it.
    pub(crate) fn check_places(
        &mut self,
        motion: &Motion,
        is_new_stage: bool,
    ) -> Result<(), String> {
        self.check_wizard(motion, is_new_stage)?;
        for object in self.live().into_iter().filter(|&object| !self.state(object).is_inert()) {
            if self.is_loose(object) && motion.objects[object].at != self.position(object) {
                return Err(format!(
                    "`{}` moved while the world stood still",
                    self.game.objects[object].name
                ));
            }
        }
        Ok(())
    }

    fn check_wizard(&mut self, motion: &Motion, is_new_stage: bool) -> Result<(), String> {
        let (expected, actual) = (
            (self.room, self.wizard, is_new_stage),
            (motion.room, motion.wizard.at, motion.went_through_door),
        );
        if expected != actual {
            return Err(format!("the wizard jumped from {expected:?} to {actual:?}"));
        }
        let pan = (motion.camera - self.camera).abs();
        let flips = self.is_in_room() && self.game.rooms[self.room].flips;
        if !is_new_stage && if flips { pan % 32 != 0 } else { pan > 2 } {
            return Err(format!("the camera jumped from {} to {}", self.camera, motion.camera));
        }
        let is_here = distance(motion.restart, self.wizard) <= 3;
        let is_kept = (motion.restart.x, motion.restart.y) == (self.restart.x, self.restart.y);
        let may_be_kept = !is_new_stage || self.is_restored || !self.is_in_room();
        let is_possible = is_here || (is_kept && may_be_kept);
        if self.game.parts.danger && !is_possible {
            return Err(format!(
                "the wizard would rise at {:?}, where he has not been",
                motion.restart
            ));
        }
        (self.camera, self.facing, self.restart) =
            (motion.camera, motion.wizard.facing, motion.restart);
        if !self.is_in_room() {
            return (self.camera == banner::CAMERA)
                .then_some(())
                .ok_or("the camera has left the tunnel".into());
        }
        self.check_on_floor("the wizard", self.wizard)?;
        let last_camera = self.game.rooms[self.room].width() + 2 * ROOM_LEFT - WINDOW_WIDTH;
        let followed = self.servant.map_or(self.wizard, |servant| servant.body.at);
        match (0..=last_camera).contains(&self.camera)
            && (0..WINDOW_WIDTH).contains(&(ROOM_LEFT + followed.x - self.camera))
        {
            true => Ok(()),
            false => {
                Err(format!("the camera, at {}, has lost the wizard or the stage", self.camera))
            }
        }
    }

    /// Whether the wizard, standing there, would be inside it.
    fn blocks(&self, object: ObjectId, wizard: Position) -> bool {
        let (state, at) = (self.state(object), self.things[object].at);

        let is_standing = self.game.objects[object].door.is_none() && self.is_loose(object);
        state.flags.solid
            && is_standing
            && (at.x - wizard.x).abs() < self.game.half_width(state) + PLAYER_HALF_WIDTH
            && (at.y - wizard.y).abs() < FOOTPRINT_DEPTH
    }

    fn go_through_door(&mut self) -> Result<(), String> {
        let (game, height) = (self.game, self.wizard.height);
        let sides = game.doorways_of(self.room);
        let way = sides.into_iter().find_map(|side| {
            let is_open = side.door.object.is_none_or(|object| !self.state(object).flags.solid);
            let is_there =
                Position { height, ..game.rooms[self.room].doorway(side.wall, side.along) }
                    == self.wizard;
            side.leads_to.filter(|_| is_open && is_there).map(|to| (side, to))
        });
        let (side, to) = way.ok_or_else(|| {
            format!("the wizard left `{}` by no open door", game.rooms[self.room].name)
        })?;
        let arrive = if side.wall == side.door.wall { side.door.arrive } else { side.door.at };
        let exit =
            (to, Position { height, ..game.rooms[to].doorway(side.wall.opposite(), arrive) });
        self.restart = self.wizard;
        self.scroll.keep_up();
        self.enter_vista(side.door, side.wall == side.door.wall, exit);
        match side.door.tunnel {
            Some(tunnel) => self.enter_tunnel(tunnel, exit),
            None if self.vista.is_some() => self.wizard = Position { height, ..tunnel::middle() },
            None => (self.room, self.wizard) = exit,
        }
        Ok(())
    }

    pub(super) fn is_on_floor(&self, at: Position) -> bool {
        (0..=FRONT_Y).contains(&at.y)
            && (-at.y..=self.game.rooms[self.room].width() + at.y).contains(&at.x)
    }

    fn check_on_floor(&self, what: &str, at: Position) -> Result<(), String> {
        match self.is_on_floor(at) {
            true => Ok(()),
            false => Err(format!("{what} is outside the room, at {at:?}")),
        }
    }

    fn move_object(&mut self, object: ObjectId, motion: &Motion) -> Result<(), String> {
        let to = motion.objects[object].at;
        let (name, state, is_live) =
            (&self.game.objects[object].name, self.state(object), self.is_live(object));
        if self.game.objects[object].door.is_some() || state.is_inert() {
            return Ok(());
        }
        if self.hands.contains(&object) {
            (self.things[object].room, self.things[object].at) = (self.room, self.wizard);
        } else if let Some(servant) = self.servant.filter(|_| !self.is_loose(object)) {
            self.things[object].at = Position { height: self.wizard.height, ..servant.body.at };
        } else if is_live {
            let can_move = (state.mind.is_some() && !self.is_under(SpellKind::Freeze))
                || state.flags.push
                || state.traits.stack
                || self.is_rigged(object, motion);
            self.check_on_floor(name, to)?;
            let at = &mut self.things[object].at;
            if can_move {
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

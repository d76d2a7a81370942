//! The step of a script that pushes.

use super::route::{Spot, pointing};
use super::steering::{Goal, Pilot};
use crate::emulator::Buttons;
use crate::source::ObjectId;
use crate::target::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};

/// From this near he nudges it, so as not to coast on.
const NUDGING: i32 = 8;
const STALLED_TICKS: usize = 12;

impl Pilot<'_, '_> {
    /// Across and then in depth, or else the other way round.
    pub fn push(&mut self, object: ObjectId, goal: Spot) -> Result<(), String> {
        self.wait_for_control()?;
        self.require_wizard()?;
        self.require_here(object)?;
        if !self.state(object).flags.push {
            let (name, state) = (self.name(object), &self.state(object).name);
            return Err(format!("`{name}` cannot be pushed while it is `{state}`"));
        }
        for is_across in [true, false, true] {
            self.shove(object, goal, is_across)?;
        }
        let (x, y) = self.spot(object);
        match (x, y) == goal || self.is_done_with(object) {
            true => Ok(()),
            false => Err(format!("`{}` will go no further than {x} {y}", self.name(object))),
        }
    }

    fn is_done_with(&self, object: ObjectId) -> bool {
        self.rig.world.won || !self.state(object).flags.push
    }

    fn shove(&mut self, object: ObjectId, goal: Spot, is_across: bool) -> Result<(), String> {
        let gap = |(x, y): Spot| if is_across { goal.0 - x } else { goal.1 - y };
        let ((x, y), sign) = (self.spot(object), gap(self.spot(object)).signum());
        let (way, behind) = match is_across {
            true => ((sign, 0), (x - sign * (self.half_width(object) + PLAYER_HALF_WIDTH), y)),
            false => ((0, sign), (x, y - sign * FOOTPRINT_DEPTH)),
        };
        if sign == 0 || self.is_done_with(object) {
            return Ok(());
        }
        self.go(Goal::Exactly(behind, Some(object)))?;
        let mut stalled = if self.wizard() == behind { 0 } else { STALLED_TICKS };
        while gap(self.spot(object)) * sign > 0
            && stalled < STALLED_TICKS
            && !self.is_done_with(object)
        {
            let before = self.spot(object);
            let coasts = gap(before).abs() < NUDGING && self.rig.world.speed != (0, 0);
            self.tick(if coasts { Buttons::NONE } else { pointing(way) })?;
            stalled = if self.spot(object) == before { stalled + 1 } else { 0 };
        }
        Ok(())
    }
}

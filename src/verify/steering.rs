//! The steps of a script that find their own controls.

use super::rig::Rig;
use super::route::{Floor, Patch, Route, Spot};
use crate::emulator::Buttons;
use crate::reference::Verb;
use crate::source::{
    DOORWAY_DEPTH, DOORWAY_WIDTH, Doorway, ObjectId, RoomId, State, Wall, doorways,
};
use crate::target::PLAYER_HALF_WIDTH;

/// How long chains of triggers are given to settle.
pub const SETTLING_TICKS: usize = 8;
const MAX_TICKS: usize = 3000;
/// After this long he stops keeping away from creatures, which may be following him.
const WARY_TICKS: usize = 400;
/// What a spot within an object's reach costs, if it can hear or be heard, and if it cannot.
const LIVE_TOLL: u32 = 2000;
const QUIET_TOLL: u32 = 20;
const PUSH_TOLL: u32 = 5000;

#[derive(Clone, Copy)]
pub enum Goal {
    Object(ObjectId),
    Place(Spot),
    /// Exactly its middle, and any object that stands there.
    Doorway(Spot, Option<ObjectId>),
}

pub struct Pilot<'a, 'b> {
    rig: &'a mut Rig<'b>,
    route: Option<Route>,
    ticks: usize,
}

impl<'a, 'b> Pilot<'a, 'b> {
    pub fn new(rig: &'a mut Rig<'b>) -> Self {
        Self { rig, route: None, ticks: 0 }
    }

    fn state(&self, object: ObjectId) -> &'b State {
        &self.rig.compiled.game.objects[object].states[self.rig.world.states[object]]
    }

    fn name(&self, object: ObjectId) -> &'b str {
        &self.rig.compiled.game.objects[object].name
    }

    fn wizard(&self) -> Spot {
        let at = self.rig.world.motion.wizard.at;
        (at.x, at.y)
    }

    fn spot(&self, object: ObjectId) -> Spot {
        let at = self.rig.world.motion.objects[object].at;
        (at.x, at.y)
    }

    fn doorways(&self) -> Vec<(Doorway<'b>, Spot)> {
        let (game, room) = (&self.rig.compiled.game, self.rig.world.motion.room);
        let sides = doorways(game.rooms.len(), &game.doors).swap_remove(room).into_iter();
        sides
            .map(|side| (side, game.rooms[room].doorway(side.wall, side.along)))
            .map(|(side, at)| (side, (at.x, at.y)))
            .collect()
    }

    fn tick(&mut self, buttons: Buttons) -> Result<(), String> {
        self.ticks += 1;
        if self.ticks > MAX_TICKS {
            let (x, y) = self.wizard();
            return Err(format!(
                "this was still not done after {MAX_TICKS} ticks, with the wizard at {x} {y}"
            ));
        }
        self.rig.tick(buttons)
    }

    fn require_here(&self, object: ObjectId) -> Result<(), String> {
        let (world, rooms) = (&self.rig.world, &self.rig.compiled.game.rooms);
        if world.rooms[object] == world.motion.room {
            return Ok(());
        }
        let there = &rooms[world.reported_room(self.rig.compiled, object)].name;
        Err(format!(
            "`{}` is in `{there}`, and the wizard is in `{}`",
            self.name(object),
            rooms[world.motion.room].name
        ))
    }

    fn floor(&self, goal: Goal) -> Floor {
        let (game, world) = (&self.rig.compiled.game, &self.rig.world);
        let reach = i32::from(game.reach);
        let (goal, sought) = match goal {
            Goal::Object(object) => (Patch::square(self.spot(object), reach / 2), Some(object)),
            Goal::Place(spot) => (Patch::square(spot, reach / 2), None),
            Goal::Doorway(spot, object) => (Patch::square(spot, 0), object),
        };
        let doorways = self.doorways().into_iter().map(|(side, middle)| {
            (
                side.wall,
                Patch::square(
                    middle,
                    if side.wall.is_side() { DOORWAY_DEPTH / 2 } else { DOORWAY_WIDTH / 2 },
                ),
            )
        });
        let width = game.rooms[world.motion.room].width();
        let mut floor = Floor {
            width,
            solids: Vec::new(),
            avoided: Vec::new(),
            doorways: doorways.collect(),
            goal,
        };
        for object in (0..game.objects.len())
            .filter(|&id| world.rooms[id] == world.motion.room && !world.hands.contains(&id))
        {
            let (state, middle) = (self.state(object), self.spot(object));
            let half_width =
                state.graphic.map_or(8, |graphic| game.graphics[graphic].width as i32 / 2);
            let footprint =
                Patch { middle, across: half_width + PLAYER_HALF_WIDTH - 1, in_depth: 7 };
            if game.objects[object].door.is_none() && !footprint.contains(self.wizard()) {
                floor.solids.extend(state.flags.solid.then_some(footprint));
                floor.avoided.extend(state.flags.push.then_some((footprint, PUSH_TOLL)));
            }
            if Some(object) != sought
                && !state.is_inert()
                && (state.mind.is_none() || self.ticks < WARY_TICKS)
            {
                let toll = if state.event.is_none() && state.exits.is_empty() {
                    QUIET_TOLL
                } else {
                    LIVE_TOLL
                };
                floor.avoided.push((Patch::square(middle, reach), toll));
            }
        }
        floor
    }

    /// The controls for this tick, and whether he is as near as he is going to get.
    fn steer(&mut self, goal: Goal) -> (Buttons, bool) {
        let (floor, at, speed) = (self.floor(goal), self.wizard(), self.rig.world.speed);
        let kept = self.route.take().filter(|route| route.floor == floor && !route.is_lost_at(at));
        let route = kept.unwrap_or_else(|| Route::new(floor, at));
        let is_moving_target =
            matches!(goal, Goal::Object(object) if self.state(object).mind.is_some());
        let steered = (
            route.controls(at, speed),
            route.cost_from(at) == 0 && (speed == (0, 0) || is_moving_target),
        );
        self.route = Some(route);
        steered
    }

    pub fn go(&mut self, goal: Goal) -> Result<(), String> {
        if let Goal::Object(object) = goal {
            self.require_here(object)?;
        }
        while !self.rig.world.won {
            match self.steer(goal) {
                (_, true) => break,
                (buttons, false) => self.tick(buttons)?,
            }
        }
        Ok(())
    }

    pub fn enter(&mut self, room: RoomId) -> Result<(), String> {
        let rooms = &self.rig.compiled.game.rooms;
        let (here, there) = (&rooms[self.rig.world.motion.room].name, &rooms[room].name);
        let mut ways: Vec<_> =
            self.doorways().into_iter().filter(|(side, _)| side.leads_to == Some(room)).collect();
        let is_shut = |pilot: &Self, side: &Doorway<'_>| {
            side.door.object.filter(|&object| pilot.state(object).flags.solid)
        };
        ways.sort_by_key(|(side, (x, _))| {
            (is_shut(self, side).is_some(), (x - self.wizard().0).abs())
        });
        let mut reason = format!("no door leads from `{here}` to `{there}`");
        for (side, middle) in ways {
            // A shut door may open as he comes to it.
            self.go(Goal::Doorway(middle, side.door.object))?;
            if self.wizard() != middle && !self.rig.world.won {
                reason = format!("something solid blocks the way from `{here}` to `{there}`");
                continue;
            }
            for _ in 0..2 * SETTLING_TICKS {
                if self.rig.world.won {
                    return Ok(());
                }
                self.tick(match side.wall {
                    Wall::Left => Buttons::LEFT,
                    Wall::Right => Buttons::RIGHT,
                    Wall::Back => Buttons::UP,
                    Wall::Front => Buttons::DOWN,
                })?;
                if self.rig.world.motion.went_through_door {
                    return Ok(());
                }
            }
            if let Some(object) = is_shut(self, &side) {
                reason = format!(
                    "the way to `{there}` is shut: `{}` is `{}`",
                    self.name(object),
                    self.state(object).name
                );
            }
        }
        Err(reason)
    }

    /// Why the deed cannot be done, even from close by.
    fn obstacle(&self, verb: Verb, object: ObjectId) -> Option<String> {
        let (name, state, hands) = (self.name(object), self.state(object), &self.rig.world.hands);
        let carry = self.rig.compiled.game.player.carry;
        let in_reach = Patch::square(self.spot(object), self.rig.compiled.game.reach.into())
            .contains(self.wizard());
        Some(match (verb, hands.contains(&object)) {
            (Verb::Take, true) => format!("`{name}` is already carried"),
            (_, true) => return None,
            (Verb::Drop, _) => format!("`{name}` is not being carried"),
            (Verb::Take, _) if !state.flags.take => {
                format!("`{name}` cannot be taken while it is `{}`", state.name)
            }
            (Verb::Take, _) if hands.len() == usize::from(carry) => {
                format!("the wizard's hands are full: he can carry {carry}")
            }
            (Verb::Use, _) if state.graphic.is_none() => {
                format!("`{name}` cannot be seen while it is `{}`", state.name)
            }
            _ if !in_reach => format!("the wizard cannot get within reach of `{name}`"),
            _ => return None,
        })
    }

    pub fn handle(&mut self, verb: Verb, object: ObjectId) -> Result<(), String> {
        let is_carried = self.rig.world.hands.contains(&object);
        if verb != Verb::Drop {
            self.go(Goal::Object(object))?;
        }
        let mut waited = 0;
        while !self.rig.world.won {
            let (steering, is_there) = if verb == Verb::Drop || is_carried {
                (Buttons::NONE, true)
            } else {
                self.steer(Goal::Object(object))
            };
            // Coming near may have set off what makes it possible.
            if let Some(reason) = self.obstacle(verb, object) {
                waited += usize::from(is_there);
                if waited > SETTLING_TICKS {
                    return Err(reason);
                }
                self.tick(steering)?;
                continue;
            }
            let button = if self.rig.world.motion.offer == Some((verb, object)) {
                Buttons::FIRE
            } else {
                Buttons::SELECT
            };
            // A button held from before the game began has to be seen released.
            let must_release = self.rig.controls.last().is_none_or(|held| held.holds(button));
            self.tick(if must_release { steering } else { steering | button })?;
            if button == Buttons::FIRE && !must_release {
                let is_refused = verb == Verb::Drop && self.rig.world.hands.contains(&object);
                return if is_refused { Err("the room is full".into()) } else { Ok(()) };
            }
        }
        Ok(())
    }
}

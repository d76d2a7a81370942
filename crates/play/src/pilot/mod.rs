//! The steps of a script that find their own controls.

mod casting;
mod dodging;
mod entering;
mod flying;
mod handling;
mod pushing;
mod route;
mod steps;
mod talking;
mod towing;

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH, SERVANT_SPEED};
use romancer_game::{DOORWAY_DEPTH, DOORWAY_WIDTH, Doorway, FRONT_Y, ObjectId, State};
use romancer_hardware::Buttons;
use romancer_reference::Deed;

use crate::rig::Rig;
use dodging::dodge;
use route::{Floor, Patch, Route, Spot, pointing};

pub use steps::{perform, play};

/// How long chains of triggers are given to settle.
const SETTLING_TICKS: usize = 8;
const MAX_TICKS: usize = 3000;
/// After this long he stops keeping away from creatures, which may be following him.
const WARY_TICKS: usize = 400;
/// The same for foes and for creatures that think, which will not let him dither.
const BOLD_TICKS: usize = 60;
/// What a spot within an object's reach costs, if it can hear or be heard, and if it cannot.
const LIVE_TOLL: u32 = 2000;
const QUIET_TOLL: u32 = 20;
const PUSH_TOLL: u32 = 5000;
const HARM_TOLL: u32 = 20_000;
const AVOIDED_TOLL: u32 = 200_000;
/// How much more room he gives to something avoided, if it moves.
const BERTH: i32 = 12;

#[derive(Clone, Copy)]
enum Goal {
    Object(ObjectId),
    Place(Spot),
    /// That very pixel, and any object that he need not keep away from.
    Exactly(Spot, Option<ObjectId>),
    /// That very pixel, as straight as he can, with a load behind him.
    Leading(Spot),
    /// Somewhere from which to throw at an object.
    Stance(Patch, ObjectId),
}

struct Pilot<'a, 'b> {
    rig: &'a mut Rig<'b>,
    route: Option<Route>,
    ticks: usize,
    /// The step was given to the servant.
    is_errand: bool,
    /// The rig's count of those, as the step began.
    moves_by_story: usize,
}

/// Nothing is in the servant's way, and it has no inertia.
fn fly_straight(floor: &Floor, at: Spot) -> (Buttons, bool) {
    let y = floor.goal.middle.1.clamp(0, FRONT_Y);
    let gap = (floor.goal.middle.0.clamp(-y, floor.width + y) - at.0, y - at.1);
    let way = ((gap.0 / SERVANT_SPEED).signum(), gap.1.signum());
    let is_there = way == (0, 0) || floor.goal.contains(at);
    (if is_there { Buttons::NONE } else { pointing(way) }, is_there)
}

impl<'a, 'b> Pilot<'a, 'b> {
    fn new(rig: &'a mut Rig<'b>) -> Self {
        let is_errand = rig.world.servant.is_some_and(|servant| !servant.is_returning);
        Self { moves_by_story: rig.moves_by_story, rig, route: None, ticks: 0, is_errand }
    }

    /// The story has taken over, so the step is as done as it will ever be.
    fn is_cut_short(&self) -> bool {
        let (rig, world) = (&self.rig, &self.rig.world);
        let is_left_to_script = world.is_asking() || world.talk.is_some() && !rig.reads_on;
        world.is_over() || is_left_to_script || rig.moves_by_story != self.moves_by_story
    }

    fn state(&self, object: ObjectId) -> &'b State {
        &self.rig.compiled.game.objects[object].states[self.rig.world.states[object]]
    }

    fn name(&self, object: ObjectId) -> &'b str {
        &self.rig.compiled.game.objects[object].name
    }

    /// Or his servant, while that has the controls.
    fn wizard(&self) -> Spot {
        let at =
            self.rig.world.servant.map_or(self.rig.world.motion.wizard.at, |servant| servant.at);
        (at.x, at.y)
    }

    fn spot(&self, object: ObjectId) -> Spot {
        let at = self.rig.world.motion.objects[object].at;
        (at.x, at.y)
    }

    fn half_width(&self, object: ObjectId) -> i32 {
        self.rig.compiled.game.half_width(self.state(object))
    }

    /// Those in the room that the wizard is not carrying.
    fn loose_objects(&self) -> impl Iterator<Item = ObjectId> {
        let world = &self.rig.world;
        world
            .motion
            .rooms
            .keys()
            .filter(|&id| world.motion.rooms[id] == world.motion.room && !world.hands.contains(&id))
    }

    fn doorways(&self) -> Vec<(Doorway<'b>, Spot)> {
        let (game, room) = (&self.rig.compiled.game, self.rig.world.motion.room);
        let sides = game.doorways_of(room).into_iter();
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
        match self.rig.world.talk {
            _ if self.is_cut_short() => Ok(()),
            Some(_) => self.read_on(),
            None => self.rig.tick(buttons),
        }
    }

    /// Holds a button if it was not held on the last tick, and says whether it did.
    fn press(&mut self, button: Buttons, steering: Buttons) -> Result<bool, String> {
        // One held from before the game began has to be seen released.
        let is_released = self.rig.controls.last().is_some_and(|held| !held.holds(button));
        let is_fresh = is_released && self.rig.world.talk.is_none();
        self.tick(if is_fresh { steering | button } else { steering }).map(|()| is_fresh)
    }

    /// Takes one step towards having the panel offer a deed and doing it. Says whether it is done.
    fn reach_for(&mut self, deed: Deed, steering: Buttons) -> Result<bool, String> {
        match self.rig.world.motion.offer == Some(deed) {
            true => self.press(Buttons::FIRE, steering),
            false => self.press(Buttons::SELECT, steering).map(|_| false),
        }
    }

    /// Goes on until the controls move someone in a room.
    fn wait_for_control(&mut self) -> Result<(), String> {
        while !self.is_cut_short() {
            let world = &self.rig.world;
            if world.talk.is_some() {
                self.read_on()?;
            } else if world.menu.is_some() {
                self.press(Buttons::START, Buttons::NONE)?;
            } else if world.flight.is_some() && !world.is_dying {
                return Err("the wizard is over the land, so `fly` to a landing first".into());
            } else if world.tunnel.is_some() && !world.is_dying {
                self.rig.tick(dodge(&self.rig.compiled.game, world))?;
            } else if world.is_dying || world.servant.is_some_and(|servant| servant.is_returning) {
                self.tick(Buttons::NONE)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// The same, in a step that the wizard must not finish for his servant.
    fn carry_on(&mut self) -> Result<(), String> {
        self.wait_for_control()?;
        match self.is_errand && self.rig.world.servant.is_none() && !self.is_cut_short() {
            true => Err("the wizard was hurt, which called the servant home".into()),
            false => Ok(()),
        }
    }

    fn require_here(&self, object: ObjectId) -> Result<(), String> {
        let (world, rooms) = (&self.rig.world, &self.rig.compiled.game.rooms);
        if world.motion.rooms[object] == world.motion.room {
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
        let avoided = || self.loose_objects().filter(|object| self.rig.avoided.contains(object));
        let is_leading = matches!(goal, Goal::Leading(_));
        let (goal, sought) = match goal {
            Goal::Leading(spot) => (Patch::square(spot, 0), None),
            Goal::Object(object) => {
                let overlap = Patch::square(self.spot(object), reach + reach / 2);
                let is_guarded =
                    avoided().any(|it| it != object && overlap.contains(self.spot(it)));
                let radius = if is_guarded { reach } else { reach / 2 };
                (Patch::square(self.spot(object), radius), Some(object))
            }
            Goal::Place(spot) => (Patch::square(spot, reach / 2), None),
            Goal::Exactly(spot, object) => (Patch::square(spot, 0), object),
            Goal::Stance(patch, object) => (patch, Some(object)),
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
            grips: game.player.walks,
        };
        for object in self.loose_objects() {
            let (state, middle) = (self.state(object), self.spot(object));
            if Some(object) != sought && self.rig.avoided.contains(&object) {
                let berth = state.mind.map(|_| (Patch::square(middle, reach + BERTH), LIVE_TOLL));
                floor.avoided.extend(
                    [(Patch::square(middle, reach), AVOIDED_TOLL)].into_iter().chain(berth),
                );
            }
            let across = self.half_width(object) + PLAYER_HALF_WIDTH - 1;
            let footprint = Patch { middle, across, in_depth: FOOTPRINT_DEPTH - 1 };
            if game.objects[object].door.is_none() && !footprint.contains(self.wizard()) {
                floor.solids.extend(state.flags.solid.then_some(footprint));
                floor.avoided.extend(state.flags.push.then_some((footprint, PUSH_TOLL)));
            }
            let is_pressing =
                state.mind.is_some() && (state.traits.is_foe() || game.creature(state).is_some());
            if is_pressing && self.ticks >= BOLD_TICKS {
                continue;
            }
            if state.traits.harm > 0 && !game.is_friend(state) {
                floor.avoided.push((
                    Patch { across: footprint.across + 3, in_depth: FOOTPRINT_DEPTH + 1, middle },
                    HARM_TOLL,
                ));
            }
            if Some(object) != sought
                && !is_leading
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
        if self.rig.world.servant.is_some() {
            return fly_straight(&floor, at);
        }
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

    fn go(&mut self, goal: Goal) -> Result<(), String> {
        self.wait_for_control()?;
        if let Goal::Object(object) = goal {
            self.require_here(object)?;
        }
        while !self.is_cut_short() {
            self.carry_on()?;
            match self.steer(goal) {
                (_, true) => break,
                (buttons, false) => self.tick(buttons)?,
            }
        }
        Ok(())
    }

    fn stand(&mut self, spot: Spot) -> Result<(), String> {
        self.go(Goal::Exactly(spot, None))?;
        let ((x, y), slack) = (self.wizard(), if self.is_errand { SERVANT_SPEED } else { 0 });
        match self.is_cut_short() || Patch::square(spot, slack).contains((x, y)) {
            true => Ok(()),
            false => Err(format!("he can get no nearer than {x} {y}")),
        }
    }

    fn require_wizard(&self) -> Result<(), String> {
        match self.rig.world.servant {
            Some(_) => Err("the servant is out, so `recall` it first".into()),
            None => Ok(()),
        }
    }
}

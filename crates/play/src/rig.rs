//! Machines that are given the same controls, tick by tick.

use std::collections::BTreeMap;

use romancer_game::{ObjectId, RoomId};
use romancer_hardware::{Buttons, Picture, Target};
use romancer_rom::{Compiled, Rom};

use crate::interpreted::InterpretedEngine;
use crate::lockstep::Lockstep;
use crate::power::power_on;
use crate::session::{HAS_STOPPED, Session, Showing};
use crate::variables::{Memory, Values};
use crate::world::World;

pub struct Rig<'a> {
    pub compiled: &'a Compiled,
    pub sessions: Vec<Session>,
    /// As the first machine has it.
    pub world: World,
    /// What was held on each tick so far.
    pub controls: Vec<Buttons>,
    /// Those whose reach steering keeps out of, at almost any cost.
    pub avoided: Vec<ObjectId>,
    /// Whether a step that starts a node goes on to read it.
    pub(crate) reads_on: bool,
    /// The ticks on which a `go` or a `walk` has moved the player.
    pub(crate) moves_by_story: usize,
    lockstep: Option<Lockstep<'a>>,
    /// Shots of the last tick, whose picture has yet to be shown.
    wanted_shots: Vec<String>,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Outcome {
    pub shots: Vec<(String, Target, Picture)>,
    /// How many ticks each machine was late in each room.
    pub late_rooms: BTreeMap<(Target, RoomId), usize>,
    /// How many pictures the Spectrum skipped in each room.
    pub skipping_rooms: BTreeMap<RoomId, usize>,
    /// The reference's picture and the ROM's, if they differed.
    pub mismatch: Option<(Target, [Picture; 2])>,
}

impl<'a> Rig<'a> {
    /// Starts a new game on each ROM's usual machine.
    pub fn start(compiled: &'a Compiled, roms: &[Rom]) -> Result<Self, String> {
        let sessions = roms.iter().map(|rom| Session::start(compiled, rom, power_on(rom)));
        Self::with_sessions(compiled, sessions.collect::<Result<_, _>>()?)
    }

    pub fn with_sessions(compiled: &'a Compiled, sessions: Vec<Session>) -> Result<Self, String> {
        let world = World::read(compiled, &sessions[0].memory(), false)?;
        Ok(Self {
            compiled,
            sessions,
            world,
            controls: Vec::new(),
            avoided: Vec::new(),
            reads_on: true,
            moves_by_story: 0,
            lockstep: None,
            wanted_shots: Vec::new(),
            outcome: Outcome::default(),
        })
    }

    /// Also checks every tick against the interpreter and the reference.
    pub fn in_lockstep(mut self) -> Result<Self, String> {
        let tiles = self.sessions.iter().find_map(|session| session.stage_tiles).unwrap_or(0);
        let left_out = self.sessions.iter().flat_map(|session| session.left_out.iter().copied());
        let lockstep = Lockstep::new(self.compiled, &self.world, tiles, left_out.collect())?;
        self.lockstep = Some(lockstep);
        Ok(self)
    }

    pub fn ticks(&self) -> usize {
        self.controls.len()
    }

    pub fn tick(&mut self, buttons: Buttons) -> Result<(), String> {
        self.try_tick(buttons).map_err(|fault| format!("at tick {}, {fault}", self.ticks()))
    }

    fn try_tick(&mut self, buttons: Buttons) -> Result<(), String> {
        // First, as the game's own assembly can change the picture that is shown during its tick.
        let interpreted = self.lockstep.as_mut().map(|lockstep| lockstep.interpret(buttons));
        self.show(|session| session.tick(buttons)).map_err(|fault| self.blame(fault, buttons))?;
        self.controls.push(buttons);
        let memory = self.sessions[0].memory();
        let world = World::read(self.compiled, &memory, self.sessions[0].went_through_door)?;
        let early = self.sessions[0].before_commands.as_ref();
        let early = early.map(|it| World::read(self.compiled, &it.0, it.1)).transpose()?;
        let before = early.as_ref().or(self.world.talk.as_ref().map(|_| &self.world));
        let place = |world: &World| (world.motion.room, world.motion.wizard.at);
        self.moves_by_story += usize::from(before.is_some_and(|it| place(it) != place(&world)));
        self.world = world;
        for other in &self.sessions[1..] {
            self.compare(&memory, &other.memory().values, &format!("the {}", other.target))?;
        }
        if let (Some(lockstep), Some(interpreted)) = (&mut self.lockstep, interpreted) {
            lockstep.tick(buttons, early.as_ref().unwrap_or(&self.world), &self.world)?;
            self.compare(&memory, &interpreted?, "the interpreter")?;
        }
        Ok(())
    }

    /// Names the mind that has stopped a ROM.
    fn blame(&self, fault: String, buttons: Buttons) -> String {
        let (game, controls) = (&self.compiled.game, [&self.controls[..], &[buttons]].concat());
        let culprit = fault.ends_with(HAS_STOPPED).then(|| {
            let object = InterpretedEngine::find_endless_mind(self.compiled, &controls)?;
            let mind = game.objects[object].states[self.world.states[object]].mind?;
            Some((&game.objects[object].name, &game.movements[mind].mind.name))
        });
        match culprit.flatten() {
            Some((object, mind)) => {
                format!("{fault}: the mind `{mind}`, of `{object}`, loops without a `yield`")
            }
            None if fault.ends_with(HAS_STOPPED)
                && self.compiled.engine.effects().any(|it| it.1.is_used) =>
            {
                format!("{fault}, perhaps in the game's own assembly")
            }
            None => fault,
        }
    }

    /// As [`Session::variable`], on the first machine.
    #[track_caller]
    pub fn variable(&self, name: &str) -> Option<Vec<u16>> {
        self.sessions[0].variable(name)
    }

    fn compare(&self, first: &Memory, second: &Values, whose: &str) -> Result<(), String> {
        let Some(at) = first.values.iter().zip(second).position(|(first, second)| first != second)
        else {
            return Ok(());
        };
        let name = &self.compiled.engine.vars[first.layout.kept[at]].name;
        Err(format!(
            "`{name}` is {:?} on the {}, and {:?} on {whose}",
            first.values[at], self.sessions[0].target, second[at]
        ))
    }

    fn show(
        &mut self,
        run: impl Fn(&mut Session) -> Result<Showing, String>,
    ) -> Result<(), String> {
        let names = std::mem::take(&mut self.wanted_shots);
        for session in &mut self.sessions {
            let (was_late, target) = (session.timing.late_ticks, session.target);
            let (skipped, age) = (session.timing.skipped_pictures, session.picture_age());
            let camera_step = session.camera_step();
            let showing = run(session)?;
            if session.timing.skipped_pictures > skipped {
                *self.outcome.skipping_rooms.entry(self.world.motion.room).or_default() += 1;
            }
            if let late @ 1.. = session.timing.late_ticks.saturating_sub(was_late) {
                *self.outcome.late_rooms.entry((target, self.world.motion.room)).or_default() +=
                    late;
            }
            self.outcome
                .shots
                .extend(names.iter().map(|name| (name.clone(), target, showing[1].clone())));
            let lockstep = self.lockstep.as_mut().filter(|lockstep| lockstep.knows_picture());
            if let Some([expected, actual]) =
                lockstep.and_then(|it| it.find_mismatch(target, &showing, age, camera_step))
            {
                let first =
                    expected.pixels.iter().zip(&actual.pixels).take_while(|(a, b)| a == b).count();
                self.outcome.mismatch = Some((target, [expected, actual]));
                let (x, y) = (first % Picture::WIDTH, first / Picture::WIDTH);
                return Err(format!(
                    "the {target}'s picture differs from the reference's, first at ({x}, {y})"
                ));
            }
        }
        Ok(())
    }

    /// Whether every picture so far has been compared with the reference's.
    pub fn has_judged_pictures(&self) -> bool {
        self.lockstep.as_ref().is_some_and(Lockstep::knows_picture)
    }

    pub fn shoot(&mut self, name: &str) {
        self.wanted_shots.push(name.to_owned());
    }

    /// Shows the last tick's picture. No tick may follow.
    pub fn finish(&mut self) -> Result<(), String> {
        _ = self.lockstep.as_mut().map(|lockstep| lockstep.interpret(Buttons::NONE));
        self.show(Session::finish).map_err(|fault| format!("at tick {}, {fault}", self.ticks()))
    }
}

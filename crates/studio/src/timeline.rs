//! One run of a build: its machines, and enough of its past to go back into.

use std::collections::VecDeque;
use std::mem::replace;
use std::sync::Arc;

use romancer_hardware::{Buttons, Picture};
use romancer_play::{Bookmark, Session, World};

use crate::building::Build;
use crate::messages::Scene;
use crate::scene;
use crate::threads::side_by_side;

/// In ticks. Going back costs up to this many of them.
const SNAPSHOT_INTERVAL: usize = 30;
/// Two minutes on the NES, and more on the Spectrum.
const SNAPSHOTS: usize = 121;

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Start {
    Title,
    NewGame,
    From(Bookmark),
}

/// What one machine did in a step.
pub struct Footage {
    pub frames: Vec<Picture>,
    pub cycles: u64,
    pub is_late: bool,
}

pub struct Step {
    pub machines: Vec<Footage>,
    /// What the pictures show, which is the world of the tick before. Absent outside a game.
    pub scene: Option<Scene>,
    pub world: Option<World>,
}

pub struct Timeline {
    pub build: Arc<Build>,
    pub sessions: Vec<Session>,
    /// On the title or the ending: whether each machine has begun a game, and is waiting for the other.
    waiting: Option<Vec<bool>>,
    pub world: World,
    /// As it was on the tick before the game ended.
    before_end: World,
    /// For each tick of this game, including any that have been rewound over.
    pub controls: Vec<Buttons>,
    pub tick: usize,
    snapshots: VecDeque<(usize, Vec<Session>)>,
    /// Whether the controls alone would bring a new game here.
    pub is_from_start: bool,
}

impl Timeline {
    pub fn new(build: Arc<Build>, start: &Start) -> Result<Self, String> {
        let machines = build.at_titles()?.into_iter().zip(&build.roms);
        let sessions = side_by_side(machines, |(mut session, rom)| {
            match start {
                Start::Title => {}
                Start::NewGame => Bookmark::resume(None, &mut session, &build.compiled, rom)?,
                Start::From(mark) => {
                    Bookmark::resume(Some(mark), &mut session, &build.compiled, rom)?
                }
            }
            Ok(session)
        });
        let mut timeline = Self {
            waiting: Some(vec![false; sessions.len()]),
            sessions: sessions.into_iter().collect::<Result<_, String>>()?,
            build,
            world: World::default(),
            before_end: World::default(),
            controls: Vec::new(),
            tick: 0,
            snapshots: VecDeque::new(),
            is_from_start: false,
        };
        if !matches!(start, Start::Title) {
            timeline.begin_game(matches!(start, Start::NewGame))?;
        }
        Ok(timeline)
    }

    fn begin_game(&mut self, is_new: bool) -> Result<(), String> {
        self.world = self.sessions[0].world(&self.build.compiled)?;
        self.before_end = self.world.clone();
        (self.waiting, self.tick, self.is_from_start) = (None, 0, is_new);
        self.controls.clear();
        self.snapshots.clear();
        Ok(())
    }

    pub fn is_in_game(&self) -> bool {
        self.waiting.is_none()
    }

    /// A game that is over is taken from just before that, with the player somewhere else in the room.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let game = &self.build.compiled.game;
        if self.is_in_game() {
            return Some(Bookmark::of(game, &self.world));
        }
        let mut mark = self.world.is_over().then(|| Bookmark::of(game, &self.before_end))?;
        mark.at = None;
        Some(mark)
    }

    /// Whether it has been rewound, and has later play to go through again.
    pub fn has_future(&self) -> bool {
        self.is_in_game() && self.tick < self.controls.len()
    }

    /// The first tick that it can go back to.
    pub fn earliest(&self) -> usize {
        self.snapshots.front().map_or(0, |snapshot| snapshot.0 + 1)
    }

    pub fn step(&mut self, buttons: Buttons) -> Result<Step, String> {
        if self.is_in_game() {
            self.controls.truncate(self.tick);
            self.snapshots.retain(|snapshot| snapshot.0 < self.tick);
            if self.tick.is_multiple_of(SNAPSHOT_INTERVAL) {
                self.snapshots.push_back((self.tick, duplicates(&self.sessions)));
                self.snapshots.drain(..self.snapshots.len().saturating_sub(SNAPSHOTS));
            }
            self.controls.push(buttons);
        }
        self.film(buttons)
    }

    /// Shows that tick again. What came after it is kept until the next step.
    pub fn seek(&mut self, tick: usize) -> Result<Option<Step>, String> {
        let tick = tick.max(self.earliest()).min(self.controls.len());
        let Some((from, sessions)) = self.snapshots.iter().rfind(|it| it.0 < tick) else {
            return Ok(None);
        };
        (self.tick, self.sessions, self.waiting) = (tick - 1, duplicates(sessions), None);
        let between = &self.controls[*from..self.tick];
        let replayed = side_by_side(&mut self.sessions, |session| {
            between.iter().try_for_each(|&buttons| session.tick(buttons).map(drop))
        });
        replayed.into_iter().collect::<Result<(), _>>()?;
        self.world = self.sessions[0].world(&self.build.compiled)?;
        self.film(self.controls[self.tick]).map(Some)
    }

    fn film(&mut self, buttons: Buttons) -> Result<Step, String> {
        let compiled = &self.build.compiled;
        let world = self.is_in_game().then(|| self.world.clone());
        let scene = world.as_ref().map(|it| {
            scene::scene(&compiled.game, it, &self.sessions[0].numbered_memory(compiled))
        });
        let mut machines = Vec::new();
        for (number, session) in self.sessions.iter_mut().enumerate() {
            session.machine.skip_sound();
            session.frames = Some(Vec::new());
            let late_ticks = session.timing.late_ticks;
            match &mut self.waiting {
                None => _ = session.tick(buttons)?,
                Some(waiting) => {
                    waiting[number] =
                        waiting[number] || session.idle(buttons, Some(compiled.seed()))?
                }
            }
            machines.push(Footage {
                frames: session.frames.take().unwrap_or_default(),
                cycles: if world.is_some() { session.timing.cycles } else { 0 },
                is_late: session.timing.late_ticks > late_ticks,
            });
        }
        match &self.waiting {
            None => {
                self.before_end = replace(&mut self.world, self.sessions[0].world(compiled)?);
                self.tick += 1;
                self.waiting = self.world.is_over().then(|| vec![false; self.sessions.len()]);
            }
            // It may have been loaded.
            Some(waiting) if !waiting.contains(&false) => {
                self.begin_game(!self.sessions.iter().any(Session::has_used_storage))?
            }
            Some(_) => {}
        }
        Ok(Step { machines, scene, world })
    }
}

fn duplicates(sessions: &[Session]) -> Vec<Session> {
    sessions.iter().map(Session::duplicate).collect()
}

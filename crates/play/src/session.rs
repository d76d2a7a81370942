//! One ROM in one machine, a tick at a time.

use std::fmt::Write;
use std::sync::Arc;

use romancer_emulator::{Machine, Stop};
use romancer_hardware::{Buttons, Picture, Target};
use romancer_ogham::{Datum, read_datum, write_datum};
use romancer_rom::spectrum::LeftOut;
use romancer_rom::{Beacon, Compiled, Rom, Symbol};

use crate::film::Film;
use crate::numbering::{Rooms, renumber};
use crate::profile::Profile;
use crate::title::presses_for_seed;
use crate::variables::{Layout, Memory, Variable};
use crate::world::World;

/// Long enough for any image to reach its title, in any emulator.
pub const IDLE_FRAMES: usize = 120;
/// Long enough to draw it again.
const TITLE_FRAMES: usize = 60;
const START_FRAMES: usize = 2;
/// A ROM that takes this long over a tick has stopped.
const PATIENCE: usize = 600;
/// The same, while it waits for a tape or reads one.
const TAPE_PATIENCE: usize = 5000;
/// And while the last texts are read.
const ENDING_PATIENCE: usize = 200_000;

/// More than any change of room takes.
const MOST_KEPT: usize = 32;

pub(super) const HAS_STOPPED: &str = "has stopped";

#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub late_ticks: usize,
    /// The ticks whose picture was left out, so that the rules kept time.
    pub skipped_pictures: usize,
    pub worst_cycles: u64,
    /// Those of the last tick.
    pub cycles: u64,
    pub budget: u64,
    /// The most frames that a change of room took.
    pub door_frames: usize,
    /// Rooms that were not set up in the frames allowed, so that machines could differ over them.
    pub late_set_ups: usize,
}

/// The two frames in which a tick's picture was meant to be seen.
pub type Showing = [Picture; 2];

/// The cycles of a tick in which the processor is not just waiting.
#[derive(Clone, Copy, Default)]
struct Work {
    is_waiting: bool,
    /// When the waiting ended, or else the last frame.
    since: u64,
    /// Those of this frame so far, and of the frames before it.
    pending: u64,
    settled: u64,
    /// It includes a change of room, a save or a load.
    is_untimed: bool,
}

pub struct Session {
    pub target: Target,
    pub machine: Box<dyn Machine>,
    /// As it was just before `start` was pressed.
    pub title: Option<Picture>,
    /// It gets every frame from when it is put here.
    pub film: Option<Film>,
    /// The same, for up to [`MOST_KEPT`] frames.
    pub frames: Option<Vec<Picture>>,
    /// It gets every tick from when it is put here.
    pub profile: Option<Profile>,
    layout: Arc<Layout>,
    rooms: Arc<Rooms>,
    /// Where each variable that it keeps is in this ROM.
    data: Arc<[Datum]>,
    /// The address of the frames that a change of room may take.
    deadline: u16,
    /// On the NES, how many of the background's tiles are left for a stage.
    pub(crate) stage_tiles: Option<usize>,
    pub(crate) left_out: Arc<LeftOut>,
    /// That of [`Self::picture_age`], on a machine that can skip pictures.
    age: Option<u16>,
    /// That of what says whether the stage has two views, if any has.
    view_bits: Option<u16>,
    is_stepped: bool,
    buttons: Buttons,
    /// What was held in each frame since power-on.
    log: Vec<Buttons>,
    pub timing: Timing,
    pub went_through_door: bool,
    /// That and the memory, as they were before any `do` of this tick was run.
    pub(crate) before_commands: Option<(Arc<Memory>, bool)>,
    /// This tick has saved or loaded the game, which takes as long as it takes.
    used_storage: bool,
    was_late: bool,
    ticks: usize,
    /// The frame in which the last of them began.
    tick_start: usize,
    work: Work,
    /// A stage has been opened, and the ROM has yet to wait for its deadline.
    is_setting_up: bool,
}

impl Session {
    /// Waits for the title, presses `start`, and stops at the first tick.
    pub fn start(
        compiled: &Compiled,
        rom: &Rom,
        machine: Box<dyn Machine>,
    ) -> Result<Self, String> {
        Self::start_after(IDLE_FRAMES, compiled, rom, machine)
    }

    pub fn start_after(
        idle_frames: usize,
        compiled: &Compiled,
        rom: &Rom,
        machine: Box<dyn Machine>,
    ) -> Result<Self, String> {
        let mut session = Self::at_title(compiled, rom, machine)?;
        while session.log.len() < idle_frames {
            session.advance()?;
        }
        session.title = Some(session.machine.picture());
        for button in presses_for_seed(compiled) {
            session.press(button)?;
            session.wait_for_title()?;
        }
        session.press(Buttons::START)?;
        session.begin().map(|()| session)
    }

    pub fn at_title(
        compiled: &Compiled,
        rom: &Rom,
        mut machine: Box<dyn Machine>,
    ) -> Result<Self, String> {
        let (engine, address) = (&compiled.engine, |name: &str| rom.program.address(name));
        let layout = Layout::of(engine)?;
        let data =
            layout.kept.iter().map(|&var| Datum::find(engine, var, rom.target.cpu(), address));
        machine.watch(rom.value(Symbol::Beacon));
        let mut session = Self {
            target: rom.target,
            timing: Timing { budget: machine.cycles_per_two_frames(), ..Timing::default() },
            machine,
            data: data.collect::<Option<_>>().expect("every variable that is used is linked"),
            layout: Arc::new(layout),
            rooms: Arc::new(Rooms::of(compiled)),
            deadline: rom.value(Symbol::Deadline),
            stage_tiles: (rom.target == Target::Nes)
                .then(|| 256 - usize::from(rom.value(Symbol::FirstStageTile))),
            left_out: rom.left_out[..].into(),
            age: (rom.target == Target::Spectrum).then(|| rom.value(Symbol::PictureAge)),
            view_bits: (rom.target == Target::Spectrum && rom.value(Symbol::HasTwoViews) == 1)
                .then(|| rom.value(Symbol::ViewBits)),
            is_stepped: rom.target == Target::Spectrum && rom.value(Symbol::IsStepped) == 1,
            buttons: Buttons::NONE,
            log: Vec::new(),
            went_through_door: false,
            before_commands: None,
            title: None,
            film: None,
            frames: None,
            profile: None,
            ticks: 0,
            tick_start: 0,
            used_storage: false,
            was_late: false,
            work: Work::default(),
            is_setting_up: false,
        };
        while session.advance()? != Some(Beacon::Banner) {
            if session.log.len() >= IDLE_FRAMES {
                return Err(format!("the {} did not reach its title", rom.target));
            }
        }
        Ok(session)
    }

    fn wait_for_title(&mut self) -> Result<(), String> {
        let end = self.log.len() + TITLE_FRAMES;
        while self.log.len() < end {
            self.advance()?;
        }
        Ok(())
    }

    fn press(&mut self, button: Buttons) -> Result<(), String> {
        let end = self.log.len() + START_FRAMES;
        self.hold(button);
        while self.log.len() < end {
            self.advance()?;
        }
        self.hold(Buttons::NONE);
        Ok(())
    }

    /// Lets a game that is being set up come to its first tick.
    pub(super) fn begin(&mut self) -> Result<(), String> {
        self.hold(Buttons::NONE);
        self.run_to_tick()?;
        self.timing.worst_cycles = 0;
        Ok(())
    }

    /// Presses `start` again and again, until the processor comes to this bank and address.
    pub(super) fn start_and_break_at(&mut self, (bank, address): (u8, u16)) -> Result<(), String> {
        let mut frames = 0;
        while self.machine.program_counter() != address || self.machine.bank_at(address) != bank {
            if self.machine.step() == Some(Stop::FrameEnd) {
                frames += 1;
                self.hold(if frames / START_FRAMES % 2 == 1 {
                    Buttons::START
                } else {
                    Buttons::NONE
                });
            }
            if frames > PATIENCE {
                return Err(format!("the {} {HAS_STOPPED}", self.target));
            }
        }
        Ok(())
    }

    /// Outside a game: runs two frames, or says that a game has come to its first tick. A new one
    /// takes the seed, if one is given, however it is started.
    pub fn idle(&mut self, buttons: Buttons, seed: Option<usize>) -> Result<bool, String> {
        self.hold(buttons);
        let end = self.log.len() + 2;
        while self.log.len() < end {
            match (self.advance()?, seed) {
                (Some(Beacon::Tick), _) if self.number(Variable::Won) == 0 => return Ok(true),
                (Some(Beacon::Banner), Some(seed)) => self.set(Variable::World, 0, seed),
                _ => {}
            }
        }
        Ok(false)
    }

    pub fn has_used_storage(&self) -> bool {
        self.used_storage
    }

    /// Call it between ticks. The copy keeps no pictures.
    pub fn duplicate(&self) -> Self {
        Self {
            before_commands: None,
            machine: self.machine.duplicate(),
            layout: self.layout.clone(),
            left_out: self.left_out.clone(),
            rooms: self.rooms.clone(),
            data: self.data.clone(),
            log: self.log.clone(),
            title: None,
            film: None,
            frames: None,
            profile: None,
            ..*self
        }
    }

    fn hold(&mut self, buttons: Buttons) {
        self.buttons = buttons;
        self.machine.set_buttons(buttons);
    }

    /// Runs to the next beacon, or to the end of the frame.
    fn advance(&mut self) -> Result<Option<Beacon>, String> {
        let is_idle = self.work.is_waiting && self.target == Target::Spectrum;
        let stop = match &mut self.profile {
            Some(profile) if !is_idle => profile.run(&mut *self.machine),
            _ => self.machine.run(),
        };
        if let Some(fault) = self.machine.fault() {
            return Err(format!("on the {}, {fault}", self.target));
        }
        let Stop::Watched(value) = stop else {
            self.log.push(self.buttons);
            self.film.iter_mut().for_each(|film| film.add(|| self.machine.picture()));
            let kept = self.frames.iter_mut().filter(|frames| frames.len() < MOST_KEPT);
            kept.for_each(|frames| frames.push(self.machine.picture()));
            self.end_frame();
            return Ok(None);
        };
        let beacon = Beacon::ALL.into_iter().find(|beacon| *beacon as u8 == value);
        match beacon {
            Some(Beacon::Wake) => self.wake(),
            Some(Beacon::Stage) => {
                (self.work.is_untimed, self.went_through_door) = (true, true);
                self.is_setting_up = true;
            }
            Some(Beacon::Storage) => (self.work.is_untimed, self.used_storage) = (true, true),
            Some(Beacon::Commands) => {
                self.before_commands = Some((Arc::new(self.memory()), self.went_through_door))
            }
            Some(Beacon::Listen) => self.machine.play_tape(),
            Some(Beacon::Wait) => self.wait(),
            Some(Beacon::Tick) if self.target == Target::Spectrum => self.end_work(),
            _ => {}
        }
        Ok(beacon)
    }

    /// A Spectrum's tick is the work of its two frames, whichever tick's picture that is for. The
    /// NES's runs from the start of the frame in which it wakes, until it next waits.
    fn end_frame(&mut self) {
        let now = self.machine.cycles();
        if self.target == Target::Spectrum {
            self.settle_work(now);
        } else if self.work.is_waiting {
            self.work.since = now;
            self.profile.iter_mut().for_each(Profile::discard);
        }
    }

    fn count_work(&mut self, now: u64) {
        let work = &mut self.work;
        work.pending += if work.is_waiting { 0 } else { now.saturating_sub(work.since) };
        work.since = now;
    }

    fn settle_work(&mut self, now: u64) {
        self.count_work(now);
        self.work.settled += std::mem::take(&mut self.work.pending);
        self.profile.iter_mut().for_each(Profile::settle);
    }

    fn wake(&mut self) {
        match self.target {
            Target::Spectrum => self.count_work(self.machine.cycles()),
            // The first picture on a stage is part of the change of room.
            Target::Nes => self.work.is_untimed = self.went_through_door,
        }
        self.work.is_waiting = false;
    }

    fn wait(&mut self) {
        self.count_work(self.machine.cycles());
        if self.target == Target::Nes {
            self.settle_work(self.machine.cycles());
            self.end_work();
        }
        self.work.is_waiting = true;
        if std::mem::take(&mut self.is_setting_up) && !self.used_storage && self.ticks > 0 {
            let frames = self.log.len() - self.tick_start;
            self.timing.late_set_ups +=
                usize::from(frames > self.machine.peek(self.deadline).into());
        }
    }

    fn end_work(&mut self) {
        let settled = std::mem::take(&mut self.work.settled);
        // The instruction that ends a frame runs a little way into the next.
        let is_on_time = self.target == Target::Spectrum && self.log.len() <= self.tick_start + 2;
        let most = if is_on_time { self.timing.budget } else { u64::MAX };
        let cycles = if std::mem::take(&mut self.work.is_untimed) { 0 } else { settled.min(most) };
        self.timing.cycles = cycles;
        self.timing.worst_cycles = self.timing.worst_cycles.max(cycles);
        let room =
            || self.rooms.played([Variable::Region, Variable::Room].map(|it| self.number(it)));
        let room = (cycles > 0 && self.profile.is_some()).then(room);
        self.profile.iter_mut().for_each(|profile| profile.keep(self.ticks, room));
    }

    /// How many ticks the picture in the window is behind the game, as pictures have been skipped.
    pub fn picture_age(&self) -> usize {
        self.age.map_or(0, |address| self.machine.peek(address).into())
    }

    /// The machine has this stage's scenery only for cameras that are a multiple of this.
    pub(crate) fn camera_step(&self) -> i32 {
        match self.view_bits.map(|address| self.machine.peek(address)) {
            _ if self.is_stepped => 8,
            Some(4) => 4,
            _ => 2,
        }
    }

    /// Gives the first two frames that end on the way, and how many did.
    fn run_to_tick(&mut self) -> Result<(Vec<Picture>, usize), String> {
        let (start, mut pictures) = (self.log.len(), Vec::new());
        while self.advance()? != Some(Beacon::Tick) {
            let frames = self.log.len() - start;
            if pictures.len() < frames.min(2) {
                pictures.push(self.machine.picture());
            }
            if frames > if self.used_storage { TAPE_PATIENCE } else { PATIENCE } {
                return Err(format!("the {} {HAS_STOPPED}", self.target));
            }
        }
        Ok((pictures, self.log.len() - start))
    }

    /// Runs the next tick, during which the picture of the one before is shown.
    pub fn tick(&mut self, buttons: Buttons) -> Result<Showing, String> {
        self.hold(buttons);
        (self.ticks, self.tick_start) = (self.ticks + 1, self.log.len());
        let was_in_door = std::mem::take(&mut self.went_through_door);
        (self.used_storage, self.before_commands) = (false, None);
        let age = self.picture_age();
        let (pictures, count) = self.run_to_tick()?;
        let age = if self.went_through_door { 0 } else { age };
        self.timing.skipped_pictures += usize::from(self.picture_age() > age);
        let frames: Showing = pictures
            .try_into()
            .map_err(|_| format!("on the {}, a tick took less than two frames", self.target))?;
        // The Spectrum's beam can catch a picture half drawn.
        let is_torn = self.target == Target::Spectrum && frames[0] != frames[1];
        self.timing.late_ticks += usize::from(is_torn && !self.was_late && !was_in_door);
        self.was_late = count > 2 && !self.went_through_door && !self.used_storage;
        self.timing.late_ticks += usize::from(self.was_late);
        if self.went_through_door && !self.used_storage {
            self.timing.door_frames = self.timing.door_frames.max(count);
        }
        Ok(frames)
    }

    /// Lets the last picture be shown. The tick that runs meanwhile counts for nothing.
    pub fn finish(&mut self) -> Result<Showing, String> {
        let (before, profile) = (self.timing, self.profile.take());
        let showing = self.tick(Buttons::NONE)?;
        self.profile = profile;
        self.timing =
            Timing { late_ticks: self.timing.late_ticks - usize::from(self.was_late), ..before };
        Ok(showing)
    }

    /// After the win: goes on to the ending, and gives its picture so many frames later.
    pub fn show_ending(&mut self, frames: usize) -> Result<Picture, String> {
        let (timing, played) = (self.timing, self.log.len());
        self.hold(Buttons::NONE);
        while self.advance()? != Some(Beacon::Banner) {
            if self.log.len() > played + ENDING_PATIENCE {
                return Err(format!("the {} did not reach its ending", self.target));
            }
        }
        let last = self.log.len() + frames + 2;
        while self.log.len() < last {
            self.advance()?;
        }
        self.timing = timing;
        Ok(self.machine.picture())
    }

    pub fn memory(&self) -> Memory {
        let values = (0..self.data.len()).map(|place| self.read(place)).collect();
        Memory { layout: self.layout.clone(), values }
    }

    /// The same, with rooms and objects numbered as the game has them.
    pub fn numbered_memory(&self, compiled: &Compiled) -> Memory {
        renumber(compiled, self.memory())
    }

    fn read(&self, place: usize) -> Vec<u16> {
        read_datum(self.data[place], |address| self.machine.peek(address))
    }

    /// As [`Memory::number`], without reading the rest.
    fn number(&self, variable: Variable) -> usize {
        self.layout.place(variable).map_or(0, |place| self.read(place)[0].into())
    }

    pub fn world(&self, compiled: &Compiled) -> Result<World, String> {
        World::read(compiled, &self.memory(), self.went_through_door)
    }

    /// For tests: any variable of the engine's or of a mind's, unless this game leaves it out.
    /// It panics if the source declares no such name.
    #[track_caller]
    pub fn variable(&self, name: &str) -> Option<Vec<u16>> {
        self.layout.find(name).unwrap().map(|place| self.read(place))
    }

    /// Changes one of a variable's values, unless it is left out. No script ever does.
    pub(crate) fn set(&mut self, variable: Variable, index: usize, value: usize) {
        if let Some(place) = self.layout.place(variable) {
            write_datum(self.data[place], index, value as u16, |address, byte| {
                self.machine.poke(address, byte)
            });
        }
    }

    /// The controls since power-on, as `FRAMES BUTTONS` lines.
    pub fn recording(&self) -> String {
        self.log.chunk_by(|a, b| a == b).fold(String::new(), |mut text, run| {
            let _ = writeln!(text, "{} {}", run.len(), run[0]);
            text
        })
    }
}

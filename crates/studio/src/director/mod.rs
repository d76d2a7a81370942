//! Keeps the game going at its own speed, through each build.

mod commands;
mod showing;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Instant;

use romancer_game::RoomId;
use romancer_hardware::Buttons;
use romancer_play::Bookmark;

use crate::building::{Build, Outcome};
use crate::desk::Job;
use crate::event::{Event, Steering};
use crate::event_log::EventLog;
use crate::messages::{Command, Message, Proof};
use crate::proving::Prover;
use crate::settings::Settings;
use crate::tabs::Tabs;
use crate::timeline::{Start, Step, Timeline};
use crate::{scene, surveying};
use showing::Recording;

/// The prover's controls, for the ticks to come.
#[derive(Default)]
struct Autopilot {
    controls: VecDeque<Buttons>,
    /// Kept while more are being worked out.
    wanted: Option<Arc<()>>,
    has_begun: bool,
}

impl Autopilot {
    fn is_waiting(&self) -> bool {
        self.has_begun && self.wanted.is_some() && self.controls.is_empty()
    }
}

pub struct Director {
    settings: Settings,
    secret: String,
    events: Sender<Event>,
    desk: Sender<Job>,
    tabs: Tabs,
    /// The last build that had no errors, and how many there have been.
    build: Option<Arc<Build>>,
    builds: usize,
    /// The changes to the files that have yet to be built.
    unbuilt: usize,
    has_errors: bool,
    prover: Option<Prover>,
    timeline: Option<Timeline>,
    /// Where the first build is to start, if not at a new game.
    resumed: Option<Bookmark>,
    /// Whether anyone has played, since the studio was started.
    is_touched: bool,
    event_log: EventLog,
    /// The machine that sets the pace, and is heard.
    lead: usize,
    is_paused: bool,
    /// Why the ROM cannot go on.
    fault: Option<String>,
    autopilot: Autopilot,
    recording: Option<Recording>,
    described_room: Option<RoomId>,
    due: Instant,
}

impl Director {
    pub fn new(
        settings: Settings,
        secret: String,
        events: Sender<Event>,
        desk: Sender<Job>,
    ) -> Self {
        Self {
            settings,
            secret,
            events,
            desk,
            tabs: Tabs::default(),
            build: None,
            builds: 0,
            unbuilt: 0,
            has_errors: false,
            prover: None,
            timeline: None,
            resumed: None,
            is_touched: false,
            event_log: EventLog::default(),
            lead: 0,
            is_paused: false,
            fault: None,
            autopilot: Autopilot::default(),
            recording: None,
            described_room: None,
            due: Instant::now(),
        }
    }

    fn is_running(&self) -> bool {
        let is_held_up = self.is_paused || self.autopilot.is_waiting();
        self.timeline.is_some() && !is_held_up && self.tabs.is_watched()
    }

    pub fn run(&mut self, inbox: &Receiver<Event>) {
        loop {
            let first = match self.is_running() {
                true => inbox.recv_timeout(self.due.saturating_duration_since(Instant::now())).ok(),
                false => inbox.recv().ok(),
            };
            let events = Vec::from_iter(first.into_iter().chain(inbox.try_iter()));
            // Dragging the slider asks for more ticks than there is time to show.
            let is_seek = |event: &Event| matches!(event, Event::Said(_, Command::Seek { .. }));
            let last_seek = events.iter().rposition(is_seek);
            for (at, event) in events.into_iter().enumerate() {
                if !is_seek(&event) || Some(at) == last_seek {
                    self.handle(event);
                }
            }
            if self.is_running() && Instant::now() >= self.due {
                self.step();
            }
            if !self.is_running() {
                self.tabs.catch_up();
                self.post_bookmark();
            }
            self.post_status();
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Opened(id, tab) => self.tabs.open(id, tab),
            Event::Closed(id) => self.tabs.close(id),
            Event::Said(id, command) => {
                if let Err(text) = self.obey(id, command) {
                    self.tabs.reply(id, Message::Notice { text, is_bad: true }, &[]);
                }
            }
            Event::Garbled(id, why) => {
                let text = format!("The studio did not understand a command: {why}.");
                self.tabs.reply(id, Message::Notice { text: text.clone(), is_bad: true }, &[]);
                // It may have been an edit, whose answer the page waits for.
                self.tabs.reply(id, Message::Edited { refusal: Some(text) }, &[]);
            }
            Event::News(message) => self.tabs.post(message),
            Event::Reply(id, message) => self.tabs.reply(id, message, &[]),
            Event::Samples(id, bytes) => self.tabs.reply(id, Message::Samples, &bytes),
            Event::Changed => {
                // The proof is of other files now, and would only slow the build.
                (self.unbuilt, self.prover, self.autopilot.wanted) = (self.unbuilt + 1, None, None);
                self.tabs.post(Message::Proof(Proof::default()));
            }
            Event::Built(drafts, Outcome { build, messages, more }) => {
                (self.unbuilt, self.has_errors) = (self.unbuilt - drafts, build.is_none());
                build.into_iter().for_each(|build| self.reload(build));
                self.tabs.post(Message::Diagnostics { list: messages, more });
            }
            Event::Found(ticket, message) if ticket.strong_count() > 0 => self.tabs.post(message),
            Event::Steered(ticket, steering) if ticket.strong_count() > 0 => self.steer(steering),
            Event::Found(..) | Event::Steered(..) => {}
        }
    }

    fn steer(&mut self, steering: Steering) {
        match steering {
            Steering::Begun => {
                if self.autopilot.has_begun {
                    self.tabs
                        .announce("That way goes wrong later on, so the proof is trying another.");
                }
                let wanted = self.autopilot.wanted.take();
                self.restart(Start::NewGame);
                self.autopilot = Autopilot { wanted, has_begun: true, ..Autopilot::default() };
                self.is_paused = false;
            }
            Steering::Controls(controls) => self.autopilot.controls.extend(controls),
            Steering::Ended(fault) => {
                self.autopilot.wanted = None;
                self.is_paused |= self.autopilot.has_begun && self.autopilot.controls.is_empty();
                if let Some(why) = fault {
                    self.tabs.announce(&format!("The proof cannot be played to its end: {why}."));
                }
            }
        }
    }

    fn reload(&mut self, build: Arc<Build>) {
        (self.builds, self.described_room) = (self.builds + 1, None);
        self.tabs.post(Message::Game(scene::game(&build, self.builds, &self.settings.name)));
        self.build = Some(Arc::clone(&build));
        match &mut self.timeline {
            Some(timeline) if timeline.build.has_roms_of(&build) => {
                timeline.build = Arc::clone(&build);
                self.show_again();
            }
            Some(_) => {
                let start = self.carry_on().map_or(Start::Title, Start::From);
                self.restart(start)
            }
            None => {
                let start = self.resumed.take().map_or(Start::NewGame, Start::From);
                self.restart(start)
            }
        }
        // The new picture has come first, in case there are few cores.
        self.prover = (self.unbuilt == 0).then(|| Prover::start(build, self.events.clone()));
    }

    /// Sends the present tick once more, as a picture of the present build.
    fn show_again(&mut self) {
        match self.timeline.as_ref().filter(|timeline| timeline.is_in_game() && self.is_paused) {
            Some(timeline) => self.seek(timeline.tick),
            None => self.step(),
        }
    }

    /// The game so far, for a jump or a new build.
    fn carry_on(&self) -> Option<Bookmark> {
        let timeline = self.timeline.as_ref()?;
        if !timeline.is_in_game() && timeline.world.is_over() {
            self.tabs.announce("The game was over, so it goes on from just before that.");
        }
        timeline.bookmark()
    }

    fn restart(&mut self, mut start: Start) {
        let Some(build) = self.build.clone() else { return };
        match (&start, &self.timeline) {
            (Start::From(_), Some(timeline)) => {
                self.event_log.seal(timeline.tick.saturating_sub(timeline.world.is_over().into()))
            }
            _ => self.event_log = EventLog::default(),
        }
        if let Start::From(mark) = &mut start {
            let game = &build.compiled.game;
            let room = || game.rooms.position(|room| room.name == mark.room);
            mark.at = mark.at.or_else(|| Some(surveying::landing(game, room()?)));
        }
        self.is_paused &= self.fault.is_none();
        self.autopilot = Autopilot::default();
        let timeline = Timeline::new(build, &start).map_err(|fault| self.fault = Some(fault)).ok();
        // It takes a while to free an old build, so the new picture comes first.
        let old = std::mem::replace(&mut self.timeline, timeline);
        self.due = Instant::now();
        self.step();
        drop(old);
    }

    fn step(&mut self) {
        let held = self.tabs.take_buttons();
        self.step_with(held);
    }

    fn step_with(&mut self, held: Buttons) {
        let Some(timeline) = &mut self.timeline else { return };
        if held != Buttons::NONE {
            (self.autopilot, self.is_touched) = (Autopilot::default(), true);
        }
        let (steered, was_in_game) = (self.autopilot.controls.pop_front(), timeline.is_in_game());
        let step = timeline.step(steered.unwrap_or(held));
        match &step {
            Ok(Step { world: Some(before), .. }) => self.event_log.note(
                &timeline.build.compiled.game,
                timeline.tick,
                before,
                &timeline.world,
            ),
            _ if timeline.is_in_game() && !was_in_game => self.event_log = EventLog::default(),
            _ => {}
        }
        // A dead end has nothing to show that it is over.
        let is_last = self.autopilot.controls.is_empty() && self.autopilot.wanted.is_none();
        self.is_paused |= steered.is_some() && is_last && timeline.is_in_game();
        self.show(step);
    }

    fn seek(&mut self, tick: usize) {
        (self.is_paused, self.autopilot) = (true, Autopilot::default());
        let step = self.timeline.as_mut().and_then(|timeline| timeline.seek(tick).transpose());
        step.into_iter().for_each(|step| self.show(step));
    }
}

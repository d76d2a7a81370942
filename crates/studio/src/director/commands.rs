//! Does what the tabs ask.

use std::sync::Arc;
use std::time::{Duration, Instant};

use romancer_emulator::{Model, Television};
use romancer_game::Position;
use romancer_hardware::Buttons;
use romancer_play::{Bookmark, Cut, Film, Hardware, audition};

use super::{Autopilot, Director, Recording};
use crate::desk::{Job, Writing};
use crate::event::Event;
use crate::messages::{self, Chip, Command, Message};
use crate::timeline::{Start, Timeline};
use crate::{keeping, scene, surveying, threads};

const LONGEST_SOUND: Duration = Duration::from_secs(300);
const NOT_BUILT: &str = "The game has not been built yet.";
const NO_SECRET: &str =
    "This page cannot edit. Open the address after `To edit` that romancer play printed.";

impl Director {
    /// Gives what to tell the tab, if it cannot be done.
    pub(super) fn obey(&mut self, tab: usize, command: Command) -> Result<(), String> {
        let tick = self.timeline.as_ref().map_or(0, |timeline| timeline.tick);
        let last_machine = self.settings.targets.len() - 1;
        match command {
            Command::Hold { buttons } => self.tabs.hold(tab, buttons),
            Command::Look { on } => self.tabs.show(tab, on),
            Command::Pause { on } => (self.is_paused, self.due) = (on, Instant::now()),
            Command::Step => {
                self.is_paused = true;
                // Only a control makes another future.
                match self.tabs.take_buttons() {
                    Buttons::NONE if self.timeline.as_ref().is_some_and(Timeline::has_future) => {
                        self.seek(tick + 1)
                    }
                    held => self.step_with(held),
                }
            }
            Command::Seek { tick } => self.seek(tick),
            Command::Back { ticks } => self.seek(tick.saturating_sub(ticks)),
            Command::New => self.restart(Start::NewGame),
            Command::Title => {
                self.is_paused = false;
                self.restart(Start::Title);
            }
            Command::Lead { machine } => self.lead = machine.min(last_machine),
            Command::Jump { name, x, y } => self.jump(name, x.zip(y))?,
            Command::Talk { name } => self.talk(&name.to_lowercase())?,
            Command::Resume(bookmark) => self.resume(bookmark)?,
            Command::Survey { name } => self.survey(tab, &name),
            Command::Listen { sound, chip } => self.listen(tab, sound, chip)?,
            Command::Prove { name } => {
                let (prover, wanted) = (self.prover.as_ref().ok_or(NOT_BUILT)?, Arc::new(()));
                prover.ask_for_script(name, Arc::downgrade(&wanted));
                self.autopilot = Autopilot { wanted: Some(wanted), ..Autopilot::default() };
            }
            Command::Film { on: true, machine } => {
                let machine = machine.unwrap_or(self.lead).min(last_machine);
                let session = &self.timeline.as_ref().ok_or(NOT_BUILT)?.sessions[machine];
                let film = Film::new(session.machine.picture(), 2);
                self.recording = Some(Recording { film, frames: 0, machine, tab });
            }
            Command::Film { on: false, .. } => self.finish_recording(tab),
            Command::Image { name } => {
                let build = self.build.as_ref().ok_or(NOT_BUILT)?;
                let (ending, bytes) = keeping::image(name, build, &self.settings)?;
                self.give(tab, ending, &bytes);
                if self.has_errors || self.unbuilt > 0 {
                    return Err(
                        "That is the last build that worked, without your latest changes.".into()
                    );
                }
            }
            Command::Test { name } => {
                let test = keeping::test(&name, self.timeline.as_ref().ok_or(NOT_BUILT)?)?;
                _ = self.desk.send(Job::SaveTest(tab, test));
            }
            Command::Unlock { secret } => self.tabs.allow_edits(tab, secret == self.secret),
            Command::Edit { label, edits, seen } => {
                self.write(tab, Writing::Edit { label, edits, seen })
            }
            Command::Undo => self.write(tab, Writing::Undo),
            Command::Redo => self.write(tab, Writing::Redo),
            Command::Start { name } => self.write(tab, Writing::Start(name)),
        }
        Ok(())
    }

    fn write(&self, tab: usize, writing: Writing) {
        match self.tabs.can_edit(tab) {
            true => _ = self.desk.send(Job::Write(tab, writing)),
            false => self.tabs.reply(tab, Message::Edited { refusal: Some(NO_SECRET.into()) }, &[]),
        }
    }

    /// Starts again from the game so far, with a change. On the title, that is a new game.
    fn restart_with(&mut self, change: impl FnOnce(&mut Bookmark)) -> Result<(), String> {
        let mut mark = self.carry_on();
        if mark.is_none() {
            self.restart(Start::NewGame);
            mark = self.carry_on();
        }
        let mut mark = mark.ok_or(NOT_BUILT)?;
        change(&mut mark);
        self.is_touched = true;
        self.restart(Start::From(mark));
        Ok(())
    }

    fn jump(&mut self, name: String, place: Option<(i32, i32)>) -> Result<(), String> {
        if self
            .build
            .as_ref()
            .ok_or(NOT_BUILT)?
            .compiled
            .game
            .rooms
            .iter()
            .all(|it| it.name != name)
        {
            return Err(format!("The last build that worked has no room `{name}`."));
        }
        let at = place.map(|(x, y)| Position { x, y, height: 0 });
        self.restart_with(|mark| (mark.room, mark.at) = (name, at))
    }

    /// In the room of an object that starts the node, if one does.
    fn talk(&mut self, name: &str) -> Result<(), String> {
        let build = self.build.clone().ok_or(NOT_BUILT)?;
        let game = &build.compiled.game;
        let node = game.story.nodes.position(|node| node.name == name);
        let node =
            node.ok_or_else(|| format!("The last build that worked has no node `{name}`."))?;
        let speaker = game.objects.iter().find(|object| {
            let exits = object.states.iter().flat_map(|state| &state.exits);
            exits
                .flat_map(|it| &it.commands)
                .any(|it| it.meaning == romancer_game::Command::Talk(node))
        });
        self.is_paused = false;
        self.restart_with(|mark| {
            mark.node = Some(name.into());
            if let Some(room) =
                speaker.map(|it| &game.rooms[it.room].name).filter(|it| **it != mark.room)
            {
                (mark.room, mark.at) = (room.clone(), None);
            }
        })
    }

    fn resume(&mut self, bookmark: messages::Bookmark) -> Result<(), String> {
        if bookmark.process == std::process::id() {
            return Ok(());
        }
        let mark =
            Bookmark::from_text(&bookmark.text).filter(|_| bookmark.name == self.settings.name);
        let mark = mark.ok_or("The studio has been restarted with another game.")?;
        if std::mem::replace(&mut self.is_touched, true) {
            return Err("The studio has been restarted, and another tab's game goes on.".into());
        }
        self.is_paused = bookmark.is_paused;
        match self.build {
            Some(_) => self.restart(Start::From(mark)),
            None => self.resumed = Some(mark),
        }
        Ok(())
    }

    fn listen(&self, tab: usize, sound: usize, chip: Chip) -> Result<(), String> {
        let game = &self.build.as_ref().ok_or(NOT_BUILT)?.compiled.game;
        let (_, cut) = *Cut::all(game).get(sound).ok_or("There is no such sound.")?;
        let hardware = match chip {
            Chip::Beeper => Hardware::Spectrum(Model::K48),
            Chip::Ay => Hardware::Spectrum(Model::K128),
            Chip::Nes => Hardware::Nes(Television::Ntsc),
        };
        let (sounds, events, stock) =
            (game.sounds.clone(), self.events.clone(), self.settings.stock);
        threads::spawn_reader(move || {
            let length = cut.length(&sounds).min(LONGEST_SOUND);
            _ = events.send(match audition(&sounds, cut, hardware, length, stock) {
                Ok(it) => Event::Samples(tab, it.into_iter().flat_map(i16::to_le_bytes).collect()),
                Err(text) => Event::Reply(tab, Message::Notice { text, is_bad: true }),
            });
        });
        Ok(())
    }

    /// A room that has not been built yet has no answer.
    fn survey(&self, tab: usize, name: &str) {
        let Some(build) = self.build.clone() else { return };
        let Some(room) = build.compiled.game.rooms.position(|room| room.name == name) else {
            return;
        };
        self.tabs.reply(tab, Message::Backdrop(scene::backdrop(&build.compiled, room)), &[]);
        let (events, mark) =
            (self.events.clone(), self.timeline.as_ref().and_then(Timeline::bookmark));
        std::thread::spawn(move || {
            _ = events.send(Event::Reply(tab, Message::Gauge(surveying::gauge(&build, room, mark))))
        });
    }
}

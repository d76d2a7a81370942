//! What the tabs are sent as the game goes on.

use std::time::{Duration, Instant};

use romancer_hardware::Target;
use romancer_play::Film;

use super::Director;
use crate::messages::{Bookmark, Footage, Message, Status, Tick};
use crate::scene;
use crate::timeline::{Step, Timeline};

/// Any more time than this that has been lost is not made up.
const CATCHING_UP: Duration = Duration::from_millis(100);
const LONGEST_FILM: Duration = Duration::from_secs(120);
const TICKS_BETWEEN_BOOKMARKS: usize = 25;

/// A GIF of one machine, for one tab.
pub struct Recording {
    pub film: Film,
    pub frames: usize,
    pub machine: usize,
    pub tab: usize,
}

fn duration(frames: usize, target: Target) -> Duration {
    Duration::from_secs_f64(frames as f64 / if target == Target::Nes { 60.0988 } else { 50.08 })
}

impl Director {
    pub(super) fn show(&mut self, step: Result<Step, String>) {
        self.fault = step.as_ref().err().map(|fault| format!("The game cannot go on: {fault}."));
        step.iter().for_each(|step| self.record(step));
        let (Ok(step), Some(timeline)) = (step, &mut self.timeline) else {
            return self.is_paused = true;
        };
        let room = step.world.map(|world| world.motion.room);
        if let Some(room) = room.filter(|&room| self.described_room.replace(room) != Some(room)) {
            self.tabs.post(Message::Room(scene::room(&timeline.build.compiled, room)));
        }
        // The event log keeps step with the picture.
        let shown = timeline.tick - usize::from(timeline.is_in_game() && timeline.tick > 0);
        self.tabs.post(Message::Plot(self.event_log.up_to(shown)));
        let lead = &mut timeline.sessions[self.lead];
        let length = duration(step.machines[self.lead].frames.len().max(2), lead.target);
        self.due =
            self.due.max(Instant::now().checked_sub(CATCHING_UP).unwrap_or(self.due)) + length;
        // A tape takes far longer than is shown of it.
        let is_heard = !self.is_paused && !lead.has_used_storage();
        let sound = if is_heard { lead.machine.sound() } else { Vec::new() };
        let pixels = step.machines.iter().flat_map(|it| &it.frames).map(|frame| &frame.pixels[..]);
        let mut bytes = Vec::from_iter(pixels).concat();
        bytes.extend(sound.into_iter().flat_map(i16::to_le_bytes));
        let machines =
            step.machines.iter().zip(&timeline.sessions).map(|(footage, session)| Footage {
                frames: footage.frames.len(),
                cycles: footage.cycles,
                budget: session.timing.budget,
                is_late: footage.is_late,
            });
        let tick = Tick {
            build: self.builds,
            tick: timeline.tick,
            earliest: timeline.earliest(),
            latest: timeline.controls.len(),
            milliseconds: if self.is_paused { 0.0 } else { 1000.0 * length.as_secs_f64() },
            machines: machines.collect(),
            scene: step.scene,
        };
        self.tabs.post_pictures(tick, &bytes);
        if timeline.is_in_game() && timeline.tick % TICKS_BETWEEN_BOOKMARKS == 1 {
            self.post_bookmark();
        }
    }

    fn record(&mut self, step: &Step) {
        let Some(Recording { film, frames, machine, tab }) = &mut self.recording else { return };
        let shown = &step.machines[*machine].frames;
        shown.iter().for_each(|frame| film.add(|| frame.clone()));
        *frames += shown.len();
        if duration(*frames, self.settings.targets[*machine]) >= LONGEST_FILM {
            let tab = *tab;
            self.tabs.announce("The GIF has reached its limit of two minutes, and has been saved.");
            self.finish_recording(tab);
        }
    }

    pub(super) fn finish_recording(&mut self, tab: usize) {
        if let Some(recording) = self.recording.take() {
            self.give(tab, "gif", &recording.film.finish());
        }
    }

    pub(super) fn give(&self, tab: usize, ending: &str, bytes: &[u8]) {
        let name = format!("{}.{ending}", self.settings.name);
        self.tabs.reply(tab, Message::File { name }, bytes);
    }

    pub(super) fn post_bookmark(&mut self) {
        if let Some(mark) = self.timeline.as_ref().and_then(Timeline::bookmark) {
            self.tabs.post(Message::Bookmark(Bookmark {
                process: std::process::id(),
                name: self.settings.name.clone(),
                text: mark.to_text(),
                is_paused: self.is_paused,
            }));
        }
    }

    pub(super) fn post_status(&mut self) {
        let has_controls = !self.autopilot.controls.is_empty();
        self.tabs.post(Message::Status(Status {
            is_paused: self.is_paused,
            lead: self.lead,
            fault: self.fault.clone(),
            is_building: self.unbuilt > 0,
            is_filming: self.recording.is_some(),
            is_steering: self.autopilot.wanted.is_some() && !has_controls,
            is_on_autopilot: has_controls,
            can_save_test: self.timeline.as_ref().is_some_and(|timeline| timeline.is_from_start),
        }));
    }
}

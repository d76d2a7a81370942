//! Which frame a sprite is on.

use romancer_game::feel::{GESTURE_TICKS, STANDING_TICKS};
use romancer_game::{Gesture, Graphic, Play, TICKS_PER_FRAME};

use crate::motion::Body;

#[derive(Clone, Copy, Default)]
pub struct Playhead {
    /// What is being played. It starts again when this changes.
    pub key: usize,
    steps: usize,
    /// The pictures for which this frame has been shown.
    shown: u8,
    place: (i32, i32),
    /// Whether a walking sprite is taking steps, and if not what else it is doing besides standing.
    is_stepping: bool,
    gesture: Option<Gesture>,
    /// The pictures until it stands.
    held: i32,
}

fn length(graphic: &Graphic) -> usize {
    graphic.runs().iter().map(|run| run.len()).max().unwrap_or(1)
}

impl Playhead {
    pub fn new(key: usize) -> Self {
        Self { key, ..Self::default() }
    }

    pub fn advance(
        &mut self,
        graphic: &Graphic,
        (body, gesture): (Body, Option<Gesture>),
        pictures: usize,
    ) {
        let Some(animation) = graphic.animation else {
            self.steps += usize::from(pictures.is_multiple_of(TICKS_PER_FRAME.into()));
            return;
        };
        let has_moved = std::mem::replace(&mut self.place, (body.at.x, body.at.y)) != self.place;
        match animation.play {
            Play::Walking => self.walk(animation.ticks, has_moved && self.shown > 0, gesture),
            Play::Once if self.steps + 1 == length(graphic) => {}
            Play::Moving if !has_moved && self.shown > 0 => {}
            _ if self.shown < animation.ticks => self.shown += 1,
            _ => (self.steps, self.shown) = (self.steps + 1, 1),
        }
    }

    fn walk(&mut self, ticks: u8, has_moved: bool, gesture: Option<Gesture>) {
        (self.held, self.shown) = (self.held - 1, self.shown.max(1));
        if gesture.is_some() {
            (self.is_stepping, self.gesture, self.held) = (false, gesture, GESTURE_TICKS);
        } else if has_moved && (self.is_stepping || self.held <= 0) {
            (self.steps, self.shown) = match self.is_stepping {
                false => (0, 1),
                true if self.shown < ticks => (self.steps, self.shown + 1),
                true => (self.steps + 1, 1),
            };
            (self.is_stepping, self.held) = (true, STANDING_TICKS);
        } else if self.held <= 0 {
            (self.is_stepping, self.gesture) = (false, None);
        }
    }

    pub fn frame(&self, graphic: &Graphic, facing: u8) -> usize {
        let runs = graphic.runs();
        let run = &runs[usize::from(facing) % runs.len()];
        if graphic.walks() {
            let longest =
                runs.iter().map(|run| graphic.gait(run.clone()).steps.len()).fold(2, usize::max);
            let gait = graphic.gait(run.clone());
            return match self.is_stepping {
                true => gait.steps[self.steps % longest % gait.steps.len()],
                false => gait.gestures[self.gesture.unwrap_or(Gesture::Stand) as usize],
            };
        }
        run.start + self.steps % length(graphic) % run.len()
    }
}

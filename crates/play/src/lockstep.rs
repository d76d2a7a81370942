//! The second opinions on a tick: the interpreter's world, and the reference's plot and pictures.

use romancer_game::{RoomId, StateId};
use std::collections::VecDeque;

use romancer_hardware::{Buttons, Picture, Target};
use romancer_reference::{Adventure, Backdrops, NesPainter, View, Viewer, paint_spectrum};
use romancer_rom::Compiled;
use romancer_rom::spectrum::LeftOut;
use romancer_stage::painting::Painting;
use romancer_stage::{Bitmap, Piece, Scenery, WINDOW_HEIGHT, WINDOW_WIDTH};

use crate::interpreted::InterpretedEngine;
use crate::session::Showing;
use crate::variables::Values;
use crate::world::World;

/// No picture may be on the screen for longer than this many ticks.
const OLDEST_PICTURE: usize = 16;

pub struct Lockstep<'a> {
    compiled: &'a Compiled,
    interpreter: InterpretedEngine<'a>,
    adventure: Adventure<'a>,
    viewer: Viewer,
    nes: NesPainter<'a>,
    /// The last tick's view, whose picture is shown during the next.
    view: View,
    /// Those before it on this stage, from the latest. The Spectrum may still be showing one.
    earlier: VecDeque<View>,
    /// The room's scenery on each machine.
    stages: (Bitmap, Painting),
    /// The patches that the Spectrum's build says it has no memory for.
    left_out: Box<LeftOut>,
}

fn stages(compiled: &Compiled, room: RoomId, left_out: &LeftOut) -> (Bitmap, Painting) {
    let scenery = &compiled.scenery[room];
    let pieces = scenery.pieces.iter().filter(|&&piece| !left_out.contains(&(room, piece)));
    let pieces = pieces.map(|piece| Piece { x: piece.x & !1, ..*piece }).collect();
    (Scenery { pieces, ..scenery.clone() }.bitmap(&compiled.game), compiled.painting(room))
}

impl<'a> Lockstep<'a> {
    pub fn new(
        compiled: &'a Compiled,
        world: &World,
        stage_tiles: usize,
        left_out: Box<LeftOut>,
    ) -> Result<Self, String> {
        let backdrops =
            Backdrops { relief: compiled.relief.as_ref(), portraits: &compiled.portraits };
        let mut adventure = Adventure::new(&compiled.game, backdrops, world.motion.camera);
        let mut viewer = Viewer::new(&adventure);
        let view = viewer.view(&mut adventure, &world.motion);
        let interpreter = InterpretedEngine::start(compiled)?;
        Ok(Self {
            compiled,
            interpreter,
            adventure,
            viewer,
            nes: NesPainter::new(&compiled.game, &compiled.panel, stage_tiles),
            stages: stages(compiled, view.room, &left_out),
            left_out,
            view,
            earlier: VecDeque::new(),
        })
    }

    /// A game's own assembly may have done anything to the picture.
    pub fn knows_picture(&self) -> bool {
        !self.interpreter.has_had_effect
    }

    /// The reference's picture and the ROM's, if a frame that showed the last view was wrong.
    /// The Spectrum's window is that of `age` ticks before, though its panel is never behind.
    /// Its camera is rounded down to one that it has a view of the scenery for.
    pub fn find_mismatch(
        &mut self,
        target: Target,
        showing: &Showing,
        age: usize,
        camera_step: i32,
    ) -> Option<[Picture; 2]> {
        let (view, Compiled { game, panel, tints, .. }) = (&self.view, self.compiled);
        let stage = (&self.stages.0, &*tints[view.room]);
        let expected = match target {
            // A stage is blank until its first picture.
            Target::Spectrum if age == self.earlier.len() + 1 && age < OLDEST_PICTURE => {
                return None;
            }
            // If the first frame differs from the second, the tick has been counted as late.
            Target::Spectrum => {
                let shown = age.checked_sub(1).and_then(|it| self.earlier.get(it)).unwrap_or(view);
                let rounding = shown.camera % camera_step;
                let mut picture = if age == 0 && rounding == 0 {
                    paint_spectrum(view, stage, panel, game)
                } else {
                    let mut shown = View { lettering: view.lettering.clone(), ..shown.clone() };
                    shown.camera -= rounding;
                    shown.sprites.iter_mut().for_each(|it| it.left += rounding);
                    paint_spectrum(&shown, stage, panel, game)
                };
                // The window may be black while a flip's picture is in hand.
                let mut later = self.earlier.iter().take(age.saturating_sub(1)).chain([view]);
                let is_flipping =
                    game.rooms[view.room].flips && later.any(|it| it.camera != shown.camera);
                let window = ..(WINDOW_WIDTH * WINDOW_HEIGHT) as usize;
                if is_flipping && showing[1].pixels[window].iter().all(|&it| it == 0) {
                    picture.pixels[window].fill(0);
                }
                vec![picture]
            }
            Target::Nes => self.nes.paint(view, &self.stages.1).into(),
        };
        let mut pairs = expected.into_iter().rev().zip(showing.iter().rev());
        let (expected, actual) = pairs.find(|(expected, actual)| expected != *actual)?;
        Some([expected, actual.clone()])
    }

    /// Plays the same tick in the interpreter, and gives its memory.
    pub fn interpret(&mut self, buttons: Buttons) -> Result<Values, String> {
        self.interpreter.tick(buttons)
    }

    /// Plays the same tick in the reference. `early` is from before any `do` was run.
    pub fn tick(&mut self, buttons: Buttons, early: &World, world: &World) -> Result<(), String> {
        self.adventure.tick(buttons, &early.motion, &world.motion)?;
        self.check_plot(world)?;
        let view = self.viewer.view(&mut self.adventure, &world.motion);
        self.earlier.truncate(OLDEST_PICTURE - 1);
        self.earlier.push_front(std::mem::replace(&mut self.view, view));
        if self.view.is_first_in_room {
            self.earlier.clear();
            self.stages = stages(self.compiled, self.view.room, &self.left_out);
        }
        Ok(())
    }

    fn check_plot(&self, world: &World) -> Result<(), String> {
        let (game, reference) = (&self.compiled.game, &self.adventure);
        for (id, (object, thing)) in
            game.objects.keys().zip(game.objects.iter().zip(&reference.things))
        {
            let describe = |state: StateId, room: RoomId| {
                format!("`{}` in `{}`", object.states[state].name, game.rooms[room].name)
            };
            let actual = (world.states[id], world.reported_room(self.compiled, id));
            if actual != (thing.state, thing.room) {
                let (actual, expected) =
                    (describe(actual.0, actual.1), describe(thing.state, thing.room));
                return Err(format!(
                    "the ROM has `{}` as {actual}, and the reference as {expected}",
                    object.name
                ));
            }
            if world.powers[id] != thing.power {
                let (name, actual, expected) = (&object.name, world.powers[id], thing.power);
                return Err(format!(
                    "the power of `{name}` is {actual}, and the reference's {expected}"
                ));
            }
        }
        if world.progress != reference.progress {
            return Err(format!(
                "the ROM's wizard has {:?}, and the reference's {:?}",
                world.progress, reference.progress
            ));
        }
        let (actual, expected) = (
            (&world.hands, world.outcome, &world.counters),
            (&reference.hands, reference.outcome(), &reference.counters),
        );
        match actual == expected {
            true => Ok(()),
            false => Err(format!(
                "the ROM's hands, ending and counters are {actual:?}, and the reference's {expected:?}"
            )),
        }
    }
}

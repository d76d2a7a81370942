//! Runs a script's steps.

use super::rig::Rig;
use super::steering::{Goal, Pilot, SETTLING_TICKS};
use crate::diagnostic::Diagnostic;
use crate::emulator::Buttons;
use crate::reference::Verb;
use crate::source::ObjectId;
use crate::source::script::{Action, Step};

/// Stops at the first step that fails. Either way, the rig has then finished.
pub fn play(rig: &mut Rig<'_>, steps: &[Step]) -> Result<(), Diagnostic> {
    let played = steps.iter().try_for_each(|step| {
        perform(rig, &step.action).map_err(|reason| Diagnostic::error(reason).at(step.span, ""))
    });
    // After a mismatch the reference and the ROM have parted, and nothing more can be learnt.
    let finished = if rig.outcome.mismatch.is_none() { rig.finish() } else { Ok(()) };
    played.and(finished.map_err(Diagnostic::error))
}

fn perform(rig: &mut Rig<'_>, action: &Action) -> Result<(), String> {
    let (game, world) = (&rig.compiled.game, &rig.world);
    let expect = |holds: bool, reason: String| if holds { Ok(()) } else { Err(reason) };
    match *action {
        Action::ExpectState(object, state) => {
            let (name, states, actual) =
                (&game.objects[object].name, &game.objects[object].states, world.states[object]);
            return expect(
                actual == state,
                format!("`{name}` is `{}`, not `{}`", states[actual].name, states[state].name),
            );
        }
        Action::ExpectRoom(room) => {
            let actual = world.motion.room;
            return expect(
                actual == room,
                format!(
                    "the wizard is in `{}`, not `{}`",
                    game.rooms[actual].name, game.rooms[room].name
                ),
            );
        }
        Action::ExpectWon => return expect(world.won, "the game has not been won".into()),
        Action::ExpectCarrying(ref expected) => {
            let names = |objects: &[ObjectId]| {
                let mut names: Vec<_> = objects
                    .iter()
                    .map(|&object| format!("`{}`", game.objects[object].name))
                    .collect();
                names.sort();
                names.dedup();
                if names.is_empty() { "nothing".into() } else { names.join(", ") }
            };
            let (actual, expected) = (names(&world.hands), names(expected));
            return expect(
                actual == expected,
                format!("the wizard is carrying {actual}, not {expected}"),
            );
        }
        Action::Shot(ref name) => {
            rig.shoot(name);
            return Ok(());
        }
        _ if world.won => {
            return Err("the game has been won, so only `expect` and `shot` may follow".into());
        }
        Action::Hold(buttons, ticks) => return hold(rig, buttons, ticks as usize),
        Action::GoTo(object) => Pilot::new(rig).go(Goal::Object(object))?,
        Action::GoToPlace { x, y } => Pilot::new(rig).go(Goal::Place((x, y)))?,
        Action::Enter(room) => Pilot::new(rig).enter(room)?,
        Action::Take(object) => Pilot::new(rig).handle(Verb::Take, object)?,
        Action::Use(object) => Pilot::new(rig).handle(Verb::Use, object)?,
        Action::Drop(object) => Pilot::new(rig).handle(Verb::Drop, object)?,
    }
    hold(rig, Buttons::NONE, SETTLING_TICKS)
}

fn hold(rig: &mut Rig<'_>, buttons: Buttons, ticks: usize) -> Result<(), String> {
    for _ in 0..ticks {
        if !rig.world.won {
            rig.tick(buttons)?;
        }
    }
    Ok(())
}

//! Runs a script's steps.

use std::collections::BTreeSet;

use romancer_base::Diagnostic;
use romancer_formats::script::{Action, Count, Step};
use romancer_game::{EndingId, ObjectId, Outcome, SpellId, SpellKind};
use romancer_hardware::Buttons;
use romancer_reference::Verb;

use super::{Goal, Pilot, SETTLING_TICKS};
use crate::rig::Rig;

/// In one step.
const MOST_NODES: usize = 100;

/// Stops at the first step that fails. Either way, the rig has then finished.
pub fn play(rig: &mut Rig<'_>, steps: &[Step]) -> Result<(), Diagnostic> {
    let played = steps.iter().try_for_each(|step| {
        perform(rig, &step.action).map_err(|reason| Diagnostic::error(reason).at(step.span, ""))
    });
    // After a mismatch the reference and the ROM have parted, and nothing more can be learnt.
    let finished = if rig.outcome.mismatch.is_none() { rig.finish() } else { Ok(()) };
    played.and(finished.map_err(Diagnostic::error))
}

pub fn perform(rig: &mut Rig<'_>, action: &Action) -> Result<(), String> {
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
        Action::ExpectEnding(ending) => {
            let name = |ending: EndingId| &game.story.endings[ending].name;
            let reason = match world.outcome {
                Some(Outcome::Ending(other)) => {
                    format!("the ending is `{}`, not `{}`", name(other), name(ending))
                }
                Some(Outcome::Won) => {
                    format!("the game has the usual ending, not `{}`", name(ending))
                }
                None => "the game has not ended".into(),
            };
            return expect(world.outcome == Some(Outcome::Ending(ending)), reason);
        }
        Action::Reading(is_on) => {
            rig.reads_on = is_on;
            return Ok(());
        }
        Action::ExpectCarrying(ref expected) => {
            let name = |&object: &ObjectId| &*game.objects[object].name;
            return expect_names(
                "is carrying",
                world.hands.iter().map(name),
                expected.iter().map(name),
            );
        }
        Action::ExpectSpells(ref expected) => {
            let name = |spell: SpellId| &*game.spells[spell].name;
            let known = game.spells.keys().filter(|&spell| world.progress.spells[spell].is_some());
            return expect_names("knows", known.map(name), expected.iter().copied().map(name));
        }
        Action::ExpectEffects(ref expected) => {
            let active =
                SpellKind::NAMED.iter().zip(world.progress.effects).filter(|(_, ticks)| *ticks > 0);
            let expected = expected.iter().map(|&kind| SpellKind::NAMED[kind as usize].0);
            return expect_names("is under", active.map(|(kind, _)| kind.0), expected);
        }
        Action::ExpectCount(count, ref range) => {
            let progress = &world.progress;
            let (what, actual): (String, i32) = match count {
                Count::Energy if !game.parts.energy => {
                    ("the wizard's energy is".into(), game.player.energy.into())
                }
                Count::Energy => ("the wizard's energy is".into(), progress.energy.into()),
                Count::Counter(counter) => (
                    format!("`{}` is", game.story.counters[counter].name),
                    world.counters[counter].into(),
                ),
                Count::Score => ("the score is".into(), progress.score.into()),
                Count::Deaths => ("the wizard's deaths are".into(), progress.deaths.into()),
                Count::Uses(spell) => (
                    format!("the uses left of `{}` are", game.spells[spell].name),
                    progress.spells[spell].unwrap_or(0).into(),
                ),
            };
            return expect(range.contains(&actual), format!("{what} {actual}"));
        }
        Action::Shot(ref name) => {
            rig.shoot(name);
            return Ok(());
        }
        Action::Avoid(ref objects) => {
            rig.avoided.clone_from(objects);
            return Ok(());
        }
        _ if world.is_over() => {
            let how = if world.won { "been won" } else { "ended" };
            return Err(format!("the game has {how}, so only `expect` and `shot` may follow"));
        }
        Action::Hold(buttons, ticks) => return hold(rig, buttons, ticks as usize),
        Action::Answer(number) => Pilot::new(rig).answer(number)?,
        _ if world.is_asking() => {
            return Err(format!(
                "the talk is waiting for an `answer`: {}",
                Pilot::new(rig).choice()
            ));
        }
        Action::GoTo(object) => Pilot::new(rig).go(Goal::Object(object))?,
        Action::GoToPlace { x, y } => Pilot::new(rig).go(Goal::Place((x, y)))?,
        Action::Stand { x, y } => Pilot::new(rig).stand((x, y))?,
        Action::Push { object, x, y } => Pilot::new(rig).push(object, (x, y))?,
        Action::Tow { object, x, y } => Pilot::new(rig).tow(object, (x, y))?,
        Action::Couple(one, other) => Pilot::new(rig).couple(one, other)?,
        Action::Fly(room) => Pilot::new(rig).fly(room)?,
        Action::Enter(room) => Pilot::new(rig).enter(room)?,
        Action::Take(object) => Pilot::new(rig).handle(Verb::Take, object)?,
        Action::Use(object) => Pilot::new(rig).handle(Verb::Use, object)?,
        Action::Choose(spell) => return Pilot::new(rig).choose(spell),
        Action::Cast(spell, target) => Pilot::new(rig).cast(spell, target)?,
        Action::Fight(foe, spell) => Pilot::new(rig).fight(foe, spell)?,
        Action::Recall => Pilot::new(rig).recall()?,
        Action::Seed => return Ok(()),
        Action::Map => return Pilot::new(rig).open_map(),
        Action::Save => Pilot::new(rig).save()?,
        Action::Load => Pilot::new(rig).load()?,
        Action::Drop(object) => Pilot::new(rig).handle(Verb::Drop, object)?,
    }
    settle(rig)
}

/// What talk emits may start more of it.
fn settle(rig: &mut Rig<'_>) -> Result<(), String> {
    for _ in 0..MOST_NODES {
        if rig.reads_on {
            Pilot::new(rig).read_on()?;
        }
        for _ in 0..SETTLING_TICKS {
            if !rig.world.is_over() && (rig.world.talk.is_none() || rig.world.is_asking()) {
                rig.tick(Buttons::NONE)?;
            }
        }
        if rig.world.talk.is_none() || rig.world.is_asking() || !rig.reads_on {
            return Ok(());
        }
    }
    Err("talk starts again as soon as it ends, so the player can never move".into())
}

fn expect_names<'a>(
    verb: &str,
    actual: impl Iterator<Item = &'a str>,
    expected: impl Iterator<Item = &'a str>,
) -> Result<(), String> {
    let [actual, expected] =
        [BTreeSet::from_iter(actual), BTreeSet::from_iter(expected)].map(|names| {
            let quoted: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
            if quoted.is_empty() { "nothing".into() } else { quoted.join(", ") }
        });
    if actual == expected {
        Ok(())
    } else {
        Err(format!("the wizard {verb} {actual}, not {expected}"))
    }
}

fn hold(rig: &mut Rig<'_>, buttons: Buttons, ticks: usize) -> Result<(), String> {
    for _ in 0..ticks {
        if rig.world.is_over() {
            break;
        }
        rig.tick(buttons)?;
        if rig.reads_on && rig.world.talk.is_some() && !rig.world.is_asking() {
            Pilot::new(rig).read_on()?;
            if rig.world.is_asking() {
                return settle(rig);
            }
        }
    }
    Ok(())
}

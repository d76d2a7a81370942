//! Finds the groups of objects that do nothing but open and shut gates.

use romancer_game::plot::{Effect, Variable};
use romancer_game::{ObjectId, SpellKind, StateId, Traits};

use super::Latch;
use crate::model::{BRIEF, Cue, Model, Scope, Transition, leads_to};

/// Each way in which a latch's controls can stand is looked at.
const MOST_SETTINGS: usize = 256;

/// A state for each control.
type Setting = Vec<(ObjectId, StateId)>;

/// It stays where it is, and its steps change nothing but its state.
fn is_plain(model: &Model<'_>, object: ObjectId) -> bool {
    let game = model.game;
    let is_plain_cue = |cue| match cue {
        Cue::Event(event) => {
            !model.is_cast(cue) && game.plot.effects().all(|it| *it != Effect::Emit(event))
        }
        _ => matches!(cue, Cue::Use | Cue::Touch | Cue::After(_) | Cue::Always),
    };
    !model.movers.contains(&object)
        && model.rules[object].iter().all(|rule| {
            Traits { score: 0, harm: 0, heals: 0, ..rule.state.traits } == Traits::default()
                && !rule.state.flags.win
                && !rule.state.is_dead_end
                && rule
                    .exits
                    .iter()
                    .all(|it| !it.has_commands && it.next != it.from && is_plain_cue(it.cue))
        })
}

fn is_gate(model: &Model<'_>, object: ObjectId) -> bool {
    let (rules, game) = (&model.rules[object], model.game);
    let is_place_fit = match game.objects[object].door {
        Some(door) => game.doors[door].landing.is_none(),
        None => game.spells.iter().all(|it| it.kind != SpellKind::Servant),
    };
    let is_fit = |step: &Transition| match (rules[step.from].solid, step.cue) {
        (None, Cue::After(ticks)) => {
            ticks > BRIEF.into() && !step.is_guarded && step.from != StateId::FIRST
        }
        (Some(_), Cue::Use | Cue::Touch) => {
            step.is_guarded && rules[step.from].state.graphic.is_some()
        }
        (_, cue) => matches!(cue, Cue::Event(_) | Cue::Always),
    };
    matches!(&rules.raw[..], [one, other] if one.solid.is_some() != other.solid.is_some())
        && is_place_fit
        && model.readers[object].is_empty()
        && rules.iter().all(|rule| rule.event.is_none() && rule.exits.iter().all(is_fit))
}

/// It goes round its states, as it is used or as its clocks run out, and rests in the first.
fn is_control(model: &Model<'_>, object: ObjectId) -> bool {
    let (rules, game) = (&model.rules[object], model.game);
    let goes_on = |state: StateId| match rules[state].exits[..] {
        [step] if !step.is_guarded => match step.cue {
            Cue::Use => rules[state].state.graphic.is_some(),
            Cue::Touch => {
                state == StateId::FIRST && rules.iter().skip(1).all(|it| it.timer.is_some())
            }
            cue => matches!(cue, Cue::After(_)) && state != StateId::FIRST,
        },
        _ => false,
    };
    let is_joined = |state| {
        leads_to(game, object, state, StateId::FIRST)
            && leads_to(game, object, StateId::FIRST, state)
    };
    game.objects[object].door.is_none()
        && !game.rooms[game.objects[object].room].dark
        && rules
            .keys()
            .all(|it| goes_on(it) && is_joined(it) && rules[it].solid == rules.raw[0].solid)
}

/// Whether a gate's step could be taken, wherever the controls are heard.
fn is_called_for(model: &Model<'_>, step: Transition, setting: &Setting) -> bool {
    let emits = |&(control, state): &(ObjectId, StateId)| {
        model.rules[control][state].event.is_some_and(|it| Cue::Event(it.0) == step.cue)
    };
    let value = |variable| {
        setting.iter().find(|it| Variable::State(it.0) == variable).map_or(0, |it| it.1.0 as i32)
    };
    (!matches!(step.cue, Cue::Event(_)) || setting.iter().any(emits))
        && model.written(step).guard.holds(&value)
}

fn latch(model: &Model<'_>, members: &[ObjectId]) -> Option<Latch> {
    let (gates, controls): (Vec<_>, Vec<_>) = members.iter().partition(|&&it| is_gate(model, it));
    let steps = |gate: ObjectId| model.rules[gate].iter().flat_map(|it| &it.exits).copied();
    let read = || {
        gates.iter().flat_map(|&it| steps(it)).flat_map(|it| model.written(it).guard.variables())
    };
    let count =
        controls.iter().fold(1_usize, |count, &it| count.saturating_mul(model.rules[it].len()));
    let is_fit = members.iter().all(|&it| is_plain(model, it))
        && controls.iter().all(|&it| is_control(model, it))
        && read().all(|variable| controls.iter().any(|&it| variable == Variable::State(it)));
    (is_fit && !gates.is_empty() && !controls.is_empty() && count <= MOST_SETTINGS).then_some(())?;
    let settings = controls.iter().fold(vec![Setting::new()], |settings, &control| {
        let states = || model.rules[control].keys().map(move |state| (control, state));
        settings
            .iter()
            .flat_map(|it| states().map(move |last| [&it[..], &[last]].concat()))
            .collect()
    });
    let works = |gate: ObjectId, is_opening: bool, setting: &Setting| {
        let mut own =
            steps(gate).filter(|it| model.rules[gate][it.from].solid.is_some() == is_opening);
        own.any(|it| !matches!(it.cue, Cue::After(_)) && is_called_for(model, it, setting))
    };
    let with = |setting: &Setting, one: (ObjectId, StateId)| -> Setting {
        setting.iter().map(|&it| if it.0 == one.0 { one } else { it }).collect()
    };
    // No other state may be of any use, or the controls would have to be set differently at times.
    let is_best = |best: (ObjectId, StateId)| {
        let opening = gates
            .iter()
            .flat_map(|&it| steps(it))
            .filter(|it| model.rules[it.object][it.from].solid.is_some());
        let (rules, is_awaited) =
            (&model.rules[best.0], |cue| opening.clone().any(|it| it.cue == cue));
        rules.iter_enumerated().all(|(state, rule)| {
            state == best.1 || !rule.event.is_some_and(|it| is_awaited(Cue::Event(it.0)))
        }) && opening.clone().all(|step| {
            settings.iter().all(|it| {
                !is_called_for(model, step, it) || is_called_for(model, step, &with(it, best))
            })
        })
    };
    let best = |&control: &ObjectId| {
        model.rules[control].keys().map(|it| (control, it)).find(|&it| is_best(it))
    };
    let best: Setting = controls.iter().map(best).collect::<Option<_>>()?;
    let is_orderly = |&gate: &ObjectId| {
        settings.iter().all(|it| !works(gate, true, it) || !works(gate, false, it))
            && (model.rules[gate].raw[0].solid.is_some() || !works(gate, false, &settings[0]))
            && works(gate, true, &best)
    };
    // A moment is enough only for gates that hear it there and then.
    let lasts = |&(control, state): &(ObjectId, StateId)| {
        let (rule, room) = (&model.rules[control][state], model.game.objects[control].room);
        rule.timer.is_none_or(|it| it > BRIEF.into())
            || (read().next().is_none()
                && gates.iter().all(|&it| model.floors.home_in(it, room).is_some()))
    };
    // Each gate has to hear each control that it listens to, or it could be shut and not opened.
    let is_heard = |&(control, _): &(ObjectId, StateId)| {
        let room = model.game.objects[control].room;
        let mut scopes = model.rules[control].iter().filter_map(|it| Some(it.event?.1));
        scopes.all(|scope| {
            model.partners[control].iter().all(|&gate| match model.floors.home_in(gate, room) {
                Some(cell) => scope > Scope::Local || model.floors.zones[control][cell],
                None => scope == Scope::World,
            })
        })
    };
    let rules = || members.iter().flat_map(|&it| &model.rules[it]);
    let is_timed = rules().any(|rule| rule.timer.is_some());
    let are_doors = gates.iter().all(|&it| model.game.objects[it].door.is_some());
    let is_fit = gates.iter().all(is_orderly) && best.iter().all(|it| lasts(it) && is_heard(it));
    let opens_all = |one: &(ObjectId, StateId)| {
        gates.iter().all(|&gate| settings.iter().all(|it| works(gate, true, &with(it, *one))))
    };
    (is_fit && (are_doors || !is_timed)).then(|| Latch {
        sufficient: best.iter().filter(|it| opens_all(it)).map(|it| it.0).collect(),
        is_told_locally: read().next().is_none() && rules().all(|rule| !rule.state.flags.worldwide),
        is_timed,
        controls: best.clone(),
        gates: gates.clone(),
    })
}

pub fn latches(model: &Model<'_>) -> Vec<Latch> {
    let (mut is_seen, mut latches) = (vec![false; model.rules.len()], Vec::new());
    let mut ties = model.partners.clone();
    for (object, readers) in model.readers.iter_enumerated() {
        ties[object].extend(readers);
        readers.iter().for_each(|&it| ties[it].push(object));
    }
    for first in model.rules.keys() {
        let (mut members, mut pending) = (Vec::new(), vec![first]);
        while let Some(object) = pending.pop() {
            if !std::mem::replace(&mut is_seen[object.0], true) {
                members.push(object);
                pending.extend(&ties[object]);
            }
        }
        latches.extend(latch(model, &members));
    }
    latches
}

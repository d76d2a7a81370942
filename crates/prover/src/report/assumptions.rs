//! What the model takes on trust, as far as a game leans on it.

use romancer_game::{ObjectId, RoomId, SpellKind};

use super::words::{listed, name, placed, room};
use crate::budget::Budget;
use crate::future::Future;
use crate::graph::{Graph, Player};
use crate::itinerary::Errand;
use crate::model::{BRIEF, Cue, Model, Move, Note, PLAYER, Situation, Space, Transition};
use crate::search::Wins;
use crate::shortcuts::Latched;

/// The work that may go on looking for a win that does without something.
const SECOND_WIN: usize = 50_000;

fn races(model: &Model<'_>, Errand { link, class, .. }: &Errand, win: &[Errand]) -> Vec<String> {
    let now = &Situation { at: link.at, ..class.now.clone() };
    let awaited = if let Move::RunOut(objects) = &link.choice.action { &objects[..] } else { &[] };
    let is_racing = |&object: &ObjectId| {
        let rule = model.rule(now, object);
        let is_heeded = |step: Transition| {
            rule.event.is_some_and(|it| Cue::Event(it.0) == step.cue)
                || model.readers[object].contains(&step.object)
        };
        let is_grave = |&step: &Transition| {
            let next = &model.rules[object][step.next];
            next.solid > rule.solid
                || next.state.is_dead_end
                || model.effects_of(step).any(|it| model.is_loss(it))
        };
        let is_concerned = link.steps().any(|step| step.object == object)
            || win.iter().flat_map(|it| it.link.steps()).any(is_heeded)
            || rule.exits.iter().filter(|it| matches!(it.cue, Cue::After(_))).any(is_grave);
        now.things[object].clock >= BRIEF && is_concerned && !awaited.contains(&object)
    };
    let racing = model.running_clocks(now).filter(is_racing);
    let mut all: Vec<_> =
        racing.map(|it| format!("the clock of {} leaves time enough", placed(model, it))).collect();
    for &first in awaited {
        let others = model
            .running_clocks(now)
            .filter(|&it| !awaited.contains(&it) && !model.is_surely_sooner(now, first, it));
        all.extend(others.map(|it| {
            format!(
                "the clock of {} can run out before that of {}",
                placed(model, first),
                placed(model, it)
            )
        }));
    }
    all
}

/// The spells of this kind that the player knows, if any.
fn known(model: &Model<'_>, now: &Situation, kind: SpellKind) -> Option<String> {
    let spells = model.game.spells.iter().zip(&now.spells);
    let known = spells.filter(|(spell, left)| left.is_some() && spell.kind == kind);
    Some(listed(known.map(|it| format!("`{}`", it.0.name)))).filter(|it| !it.is_empty())
}

/// In the model a spell need never wear off, so a win may pass unseen by much that it has no need to.
fn veils(model: &Model<'_>, errands: &[Errand], budget: Budget<'_>) -> Vec<String> {
    let (mut all, mut wary) = (Vec::new(), None);
    for object in model.rules.keys() {
        let passes = |Errand { class, link, .. }: &&Errand| {
            let (now, floors) = (&class.now, &model.floors);
            let is_visited = |room: RoomId| {
                floors.has_part_of(&class.domain, room)
                    || link
                        .notes
                        .iter()
                        .filter_map(Note::destination)
                        .any(|it| floors.cells[it].room == room)
            };
            now.is_unseen
                && model.rules[object].iter().any(|it| it.hears(Cue::Presence))
                && model.rooms_of(now, object).into_iter().any(is_visited)
        };
        let Some(Errand { class, .. }) = errands.iter().find(passes) else { continue };
        // It sees through the spell, as do all those that have been found not to matter.
        let mut warier = Model::clone(wary.as_ref().unwrap_or(model));
        for exit in warier.rules[object].iter_mut().flat_map(|it| &mut it.exits) {
            exit.cue = if exit.cue == Cue::Presence { Cue::Always } else { exit.cue };
        }
        let mut graph = Graph::new(&warier, budget.with_work(SECOND_WIN), true);
        let root = graph.root(class.now.clone());
        if root.and_then(|it| Wins::default().can_win(&mut graph, it, Player::Calm)) == Ok(true) {
            wary = Some(warier);
        } else if let Some(veil) = known(model, &class.now, SpellKind::Unseen) {
            all.push(format!("{veil} lasts long enough to get past {}", placed(model, object)));
        }
    }
    all
}

fn lights(model: &Model<'_>, Errand { link, class, hands, .. }: &Errand) -> Vec<String> {
    let (game, now) = (model.game, &class.now);
    let handled = match link.choice.action {
        Move::Take(object) | Move::Use(object) => Some(object),
        _ => None,
    };
    let has_lamp = now.objects().any(|it| model.rule(now, it).is_lamp);
    let is_in_the_dark =
        |&it: &ObjectId| game.rooms[game.objects[it].room].dark && game.objects[it].door.is_none();
    let found = hands.iter().copied().chain(handled).filter(is_in_the_dark);
    let light = known(model, now, SpellKind::Light)
        .filter(|_| now.is_lit || !has_lamp || model.endless(now, SpellKind::Light).is_some());
    let lights = found.filter_map(|it| {
        Some(format!(
            "the light of {} lasts long enough to find {}",
            light.as_ref()?,
            placed(model, it)
        ))
    });
    lights.collect()
}

fn creatures(model: &Model<'_>, errand: &Errand) -> Option<String> {
    match errand.link.choice.action {
        Move::Slay(_, foe) | Move::Fell(_, foe) => {
            Some(format!("{} can be beaten", placed(model, foe)))
        }
        Move::Couple(one, other) => {
            Some(format!("{} can be brought to {}", placed(model, one), name(model, other)))
        }
        Move::Stray(object, _) | Move::Stir(object) if object != PLAYER => {
            Some(format!("{} can be led or waited for", placed(model, object)))
        }
        Move::DoJob(_) => {
            Some(format!("the squad in {} does its jobs", room(model, errand.link.at)))
        }
        _ => None,
    }
}

/// Those that bear on whether it can be lost, and not on any one way to win.
fn obstacles(model: &Model<'_>, start: &Situation) -> Vec<String> {
    let (game, future) = (model.game, Future::of(model, start));
    let is_heavy = |it: ObjectId| {
        let mut rules = future.states(it).map(|state| &model.rules[it][state]);
        rules.any(|rule| {
            rule.solid.is_some()
                && !rule.is_portable()
                && (rule.is_shiftable() || rule.state.is_walked)
        })
    };
    let has_company = |it: ObjectId| {
        let mut others =
            game.objects.iter_enumerated().filter(|other| other.0 != it && other.1.door.is_none());
        others.any(|(id, other)| other.room == game.objects[it].room && model.is_ever_solid(id))
    };
    let heavy = model
        .movers
        .iter()
        .filter(|&&it| future.can_be_live(it) && is_heavy(it) && has_company(it));
    let rooms = game
        .rooms
        .iter_enumerated()
        .filter(|it| model.spaces[it.0] == Space::Assumed && future.has_room(it.0));
    let heavy = heavy
        .map(|&it| format!("{} is never wedged among the other solids there", placed(model, it)));
    heavy
        .chain(rooms.map(|it| {
            format!("the player does not fill `{}` with things, and get shut in", it.1.name)
        }))
        .collect()
}

pub fn assumptions(
    exact: &Model<'_>,
    latched: &Latched<'_>,
    start: &Situation,
    errands: &[Errand],
    budget: Budget<'_>,
) -> Vec<String> {
    let (model, mut all) = (&latched.model, obstacles(exact, start));
    all.extend(veils(model, errands, budget));
    for errand in errands {
        all.extend(
            races(model, errand, errands)
                .into_iter()
                .chain(lights(model, errand))
                .chain(creatures(model, errand)),
        );
    }
    let has_stepped =
        |it: ObjectId| errands.iter().flat_map(|it| it.link.steps()).any(|step| step.object == it);
    for latch in latched.latches.iter().filter(|it| it.gates.iter().any(|&it| has_stepped(it))) {
        let clocks = latch
            .members()
            .filter(|&it| exact.rules[it].iter().any(|rule| !rule.long_timers.is_empty()));
        let gates = listed(latch.gates.iter().map(|&it| name(model, it)));
        all.extend(clocks.map(|it| {
            format!("the clock of {} leaves time enough to get through {gates}", placed(model, it))
        }));
    }
    all.sort();
    all.dedup();
    all
}

//! Where merely being, or having a thing, might set something off. It errs towards noise.

use romancer_game::plot::Variable;
use romancer_game::{ObjectId, RoomId};

use crate::model::{BRIEF, Cue, Model, Place, Scope, Sites, Situation, Transition, may};

/// Where the player is, if that is known, and the one thing that is known to be carried. With none,
/// nothing is.
type Stance = (Option<RoomId>, Option<ObjectId>);

/// Whether the step would be allowed, and would do something.
fn is_ready(model: &Model<'_>, now: &Situation, step: Transition, (room, held): Stance) -> bool {
    let (rule, written) = (model.rule(now, step.object), model.written(step));
    let value = |variable| match variable {
        Variable::Room => room.map(|it| it.0 as i32),
        Variable::Place(it) if held == Some(it) => Some(model.game.in_hands() as i32),
        Variable::Place(_) => held.is_none().then_some(0),
        // Then the step is impossible, so any value will do.
        _ => model.value(now, variable).or(Some(0)),
    };
    let has_effect = step.next != step.from
        || rule.timer.is_some()
        || rule.state.traits.teaches.is_some()
        || written.commands.iter().any(|it| model.would_change(now, it));
    has_effect && (!step.is_guarded || may((&written.guard, true), value))
}

fn awaits(
    model: &Model<'_>,
    now: &Situation,
    object: ObjectId,
    stance: Stance,
    is_its: impl Fn(Cue) -> bool,
) -> bool {
    model
        .rule(now, object)
        .exits
        .iter()
        .any(|&it| is_its(it.cue) && is_ready(model, now, it, stance))
}

/// How far off the one would set the other off.
fn sets_off(
    model: &Model<'_>,
    now: &Situation,
    emitter: ObjectId,
    listener: ObjectId,
    stance: Stance,
) -> Option<Scope> {
    let cue = model.rule(now, emitter).event.map(|it| Cue::Event(it.0));
    model
        .tells(now, emitter, listener)
        .filter(|_| awaits(model, now, listener, stance, |it| Some(it) == cue))
}

fn add_rooms(model: &Model<'_>, noise: &mut Sites, rooms: impl IntoIterator<Item = RoomId>) {
    rooms.into_iter().for_each(|room| noise.insert_range(model.floors.rooms[room].clone()));
}

/// It stays as it is for as long as it feels the player's presence.
fn is_watching(model: &Model<'_>, now: &Situation, object: ObjectId) -> bool {
    let rule = model.rule(now, object);
    let is_held = rule.exits.first().is_some_and(|exit| {
        exit.cue == Cue::Presence
            && exit.next == exit.from
            && !exit.is_guarded
            && !exit.has_commands
    });
    is_held
        && !now.is_unseen
        && now.things[object].clock == 0
        && rule.state.traits.teaches.is_none()
}

/// It would change anywhere in the room, as soon as it was live.
fn is_restless(model: &Model<'_>, now: &Situation, object: ObjectId, stance: Stance) -> bool {
    let (rule, thing) = (model.rule(now, object), now.things[object]);
    let is_given = |cue| match cue {
        Cue::Presence => !now.is_unseen,
        Cue::After(ticks) => !rule.long_timers[thing.laps()..].contains(&ticks),
        _ => cue == Cue::Always,
    };
    let mut others = model.partners[object].iter();
    (rule.timer.is_some() && thing.clock < BRIEF)
        || awaits(model, now, object, stance, is_given)
        || others.any(|&other| sets_off(model, now, other, object, stance) == Some(Scope::World))
}

/// Where the object would change without anything being brought to it.
fn add_unrest(
    model: &Model<'_>,
    now: &Situation,
    noise: &mut Sites,
    object: ObjectId,
    rooms: &[RoomId],
    held: Option<ObjectId>,
) {
    let (rule, place) = (model.rule(now, object), now.place(object));
    for &room in rooms.iter().filter(|_| !rule.exits.is_empty()) {
        let stance = (Some(room), held);
        if is_restless(model, now, object, stance) {
            add_rooms(model, noise, [room]);
        } else if model.allows(place, model.floors.home)
            && awaits(model, now, object, stance, |it| it == Cue::Touch)
        {
            model.floors.rooms[room]
                .clone()
                .filter(|&it| model.floors.zones[object][it])
                .for_each(|it| noise.insert(it));
        }
    }
}

/// The rooms in which one clock would run without another that it is known to be ahead of or behind.
fn add_races(model: &Model<'_>, now: &Situation, noise: &mut Sites) {
    let rooms = |it| match model.rule(now, it).state.flags.worldwide || now.place(it) == Place::Hand
    {
        true => model.game.rooms.keys().collect(),
        false => model.rooms_of(now, it),
    };
    for (one, other) in now.races.pairs() {
        let running: Vec<_> = rooms(one);
        add_rooms(model, noise, rooms(other).into_iter().filter(|it| !running.contains(it)));
    }
}

fn may_be_beside(model: &Model<'_>, now: &Situation, home: ObjectId, other: ObjectId) -> bool {
    let (floors, sites) = (&model.floors, model.sites(now.place(other)));
    let zone = &floors.zones[home];
    model.allows(now.place(home), floors.home)
        && (!sites.is_disjoint(zone)
            || (sites[floors.home] && floors.homes[other].iter().any(|&cell| zone[cell])))
}

/// For a player with empty hands.
pub fn noise(model: &Model<'_>, now: &Situation) -> Sites {
    let mut noise = model.floors.sites([]);
    let is_loose = |object: &ObjectId| now.place(*object) != Place::Hand;
    for object in now.objects().filter(is_loose) {
        let rule = model.rule(now, object);
        if rule.exits.is_empty() || is_watching(model, now, object) {
            continue;
        }
        let rooms = model.rooms_of(now, object);
        add_unrest(model, now, &mut noise, object, &rooms, None);
        // A worldwide clock that has run out waits only for its guard.
        if rule.state.flags.worldwide
            && rule.timer.is_some()
            && rule.exits.iter().any(|it| it.is_guarded)
        {
            add_unrest(
                model,
                now,
                &mut noise,
                object,
                &Vec::from_iter(model.game.rooms.keys()),
                None,
            );
        }
        for other in model.partners[object].iter().copied().filter(is_loose) {
            let is_heard = match sets_off(model, now, other, object, (None, None)) {
                Some(Scope::Local) => {
                    now.are_paired(object, other)
                        || may_be_beside(model, now, object, other)
                        || may_be_beside(model, now, other, object)
                }
                scope => scope.is_some(),
            };
            if is_heard {
                let others = model.rooms_of(now, other);
                add_rooms(
                    model,
                    &mut noise,
                    rooms.iter().copied().filter(|it| others.contains(it)),
                );
            }
        }
    }
    add_races(model, now, &mut noise);
    noise
}

/// For this thing, whether it is carried there or lies there. `range` is where each other may go.
pub fn noise_round(
    model: &Model<'_>,
    now: &Situation,
    object: ObjectId,
    range: impl Fn(ObjectId) -> Vec<RoomId>,
) -> Sites {
    let (floors, mut noise) = (&model.floors, model.floors.sites([]));
    let (rule, stance) = (model.rule(now, object), (None, Some(object)));
    let is_racing = now.races.pairs().any(|it| it.0 == object || it.1 == object);
    let mut is_everywhere = is_racing && !rule.state.flags.worldwide;
    // It may be lying there, or be carried.
    for held in
        [None, Some(object)].into_iter().filter(|&it| is_restless(model, now, object, (None, it)))
    {
        let rooms = model.game.rooms.keys();
        add_rooms(
            model,
            &mut noise,
            rooms.filter(|&it| is_restless(model, now, object, (Some(it), held))),
        );
    }
    for &other in model.searchers[object].iter().filter(|&&it| it != object) {
        let is_anywhere =
            now.place(other) == Place::Hand || model.rule(now, other).state.flags.worldwide;
        let rooms = if is_anywhere { model.game.rooms.keys().collect() } else { range(other) };
        add_unrest(model, now, &mut noise, other, &rooms, Some(object));
        let mut partners = model.partners[other].iter();
        if partners.any(|&it| sets_off(model, now, it, other, stance).is_some()) {
            add_rooms(model, &mut noise, rooms);
        }
    }
    for &other in &model.partners[object] {
        let scopes = [(other, object), (object, other)].map(|(emitter, listener)| {
            sets_off(model, now, emitter, listener, stance)
                .or_else(|| sets_off(model, now, emitter, listener, (None, None)))
        });
        is_everywhere |= now.place(other) == Place::Hand && scopes != [None, None];
        if scopes.contains(&Some(Scope::Room)) || scopes[1] == Some(Scope::World) {
            add_rooms(model, &mut noise, range(other));
        }
        if scopes.contains(&Some(Scope::Local)) && model.allows(now.place(other), floors.home) {
            noise.union_with(&floors.zones[other]);
        }
    }
    if is_everywhere {
        noise.insert_range(..floors.home);
    }
    noise
}

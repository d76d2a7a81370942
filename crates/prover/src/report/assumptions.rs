//! What the model takes on trust, as far as a game leans on it.

use romancer_game::{ObjectId, SpellKind};

use super::words::{listed, name, placed, room};
use crate::future::Future;
use crate::itinerary::Errand;
use crate::model::{BRIEF, Model, Move, PLAYER, Situation, Space};
use crate::shortcuts::Latched;

fn races(model: &Model<'_>, Errand { link, class, .. }: &Errand) -> Vec<String> {
    let now = &Situation { at: link.at, ..class.now.clone() };
    let awaited = if let Move::RunOut(objects) = &link.choice.action { &objects[..] } else { &[] };
    let is_racing = |&object: &ObjectId| {
        let is_working =
            model.rule(now, object).event.is_some() || model.game.objects[object].door.is_some();
        let is_concerned = is_working || link.steps().any(|step| step.object == object);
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

fn spells(model: &Model<'_>, Errand { link, class, hands, .. }: &Errand) -> Vec<String> {
    let (game, now) = (model.game, &class.now);
    let known = |kind| {
        let known = now
            .spells
            .keys()
            .filter(|&it| now.spells[it].is_some() && game.spells[it].kind == kind);
        Some(listed(known.map(|it| format!("`{}`", game.spells[it].name))))
            .filter(|it| !it.is_empty())
    };
    let handled = match link.choice.action {
        Move::Take(object) | Move::Use(object) => Some(object),
        _ => None,
    };
    let has_lamp = now.objects().any(|it| model.rule(now, it).is_lamp);
    let is_in_the_dark =
        |&it: &ObjectId| game.rooms[game.objects[it].room].dark && game.objects[it].door.is_none();
    let found = hands.iter().copied().chain(handled).filter(is_in_the_dark);
    let light = known(SpellKind::Light)
        .filter(|_| now.is_lit || !has_lamp || model.endless(now, SpellKind::Light).is_some());
    let lights = found.filter_map(|it| {
        Some(format!(
            "the light of {} lasts long enough to find {}",
            light.as_ref()?,
            placed(model, it)
        ))
    });
    let veil = known(SpellKind::Unseen).filter(|_| now.is_unseen && link.steps().next().is_some());
    lights
        .chain(veil.map(|it| format!("{it} lasts long enough in {}", room(model, link.at))))
        .collect()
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
) -> Vec<String> {
    let (model, mut all) = (&latched.model, obstacles(exact, start));
    for errand in errands {
        all.extend(
            races(model, errand)
                .into_iter()
                .chain(spells(model, errand))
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

//! A path, in the author's own names.

use romancer_base::Span;
use romancer_game::plot::{Plot, Rule};
use romancer_game::{CounterKind, ObjectId, SpellId, SpellKind};

use super::words::{Line, ending, listed, name, room, row};
use crate::itinerary::Errand;
use crate::model::{
    CellId, Model, Move, Note, PLAYER, Place, Transition, Who, is_answer, next_point, nodes_started,
};

/// Of those that an object runs through on one step, the last are told.
const MOST_STATES: usize = 3;

/// Where in its room a cell is, as far as that can be said.
fn landmark(model: &Model<'_>, errand: &Errand, cell: CellId, own: Who) -> Option<String> {
    let lane = model.floors.cells[cell].lane.filter(|_| own != PLAYER);
    let is_there = |it: ObjectId| errand.class.now.place(it) == model.home;
    let near =
        model.rules.keys().find(|&it| it != own && is_there(it) && model.floors.zones[it][cell]);
    let wall = lane.map(|y| format!("the {} wall", if y == 0 { "back" } else { "front" }));
    wall.or(near.map(|object| name(model, object)))
}

fn deed(model: &Model<'_>, errand: &Errand, action: &Move) -> String {
    let (game, name) = (model.game, |who| name(model, who));
    let spell = |id: SpellId| &game.spells[id].name;
    let to = |cell, own| {
        landmark(model, errand, cell, own).map_or("aside".into(), |it| format!("to {it}"))
    };
    let met = |who: Who| listed(errand.link.met(who).into_iter().map(name));
    match *action {
        Move::Wait => "wait".into(),
        Move::Walk(cell, Some(door)) if game.doors[door].landing.is_some() => {
            format!("fly to {}", room(model, cell))
        }
        Move::Walk(cell, Some(_)) => format!("go through the door to {}", room(model, cell)),
        Move::Walk(cell, None) => {
            let mut involved = errand.link.involved(model).into_iter();
            let near = involved.find(|&it| {
                model.floors.zones[it][cell] && errand.class.now.place(it) == model.home
            });
            near.map_or_else(
                || format!("go {}", to(cell, PLAYER)),
                |object| format!("go to {}", name(object)),
            )
        }
        Move::Stir(PLAYER) if met(PLAYER).is_empty() => "step away".into(),
        Move::Stir(PLAYER) => format!("go to {}", met(PLAYER)),
        Move::Stir(who) if met(who).is_empty() => format!("let {} move away", name(who)),
        Move::Stir(who) => format!("let {} come to {}", name(who), met(who)),
        Move::Take(object) => format!("take {}", name(object)),
        Move::Drag(object, cell, _) => format!("drag {} {}", name(object), to(cell, object)),
        Move::Drop(object, _) => format!("drop {}", name(object)),
        Move::Block(object, door) => {
            let (door, here) = (&game.doors[door], model.floors.cells[errand.link.at].room);
            let far = if door.from == here { door.to } else { door.from };
            format!("leave {} in the doorway to `{}`", name(object), game.rooms[far].name)
        }
        Move::Use(object) => {
            let talks = |it: Transition| {
                it.object == object && nodes_started(model.written(it)).next().is_some()
            };
            format!(
                "{} {}",
                if errand.link.steps().any(talks) { "talk to" } else { "use" },
                name(object)
            )
        }
        Move::Push(object, cell) => {
            let verb = if model.can_tow(&errand.class.now, object) { "tow" } else { "push" };
            let [old, new] = [errand.link.at, cell].map(|it| model.floors.cells[it].lane);
            let way = match errand.link.choice.stirred().filter(|&it| it == object) {
                Some(_) if met(object).is_empty() => "away".into(),
                Some(_) => format!("to {}", met(object)),
                None => to(cell, object),
            };
            format!(
                "{verb} {} {}",
                name(object),
                if old.is_some() && old == new { way.replacen("to", "along", 1) } else { way }
            )
        }
        Move::Couple(one, other) => format!("couple {} to {}", name(one), name(other)),
        Move::Cast(id, None) => format!("cast `{}`", spell(id)),
        Move::Cast(id, Some(target)) => format!("cast `{}` at {}", spell(id), name(target)),
        Move::Slay(id, foe) => format!("slay {} with `{}`", name(foe), spell(id)),
        Move::WearOff(SpellKind::Unseen) => "wait to be seen again".into(),
        Move::WearOff(_) => "let the light go out".into(),
        Move::RunOut(ref objects) => {
            format!("let the clock of {} run out", listed(objects.iter().map(|&it| name(it))))
        }
        Move::Stray(object, cell)
            if model.floors.cells[cell].room != model.floors.cells[errand.link.at].room =>
        {
            format!("let {} go to {}", name(object), room(model, cell))
        }
        Move::Stray(object, cell) => format!("let {} move {}", name(object), to(cell, object)),
        Move::Shoot(shooter, target) => format!("let {} shoot {}", name(shooter), name(target)),
        Move::Fell(object, victim) => format!("let {} slay {}", name(object), name(victim)),
        Move::DoJob(_) => "let the squad do its next job".into(),
    }
}

/// A thing that has to be put somewhere in particular.
fn placing(model: &Model<'_>, errand: &Errand, object: ObjectId, place: Place) -> Option<String> {
    let is_handled = errand.link.choice.pin.is_some_and(|pin| pin.0 == object)
        || errand.link.notes.contains(&Note::Met(PLAYER, object));
    let sites = model.sites(place);
    let is_chosen =
        place != errand.class.now.place(object) && !sites[model.floors.home] && !is_handled;
    let first =
        sites.minimum().filter(|_| is_chosen && !model.rule(&errand.class.now, object).roams)?;
    sites.ones().all(|cell| room(model, cell) == room(model, first)).then_some(())?;
    let is_local = sites.ones().all(|cell| {
        landmark(model, errand, cell, object) == landmark(model, errand, first, object)
    });
    let by = landmark(model, errand, first, object)
        .filter(|_| is_local)
        .map_or(String::new(), |it| format!(" by {it}"));
    Some(format!("with {} left{by} in {}", name(model, object), room(model, first)))
}

fn answers<'a>(model: &Model<'a>, errand: &Errand) -> Vec<&'a Rule> {
    let talk = &model.game.plot.talk;
    let notes = errand.link.notes.iter();
    notes
        .filter_map(|it| {
            if let Note::Answered(point, index) = *it { Some(&talk[point][index]) } else { None }
        })
        .collect()
}

/// Whether an answer can change anything, before the next question.
fn has_effect(plot: &Plot, answer: &Rule) -> bool {
    let (mut pending, mut seen) = (vec![answer], Vec::new());
    while let Some(rule) = pending.pop() {
        if !rule.writes.is_empty() {
            return true;
        }
        let next = next_point(plot, rule).filter(|it| !seen.contains(it));
        seen.extend(next);
        pending.extend(next.iter().flat_map(|&it| &plot.talk[it]).filter(|it| !is_answer(it)));
    }
    false
}

/// What commands and talk have done.
fn upshots(model: &Model<'_>, errand: &Errand) -> Vec<String> {
    let (before, mut after) = (&errand.class.now.counters, errand.after.now.counters.clone());
    if errand.after.now.is_won {
        after.iter_mut().for_each(|it| *it = None);
    }
    let mut upshots = Vec::new();
    for note in &errand.link.notes {
        upshots.extend(match *note {
            Note::Given(object) => Some(format!("{} is given", name(model, object))),
            Note::Moved(PLAYER, cell) if room(model, cell) != room(model, errand.link.at) => {
                Some(format!("the player is taken to {}", room(model, cell)))
            }
            Note::Ended(outcome) => Some(format!("the game ends with {}", ending(model, outcome))),
            Note::Endless => Some("the talk never ends".into()),
            Note::Talked(ref counters) => {
                after.iter_mut().zip(counters).for_each(|(it, &talked)| *it = it.or(talked));
                None
            }
            _ => None,
        });
    }
    let counters = model.game.story.counters.iter().zip(before.iter().zip(&after));
    let changes = counters.filter_map(|(counter, (&old, &new))| {
        match (counter.kind, new.filter(|_| old != new)?) {
            (CounterKind::Number, new) => Some(format!("`{}` comes to {new}", counter.name)),
            (CounterKind::Flag, new) => Some(format!("`{}` becomes {}", counter.name, new > 0)),
            (CounterKind::Hidden, _) => None,
        }
    });
    changes.chain(upshots).collect()
}

fn span(model: &Model<'_>, errand: &Errand) -> Option<Span> {
    let (game, now) = (model.game, &errand.class.now);
    let is_loss = |step: &Transition| {
        let [old, new] = model.ends(*step);
        old.exits.len() > 1
            || (old.event.is_some() && old.event != new.event)
            || (new.solid.is_some() && old.solid.is_none())
            || (old.is_mobile() && !new.is_mobile())
    };
    let by_move = match errand.link.choice.action {
        Move::Walk(_, Some(door)) | Move::Drag(_, _, Some(door)) => Some(game.doors[door].span),
        Move::Cast(spell, _) | Move::Slay(spell, _) => {
            game.spells[spell].uses.map(|_| game.spells[spell].span)
        }
        Move::Push(object, _)
        | Move::Drop(object, _)
        | Move::Block(object, _)
        | Move::Stray(object, _)
        | Move::Take(object) => Some(model.rule(now, object).state.span),
        _ => None,
    };
    let steps = errand.link.steps();
    let answers = answers(model, errand);
    // The last is often only a farewell.
    let telling = answers.iter().rfind(|it| has_effect(&game.plot, it));
    telling
        .or(answers.last())
        .map(|it| it.span)
        .or(steps.clone().find(is_loss).map(|step| row(model, step)))
        .or(by_move)
        .or(steps.last().map(|step| row(model, step)))
}

pub fn tell(model: &Model<'_>, errand: &Errand) -> Line {
    let link = &errand.link;
    let mut parts = vec![format!("In {}", room(model, link.at))];
    parts.extend(
        errand.places.iter().filter_map(|&(object, place)| placing(model, errand, object, place)),
    );
    let hands = errand.hands.iter().copied().chain(errand.class.now.hands());
    let hands =
        listed(hands.filter(|&it| link.choice.action != Move::Use(it)).map(|it| name(model, it)));
    parts.extend((!hands.is_empty()).then(|| format!("carrying {hands}")));
    let moves = link
        .notes
        .iter()
        .filter_map(|note| if let Note::Did(action) = note { Some(action) } else { None });
    let waits = (link.choice.action == Move::Wait).then_some(&Move::Wait);
    let deeds: Vec<_> =
        waits.into_iter().chain(moves).map(|action| deed(model, errand, action)).collect();
    let by = if link.choice.servant.is_some() { "have the servant " } else { "" };
    parts.push(format!("{by}{}", deeds.join(", and at once ")));
    let said = answers(model, errand).into_iter().map(|it| format!("\"{}\"", it.label));
    parts.extend(
        Some(Vec::from_iter(said).join(" then "))
            .filter(|it| !it.is_empty())
            .map(|it| format!("and answer {it}")),
    );
    let mut changed: Vec<ObjectId> = Vec::new();
    link.steps()
        .filter(|it| it.next != it.from || !it.has_commands)
        .for_each(|step| changed.extend((!changed.contains(&step.object)).then_some(step.object)));
    let becomes = |object: ObjectId| {
        let states = link.steps().filter(|step| step.object == object);
        let states: Vec<_> =
            states.map(|step| format!("`{}`", model.rules[object][step.next].state.name)).collect();
        format!(
            "{} becomes {}",
            name(model, object),
            states[states.len().saturating_sub(MOST_STATES)..].join(" then ")
        )
    };
    let outcome = listed(changed.into_iter().map(becomes).chain(upshots(model, errand)));
    let outcome = if outcome.is_empty() { outcome } else { format!(": {outcome}") };
    Line { words: format!("{}{outcome}", parts.join(", ")), span: span(model, errand) }
}

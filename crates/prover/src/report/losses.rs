//! What a fatal step loses, and where.

use romancer_game::plot::{Effect, Variable};
use romancer_game::{CounterId, CounterKind};

use super::missing::missing;
use super::words::{Line, name, room, row};
use crate::future::Future;
use crate::itinerary::Errand;
use crate::model::{Model, Note, Situation, Transition, increase, leads_to};

/// What it takes from a counter, or adds to one that has no room for it.
fn counter_lost(model: &Model<'_>, fatal: &Errand, id: CounterId) -> Option<Line> {
    let (counter, own) = (&model.game.story.counters[id], Variable::Counter(id));
    let (old, name, place) =
        (fatal.class.now.counters[id]?, &counter.name, room(model, fatal.link.at));
    let new = fatal.after.now.counters[id].filter(|_| counter.kind == CounterKind::Number)?;
    let overflows = |step: &Transition| {
        model.written(*step).commands.iter().any(|effect| match effect {
            Effect::Set(it, sum) if *it == own => {
                increase(own, sum).is_some_and(|it| it + i32::from(old) > counter.max.into())
            }
            _ => false,
        })
    };
    let (words, step) = match new < old {
        true => (
            format!("`{name}` falls from {old} to {new} in {place}"),
            fatal.link.steps().find(|it| it.has_commands),
        ),
        false => (
            format!("`{name}` cannot go above {}, so some is lost in {place}", counter.max),
            Some(fatal.link.steps().find(overflows)?),
        ),
    };
    Some(Line { words, span: step.map(|it| row(model, it)) })
}

fn things_lost(model: &Model<'_>, fatal: &Errand) -> Vec<Line> {
    let rules = |step: &Transition| model.ends(*step);
    let is_loss = |step: &Transition| {
        let [old, new] = rules(step);
        let is_less = (old.event.is_some() && old.event != new.event)
            || (old.is_portable() && !new.is_portable())
            || new.solid > old.solid;
        is_less
            && step.from == fatal.class.now.state(step.object)
            && !leads_to(model.game, step.object, step.next, step.from)
    };
    let line = |step: Transition| {
        let ([old, new], it, place) = (
            rules(&step).map(|it| &it.state.name),
            name(model, step.object),
            room(model, fatal.link.at),
        );
        Line {
            words: format!("{it} becomes `{new}` in {place}, and no row leads back to `{old}`"),
            span: Some(row(model, step)),
        }
    };
    fatal.link.steps().filter(is_loss).map(line).collect()
}

/// `end` is where it is certain that the game is lost.
pub fn after_loss(model: &Model<'_>, fatal: &Errand, end: &Situation) -> Vec<Line> {
    if fatal.link.notes.contains(&Note::Endless) {
        return vec![Line { words: "No answer leads out of the talk".into(), span: None }];
    }
    let (counters, chain) = (&model.game.story.counters, missing(model, end));
    let is_explained = Future::of(model, end).win.is_none();
    let is_blamed = |&it: &CounterId| {
        !is_explained || chain.iter().any(|line| line.span == Some(counters[it].span))
    };
    let mut lines: Vec<_> =
        counters.keys().filter(is_blamed).filter_map(|it| counter_lost(model, fatal, it)).collect();
    if !is_explained || *end != fatal.after.now {
        lines.extend(things_lost(model, fatal));
    }
    match is_explained || lines.is_empty() {
        true => lines.extend(chain),
        false => lines.push(Line {
            words: "What is left is not enough for any way to win".into(),
            span: None,
        }),
    }
    lines
}

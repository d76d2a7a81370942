//! Turns a path through classes into what a player would have to do.

use std::rc::Rc;

use romancer_game::ObjectId;

use crate::budget::Limit;
use crate::graph::{Graph, Link, WON};
use crate::model::{BRIEF, Move, Note, Place};
use crate::search::{Path, Wins};
use crate::shortcuts::Class;

/// Leaving steps out of a win takes time by the square of their number.
const LONGEST_PRUNED_WIN: usize = 60;
/// The work that may go on leaving steps out.
const PRUNING: usize = 60_000;
/// The work that may go on showing that a game is lost a step sooner.
pub const BLAMING: usize = 200_000;

pub struct Errand {
    pub link: Rc<Link>,
    pub class: Rc<Class>,
    pub after: Rc<Class>,
    /// The pooled things to bring.
    pub hands: Vec<ObjectId>,
    /// Where to leave each of the others first.
    pub places: Vec<(ObjectId, Place)>,
}

pub fn errands(graph: &Graph<'_>, path: &Path) -> Vec<Errand> {
    let mut errands: Vec<Errand> = Vec::new();
    for link in path {
        let [class, after] = [link.from, link.to].map(|node| Rc::clone(&graph.nodes[node].class));
        let left = class.pools.iter().map(|pool| pool.object).filter(|it| !link.hands.contains(it));
        let places = left.map(|object| (object, class.now.place(object))).collect();
        errands.push(Errand {
            link: Rc::clone(link),
            class,
            after,
            hands: link.hands.clone(),
            places,
        });
        // Where a thing turns out to be is where it has to be put, at the last chance.
        for note in &link.notes {
            if let Note::Placed(object, place) = *note {
                let last = errands.iter_mut().rfind(|errand| errand.class.is_pooled(object));
                let entry =
                    last.and_then(|errand| errand.places.iter_mut().find(|it| it.0 == object));
                for (_, wanted) in entry.into_iter() {
                    // Its area may have grown since, to where it could not have been left.
                    let both = &*graph.model.sites(*wanted) & &*graph.model.sites(place);
                    *wanted = if both.is_clear() { place } else { graph.model.place_among(both) };
                }
            }
        }
    }
    for index in (1..errands.len()).rev() {
        let (earlier, later) = errands.split_at_mut(index);
        fetch_ahead(graph, &mut earlier[index - 1], &later[0]);
    }
    errands
}

/// What is needed while a clock is running is fetched before it starts.
fn fetch_ahead(graph: &Graph<'_>, errand: &mut Errand, next: &Errand) {
    let (model, now) = (graph.model, &errand.class.now);
    if !next.class.now.things.iter().any(|thing| thing.clock == BRIEF) {
        return;
    }
    for &object in &next.hands {
        let taken = usize::from(errand.link.choice.action.taken().is_some());
        let is_unconcerned = errand.places.contains(&(object, now.place(object)))
            && errand.class.range(object).is_some_and(|range| range[errand.link.at])
            && errand.hands.iter().all(|&other| !model.would_react(now, object, other))
            && errand.link.steps().all(|step| !model.partners[object].contains(&step.object));
        if is_unconcerned
            && errand.hands.len() + now.hands().count() + taken < model.game.player.carry.into()
        {
            errand.hands.push(object);
            errand.places.retain(|it| it.0 != object);
        }
    }
}

/// The same moves, from where `skipped` began.
fn replay(graph: &mut Graph<'_>, skipped: &Link, rest: &[Rc<Link>]) -> Result<Option<Path>, Limit> {
    let (mut node, mut path) = (skipped.from, Vec::new());
    for old in rest {
        let Some(link) = graph.repeat(node, old)? else { return Ok(None) };
        node = link.to;
        path.push(link);
    }
    Ok(Some(path))
}

/// Tries to leave out each run of so many moves.
fn prune(graph: &mut Graph<'_>, wins: &mut Wins, path: &mut Path, run: usize) -> Result<(), Limit> {
    let is_win = path.last().is_some_and(|link| link.to == WON);
    for index in (0..path.len().saturating_sub(run)).rev().step_by(run) {
        if path[index].choice.action == Move::Wait || (is_win && path.len() > LONGEST_PRUNED_WIN) {
            continue;
        }
        let Some(rest) = replay(graph, &path[index], &path[index + run..])? else { continue };
        let last = &rest[rest.len() - 1];
        if if is_win {
            last.to == WON
        } else {
            !last.is_intended && wins.is_lost(graph, last.to)?
        } {
            path.splice(index.., rest);
        }
    }
    Ok(())
}

/// Leaves out each move without which the path ends the same way, if the budget allows.
pub fn shorten(graph: &mut Graph<'_>, wins: &mut Wins, path: Path) -> Path {
    let (mut short, runs) = (path.clone(), if path.len() > 32 { &[8, 1][..] } else { &[1] });
    // What has been left out by the time that the work is spent stays out.
    _ = graph.within(PRUNING, |graph| {
        runs.iter().try_for_each(|&run| prune(graph, wins, &mut short, run))
    });
    // With less done beforehand, the game may be lost sooner.
    while let Some(last) = short.last().filter(|it| it.to != WON)
        && graph.within(BLAMING, |graph| wins.is_lost(graph, last.from)) == Ok(Some(true))
    {
        short.pop();
    }
    if short.last().is_some_and(|last| last.to == WON || !last.is_intended) { short } else { path }
}

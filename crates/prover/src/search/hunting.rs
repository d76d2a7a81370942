//! Looks for where a game is plainly lost, as its future has no win. That can be found far sooner
//! than it can be shown that every step before it is safe.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Parents, Path, path_to};
use crate::budget::Limit;
use crate::future::Future;
use crate::graph::{Graph, Link, NodeId, Player, WON};
use crate::model::{CellId, Choice, Move, Place, Situation, Way};
use crate::shortcuts::Departure;

#[derive(Default)]
struct Sightings(FxHashMap<u64, usize>);

impl Sightings {
    fn count(&mut self, feature: impl std::hash::Hash) -> usize {
        let count = self.0.entry(FxBuildHasher.hash_one(feature)).or_default();
        std::mem::replace(count, *count + 1)
    }

    /// How often its states have been seen together, and with those its rarest thing where it is.
    fn note(&mut self, now: &Situation) -> [usize; 2] {
        let plot = FxBuildHasher.hash_one(Vec::from_iter(now.things.iter().map(|it| it.state)));
        let place = |it| (it, now.place(it), (now.place(it) == Place::Hand).then_some(now.at));
        let own = self.count((plot, now.at));
        [
            self.count(plot),
            now.objects().map(|it| self.count((plot, place(it)))).fold(own, usize::min),
        ]
    }
}

/// The moves of a path from `start`, less those that do nothing to open the way to a cell.
fn rush(
    graph: &mut Graph<'_>,
    start: NodeId,
    path: &[Rc<Link>],
    cell: CellId,
) -> Result<Path, Limit> {
    let needed = Future::of(graph.model, &graph.nodes[start].class.now).steps_to(cell);
    let is_needed = |link: &&Rc<Link>| {
        link.choice.action == Move::Wait
            || link.steps().next().is_none()
            || link.steps().any(|it| needed.contains(&it))
    };
    let mut short = Path::new();
    for old in path.iter().filter(is_needed) {
        let link = graph.repeat(short.last().map_or(start, |it| it.to), old)?;
        short.extend(
            link.filter(|it| !it.is_intended && it.to != WON && !graph.is_plainly_fatal(it)),
        );
    }
    Ok(short)
}

/// The path and then a door, if that is fatal with empty hands.
fn turn_off(
    graph: &mut Graph<'_>,
    start: NodeId,
    path: &[Rc<Link>],
    way: &Way,
) -> Result<Option<Path>, Limit> {
    let (model, node) = (graph.model, path.last().map_or(start, |it| it.to));
    let (class, walk) = (&graph.nodes[node].class, Choice::new(Move::Walk(way.to, way.door), true));
    let turning = Departure::again(model, class, way.from, &[], &walk);
    let Some(turning) = turning.filter(|_| model.is_still(&class.now)) else { return Ok(None) };
    let lost = graph.follow(node, &turning)?.into_iter().find(|it| graph.is_plainly_fatal(it));
    Ok(lost.map(|it| [path, &[it]].concat()))
}

/// The path and then any one move that opens a door, and the door, if that is fatal.
fn open_and_turn_off(
    graph: &mut Graph<'_>,
    start: NodeId,
    path: &[Rc<Link>],
    way: &Way,
) -> Result<Option<Path>, Limit> {
    let mut opening = None;
    graph.expand(path.last().map_or(start, |it| it.to), Player::Plain, |graph, link| {
        let is_open = graph.model.is_open(&graph.nodes[link.to].class.now, way);
        opening = (is_open && link.to != WON && !link.is_intended).then(|| Rc::clone(link));
        Ok(opening.is_some())
    })?;
    opening.map_or(Ok(None), |it| turn_off(graph, start, &[path, &[it]].concat(), way))
}

/// Follows a win from `start`, and tries each door that leads off it as soon as that is open. A
/// one-way door is tried with as little done as possible too, and if the win never opens it.
pub fn wrong_turning(
    graph: &mut Graph<'_>,
    start: NodeId,
    win: &Path,
) -> Result<Option<Path>, Limit> {
    let (model, mut tried, mut shut) = (graph.model, FxHashSet::default(), Vec::new());
    for (done, link) in win.iter().take_while(|it| !it.is_intended).enumerate() {
        let (class, so_far) = (Rc::clone(&graph.nodes[link.from].class), &win[..done]);
        let ways = class.domain.ones().flat_map(|cell| &model.floors.cells[cell].exits);
        let doors = ways.filter(|it| it.door.is_some() && !class.domain[it.to]);
        let is_still = model.is_still(&class.now);
        for way in doors.filter(|_| is_still) {
            let is_open = model.is_open(&class.now, way);
            let is_one_way = way.door.is_some_and(|it| model.game.doors[it].oneway);
            if !tried.insert((*way, is_open)) {
                continue;
            } else if !is_open {
                shut.extend(is_one_way.then_some((so_far, *way)));
                continue;
            }
            let short = is_one_way.then(|| rush(graph, start, so_far, way.to)).transpose()?;
            for path in short.as_deref().into_iter().chain([so_far]) {
                if let found @ Some(_) = turn_off(graph, start, path, way)? {
                    return Ok(found);
                }
            }
        }
    }
    shut.retain(|it| !tried.contains(&(it.1, true)));
    let found =
        shut.iter().find_map(|(path, way)| open_and_turn_off(graph, start, path, way).transpose());
    found.transpose()
}

/// Goes for whatever is least like what has been seen, which gets further than going by the nearest.
pub fn hunt(graph: &mut Graph<'_>, root: NodeId) -> Result<Option<Path>, Limit> {
    let (mut parents, mut sightings) = (Parents::from_iter([(root, None)]), Sightings::default());
    let (mut queue, mut lost) = (BinaryHeap::from([(Reverse([0; 2]), root)]), None);
    while let Some((_, node)) = queue.pop().filter(|_| lost.is_none()) {
        graph.expand(node, Player::Plain, |graph, link| {
            if !link.is_intended && link.to != WON && !parents.contains_key(&link.to) {
                parents.insert(link.to, Some(Rc::clone(link)));
                queue.push((Reverse(sightings.note(&graph.nodes[link.to].class.now)), link.to));
                lost = graph.is_plainly_fatal(link).then_some(link.to);
            }
            Ok(lost.is_some())
        })?;
    }
    Ok(lost.map(|it| path_to(&parents, it)))
}

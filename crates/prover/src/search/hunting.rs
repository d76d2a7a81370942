//! Goes for whatever is least like what has been seen, which gets further than going by the nearest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Parents, Path, path_to};
use crate::budget::Limit;
use crate::graph::{Graph, NodeId, Player, WON};
use crate::model::{Place, Situation};

#[derive(Default)]
pub struct Sightings(FxHashMap<u64, usize>);

impl Sightings {
    fn count(&mut self, feature: impl std::hash::Hash) -> usize {
        let count = self.0.entry(FxBuildHasher.hash_one(feature)).or_default();
        std::mem::replace(count, *count + 1)
    }

    /// How often its states have been seen together, and with those its rarest thing where it is.
    pub fn note(&mut self, now: &Situation) -> [usize; 2] {
        let plot = FxBuildHasher.hash_one(Vec::from_iter(now.things.iter().map(|it| it.state)));
        let place = |it| (it, now.place(it), (now.place(it) == Place::Hand).then_some(now.at));
        let own = self.count((plot, now.at));
        [
            self.count(plot),
            now.objects().map(|it| self.count((plot, place(it)))).fold(own, usize::min),
        ]
    }
}

/// The way to where a game is plainly lost. That can be found far sooner than it can be shown
/// that the first step towards it is fatal.
pub fn hunt(graph: &mut Graph<'_>, root: NodeId) -> Result<Option<Path>, Limit> {
    let (mut parents, mut sightings) = (Parents::from_iter([(root, None)]), Sightings::default());
    let (mut queue, mut lost) = (BinaryHeap::from([(Reverse([0; 2]), root)]), None);
    while let Some((_, node)) = queue.pop().filter(|_| lost.is_none()) {
        graph.expand(node, Player::Plain, |graph, link| {
            if !link.is_intended && link.to != WON && !parents.contains_key(&link.to) {
                parents.insert(link.to, Some(Rc::clone(link)));
                queue.push((Reverse(sightings.note(&graph.nodes[link.to].class.now)), link.to));
                lost = graph.nodes[link.to].distance.is_none().then_some(link.to);
            }
            Ok(lost.is_some())
        })?;
    }
    Ok(lost.map(|it| path_to(&parents, it)))
}

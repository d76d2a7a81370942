//! Shows how far a game that cannot be won can be played.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{BROAD_EXPANSIONS, Parents, Path, path_to};
use crate::budget::Limit;
use crate::graph::{Graph, Keeping, Link, NodeId, Player};
use crate::model::Transition;

/// The nearest link on which some step is taken that is not among these, with the way to it.
fn next_novelty(
    graph: &mut Graph<'_>,
    start: NodeId,
    taken: &FxHashSet<Transition>,
) -> Result<Path, Limit> {
    let (mut parents, mut queue) = (Parents::from_iter([(start, None)]), VecDeque::from([start]));
    for _ in 0..BROAD_EXPANSIONS {
        let Some(node) = queue.pop_front() else { break };
        let is_new = |link: &Link| link.steps().any(|step| !taken.contains(&step));
        let mut found = graph
            .shortcut(node, Keeping::Wins)?
            .and_then(|links| links.into_iter().find(|link| is_new(link)));
        if found.is_none() {
            graph.expand(node, Player::Plain, |_, link| {
                found = is_new(link).then(|| Rc::clone(link));
                parents.entry(link.to).or_insert_with(|| {
                    queue.push_back(link.to);
                    Some(Rc::clone(link))
                });
                Ok(found.is_some())
            })?;
        }
        if let Some(link) = found {
            return Ok([path_to(&parents, node), vec![link]].concat());
        }
    }
    Ok(Vec::new())
}

/// One play that goes on for as long as it finds something new to do.
pub fn wander(graph: &mut Graph<'_>, root: NodeId) -> Path {
    let (mut path, mut taken) = (Path::new(), FxHashSet::default());
    loop {
        let more = next_novelty(graph, path.last().map_or(root, |link| link.to), &taken)
            .unwrap_or_default();
        if more.is_empty() {
            return path;
        }
        taken.extend(more.iter().flat_map(|link| link.steps()));
        path.extend(more);
    }
}

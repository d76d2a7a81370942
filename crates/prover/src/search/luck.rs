//! A search takes each thing whose place is not settled to be wherever suits it. That finds a win if
//! there is any, but the game is safe only if it can be won wherever the thing was left.

use romancer_game::ObjectId;

use super::Wins;
use crate::budget::Limit;
use crate::graph::{Case, Graph, NodeId, Player};
use crate::model::{Note, Place, Sites, Trail};
use crate::shortcuts::Class;

fn is_unsettled(class: &Class, object: ObjectId) -> bool {
    matches!(class.now.place(object), Place::Among(_)) && !class.is_pooled(object)
}

impl Wins {
    /// Where else a thing may be than where the way to a win needs it, and where that is.
    fn luck(&self, graph: &Graph<'_>, node: NodeId) -> Option<(ObjectId, [Sites; 2])> {
        let (model, class) = (graph.model, &graph.nodes[node].class);
        let (mut unsettled, mut links) = (model.movers.clone(), self.links_from(node));
        while let Some(link) = links.next().filter(|_| !unsettled.is_empty()) {
            unsettled.retain(|&it| is_unsettled(&graph.nodes[link.from].class, it));
            for note in &link.notes {
                let Note::Placed(object, place) = *note else { continue };
                let sites = model.sites(class.now.place(object));
                let needed = &*sites & &*model.sites(place);
                if unsettled.contains(&object) && !needed.is_clear() && needed != *sites {
                    return Some((object, [&*sites ^ &needed, needed]));
                }
            }
        }
        None
    }

    /// The parts that a node falls into, if its way to a win does not serve for all of it.
    pub(super) fn cases(&self, graph: &mut Graph<'_>, node: NodeId) -> Result<Vec<Case>, Limit> {
        let mut cases = Vec::new();
        let Some((object, parts)) = self.luck(graph, node) else { return Ok(cases) };
        for part in parts {
            let mut trail = Trail::new(graph.nodes[node].class.now.clone());
            trail.narrow(object, graph.model.place_among(part));
            cases.extend(graph.roots(trail)?.into_iter().filter(|it| it.1 != node));
        }
        Ok(cases)
    }

    /// Any part of a node from which a calm player cannot win.
    pub(super) fn loss_at(
        &mut self,
        graph: &mut Graph<'_>,
        node: NodeId,
    ) -> Result<Option<Case>, Limit> {
        if self.recall(graph, node, Player::Calm).is_none() && graph.is_assured(node)? {
            return Ok(None);
        } else if !self.can_win(graph, node, Player::Calm)? {
            return Ok(Some((Vec::new(), node)));
        } else if !self.certain.insert(node) {
            return Ok(None);
        }
        let loss = self.loss_among_cases(graph, node);
        if !matches!(loss, Ok(None)) {
            self.certain.remove(&node);
        }
        loss
    }

    fn loss_among_cases(
        &mut self,
        graph: &mut Graph<'_>,
        node: NodeId,
    ) -> Result<Option<Case>, Limit> {
        for (notes, node) in self.cases(graph, node)? {
            if let Some((more, lost)) = self.loss_at(graph, node)? {
                return Ok(Some(([notes, more].concat(), lost)));
            }
        }
        Ok(None)
    }
}

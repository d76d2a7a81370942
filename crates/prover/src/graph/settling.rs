//! Finds the nodes that a calm situation is in.

use std::rc::Rc;

use romancer_game::ObjectId;

use crate::budget::Limit;
use crate::future::Future;
use crate::model::{Situation, Trail};
use crate::shortcuts::{Class, forget, loosen};

use super::{Case, Graph, NodeId, WON};

/// How many are remembered for each plot, as the next outcome is often like one of them.
const RECENT: usize = 12;

/// What one takes, besides its situation.
const SETTLED_BYTES: usize = 500;

pub struct Settled {
    raw: Situation,
    nodes: Vec<Case>,
    /// The things that were taken to be in reach. It is absent if that made no difference.
    chosen: Option<Vec<ObjectId>>,
    /// Otherwise there may be more.
    is_whole: bool,
}

impl Graph<'_> {
    fn recall(&self, raw: &Situation, chosen: &[ObjectId]) -> Option<Rc<Settled>> {
        let recent = self.recent.get(&raw.plot_hash())?.iter();
        recent.filter(|it| it.chosen.as_ref().is_none_or(|it| it == chosen)).find_map(|known| {
            let mut classes = known.nodes.iter().map(|it| &self.nodes[it.1].class);
            let is_alike = match &known.nodes[..] {
                [(notes, node)] if notes.is_empty() => {
                    self.nodes[*node].class.contains(self.model, &known.raw, raw)
                }
                _ => {
                    known.raw.things == raw.things
                        && classes.all(|class| class.admits(&known.raw, raw))
                }
            };
            (is_alike && known.raw.plot() == raw.plot()).then(|| Rc::clone(known))
        })
    }

    /// Gives `visit` each node that a calm outcome may be in, until it has had enough. Whatever is
    /// `chosen` is taken to have been left in reach.
    pub(super) fn settle(
        &mut self,
        mut trail: Trail,
        chosen: &[ObjectId],
        mut visit: impl FnMut(&mut Self, Trail, NodeId) -> Result<bool, Limit>,
    ) -> Result<(), Limit> {
        // However things go round, the player can wait until they are like this again.
        trail.now.take_time();
        let (model, raw) = (self.model, trail.now.clone());
        if raw.is_won {
            return visit(self, trail, WON).map(drop);
        }
        if let Some(known) = self.recall(&raw, chosen) {
            for (notes, node) in &known.nodes {
                let mut trail = trail.clone();
                trail.notes.extend_from_slice(notes);
                if visit(self, trail, *node)? {
                    return Ok(());
                }
            }
            if known.is_whole {
                return Ok(());
            }
        }
        self.spend(50)?;
        let mut distance = Some(0).filter(|_| !raw.is_lost);
        if self.forgets && !raw.is_lost {
            let future = Future::of(model, &raw);
            distance = future.plan().map(|plan| plan.iter().filter(|&&it| it).count());
            if distance.is_some() {
                trail.now = forget(model, &raw, &future);
            }
        }
        model.blur(&mut trail.now);
        if distance.is_none() {
            let node = self.add(Class::single(model, trail.now.clone()), None);
            return visit(self, trail, node).map(drop);
        }
        let (earlier, mut nodes, mut is_whole) = (trail.notes.len(), Vec::new(), true);
        for (trail, class) in loosen(model, trail, |it| chosen.contains(&it)) {
            self.spend(50 + 5 * class.pools.len())?;
            let node = self.add(class, distance);
            nodes.push((trail.notes[earlier..].to_vec(), node));
            if visit(self, trail, node)? {
                is_whole = false;
                break;
            }
        }
        let is_only = nodes[0].0.is_empty();
        let (chosen, is_whole) = ((!is_only).then(|| chosen.to_vec()), is_whole || is_only);
        let recent = self.recent.entry(raw.plot_hash()).or_default();
        self.bytes += if recent.len() < RECENT { raw.bytes() + SETTLED_BYTES } else { 0 };
        recent.truncate(RECENT - 1);
        recent.push_front(Rc::new(Settled { raw, nodes, chosen, is_whole }));
        Ok(())
    }
}

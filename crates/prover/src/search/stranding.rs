//! Things that are dropped where they cannot be picked up again, such as in the dark.
//!
//! Each that can be would double the search. But it does nothing while it lies there, so it can as
//! well be dropped later, and only the worst has to be tried: all of them at once.

use romancer_game::ObjectId;

use super::{Path, Wins};
use crate::budget::Limit;
use crate::graph::{Graph, Link, NodeId, WON};
use crate::model::{Cue, Model, Move, Note, Place, Sites, Trail};
use crate::shortcuts::Class;

/// Each pooled thing that can be stranded, and where.
pub struct Strands(Vec<(ObjectId, Sites)>);

impl Strands {
    pub fn of(model: &Model<'_>, class: &Class) -> Self {
        let strand = |object: ObjectId| {
            let mut cells = class.range(object)?.clone();
            cells.difference_with(&model.sites(class.now.place(object)));
            for room in model.floors.rooms_in(&cells).into_iter().filter(|&it| model.is_cramped(it))
            {
                cells.remove_range(model.floors.rooms[room].clone());
            }
            (!cells.is_clear()).then_some((object, cells))
        };
        Self(class.pools.iter().filter_map(|pool| strand(pool.object)).collect())
    }

    /// The thing that the link does nothing but strand.
    pub fn stranded_by(&self, link: &Link) -> Option<ObjectId> {
        let Move::Drop(object, site) = link.choice.action else { return None };
        let is_plain = link.notes.len() == 1 && link.choice.servant.is_none();
        self.0.iter().any(|it| it.0 == object && it.1[site] && is_plain).then_some(object)
    }

    /// Those that this other link may have to do with, or after which they cannot be stranded.
    fn disturbed_by(&self, graph: &Graph<'_>, link: &Link) -> impl Iterator<Item = ObjectId> {
        let (model, [before, after]) =
            (graph.model, [link.from, link.to].map(|it| &graph.nodes[it].class));
        let is_disturbed = move |(object, cells): &&(ObjectId, Sites)| {
            let exits = || model.rule(&before.now, *object).exits.iter();
            let is_touched = link.notes.iter().any(|note| match *note {
                Note::Stepped(step) => {
                    step.object == *object
                        || model.partners[*object].contains(&step.object)
                        || exits().any(|it| it.is_guarded)
                }
                Note::Did(Move::Cast(..) | Move::Slay(..) | Move::Shoot(..)) | Note::Emitted(_) => {
                    exits().any(|it| matches!(it.cue, Cue::Event(_)))
                }
                _ => false,
            });
            let can_wait = after.now.place(*object) == Place::Forgotten
                || after.range(*object).is_some_and(|range| cells.is_subset(range));
            let is_needed = link.hands.contains(object);
            !is_needed && (is_touched || !can_wait)
        };
        self.0.iter().filter(move |_| link.to != WON).filter(is_disturbed).map(|it| it.0)
    }

    /// Whether the game can be won with all of them stranded, wherever each is.
    fn can_all_be_spared(
        &self,
        graph: &mut Graph<'_>,
        wins: &mut Wins,
        node: NodeId,
    ) -> Result<bool, Limit> {
        let mut worst = graph.nodes[node].class.now.clone();
        for (object, cells) in &self.0 {
            worst.things[*object].place = graph.model.place_among(cells.clone());
        }
        let cases = graph.roots(Trail::new(worst))?;
        Ok(wins.loss_among(graph, cases)?.is_none())
    }

    /// Of all the links out of a node, those that strand a thing and cannot be left for later.
    pub fn pressing(
        &self,
        graph: &mut Graph<'_>,
        wins: &mut Wins,
        links: Path,
    ) -> Result<Path, Limit> {
        let (mut drops, others): (Path, Path) =
            links.into_iter().partition(|it| self.stranded_by(it).is_some());
        if let Some(drop) = drops.first()
            && self.can_all_be_spared(graph, wins, drop.from)?
        {
            let disturbed: Vec<_> =
                others.iter().flat_map(|it| self.disturbed_by(graph, it)).collect();
            drops.retain(|it| self.stranded_by(it).is_some_and(|it| disturbed.contains(&it)));
        }
        Ok(drops)
    }
}

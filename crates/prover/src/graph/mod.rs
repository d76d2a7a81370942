//! The classes that a search has met, and the links between them.

mod episodes;
mod greed;
mod settling;

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use romancer_game::ObjectId;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use greed::Keeping;

use crate::budget::{Budget, Limit};
use crate::model::{CellId, Choice, Model, Note, Situation, Trail, Transition, Who};
use crate::shortcuts::{Class, Departure, Departures, MOST_MEMBERS, aftermath, is_assured};
use episodes::Episodes;
use greed::Greed;
use settling::Settled;

pub type NodeId = usize;
pub const WON: NodeId = 0;
/// How many places for things a hurried look tries after one move, and how many handfuls in all.
const FEW_BRANCHES: usize = 4;
const FEW_HANDFULS: usize = 200;

/// After each of these amounts of work for each object, an assurance may try one more helper.
const LARGER_TEAMS: [usize; MOST_MEMBERS - 2] = [700, 14_000];
/// What a node and a link take in the tables of the searches, and in the allocator's slack.
const NODE_BYTES: usize = 1400;
const LINK_BYTES: usize = 160;

/// One move out of a class, and all that came of it.
#[derive(Clone)]
pub struct Link {
    pub from: NodeId,
    pub to: NodeId,
    pub at: CellId,
    /// The pooled things that were in hand.
    pub hands: Vec<ObjectId>,
    pub choice: Choice,
    pub notes: Vec<Note>,
    pub is_intended: bool,
    /// If the game could be won before, it still can.
    pub is_harmless: bool,
    /// If it stands for several moves, it is the last, and this is all the earlier ones.
    earlier: Option<Rc<Self>>,
}

/// A node, and where things must have been left for it to be that one.
pub type Case = (Vec<Note>, NodeId);

impl Link {
    /// The same move, when things turn out so.
    pub fn narrowed(&self, (notes, to): &Case) -> Rc<Self> {
        Rc::new(Self { to: *to, notes: [&self.notes[..], notes].concat(), ..self.clone() })
    }

    fn followed_by(self: &Rc<Self>, next: &Self) -> Rc<Self> {
        let earlier = next.earlier.as_ref().map_or(Rc::clone(self), |it| self.followed_by(it));
        Rc::new(Self { from: self.from, earlier: Some(earlier), ..next.clone() })
    }

    /// Each move that it stands for.
    pub fn unfolded(self: Rc<Self>) -> Vec<Rc<Self>> {
        let Some(earlier) = self.earlier.clone() else { return vec![self] };
        let last = Rc::new(Self { from: earlier.to, earlier: None, ..Self::clone(&self) });
        [earlier.unfolded(), vec![last]].concat()
    }

    /// Those that this one came to be beside.
    pub fn met(&self, who: Who) -> Vec<Who> {
        let partner = |note: &Note| match *note {
            Note::Met(one, other) if one == who || other == who => {
                Some(if one == who { other } else { one })
            }
            _ => None,
        };
        self.notes.iter().filter_map(partner).collect()
    }

    /// Those that stepped, each followed by those that could have set it off.
    pub fn involved(&self, model: &Model<'_>) -> Vec<ObjectId> {
        self.steps()
            .flat_map(|it| [&[it.object][..], &model.partners[it.object]].concat())
            .collect()
    }

    pub fn steps(&self) -> impl Iterator<Item = Transition> + Clone {
        self.notes.iter().filter_map(Note::step)
    }
}

pub struct Node {
    pub class: Rc<Class>,
    /// A guess at the steps left. Absent if the game cannot be won, even with nothing ever lost.
    pub distance: Option<usize>,
    is_assured: bool,
    greed: Greed,
}

/// Whose moves are looked at. Each can do all that the one before can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    /// A calm one, who tries only a few of the ways to have carried and left things.
    Plain,
    /// Makes only sure moves, and lets each chain of triggers settle.
    Calm,
    /// Can do whatever the model allows.
    Deft,
}

pub struct Graph<'a> {
    pub model: &'a Model<'a>,
    pub budget: Budget<'a>,
    pub nodes: Vec<Node>,
    numbers: FxHashMap<Situation, NodeId>,
    /// Otherwise every object's state is kept, and no situation is given up as hopeless.
    forgets: bool,
    recent: FxHashMap<u64, VecDeque<Rc<Settled>>>,
    links: FxHashMap<(NodeId, Player), Vec<Rc<Link>>>,
    /// How often a plain player has left something untried.
    pub omissions: usize,
    /// All that an expansion has seen happen, if nothing is forgotten.
    pub seen: FxHashSet<Note>,
    episodes: Episodes,
    /// The plots, each with what is at home, from which a win has been found not to be assured.
    unassured: FxHashSet<u64>,
    bytes: usize,
}

impl<'a> Graph<'a> {
    pub fn new(model: &'a Model<'a>, budget: Budget<'a>, forgets: bool) -> Self {
        let class = Rc::new(Class::single(model, Situation { is_won: true, ..model.start() }));
        Self {
            model,
            budget,
            nodes: vec![Node {
                class,
                distance: Some(0),
                is_assured: false,
                greed: Greed::default(),
            }],
            numbers: FxHashMap::default(),
            forgets,
            recent: FxHashMap::default(),
            links: FxHashMap::default(),
            omissions: 0,
            seen: FxHashSet::default(),
            episodes: Episodes::default(),
            unassured: FxHashSet::default(),
            bytes: 0,
        }
    }

    fn spend(&mut self, work: usize) -> Result<(), Limit> {
        if self.model.is_overwhelmed.get() {
            return Err(Limit::Memory);
        }
        self.budget.keep(self.nodes.len(), self.bytes + self.model.bytes_in_sets());
        self.budget.spend(work, 0)
    }

    /// Absent if it would take more than this much work. What it has found out is kept.
    pub fn within<T>(
        &mut self,
        work: usize,
        task: impl FnOnce(&mut Self) -> Result<T, Limit>,
    ) -> Result<Option<T>, Limit> {
        let rest = self.budget.set_aside(work);
        let result = task(self);
        self.budget.put_back(rest);
        match result {
            Err(Limit::Work) if rest > 0 => Ok(None),
            other => other.map(Some),
        }
    }

    fn add(&mut self, class: Class, distance: Option<usize>) -> NodeId {
        if let Some(&known) = self.numbers.get(&class.now) {
            return known;
        }
        let sets = 1 + class
            .pools
            .iter()
            .filter(|it| it.range.as_ref().is_some_and(|it| !Rc::ptr_eq(it, &class.domain)))
            .count();
        self.bytes += 2 * class.now.bytes() + sets * (self.model.floors.home / 8 + 64) + NODE_BYTES;
        self.numbers.insert(class.now.clone(), self.nodes.len());
        self.nodes.push(Node {
            class: Rc::new(class),
            distance,
            is_assured: false,
            greed: Greed::default(),
        });
        self.nodes.len() - 1
    }

    /// Whether it is plain, with no search, that no dead end can follow the node.
    pub fn is_assured(&mut self, node: NodeId) -> Result<bool, Limit> {
        let (model, Node { class, distance, is_assured: known, .. }) =
            (self.model, &self.nodes[node]);
        if *known || distance.is_none() || node == WON {
            return Ok(*known);
        }
        let now = &class.now;
        let plot = Vec::from_iter(now.things.iter().map(|it| (it.state, it.place == model.home)));
        let count = now.objects().count();
        let team_size = 2 + LARGER_TEAMS.partition_point(|&it| it * count < self.budget.spent());
        let key = FxBuildHasher.hash_one((plot, count, team_size));
        if self.unassured.contains(&key) {
            return Ok(false);
        }
        let (found, work) = is_assured(model, now, team_size);
        self.unassured.extend((!found).then_some(key));
        self.nodes[node].is_assured = found;
        self.spend(50 + work).map(|()| found)
    }

    /// Where everything is must be known, but it need not be calm.
    pub fn root(&mut self, now: Situation) -> Result<NodeId, Limit> {
        if !self.model.is_calm(&now) {
            return Ok(self.add(Class::single(self.model, now), Some(usize::MAX)));
        }
        Ok(self.roots(Trail::new(now))?[0].1)
    }

    /// Each node that a calm situation may be in.
    pub fn roots(&mut self, trail: Trail) -> Result<Vec<Case>, Limit> {
        let mut roots = Vec::new();
        self.settle(trail, &[], |_, trail, node| {
            roots.push((trail.notes, node));
            Ok(false)
        })?;
        Ok(roots)
    }

    fn link(
        &mut self,
        from: NodeId,
        departure: &Departure,
        trail: Trail,
        to: NodeId,
        is_benign: bool,
    ) -> Rc<Link> {
        let is_harmless = is_benign && !self.nodes[from].class.is_left_to_fate(&trail);
        let Trail { notes, is_intended, .. } = trail;
        self.bytes += size_of::<Link>() + notes.capacity() * size_of::<Note>() + LINK_BYTES;
        self.hand_down(from, to);
        let (at, hands, choice) =
            (departure.trail.now.at, departure.hands.clone(), departure.choice.clone());
        Rc::new(Link {
            from,
            to,
            at,
            hands,
            choice,
            notes,
            is_intended,
            is_harmless,
            earlier: None,
        })
    }

    /// A few of the sure outcomes of one move.
    pub fn follow(&mut self, from: NodeId, departure: &Departure) -> Result<Vec<Rc<Link>>, Limit> {
        let mut links = Vec::new();
        for trail in aftermath(self.model, departure, false, &mut self.budget)? {
            self.settle(trail, &[], |graph, trail, to| {
                links.push(graph.link(from, departure, trail, to, false));
                Ok(links.len() >= FEW_BRANCHES)
            })?;
        }
        Ok(links)
    }

    /// A move that was made elsewhere, if it can be made from this node, and as it went then if it can.
    pub fn repeat(&mut self, from: NodeId, old: &Link) -> Result<Option<Rc<Link>>, Limit> {
        let Node { class, distance, .. } = &self.nodes[from];
        let departure = Departure::again(self.model, class, old.at, &old.hands, &old.choice);
        let Some(departure) = departure.filter(|_| from != WON && distance.is_some()) else {
            return Ok(None);
        };
        let links = self.follow(from, &departure)?;
        Ok(links.iter().find(|link| link.steps().eq(old.steps())).or(links.first()).cloned())
    }

    /// Whether the link ends where no win is left even with nothing ever lost, and that is not meant.
    pub fn is_plainly_fatal(&self, link: &Link) -> bool {
        !link.is_intended && self.nodes[link.to].distance.is_none()
    }

    /// Gives `visit` each link out of a node, and says whether it had enough before the end.
    pub fn expand(
        &mut self,
        from: NodeId,
        player: Player,
        mut visit: impl FnMut(&mut Self, &Rc<Link>) -> Result<bool, Limit>,
    ) -> Result<bool, Limit> {
        if let Some(links) = self.links.get(&(from, player.max(Player::Calm))).cloned() {
            self.spend(links.len())?;
            return links.iter().try_fold(false, |is_over, link| Ok(is_over || visit(self, link)?));
        }
        let (model, class) = (self.model, Rc::clone(&self.nodes[from].class));
        let benign = self.benign(from);
        let (mut links, mut targets) = (Vec::new(), FxHashSet::default());
        let (mut departures, mut is_over, mut is_whole) =
            (Departures::new(model, &class), false, true);
        while let Some(departure) = departures.next().filter(|_| !is_over) {
            self.budget.spend(1, departures.bytes())?;
            for trail in aftermath(model, &departure, player == Player::Deft, &mut self.budget)? {
                if !self.forgets {
                    self.seen.extend(trail.notes.iter().cloned());
                }
                let (is_benign, mut branches) =
                    (departure.only_advances(model, &class, &trail, |it| benign[it]), 0);
                self.settle(trail, &[], |graph, trail, to| {
                    if to != WON {
                        departures.vary(&departure, &trail, &graph.nodes[to].class);
                    }
                    if !is_over
                        && to != from
                        && targets.insert((to, trail.is_sure, trail.is_intended))
                    {
                        links.push(graph.link(from, &departure, trail, to, is_benign));
                        is_over = visit(graph, &links[links.len() - 1])?;
                    }
                    branches += 1;
                    is_whole &= player != Player::Plain || branches < FEW_BRANCHES;
                    Ok(is_over || (player == Player::Plain && branches == FEW_BRANCHES))
                })?;
            }
            is_whole &= player != Player::Plain || !departures.limit_variations(FEW_HANDFULS);
        }
        if is_whole && !is_over {
            self.links.insert((from, player.max(Player::Calm)), links);
        }
        self.omissions += usize::from(!is_whole);
        Ok(is_over)
    }
}

//! Goes through one puzzle in every way, with all else left alone. Its ends then stand for every
//! move out of a node, so puzzles add to the work and do not multiply it.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::rc::Rc;

use romancer_game::{CounterId, ObjectId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Graph, Keeping, Link, NodeId, WON};
use crate::budget::Limit;
use crate::future::Future;
use crate::model::{Choice, Move, Note, PLAYER, Sites, Situation, Trail};
use crate::shortcuts::{Departure, Departures, Harmless, Outskirts, Puzzle, Setting, aftermath_of};

/// A puzzle with more stages is left to the search.
const MOST_STAGES: usize = 600;
/// So is one that takes more work. Those that come to something seldom take a third of this.
const MOST_WORK: usize = 100_000;
const MOST_MEMBERS: usize = 24;
const STAGES_PER_PAIR: usize = 8;
const STAGES_PER_ROOM: usize = 3;
/// The work that may be wasted on puzzles that come to nothing, besides a share of all the rest.
const ALLOWANCE: usize = 12_000;
/// Before any has come to something, and after.
const SHARES: [usize; 2] = [12, 3];
/// What it takes to work out a puzzle, or its outskirts.
const SURVEY: usize = 100;

#[derive(Default)]
pub struct Episodes {
    wasted: usize,
    has_paid: bool,
}

/// What a node's puzzles have shown.
#[derive(Default)]
pub struct Findings {
    /// Any win could go by one of these.
    pub ends: Option<Vec<Rc<Link>>>,
    /// So could any way into a dead end.
    pub keeps_dead_ends: bool,
}

/// One outcome of a move, and the nodes that it may be in.
struct Turn {
    links: Vec<Rc<Link>>,
    is_sure: bool,
    /// It can be brought about wherever things are.
    is_certain: bool,
    /// The player cannot choose between the links.
    is_left_to_fate: bool,
}

enum Hitch {
    Limit(Limit),
    /// These turn out to be part of the puzzle. With none, it is no puzzle.
    Intruders(Vec<ObjectId>),
}

impl From<Limit> for Hitch {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

struct Episode<'a> {
    puzzle: &'a Puzzle<'a>,
    start: NodeId,
    windfalls: Vec<(CounterId, u8)>,
    /// The nodes before the milestone, and after it, from the nearest.
    stages: Vec<NodeId>,
    ends: Vec<NodeId>,
    turns: FxHashMap<NodeId, Vec<Turn>>,
    /// Where a move can be made before things have settled, by how they stand and the room.
    hurried: FxHashMap<u64, Sites>,
    most_stages: usize,
    /// What the proof will have spent when this has had its share.
    last_work: usize,
    /// The members that have come to be in the way.
    shut: Vec<ObjectId>,
}

fn story(trails: &[Trail]) -> impl Iterator<Item = &Note> {
    trails.iter().flat_map(|it| &it.notes).filter(|it| !matches!(it, Note::Talked(_)))
}

impl<'a> Episode<'a> {
    fn new(graph: &Graph<'_>, puzzle: &'a Puzzle<'a>, start: NodeId) -> Self {
        Self {
            puzzle,
            start,
            windfalls: puzzle.windfalls(),
            stages: vec![start],
            ends: Vec::new(),
            turns: FxHashMap::default(),
            hurried: FxHashMap::default(),
            most_stages: graph.most_stages(puzzle),
            last_work: graph.budget.spent() + MOST_WORK,
            shut: Vec::new(),
        }
    }

    /// What follows a move. More to spend must make no difference to that.
    fn outcomes(
        &mut self,
        graph: &mut Graph<'_>,
        departure: &Departure,
        is_past: bool,
    ) -> Result<Vec<Trail>, Hitch> {
        let (model, puzzle) = (graph.model, self.puzzle);
        let is_foreign =
            matches!(departure.choice.action, Move::Walk(cell, _) if puzzle.foreign[cell]);
        let mut follow = |departure: &Departure| {
            let allows = |now: &Situation, choice: &Choice| {
                let key = FxBuildHasher.hash_one((now.plot(), &now.things, model.room(now)));
                self.hurried.entry(key).or_default().union_with(&model.area(now, now.at).cells);
                !is_foreign && puzzle.allows(choice)
            };
            aftermath_of(model, departure, (!is_past).then_some(allows), &mut graph.budget)
        };
        let trails = follow(departure)?;
        if !is_past && !self.windfalls.is_empty() && matches!(departure.choice.action, Move::Use(_))
        {
            let mut rich = departure.clone();
            for &(counter, more) in &self.windfalls {
                let value = &mut rich.trail.now.counters[counter];
                *value = value.map(|it| it.saturating_add(more).min(model.ceiling(counter)));
            }
            if !story(&follow(&rich)?).eq(story(&trails)) {
                let earners = self.windfalls.iter().flat_map(|it| puzzle.earners(it.0));
                return Err(Hitch::Intruders(earners.collect()));
            }
        }
        Ok(trails)
    }

    /// Those of the puzzle. Past the milestone, they serve only to show that one end leads to another.
    fn expand(
        &mut self,
        graph: &mut Graph<'_>,
        from: NodeId,
        is_past: bool,
    ) -> Result<Vec<Turn>, Hitch> {
        let (model, puzzle) = (graph.model, self.puzzle);
        let [class, start] = [from, self.start].map(|it| Rc::clone(&graph.nodes[it].class));
        let free =
            Vec::from_iter(start.pools.iter().map(|it| it.object).filter(|&it| !puzzle.has(it)));
        let is_fate = |notes: &[Note]| {
            notes.iter().any(|note| matches!(*note, Note::Placed(it, _) if !class.is_pooled(it) && !free.contains(&it)))
        };
        let (mut departures, mut turns) = (Departures::within(model, &class, puzzle), Vec::new());
        let mut known = FxHashSet::default();
        while let Some(departure) = departures.next() {
            graph.budget.spend(1, departures.bytes())?;
            if !is_past && graph.budget.spent() > self.last_work {
                return Err(Hitch::Intruders(Vec::new()));
            }
            for trail in self.outcomes(graph, &departure, is_past)? {
                let has_changed = |&it: &ObjectId| {
                    class.now.things[it].clock != trail.now.things[it].clock
                        || trail.steps().any(|step| step.object == it)
                };
                let (own, others): (Vec<_>, Vec<_>) =
                    class.now.objects().filter(has_changed).partition(|&it| puzzle.has(it));
                let action = &departure.choice.action;
                let is_foreign = matches!(*action, Move::Walk(cell, _) if puzzle.foreign[cell]);
                let is_aimless = matches!(
                    action,
                    Move::Walk(..) | Move::Cast(..) | Move::Slay(..) | Move::Stir(_)
                );
                let is_far = |it: &Note| matches!(*it, Note::Moved(PLAYER, cell) if model.floors.cells[cell].room != model.room(&departure.trail.now));
                if (trail.is_intended && trail.now.is_lost)
                    || (is_past && (trail.is_intended || !others.is_empty()))
                    || (own.is_empty()
                        && is_aimless
                        && trail.now.spells == class.now.spells
                        && (is_foreign || !others.is_empty()))
                {
                    continue;
                } else if !is_past
                    && (trail.is_intended || !others.is_empty() || trail.notes.iter().any(is_far))
                {
                    return Err(Hitch::Intruders(others));
                }
                let shuts = |&it: &ObjectId| {
                    !model.blocks(&class.now, (it, None)) && model.blocks(&trail.now, (it, None))
                };
                self.shut.extend(puzzle.members.iter().copied().filter(shuts));
                let (count, mut links) = (trail.notes.len(), Vec::new());
                let (is_sure, is_certain, mut is_left_to_fate) =
                    (trail.is_sure, !is_fate(&trail.notes), false);
                graph.settle(trail, &free, |graph, trail, to| {
                    if to != WON {
                        departures.vary(&departure, &trail, &graph.nodes[to].class);
                    }
                    is_left_to_fate |= is_fate(&trail.notes[count..]);
                    links.push((trail, to));
                    Ok(false)
                })?;
                if known.insert((Vec::from_iter(links.iter().map(|it| it.1)), is_sure, is_certain))
                {
                    let links = links
                        .into_iter()
                        .map(|(trail, to)| graph.link(from, &departure, trail, to, false));
                    turns.push(Turn {
                        links: links.collect(),
                        is_sure,
                        is_certain,
                        is_left_to_fate,
                    });
                }
            }
        }
        Ok(turns)
    }

    fn is_past(&self, graph: &Graph<'_>, node: NodeId) -> bool {
        let [start, now] = [self.start, node].map(|it| &graph.nodes[it].class.now);
        node == WON
            || (graph.nodes[node].distance.is_some()
                && self.puzzle.milestone.lies_between(graph.model, start, now))
    }

    fn explore(&mut self, graph: &mut Graph<'_>) -> Result<(), Hitch> {
        let (mut seen, mut done) = (FxHashSet::from_iter([self.start]), 0);
        while let Some(&stage) = self.stages.get(done) {
            let turns = match graph.advance_among(stage, &self.puzzle.members)? {
                Some(links) => {
                    vec![Turn { links, is_sure: true, is_certain: true, is_left_to_fate: true }]
                }
                None => self.expand(graph, stage, false)?,
            };
            for link in turns.iter().flat_map(|it| &it.links) {
                if self.is_past(graph, link.to) {
                    // An end must leave the player as much room as there was.
                    let domain = |it: NodeId| &graph.nodes[it].class.domain;
                    let is_kept = |it| domain(it).is_subset(domain(link.to));
                    if link.to != WON && !(is_kept(self.start) && is_kept(stage)) {
                        return Err(Hitch::Intruders(Vec::new()));
                    }
                    self.ends.extend(seen.insert(link.to).then_some(link.to));
                } else if graph.nodes[link.to].distance.is_some() && seen.insert(link.to) {
                    self.stages.push(link.to);
                }
            }
            self.turns.insert(stage, turns);
            done += 1;
            if self.stages.len() + self.ends.len() > self.most_stages {
                return Err(Hitch::Intruders(Vec::new()));
            }
        }
        Ok(())
    }

    fn links(&self, node: NodeId) -> impl Iterator<Item = &Rc<Link>> {
        self.turns.get(&node).into_iter().flatten().flat_map(|it| &it.links)
    }

    /// Those that a calm player can follow, wherever the things of `origin` turn out to be.
    fn sure_links<'g>(
        &'g self,
        graph: &'g Graph<'_>,
        origin: NodeId,
        node: NodeId,
    ) -> impl Iterator<Item = &'g Rc<Link>> {
        let is_chosen = move |link: &&Rc<Link>| {
            Rc::clone(link).unfolded().iter().all(|link| {
                let is_pooled = |it| {
                    [self.start, origin, link.from]
                        .iter()
                        .any(|&node| graph.nodes[node].class.is_pooled(it))
                };
                link.notes
                    .iter()
                    .all(|note| !matches!(*note, Note::Placed(it, _) if !is_pooled(it)))
            })
        };
        let turns = self.turns.get(&node).into_iter().flatten().filter(|it| it.is_sure);
        turns.flat_map(|it| &it.links).filter(is_chosen)
    }

    /// A calm player's shortest way to each node, as one link, from the nearest.
    fn ways(&self, graph: &Graph<'_>) -> Vec<Rc<Link>> {
        let (mut ways, mut seen) = (Vec::<Rc<Link>>::new(), FxHashSet::from_iter([self.start]));
        ways.extend(
            self.sure_links(graph, self.start, self.start).filter(|it| seen.insert(it.to)).cloned(),
        );
        let mut done = 0;
        while let Some(way) = ways.get(done).cloned() {
            let onward = self.sure_links(graph, self.start, way.to).filter(|it| seen.insert(it.to));
            ways.extend(onward.map(|link| way.followed_by(link)));
            done += 1;
        }
        ways
    }

    /// The nodes from which a calm player is sure of the milestone.
    fn hopeful(&self) -> FxHashSet<NodeId> {
        let mut hopeful = FxHashSet::from_iter(self.ends.iter().copied());
        let leads_on = |turn: &Turn, hopeful: &FxHashSet<NodeId>| {
            let good = turn.links.iter().filter(|it| hopeful.contains(&it.to)).count();
            turn.is_sure
                && turn.is_certain
                && good >= if turn.is_left_to_fate { turn.links.len() } else { 1 }
        };
        loop {
            let count = hopeful.len();
            for &stage in self.stages.iter().rev() {
                if self.turns[&stage].iter().any(|it| leads_on(it, &hopeful)) {
                    hopeful.insert(stage);
                }
            }
            if hopeful.len() == count {
                return hopeful;
            }
        }
    }

    /// For each node, wherever the player could have been before it, and whether with a light.
    fn trodden(&self, graph: &Graph<'_>) -> FxHashMap<NodeId, (Sites, bool)> {
        let mut trodden =
            FxHashMap::from_iter([(self.start, (graph.model.floors.sites([]), false))]);
        let mut pending = vec![self.start];
        while let Some(node) = pending.pop() {
            let (class, (cells, was_lit)) = (&graph.nodes[node].class, &trodden[&node]);
            let (cells, is_lit) =
                (cells | &*class.domain, *was_lit || self.puzzle.sheds_light(&class.now));
            for link in self.links(node) {
                let known = trodden.entry(link.to).or_default();
                if !cells.is_subset(&known.0) || (is_lit && !known.1) {
                    known.0.union_with(&cells);
                    known.1 |= is_lit;
                    pending.push(link.to);
                }
            }
        }
        trodden
    }

    /// The ways to just enough ends for all the others to be reached from them.
    fn first_ends(&mut self, graph: &mut Graph<'_>) -> Result<Option<Vec<Rc<Link>>>, Hitch> {
        let (mut left, mut firsts) = (FxHashSet::from_iter(self.ends.iter().copied()), Vec::new());
        for way in &self.ways(graph) {
            if !left.remove(&way.to) {
                continue;
            }
            firsts.push(Rc::clone(way));
            let (mut nodes, mut done) = (vec![way.to], 0);
            while let Some(&node) = nodes
                .get(done)
                .filter(|_| !left.is_empty() && done < 2 * self.ends.len() + self.stages.len())
            {
                if node != WON
                    && graph.nodes[node].distance.is_some()
                    && !self.turns.contains_key(&node)
                {
                    let turns = self.expand(graph, node, true)?;
                    self.turns.insert(node, turns);
                }
                for link in self.sure_links(graph, way.to, node) {
                    if !nodes.contains(&link.to) {
                        // Other ends are looked at first, as one most often leads straight to the next.
                        nodes.insert(
                            if left.remove(&link.to) { done + 1 } else { nodes.len() },
                            link.to,
                        );
                    }
                }
                done += 1;
            }
        }
        Ok(left.is_empty().then_some(firsts))
    }

    fn judge(&mut self, graph: &mut Graph<'_>, findings: &mut Findings) -> Result<(), Hitch> {
        self.explore(graph)?;
        let (model, hopeful) = (graph.model, self.hopeful());
        let nodes = self.stages.iter().flat_map(|&it| self.links(it)).map(|it| it.to);
        if !nodes.chain([self.start]).all(|it| hopeful.contains(&it)) {
            return Ok(());
        }
        let stages = Vec::from_iter(self.stages.iter().map(|&it| &*graph.nodes[it].class));
        let inside = stages.iter().fold(model.floors.sites([]), |all, it| &all | &*it.domain);
        let outskirts = Outskirts::new(self.puzzle, inside);
        if let Some(intruders) =
            outskirts.intruders(&stages, &Vec::from_iter(self.hurried.values()))
        {
            return Err(Hitch::Intruders(intruders));
        }
        let trodden = self.trodden(graph);
        let is_open = |&end: &NodeId| {
            let class = &graph.nodes[end].class;
            end == WON
                || (outskirts.are_open_from(class, &trodden[&end].0, trodden[&end].1)
                    && self.shut.iter().all(|&it| !model.blocks(&class.now, (it, None))))
        };
        let can_recover = outskirts.always_lead_back();
        if !self.ends.iter().all(is_open) || !(can_recover || self.puzzle.is_needed()) {
            return Ok(());
        }
        let Some(firsts) = self.first_ends(graph)? else { return Ok(()) };
        // A marked step excuses a loss only if it comes last, so the order of two may matter.
        findings.keeps_dead_ends = can_recover && (self.ends.len() == 1 || !model.has_marks());
        let is_harmless = firsts.len() == 1;
        findings.ends = Some(
            firsts.iter().map(|it| Rc::new(Link { is_harmless, ..Link::clone(it) })).collect(),
        );
        Ok(())
    }
}

impl Graph<'_> {
    fn can_afford_puzzles(&self) -> bool {
        self.episodes.wasted
            < ALLOWANCE + self.budget.spent() / SHARES[usize::from(self.episodes.has_paid)]
    }

    /// The more there is besides a puzzle, the more is to be gained by keeping it apart.
    fn most_stages(&self, puzzle: &Puzzle<'_>) -> usize {
        MOST_STAGES.min(
            STAGES_PER_PAIR * puzzle.rest().pow(2) + STAGES_PER_ROOM * self.model.game.rooms.len(),
        )
    }

    /// Gives whatever turns out to be part of the puzzle too.
    fn go_through(
        &mut self,
        from: NodeId,
        puzzle: &Puzzle<'_>,
        findings: &mut Findings,
    ) -> Result<Vec<ObjectId>, Limit> {
        if self.most_stages(puzzle) < puzzle.members.len() * 2 {
            return Ok(Vec::new());
        }
        if let Some(intruders) = Outskirts::new(puzzle, puzzle.likely_cells()).intruders(&[], &[]) {
            return Ok(intruders);
        }
        match Episode::new(self, puzzle, from).judge(self, findings) {
            Err(Hitch::Limit(limit)) => Err(limit),
            Err(Hitch::Intruders(intruders)) => Ok(intruders),
            Ok(()) => Ok(Vec::new()),
        }
    }

    pub(super) fn try_puzzles(
        &mut self,
        from: NodeId,
        keeping: Keeping,
    ) -> Result<Findings, Limit> {
        let (model, class, mut findings) =
            (self.model, Rc::clone(&self.nodes[from].class), Findings::default());
        let now = &class.now;
        if !self.forgets
            || now.hands().next().is_some()
            || now.is_served
            || !self.can_afford_puzzles()
        {
            return Ok(findings);
        }
        let future = Future::of(model, now);
        let harmless = Harmless::new(model, now, &future);
        let setting = Setting::new(model, &class, &future, &harmless);
        let mut puzzles = setting.puzzles();
        let mut surveys = SURVEY * (2 + puzzles.len());
        self.spend(surveys)?;
        // Of a puzzle's milestones, the last is the likeliest to leave nothing unfinished.
        let cost = |it: &Puzzle<'_>| (it.members.len(), !it.is_needed(), Reverse(it.lateness()));
        while let Some(best) = (0..puzzles.len()).min_by_key(|&it| cost(&puzzles[it])) {
            if !self.can_afford_puzzles() || puzzles[best].members.len() > MOST_MEMBERS {
                break;
            }
            let began = self.budget.spent();
            self.spend(SURVEY)?;
            let intruders = self.go_through(from, &puzzles[best], &mut findings)?;
            if findings.keeps_dead_ends {
                surveys = 0;
                self.episodes.has_paid = true;
                break;
            }
            self.episodes.wasted += self.budget.spent() - began;
            if findings.ends.is_some() && keeping == Keeping::Wins {
                break;
            } else if !puzzles[best].take_in(intruders) {
                puzzles.remove(best);
            }
        }
        self.episodes.wasted += surveys;
        Ok(findings)
    }
}

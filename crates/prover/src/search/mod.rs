//! Looks for a win, and then for a situation from which there is none.

mod hunting;
mod luck;
mod wandering;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Limit;
use crate::graph::{Graph, Keeping, Link, Node, NodeId, Player, WON};
use crate::model::Note;

use hunting::{hunt, wrong_turning};
pub use wandering::wander;

pub type Path = Vec<Rc<Link>>;
type Parents = FxHashMap<NodeId, Option<Rc<Link>>>;

/// Breadth first finds the shortest way to a dead end, but never gets far into a large game.
const BROAD_EXPANSIONS: usize = 40;
/// In a game with more objects than this, it is not worth beginning that way.
const MOST_OBJECTS_FOR_BREADTH: usize = 60;
/// After so many, a dead end is no longer likely enough to be worth a search of its own.
const HOPEFUL_EXPANSIONS: usize = 120;
/// A game with so few objects that takes more than so much work is hunted through, for so much more.
const MOST_OBJECTS_FOR_A_HUNT: usize = 16;
const PATIENCE: usize = 120_000;
const HUNT: usize = 300_000;
const PLAYERS: [Player; 3] = [Player::Plain, Player::Calm, Player::Deft];

pub enum Finding {
    Safe,
    /// Its last link is the fatal one.
    DeadEnd(Path),
    Unwinnable,
    /// The way by which only a deft player could win.
    DoubtfulWin(Path),
    /// Only a deft player could lose by this, or win after it.
    DoubtfulLoss(Path),
}

/// What is known of winning from each node.
#[derive(Default)]
pub struct Wins {
    /// Those that win wherever their things turn out to be.
    certain: FxHashSet<NodeId>,
    /// The next link, or none if it cannot be done.
    known: FxHashMap<(NodeId, Player), Option<Rc<Link>>>,
}

fn path_to(parents: &Parents, node: NodeId) -> Path {
    let last = parents.get(&node).cloned().flatten();
    let mut path: Path = std::iter::successors(last, |link| parents[&link.from].clone()).collect();
    path.reverse();
    path
}

fn moves(path: Path) -> Path {
    path.into_iter().flat_map(Link::unfolded).collect()
}

impl Wins {
    fn recall(&self, graph: &Graph<'_>, node: NodeId, player: Player) -> Option<bool> {
        let known = |other: Player| Some((other, self.known.get(&(node, other))?.is_some()));
        let settles =
            |&(other, wins): &(Player, bool)| if wins { other <= player } else { other >= player };
        match graph.nodes[node].distance {
            None => Some(false),
            _ if node == WON => Some(true),
            _ => PLAYERS.into_iter().filter_map(known).find(settles).map(|it| it.1),
        }
    }

    /// Each player tries only if the one before has failed.
    pub fn can_win(
        &mut self,
        graph: &mut Graph<'_>,
        start: NodeId,
        player: Player,
    ) -> Result<bool, Limit> {
        let mut players = PLAYERS.into_iter().filter(|&other| other <= player);
        players.try_fold(false, |wins, player| Ok(wins || self.search(graph, start, player)?))
    }

    fn search(
        &mut self,
        graph: &mut Graph<'_>,
        start: NodeId,
        player: Player,
    ) -> Result<bool, Limit> {
        if let Some(answer) = self.recall(graph, start, player) {
            return Ok(answer);
        }
        let mut parents = Parents::from_iter([(start, None)]);
        // The nearest to a win comes first, then the one with least left to deal with, then the oldest.
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0, start))]);
        while let Some(Reverse((.., node))) = queue.pop() {
            let mut winner = None;
            let mut visit = |graph: &mut Graph<'_>, link: &Rc<Link>| {
                let answer = self.recall(graph, link.to, player);
                if answer != Some(false) && !parents.contains_key(&link.to) {
                    parents.insert(link.to, Some(Rc::clone(link)));
                    // Being in the right place already is a poor plan, if there is another.
                    let luck = link
                        .notes
                        .iter()
                        .skip_while(|it| it.step().is_none())
                        .filter(|it| matches!(it, Note::Met(..)));
                    let Node { class, distance, .. } = &graph.nodes[link.to];
                    let cost = distance.unwrap_or(0) + 2 * luck.count();
                    queue.push(Reverse((
                        cost,
                        class.now.objects().count(),
                        parents.len(),
                        link.to,
                    )));
                    winner = answer.map(|_| link.to).or(winner);
                }
                Ok(winner.is_some())
            };
            match graph.shortcut(node, Keeping::Wins)? {
                Some(links) => links.iter().try_for_each(|link| visit(graph, link).map(drop))?,
                None => _ = graph.expand(node, player, &mut visit)?,
            }
            if let Some(winner) = winner {
                self.known.extend(
                    path_to(&parents, winner).into_iter().map(|it| ((it.from, player), Some(it))),
                );
                return Ok(true);
            }
        }
        self.known.extend(parents.into_keys().map(|node| ((node, player), None)));
        Ok(false)
    }

    /// From a node that is known to win.
    pub fn path(&self, start: NodeId) -> Path {
        self.links_from(start).collect()
    }

    fn links_from(&self, start: NodeId) -> impl Iterator<Item = Rc<Link>> {
        let next = |node| PLAYERS.into_iter().find_map(|it| self.known.get(&(node, it))?.clone());
        std::iter::successors(next(start), move |link| next(link.to)).flat_map(Link::unfolded)
    }

    pub fn is_lost(&mut self, graph: &mut Graph<'_>, node: NodeId) -> Result<bool, Limit> {
        self.can_win(graph, node, Player::Deft).map(|wins| !wins)
    }
}

/// Visits all that a player can come to. Gives the way to a dead end, and to a doubtful one.
fn explore(
    graph: &mut Graph<'_>,
    wins: &mut Wins,
    root: NodeId,
    player: Player,
    most_expansions: usize,
) -> Result<[Option<Path>; 2], Limit> {
    let (mut parents, mut queue) = (Parents::from_iter([(root, None)]), VecDeque::from([root]));
    let (mut fatal, mut doubtful, mut expansions) = (None, None, 0);

    let is_broad = graph.nodes[root].class.now.objects().count() <= MOST_OBJECTS_FOR_BREADTH;
    while let Some(node) =
        if is_broad && expansions < BROAD_EXPANSIONS { queue.pop_front() } else { queue.pop_back() }
    {
        // It is not worth a look at every step along a chain of harmless ones.
        let is_fresh = parents[&node].as_ref().is_none_or(|it| !it.is_harmless);
        if is_fresh && graph.is_assured(node)? {
            continue;
        }
        let shortcut = graph.shortcut(node, Keeping::DeadEnds)?;
        if shortcut.is_none() && graph.is_assured(node)? {
            continue;
        }
        let mut visit = |graph: &mut Graph<'_>, link: &Rc<Link>| {
            let mut pending = vec![Rc::clone(link)];
            while let Some(link) = pending.pop() {
                if link.to == WON || parents.contains_key(&link.to) {
                    continue;
                }
                let is_known_to_win = link.is_harmless && doubtful.is_none();
                if !is_known_to_win && let Some(loss) = wins.loss_at(graph, link.to)? {
                    if link.is_intended {
                        // The loss is excused, but not what may come after the rest.
                        let cases = wins.cases(graph, link.to)?;
                        pending.extend(cases.iter().map(|case| link.narrowed(case)));
                        continue;
                    }
                    let path = Some([path_to(&parents, node), vec![link.narrowed(&loss)]].concat());
                    if player != Player::Deft && !wins.can_win(graph, loss.1, Player::Deft)? {
                        fatal = path;
                        return Ok(true);
                    }
                    doubtful = doubtful.take().or(path);
                    if player == Player::Deft {
                        return Ok(true);
                    }
                }
                queue.push_back(link.to);
                parents.insert(link.to, Some(link));
            }
            Ok(false)
        };
        let is_over = match shortcut {
            Some(links) => {
                links.iter().try_fold(false, |is_over, link| Ok(is_over || visit(graph, link)?))?
            }
            None => {
                expansions += 1;
                graph.expand(node, player, visit)?
            }
        };
        if is_over || expansions == most_expansions {
            break;
        }
    }
    Ok([fatal, doubtful].map(|it| it.map(moves)))
}

/// The way to a dead end that a calm player can come to.
pub fn find_dead_end(
    graph: &mut Graph<'_>,
    wins: &mut Wins,
    root: NodeId,
) -> Result<Option<Path>, Limit> {
    explore_calmly(graph, wins, root).map(|[fatal, _]| fatal)
}

fn explore_calmly(
    graph: &mut Graph<'_>,
    wins: &mut Wins,
    root: NodeId,
) -> Result<[Option<Path>; 2], Limit> {
    let omissions = graph.omissions;
    match explore(graph, wins, root, Player::Plain, usize::MAX)? {
        [None, _] if graph.omissions > omissions => {
            explore(graph, wins, root, Player::Calm, usize::MAX)
        }
        found => Ok(found),
    }
}

fn is_small(graph: &Graph<'_>, root: NodeId) -> bool {
    graph.nodes[root].class.now.objects().count() <= MOST_OBJECTS_FOR_A_HUNT
}

pub fn decide(graph: &mut Graph<'_>, wins: &mut Wins, root: NodeId) -> Result<Finding, Limit> {
    if is_small(graph, root) {
        if let Some(finding) = graph.within(PATIENCE, |graph| go_through(graph, wins, root))? {
            return Ok(finding);
        } else if wins.can_win(graph, root, Player::Calm)?
            && !graph.is_assured(root)?
            && let Some(Some(path)) = graph.within(HUNT, |graph| hunt(graph, root))?
        {
            return Ok(Finding::DeadEnd(path));
        }
    }
    go_through(graph, wins, root)
}

fn go_through(graph: &mut Graph<'_>, wins: &mut Wins, root: NodeId) -> Result<Finding, Limit> {
    if !wins.can_win(graph, root, Player::Calm)? {
        return Ok(match wins.can_win(graph, root, Player::Deft)? {
            true => Finding::DoubtfulWin(wins.path(root)),
            false => Finding::Unwinnable,
        });
    }
    if !is_small(graph, root)
        && let Some(path) = wrong_turning(graph, root, &wins.path(root))?
    {
        return Ok(Finding::DeadEnd(path));
    }
    let [fatal, mut doubtful] = explore(graph, wins, root, Player::Plain, HOPEFUL_EXPANSIONS)?;
    if let Some(fatal) = fatal {
        return Ok(Finding::DeadEnd(fatal));
    } else if doubtful.is_none() {
        [_, doubtful] = explore(graph, wins, root, Player::Deft, usize::MAX)?;
    }
    let Some(doubtful) = doubtful else { return Ok(Finding::Safe) };
    Ok(match explore_calmly(graph, wins, root)? {
        [Some(fatal), _] => Finding::DeadEnd(fatal),
        [None, calmer] => Finding::DoubtfulLoss(calmer.unwrap_or(doubtful)),
    })
}

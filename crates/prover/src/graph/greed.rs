//! Takes a harmless step at once, so that no other order of it need be tried.

use std::rc::Rc;

use romancer_game::{List, ObjectId, RoomId, Slice};

use crate::budget::Limit;
use crate::future::Future;
use crate::model::{Move, Place, Trail};
use crate::shortcuts::{Departures, Harmless, Traps, aftermath};

use super::{Graph, Link, Node, NodeId};

type Shortcut = Option<Vec<Rc<Link>>>;

/// What a harmless step must be sure to leave as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    Wins,
    DeadEnds,
}

/// What is harmless. It speaks of all that can follow a node, so it holds for every later one too.
struct Leeway {
    is_benign: List<ObjectId, bool>,
    /// And no trap has any bearing on it.
    can_wait: List<ObjectId, bool>,
    has_traps: bool,
    /// No step is harmless, and none will be before the plot moves on.
    is_barren: bool,
}

#[derive(Default)]
pub struct Greed {
    leeway: Option<Rc<Leeway>>,
    /// Otherwise it is an earlier node's, and more may be harmless by now.
    is_own: bool,
    /// For each [`Keeping`], once it has been looked for.
    shortcuts: [Option<Shortcut>; 2],
}

impl Graph<'_> {
    pub(super) fn hand_down(&mut self, from: NodeId, to: NodeId) {
        let (old, new) = (&self.nodes[from], &self.nodes[to]);
        if new.greed.leeway.is_some() {
            return;
        }
        let (before, after, leeway) = (&old.class.now, &new.class.now, old.greed.leeway.clone());
        let has_moved_on = before.counters != after.counters
            || before.things.keys().any(|it| before.state(it) != after.state(it));
        let is_barren = old.greed.is_own && leeway.as_ref().is_some_and(|it| it.is_barren);
        self.nodes[to].greed =
            Greed { leeway, is_own: is_barren && !has_moved_on, ..Greed::default() };
    }

    /// Works out the node's own leeway, and then lets `then` look more closely.
    fn survey<T>(&mut self, node: NodeId, then: impl FnOnce(&mut Self, &Traps<'_>) -> T) -> T {
        let (model, class) = (self.model, Rc::clone(&self.nodes[node].class));
        let future = Future::of(model, &class.now);
        let harmless = Harmless::new(model, &class.now, &future);
        let greed = &mut self.nodes[node].greed;
        let may_have_traps = greed.leeway.as_ref().is_none_or(|it| it.has_traps);
        let none = Traps::none(model, &class, &future, &harmless);
        let mut objects = class.now.objects();
        let is_barren = objects.all(|it| harmless.steps[it].is_empty() || !harmless.is_benign[it]);
        // Traps are dear to find, and bear only on harmless steps.
        let traps = if may_have_traps && !is_barren { none.all() } else { none };
        if !std::mem::replace(&mut greed.is_own, true) {
            greed.leeway = Some(Rc::new(Leeway {
                is_benign: harmless.is_benign.clone(),
                can_wait: class
                    .now
                    .things
                    .keys()
                    .map(|it| !is_barren && traps.is_clear_of(it))
                    .collect(),
                has_traps: !traps.is_empty() || (may_have_traps && is_barren),
                is_barren,
            }));
            self.bytes += 2 * class.now.things.len() + 160;
        }
        then(self, &traps)
    }

    /// The objects that never spoil a win from this node, which takes less than a survey to tell.
    pub(super) fn benign(&self, node: NodeId) -> List<ObjectId, bool> {
        let Node { class, greed, .. } = &self.nodes[node];
        match greed.leeway.as_ref().filter(|_| greed.is_own) {
            Some(leeway) => leeway.is_benign.clone(),
            None => {
                Harmless::new(self.model, &class.now, &Future::of(self.model, &class.now)).is_benign
            }
        }
    }

    fn leeway(&mut self, node: NodeId) -> Rc<Leeway> {
        if !self.nodes[node].greed.is_own {
            self.survey(node, |_, _| ());
        }
        self.nodes[node].greed.leeway.clone().expect("a survey leaves one")
    }

    /// The rooms in which a step of one of these could be set off.
    fn scenes(&self, node: NodeId, objects: &[ObjectId]) -> List<RoomId, bool> {
        let (model, class) = (self.model, &self.nodes[node].class);
        let mut rooms = List::from(vec![false; model.game.rooms.len()]);
        rooms[model.floors.cells[class.entry].room] = true;
        for &object in objects {
            let is_carried = |it| class.range(it).is_some();
            let can_come = is_carried(object) || class.now.place(object) == Place::Hand;
            let partners = model.partners[object].iter().copied().filter(|_| can_come);
            for it in partners.chain([object]).filter(|&it| !is_carried(it)) {
                model.rooms_of(&class.now, it).into_iter().for_each(|room| rooms[room] = true);
            }
        }
        rooms
    }

    /// The outcomes of the nearest move that only advances some of the `candidates`, which it
    /// passes over if they have all been `tried`.
    fn advance(
        &mut self,
        from: NodeId,
        candidates: &Slice<ObjectId, bool>,
        is_harmless: impl Fn(ObjectId) -> bool,
        tried: &mut Vec<ObjectId>,
    ) -> Result<Shortcut, Limit> {
        let (model, class) = (self.model, Rc::clone(&self.nodes[from].class));
        let can_step = |&it: &ObjectId| candidates[it] && model.rule(&class.now, it).can_change();
        let objects: Vec<_> = class.now.objects().filter(can_step).collect();
        if objects.iter().all(|it| tried.contains(it)) {
            return Ok(None);
        }
        let scenes = self.scenes(from, &objects);
        *tried = objects;
        for departure in Departures::into_rooms(model, &class, &scenes) {
            let mut trails = aftermath(model, &departure, false, &mut self.budget)?;
            let advances = |it: &Trail| departure.only_advances(model, &class, it, &is_harmless);
            match trails.iter().position(|it| advances(it) && !class.is_left_to_fate(it)) {
                Some(chosen) => trails = vec![trails.swap_remove(chosen)],
                // What turns on where things were left will do too, if it does wherever they were.
                None if !class.is_left_to_fate(&departure.trail) && trails.iter().all(advances) => {
                }
                None => continue,
            }
            let (pooled, mut links) =
                (Vec::from_iter(class.pools.iter().map(|it| it.object)), Vec::new());
            for trail in trails {
                self.settle(trail, &pooled, |graph, trail, to| {
                    links.push(graph.link(from, &departure, trail, to, true));
                    Ok(false)
                })?;
            }
            if !links.is_empty() {
                return Ok(Some(links));
            }
        }
        Ok(None)
    }

    /// A harmless step of these objects alone, as far as is known without another survey.
    pub(super) fn advance_among(
        &mut self,
        from: NodeId,
        objects: &[ObjectId],
    ) -> Result<Shortcut, Limit> {
        let (class, greed) = (&self.nodes[from].class, &self.nodes[from].greed);
        let Some(leeway) = greed.leeway.as_ref().filter(|_| self.model.is_still(&class.now)) else {
            return Ok(None);
        };
        let can_wait = leeway.can_wait.iter_enumerated().map(|it| *it.1 && objects.contains(&it.0));
        let can_wait: List<ObjectId, _> = can_wait.collect();
        self.advance(from, &can_wait, |it| can_wait[it], &mut Vec::new())
    }

    /// Takes from its home a thing that cannot be left there at will, but can anywhere else. That
    /// loses nothing if it can be left just by its home and can spoil nothing there, or if it has
    /// nothing to spoil and there is no trap to leave it behind in.
    fn gather(&mut self, from: NodeId, leeway: &Leeway) -> Result<Shortcut, Limit> {
        let (model, class) = (self.model, Rc::clone(&self.nodes[from].class));
        let is_wanted = |&it: &ObjectId| {
            class.now.place(it) == model.home
                && model.rule(&class.now, it).is_portable()
                && (model.is_touchy(&class.now, it) || !model.can_come_home[it])
                && model.is_handy(&class.now, it)
                && !model.floors.zones[it].is_disjoint(&class.domain)
        };
        let wanted: Vec<_> = model.movers.iter().copied().filter(is_wanted).collect();
        if wanted.is_empty() {
            return Ok(None);
        }
        let scenes = self.scenes(from, &wanted);
        for departure in Departures::into_rooms(model, &class, &scenes) {
            let Move::Take(object) = departure.choice.action else { continue };
            if wanted.contains(&object)
                && departure.choice.servant.is_none_or(|it| model.is_endless(it))
            {
                let mut concerned = model.partners[object].iter().chain([&object]);
                let can_wait = !leeway.has_traps
                    && model.searchers[object].is_empty()
                    && concerned.clone().all(|&it| leeway.can_wait[it]);
                let is_mild = !model.is_touchy(&class.now, object)
                    || concerned.all(|&it| leeway.is_benign[it]);
                let links = self.follow(from, &departure)?;
                let is_gain = |link: &Link| {
                    let after = &self.nodes[link.to].class;
                    let is_by_home = || {
                        is_mild
                            && model.floors.zones[object]
                                .is_subset(&model.sites(after.now.place(object)))
                    };
                    link.steps().next().is_none()
                        && after.range(object).is_some()
                        && (can_wait || is_by_home())
                };
                if matches!(&links[..], [link] if is_gain(link)) {
                    return Ok(Some(links));
                }
            }
        }
        Ok(None)
    }

    /// The outcomes of one harmless step that stands for every move out of the node, if there is one.
    pub fn shortcut(&mut self, from: NodeId, keeping: Keeping) -> Result<Shortcut, Limit> {
        self.spend(10)?;
        if let Some(known) = &self.nodes[from].greed.shortcuts[keeping as usize] {
            return Ok(known.clone());
        }
        let (mut found, mut keeps_both) = self.find_shortcut(from, keeping)?;
        if found.is_none() && !keeps_both {
            let puzzles = self.try_puzzles(from, keeping)?;
            found = puzzles.ends.filter(|_| puzzles.keeps_dead_ends || keeping == Keeping::Wins);
            keeps_both = puzzles.keeps_dead_ends || (keeping == Keeping::Wins && found.is_none());
        }
        let shortcuts = &mut self.nodes[from].greed.shortcuts;
        shortcuts[keeping as usize] = Some(found.clone());
        if keeps_both {
            *shortcuts = [Some(found.clone()), Some(found.clone())];
        }
        Ok(found)
    }

    /// Also says whether that is the answer for either keeping.
    fn find_shortcut(&mut self, from: NodeId, keeping: Keeping) -> Result<(Shortcut, bool), Limit> {
        if !self.model.is_still(&self.nodes[from].class.now) {
            return Ok((None, true));
        }
        self.spend(90)?;
        let mut tried = Vec::new();
        // An earlier node's leeway usually serves, and costs nothing.
        for is_fresh in [false, true] {
            let leeway = if is_fresh {
                Some(self.leeway(from))
            } else {
                self.nodes[from].greed.leeway.clone()
            };
            let Some(Leeway { is_benign, can_wait, .. }) = leeway.as_deref() else { continue };
            if let found @ Some(_) = self.advance(from, can_wait, |it| can_wait[it], &mut tried)? {
                return Ok((found, true));
            }
            if keeping == Keeping::Wins
                && let found @ Some(_) =
                    self.advance(from, is_benign, |it| is_benign[it], &mut tried)?
            {
                return Ok((found, false));
            }
        }
        let leeway = self.leeway(from);
        if let found @ Some(_) = self.gather(from, &leeway)? {
            return Ok((found, true));
        }
        if keeping == Keeping::Wins || !leeway.has_traps || leeway.is_barren {
            return Ok((None, false));
        }
        let found = self.survey(from, |graph, traps| {
            graph.advance(from, &leeway.is_benign, |it| traps.can_wait(it), &mut tried)
        })?;
        let keeps_both = found.is_some();
        Ok((found, keeps_both))
    }
}

//! All that could still happen if nothing were ever lost, but the rooms to which no way leads back.
//! What is not in it is impossible.

mod milestone;
mod reasons;
mod story;

use std::cell::RefCell;

use romancer_game::{
    CounterId, EventId, List, ObjectId, Outcome, PointId, RoomId, SpellId, SpellKind, Spot, StateId,
};

use crate::model::{CellId, Model, Place, Situation, Transition, Way, leads_to};
pub use milestone::Milestone;
use story::Extent;

/// The feats that first make something possible. The default is that it needs none.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Why(usize);

#[derive(Clone, Copy)]
enum Reason {
    Nothing,
    Feat(usize),
    Both(Why, Why),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Step(Transition),
    /// A rule of the talk that has some effect.
    Say(PointId, usize),
}

pub struct Feat {
    pub deed: Deed,
    why: Why,
    /// The object whose event it first hears.
    pub source: Option<ObjectId>,
}

impl Feat {
    fn step(&self) -> Option<Transition> {
        if let Deed::Step(step) = self.deed { Some(step) } else { None }
    }
}

pub struct Future<'a> {
    model: &'a Model<'a>,
    now: &'a Situation,
    held: Milestone,
    /// That of the rooms which the player is in, while it is being worked out.
    depth: Option<usize>,
    /// Each possible one, after all that it needs.
    pub feats: Vec<Feat>,
    /// Steps out of possible states, which can never be taken.
    pub stuck: Vec<Transition>,
    /// The same, for the rules at possible points of the talk.
    pub unsaid: Vec<(PointId, usize)>,
    /// Ways out of possible cells, which can never be passed.
    pub barred: Vec<Way>,
    pub win: Option<Why>,
    pub outcomes: Vec<Outcome>,
    /// Where a command can put the player.
    pub arrivals: Vec<CellId>,
    reasons: RefCell<Vec<Reason>>,
    states: List<ObjectId, List<StateId, Option<Why>>>,
    cells: Vec<Option<Why>>,
    rooms: List<RoomId, Option<Why>>,
    carried: List<ObjectId, Option<Why>>,
    /// It can go anywhere in its room.
    loose: List<ObjectId, Option<Why>>,
    spells: List<SpellId, Option<Why>>,
    first_rooms: List<ObjectId, Vec<RoomId>>,
    points: List<PointId, Option<Why>>,
    counters: List<CounterId, Extent>,
    echoes: Vec<(EventId, Why)>,
    /// Where a scene can walk the player, in any room.
    strolls: Vec<(Spot, Why)>,
}

impl<'a> Future<'a> {
    pub fn of(model: &'a Model<'a>, now: &'a Situation) -> Self {
        Self::without(model, now, Milestone::Win)
    }

    /// If this were never reached.
    pub fn without(model: &'a Model<'a>, now: &'a Situation, held: Milestone) -> Self {
        let (game, objects, given) = (model.game, now.things.keys(), Why::default());
        let has_spell = |(id, left): (SpellId, &Option<u8>)| {
            let spell = &game.spells[id];
            let is_out = now.is_served && spell.kind == SpellKind::Servant;
            left.filter(|&left| left > 0 || spell.uses.is_none() || is_out).map(|_| given)
        };
        let states = |it| if now.place(it) == Place::Forgotten { 0 } else { model.rules[it].len() };
        let mut future = Self {
            model,
            now,
            held,
            depth: Some(model.depths[model.room(now)]).filter(|_| !now.is_lost),
            feats: Vec::new(),
            stuck: Vec::new(),
            unsaid: Vec::new(),
            barred: Vec::new(),
            win: None,
            outcomes: Vec::new(),
            arrivals: Vec::new(),
            reasons: RefCell::new(vec![Reason::Nothing]),
            states: objects.clone().map(|it| vec![None; states(it)].into()).collect(),
            cells: vec![None; model.floors.home],
            rooms: vec![None; game.rooms.len()].into(),
            carried: objects
                .clone()
                .map(|it| (now.place(it) == Place::Hand).then_some(given))
                .collect(),
            loose: vec![None; objects.len()].into(),
            spells: now.spells.iter_enumerated().map(has_spell).collect(),
            first_rooms: objects.map(|object| model.rooms_of(now, object)).collect(),
            points: vec![None; game.plot.talk.len()].into(),
            counters: now.counters.iter().map(|&it| Extent::new(it)).collect(),
            echoes: now.echoes.iter().map(|&it| (it, given)).collect(),
            strolls: Vec::new(),
        };
        now.objects().for_each(|object| future.enter(object, now.state(object), given));
        future.spread(now.at, given);
        let movers: Vec<_> = model.movers.iter().copied().filter(|&it| states(it) > 0).collect();
        while let Some(depth) = future.depth {
            while future.free(&movers) | future.fire() | future.talk() | future.unbar() {}
            let depths = future.rooms.iter().zip(&model.depths).filter(|it| it.0.is_some());
            future.depth = depths.map(|it| *it.1).filter(|&it| it > depth).min();
        }
        future
    }

    fn reason(&self, reason: Reason) -> Why {
        let reasons = &mut *self.reasons.borrow_mut();
        reasons.push(reason);
        Why(reasons.len() - 1)
    }

    fn both(&self, one: Why, other: Why) -> Why {
        match one == other || one.min(other) == Why::default() {
            true => one.max(other),
            false => self.reason(Reason::Both(one, other)),
        }
    }

    fn add_feat(&mut self, deed: Deed, why: Why, source: Option<ObjectId>) -> Why {
        self.feats.push(Feat { deed, why, source });
        self.reason(Reason::Feat(self.feats.len() - 1))
    }

    fn enter(&mut self, object: ObjectId, state: StateId, why: Why) {
        if self.states[object][state].is_none() {
            self.states[object][state] = Some(why);
            self.stuck.extend(&self.model.rules[object][state].exits);
        }
    }

    /// Says whether it was news.
    fn spread(&mut self, start: CellId, why: Why) -> bool {
        let (is_new, mut pending) = (self.cells[start].is_none(), vec![start]);
        while let Some(cell) = pending.pop() {
            if self.cells[cell].is_some() {
                continue;
            }
            self.cells[cell] = Some(why);
            let cell = &self.model.floors.cells[cell];
            self.rooms[cell.room].get_or_insert(why);
            for way in cell.exits.iter().filter(|way| self.cells[way.to].is_none()) {
                match self.model.is_open(self.now, way) {
                    true => pending.push(way.to),
                    false => self.barred.push(*way),
                }
            }
        }
        is_new
    }

    fn unbar(&mut self) -> bool {
        let mut has_changed = false;
        for way in std::mem::take(&mut self.barred) {
            if self.cells[way.to].is_none() {
                match self.why_open(&way).zip(self.cells[way.from]) {
                    Some((open, there)) => {
                        has_changed |= self.spread(way.to, self.both(there, open))
                    }
                    None => self.barred.push(way),
                }
            }
        }
        has_changed
    }

    fn free(&mut self, movers: &[ObjectId]) -> bool {
        let mut has_changed = false;
        for &object in movers {
            let rules = &self.model.rules[object];
            if self.carried[object].is_none() {
                let state = self.why_in(object, |state| rules[state].is_portable());
                self.carried[object] =
                    state.and_then(|why| Some(self.both(why, self.why_found(object)?)));
                has_changed |= self.carried[object].is_some();
            }
            if self.loose[object].is_none() {
                let state = self
                    .why_in(object, |state| rules[state].roams || rules[state].state.flags.push);
                let why = state.or_else(|| self.why_towed(object));
                self.loose[object] =
                    why.and_then(|why| Some(self.both(why, self.why_live(object)?)));
                has_changed |= self.loose[object].is_some();
            }
        }
        has_changed
    }

    fn fire(&mut self) -> bool {
        let before = self.feats.len();
        for step in std::mem::take(&mut self.stuck) {
            let Some((why, source)) =
                self.why_taken(step).filter(|_| !self.held.is_made_by(self.model, step))
            else {
                self.stuck.push(step);
                continue;
            };
            let done = self.add_feat(Deed::Step(step), why, source);
            let state = self.model.rules[step.object][step.next].state;
            self.enter(step.object, step.next, done);
            self.win = self.win.or(state.flags.win.then_some(done));
            if let Some(spell) = state.traits.teaches {
                self.spells[spell].get_or_insert(done);
            }
            if step.has_commands {
                self.command(step, done);
            }
        }
        self.feats.len() > before
    }

    /// Each possible step.
    pub fn steps(&self) -> impl Iterator<Item = Transition> + Clone {
        self.feats.iter().filter_map(Feat::step)
    }

    pub fn states(&self, object: ObjectId) -> impl Iterator<Item = StateId> + Clone {
        self.states[object].keys().filter(move |&state| self.states[object][state].is_some())
    }

    pub fn has_cell(&self, cell: CellId) -> bool {
        self.cells[cell].is_some()
    }

    pub fn has_room(&self, room: RoomId) -> bool {
        self.rooms[room].is_some()
    }

    pub fn has_spell(&self, spell: SpellId) -> bool {
        self.spells[spell].is_some()
    }

    /// From this state on, it can be carried and never goes out.
    pub fn is_lasting_lamp(&self, object: ObjectId, state: StateId) -> bool {
        let is_lamp = |it: StateId| {
            self.model.rules[object][it].is_lamp && self.model.rules[object][it].is_portable()
        };
        is_lamp(state)
            && self
                .states(object)
                .all(|it| is_lamp(it) || !leads_to(self.model.game, object, state, it))
    }

    pub fn can_be_live(&self, object: ObjectId) -> bool {
        self.why_live(object).is_some()
    }

    pub fn can_be_carried(&self, object: ObjectId) -> bool {
        self.carried[object].is_some()
    }

    pub fn can_be_moved(&self, object: ObjectId) -> bool {
        self.carried[object].or(self.loose[object]).is_some()
    }

    /// Some step that is withheld could be taken.
    pub fn is_on_the_brink(&self) -> bool {
        let mut held = self.stuck.iter().filter(|&&it| self.held.is_made_by(self.model, it));
        held.any(|&it| self.why_taken(it).is_some())
    }

    /// All that a step needs can be had, but only where no way leads back to it.
    pub fn is_left_behind(&self, step: Transition) -> bool {
        self.stuck.contains(&step) && self.why_taken(step).is_some()
    }

    pub fn can_be_touched(&self, object: ObjectId) -> bool {
        self.why_handled(object).is_some()
    }

    pub fn can_pass(&self, way: &Way) -> bool {
        self.has_cell(way.from) && self.why_open(way).is_some()
    }

    /// The feats behind a reason, and with `deeply` those behind them too.
    fn unfold(&self, why: Why, deeply: bool) -> Vec<bool> {
        let reasons = self.reasons.borrow();
        let (mut is_seen, mut is_needed) =
            (vec![false; reasons.len()], vec![false; self.feats.len()]);
        let mut pending = vec![why];
        while let Some(Why(index)) = pending.pop() {
            match reasons[index] {
                _ if std::mem::replace(&mut is_seen[index], true) => {}
                Reason::Nothing => {}
                Reason::Both(one, other) => pending.extend([one, other]),
                Reason::Feat(feat) => {
                    is_needed[feat] = true;
                    pending.extend(deeply.then_some(self.feats[feat].why));
                }
            }
        }
        is_needed
    }

    /// The earlier feats that first make this one possible.
    pub fn needs(&self, feat: usize) -> Vec<usize> {
        let is_needed = self.unfold(self.feats[feat].why, false);
        (0..feat).filter(|&it| is_needed[it]).collect()
    }

    /// The steps that first let the player come to a cell.
    pub fn steps_to(&self, cell: CellId) -> Vec<Transition> {
        self.steps_among(&self.unfold(self.cells[cell].unwrap_or_default(), true))
    }

    /// Those of the feats that are marked.
    pub fn steps_among(&self, marks: &[bool]) -> Vec<Transition> {
        self.feats.iter().zip(marks).filter(|it| *it.1).filter_map(|it| it.0.step()).collect()
    }

    /// The feats that lead up to the win, with the win itself.
    pub fn plan(&self) -> Option<Vec<bool>> {
        Some(self.unfold(self.win?, true))
    }
}

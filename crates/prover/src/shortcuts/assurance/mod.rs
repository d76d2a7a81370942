//! What the player can bring about whatever has been done, and whatever else goes on meanwhile.
//!
//! It is the converse of a [`Future`]. Each object is looked at with a few helpers, as if any row
//! that needs no `use` might be taken at any moment. So it takes little account of where things are.

mod ground;
mod teams;

use std::cell::{Cell, OnceCell};

use romancer_game::plot::Variable;
use romancer_game::{EventId, List, ObjectId, RoomId, StateId};

use crate::future::{Future, Milestone};
use crate::model::{
    CellId, Cue, Model, Place, Rule, Scope, Sites, Situation, Transition, may, onward,
};
pub use teams::MOST_MEMBERS;
use teams::{Member, Row, State, Team};

/// For one purpose.
const MOST_TEAMS: usize = 32;
/// So many ticks of a team are one unit of work.
const TICKS_PER_WORK: usize = 8;

type States = Vec<StateId>;

struct Assurance<'a> {
    model: &'a Model<'a>,
    now: &'a Situation,
    future: &'a Future<'a>,
    steps: List<ObjectId, Vec<Transition>>,
    /// Each object can be got into these states, and then never leaves them.
    states: List<ObjectId, States>,
    /// Where the player can always get to, once that has been done.
    cells: Sites,
    pasts: List<ObjectId, List<StateId, OnceCell<States>>>,
    team_size: usize,
    ticks: &'a Cell<usize>,
}

/// Whether a calm player can win from all that could follow, and the work that it took to tell.
pub fn is_assured(model: &Model<'_>, now: &Situation, team_size: usize) -> (bool, usize) {
    let (future, ticks) = (&Future::of(model, now), &Cell::new(0));
    let mut steps = List::from(vec![Vec::new(); now.things.len()]);
    future.steps().for_each(|step| steps[step.object].push(step));
    steps.iter_mut().for_each(|it| it.sort_by_key(|step| step.index));
    let (states, cells) = Default::default();
    let pasts = model.rules.iter().map(|it| vec![OnceCell::new(); it.len()].into()).collect();
    let mut all = Assurance { model, now, future, steps, states, cells, pasts, team_size, ticks };
    all.states = now.things.keys().map(|it| all.short_of_winning(it)).collect();
    let prizes =
        Vec::from_iter(now.objects().filter(|&it| all.steps[it].iter().any(|&it| all.wins(it))));
    let can_win = |it: &Assurance<'_>| prizes.iter().any(|&prize| it.can_drive(prize, &[]));
    (all.is_all_within_reach() && all.settle(&can_win, true), ticks.get() / TICKS_PER_WORK)
}

impl<'a> Assurance<'a> {
    /// Narrows each object's states until the test passes, and says whether it did.
    fn settle(&mut self, test: &dyn Fn(&Assurance<'_>) -> bool, looks_ahead: bool) -> bool {
        let (model, now) = (self.model, self.now);
        loop {
            self.cells = model.floors.round_trips(now.at, |way| self.is_always_open(way));
            if test(self) {
                return true;
            }
            let mut has_changed = false;
            for object in now.objects() {
                while let Some(fewer) = self.narrowed(object) {
                    (self.states[object], has_changed) = (fewer, true);
                }
            }
            if !has_changed {
                let mut gates =
                    now.objects().filter(|&it| looks_ahead && model.blocks(now, (it, None)));
                let Some((gate, fewer)) = gates.find_map(|it| Some((it, self.opened(it)?))) else {
                    return false;
                };
                self.states[gate] = fewer;
            }
        }
    }

    /// The states that a gate can be got into, given that nothing beyond it can meddle until then.
    fn opened(&self, gate: ObjectId) -> Option<States> {
        let (model, now, first) = (self.model, self.now, self.before(gate, self.now.state(gate)));
        let (starts, goals): (States, States) =
            self.states[gate].iter().partition(|it| first.contains(it));
        if starts.is_empty() || goals.is_empty() || !self.is_at_hand(gate, starts[0]) {
            return None;
        }
        let before = &Future::without(model, now, Milestone::Advance(gate));
        let mut earlier = Assurance {
            future: before,
            steps: self.steps.clone(),
            states: self.states.clone(),
            cells: Sites::new(),
            pasts: self.pasts.iter().map(|it| vec![OnceCell::new(); it.len()].into()).collect(),
            ..*self
        };
        for object in now.objects().filter(|&it| it != gate) {
            earlier.states[object].retain(|&state| before.states(object).any(|it| it == state));
            earlier.steps[object].retain(|step| before.steps().any(|it| it == *step));
        }
        // Something may have been got into a state that only comes after it.
        let is_past = now.objects().any(|it| earlier.states[it].is_empty());
        (is_past || earlier.settle(&|it| it.can_drive(gate, &goals), false)).then_some(goals)
    }

    fn rule(&self, object: ObjectId, state: StateId) -> &Rule<'a> {
        &self.model.rules[object][state]
    }

    /// The states that it can be in while the game goes on.
    fn short_of_winning(&self, object: ObjectId) -> States {
        let steps = self.steps[object].iter().filter(|&&it| !self.wins(it));
        match self.now.place(object) {
            Place::Forgotten => Vec::new(),
            _ => onward(self.now.state(object), steps.map(|it| (it.from, it.next))),
        }
    }

    /// This state, and all that can lead to it.
    fn before(&self, object: ObjectId, state: StateId) -> &[StateId] {
        self.pasts[object][state]
            .get_or_init(|| onward(state, self.steps[object].iter().map(|it| (it.next, it.from))))
    }

    /// Its states, less some that it can be got out of for good.
    fn narrowed(&self, object: ObjectId) -> Option<States> {
        let states = &self.states[object];
        states.iter().find_map(|&state| {
            let before = self.before(object, state);
            let rest = Vec::from_iter(states.iter().copied().filter(|it| !before.contains(it)));
            (!rest.is_empty() && self.can_drive(object, &rest)).then_some(rest)
        })
    }

    /// No ending is a loss, where every step is tame.
    fn wins(&self, step: Transition) -> bool {
        self.rule(step.object, step.next).state.flags.win || self.model.is_sure_to_end(step)
    }

    fn is_allowed(&self, step: Transition) -> bool {
        let value = |variable| match variable {
            Variable::State(it) if self.states[it].len() == 1 => Some(self.states[it][0].0 as i32),
            _ => None,
        };
        !may((&self.model.written(step).guard, false), value)
    }

    /// Whether it can be got into one of these states, or the game won.
    fn can_drive(&self, object: ObjectId, goals: &[StateId]) -> bool {
        let mut starts = self.states[object].iter().filter(|it| !goals.contains(it)).peekable();
        if starts.peek().is_none() || !starts.all(|&it| self.is_at_hand(object, it)) {
            return false;
        }
        let (mut teams, mut done) = (vec![vec![object]], 0);
        while let Some(team) = teams.get(done).filter(|_| done < MOST_TEAMS).cloned() {
            self.ticks.set(self.ticks.get() + TICKS_PER_WORK * team.len());
            let members = Vec::from_iter(team.iter().map(|&it| self.member(it, &team, goals)));
            if Team::new(members, self.ticks).always_succeeds(self.model.game.player.carry) {
                return true;
            }
            let steps =
                team.iter().flat_map(|&it| &self.steps[it]).filter(|_| team.len() < self.team_size);
            let steps = steps.filter(|it| self.states[it.object].contains(&it.from));
            for source in steps.flat_map(|&it| self.sources(it)).filter(|it| !team.contains(it)) {
                let mut larger = [&team[..], &[source]].concat();
                larger[1..].sort_unstable();
                teams.extend((!teams.contains(&larger)).then_some(larger));
            }
            done += 1;
        }
        false
    }

    /// Those that can still set this step off.
    fn sources(&self, step: Transition) -> impl Iterator<Item = ObjectId> {
        self.future.tellers(step).into_iter().filter(move |&other| {
            let mut events = self.states[other].iter().filter_map(|&it| self.rule(other, it).event);
            events.any(|it| Cue::Event(it.0) == step.cue)
        })
    }

    /// The player can always carry it to where nothing hears this event.
    fn can_be_put_away(&self, object: ObjectId, event: EventId) -> bool {
        let (zones, partners) = (&self.model.floors.zones, &self.model.partners[object]);
        self.states[object].iter().all(|&state| {
            let rule = self.rule(object, state);
            rule.is_portable()
                && rule.event.is_none_or(|it| it.0 != event || it.1 == Scope::Local)
                && self.is_at_hand(object, state)
        }) && self.cells.ones().any(|cell| partners.iter().all(|&it| !zones[it][cell]))
    }

    /// `goals` are those of the team's first member.
    fn member(&self, object: ObjectId, team: &[ObjectId], goals: &[StateId]) -> Member {
        let (model, floors) = (self.model, &self.model.floors);
        let mut states = self.states[object].clone();
        states.retain(|it| object != team[0] || !goals.contains(it));
        let row = |&step: &Transition| {
            let (is_exposed, was_exposed) = match step.cue {
                Cue::Event(event) if !self.future.has_echo(event) && !model.is_cast(step.cue) => (
                    self.sources(step)
                        .any(|it| !team.contains(&it) && !self.can_be_put_away(it, event)),
                    self.future.tellers(step).iter().any(|it| !team.contains(it)),
                ),
                _ => (true, true),
            };
            let next = states.iter().position(|&it| it == step.next && !self.wins(step));
            Row { cue: step.cue, next, is_allowed: self.is_allowed(step), is_exposed, was_exposed }
        };
        let is_clear = |it: &RoomId| self.cells.contains_all_in_range(floors.rooms[*it].clone());
        let state = |&state: &StateId| {
            let rooms = self.rooms_kept_to(object, state);
            State {
                rows: self.steps[object].iter().filter(|it| it.from == state).map(row).collect(),
                event: self.rule(object, state).event,
                is_at_hand: self.is_at_hand(object, state),
                is_portable: self.rule(object, state).is_portable(),
                is_visible: self.rule(object, state).state.graphic.is_some(),
                is_at_home: self.is_at_home(object, state),
                yard: rooms.first().copied().filter(is_clear),
                rooms,
            }
        };
        let homes = (0..)
            .zip(team)
            .flat_map(|(index, &it)| floors.homes[it].iter().map(move |&it| (index, it)));
        let neighbours =
            homes.filter(|it| floors.zones[object][it.1]).map(|it| (it.0, floors.cells[it.1].room));
        let start = states.iter().position(|&it| it == self.now.state(object));
        Member {
            states: states.iter().map(state).collect(),
            start,
            neighbours: neighbours.collect(),
        }
    }

    /// It cannot have left its home by the time that it is in this state.
    fn is_at_home(&self, object: ObjectId, state: StateId) -> bool {
        self.now.place(object) == self.model.home
            && self
                .before(object, state)
                .iter()
                .copied()
                .all(|it| !self.rule(object, it).is_mobile())
    }

    /// Otherwise it cannot be taken, or falls on the tick that it is, too soon for a door.
    fn stays_in_hand(&self, object: ObjectId, state: StateId) -> bool {
        let falls = |it: &Transition| {
            [Cue::Touch, Cue::Presence].contains(&it.cue)
                && !it.is_guarded
                && !self.rule(object, it.next).can_be_held
        };
        let rule = self.rule(object, state);
        rule.can_be_held
            && !(rule.exits.first().is_some_and(falls) && self.model.game.spells.is_empty())
    }

    /// Those that it is sure to be in, while it is in this state. A door is met only from its open side.
    fn rooms_kept_to(&self, object: ObjectId, state: StateId) -> Vec<RoomId> {
        let (model, place) = (self.model, self.now.place(object));
        let mut rooms = model.rooms_of(self.now, object);
        let can_leave = |it| {
            let is_elsewhere = |room| self.future.has_room(room) && rooms != [room];
            self.rule(object, it).travels
                || ((self.stays_in_hand(object, it) || place == Place::Hand)
                    && model.game.rooms.keys().any(is_elsewhere))
        };
        if (place != model.home && rooms.len() > 1)
            || self.before(object, state).iter().copied().any(can_leave)
        {
            return Vec::new();
        }
        let is_open = |it: CellId| self.cells[it] && model.floors.zones[object][it];
        rooms.retain(|&it| {
            model.game.objects[object].door.is_none() || model.floors.rooms[it].clone().any(is_open)
        });
        rooms
    }

    /// The player can come up to it, wherever it has got to.
    fn is_at_hand(&self, object: ObjectId, state: StateId) -> bool {
        let (floors, place) = (&self.model.floors, self.now.place(object));
        let is_near = |site| {
            if site == floors.home {
                !floors.zones[object].is_disjoint(&self.cells)
            } else {
                self.cells[site]
            }
        };
        self.before(object, state).iter().copied().all(|it| !self.rule(object, it).roams)
            && (place == Place::Hand || self.model.sites(place).ones().all(is_near))
    }
}

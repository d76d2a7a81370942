//! What the player can bring about whatever has been done, and whatever else goes on meanwhile.
//!
//! It is the converse of a [`Future`]. Each object is looked at by itself, as if any row that it
//! could ever take unasked might be taken at any moment. So it takes no account of where things are.

mod ground;

use romancer_game::plot::{Effect, Variable};
use romancer_game::{EventId, List, ObjectId, RoomId, StateId};

use crate::future::{Future, Milestone};
use crate::model::{BRIEF, Cue, Model, Place, Rule, Scope, Sites, Situation, Transition, may};

/// The most things that one step may need, each for the sake of the one before.
const DEEPEST: usize = 4;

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
}

/// Whether a calm player can win from all that could follow.
pub fn is_assured(model: &Model<'_>, now: &Situation) -> bool {
    let future = &Future::of(model, now);
    let mut steps = List::from(vec![Vec::new(); now.things.len()]);
    future.steps().for_each(|step| steps[step.object].push(step));
    let mut all = Assurance { model, now, future, steps, states: List::new(), cells: Sites::new() };
    all.states = now.things.keys().map(|it| all.short_of_winning(it)).collect();
    all.is_all_within_reach()
        && all.settle(
            &|it| {
                now.objects().any(|object| it.can_drive(&[object], Vec::new(), &it.states[object]))
            },
            true,
        )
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
            model,
            now,
            future: before,
            steps: self.steps.clone(),
            states: self.states.clone(),
            cells: Sites::new(),
        };
        for object in now.objects().filter(|&it| it != gate) {
            earlier.states[object].retain(|&state| before.states(object).any(|it| it == state));
            earlier.steps[object].retain(|step| before.steps().any(|it| it == *step));
        }
        earlier.settle(&|it| it.can_drive(&[gate], goals.clone(), &starts), false).then_some(goals)
    }

    fn rule(&self, object: ObjectId, state: StateId) -> &Rule<'a> {
        &self.model.rules[object][state]
    }

    fn exits(&self, object: ObjectId, state: StateId) -> impl Iterator<Item = Transition> + Clone {
        self.steps[object].iter().copied().filter(move |it| it.from == state)
    }

    /// Those that may be taken without the player's leave.
    fn accidents(&self, object: ObjectId, state: StateId) -> impl Iterator<Item = Transition> {
        self.exits(object, state).filter(|it| it.cue != Cue::Use)
    }

    /// The states that it can be in while the game goes on.
    fn short_of_winning(&self, object: ObjectId) -> States {
        let mut states =
            Vec::from_iter(self.future.states(object).filter(|&it| it == self.now.state(object)));
        let steps = self.steps[object].iter().filter(|&&it| !self.wins(it));
        while let Some(step) =
            steps.clone().find(|it| states.contains(&it.from) && !states.contains(&it.next))
        {
            states.push(step.next);
        }
        states
    }

    /// This state, and all that can lead to it.
    fn before(&self, object: ObjectId, state: StateId) -> States {
        let mut states = vec![state];
        while let Some(step) = self.steps[object]
            .iter()
            .find(|it| states.contains(&it.next) && !states.contains(&it.from))
        {
            states.push(step.from);
        }
        states
    }

    /// Its states, less some that it can be got out of for good.
    fn narrowed(&self, object: ObjectId) -> Option<States> {
        let states = &self.states[object];
        states.iter().find_map(|&state| {
            let before = self.before(object, state);
            let rest = Vec::from_iter(states.iter().copied().filter(|it| !before.contains(it)));
            (!rest.is_empty() && self.can_drive(&[object], rest.clone(), states)).then_some(rest)
        })
    }

    fn wins(&self, step: Transition) -> bool {
        let mut commands = self.model.written(step).commands.iter();
        self.rule(step.object, step.next).state.flags.win
            || commands.any(|it| matches!(it, Effect::Set(Variable::Outcome, _)))
    }

    fn is_allowed(&self, step: Transition) -> bool {
        let value = |variable| match variable {
            Variable::State(it) if self.states[it].len() == 1 => Some(self.states[it][0].0 as i32),
            _ => None,
        };
        !may((&self.model.written(step).guard, false), value)
    }

    /// Whether the last of `purposes` can be got from each of `starts` to one of `goals`, or the game
    /// won. The others are what that is for, and so are left alone.
    fn can_drive(&self, purposes: &[ObjectId], mut goals: States, starts: &[StateId]) -> bool {
        let object = purposes[purposes.len() - 1];
        let leads_on = |state: StateId, goals: &States| {
            let is_good = |it: &Transition| self.wins(*it) || goals.contains(&it.next);
            let can_be_taken = |step: &Transition| {
                // A row that stays put holds back those below it, and a clock.
                let is_ahead =
                    |it: &Transition| it.index < step.index || matches!(step.cue, Cue::After(_));
                let mut rivals = self.exits(object, state).filter(|it| match it.cue {
                    Cue::Use => step.cue == Cue::Use && is_ahead(it),
                    _ => it.next != state || is_ahead(it),
                });
                rivals.all(|it| is_good(&it))
                    && self.is_allowed(*step)
                    && self.can_cue(purposes, *step)
            };
            self.exits(object, state).filter(is_good).any(|it| can_be_taken(&it))
        };
        while let Some(&state) =
            starts.iter().find(|&&it| !goals.contains(&it) && leads_on(it, &goals))
        {
            goals.push(state);
        }
        !starts.is_empty() && starts.iter().all(|it| goals.contains(it))
    }

    fn can_cue(&self, purposes: &[ObjectId], step: Transition) -> bool {
        self.is_at_hand(step.object, step.from)
            && match step.cue {
                Cue::Touch | Cue::Presence | Cue::Always => true,
                Cue::After(ticks) => ticks <= BRIEF.into(),
                Cue::Use => self.rule(step.object, step.from).state.graphic.is_some(),
                Cue::Event(event) if purposes.len() < DEEPEST => {
                    let mut sources =
                        self.model.partners[step.object].iter().filter(|it| !purposes.contains(it));
                    let can_visit = self.rule(step.object, step.from).is_portable();
                    sources.any(|&source| {
                        let purposes = [purposes, &[source]].concat();
                        let prompts =
                            self.model.partners[source].iter().filter(|it| !purposes.contains(it));
                        let prompts =
                            prompts.filter_map(|&it| Some((false, Some(self.prompt(it)?))));
                        let modes = [(false, None), (can_visit, None)].into_iter().chain(prompts);
                        let goals = Vec::from_iter(
                            modes.flat_map(|it| self.telling(source, event, step, it)),
                        );
                        !goals.is_empty() && self.can_drive(&purposes, goals, &self.states[source])
                    })
                }
                _ => false,
            }
    }

    /// What it always emits, if it can always be carried along with another thing.
    fn prompt(&self, object: ObjectId) -> Option<Cue> {
        let mut events = self.states[object].iter().map(|&state| {
            let rule = self.rule(object, state);
            rule.event
                .filter(|_| rule.is_portable() && self.is_at_hand(object, state))
                .map(|it| Cue::Event(it.0))
        });
        events
            .next()?
            .filter(|&first| self.model.game.player.carry > 1 && events.all(|it| it == Some(first)))
    }

    /// It cannot have left its home by the time that it is in this state.
    fn is_at_home(&self, object: ObjectId, state: StateId) -> bool {
        self.now.place(object) == self.model.home
            && self.before(object, state).into_iter().all(|it| !self.rule(object, it).is_mobile())
    }

    /// Those that it is sure to be in, while it is in this state.
    fn rooms_kept_to(&self, object: ObjectId, state: StateId) -> Vec<RoomId> {
        let (rooms, place) = (self.model.rooms_of(self.now, object), self.now.place(object));
        let can_leave = |it| self.rule(object, it).can_be_held || self.rule(object, it).travels;
        let is_known = place == self.model.home || (place != Place::Hand && rooms.len() == 1);
        if is_known && !self.before(object, state).into_iter().any(can_leave) {
            rooms
        } else {
            Vec::new()
        }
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
        self.before(object, state).into_iter().all(|it| !self.rule(object, it).roams)
            && (place == Place::Hand || self.model.sites(place).ones().all(is_near))
    }

    /// The states in which the source stays, and in which it is sure to be heard before long. Either
    /// the listener is brought to it, or it is brought to the listener or is there already. `prompt`
    /// is what another thing in hand keeps emitting.
    fn telling(
        &self,
        source: ObjectId,
        event: EventId,
        step: Transition,
        (is_visited, prompt): (bool, Option<Cue>),
    ) -> States {
        let (floors, listener) = (&self.model.floors, step.object);
        let rule = |state| self.rule(source, state);
        let rooms = self.rooms_kept_to(listener, step.from);
        let is_open = |it: &RoomId| self.cells.contains_any_in_range(floors.rooms[*it].clone());
        let shared_room = |state| {
            self.rooms_kept_to(source, state)
                .into_iter()
                .find(|it| rooms.contains(it) && is_open(it))
        };
        let is_beside = |state| {
            let home = shared_room(state).and_then(|room| floors.home_in(listener, room));
            self.is_at_home(source, state)
                && self.is_at_home(listener, step.from)
                && home.is_some_and(|it| floors.zones[source][it])
        };
        let is_met =
            |state| (is_visited || rule(state).is_portable()) && self.is_at_hand(source, state);
        let is_in_room = |state| shared_room(state).is_some();
        let is_heard = |state| match rule(state).event.filter(|it| it.0 == event).map(|it| it.1) {
            None => false,
            Some(Scope::World) => true,
            _ if is_met(state) => true,
            Some(Scope::Room) => is_in_room(state),
            Some(Scope::Local) => is_beside(state),
        };
        let goes_on = |state| {
            let is_held = !is_visited && rule(state).is_portable();
            let is_given = |it: &Transition| match it.cue {
                Cue::Presence | Cue::Always => true,
                Cue::Touch => is_held,
                cue => is_held && Some(cue) == prompt,
            };
            (is_met(state) || is_in_room(state))
                && self.exits(source, state).any(|it| is_given(&it) && !it.is_guarded)
        };
        let mut states = self.states[source].clone();
        states.retain(|&it| {
            is_met(it)
                || is_in_room(it)
                || (is_heard(it) && self.accidents(source, it).next().is_none())
        });
        loop {
            let mut sure = Vec::from_iter(states.iter().copied().filter(|&it| is_heard(it)));
            let leads_to = |state, those: &States| {
                self.accidents(source, state).all(|it| those.contains(&it.next))
            };
            while let Some(&state) =
                states.iter().find(|&&it| !sure.contains(&it) && goes_on(it) && leads_to(it, &sure))
            {
                sure.push(state);
            }
            let kept = Vec::from_iter(sure.iter().copied().filter(|&it| leads_to(it, &sure)));
            if kept.len() == states.len() {
                return kept;
            }
            states = kept;
        }
    }
}

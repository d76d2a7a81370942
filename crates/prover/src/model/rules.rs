//! Each state of each object, with only what bears on the plot.

use romancer_game::feel::FOOTPRINT_DEPTH;
use romancer_game::plot::Guard;
use romancer_game::{
    COUPLED, EventId, Faculty, Game, List, MindId, Object, ObjectId, PRESENCE, SLAIN, STRUCK, Side,
    SpellId, State, StateId, TOUCH, Trigger, USE, VISITED,
};

use super::closure;
use super::tick::BRIEF;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    Touch,
    Presence,
    Use,
    Struck,
    Slain,
    Visited,
    Coupled,
    After(u16),
    /// Any live tick.
    Always,
    Event(EventId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Local,
    Room,
    World,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    pub object: ObjectId,
    pub from: StateId,
    pub cue: Cue,
    pub next: StateId,
    /// Its place in the state's `exits`.
    pub index: usize,
    pub is_guarded: bool,
    pub has_commands: bool,
}

#[derive(Clone)]
pub struct Rule<'a> {
    pub state: &'a State,
    /// Without those that can never be taken, or that change nothing.
    pub exits: Vec<Transition>,
    /// The soonest.
    pub timer: Option<u16>,
    /// Each that is too long to be counted, from the soonest.
    pub long_timers: Vec<u16>,
    /// Its rows can bring the object back to this state.
    pub recurs: bool,
    /// Only if something else listens for it.
    pub event: Option<(EventId, Scope)>,
    /// Half its width, if it is solid.
    pub solid: Option<i32>,
    /// It stays in the hands, even if it could not be taken.
    pub can_be_held: bool,
    pub roams: bool,
    /// A tether can tow it.
    pub is_load: bool,
    /// Nothing is known of where it goes: its mind is the game's own, or it rides on something.
    pub is_wayward: bool,
    pub travels: bool,
    /// Whose side it strikes other creatures for.
    pub fights_for: Option<Side>,
    pub shoots: Option<SpellId>,
    /// Some room needs its light.
    pub is_lamp: bool,
}

impl Rule<'_> {
    pub fn hears(&self, cue: Cue) -> bool {
        self.exits.iter().any(|exit| exit.cue == cue)
    }

    pub fn can_change(&self) -> bool {
        self.exits.iter().any(|exit| exit.next != exit.from)
    }

    /// Strikes out the other exits.
    pub fn keep(&mut self, is_kept: impl Fn(&Transition) -> bool) {
        self.exits.retain(is_kept);
        let clocks = self
            .exits
            .iter()
            .filter_map(|it| if let Cue::After(ticks) = it.cue { Some(ticks) } else { None });
        self.timer = clocks.clone().min();
        self.long_timers = clocks.filter(|&ticks| ticks > BRIEF.into()).collect();
        self.long_timers.sort_unstable();
        self.long_timers.dedup();
    }

    pub fn is_portable(&self) -> bool {
        self.state.flags.take
    }

    pub fn is_mobile(&self) -> bool {
        self.state.flags.take || self.is_shiftable() || self.roams
    }

    /// It stays where it is put, and is in nobody's way.
    pub fn is_handy(&self) -> bool {
        self.solid.is_none() && !self.roams && !self.is_shiftable()
    }

    pub fn is_shiftable(&self) -> bool {
        self.state.flags.push || self.is_load
    }

    /// Whether it has a say in the shields of the core that it is a part of.
    pub fn shields(&self) -> Option<ObjectId> {
        self.state
            .traits
            .core
            .filter(|_| self.state.traits.generates | self.state.traits.shields > 0)
    }
}

/// Whether some object other than this one ever listens for the event.
pub fn is_awaited(game: &Game, event: EventId, emitter: Option<ObjectId>) -> bool {
    let others = game.objects.iter_enumerated().filter(|(id, _)| Some(*id) != emitter);
    others.flat_map(|(_, object)| &object.states).any(|state| state.listens_for(Some(event)))
}

fn cue(game: &Game, trigger: Trigger) -> Cue {
    match trigger {
        Trigger::After(ticks) => Cue::After(ticks),
        Trigger::Always => Cue::Always,
        Trigger::Event(TOUCH) => Cue::Touch,
        Trigger::Event(PRESENCE) => Cue::Presence,
        Trigger::Event(USE) => Cue::Use,
        Trigger::Event(event) => match &*game.events[event] {
            STRUCK => Cue::Struck,
            SLAIN => Cue::Slain,
            VISITED => Cue::Visited,
            COUPLED => Cue::Coupled,
            _ => Cue::Event(event),
        },
    }
}

fn exits(game: &Game, object: ObjectId, from: StateId) -> Vec<Transition> {
    let (state, written) = (&game.objects[object].states[from], &game.plot.steps[object][from]);
    let all = written.iter().enumerate().filter_map(|(index, rule)| {
        let (trigger, next) = rule.step()?;
        let (is_guarded, has_commands) = (rule.guard != Guard::ALWAYS, !rule.commands.is_empty());
        Some(Transition {
            object,
            from,
            cue: cue(game, trigger),
            next,
            index,
            is_guarded,
            has_commands,
        })
    });
    let certain = || all.clone().filter(|it| !it.is_guarded);
    let is_possible = |exit: &Transition| {
        let is_too_late =
            |ticks| certain().any(|it| matches!(it.cue, Cue::After(sooner) if sooner < ticks));
        certain().all(|it| it.cue != exit.cue || it.index >= exit.index)
            && match exit.cue {
                Cue::After(ticks) => !is_too_late(ticks),
                Cue::Slain => state.traits.strength > 0,
                Cue::Coupled => state.traits.cart,
                _ => true,
            }
    };
    let mut exits: Vec<_> = all.clone().filter(is_possible).collect();
    // A step to the same state matters if it teaches, pre-empts a later row or holds a clock back.
    let is_idle = |exit: &Transition| exit.next == from && !exit.has_commands;
    let is_timed = exits.iter().any(|exit| matches!(exit.cue, Cue::After(_)) && !is_idle(exit));
    while !is_timed
        && state.traits.teaches.is_none()
        && exits.pop_if(|last| is_idle(last)).is_some()
    {}
    exits
}

/// This state, and all that these links lead to from it.
pub fn onward(
    start: StateId,
    links: impl Iterator<Item = (StateId, StateId)> + Clone,
) -> Vec<StateId> {
    let mut states = vec![start];
    while let Some((_, next)) =
        links.clone().find(|it| states.contains(&it.0) && !states.contains(&it.1))
    {
        states.push(next);
    }
    states
}

/// Whether any rows lead from the one state to the other.
pub fn leads_to(game: &Game, object: ObjectId, from: StateId, to: StateId) -> bool {
    let steps = &game.plot.steps[object].raw;
    closure(steps.len(), [from.0], |it| steps[it].iter().filter_map(|it| Some(it.step()?.1.0)))
        [to.0]
}

/// Whether it starts above something that can move, and so may be taken along.
fn rides(game: &Game, id: ObjectId) -> bool {
    let rider = &game.objects[id];
    let width = |it: ObjectId| {
        game.objects[it].states.iter().map(|it| game.half_width(it)).max().unwrap_or(0)
    };
    game.objects.iter_enumerated().any(|(other, under)| {
        under.room == rider.room
            && under.at.height < rider.at.height
            && (under.at.x - rider.at.x).abs() < width(id) + width(other)
            && (under.at.y - rider.at.y).abs() < FOOTPRINT_DEPTH
            && under.states.iter().any(|it| {
                it.flags.push || game.is_load(it) || (it.traits.stack && rides(game, other))
            })
    })
}

/// What this thing carries wherever it is pushed, if that is all that there is to either. The two
/// are then one: the cargo's event is taken to be the bearer's own.
fn cargo(game: &Game, id: ObjectId) -> Option<ObjectId> {
    let only_state = |it: ObjectId| {
        let [state] = &game.objects[it].states.raw[..] else { return None };
        let is_passive = state.exits.is_empty() && state.mind.is_none() && !state.flags.take;
        (is_passive && !state.is_walked && !game.objects[it].is_given && !state.traits.chained)
            .then_some(state)
    };
    let (bearer, own) =
        (&game.objects[id], only_state(id).filter(|it| it.flags.push && it.event.is_none())?);
    let others = || game.objects.iter_enumerated().filter(|it| it.0 != id);
    let mut company = others().filter(|it| it.1.states.iter().any(|it| it.traits.stack));
    let (rider, object) = company.find(|it| it.1.room == bearer.room && rides(game, it.0))?;
    let state = only_state(rider)
        .filter(|it| !it.flags.push && !it.flags.solid && !game.is_load(it) && !it.traits.light)?;
    let could_meddle = |(it, other): (ObjectId, &Object)| {
        it != rider
            && (other.room == bearer.room || game.can_leave_room(it))
            && other.states.iter().any(|it| it.traits.stack || it.flags.push)
    };
    ((object.at.x, object.at.y) == (bearer.at.x, bearer.at.y)
        && bearer.at.height == 0
        && (own.flags.solid || own.traits.stack)
        && game.half_width(state) <= game.half_width(own)
        && !others().any(could_meddle))
    .then_some(rider)
}

pub fn rules_of(game: &Game, id: ObjectId) -> List<StateId, Rule<'_>> {
    let object = &game.objects[id];
    let is_cargo = object.states.iter().any(|it| it.traits.stack)
        && game.objects.keys().any(|it| cargo(game, it) == Some(id));
    let cargo = cargo(game, id).map(|it| &game.objects[it].states[StateId::FIRST]);
    let rule = |(index, state): (StateId, &'_ State)| {
        let voice = cargo.unwrap_or(state);
        let exits = exits(game, id, index);
        let scope = match voice.flags {
            flags if flags.worldwide => Scope::World,
            flags if flags.roomwide => Scope::Room,
            _ => Scope::Local,
        };
        let mind = state.mind.filter(|_| object.door.is_none());
        let is_heard = |spell: &SpellId| {
            game.spells[*spell].event.is_some_and(|event| is_awaited(game, event, None))
        };
        let is_armed = state.traits.harm > 0 || state.traits.shoots.is_some();
        let can_move = |it: &State| it.mind.is_some() || it.flags.push || game.is_load(it);
        let core = state.traits.core.filter(|&core| core != id && object.door.is_none());
        let is_at_hand = state.flags.push || (state.flags.take && !game.rooms[object.room].dark);
        let is_borne = mind.is_none()
            && (core.is_some_and(|it| game.objects[it].states.iter().any(can_move))
                || (state.traits.stack && !is_at_hand && !is_cargo && rides(game, id)));
        // Every stock mind can be led or waited for.
        let is_strange = |it: MindId| game.movements[it].is_own;
        let mut rule = Rule {
            state: &object.states[index],
            recurs: exits.iter().any(|exit| leads_to(game, id, exit.next, index)),
            exits,
            timer: None,
            long_timers: Vec::new(),
            event: voice
                .event
                .filter(|&it| !is_cargo && is_awaited(game, it, Some(id)))
                .map(|it| (it, scope)),
            solid: state.flags.solid.then(|| game.half_width(state)),
            can_be_held: object.can_be_held(index),
            roams: mind.is_some() || is_borne,
            is_load: game.is_load(state),
            is_wayward: is_borne || mind.is_some_and(|it| state.traits.chained || is_strange(it)),
            travels: game.has(state, Faculty::Doors),
            fights_for: game
                .creature(state)
                .map(|it| it.side)
                .filter(|&side| is_armed && side != Side::Neutral),
            shoots: state.traits.shoots.filter(is_heard),
            is_lamp: state.traits.light && game.rooms.iter().any(|room| room.dark),
        };
        rule.keep(|_| true);
        rule
    };
    object.states.iter_enumerated().map(rule).collect()
}

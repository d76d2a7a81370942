//! Whether the player can drive one object to a goal with the help of a few others.
//!
//! It is a game against all the rest of the world, which may set off any row that needs no `use`
//! at any moment. The player's move is a *gathering*: they fetch some of the team, go up to one
//! more, perhaps use one, and wait a few ticks. What is gathered is sure to hear and be touched.

use std::cell::Cell;

use romancer_game::{EventId, RoomId};

use crate::model::{Cue, Scope};

pub const MOST_MEMBERS: usize = 4;
/// Those that a gathering lasts.
const TICKS: usize = 4;

/// A bit for each of a member's states, or for each way that a whole team can stand.
type Set = u128;
/// The number of each member's state.
type Standing = [usize; MOST_MEMBERS];

pub struct Row {
    pub cue: Cue,
    /// Absent if it reaches the goal.
    pub next: Option<usize>,
    /// Its guard is sure to hold.
    pub is_allowed: bool,
    /// Something outside the team could give its cue, however the player has prepared.
    pub is_exposed: bool,
    /// It could before that.
    pub was_exposed: bool,
}

pub struct State {
    pub rows: Vec<Row>,
    pub event: Option<(EventId, Scope)>,
    pub is_at_hand: bool,
    pub is_portable: bool,
    pub is_visible: bool,
    pub is_at_home: bool,
    /// Those that it is sure to be in, and that the player can get to.
    pub rooms: Vec<RoomId>,
    /// Its one room, if nothing is in the way there. It cannot be dragged through a door.
    pub yard: Option<RoomId>,
}

pub struct Member {
    pub states: Vec<State>,
    /// The one that it is in, unless it has first been driven on from there.
    pub start: Option<usize>,
    /// Each member whose home is in reach of its own, and the room.
    pub neighbours: Vec<(usize, RoomId)>,
}

#[derive(Clone, Copy)]
struct Gathering {
    /// A bit for each member that is carried, and for each that has been dragged or has fallen.
    held: u8,
    fallen: u8,
    visited: Option<usize>,
    room: Option<RoomId>,
}

pub struct Team<'a> {
    members: Vec<Member>,
    /// The standings from which the goal is sure.
    sure: Set,
    work: &'a Cell<usize>,
}

fn ones(set: Set) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |it| Some(it & it.checked_sub(1)?));
    rests.take_while(|&it| it != 0).map(|it| it.trailing_zeros() as usize)
}

/// These, and all that they lead to.
fn closure(mut all: Set, next: impl Fn(usize) -> Set) -> Set {
    let mut done = 0;
    while let Some(one) = ones(all & !done).next() {
        (all, done) = (all | next(one), done | 1 << one);
    }
    all
}

impl State {
    fn accidents(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|it| it.cue != Cue::Use)
    }
}

fn targets<'a>(rows: impl Iterator<Item = &'a Row>) -> Set {
    rows.filter_map(|it| it.next).fold(0, |all, it| all | 1 << it)
}

impl Member {
    /// Whether it goes round by itself while the player is at it, in and out of the hands. Then it can be dragged.
    fn slips(&self, state: usize) -> bool {
        let drift =
            |state: usize| ones(closure(1 << state, |it| targets(self.states[it].accidents())));
        drift(state).all(|state| {
            let mut rows = self.states[state].accidents();
            let is_own = |it: &Row| {
                it.is_allowed && it.next.is_some() && [Cue::Touch, Cue::Presence].contains(&it.cue)
            };
            let comes_to =
                |is_portable| drift(state).any(|it| self.states[it].is_portable == is_portable);
            rows.next().is_some_and(is_own)
                && rows.next().is_none()
                && self.states[state].is_at_hand
                && comes_to(true)
                && comes_to(false)
        })
    }
}

impl<'a> Team<'a> {
    pub fn new(members: Vec<Member>, work: &'a Cell<usize>) -> Self {
        Self { members, sure: 0, work }
    }

    fn standing(&self, mut number: usize) -> Standing {
        let mut standing = [0; MOST_MEMBERS];
        for (state, member) in standing.iter_mut().zip(&self.members).rev() {
            (*state, number) = (number % member.states.len(), number / member.states.len());
        }
        standing
    }

    /// Every standing in which each member is in one of its own set of states.
    fn product(&self, states: impl Fn(usize) -> Set) -> Set {
        let (mut standings, mut stride): (Set, usize) = (1, 1);
        for (index, member) in self.members.iter().enumerate().rev() {
            standings = ones(states(index)).fold(0, |all, it| all | standings << (it * stride));
            stride *= member.states.len();
        }
        standings
    }

    fn is_sure_to_hear(&self, now: Standing, at: Gathering, listener: usize, cue: Cue) -> bool {
        let state = |it: usize| &self.members[it].states[now[it]];
        let is_held = |it: usize| at.held >> it & 1 != 0;
        let has_fallen = |it: usize| at.fallen >> it & 1 != 0;
        let is_here = |it: usize| is_held(it) || has_fallen(it) || at.visited == Some(it);
        let is_live =
            |it| is_here(it) || at.room.is_some_and(|room| state(it).rooms.contains(&room));
        let reaches = |one: usize, other: usize| {
            let is_beside = |room| self.members[one].neighbours.contains(&(other, room));
            (is_held(one) && is_here(other))
                || (state(one).is_at_home
                    && ((is_here(one) && has_fallen(other))
                        || (state(other).is_at_home && at.room.is_some_and(is_beside))))
        };
        let tells = |source: usize| match state(source).event {
            Some((event, scope)) if cue == Cue::Event(event) && source != listener => match scope {
                Scope::World => true,
                Scope::Room => is_live(source),
                Scope::Local => reaches(source, listener) || reaches(listener, source),
            },
            _ => false,
        };
        match cue {
            Cue::Touch => is_here(listener),
            Cue::Presence | Cue::Always => is_live(listener),
            Cue::Event(_) => is_live(listener) && (0..self.members.len()).any(tells),
            _ => false,
        }
    }

    fn may_hear(&self, now: Standing, row: &Row) -> bool {
        let mut events = self.members.iter().zip(now).filter_map(|it| it.0.states[it.1].event);
        row.cue != Cue::Use && (row.is_exposed || events.any(|it| Cue::Event(it.0) == row.cue))
    }

    /// How the team may stand after a tick, if the world sets off what it can, and these rows too.
    fn disturbed(&self, number: usize, is_free: impl Fn(&Row) -> bool) -> Set {
        let now = self.standing(number);
        self.product(|member| {
            let rows = self.members[member].states[now[member]].rows.iter();
            targets(rows.filter(|it| is_free(it) || self.may_hear(now, it))) | 1 << now[member]
        })
    }

    /// Those that a member may be in after a tick of a gathering, short of the goal.
    fn next_states(&self, now: Standing, at: Gathering, member: usize, is_used: bool) -> Set {
        let mut states = 0;
        for row in &self.members[member].states[now[member]].rows {
            let is_use = row.cue == Cue::Use;
            if (is_use && is_used) || self.may_hear(now, row) {
                states |= row.next.map_or(0, |it| 1 << it);
                if row.is_allowed && (is_use || self.is_sure_to_hear(now, at, member, row.cue)) {
                    return states;
                }
            }
        }
        states | 1 << now[member]
    }

    /// Whether the goal is sure within so many ticks, on the first of which one may be used.
    fn comes_good(&self, number: usize, at: Gathering, used: Option<usize>, ticks: usize) -> bool {
        self.work.set(self.work.get() + 1);
        let now = self.standing(number);
        let next = self.product(|it| self.next_states(now, at, it, used == Some(it))) & !self.sure;
        let goes_on = |number| {
            let states = self.members.iter().zip(self.standing(number)).enumerate();
            let falling = states.filter(|(_, (member, state))| !member.states[*state].is_portable);
            let falling = at.held & falling.map(|it| 1 << it.0).sum::<u8>();
            let at = Gathering { held: at.held ^ falling, fallen: at.fallen | falling, ..at };
            self.comes_good(number, at, None, ticks - 1)
        };
        next == 0 || (ticks > 1 && next >> number & 1 == 0 && ones(next).all(goes_on))
    }

    /// `visited` is a member, and which of its rooms.
    fn can_gather(&self, number: usize, fetched: u8, visited: Option<(usize, usize)>) -> bool {
        let now = self.standing(number);
        let state = |it: usize| &self.members[it].states[now[it]];
        let room = visited.and_then(|(it, side)| state(it).rooms.get(side).copied());
        let can_be_dragged = |&it: &usize| {
            room.is_some() && state(it).yard == room && self.members[it].slips(now[it])
        };
        let fallen = ones(fetched.into()).find(can_be_dragged).map_or(0, |it| 1 << it);
        let held = fetched ^ fallen;
        let at = Gathering { held, fallen, visited: visited.map(|it| it.0), room };
        let usable = ones(held.into()).chain(at.visited.filter(|&it| state(it).is_visible));
        let mut usable = usable.filter(|&it| state(it).rows.iter().any(|it| it.cue == Cue::Use));
        ones(held.into()).all(|it| state(it).is_portable && state(it).is_at_hand)
            && at.visited.is_none_or(|it| state(it).is_at_hand)
            && (self.comes_good(number, at, None, TICKS)
                || usable.any(|it| self.comes_good(number, at, Some(it), TICKS)))
    }

    /// From however the team could stand, by a player who can carry so many things.
    pub fn always_succeeds(mut self, carry: u8) -> bool {
        let count = self.members.iter().map(|it| it.states.len()).product::<usize>();
        if !(1..=Set::BITS as usize).contains(&count) {
            return false;
        }
        let start = |it: usize| self.members[it].start.map(|it| 1 << it);
        let all = match (0..self.members.len()).all(|it| start(it).is_some()) {
            true => closure(self.product(|it| start(it).unwrap_or(0)), |it| {
                self.disturbed(it, |row| row.was_exposed)
            }),
            false => Set::MAX >> (Set::BITS as usize - count),
        };
        let disturbed = Vec::from_iter((0..count).map(|it| self.disturbed(it, |_| false)));
        let drifts = Vec::from_iter((0..count).map(|it| closure(1 << it, |it| disturbed[it])));
        let mut gatherings = Vec::new();
        for held in (0..1_u8 << self.members.len()).filter(|it| it.count_ones() <= carry.into()) {
            if ones(held.into()).all(|it| self.members[it].states.iter().any(|it| it.is_portable)) {
                gatherings.push((held, None));
                for (index, member) in
                    self.members.iter().enumerate().filter(|it| held >> it.0 & 1 == 0)
                {
                    let sides = member.states.iter().map(|it| it.rooms.len()).fold(1, usize::max);
                    gatherings.extend((0..sides).map(|side| (held, Some((index, side)))));
                }
            }
        }

        loop {
            let before = self.sure;
            for &(held, visited) in &gatherings {
                // Things may drift anywhere while they are being fetched.
                let good = ones(all & !self.sure).filter(|&it| self.can_gather(it, held, visited));
                let good = good.fold(self.sure, |all, it| all | 1 << it);
                self.sure = ones(good)
                    .filter(|&it| drifts[it] & !good == 0)
                    .fold(0, |all, it| all | 1 << it);
                if self.sure == all {
                    return true;
                }
            }
            if self.sure == before {
                return false;
            }
        }
    }
}

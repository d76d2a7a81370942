//! One moment of play, as far as the plot can tell.

use std::hash::{BuildHasher, Hash, Hasher};

use romancer_game::{
    CounterId, DoorId, EventId, List, ObjectId, Outcome, PointId, SpellId, StateId,
};
use rustc_hash::FxBuildHasher;

use super::floor::{CellId, Site};
use super::moves::Move;
use super::races::Races;
use super::rules::Transition;
use super::tick::BRIEF;

/// An object, or [`PLAYER`] with whatever is carried.
pub type Who = ObjectId;
pub const PLAYER: Who = ObjectId(u16::MAX as usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// It can no longer affect the outcome.
    Forgotten,
    Hand,
    At(u32),
    /// At any one of a set of sites, as the player chose. The set is split when it comes to matter.
    Among(u32),
}

impl Place {
    pub fn at(site: Site) -> Self {
        Self::At(site as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thing {
    pub state: u16,
    /// Its ticks in this state, counted only as far as a brief clock runs, and then one for each long
    /// clock that has run out.
    pub clock: u8,
    pub place: Place,
    /// It is forgotten, but will always be in the way.
    pub is_wall: bool,
}

/// As one word, since a large game hashes hundreds of them for each situation.
impl Hash for Thing {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (kind, number) = match self.place {
            Place::Forgotten => (0, 0),
            Place::Hand => (1, 0),
            Place::At(site) => (2, site),
            Place::Among(set) => (3, set),
        };
        let own = u64::from(self.state) << 16 | u64::from(self.clock) << 8 | kind;
        hasher.write_u64(u64::from(number) << 32 | own);
    }
}

impl Thing {
    pub fn new(state: StateId, place: Place) -> Self {
        Self { state: state.0 as u16, clock: 0, place, is_wall: false }
    }

    /// How many of its long clocks have run out.
    pub fn laps(self) -> usize {
        self.clock.saturating_sub(BRIEF).into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    pub at: CellId,
    pub things: List<ObjectId, Thing>,
    /// Those in reach of each other, of whom neither is at home. It is sorted, and so is each pair.
    pub pairs: Vec<(Who, Who)>,
    /// The uses left of each spell that is known. One that is never used up has 0.
    pub spells: List<SpellId, Option<u8>>,
    /// A bit for each spell that no longer matters, and so is never learnt.
    pub forgotten_spells: u32,
    /// How many jobs each squad has done.
    pub jobs: Vec<u8>,
    pub is_unseen: bool,
    pub is_lit: bool,
    /// A use of the servant has been spent in this room, and it might still be out.
    pub is_served: bool,
    /// How fast moves have been coming since the world last stood still.
    pub haste: u8,
    /// `fire` was pressed on the last tick, and so cannot be on this one.
    pub has_fired: bool,
    /// The ticks since the game began, for as long as that says how far the player can have got.
    pub age: Option<u8>,
    /// Absent once it has been forgotten.
    pub counters: List<CounterId, Option<u8>>,
    /// What a conversation has emitted, for the next tick. It is sorted.
    pub echoes: Vec<EventId>,
    pub races: Races,
    /// Each thing that has been left in a doorway, with the door and the cell. It is sorted.
    pub blocked: Vec<(ObjectId, DoorId, CellId)>,
    pub is_won: bool,
    /// It has come to a losing ending, or to a conversation that never ends.
    pub is_lost: bool,
}

impl Situation {
    pub fn is_over(&self) -> bool {
        self.is_won || self.is_lost
    }

    /// The player has had all the time in the world.
    pub fn take_time(&mut self) {
        (self.haste, self.has_fired, self.age) = (0, false, None);
    }

    /// All but the things, and where the player is.
    fn circumstances(&self) -> impl Hash + PartialEq + '_ {
        let magic =
            (&self.spells, self.forgotten_spells, self.is_unseen, self.is_lit, self.is_served);
        let story = (&self.counters, &self.echoes, self.is_won, self.is_lost);
        (
            magic,
            story,
            &self.pairs,
            &self.jobs,
            (self.haste, self.has_fired, self.age),
            &self.races,
            &self.blocked,
        )
    }

    /// All but where the player and things are.
    pub fn plot(&self) -> impl Hash + PartialEq + '_ {
        let things = self.things.iter().map(|it| {
            u32::from(it.state) << 9
                | u32::from(it.clock) << 1
                | u32::from(it.place == Place::Forgotten)
        });
        (self.circumstances(), Vec::from_iter(things))
    }

    pub fn plot_hash(&self) -> u64 {
        FxBuildHasher.hash_one(self.plot())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.things.raw[..]) + 2 * self.counters.len()
    }

    /// The spell has not been forgotten.
    pub fn minds(&self, spell: SpellId) -> bool {
        self.forgotten_spells >> spell.0 & 1 == 0
    }

    pub fn is_blocking(&self, object: ObjectId) -> bool {
        self.blocked.iter().any(|it| it.0 == object)
    }

    pub fn block(&mut self, object: ObjectId, door: DoorId, cell: CellId) {
        self.blocked.push((object, door, cell));
        self.blocked.sort_unstable();
    }

    pub fn state(&self, object: ObjectId) -> StateId {
        StateId(self.things[object].state.into())
    }

    pub fn place(&self, object: ObjectId) -> Place {
        self.things[object].place
    }

    /// Those that are not forgotten.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + Clone {
        self.things.keys().filter(|&object| self.place(object) != Place::Forgotten)
    }

    pub fn hands(&self) -> impl Iterator<Item = ObjectId> + Clone {
        self.things.keys().filter(|&object| self.place(object) == Place::Hand)
    }

    pub fn are_paired(&self, one: Who, other: Who) -> bool {
        self.pairs.contains(&(one.min(other), one.max(other)))
    }

    pub fn companions(&self, who: Who) -> Vec<Who> {
        let others = self.pairs.iter().filter(|pair| pair.0 == who || pair.1 == who);
        others.map(|pair| if pair.0 == who { pair.1 } else { pair.0 }).collect()
    }

    pub fn pair(&mut self, one: Who, other: Who) {
        let pair = (one.min(other), one.max(other));
        if let (Err(index), true) = (self.pairs.binary_search(&pair), one != other) {
            self.pairs.insert(index, pair);
        }
    }

    /// As it moves.
    pub fn part(&mut self, who: Who) {
        self.blocked.retain(|it| it.0 != who);
        self.pairs.retain(|pair| pair.0 != who && pair.1 != who);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    Did(Move),
    /// The thing turned out to have been left there.
    Placed(ObjectId, Place),
    Met(Who, Who),
    Stepped(Transition),
    Given(ObjectId),
    /// By a command.
    Moved(Who, CellId),
    Emitted(EventId),
    Ended(Outcome),
    /// By this rule of the point.
    Answered(PointId, usize),
    /// The conversation can never end.
    Endless,
    /// The counters after a conversation.
    Talked(Box<[Option<u8>]>),
}

impl Note {
    /// Where it takes the player.
    pub fn destination(&self) -> Option<CellId> {
        match *self {
            Self::Did(Move::Walk(cell, _) | Move::Drag(_, cell, _)) | Self::Moved(PLAYER, cell) => {
                Some(cell)
            }
            _ => None,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Self::Ended(outcome) = self { Some(*outcome) } else { None }
    }

    /// Whether a command did it.
    pub fn is_commanded(&self) -> bool {
        matches!(
            self,
            Self::Given(_) | Self::Moved(..) | Self::Emitted(_) | Self::Ended(_) | Self::Endless
        )
    }

    pub fn step(&self) -> Option<Transition> {
        if let Self::Stepped(step) = self { Some(*step) } else { None }
    }
}

/// A situation, and how it came about.
#[derive(Clone, Debug)]
pub struct Trail {
    pub now: Situation,
    /// Any player could do it. Otherwise it may take a knack, or be impossible.
    pub is_sure: bool,
    /// It went by something that the author has marked as a dead end.
    pub is_intended: bool,
    /// The hands are full, of things that the situation leaves out.
    pub is_laden: bool,
    pub notes: Vec<Note>,
}

impl Trail {
    pub fn new(now: Situation) -> Self {
        Self { now, is_sure: true, is_intended: false, is_laden: false, notes: Vec::new() }
    }

    pub fn narrow(&mut self, object: ObjectId, place: Place) {
        if std::mem::replace(&mut self.now.things[object].place, place) != place {
            self.notes.push(Note::Placed(object, place));
        }
    }

    pub fn steps(&self) -> impl Iterator<Item = Transition> + Clone {
        self.notes.iter().filter_map(Note::step)
    }
}

//! A game as a graph of situations, one tick apart. Nothing here is a shortcut: a plain search of
//! it is what every verdict means.

mod areas;
mod casting;
mod closure;
mod creatures;
mod crowding;
mod cutting;
mod depths;
mod dragging;
mod facts;
mod floor;
mod guards;
mod moves;
mod observing;
mod pushing;
mod races;
mod rigging;
mod rules;
mod shoving;
mod situation;
mod slicing;
mod splitting;
mod story;
mod talk;
mod tick;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use romancer_game::plot::Variable;
use romancer_game::{
    CounterId, Game, List, NodeId, ObjectId, PointId, RoomId, Side, SpellId, SpellKind, StateId,
};
use rustc_hash::FxHashMap;

pub use areas::Area;
pub use closure::closure;
pub use crowding::Space;
pub use facts::{Fact, changed_by, moves_anything, moves_player};
pub use floor::{CellId, Floors, Site, Sites, Way, home_spots};
pub use guards::{Literal, literals, may, satisfy};
pub use moves::{Choice, Move};
pub use observing::{distance, spot};
pub use rules::{Cue, Rule, Scope, Transition, leads_to, onward};
pub use shoving::{SHOVES, Yard};
pub use situation::{Note, PLAYER, Place, Situation, Thing, Trail, Who};
pub use slicing::{Slice, Stop, is_free_answer};
pub use story::{increase, outcome};
pub use talk::{is_answer, next_point, nodes_started, points_from};
pub use tick::BRIEF;

#[derive(Clone, Default)]
struct Sets {
    all: Vec<Rc<Sites>>,
    numbers: FxHashMap<Rc<Sites>, u32>,
}

#[derive(Clone)]
pub struct Model<'a> {
    pub game: &'a Game,
    pub floors: Rc<Floors>,
    pub rules: List<ObjectId, List<StateId, Rule<'a>>>,
    /// For each object, those that it could ever hear or be heard by.
    pub partners: List<ObjectId, Vec<ObjectId>>,
    /// For each object, those whose guards or talk ask what state it is in.
    pub readers: List<ObjectId, Vec<ObjectId>>,
    /// For each object, those whose guards or talk ask whether it is carried.
    pub searchers: List<ObjectId, Vec<ObjectId>>,
    /// Those that can ever leave their homes.
    pub movers: Vec<ObjectId>,
    /// Those that can ever fight on the player's side.
    pub friends: Vec<ObjectId>,
    /// Those that can be put back, or that a scene may walk back.
    pub can_come_home: List<ObjectId, bool>,
    /// Whether anything listens for each spell's event.
    pub is_heard: List<SpellId, bool>,
    pub spaces: List<RoomId, Space>,
    /// The player can never go from a room to one that is less deep.
    pub depths: List<RoomId, usize>,
    pub home: Place,
    /// Some conversation could go in too many ways, and not all were followed.
    pub is_overwhelmed: Cell<bool>,
    /// Floors are still cut by fixtures that have been forgotten, and only what is still there can
    /// fill the hands. Otherwise a proof is quicker, but may be left in doubt.
    pub is_refined: bool,
    ceilings: List<CounterId, u8>,
    /// For each room, all that could do anything while the player is there.
    casts: List<RoomId, Vec<ObjectId>>,
    sets: RefCell<Sets>,
    // The rest is worked out when it is first asked for.
    onward: List<NodeId, OnceCell<Vec<PointId>>>,
    passes: List<PointId, OnceCell<Option<i32>>>,
    slices: RefCell<FxHashMap<List<PointId, bool>, Rc<slicing::Marks>>>,
}

impl<'a> Model<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self::with_extras(game, &[])
    }

    /// No floor is cut for these, which are taken to be in reach from all of their rooms. So it is the
    /// game's own model only once they have been forgotten. They are sorted.
    pub fn with_extras(game: &'a Game, extras: &[ObjectId]) -> Self {
        let objects = game.objects.keys();
        let rules: List<ObjectId, _> =
            objects.clone().map(|object| rules::rules_of(game, object)).collect();
        let is_heard_by = |emitter: ObjectId, listener: ObjectId| {
            let mut events = rules[emitter].iter().filter_map(|rule| rule.event);
            events.any(|(event, _)| rules[listener].iter().any(|it| it.hears(Cue::Event(event))))
        };
        let mut partners = List::<ObjectId, _>::from(vec![Vec::new(); rules.len()]);
        for one in objects.clone().filter(|&it| rules[it].iter().any(|it| it.event.is_some())) {
            for other in objects.clone().filter(|&it| it != one && is_heard_by(one, it)) {
                partners[one].push(other);
                partners[other].push(one);
            }
        }
        for own in &mut partners {
            own.sort_unstable();
            own.dedup();
        }
        let can_move = |&it: &ObjectId| {
            game.objects[it].is_given
                || rules[it].iter().any(|rule| rule.is_mobile() || rule.state.is_walked)
        };
        let movers: Vec<_> = objects.clone().filter(can_move).collect();
        let floors = Floors::new(game, &partners, |it| !movers.contains(&it), extras);
        let is_at_large = |it: ObjectId| {
            game.objects[it].is_given
                || game.can_leave_room(it)
                || rules[it].iter().any(|rule| rule.state.flags.worldwide && rule.timer.is_some())
        };
        let mut casts = List::<RoomId, _>::from(vec![Vec::new(); game.rooms.len()]);
        for object in objects.clone() {
            let mut rooms = match is_at_large(object) {
                true => Vec::from_iter(game.rooms.keys()),
                false => floors.homes[object].iter().map(|&it| floors.cells[it].room).collect(),
            };
            rooms.dedup();
            rooms.into_iter().for_each(|room| casts[room].push(object));
        }
        // Only these are put back to the pixel, as their homes then tell nothing else apart.
        let is_aloof = |it: ObjectId| {
            let is_local = |it: ObjectId| {
                rules[it].iter().any(|it| it.event.is_some_and(|it| it.1 == Scope::Local))
            };
            let can_meet = |&other: &ObjectId| {
                can_move(&other)
                    && [(it, other), (other, it)]
                        .iter()
                        .any(|&(a, b)| is_local(a) && is_heard_by(a, b))
            };
            rules[it].iter().all(|it| !it.hears(Cue::Touch) && it.is_handy())
                && !partners[it].iter().any(can_meet)
        };
        let can_come_home = objects
            .clone()
            .map(|it| is_aloof(it) || rules[it].iter().any(|it| it.state.is_walked))
            .collect();
        let is_friend =
            |&it: &ObjectId| rules[it].iter().any(|it| it.fights_for == Some(Side::Friendly));
        let is_awaited = |event| rules::is_awaited(game, event, None);
        let mut model = Self {
            game,
            casts,
            partners,
            depths: List::new(),
            readers: List::new(),
            searchers: List::new(),
            movers,
            friends: objects.filter(is_friend).collect(),
            can_come_home,
            is_heard: game.spells.iter().map(|spell| spell.event.is_some_and(is_awaited)).collect(),
            spaces: crowding::spaces(game),
            home: Place::at(floors.home),
            is_overwhelmed: Cell::new(false),
            is_refined: false,
            ceilings: story::ceilings(game),
            floors: Rc::new(floors),
            rules,
            sets: RefCell::default(),
            onward: vec![OnceCell::new(); game.plot.entries.len()].into(),
            passes: vec![OnceCell::new(); game.plot.talk.len()].into(),
            slices: RefCell::default(),
        };
        model.depths = model.find_depths();
        model.readers = model.askers(Variable::State);
        model.searchers = model.askers(Variable::Place);
        model
    }

    /// For each object, those that ask about this variable of it.
    fn askers(&self, variable: fn(ObjectId) -> Variable) -> List<ObjectId, Vec<ObjectId>> {
        let mut askers = List::<ObjectId, _>::from(vec![Vec::new(); self.rules.len()]);
        for (asker, states) in self.game.plot.steps.iter_enumerated() {
            let rules = states.iter().flatten().flat_map(|step| self.talk_of(step).chain([step]));
            for asked in rules.flat_map(|rule| rule.guard.variables()) {
                if let Variable::State(it) | Variable::Place(it) = asked
                    && variable(it) == asked
                    && askers[it].last() != Some(&asker)
                {
                    askers[it].push(asker);
                }
            }
        }
        askers
    }

    /// In table order, all that is not forgotten and might do anything where the player is.
    pub fn nearby(&self, now: &Situation) -> impl Iterator<Item = ObjectId> {
        self.casts[self.room(now)]
            .iter()
            .copied()
            .filter(move |&it| now.place(it) != Place::Forgotten)
    }

    pub fn live(&self, now: &Situation) -> impl Iterator<Item = ObjectId> {
        self.nearby(now).filter(move |&object| self.may_be_live(now, object))
    }

    /// Before the first tick.
    pub fn start(&self) -> Situation {
        let (game, player) = (self.game, &self.game.player);
        let mut start = Situation {
            at: self.floors.cell_at(player.room, (player.at.x, player.at.y)),
            things: vec![Thing::new(StateId::FIRST, self.home); game.objects.len()].into(),
            pairs: Vec::new(),
            spells: game.spells.iter().map(|it| it.known.then(|| it.uses.unwrap_or(0))).collect(),
            forgotten_spells: 0,
            jobs: vec![0; game.squads.len()],
            is_unseen: false,
            is_lit: false,
            is_served: false,
            haste: 0,
            // Whatever started the game is not also a first press.
            has_fired: true,
            age: Some(0),
            counters: game
                .story
                .counters
                .iter()
                .zip(&self.ceilings)
                .map(|(it, &most)| Some(it.start.min(most)))
                .collect(),
            echoes: Vec::new(),
            races: Default::default(),
            blocked: Vec::new(),
            is_won: false,
            is_lost: false,
        };
        game.objects.keys().for_each(|object| self.cast_off(&mut start, object));
        start
    }

    pub fn rule(&self, now: &Situation, object: ObjectId) -> &Rule<'a> {
        &self.rules[object][now.state(object)]
    }

    /// Those of the states before and after a step.
    pub fn ends(&self, step: Transition) -> [&Rule<'a>; 2] {
        [step.from, step.next].map(|it| &self.rules[step.object][it])
    }

    pub fn room(&self, now: &Situation) -> RoomId {
        self.floors.cells[now.at].room
    }

    pub fn is_ever_solid(&self, object: ObjectId) -> bool {
        self.rules[object].iter().any(|rule| rule.solid.is_some())
    }

    /// Each set is kept once, so that places can be compared by number. It must not be empty.
    pub fn place_among(&self, sites: Sites) -> Place {
        if let (Some(only), 1) = (sites.minimum(), sites.count_ones(..)) {
            return Place::at(only);
        }
        let sets = &mut *self.sets.borrow_mut();
        Place::Among(*sets.numbers.entry(Rc::new(sites)).or_insert_with_key(|sites| {
            sets.all.push(Rc::clone(sites));
            sets.all.len() as u32 - 1
        }))
    }

    pub fn sites(&self, place: Place) -> Rc<Sites> {
        match place {
            Place::Among(number) => Rc::clone(&self.sets.borrow().all[number as usize]),
            Place::At(site) => Rc::new(self.floors.sites([site as usize])),
            Place::Forgotten | Place::Hand => Rc::new(self.floors.sites([])),
        }
    }

    pub fn bytes_in_sets(&self) -> usize {
        self.sets.borrow().all.len() * (self.floors.home / 8 + 160)
    }

    pub fn allows(&self, place: Place, site: Site) -> bool {
        match place {
            Place::Among(number) => self.sets.borrow().all[number as usize][site],
            _ => place == Place::at(site),
        }
    }

    /// The rooms that a thing may be in, some perhaps twice.
    pub fn rooms_of(&self, now: &Situation, object: ObjectId) -> Vec<RoomId> {
        let (floors, room) = (&self.floors, |cell: &CellId| self.floors.cells[*cell].room);
        let sites = match now.place(object) {
            Place::Forgotten => return Vec::new(),
            Place::Hand => return vec![room(&now.at)],
            place if place == self.home => return floors.homes[object].iter().map(room).collect(),
            Place::At(cell) => return vec![room(&(cell as usize))],
            place => self.sites(place),
        };
        let mut rooms = floors.rooms_in(&sites);
        rooms.extend(floors.homes[object].iter().filter(|_| sites[floors.home]).map(room));
        rooms
    }

    pub fn may_be_live(&self, now: &Situation, object: ObjectId) -> bool {
        let (room, floors) = (self.room(now), &self.floors);
        match now.place(object) {
            Place::Forgotten => false,
            Place::Hand => true,
            place if place == self.home => floors.home_in(object, room).is_some(),
            Place::At(cell) => floors.cells[cell as usize].room == room,
            Place::Among(number) => {
                let sites = &self.sets.borrow().all[number as usize];
                floors.has_part_of(sites, room)
                    || (sites[floors.home] && floors.home_in(object, room).is_some())
            }
        }
    }

    /// How far off the one is heard by the other, in their present states.
    pub fn tells(&self, now: &Situation, emitter: ObjectId, listener: ObjectId) -> Option<Scope> {
        let (event, scope) = self.rule(now, emitter).event?;
        let are_both_there =
            [emitter, listener].iter().all(|&it| now.place(it) != Place::Forgotten);
        (are_both_there && emitter != listener && self.rule(now, listener).hears(Cue::Event(event)))
            .then_some(scope)
    }

    /// Whether it would matter if the two were in reach of each other.
    pub fn would_react(&self, now: &Situation, one: Who, other: Who) -> bool {
        match (one.min(other), one.max(other)) {
            (object, PLAYER) => {
                let mut partners = self.partners[object].iter();
                self.rule(now, object).hears(Cue::Touch)
                    || partners.any(|&it| {
                        now.place(it) == Place::Hand && self.would_react(now, it, object)
                    })
            }
            _ => [(one, other), (other, one)]
                .iter()
                .any(|&(a, b)| self.tells(now, a, b) == Some(Scope::Local)),
        }
    }

    /// It would react with something that is not fixed at its own home.
    pub fn is_touchy(&self, now: &Situation, object: ObjectId) -> bool {
        let is_fixture =
            |other| now.place(other) == self.home && !self.rule(now, other).is_mobile();
        self.partners[object].iter().any(|&it| self.would_react(now, object, it) && !is_fixture(it))
    }

    /// What may stand in a way, with half the width that it would have to have.
    pub fn barriers(&self, way: &Way) -> impl Iterator<Item = (ObjectId, Option<i32>)> {
        let [from, to] = [way.from, way.to].map(|cell| &self.floors.cells[cell].footprints);
        let is_walked = way.door.is_none();
        let entered = to.iter().filter(move |footprint| is_walked && !from.contains(footprint));
        let door =
            [way.door, way.landing].map(|door| self.game.doors[door?].object).into_iter().flatten();
        entered.map(|&(object, half)| (object, Some(half))).chain(door.map(|object| (object, None)))
    }

    /// Only a thing that is still at home blocks anything.
    pub fn blocks(&self, now: &Situation, (object, half): (ObjectId, Option<i32>)) -> bool {
        let solid = self.rule(now, object).solid;
        (now.place(object) == self.home || now.things[object].is_wall)
            && solid.is_some()
            && half.is_none_or(|it| Some(it) == solid)
    }

    /// Those that stand in a way now.
    pub fn blockers(&self, now: &Situation, way: &Way) -> impl Iterator<Item = ObjectId> {
        self.barriers(way).filter(move |&it| self.blocks(now, it)).map(|it| it.0)
    }

    /// Whether a solid is over the cell, other than `own`.
    pub fn is_covered(&self, now: &Situation, cell: CellId, own: Option<ObjectId>) -> bool {
        let mut others = self.floors.cells[cell].footprints.iter().filter(|it| Some(it.0) != own);
        others.any(|&(other, half)| self.blocks(now, (other, Some(half))))
    }

    /// The solid things that have been left in a doorway.
    pub fn lodgers(&self, now: &Situation, way: &Way) -> impl Iterator<Item = ObjectId> {
        let there = now.blocked.iter().filter(move |it| (Some(it.1), it.2) == (way.door, way.from));
        there.map(|it| it.0).filter(move |&it| self.rule(now, it).solid.is_some())
    }

    #[inline]
    pub fn is_open(&self, now: &Situation, way: &Way) -> bool {
        (way.is_clear && now.blocked.is_empty()) || self.is_open_by_now(now, way)
    }

    fn is_open_by_now(&self, now: &Situation, way: &Way) -> bool {
        self.blockers(now, way).next().is_none() && self.lodgers(now, way).next().is_none()
    }

    /// A known spell of this kind that can be cast at will, with no other effect.
    pub fn endless(&self, now: &Situation, kind: SpellKind) -> Option<SpellId> {
        now.spells.keys().find(|&id| {
            let is_plain = self.game.spells[id].kind == kind && !self.is_heard[id];
            now.spells[id].is_some() && is_plain && self.is_endless(id)
        })
    }

    pub fn is_endless(&self, spell: SpellId) -> bool {
        let spell = &self.game.spells[spell];
        let player = &self.game.player;
        spell.uses.is_none()
            && (spell.cost == 0 || (player.recovery > 0 && spell.cost < player.energy))
    }
}

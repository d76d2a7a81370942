//! All the moves that lead out of a class.

use std::collections::VecDeque;

use romancer_game::{List, ObjectId, RoomId, Slice, SpellId, SpellKind};
use rustc_hash::FxHashSet;

use super::classes::Class;
use super::departure::Departure;
use super::puzzles::Puzzle;
use crate::model::{CellId, Choice, Cue, Model, Move, PLAYER, Place, Sites, Situation, Trail};

fn stays_inside(
    model: &Model<'_>,
    class: &Class,
    choice: &Choice,
    at: CellId,
    held: Option<ObjectId>,
) -> bool {
    let is_rest =
        |object, site| class.is_pooled(object) && model.allows(class.now.place(object), site);
    match choice.action {
        Move::Walk(cell, _) => {
            held.and_then(|object| class.range(object)).unwrap_or(&class.domain)[cell]
        }
        Move::Take(object) => {
            class.range(object).is_some_and(|range| range[at])
                && choice.servant.is_none_or(|spell| model.is_endless(spell))
                && held.is_none_or(|other| !model.would_react(&class.now, object, other))
        }
        Move::Drop(object, site) => {
            is_rest(object, site) && choice.servant.is_none_or(|spell| model.is_endless(spell))
        }
        Move::Push(object, cell) => {
            choice.stirred().is_none() && is_rest(object, cell) && class.domain[cell]
        }
        _ => false,
    }
}

/// Whether the move means something else with this in hand.
fn concerns(model: &Model<'_>, class: &Class, choice: &Choice, held: ObjectId) -> bool {
    match choice.action {
        Move::Walk(cell, _) => class.domain[cell],
        Move::Stir(who) => who == PLAYER,
        Move::Use(object) => object == held || model.searchers[held].contains(&object),
        Move::Drop(object, _) | Move::Block(object, _) => object == held,
        Move::Take(object) => model.would_react(&class.now, object, held),
        _ => false,
    }
}

fn departures_at(
    model: &Model<'_>,
    class: &Class,
    at: CellId,
    held: Option<ObjectId>,
) -> Vec<Departure> {
    let mut start = Trail::new(class.now.clone());
    start.now.at = at;
    if let Some(object) = held {
        start.now.things[object].place = Place::Hand;
    }
    let mut departures = Vec::new();
    for trail in model.split(start, &[]) {
        let waits = (!model.is_still(&trail.now)).then(|| Choice::new(Move::Wait, true));
        let is_calm = waits.is_none() || model.is_calm(&trail.now);
        let moves = model.choices(&trail.now).into_iter();
        for choice in
            waits.into_iter().chain(moves.map(|it| Choice { is_sure: it.is_sure && is_calm, ..it }))
        {
            if !stays_inside(model, class, &choice, at, held)
                && held.is_none_or(|it| concerns(model, class, &choice, it))
            {
                departures.push(Departure {
                    hands: Vec::from_iter(held),
                    trail: trail.clone(),
                    choice,
                });
            }
        }
    }
    departures
}

/// The rooms that are all alike, as they hold only what could as well be anywhere, and are quiet.
fn dull_rooms(
    model: &Model<'_>,
    class: &Class,
    counts: impl Fn(ObjectId) -> bool,
) -> List<RoomId, bool> {
    let (floors, now) = (&model.floors, &class.now);
    let sets = class
        .pools
        .iter()
        .filter(|it| counts(it.object))
        .flat_map(|it| Some([it.range.clone()?, model.sites(now.place(it.object))]));
    let quiet = sets.flatten().fold((*class.domain).clone(), |cells, set| &cells & &*set);
    let is_dull = |room: RoomId| {
        let mut cells = floors.rooms[room].clone();
        !model.game.rooms[room].dark
            && cells
                .all(|cell| quiet[cell] && floors.cells[cell].exits.iter().all(|way| quiet[way.to]))
    };
    let mut rooms: List<RoomId, _> = model.game.rooms.keys().map(is_dull).collect();
    for object in now.objects().filter(|&it| now.place(it) != Place::Hand && counts(it)) {
        match class.range(object) {
            Some(_) => rooms[model.game.objects[object].room] = false,
            None => model.rooms_of(now, object).into_iter().for_each(|room| rooms[room] = false),
        }
    }
    rooms
}

/// Each move with nothing pooled in hand, or by means of one thing, nearest first. Then each that
/// the servant makes, and each that has been found worth trying again with more in hand.
pub struct Departures<'a> {
    model: &'a Model<'a>,
    class: &'a Class,
    puzzle: Option<&'a Puzzle<'a>>,
    cells: std::vec::IntoIter<CellId>,
    /// Each thing that can be carried, where, and whether it can be of use just anywhere.
    carried: Vec<(ObjectId, &'a Sites, bool)>,
    is_dull: List<RoomId, bool>,
    /// With one of these in hand, or with nothing, there is nothing to do in a dull room.
    idle: Vec<Option<ObjectId>>,
    ready: VecDeque<Departure>,
    served: VecDeque<Departure>,
    variations: VecDeque<Departure>,
    tried: FxHashSet<(Situation, Choice)>,
    /// The pooled things that the last departure has not yet been varied with.
    unvaried: Vec<ObjectId>,
    /// The last departure has been varied with hands that are taken to be full.
    has_been_laden: bool,
}

impl<'a> Departures<'a> {
    pub fn new(model: &'a Model<'a>, class: &'a Class) -> Self {
        Self::from_cells(model, class, |_| true, dull_rooms(model, class, |_| true))
    }

    /// Only those of the puzzle. Other things are carried only to fill the hands.
    pub fn within(model: &'a Model<'a>, class: &'a Class, puzzle: &'a Puzzle<'a>) -> Self {
        let mut all =
            Self::from_cells(model, class, |_| true, dull_rooms(model, class, |it| puzzle.has(it)));
        all.carried.retain(|it| puzzle.has(it.0));
        Self { puzzle: Some(puzzle), ..all }
    }

    /// Only those that are made in these rooms, or on the way in.
    pub fn into_rooms(model: &'a Model<'a>, class: &'a Class, rooms: &Slice<RoomId, bool>) -> Self {
        let (cells, none) = (&model.floors.cells, vec![false; rooms.len()].into());
        let leads_in = |cell: CellId| cells[cell].exits.iter().any(|way| rooms[cells[way.to].room]);
        Self::from_cells(model, class, |&cell| rooms[cells[cell].room] || leads_in(cell), none)
    }

    fn from_cells(
        model: &'a Model<'a>,
        class: &'a Class,
        is_wanted: impl Fn(&CellId) -> bool,
        is_dull: List<RoomId, bool>,
    ) -> Self {
        let now = &class.now;
        let is_servant = |it: SpellId| {
            now.spells[it].is_some() && model.game.spells[it].kind == SpellKind::Servant
        };
        let has_servant = now.spells.keys().any(is_servant);
        let has_use = |it| {
            let rule = model.rule(now, it);
            has_servant
                || rule.hears(Cue::Use)
                || rule.solid.is_some()
                || !model.searchers[it].is_empty()
                || model.is_touchy(now, it)
        };
        let carried = class
            .pools
            .iter()
            .filter_map(|it| Some((it.object, it.range.as_deref()?, has_use(it.object))));
        let mut cells = model.floors.spread(class.entry, false, |way| class.domain[way.to]);
        let mut seen = model.floors.sites([]);
        cells.retain(|cell| {
            let is_first = !seen[*cell] && is_wanted(cell);
            if is_first {
                seen.union_with(&model.area(now, *cell).cells);
            }
            is_first
        });
        Self {
            model,
            class,
            cells: cells.into_iter(),
            carried: carried.collect(),
            is_dull,
            idle: Vec::new(),
            ready: VecDeque::new(),
            served: VecDeque::new(),
            variations: VecDeque::new(),
            tried: FxHashSet::default(),
            unvaried: Vec::new(),
            puzzle: None,
            has_been_laden: false,
        }
    }

    fn look_at(&mut self, cell: CellId) {
        let (model, class, floors) = (self.model, self.class, &self.model.floors);
        let here = model.area(&class.now, cell);
        let has_business = |&&(object, range, has_use): &&(ObjectId, &Sites, bool)| {
            let place = class.now.place(object);
            let is_by_home = || floors.zones[object][cell] && !model.allows(place, floors.home);
            let mut exits = here.exits.iter();
            range[cell]
                && (has_use
                    || is_by_home()
                    || !model.allows(place, cell)
                    || exits.any(|way| !range[way.to] && class.domain[way.to]))
        };
        let is_dull = self.is_dull[floors.cells[cell].room];
        for held in self.carried.iter().filter(has_business).map(|it| Some(it.0)).chain([None]) {
            if is_dull && self.idle.contains(&held) {
                continue;
            }
            let mut departures = departures_at(model, class, cell, held);
            departures.retain(|it| self.puzzle.is_none_or(|puzzle| puzzle.allows(&it.choice)));
            self.idle.extend((is_dull && departures.is_empty()).then_some(held));
            for it in departures {
                if it.choice.servant.is_some() { &mut self.served } else { &mut self.ready }
                    .push_back(it);
            }
        }
    }

    /// Takes note of one outcome of the last departure.
    pub fn vary(&mut self, departure: &Departure, trail: &Trail, after: &Class) {
        let (model, class) = (self.model, self.class);
        let bring = |object| departure.bringing(model, class, object);
        let involved =
            self.unvaried.extract_if(.., |it| departure.might_involve(model, *it, trail, after));
        let mut varied = Vec::from_iter(involved.filter_map(bring));
        if departure.minds_hands(model, trail, after) && departure.has_a_hand_to_spare(model) {
            // One thing fills a hand as well as another, if it has nothing to do with any gift.
            let is_ballast = |&it: &ObjectId| {
                let is_own = self.puzzle.is_none_or(|puzzle| puzzle.has(it));
                let is_apart = model.partners[it].iter().all(|other| !model.movers.contains(other));
                !is_own || (is_apart && self.unvaried.contains(&it))
            };
            let (ballast, rest): (Vec<_>, Vec<_>) =
                class.pools.iter().map(|it| it.object).partition(is_ballast);
            let count = varied.len();
            let is_plain = |it: &&ObjectId| !model.is_touchy(&class.now, **it);
            match ballast.iter().filter(is_plain).find_map(|&it| bring(it)) {
                Some(one) => varied.push(one),
                None => varied.extend(ballast.into_iter().filter_map(bring)),
            }
            varied.extend(rest.into_iter().filter_map(bring));
            // The hands might have been filled by what a shortcut has used up, or has yet to fetch.
            let things = model.game.objects.iter().filter(|it| it.is_ever_portable());
            let could_be_fuller =
                !model.is_refined && things.count() > model.game.player.carry.into();
            if varied.len() == count
                && !departure.trail.is_laden
                && could_be_fuller
                && !std::mem::replace(&mut self.has_been_laden, true)
            {
                let trail = Trail { is_laden: true, is_sure: false, ..departure.trail.clone() };
                self.variations.push_back(Departure { trail, ..departure.clone() });
            }
        }
        self.variations.extend(
            varied
                .into_iter()
                .filter(|it| self.tried.insert((it.trail.now.clone(), it.choice.clone()))),
        );
    }

    /// Drops those beyond so many, and says whether there were any.
    pub fn limit_variations(&mut self, most: usize) -> bool {
        let excess = self.tried.len().saturating_sub(most).min(self.variations.len());
        self.variations.truncate(self.variations.len() - excess);
        excess > 0
    }

    pub fn bytes(&self) -> usize {
        (self.tried.len() + self.variations.len() + self.served.len())
            * (self.class.now.bytes() + 512)
    }
}

impl Iterator for Departures<'_> {
    type Item = Departure;

    fn next(&mut self) -> Option<Departure> {
        self.has_been_laden = false;
        self.unvaried = self.carried.iter().map(|it| it.0).collect();
        while self.ready.is_empty()
            && let Some(cell) = self.cells.next()
        {
            self.look_at(cell);
        }
        [&mut self.ready, &mut self.served, &mut self.variations]
            .into_iter()
            .find_map(VecDeque::pop_front)
    }
}

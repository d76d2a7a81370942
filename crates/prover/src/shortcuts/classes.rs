//! Merges situations that lead to each other with nothing changing on the way: the player anywhere
//! that has a way there and back, and each thing anywhere that it can be left and fetched from.

use std::rc::Rc;

use romancer_game::{ObjectId, RoomId, SpellKind};

use super::noise::{noise, noise_round};
use crate::model::{CellId, Cue, Model, Note, PLAYER, Place, Sites, Situation, Trail, Way};

/// A thing that can be at any of its sites, at will.
#[derive(Clone)]
pub struct Pool {
    pub object: ObjectId,
    /// Where it can be carried, unless it is pushed or moves by itself.
    pub range: Option<Rc<Sites>>,
}

#[derive(Clone)]
pub struct Class {
    /// With the player in the first cell of the domain, and no pooled thing in hand.
    pub now: Situation,
    pub domain: Rc<Sites>,
    /// Where the player was when it was first met. Moves near there are tried first.
    pub entry: CellId,
    pub pools: Vec<Pool>,
}

impl Class {
    pub fn single(model: &Model<'_>, now: Situation) -> Self {
        Self {
            domain: Rc::new(model.area(&now, now.at).cells.clone()),
            entry: now.at,
            now,
            pools: Vec::new(),
        }
    }

    pub fn is_pooled(&self, object: ObjectId) -> bool {
        self.pools.iter().any(|pool| pool.object == object)
    }

    pub fn range(&self, object: ObjectId) -> Option<&Sites> {
        self.pools.iter().find(|pool| pool.object == object)?.range.as_deref()
    }

    /// Whether it turned on where a thing was left long ago, which cannot be chosen now.
    pub fn is_left_to_fate(&self, trail: &Trail) -> bool {
        trail
            .notes
            .iter()
            .any(|note| matches!(*note, Note::Placed(object, _) if !self.is_pooled(object)))
    }

    /// Whether a situation is one of these, if it is like `member` in all but where the player is.
    pub fn admits(&self, member: &Situation, other: &Situation) -> bool {
        let can_be_there =
            |it| self.range(it).is_none_or(|range| range[member.at] && range[other.at]);
        self.domain[other.at] && other.hands().all(can_be_there)
    }

    /// Whether a situation is one of these, if it is like `member` in all but where things are.
    pub fn contains(&self, model: &Model<'_>, member: &Situation, other: &Situation) -> bool {
        let is_within = |object: ObjectId| match (other.place(object), self.now.place(object)) {
            // It may have been forgotten because of where it was.
            (place, Place::Forgotten) => place == member.place(object),
            (place, own) if place == own => true,
            (Place::Hand, _) => self.range(object).is_some_and(|range| range[other.at]),
            (place, own) => {
                self.is_pooled(object) && model.sites(place).is_subset(&model.sites(own))
            }
        };
        self.domain[other.at] && other.objects().all(is_within)
    }
}

/// A thing must first be settled to be inside or outside these sites.
struct Unsettled(ObjectId, Sites);

enum Hitch {
    Unsettled(Unsettled),
    /// It cannot be put down after all.
    Stuck(ObjectId),
}

/// The classes that a calm situation may be in. There are several if some thing may have been left
/// out of reach, unless `is_free` says that it can be taken not to have been.
pub fn loosen(
    model: &Model<'_>,
    trail: Trail,
    is_free: impl Fn(ObjectId) -> bool,
) -> impl Iterator<Item = (Trail, Class)> {
    let mut pending = vec![(trail, Vec::new())];
    std::iter::from_fn(move || {
        let (mut trail, mut stuck) = pending.pop()?;
        loop {
            match classify(model, &trail.now, &stuck) {
                Ok(class) => return Some((trail, class)),
                Err(Hitch::Stuck(object)) => stuck.push(object),
                Err(Hitch::Unsettled(Unsettled(object, part))) => {
                    if !is_free(object) {
                        let mut rest = trail.clone();
                        rest.narrow(
                            object,
                            model.place_among(&*model.sites(trail.now.place(object)) ^ &part),
                        );
                        pending.push((rest, stuck.clone()));
                    }
                    trail.narrow(object, model.place_among(part));
                }
            }
        }
    })
}

struct Sorter<'a> {
    model: &'a Model<'a>,
    class: Class,
    has_free_hand: bool,
}

fn classify(model: &Model<'_>, now: &Situation, stuck: &[ObjectId]) -> Result<Class, Hitch> {
    let round = |object| noise_round(model, now, object, |other| model.rooms_of(now, other));
    let is_touchy = |object| model.rule(now, object).hears(Cue::Touch);
    let (kept, mut freed): (Vec<_>, Vec<_>) =
        now.hands().partition(|&it| stuck.contains(&it) || is_touchy(it) || round(it)[now.at]);
    let mut noise = noise(model, now);
    kept.iter().for_each(|&object| noise.union_with(&round(object)));
    let is_free = model.is_still(now)
        && !noise[now.at]
        && !now.is_served
        && now.companions(PLAYER).is_empty()
        && !kept.iter().any(|&object| is_touchy(object));
    let has_free_hand = kept.len() < model.game.player.carry.into();
    let mut sorter = Sorter { model, class: Class::single(model, now.clone()), has_free_hand };
    if is_free {
        let domain = model
            .floors
            .round_trips(now.at, |way| way.is_sure && !noise[way.to] && is_plain(model, now, way));
        sorter.class.now.at = domain.minimum().unwrap_or(now.at);
        sorter.class.domain = Rc::new(domain);
        let is_loose = |&object: &ObjectId| {
            now.place(object) != Place::Hand && model.rule(now, object).is_mobile()
        };
        freed.extend(now.objects().filter(is_loose));
        // Lamps say where the rest can be found again.
        freed.sort_by_key(|&object| {
            (!model.rule(now, object).is_lamp, now.place(object) != Place::Hand)
        });
        for object in freed {
            sorter.pool(object).map_err(Hitch::Unsettled)?;
            if sorter.class.now.place(object) == Place::Hand {
                return Err(Hitch::Stuck(object));
            }
        }
    }

    Ok(sorter.class)
}

fn is_plain(model: &Model<'_>, now: &Situation, way: &Way) -> bool {
    model.is_open(now, way) && way.door.is_none_or(|door| !model.game.doors[door].is_dead_end)
}

impl Sorter<'_> {
    /// The cells of rooms in which this could not be found again, or could not be left at will.
    fn darkness(&self, object: ObjectId) -> Sites {
        let (model, now) = (self.model, &self.class.now);
        let is_lit = now.is_lit
            || model.endless(now, SpellKind::Light).is_some()
            || model.rule(now, object).is_lamp;
        let has_lamp = |room: RoomId| {
            now.objects().filter(|&lamp| model.rule(now, lamp).is_lamp).any(|lamp| {
                let rooms = model.rooms_of(now, lamp);
                if self.class.range(lamp).is_some() {
                    rooms.contains(&room)
                } else {
                    rooms == [room] && now.place(lamp) != Place::Hand
                }
            })
        };
        let dark = model.game.rooms.keys().filter(|&it| {
            model.is_cramped(it) || (!is_lit && model.game.rooms[it].dark && !has_lamp(it))
        });
        model.floors.whole(dark)
    }

    fn require_uniform(&self, object: ObjectId, part: &Sites) -> Result<bool, Unsettled> {
        let sites = self.model.sites(self.class.now.place(object));
        match (sites.is_subset(part), sites.is_disjoint(part)) {
            (false, false) => Err(Unsettled(object, &*sites & part)),
            (is_inside, _) => Ok(is_inside),
        }
    }

    /// Where it can be carried, and where it can be left.
    fn carriage(&self, object: ObjectId, noise: &Sites) -> Option<(Rc<Sites>, Sites)> {
        let (model, now, domain) = (self.model, &self.class.now, &self.class.domain);
        let (floors, sites, dark) =
            (&model.floors, model.sites(now.place(object)), self.darkness(object));
        let (home, zone) = (floors.homes[object][0], &floors.zones[object]);
        let has_servant = model.endless(now, SpellKind::Servant).is_some();
        let is_calm_at_home = model.can_put_back(now, object)
            && !noise[home]
            && !dark[home]
            && !model.is_touchy(now, object);
        let is_quiet = |cell: &CellId| domain[*cell] && !noise[*cell];
        let by_home = zone.ones().filter(|_| sites[floors.home] && is_calm_at_home);
        let in_hand = (now.place(object) == Place::Hand).then_some(self.class.entry);
        let start = sites
            .ones()
            .filter(|&site| site != floors.home && !dark[site])
            .chain(by_home)
            .chain(in_hand)
            .find(is_quiet)
            .or_else(|| {
                let rooms = model.rooms_of(now, object).into_iter().filter(|_| has_servant);
                rooms.flat_map(|room| floors.rooms[room].clone()).find(is_quiet)
            })?;
        let range = match domain.is_disjoint(noise) {
            true => Rc::clone(domain),
            false => Rc::new(floors.round_trips(start, |way| {
                way.is_sure && is_quiet(&way.to) && is_plain(model, now, way)
            })),
        };
        let mut rests =
            if has_servant { floors.whole(floors.rooms_in(&range)) } else { (*range).clone() };
        let is_home_in_reach = !range.is_disjoint(zone) || (has_servant && rests[home]);
        rests.difference_with(noise);
        rests.difference_with(&dark);
        rests.set(floors.home, is_calm_at_home && is_home_in_reach);
        (!rests.is_clear()).then_some((range, rests))
    }

    /// Where it can be pushed, or can stray.
    fn drift(&self, object: ObjectId, noise: &Sites) -> Option<Sites> {
        let (model, now, domain) = (self.model, &self.class.now, &self.class.domain);
        let (rule, seen) =
            (model.rule(now, object), model.floors.whole(model.floors.rooms_in(domain)));
        let allowed = if rule.roams { &seen } else { &**domain };
        let is_quiet = |cell: &CellId| allowed[*cell] && !noise[*cell];
        let start = model.sites(now.place(object)).ones().find(is_quiet)?;
        let can_go = |way: &Way| match rule.roams {
            true => model.can_stray(now, object, way) == Some(true),
            false => {
                model.can_push_along(now, object, way) == Some(true)
                    && model.is_open(now, way)
                    && !rule.state.is_dead_end
            }
        };
        Some(model.floors.round_trips(start, |way| is_quiet(&way.to) && can_go(way)))
    }

    fn pool(&mut self, object: ObjectId) -> Result<(), Unsettled> {
        let (model, now) = (self.model, &self.class.now);
        let rule = model.rule(now, object);
        let is_lodged = now.is_blocking(object) || model.game.objects[object].door.is_some();
        if is_lodged || !now.companions(object).is_empty() {
            return Ok(());
        }
        let noise = noise_round(model, now, object, |other| {
            self.class.range(other).map_or_else(
                || model.rooms_of(now, other),
                |range| self.model.floors.rooms_in(range),
            )
        });
        let can_carry = rule.is_portable() && self.has_free_hand && !rule.hears(Cue::Touch);
        let carried =
            can_carry.then(|| self.carriage(object, &noise)).flatten().map(|it| (Some(it.0), it.1));
        let drifting = || {
            (rule.roams || (model.can_shift(now, object) && model.is_shifted_quietly(now, object)))
                .then(|| Some((None, self.drift(object, &noise)?)))?
        };
        let Some((range, rests)) = carried.or_else(drifting) else { return Ok(()) };
        if self.require_uniform(object, &rests)? {
            self.class.now.things[object].place = model.place_among(rests);
            self.class.pools.push(Pool { object, range });
        }
        Ok(())
    }
}

//! Whether a thing is possible yet, and because of which feats.

use romancer_game::{EventId, ObjectId, RoomId, SpellId, SpellKind, StateId};

use super::{Future, Why};
use crate::model::{CellId, Cue, Scope, Transition, Way};

impl<'a> Future<'a> {
    pub(super) fn why_open(&self, way: &Way) -> Option<Why> {
        let (model, now) = (self.model, self.now);
        let barriers = model.barriers(way).filter(|&it| model.blocks(now, it));
        let mut barriers = barriers.chain(model.lodgers(now, way).map(|it| (it, None)));
        barriers.try_fold(Why::default(), |why, (object, half)| {
            let is_clear =
                |solid: Option<i32>| solid.is_none() || half.is_some_and(|it| Some(it) != solid);
            let cleared = self.why_in(object, |state| is_clear(model.rules[object][state].solid));
            Some(self.both(why, cleared.or(self.carried[object]).or(self.loose[object])?))
        })
    }

    pub(super) fn why_in(
        &self,
        object: ObjectId,
        is_wanted: impl Fn(StateId) -> bool,
    ) -> Option<Why> {
        let whys = self.states[object].iter_enumerated();
        whys.filter_map(|(state, why)| why.filter(|_| is_wanted(state))).min()
    }

    fn is_current(&self, room: RoomId) -> bool {
        self.depth.is_none_or(|it| it == self.model.depths[room])
    }

    fn why_within(&self, rooms: impl IntoIterator<Item = RoomId>) -> Option<Why> {
        rooms
            .into_iter()
            .filter(|&it| self.is_current(it))
            .filter_map(|room| self.rooms[room])
            .min()
    }

    fn travels(&self, object: ObjectId) -> Option<Why> {
        self.why_in(object, |state| self.model.rules[object][state].travels)
    }

    pub(super) fn why_live(&self, object: ObjectId) -> Option<Why> {
        let in_room = self.why_within(self.first_rooms[object].iter().copied());
        in_room.or(self.carried[object]).or_else(|| self.travels(object))
    }

    fn is_pinned(&self, object: ObjectId) -> bool {
        self.now.place(object) == self.model.home
            && self.carried[object].is_none()
            && self.loose[object].is_none()
    }

    fn zone(&self, object: ObjectId) -> impl Iterator<Item = CellId> + use<'a> {
        let floors = &self.model.floors;
        let rooms = floors.homes[object].iter().map(|&home| floors.cells[home].room);
        rooms
            .flat_map(|room| floors.rooms[room].clone())
            .filter(move |&cell| floors.zones[object][cell])
    }

    fn why_touched(&self, object: ObjectId) -> Option<Why> {
        if self.now.place(object) != self.model.home {
            return self.why_live(object);
        }
        let zone =
            self.zone(object).filter(|&it| self.is_current(self.model.floors.cells[it].room));
        let at_home = zone.filter_map(|cell| self.cells[cell]).min();
        at_home.or_else(|| {
            let moved = self.carried[object].or(self.loose[object])?;
            Some(self.both(self.why_live(object)?, moved))
        })
    }

    fn why_cast(&self, is_wanted: impl Fn(SpellId) -> bool) -> Option<Why> {
        self.spells.keys().filter(|&spell| is_wanted(spell)).find_map(|spell| self.spells[spell])
    }

    pub(super) fn why_kind(&self, kind: SpellKind) -> Option<Why> {
        self.why_cast(|spell| self.model.game.spells[spell].kind == kind)
    }

    pub(super) fn why_handled(&self, object: ObjectId) -> Option<Why> {
        let by_servant =
            || Some(self.both(self.why_live(object)?, self.why_kind(SpellKind::Servant)?));
        self.why_touched(object).or_else(by_servant)
    }

    fn why_lit(&self, object: ObjectId) -> Option<Why> {
        let (model, game) = (self.model, self.model.game);
        let is_dark = self.first_rooms[object].iter().all(|&room| game.rooms[room].dark)
            && game.objects[object].door.is_none()
            && !self.now.is_lit;
        let by_lamp = |lamp: ObjectId| {
            Some(self.both(
                self.why_in(lamp, |state| model.rules[lamp][state].is_lamp)?,
                self.why_together(lamp, object)?,
            ))
        };
        let otherwise = || {
            self.carried[object]
                .or_else(|| self.travels(object))
                .or_else(|| self.why_kind(SpellKind::Light))
        };
        if is_dark {
            otherwise().or_else(|| self.now.objects().find_map(by_lamp))
        } else {
            Some(Why::default())
        }
    }

    /// For taking and using.
    pub(super) fn why_found(&self, object: ObjectId) -> Option<Why> {
        Some(self.both(self.why_handled(object)?, self.why_lit(object)?))
    }

    pub fn is_in_the_dark(&self, object: ObjectId) -> bool {
        self.why_lit(object).is_none()
    }

    /// Whether another step, on `presence`, always comes first while the player can be seen.
    pub fn needs_stealth(&self, step: Transition) -> bool {
        let rule = &self.model.rules[step.object][step.from];
        let is_later = |presence: &Transition| match step.cue {
            Cue::After(_) if rule.state.flags.worldwide => false,
            Cue::After(ticks) if ticks > 1 => {
                self.now.things[step.object].clock == 0 || presence.index < step.index
            }
            _ => presence.index < step.index,
        };
        !self.now.is_unseen
            && rule
                .exits
                .iter()
                .filter(|exit| exit.cue == Cue::Presence && !exit.is_guarded)
                .any(is_later)
    }

    pub(super) fn why_towed(&self, object: ObjectId) -> Option<Why> {
        let state = self.why_in(object, |state| self.model.rules[object][state].is_load)?;
        Some(self.both(state, self.why_kind(SpellKind::Tether)?))
    }

    /// The wall that it can only ever be pushed along.
    pub fn lane(&self, object: ObjectId) -> Option<i32> {
        let floors = &self.model.floors;
        let sites = self.model.sites(self.now.place(object));
        let mut lanes = sites.ones().map(|site| floors.cells[floors.cell_of(object, site)].lane);
        lanes
            .next()?
            .filter(|&lane| self.is_only_pushed(object) && lanes.all(|other| other == Some(lane)))
    }

    pub fn is_only_pushed(&self, object: ObjectId) -> bool {
        let is_free = |state: StateId| {
            self.model.rules[object][state].roams || self.model.rules[object][state].state.is_walked
        };
        self.model.floors.pushes[object].is_some()
            && self.carried[object].is_none()
            && self.why_towed(object).is_none()
            && self.why_in(object, is_free).is_none()
    }

    /// Whether one thing could be pushed to another's home, if nothing were in the way that could go.
    fn can_be_pushed_to(&self, object: ObjectId, other: ObjectId) -> bool {
        let (floors, sites) = (&self.model.floors, self.model.sites(self.now.place(object)));
        let can_go = |way: &Way| {
            floors.pushes[object].iter().all(|it| it.between.contains_key(&(way.from, way.to)))
        };
        let mut cells = sites.ones().map(|site| floors.cell_of(object, site));
        cells.any(|cell| !floors.flood(cell, false, can_go).is_disjoint(&floors.zones[other]))
    }

    fn why_together(&self, one: ObjectId, other: ObjectId) -> Option<Why> {
        let shared =
            self.first_rooms[one].iter().copied().filter(|it| self.first_rooms[other].contains(it));
        let brought = |it: ObjectId, to| {
            Some(self.both(self.carried[it].or_else(|| self.travels(it))?, self.why_live(to)?))
        };
        self.why_within(shared).or_else(|| brought(one, other)).or_else(|| brought(other, one))
    }

    pub fn can_meet(&self, one: ObjectId, other: ObjectId) -> bool {
        self.why_together(one, other).is_some()
    }

    fn why_near(&self, one: ObjectId, other: ObjectId) -> Option<Why> {
        let together = self.why_together(one, other)?;
        let (fixed, other) = if self.is_pinned(one) { (one, other) } else { (other, one) };
        if !self.is_pinned(fixed) {
            return Some(together);
        }
        let (floors, place) = (&self.model.floors, self.now.place(other));
        let may_be_home = self.model.allows(place, floors.home) || self.carried[other].is_some();
        let lies_there = |cell| {
            self.model.allows(place, cell) || (may_be_home && floors.homes[other].contains(&cell))
        };
        if self.zone(fixed).any(lies_there) {
            return Some(together);
        }
        let brought =
            self.carried[other].and_then(|why| Some(self.both(why, self.why_handled(fixed)?)));
        let can_come = || !self.is_only_pushed(other) || self.can_be_pushed_to(other, fixed);
        brought.or_else(|| Some(self.both(together, self.loose[other].filter(|_| can_come())?)))
    }

    fn why_told_by(&self, object: ObjectId, other: ObjectId, event: EventId) -> Option<Why> {
        self.states[other].iter().zip(&self.model.rules[other]).find_map(|(why, rule)| {
            let (why, (_, scope)) = ((*why)?, rule.event.filter(|it| it.0 == event)?);
            let heard = match scope {
                Scope::World => self.why_live(object)?,
                Scope::Room => self.why_together(object, other)?,
                Scope::Local => self.why_near(object, other)?,
            };
            Some(self.both(why, heard))
        })
    }

    /// Those whose events could set off a step.
    pub fn tellers(&self, Transition { object, cue, .. }: Transition) -> Vec<ObjectId> {
        let Cue::Event(event) = cue else { return Vec::new() };
        let others = self.model.partners[object].iter().copied();
        others.filter(|&it| self.why_told_by(object, it, event).is_some()).collect()
    }

    fn why_told(&self, object: ObjectId, event: EventId) -> Option<(Why, Option<ObjectId>)> {
        let (model, live) = (self.model, self.why_live(object)?);
        let mut others = model.partners[object].iter();
        let emitted = others.find_map(|&it| Some((self.why_told_by(object, it, event)?, Some(it))));
        let is_its = |spell: SpellId| model.game.spells[spell].event == Some(event);
        let shot = || {
            self.now.objects().find_map(|other| {
                let why = self
                    .why_in(other, |state| model.rules[other][state].shoots.is_some_and(is_its))?;
                Some((self.both(why, self.why_together(object, other)?), Some(other)))
            })
        };
        let has_spell = self.spells.keys().any(is_its);
        let echoed =
            || Some((self.both(live, self.echoes.iter().find(|it| it.0 == event)?.1), None));
        emitted
            .or_else(echoed)
            .or_else(|| Some((self.both(live, self.why_cast(is_its)?), None)))
            .or_else(|| has_spell.then(shot)?)
    }

    /// With the object whose event it hears.
    pub(super) fn why_taken(&self, step: Transition) -> Option<(Why, Option<ObjectId>)> {
        let (heard, source) = self.why_heard(step)?;
        let mut why = self.both(heard, self.states[step.object][step.from]?);
        if step.is_guarded {
            why = self.both(why, self.why_guard((&self.model.written(step).guard, true))?);
        }
        if self.needs_stealth(step) {
            why = self.both(why, self.why_kind(SpellKind::Unseen)?);
        }
        Some((why, source))
    }

    pub fn why_heard(
        &self,
        Transition { object, from, cue, .. }: Transition,
    ) -> Option<(Why, Option<ObjectId>)> {
        let (model, state) = (self.model, self.model.rules[object][from].state);
        let by_missile =
            || Some(self.both(self.why_live(object)?, self.why_kind(SpellKind::Missile)?));
        let why = match cue {
            Cue::Event(event) => return self.why_told(object, event),
            Cue::After(_) if state.flags.worldwide => Why::default(),
            Cue::After(_) | Cue::Presence | Cue::Always => self.why_live(object)?,
            Cue::Touch => self.why_touched(object)?,
            Cue::Use if state.graphic.is_some() => self.why_found(object)?,
            Cue::Use => self.carried[object]?,
            Cue::Struck => by_missile()?,
            Cue::Slain => by_missile().or_else(|| {
                let is_friend = model.game.is_friend(state);
                let foes = is_friend.then(|| self.now.objects()).into_iter().flatten();
                foes.chain(model.friends.iter().copied()).filter(|&other| other != object).find_map(
                    |other| {
                        let why =
                            self.why_in(other, |own| model.can_fell(own, other, from, object))?;
                        Some(self.both(why, self.why_together(object, other)?))
                    },
                )
            })?,
            Cue::Coupled => {
                self.now.objects().filter(|&other| other != object).find_map(|other| {
                    let why =
                        self.why_in(other, |state| model.rules[other][state].state.traits.cart)?;
                    Some(self.both(why, self.why_together(object, other)?))
                })?
            }
            Cue::Visited => {
                let mut squads = model.game.squads.iter().zip(&self.now.jobs);
                let is_due = squads.any(|(squad, &done)| {
                    squad.jobs[done.into()..].iter().any(|job| job.object == Some(object))
                });
                self.why_live(object).filter(|_| is_due)?
            }
        };
        Some((why, None))
    }
}

//! Settles where things are, no sooner than it matters.

use romancer_game::ObjectId;

use super::tick::Pulse;
use super::{Area, Cue, Model, Note, PLAYER, Place, Scope, Site, Sites, Situation, Trail, Who};

impl Model<'_> {
    /// Splits sets of sites until the next tick would go alike for all of each.
    pub fn split(&self, trail: Trail, pulses: &[Pulse]) -> Vec<Trail> {
        let (mut pending, mut done) = (vec![trail], Vec::new());
        while let Some(mut trail) = pending.pop() {
            let now = &trail.now;
            let is_vague = |&object: &ObjectId| matches!(now.place(object), Place::Among(_));
            let vague = self
                .movers
                .iter()
                .copied()
                .filter(is_vague)
                .filter(|&it| self.may_be_live(now, it));
            let first = { vague }.find_map(|it| Some((it, self.telling_part(now, it, pulses)?)));
            let Some((object, part)) = first else {
                done.push(trail);
                continue;
            };
            let mut rest = trail.clone();
            rest.narrow(object, self.place_among(&*self.sites(now.place(object)) ^ &part));
            trail.narrow(object, self.place_among(part));
            pending.extend([trail, rest]);
        }
        done
    }

    /// Some of a thing's sites, at which it would fare differently from the others.
    fn telling_part(&self, now: &Situation, object: ObjectId, pulses: &[Pulse]) -> Option<Sites> {
        let (floors, rule, room) = (&self.floors, self.rule(now, object), self.room(now));
        let home = floors.home_in(object, room);
        let heard = pulses.iter().filter(|pulse| rule.hears(Cue::Event(pulse.event)));
        let mut needs_room = rule.timer.is_some()
            || rule.hears(Cue::Presence)
            || rule.hears(Cue::Always)
            || now.echoes.iter().any(|&it| rule.hears(Cue::Event(it)))
            || (rule.is_lamp && self.game.rooms[room].dark)
            || rule.shoots.is_some()
            || self.game.creature(rule.state).is_some()
            || rule.state.traits.strength > 0
            || rule.state.traits.cart
            || rule.shields().is_some()
            || heard.clone().any(|pulse| pulse.at.is_none());
        let mut others: Vec<Who> = heard.filter_map(|pulse| pulse.at).collect();
        if rule.hears(Cue::Touch) || rule.roams || rule.is_shiftable() {
            others.push(PLAYER);
        }
        for &other in &self.partners[object] {
            let (told, telling) = (self.tells(now, other, object), self.tells(now, object, other));
            needs_room |= told == Some(Scope::World);
            if (told.is_some() || telling.is_some()) && self.may_be_live(now, other) {
                needs_room |= told == Some(Scope::Room) || telling == Some(Scope::Room);
                others.extend([told, telling].contains(&Some(Scope::Local)).then_some(other));
            }
        }
        let in_room = needs_room
            .then(|| floors.sites(floors.rooms[room].clone().chain(home.map(|_| floors.home))));
        let beside = others.into_iter().map(|other| match other {
            _ if other != PLAYER && now.place(other) == self.home => {
                let zone = &floors.zones[other];
                let cells = floors.rooms[room].clone().filter(|&cell| zone[cell]);
                floors.sites(cells.chain(home.filter(|&cell| zone[cell]).map(|_| floors.home)))
            }
            _ => floors.sites(home.map(|_| floors.home)),
        });
        let sites = self.sites(now.place(object));
        let mut parts = in_room.into_iter().chain(beside).map(|part| &part & &*sites);
        parts.find(|part| !part.is_clear() && *part != *sites)
    }

    /// The thing turns out to be at home, or in the area of this cell.
    pub(super) fn pin(&self, trail: &mut Trail, object: ObjectId, site: Site) {
        if let Place::Among(_) = trail.now.place(object) {
            trail.narrow(object, self.place_at(&trail.now, site));
        }
    }

    /// The things away from home that this one is not beside, and would react with.
    pub fn strangers(&self, now: &Situation, who: Who) -> Vec<Who> {
        let is_lying = |&other: &ObjectId| {
            ![Place::Hand, self.home, Place::Forgotten].contains(&now.place(other))
                && self.may_be_live(now, other)
        };
        let is_new =
            |&other: &Who| !now.are_paired(who, other) && self.would_react(now, who, other);
        match who {
            PLAYER => self.movers.iter().copied().filter(is_lying).filter(is_new).collect(),
            _ if now.place(who) == self.home => Vec::new(),
            _ => self.partners[who].iter().copied().filter(is_lying).filter(is_new).collect(),
        }
    }

    /// Each pair may or may not turn out to be in reach. The first outcome is that none does.
    pub(super) fn meetings(&self, trail: Trail, pairs: &[(Who, Who)]) -> Vec<Trail> {
        let mut outcomes = vec![trail];
        for &(one, other) in pairs {
            for index in 0..outcomes.len() {
                let now = &outcomes[index].now;
                let allows = |who: Who, area: &Area| match who {
                    PLAYER => area.cells[now.at],
                    _ => self.may_be_in(now.place(who), area),
                };
                let areas = self.areas(now, self.room(now));
                let own = areas.all.iter().filter(|it| allows(one, it));
                let both = own.flat_map(|own| areas.all.iter().map(move |near| (own, near)));
                let both = both.filter(|(own, near)| {
                    allows(other, near)
                        && (own.first == near.first
                            || !own.close(&self.floors).is_disjoint(&near.cells))
                });
                for (cell, near) in Vec::from_iter(both.map(|it| (it.0.first, it.1.first))) {
                    let mut met = outcomes[index].clone();
                    for (who, site) in
                        [(one, cell), (other, near)].into_iter().filter(|it| it.0 != PLAYER)
                    {
                        self.pin(&mut met, who, site);
                    }
                    met.now.pair(one, other);
                    met.is_sure &= cell == near;
                    met.notes.push(Note::Met(one, other));
                    outcomes.push(met);
                }
            }
        }
        outcomes
    }
}

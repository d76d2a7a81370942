//! What the player, a creature or a clock can do on a tick.

use super::floor::home_spots;
use super::tick::BRIEF;
use super::{CellId, Cue, Model, Place, Scope, Site, Situation, WIZARD, Way, Who};
use crate::source::creatures::Side;
use crate::source::{Kind, ObjectId, SpellId};

/// A move adds this to the haste, and a tick takes 1 away. So two moves can come on successive
/// ticks, and then one in every so many.
pub const HASTE: u8 = 8;
/// With more clocks than this at once, only one, or all, can run out together.
const MOST_CLOCKS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Wait,
    /// To a cell, by any door.
    Walk(CellId, Option<usize>),
    /// Moving within a cell, away from some things and up to others.
    Stir(Who),
    Take(ObjectId),
    Drop(ObjectId, Site),
    Use(ObjectId),
    Push(ObjectId, CellId),
    Cast(SpellId, Option<ObjectId>),
    /// As many missiles as it takes.
    Slay(SpellId, ObjectId),
    WearOff(Kind),
    RunOut(Vec<ObjectId>),
    Stray(ObjectId, CellId),
    /// A creature's missile, and whom it strikes.
    Shoot(ObjectId, Who),
    /// One creature slays another.
    Fell(ObjectId, ObjectId),
    DoJob(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub action: Move,
    /// Where a thing must have been.
    pub pin: Option<(ObjectId, Site)>,
    pub servant: Option<SpellId>,
    pub is_sure: bool,
}

impl Choice {
    pub fn new(action: Move, is_sure: bool) -> Self {
        Self { action, pin: None, servant: None, is_sure }
    }

    fn pinning(self, object: ObjectId, site: Site) -> Self {
        Self { pin: Some((object, site)), ..self }
    }
}

impl Model<'_> {
    /// Everything but waiting. The situation must have been split.
    pub fn choices(&self, now: &Situation) -> Vec<Choice> {
        let mut choices = Vec::new();
        if now.haste > HASTE || now.is_won {
            return choices;
        }
        let ways = self.floors.cells[now.at].exits.iter().filter(|way| self.is_open(now, way));
        choices.extend(ways.map(|way| Choice::new(Move::Walk(way.to, way.door), way.is_sure)));
        if !now.companions(WIZARD).is_empty() || !self.strangers(now, WIZARD).is_empty() {
            choices.push(Choice::new(Move::Stir(WIZARD), true));
        }
        let live: Vec<_> = now.objects().filter(|&object| self.may_be_live(now, object)).collect();
        let is_dark = self.game.rooms[self.room(now)].dark
            && !now.is_lit
            && self.endless(now, Kind::Light).is_none()
            && !live.iter().any(|&object| self.rule(now, object).is_lamp);
        for &object in &live {
            self.add_handling(now, object, is_dark, &mut choices);
            self.add_pushes(now, object, &mut choices);
        }
        self.add_spells(now, &live, &mut choices);
        self.add_clocks(now, &live, &mut choices);
        self.add_creatures(now, &live, &mut choices);
        choices
    }

    /// Each way of having the servant do something, and whether that is sure.
    fn servants(&self, now: &Situation) -> Vec<(Option<SpellId>, bool)> {
        if let Some(spell) = self.endless(now, Kind::Servant) {
            return vec![(Some(spell), true)];
        }
        let spells = (0..now.spells.len()).filter(|&id| self.game.spells[id].kind == Kind::Servant);
        let paid = spells
            .filter_map(|id| Some((Some(id), self.can_cast(now, id, 1)? && !self.is_heard[id])));
        paid.chain(now.is_served.then_some((None, false))).collect()
    }

    pub fn can_put_back(&self, now: &Situation, object: ObjectId) -> bool {
        let rule = self.rule(now, object);
        !self.is_ever_solid(object) && !rule.roams && !rule.state.flags.push
    }

    fn add_handling(
        &self,
        now: &Situation,
        object: ObjectId,
        is_dark: bool,
        out: &mut Vec<Choice>,
    ) {
        let (rule, place, floors) = (self.rule(now, object), now.place(object), &self.floors);
        let (room, is_at_home) = (self.room(now), floors.zones[object][now.at]);
        let servants = self.servants(now);
        let served = |action: Move| {
            let by = servants.iter();
            by.map(move |&(servant, is_sure)| Choice {
                servant,
                ..Choice::new(action.clone(), is_sure)
            })
        };
        if place == Place::Hand {
            out.extend(rule.hears(Cue::Use).then(|| Choice::new(Move::Use(object), true)));
            let home = (is_at_home && self.can_put_back(now, object)).then_some(floors.home);
            let sites = [now.at].into_iter().chain(home);
            out.extend(sites.map(|site| Choice::new(Move::Drop(object, site), true)));
            let cells = floors.rooms[room].clone().filter(|&cell| cell != now.at);
            out.extend(cells.flat_map(|cell| served(Move::Drop(object, cell))));
            return;
        }
        let has_free_hand = now.hands().count() < self.game.player.carry.into();
        let can_use = rule.hears(Cue::Use) && rule.state.graphic.is_some();
        let actions = [
            (rule.is_portable() && has_free_hand, Move::Take(object)),
            (can_use, Move::Use(object)),
        ];
        let can_find = !is_dark || self.game.objects[object].door.is_some();
        for (_, action) in actions.into_iter().filter(|(is_possible, _)| *is_possible && can_find) {
            let home = floors.home_in(object, room).map(|_| floors.home);
            for site in home.into_iter().chain(floors.rooms[room].clone()) {
                if !self.allows(place, site) {
                    continue;
                }
                let is_sure = if site == floors.home { is_at_home } else { site == now.at };
                if is_sure || floors.close_to(now.at).contains(&site) {
                    out.push(Choice::new(action.clone(), is_sure).pinning(object, site));
                }
                out.extend(
                    served(action.clone()).filter(|_| !is_sure).map(|it| it.pinning(object, site)),
                );
            }
        }
    }

    /// Nothing can be pushed away from the back or front wall, as he cannot get behind it.
    pub fn can_push_along(&self, way: &Way) -> bool {
        let [from, to] = [way.from, way.to].map(|cell| self.floors.cells[cell].lane);
        way.door.is_none() && way.is_sure && (from.is_none() || from == to)
    }

    /// The cells round the footprint of a solid thing's home.
    pub fn surrounds(&self, now: &Situation, object: ObjectId) -> Vec<CellId> {
        let (cells, half) = (&self.floors.cells, self.rule(now, object).solid);
        let home = self.floors.homes[object][0];
        let is_under = |cell: CellId| {
            half.map_or(cell == home, |half| cells[cell].footprints.contains(&(object, half)))
        };
        let borders = |cell: &CellId| {
            cells[*cell]
                .exits
                .iter()
                .any(|way| way.door.is_none() && way.is_sure && is_under(way.to))
        };
        let outside = self.floors.rooms[cells[home].room].clone().filter(|&cell| !is_under(cell));
        outside.filter(borders).chain(half.is_none().then_some(home)).collect()
    }

    fn add_pushes(&self, now: &Situation, object: ObjectId, out: &mut Vec<Choice>) {
        let (place, cells) = (now.place(object), &self.floors.cells);
        if !self.rule(now, object).state.flags.push || self.game.objects[object].door.is_some() {
            return;
        }
        if self.allows(place, now.at) {
            let ways = cells[now.at].exits.iter();
            let ways = ways.filter(|way| self.can_push_along(way) && self.is_open(now, way));
            out.extend(
                ways.map(|way| {
                    Choice::new(Move::Push(object, way.to), true).pinning(object, now.at)
                }),
            );
        }
        let surrounds = if place == self.home { self.surrounds(now, object) } else { Vec::new() };
        let lane = cells[self.floors.homes[object][0]].lane;
        for &cell in surrounds.iter().filter(|_| surrounds.contains(&now.at)) {
            let mut others = cells[cell].footprints.iter().filter(|other| other.0 != object);
            let is_free = !others.any(|&(other, half)| self.blocks(now, (other, Some(half))));
            if is_free && (lane.is_none() || lane == cells[cell].lane) {
                out.push(
                    Choice::new(Move::Push(object, cell), true).pinning(object, self.floors.home),
                );
            }
        }
    }

    /// Whether it is sure that he can cast it so many times, if he may be able to.
    fn can_cast(&self, now: &Situation, id: SpellId, times: u8) -> Option<bool> {
        let (spell, player) = (&self.game.spells[id], &self.game.player);
        let has_enough = spell.uses.is_none() || now.spells[id]? >= times;
        (now.spells[id].is_some() && has_enough && (spell.cost == 0 || spell.cost < player.energy))
            .then_some(spell.cost == 0 || player.recovery > 0)
    }

    pub fn missiles_to_slay(&self, now: &Situation, spell: SpellId, foe: ObjectId) -> Option<u8> {
        let (state, power) = (self.rule(now, foe).state, self.game.spells[spell].power);
        (state.traits.strength > 0 && power > 0 && !self.game.is_friend(state))
            .then(|| state.traits.strength.div_ceil(power))
    }

    /// Whether a missile thrown straight across from his cell is sure to reach its home.
    fn has_line_to(&self, now: &Situation, object: ObjectId) -> bool {
        let room = self.room(now);
        let is_free = |cell: &CellId| {
            let mut others = self.floors.cells[*cell].footprints.iter().filter(|it| it.0 != object);
            !others.any(|&(other, half)| self.blocks(now, (other, Some(half))))
        };
        let mut homes = home_spots(self.game, object).into_iter().filter(|home| home.0 == room);
        homes.any(|(_, (x, y))| {
            [-1, 1].into_iter().any(|side| {
                let line =
                    (0..).map_while(|step| self.floors.try_cell_at(room, (x + side * step, y)));
                line.take_while(is_free).any(|cell| cell == now.at)
            })
        })
    }

    fn add_spells(&self, now: &Situation, live: &[ObjectId], out: &mut Vec<Choice>) {
        for (id, spell) in self.game.spells.iter().enumerate() {
            let Some(is_sure) = self.can_cast(now, id, 1) else { continue };
            let has_effect = match spell.kind {
                Kind::Unseen => !now.is_unseen,
                Kind::Light => !now.is_lit && self.endless(now, Kind::Light).is_none(),
                _ => false,
            };
            if has_effect
                || spell.uses.is_some()
                || (self.is_heard[id] && spell.kind != Kind::Missile)
            {
                out.push(Choice::new(Move::Cast(id, None), is_sure));
            }
            for &target in live
                .iter()
                .filter(|&&it| spell.kind == Kind::Missile && now.place(it) != Place::Hand)
            {
                self.add_missiles(now, id, target, out);
            }
        }
        let effects = [(now.is_unseen, Kind::Unseen), (now.is_lit, Kind::Light)];
        out.extend(
            effects.iter().filter(|it| it.0).map(|it| Choice::new(Move::WearOff(it.1), true)),
        );
    }

    fn add_missiles(
        &self,
        now: &Situation,
        spell: SpellId,
        target: ObjectId,
        out: &mut Vec<Choice>,
    ) {
        let (rule, event) = (self.rule(now, target), self.game.spells[spell].event);
        let is_cue = |cue: Cue| cue == Cue::Struck || Some(cue) == event.map(Cue::Event);
        let flinch = rule.exits.iter().find(|exit| is_cue(exit.cue));
        let needed = self.missiles_to_slay(now, spell, target);
        // It is heard from where a solid stops it, too.
        let is_stopped =
            flinch.is_some() || needed.is_some() || (rule.solid.is_some() && self.is_heard[spell]);
        let mut actions = Vec::new();
        if is_stopped && needed != Some(1) {
            actions.push((Move::Cast(spell, Some(target)), 1, true));
        }
        if let Some(needed) = needed {
            let stays_to_fight = flinch.is_none_or(|exit| {
                let next = &self.rules[target][exit.next];
                exit.next == exit.from || next.timer.is_some()
            });
            actions.push((Move::Slay(spell, target), needed, needed == 1 || stays_to_fight));
        }
        let (room, place) = (self.room(now), now.place(target));
        let home = self.floors.home_in(target, room).map(|_| self.floors.home);
        let sites = home.into_iter().chain(self.floors.rooms[room].clone());
        let sites: Vec<_> =
            sites.filter(|&site| !actions.is_empty() && self.allows(place, site)).collect();
        // Where it falls need not be settled if nothing will ever turn on that.
        let is_anywhere =
            !self.is_heard[spell] && self.is_aloof(target) && !self.allows(place, self.floors.home);
        let best = sites.iter().copied().max_by_key(|&site| site == now.at);
        for site in sites.into_iter().filter(|&site| !is_anywhere || Some(site) == best) {
            let has_line =
                site == now.at || (site == self.floors.home && self.has_line_to(now, target));
            for (action, times, can_be_done) in &actions {
                let pin = (!is_anywhere).then_some((target, site));
                let choice = |can_pay| Choice {
                    pin,
                    ..Choice::new(action.clone(), can_pay && *can_be_done && has_line)
                };
                out.extend(self.can_cast(now, spell, *times).map(choice));
            }
        }
    }

    /// It never has to do with anything in reach of it.
    fn is_aloof(&self, object: ObjectId) -> bool {
        self.rules[object].iter().all(|rule| {
            let is_local = |cue| matches!(cue, Cue::Touch | Cue::Use | Cue::Event(_));
            !rule.is_portable()
                && rule.event.is_none_or(|it| it.1 > Scope::Local)
                && !rule.exits.iter().any(|exit| is_local(exit.cue))
        })
    }

    fn add_clocks(&self, now: &Situation, live: &[ObjectId], out: &mut Vec<Choice>) {
        let is_due = |&object: &ObjectId| {
            let rule = self.rule(now, object);
            now.things[object].clock == BRIEF
                && (live.contains(&object) || rule.state.flags.worldwide)
        };
        let due: Vec<_> = now.objects().filter(is_due).collect();
        let together: Vec<Vec<_>> = if due.len() > MOST_CLOCKS {
            due.iter().map(|&object| vec![object]).chain([due.clone()]).collect()
        } else {
            let chosen = |bits: u32| (0..due.len()).filter(move |index| bits >> index & 1 != 0);
            (1..1 << due.len()).map(|bits| chosen(bits).map(|index| due[index]).collect()).collect()
        };
        out.extend(together.into_iter().map(|objects| Choice::new(Move::RunOut(objects), true)));
    }

    /// Whether it is sure that a creature could go this way, if it may.
    pub fn can_stray(&self, now: &Situation, object: ObjectId, way: &Way) -> Option<bool> {
        let (rule, door) = (self.rule(now, object), way.door.map(|door| &self.game.doors[door]));
        (door.is_none_or(|door| rule.travels && door.creatures) && self.is_open(now, way))
            .then(|| way.is_sure && !rule.is_wayward && door.is_none_or(|door| !door.oneway))
    }

    fn add_strays(&self, now: &Situation, object: ObjectId, out: &mut Vec<Choice>) {
        let (floors, rule) = (&self.floors, self.rule(now, object));
        let sites = self.sites(now.place(object));
        let in_room = &floors.rooms[self.room(now)];
        for site in sites
            .ones()
            .filter(|site| rule.travels || in_room.contains(site) || *site == floors.home)
        {
            let cell = if site == floors.home { floors.homes[object][0] } else { site };
            if site == floors.home {
                out.push(
                    Choice::new(Move::Stray(object, cell), !rule.is_wayward).pinning(object, site),
                );
                continue;
            }
            for way in floors.cells[cell].exits.iter().filter(|way| !sites[way.to]) {
                let choice = |is_sure| Choice::new(Move::Stray(object, way.to), is_sure);
                out.extend(
                    self.can_stray(now, object, way).map(|it| choice(it).pinning(object, site)),
                );
            }
        }
    }

    fn add_creatures(&self, now: &Situation, live: &[ObjectId], out: &mut Vec<Choice>) {
        let is_loose = |object: &ObjectId| now.place(*object) != Place::Hand;
        for object in now.objects().filter(|&it| self.rule(now, it).roams).filter(is_loose) {
            if live.contains(&object) || self.rule(now, object).travels {
                self.add_strays(now, object, out);
            }
        }
        for &object in live.iter().filter(|it| is_loose(it)) {
            let rule = self.rule(now, object);
            if rule.roams
                && !(now.companions(object).is_empty() && self.strangers(now, object).is_empty())
            {
                out.push(Choice::new(Move::Stir(object), !rule.is_wayward));
            }
            let others = || live.iter().copied().filter(|&it| it != object).filter(is_loose);
            if rule.shoots.is_some() {
                let is_hostile = rule.fights_for != Some(Side::Friendly) && !now.is_unseen;
                out.extend(is_hostile.then(|| Choice::new(Move::Shoot(object, WIZARD), true)));
                let stops = |it: &ObjectId| {
                    let other = self.rule(now, *it);
                    other.solid.is_some() || other.state.traits.strength > 0
                };
                out.extend(
                    others().filter(stops).map(|it| Choice::new(Move::Shoot(object, it), false)),
                );
            }
            for victim in
                others().filter(|&it| self.can_fell(now.state(object), object, now.state(it), it))
            {
                out.push(Choice::new(Move::Fell(object, victim), true));
            }
        }
        for (index, squad) in self.game.squads.iter().enumerate() {
            let is_fit = |&(member, _): &(ObjectId, _)| {
                live.contains(&member)
                    && is_loose(&member)
                    && self.game.creature(self.rule(now, member).state).is_some()
            };
            if squad.room == self.room(now)
                && usize::from(now.jobs[index]) < squad.jobs.len()
                && squad.members.iter().any(is_fit)
            {
                out.push(Choice::new(Move::DoJob(index), true));
            }
        }
    }

    /// Whether the one, in its state, would fight the other in its.
    pub fn can_fell(
        &self,
        state: usize,
        object: ObjectId,
        victim_state: usize,
        victim: ObjectId,
    ) -> bool {
        let target = self.rules[victim][victim_state].state;
        let side = self.game.creature(target).map_or(Side::Hostile, |creature| creature.side);
        let is_threat = side == Side::Friendly
            || target.mind.is_some()
            || target.traits.harm > 0
            || target.traits.shoots.is_some();
        let is_enemy = |own: Side| side != own && side != Side::Neutral;
        target.traits.strength > 0
            && is_threat
            && self.rules[object][state].fights_for.is_some_and(is_enemy)
    }
}

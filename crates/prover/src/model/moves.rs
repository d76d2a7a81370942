//! What can be done on a tick, and the moves of the player's own hands and of clocks.

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::{DoorId, ObjectId, RoomId, SpellId, SpellKind, Spot};

use super::tick::BRIEF;
use super::{Area, CellId, Cue, Model, PLAYER, Place, Rule, Site, Situation, Who};

/// A move adds this to the haste, and a tick takes 1 away. So two moves can come on successive
/// ticks, and then one in every so many.
pub const HASTE: u8 = 8;
/// With more clocks than this at once, only one, or all, can run out together.
const MOST_CLOCKS: usize = 4;
/// The pixels that the player can go across in a tick, with a slide along a side wall.
const MOST_ACROSS: i32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Wait,
    /// To a cell, by any door.
    Walk(CellId, Option<DoorId>),
    /// Moving within a cell, away from some things and up to others.
    Stir(Who),
    Take(ObjectId),
    /// Taking it, and walking on at once.
    Drag(ObjectId, CellId, Option<DoorId>),
    Drop(ObjectId, Site),
    /// Leaving something solid in the middle of a doorway, and stepping away.
    Block(ObjectId, DoorId),
    Use(ObjectId),
    /// Or tow. Within its own area, that is away from some things and up to others.
    Push(ObjectId, CellId),
    Couple(ObjectId, ObjectId),
    Cast(SpellId, Option<ObjectId>),
    /// As many missiles as it takes.
    Slay(SpellId, ObjectId),
    WearOff(SpellKind),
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

impl Move {
    pub fn needs_fire(&self) -> bool {
        self.taken().is_some() || matches!(self, Self::Use(_) | Self::Drop(..) | Self::Block(..))
    }

    /// What it needs a free hand for.
    pub fn taken(&self) -> Option<ObjectId> {
        if let Self::Take(object) | Self::Drag(object, ..) = *self { Some(object) } else { None }
    }
}

impl Choice {
    pub fn new(action: Move, is_sure: bool) -> Self {
        Self { action, pin: None, servant: None, is_sure }
    }

    /// What it moves within one area, and so may bring up to something else.
    pub fn stirred(&self) -> Option<Who> {
        match self.action {
            Move::Stir(who) => Some(who),
            Move::Push(object, cell) if self.pin == Some((object, cell)) => Some(object),
            _ => None,
        }
    }

    pub(super) fn pinning(self, object: ObjectId, site: Site) -> Self {
        Self { pin: Some((object, site)), ..self }
    }
}

impl Model<'_> {
    /// Everything but waiting. The situation must have been split.
    pub fn choices(&self, now: &Situation) -> Vec<Choice> {
        let mut choices = Vec::new();
        if now.haste > HASTE || now.is_over() {
            return choices;
        }
        let areas = self.areas(now, self.room(now));
        let here = areas.of(now.at);
        let mut ways = here.walks(&areas);
        ways.retain(|way| self.is_open(now, way));
        choices
            .extend(ways.iter().map(|way| Choice::new(Move::Walk(way.to, way.door), way.is_sure)));
        if !now.companions(PLAYER).is_empty() || !self.strangers(now, PLAYER).is_empty() {
            choices.push(Choice::new(Move::Stir(PLAYER), true));
        }
        let live: Vec<_> = self.live(now).collect();
        let is_dark = self.game.rooms[self.room(now)].dark
            && !now.is_lit
            && self.endless(now, SpellKind::Light).is_none()
            && !live.iter().any(|&object| self.rule(now, object).is_lamp);
        let servants = self.servants(now);
        let has_free_hand = now.hands().count() < self.game.player.carry.into();
        for &object in &live {
            self.add_handling(now, object, here, [is_dark, has_free_hand], &servants, &mut choices);
            self.add_pushes(now, object, here, &mut choices);
        }
        self.add_drags(now, here, &ways, &mut choices);
        self.add_couplings(now, &live, &mut choices);
        self.add_spells(now, &live, &mut choices);
        self.add_clocks(now, &mut choices);
        self.add_creatures(now, &live, &mut choices);
        choices.retain(|it| {
            !(now.has_fired && it.action.needs_fire() || self.is_too_soon(now, &it.action))
        });
        choices
    }

    /// Whether it is further off than the player can have got since the game began.
    fn is_too_soon(&self, now: &Situation, action: &Move) -> bool {
        let Some(ticks) = now.age.map(|it| i32::from(it) + 1) else { return false };
        let start = self.game.player.at;
        let is_far = |(x, y): Spot, (across, in_depth): Spot| {
            (x - start.x).abs() > across + MOST_ACROSS * ticks
                || (y - start.y).abs() > in_depth + ticks
        };
        let is_all_far = |cell, gap| {
            let area = self.area(now, cell);
            area.cells.ones().flat_map(|it| self.floors.cells[it].spots()).all(|it| is_far(it, gap))
        };
        match *action {
            Move::Walk(cell, None) => is_all_far(cell, (0, 0)),
            Move::Push(object, cell) if !self.can_tow(now, object) => {
                let gap = |it: &Rule<'_>| {
                    (self.game.half_width(it.state) + PLAYER_HALF_WIDTH, FOOTPRINT_DEPTH)
                };
                let (rule, home) = (self.rule(now, object), self.game.objects[object].at);
                // It is still at home, if nothing but the player's own push could have moved it.
                let is_home_far = self.rules[object].iter().all(|it| {
                    !(it.roams || it.is_portable() || it.is_load || it.state.traits.stack)
                        && is_far((home.x, home.y), gap(it))
                });
                is_home_far || (!rule.state.traits.stack && is_all_far(cell, gap(rule)))
            }
            _ => false,
        }
    }

    /// Taking it loses nothing, as it would do as well if it were dropped there.
    pub fn is_handy(&self, now: &Situation, object: ObjectId) -> bool {
        !self.is_ever_solid(object) && self.rule(now, object).is_handy()
    }

    pub fn can_put_back(&self, now: &Situation, object: ObjectId) -> bool {
        self.can_come_home[object] && self.is_handy(now, object)
    }

    fn add_handling(
        &self,
        now: &Situation,
        object: ObjectId,
        here: &Area,
        [is_dark, has_free_hand]: [bool; 2],
        servants: &[(Option<SpellId>, bool)],
        out: &mut Vec<Choice>,
    ) {
        let (rule, place, floors) = (self.rule(now, object), now.place(object), &self.floors);
        let (room, is_at_home) = (self.room(now), floors.zones[object][now.at]);
        let served = |action: Move| {
            let by = servants.iter();
            by.map(move |&(servant, is_sure)| Choice {
                servant,
                ..Choice::new(action.clone(), is_sure)
            })
        };
        if place == Place::Hand {
            out.extend(rule.hears(Cue::Use).then(|| Choice::new(Move::Use(object), true)));
            // A gift steps on before `select` can have come round to dropping it.
            if !self.has_space(now, room) || !(rule.is_portable() || self.is_still(now)) {
                return;
            }
            let home = floors.home_in(object, room).filter(|_| self.can_put_back(now, object));
            let home = home.map(|_| floors.home);
            let sites = [here.first].into_iter().chain(home.filter(|_| is_at_home));
            out.extend(sites.map(|site| Choice::new(Move::Drop(object, site), true)));
            if !servants.is_empty() {
                let areas = self.areas(now, room);
                let cells = areas.all.iter().map(|it| it.first).filter(|&it| it != here.first);
                let sites = cells.chain(home.filter(|_| !is_at_home));
                out.extend(sites.flat_map(|site| served(Move::Drop(object, site))));
            }
            let doors = here.exits.iter().filter_map(|way| way.door);
            let doors = doors.filter(|_| self.could_be_lost_in_a_doorway(now, object, room));
            out.extend(doors.map(|door| Choice::new(Move::Block(object, door), true)));
            return;
        }

        let can_use = rule.hears(Cue::Use) && rule.state.graphic.is_some();
        let actions = [
            (rule.is_portable() && has_free_hand, Move::Take(object)),
            (can_use, Move::Use(object)),
        ];
        let can_find = !is_dark || self.game.objects[object].door.is_some();
        for (_, action) in actions.into_iter().filter(|(is_possible, _)| *is_possible && can_find) {
            for site in self.sites_here(now, object) {
                let is_sure = if site == floors.home { is_at_home } else { site == here.first };
                if is_sure
                    || (site != floors.home
                        && !here.close(floors).is_disjoint(&self.area(now, site).cells))
                {
                    out.push(Choice::new(action.clone(), is_sure).pinning(object, site));
                }
                out.extend(
                    served(action.clone()).filter(|_| !is_sure).map(|it| it.pinning(object, site)),
                );
            }
        }
    }

    /// Elsewhere a solid thing can be picked up again, and so is in nobody's way.
    pub fn could_be_lost_in_a_doorway(
        &self,
        now: &Situation,
        object: ObjectId,
        room: RoomId,
    ) -> bool {
        let rule = self.rule(now, object);
        self.game.rooms[room].dark
            && rule.solid.is_some()
            && !rule.is_lamp
            && self.endless(now, SpellKind::Light).is_none()
    }

    fn add_clocks(&self, now: &Situation, out: &mut Vec<Choice>) {
        let due = self.running_clocks(now).filter(|&it| now.things[it].clock >= BRIEF);
        let due: Vec<_> = due.collect();
        let together: Vec<Vec<_>> = if due.len() > MOST_CLOCKS {
            due.iter().map(|&object| vec![object]).chain([due.clone()]).collect()
        } else {
            let chosen = |bits: u32| (0..due.len()).filter(move |index| bits >> index & 1 != 0);
            (1..1 << due.len()).map(|bits| chosen(bits).map(|index| due[index]).collect()).collect()
        };
        let possible = together.into_iter().filter(|objects| self.can_run_out(now, objects));
        out.extend(possible.map(|objects| Choice::new(Move::RunOut(objects), true)));
    }
}

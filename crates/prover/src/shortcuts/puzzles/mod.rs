//! A *puzzle* is all that has a say in one milestone until it is reached. Whatever else the player
//! does meanwhile could as well be done afterwards, so a puzzle can be gone through by itself.

mod outskirts;
mod ties;

use romancer_game::plot::{Effect, Variable};
use romancer_game::{CounterId, List, ObjectId, SpellId, SpellKind};

use super::classes::Class;
use super::harmless::Harmless;
use super::noise::noise;
use super::relevance::{may_be_crowded, may_strand_a_gift};
use super::traps::Traps;
use crate::future::{Future, Milestone};
use crate::model::{Choice, Cue, Fact, Model, Move, PLAYER, Place, Sites, Situation};
pub use outskirts::Outskirts;
use ties::Dealings;

/// What all the puzzles of one class have in common.
pub struct Setting<'a> {
    model: &'a Model<'a>,
    class: &'a Class,
    future: &'a Future<'a>,
    harmless: &'a Harmless<'a>,
    /// Otherwise whatever is left in the dark can always be fetched.
    is_dark: bool,
}

pub struct Puzzle<'a> {
    setting: &'a Setting<'a>,
    pub milestone: Milestone,
    /// All that could happen before it.
    before: Future<'a>,
    pub members: Vec<ObjectId>,
    /// Those of all the members together.
    own: Dealings,
    /// Absent for a member.
    others: List<ObjectId, Option<Dealings>>,
    /// Where merely being sets off something that is no member.
    pub foreign: Sites,
    /// Darkness may have a bearing on it.
    is_dark: bool,
}

impl<'a> Setting<'a> {
    pub fn new(
        model: &'a Model<'a>,
        class: &'a Class,
        future: &'a Future<'a>,
        harmless: &'a Harmless<'a>,
    ) -> Self {
        let is_dark = model.game.rooms.iter().any(|it| it.dark)
            && !Traps::none(model, class, future, harmless).has_a_lamp_for_every_way();
        Self { model, class, future, harmless, is_dark }
    }

    /// Those that are near enough to be worth a look.
    fn milestones(&self) -> Vec<Milestone> {
        let (model, now, floors) = (self.model, &self.class.now, &self.model.floors);
        let ways = self.class.domain.ones().flat_map(|cell| &floors.cells[cell].exits);
        let ends = ways.filter(|way| model.is_open(now, way)).flat_map(|way| [way.from, way.to]);
        let rooms = floors.rooms_in(&floors.sites(ends.chain([now.at])));
        let is_near = |it| model.rooms_of(now, it).iter().any(|it| rooms.contains(it));
        let mut milestones = vec![Milestone::Win];
        for &step in self.harmless.steps.iter().flatten().filter(|it| is_near(it.object)) {
            let gifts = model
                .effects_of(step)
                .filter_map(|it| if let Effect::Give(it) = *it { Some(it) } else { None });
            let gifts = gifts.filter(|&it| now.place(it) == model.home).map(Milestone::Gift);
            let own = Milestone::Advance(step.object);
            for it in gifts.chain(own.is_made_by(model, step).then_some(own)) {
                milestones.extend((!milestones.contains(&it)).then_some(it));
            }
        }
        milestones
    }

    pub fn puzzles(&'a self) -> Vec<Puzzle<'a>> {
        self.milestones().into_iter().filter_map(|it| Puzzle::new(self, it)).collect()
    }
}

impl<'a> Puzzle<'a> {
    fn new(setting: &'a Setting<'a>, milestone: Milestone) -> Option<Self> {
        let Setting { model, class: Class { now, .. }, harmless, .. } = *setting;
        let before = Future::without(model, now, milestone);
        let seeds = match milestone {
            Milestone::Gift(it) if before.can_be_moved(it) => return None,
            Milestone::Advance(_) if !before.is_on_the_brink() => return None,
            Milestone::Gift(it) | Milestone::Advance(it) | Milestone::Step(it, _) => vec![it],
            Milestone::Win => {
                let steps = harmless.steps.iter().flatten();
                steps.filter(|&&it| model.may_win(it)).map(|it| it.object).collect()
            }
        };
        let mut puzzle = Self {
            setting,
            milestone,
            before,
            members: Vec::new(),
            own: Dealings::default(),
            others: List::new(),
            foreign: Sites::new(),
            is_dark: setting.is_dark,
        };
        puzzle.disband();
        (!puzzle.is_all_bound_up() && puzzle.take_in(seeds)).then_some(puzzle)
    }

    /// Gives those that were members.
    fn disband(&mut self) -> Vec<ObjectId> {
        self.others =
            self.setting.class.now.things.keys().map(|it| Some(self.dealings(it, false))).collect();
        self.own = Dealings::default();
        std::mem::take(&mut self.members)
    }

    /// Some of it is in the dark, or gives light.
    fn needs_light(&self) -> bool {
        let (model, now) = (self.setting.model, &self.setting.class.now);
        let rooms = self
            .members
            .iter()
            .flat_map(|&it| [model.rooms_of(now, it), vec![model.game.objects[it].room]].concat());
        rooms.chain(model.floors.rooms_in(&self.likely_cells())).any(|it| model.game.rooms[it].dark)
            || self.members.iter().any(|&it| model.rules[it].iter().any(|it| it.is_lamp))
            || now
                .spells
                .keys()
                .any(|it| model.game.spells[it].kind == SpellKind::Light && self.minds(it))
    }

    /// Whether there is something that every move may have to do with: space, a servant that can be
    /// used up, or a solid thing that could be lost in a dark doorway.
    fn is_all_bound_up(&self) -> bool {
        let (model, now) = (self.setting.model, &self.setting.class.now);
        let is_scarce = |it: SpellId| {
            model.game.spells[it].kind == SpellKind::Servant
                && self.before.has_spell(it)
                && (!model.is_endless(it) || model.is_heard[it])
        };
        let can_block = |it| model.is_ever_solid(it) && self.before.can_be_carried(it);
        now.spells.keys().any(is_scarce)
            || may_be_crowded(model, &self.before)
            || (model.is_refined && may_strand_a_gift(model, self.setting.future))
            || (self.has_darkness() && now.objects().any(can_block))
    }

    fn has_darkness(&self) -> bool {
        let (model, now) = (self.setting.model, &self.setting.class.now);
        self.is_dark
            && model.endless(now, SpellKind::Light).is_none()
            && model.game.rooms.iter_enumerated().any(|it| it.1.dark && self.before.has_room(it.0))
    }

    /// Adds these, and all that is tied to them. Says whether any was new, and it is still a puzzle.
    pub fn take_in(&mut self, mut pending: Vec<ObjectId>) -> bool {
        let (model, now, count) = (self.setting.model, &self.setting.class.now, self.members.len());
        while let Some(object) = pending.pop() {
            if self.others[object].take().is_some() {
                let dealings = self.dealings(object, true);
                pending.extend(now.objects().filter(|&it| self.are_tied(object, &dealings, it)));
                self.members.push(object);
                self.own.add(dealings);
            }
        }
        let mut rest = now.clone();
        self.members.iter().for_each(|&it| rest.things[it].place = Place::Forgotten);
        self.foreign = noise(model, &rest);
        if !self.is_dark && model.game.rooms.iter().any(|it| it.dark) && self.needs_light() {
            self.is_dark = true;
            let members = self.disband();
            return self.take_in(members);
        }
        let is_visited = |&it: &ObjectId| self.rows(it, true).any(|it| it.cue == Cue::Visited);
        self.members.len() > count && !self.foreign[now.at] && !self.members.iter().any(is_visited)
    }

    pub fn has(&self, object: ObjectId) -> bool {
        self.others[object].is_none()
    }

    /// Where its own moves will probably take the player.
    pub fn likely_cells(&self) -> Sites {
        let (model, now) = (self.setting.model, &self.setting.class.now);
        model.floors.flood(now.at, false, |way| {
            !self.foreign[way.to]
                && model.blockers(now, way).all(|it| self.has(it))
                && self.before.can_pass(way)
        })
    }

    /// Whether what is outside it could be found in the dark by a light of its own.
    pub fn sheds_light(&self, now: &Situation) -> bool {
        let model = self.setting.model;
        let is_light = |it: SpellId| {
            model.game.spells[it].kind == SpellKind::Light
                && self.minds(it)
                && now.spells[it].is_some()
        };
        let is_lamp =
            |&it: &ObjectId| model.rule(now, it).is_lamp && now.place(it) != Place::Forgotten;
        self.has_darkness() && (self.members.iter().any(is_lamp) || now.spells.keys().any(is_light))
    }

    /// How many of the other objects can still step.
    pub fn rest(&self) -> usize {
        let steps = &self.setting.harmless.steps;
        steps.iter_enumerated().filter(|it| !self.has(it.0) && !it.1.is_empty()).count()
    }

    /// How much could happen before its milestone.
    pub fn lateness(&self) -> usize {
        self.before.feats.len()
    }

    /// There is no win without its milestone.
    pub fn is_needed(&self) -> bool {
        self.milestone == Milestone::Win || self.before.win.is_none()
    }

    fn minds(&self, spell: SpellId) -> bool {
        self.own.has(Fact::Plot(Variable::Knows(spell)))
    }

    /// Whether the move could be one of its own.
    pub fn allows(&self, choice: &Choice) -> bool {
        let spells = &self.setting.model.game.spells;
        match choice.action {
            Move::Wait | Move::Walk(..) | Move::Stir(PLAYER) => true,
            Move::Stir(it) | Move::Take(it) | Move::Use(it) | Move::Drag(it, ..) => self.has(it),
            Move::Drop(it, _) | Move::Block(it, _) | Move::Push(it, _) => self.has(it),
            Move::Stray(it, _) | Move::Shoot(it, _) | Move::Couple(it, _) => self.has(it),
            Move::Fell(_, it) => self.has(it),
            Move::Cast(spell, _) | Move::Slay(spell, _) => self.minds(spell),
            Move::WearOff(kind) => {
                spells.keys().any(|it| spells[it].kind == kind && self.minds(it))
            }
            Move::RunOut(ref objects) => objects.iter().all(|&it| self.has(it)),
            Move::DoJob(_) => false,
        }
    }

    /// Those outside it that only add to this counter of its own.
    pub fn earners(&self, counter: CounterId) -> Vec<ObjectId> {
        let earns = |it: &Dealings| it.earns.contains(&counter);
        self.others.keys().filter(|&it| self.others[it].as_ref().is_some_and(earns)).collect()
    }

    /// Each counter that it reads and that those add to, with the most that they could add.
    pub fn windfalls(&self) -> Vec<(CounterId, u8)> {
        let counters = self.setting.class.now.counters.iter_enumerated();
        let windfall = |(id, value): (CounterId, &Option<u8>)| {
            let is_read = self.own.reads.contains(&Fact::Plot(Variable::Counter(id)));
            let most = self.before.extent(id)?.1 - i32::from((*value)?);
            (is_read && !self.earners(id).is_empty()).then(|| (id, most.clamp(0, 255) as u8))
        };
        counters.filter_map(windfall).collect()
    }
}

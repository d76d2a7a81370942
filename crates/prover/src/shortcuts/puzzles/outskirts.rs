//! Where else the player could come to before a milestone, by what is no part of its puzzle. That
//! has to be as good as standing still: nothing of the puzzle is there, it leads round nothing, and
//! there is a way back.

use romancer_game::plot::{Effect, Variable};
use romancer_game::{ObjectId, SpellKind};

use super::Puzzle;
use crate::model::{BRIEF, CellId, Cue, Fact, Place, Scope, Sites, Transition, Way, moves_player};
use crate::shortcuts::{Class, Traps};

/// Some cells outside those that the puzzle is played in.
struct Region {
    cells: Sites,
    /// The cells inside from which it is entered, or to which it leads.
    thresholds: Vec<CellId>,
    /// What lets the player into it.
    keepers: Vec<ObjectId>,
}

pub struct Outskirts<'a> {
    puzzle: &'a Puzzle<'a>,
    inside: Sites,
    regions: Vec<Region>,
}

impl<'a> Outskirts<'a> {
    /// `inside` is wherever the puzzle's own moves can take the player.
    pub fn new(puzzle: &'a Puzzle<'a>, inside: Sites) -> Self {
        let (model, now) = (puzzle.setting.model, &puzzle.setting.class.now);
        let floors = &model.floors;
        let mut all = Self { puzzle, inside: inside.clone(), regions: Vec::new() };
        let ways = inside.ones().flat_map(|cell| &floors.cells[cell].exits);
        for way in ways.filter(|way| !model.is_open(now, way) || puzzle.foreign[way.to]) {
            let mut keepers =
                Vec::from_iter(model.blockers(now, way).filter(|&it| !puzzle.has(it)));
            if puzzle.foreign[way.to] && !inside[way.to] {
                let is_there = |it| model.rooms_of(now, it).contains(&floors.cells[way.to].room);
                keepers.extend(all.outsiders().map(|it| it.object).filter(|&it| is_there(it)));
            }
            if (puzzle.foreign[way.to] || !keepers.is_empty()) && puzzle.before.can_pass(way) {
                all.add_region(&[way.from], way.to, keepers);
            }
        }
        for step in Vec::from_iter(all.outsiders()) {
            for room in model.rooms_of(now, step.object) {
                for effect in model.effects_of(step) {
                    let to = match *effect {
                        Effect::Go(room, spot) => floors.cell_at(room, spot),
                        Effect::Walk(None, spot) => floors.cell_at(room, spot),
                        _ => continue,
                    };
                    let is_by =
                        |&it: &CellId| step.cue != Cue::Use || floors.zones[step.object][it];
                    let starts = Vec::from_iter(floors.rooms[room].clone().filter(is_by));
                    all.add_region(&starts, to, vec![step.object]);
                }
            }
        }
        all
    }

    /// Each step that could be taken outside the puzzle.
    fn outsiders(&self) -> impl Iterator<Item = Transition> + use<'a> {
        let puzzle = self.puzzle;
        let others = puzzle.setting.class.now.objects().filter(|&it| !puzzle.has(it));
        others.flat_map(|it| puzzle.steps(it))
    }

    /// It takes in any that it joins.
    fn add_region(&mut self, starts: &[CellId], to: CellId, keepers: Vec<ObjectId>) {
        let (floors, before) = (&self.puzzle.setting.model.floors, &self.puzzle.before);
        let mut new = Region { cells: floors.sites([]), thresholds: Vec::new(), keepers };
        let mut pending =
            Vec::from_iter(starts.iter().copied().filter(|&it| before.has_cell(it)).chain([to]));
        while let Some(cell) = pending.pop() {
            if self.inside[cell] {
                new.thresholds.extend((!new.thresholds.contains(&cell)).then_some(cell));
            } else if let Some(index) = self.regions.iter().position(|it| it.cells[cell]) {
                let old = self.regions.swap_remove(index);
                new.cells.union_with(&old.cells);
                new.keepers.extend(old.keepers);
                pending.extend(old.thresholds);
            } else if !new.cells.put(cell) {
                let ways = floors.cells[cell].exits.iter().filter(|way| before.can_pass(way));
                pending.extend(ways.map(|way| way.to));
            }
        }
        self.regions.push(new);
    }

    /// It could come to shut a way inside, or to end the game or move the player on passing.
    fn meddles(&self, step: Transition) -> bool {
        let (model, now) = (self.puzzle.setting.model, &self.puzzle.setting.class.now);
        let [old, new] = model.ends(step);
        let is_chosen = match step.cue {
            Cue::After(ticks) => ticks > BRIEF.into() && !step.is_guarded,
            cue => [Cue::Use, Cue::Struck, Cue::Slain].contains(&cue),
        };
        let moves_player = model.effects_of(step).any(moves_player);
        let is_final = new.state.is_dead_end || model.effects_of(step).any(|it| model.is_loss(it));
        let shuts = new.solid.is_some()
            && new.solid != old.solid
            && !model.blocks(now, (step.object, new.solid));
        let is_at_large = model.game.can_leave_room(step.object) || old.state.flags.worldwide;
        let is_inside = || {
            let mut rooms = model.rooms_of(now, step.object).into_iter();
            rooms.any(|room| model.floors.has_part_of(&self.inside, room))
        };
        (moves_player && (is_at_large || model.movers.contains(&step.object)))
            || ((shuts || (!is_chosen && (moves_player || is_final)))
                && (is_at_large || is_inside()))
    }

    fn holds_a_member(&self, region: &Region) -> bool {
        let (model, class) = (self.puzzle.setting.model, self.puzzle.setting.class);
        let floors = &model.floors;
        self.puzzle.members.iter().filter(|&&it| class.range(it).is_none()).any(|&it| {
            let (place, is_beyond) = (class.now.place(it), |room| {
                model.floors.has_part_of(&region.cells, room)
                    && !model.floors.has_part_of(&self.inside, room)
            });
            let cells = if place == model.home { &floors.zones[it] } else { &*model.sites(place) };
            !cells.is_disjoint(&region.cells)
                || model.rooms_of(&class.now, it).into_iter().any(is_beyond)
        })
    }

    /// The members that the player could take along.
    fn things(&self) -> impl Iterator<Item = ObjectId> + Clone {
        self.puzzle.members.iter().copied().filter(|&it| self.puzzle.before.can_be_carried(it))
    }

    /// Those that could go through a door by themselves.
    fn travellers(&self) -> impl Iterator<Item = ObjectId> {
        let (puzzle, model) = (self.puzzle, self.puzzle.setting.model);
        puzzle
            .members
            .iter()
            .copied()
            .filter(move |&it| puzzle.before.states(it).any(|state| model.rules[it][state].travels))
    }

    /// Whether the puzzle could go on differently there than on the threshold.
    fn is_a_refuge(&self, region: &Region) -> bool {
        let (puzzle, model) = (self.puzzle, self.puzzle.setting.model);
        let (floors, class) = (&model.floors, puzzle.setting.class);
        let is_far = |it: ObjectId| {
            model.rules[it].iter().any(|it| it.event.is_some_and(|it| it.1 > Scope::Local))
        };
        let has_thing_for =
            |it: ObjectId| self.things().any(|thing| model.partners[it].contains(&thing));
        let is_lively = |it: ObjectId| {
            puzzle.rows(it, true).next().is_some()
                || !model.partners[it].is_empty()
                || !model.searchers[it].is_empty()
        };
        let goes_on_anywhere = |&it: &ObjectId| {
            model.rules[it].iter().any(|it| it.state.flags.worldwide && it.timer.is_some())
        };
        let has_room_in_mind = |it: ObjectId| {
            (is_far(it) && has_thing_for(it))
                || puzzle.rows(it, true).any(|step| match step.cue {
                    Cue::Event(event) => {
                        model.partners[it].iter().any(|&it| is_far(it))
                            || puzzle.setting.future.has_echo(event)
                            || model.is_cast(step.cue)
                    }
                    cue => ![Cue::Use, Cue::Touch, Cue::Struck, Cue::Slain].contains(&cue),
                })
        };
        let minds = |it: ObjectId, cell: CellId| {
            class.now.place(it) == model.home
                && floors.home_in(it, floors.cells[cell].room).is_some()
                && (floors.zones[it][cell] || has_room_in_mind(it))
        };
        let is_dark = || {
            puzzle.has_darkness()
                && puzzle.lasting_lamp(class).is_none()
                && floors.rooms_in(&region.cells).into_iter().any(|it| model.game.rooms[it].dark)
        };
        // A thing that is left lying could stay there too, if it could not be carried again.
        let strays = |it: ObjectId| class.now.place(it) != model.home && class.range(it).is_none();
        let is_restless = self.things().chain(self.travellers()).any(is_lively)
            || puzzle.members.iter().any(goes_on_anywhere);
        let is_minded = |&cell: &CellId| {
            puzzle.members.iter().any(|&it| minds(it, cell) || (strays(it) && has_room_in_mind(it)))
        };
        let could_be_lost_there = || {
            let ways = region
                .cells
                .ones()
                .flat_map(|it| floors.cells[it].exits.iter().chain(&floors.cells[it].entries));
            let mut doors = ways
                .filter_map(|it| Some((it, &model.game.doors[it.door?])))
                .filter(|it| it.1.creatures);
            let ends =
                doors.clone().flat_map(|it| [it.0.from, it.0.to]).filter(|&it| self.inside[it]);
            floors.rooms_in(&floors.sites(ends)).len() > 1
                || doors.any(|it| it.1.oneway || it.1.landing.is_some())
        };
        (self.things().next().is_some() && is_dark())
            || (self.travellers().next().is_some() && could_be_lost_there())
            || self.things().any(|it| is_far(it) && has_thing_for(it))
            || (is_restless
                && (puzzle.own.has(Fact::Plot(Variable::Room))
                    || region.thresholds.iter().any(is_minded)))
    }

    /// Whether it joins places that some stage of the puzzle keeps apart.
    fn is_a_bypass(&self, region: &Region, stages: &[&Class]) -> bool {
        let parts = |cells: &Sites| {
            region.thresholds.iter().any(|&it| cells[it] != cells[region.thresholds[0]])
        };
        stages.iter().any(|it| {
            parts(&it.domain) || self.things().filter_map(|thing| it.range(thing)).any(parts)
        })
    }

    /// Whether the player could run into it from these cells, and into no other room that is as empty.
    fn is_a_bolthole(&self, region: &Region, cells: &Sites) -> bool {
        let (puzzle, model) = (self.puzzle, self.puzzle.setting.model);
        let is_as_good = |way: &Way| {
            let room = model.floors.cells[way.to].room;
            let is_elsewhere = |&it: &ObjectId| match puzzle.setting.class.range(it) {
                Some(_) => true,
                None => !model.rooms_of(&puzzle.setting.class.now, it).contains(&room),
            };
            way.door.is_some()
                && model.is_open(&puzzle.setting.class.now, way)
                && self.inside[way.to]
                && !puzzle.foreign[way.to]
                && model.barriers(way).all(|it| !puzzle.has(it.0))
                && puzzle.members.iter().all(is_elsewhere)
        };
        region.thresholds.iter().any(|&it| cells.contains(it))
            && !cells.ones().flat_map(|it| &model.floors.cells[it].exits).any(is_as_good)
    }

    /// What the puzzle has to take in too. Each of `hurried` is where a move can be made at some one
    /// point before things have settled.
    pub fn intruders(&self, stages: &[&Class], hurried: &[&Sites]) -> Option<Vec<ObjectId>> {
        let meddlers = self.outsiders().filter(|&it| self.meddles(it)).map(|it| it.object);
        let meddlers = Vec::from_iter(meddlers);
        let matters = |region: &&Region| {
            hurried.iter().any(|cells| self.is_a_bolthole(region, cells))
                || self.holds_a_member(region)
                || self.is_a_bypass(region, stages)
                || self.is_a_refuge(region)
        };
        match meddlers.is_empty() {
            true => self
                .regions
                .iter()
                .filter(matters)
                .map(|it| it.keepers.clone())
                .reduce(|all, it| [all, it].concat()),
            false => Some(meddlers),
        }
    }

    pub fn always_lead_back(&self) -> bool {
        let super::Setting { model, class, future, harmless, .. } = self.puzzle.setting;
        let before = &self.puzzle.before;
        let is_inside = |way: &Way| {
            self.inside[way.from]
                && self.inside[way.to]
                && model.blockers(&class.now, way).all(|it| self.puzzle.has(it))
        };
        !Traps::none(model, class, future, harmless).all().has_any(
            |way| before.can_pass(way) && !is_inside(way),
            |cell| before.arrivals.contains(&cell),
            self.things().next().is_some(),
        )
    }

    /// Whether all that could have been done outside the puzzle on the way to this end of it can
    /// still be done. `trodden` is wherever the player could have been.
    pub fn are_open_from(&self, end: &Class, trodden: &Sites, was_lit: bool) -> bool {
        let (puzzle, model) = (self.puzzle, self.puzzle.setting.model);
        let thresholds =
            self.regions.iter().flat_map(|it| &it.thresholds).copied().filter(|&it| trodden[it]);
        let is_stranded = |it: ObjectId| {
            puzzle.lasting_lamp(puzzle.setting.class).is_none()
                && puzzle.has_darkness()
                && model.rooms_of(&end.now, it).into_iter().all(|it| model.game.rooms[it].dark)
        };
        let can_be_brought = |it: ObjectId| {
            [Place::Forgotten, model.home].contains(&end.now.place(it))
                || is_stranded(it)
                || thresholds.clone().all(|cell| end.range(it).is_some_and(|it| it[cell]))
        };
        let is_lit = || {
            model.endless(&end.now, SpellKind::Light).is_some()
                || puzzle
                    .lasting_lamp(end)
                    .is_some_and(|it| end.range(it).is_some_and(|it| trodden.is_subset(it)))
        };
        trodden.is_subset(&end.domain)
            && end.now.hands().next().is_none()
            && self.things().all(can_be_brought)
            && self
                .travellers()
                .all(|it| self.regions.is_empty() || end.now.place(it) == Place::Forgotten)
            && (!was_lit || is_lit())
    }
}

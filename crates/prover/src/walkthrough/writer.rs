//! Writes a script by playing it: each line goes through the parser, and on to the ROMs.

use romancer_game::feel::PLAYER_HALF_WIDTH;
use romancer_game::{List, Moment, ObjectId, Playthrough, SpellId, SpellKind, Spot};

use super::out_of;
use crate::budget::Budget;
use crate::model::{
    CellId, Cue, Model, Note, PLAYER, Place, Sites, Situation, Thing, Way, Yard, distance, spot,
};
use crate::shortcuts::Latch;

/// For a clock, a creature or energy.
const LONGEST_WAIT: usize = 3000;
const MOST_INTERRUPTIONS: usize = 4;
/// How far inside a cell to stand, and how far beyond the reach of things.
const MARGIN: i32 = 3;
const CLEARANCE: i32 = 12;

pub struct ScriptWriter<'a, 'b> {
    pub model: &'a Model<'a>,
    pub play: &'b mut dyn Playthrough,
    /// As that was after its last step.
    pub moment: Moment,
    pub budget: Budget<'a>,
    pub lines: Vec<String>,
    /// Those that matter to the plot.
    pub minded: List<ObjectId, bool>,
    pub latches: &'a [Latch],
    /// What the errand's talk has still to bring about.
    pub planned: Vec<Note>,
    /// It pushes a pixel at a time, moves on the very tick, and leaves things at the far side of their
    /// areas, out of the way. That makes a longer script.
    pub is_careful: bool,
}

impl ScriptWriter<'_, '_> {
    pub fn now(&self) -> Situation {
        self.model.observe(&self.moment)
    }

    /// The model takes it to stay as it is, where a clock will undo it.
    pub fn is_on_a_clock(&self, object: ObjectId) -> bool {
        self.latches.iter().any(|latch| latch.is_timed && latch.members().any(|it| it == object))
    }

    /// Each thing is in the state that this has it in, and has been for as long.
    pub fn is_in_phase(&self, planned: &Situation) -> bool {
        let (now, phase) = (self.now(), |it: Thing| (it.state, it.clock));
        planned.objects().all(|it| phase(now.things[it]) == phase(planned.things[it]))
    }

    fn is_over(&self) -> bool {
        self.moment.outcome.is_some() && self.moment.answers.is_empty()
    }

    pub fn name(&self, object: ObjectId) -> &str {
        &self.model.game.objects[object].name
    }

    /// And answers whatever that leads to being asked.
    pub fn write(&mut self, line: String) -> Result<(), String> {
        self.write_only(line)?;
        self.answer()
    }

    /// Once the game is over, nothing more is done.
    pub fn write_only(&mut self, line: String) -> Result<(), String> {
        if self.is_over() && !line.starts_with("expect") {
            return Ok(());
        }
        let played = self.play.perform(&line);
        self.moment = self.play.moment();
        let played = played.map_err(|reason| format!("`{line}` failed: {reason}"));
        self.lines.push(line);
        played
    }

    /// Says whether it came about.
    pub fn wait_until(
        &mut self,
        most: Option<usize>,
        is_done: impl Fn(&Self) -> bool,
    ) -> Result<bool, String> {
        let mut ticks = 0;
        let mut unwritten = 0;
        while !self.is_over()
            && self.moment.answers.is_empty()
            && !is_done(self)
            && ticks < most.unwrap_or(LONGEST_WAIT)
        {
            let before = self.play.ticks();
            self.play.wait()?;
            self.moment = self.play.moment();
            (ticks, unwritten) = (ticks + 1, unwritten + 1);
            self.budget.check_time(0).map_err(out_of)?;
            if self.play.ticks() > before + 1 || !self.moment.answers.is_empty() {
                self.note_wait(std::mem::take(&mut unwritten));
                self.lines.push("# That starts some talk.".into());
                self.answer()?;
            }
        }
        self.note_wait(unwritten);
        Ok(self.is_over() || is_done(self))
    }

    fn note_wait(&mut self, ticks: usize) {
        let earlier = self.lines.last().and_then(|line| line.strip_prefix("wait ")?.parse().ok());
        self.lines.pop_if(|_| earlier.is_some());
        let ticks = ticks + earlier.unwrap_or(0);
        self.lines.extend((ticks > 0).then(|| format!("wait {ticks}")));
    }

    /// What would react if the player came near, with what is in hand.
    pub fn hazards(&self) -> Vec<ObjectId> {
        let (model, now) = (self.model, self.now());
        let is_hazard = |&object: &ObjectId| {
            self.minded[object]
                && now.place(object) != Place::Hand
                && model.may_be_live(&now, object)
                && model.would_react(&now, object, PLAYER)
        };
        now.objects().filter(is_hazard).collect()
    }

    /// A step that moves the player, and is meant to come near these.
    pub fn steer(&mut self, line: String, sought: &[ObjectId]) -> Result<(), String> {
        let (hazards, now) =
            (self.hazards().into_iter().filter(|it| !sought.contains(it)), self.now());
        let hazards: Vec<_> = hazards.collect();
        let avoided = self
            .play
            .avoided()
            .iter()
            .filter(|&&it| now.place(it) != Place::Hand && self.model.may_be_live(&now, it));
        if !avoided.eq(&hazards) {
            self.write(
                hazards
                    .iter()
                    .fold("avoid".into(), |line, &it| format!("{line} {}", self.name(it))),
            )?;
        }
        // Talk that is no part of the plan may cut it short.
        for _ in 0..MOST_INTERRUPTIONS {
            let before = self.moment.player.room;
            self.write_only(line.clone())?;
            let is_asked = !self.moment.answers.is_empty();
            let is_planned =
                self.planned.iter().any(|it| matches!(it, Note::Stepped(it) if it.has_commands));
            self.answer()?;
            let is_errand = ["stand ", "enter "].iter().any(|it| line.starts_with(it));
            if !is_asked || is_planned || !is_errand || self.moment.player.room != before {
                break;
            }
        }
        Ok(())
    }

    pub fn cast(
        &mut self,
        spell: SpellId,
        line: String,
        sought: &[ObjectId],
    ) -> Result<(), String> {
        let cost = self.model.game.spells[spell].cost;
        self.wait_until(None, |it| cost == 0 || it.moment.energy > cost)?;
        self.steer(line, sought)
    }

    pub fn light_up(&mut self) -> Result<(), String> {
        match self.model.endless(&self.now(), SpellKind::Light).filter(|_| self.moment.is_dark) {
            Some(spell) => {
                self.cast(spell, format!("cast {}", self.model.game.spells[spell].name), &[])
            }
            None => Ok(()),
        }
    }

    /// The ways to the nearest goal, going only by allowed cells.
    pub fn route(
        &self,
        planned: &Situation,
        allowed: &Sites,
        shut: &[ObjectId],
        is_goal: impl Fn(CellId) -> bool,
    ) -> Option<Vec<Way>> {
        let (model, now) = (self.model, self.now());
        let is_open = |way: &Way| {
            way.is_sure
                && allowed[way.to]
                && model.is_open(planned, way)
                && model.barriers(way).all(|it| !shut.contains(&it.0))
        };
        let cells = model.floors.spread(now.at, false, is_open);
        let mut rank = cells.iter().position(|&cell| is_goal(cell))?;
        let mut ways = Vec::new();
        while rank > 0 {
            let entries = model.floors.cells[cells[rank]].entries.iter().filter(|way| is_open(way));
            let (earlier, way) = entries
                .filter_map(|way| Some((cells.iter().position(|&it| it == way.from)?, way)))
                .min_by_key(|it| it.0)?;
            ways.push(*way);
            rank = earlier;
        }
        ways.reverse();
        Some(ways)
    }

    pub fn enter(&mut self, way: &Way, sought: &[ObjectId]) -> Result<(), String> {
        let (game, cells) = (self.model.game, &self.model.floors.cells);
        let (from, to) = (cells[way.from].room, cells[way.to].room);
        if way.door.is_some_and(|door| game.doors[door].landing.is_some()) {
            return self.steer(format!("fly {}", game.rooms[to].name), sought);
        }
        let sides = game.doorways_of(from);
        let sides: Vec<_> = sides.iter().filter(|side| side.leads_to == Some(to)).collect();
        let own = sides
            .iter()
            .find(|side| way.door.is_some_and(|door| std::ptr::eq(side.door, &game.doors[door])));
        if let Some(side) = own.filter(|_| sides.len() > 1) {
            let at = game.rooms[from].doorway(side.wall, side.along);
            self.steer(format!("stand {} {}", at.x, at.y), sought)?;
        }
        let is_latched = |&door: &ObjectId| {
            let rule = self.model.rule(&self.now(), door);
            !self.minded[door]
                && rule.solid.is_some()
                && !rule.hears(Cue::Touch)
                && rule.hears(Cue::Use)
        };
        if let Some(door) = own.and_then(|side| side.door.object).filter(is_latched) {
            self.steer(format!("use {}", self.name(door)), sought)?;
        }
        self.steer(format!("enter {}", game.rooms[to].name), sought)
    }

    /// The spot in these cells that shoves nothing, is well inside one, and is nearest to `start`. For
    /// `leaving` something, it is clear of things and doorways too.
    pub fn best_spot(&self, cells: &[CellId], start: Spot, leaving: bool) -> Option<Spot> {
        let (model, moment, now) = (self.model, &self.moment, self.now());
        let (game, room) = (model.game, model.floors.cells[*cells.first()?].room);
        let is_there = |&it: &ObjectId| {
            now.place(it) != Place::Hand
                && model.may_be_live(&now, it)
                && !model.rule(&now, it).roams
        };
        let things =
            now.objects().filter(is_there).filter(|&it| !model.rule(&now, it).state.is_inert());
        let hazards: Vec<_> = self
            .hazards()
            .into_iter()
            .filter(|&it| now.place(it) != model.home)
            .map(|it| spot(moment, it))
            .collect();
        let doors = game.doorways_of(room).into_iter();
        let doors = doors
            .map(|side| game.rooms[room].doorway(side.wall, side.along))
            .map(|at| (at.x, at.y));
        let clutter: Vec<_> =
            things.map(|it| spot(moment, it)).chain(doors).filter(|_| leaving).collect();
        let loads =
            now.objects().filter(is_there).filter(|&it| model.rule(&now, it).state.flags.push);
        let loads = Vec::from_iter(
            loads.map(|it| (spot(moment, it), game.half_width(model.rule(&now, it).state))),
        );
        let clearance = |others: &[Spot], at: Spot| {
            others
                .iter()
                .map(|&it| distance(it, at))
                .fold(i32::from(game.reach) + CLEARANCE, i32::min)
        };
        let score = |(x, y): Spot| {
            let is_inside = |far: &i32| {
                [(-1, -1), (1, -1), (-1, 1), (1, 1)].iter().all(|(a, b)| {
                    model
                        .floors
                        .try_cell_at(room, (x + a * far, y + b * far))
                        .is_none_or(|it| cells.contains(&it))
                })
            };
            let way = (x - start.0).abs() + 2 * (y - start.1).abs();
            let margin = (1..=MARGIN).take_while(is_inside).count();
            (
                !loads.iter().any(|it| Yard::overlaps(it, (x, y), PLAYER_HALF_WIDTH)),
                clearance(&hazards, (x, y)).min(i32::from(game.reach) + 1),
                margin,
                clearance(&clutter, (x, y)),
                if leaving && self.is_careful { way } else { -way },
            )
        };
        cells.iter().flat_map(|&cell| model.floors.cells[cell].spots()).max_by_key(|&at| score(at))
    }

    pub fn stand_in(
        &mut self,
        cells: &[CellId],
        leaving: bool,
        sought: &[ObjectId],
    ) -> Result<(), String> {
        let here = spot(&self.moment, PLAYER);
        match self.best_spot(cells, here, leaving).filter(|&best| best != here) {
            Some((x, y)) => self.steer(format!("stand {x} {y}"), sought),
            None => Ok(()),
        }
    }
}

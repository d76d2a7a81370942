//! Pushes a thing by straight legs, round whatever is in its way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::{FRONT_Y, ObjectId, Spot};
use rustc_hash::FxHashSet;

use super::errand::{NO_WAY, Runner};
use super::writer::ScriptWriter;
use crate::model::{CellId, PLAYER, Place, SHOVES, Sites, Yard, distance, home_spots, spot};

/// The button for each of [`SHOVES`].
const BUTTONS: [&str; SHOVES.len()] = ["right", "left", "down", "up", "up", "up"];
/// What a turn costs, and a pixel outside the cells that the plan has, against any other pixel.
const TURN: usize = 30;
const ASTRAY: usize = 20;
const MOST_LEGS: usize = 10;
/// For a thing that goes round its states to come to one in which it can be pushed.
const MOST_TICKS: usize = 30;

/// The first shove on the cheapest way to a goal, and where it leads before the first turn.
fn first_leg(
    yard: &Yard,
    kinds: usize,
    start: Spot,
    is_goal: impl Fn(Spot) -> bool,
    is_allowed: impl Fn(Spot) -> bool,
) -> Option<(usize, Spot)> {
    let firsts = (0..SHOVES.len()).map(|shove| Reverse((0, start, shove, (shove, start))));
    let (mut queue, mut seen) = (BinaryHeap::from_iter(firsts), FxHashSet::default());
    while let Some(Reverse((cost, at, last, leg))) = queue.pop() {
        if is_goal(at) {
            return Some(leg);
        } else if !seen.insert((at, last)) {
            continue;
        }
        for (shove, (across, in_depth)) in SHOVES.into_iter().enumerate().take(kinds) {
            let Some(to) = yard.shoved(at, shove).filter(|_| at != start || shove == last) else {
                continue;
            };
            let toll = if across * in_depth == 0 && is_allowed(to) { 1 } else { ASTRAY };
            let leg = if leg == (shove, at) { (shove, to) } else { leg };
            queue.push(Reverse((cost + toll + TURN * usize::from(shove != last), to, shove, leg)));
        }
    }
    None
}

impl Runner<'_, '_, '_> {
    /// Straight across from its home, on the side of these cells, and with room to get round it.
    fn well_aside(&self, object: ObjectId, cells: &[CellId]) -> Option<Spot> {
        let (model, floors, now) =
            (self.writer.model, &self.writer.model.floors, self.writer.now());
        let (room, (x, y)) = home_spots(model.game, object)[0];
        let span = model.rule(&now, object).solid.unwrap_or(0) + PLAYER_HALF_WIDTH;
        let is_free = |at| {
            floors.try_cell_at(room, at).is_some_and(|it| !model.is_covered(&now, it, Some(object)))
        };
        let has_room = |at: &Spot| {
            (-span..=span).all(|dx| {
                [-FOOTPRINT_DEPTH, 0, FOOTPRINT_DEPTH]
                    .iter()
                    .all(|dy| is_free((at.0 + dx, (at.1 + dy).clamp(0, FRONT_Y))))
            })
        };
        let stands_for = |side: i32| {
            floors
                .try_cell_at(room, (x - side * span, y))
                .is_some_and(|it| self.around(self.errand.link.at).contains(&it))
        };
        let leads_there = |&side: &i32| {
            floors.try_cell_at(room, (x + side * span, y)).is_some_and(|it| cells.contains(&it))
        };
        let is_away = |side: i32| (side > 0) == (spot(&self.writer.moment, PLAYER).0 < x);
        let side = [-1, 1]
            .into_iter()
            .filter(leads_there)
            .max_by_key(|&it| (stands_for(it), is_away(it)))?;
        let line = (1..).map(|far| (x + side * far, y)).take_while(|&at| is_free(at));
        line.clone().skip(47).find(has_room).or_else(|| line.take(48).skip(31).last())
    }

    /// With everything that is solid at this moment.
    fn yard(&self, object: ObjectId) -> Yard {
        let (model, now) = (self.writer.model, self.writer.now());
        let is_lying = |&it: &ObjectId| {
            it != object && now.place(it) != Place::Hand && model.game.objects[it].door.is_none()
        };
        let solids = model.live(&now).filter(is_lying);
        let solids = solids
            .filter_map(|it| Some((spot(&self.writer.moment, it), model.rule(&now, it).solid?)));
        let half = model.game.half_width(model.rule(&now, object).state);
        Yard::new(model.game.rooms[model.room(&now)].width(), half, solids.collect())
    }

    /// A pixel at a time, where the step `push` will not do.
    fn inch(
        &mut self,
        object: ObjectId,
        shove: usize,
        stand: Spot,
        end: Spot,
    ) -> Result<(), String> {
        let model = self.writer.model;
        let half = model.game.half_width(model.rule(&self.writer.now(), object).state);
        self.writer.steer(format!("stand {} {}", stand.0, stand.1), &[object])?;
        let is_ready = |it: &ScriptWriter<'_, '_>| {
            let now = it.now();
            it.model.can_shift(&now, object)
                && it.model.game.half_width(it.model.rule(&now, object).state) == half
        };
        for _ in 0..distance(spot(&self.writer.moment, object), end) {
            if !self.writer.wait_until(Some(MOST_TICKS), is_ready)? {
                break;
            }
            self.writer.write(format!("hold {} 1", BUTTONS[shove]))?;
            self.writer.wait_until(Some(1), |_| false)?;
        }
        Ok(())
    }

    /// To the nearest goal, keeping to these cells if it can. Says whether there is a way.
    fn shove(
        &mut self,
        object: ObjectId,
        cells: &[CellId],
        is_goal: impl Fn(Spot) -> bool,
    ) -> Result<bool, String> {
        let (model, before) = (self.writer.model, self.writer.now());
        let cell = |at| model.floors.cell_at(model.room(&before), at);
        let mut allowed: Sites = (*model.sites(self.errand.class.now.place(object))).clone();
        allowed.extend(
            cells.iter().copied().chain(self.around(cell(spot(&self.writer.moment, object)))),
        );
        let rule = model.rule(&before, object);
        let kinds = Yard::sure_kinds(model.is_ever_solid(object));
        let flickers = rule.recurs
            && !model.is_shifted_quietly(&before, object)
            && model.rules[object].iter().any(|it| !it.state.flags.push);
        for done in 0..MOST_LEGS {
            let (at, yard, now) =
                (spot(&self.writer.moment, object), self.yard(object), self.writer.now());
            if is_goal(at) || now.is_over() || !(flickers || model.can_shift(&now, object)) {
                break;
            }
            let Some((shove, (x, y))) =
                first_leg(&yard, kinds, at, &is_goal, |it| allowed[cell(it)])
            else {
                return Ok(done > 0);
            };
            let (across, in_depth) = SHOVES[shove];
            let stand =
                yard.stands(at, shove).min_by_key(|it| (it.0 - at.0).abs() + (it.1 - at.1).abs());
            let stand = stand.ok_or(NO_WAY)?;
            match across * in_depth == 0
                && (stand.0 == at.0 || stand.1 == at.1)
                && !flickers
                && !self.writer.is_careful
            {
                true => {
                    self.writer.steer(format!("push {} {x} {y}", self.name(object)), &[object])?
                }
                false => self.inch(object, shove, stand, (x, y))?,
            }
        }
        Ok(true)
    }

    fn shift(&mut self, object: ObjectId, cells: &[CellId], (x, y): Spot) -> Result<(), String> {
        let (model, now) = (self.writer.model, self.writer.now());
        let from = model.floors.cell_at(model.room(&now), spot(&self.writer.moment, object));
        let is_towed = model.can_tow(&now, object)
            && (model.floors.cells[from].lane.is_some()
                || !model.rule(&now, object).state.flags.push);
        let is_near = |at| {
            distance(at, (x, y)) <= FOOTPRINT_DEPTH
                && cells.contains(&model.floors.cell_at(model.room(&now), at))
        };
        if !is_towed
            && (self.shove(object, cells, |at| at == (x, y))?
                || self.shove(object, cells, is_near)?)
        {
            return Ok(());
        }
        let verb = if is_towed { "tow" } else { "push" };
        self.writer.steer(format!("{verb} {} {x} {y}", self.name(object)), &[object])
    }

    pub(super) fn push(&mut self, object: ObjectId, cells: &[CellId]) -> Result<(), String> {
        self.travel_to_room_of(object)?;
        // What was in the way has to be well out of it.
        let is_clearing = self.writer.now().place(object) == self.writer.model.home
            && self.errand.link.steps().next().is_none();
        let aside = is_clearing.then(|| self.well_aside(object, cells)).flatten();
        let best = || self.writer.best_spot(cells, spot(&self.writer.moment, object), false);
        self.shift(object, cells, aside.or_else(best).ok_or(NO_WAY)?)
    }

    /// Within the errand's area, up to those that it is to meet, and away from the rest.
    pub(super) fn push_among(&mut self, object: ObjectId) -> Result<(), String> {
        let (model, moment, link) = (self.writer.model, &self.writer.moment, &self.errand.link);
        let (met, now, reach) = (link.met(object), self.writer.now(), i32::from(model.game.reach));
        let others =
            Vec::from_iter(model.live(&now).filter(|&it| model.would_react(&now, object, it)));
        let is_right = |&at: &Spot| {
            others.iter().all(|&it| (distance(at, spot(moment, it)) <= reach) == met.contains(&it))
        };
        let spots = self.spots_around(link.at).into_iter().filter(is_right);
        let (x, y) = spot(moment, object);
        let goal = spots.min_by_key(|it| (it.0 - x).abs() + (it.1 - y).abs()).ok_or(NO_WAY)?;
        self.shift(object, &self.around(link.at), goal)
    }
}

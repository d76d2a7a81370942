//! Makes an errand's move.

use romancer_game::{ORDERS, ObjectId, SpellId, SpellKind, Spot};

use super::writer::ScriptWriter;
use crate::itinerary::Errand;
use crate::model::{CellId, Cue, Move, PLAYER, Place, Way, distance, home_spots, spot};

pub const NO_WAY: &str = "the way that the model had found was not open";

pub struct Runner<'a, 'b, 'c> {
    pub writer: &'c mut ScriptWriter<'a, 'b>,
    pub errand: &'c Errand,
    /// The gates that are being opened again, and so cannot be gone through meanwhile.
    pub shut: Vec<ObjectId>,
}

impl Runner<'_, '_, '_> {
    pub(super) fn name(&self, object: ObjectId) -> &str {
        self.writer.name(object)
    }

    /// Those of its area.
    pub(super) fn around(&self, cell: CellId) -> Vec<CellId> {
        self.writer.model.area(&self.errand.class.now, cell).cells.ones().collect()
    }

    /// From within the errand's own area, as what else is in reach at that moment may matter.
    fn come_up_to(&mut self, object: ObjectId, sought: &[ObjectId]) -> Result<(), String> {
        let (model, at) = (self.writer.model, self.errand.link.at);
        let (floors, moment) = (&model.floors, &self.writer.moment);
        let is_near = |&at: &Spot| {
            sought.iter().all(|&it| distance(at, spot(moment, it)) <= model.game.reach.into())
        };
        let near = Vec::from_iter(self.spots_around(at).into_iter().filter(is_near));
        let floor =
            floors.rooms[floors.cells[at].room].clone().flat_map(|it| floors.cells[it].spots());
        if near.is_empty()
            || (sought.len() == 1 && floor.filter(is_near).count() == near.len())
            || model.rule(&self.writer.now(), object).roams
        {
            return self.writer.steer(format!("go {}", self.name(object)), sought);
        }
        self.writer.stand_in(&self.around(at), false, &[])?;
        let here = spot(&self.writer.moment, PLAYER);
        let nearest =
            near.into_iter().min_by_key(|it| (it.0 - here.0).abs() + (it.1 - here.1).abs());
        let (x, y) = nearest.ok_or(NO_WAY)?;
        self.writer.steer(format!("stand {x} {y}"), sought)
    }

    /// Into the errand's own area, and beside anything that the player is to be found beside.
    fn take_position(&mut self) -> Result<(), String> {
        let (link, hands) = (&self.errand.link, &self.writer.moment.hands);
        let beside = [PLAYER].iter().chain(hands).flat_map(|&it| link.met(it));
        let (at, beside) =
            (link.at, Vec::from_iter(beside.filter(|it| *it != PLAYER && !hands.contains(it))));
        if let Some(&object) = beside.first() {
            return self.come_up_to(object, &beside);
        }
        let (now, writer) = (self.writer.now(), &*self.writer);
        let is_lying = |&it: &ObjectId| {
            writer.minded[it]
                && ![Place::Hand, writer.model.home].contains(&now.place(it))
                && writer.model.may_be_live(&now, it)
        };
        let is_crowded = self.errand.link.involved(writer.model).iter().any(is_lying);
        if self.around(at).contains(&now.at) && !is_crowded {
            Ok(())
        } else {
            self.writer.stand_in(&self.around(at), is_crowded, &[])
        }
    }

    fn walk_into(&mut self, cell: CellId) -> Result<(), String> {
        let (model, now, at) = (self.writer.model, self.writer.now(), self.errand.link.at);
        let (hazards, zones) = (self.writer.hazards(), &model.floors.zones);
        let sought: Vec<_> = hazards
            .iter()
            .copied()
            .filter(|&it| now.place(it) == model.home && zones[it][cell])
            .collect();
        // It reads better by name, where nothing else is near enough for that to be a risk.
        let is_alone = |object: ObjectId| {
            let might_react = |it: ObjectId| {
                now.hands().any(|held| model.partners[it].contains(&held))
                    || model.rules[it].iter().any(|rule| rule.hears(Cue::Touch))
            };
            let mut others = now
                .objects()
                .filter(|&it| it != object && self.writer.minded[it] && might_react(it));
            let home = |cell: &CellId| model.floors.cells[*cell].room == model.room(&now);
            others.all(|other| zones[other].intersection(&zones[object]).filter(home).count() == 0)
        };
        match sought[..] {
            [object] if is_alone(object) && !zones[object][at] && !self.writer.is_careful => {
                self.writer.steer(format!("go {}", self.name(object)), &sought)
            }
            _ => self
                .take_position()
                .and_then(|()| self.writer.stand_in(&self.around(cell), false, &sought)),
        }
    }

    /// Until something that the errand expects has happened.
    fn wait_for(
        &mut self,
        is_enough: impl Fn(&ScriptWriter<'_, '_>) -> bool,
    ) -> Result<(), String> {
        let (link, before) = (&self.errand.link, self.writer.moment.states.clone());
        let has_begun = |it: &ScriptWriter<'_, '_>| {
            link.steps().any(|step| {
                it.moment.states[step.object] != before[step.object]
                    || before[step.object] != self.errand.class.now.state(step.object)
            })
        };
        match self.writer.wait_until(None, |it| has_begun(it) || is_enough(it))? {
            true => Ok(()),
            false => Err("the player waited, and what the model allows did not happen".into()),
        }
    }

    fn let_happen(&mut self, action: &Move) -> Result<(), String> {
        let (game, before) = (self.writer.model.game, self.writer.now());
        match *action {
            // One that follows the player can be led there.
            Move::Stray(object, cell) => {
                let quiet = self.quiet_cells();
                if quiet[cell] && self.travel(|it| it == cell)?.is_some() {
                    let spots = self.spots_around(cell);
                    let mean = |axis: fn(&Spot) -> i32| {
                        spots.iter().map(axis).sum::<i32>() / spots.len() as i32
                    };
                    let (x, y) = self
                        .writer
                        .best_spot(&self.around(cell), (mean(|at| at.0), mean(|at| at.1)), false)
                        .ok_or(NO_WAY)?;
                    self.writer.steer(format!("stand {x} {y}"), &[])?;
                }
                let area = self.writer.model.area(&self.errand.class.now, cell);
                self.wait_for(|it| it.model.may_be_in(it.now().place(object), &area))
            }
            Move::Stir(object) => {
                let met = self.errand.link.met(object);
                if let Some(&other) =
                    met.first().filter(|&&other| !self.writer.hazards().contains(&other))
                {
                    self.writer.steer(format!("go {}", self.name(other)), &met)?;
                }
                self.wait_for(|it| met.is_empty() && it.now().companions(object).is_empty())
            }
            _ => {
                self.take_position()?;
                let attack = game.spells.keys().find(|&it| {
                    let is_attack = game.spells[it].kind == SpellKind::Command
                        && ORDERS[game.spells[it].order] == "attack";
                    is_attack
                        && self.writer.moment.spells[it].is_some()
                        && self.writer.model.is_endless(it)
                        && !self.writer.model.is_heard[it]
                });
                if let (Move::Fell(..), Some(spell)) = (action, attack) {
                    self.writer.cast(spell, format!("cast {}", game.spells[spell].name), &[])?;
                }
                self.wait_for(|it| {
                    let now = it.now();
                    match action {
                        Move::WearOff(_) => {
                            (now.is_unseen, now.is_lit) != (before.is_unseen, before.is_lit)
                        }
                        Move::DoJob(squad) => now.jobs[*squad] > self.errand.class.now.jobs[*squad],
                        _ => {
                            self.errand.link.steps().next().is_none() || now.spells != before.spells
                        }
                    }
                })
            }
        }
    }

    pub fn run(&mut self) -> Result<(), String> {
        let (model, link) = (self.writer.model, &self.errand.link);
        self.arrange()?;
        let is_roaming = |&object: &ObjectId| model.rule(&self.errand.class.now, object).roams;
        let target = match link.choice.action {
            Move::Cast(_, target) => target,
            Move::Slay(_, foe) => Some(foe),
            _ => link.choice.pin.map(|pin| pin.0),
        };
        match target.into_iter().chain(self.errand.link.met(PLAYER)).find(is_roaming) {
            Some(object) => self.travel_to_room_of(object)?,
            None => _ = self.travel(|cell| cell == link.at)?.ok_or(NO_WAY)?,
        }
        if link.choice.action.taken().is_some() {
            self.free_a_hand()?;
        }
        if link.choice.servant.is_some() {
            self.take_position()?;
        }
        let is_timed = self.writer.is_careful && !model.is_still(&self.errand.class.now);
        let spell = |id: SpellId| &model.game.spells[id].name;
        match (&link.choice.action, link.choice.servant) {
            (&Move::Take(object), Some(servant)) => {
                self.send_servant(servant, vec![format!("take {}", self.name(object))])
            }
            (&Move::Use(object), Some(servant)) => {
                self.send_servant(servant, vec![format!("use {}", self.name(object))])
            }
            (&Move::Drop(object, site), Some(servant)) if site == model.floors.home => {
                self.drop_by_servant(servant, object, home_spots(model.game, object)[0].1)
            }
            (&Move::Drop(object, cell), Some(servant)) => self.drop_by_servant(
                servant,
                object,
                self.writer.best_spot(&self.around(cell), (0, 0), true).ok_or(NO_WAY)?,
            ),
            (Move::Wait, _) => Ok(()),
            (&Move::Walk(to, door @ Some(_)), _) => self.pass(&Way {
                from: link.at,
                to,
                door,
                landing: None,
                is_sure: true,
                is_clear: false,
            }),
            (&Move::Walk(cell, None), _) if is_timed => self.step_over(cell),
            (&Move::Walk(cell, None), _) => self.walk_into(cell),
            (Move::Stir(PLAYER), _) if self.errand.link.met(PLAYER).is_empty() => {
                self.writer.stand_in(&self.around(link.at), true, &[])
            }
            (Move::Stir(PLAYER), _) => self.take_position(),
            (Move::Take(_), _) if is_timed => self.take_position().and_then(|()| self.tap("fire")),
            (&Move::Take(object), _) => self.handle("take", object, link.at),
            (&Move::Use(object), _) if self.writer.moment.hands.contains(&object) => {
                self.take_position()?;
                self.writer.write(format!("use {}", self.name(object)))
            }
            (&Move::Use(object), _) => self.handle("use", object, link.at),
            (&Move::Drop(object, site), _) if site == model.floors.home => self.put_back(object),
            (&Move::Drop(object, cell), _) => {
                self.writer.stand_in(&self.around(cell), true, &[])?;
                self.put_down(object)
            }
            (&Move::Block(object, door), _) => {
                let room = model.floors.cells[link.at].room;
                let (_, _, at) = model.game.doors[door]
                    .sides(&model.game.rooms)
                    .find(|it| it.0 == room)
                    .ok_or(NO_WAY)?;
                self.writer.steer(format!("stand {} {}", at.x, at.y), &[])?;
                self.put_down(object)?;
                let middle = model.game.rooms[room].middle();
                self.writer.steer(format!("go {} {}", middle.x, middle.y), &[])
            }
            (&Move::Drag(object, cell, door), _) => self.drag(object, cell, door),
            (&Move::Push(object, _), _) if link.choice.stirred().is_some() => {
                self.push_among(object)
            }
            (&Move::Push(object, cell), _) => self.push(object, &self.around(cell)),
            (&Move::Couple(one, other), _) => self
                .writer
                .steer(format!("couple {} {}", self.name(one), self.name(other)), &[one, other]),
            (&Move::Cast(id, Some(target)), _) => {
                self.writer.cast(id, format!("cast {} {}", spell(id), self.name(target)), &[])
            }
            (&Move::Cast(id, None), _) => {
                self.take_position()?;
                self.writer.cast(id, format!("cast {}", spell(id)), &[])
            }
            (&Move::Slay(id, foe), _) => {
                self.writer.cast(id, format!("fight {} {}", self.name(foe), spell(id)), &[])
            }
            (action, _) => self.let_happen(action),
        }
    }
}

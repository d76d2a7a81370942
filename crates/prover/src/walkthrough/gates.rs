//! Opens again the gates that the model takes to stay open.

use romancer_game::{ObjectId, State, StateId, Trigger, USE};

use super::errand::{NO_WAY, Runner};
use crate::model::{PLAYER, Way, home_spots, spot};
use crate::shortcuts::Latch;

/// The ticks that it may take to get going, and to get through a doorway.
const SLACK: i32 = 40;

fn clock(state: &State) -> Option<u16> {
    state
        .exits
        .iter()
        .find_map(|it| if let Trigger::After(ticks) = it.trigger { Some(ticks) } else { None })
}

impl Runner<'_, '_, '_> {
    /// The ticks before its clock runs out, if it has one that is running.
    fn time_left(&self, object: ObjectId) -> Option<i32> {
        let (model, moment) = (self.writer.model, &self.writer.moment);
        let state = &model.game.objects[object].states[moment.states[object]];
        let is_running =
            state.flags.worldwide || model.floors.home_in(object, moment.player.room).is_some();
        Some(i32::from(clock(state).filter(|_| is_running)?) - i32::from(moment.clocks[object]))
    }

    fn is_shut(&self, gate: ObjectId) -> bool {
        self.writer.model.game.objects[gate].states[self.writer.moment.states[gate]].flags.solid
    }

    /// The player is in the gate's room.
    fn has_time(&self, latch: &Latch, gate: ObjectId) -> bool {
        let (model, moment) = (self.writer.model, &self.writer.moment);
        let (x, y) = spot(moment, PLAYER);
        let doorways =
            home_spots(model.game, gate).into_iter().filter(|it| it.0 == moment.player.room);
        let needed =
            doorways.map(|(_, at)| (at.0 - x).abs() / 2 + (at.1 - y).abs()).max().unwrap_or(0)
                + SLACK;
        // With the whole of its time, there is nothing better to be had.
        let is_enough = |it: ObjectId| {
            self.time_left(it).is_none_or(|left| left >= needed || moment.clocks[it] <= 16)
        };
        let clocks = latch.controls.iter().filter(|it| moment.states[it.0] == it.1).map(|it| it.0);
        !self.is_shut(gate) && clocks.chain([gate]).all(is_enough)
    }

    fn work(&mut self, gate: ObjectId, (control, best): (ObjectId, StateId)) -> Result<(), String> {
        let (states, name) =
            (&self.writer.model.game.objects[control].states, self.name(control).to_owned());
        let state = |runner: &Self| runner.writer.moment.states[control];
        if clock(&states[best]).is_some() {
            let is_running = self.time_left(gate).is_some();
            self.writer.wait_until(None, |it| {
                it.moment.states[control] != best
                    && (!is_running || it.model.rule(&it.now(), gate).solid.is_some())
            })?;
        }
        for _ in states {
            match state(self) {
                now if now == best => break,
                now if clock(&states[now]).is_some() => {
                    _ = self.writer.wait_until(None, |it| it.moment.states[control] != now)?
                }
                now => {
                    let is_used = states[now].listens_for(Some(USE));
                    self.writer.steer(
                        format!("{} {name}", if is_used { "use" } else { "go" }),
                        &[control],
                    )?;
                    if states[now].exits[0].next == best {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn reopen(&mut self, latch: &Latch, gate: ObjectId, way: &Way) -> Result<(), String> {
        let floors = &self.writer.model.floors;
        let mut controls = latch.controls.clone();
        controls.sort_by_key(|it| floors.home_in(it.0, floors.cells[way.from].room).is_none());
        self.shut.push(gate);
        for control in controls {
            if self.travel(|cell| floors.zones[control.0][cell])?.is_some() {
                self.work(gate, control)?;
                if latch.sufficient.contains(&control.0) {
                    break;
                }
            }
        }
        let is_back = self.travel(|cell| cell == way.from)?;
        self.shut.pop();
        is_back.map(drop).ok_or(NO_WAY.into())
    }

    /// Goes through a door of this room.
    pub(super) fn pass(&mut self, way: &Way) -> Result<(), String> {
        let (game, latches) = (self.writer.model.game, self.writer.latches);
        if let Some(gate) = way.door.and_then(|door| game.doors[door].object)
            && let Some(latch) = latches.iter().find(|it| it.gates.contains(&gate))
            && !self.has_time(latch, gate)
        {
            self.reopen(latch, gate, way)?;
        }
        self.writer.enter(way, &[])
    }
}

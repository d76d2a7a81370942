//! Moves that have to be made on one tick: stepping over a line while things go round, and dragging
//! a thing that will not stay in the hands, by taking it again and again from further on.

use romancer_game::{DoorId, ObjectId, Spot, Wall};

use super::errand::{NO_WAY, Runner};
use crate::model::{CellId, PLAYER, distance, spot};

const STEPS: [(&str, Spot); 4] =
    [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))];
const MOST_TAKES: usize = 60;
/// For it to fall, or to be ready again.
const MOST_TICKS: usize = 30;

impl Runner<'_, '_, '_> {
    pub(super) fn spots_around(&self, cell: CellId) -> Vec<Spot> {
        let cells = &self.writer.model.floors.cells;
        self.around(cell).into_iter().flat_map(|it| cells[it].spots()).collect()
    }

    /// Where one step leads on from the errand's area, and its button.
    fn threshold(
        &self,
        from: Spot,
        to: CellId,
        door: Option<DoorId>,
    ) -> Option<(Spot, &'static str)> {
        let (game, floors) = (self.writer.model.game, &self.writer.model.floors);
        let (room, beyond) = (floors.cells[self.errand.link.at].room, self.around(to));
        if let Some(door) = door {
            let (_, wall, at) = game.doors[door].sides(&game.rooms).find(|it| it.0 == room)?;
            let step = [Wall::Left, Wall::Right, Wall::Back, Wall::Front]
                .iter()
                .position(|&it| it == wall)?;
            return Some(((at.x, at.y), STEPS[step].0));
        }
        let steps = self
            .spots_around(self.errand.link.at)
            .into_iter()
            .flat_map(|at| STEPS.map(|it| (at, it)));
        let leading = steps.filter(|((x, y), (_, step))| {
            floors
                .try_cell_at(room, (x + step.0, y + step.1))
                .is_some_and(|it| beyond.contains(&it))
        });
        leading.map(|(at, step)| (at, step.0)).min_by_key(|it| distance(it.0, from))
    }

    /// Holds a button for one tick, just as things have come round to how the plan has them.
    pub(super) fn tap(&mut self, button: &str) -> Result<(), String> {
        self.writer.wait_until(Some(MOST_TICKS), |it| it.is_in_phase(&self.errand.class.now))?;
        self.writer.write(format!("hold {button} 1"))
    }

    pub(super) fn step_over(&mut self, to: CellId) -> Result<(), String> {
        let here = spot(&self.writer.moment, PLAYER);
        let ((x, y), button) = self.threshold(here, to, None).ok_or(NO_WAY)?;
        self.writer.steer(format!("stand {x} {y}"), &[])?;
        self.tap(button)
    }

    pub(super) fn drag(
        &mut self,
        object: ObjectId,
        to: CellId,
        door: Option<DoorId>,
    ) -> Result<(), String> {
        let (model, spots) = (self.writer.model, self.spots_around(self.errand.link.at));
        let (goal, button) =
            self.threshold(spot(&self.writer.moment, object), to, door).ok_or(NO_WAY)?;
        for _ in 0..MOST_TAKES {
            let lying = spot(&self.writer.moment, object);
            let in_reach =
                spots.iter().filter(|&&it| distance(it, lying) <= model.game.reach.into());
            let &(x, y) = in_reach
                .min_by_key(|it| (it.0 - goal.0).abs() + (it.1 - goal.1).abs())
                .ok_or(NO_WAY)?;
            self.writer.steer(format!("stand {x} {y}"), &[object])?;
            let state = self.errand.class.now.state(object);
            self.writer
                .wait_until(Some(MOST_TICKS), |it| it.moment.states[object] == state)?
                .then_some(())
                .ok_or(NO_WAY)?;
            if spot(&self.writer.moment, PLAYER) == goal {
                self.writer.write(format!("hold {button}+fire 1"))?;
                return door.map_or(Ok(()), |_| self.writer.write(format!("hold {button} 1")));
            }
            self.writer.write("hold fire 1".into())?;
            self.writer.wait_until(Some(MOST_TICKS), |it| !it.moment.hands.contains(&object))?;
        }
        Err(NO_WAY.into())
    }
}

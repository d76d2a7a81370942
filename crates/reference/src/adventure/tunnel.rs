//! Flying along a tunnel.

use romancer_game::feel::{HEADROOM, PLAYER_HALF_WIDTH};
use romancer_game::{FRONT_Y, GraphicId, Position, RoomId, Tunnel};
use romancer_stage::tunnel::*;
use romancer_stage::{ROOM_LEFT, banner};

use super::Adventure;
use crate::motion::direction;

#[derive(Clone, Copy)]
pub(crate) struct Flight {
    pub tunnel: Tunnel,
    exit: (RoomId, Position),
    left: u16,
    pub phase: usize,
    /// The ticks since the last hazard set out.
    waited: u8,
    pub hazards: [Option<Hazard>; 2],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Hazard {
    pub graphic: GraphicId,
    pub at: Position,
    /// From the middle of the mouth.
    heading: (i32, i32),
    age: usize,
}

pub(crate) fn middle() -> Position {
    Position { x: banner::WIDTH / 2 - ROOM_LEFT, y: FRONT_Y, height: MIDDLE }
}

impl Adventure<'_> {
    pub(crate) fn enter_tunnel(&mut self, tunnel: Tunnel, exit: (RoomId, Position)) {
        self.tunnel = Some(Flight {
            tunnel,
            exit,
            left: tunnel.ticks,
            phase: 0,
            waited: 0,
            hazards: [None; 2],
        });
        self.wizard = middle();
    }

    /// Where the controls would take him, from the middle of the mouth.
    fn drifted(&self, pixels: i32) -> (i32, i32) {
        let (across, down) = direction(self.held);
        (
            (self.wizard.x - middle().x + across * pixels).clamp(-HALF_WIDTH, HALF_WIDTH),
            (self.wizard.height - MIDDLE - down * pixels).clamp(-HALF_HEIGHT, HALF_HEIGHT),
        )
    }

    /// Says whether he has come out.
    pub(crate) fn fly_tunnel(&mut self, mut flight: Flight) -> bool {
        flight.left -= 1;
        if flight.left == 0 {
            ((self.room, self.wizard), self.tunnel) = (flight.exit, None);
            return true;
        }
        flight.phase = (flight.phase + usize::from(flight.left.is_multiple_of(2))) % PHASES;
        let (across, up) = self.drifted(SPEED);
        self.wizard = Position { x: middle().x + across, height: MIDDLE + up, ..middle() };
        if let Some(sizes) = flight.tunnel.hazard {
            let harm = flight.tunnel.harm;
            flight.hazards = flight.hazards.map(|hazard| self.move_hazard(hazard?, sizes, harm));
            flight.waited = flight.waited.wrapping_add(1);
            if flight.waited >= flight.tunnel.every && usize::from(flight.left) > NEARNESS.len() {
                let slot = usize::from(flight.hazards[0].is_some());
                let hazard = Hazard { heading: self.drifted([0, LEAD][slot]), ..Hazard::default() };
                (flight.hazards[slot], flight.waited) = (self.move_hazard(hazard, sizes, harm), 0);
            }
        }
        self.tunnel = Some(flight);
        false
    }

    fn move_hazard(&mut self, hazard: Hazard, sizes: [GraphicId; 3], harm: u8) -> Option<Hazard> {
        let (nearness, size) =
            (NEARNESS.get(hazard.age)?, GROWS_AT.iter().filter(|age| hazard.age >= **age).count());
        let graphic = &self.game.graphics[sizes[size]];
        let (half_width, half_height) = (graphic.width as i32 / 2, graphic.height as i32 / 2);
        let [across, up] =
            [hazard.heading.0, hazard.heading.1].map(|offset| (offset * nearness).div_euclid(64));
        let height = (MIDDLE + HEADROOM / 2 + up - half_height).max(0);
        let at =
            Position { x: middle().x + across, y: FRONT_Y - if size == 2 { 1 } else { 2 }, height };
        let is_in_line = (at.x - self.wizard.x).abs() < half_width + PLAYER_HALF_WIDTH
            && (MIDDLE + up - self.wizard.height).abs() < half_height + HEADROOM / 2;
        if hazard.age + 1 == NEARNESS.len() && is_in_line {
            self.hurt(harm);
        }
        Some(Hazard { graphic: sizes[size], at, age: hazard.age + 1, ..hazard })
    }
}

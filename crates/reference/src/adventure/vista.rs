//! A warp or a flight, and the coarse pictures that show it.

use romancer_game::{Colour, Door, DoorId, Position, RoomId};
use romancer_stage::vista::{BLACK, Frame, HEIGHT, TICKS, WIDTH};
use romancer_stage::warp::{self, DARK_STAGE, Portrait, stretch};

use super::Adventure;
use super::land::LandFlight;

#[derive(Clone)]
enum Journey<'a> {
    /// The room that he leaves, and then the one that he comes to.
    Warp([&'a Portrait; 2], (RoomId, Position)),
    Flight(LandFlight<'a>),
}

#[derive(Clone)]
pub(crate) struct Vista<'a> {
    journey: Journey<'a>,
    ticks: usize,
    drawn: Frame,
    pub shown: Frame,
    pub colour: Colour,
}

fn stretched(portrait: &Portrait, stage: usize) -> Frame {
    let source = |place: usize, middle: usize, size: usize| {
        let far = stretch(stage, size, place.abs_diff(middle));
        if place < middle { middle.saturating_sub(far) } else { (middle + far).min(size - 1) }
    };
    let [column, row] = portrait.middle;
    std::array::from_fn(|x| {
        std::array::from_fn(|y| portrait.frame[source(x, column, WIDTH)][source(y, row, HEIGHT)])
    })
}

impl Adventure<'_> {
    /// Does nothing unless the door is a warp or a landing.
    pub(crate) fn enter_vista(
        &mut self,
        door: &Door,
        is_near_side: bool,
        exit: (RoomId, Position),
    ) {
        let doors = &self.game.doors;
        let id = DoorId(doors.iter().take_while(|other| !std::ptr::eq(*other, door)).count());
        let (journey, colour) = if let Some((flight, land)) =
            self.take_off(id).zip(self.game.land.as_ref())
        {
            (Journey::Flight(flight), land.colour)
        } else if door.warp {
            let first = 2 * doors[..id].iter().filter(|door| door.warp).count();
            let sides = [!is_near_side, is_near_side];
            let sides = sides.map(|is_far| &self.backdrops.portraits[first + usize::from(is_far)]);
            (Journey::Warp(sides, exit), sides[0].colour)
        } else {
            return;
        };
        self.vista =
            Some(Box::new(Vista { journey, ticks: 0, drawn: BLACK, shown: BLACK, colour }));
    }

    /// Says whether he has come out.
    pub(crate) fn run_vista(&mut self) -> bool {
        let Some(mut vista) = self.vista.take() else { return false };
        let exit = match &mut vista.journey {
            Journey::Warp(_, exit) => (vista.ticks >= warp::TICKS).then_some(*exit),
            Journey::Flight(flight) => self.soar(flight),
        };
        match exit {
            Some(exit) => (self.room, self.wizard) = exit,
            None => self.vista = Some(vista),
        }
        exit.is_some()
    }

    /// One tick's worth. Says whether a picture has changed, which keeps the panel from doing so.
    pub(crate) fn advance_vista(&mut self) -> bool {
        let Some(mut vista) = self.vista.take_if(|_| !self.menu.is_open) else { return false };
        let is_slow = self.game.mind_parts.brains && matches!(vista.journey, Journey::Flight(_));
        let parts = TICKS + usize::from(is_slow);
        let (picture, is_due) = (vista.ticks / parts, vista.ticks % parts == 0);
        if is_due {
            vista.shown = vista.drawn;
            vista.drawn = match &vista.journey {
                Journey::Flight(flight) => self.picture_of_land(flight),
                Journey::Warp([from, _], _) if picture <= DARK_STAGE => stretched(from, picture),
                Journey::Warp([_, to], _) => {
                    vista.colour = to.colour;
                    stretched(to, (2 * DARK_STAGE).saturating_sub(picture))
                }
            };
        }
        vista.ticks += 1;
        self.vista = Some(vista);
        is_due
    }
}

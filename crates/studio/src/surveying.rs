//! Where in a room to put the player, and how hard the room is for the machines.

use std::cmp::Reverse;

use romancer_game::{FRONT_Y, Game, Object, Position, RoomId};
use romancer_hardware::{Buttons, Target};
use romancer_play::{Bookmark, Session, power_on};
use romancer_rom::Rom;
use romancer_rom::nes::crowding;

use crate::building::Build;
use crate::messages::{Gauge, Walk};

/// The ticks that a walk's busiest stretch has.
const STRETCH: usize = 12;
const LEAST_TICKS: usize = 50;

fn residents(game: &Game, room: RoomId) -> impl Iterator<Item = &Object> + Clone {
    game.objects.iter().filter(move |object| object.room == room && object.door.is_none())
}

/// As near the middle as is out of everything's reach, so that arriving sets nothing off.
pub fn landing(game: &Game, room: RoomId) -> Position {
    let middle = game.rooms[room].middle();
    let places = (0..=game.rooms[room].width()).step_by(8);
    let places =
        places.flat_map(|x| (0..=FRONT_Y).step_by(8).map(move |y| Position { x, y, height: 0 }));
    let apart =
        |one: Position, other: Position| (one.x - other.x).abs().max((one.y - other.y).abs());
    let enough = i32::from(game.reach) + 16;
    let clearance = |at| residents(game, room).map(|it| apart(it.at, at)).fold(enough, i32::min);
    places.min_by_key(|&at| (Reverse(clearance(at)), apart(at, middle))).unwrap_or(middle)
}

/// `mark` is the game so far, if there is one.
pub fn gauge(build: &Build, room: RoomId, mark: Option<Bookmark>) -> Gauge {
    let rom = |target| build.roms.iter().find(|rom| rom.target == target);
    let on_a_line = || (crowding::most_on_a_line(&build.compiled, room), crowding::MOST_ON_A_LINE);
    Gauge {
        room: build.compiled.game.rooms[room].name.clone(),
        walk: rom(Target::Spectrum)
            .zip(mark)
            .and_then(|(rom, mark)| walk(build, rom, room, mark).ok()),
        sprites: rom(Target::Nes).map(|_| on_a_line()),
    }
}

/// On a machine of its own, from left to right, at the depth that has least in the way.
fn walk(build: &Build, rom: &Rom, room: RoomId, mut mark: Bookmark) -> Result<Walk, String> {
    let (compiled, game) = (&build.compiled, &build.compiled.game);
    let clearance = |y: &i32| residents(game, room).map(|it| (it.at.y - y).abs()).min();
    let y = (2..FRONT_Y).max_by_key(clearance).unwrap_or(0);
    (mark.room, mark.at) = (game.rooms[room].name.clone(), Some(Position { x: 0, y, height: 0 }));
    let mut session = Session::at_title(compiled, rom, power_on(rom))?;
    Bookmark::resume(Some(&mark), &mut session, compiled, rom)?;
    let (width, mut cycles) = (game.rooms[room].width(), Vec::new());
    for _ in 0..LEAST_TICKS + width as usize {
        let world = session.world(compiled)?;
        let is_across = world.motion.wizard.at.x >= width - 16;
        if world.is_over() || world.motion.room != room || is_across && cycles.len() >= LEAST_TICKS
        {
            break;
        }
        session.tick(if is_across { Buttons::NONE } else { Buttons::RIGHT })?;
        cycles.push(session.timing.cycles);
    }
    let stretch = STRETCH.min(cycles.len()).max(1);
    let busiest = cycles.windows(stretch).map(|it| it.iter().sum::<u64>()).max().unwrap_or(0);
    Ok(Walk {
        ticks: cycles.len(),
        skipped_pictures: session.timing.skipped_pictures,
        load: 100 * busiest / (stretch as u64 * session.timing.budget),
    })
}

//! Steering in a tunnel.

use romancer_game::Game;
use romancer_game::feel::{HEADROOM, PLAYER_HALF_WIDTH};
use romancer_hardware::Buttons;
use romancer_stage::tunnel::{HALF_HEIGHT, HALF_WIDTH, MIDDLE, NEARNESS, SPEED};
use romancer_stage::{ROOM_LEFT, banner};

use super::route::{pointing, ways};
use crate::world::World;

/// The way to go, for some ticks, after which the fewest hazards would hit him.
pub fn dodge(game: &Game, world: &World) -> Buttons {
    let sizes = game.doors.iter().filter_map(|door| Some(&game.graphics[door.tunnel?.hazard?[2]]));
    let (wide, tall) = sizes
        .fold((0, 0), |(wide, tall), graphic| (graphic.width.max(wide), graphic.height.max(tall)));
    let wizard = world.motion.wizard.at;
    let (x, up) = (ROOM_LEFT + wizard.x - banner::WIDTH / 2, wizard.height - MIDDLE);
    let hits = |&((across, down), ticks): &((i32, i32), usize)| {
        let coming = world.tunnel.iter().flatten().filter(|(_, age)| *age < NEARNESS.len());
        let hitting = coming.filter(|(heading, age)| {
            let pixels = SPEED * ticks.min(NEARNESS.len() - age) as i32;
            let place = (
                (x + across * pixels).clamp(-HALF_WIDTH, HALF_WIDTH),
                (up - down * pixels).clamp(-HALF_HEIGHT, HALF_HEIGHT),
            );
            (place.0 - heading.0).abs() < wide as i32 / 2 + PLAYER_HALF_WIDTH
                && (place.1 - heading.1).abs() < (tall as i32 + HEADROOM) / 2
        });
        hitting.count()
    };
    let plans = (1..=NEARNESS.len()).flat_map(|ticks| ways().map(move |way| (way, ticks)));
    pointing(plans.min_by_key(hits).unwrap_or_default().0)
}

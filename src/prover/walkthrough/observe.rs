//! Reads a situation from a ROM.

use crate::prover::model::{BRIEF, Model, Place, Situation, Spot, Thing, WIZARD, Who, home_spots};
use crate::source::Kind;
use crate::verify::{Rig, World};

pub fn spot(world: &World, who: Who) -> Spot {
    let at = if who == WIZARD { world.motion.wizard.at } else { world.motion.objects[who].at };
    (at.x, at.y)
}

pub fn distance(one: Spot, other: Spot) -> i32 {
    (one.0 - other.0).abs().max((one.1 - other.1).abs())
}

pub fn observe(model: &Model<'_>, rig: &Rig<'_>) -> Situation {
    let (game, world, mut now) = (model.game, &rig.world, model.start());
    let room = |who: Who| if who == WIZARD { world.motion.room } else { world.motion.rooms[who] };
    let clocks =
        [rig.variable("object_clock"), rig.variable("actor_clock"), rig.variable("actor_object")]
            .map(Option::unwrap_or_default);
    let slots = crate::target::Slots::of(game).first_object
        ..rig.variable("actor_count").map_or(0, |count| count[0].into());
    now.at = model.floors.cell_at(room(WIZARD), spot(world, WIZARD));
    now.pairs.clear();
    for object in 0..game.objects.len() {
        let (state, at) = (world.states[object], (room(object), spot(world, object)));
        let place = match object {
            _ if world.hands.contains(&object) => Place::Hand,
            _ if game.objects[object].door.is_some()
                || model.rules[object][state].state.is_inert() =>
            {
                model.home
            }
            _ if home_spots(game, object).contains(&at) => model.home,
            _ => Place::at(model.floors.cell_at(at.0, at.1)),
        };
        let slot = slots.clone().find(|&slot| usize::from(clocks[2][slot]) == object);
        let clock =
            slot.map_or(clocks[0].get(object), |slot| clocks[1].get(slot)).copied().unwrap_or(0);
        let clock = model.rules[object][state].timer.map_or(0, |_| clock.min(BRIEF.into()) as u8);
        now.things[object] = Thing { clock, ..Thing::new(state, place) };
    }
    let lying: Vec<_> =
        now.objects().filter(|&it| ![Place::Hand, model.home].contains(&now.place(it))).collect();
    for &object in &lying {
        for other in
            model.partners[object].iter().copied().filter(|it| lying.contains(it)).chain([WIZARD])
        {
            if room(object) == room(other)
                && distance(spot(world, object), spot(world, other)) <= game.reach.into()
            {
                now.pair(object, other);
            }
        }
    }
    (0..game.objects.len()).for_each(|object| model.cast_off(&mut now, object));
    now.spells.clone_from(&world.progress.spells);
    if let Some(jobs) = rig.variable("jobs_done").filter(|_| !game.squads.is_empty()) {
        now.jobs = jobs[1..].iter().map(|&done| done as u8).collect();
    }
    now.is_unseen = world.progress.effects[Kind::Unseen as usize] > 0;
    now.is_lit = world.progress.effects[Kind::Light as usize] > 0
        && model.endless(&now, Kind::Light).is_none();
    now.is_won = world.won;
    model.come_to_rest(&mut now);
    now
}

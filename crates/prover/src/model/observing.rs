//! Reads a situation from a ROM.

use romancer_game::{Moment, SpellKind, Spot, Whereabouts};

use super::{BRIEF, Model, PLAYER, Place, Situation, Thing, Who, home_spots};

fn whereabouts(moment: &Moment, who: Who) -> Whereabouts {
    if who == PLAYER { moment.player } else { moment.objects[who] }
}

pub fn spot(moment: &Moment, who: Who) -> Spot {
    whereabouts(moment, who).spot
}

pub fn distance(one: Spot, other: Spot) -> i32 {
    (one.0 - other.0).abs().max((one.1 - other.1).abs())
}

impl Model<'_> {
    pub fn observe(&self, moment: &Moment) -> Situation {
        let (game, mut now) = (self.game, self.start());
        let room = |who: Who| whereabouts(moment, who).room;
        now.at = self.floors.cell_at(room(PLAYER), spot(moment, PLAYER));
        now.pairs.clear();
        now.take_time();
        for object in game.objects.keys() {
            let (state, at) = (moment.states[object], (room(object), spot(moment, object)));
            let place = match object {
                _ if moment.hands.contains(&object) => Place::Hand,
                _ if game.objects[object].door.is_some()
                    || self.rules[object][state].state.is_inert() =>
                {
                    self.home
                }
                _ if home_spots(game, object).contains(&at) => self.home,
                _ => Place::at(self.floors.cell_at(at.0, at.1)),
            };
            let (rule, ticks) = (&self.rules[object][state], moment.clocks[object]);
            let laps = rule.long_timers.iter().filter(|&&it| it <= ticks).count();
            let clock = rule.timer.map_or(0, |_| ticks.min(BRIEF.into()) as u8 + laps as u8);
            now.things[object] = Thing { clock, ..Thing::new(state, place) };
            if matches!(place, Place::At(_)) && place != self.home && !rule.roams {
                self.lodge(&mut now, object, at.0, at.1);
            }
        }
        let lying: Vec<_> = now
            .objects()
            .filter(|&it| ![Place::Hand, self.home].contains(&now.place(it)))
            .collect();
        for &object in &lying {
            for other in self.partners[object]
                .iter()
                .copied()
                .filter(|it| lying.contains(it))
                .chain([PLAYER])
            {
                if room(object) == room(other)
                    && distance(spot(moment, object), spot(moment, other)) <= game.reach.into()
                {
                    now.pair(object, other);
                }
            }
        }
        game.objects.keys().for_each(|object| self.cast_off(&mut now, object));
        now.spells.clone_from(&moment.spells);
        if let Some(jobs) = &moment.jobs_done {
            now.jobs.clone_from(jobs);
        }
        now.is_unseen = moment.effects[SpellKind::Unseen as usize] > 0;
        now.is_lit = moment.effects[SpellKind::Light as usize] > 0
            && self.endless(&now, SpellKind::Light).is_none();
        now.counters = moment
            .counters
            .iter()
            .zip(&self.ceilings)
            .map(|(&it, &most)| Some(it.min(most)))
            .collect();
        (now.is_won, now.is_lost) = (moment.is_won, moment.outcome.is_some() && !moment.is_won);
        self.set_clocks(&mut now, |object| moment.clocks[object]);
        self.come_to_rest(&mut now);
        now
    }
}

//! A move, and the tick that it is made on.

mod acting;
mod encounters;
mod resting;

use romancer_game::{EventId, ObjectId, SpellId, State};

use super::moves::HASTE;
use super::{
    Choice, Cue, Model, Move, Note, PLAYER, Place, Scope, Situation, Trail, Transition, Who,
};

/// A clock of up to this many ticks is counted exactly. A longer one may run out at any time after.
pub const BRIEF: u8 = 8;

/// A spell's event, and where it is emitted if not to the whole room.
#[derive(Clone, Copy)]
pub struct Pulse {
    pub event: EventId,
    pub at: Option<Who>,
}

#[derive(Default)]
struct Happenings {
    /// What single objects alone hear.
    cues: Vec<(ObjectId, Cue)>,
    pulses: Vec<Pulse>,
}

/// A thing's new clock, and any step.
type Change = (ObjectId, u8, Option<Transition>);

#[derive(Clone, Copy)]
enum Whereabouts {
    Player,
    Home(ObjectId),
    Lying(ObjectId, usize),
}

fn lesson(now: &Situation, state: &State) -> Option<SpellId> {
    state.traits.teaches.filter(|&spell| now.minds(spell))
}

impl Model<'_> {
    /// Every way in which the tick can go.
    pub fn play(&self, mut trail: Trail, choice: &Choice) -> Vec<Trail> {
        if let Move::Drag(object, cell, door @ Some(_)) = choice.action {
            return self.drag_through(
                trail,
                Choice { action: Move::Take(object), ..*choice },
                Move::Walk(cell, door),
            );
        }
        if let Some((object, site)) = choice.pin {
            self.pin(&mut trail, object, site);
        }
        trail.is_sure &= choice.is_sure;
        trail.now.haste = trail.now.haste.saturating_sub(1);
        let is_indoors = !matches!(choice.action, Move::Walk(_, Some(_)));
        trail.now.age = trail.now.age.map(|it| it + 1).filter(|&it| it < BRIEF && is_indoors);
        // `fire` can be let go of while the game is paused.
        trail.now.has_fired = choice.action.needs_fire() && !self.game.parts.menu;
        if choice.action != Move::Wait {
            trail.notes.push(Note::Did(choice.action.clone()));
            trail.now.haste += HASTE;
        }
        if let Some(spell) = choice.servant.filter(|&it| !self.is_endless(it) || self.is_heard[it])
        {
            self.spend(&mut trail, spell, 1);
            trail.now.is_served = true;
        }
        let happenings = self.act(&mut trail, choice);
        let meetings = choice.stirred().map_or(Vec::new(), |who| {
            self.strangers(&trail.now, who).into_iter().map(|it| (who, it)).collect()
        });
        let met = self.meetings(trail, &meetings).into_iter();
        let split = met.flat_map(|trail| self.split(trail, &happenings.pulses));
        split.flat_map(|trail| self.tick(trail, &happenings)).collect()
    }

    pub fn wait(&self, trail: Trail) -> Vec<Trail> {
        self.play(trail, &Choice::new(Move::Wait, true))
    }

    /// Where a live thing is. After a split, any one of its sites will do for all.
    fn whereabouts(&self, now: &Situation, who: Who) -> Option<Whereabouts> {
        let place = if who == PLAYER { Place::Hand } else { now.place(who) };
        let site = match place {
            Place::Forgotten => return None,
            Place::Hand => return Some(Whereabouts::Player),
            Place::At(site) => site as usize,
            Place::Among(_) => self.sites(place).minimum()?,
        };
        match site == self.floors.home {
            true => self.floors.home_in(who, self.room(now)).map(|_| Whereabouts::Home(who)),
            false => (self.floors.cells[site].room == self.room(now))
                .then_some(Whereabouts::Lying(who, site)),
        }
    }

    fn are_in_reach(&self, now: &Situation, one: Whereabouts, other: Whereabouts) -> bool {
        use Whereabouts::*;
        match (one, other) {
            (Player, Player) => true,
            (Home(object), rest) | (rest, Home(object)) => {
                let cell = match rest {
                    Player => Some(now.at),
                    Home(other) => self.floors.home_in(other, self.room(now)),
                    Lying(_, cell) => Some(cell),
                };
                cell.is_some_and(|cell| self.floors.zones[object][cell])
            }
            (Lying(object, _), Player) | (Player, Lying(object, _)) => {
                now.are_paired(object, PLAYER)
            }
            (Lying(one, _), Lying(other, _)) => one == other || now.are_paired(one, other),
        }
    }

    fn hears(&self, now: &Situation, object: ObjectId, cue: Cue, happenings: &Happenings) -> bool {
        if happenings.cues.contains(&(object, cue)) {
            return true;
        }
        if let Cue::After(ticks) = cue {
            let (clock, timers) =
                (self.next_clock(now, object), &self.rule(now, object).long_timers);
            let lap = timers.iter().position(|&it| it == ticks);
            return lap.map_or(ticks <= clock.into(), |lap| {
                usize::from(clock) > usize::from(BRIEF) + lap
            });
        }
        let Some(own) = self.whereabouts(now, object) else { return false };
        let is_near =
            |who| self.whereabouts(now, who).is_some_and(|it| self.are_in_reach(now, own, it));
        match cue {
            Cue::Touch => is_near(PLAYER),
            Cue::Presence => !now.is_unseen,
            Cue::Always => true,
            Cue::Event(event) => {
                let is_heard = |&other: &ObjectId| match self.rule(now, other).event {
                    Some((emitted, scope)) if emitted == event => match scope {
                        Scope::Local => is_near(other),
                        Scope::Room => self.whereabouts(now, other).is_some(),
                        Scope::World => now.place(other) != Place::Forgotten,
                    },
                    _ => false,
                };
                let mut pulses = happenings.pulses.iter();
                pulses.any(|pulse| pulse.event == event && pulse.at.is_none_or(is_near))
                    || now.echoes.contains(&event)
                    || self.partners[object].iter().any(is_heard)
            }
            _ => false,
        }
    }

    /// If it is live, and does not step.
    fn next_clock(&self, now: &Situation, object: ObjectId) -> u8 {
        let clock = now.things[object].clock;
        clock.saturating_add((clock < BRIEF || now.races.is_due(object)).into())
    }

    fn changes(&self, now: &Situation, happenings: &Happenings) -> Vec<Change> {
        let change = |object: ObjectId| {
            let (rule, old) = (self.rule(now, object), now.things[object].clock);
            if rule.exits.is_empty()
                || !(rule.state.flags.worldwide || self.whereabouts(now, object).is_some())
            {
                return None;
            }
            let is_taken = |exit: &&Transition| {
                self.hears(now, object, exit.cue, happenings) && self.is_allowed(now, **exit)
            };
            let step = rule.exits.iter().find(is_taken);
            let clock = if step.is_none() && rule.timer.is_some() {
                self.next_clock(now, object)
            } else {
                0
            };
            let refills = |spell: SpellId| {
                now.spells[spell] != Some(self.game.spells[spell].uses.unwrap_or(0))
            };
            let step = step.filter(|step| {
                let mut commands = self.written(**step).commands.iter();
                step.next != step.from
                    || lesson(now, rule.state).is_some_and(refills)
                    || commands.any(|it| self.would_change(now, it))
            });
            (step.is_some() || clock != old).then_some((object, clock, step.copied()))
        };
        self.nearby(now).filter_map(change).collect()
    }

    fn change(&self, now: &mut Situation, changes: &[Change]) {
        for &(object, clock, step) in changes {
            now.things[object].clock = clock;
            if clock == 0 || clock > BRIEF {
                now.races.forget(object);
            }
            let Some(step) = step else { continue };
            now.things[object].state = step.next.0 as u16;
            let state = self.rule(now, object).state;
            now.is_won |= state.flags.win;
            if let Some(spell) = lesson(now, state) {
                now.spells[spell] = Some(self.game.spells[spell].uses.unwrap_or(0));
            }
            if now.place(object) == Place::Hand && !self.rule(now, object).can_be_held {
                self.put_down(now, object);
            }
        }
        now.echoes.clear();
        self.keep_time(now);
    }

    /// A thing that moves about and blocks nothing is no longer known to the pixel.
    pub fn cast_off(&self, now: &mut Situation, object: ObjectId) {
        let (rule, zone) = (self.rule(now, object), &self.floors.zones[object]);
        let is_loose = (rule.roams && !rule.is_wayward) || rule.is_shiftable();
        if now.place(object) != self.home
            || !is_loose
            || self.is_ever_solid(object)
            || self.game.objects[object].door.is_some()
        {
            return;
        }
        for other in self.partners[object].iter().copied().chain([PLAYER]) {
            let is_beside = match other {
                PLAYER => zone[now.at],
                _ => {
                    ![Place::Hand, Place::Forgotten].contains(&now.place(other))
                        && self.sites(now.place(other)).is_subset(zone)
                }
            };
            if is_beside && self.would_react(now, object, other) {
                now.pair(object, other);
            }
        }
        now.things[object].place = Place::at(self.floors.homes[object][0]);
    }

    fn tick(&self, mut trail: Trail, happenings: &Happenings) -> Vec<Trail> {
        let changes = self.changes(&trail.now, happenings);
        let (earlier, held) =
            (trail.notes.len(), Vec::from_iter(trail.now.hands().filter(|_| !changes.is_empty())));
        self.change(&mut trail.now, &changes);
        let steps: Vec<_> = changes.iter().filter_map(|change| change.2).collect();
        trail.notes.extend(steps.iter().copied().map(Note::Stepped));
        trail.is_intended |=
            steps.iter().any(|it| self.rules[it.object][it.next].state.is_dead_end);
        // A command may move the player, and `fire` can be let go of while it holds the game up.
        if steps.iter().any(|it| it.has_commands) {
            (trail.now.has_fired, trail.now.age) = (false, None);
        }
        let mut outcomes = Vec::new();
        let split = |trail| if steps.is_empty() { vec![trail] } else { self.split(trail, &[]) };
        for mut trail in self.command(trail, &steps).into_iter().flat_map(split) {
            steps.iter().for_each(|step| self.cast_off(&mut trail.now, step.object));
            outcomes.extend(self.encounters(trail, earlier, &held));
        }
        outcomes.iter_mut().for_each(|trail| self.come_to_rest(&mut trail.now));
        outcomes
    }
}

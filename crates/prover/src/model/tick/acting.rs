//! What a move does, before anything hears of it.

use romancer_game::{ObjectId, SpellId, SpellKind};

use super::{Happenings, Pulse};
use crate::model::{Choice, Cue, Model, Move, PLAYER, Place, Situation, Trail};

impl Model<'_> {
    pub(super) fn spend(&self, trail: &mut Trail, spell: SpellId, times: u8) {
        trail.now.spells[spell] = trail.now.spells[spell].map(|left| left.saturating_sub(times));
        trail.is_intended |= self.game.spells[spell].is_dead_end;
    }

    pub(in crate::model) fn put_down(&self, now: &mut Situation, object: ObjectId) {
        now.things[object].place = Place::at(now.at);
        for other in
            now.companions(PLAYER).into_iter().filter(|it| self.partners[object].contains(it))
        {
            now.pair(object, other);
        }
        now.pair(object, PLAYER);
    }

    pub(super) fn act(&self, trail: &mut Trail, choice: &Choice) -> Happenings {
        let mut happenings = Happenings::default();
        let now = &mut trail.now;
        let is_by_hand = choice.servant.is_none();
        let pulse =
            |spell: SpellId, at| self.game.spells[spell].event.map(|event| Pulse { event, at });
        match choice.action {
            Move::Wait => {}
            Move::Drag(object, cell, door) => {
                self.act(trail, &Choice::new(Move::Take(object), true));
                self.act(trail, &Choice::new(Move::Walk(cell, door), true));
            }
            Move::Walk(cell, door) => {
                now.part(PLAYER);
                (now.at, now.is_served) = (cell, false);
                trail.is_intended |= door.is_some_and(|door| self.game.doors[door].is_dead_end);
            }
            Move::Stir(who) => now.part(who),
            Move::Take(object) => {
                for other in now.companions(object).into_iter().filter(|_| is_by_hand) {
                    now.pair(PLAYER, other);
                }
                now.part(object);
                now.things[object].place = Place::Hand;
            }
            Move::Drop(object, site) if self.area(now, now.at).cells[site] => {
                self.put_down(now, object)
            }
            Move::Drop(object, site) => now.things[object].place = Place::at(site),
            Move::Block(object, door) => {
                let here = self.area(now, now.at);
                let cell =
                    here.exits.iter().find(|it| it.door == Some(door)).map_or(now.at, |it| it.from);
                now.things[object].place = Place::at(cell);
                now.block(object, door, cell);
            }
            Move::Use(object) => {
                if is_by_hand && ![Place::Hand, self.home].contains(&now.place(object)) {
                    now.pair(PLAYER, object);
                }
                happenings.cues.push((object, Cue::Use));
            }
            Move::Push(object, cell) => {
                now.part(object);
                let old = std::mem::replace(&mut now.things[object].place, Place::at(cell));
                if old != self.home {
                    now.part(PLAYER);
                    now.at = if self.can_tow(now, object) { cell } else { now.at };
                }
                if self.is_shifted_in_reach(now, object) {
                    now.pair(object, PLAYER);
                }
                trail.is_intended |= self.rule(now, object).state.is_dead_end;
            }
            Move::Couple(one, other) => {
                happenings.cues.extend([one, other].map(|it| (it, Cue::Coupled)))
            }
            Move::Cast(spell, target) => {
                let kind = self.game.spells[spell].kind;
                now.is_unseen |= kind == SpellKind::Unseen;
                now.is_lit |= kind == SpellKind::Light && self.endless(now, kind).is_none();
                happenings.cues.extend(target.map(|target| (target, Cue::Struck)));
                happenings.pulses.extend(
                    pulse(spell, target).filter(|_| target.is_some() || kind != SpellKind::Missile),
                );
                self.spend(trail, spell, 1);
            }
            Move::Slay(spell, foe) => {
                happenings.cues.extend([(foe, Cue::Struck), (foe, Cue::Slain)]);
                happenings.pulses.extend(pulse(spell, Some(foe)));
                let times = self.missiles_to_slay(now, spell, foe).unwrap_or(1);
                self.spend(trail, spell, times);
            }
            Move::WearOff(SpellKind::Unseen) => now.is_unseen = false,
            Move::WearOff(_) => now.is_lit = false,
            Move::RunOut(ref objects) => self.run_out(now, objects),
            Move::Stray(object, cell) => {
                now.part(object);
                now.things[object].place = Place::at(cell);
            }
            Move::Shoot(shooter, target) => happenings
                .pulses
                .extend(self.rule(now, shooter).shoots.and_then(|it| pulse(it, Some(target)))),
            Move::Fell(_, victim) => happenings.cues.push((victim, Cue::Slain)),
            Move::DoJob(squad) => {
                let job = self.game.squads[squad].jobs[usize::from(now.jobs[squad])];
                let is_there =
                    |&it: &ObjectId| now.place(it) != Place::Hand && self.may_be_live(now, it);
                happenings.cues.extend(job.object.filter(is_there).map(|it| (it, Cue::Visited)));
                now.jobs[squad] += 1;
            }
        }
        happenings
    }
}

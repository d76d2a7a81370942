//! The moves that spells allow.

use romancer_game::{ObjectId, SpellId, SpellKind};

use super::{CellId, Choice, Cue, Model, Move, Place, Scope, Situation, home_spots};

impl Model<'_> {
    /// Each way of having the servant do something, and whether that is sure.
    pub(super) fn servants(&self, now: &Situation) -> Vec<(Option<SpellId>, bool)> {
        if let Some(spell) = self.endless(now, SpellKind::Servant) {
            return vec![(Some(spell), true)];
        }
        let spells =
            now.spells.keys().filter(|&id| self.game.spells[id].kind == SpellKind::Servant);
        let paid = spells
            .filter_map(|id| Some((Some(id), self.can_cast(now, id, 1)? && !self.is_heard[id])));
        paid.chain(now.is_served.then_some((None, false))).collect()
    }

    /// Whether it is sure that it can be cast so many times, if it may be.
    fn can_cast(&self, now: &Situation, id: SpellId, times: u8) -> Option<bool> {
        let (spell, player) = (&self.game.spells[id], &self.game.player);
        let has_enough = spell.uses.is_none() || now.spells[id]? >= times;
        (now.spells[id].is_some() && has_enough && (spell.cost == 0 || spell.cost < player.energy))
            .then_some(spell.cost == 0 || player.recovery > 0)
    }

    pub fn missiles_to_slay(&self, now: &Situation, spell: SpellId, foe: ObjectId) -> Option<u8> {
        let (state, power) = (self.rule(now, foe).state, self.game.spells[spell].power);
        let power = power.saturating_sub(self.shielding(now, foe));
        (state.traits.strength > 0 && power > 0 && !self.game.is_friend(state))
            .then(|| state.traits.strength.div_ceil(power))
    }

    /// Whether a missile thrown straight across from the player's area is sure to reach its home.
    fn has_line_to(&self, now: &Situation, object: ObjectId) -> bool {
        let (room, here) = (self.room(now), self.area(now, now.at));
        let is_free = |cell: &CellId| !self.is_covered(now, *cell, Some(object));
        let mut homes = home_spots(self.game, object).into_iter().filter(|home| home.0 == room);
        homes.any(|(_, (x, y))| {
            [-1, 1].into_iter().any(|side| {
                let line =
                    (0..).map_while(|step| self.floors.try_cell_at(room, (x + side * step, y)));
                line.take_while(is_free).any(|cell| here.cells[cell])
            })
        })
    }

    pub(super) fn add_spells(&self, now: &Situation, live: &[ObjectId], out: &mut Vec<Choice>) {
        for (id, spell) in self.game.spells.iter_enumerated() {
            let Some(is_sure) = self.can_cast(now, id, 1) else { continue };
            let has_effect = match spell.kind {
                SpellKind::Unseen => !now.is_unseen,
                SpellKind::Light => !now.is_lit && self.endless(now, SpellKind::Light).is_none(),
                _ => false,
            };
            if has_effect
                || spell.uses.is_some()
                || (self.is_heard[id] && spell.kind != SpellKind::Missile)
            {
                out.push(Choice::new(Move::Cast(id, None), is_sure));
            }
            for &target in live
                .iter()
                .filter(|&&it| spell.kind == SpellKind::Missile && now.place(it) != Place::Hand)
            {
                self.add_missiles(now, id, target, out);
            }
        }
        let effects = [(now.is_unseen, SpellKind::Unseen), (now.is_lit, SpellKind::Light)];
        out.extend(
            effects.iter().filter(|it| it.0).map(|it| Choice::new(Move::WearOff(it.1), true)),
        );
    }

    fn add_missiles(
        &self,
        now: &Situation,
        spell: SpellId,
        target: ObjectId,
        out: &mut Vec<Choice>,
    ) {
        let (rule, event) = (self.rule(now, target), self.game.spells[spell].event);
        let is_cue = |cue: Cue| cue == Cue::Struck || Some(cue) == event.map(Cue::Event);
        let flinch = rule.exits.iter().find(|exit| is_cue(exit.cue));
        let needed = self.missiles_to_slay(now, spell, target);
        // It is heard from where a solid stops it, too.
        let is_stopped =
            flinch.is_some() || needed.is_some() || (rule.solid.is_some() && self.is_heard[spell]);
        let mut actions = Vec::new();
        if is_stopped && needed != Some(1) {
            actions.push((Move::Cast(spell, Some(target)), 1, true));
        }
        if let Some(needed) = needed {
            let stays_to_fight = flinch.is_none_or(|exit| {
                let next = &self.rules[target][exit.next];
                exit.next == exit.from || next.timer.is_some()
            });
            actions.push((Move::Slay(spell, target), needed, needed == 1 || stays_to_fight));
        }
        if actions.is_empty() {
            return;
        }
        let (place, sites) = (now.place(target), self.sites_here(now, target));
        let here = self.area(now, now.at).first;
        // Where it falls need not be settled if nothing will ever turn on that.
        let is_anywhere =
            !self.is_heard[spell] && self.is_aloof(target) && !self.allows(place, self.floors.home);
        let best = sites.iter().copied().max_by_key(|&site| site == here);
        for site in sites.into_iter().filter(|&site| !is_anywhere || Some(site) == best) {
            let has_line =
                site == here || (site == self.floors.home && self.has_line_to(now, target));
            for (action, times, can_be_done) in &actions {
                let pin = (!is_anywhere).then_some((target, site));
                let choice = |can_pay| Choice {
                    pin,
                    ..Choice::new(action.clone(), can_pay && *can_be_done && has_line)
                };
                out.extend(self.can_cast(now, spell, *times).map(choice));
            }
        }
    }

    /// It never has to do with anything in reach of it.
    fn is_aloof(&self, object: ObjectId) -> bool {
        self.rules[object].iter().all(|rule| {
            let is_local = |cue| matches!(cue, Cue::Touch | Cue::Use | Cue::Event(_));
            !rule.is_portable()
                && rule.event.is_none_or(|it| it.1 > Scope::Local)
                && !rule.exits.iter().any(|exit| is_local(exit.cue))
        })
    }
}

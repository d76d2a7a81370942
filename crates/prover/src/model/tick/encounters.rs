//! What has just changed may have been lying beside something that now reacts with it.
//!
//! Two things that can no longer move are in reach of each other for good, or not at all. So that is
//! settled once, as the second comes to rest.

use romancer_game::ObjectId;

use super::BRIEF;
use crate::model::{Cue, Model, Note, PLAYER, Place, Scope, Situation, Trail, Transition, Who};

impl Model<'_> {
    fn is_fixed_away(&self, now: &Situation, who: Who) -> bool {
        who != PLAYER
            && ![Place::Hand, Place::Forgotten, self.home].contains(&now.place(who))
            && !self.rule(now, who).is_mobile()
    }

    /// In some states of theirs, it would matter whether they are in reach.
    fn could_react(&self, one: ObjectId, other: ObjectId) -> bool {
        [(one, other), (other, one)].into_iter().any(|(emitter, listener)| {
            let mut events = self.rules[emitter].iter().filter_map(|it| it.event);
            events.any(|(event, scope)| {
                scope == Scope::Local
                    && self.rules[listener].iter().any(|it| it.hears(Cue::Event(event)))
            })
        })
    }

    /// Whether the player can pick the spot where a carried thing takes this step.
    fn is_aimed(&self, step: Transition) -> bool {
        let scopes = self.partners[step.object]
            .iter()
            .flat_map(|&it| &self.rules[it])
            .filter_map(|it| it.event);
        match step.cue {
            Cue::After(ticks) => ticks > BRIEF.into(),
            Cue::Event(event) => scopes.filter(|it| it.0 == event).all(|it| it.1 == Scope::Local),
            cue => cue == Cue::Use,
        }
    }

    /// The tick's notes begin at `earlier`, and `held` is what was carried before it.
    pub(super) fn encounters(&self, trail: Trail, earlier: usize, held: &[ObjectId]) -> Vec<Trail> {
        let (now, notes) = (&trail.now, &trail.notes[earlier..]);
        let steps = || notes.iter().filter_map(Note::step);
        let sent = || {
            notes.iter().filter_map(|note| match *note {
                Note::Given(it) | Note::Moved(it, _) if it != PLAYER => Some(it),
                _ => None,
            })
        };
        let was_fixed = |who: Who| {
            let state = || steps().find(|it| it.object == who).map_or(now.state(who), |it| it.from);
            who != PLAYER
                && !held.contains(&who)
                && sent().all(|it| it != who)
                && !self.rules[who][state()].is_mobile()
        };
        let mut pairs = Vec::new();
        for object in
            steps().map(|it| it.object).chain(sent()).filter(|&it| self.may_be_live(now, it))
        {
            let who = if now.place(object) == Place::Hand { PLAYER } else { object };
            let mut others = self.strangers(now, who);
            others.retain(|&it| {
                self.would_react(now, object, it) && !(was_fixed(who) && was_fixed(it))
            });
            if who == object && self.strangers(now, PLAYER).contains(&object) {
                others.push(PLAYER);
            }
            if self.is_fixed_away(now, who) && !was_fixed(who) {
                others.extend(self.partners[who].iter().filter(|&&it| {
                    self.is_fixed_away(now, it)
                        && self.may_be_live(now, it)
                        && !now.are_paired(who, it)
                        && self.could_react(who, it)
                }));
            }
            pairs.extend(others.into_iter().map(|other| (who.min(other), who.max(other))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let is_by_chance = |who: Who| {
            sent().any(|it| it == who)
                || (held.contains(&who) && steps().any(|it| it.object == who && !self.is_aimed(it)))
        };
        let mut chancy = pairs.clone();
        chancy.retain(|it| {
            [it.0, it.1].iter().all(|&it| self.is_fixed_away(now, it))
                && (is_by_chance(it.0) || is_by_chance(it.1))
        });
        let mut outcomes = self.meetings(trail, &pairs);
        for trail in &mut outcomes {
            trail.is_sure &= chancy.iter().all(|it| !trail.now.are_paired(it.0, it.1));
        }
        outcomes
    }
}

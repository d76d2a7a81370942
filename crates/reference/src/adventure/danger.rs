//! Energy, harm and missiles.

use romancer_game::feel::*;
use romancer_game::{FRONT_Y, Gesture, ObjectId, Phrase, Position, STRUCK, SpellId, SpellKind};

use super::{Adventure, Emission};
use crate::motion::{Body, COMPASS, CreatureActs};

#[derive(Clone, Copy)]
pub(crate) struct Missile {
    pub spell: SpellId,
    pub body: Body,
    /// Absent if it is the wizard's.
    shooter: Option<ObjectId>,
    /// It is the wizard's or a friend's.
    is_friendly: bool,
    pace: (i32, i32),
    /// The depth at which it levels out.
    aim: Option<i32>,
    /// The ticks left of its burst, once it has struck.
    pub burst: Option<i32>,
}

pub(crate) fn is_touching(a: Position, b: Position, span: i32) -> bool {
    (a.x - b.x).abs() <= span && (a.y - b.y).abs() <= FOOTPRINT_DEPTH
}

fn launched(spell: SpellId, from: Position, shooter: Option<ObjectId>) -> Missile {
    let body = Body { at: Position { height: from.height + MISSILE_HEIGHT, ..from }, facing: 0 };
    Missile { spell, body, shooter, is_friendly: true, pace: (0, 0), aim: None, burst: None }
}

impl Adventure<'_> {
    pub(crate) fn heal(&mut self, amount: u8) {
        if self.game.parts.energy && self.dying == 0 {
            self.progress.energy =
                self.progress.energy.saturating_add(amount).min(self.game.player.energy);
        }
    }

    pub(crate) fn hurt(&mut self, amount: u8) {
        if self.immunity > 0 || self.dying > 0 || amount == 0 {
            return;
        }
        self.recall();
        self.gestures.push((None, Gesture::Hurt));
        self.progress.energy = self.progress.energy.saturating_sub(amount);
        if self.progress.energy > 0 {
            self.immunity = IMMUNITY_TICKS;
        } else {
            (self.dying, self.progress.deaths) =
                (DYING_TICKS, self.progress.deaths.saturating_add(1));
            self.tell(Phrase::Died);
        }
    }

    pub(crate) fn recover(&mut self) {
        self.immunity = (self.immunity - 1).max(0);
        if self.game.player.recovery > 0 {
            self.rested = (self.rested + 1) % self.game.player.recovery;
            self.heal((self.rested == 0).into());
        }
    }

    pub(crate) fn wound(&mut self, object: ObjectId, amount: u8) {
        if self.state(object).traits.strength > 0 {
            self.gestures.push((Some(object), Gesture::Hurt));
            let amount = self.absorb(object, amount);
            self.things[object].wounds = self.things[object].wounds.saturating_add(amount);
        }
    }

    /// One that thinks has its `acts`, and shoots only when it chooses to.
    pub(crate) fn threaten(
        &mut self,
        object: ObjectId,
        acts: Option<CreatureActs>,
    ) -> Result<(), String> {
        let (state, at) = (self.state(object), self.position(object));
        let is_frozen = self.is_under(SpellKind::Freeze)
            && (state.mind.is_some() || state.traits.shoots.is_some());
        if !self.is_loose(object) || is_frozen {
            return Ok(());
        }
        if is_touching(at, self.wizard, self.size(object).0 + PLAYER_HALF_WIDTH)
            && at.height < self.wizard.height + HEADROOM
            && !self.game.is_friend(state)
        {
            self.hurt(state.traits.harm);
        }
        let can_aim = acts.is_some() || (self.fear == 0 && !self.is_under(SpellKind::Unseen));
        let Some(spell) = state.traits.shoots.filter(|_| can_aim && self.dying == 0) else {
            return Ok(());
        };
        self.things[object].reload += 1;
        let is_in_range = (self.wizard.x - at.x).abs() <= SHOT_RANGE;
        let target = acts.map_or(is_in_range.then_some(self.wizard), |acts| acts.throws_at);
        let is_ready = self.things[object].reload >= self.game.spells[spell].ticks.into();
        let slot = (1..self.missiles.len()).find(|&slot| self.missiles[slot].is_none() && is_ready);
        match (target, slot) {
            (Some(target), Some(slot)) if self.pay_for_shot(object, spell) => {
                self.missiles[slot] = Some(self.shoot(object, spell, target))
            }
            (Some(_), None) if acts.is_some() => {
                return Err(format!("`{}` threw before it could", self.game.objects[object].name));
            }
            _ => {}
        }
        Ok(())
    }

    fn shoot(&mut self, object: ObjectId, spell: SpellId, target: Position) -> Missile {
        let at = self.position(object);
        let (across, in_depth) = (target.x - at.x, target.y - at.y);
        self.things[object].reload = 0;
        self.gestures.push((Some(object), Gesture::Act));
        let way = |gap: i32| if gap < 0 { -1 } else { 1 };
        let is_friendly = self.game.is_friend(self.state(object));
        let mut shot = Missile { is_friendly, ..launched(spell, at, Some(object)) };
        if across.abs() < in_depth.abs() {
            shot.pace = (0, 2 * way(in_depth));
            shot.body.face((0, way(in_depth)));
        } else {
            (shot.pace, shot.aim) = ((SHOT_SPEED * way(across), way(in_depth)), Some(target.y));
            shot.body.face((way(across), 0));
        }
        shot
    }

    pub(crate) fn throw(&mut self, spell: SpellId) {
        let missile = self.missiles[0].insert(launched(spell, self.wizard, None));
        let (across, in_depth) = COMPASS[usize::from(self.facing)];
        (missile.pace, missile.body.facing) = ((4 * across, 2 * in_depth), self.facing);
    }

    pub(crate) fn move_missiles(&mut self) {
        for slot in 0..self.missiles.len() {
            self.missiles[slot] = self.missiles[slot].and_then(|missile| match missile.burst {
                None => Some(self.fly(missile)),
                Some(left) => (left > 1).then_some(Missile { burst: Some(left - 1), ..missile }),
            });
        }
    }

    fn can_wound(&self, missile: &Missile, object: ObjectId) -> bool {
        let state = self.state(object);
        state.traits.strength > 0 && missile.is_friendly != self.game.is_friend(state)
    }

    fn stops(&self, missile: &Missile, object: ObjectId) -> bool {
        let (state, event) = (self.state(object), self.game.spells[missile.spell].event);
        let is_awaited =
            state.listens_for(event) || state.listens_for(self.game.event_named(STRUCK));
        self.is_loose(object)
            && missile.shooter != Some(object)
            && (state.flags.solid
                || self.can_wound(missile, object)
                || (is_awaited && missile.shooter.is_none()))
            && is_touching(
                missile.body.at,
                self.position(object),
                self.size(object).0 + MISSILE_HALF_WIDTH,
            )
    }

    fn fly(&mut self, mut missile: Missile) -> Missile {
        let (spell, from) = (&self.game.spells[missile.spell], missile.body.at);
        let (x, y) = (
            from.x + missile.pace.0,
            from.y + if missile.aim == Some(from.y) { 0 } else { missile.pace.1 },
        );
        missile.body.at = Position { x, y, ..from };
        let end = if !(0..=FRONT_Y).contains(&y)
            || !(-y..=self.game.rooms[self.room].width() + y).contains(&x)
        {
            from
        } else if !missile.is_friendly
            && is_touching(missile.body.at, self.wizard, PLAYER_HALF_WIDTH + MISSILE_HALF_WIDTH)
        {
            self.hurt(spell.power);
            self.wizard
        } else if let Some(object) =
            self.live().into_iter().find(|&object| self.stops(&missile, object))
        {
            if self.can_wound(&missile, object) {
                self.wound(object, spell.power);
            }
            if missile.shooter.is_none() {
                self.struck = Some(object);
            }
            self.position(object)
        } else {
            return missile;
        };
        self.magic.extend(spell.event.map(|event| Emission { event, by: None, at: Some(end) }));
        missile.body.at = Position { height: from.height, ..end };
        Missile { burst: Some(BURST_TICKS), ..missile }
    }
}

//! The steps of a script that go by way of the menu.

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::{Exit, ObjectId, SpellId, SpellKind, State, Trigger};
use romancer_hardware::Buttons;
use romancer_reference::{COMPASS, Deed};

use super::route::{Patch, pointing};
use super::{Goal, Pilot};

/// How far from its target a missile is best thrown, and how far out of line it can be.
const THROW: i32 = 64;
const IN_LINE: i32 = 5;

impl Pilot<'_, '_> {
    /// Says whether the menu had the item, which is numbered as in `lib/menu.og`.
    fn pick(&mut self, item: usize) -> Result<bool, String> {
        while !self.is_cut_short() {
            let world = &self.rig.world;
            let Some((items, cursor)) = world.menu.as_ref().filter(|_| !world.is_mapping) else {
                self.press(Buttons::START, Buttons::NONE)?;
                continue;
            };
            let Some(place) = items.iter().position(|known| *known == item) else {
                return Ok(false);
            };
            let button = match (place + items.len() - cursor) % items.len() {
                0 => Buttons::FIRE,
                down if 2 * down <= items.len() => Buttons::DOWN,
                _ => Buttons::UP,
            };
            if self.press(button, Buttons::NONE)? && button == Buttons::FIRE {
                break;
            }
        }
        Ok(true)
    }

    /// It stays open until a step needs something else.
    pub fn open_map(&mut self) -> Result<(), String> {
        self.wait_for_control()?;
        self.pick(romancer_rom::map_item(&self.rig.compiled.game))?;
        (0..romancer_stage::panel::SCROLL_ROWS).try_for_each(|_| self.tick(Buttons::NONE))
    }

    pub fn save(&mut self) -> Result<(), String> {
        self.wait_for_control()?;
        self.require_wizard()?;
        self.pick(self.rig.compiled.game.spells.len() + 1)?
            .then_some(())
            .ok_or("the game cannot be saved just now".into())
    }

    pub fn load(&mut self) -> Result<(), String> {
        self.pick(self.rig.compiled.game.spells.len() + 2)?;
        match self.rig.world.motion.went_through_door {
            true => Ok(()),
            false => {
                Err("no undamaged save of this game, for this machine, is there to load".into())
            }
        }
    }

    pub fn choose(&mut self, spell: SpellId) -> Result<(), String> {
        let name = &self.rig.compiled.game.spells[spell].name;
        let is_known = self.rig.world.progress.spells[spell].is_some();
        if is_known && self.pick(spell.0 + 1)? {
            Ok(())
        } else {
            Err(format!("the wizard does not know `{name}`"))
        }
    }

    pub fn recall(&mut self) -> Result<(), String> {
        if self.rig.world.servant.is_none() {
            return Err("the servant is not out".into());
        }
        loop {
            self.wait_for_control()?;
            match self.rig.world.motion.offer {
                _ if self.rig.world.servant.is_none() || self.is_cut_short() => return Ok(()),
                Some(Deed::Home(_)) => self.press(Buttons::FIRE, Buttons::NONE)?,
                _ => self.press(Buttons::SELECT, Buttons::NONE)?,
            };
        }
    }

    /// How far from the object, on one side of it, a missile can start and meet no wall or solid.
    fn clear_range(&self, object: ObjectId, side: i32) -> i32 {
        let (game, world, (x, y)) = (&self.rig.compiled.game, &self.rig.world, self.spot(object));
        let to_wall = if side < 0 { x + y } else { game.rooms[world.motion.room].width() + y - x };
        let solids = self.loose_objects().filter(|&id| id != object && self.state(id).flags.solid);
        let ranges = solids.filter_map(|solid| {
            let at = self.spot(solid);
            let is_in_line = (at.1 - y).abs() <= FOOTPRINT_DEPTH + IN_LINE && (at.0 - x) * side > 0;
            is_in_line.then(|| (at.0 - x).abs() - self.half_width(solid) - PLAYER_HALF_WIDTH)
        });
        ranges.fold(to_wall, i32::min)
    }

    /// The controls for this tick, and whether a missile thrown now would fly at the object.
    fn take_aim(&mut self, object: ObjectId) -> (Buttons, bool) {
        let ((x, y), target) = (self.wizard(), self.spot(object));
        let near = if target.0 < x { 1 } else { -1 };
        let [ours, other] = [near, -near].map(|side| self.clear_range(object, side));
        let is_screened = ours < (target.0 - x).abs().min(THROW / 2) && other > ours;
        let (side, range) = if is_screened { (-near, other) } else { (near, ours) };
        let way = (-side, 0);
        let is_facing = COMPASS[usize::from(self.rig.world.motion.wizard.facing)] == way;
        let (nearest, furthest) = (range.min(THROW / 2), range.min(3 * THROW / 2));
        let stance = Patch {
            middle: (target.0 + side * (nearest + furthest) / 2, target.1),
            across: (furthest - nearest) / 2,
            in_depth: 3,
        };
        let (steering, is_there) = self.steer(Goal::Stance(stance, object));
        let is_in_line = (target.1 - y).abs() <= IN_LINE
            && (0..=range.min(3 * THROW / 2 + 8)).contains(&((x - target.0) * side));
        match is_in_line || is_there {
            true if is_facing => (Buttons::NONE, true),
            true => (pointing(way), false),
            false => (steering, false),
        }
    }

    pub fn cast(&mut self, id: SpellId, target: Option<ObjectId>) -> Result<(), String> {
        let spell = &self.rig.compiled.game.spells[id];
        self.wait_for_control()?;
        self.require_wizard()?;
        if self.rig.world.progress.ready != Some(id) {
            self.choose(id)?;
        }
        match target {
            Some(object) if spell.kind == SpellKind::Missile => self.require_here(object)?,
            Some(object) => self.go(Goal::Object(object))?,
            None => {}
        }
        while !self.is_cut_short() {
            self.wait_for_control()?;
            let progress = &self.rig.world.progress;
            if progress.ready != Some(id) {
                self.choose(id)?;
                continue;
            } else if spell.uses.is_some() && progress.spells[id] == Some(0) {
                return Err(format!("`{}` is spent", spell.name));
            } else if spell.cost > 0 && progress.energy <= spell.cost {
                return Err(format!(
                    "`{}` costs {}, and the wizard's energy is {}",
                    spell.name, spell.cost, progress.energy
                ));
            }
            let aimed = target.filter(|_| spell.kind == SpellKind::Missile);
            let (steering, is_aimed) =
                aimed.map_or((Buttons::NONE, true), |object| self.take_aim(object));
            if !is_aimed || (spell.kind == SpellKind::Missile && self.rig.world.has_missile) {
                self.tick(steering)?;
            } else if self.reach_for(Deed::Cast(id), steering)? {
                break;
            }
        }
        while target.is_some() && self.rig.world.has_missile && !self.is_cut_short() {
            self.tick(Buttons::NONE)?;
        }
        Ok(())
    }

    /// Throws until the creature is in a state that has no strength, and cannot go back by a clock.
    pub fn fight(&mut self, foe: ObjectId, spell: SpellId) -> Result<(), String> {
        let states = &self.rig.compiled.game.objects[foe].states;
        let is_standing = |state: &State| {
            let is_clock = |exit: &&Exit| matches!(exit.trigger, Trigger::After(_));
            state.traits.strength > 0
                || state
                    .exits
                    .iter()
                    .filter(is_clock)
                    .any(|exit| states[exit.next].traits.strength > 0)
        };
        if !is_standing(self.state(foe)) {
            return Err(format!(
                "`{}` has no strength while it is `{}`",
                self.name(foe),
                self.state(foe).name
            ));
        }
        while is_standing(self.state(foe)) && !self.is_cut_short() {
            match self.state(foe).traits.strength {
                0 => self.tick(Buttons::NONE)?,
                _ => self.cast(spell, Some(foe))?,
            }
        }
        Ok(())
    }
}

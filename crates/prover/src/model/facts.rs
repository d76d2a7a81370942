//! What steps read and write. The shortcuts know most effects and spells only by this.

use romancer_game::plot::{Effect, Variable};
use romancer_game::{EventId, ObjectId, SpellId, SpellKind};

use super::{Cue, Model, Scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    /// `Room` stands for where the player is, and `Knows` for all about a spell.
    Plot(Variable),
    Event(EventId),
    Light,
    /// Who fights this one, and what shields it.
    Fight(ObjectId),
    Carts,
}

/// What an effect writes, not counting any talk that it starts. A new kind has to be listed here.
pub fn changed_by(effect: &Effect) -> Option<Fact> {
    match *effect {
        Effect::Set(variable, _) => Some(Fact::Plot(variable)),
        Effect::Give(it) | Effect::Walk(Some(it), _) => Some(Fact::Plot(Variable::Place(it))),
        Effect::Go(..) | Effect::Walk(None, _) => Some(Fact::Plot(Variable::Room)),
        Effect::Emit(event) => Some(Fact::Event(event)),
        Effect::Start(_) | Effect::Then(_) => None,
        Effect::Show(_) | Effect::Speak(_) | Effect::Wait(_) | Effect::Sound(_) => None,
    }
}

pub fn moves_player(effect: &Effect) -> bool {
    changed_by(effect) == Some(Fact::Plot(Variable::Room))
}

pub fn moves_anything(effect: &Effect) -> bool {
    matches!(changed_by(effect), Some(Fact::Plot(Variable::Room | Variable::Place(_))))
}

impl Model<'_> {
    /// Whether casting the spell can give this cue, or hold it back.
    pub fn bears_on(&self, spell: SpellId, cue: Cue) -> bool {
        let spell = &self.game.spells[spell];
        match cue {
            Cue::Event(event) => spell.event == Some(event),
            Cue::Presence => spell.kind == SpellKind::Unseen,
            Cue::Struck | Cue::Slain => spell.kind == SpellKind::Missile,
            _ => false,
        }
    }

    /// Whether it is some spell's event.
    pub fn is_cast(&self, cue: Cue) -> bool {
        self.game.spells.iter().any(|it| it.event.map(Cue::Event) == Some(cue))
    }

    /// Whether something could give this cue to the object from anywhere in the world.
    pub fn is_worldwide(&self, object: ObjectId, cue: Cue) -> bool {
        let rules = self.partners[object].iter().flat_map(|&it| &self.rules[it]);
        rules.filter_map(|it| it.event).any(|it| (Cue::Event(it.0), it.1) == (cue, Scope::World))
    }
}

//! Something that can be withheld from a future, to see what could happen before it.

use romancer_game::{ObjectId, StateId};

use crate::model::{Model, Place, Situation, Transition, leads_to};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Milestone {
    /// Any step of the object from this state.
    Step(ObjectId, StateId),
    /// Any step of it from which no rows lead back.
    Advance(ObjectId),
    Gift(ObjectId),
    /// Nothing comes after it, so nothing is withheld.
    Win,
}

impl Milestone {
    pub fn is_made_by(self, model: &Model<'_>, step: Transition) -> bool {
        match self {
            Self::Step(object, state) => (object, state) == (step.object, step.from),
            Self::Advance(it) => {
                it == step.object && !leads_to(model.game, it, step.next, step.from)
            }
            Self::Gift(_) | Self::Win => false,
        }
    }

    /// Whether it has been reached since, or has ceased to matter.
    pub fn lies_between(self, model: &Model<'_>, earlier: &Situation, now: &Situation) -> bool {
        match self {
            Self::Step(it, _) | Self::Advance(it) => {
                now.place(it) == Place::Forgotten
                    || !leads_to(model.game, it, now.state(it), earlier.state(it))
            }
            Self::Gift(it) => now.place(it) != earlier.place(it),
            Self::Win => now.is_won,
        }
    }
}

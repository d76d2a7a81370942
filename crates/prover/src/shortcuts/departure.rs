//! One move that leads out of a class.

use romancer_game::ObjectId;

use super::classes::Class;
use crate::model::{CellId, Choice, Cue, Model, Move, Note, Place, Situation, Trail, Way};

#[derive(Clone)]
pub struct Departure {
    /// The pooled things that are in hand.
    pub hands: Vec<ObjectId>,
    /// Just before the move.
    pub trail: Trail,
    pub choice: Choice,
}

impl Departure {
    /// A move that was made elsewhere, if it can be made here.
    pub fn again(
        model: &Model<'_>,
        class: &Class,
        at: CellId,
        hands: &[ObjectId],
        choice: &Choice,
    ) -> Option<Self> {
        let mut start = Trail::new(Situation { at, ..class.now.clone() });
        for &object in hands {
            class.range(object).filter(|range| range[at])?;
            start.now.things[object].place = Place::Hand;
        }
        let choice = &model.renamed(&start.now, choice);
        let is_possible = |trail: &Trail| {
            choice.action == Move::Wait || model.choices(&trail.now).contains(choice)
        };
        let trail =
            model.split(start, &[]).into_iter().find(is_possible).filter(|_| class.domain[at])?;
        Some(Self { hands: hands.to_vec(), trail, choice: choice.clone() })
    }

    /// Whether the move itself could be undone, whatever it set off.
    fn can_be_undone(&self, model: &Model<'_>, after: &Situation) -> bool {
        let before = &self.trail.now;
        let can_return = |from: CellId, to: CellId| {
            let from = model.area(before, from);
            let is_back =
                |way: &Way| from.cells[way.to] && way.is_sure && model.is_open(after, way);
            model.area(before, to).exits.iter().any(is_back)
        };
        self.choice.servant.is_none_or(|spell| model.is_endless(spell))
            && (before.is_unseen, before.is_lit) == (after.is_unseen, after.is_lit)
            && match self.choice.action {
                Move::Walk(cell, _) => can_return(before.at, cell),
                Move::Stray(object, cell) => self.choice.pin.is_some_and(|(_, site)| {
                    site != model.floors.home
                        && can_return(site, cell)
                        && !model.rule(before, object).travels
                }),
                Move::Take(object) => {
                    model.is_handy(before, object) || before.place(object) != model.home
                }
                Move::Cast(spell, _) | Move::Slay(spell, _) => model.is_endless(spell),
                Move::Wait | Move::Use(_) | Move::Stir(_) | Move::RunOut(_) => true,
                _ => false,
            }
    }

    /// Whether the outcome moves some harmless objects on, and has no other lasting effect.
    pub fn only_advances(
        &self,
        model: &Model<'_>,
        class: &Class,
        trail: &Trail,
        is_harmless: impl Fn(ObjectId) -> bool,
    ) -> bool {
        let progress =
            |it: &Situation, object: ObjectId| (it.things[object].state, it.things[object].clock);
        let changed =
            class.now.objects().filter(|&it| progress(&class.now, it) != progress(&trail.now, it));
        changed.clone().next().is_some()
            && trail.is_sure
            && !trail.is_intended
            && self.can_be_undone(model, &trail.now)
            && changed.chain(trail.steps().map(|step| step.object)).all(is_harmless)
    }

    pub(super) fn has_a_hand_to_spare(&self, model: &Model<'_>) -> bool {
        let taken = usize::from(self.choice.action.taken().is_some());
        self.trail.now.hands().count() + taken < model.game.player.carry.into()
    }

    /// The same, with one more thing in hand, if it can be brought.
    pub(super) fn bringing(
        &self,
        model: &Model<'_>,
        class: &Class,
        object: ObjectId,
    ) -> Option<Self> {
        let now = &self.trail.now;
        let can_bring = now.place(object) != Place::Hand
            && self.has_a_hand_to_spare(model)
            && class.range(object)?[now.at]
            && now.hands().all(|other| !model.would_react(now, object, other))
            && !names(&self.choice, object)
            && !matches!(self.choice.action, Move::Push(it, _)
    if model.would_react(now, object, it) && model.is_shifted_in_reach(now, it));
        can_bring.then(|| {
            let mut departure = self.clone();
            departure.hands.push(object);
            departure.hands.sort_unstable();
            departure.trail.now.things[object].place = Place::Hand;
            departure
        })
    }

    /// Whether a gift might have fared otherwise with fuller hands.
    pub(super) fn minds_hands(&self, model: &Model<'_>, trail: &Trail, after: &Class) -> bool {
        let could_be_put_down = |gift: ObjectId| {
            let is_pooled =
                after.range(gift).is_some() && model.allows(after.now.place(gift), trail.now.at);
            let mut involved = trail.steps().map(|it| it.object);
            let is_noticed = involved.any(|it| it == gift || model.searchers[gift].contains(&it));
            !is_noticed && (is_pooled || after.now.place(gift) == Place::Forgotten)
        };
        trail.notes.iter().any(|note| matches!(*note, Note::Given(it) if !could_be_put_down(it)))
    }

    /// Whether the outcome might have differed with this pooled thing in hand.
    pub(super) fn might_involve(
        &self,
        model: &Model<'_>,
        object: ObjectId,
        trail: &Trail,
        after: &Class,
    ) -> bool {
        let is_within_reach = |cell: CellId| {
            after.range(object).is_some() && model.allows(after.now.place(object), cell)
        };
        let is_listening = model
            .rule(&self.trail.now, object)
            .exits
            .iter()
            .any(|it| matches!(it.cue, Cue::Event(_)));
        let is_asked_for = |&reader: &ObjectId| {
            model.may_be_live(&self.trail.now, reader)
                || model.may_be_live(&trail.now, reader)
                || model.rule(&trail.now, reader).state.flags.worldwide
        };
        !is_within_reach(self.trail.now.at)
            || model.searchers[object].iter().any(is_asked_for)
            || trail.notes.iter().any(|note| match *note {
                Note::Placed(other, _) => other == object,
                Note::Stepped(step) => {
                    step.object == object || model.partners[object].contains(&step.object)
                }
                Note::Did(Move::Walk(cell, _) | Move::Push(_, cell) | Move::Drag(_, cell, _)) => {
                    !is_within_reach(cell)
                }
                Note::Did(Move::Cast(spell, _) | Move::Slay(spell, _)) => {
                    is_listening && model.is_heard[spell]
                }
                Note::Did(Move::Shoot(..)) | Note::Emitted(_) => is_listening,
                // What is carried goes along.
                Note::Moved(..) => true,
                _ => false,
            })
    }
}

/// Whether the move needs the thing to be out of the hands.
fn names(choice: &Choice, object: ObjectId) -> bool {
    choice.pin.is_some_and(|pin| pin.0 == object)
        || match choice.action {
            Move::Stir(one) | Move::Cast(_, Some(one)) | Move::Slay(_, one) => one == object,
            Move::Shoot(one, other) | Move::Fell(one, other) | Move::Couple(one, other) => {
                one == object || other == object
            }
            Move::DoJob(_) => true,
            _ => false,
        }
}

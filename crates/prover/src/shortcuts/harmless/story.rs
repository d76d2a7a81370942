//! What guards and commands have to do with whether a step is harmless.

use romancer_game::ObjectId;
use romancer_game::plot::{Effect, Guard, Variable};

use super::Harmless;
use crate::model::{Transition, increase, literals};
use crate::shortcuts::readings::{Reading, Welcome};

impl<'a> Harmless<'a> {
    /// Each reading that the step could change, and whether that would be a gain.
    fn changes(&self, step: Transition) -> Vec<(&Reading<'a>, bool)> {
        let (old, new) = (self.rule(step.object, step.from), self.rule(step.object, step.next));
        let mut changes = Vec::new();
        for reading in &self.readings.all {
            let (test, wanted) = reading.literal;
            let flips = |was: bool, is: bool| (was != is).then_some((reading, is == wanted));
            changes.extend(match *test {
                Guard::Is(Variable::State(it), state) if it == step.object => {
                    flips(step.from.0 == state as usize, step.next.0 == state as usize)
                }
                Guard::Is(Variable::Place(it), _) if it == step.object => {
                    flips(old.can_be_held, new.can_be_held)
                }
                Guard::Is(Variable::Knows(it), _) => {
                    flips(false, new.state.traits.teaches == Some(it))
                }
                _ => None,
            });
            for effect in self.readings.commands(step) {
                if let Effect::Set(own @ Variable::Counter(counter), ref sum) = *effect {
                    let value = self.now.counters[counter].map_or(0, i32::from);
                    let is_up = increase(own, sum).unwrap_or(sum.constant - value) >= 0;
                    let gains = self.readings.on_rising(reading.literal, counter);
                    changes.extend(gains.iter().map(|&is_gain| (reading, is_gain == is_up)));
                }
            }
        }
        changes
    }

    fn welcome(&self, step: Transition, (reading, is_gain): (&Reading<'_>, bool)) -> Welcome {
        match reading.step {
            _ if is_gain => reading.gain,
            Some(need) if reading.loss == Welcome::Never && self.follows(step, need) => {
                Welcome::Always
            }
            _ => reading.loss,
        }
    }

    /// Those whose guards an object's steps change, with this welcome.
    pub(super) fn readers(
        &self,
        object: ObjectId,
        welcome: Welcome,
    ) -> impl Iterator<Item = ObjectId> {
        self.steps[object].iter().flat_map(move |&step| {
            let changes = self.changes(step).into_iter();
            changes.filter(move |&it| self.welcome(step, it) == welcome).map(|it| it.0.reader)
        })
    }

    /// Neither a guard nor a command takes any notice of it.
    pub(super) fn is_unremarked(&self, step: Transition) -> bool {
        self.readings.commands(step).next().is_none() && self.changes(step).is_empty()
    }

    /// Whether nothing is the worse for what it commands, or for what guards then make of it.
    pub(super) fn is_welcome(&self, step: Transition) -> bool {
        let is_mild = |effect: &Effect| match *effect {
            Effect::Set(Variable::Counter(counter), ref sum) => {
                self.readings.commutes(counter, sum)
            }
            _ => self.model.is_win(effect),
        };
        self.readings.commands(step).all(is_mild)
            && self.changes(step).into_iter().all(|it| self.welcome(step, it) != Welcome::Never)
    }

    /// No counter or spell can turn its guard from true to false.
    pub(super) fn stays_allowed(&self, step: Transition) -> bool {
        literals((&self.model.written(step).guard, true)).into_iter().all(|literal| {
            literal.0.variables().into_iter().all(|variable| match variable {
                Variable::Counter(counter) => self.readings.directions(counter).all(|is_up| {
                    self.readings
                        .on_rising(literal, counter)
                        .iter()
                        .all(|&is_gain| is_gain == is_up)
                }),
                Variable::Knows(_) => literal.1,
                _ => true,
            })
        })
    }
}

//! All that follows a move, until things are calm again.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::departure::Departure;
use crate::budget::{Budget, Limit};
use crate::model::{Choice, Model, Situation, Trail};

/// The calm situations that follow. With `in_haste`, more moves may come before things are calm.
pub fn aftermath(
    model: &Model<'_>,

    departure: &Departure,
    in_haste: bool,
    budget: &mut Budget<'_>,
) -> Result<Vec<Trail>, Limit> {
    aftermath_of(model, departure, in_haste.then_some(|_: &_, _: &_| true), budget)
}

/// The same, with only those hasty moves that are allowed.
pub fn aftermath_of(
    model: &Model<'_>,

    departure: &Departure,
    mut allows: Option<impl FnMut(&Situation, &Choice) -> bool>,
    budget: &mut Budget<'_>,
) -> Result<Vec<Trail>, Limit> {
    let in_haste = allows.is_some();
    if !in_haste && !departure.choice.is_sure {
        return Ok(Vec::new());
    }
    let (mut calm, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = VecDeque::from(model.play(departure.trail.clone(), &departure.choice));
    while let Some(trail) = pending.pop_front() {
        budget.spend(1, (pending.len() + seen.len()) * (trail.now.bytes() + 512))?;
        if !(in_haste || trail.is_sure)
            || !seen.insert((trail.now.clone(), trail.is_sure, trail.is_intended))
        {
            continue;
        }
        if trail.now.is_over() || model.is_calm(&trail.now) {
            calm.push(trail);
            continue;
        }
        pending.extend(model.wait(trail.clone()));
        for trail in if in_haste && !model.is_only_counting(&trail.now) {
            model.split(trail, &[])
        } else {
            Vec::new()
        } {
            for choice in model
                .choices(&trail.now)
                .iter()
                .filter(|it| allows.as_mut().is_some_and(|allows| allows(&trail.now, it)))
            {
                pending.extend(model.play(Trail { is_sure: false, ..trail.clone() }, choice));
            }
        }
    }
    Ok(calm)
}

//! The author's own names for things.

use romancer_base::Span;
use romancer_game::{ObjectId, Outcome, PointId};

use crate::model::{CellId, Model, PLAYER, Transition, Who};

#[derive(Clone, Debug)]
pub struct Line {
    pub words: String,
    /// The row or door that it is most about.
    pub span: Option<Span>,
}

pub fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

pub fn name(model: &Model<'_>, who: Who) -> String {
    if who == PLAYER { "the player".into() } else { format!("`{}`", model.game.objects[who].name) }
}

pub fn room(model: &Model<'_>, cell: CellId) -> String {
    format!("`{}`", model.game.rooms[model.floors.cells[cell].room].name)
}

pub fn row(model: &Model<'_>, step: Transition) -> Span {
    model.rules[step.object][step.from].state.exits[step.index].span
}

/// With the room that it begins in.
pub fn placed(model: &Model<'_>, object: ObjectId) -> String {
    format!("{} in {}", name(model, object), room(model, model.floors.homes[object][0]))
}

pub fn ending(model: &Model<'_>, outcome: Outcome) -> String {
    match outcome {
        Outcome::Won => "a win".into(),
        Outcome::Ending(it) => format!("`{}`", model.game.story.endings[it].name),
    }
}

/// The name of the node that has this point.
pub fn node<'a>(model: &Model<'a>, point: PointId) -> &'a str {
    let number = model.game.plot.entries.raw.partition_point(|&entry| entry <= point) - 1;
    &model.game.story.nodes.raw[number].name
}

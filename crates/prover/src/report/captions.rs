//! What the cards of the chart say.

use romancer_game::plot::{Effect, Variable};
use romancer_game::{CounterKind, ObjectId, RoomId};

use super::words::{ending, node};
use crate::future::Deed;
use crate::model::{Cue, Model, Transition, increase, outcome};

pub fn is_win(model: &Model<'_>, deed: Deed) -> bool {
    let rule = match deed {
        Deed::Step(step) => model.written(step),
        Deed::Say(point, index) => &model.game.plot.talk[point][index],
    };
    rule.all_effects().any(|it| model.is_win(it))
}

/// As an author would write it.
fn command(model: &Model<'_>, effect: &Effect) -> Option<String> {
    let game = model.game;
    Some(match *effect {
        Effect::Set(own @ Variable::Counter(counter), ref sum) => {
            let counter = &game.story.counters[counter];
            match (counter.kind, increase(own, sum), sum.terms.is_empty()) {
                (CounterKind::Hidden, ..) => "visited".into(),
                (_, Some(amount), _) => format!(
                    "{} {}= {}",
                    counter.name,
                    if amount < 0 { '-' } else { '+' },
                    amount.abs()
                ),
                (CounterKind::Flag, _, true) => format!("{} = {}", counter.name, sum.constant > 0),
                (_, _, true) => format!("{} = {}", counter.name, sum.constant),
                _ => format!("set {}", counter.name),
            }
        }
        Effect::Give(object) => format!("give {}", game.objects[object].name),
        Effect::Go(room, _) => format!("go {}", game.rooms[room].name),
        Effect::Emit(event) => format!("emit {}", game.events[event]),
        Effect::Walk(who, _) => {
            format!("walk {}", who.map_or("player", |it| &game.objects[it].name))
        }
        Effect::Start(node) => format!("talk {}", game.story.nodes[node].name),
        _ => format!("end {}", ending(model, outcome(effect)?).replace('`', "")),
    })
}

fn cue(model: &Model<'_>, step: Transition, source: Option<ObjectId>) -> String {
    let label = &model.written(step).label;
    match (step.cue, source) {
        (Cue::Event(_), Some(source)) if !step.is_guarded => {
            format!("{label} from {}", model.game.objects[source].name)
        }
        _ => label.clone(),
    }
}

/// A card's name, and its lines.
pub fn captions(model: &Model<'_>, deed: Deed, source: Option<ObjectId>) -> (String, [String; 3]) {
    let commands = |effects: &[Effect]| {
        Vec::from_iter(effects.iter().filter_map(|it| command(model, it))).join("; ")
    };
    match deed {
        Deed::Step(step) => {
            let object = &model.game.objects[step.object];
            let name = format!("{} → {}", object.name, object.states[step.next].name);
            let title = format!("{name}{}", if step.next == step.from { " again" } else { "" });
            let room = |it: RoomId| &model.game.rooms[it].name;
            let place =
                match object.door.map(|it| &model.game.doors[it]).filter(|it| it.landing.is_none())
                {
                    Some(door) => format!("between {} and {}", room(door.from), room(door.to)),
                    None => format!("in {}", room(object.room)),
                };
            let commands = commands(&model.written(step).commands);
            (
                name,
                [
                    title,
                    cue(model, step, source),
                    if commands.is_empty() { place } else { format!("{commands}, {place}") },
                ],
            )
        }
        Deed::Say(point, index) => {
            let name = commands(&model.game.plot.talk[point][index].effects);
            (name.clone(), [name, "in talk".into(), format!("of {}", node(model, point))])
        }
    }
}

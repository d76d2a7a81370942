//! Makes each key open only its own lock, so that none can be spent on the wrong one.

use std::collections::BTreeSet;

use romancer_base::Diagnostic;
use romancer_game::{Cause, Content, EventId, Game, Object, Recipe, Trigger, USE, limits};

use crate::tables::Tables;

fn emitted(object: &Object) -> BTreeSet<EventId> {
    object.states.iter().filter_map(|state| state.event).collect()
}

fn heard(object: &Object) -> BTreeSet<EventId> {
    let exits = object.states.iter().flat_map(|state| &state.exits);
    exits
        .filter_map(|it| if let Trigger::Event(id) = it.trigger { Some(id) } else { None })
        .collect()
}

/// Those that pass between a kind of lock and its key, and that only locks and keys have.
pub fn private_events(
    [lock, key]: [&Object; 2],
    locks_and_keys: &BTreeSet<String>,
    tables: &Tables,
) -> Vec<EventId> {
    let others = tables.objects.iter().filter(|it| !locks_and_keys.contains(&it.name));
    let mut public = BTreeSet::from_iter(others.flat_map(|it| &emitted(it) | &heard(it)));
    public.extend(tables.spells.iter().filter_map(|spell| spell.event));
    public.extend(&tables.spoken);
    let between = &(&emitted(key) & &heard(lock)) | &(&emitted(lock) & &heard(key));
    between.into_iter().filter(|event| *event > USE && !public.contains(event)).collect()
}

/// `private` has those for each of the recipe's locks.
pub fn pair_up(
    game: &mut Game,
    recipe: &Recipe,
    private: &[Vec<EventId>],
    report: &mut Vec<Diagnostic>,
) {
    for ((lock, key), events) in
        recipe.those(Content::Lock).zip(recipe.those(Content::Key)).zip(private)
    {
        for &old in events {
            let name = format!("{} at {}", game.events[old], game.objects[lock].name);
            let new = game.events.push_and_get_key(name);
            for id in [lock, key] {
                for state in &mut game.objects[id].states {
                    state.event = state.event.map(|event| if event == old { new } else { event });
                    let exits =
                        state.exits.iter_mut().filter(|it| it.trigger == Trigger::Event(old));
                    exits.for_each(|exit| exit.trigger = Trigger::Event(new));
                }
            }
            let effects = &mut game.sounds.effects;
            let sound = effects.iter().find(|effect| effect.0 == Cause::Event(old));
            effects.extend(sound.map(|effect| (Cause::Event(new), effect.1.clone())));
        }
    }
    let too_many = limits::EVENTS.check_count(game.events.len(), recipe.span);
    let help = "each lock has its own copies of the events that pass between it and its key";
    report.extend(too_many.filter(|_| !private.is_empty()).map(|error| error.help(help)));
}

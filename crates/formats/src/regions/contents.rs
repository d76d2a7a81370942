//! Makes the objects that a recipe asks for.

use std::collections::BTreeMap;

use romancer_base::Diagnostic;
use romancer_game::{ANY_FLOOR, Content, Faculty, Object, State};

use super::keys;
use crate::names::{OrReport, Word};
use crate::rooms::{Map, Placing};
use crate::tables::Tables;

/// Between visits a shared object is only four bits, which say which of its rows it has got to.
const MOST_SHARED_ROWS: usize = 16;
const SIMPLE_MINDS: [&str; 3] = ["wander", "chase", "flee"];

/// Whether nothing but its state need be kept while the player is in another region.
fn can_be_shared(kind: &Object, tables: &Tables) -> bool {
    let stays = |state: &State| {
        state.mind.map(|mind| &tables.movements[mind]).is_none_or(|it| match &it.creature {
            Some(creature) => !creature.has(Faculty::Doors),
            None => SIMPLE_MINDS.contains(&&*it.name),
        })
    };
    let is_plain = |state: &State| {
        let (flags, traits) = (state.flags, state.traits);
        let is_rigged = traits.stack || traits.cart || traits.mass > 0 || traits.core.is_some();
        !(flags.take || flags.push || flags.worldwide || is_rigged || state.has_clock())
            && traits.score == 0
    };
    let exits = || kind.states.iter().flat_map(|state| &state.exits);
    let cells = exits().filter_map(|exit| tables.cells.get(&exit.span)).flatten().flatten();
    let mut words = cells.flat_map(|cell| cell.split(|c| !c.is_alphanumeric() && c != '_'));
    kind.states.iter().all(|state| stays(state) && is_plain(state))
        && kind.states.len() + exits().count() <= MOST_SHARED_ROWS
        && !words.any(|word| word.lower() == kind.name)
}

fn check_role(role: Content, kind: &Object, word: &Word) -> Option<Diagnostic> {
    let name = &kind.name;
    if kind.states.iter().any(|state| state.traits.core.is_some() || state.traits.chained) {
        let error =
            word.error(format!("`{name}` is a part of a set piece, so no region can place it"));
        return Some(error.help("put it in a written room, and list that under `inside`"));
    }
    let first = kind.states.first()?;
    (role == Content::Lock && !first.flags.solid).then(|| {
        word.error(format!("`{name}` locks nothing, as it does not start `solid`"))
            .at(first.span, "this is its first state")
    })
}

/// Adds a placing for each. Those that can be shared are placed only as often as any one region needs.
pub fn place_contents(tables: &Tables, map: &mut Map, report: &mut Vec<Diagnostic>) {
    let mut pools = BTreeMap::<(String, bool), Vec<String>>::new();
    let contents = map.regions.iter().flat_map(|region| &region.contents);
    let locks_and_keys =
        contents.filter(|it| it.0 <= Content::Key).map(|it| it.1.lower()).collect();
    for region in &mut map.regions {
        let kinds = |role| {
            let words = region.contents.iter().filter(move |it| it.0 == role);
            words.map(|it| tables.objects.iter().find(|kind| kind.name == it.1.lower()))
        };
        let private = kinds(Content::Lock)
            .zip(kinds(Content::Key))
            .map(|(lock, key)| Some(keys::private_events([lock?, key?], &locks_and_keys, tables)));
        region.private = private.map(Option::unwrap_or_default).collect();
        let mut counts = BTreeMap::<(String, bool), usize>::new();
        let mut numbers = BTreeMap::<String, usize>::new();
        for (number, (role, word)) in region.contents.iter().enumerate() {
            let is_paired =
                *role <= Content::Key && !region.private[number % region.private.len()].is_empty();
            let found = word.id("object", &tables.objects, |it| &it.name).or_report(report);
            let Some(kind) = found.map(|id| &tables.objects[id]) else { continue };
            report.extend(check_role(*role, kind, word));
            let mut place = |name: &str, is_shared| {
                map.placings.push(Placing {
                    object: Some(Word { text: name.into(), span: word.span }),
                    like: (*role != Content::Prize).then(|| word.clone()),
                    room: region.room,
                    at: ANY_FLOOR,
                    door: None,
                    path: Vec::new(),
                    is_shared,
                })
            };
            let name = if *role == Content::Prize {
                place(&kind.name, false);
                kind.name.clone()
            } else if !is_paired && can_be_shared(kind, tables) {
                let key = (kind.name.clone(), *role == Content::Lock);
                let (count, pool) = (counts.entry(key.clone()).or_default(), pools.entry(key));
                let pool = pool.or_default();
                if *count == pool.len() {
                    // No author can write such a name.
                    let what = if *role == Content::Lock { "lock" } else { "copy" };
                    pool.push(format!("{what} {} of {}", *count + 1, kind.name));
                    place(&pool[*count], true);
                }
                *count += 1;
                pool[*count - 1].clone()
            } else {
                let number = numbers.entry(kind.name.clone()).or_default();
                *number += 1;
                let name = format!("{}_{}_{number}", map.rooms[region.room].name, kind.name);
                place(&name, false);
                name
            };
            region.objects.push(name);
        }
    }
}

//! Makes an object of its own for each `like` in `rooms.toml`.

use romancer_base::Diagnostic;
use romancer_game::{List, Object, ObjectId, limits};

use crate::names::{OrReport, Word, defined_twice};
use crate::rooms::Map;

/// Copies come straight after what they are like, which is left out unless it is placed itself.
/// One with no name is numbered: `coin_1`, `coin_2`. Those that regions share come last.
pub fn make(objects: &mut List<ObjectId, Object>, map: &mut Map, report: &mut Vec<Diagnostic>) {
    let copies = map.placings.iter().filter_map(|placing| placing.like.as_ref());
    if let Some(error) = limits::OBJECTS.check(copies.map(|word| word.span)) {
        report.push(error);
        return map.placings.retain(|placing| placing.like.is_none());
    }
    let mut taken: Vec<Word> =
        objects.iter().map(|it| Word { text: it.name.clone(), span: it.span }).collect();
    let given =
        Vec::from_iter(map.placings.iter().filter_map(|it| Some(it.object.as_ref()?.lower())));
    let mut made = List::<ObjectId, Vec<Word>>::from(vec![Vec::new(); objects.len()]);
    let mut shared = Vec::new();
    map.placings.retain_mut(|placing| {
        let Some(like) = &placing.like else { return true };
        let Some(id) = like.id("object", objects, |it| &it.name).or_report(report) else {
            return false;
        };
        if placing.is_shared {
            shared.extend(placing.object.clone().map(|name| (id, name)));
            return true;
        }
        let find = |name: &str| taken.iter().find(|known| known.text == name);
        let name = match &placing.object {
            Some(word) => Word { text: word.unreserved_name(report), span: word.span },
            None => {
                let mut names = (1..).map(|number| format!("{}_{number}", like.lower()));
                let free = names.find(|name| find(name).is_none() && !given.contains(name));
                Word { text: free.unwrap_or_default(), span: like.span }
            }
        };
        if let Some(first) = find(&name.text) {
            report.push(defined_twice("object", &name.text, name.span, first.span));
            return false;
        }
        taken.push(name.clone());
        made[id].push(name.clone());
        placing.object = Some(name);
        true
    });
    if made.iter().all(Vec::is_empty) && shared.is_empty() {
        return;
    }
    let (mut all, mut new_ids) = (List::<ObjectId, Object>::new(), List::<ObjectId, _>::new());
    let mut origins = Vec::new();
    for ((id, object), names) in objects.iter_enumerated().zip(made) {
        let is_copied = !names.is_empty() || shared.iter().any(|it| it.0 == id);
        let is_kept = !is_copied || given.contains(&object.name);
        new_ids.push(is_kept.then(|| all.push_and_get_key(object.clone())));
        all.extend(names.into_iter().map(|name| copy(object, name)));
        origins.resize(all.len(), id);
    }
    all.extend(shared.into_iter().map(|(id, name)| copy(&objects[id], name)));
    for ((id, object), origin) in all.iter_mut_enumerated().zip(origins) {
        for state in &mut object.states {
            let Some(core) = state.traits.core else { continue };
            state.traits.core = if core == origin { Some(id) } else { new_ids[core] };
            if state.traits.core.is_none() {
                let error = Diagnostic::error(format!(
                    "its core, `{}`, is not placed itself",
                    objects[core].name
                ));
                report.push(
                    error
                        .at(state.span, "")
                        .help("a part belongs to the core that its row names, and not to a copy"),
                );
            }
        }
    }
    report.extend(limits::OBJECTS.check(all.iter().map(|object| object.span)));
    let spans = all.iter().flat_map(|object| object.states.iter().map(|_| object.span));
    report.extend(limits::STATES.check(spans));
    *objects = all;
}

fn copy(object: &Object, name: Word) -> Object {
    Object { name: name.text, span: name.span, like: Some(object.name.clone()), ..object.clone() }
}

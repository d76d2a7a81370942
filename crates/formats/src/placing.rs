//! Puts the objects where `rooms.toml` says.

use romancer_base::{Diagnostic, Span};
use romancer_game::{Flags, List, Object, ObjectId, Origin, State, StateId, limits};

use crate::names::{OrReport, is_flood};
use crate::rooms::Map;
use crate::tables::Tables;

pub fn place_objects(
    tables: &mut Tables,
    map: &mut Map,
    crowd: usize,
    report: &mut Vec<Diagnostic>,
) {
    let mut placed: List<ObjectId, Option<Span>> = vec![None; tables.objects.len()].into();
    let mut crowds = List::from(vec![Vec::new(); map.rooms.len()]);
    let faults = report.len();
    for placing in &map.placings {
        if is_flood(&report[faults..]) {
            return;
        }
        let Some(name) = &placing.object else { continue };
        let found = name.id("object", &tables.objects, |object| &object.name);
        let Some(id) = found.or_report(report) else { continue };
        let object = &mut tables.objects[id];
        if let Some(first) = placed[id].replace(name.span) {
            report.push(
                name.error(format!("`{}` is placed twice", object.name))
                    .at(first, "it is already here"),
            );
        }
        (object.room, object.at, object.door) = (placing.room, placing.at, placing.door);
        object.path.clone_from(&placing.path);
        if let Some(door) = placing.door {
            map.doors[door].object = Some(id);
            fix_in_doorway(object, report);
        } else if !object.states[StateId::FIRST].is_inert()
            && map.rooms[placing.room].origin == Origin::Written
        {
            crowds[placing.room].push(name.span);
        }
    }
    for (object, _) in tables.objects.iter().zip(placed).filter(|(_, place)| place.is_none()) {
        let error = Diagnostic::error(format!("`{}` is not placed in any room", object.name))
            .at(object.span, "");
        report.push(
            error.help("list it in rooms.toml, under a room's `objects` or as a door's `object`"),
        );
    }
    let is_within_limit = tables.objects.len() <= limits::OBJECTS.most;
    for (room, feature) in &map.solid_features {
        crowds[*room].push(feature.span);
        let flags = Flags { solid: true, ..Flags::default() };
        let state =
            State { graphic: Some(feature.graphic), flags, ..State::bare("solid", feature.span) };
        tables.objects.push(Object {
            name: format!("the feature at {} {}", feature.at.x, feature.at.y),
            span: feature.span,
            states: vec![state].into(),
            room: *room,
            at: feature.at,
            door: None,
            path: Vec::new(),
            is_scenery: true,
            is_given: false,
            like: None,
            is_in_region: false,
        });
    }
    let too_many = limits::OBJECTS.check(tables.objects.iter().map(|object| object.span));
    let too_many = too_many.filter(|_| is_within_limit);
    report.extend(too_many.map(|error| error.help("a solid feature counts as an object")));
    let overfull = crowds.into_iter().filter_map(|spans| limits::room_objects(crowd).check(spans));
    report.extend(overfull.map(|error| match crowd < limits::CROWD {
        true => error.help(format!("`crowd` in game.toml can be up to {}", limits::CROWD)),
        false => error,
    }));
}

pub fn fix_in_doorway(object: &mut Object, report: &mut Vec<Diagnostic>) {
    for state in &mut object.states {
        if state.flags.take || state.flags.push || state.mind.is_some() {
            let message = format!(
                "`{}` stands in a door, so it cannot be taken, pushed or moved",
                object.name
            );
            report.push(
                Diagnostic::warning(message)
                    .at(state.span, "`take`, `push` and `movement` do nothing here"),
            );
        }
        (state.flags.take, state.flags.push, state.flags.gravity, state.mind) =
            (false, false, false, None);
        (state.traits.stack, state.traits.cart, state.traits.mass) = (false, false, 0);
    }
}

//! Finds, from what each mind calls, which movements think and what they need of the engine.

use super::ways::Ways;
use crate::diagnostic::Diagnostic;
use crate::ogham::Program;
use crate::source::creatures::{Creature, Faculty};
use crate::source::temperaments::Temperament;
use crate::source::{Game, Kind, ORDERS, Wits, duties, limits};
use crate::target::slots::can_crowd;

/// A mind that calls no more than these needs no brain.
const SIMPLE: [&str; 6] = ["x_of", "y_of", "step", "room_width", "sign", "random"];
const MOODY: &[&str] =
    &["mood", "fear_felt", "pick_tactic", "decision_interval", "leader", "worker", "station"];
/// A faculty is left out of a mind that calls none of its functions.
const USES: [(Faculty, &[&str]); 5] = [
    (Faculty::Fear, MOODY),
    (Faculty::Search, &["claim_node", "is_alarmed"]),
    (Faculty::Doors, &["set_out_for", "next_stop", "pursue"]),
    (Faculty::Tracking, &["sniff"]),
    (Faculty::Patrols, &["pass_stop"]),
];

/// `engine` has been compiled as if nothing thought.
pub(in crate::target) fn assess(
    game: &mut Game,
    engine: &Program,
    plain: Temperament,
    report: &mut Vec<Diagnostic>,
) {
    let names = |mind: usize| engine.mind_calls[mind].iter().map(|&id| &*engine.functions[id].name);
    let calls = |mind: usize, wanted: &[&str]| names(mind).any(|name| wanted.contains(&name));
    let has_doors = game.doors.iter().any(|door| door.creatures);
    for (mind, movement) in game.movements.iter_mut().enumerate() {
        movement.is_own = engine.own_minds[mind];
        if names(mind).any(|name| !SIMPLE.contains(&name) && !name.starts_with("ogham_")) {
            movement.creature.get_or_insert(Creature::usual(&movement.mind.name, plain));
        }
        let Some(creature) = &mut movement.creature else { continue };
        for (faculty, functions) in USES {
            creature.faculties[faculty as usize] &= calls(mind, functions);
        }
        creature.faculties[Faculty::Doors as usize] &= has_doors;
    }
    let any_calls = |wanted: &[&str]| (0..game.movements.len()).any(|mind| calls(mind, wanted));
    let commands = |order: &str| {
        game.spells.iter().any(|spell| spell.kind == Kind::Command && ORDERS[spell.order] == order)
    };
    let wits = Wits {
        brains: game.movements.iter().any(|movement| movement.creature.is_some()),
        moods: any_calls(MOODY),
        guarding: any_calls(&["order_guard"]) || commands("guard"),
        bombarding: any_calls(&["order_attack_place"]) || commands("attack"),
    };
    game.wits = wits;
    let thinkers = super::duties::thinkers(game).into_iter();
    report.extend(limits::THINKERS.check(thinkers.map(|object| game.objects[object].span)));
    duties::check(game, |mind| calls(mind, &["next_job", "leader", "station"]), report);
}

pub(in crate::target) fn switches(game: &Game) -> Vec<(&'static str, bool)> {
    let (wits, has) = (game.wits, |faculty| super::any_has(game, faculty));
    let has_fixtures = game.objects.iter().any(super::sight::is_fixture);
    let has_commands = game.wizards_spells().any(|spell| spell.kind == Kind::Command);
    vec![
        ("HAS_BRAINS", wits.brains),
        ("HAS_MOODS", wits.moods),
        ("HAS_GUARDING", wits.guarding),
        ("HAS_BOMBARDING", wits.bombarding),
        ("HAS_COMMANDS", wits.brains && has_commands),
        ("HAS_FRIENDS", wits.brains && game.states().any(|state| game.is_friend(state))),
        ("HAS_SQUADS", wits.brains && !game.squads.is_empty()),
        ("HAS_SOLIDS", game.states().any(|state| state.flags.solid)),
        ("HAS_FEAR", has(Faculty::Fear)),
        ("HAS_SIGHT", has(Faculty::Sight)),
        ("HAS_SEARCH", has(Faculty::Search)),
        ("HAS_TRACKING", has(Faculty::Tracking)),
        ("HAS_AVOIDANCE", has(Faculty::Avoidance)),
        ("HAS_ROUTES", has(Faculty::Routes) && has_fixtures),
        ("HAS_NODES", super::nodes::are_needed(game)),
        ("HAS_TRAVEL", has(Faculty::Doors)),
        ("HAS_DETOURS", has(Faculty::Doors) && Ways::of(game).needs_flood),
        ("CAN_CROWD", can_crowd(game)),
    ]
}

//! Finds, from what each mind calls, which movements think and what they need of the engine.

use romancer_base::Diagnostic;
use romancer_game::{
    Creature, Faculty, Game, MindId, MindParts, ORDERS, Object, SpellKind, Squad, Temperament,
    VISITED, limits,
};
use romancer_ogham::Program;

use crate::slots::can_crowd;

/// A mind that calls no more than these needs no brain.
const SIMPLE: [&str; 7] = ["x_of", "y_of", "step", "close_in", "room_width", "sign", "random"];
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

/// Once this is true, [`assess`] leaves it so.
pub(crate) fn any_think(game: &Game) -> bool {
    game.movements.iter().any(|movement| movement.creature.is_some())
}

/// `engine` has been compiled as if nothing thought.
pub(crate) fn assess(
    game: &mut Game,
    engine: &Program,
    plain: Temperament,
    report: &mut Vec<Diagnostic>,
) {
    let names =
        |mind: MindId| engine.mind_calls[mind.0].iter().map(|&id| &*engine.functions[id].name);
    // A misspelt name would leave a faculty out, and say nothing.
    let check = |names: &[&str]| {
        for name in names {
            assert!(engine.function(name).is_some(), "the engine has no function `{name}`");
        }
    };
    check(&SIMPLE);
    let calls = |mind: MindId, wanted: &[&str]| {
        check(wanted);
        names(mind).any(|name| wanted.contains(&name))
    };
    let has_doors = game.regions.exist() || game.doors.iter().any(|door| door.creatures);
    for (mind, movement) in game.movements.iter_mut_enumerated() {
        movement.is_own = engine.own_minds[mind.0];
        if names(mind).any(|name| !SIMPLE.contains(&name) && !name.starts_with("ogham_")) {
            movement.creature.get_or_insert(Creature::usual(&movement.mind.name, plain));
        }
        let Some(creature) = &mut movement.creature else { continue };
        for (faculty, functions) in USES {
            creature.faculties[faculty as usize] &= calls(mind, functions);
        }
        creature.faculties[Faculty::Doors as usize] &= has_doors;
    }
    let any_calls = |wanted: &[&str]| game.movements.keys().any(|mind| calls(mind, wanted));
    let commands = |order: &str| {
        game.spells
            .iter()
            .any(|spell| spell.kind == SpellKind::Command && ORDERS[spell.order] == order)
    };
    let mind_parts = MindParts {
        brains: any_think(game),
        moods: any_calls(MOODY),
        guarding: any_calls(&["order_guard"]) || commands("guard"),
        bombarding: any_calls(&["order_attack_place"]) || commands("attack"),
    };
    game.mind_parts = mind_parts;
    let thinkers = super::duties::thinkers(game).into_iter();
    report.extend(limits::THINKERS.check(thinkers.map(|object| game.objects[object].span)));
    check_duties(game, |mind| calls(mind, &["next_job", "leader", "station"]), report);
}

/// For a game whose minds have been compiled, so that it is known what each does.
fn check_duties(game: &Game, serves: impl Fn(MindId) -> bool, report: &mut Vec<Diagnostic>) {
    let mut warn = |span, message: String, help: &str| {
        report.push(Diagnostic::warning(message).at(span, "").help(help))
    };
    for (id, object) in game.objects.iter_enumerated() {
        let name = &object.name;
        let elsewhere = object.path.iter().find(|stop| stop.room != object.room);
        if let Some(stop) = object.path.first().filter(|_| !game.ever_has(id, Faculty::Patrols)) {
            let help = "give it a `movement` that patrols, such as `guard`";
            warn(stop.span, format!("`{name}` never follows its path"), help);
        } else if let Some(stop) = elsewhere.filter(|_| !game.ever_has(id, Faculty::Doors)) {
            let help = "its kind is `without` doors, or no door lets creatures through";
            warn(stop.span, format!("`{name}` cannot leave its room"), help);
        }
        let is_job = |squad: &Squad| squad.jobs.iter().any(|job| job.object == Some(id));
        let waits = object.states.iter().find(|state| state.listens_for(game.event_named(VISITED)));
        if let Some(state) = waits.filter(|_| !game.squads.iter().any(is_job)) {
            let help = "list it among some squad's `jobs`, in rooms.toml";
            warn(state.span, format!("nothing visits `{name}`"), help);
        }
    }
    for &(id, span) in game.squads.iter().flat_map(|squad| &squad.members) {
        if !game.objects[id].states.iter().any(|state| state.mind.is_some_and(&serves)) {
            let help = "give it a `movement` that does, such as `soldier`";
            warn(span, format!("`{}` never serves in its squad", game.objects[id].name), help);
        }
    }
}

/// What is solid in a door only shuts that.
fn can_be_in_the_way(object: &Object) -> bool {
    (object.door.is_none() || object.is_ever_portable())
        && object.states.iter().any(|state| state.flags.solid)
}

pub(crate) fn switches(game: &Game) -> Vec<(&'static str, bool)> {
    let (mind_parts, has) = (game.mind_parts, |faculty| super::any_has(game, faculty));
    let has_fixtures = game.objects.iter().any(super::sight::is_fixture);
    let has_commands = game.wizards_spells().any(|spell| spell.kind == SpellKind::Command);
    vec![
        ("HAS_BRAINS", mind_parts.brains),
        ("HAS_MOODS", mind_parts.moods),
        ("HAS_GUARDING", mind_parts.guarding),
        ("HAS_BOMBARDING", mind_parts.bombarding),
        ("HAS_COMMANDS", mind_parts.brains && has_commands),
        ("HAS_FRIENDS", mind_parts.brains && game.states().any(|state| game.is_friend(state))),
        ("HAS_SQUADS", mind_parts.brains && !game.squads.is_empty()),
        ("HAS_SOLIDS", game.objects.iter().any(can_be_in_the_way)),
        ("HAS_PATHS", game.objects.iter().any(|object| !object.path.is_empty())),
        ("HAS_PLAIN_MINDS", game.movements.iter().any(|movement| movement.creature.is_none())),
        // No stock mind remembers anything.
        ("HAS_MEMORIES", game.movements.iter().any(|movement| movement.is_own)),
        ("HAS_FEAR", has(Faculty::Fear)),
        ("HAS_SIGHT", has(Faculty::Sight)),
        ("HAS_SEARCH", has(Faculty::Search)),
        ("HAS_TRACKING", has(Faculty::Tracking)),
        ("HAS_AVOIDANCE", has(Faculty::Avoidance)),
        ("HAS_ROUTES", has(Faculty::Routes) && has_fixtures),
        ("HAS_NODES", super::nodes::are_needed(game)),
        ("HAS_TRAVEL", has(Faculty::Doors)),
        ("HAS_DETOURS", has(Faculty::Doors) && super::ways::has_detours(game)),
        ("CAN_CROWD", can_crowd(game)),
    ]
}

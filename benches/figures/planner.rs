//! Gives a plot to Fast Downward, a public planner, which has only to find one win.
//!
//! It gets the plot alone: rooms have no floors, no clock runs, and no step is forced.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use romancer_game::plot::{Effect, Guard, Rule, Variable, When};
use romancer_game::{Game, ObjectId, TOUCH, Trigger, USE};

fn is(variable: Variable, value: i32) -> String {
    let name = format!("{variable:?}").replace(['(', ')'], "");
    format!("(is {name} n{value})")
}

fn joined(word: &str, parts: impl Iterator<Item = String>) -> String {
    format!("({word} {})", Vec::from_iter(parts).join(" "))
}

/// A rule that reads a counter is one action for each `count` that it could have.
fn condition(guard: &Guard, count: i32) -> String {
    match guard {
        Guard::Is(variable, value) => is(*variable, *value),
        Guard::Not(inner) => format!("(not {})", condition(inner, count)),
        Guard::All(parts) => joined("and", parts.iter().map(|it| condition(it, count))),
        Guard::Any(parts) => joined("or", parts.iter().map(|it| condition(it, count))),
        Guard::NotNegative(_) => if guard.holds(&|_| count) { "(and)" } else { "(or)" }.into(),
    }
}

fn counter(rule: &Rule) -> Option<Variable> {
    rule.reads.iter().copied().find(|it| matches!(it, Variable::Counter(_)))
}

fn is_here(game: &Game, object: ObjectId) -> String {
    let own = &game.objects[object];
    let far = own.door.map(|door| game.doors[door].to);
    joined("or", [own.room].into_iter().chain(far).map(|it| is(Variable::Room, it.0 as i32)))
}

fn cue(game: &Game, object: ObjectId, trigger: Trigger) -> String {
    let Trigger::Event(event) = trigger else { return is_here(game, object) };
    let states = game
        .objects
        .iter_enumerated()
        .flat_map(|(id, it)| it.states.iter_enumerated().map(move |it| (id, it)));
    let sources =
        states.filter(|(_, (_, it))| it.event == Some(event)).map(|(id, (number, state))| {
            let place = match () {
                _ if state.flags.worldwide => String::new(),
                _ if state.flags.take => is(Variable::Place(id), game.in_hands() as i32),
                _ => is_here(game, id),
            };
            format!("(and {} {place})", is(Variable::State(id), number.0 as i32))
        });
    let heard = if [TOUCH, USE].contains(&event) { String::new() } else { joined("or", sources) };
    format!("{} {heard}", is_here(game, object))
}

/// Its precondition and its effect. The planner is spared dropping things, and the hands' limit.
fn action(game: &Game, rule: &Rule, count: i32) -> Option<(String, String)> {
    let (needs, old) = match rule.when {
        When::Step(object, state, trigger) => {
            let own = (Variable::State(object), state.0 as i32);
            (
                format!(
                    "{} {} {}",
                    is(own.0, own.1),
                    cue(game, object, trigger),
                    condition(&rule.guard, count)
                ),
                own,
            )
        }
        When::Pass(_, room) => (condition(&rule.guard, count), (Variable::Room, room.0 as i32)),
        When::Take(object) => {
            let Guard::All(parts) = &rule.guard else { return None };
            let own = (Variable::Place(object), game.start(Variable::Place(object)));
            (
                format!(
                    "{} {} {}",
                    is(own.0, own.1),
                    is_here(game, object),
                    condition(&parts[0], count)
                ),
                own,
            )
        }
        _ => return None,
    };
    let effects = rule.all_effects().filter_map(|effect| {
        let Effect::Set(variable, sum) = effect else { return None };
        let change = |from| {
            format!(
                "(not {}) {}",
                is(*variable, from),
                is(*variable, sum.value(|_| from).clamp(0, game.most(*variable)))
            )
        };
        Some(match *variable {
            Variable::Counter(_) => change(count),
            _ => change(if *variable == old.0 { old.1 } else { 0 }),
        })
    });
    let counted = counter(rule).map_or(String::new(), |it| is(it, count));
    Some((needs + &counted, joined("and", effects)))
}

fn write_problem(game: &Game, folder: &Path) {
    let variables = std::collections::BTreeSet::from_iter(
        game.plot.rules().flat_map(|it| it.reads.iter().chain(&it.writes)).copied(),
    );
    let names = variables.iter().map(|it| format!("{it:?}").replace(['(', ')'], ""));
    let constants = Vec::from_iter(names.chain((0..=255).map(|it| format!("n{it}")))).join(" ");
    let mut domain = format!(
        "(define (domain plot) (:requirements :adl) (:constants {constants}) (:predicates (is ?v ?n))\n"
    );
    let actions = game.plot.rules().flat_map(|rule| {
        (0..=counter(rule).map_or(0, |it| game.most(it)))
            .filter_map(move |count| action(game, rule, count))
    });
    for (number, (needs, effects)) in actions.enumerate() {
        writeln!(
            domain,
            "(:action a{number} :parameters () :precondition (and {needs}) :effect {effects})"
        )
        .unwrap();
    }
    let start = String::from_iter(variables.iter().map(|&it| is(it, game.start(it))));
    let problem = format!(
        "(define (problem win) (:domain plot) (:init {start}) (:goal {}))",
        is(Variable::Outcome, 1)
    );
    std::fs::write(folder.join("domain.pddl"), domain + ")").unwrap();
    std::fs::write(folder.join("problem.pddl"), problem).unwrap();
}

/// Finds a win, by the `fast-downward.py` that `ROMANCER_PLANNER` names.
pub fn plan(game: &Game, folder: &Path) -> Option<()> {
    let mut command = Command::new("python3");
    command.arg(std::env::var_os("ROMANCER_PLANNER")?).current_dir(folder);
    std::fs::create_dir_all(folder).unwrap();
    write_problem(game, folder);

    let output = command
        .args([
            "--overall-time-limit",
            "120s",
            "--alias",
            "lama-first",
            "domain.pddl",
            "problem.pddl",
        ])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    Some(())
}

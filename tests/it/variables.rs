//! The names by which Rust finds things in the engine.

use romancer::stock;
use romancer_base::{Sources, Stock};
use romancer_play::{Rig, Variable};

use crate::fixture::{self, build, try_build};

const BARE: &str = "== objects.csv\nobject,state\n== rooms.toml\n[hall]";

fn renamed(old: &str, new: &str) -> Stock {
    assert!(stock().0.values().any(|text| text.contains(old)), "the engine has no `{old}`");
    fixture::altered(|_, text| text.contains(old).then(|| text.replace(old, new)))
}

#[test]
#[ignore = "slow"]
fn a_renamed_variable_or_routine_stops_even_a_game_that_leaves_it_out() {
    for (old, new, complaint) in [
        ("is_reeling", "is_winding", "the engine has no variable `is_reeling`"),
        ("choose_slot", "pick_slot", "the engine has no function `choose_slot`"),
    ] {
        let built = try_build(&fixture::files(BARE), &renamed(old, new)).0.unwrap();
        assert_eq!(built.try_lockstep().err().unwrap().message, complaint);
    }
}

#[test]
#[should_panic(expected = "the engine has no function `order_guard`")]
fn a_renamed_skill_stops_the_build() {
    let game = "== objects.csv\nobject,state,movement,flags\nimp,up,wander,win
== rooms.toml\n[hall]\nobjects = [{ name = 'imp', at = [9, 9] }]";
    try_build(&fixture::files(game), &renamed("order_guard", "order_watch"));
}

#[test]
#[should_panic(expected = "the engine has no variable `is_realing`")]
fn only_a_variable_that_is_left_out_reads_as_absent() {
    let built = build(&fixture::files(BARE));
    let rig = Rig::start(&built.compiled, &built.roms[1..]).unwrap();
    let memory = rig.sessions[0].memory();
    assert_eq!(
        [Variable::IsReeling, Variable::Won].map(|it| memory.get(it)),
        [None, Some(&[0][..])]
    );
    assert_eq!(rig.variable("is_reeling"), None);
    rig.variable("is_realing");
}

/// One that no game uses would always read as 0.
#[test]
#[ignore = "slow"]
fn every_declared_variable_is_used_by_some_game() {
    let games = [
        fixture::spells(),
        fixture::minds(),
        fixture::wonders(),
        fixture::ferry(),
        fixture::delve(),
    ];
    let engines = games.map(|files| fixture::compile(&files, &mut Sources::default()).engine);
    let used = engines
        .iter()
        .flat_map(|engine| &engine.vars)
        .filter(|var| var.is_used || var.home.is_some());
    let used = Vec::from_iter(used.map(|var| &*var.name));
    let unused = Variable::ALL.iter().filter(|variable| !used.contains(&variable.name()));
    assert_eq!(Vec::from_iter(unused), [] as [&Variable; 0]);
}

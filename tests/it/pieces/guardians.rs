use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use romancer_hardware::Buttons;

use super::ramble;
use crate::fixture::build;
use crate::scene::{Scene, game};
use crate::support::seeds;

const CORES: [&str; 2] = ["head", "heart"];

/// Its parts change what they give, and whom they work for, by their clocks or as they are slain.
fn guardians(rng: &mut Rng) -> String {
    let mut table =
        "object,state,graphic,trigger,next,strength,shoots,core,generates,shields\n".to_owned();
    let mut places = String::new();
    for (core, y) in CORES.iter().zip([8, 40]) {
        writeln!(table, "{core},alive,box,,,250,,,,").unwrap();
        write!(places, "{{ name = '{core}', at = [130, {y}] }},").unwrap();
    }
    for part in 0..6 {
        for state in 0..3 {
            let shoots = ["", "spark"][rng.usize(..2)];
            let gift = format!("{},{},{}", CORES[(part + state) % 2], rng.u8(1..90), rng.u8(1..9));
            let gift = if state > 0 && rng.u8(..4) == 0 { ",," } else { &gift };
            let (clock, next) = (rng.u8(5..90), (state + 1) % 3);
            writeln!(table, "part{part},s{state},ball,after {clock},s{next},10,{shoots},{gift}")
                .unwrap();
        }
        writeln!(table, ",dead,,after 40,s0,,,,,").unwrap();
        write!(places, "{{ name = 'part{part}', at = [{}, {}] }},", rng.u8(40..120), 8 * part + 4)
            .unwrap();
    }
    format!(
        "== spells.csv\nspell,kind,power,flags\nflame,missile,20,known\nspark,missile,1,
== objects.csv\n{table}== rooms.toml\n[hall]\nsections = 4\nobjects = [{places}]"
    )
}

#[test]
#[ignore = "slow"]
fn a_guardians_totals_always_equal_the_sum_of_its_parts() {
    let (mut seen, mut slain) = (BTreeSet::new(), 0);
    for seed in seeds(3) {
        let rng = &mut Rng::with_seed(seed);
        let built = build(&game((10, 24), &guardians(rng)));
        let (mut scene, objects) = (Scene::new(&built), &built.compiled.game.objects);
        scene.rig = scene.rig.in_lockstep().unwrap();
        for (tick, buttons) in ramble(rng, 400).into_iter().enumerate() {
            let fire = if tick % 6 == 0 { Buttons::FIRE } else { buttons };
            scene.rig.tick(buttons | fire).unwrap();
            let states =
                objects.iter().zip(&scene.rig.world.states).map(|(it, &now)| &it.states[now]);
            slain += states.clone().filter(|state| state.name == "dead").count();
            for core in CORES.into_iter().filter(|core| scene.state(core) == "alive") {
                let parts =
                    states.clone().map(|it| it.traits).filter(|it| it.core == Some(scene.id(core)));
                let sums = parts.fold([0; 3], |[generation, shielding, weapons], part| {
                    let shoots = u16::from(part.shoots.is_some());
                    [
                        generation + u16::from(part.generates),
                        shielding + u16::from(part.shields),
                        weapons + shoots,
                    ]
                });
                let totals = ["generation", "shielding", "weapons"].map(|it| scene.field(core, it));
                assert_eq!(
                    totals,
                    sums.map(|sum| sum.min(255)),
                    "seed {seed}, tick {tick}: {core}"
                );
                seen.insert(totals);
            }
        }
    }
    assert!(seen.len() > 50 && slain > 0, "{} totals, and {slain} ticks of dead parts", seen.len());
}

#[test]
#[ignore = "slow"]
fn a_core_that_leaves_its_room_loses_its_power_and_gathers_more_when_it_is_back() {
    let built = build(&game(
        (32, 40),
        "== objects.csv\nobject,state,graphic,movement,strength,core,generates
eye,open,ball,rover,30,,\nfurnace,lit,ball,,,eye,1
== minds/rover.og\nmind rover { patrol() }
== rooms.toml\n[hall]\ndoors = [{ wall = 'back', at = 64, to = 'yard' }]
objects = [{ name = 'eye', at = [64, 8], path = ['yard'] }, { name = 'furnace', at = [90, 30] }]
[yard]\nsections = 4",
    ));
    let mut scene = Scene::new(&built);
    scene.rig = scene.rig.in_lockstep().unwrap();
    let eye = scene.id("eye");
    scene.until(400, |scene| scene.room("eye") == "yard");
    scene.until(600, |scene| scene.room("eye") == "hall");
    assert_eq!(scene.rig.world.powers[eye], 1);
}

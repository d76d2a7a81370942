//! Random creatures that vanish on random ticks, in lockstep with the reference.

use std::fmt::Write;

use fastrand::Rng;
use romancer::stock;
use romancer_formats::Files;
use romancer_hardware::Buttons;

use super::{Scene, game};
use crate::fixture::{self, Built, build, edit, try_build};
use crate::games_magic::enchanted;
use crate::games_random::{fault, sometimes};
use crate::support::seeds;

const MINDS: [&str; 7] =
    ["fighter", "guard", "tracker", "ambusher", "soldier", "companion", "grazer"];
const ATTACK_ORDER: u16 = 4;

fn kinds(rng: &mut Rng, names: &[&str]) -> String {
    let mut table = "kind,mind,temperament,friendliness,speed,thrust,sight,without\n".to_owned();
    for name in names {
        let parts =
            ["fear", "sight", "search", "doors", "tracking", "avoidance", "routes", "patrols"];
        let without: String = parts.map(|part| sometimes(rng, 6, |_| format!("{part} "))).concat();
        let side = rng.choice(["", "", "friendly", "neutral"]).unwrap();
        let temperament = rng.choice(["", "fierce", "nervous", "archer", "timid"]).unwrap();
        let (mind, speed, thrust, sight) =
            (rng.choice(MINDS).unwrap(), rng.u8(1..=12), rng.u8(1..=12), rng.u8(60..));
        writeln!(table, "{name},{mind},{temperament},{side},{speed},{thrust},{sight},{without}")
            .unwrap();
    }
    table
}

/// A battle, and a squad at work in the middle of it. All but `last` vanish, and some come back.
fn battle(seed: u64) -> Files {
    let rng = &mut Rng::with_seed(seed);
    let (mut rows, mut places) = (String::new(), String::new());
    for n in 0..9 {
        let movement =
            ["trooper", "trooper", "trooper", "a", "b", "c", "foe", "friend", "friend"][n];
        let shoots = if rng.u8(..3) == 0 { "dart" } else { "" };
        let back = sometimes(rng, 2, |rng| format!("after {},here", rng.u8(1..100)));
        writeln!(
            rows,
            "c{n},here,box,{movement},after {},,3,60,{shoots}\n,gone,,,{back}",
            rng.u8(20..)
        )
        .unwrap();
        write!(places, "{{ name = 'c{n}', at = [{}, {}] }},", rng.u8(..130), rng.u8(..48)).unwrap();
    }
    game((rng.i32(0..128), 46), &format!(
        "== spells.csv\nspell,kind,power\ndart,missile,2
== creatures.csv\n{}trooper,soldier,,neutral,8,4,0,fear\nfoe,fighter,fierce\nfriend,companion,fierce
== objects.csv\nobject,state,graphic,movement,trigger,next,harm,strength,shoots\n{rows}\
last,here,box,trooper\nwell,new,ball,,@visited\n,seen,ball
== rooms.toml\n[hall]\nsections = 4\nobjects = [{places} {{ name = 'last', at = [0, 4] }}, {{ name = 'well', at = [110, 6] }}]
features = [{{ graphic = 'box', at = [64, 26], solid = true }}]
squads = [{{ members = ['c0', 'c1', 'c2', 'last'], jobs = [[20, 40], 'well'] }}]",
        kinds(rng, &["a", "b", "c"])
    ))
}

/// Gives how many vanished while they were being attacked or followed.
fn watch(built: &Built) -> Result<usize, String> {
    let mut scene = Scene::new(built);
    let names: Vec<_> = (0..9).map(|n| format!("c{n}")).chain(["last".into()]).collect();
    let slots: Vec<_> = names.iter().map(|name| scene.slot(name)).collect();
    let (mut gone_for, mut asleep_for, mut losses) = ([0; 10], [0; 10], 0);
    while scene.state("well") == "new" || scene.rig.ticks() < 300 {
        if scene.rig.ticks() > 4000 {
            return Err("the squad never finished".into());
        }
        scene.rig.tick(Buttons::NONE)?;
        let [orders, foe, dozing, deeds, victim] =
            ["orders", "foe", "is_dozing", "deeds", "victim"]
                .map(|name| scene.variable(&format!("actor_{name}")));
        let is_here: Vec<_> = names.iter().map(|name| scene.state(name) == "here").collect();
        // One that has only just come back has not yet had a tick.
        let awake = (0..10).filter(|&n| is_here[n] && gone_for[n] == 0);
        let awake: Vec<_> = awake.map(|n| slots[n]).collect();
        for (n, &slot) in slots.iter().enumerate() {
            gone_for[n] = if is_here[n] { 0 } else { gone_for[n] + 1 };
            // Every stock mind dozes between turns, and gives some order or pauses on each.
            asleep_for[n] = if is_here[n] && dozing[slot] == 0 { asleep_for[n] + 1 } else { 0 };
            let living = || awake.iter().copied();
            let is = |whom: u16| usize::from(whom) == slot;
            let is_attacked =
                living().any(|other| orders[other] & ATTACK_ORDER != 0 && is(foe[other]));
            let is_followed =
                is(scene.variable("squad_leader")[1]) || is(scene.variable("squad_worker")[1]);
            let is_struck = living().any(|other| deeds[other] & 1 != 0 && is(victim[other]));
            losses += usize::from(gone_for[n] == 1 && (is_attacked || is_followed));
            let is_wronged = (is_struck && gone_for[n] > 1)
                || ((is_attacked || is_followed) && gone_for[n] > 12);
            if is_wronged || asleep_for[n] > 4 {
                return Err(format!(
                    "at tick {}, c{n} has {}, and that goes unnoticed",
                    scene.rig.ticks(),
                    if is_wronged { "gone" } else { "hung" }
                ));
            }
        }
    }
    Ok(losses)
}

#[test]
#[ignore = "slow"]
fn whoever_vanishes_the_rest_carry_on_and_leave_the_dead_alone() {
    let losses = seeds(6).map(|seed| {
        watch(&build(&battle(seed))).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"))
    });
    let losses: usize = losses.sum();
    println!("{losses} vanished while they were being attacked or followed");
    assert!(losses >= 12);
}

#[test]
#[ignore = "slow"]
fn a_mind_that_kept_after_the_dead_would_be_caught() {
    for (file, right, wrong) in [
        ("lib/creatures/life.og", "return thing.kind != 0 ||", "return true ||"),
        ("lib/creatures/squads.og", "return other.kind != 0 && ", "return "),
    ] {
        let mut engine = fixture::faulty(file, right, wrong);
        let sight = "lib/creatures/sight.og";
        let forgetful = fixture::faulty(sight, "    me.quarry = nobody\n", "");
        engine.0.insert(sight.into(), forgetful.text(sight));
        assert!(
            (0..6).any(|seed| watch(&try_build(&battle(seed), &engine).0.unwrap()).is_err()),
            "{file}"
        );
    }
}

/// The random games with every other part, in which what moved now thinks.
fn haunted(seed: u64) -> Files {
    let (mut files, rng) = (enchanted(seed), &mut Rng::with_seed(seed + 1000));
    files.0.insert("creatures.csv".into(), kinds(rng, &["wander", "chase"]).into());
    edit(&mut files, "game.toml", |settings| settings.replace("spectrum = 128\n", ""));
    edit(&mut files, "spells.csv", |table| {
        let order = rng.choice(["move", "turn", "guard", "attack", "stop", "release"]).unwrap();
        table.replacen("flags", "flags,order", 1) + &format!("bid,command,,,,,,,,known,{order}\n")
    });
    edit(&mut files, "rooms.toml", |map| {
        let lines = map.lines().map(|line| match line.split(' ').next().unwrap() {
            "graphic" => format!("{line}\nsolid = {}\n", rng.bool()),
            "name" => format!(
                "{line}\n{}",
                sometimes(rng, 2, |_| "path = [[9, 9], 'yard', 'hall', [99, 40]]\n".into())
            ),
            _ => format!("{line}\n"),
        });
        lines.collect()
    });
    files
}

#[test]
#[ignore = "slow"]
fn both_roms_the_interpreter_and_the_reference_agree_on_random_creatures() {
    let mut played = 0;
    for seed in seeds(10) {
        let (built, messages) = try_build(&haunted(seed), stock());
        assert!(built.is_some() || messages.contains("sprite tiles"), "seed {seed}: {messages}");
        let built = built.filter(|built| built.compiled.game.mind_parts.brains);
        played += usize::from(built.is_some());
        assert_eq!(built.and_then(|built| fault(&built)), None, "seed {seed}");
    }
    assert!(played >= 6);
}

#[test]
#[ignore = "slow"]
fn the_reference_agrees_with_a_battle() {
    for seed in seeds(2) {
        let mut files = battle(seed);
        files.0.insert("play".into(), "wait 300".into());
        assert_eq!(fault(&build(&files)), None, "seed {seed}");
    }
}

use fastrand::Rng;
use romancer_hardware::Target;
use romancer_play::power_on;
use romancer_reference::{Eye, cast};
use romancer_stage::angles::radians;
use romancer_stage::land::{FOCUS, HORIZON, Relief, STEPS, distance};
use romancer_stage::vista::{HEIGHT, WIDTH};

use super::ramble;
use crate::fixture::{self, build};
use crate::kit::costs::{land, pictures_a_second};
use crate::scene::Scene;
use crate::support::seeds;

/// The top row of ground in a column, by a sight line that is followed in quarters of a pixel.
fn skyline(relief: &Relief, eye: Eye, column: usize) -> f64 {
    let angle = radians(eye.heading) + radians(1) * (column as f64 - WIDTH as f64 / 2.0);
    let rows = (4 * distance(0)..=4 * distance(STEPS - 1)).map(|quarters| {
        let far = f64::from(quarters) / 4.0;
        let way = [angle.sin(), -angle.cos()];
        let at = [0, 1]
            .map(|axis| (f64::from(eye.at[axis]) + 0.5 + far * way[axis]).rem_euclid(256.0) as u8);
        let depth = f64::from(eye.altitude) - f64::from(relief.cell(at).height);
        f64::from(HORIZON) + depth * FOCUS / far
    });
    rows.fold(HEIGHT as f64, f64::min).max(0.0)
}

#[test]
#[ignore = "slow"]
fn the_skyline_stays_close_to_a_floating_point_ray_cast() {
    let built = build(&fixture::wonders());
    let (relief, mut errors) = (built.compiled.relief.as_ref().unwrap(), Vec::new());
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let at = [rng.u8(..), rng.u8(..)];
        let eye = Eye { at, heading: rng.u8(..), altitude: relief.contour(at) };
        for (column, shades) in cast(relief, eye).iter().enumerate() {
            // The far ground is never black, but a tile may be.
            let top = shades.iter().position(|&shade| shade != 0).unwrap_or(HEIGHT);
            errors.push((top as f64 - skyline(relief, eye, column).floor()).abs());
        }
    }
    errors.sort_by(f64::total_cmp);
    let (mean, rare) =
        (errors.iter().sum::<f64>() / errors.len() as f64, errors[errors.len() * 99 / 100]);
    println!("rows astray: {mean:.2} on average, and {rare} at the 99th percentile");
    assert!(mean <= 0.5 && rare <= 2.0, "{mean} {rare}");
}

/// Lockstep compares each picture with the reference's.
#[test]
#[ignore = "slow"]
fn the_busiest_land_is_drawn_exactly() {
    let built = build(&land(8, 4));
    let mut deaths = 0;
    for seed in seeds(2) {
        let mut scene = Scene::new(&built);
        scene.rig = scene.rig.in_lockstep().unwrap();
        for _ in 0..3 {
            scene.play("hold up 60");
            for buttons in ramble(&mut Rng::with_seed(seed + scene.rig.ticks() as u64), 200) {
                scene.rig.tick(buttons).unwrap();
            }
        }
        deaths += scene.rig.world.progress.deaths;
    }
    assert!(deaths > 0, "no flier ever killed him");
}

#[test]
fn flight_shows_eight_pictures_a_second_with_no_late_tick() {
    let built = build(&land(2, 2));
    for target in Target::ALL {
        let rate = pictures_a_second(&built, target);
        assert!(rate >= 8.0, "{target}: {rate}");
    }
}

/// The Spectrum reads its tape over some of the land's tables.
#[test]
#[ignore = "slow"]
fn the_land_is_still_drawn_after_a_load_is_refused() {
    let mut files = land(2, 0);
    fixture::edit(&mut files, "game.toml", |settings| format!("save = true\n{settings}"));
    let built = build(&files);
    let mut saving = Scene::new(&built);
    saving.play("save");
    // The high bytes of the lengths of the tape's second block, and of the save in it.
    let mut long = saving.rig.sessions[0].machine.storage();
    (long[22], long[27]) = (4, 3);
    long.extend([0x55; 4 * 256]);
    let shots = [&long[..], &long[..30]].map(|tape| {
        let mut machine = power_on(&built.roms[0]);
        machine.insert(tape);
        let mut rig = built.rig_on(Target::Spectrum, machine);
        built.play(&mut rig, "hold up 60").unwrap();
        assert!(rig.world.flight.is_some() && built.play(&mut rig, "load").is_err());
        built.play(&mut rig, "hold down 12\nshot after").unwrap();
        rig.outcome.shots.pop().unwrap().2
    });
    assert!(shots[0] == shots[1]);
}

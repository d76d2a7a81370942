use fastrand::Rng;
use romancer_game::LINK_LENGTH;
use romancer_hardware::Buttons;
use romancer_rom::Slots;
use romancer_stage::{ROOM_LEFT, angles};

use super::{CHAIN_SPELL, ramble};
use crate::fixture::{self, Built, build};
use crate::scene::{Scene, game};
use crate::support::seeds;

type Point = (f64, f64);

fn apart(from: Point, to: Point) -> f64 {
    (from.0 - to.0).hypot(from.1 - to.1)
}

fn pixels((x, y): (i32, i32)) -> Point {
    (x.into(), y.into())
}

fn quarry(links: u8, mass: u8) -> Built {
    let mut files = game(
        (60, 24),
        &format!(
            "{CHAIN_SPELL}== objects.csv\nobject,state,graphic,mass\nrock,lying,ball,{mass}
== rooms.toml\n[hall]\nsections = 16\nobjects = [{{ name = 'rock', at = [50, 24] }}]"
        ),
    );
    fixture::edit(&mut files, "game.toml", |settings| format!("links = {links}\n{settings}"));
    build(&files)
}

impl Scene<'_> {
    fn wizard(&self) -> Point {
        let at = self.rig.world.motion.wizard.at;
        pixels((at.x, at.y))
    }

    /// The middle of each link in view, as it is drawn, and the way along it from the hook's end.
    fn links(&self) -> Vec<(Point, Point)> {
        let [x, y, height, angle] =
            ["x", "y", "height", "angle"].map(|field| self.variable(&format!("actor_{field}")));
        let first = Slots::of(&self.built.compiled.game).first_hook + 1;
        let length = self.rig.world.tether.unwrap().length;
        let link = |slot: usize| {
            // They are drawn this far above the ends' feet.
            let down = i32::from(y[slot]) - i32::from(height[slot]) + 6;
            let radians = angles::radians(angle[slot] as u8);
            (pixels((i32::from(x[slot]) - ROOM_LEFT, down)), (radians.sin(), -radians.cos()))
        };
        (first..).take(((length + LINK_LENGTH - 1) / LINK_LENGTH) as usize).map(link).collect()
    }
}

#[test]
#[ignore = "slow"]
fn links_keep_their_length_within_a_pixel_and_go_taut_without_a_jump() {
    let length = f64::from(LINK_LENGTH);
    let (mut taut, mut slack, mut longest_move) = (0, 0, 0.0);
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let built = quarry(4 + seed as u8 % 4, rng.u8(1..30));
        let mut scene = Scene::new(&built);
        scene.play("cast chain\nwait 30");
        let mut before = scene.links();
        for buttons in ramble(rng, 600) {
            scene.rig.tick(buttons).unwrap();
            let (links, tick) = (scene.links(), scene.rig.ticks());
            let mut joint = pixels(scene.at("rock"));
            let span = apart(joint, scene.wizard());
            for (number, &(middle, way)) in links.iter().enumerate() {
                let along =
                    |part: f64| (joint.0 + way.0 * length * part, joint.1 + way.1 * length * part);
                let drawn = along(0.5);
                let error = (drawn.0 - middle.0).abs().max((drawn.1 - middle.1).abs());
                assert!(error <= 1.0, "seed {seed}, tick {tick}: link {number} is {error} astray");
                // Nearer than this, a fold can swing over as he passes the hook.
                if span > length * links.len() as f64 / 2.0 {
                    longest_move = apart(middle, before[number].0).max(longest_move);
                }
                if number == links.len() - 1 {
                    let last = apart(joint, scene.wizard());
                    assert!((last - length).abs() <= 1.0, "seed {seed}, tick {tick}: {last}");
                }
                joint = along(1.0);
            }
            let whole = length * links.len() as f64;
            taut += usize::from(span > whole - 1.0);
            slack += usize::from(span < whole / 2.0);
            before = links;
        }
    }
    assert!(longest_move <= length, "a link moved {longest_move} in a tick");
    assert!(taut > 300 && slack > 300, "{taut} ticks were taut, and {slack} slack");
}

#[test]
fn a_slack_chain_hangs_and_a_taut_one_is_straight() {
    let built = quarry(6, 30);
    let mut scene = Scene::new(&built);
    let sag = |scene: &Scene<'_>| {
        let sags = scene.links().into_iter().map(|(middle, _)| middle.1 - 24.0);
        sags.fold(f64::MIN, f64::max)
    };
    scene.play("cast chain\nstand 80 24\nwait 30");
    assert!(sag(&scene) >= 12.0, "{}", sag(&scene));
    scene.play("hold right 60");
    assert!(sag(&scene).abs() <= 1.0, "{}", sag(&scene));
}

#[test]
#[ignore = "slow"]
fn a_towed_load_never_gains_speed_from_nowhere() {
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let built = quarry(rng.u8(4..8), rng.u8(1..30));
        let mut scene = Scene::new(&built);
        scene.play(if seed % 2 == 0 { "cast chain" } else { "cast chain\ncast chain\nwait 60" });
        let (mut effort, mut towed) = (0.0, 0.0);
        for buttons in ramble(rng, 600) {
            let (from, was) = (pixels(scene.at("rock")), scene.rig.world.speed);
            scene.rig.tick(buttons).unwrap();
            let (step, tick) = (apart(from, pixels(scene.at("rock"))), scene.rig.ticks());
            let is_resting = was == (0, 0) && scene.rig.world.speed == (0, 0);
            // He goes 2 across and 1 in depth at most, and the load moves by whole pixels.
            let most = if is_resting { 0.0 } else { 2f64.hypot(1.0) + 1.0 };
            assert!(step <= most, "seed {seed}, tick {tick}: it moved {step}");
            effort += if is_resting { 0.0 } else { 2f64.hypot(1.0) };
            towed += step;
            assert!(towed <= effort, "seed {seed}, tick {tick}");
        }
        assert!(towed > 30.0, "seed {seed}: it was hardly towed");
    }
}

#[test]
#[ignore = "slow"]
fn a_taut_chain_shares_the_pull_by_mass() {
    for mass in [1, 10, 30] {
        let built = quarry(4, mass);
        let mut scene = Scene::new(&built);
        scene.play("cast chain\nhold right 30");
        let from = scene.at("rock").0;
        (0..120).for_each(|_| scene.rig.tick(Buttons::RIGHT).unwrap());
        let (towed, share) = (scene.at("rock").0 - from, 240 * 10 / (10 + i32::from(mass)));
        assert!((towed - share).abs() <= 3, "a mass of {mass} went {towed}, and not {share}");
    }
}

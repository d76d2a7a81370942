use fastrand::Rng;
use romancer_play::perform;
use romancer_prover::{Prover, Verdict};

use crate::fixture::{self, build, edit};
use crate::games_random::WAYS;
use crate::prover::{ample, load};
use crate::scene::Scene;
use crate::support::seeds;

#[test]
#[ignore = "slow"]
fn wonders_cannot_be_won_without_each_of_the_five() {
    for (file, with, without) in [
        ("spells.csv", "chain,tether", "chain,heal"),
        ("objects.csv", "tender,empty,cart,,,,,,cart", "tender,empty,cart,,,,,,push"),
        ("objects.csv", "furnace,lit,furnace,,,,,,,,20", "furnace,lit,furnace,,,,,,,,"),
        (
            "rooms.toml",
            r#"{ wall = "back", at = 80, to = "sanctum", arrive = 16, warp = true },"#,
            "",
        ),
        ("rooms.toml", r#"{ wall = "front", at = 16, landing = [150, 104] },"#, ""),
    ] {
        let mut files = fixture::wonders();
        edit(&mut files, file, |text| {
            assert!(text.contains(with), "{with}");
            text.replace(with, without)
        });
        let (game, _) = load(&files);
        assert_eq!(Prover::new(&game).prove(ample()).verdict, Verdict::Unwinnable, "{with}");
    }
}

/// It pauses, casts and dies wherever the walkthrough has got to, in flight and in the warp too.
#[test]
#[ignore = "slow"]
fn random_controls_from_any_point_of_wonders_stay_in_lockstep() {
    let built = build(&fixture::wonders());
    for seed in seeds(6) {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::new(&built));
        scene.rig = scene.rig.in_lockstep().unwrap();
        let steps = (5 * seed as usize + 6) % (built.steps.len() - 4);
        built.steps[..steps].iter().for_each(|step| perform(&mut scene.rig, &step.action).unwrap());
        println!("seed {seed}");
        for _ in 0..12 {
            let way = rng.choice(WAYS).unwrap();
            let deed = rng.choice(["fire", "fire", "fire", "select", "start"]).unwrap();
            scene.play(&format!("hold {way} {}\nhold {way}+{deed} 1", rng.u8(1..30)));
        }
    }
}

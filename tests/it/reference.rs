//! The reference refuses moves that could not have been made. Each fault here is in both ROMs and
//! the interpreter alike, so nothing else would notice it.

use romancer::stock;

use crate::fixture::{self, try_build};
use crate::games_random::fault;

/// The player is on the left of a fence, whose posts are at these depths, and `imp` on the right.
fn fenced(movement: &str, posts: &[i32]) -> String {
    let posts =
        posts.iter().map(|y| format!("{{ graphic = 'ball', at = [80, {y}], solid = true }},"));
    format!(
        "== objects.csv\nobject,state,graphic,movement\nimp,up,ball,{movement}
== creatures.csv\nkind,mind,speed,without\nbrute,fighter,8,sight routes avoidance
== minds/own.og\nmind leaper {{ step(-40, 0) }}
mind darter {{
    for stride in 0..8 {{ step(0, -4) }}
    for stride in 0..16 {{ step(-4, 0) }}
    for stride in 0..6 {{ step(0, 4) }}
}}
== rooms.toml\n[hall]\nobjects = [{{ name = 'imp', at = [104, 24] }}]\nfeatures = [{}]
== play\nwait 60",
        String::from_iter(posts)
    )
}

const PUSHED: &str = "== objects.csv\nobject,state,graphic,flags
crate,full,box,push stack\nrock,firm,box,solid
== rooms.toml\n[hall]\nobjects = [{ name = 'crate', at = [52, 24] }, { name = 'rock', at = [80, 24] }]
== play\nhold right 30";

const VISITED: &str = "== objects.csv\nobject,state,graphic,movement\nimp,up,ball,guard
== rooms.toml\n[hall]\ndoors = [{ wall = 'back', at = 32, to = 'yard' }]
[yard]\nobjects = [{ name = 'imp', at = [60, 24], path = ['hall'] }]
== play\nwait 120";

#[test]
#[ignore = "slow"]
fn a_thing_that_moves_as_it_cannot_is_caught() {
    let whole = [4, 16, 28, 40];
    for (game, file, right, wrong, symptom) in [
        (
            fenced("chase", &whole),
            "lib/motion.og",
            "obstacle_count != 0 && obstacle_to_goal(SOLID)",
            "me == player && obstacle_to_goal(SOLID)",
            "`imp` went into",
        ),
        (
            fenced("brute", &whole),
            "lib/creatures/body.og",
            "obstacle_count == 0 ||",
            "obstacle_count != 0 ||",
            "`imp` went into",
        ),
        (
            fenced("brute", &[]),
            "lib/creatures/body.og",
            "me.pace_across + dither >> 2",
            "me.pace_across + dither >> 1",
            "`imp` went too fast",
        ),
        (
            fenced("leaper", &whole),
            "lib/senses.og",
            "(pixels + 4) as u8 <= 8",
            "(pixels + 40) as u8 <= 80",
            "`imp` went through something solid",
        ),
        (
            PUSHED.into(),
            "lib/stacks.og",
            "if other.flags & SOLID != 0 { return false }",
            "",
            "`crate` went into `rock`",
        ),
        (
            VISITED.into(),
            "lib/creatures/crossing.og",
            "me.x = target_x",
            "me.x = target_x + 40",
            "`imp` went to `hall` by no open door",
        ),
    ] {
        let [sound, broken] = [stock(), &fixture::faulty(file, right, wrong)].map(|engine| {
            let (built, messages) = try_build(&fixture::files(&game), engine);
            fault(&built.unwrap_or_else(|| panic!("{messages}")))
        });
        assert_eq!(sound, None, "{file}");
        assert!(
            broken.as_ref().is_some_and(|it| it.contains(symptom)),
            "`{wrong}` gave {broken:?}"
        );
    }
}

#[test]
fn a_games_own_mind_can_go_right_round_a_solid_in_one_tick() {
    let built = fixture::build(&fixture::files(
        &fenced("darter", &[16, 28, 40]).replace("wait 60", "wait 1"),
    ));
    let at = built.lockstep().world.motion.objects.first().unwrap().at;
    assert_eq!((at.x, at.y), (40, 24));
}

//! The furniture that the ROM chooses.

use std::collections::BTreeSet;

use fastrand::Rng;
use romancer_base::Sources;
use romancer_formats::Files;
use romancer_game::{Game, Origin, RoomId, Wall};
use romancer_hardware::Target;
use romancer_rom::spectrum::{self, Squeeze};
use romancer_stage::{Art, Piece};

use super::{Explorer, game};
use crate::command_line::romancer;
use crate::fixture::{Built, build, compile, messages};
use crate::kit::hall::{HUNG, STANDING};
use crate::lean::squeezed;
use crate::split::build_split;
use crate::support::{root, seeds};

const THEMES: [&str; 6] = ["plain", "castle", "cave", "forest", "village", "shore"];
const LARGE: [&str; 5] = ["apple_tree", "feast_table", "ladder", "throne", "great_root"];

fn one_region(settings: &str, recipe: &str) -> Files {
    let hall = "[hall]\nsections = 4\ndoors = [{ wall = 'left', to = 'caves' }]";
    game(settings, &[], &format!("{hall}\n[caves]\nobjects = ['cup']\n{recipe}"))
}

/// Furniture of every shape: hung, standing, large, and far out on the floor.
fn random_recipe(rng: &mut Rng, theme: &str, rooms: usize, sections: &str) -> String {
    let [hung, standing, deep, large] =
        [&HUNG[..], &STANDING, &STANDING, &LARGE].map(|names| names[rng.usize(..names.len())]);
    format!(
        "rooms = {rooms}\nseed = 'any'\nfurnishings = 1\ntheme = '{theme}'\nsections = {sections}
features = ['{standing}', '{large}', {{ graphic = '{hung}', height = {} }}, {{ graphic = '{deep}', depth = {} }}]",
        rng.usize(16..50),
        rng.usize(1..=47),
    )
}

fn chambers(game: &Game) -> impl Iterator<Item = (RoomId, RoomId)> {
    game.rooms.iter_enumerated().filter_map(|(id, room)| match room.origin {
        Origin::Chamber(chamber) => Some((id, chamber.shell)),
        _ => None,
    })
}

#[test]
fn furniture_is_clear_of_doorways_and_scenery_and_within_what_the_spectrum_allows_for() {
    for seed in seeds(THEMES.len() as u64) {
        let (rng, theme) = (&mut Rng::with_seed(seed), THEMES[seed as usize % THEMES.len()]);
        let recipe = random_recipe(rng, theme, 64, ["[4, 8]", "[5, 16]"][seed as usize / 3 % 2]);
        let first = compile(&one_region("", &recipe), &mut Sources::default());
        let (allowed, mut seen) = (spectrum::view_bytes(first.stored()), BTreeSet::new());
        for compiled in [0, 99].map(|world| first.with_seed(Some(world))) {
            let (game, taken) = (&compiled.game, spectrum::view_bytes(&compiled));
            for (id, shell) in chambers(game) {
                let mut rings = taken[id].as_flattened().iter().zip(allowed[shell].as_flattened());
                assert!(
                    rings.all(|it| it.0 <= it.1),
                    "{recipe}: {:?} {:?}",
                    taken[id],
                    allowed[shell]
                );
                let scenery = &compiled.scenery[id];
                let all =
                    [&scenery.shell(game)[..], &scenery.pieces, &scenery.only_on_nes].concat();
                for feature in &game.rooms[id].features {
                    let piece = Piece::of_feature(game, feature);
                    let under = all.iter().filter(|it| piece.comes_within(0, it));
                    assert_eq!(Vec::from_iter(under), [&piece], "{recipe}");
                    let is_beside = |x: i32| (feature.at.x - x).abs() >= piece.width / 2 + 16;
                    assert!(game.doorways_of(id).iter().all(|side| match side.wall {
                        Wall::Back => is_beside(side.along),
                        Wall::Front => is_beside(side.along) || feature.at.y <= 24,
                        _ => true,
                    }));
                    seen.insert((feature.graphic, feature.at.y, feature.at.height));
                }
            }
        }
        assert_eq!(seen.len(), 4, "some of this is never used: {recipe}");
    }
}

#[test]
fn the_rooms_of_a_region_are_seldom_alike() {
    let recipe = "rooms = 64\nseed = 'any'
features = ['barrel', 'crates', { graphic = 'torch', height = 32 }, { graphic = 'cobweb', height = 44 }]";
    let first = compile(&one_region("", recipe), &mut Sources::default());
    for compiled in (0..256).step_by(51).map(|world| first.with_seed(Some(world))) {
        let looks = chambers(&compiled.game).map(|(id, _)| {
            let pieces = compiled.scenery[id].pieces.iter();
            let furniture = pieces.clone().filter(|it| matches!(it.art, Art::Feature(_)));
            assert!(furniture.count() > 0, "{} is bare", compiled.game.rooms[id].name);
            BTreeSet::from_iter(pieces.map(|it| format!("{it:?}")))
        });
        let different = BTreeSet::from_iter(looks).len();
        assert!(different >= 60, "only {different} of 64 differ");
    }
}

fn tour(built: &Built) {
    let mut explorer = Explorer::in_lockstep(built);
    let game = explorer.game();
    for (id, _) in chambers(game) {
        explorer.walk_to(id);
    }
    for session in &explorer.rig.sessions {
        assert_eq!((session.timing.late_ticks, session.timing.late_set_ups), (0, 0));
    }
}

/// Each way of building for the Spectrum takes its turn.
#[test]
#[ignore = "slow"]
fn both_machines_draw_the_furniture_that_the_build_expects() {
    for seed in seeds(THEMES.len() as u64) {
        let (rng, theme) = (&mut Rng::with_seed(seed), THEMES[seed as usize % THEMES.len()]);
        let sections = if theme == "castle" { "[4, 16]" } else { "[4, 6]" };
        let recipe = random_recipe(rng, theme, 6, sections);
        let cup_is_safe = |settings| {
            let mut files = one_region(settings, &recipe);
            crate::fixture::edit(&mut files, "objects.csv", |text| text.replace("touch", "use"));
            files
        };
        println!("{recipe}");
        tour(&match seed % 4 {
            0 => build(&cup_is_safe("")),
            1 => build(&cup_is_safe("spectrum = 128")),
            2 => squeezed(&cup_is_safe(""), (Squeeze::PackedSprites, 0)),
            _ => build_split(&cup_is_safe("")),
        });
    }
}

#[test]
#[ignore = "slow"]
fn a_save_from_when_the_build_chose_the_furniture_still_loads() {
    for (target, save) in Target::ALL.into_iter().zip(["caves.tap", "caves.sav"]) {
        let arguments =
            format!("run . --target {} --script load.play --load {save}", target.name());
        let (status, out, errors) = romancer(&root().join("tests/released/caves"), &arguments);
        assert_eq!(status, 0, "{out}{errors}");
    }
}

/// It fits a 48K only if the ROM does not furnish its region.
pub fn too_large_to_furnish() -> Files {
    let recipe = "rooms = 6\nfurnishings = 1\nfeatures = ['barrel', 'ladder', 'feast_table']";
    let mut files = one_region("spectrum = 48", recipe);
    files
        .0
        .insert("tests/in.play".into(), "enter caves_1\nenter caves_2\nexpect room caves_2".into());
    // In pieces that fit any part of the memory.
    let ballast = |pieces| " section code, keep\n ds 50,1\n".repeat(pieces).into();
    files.0.insert("asm/spectrum/ballast.asm".into(), ballast(600));
    let sources = &mut Sources::default();
    let refusal = compile(&files, sources).link(Target::Spectrum, romancer::stock(), sources);
    let ram = &refusal.err().unwrap().memory[0];
    // What it is said to be over by includes a few bytes for luck.
    files.0.insert("asm/spectrum/ballast.asm".into(), ballast(601 - (ram.used() - ram.size) / 50));
    assert!(messages(&files).contains("too large"));
    files
}

#[test]
#[ignore = "slow"]
fn a_game_with_no_memory_for_furnishing_has_its_shells_furnished() {
    let folder = tempfile::tempdir().unwrap();
    crate::fixture::save(&too_large_to_furnish(), folder.path());
    for command in ["test .", "size ."] {
        let (status, out, errors) = romancer(folder.path(), command);
        assert!(status == 0 && errors.contains("so their rooms repeat"), "{out}{errors}");
    }
}

#[test]
#[ignore = "slow"]
fn more_kinds_than_the_rom_can_number_are_left_out_with_a_warning() {
    let mut rooms = "[hall]\nobjects = [{ name = 'cup', at = [9, 9] }]\n".to_owned();
    for region in 0..8 {
        let heights = (0..32).map(|it| format!("{{ graphic = 'ball', height = {} }}", region + it));
        rooms += &format!(
            "doors = [{{ wall = 'right', to = 'r{region}' }}]
[r{region}]\nrooms = 6\nsections = 4\nfurnishings = 1\nfeatures = [{}]\n",
            Vec::from_iter(heights).join(", ")
        );
    }
    let said = messages(&game("", &[], &rooms));
    assert!(said.contains("only the first 31 of") && !said.contains("error"), "{said}");
}

//! The long example. Its scripts take so long that only the walkthrough is played in lockstep.

use romancer_base::Sources;
use romancer_hardware::Target;

use crate::command_line::{contents, passes_its_tests};
use crate::fixture::{self, build};
use crate::kit::costs::timing;
use crate::machines::changes_room_in_time;
use crate::support::root;

/// One in a hundred of the shortest script's pictures.
const MOST_SKIPPED: usize = 180;

#[test]
#[ignore = "slow"]
fn no_two_neighbours_have_the_same_walls_on_either_machine() {
    let compiled = fixture::compile(&fixture::tor(), &mut Sources::default());
    let (game, scenery) = (&compiled.game, &compiled.scenery);
    let on_nes = Vec::from_iter(game.rooms.keys().map(|room| compiled.painting(room).palettes[0]));
    for (room, sides) in game.doorways().into_iter_enumerated() {
        // A landing leads back to its own room.
        for other in sides.iter().filter_map(|side| side.leads_to).filter(|&it| it != room) {
            let (here, there) = (&scenery[room], &scenery[other]);
            let differs = here.colour != there.colour && on_nes[room.0] != on_nes[other.0];
            let names = [room, other].map(|it| &game.rooms[it].name);
            assert!(here.theme != there.theme || differs, "{names:?}");
        }
    }
}

#[test]
fn it_has_each_kind_of_set_piece() {
    let parts = fixture::compile(&fixture::tor(), &mut Sources::default()).game.parts;
    assert!(parts.tether && parts.carts && parts.guardians && parts.warps && parts.land);
}

#[test]
#[ignore = "slow"]
fn its_walkthrough_passes_with_its_golden_frames() {
    let (folder, files) = (tempfile::tempdir().unwrap(), fixture::tor());
    fixture::save(&files, folder.path());
    let golden = contents(&root().join("roms/tor/tests/golden"));
    std::fs::create_dir_all(folder.path().join("tests/golden")).unwrap();
    for (name, bytes) in golden {
        std::fs::write(folder.path().join("tests/golden").join(name), bytes).unwrap();
    }
    passes_its_tests(folder.path());
}

#[test]
#[ignore = "slow"]
fn its_other_endings_are_reached_in_time() {
    for (script, target) in [("steward.play", Target::Spectrum), ("hunted.play", Target::Nes)] {
        let timing = timing(&build(&fixture::folder("roms/tor", script)), target);
        assert_eq!(timing.late_ticks, 0, "{script}");
        assert!(timing.skipped_pictures < MOST_SKIPPED, "{script}: {timing:?}");
        changes_room_in_time(timing, script);
    }
}

#[test]
#[ignore = "slow"]
fn the_first_releases_is_still_won() {
    let built = build(&fixture::first_tor());
    for target in Target::ALL {
        assert_eq!(timing(&built, target).late_ticks, 0, "{target:?}");
    }
}

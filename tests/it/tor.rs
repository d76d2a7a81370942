//! The long example. Its scripts take so long that only the walkthrough is played in lockstep.

use std::time::Duration;

use romancer_base::Sources;
use romancer_game::{Condition, Game, ObjectId, Trigger};
use romancer_hardware::Target;
use romancer_prover::{Budget, Prover};
use romancer_rom::spectrum;

use crate::command_line::{contents, passes_its_tests};
use crate::fixture::{self, build};
use crate::kit::costs::timing;
use crate::machines::changes_room_in_time;
use crate::prover::load;
use crate::support::root;

/// One in a hundred of the shortest script's pictures.
const MOST_SKIPPED: usize = 180;

/// All that can be moved from room to room. Each of a line is to be had only once the one before has
/// been used up.
const SUCCESSIONS: [&str; 11] = [
    "pebble honeycomb pickaxe",
    "coal sword",
    "blade bone glass_key",
    "hilt horn",
    "worm fish cog harp",
    "apple iron_key crank rod pearl cup",
    "spade torc crown",
    "flask raven",
    "jug hound",
    "skull",
    "hand_mirror",
];

fn named(game: &Game, name: &str) -> ObjectId {
    game.objects.keys().find(|&id| game.objects[id].name == name).unwrap()
}

/// Whether a thing vanishes for good when anything answers its event, wherever in the room it then is.
fn is_used_up(game: &Game, id: ObjectId) -> bool {
    let [.., useful, spent] = &game.objects[id].states.raw[..] else { return false };
    let (Some(event), [exit]) = (useful.event, &useful.exits[..]) else { return false };
    let answers = game.objects.iter_enumerated().flat_map(|(id, object)| {
        let exits = object.states.iter_enumerated();
        let exits =
            exits.flat_map(move |(from, state)| state.exits.iter().map(move |it| (id, from, it)));
        exits.filter(|it| it.2.trigger == Trigger::Event(event))
    });
    let mut uses = answers.map(|(id, from, answer)| match &exit.condition {
        Some(condition) => condition.meaning == Condition::Is(id, from).negated(),
        None => {
            let state = &game.objects[id].states[answer.next];
            state.flags.roomwide && state.event.map(Trigger::Event) == Some(exit.trigger)
        }
    });
    spent.is_inert() && uses.all(|it| it)
}

/// Whether no play could get the later, if the earlier's event were never heard.
fn is_needed(earlier: &str, later: &str) -> bool {
    let mut files = fixture::tor();
    let game = load(&files).0;
    let useful = game.objects[named(&game, earlier)].states.iter().rev().nth(1).unwrap();
    let (row, event) = (useful.span.start, &game.events[useful.event.unwrap()]);
    // Something has to emit it, so a thing in a room with no door does.
    fixture::edit(&mut files, "objects.csv", |text| {
        let rest = text[row..].replacen(&format!(",,{event},"), ",,,", 1);
        format!("{}{rest}stand_in,idle,penny,,,{event}\n", &text[..row])
    });
    fixture::edit(&mut files, "rooms.toml", |text| {
        format!("{text}[nowhere]\nobjects = [{{ name = 'stand_in', at = [40, 20] }}]\n")
    });
    let game = load(&files).0;
    // With no work to spend, the prover lists only what is plainly out of reach.
    let lost = Prover::new(&game).unreachable(Budget::new(Duration::MAX, 1 << 30).with_work(0));
    let id = named(&game, later);
    let mut portable = game.objects[id].states.iter_enumerated().filter(|it| it.1.flags.take);
    lost.objects.contains(&id)
        || lost.rooms.contains(&game.objects[id].room)
        || game.objects[id].is_ever_portable()
            && portable.all(|it| lost.states.contains(&(id, it.0)))
}

#[test]
#[ignore = "slow"]
fn its_crowd_has_a_place_for_all_that_could_ever_gather() {
    let game = load(&fixture::tor()).0;
    let lines = SUCCESSIONS.map(|line| Vec::from_iter(line.split(' ')));
    let mut residents = vec![0; game.rooms.len()];
    for (id, object) in game.objects.iter_enumerated().filter(|it| it.1.door.is_none()) {
        assert_eq!(
            game.can_leave_room(id),
            lines.concat().contains(&&*object.name),
            "{}",
            object.name
        );
        residents[object.room.0] += usize::from(!game.can_leave_room(id));
    }
    for &[earlier, later] in lines.iter().flat_map(|line| line.array_windows()) {
        assert!(is_used_up(&game, named(&game, earlier)), "{earlier}");
        assert!(is_needed(earlier, later), "{earlier}, {later}");
    }
    assert!(!is_needed("torc", "skull"));
    assert_eq!(game.options.crowd, lines.len() + residents.into_iter().max().unwrap());
}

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
    assert!(parts.chains() == 2 && parts.carts && parts.guardians && parts.warps && parts.land);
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

#[test]
#[ignore = "slow"]
fn it_has_room_to_grow_and_no_room_that_is_too_slow() {
    const SPARE: usize = 2500;
    let padding = format!(" rept {}\n section far, keep\n ds 100,0\n endr\n", SPARE / 100);
    let engine = fixture::altered(|path, text| {
        (path == "asm/spectrum/far.asm").then(|| format!("{text}{padding}"))
    });
    let built = fixture::try_build(&fixture::tor(), &engine).0.unwrap();
    assert_eq!(built.address(Target::Spectrum, "HAS_FIXTURES"), 1);
    assert_eq!(spectrum::slow_rooms(&built.compiled, &built.roms[0]).len(), 0);
}

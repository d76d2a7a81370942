//! Games at and beyond the limits.

use romancer::stock;
use romancer_game::{ObjectId, StateId};

use crate::fixture::{build, try_build};
use crate::kit::chain::{Size, generated};
use crate::machines::changes_room_in_time;

#[test]
#[ignore = "slow"]
fn a_game_of_250_rooms_fits_the_48k_and_is_won_on_both_machines() {
    let built = build(&generated(Size::of(250)));
    let game = &built.compiled.game;
    let states: usize = game.objects.iter().map(|object| object.states.len()).sum();
    assert_eq!(
        [game.rooms.len(), game.objects.len(), states, game.graphics.len(), game.texts.len()],
        [250, 180, 400, 41, 100]
    );
    let rig = built.lockstep();
    assert!(rig.world.won);
    for (rom, session) in built.roms.iter().zip(&rig.sessions) {
        println!(
            "{}: {:?} {:?} in {} ticks",
            rom.target,
            rom.memory[0].used(),
            session.timing,
            rig.ticks()
        );
        assert_eq!(session.timing.late_ticks, 0, "{}", rom.target);
        changes_room_in_time(session.timing, "250 rooms");
    }
}

#[test]
#[ignore = "slow"]
fn each_limit_can_be_reached() {
    let small = || Size { rooms: 10, objects: 10, states: 20, graphics: 4, texts: 4 };
    for size in [
        Size { rooms: 255, objects: 255, states: 510, ..small() },
        Size { states: 1024, ..small() },
        Size { rooms: 127, objects: 127, states: 254, graphics: 254, ..small() },
        Size { states: 500, texts: 500, ..small() },
    ] {
        let mut files = generated(size);
        files.0.insert("play".into(), "use thing0\nuse thing0\nenter room1\nwait 30".into());
        assert_ne!(build(&files).lockstep().world.states[ObjectId(0)], StateId::FIRST);
    }
}

#[test]
#[ignore = "slow"]
fn a_game_beyond_a_limit_is_refused_with_the_limit_named() {
    let small = || Size { rooms: 10, objects: 10, states: 20, graphics: 4, texts: 4 };
    for (size, message) in [
        (Size { rooms: 256, ..small() }, "the limit is 255 rooms, and there are 256"),
        (
            Size { rooms: 255, objects: 256, states: 512, ..small() },
            "the limit is 255 objects, and there are 256",
        ),
        (Size { states: 2049, ..small() }, "the limit is 2048 rows, and there are 2049"),
        (
            Size { states: 300, graphics: 255, ..small() },
            "the limit is 255 graphics, and there are 256",
        ),
        (
            Size { states: 1001, texts: 1001, ..small() },
            "the limit is 1000 texts, and there are 1001",
        ),
        (
            Size { states: 1000, graphics: 100, ..small() },
            "sprite tiles of 8x16, and the limit is 128",
        ),
    ] {
        let (built, messages) = try_build(&generated(size), stock());
        assert!(built.is_none() && messages.contains(message), "{message}:\n{messages}");
    }
}

//! Creatures that go through regions, and between them.

use super::{Explorer, LOCK_AND_KEY, game, room, route};
use crate::fixture::build;

#[test]
#[ignore = "slow"]
fn a_tracker_follows_the_player_into_a_region_that_did_not_exist() {
    let rooms = "[hall]\nsections = 4\ndoors = [{ wall = 'right', to = 'north' }]
[north]\nrooms = 10\nsections = 4\nfurnishings = 1\ncreatures = { hound = 1 }
doors = [{ wall = 'back', to = 'south' }]
[south]\nrooms = 10\nsections = 4\nfurnishings = 1\nobjects = ['cup']";
    let built = build(&game("", &["hound,awake,ball,tracker,,,\n"], rooms));
    let mut explorer = Explorer::in_lockstep(&built);
    let (game, hound) = (explorer.game(), "north_hound_1");
    let is_at_heel = |explorer: &mut Explorer<'_>| {
        (0..40).any(|_| {
            explorer.perform("wait 10");
            explorer.whereabouts(hound) == explorer.rig.world.motion.room
        })
    };
    explorer.seek("go", hound);
    let way = route(game, explorer.rig.world.motion.room, room(game, "south_2"));
    let (led, last) = way.split_at(way.len() - 2);
    assert!(!led.is_empty(), "the chase is to cross some of the first region");
    for &next in led {
        explorer.perform(&format!("go {hound}\nwait 20"));
        explorer.walk_to(next);
        assert!(is_at_heel(&mut explorer), "it did not follow to {}", game.rooms[next].name);
    }
    explorer.perform(&format!("go {hound}\nwait 20"));
    assert_eq!(explorer.region(), "north");
    explorer.walk_to(last[0]);
    assert_eq!((explorer.region(), explorer.whereabouts(hound)), ("south", room(game, "north_10")));
    explorer.walk_to(last[1]);
    assert!(is_at_heel(&mut explorer));
}

/// It starts beyond two regions, and its path is to the hall.
#[test]
#[ignore = "slow"]
fn a_courier_crosses_regions_whether_or_not_they_exist_and_waits_at_a_lock() {
    let rooms = "[hall]\nsections = 4\ndoors = [{ wall = 'right', to = 'near' }]
[depot]\nobjects = [{ name = 'courier', at = [60, 20], path = ['hall'] }, { name = 'cup', at = [9, 9] }]
[near]\nrooms = 12\nsections = 4\nfurnishings = 1\nlocks = [{ door = 'gate', key = 'key' }]
doors = [{ wall = 'back', to = 'far' }]
[far]\nrooms = 8\nsections = 4\nfurnishings = 1\ndoors = [{ wall = 'left', to = 'depot' }]";
    let mut files = game("", &[LOCK_AND_KEY, "courier,busy,ball,courier,,,\n"], rooms);
    files.0.insert("creatures.csv".into(), "kind,mind,friendliness\ncourier,guard,neutral".into());
    let built = build(&files);
    let mut explorer = Explorer::in_lockstep(&built);
    let game = explorer.game();
    let watch = |explorer: &mut Explorer<'_>, ticks: usize| {
        let mut rooms = Vec::from_iter((0..ticks / 8).map(|_| {
            explorer.perform("wait 8");
            explorer.whereabouts("courier")
        }));
        rooms.dedup();
        rooms
    };
    let names = ["depot", "far_8", "near_12"];
    assert_eq!(watch(&mut explorer, 700), names.map(|name| room(game, name)));
    explorer.seek("take", "near_key_1");
    let lock = game.doors.iter().find(|door| door.object.is_some()).unwrap();
    assert!(watch(&mut explorer, 500).iter().all(|&room| room >= lock.to));
    explorer.walk_to(lock.from);
    explorer.perform("go near_gate_1\nexpect state near_gate_1 open");
    let way = route(game, lock.from, game.player.room);
    assert!(watch(&mut explorer, 1000).windows(way.len()).any(|taken| taken == way));
}

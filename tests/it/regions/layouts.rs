//! What the generator makes, for many recipes and seeds.

use std::collections::BTreeSet;

use fastrand::Rng;
use romancer_base::Sources;
use romancer_game::{Content, Game, Origin, Recipe, RoomId};

use super::{COIN, LOCK_AND_KEY, game, room, spread};
use crate::fixture::compile;
use crate::support::seeds;

const WALLS: [&str; 4] = ["left", "right", "back", "front"];

/// Two regions between the hall and a vault, with a shrine inside the first.
fn random_rooms(rng: &mut Rng) -> String {
    let mut text = format!(
        "[hall]\ndoors = [{{ wall = '{}', to = 'north' }}]
[shrine]\n[vault]\nobjects = [{{ name = 'cup', at = [64, 24] }}]\n",
        WALLS[rng.usize(..4)]
    );
    for (name, to, more) in [("north", "south", "inside = ['shrine']"), ("south", "vault", "")] {
        let rooms = rng.usize(12..=64);
        let locks = rng.usize(1..=(rooms / 6 - 1).min(5));
        text += &format!(
            "[{name}]\nrooms = {rooms}\nseed = 'any'\nloops = {}\nsections = [4, {}]\n{more}
features = ['barrel', 'feast_table', {{ graphic = 'torch', height = 30 }}]
locks = [{{ door = 'gate', key = 'key', count = {locks} }}]
things = {{ coin = {} }}\ncreatures = {{ bat = {} }}\ndoors = [{{ wall = '{}', to = '{to}' }}]\n",
            rng.usize(..=100),
            rng.usize(4..=16),
            rng.usize(1..rooms - locks),
            rng.usize(1..rooms),
            WALLS[rng.usize(..4)]
        );
    }
    text
}

fn chambers(recipe: &Recipe) -> impl Iterator<Item = RoomId> {
    (recipe.room.0..).take(recipe.chambers).map(RoomId)
}

fn check_keys(game: &Game) {
    let pairs = game
        .regions
        .recipes
        .iter()
        .flat_map(|it| it.those(Content::Lock).zip(it.those(Content::Key)));
    let mut open = Vec::new();
    for (lock, key) in pairs {
        let reached = spread(game, game.player.room, |it| open.contains(&it));
        let door = &game.doors[game.objects[lock].door.unwrap()];
        assert!(reached[game.objects[key].room].is_some(), "a key is behind its lock");
        assert!(
            reached[door.from].is_some() && reached[door.to].is_none(),
            "a lock has a way round it"
        );
        open.push(lock);
    }
    for start in [game.player.room, room(game, "vault")] {
        assert!(spread(game, start, |_| true).iter().all(Option::is_some), "a room is cut off");
    }
}

fn check_chamber(game: &Game, id: RoomId) {
    let (room, sides) = (&game.rooms[id], game.doorways_of(id));
    let Origin::Chamber(own) = room.origin else { panic!("{} is written", room.name) };
    assert_eq!(BTreeSet::from_iter(sides.iter().map(|side| side.wall)).len(), sides.len());
    for side in &sides {
        if let Origin::Chamber(far) = game.rooms[side.leads_to.unwrap()].origin {
            let beyond =
                [0, 1].map(|axis| own.square[axis].wrapping_add_signed(side.wall.step()[axis]));
            assert!(far.region != own.region || far.square == beyond);
        }
    }
    let standing =
        Vec::from_iter(game.objects.iter().filter(|it| it.room == id && it.door.is_none()));
    let is_clear = |x, y| (32..=room.width() - 32).contains(&x) && (8..=39).contains(&y);
    assert!(standing.len() <= 2 && standing.iter().all(|it| is_clear(it.at.x, it.at.y)));
    assert!(sides.len() > 1 || room.sections == 4, "a dead end is not a closet");
}

#[test]
#[ignore = "slow"]
fn every_room_is_reached_and_every_key_comes_before_its_lock() {
    for seed in seeds(4) {
        let rooms = random_rooms(&mut Rng::with_seed(seed));
        let files = game("", &[LOCK_AND_KEY, COIN, "bat,awake,ball,wander,,,\n"], &rooms);
        let compiled = compile(&files, &mut Sources::default());
        for world in (0..256).step_by(17) {
            let game = compiled.game_with_seed(world);
            check_keys(&game);
            game.regions.recipes.iter().flat_map(chambers).for_each(|id| check_chamber(&game, id));
        }
    }
}

#[test]
fn only_a_region_that_takes_any_seed_differs_from_game_to_game() {
    let rooms = "[hall]\ndoors = [{ wall = 'left', to = 'fixed' }, { wall = 'right', to = 'free' }]
[fixed]\nrooms = 30\nseed = 7\nloops = 0\nobjects = ['cup']
[free]\nrooms = 30\nseed = 'any'\nlocks = [{ door = 'gate', key = 'key', count = 2 }]";
    let compiled = compile(&game("", &[LOCK_AND_KEY], rooms), &mut Sources::default());
    let (mut plans, mut loops, mut short_cuts) = ([BTreeSet::new(), BTreeSet::new()], 0, 0);
    for seed in 0..256 {
        let game = compiled.game_with_seed(seed);
        for (recipe, plans) in game.regions.recipes.iter().zip(&mut plans) {
            let is_own = |room| game.site_of(room) == recipe.room;
            let doors =
                Vec::from_iter(game.doors.iter().filter(|it| is_own(it.from) && is_own(it.to)));
            plans.insert(Vec::from_iter(doors.iter().map(|it| (it.from, it.wall, it.to))));
            let one_way = doors.iter().filter(|door| door.oneway).count();
            assert!(recipe.varies || doors.len() == 29, "it was to be a tree");
            loops += usize::from(doors.len() - one_way > 29);
            short_cuts += usize::from(one_way > 0);
        }
    }
    assert_eq!(plans.map(|plans| plans.len()), [1, 256]);
    assert!(loops > 128 && short_cuts > 128, "{loops} have loops, and {short_cuts} short cuts");
}

//! The world as a map. A room goes beyond the wall that its door is in, or as near there as it can.
//! A region keeps its shape, and is a square away from any other.

use std::collections::{BTreeSet, VecDeque};
use std::fmt::Write;

use romancer_game::{DoorId, Game, List, Origin, RoomId, Slice, Wall};

use super::svg::{HEADING, MARGIN, card, card_height, clipped, escaped, page};
use super::unreachable::Unreachable;

const WIDTH: f64 = 132.0;
/// From the middle of one room to the middle of the next.
const PITCH: (f64, f64) = (216.0, 116.0);
const LINES: usize = 4;
/// Long ways take turns at the lanes of each gap between rooms, and at their colours.
const LANES: [(f64, &str); 7] = [
    (-2.0, "#3b7dd8"),
    (2.0, "#2f9e6e"),
    (-1.0, "#a450c8"),
    (1.0, "#d0508a"),
    (-3.0, "#1d9bb0"),
    (3.0, "#8a8a20"),
    (0.0, "#d0603a"),
];

type Square = (i32, i32);
type Point = (f64, f64);

fn outward(wall: Wall) -> Square {
    match wall {
        Wall::Left => (-1, 0),
        Wall::Right => (1, 0),
        Wall::Back => (0, -1),
        Wall::Front => (0, 1),
    }
}

/// The rooms that go with one, each with how far it is from that.
fn block_of(game: &Game, room: RoomId) -> Vec<(RoomId, Square)> {
    let Origin::Chamber(own) = game.rooms[room].origin else { return vec![(room, (0, 0))] };
    let rooms = game.rooms.iter_enumerated().filter_map(|(id, room)| match room.origin {
        Origin::Chamber(other) if other.region == own.region => {
            let [x, y] = [0, 1].map(|it| i32::from(other.square[it]) - i32::from(own.square[it]));
            Some((id, (x, y)))
        }
        _ => None,
    });
    rooms.collect()
}

fn lay_out(game: &Game) -> List<RoomId, Square> {
    let (mut squares, mut taken) = (List::from(vec![None; game.rooms.len()]), BTreeSet::new());
    let mut borders = BTreeSet::new();
    for seed in [game.player.room].into_iter().chain(game.rooms.keys()) {
        let beside = taken.last().map_or(0, |&(x, _): &Square| x + 2);
        let mut pending = VecDeque::from([(seed, (beside, 0), (0, 0))]);
        while let Some((room, (x, y), (across, down))) = pending.pop_front() {
            if squares[room].is_some() {
                continue;
            }
            let ring = |far: i32| (-far..=far).flat_map(move |a| (-far..=far).map(move |b| (a, b)));
            let detour = |&(a, b): &Square| (a * a + b * b, (a * across + b * down).abs());
            let block = block_of(game, room);
            let fits = |&(a, b): &Square| {
                let mut wanted = block.iter().map(|(_, at)| (x + a + at.0, y + b + at.1));
                wanted
                    .all(|it| !taken.contains(&it) && (block.len() == 1 || !borders.contains(&it)))
            };
            let free = (0..).find_map(|far| ring(far).filter(fits).min_by_key(detour));
            let (x, y) = free.map_or((x, y), |(a, b)| (x + a, y + b));
            for &(room, at) in &block {
                let (x, y) = (x + at.0, y + at.1);
                squares[room] = Some((x, y));
                taken.insert((x, y));
                borders.extend(ring(1).filter(|_| block.len() > 1).map(|(a, b)| (x + a, y + b)));
                for door in &game.doors {
                    let sides = [
                        (door.from, door.to, door.wall),
                        (door.to, door.from, door.wall.opposite()),
                    ];
                    for (_, next, wall) in sides.into_iter().filter(|side| side.0 == room) {
                        let way = outward(wall);
                        pending.push_back((next, (x + way.0, y + way.1), way));
                    }
                }
            }
        }
    }
    let squares: Vec<_> = squares.into_iter().flatten().collect();
    let (left, top) = squares.iter().fold((0, 0), |(left, top), &(x, y)| (x.min(left), y.min(top)));
    squares.into_iter().map(|(x, y)| (x - left, y - top)).collect()
}

fn corner((x, y): Square) -> Point {
    (3.5 * MARGIN + f64::from(x) * PITCH.0, HEADING + 2.0 * MARGIN + f64::from(y) * PITCH.1)
}

/// A way between doors that do not face each other, which keeps to the gaps between rooms.
fn detour(ends: [(Square, Wall, Point); 2], lane: f64) -> Vec<Point> {
    let gap = (PITCH.0 - WIDTH, PITCH.1 - card_height(LINES));
    let [first, last] = [0, 1].map(|end| {
        let (((x, y), wall, door), (other, ..)) = (ends[end], ends[1 - end]);
        let beyond = |way: i32, is_towards: bool| i32::from(way > 0 || (way == 0 && is_towards));
        let junction = corner((
            x + beyond(outward(wall).0, other.0 > x),
            y + beyond(outward(wall).1, other.1 > y),
        ));
        let junction =
            (junction.0 - gap.0 * (0.5 - lane / 9.0), junction.1 - gap.1 * (0.5 - lane / 9.0));
        [door, if wall.is_side() { (junction.0, door.1) } else { (door.0, junction.1) }, junction]
    });
    first.into_iter().chain([(last[2].0, first[2].1)]).chain(last.into_iter().rev()).collect()
}

/// Its line, and its label.
fn passage(game: &Game, squares: &Slice<RoomId, Square>, number: DoorId) -> [String; 2] {
    let door = &game.doors[number];
    let ends = [(door.from, door.wall, door.at), (door.to, door.wall.opposite(), door.arrive)];
    let ends = ends.map(|(room, wall, along): (RoomId, Wall, i32)| {
        let ((x, y), way) = (corner(squares[room]), outward(wall));
        let length = if wall.is_side() { 48 } else { game.rooms[room].width() };
        let share = 0.15 + 0.7 * f64::from(along) / f64::from(length);
        let part = |way: i32| if way == 0 { share } else { f64::from(way + 1) / 2.0 };
        (squares[room], wall, (x + WIDTH * part(way.0), y + card_height(LINES) * part(way.1)))
    });
    let (way, from, (lane, colour)) =
        (outward(door.wall), squares[door.from], LANES[number.0 % LANES.len()]);
    let is_direct = (from.0 + way.0, from.1 + way.1) == squares[door.to];
    let points = if is_direct { vec![ends[0].2, ends[1].2] } else { detour(ends, lane) };
    let line = format!(
        "<path class=\"{}\" style=\"{}{}\" d=\"M{}\"><title>{} to {}</title></path>\n",
        if door.oneway { "arrow" } else { "line" },
        if is_direct { String::new() } else { format!("stroke:{colour};") },
        if door.tunnel.is_some() || door.warp { "stroke-dasharray:5 3" } else { "" },
        Vec::from_iter(points.iter().map(|(x, y)| format!("{x:.0} {y:.0}"))).join(" "),
        game.rooms[door.from].name,
        game.rooms[door.to].name,
    );
    let mut label = String::new();
    if let Some(object) = door.object {
        let (x, y) = if is_direct {
            ((points[0].0 + points[1].0) / 2.0, (points[0].1 + points[1].1) / 2.0)
        } else {
            points[1]
        };
        let (name, letters) =
            (&game.objects[object].name, if door.wall.is_side() { 11 } else { 20 });
        let _ = writeln!(
            label,
            "<circle cx=\"{x:.0}\" cy=\"{y:.0}\" r=\"4\"/><text class=\"lock\" x=\"{x:.0}\" y=\"{:.0}\"><title>{name}</title>{}</text>",
            y - 7.0,
            escaped(&clipped(name, letters))
        );
    }
    [line, label]
}

pub fn map(game: &Game, unreachable: &Unreachable) -> String {
    let squares = lay_out(game);
    let (lines, labels): (String, String) = game
        .doors
        .keys()
        .filter(|&door| game.doors[door].landing.is_none())
        .map(|door| passage(game, &squares, door).into())
        .unzip();
    let (mut cards, mut extent) = (String::new(), (0.0_f64, 0.0_f64));
    for (id, room) in game.rooms.iter_enumerated() {
        let objects =
            || game.named_objects().iter().filter(|it| it.room == id && it.door.is_none());
        let class = match id {
            _ if unreachable.rooms.contains(&id) => "never",
            _ if id == game.player.room => "start",
            _ if objects().flat_map(|object| &object.states).any(|state| state.flags.win) => "win",
            _ => "room",
        };
        let has_landing = game.landings().any(|(door, _)| game.doors[door].from == id);
        let notes = [(room.dark, " (dark)"), (has_landing, " (landing)")];
        let name = notes.iter().filter(|it| it.0).fold(room.name.clone(), |name, it| name + it.1);
        let mut words: Vec<_> =
            [name].into_iter().chain(objects().map(|it| it.name.clone())).collect();
        if words.len() > LINES {
            words.insert(LINES - 1, format!("and {} more", words.len() + 1 - LINES));
        }
        let (x, y) = corner(squares[id]);
        cards += &card((class, &room.name), (x, y), (WIDTH, card_height(LINES)), &words);
        extent = (extent.0.max(x + PITCH.0), extent.1.max(y + PITCH.1));
    }
    let key = [
        ("start", "start"),
        ("win", "has the win"),
        ("never", "unreachable"),
        ("aside", "arrow: one way; dot: object; dashes: tunnel or warp"),
    ];
    page(&format!("{}: the map", game.title.words), &key, extent, &(lines + &cards + &labels))
}

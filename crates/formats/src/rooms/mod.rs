//! `rooms.toml`.

mod chains;
mod duties;
mod gates;
pub mod recipes;

use crate::texts;
use std::ops::RangeInclusive;

use romancer_base::Diagnostic;
use romancer_game::{
    Chain, Colour, DOORWAY_DEPTH, DOORWAY_WIDTH, Door, DoorId, FRONT_Y, Feature, List, MAX_HEIGHT,
    Origin, Position, RegionId, Room, RoomId, SECTION_WIDTH, Sounds, Stop, TEXTURE_SIZE, ThemeId,
    Tunnel, Wall, limits,
};

use crate::art::Art;
use crate::colours::{COLOURS, colour};
use crate::files::Files;
use crate::names::{OrReport, Word, defined_twice};
use crate::toml_tree::{Table, Value};
use crate::{land, pictures};
use duties::Roster;

pub use chains::fix_chains;
pub use duties::squads;

const CAMERAS: [(&str, bool); 2] = [("scroll", false), ("flip", true)];
const WALLS: [(&str, Wall); 4] =
    [("left", Wall::Left), ("right", Wall::Right), ("back", Wall::Back), ("front", Wall::Front)];
const MAX_SECTIONS: i32 = 16;
const KEYS: [&str; 15] = [
    "sections", "colour", "features", "objects", "doors", "dark", "tune", "squads", "chain",
    "texture", "name", "text", "camera", "theme", "backdrop",
];

#[derive(Default)]
pub struct Map {
    pub rooms: List<RoomId, Room>,
    /// Their objects are still to be filled in, from `placings`.
    pub doors: List<DoorId, Door>,
    pub placings: Vec<Placing>,
    /// The one that each room names, which is still to be looked up.
    pub themes: List<RoomId, Option<Word>>,
    pub solid_features: Vec<(RoomId, Feature)>,
    pub rosters: Vec<Roster>,
    /// Each with the name of what it holds.
    pub chains: Vec<(Chain, Option<Word>)>,
    /// The rooms that stand for them come after the written ones.
    pub regions: List<RegionId, recipes::Wanted>,
}

pub struct Placing {
    /// Absent for a copy, until it has been given a name.
    pub object: Option<Word>,
    pub like: Option<Word>,
    pub room: RoomId,
    pub at: Position,
    pub door: Option<DoorId>,
    pub path: Vec<Stop>,
    /// It is a copy that takes turns in many regions.
    pub is_shared: bool,
}

/// `sounds` is absent if it could not be read.
pub fn read(
    root: Value<'_>,
    (files, sounds): (&Files, Option<&Sounds>),
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) -> Option<Map> {
    let mut entries = root.entries().or_report(report)?;
    entries.sort_by_cached_key(|entry| recipes::is_recipe(entry.1));
    let has_regions = entries.last().is_some_and(|entry| recipes::is_recipe(entry.1));
    let limit = if has_regions { limits::SITES } else { limits::ROOMS };
    if let Some(error) = limit.check(entries.iter().map(|(name, _)| name.span)) {
        report.push(error);
        return None;
    }
    let mut map = Map::default();
    let mut tables = List::<RoomId, _>::new();
    for (word, value) in entries {
        let name = word.unreserved_name(report);
        if let Some(first) = map.rooms.iter().find(|room| room.name == name) {
            report.push(defined_twice("room", &name, word.span, first.span));
        }
        let is_recipe = recipes::is_recipe(value);
        let keys = if is_recipe { &recipes::KEYS[..] } else { &KEYS };
        let Some(table) = value.table(keys, report) else { continue };
        let recipe =
            is_recipe.then(|| recipes::read(&table, (map.rooms.next_key(), &word), art, report));
        // A bad width is taken as the greatest, so that no position is blamed for it.
        let default = if table.get("sections").is_some() { MAX_SECTIONS } else { 8 };
        let sections = match &recipe {
            Some(recipe) => *recipe.look.sections.end(),
            None => table.number_or("sections", 4..=MAX_SECTIONS, default, report) as u8,
        };
        let tune = table.word("tune", report).zip(sounds).and_then(|(word, sounds)| {
            word.id("tune", &sounds.tunes, |tune| &tune.name).or_report(report)
        });
        let [label, text] = ["name", "text"].map(|key| {
            table.word(key, report).map(|it| texts::text(&it)).filter(|it| !it.words.is_empty())
        });
        let mut room = Room {
            name,
            span: word.span,
            sections,
            theme: ThemeId::default(),
            colour: colour(&table, &COLOURS, report).unwrap_or(Colour::Cyan),
            is_tinted: table.get("colour").is_some(),
            backdrop: table.word("backdrop", report).and_then(|path| {
                pictures::backdrop(&path, SECTION_WIDTH * i32::from(sections), files, report)
            }),
            texture: table.word("texture", report).and_then(|word| {
                art.find_sized(&word, "a texture", TEXTURE_SIZE).or_report(report)
            }),
            features: Vec::new(),
            dark: table.flag("dark", report),
            flips: (table.word("camera", report))
                .and_then(|word| word.choose("camera", &CAMERAS).or_report(report))
                .unwrap_or(false),
            tune,
            label,
            text,
            origin: recipe
                .map_or(Origin::Written, |it| Origin::Region(map.regions.push_and_get_key(it))),
        };
        let features =
            (!is_recipe).then(|| table.tables("features", &["graphic", "at", "solid"], report));
        for entry in features.unwrap_or_default() {
            let graphic = entry
                .need_word("graphic", report)
                .and_then(|word| art.find(&word).or_report(report));
            let at = position(&entry, Some(&room), report);
            let feature = graphic.map(|graphic| Feature { graphic, at, span: entry.span });
            match entry.flag("solid", report) {
                true => {
                    map.solid_features.extend(feature.map(|solid| (map.rooms.next_key(), solid)))
                }
                false => room.features.extend(feature),
            }
        }
        report
            .extend(limits::ROOM_FEATURES.check(room.features.iter().map(|feature| feature.span)));
        map.rooms.push(room);
        map.themes.push(table.word("theme", report));
        tables.push(table);
    }
    for (room, table) in tables.iter_enumerated().take(tables.len() - map.regions.len()) {
        for entry in table.tables("objects", &["name", "like", "at", "path"], report) {
            let (object, at) =
                (names(&entry, report), position(&entry, Some(&map.rooms[room]), report));
            let path = duties::path(&entry, room, &map, report);
            map.placings.extend(object.map(|[object, like]| Placing {
                object,
                like,
                room,
                at,
                door: None,
                path,
                is_shared: false,
            }));
        }
        map.rosters.extend(duties::rosters(table, room, &map.rooms[room], report));
        map.chains.extend(chains::read_chain(table, room, &map, report));
    }
    for (from, table) in tables.iter_enumerated() {
        for entry in table.tables(
            "doors",
            &[
                "wall",
                "at",
                "to",
                "arrive",
                "object",
                "oneway",
                "tunnel",
                "warp",
                "landing",
                "creatures",
                "dead_end",
            ],
            report,
        ) {
            map.add_door(from, &entry, art, report);
        }
    }
    gates::join_inner_rooms(&mut map, report);
    let tunnels = map.doors.iter().filter(|door| door.tunnel.is_some());
    report.extend(limits::TUNNELS.check(tunnels.map(|door| door.span)));
    report.extend(limits::WARPS.check(map.doors.iter().filter(|it| it.warp).map(|it| it.span)));
    report.extend(limits::DOORS.check(map.doors.iter().map(|door| door.span)));
    Some(map)
}

/// An object's own name and what it is like, of which it has at least one.
fn names(entry: &Table<'_>, report: &mut Vec<Diagnostic>) -> Option<[Option<Word>; 2]> {
    match entry.get("like") {
        Some(_) => Some([entry.word("name", report), Some(entry.word("like", report)?)]),
        None => Some([Some(entry.need_word("name", report)?), None]),
    }
}

fn tunnel(value: Value<'_>, art: &mut Art, report: &mut Vec<Diagnostic>) -> Option<Tunnel> {
    let usual = Tunnel { ticks: 150, colour: Colour::Blue, hazard: None, harm: 10, every: 24 };
    if let Ok(is_tunnel) = value.flag() {
        return is_tunnel.then_some(usual);
    }
    let table = value.table(&["ticks", "colour", "hazard", "harm", "every"], report)?;
    for value in ["harm", "every"].into_iter().filter_map(|key| table.get(key)) {
        if table.get("hazard").is_none() {
            let warning = Diagnostic::warning("this does nothing in a tunnel with no `hazard`");
            report.push(warning.at(value.span, ""));
        }
    }
    Some(Tunnel {
        ticks: table.number_or("ticks", 25..=2000, usual.ticks.into(), report) as u16,
        // The Spectrum draws everything in white on the walls, so they have to be dark.
        colour: colour(&table, &COLOURS[..3], report).unwrap_or(usual.colour),
        hazard: table
            .word("hazard", report)
            .and_then(|word| art.find_in_sizes(&word).or_report(report)),
        harm: table.number_or("harm", 1..=255, usual.harm.into(), report) as u8,
        every: table.number_or("every", 16..=255, usual.every.into(), report) as u8,
    })
}

/// A table's `at`, which must be on the room's floor or above it.
pub fn position(table: &Table<'_>, room: Option<&Room>, report: &mut Vec<Diagnostic>) -> Position {
    table.need("at", report).and_then(|at| read_position(at, room, report)).unwrap_or_default()
}

pub fn read_position(
    value: Value<'_>,
    room: Option<&Room>,
    report: &mut Vec<Diagnostic>,
) -> Option<Position> {
    let numbers = value.list().or_report(report)?;
    if !(2..=3).contains(&numbers.len()) {
        report.push(Diagnostic::error("a position is [x, y] or [x, y, height]").at(value.span, ""));
        return None;
    }
    let y = numbers[1].number("y", 0..=FRONT_Y).or_report(report).unwrap_or(FRONT_Y);
    let height = numbers
        .get(2)
        .and_then(|height| height.number("the height", 0..=MAX_HEIGHT).or_report(report));
    let room = room?;
    let what = format!("in `{}` at y = {y}, x", room.name);
    let x = numbers[0].number(&what, -y..=room.width() + y).or_report(report)?;
    Some(Position { x, y, height: height.unwrap_or(0) })
}

/// Where a doorway's middle can be, and the middle of the wall.
fn extent(room: &Room, wall: Wall) -> (RangeInclusive<i32>, i32) {
    let (start, end, half) = match wall {
        Wall::Left | Wall::Right => (0, FRONT_Y + 1, DOORWAY_DEPTH / 2),
        Wall::Back => (0, room.width(), DOORWAY_WIDTH / 2),
        Wall::Front => (-FRONT_Y, room.width() + FRONT_Y, DOORWAY_WIDTH / 2),
    };
    (start + half..=end - half, (start + end) / 2)
}

/// A written room, or the one that stands for a region.
pub fn site(word: &Word, rooms: &List<RoomId, Room>) -> Result<RoomId, Diagnostic> {
    word.id("room", rooms, |room| &room.name).map_err(|error| {
        let name = word.lower();
        let stem = name.rsplit_once('_').filter(|it| it.1.parse::<u8>().is_ok()).map(|it| it.0);
        match rooms.iter().find(|it| Some(&*it.name) == stem && it.origin != Origin::Written) {
            Some(region) => word
                .error(format!("only the ROM knows what `{name}` will be, as it is in a region"))
                .help(format!("write the room, and list it under `inside` in `{}`", region.name)),
            None => error,
        }
    })
}

/// A room that is not a region.
pub fn written(word: &Word, rooms: &List<RoomId, Room>) -> Result<RoomId, Diagnostic> {
    let id = site(word, rooms)?;
    match rooms[id].origin {
        Origin::Written => Ok(id),
        _ => Err(word
            .error(format!("`{}` is a region, and this needs a written room", rooms[id].name))
            .help("a room that is listed under the region's `inside` will do")),
    }
}

impl Map {
    pub fn find(&self, word: &Word) -> Result<RoomId, Diagnostic> {
        word.id("room", &self.rooms, |room| &room.name)
    }

    pub fn find_written(&self, word: &Word) -> Result<RoomId, Diagnostic> {
        written(word, &self.rooms)
    }

    fn add_door(
        &mut self,
        from: RoomId,
        entry: &Table<'_>,
        art: &mut Art,
        report: &mut Vec<Diagnostic>,
    ) {
        let wall = entry
            .need_word("wall", report)
            .and_then(|word| word.choose("wall", &WALLS).or_report(report));
        let landing = entry.get("landing").map(|value| land::place(value).or_report(report));
        let to = match landing {
            Some(_) => Some(from),
            None => {
                entry.need_word("to", report).and_then(|word| self.find(&word).or_report(report))
            }
        };
        to.inspect(|&to| gates::check_door(entry, [from, to], self, report));
        let two_sided = ["to", "arrive", "oneway", "tunnel", "warp", "creatures"].into_iter();
        for (key, value) in two_sided.filter_map(|key| Some((key, landing.and(entry.get(key))?))) {
            let error = Diagnostic::error(format!("a landing has no `{key}`")).at(value.span, "");
            report.push(error.help("it leads out over the land, and so to every other landing"));
        }
        let (oneway, object) = (entry.flag("oneway", report), entry.get("object"));
        let object = object.and_then(|value| match value.entries() {
            Ok(_) => names(&value.table(&["name", "like"], report)?, report),
            Err(_) => Some([Some(value.word().or_report(report)?), None]),
        });
        let tunnel = entry.get("tunnel").and_then(|value| tunnel(value, art, report));
        let warp = entry.flag("warp", report);
        if warp && tunnel.is_some() {
            report
                .push(Diagnostic::error("a door cannot be a tunnel and a warp").at(entry.span, ""));
        }
        let is_barred = entry.get("creatures").is_some() && !entry.flag("creatures", report);
        let mut along = |key, room: RoomId, wall| {
            let (range, middle) = extent(&self.rooms[room], wall);
            entry.number_or(key, range, middle, report)
        };
        let at = wall.map(|wall| along("at", from, wall));
        let (mut middle, mut door) = (Position::default(), None);
        if let (Some(wall), Some(at), Some(to)) = (wall, at, to) {
            let arrive = along("arrive", to, wall.opposite());
            (middle, door) = (self.rooms[from].doorway(wall, at), Some(self.doors.next_key()));
            self.doors.push(Door {
                from,
                to,
                wall,
                at,
                arrive,
                oneway,
                object: None,
                tunnel,
                warp,
                landing: landing.flatten(),
                creatures: !is_barred && tunnel.is_none() && from != to,
                is_dead_end: entry.flag("dead_end", report),
                span: entry.span,
            });
        }
        if let Some([object, like]) = object {
            if to == Some(from) && landing.is_none() {
                report.push(
                    Diagnostic::error(
                        "an object cannot stand in a door that leads back into the same room",
                    )
                    .at(entry.get("object").map_or(entry.span, |value| value.span), ""),
                );
            }
            self.placings.push(Placing {
                object,
                like,
                room: from,
                at: middle,
                door,
                path: Vec::new(),
                is_shared: false,
            });
        }
    }
}

//! A game, a room and a moment, described for the page. Places are a room's own.

use romancer_game::plot::Rule;
use romancer_game::{CounterKind, Game, Graphic, MOODS, ObjectId, Position, RoomId, State};
use romancer_hardware::{Palette, Target};
use romancer_play::{Cut, Memory, Variable, World};
use romancer_rom::creatures::nodes::{self, Layout, Patch};
use romancer_rom::memory::{Account, Purpose};
use romancer_rom::{Compiled, Rom, Slots, nes, spectrum};
use romancer_stage::{Art, Bitmap, FLOOR_LINE, ROOM_LEFT, Scenery};

use crate::building::Build;
use crate::messages::{self, Colour, Image, Place, Range};

/// In the order of the bits in `lib/creatures/orders.og`.
const ORDERS: [&str; 5] = ["move", "turn", "attack", "bombard", "guard"];

fn place(at: Position) -> Place {
    Place(at.x, at.y, at.height)
}

/// A digit for each pixel: clear, black, shade or ink.
fn pixels(bitmap: &Bitmap) -> String {
    let pixels = (0..bitmap.height).flat_map(|y| bitmap.line(y));
    pixels.map(|&pixel| char::from(b'0' + pixel as u8)).collect()
}

fn sprite(graphic: &Graphic) -> messages::Sprite {
    let frames = graphic.frame_titles.iter().enumerate().map(|(at, title)| messages::Frame {
        name: title.name.clone(),
        pixels: pixels(&Bitmap::nes_sprite(graphic, at)),
    });
    messages::Sprite {
        name: graphic.name.clone(),
        width: graphic.width,
        height: graphic.height,
        colours: graphic.colours.map(|all| all.map(|it| Colour(Palette::Nes.rgb(it)))),
        frames: frames.collect(),
    }
}

fn account(account: &Account) -> messages::Account {
    let items = account.items.iter().filter(|item| item.purpose != Purpose::Spare);
    let items = items.map(|item| messages::Item {
        kind: item.purpose.name(),
        name: item.name.clone(),
        bytes: item.bytes,
    });
    messages::Account {
        memory: account.name,
        size: account.size,
        used: account.used(),
        free: account.size as isize - account.used() as isize,
        items: items.collect(),
    }
}

fn machine(rom: &Rom) -> messages::Machine {
    use Image::{Tap, Z80};
    let (label, palette, window_top, images) = match rom.target {
        Target::Nes => ("NES", Palette::Nes, nes::WINDOW_TOP, vec![Image::Nes]),
        _ if spectrum::is_128k(rom) => ("Spectrum 128K", Palette::Spectrum, 0, vec![Tap, Z80]),
        _ => ("Spectrum 48K", Palette::Spectrum, 0, vec![Tap, Z80, Image::Rom]),
    };
    messages::Machine {
        target: rom.target.name(),
        label,
        palette: (0..64).map(|number| Colour(palette.rgb(number))).collect(),
        window_top,
        images,
        memory: rom.memory.iter().map(account).collect(),
    }
}

/// `number` counts the builds, and `name` is what the images are called.
pub fn game(build: &Build, number: usize, name: &str) -> messages::Game {
    let game = &build.compiled.game;
    let state = |(state, rules): (&State, &Vec<Rule>)| messages::State {
        name: state.name.clone(),
        line: build.sources.line(state.span),
        sprite: state.graphic.map(usize::from),
        text: state.text.map(|text| game.texts[text].words.clone()),
        movement: state.mind.map(|mind| game.movements[mind].name.clone()),
        event: state.event.map(|event| game.events[event].clone()),
        range: match (state.flags.worldwide, state.flags.roomwide) {
            (true, _) => Range::Worldwide,
            (_, true) => Range::Roomwide,
            _ => Range::Local,
        },
        triggers: rules.iter().map(|rule| rule.label.clone()).collect(),
    };
    let objects = game.objects.iter().zip(&game.plot.steps).map(|(object, rules)| {
        let path = object.path.iter().map(|stop| (stop.room, stop.at));
        let path =
            [(object.room, object.at)].into_iter().chain(path).filter(|_| !object.path.is_empty());
        messages::GameObject {
            name: object.name.clone(),
            file: build.sources.name(object.span.file).into(),
            is_scenery: object.is_scenery,
            states: object.states.iter().zip(rules).map(state).collect(),
            path: path.map(|(room, at)| messages::Stop { room: room.0, at: place(at) }).collect(),
        }
    });
    let sound = |(name, cut): (&str, Cut)| messages::Sound {
        name: name.into(),
        is_tune: matches!(cut, Cut::Tune(_)),
        seconds: cut.length(&game.sounds).as_secs_f64(),
    };
    messages::Game {
        build: number,
        name: name.into(),
        title: game.title.words.clone(),
        reach: game.reach,
        room_left: ROOM_LEFT,
        floor_line: FLOOR_LINE,
        player_sprite: game.player.graphic.0,
        rooms: game.rooms.iter().map(|room| room.name.clone()).collect(),
        objects: objects.collect(),
        sprites: game.graphics.iter().map(sprite).collect(),
        sounds: Cut::all(game).into_iter().map(sound).collect(),
        machines: build.roms.iter().map(machine).collect(),
    }
}

pub fn room(compiled: &Compiled, id: RoomId) -> messages::Room {
    furnished(&compiled.game, id, &compiled.scenery[id])
}

/// Without its features, which the page draws so that they can be dragged.
pub fn backdrop(compiled: &Compiled, id: RoomId) -> messages::Room {
    let mut pieces = compiled.scenery[id].pieces.clone();
    pieces.retain(|piece| !matches!(piece.art, Art::Feature(_)));
    furnished(&compiled.game, id, &Scenery { pieces, ..compiled.scenery[id].clone() })
}

fn furnished(game: &Game, id: RoomId, scenery: &Scenery) -> messages::Room {
    let (room, stage) = (&game.rooms[id], scenery.bitmap(game));
    let layout = nodes::are_needed(game).then(|| Layout::of(game, id));
    let patch = |it: &Patch| {
        let [left, right] = [it.left, it.right + 1].map(|cell| cell * nodes::CELL - ROOM_LEFT);
        messages::Patch([left, it.back, right, it.front + 1])
    };
    let doors = game.doorways_of(id).into_iter().map(|side| messages::Door {
        at: place(room.doorway(side.wall, side.along)),
        to: side.leads_to.map(usize::from),
    });
    messages::Room {
        number: id.0,
        name: room.name.clone(),
        colour: Colour(Palette::Spectrum.rgb(room.colour as u8)),
        width: stage.width,
        height: stage.height,
        pixels: pixels(&stage),
        doors: doors.collect(),
        nodes: layout.iter().flat_map(|it| &it.nodes).map(patch).collect(),
        hiding_places: layout.iter().flat_map(|it| &it.hiding_places).map(patch).collect(),
    }
}

fn object_in(game: &Game, memory: &Memory, slot: usize) -> Option<ObjectId> {
    let is_object = slot >= Slots::of(game).first_object;
    is_object.then(|| ObjectId(memory[Variable::ActorObject][slot].into()))
}

/// Absent unless the actor in this slot thinks.
fn mind(game: &Game, world: &World, memory: &Memory, slot: usize) -> Option<messages::Mind> {
    let (id, field) = (object_in(game, memory, slot)?, |variable| memory[variable][slot]);
    let state = &game.objects[id].states[world.states[id]];
    let creature = game.creature(state).filter(|_| field(Variable::ActorKind) != 0)?;
    let orders = ORDERS.into_iter().enumerate();
    let orders = orders.filter(|(bit, _)| field(Variable::ActorOrders) >> bit & 1 != 0);
    let orders = Vec::from_iter(orders.map(|(_, order)| order));
    let goal = i32::from(field(Variable::ActorGoal));
    let foe = || {
        let foe = object_in(game, memory, field(Variable::ActorFoe).into());
        place(foe.map_or(world.motion.wizard.at, |foe| world.motion.objects[foe].at))
    };
    let node = memory.get(Variable::ActorSearchNode).map(|nodes| nodes[slot]);
    Some(messages::Mind {
        mood: MOODS.get(usize::from(field(Variable::ActorMood)))?,
        fear: (field(Variable::ActorOwnFear) + u16::from(creature.fear)).min(255),
        morale: creature.morale,
        goal: orders.contains(&"move").then_some(Place((goal & 1023) - ROOM_LEFT, goal >> 10, 0)),
        foe: orders.contains(&"attack").then(foe),
        orders,
        sees: field(Variable::ActorSees) != 0,
        node: node.filter(|&node| node != 255),
    })
}

/// All of this is read from the machine's memory.
pub fn scene(game: &Game, world: &World, memory: &Memory) -> messages::Scene {
    let motion = &world.motion;
    let live = (0..memory.number(Variable::ActorCount))
        .filter_map(|slot| Some((slot, object_in(game, memory, slot)?)))
        .filter(|it| motion.rooms[it.1] == motion.room);
    let things = live.map(|(slot, id)| {
        let is_carried = world.hands.contains(&id);
        messages::Thing {
            object: id.0,
            state: world.states[id].0,
            at: place(if is_carried { motion.wizard.at } else { motion.objects[id].at }),
            is_carried,
            mind: mind(game, world, memory, slot),
        }
    });
    let far = game.objects.keys().filter(|&id| {
        let state = &game.objects[id].states[world.states[id]];
        state.flags.worldwide && state.event.is_some() && motion.rooms[id] != motion.room
    });
    let far = far.map(|id| messages::FarThing { object: id.0, state: world.states[id].0 });
    let is_fearful = memory.number(Variable::FearfulRoom) == motion.room.0;
    let values = |kind| {
        let all = game.story.counters.iter().zip(&world.counters);
        all.filter(move |(it, _)| it.kind == kind).map(|(it, &value)| (it.name.clone(), value))
    };
    messages::Scene {
        room: motion.room.0,
        camera: motion.camera,
        wizard: place(motion.wizard.at),
        is_in_tunnel: world.tunnel.is_some(),
        energy: game.parts.energy.then_some(world.progress.energy),
        counters: values(CounterKind::Number).collect(),
        flags: values(CounterKind::Flag).map(|(name, value)| (name, value != 0)).collect(),
        room_fear: if is_fearful { memory[Variable::RoomFear][0] } else { 0 },
        searched: memory[Variable::IsSearched].iter().take(16).map(|&it| it != 0).collect(),
        things: things.collect(),
        far: far.collect(),
    }
}

//! A game in progress, by its names, so that another build can carry on from it.

use std::collections::BTreeMap;

use romancer_game::{FRONT_Y, Game, List, ObjectId, Position, RoomId, StateId};
use romancer_rom::rows::EventNumbers;
use romancer_rom::{Compiled, Rom, Symbol, packed_place};
use romancer_stage::ROOM_LEFT;

use crate::numbering::seen_value;
use crate::session::Session;
use crate::variables::Variable;
use crate::world::World;

/// `Talk.Running`, in `lib/talk.og`.
const RUNNING_NODE: usize = 1;

#[derive(Clone)]
struct Thing {
    state: String,
    /// Its room and place: as they were in the tables, and as they are now.
    placed: (String, Position),
    now: (String, Position),
}

#[derive(Clone)]
pub struct Bookmark {
    pub room: String,
    /// Absent for the middle of the room.
    pub at: Option<Position>,
    /// A node of Yarn that is to start at once.
    pub node: Option<String>,
    things: BTreeMap<String, Thing>,
    hands: Vec<String>,
    /// With the uses left of each.
    spells: BTreeMap<String, u8>,
    ready: Option<String>,
    /// Absent if the player is dying, or the game has none.
    energy: Option<u8>,
    score: u16,
    counters: BTreeMap<String, u8>,
    /// The rooms whose texts have been shown.
    seen: Vec<String>,
}

fn find_room(game: &Game, name: &str) -> Option<RoomId> {
    game.rooms.position(|room| room.name == name)
}

/// On the floor of a room that may have been made narrower.
fn within(game: &Game, room: RoomId, at: Position) -> Position {
    let y = at.y.clamp(0, FRONT_Y);
    Position { x: at.x.clamp(-y, game.rooms[room].width() + y), y, ..at }
}

impl Bookmark {
    pub fn of(game: &Game, world: &World) -> Self {
        let (motion, progress) = (&world.motion, &world.progress);
        let room_name = |room: RoomId| game.rooms[room].name.clone();
        let things = game.named_objects().iter_enumerated().map(|(id, object)| {
            let thing = Thing {
                state: object.states[world.states[id]].name.clone(),
                placed: (room_name(object.room), object.at),
                now: (room_name(motion.rooms[id]), motion.objects[id].at),
            };
            (object.name.clone(), thing)
        });
        let spells = game.spells.iter().zip(&progress.spells);
        Self {
            room: room_name(motion.room),
            at: world.tunnel.is_none().then_some(motion.wizard.at),
            node: None,
            things: things.collect(),
            hands: world.hands.iter().map(|&id| game.objects[id].name.clone()).collect(),
            spells: spells
                .filter_map(|(spell, left)| Some((spell.name.clone(), (*left)?)))
                .collect(),
            ready: progress.ready.map(|spell| game.spells[spell].name.clone()),
            energy: (progress.energy > 0).then_some(progress.energy),
            score: progress.score,
            counters: game
                .story
                .counters
                .iter()
                .map(|it| it.name.clone())
                .zip(world.counters.clone())
                .collect(),
            seen: world.seen.iter().map(|&room| room_name(room)).collect(),
        }
    }

    /// As JSON, for a page to keep while the studio is stopped.
    pub fn to_text(&self) -> String {
        let Self { room, at, node: _, things, hands, spells, ready, energy, score, counters, seen } =
            self;
        let place = |at: &Position| [at.x, at.y, at.height];
        let things = things.iter().map(|(name, Thing { state, placed, now })| {
            (name, state, [placed, now].map(|(room, at)| (room, place(at))))
        });
        let (at, things) = (at.as_ref().map(place), Vec::from_iter(things));
        serde_json::json!([room, at, things, hands, spells, ready, energy, score, counters, seen])
            .to_string()
    }

    pub fn from_text(text: &str) -> Option<Self> {
        type Things = Vec<(String, String, [(String, [i32; 3]); 2])>;
        let (room, at, things, hands, spells, ready, energy, score, counters, seen) =
            serde_json::from_str(text).ok()?;
        let place = |[x, y, height]: [i32; 3]| Position { x, y, height };
        let things = Things::into_iter(things).map(|(name, state, places)| {
            let [placed, now] = places.map(|(room, at)| (room, place(at)));
            (name, Thing { state, placed, now })
        });
        let (at, node, things) = (Option::map(at, place), None, things.collect());
        Some(Self { room, at, node, things, hands, spells, ready, energy, score, counters, seen })
    }

    /// Starts a game from the title. What the ROM has set up is changed just before it enters its
    /// first room, so that it loads and draws that room for itself.
    pub fn resume(
        mark: Option<&Self>,
        session: &mut Session,
        compiled: &Compiled,
        rom: &Rom,
    ) -> Result<(), String> {
        let game = &compiled.game;
        session.start_and_break_at(rom.place(Symbol::BeginPlay))?;
        session.set(Variable::World, 0, compiled.seed());
        let Some(mark) = mark else { return session.begin() };
        let (room, at) = match find_room(game, &mark.room) {
            Some(room) => (room, within(game, room, mark.at.unwrap_or(game.rooms[room].middle()))),
            None => (game.player.room, game.player.at),
        };
        session.put_player(compiled, room);
        mark.set_objects(session, compiled, room, at);
        mark.set_progress(session, game);
        mark.set_story(session, compiled);
        session.start_and_break_at(rom.place(Symbol::CentreCamera))?;
        session.set(Variable::ActorX, 0, (ROOM_LEFT + at.x) as usize);
        session.set(Variable::ActorY, 0, at.y as usize);
        session.begin()?;
        session.set(Variable::RestartPlace, 0, packed_place(at) as usize);
        if let Some(node) = game.story.nodes.position(|it| Some(&it.name) == mark.node.as_ref()) {
            session.set(Variable::Talk, 0, RUNNING_NODE);
            session.set(Variable::ScriptAt, 0, compiled.node_starts[node]);
        }
        Ok(())
    }

    fn set_objects(
        &self,
        session: &mut Session,
        compiled: &Compiled,
        here: RoomId,
        wizard: Position,
    ) {
        let game = &compiled.game;
        let (mut states, events) = (Vec::new(), EventNumbers::new(game));
        let (mut emitters, mut crowds) =
            (vec![0; events.count()], List::from(vec![0; game.rooms.len()]));
        let mut hands: Vec<ObjectId> = Vec::new();
        let loose = game
            .objects
            .iter()
            .filter(|it| it.door.is_none() && !it.states[StateId::FIRST].is_inert());
        loose.for_each(|object| crowds[object.room] += 1);
        for (id, object) in game.objects.iter_enumerated() {
            let thing = self.things.get(&object.name);
            // Its first state stands in for one that has gone.
            let number =
                thing.and_then(|it| object.states.position(|state| state.name == it.state));
            let state = &object.states[number.unwrap_or_default()];
            states.push(number.unwrap_or_default());
            emitters[events.of(state.event)] += usize::from(state.flags.worldwide);
            let Some(Thing { placed, now, .. }) = thing.filter(|_| object.door.is_none()) else {
                continue;
            };
            let is_held = self.hands.contains(&object.name);
            if is_held
                && object.can_be_held(number.unwrap_or_default())
                && hands.len() < game.player.carry.into()
            {
                hands.push(id);
                continue;
            }
            // An author who has moved it wants to see where it is now.
            let is_moved = *placed != (game.rooms[object.room].name.clone(), object.at);
            let (room, at) =
                if is_held { (Some(here), wizard) } else { (find_room(game, &now.0), now.1) };
            let can_leave = game.can_leave_room(id);
            let fits = |&room: &RoomId| {
                room == object.room || can_leave && crowds[room] < game.options.crowd
            };
            if let Some(room) = room.filter(fits).filter(|_| !is_moved && now != placed) {
                crowds[room] += usize::from(room != object.room);
                session.put_object(compiled, id, (room, within(game, room, at)));
            }
        }
        session.put_states(compiled, &states);
        hands.sort_by_key(|&id| self.hands.iter().position(|name| *name == game.objects[id].name));
        hands.iter().enumerate().for_each(|(hand, &id)| session.put_in_hand(hand, id));
        session.set(Variable::Carried, 0, hands.len());
        emitters
            .into_iter()
            .enumerate()
            .for_each(|(event, count)| session.set(Variable::WideEmitters, event, count));
    }

    fn set_story(&self, session: &mut Session, compiled: &Compiled) {
        let (game, values) = (&compiled.game, compiled.values);
        for (id, counter) in game.story.counters.iter_enumerated() {
            let value =
                self.counters.get(&counter.name).map_or(counter.start, |it| counter.max.min(*it));
            session.set(Variable::Values, values.counter(id), value.into());
        }
        for at in self.seen.iter().filter_map(|name| seen_value(compiled, find_room(game, name)?)) {
            session.set(Variable::Values, at, 1);
        }
    }

    fn set_progress(&self, session: &mut Session, game: &Game) {
        for (number, spell) in (1..).zip(&game.spells).filter(|(_, spell)| spell.can_be_known) {
            let Some(&left) = self.spells.get(&spell.name) else { continue };
            session.set(Variable::IsKnown, number, 1);
            session.set(Variable::UsesLeft, number, left.min(spell.uses.unwrap_or(0)).into());
            if self.ready.as_ref() == Some(&spell.name) {
                session.set(Variable::ReadySpell, 0, number);
            }
        }
        let energy = self.energy.unwrap_or(u8::MAX).min(game.player.energy);
        session.set(Variable::Energy, 0, energy.into());
        session.set(Variable::Score, 0, self.score.into());
    }
}

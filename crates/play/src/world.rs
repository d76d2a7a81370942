//! The engine's variables, as read from a machine's memory, and what they mean.

use romancer_game::{
    CounterId, Game, LineId, List, ObjectId, Outcome, Position, RoomId, SpellId, StateId,
};
use romancer_reference::{Body, CreatureActs, Deed, Eye, Motion, Progress, Verb};
use romancer_rom::{Compiled, FIRST_LANDING, FIRST_WARP, Slots, rows};
use romancer_stage::ROOM_LEFT;

use crate::numbering::{renumber, seen_value};
use crate::variables::{Memory, Variable as V};

/// `Talk.List`, in `lib/talk.og`.
const LISTING_ANSWERS: usize = 5;
/// The bits of an actor's `deeds`.
const STRIKES: u16 = 1;
const THROWS: u16 = 2;
const MENDS: u16 = 4;
/// The servant's `errand`, on its way home.
const RETURNING: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct World {
    pub motion: Motion,
    pub states: List<ObjectId, StateId>,
    pub hands: Vec<ObjectId>,
    /// The game is over, with an ending that wins.
    pub won: bool,
    /// Absent until the game is over.
    pub outcome: Option<Outcome>,
    pub counters: List<CounterId, u8>,
    /// The rooms whose texts have been shown.
    pub seen: Vec<RoomId>,
    /// Absent unless a node is running.
    pub talk: Option<Talk>,
    /// The player's speeds across and in depth.
    pub speed: (i32, i32),
    pub progress: Progress,
    pub is_dying: bool,
    pub is_dark: bool,
    /// The player's missile is in the air, or still bursting.
    pub has_missile: bool,
    pub servant: Option<Servant>,
    /// The player is between rooms. It has where each of a tunnel's hazards is heading, from the middle of
    /// the mouth, and its ticks so far.
    pub tunnel: Option<Vec<((i32, i32), usize)>>,
    /// The player is over the land.
    pub flight: Option<Eye>,
    pub tether: Option<Tether>,
    /// Each cart with each that it is coupled to.
    pub couplings: Vec<(ObjectId, ObjectId)>,
    /// What each object has in store, as a guardian's core.
    pub powers: List<ObjectId, u8>,
    /// The items of the open menu, as `lib/menu.og` numbers them, and the cursor's place.
    pub menu: Option<(Vec<usize>, usize)>,
    /// The menu has given way to the map.
    pub is_mapping: bool,
}

/// The player's chain, while it is out.
#[derive(Clone, Copy, Debug)]
pub struct Tether {
    pub load: Option<ObjectId>,
    pub length: i32,
    pub is_reeling: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Talk {
    /// Empty unless it is waiting for one.
    pub answers: Vec<LineId>,
    pub cursor: usize,
}

impl Talk {
    fn read(compiled: &Compiled, memory: &Memory) -> Option<Self> {
        let count =
            if memory.number(V::Talk) == LISTING_ANSWERS { memory.number(V::Answers) } else { 0 };
        let texts = memory[V::AnswerText].iter().take(count);
        let answers =
            texts.map(|&text| LineId(usize::from(text).saturating_sub(compiled.first_line)));
        memory
            .is_set(V::Talk)
            .then(|| Self { answers: answers.collect(), cursor: memory.number(V::Answer) })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Servant {
    pub at: Position,
    pub load: Option<ObjectId>,
    pub is_returning: bool,
}

impl World {
    pub(crate) fn read(
        compiled: &Compiled,
        memory: &Memory,
        went_through_door: bool,
    ) -> Result<Self, String> {
        let memory = &renumber(compiled, memory.clone());
        let (game, reader) = (&compiled.game, Reader::new(&compiled.game, memory)?);
        let first = reader.first;
        let mut powers = List::from(vec![0; game.objects.len()]);
        for &(slot, object) in &reader.live {
            powers[object] = memory[V::ActorPower][slot] as u8;
        }
        let hands = memory[V::Hands].iter().take(memory.number(V::Carried));
        let items = memory[V::MenuItems].iter().take(memory.number(V::MenuCount));
        let signed = |variable| i32::from(memory.number(variable) as i8);
        let (game, talk) = (&compiled.game, Talk::read(compiled, memory));
        let is_over = memory.is_set(V::Won) && talk.is_none();
        let outcome = Outcome::numbered(1 + memory.number(V::Ending)).filter(|_| is_over);
        // One that no rule mentions takes no memory.
        let value = |at: usize| memory[V::Values].get(at).copied().unwrap_or(0) as u8;
        Ok(Self {
            motion: reader.motion(went_through_door),
            states: reader.states(compiled).ok_or("an object is in a state that is not its own")?,
            hands: hands.map(|&object| ObjectId(object.into())).collect(),
            won: outcome.is_some_and(|outcome| game.story.is_win(outcome)),
            outcome,
            counters: game
                .story
                .counters
                .keys()
                .map(|it| value(compiled.values.counter(it)))
                .collect(),
            seen: game
                .rooms
                .keys()
                .filter(|&it| game.rooms[it].text.is_some())
                .filter(|&it| seen_value(compiled, it).is_some_and(|at| value(at) != 0))
                .collect(),
            talk,
            speed: (signed(V::SpeedAcross), signed(V::SpeedInDepth)),
            progress: reader.progress(),
            is_dying: memory.is_set(V::Dying),
            is_dark: memory.is_set(V::IsDark),
            has_missile: game.parts.missiles && memory[V::ActorFlight][first.first_missile] != 0,
            servant: memory.is_set(V::Errand).then(|| Servant {
                at: reader.actor(first.first_hook - 1).at,
                load: reader.object_in(memory[V::Load][0]),
                is_returning: memory.number(V::Errand) == RETURNING,
            }),
            tunnel: memory.is_set(V::Tunnel).then(|| reader.hazards()),
            flight: (FIRST_LANDING..FIRST_WARP).contains(&memory.number(V::Tunnel)).then(|| Eye {
                at: [V::FlightX, V::FlightY].map(|axis| (memory.number(axis) >> 8) as u8),
                heading: memory.number(V::Heading) as u8,
                altitude: memory.number(V::Altitude) as u8,
            }),
            tether: reader.tether(),
            couplings: reader.couplings(),
            powers,
            is_mapping: memory.is_set(V::IsMapping),
            menu: memory
                .is_set(V::IsPaused)
                .then(|| (items.map(|&item| item.into()).collect(), memory.number(V::Cursor))),
        })
    }

    pub fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    pub fn is_asking(&self) -> bool {
        self.talk.as_ref().is_some_and(|talk| !talk.answers.is_empty())
    }

    /// Where a report says that an object is.
    pub fn reported_room(&self, compiled: &Compiled, object: ObjectId) -> RoomId {
        let declared = &compiled.game.objects[object];
        if declared.door.is_some() { declared.room } else { self.motion.rooms[object] }
    }
}

struct Reader<'a> {
    game: &'a Game,
    memory: &'a Memory,
    first: Slots,
    room: RoomId,
    rooms: List<ObjectId, RoomId>,
    /// Each object that is in the room, with its slot.
    live: Vec<(usize, ObjectId)>,
}

fn unpacked(place: u16) -> Position {
    Position { x: i32::from(place & 1023) - ROOM_LEFT, y: (place >> 10).into(), height: 0 }
}

impl<'a> Reader<'a> {
    fn new(game: &'a Game, memory: &'a Memory) -> Result<Self, String> {
        let (first, room) = (Slots::of(game), RoomId(memory.number(V::Room)));
        let slots = first.first_object..memory.number(V::ActorCount);
        let object = |slot: usize| ObjectId(memory[V::ActorObject][slot].into());
        if slots.end > memory[V::ActorX].len()
            || slots.clone().any(|slot| object(slot).0 >= game.objects.len())
            || room.0 >= game.rooms.len()
        {
            return Err("the ROM's memory makes no sense".into());
        }
        let rooms = memory[V::ObjectRoom].iter().take(game.objects.len());
        let rooms: List<ObjectId, _> = rooms.map(|&kept| RoomId(kept.into())).collect();
        if rooms.iter().any(|&room| room.0 >= game.rooms.len()) {
            return Err("an object is in no room".into());
        }
        // A traveller that has left keeps its slot.
        let live =
            slots.map(|slot| (slot, object(slot))).filter(|it| rooms[it.1] == room).collect();
        Ok(Self { game, memory, first, room, rooms, live })
    }

    fn actor(&self, slot: usize) -> Body {
        let [x, y, height, facing] = [V::ActorX, V::ActorY, V::ActorHeight, V::ActorFacing]
            .map(|field| i32::from(self.memory[field][slot]));
        Body { at: Position { x: x - ROOM_LEFT, y, height }, facing: facing as u8 }
    }

    /// The engine uses the player's slot for "none".
    fn object_in(&self, slot: u16) -> Option<ObjectId> {
        let object = self.memory[V::ActorObject].get(usize::from(slot)).filter(|_| slot != 0);
        object.map(|&object| ObjectId(object.into()))
    }

    /// The engine numbers spells from 1.
    fn spell_in(&self, variable: V) -> Option<SpellId> {
        self.memory.number(variable).checked_sub(1).map(SpellId)
    }

    fn motion(&self, went_through_door: bool) -> Motion {
        let (memory, live) = (self.memory, self.live.iter());
        let places = memory[V::ObjectPlace].iter().zip(&memory[V::ObjectHeight]);
        let resting = places.take(self.game.objects.len()).map(|(&place, &height)| Body {
            at: Position { height: height.into(), ..unpacked(place) },
            facing: 0,
        });
        let mut objects: List<ObjectId, _> = resting.collect();
        live.clone().for_each(|&(slot, object)| objects[object] = self.actor(slot));
        let chains = self.first.first_hook..self.first.first_missile;
        let hooks = chains.clone().step_by(usize::from(1 + self.game.links));
        let link = |slot| (memory[V::ActorFirstPose][slot] != 0).then(|| self.actor(slot));
        let coupled = live.clone().filter(|it| memory[V::ActorHasCoupled][it.0] != 0);
        Motion {
            room: self.room,
            went_through_door,
            restart: unpacked(memory[V::RestartPlace][0]),
            wizard: self.actor(0),
            objects,
            acts: live.map(|&(slot, object)| (object, self.acts(slot))).collect(),
            rooms: self.rooms.clone(),
            visited: self.object_in(memory[V::Visited][0]),
            links: chains.map(link).collect(),
            hooked: hooks.filter_map(|hook| self.load(hook)).collect(),
            coupled: coupled.map(|it| it.1).collect(),
            camera: memory.number(V::Camera) as i32,
            offer: self.offer(),
        }
    }

    fn acts(&self, slot: usize) -> CreatureActs {
        let [done, victim, mark] =
            [V::ActorDeeds, V::ActorVictim, V::ActorMark].map(|field| self.memory[field][slot]);
        CreatureActs {
            strikes: self.object_in(victim).filter(|_| done & STRIKES != 0),
            throws_at: (done & THROWS != 0).then(|| unpacked(mark)),
            mends: done & MENDS != 0,
        }
    }

    fn offer(&self) -> Option<Deed> {
        let handle = |verb| Some(Deed::Handle(verb, self.object_in(self.memory[V::Chosen][0])?));
        // As `lib/hands.og` numbers them.
        match self.memory.number(V::Verb) {
            1 => handle(Verb::Take),
            2 => handle(Verb::Use),
            3 => handle(Verb::Drop),
            4 => self.spell_in(V::ReadySpell).map(Deed::Cast),
            5 => self.spell_in(V::ServantSpell).map(Deed::Home),
            _ => None,
        }
    }

    fn states(&self, compiled: &Compiled) -> Option<List<ObjectId, StateId>> {
        let first_rows = rows::first_rows(&compiled.stored().game);
        let state = |(id, row): (ObjectId, &u16)| {
            first_rows[compiled.stored_object(id).id]
                .position(|first| first * rows::ROW_SIZE == usize::from(*row))
        };
        self.game.objects.keys().zip(&self.memory[V::ObjectRow]).map(state).collect()
    }

    fn progress(&self) -> Progress {
        let memory = self.memory;
        let uses =
            |spell| (memory[V::IsKnown][spell] != 0).then(|| memory[V::UsesLeft][spell] as u8);
        Progress {
            energy: memory.number(V::Energy) as u8,
            deaths: memory.number(V::Deaths) as u8,
            score: memory[V::Score][0],
            spells: (1..=self.game.spells.len()).map(uses).collect(),
            ready: self.spell_in(V::ReadySpell),
            effects: std::array::from_fn(|kind| memory[V::EffectTicks][kind]),
        }
    }

    fn hazards(&self) -> Vec<((i32, i32), usize)> {
        let (memory, slots) = (self.memory, self.first.first_shot..self.first.first_object);
        let hazard = |slot: usize| {
            let [across, up] = [V::ActorHeadingAcross, V::ActorHeadingUp]
                .map(|field| i32::from(memory[field][slot]) - 128);
            ((across, up), memory[V::ActorAge][slot].into())
        };
        slots.filter(|&slot| memory[V::ActorFirstPose][slot] != 0).map(hazard).collect()
    }

    fn load(&self, hook: usize) -> Option<ObjectId> {
        let is_out = self.memory[V::ActorPaidOut][hook] != 0;
        self.object_in(self.memory[V::ActorHooked][hook]).filter(|_| is_out)
    }

    fn tether(&self) -> Option<Tether> {
        let hook = self.game.parts.tether.then_some(self.first.first_hook)?;
        let length = self.memory[V::ActorPaidOut][hook].into();
        let is_reeling = self.memory.is_set(V::IsReeling);
        (length != 0).then(|| Tether { load: self.load(hook), length, is_reeling })
    }

    fn couplings(&self) -> Vec<(ObjectId, ObjectId)> {
        let mates = self.live.iter().flat_map(|&(slot, cart)| {
            [V::ActorFirstMate, V::ActorSecondMate]
                .map(|field| Some((cart, self.object_in(self.memory[field][slot])?)))
        });
        mates.flatten().collect()
    }
}

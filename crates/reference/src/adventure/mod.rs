//! A tick, as the manual defines it.

mod chart;
mod creatures;
mod danger;
mod guardians;
mod hands;
mod land;
mod magic;
mod menu;
mod movement;
mod pages;
mod regions;
mod scroll;
mod servant;
mod story;
mod strides;
mod talk;
mod tunnel;
mod vista;

use std::collections::VecDeque;

use romancer_game::{
    COUPLED, CounterId, EndingId, EventId, Exit, Game, List, NodeId, ObjectId, PRESENCE, Phrase,
    Position, RoomId, SLAIN, STRUCK, SpellKind, State, StateId, TOUCH, TextId, Trigger, USE,
    VISITED,
};
use romancer_hardware::Buttons;
use romancer_stage::land::Relief;
use romancer_stage::warp::Portrait;

use crate::motion::{Deed, Motion, Verb, distance};
use danger::Missile;
use menu::Menu;
use scroll::{Scroll, Source};
use servant::Servant;
use talk::Talk;
use tunnel::Flight;
use vista::Vista;

pub use land::{Eye, cast};
pub use magic::Progress;

#[derive(Clone, Debug)]
pub struct Thing {
    pub state: StateId,
    /// For a door's object, the room that declares it.
    pub room: RoomId,
    pub at: Position,
    /// The ticks that it has spent in this state.
    clock: usize,
    pub(crate) wounds: u8,
    /// The ticks since it last shot.
    pub(crate) reload: usize,
    /// A core's store, and the ticks since its guardian was wounded.
    pub power: u8,
    pub(crate) lull: i32,
    /// Where it stood after each of the last few ticks, since its state or the stage changed.
    track: Vec<Position>,
}

/// The art of a game's flight and warps.
#[derive(Clone, Copy)]
pub struct Backdrops<'a> {
    pub relief: Option<&'a Relief>,
    /// Both sides of each warp.
    pub portraits: &'a [Portrait],
}

#[derive(Clone)]
pub struct Adventure<'a> {
    pub(crate) game: &'a Game,
    backdrops: Backdrops<'a>,
    pub room: RoomId,
    pub wizard: Position,
    pub things: List<ObjectId, Thing>,
    /// What the player, or else an object, has done or suffered on this tick, in order.
    pub(crate) gestures: Vec<(Option<ObjectId>, romancer_game::Gesture)>,
    pub hands: Vec<ObjectId>,
    won: bool,
    ending: Option<EndingId>,
    pub counters: List<CounterId, u8>,
    /// The written rooms that the player has been in, and the first room of each such region.
    seen: Vec<RoomId>,
    /// Every room that the player has been in.
    visited: Vec<RoomId>,
    /// The one that exists.
    region: Option<romancer_game::RegionId>,
    pub(crate) talk: Option<Talk<'a>>,
    nodes_waiting: VecDeque<NodeId>,
    /// What talk has emitted, until triggers are next heard.
    spoken: Vec<EventId>,
    /// By a `go`, on this tick.
    has_been_sent: bool,
    pub progress: Progress,
    pub(crate) facing: u8,
    pub(crate) restart: Position,
    pub(crate) offer: Option<Deed>,
    pub(crate) camera: i32,
    pub(crate) scroll: Scroll,
    pub(crate) menu: Menu,
    pub(crate) held: Buttons,
    pub(crate) servant: Option<Servant>,
    /// The wizard's, and the creatures' two.
    pub(crate) missiles: [Option<Missile>; 3],
    pub(crate) tunnel: Option<Flight>,
    pub(crate) vista: Option<Box<Vista<'a>>>,
    /// What spells emit on this tick, and what the wizard's missile has hit.
    pub(crate) magic: Vec<Emission>,
    pub(crate) struck: Option<ObjectId>,
    /// The travellers who have come in for the first time since the stage was set, and who have left.
    pub(crate) newcomers: Vec<ObjectId>,
    pub(crate) leavers: Vec<ObjectId>,
    /// The states whose points have been given.
    pub(crate) awarded: Vec<(ObjectId, StateId)>,
    /// Each of these counts ticks.
    pub(crate) immunity: i32,
    pub(crate) dying: i32,
    pub(crate) fear: i32,
    pub(crate) rested: u8,
    pub(crate) saved: Option<Box<Self>>,
    /// It has begun again from a save, on this tick.
    pub(crate) is_restored: bool,
}

/// One entry on a room's list of events.
#[derive(Clone)]
pub(crate) struct Emission {
    pub event: EventId,
    pub by: Option<ObjectId>,
    /// Absent if it is heard in the whole room.
    pub at: Option<Position>,
}

impl<'a> Adventure<'a> {
    pub fn new(game: &'a Game, backdrops: Backdrops<'a>, camera: i32) -> Self {
        let mut adventure = Self::unbegun(game, backdrops, camera);
        adventure.greet();
        adventure
    }

    fn unbegun(game: &'a Game, backdrops: Backdrops<'a>, camera: i32) -> Self {
        Self {
            game,
            backdrops,
            room: game.player.room,
            wizard: game.player.at,
            things: game
                .objects
                .iter()
                .map(|object| Thing {
                    state: StateId::FIRST,
                    room: object.room,
                    at: object.at,
                    clock: 0,
                    wounds: 0,
                    reload: 0,
                    power: 0,
                    lull: 0,
                    track: Vec::new(),
                })
                .collect(),
            gestures: Vec::new(),
            hands: Vec::new(),
            won: false,
            ending: None,
            counters: game.story.counters.iter().map(|counter| counter.start).collect(),
            seen: Vec::new(),
            visited: Vec::new(),
            region: None,
            talk: None,
            nodes_waiting: VecDeque::new(),
            spoken: Vec::new(),
            has_been_sent: false,
            offer: None,
            camera,
            scroll: Scroll::default(),
            progress: Progress::new(game),
            facing: 4,
            restart: game.player.at,
            menu: Menu::default(),
            // The press that began the game is not a press in it.
            held: Buttons(0xFF),
            servant: None,
            missiles: [None; 3],
            tunnel: None,
            vista: None,
            magic: Vec::new(),
            struck: None,
            newcomers: Vec::new(),
            leavers: Vec::new(),
            awarded: Vec::new(),
            immunity: 0,
            dying: 0,
            fear: 0,
            rested: 0,
            saved: None,
            is_restored: false,
        }
    }

    pub(crate) fn state(&self, object: ObjectId) -> &'a State {
        &self.game.objects[object].states[self.things[object].state]
    }

    pub(crate) fn is_in_room(&self) -> bool {
        self.tunnel.is_none() && self.vista.is_none()
    }

    pub(crate) fn is_live(&self, object: ObjectId) -> bool {
        let door = self.game.objects[object].door.map(|door| &self.game.doors[door]);
        let is_here =
            self.things[object].room == self.room || door.is_some_and(|door| door.to == self.room);
        is_here && self.is_in_room()
    }

    pub(crate) fn live(&self) -> Vec<ObjectId> {
        self.in_order().filter(|&object| self.is_live(object)).collect()
    }

    /// Where a live object is in this room.
    pub(crate) fn position(&self, object: ObjectId) -> Position {
        let door = self.game.objects[object].door.map(|door| &self.game.doors[door]);
        let mut sides = door.into_iter().flat_map(|door| door.sides(&self.game.rooms));
        sides.find(|side| side.0 == self.room).map_or(self.things[object].at, |side| side.2)
    }

    pub(crate) fn is_within_reach(&self, a: Position, b: Position) -> bool {
        distance(a, b) <= self.game.reach.into()
    }

    /// Half of a live object's width, and its height.
    pub(crate) fn size(&self, object: ObjectId) -> (i32, i32) {
        let Some(graphic) = self.state(object).graphic.map(|graphic| &self.game.graphics[graphic])
        else {
            return (8, 0);
        };
        let is_slanted =
            self.game.objects[object].door.is_some_and(|door| self.game.doors[door].wall.is_side());
        (graphic.width as i32 / if is_slanted { 4 } else { 2 }, graphic.height as i32)
    }

    /// Whether it is on the floor of the room, or above it, and in nobody's hands.
    pub(crate) fn is_loose(&self, object: ObjectId) -> bool {
        !self.hands.contains(&object) && self.load() != Some(object)
    }

    /// Fails if the motion was not possible. `early` is how things stood before any `do` was run.
    pub fn tick(
        &mut self,
        buttons: Buttons,
        early: &Motion,
        motion: &Motion,
    ) -> Result<(), String> {
        let pressed = Buttons(buttons.0 & !self.held.0);
        (self.held, self.is_restored, self.has_been_sent) = (buttons, false, false);
        self.gestures.clear();
        let opens_menu = pressed.holds(Buttons::START) && self.spoken.is_empty();
        if let Some(talk) = self.talk.take() {
            self.run_talk(talk, pressed);
            self.check_places(motion, self.has_been_sent)?;
        } else if self.game.parts.menu && (self.menu.is_open || opens_menu) {
            self.run_menu(pressed);
            return self.check_standstill(motion);
        } else {
            let exits = self.run_world(pressed, early)?;
            let commands = Vec::from_iter(exits.iter().flat_map(|exit| &exit.commands));
            commands.iter().for_each(|command| self.obey(&command.meaning));
            if !commands.is_empty() {
                self.check_places(motion, self.has_been_sent || early.went_through_door)?;
            }
            self.talk = self.next_node();
            self.talk.as_ref().inspect(|_| self.scroll.give_way());
            self.camera = motion.camera;
        }
        self.note_offer(motion.offer)
    }

    /// Gives the ways out that were taken, in table order.
    fn run_world(&mut self, pressed: Buttons, motion: &Motion) -> Result<Vec<&'a Exit>, String> {
        let spoken = self.spoken.drain(..).map(|event| Emission { event, by: None, at: None });
        (self.magic, self.struck) = (spoken.collect(), None);
        let offer = self.offer.filter(|_| pressed.holds(Buttons::FIRE));
        self.gestures.extend(offer.map(|_| (None, romancer_game::Gesture::Act)));
        let deed = offer.filter(|&deed| self.perform(deed));
        self.follow(motion)?;
        for object in self.live() {
            let acts = self.acts(object, motion);
            self.strike_and_mend(object, acts.unwrap_or_default())?;
            self.threaten(object, acts)?;
        }
        self.check_visit(motion)?;
        self.check_couplings(motion)?;
        self.move_missiles();

        let (list, mut exits) = (self.emit(), List::from(vec![None; self.things.len()]));
        for object in self.in_order() {
            let (state, is_live) = (self.state(object), self.is_live(object));
            if !is_live && !state.flags.worldwide {
                continue;
            }
            self.things[object].clock += 1;
            let is_heard = |exit: &&Exit| match exit.trigger {
                Trigger::After(ticks) => self.things[object].clock >= ticks.into(),
                Trigger::Always => is_live,
                Trigger::Event(USE) => deed == Some(Deed::Handle(Verb::Use, object)),
                Trigger::Event(event) if self.game.events[event] == STRUCK => {
                    self.struck == Some(object)
                }
                Trigger::Event(event) if self.game.events[event] == VISITED => {
                    motion.visited == Some(object)
                }
                Trigger::Event(event) if self.game.events[event] == COUPLED => {
                    motion.coupled.contains(&object)
                }
                Trigger::Event(event) if self.game.events[event] == SLAIN => {
                    is_live && (1..=self.things[object].wounds).contains(&state.traits.strength)
                }
                Trigger::Event(event) => {
                    is_live && list.iter().any(|emission| self.hears(object, event, emission))
                }
            };
            let is_allowed =
                |exit: &&Exit| exit.condition.as_ref().is_none_or(|it| self.holds(&it.meaning));
            // A `do` waits for the player to be in a room.
            let can_wait = |exit: &&Exit| !self.is_in_room() && !exit.commands.is_empty();
            let first =
                state.exits.iter().filter(is_heard).find(|it| can_wait(it) || is_allowed(it));
            exits[object] = first.filter(|exit| !can_wait(exit));
        }
        for object in self.in_order() {
            let own = self.state(object).text;
            let said = exits[object].and_then(|exit| self.step(object, exit, self.is_live(object)));
            let is_shown = |verb| deed == Some(Deed::Handle(verb, object));
            self.say(own.filter(|_| is_shown(Verb::Take) || is_shown(Verb::Use) && said.is_none()));
            self.say(said);
        }
        for object in self.in_order() {
            match self.can_be_held(object) {
                false if self.hands.contains(&object) && self.is_in_room() => {
                    _ = self.put_down(object)
                }
                false if self.load() == Some(object) => self.release(),
                _ => {}
            }
        }
        self.run_guardians();
        self.wear_off();
        self.recover();
        Ok(exits.into_iter().flatten().collect())
    }

    fn emit(&self) -> Vec<Emission> {
        let mut list = self.magic.clone();
        list.push(Emission { event: TOUCH, by: None, at: Some(self.wizard) });
        list.extend((!self.is_under(SpellKind::Unseen)).then_some(Emission {
            event: PRESENCE,
            by: None,
            at: None,
        }));
        for object in self.things.keys() {
            let State { event, flags, .. } = self.state(object);
            if let Some(event) = event.filter(|_| self.is_live(object) || flags.worldwide) {
                let is_local = !flags.roomwide && !flags.worldwide;
                list.push(Emission {
                    event,
                    by: Some(object),
                    at: is_local.then(|| self.position(object)),
                });
            }
        }
        list
    }

    fn hears(&self, object: ObjectId, event: EventId, emission: &Emission) -> bool {
        emission.event == event
            && emission.by != Some(object)
            && emission.at.is_none_or(|at| self.is_within_reach(at, self.position(object)))
    }

    /// Gives what is to be said of it.
    fn step(&mut self, object: ObjectId, exit: &Exit, is_live: bool) -> Option<TextId> {
        let has_changed = std::mem::replace(&mut self.things[object].state, exit.next) != exit.next;
        self.things[object].clock = 0;
        self.things[object].track.clear();
        if has_changed {
            self.things[object].reload = 0;
        }
        if self.game.event_named(SLAIN).is_some_and(|slain| exit.trigger == Trigger::Event(slain)) {
            self.things[object].wounds = 0;
        }
        self.won |= self.state(object).flags.win;
        self.reward(object);
        exit.text.or(self.state(object).text.filter(|_| has_changed)).filter(|_| is_live)
    }

    pub(crate) fn say(&mut self, text: Option<TextId>) {
        if let Some(id) = text {
            self.scroll.say(&self.game.texts[id].words, Source::Table(id));
        }
    }

    pub(crate) fn tell(&mut self, phrase: Phrase) {
        self.scroll.say(&self.game.phrases[phrase].words, Source::Engine(phrase));
    }
}

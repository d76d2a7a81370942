//! A tick, as the manual defines it.

use super::scroll::Scroll;
use super::{Motion, Verb};
use crate::emulator::Buttons;
use crate::source::{
    EventId, Exit, Game, ObjectId, PRESENCE, Position, RoomId, State, StateId, TOUCH, TextId,
    Trigger, USE, limits,
};
use crate::stage::panel;

#[derive(Clone, Debug)]
pub struct Thing {
    pub state: StateId,
    /// For a door's object, the room that declares it.
    pub room: RoomId,
    pub at: Position,
    /// The ticks that it has spent in this state.
    clock: usize,
}

pub struct Adventure<'a> {
    pub(super) game: &'a Game,
    pub room: RoomId,
    pub wizard: Position,
    pub things: Vec<Thing>,
    pub hands: Vec<ObjectId>,
    pub won: bool,
    pub(super) offer: Option<(Verb, ObjectId)>,
    pub(super) camera: i32,
    pub(super) scroll: Scroll,
    held: Buttons,
}

/// One entry on a room's list of events.
struct Emission {
    event: EventId,
    by: Option<ObjectId>,
    /// Absent if it is heard in the whole room.
    at: Option<Position>,
}

impl<'a> Adventure<'a> {
    pub fn new(game: &'a Game, camera: i32) -> Self {
        Self {
            game,
            room: game.player.room,
            wizard: game.player.at,
            things: game
                .objects
                .iter()
                .map(|object| Thing { state: 0, room: object.room, at: object.at, clock: 0 })
                .collect(),
            hands: Vec::new(),
            won: false,
            offer: None,
            camera,
            scroll: Scroll::default(),
            // The press that began the game is not a press in it.
            held: Buttons::FIRE,
        }
    }

    pub(super) fn state(&self, object: ObjectId) -> &'a State {
        &self.game.objects[object].states[self.things[object].state]
    }

    pub(super) fn is_live(&self, object: ObjectId) -> bool {
        let door = self.game.objects[object].door.map(|door| &self.game.doors[door]);
        self.things[object].room == self.room || door.is_some_and(|door| door.to == self.room)
    }

    pub(super) fn live(&self) -> Vec<ObjectId> {
        (0..self.things.len()).filter(|&object| self.is_live(object)).collect()
    }

    /// Where a live object is in this room.
    pub(super) fn position(&self, object: ObjectId) -> Position {
        match self.game.objects[object].door.map(|door| &self.game.doors[door]) {
            Some(door) if door.to == self.room => {
                self.game.rooms[door.to].doorway(door.wall.opposite(), door.arrive)
            }
            _ => self.things[object].at,
        }
    }

    pub(super) fn is_within_reach(&self, a: Position, b: Position) -> bool {
        (a.x - b.x).abs().max((a.y - b.y).abs()) <= self.game.reach.into()
    }

    /// Fails if the motion was not possible.
    pub fn tick(&mut self, buttons: Buttons, motion: &Motion) -> Result<(), String> {
        let fires = buttons.holds(Buttons::FIRE) && !self.held.holds(Buttons::FIRE);
        self.held = buttons;
        let deed =
            self.offer.filter(|_| fires).filter(|&(verb, object)| self.perform(verb, object));
        self.follow(motion)?;

        let list = self.emit();
        let used = deed.and_then(|(verb, object)| (verb == Verb::Use).then_some(object));
        for object in 0..self.things.len() {
            let (state, is_live) = (self.state(object), self.is_live(object));
            if deed.is_some_and(|(verb, handled)| handled == object && verb != Verb::Drop) {
                self.say(state.text);
            }
            if !is_live && !state.flags.worldwide {
                continue;
            }
            self.things[object].clock += 1;
            let is_heard = |exit: &&Exit| match exit.trigger {
                Trigger::After(ticks) => self.things[object].clock >= ticks.into(),
                Trigger::Event(USE) => used == Some(object),
                Trigger::Event(event) => {
                    is_live && list.iter().any(|emission| self.hears(object, event, emission))
                }
            };
            if let Some(exit) = state.exits.iter().find(is_heard) {
                self.step(object, exit, is_live);
            }
        }
        for object in 0..self.things.len() {
            if self.hands.contains(&object) && !self.state(object).flags.take {
                self.put_down(object);
            }
        }
        self.note_offer(motion.offer)
    }

    /// Says whether it was done.
    fn perform(&mut self, verb: Verb, object: ObjectId) -> bool {
        let refusal = match verb {
            Verb::Take if self.hands.len() == usize::from(self.game.player.carry) => {
                panel::HANDS_FULL
            }
            Verb::Drop if !self.put_down(object) => panel::ROOM_FULL,
            Verb::Take => {
                self.hands.push(object);
                return true;
            }
            Verb::Use | Verb::Drop => return true,
        };
        self.scroll.say(refusal, None);
        false
    }

    fn put_down(&mut self, object: ObjectId) -> bool {
        let takes_space =
            |id: &ObjectId| self.game.objects[*id].door.is_none() && !self.state(*id).is_inert();
        let crowd = self
            .live()
            .into_iter()
            .filter(|id| !self.hands.contains(id))
            .filter(takes_space)
            .count();
        let fits = crowd < limits::ROOM_OBJECTS.most || !takes_space(&object);
        self.hands.retain(|&held| held != object || !fits);
        fits
    }

    fn emit(&self) -> Vec<Emission> {
        let mut list = vec![
            Emission { event: TOUCH, by: None, at: Some(self.wizard) },
            Emission { event: PRESENCE, by: None, at: None },
        ];
        for object in 0..self.things.len() {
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

    fn step(&mut self, object: ObjectId, exit: &Exit, is_live: bool) {
        let has_changed = std::mem::replace(&mut self.things[object].state, exit.next) != exit.next;
        self.things[object].clock = 0;
        self.won |= self.state(object).flags.win;
        if is_live {
            self.say(exit.text.or(self.state(object).text.filter(|_| has_changed)));
        }
    }

    fn say(&mut self, text: Option<TextId>) {
        if let Some(id) = text {
            self.scroll.say(&self.game.texts[id].words, text);
        }
    }

    /// The offer must be something that can be done, and there must be one if anything can be.
    fn note_offer(&mut self, offer: Option<(Verb, ObjectId)>) -> Result<(), String> {
        let mut possible = Vec::new();
        for object in self.live() {
            if self.hands.contains(&object) {
                possible.extend([(Verb::Use, object), (Verb::Drop, object)]);
            } else if self.is_within_reach(self.wizard, self.position(object)) {
                possible.extend(self.state(object).flags.take.then_some((Verb::Take, object)));
                possible.extend(self.state(object).graphic.map(|_| (Verb::Use, object)));
            }
        }
        self.offer = offer;
        match offer.map_or(possible.is_empty(), |offer| possible.contains(&offer)) {
            true => Ok(()),
            false => Err(format!("the panel offers {offer:?}, where the choice is {possible:?}")),
        }
    }
}

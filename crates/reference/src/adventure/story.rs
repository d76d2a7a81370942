//! Conditions and commands, straight from what the author wrote.

use romancer_game::{
    Command, Comparison, Condition, CounterId, ObjectId, Outcome, Position, RoomId, Sum,
};

use super::Adventure;
use super::scroll::Source;

impl Adventure<'_> {
    fn amount(&self, sum: &Sum<CounterId>) -> i32 {
        sum.value(|counter| self.counters[counter].into())
    }

    pub(crate) fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Compare(left, comparison, right) => {
                let (left, right) = (self.amount(left), self.amount(right));
                match comparison {
                    Comparison::Equal => left == right,
                    Comparison::Unequal => left != right,
                    Comparison::Less => left < right,
                    Comparison::AtMost => left <= right,
                    Comparison::Greater => left > right,
                    Comparison::AtLeast => left >= right,
                }
            }
            Condition::Is(object, state) => self.things[*object].state == *state,
            Condition::Carrying(object) => self.hands.contains(object),
            Condition::Knows(spell) => self.progress.spells[*spell].is_some(),
            Condition::In(room) => self.room == *room,
            Condition::Within(region) => self.region_of(self.room) == Some(*region),
            Condition::Not(inner) => !self.holds(inner),
            Condition::All(parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part)),
        }
    }

    pub(crate) fn set_counter(&mut self, counter: CounterId, value: i32) {
        self.counters[counter] = value.clamp(0, self.game.story.counters[counter].max.into()) as u8;
    }

    /// Those that take time are the talk's own business.
    pub(crate) fn obey(&mut self, command: &Command) {
        match *command {
            Command::Set(counter, ref sum) => self.set_counter(counter, self.amount(sum)),
            Command::Give(object) => self.give(object),
            Command::Go(room, spot) => self.go(room, spot),
            Command::Talk(node) => self.nodes_waiting.push_back(node),
            Command::End(ending) => (self.won, self.ending) = (true, Some(ending)),
            Command::Emit(event) => self.spoken.push(event),
            Command::Walk(..) | Command::Wait(_) | Command::Sound(_) => {}
        }
    }

    pub(crate) fn can_be_held(&self, object: ObjectId) -> bool {
        self.game.objects[object].can_be_held(self.things[object].state)
    }

    fn give(&mut self, object: ObjectId) {
        if self.hands.contains(&object) {
            return;
        }
        let was_live = std::mem::replace(&mut self.things[object].room, self.room) == self.room;
        if self.state(object).is_inert() {
            return;
        }
        if !was_live {
            (self.things[object].wounds, self.things[object].reload) = (0, 0);
            self.newcomers.extend((!self.leavers.contains(&object)).then_some(object));
        }
        if self.load() == Some(object) {
            self.release();
        }
        self.things[object].at = self.wizard;
        self.things[object].track.clear();
        if !self.can_be_held(object) || self.take(object).is_err() {
            self.put_on_pile(object);
        }
    }

    fn go(&mut self, room: RoomId, (x, y): (i32, i32)) {
        self.dismiss();
        self.scroll.keep_up();
        (self.room, self.wizard) = (room, Position { x, y, height: self.game.player.at.height });
        self.has_been_sent = true;
        self.set_stage();
        self.bring_hands();
    }

    pub(crate) fn bring_hands(&mut self) {
        for &object in &self.hands {
            (self.things[object].room, self.things[object].at) = (self.room, self.wizard);
        }
    }

    /// For a room that the player has just come into.
    pub(crate) fn greet(&mut self) {
        let (rooms, room) = (&self.game.rooms, &self.game.rooms[self.room]);
        let site = self.game.site_of(self.room);
        if !self.seen.contains(&site) {
            room.text.iter().for_each(|text| self.scroll.say(&text.words, Source::Room));
            self.seen.push(site);
        }
        if !self.visited.contains(&self.room) {
            self.visited.push(self.room);
        }
        let name = room.label.as_ref().map(|it| it.words.clone()).unwrap_or_default();
        self.scroll.set_name(rooms.iter().any(|room| room.label.is_some()).then_some(name));
    }

    /// Absent until the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        (self.won && self.talk.is_none()).then(|| self.ending.map_or(Outcome::Won, Outcome::Ending))
    }
}

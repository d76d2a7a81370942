//! What the names in a condition or a command mean.

use romancer_base::{Diagnostic, Span};
use romancer_game::{
    Command, Condition, Counter, CounterId, CounterKind, FRONT_Y, Game, NodeId, ObjectId, RoomId,
    SpellId, StateId,
};

use super::tokens::{Parsed, Tokens};
use crate::names::Word;

pub struct Scope<'a> {
    pub game: &'a mut Game,
    /// The object whose rows are being read.
    pub owner: Option<ObjectId>,
}

/// A variable's name, with or without Yarn's `$`.
pub fn bare(word: &Word) -> Word {
    Word { text: word.text.trim_start_matches('$').into(), ..*word }
}

impl Scope<'_> {
    /// In a copy's rows, the name of what it is like means the copy itself.
    pub fn object(&self, word: &Word) -> Parsed<ObjectId> {
        let (objects, name) = (self.game.named_objects(), Some(word.lower()));
        if let Some(owner) = self.owner.filter(|&owner| objects[owner].like == name) {
            return Ok(owner);
        }
        word.id("object", objects, |object| &object.name).map_err(|error| {
            match objects.iter().find(|object| object.like == name) {
                Some(copy) => Diagnostic { help: Vec::new(), ..error }
                    .help(format!("only its copies are placed; name one, such as `{}`", copy.name)),
                None => error,
            }
        })
    }

    pub fn state(&self, object: ObjectId, word: &Word) -> Parsed<StateId> {
        let object = &self.game.objects[object];
        let what = format!("state of `{}` named", object.like.as_ref().unwrap_or(&object.name));
        word.id(&what, &object.states, |state| &state.name)
    }

    pub fn room(&self, word: &Word) -> Parsed<RoomId> {
        crate::rooms::written(word, &self.game.rooms)
    }

    /// That the player is in a written room, or anywhere in a region.
    pub fn presence(&self, word: &Word) -> Parsed<Condition> {
        let room = crate::rooms::site(word, &self.game.rooms)?;
        Ok(self.game.rooms[room].origin.region().map_or(Condition::In(room), Condition::Within))
    }

    pub fn spell(&self, word: &Word) -> Parsed<SpellId> {
        word.id("spell", &self.game.spells, |spell| &spell.name)
    }

    pub fn node(&self, word: &Word) -> Parsed<NodeId> {
        let nodes = &self.game.story.nodes;
        word.id("node", nodes, |node| &node.name).map_err(|error| match nodes.is_empty() {
            true => error.help("nodes are written in Yarn, in talk/NAME.yarn"),
            false => error,
        })
    }

    pub fn variable(&self, word: &Word) -> Option<(CounterId, CounterKind)> {
        let (counters, name) = (&self.game.story.counters, bare(word).lower());
        counters.position(|counter| counter.name == name).map(|id| (id, counters[id].kind))
    }

    pub fn no_variable(&self, word: &Word, what: &str, help: &str) -> Diagnostic {
        let name = bare(word).lower();
        let counters = self.game.story.counters.iter().filter(|it| it.kind != CounterKind::Hidden);
        let error = word.error(format!("there is no {what} `{}`", name.escape_debug()));
        let error = error.suggest(&name, counters.map(|counter| &*counter.name));
        if error.help.is_empty() { error.help(help) } else { error }
    }

    pub fn add_variable(&mut self, name: String, kind: CounterKind, span: Span) -> CounterId {
        let max = if kind == CounterKind::Number { u8::MAX } else { 1 };
        let counter = Counter { name, span, kind, max, start: 0, show: None };
        self.game.story.counters.push_and_get_key(counter)
    }

    /// On the floor of a room, or of the widest if it could be any.
    pub fn spot(&self, room: Option<RoomId>, tokens: &mut Tokens) -> Parsed<(i32, i32)> {
        let (x, y) = (tokens.signed("x and y")?, tokens.signed("y")?.number("y", 0..=FRONT_Y)?);
        let rooms = &self.game.rooms;
        let (width, what) = match room {
            Some(room) => (rooms[room].width(), format!("in `{}` at y = {y}, x", rooms[room].name)),
            None => (rooms.iter().map(|room| room.width()).fold(0, i32::max), "x".into()),
        };
        Ok((x.number(&what, -y..=width + y)?, y))
    }

    pub fn movable(&self, word: &Word, verb: &str) -> Parsed<ObjectId> {
        let object = self.object(word)?;
        match self.game.objects[object].door {
            Some(_) => {
                Err(word.error(format!("`{}` stands in a door, so it cannot {verb}", word.lower())))
            }
            None => Ok(object),
        }
    }

    /// One of those that the tables and Yarn share.
    pub fn command(&mut self, verb: &str, tokens: &mut Tokens) -> Parsed<Option<Command>> {
        Ok(Some(match verb {
            "give" => {
                let object = self.movable(&tokens.name("an object")?, "be given")?;
                self.game.objects[object].is_given = true;
                Command::Give(object)
            }
            "go" => {
                let room = self.room(&tokens.name("a room")?)?;
                Command::Go(room, self.spot(Some(room), tokens)?)
            }
            "end" => {
                let (word, endings) = (tokens.name("an ending")?, &self.game.story.endings);
                let help = format!("describe it in game.toml, under [endings.{}]", word.lower());
                let found = word.id("ending", endings, |ending| &ending.name);
                Command::End(
                    found.map_err(|it| if endings.is_empty() { it.help(help) } else { it })?,
                )
            }
            _ => return Ok(None),
        }))
    }
}
